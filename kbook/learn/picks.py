"""The recipe of ``certify(method="picks")``: the loop of Theorem 10.0, and its two learners.

A *learner* takes the positions of some rows, and returns a classifier that depends on those rows
alone: the paper's SVM, or the reader's scikit-learn classifier. The constants are frozen, and
docs/certificates.md says on which data they were chosen.
"""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from kbook.checks import Array
from kbook.kernels import Combination, Kernel
from kbook.learn._certificate import Classifier, KernelClassifier
from kbook.learn._convex import ToleranceWarning, convex
from kbook.learn._descent import progress

Learner = Callable[[list[int]], Classifier]

#: One row in this many is set aside.
ASIDE = 3
#: The SVM's price of the loss, and the duality gap at which it stops.
C, GAP = 3.0, 1e-3
#: A weight below this share of the largest is the solver's residue, and becomes 0.
RESIDUE = 1e-3
#: A round picks one row, and one more for every so many rows of the table and every so many picks.
ROWS_A_PICK, PICKS_A_PICK = 1000, 16
#: The SVM's Gram matrices hold at most this many numbers. It leaves out the rows past that.
ENTRIES = 100_000_000
#: A run on up to this many rows reports no progress.
QUIET = 1000
#: The reader's classifier classifies so many rows again, one at a time.
ALONE = 16


def pick(margins: Callable[[list[int]], Array], batch: Callable[[int], int]) -> list[int]:
    """Add the rows that a learner gets most wrong, until it is right on all the others.

    ``margins(picks)`` trains on the picks, and returns ``y f(x)`` on every row. ``batch(k)`` is the
    most rows to add to k picks at once. The earliest row wins a tie.
    """
    picks: list[int] = []
    while True:
        values = margins(picks)
        wrong = np.setdiff1d(np.flatnonzero(~(values > 0)), picks)
        if not len(wrong):
            return picks
        worst = wrong[np.argsort(values[wrong], kind="stable")]
        picks = picks + worst[: batch(len(picks))].tolist()


def by_picks(
    learner: Learner, Z: Array, y: Array, m: int, n: int, capacity: int
) -> tuple[Classifier, Classifier, list[int]]:
    """The last fit, the first, and the picks among the rows after the first m, which all fits see.

    The table's size ``n`` sets the size of a round. No fit sees more than ``capacity`` rows.
    """
    first = model = learner([*range(m)][:capacity])
    report, seen = progress("certify", 5.0 if n > QUIET else None), min(m, capacity)

    def margins(picks: list[int]) -> Array:
        nonlocal model, seen
        rows = [*range(m), *(m + i for i in picks)][:capacity]
        if len(rows) > seen:
            model, seen = learner(rows), len(rows)
        report(f"{len(picks):,} rows picked")
        return y[m:] * model._values(Z[m:])

    def batch(k: int) -> int:
        final = m + k >= capacity  # then f cannot change, and all its errors will be picked
        return n if final else 1 + n // ROWS_A_PICK + k // PICKS_A_PICK

    picks = pick(margins, batch)
    return model, first, [m + i for i in picks]


def svm(grams: Array, y: Array) -> tuple[Array, Array, float]:
    """The weights, coefficients and intercept. With one class, f is that class everywhere."""
    if (y == y[0]).all():
        return np.full(len(grams), 1 / len(grams)), np.zeros(len(y)), float(y[0])
    # The bound holds however well the problem is solved.
    with warnings.catch_warnings(action="ignore", category=ToleranceWarning):
        fit = convex(grams, y, C=C, bias=True, tol=GAP, check_input=False)
    weights = np.where(fit.weights < RESIDUE * fit.weights.max(), 0, fit.weights)
    return weights / weights.sum(), fit.coef, fit.intercept


