"""The appendix."""

import functools
import math

import numpy as np
from numpy.typing import ArrayLike

from kbook import bounds, rademacher
from kbook_labs.checking import check, exercise, require


@exercise("A.1")
def middle_term(bare: int, ideal: int) -> str:
    for name, answer, per_point in ("bare", bare, 0), ("ideal", ideal, 2):
        n = check.integer(answer, name, at_least=1, at_most=1e9)
        value = bounds.lanckriet(n, per_point * n, 1)
        require(
            value < 1,
            f"At {name} = {n:,} the bound is still {value:.3f}."
            + " The Gram matrix covers the test points too." * (per_point > 0),
        )
        require(
            bounds.lanckriet(n - 1, per_point * (n - 1), 1) >= 1,
            f"At {name} = {n:,} the bound is below 1, but fewer training points will do.",
        )
    return "In both cases (26) is below 1, and with one training point fewer it is not."


@exercise("A.3")
def flat_spectrum(K: ArrayLike, f: ArrayLike, y: ArrayLike, gamma: float) -> str:
    K = check.symmetric(K, "K")
    n = len(K)
    require(2 <= n <= 200, "K must be on 2 to 200 points: on one, the two lemmas are the same.")
    found = rademacher.lemma13(K, f, y, gamma)
    require(not found.broken, found.broken)
    require(found.margin_error == 0, "f has a margin error: some y f(x) is below gamma.")
    needed, _, largest, trace = found.links
    require(
        needed > 0 and math.isclose(needed, largest, rel_tol=1e-6),
        f"Lemma 13 is not tight: γ²n is {needed:.7g}, and the largest eigenvalue {largest:.7g}.",
    )
    require(
        math.isclose(trace, n * needed, rel_tol=1e-6),
        f"Lemma 13 is tight, but Lemma 12 is loose by a factor of {trace / needed:.7g}, not {n}.",
    )
    return f"On your {n} points Lemma 13 is tight, and the trace is {n} times what Lemma 12 asks."


@exercise("A.5")
def hadamard_complexity(ratios: ArrayLike) -> str:
    ratios = check.vector(ratios, "ratios", 5)
    rows = functools.reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 4)
    family = rows[:, :, None] * rows[:, None, :]
    for k, ratio in zip((1, 2, 4, 8, 16), ratios, strict=True):
        C = rademacher.complexity(family[:k]).value
        if abs(ratio - C / 16) > 0.01:
            require(abs(ratio - C) > 0.16, f"At k = {k} that is C(K). Divide it by the trace c.")
            require(ratio != k, f"At k = {k} that is the ceiling, which sums the forms.")
            raise ValueError(
                f"At k = {k}, {ratio:g} is too {'large' if ratio > C / 16 else 'small'}. Take the "
                "largest form for each of the 2^16 sign vectors, and then the mean."
            )
    return "All five agree with the mean over the 2^16 sign vectors."
