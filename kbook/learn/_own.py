"""A scikit-learn classifier as a learner of Theorem 10.0: fixed in advance, and deterministic."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from kbook.checks import Array
from kbook.learn._classifier import Classifier
from kbook.learn.picks import by_picks

#: So many rows are classified again, one at a time.
ALONE = 16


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
