"""Learn a kernel and a classifier, and bound the classifier's true error."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kbook import checks as check
from kbook.certificates import binomial_bound, picks_bound
from kbook.checks import Array
from kbook.families import Family
from kbook.kernels import Kernel, KernelLike, as_kernels
from kbook.learn._certificate import Certificate, Classifier, Row, Rows
from kbook.learn._independence import refuse_counters, refuse_gram, rows_to_use
from kbook.learn._preparation import base_kernels, columns_read, preparation
from kbook.learn._rows import cells, read_labels, training_rows
from kbook.learn.pac_bayes import by_ridge
from kbook.learn.picks import ASIDE, CombinationLearner, by_estimator, by_picks

#: With these limits the fit stays within 1.5 GB, so that a session of 2 GB survives it.
MIN_ROWS, MAX_ROWS, MAX_CELLS = 20, 6000, 10_000_000
#: Keeps the split apart from any data that were drawn with the same seed.
STREAM = 10


def certify(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    method: str = "picks",
    kernels: Sequence[KernelLike] | Mapping[str, KernelLike] | None = None,
    learner: Any = None,
    delta: float = 0.05,
    seed: int | None = None,
    repeats: str | None = None,
) -> Certificate:
    """Learn a kernel and a classifier, and bound its true error.

    Parameters
    ----------
    X : array_like, data frame or Table of shape (n, columns)
        Independent examples from one distribution, in any order, with NaN for a missing cell.
        From 20 to 6,000 rows, and at most 10 million cells. A column that counts the rows, such as
        an id, is refused.
    y : array_like of shape (n,)
        Labels of exactly two kinds, such as numbers or strings. A ``Table`` brings its own.
    method : {"picks", "pac-bayes"}
        ``"picks"`` is Theorem 10.0, and usually much the tighter. A random third of the rows fixes
        the scaling, the filling of missing cells and the base kernels. The paper's SVM learns its
        kernel from that third, and from the other rows that it gets wrong on the way. A long run
        reports its progress on standard error.
        ``"pac-bayes"`` is Theorem 10.9. A random half fixes the kernel's weights and a prior too,
        and the classifier is a kernel ridge fit to all the rows.
    kernels : list or dict, optional
        Up to 2,000 base kernels, **chosen without looking at these rows**: kernels, functions of
        two arrays, scikit-learn's kernels, or `kbook.kernels.Precomputed` matrices, for which X
        holds row numbers. A dict names them. They see X unscaled, with 0 for a missing cell.
        By default Gaussians are chosen on the rows set aside.
    learner : Family or scikit-learn classifier, optional
        Your own learner for Theorem 10.0, **chosen without looking at these rows**. From a family
        the SVM learns its kernel on the third, with X as for ``kernels``. A classifier sees X as it
        is, and is cloned for each fit, with every ``random_state`` set from the seed. One that is
        frozen or warm-started, or that gives two answers, is refused.
    delta : float
        The probability of failure, from 1e-100 to below 1.
    seed : int, optional
        Fixes the split. By default a fresh one is drawn, and kept as the certificate's ``seed``.
        Pass that to repeat a run. A seed fixed in advance is sound only for rows in random order.
    repeats : {"once", "keep"}, optional
        What equal rows are. ``"keep"``: independent draws, which all count. ``"once"``: copies, so
        that only the first counts; the bound then needs every repeat to be a copy, and none to be
        chance. By default, repeats that chance explains are kept. Others count once if they are
        at most 5% of the rows, and otherwise the table is refused.

    Notes
    -----
    The guarantee is for one call. To keep the best of N calls, with other seeds, kernels or
    columns, pass ``delta / N`` to each. To choose between ``classifier`` and ``held_out`` by their
    bounds, pass ``delta / 2``. Scaling, filling, selecting columns or balancing classes
    beforehand, on these same rows, voids it.

    Examples
    --------
    >>> from kbook.datasets import one_useful_group
    >>> data = one_useful_group(100, k=8)
    >>> result = certify(data.X, data.y, kernels=data.kernels, seed=0)
    >>> len(result.picks), round(result.bound, 3)
    (0, 0.065)
    >>> float(np.mean(result.classifier.predict(data.X_test) != data.y_test)) < result.bound
    True
    """
    picking = check.choice(method, "method", ("picks", "pac-bayes")) == "picks"
    if learner is not None and (kernels is not None or not picking):
        raise ValueError('learner goes with method="picks", and without kernels')
    delta = check.number(delta, "delta", at_least=1e-100, below=1)
    seed = secrets.randbits(32) if seed is None else check.integer(seed, "seed")
    X, y, encoding = training_rows(X, y)
    X, names = _sized(cells(X), "rows"), encoding.names if encoding else None
    refuse_gram(X)
    classes, y = _two_classes(y, len(X))
    if isinstance(learner, list | Kernel):
        raise ValueError("learner must be a Family or a classifier; kernels go in kernels=[...]")
    given = [] if kernels is None else [kernel.located(names) for kernel in as_kernels(kernels)]
    learner = learner.located(names) if isinstance(learner, Family) else learner
    numbers = {j for part in (*given, learner) for j in getattr(part, "row_columns", ())}

    used = rows_to_use(X, y, repeats)
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(STREAM,)))
    order, copies = used[rng.permutation(len(used))], len(X) - len(used)
    X, y = _sized(X[order], "different rows"), y[order]
    refuse_counters(X, y, sorted(columns_read(given, X.shape[1]) - numbers), names)

    # The first m rows, and no others, fix the scaling and the base kernels.
    n, m = len(y), len(y) // (ASIDE if picking else 2)
    prepare, notes = preparation(X, m, given or learner, numbers)
    Z, blank = prepare(X), Classifier(classes, encoding, X.shape[1], prepare)
    stream = int(rng.integers(2**31 - 1))  # for a learner that draws at random
    base = base_kernels(given or learner, Z, y[:m], names, stream)
    if not picking:
        model, first, table = by_ridge(blank, base, bool(given), Z, y, m, delta)
    elif base:
        svm = CombinationLearner(base, blank, Z, y)
        model, first, picked = by_picks(svm, Z, y, m, n, svm.capacity)
        if svm.capacity < m + len(picked):
            notes.append(f"To save memory, the SVM was fitted to {svm.capacity:,} rows only.")
    else:
        model, first, picked = by_estimator(learner, blank, Z, y, m, stream)

    table = [_picks(len(picked), n - m, delta)] if picking else table
    bound = min(1.0, *(row.bound for row in table if row.bound is not None))
    table.append(_held_out(y[m:] * first._values(Z[m:]), delta))
    return Certificate(
        classifier=model,
        bound=bound,
        delta=delta,
        seed=seed,
        table=Rows({row.name: row for row in table}),
        held_out=first,
        prior_rows=order[:m],
        picks=order[picked] if picking else None,
        notes=(*notes, *_notes(X, y, bound, copies), *_trust(given, learner, numbers)),
    )


def _picks(k: int, n: int, delta: float) -> Row:
    """Theorem 10.0, for k picks among n counted rows."""
    needs = "a learner that sees no counted row but those picked"
    reason = f"The rows set aside start it off. After {k} picks it is right on all the rest."
    return Row("Picks", picks_bound(k, n, delta), n, delta, needs, reason, {"picks": k})


def _held_out(margins: Array, delta: float) -> Row:
    """Proposition 10.1, from ``y f(x)`` on rows that the predictor never saw."""
    errors, n = int((margins <= 0).sum()), len(margins)
    needs = "a classifier that never saw the counted rows"
    reason = f"So it bounds another classifier, .held_out, which errs on {errors} of them."
    bound = binomial_bound(errors, n, delta)
    return Row("Held-out", bound, n, delta, needs, reason, {"errors": errors})


def _sized(X: Array, rows: str) -> Array:
    if len(X) < MIN_ROWS:
        raise ValueError(f"X has {len(X)} {rows}, and a certificate needs at least {MIN_ROWS}")
    advice = "certify a random subset of the rows, or hold some out and use the bound (10.1)"
    check.within_limit(len(X), MAX_ROWS, "the number of rows", advice)
    check.within_limit(X.size, MAX_CELLS, "the table's cells", advice)
    return X


def _two_classes(y: Any, n: int) -> tuple[NDArray[Any], Array]:
    """The two labels in order, and y as -1 for the first and +1 for the second."""
    if y is None:
        raise ValueError("y is missing; only a Table from datasets.load brings its own labels")
    if np.shape(y) not in ((n,), (n, 1)):
        raise ValueError(f"y must have one label for each of {n} rows, not shape {np.shape(y)}")
    classes, index = np.unique(read_labels(y).ravel(), return_inverse=True)
    if len(classes) == 1:
        raise ValueError(f"y holds one class only ({classes[0]}); two are needed")
    if len(classes) > 2:
        advice = "certify one against the rest, as in y == y[0]"
        raise ValueError(f"y holds {len(classes)} classes, and a certificate is for two; {advice}")
    return classes, 2.0 * index - 1


def _notes(X: Array, y: Array, bound: float, copies: int) -> Iterable[str]:
    if repeats := len(X) - len({row.tobytes() for row in X}):
        yield f"Rows that repeat an earlier one ({repeats:,}) were counted as independent draws."
    if copies:
        yield (
            f"Rows that repeat an earlier one ({copies:,}) were left out as copies. If they are "
            'independent draws, this bound does not apply: pass repeats="keep".'
        )
    if bound >= (rare := min(np.mean(y > 0), np.mean(y < 0))):
        yield f"The bound is no better than always naming the commoner class ({rare:.1%} wrong)."


def _trust(kernels: list[Kernel], learner: Any, numbers: set[int]) -> Iterable[str]:
    """What the bound needs of the reader's own kernels or learner, and no program can check."""
    if learner is not None:
        yield "That your learner and its settings were chosen without these rows cannot be checked."
    if numbers:
        yield (
            "A precomputed matrix that was tuned, centred or standardised on these same rows "
            "voids the bound. That cannot be checked."
        )
    if not all(kernel.psd for kernel in kernels):
        yield (
            "Your own kernels, and any B that you declared, passed their checks on these rows. "
            "That they do so on all others, and were chosen unseen, cannot be checked."
        )