class CombinationLearner:
    """Fits `svm` to a growing list of rows, and evaluates the kernels on each row only once.

    Each kernel is divided by its mean ``K(x, x)`` on the first list.
    """

    def __init__(self, base: Sequence[Kernel], blank: Classifier, Z: Array, y: Array) -> None:
        self.base, self.blank, self.Z, self.y = tuple(base), blank, Z, y
        self.capacity = min(math.isqrt(ENTRIES // len(base)), len(y))
        self.grams, self.sizes = np.empty((len(base), 0, 0)), np.ones(len(base))
        # The matrices grow inside this, since a second copy of them would double the memory.
        self.room = np.empty(len(base) * self.capacity**2)

    def __call__(self, rows: list[int]) -> Classifier:
        k, old, Z = len(self.base), self.grams.shape[1], self.Z[rows]
        grams = self.room[: k * len(Z) ** 2].reshape(k, len(Z), len(Z))
        for j in reversed(range(k)):  # so that none is overwritten before it moves
            grams[j, :old, :old] = self.grams[j]
        for j, kernel in enumerate(self.base):
            border = kernel(Z[old:], Z)
            if not old:
                self.sizes[j] = border.diagonal().mean() or 1.0
            grams[j, old:] = border / self.sizes[j]
            grams[j, :old, old:] = grams[j, old:, :old].T
        self.grams = grams
        weights, coef, b = svm(grams, self.y[rows])
        kernel = Combination(self.base, weights / self.sizes)
        return KernelClassifier(**vars(self.blank), kernel=kernel, points=Z, coef=coef, intercept=b)


@dataclass(frozen=True, eq=False, kw_only=True)
class EstimatorClassifier(Classifier):
    """A fitted ``estimator``. The sign of f is its prediction, and the size is its confidence."""

    estimator: Any

    def _values(self, Z: Array) -> Array:
        score = np.ones(len(Z))
        if hasattr(self.estimator, "decision_function"):
            score = np.ravel(self.estimator.decision_function(_named(Z, self)))
        elif hasattr(self.estimator, "predict_proba"):
            score = self.estimator.predict_proba(_named(Z, self))[:, -1] - 0.5
        second = np.ravel(self.estimator.predict(_named(Z, self))) == self.classes_[1]
        return np.asarray(np.where(second, 1, -1) * np.fmax(np.abs(score, dtype=float), 1e-300))


def by_estimator(
    estimator: Any, blank: Classifier, Z: Array, y: Array, m: int, seed: int
) -> tuple[Classifier, Classifier, list[int]]:
    """As `by_picks`, with a fresh copy of the estimator for each fit."""
    from sklearn.dummy import DummyClassifier

    template, labels = _unfitted(estimator, seed), blank.classes_[(y > 0).astype(int)]

    def learner(rows: list[int]) -> Classifier:
        fresh = deepcopy(template) if len(set(y[rows])) > 1 else DummyClassifier()
        fresh.fit(_named(Z[rows], blank), labels[rows])
        return EstimatorClassifier(**vars(blank), estimator=fresh)

    model, first, picked = by_picks(learner, Z, y, m, len(y), len(y))
    values, again = model._values(Z[m:]), learner([*range(m), *picked])._values(Z[m:])
    alone = [model._values(row[None])[0] for row in Z[m : m + ALONE]]
    for other, fault in (
        (alone, "for a row, alone and among others. Do not scale or draw at random in predict"),
        (again, "from two fits to the same rows. Give its randomness a random_state"),
    ):
        if not np.allclose(other, values[: len(other)], 1e-4, 1e-4 * np.median(np.abs(values))):
            raise ValueError(f"learner gives two answers {fault}")
    return model, first, picked


def _unfitted(estimator: Any, seed: int) -> Any:
    """A copy that knows no row, and whose every ``random_state`` is the seed."""
    from sklearn.base import BaseEstimator, clone, is_classifier

    if not (isinstance(estimator, BaseEstimator) and is_classifier(estimator)):
        raise ValueError(f"learner must be a Family or a scikit-learn classifier, not {estimator}")
    template = deepcopy(clone(estimator))  # A clone forgets its fit, unless it was made to keep it.
    for part in _parts(template):
        learned = vars(part).keys() - getattr(part, "get_params", dict)().keys()
        if getattr(part, "warm_start", False) or any(name.endswith("_") for name in learned):
            raise ValueError(
                f"learner holds a {type(part).__name__} that is frozen or warm-started, so it may "
                "have seen these rows. Pass one that starts afresh at each fit"
            )
        if "random_state" in vars(part):
            part.random_state = seed
    return template


def _parts(value: Any) -> Iterator[Any]:
    """Every estimator and splitter inside a value, such as a pipeline's steps or a search's cv."""
    inside: Any = ()
    if isinstance(value, dict | list | tuple):
        inside = value.values() if isinstance(value, dict) else value
    elif hasattr(value, "__self__"):  # a method, as in FunctionTransformer(scaler.transform)
        inside = [value.__self__]
    elif not isinstance(value, type) and (hasattr(value, "fit") or hasattr(value, "get_n_splits")):
        yield value
        inside = vars(value).values()
    for item in inside:
        yield from _parts(item)


def _named(Z: Array, model: Classifier) -> Any:
    """A copy of the rows, with the table's names if it had any: a pipeline may select by them."""
    if model.encoding_ is None or not find_spec("pandas"):
        return Z.copy()
    return import_module("pandas").DataFrame(Z, columns=model.encoding_.names, copy=True)
