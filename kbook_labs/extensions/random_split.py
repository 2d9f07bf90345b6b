"""The lab of transduction: fixed points, dealt into a training and a test half."""

from functools import lru_cache

import numpy as np

from kbook import bounds
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot

RANDOM, SORTED = "at random", "by label"
SIZES = (1000, 3000, 10**4, 3 * 10**4, 10**5, 3 * 10**5, 10**6, 3 * 10**6, 10**7)
SPLITS, SHOWN = 20, 16


@lru_cache(256)
def _leads(split: str, n: int, d: int, seed: int) -> Array:
    """The sum of the training labels at each of d + 1 inputs, a row a split.

    Each input has as many points of one label as of the other, so the test half has minus this.
    """
    each = (n + np.arange(d + 1)) // (d + 1)
    if split == SORTED:
        return np.tile(each, (SPLITS, 1)).astype(float)
    taken = np.random.default_rng(seed).multivariate_hypergeometric(np.r_[each, each], n, SPLITS)
    return np.asarray(taken[:, : d + 1] - taken[:, d + 1 :], dtype=float)


def _gaps(split: str, n: int, d: int, seed: int) -> Array:
    """The test error minus the training error of the majority vote, for each split."""
    return np.asarray(np.abs(_leads(split, n, d, seed)).sum(axis=1) / n)


@lab("random-split", "How much worse can the test half be?")
@choice("split the points", (RANDOM, SORTED), split=RANDOM)
@slider("points in a half", SIZES, log=True, n=10**5)
@slider("dimension d", (3, 5, 7, 11, 15, 31, 63, 127, 255), log=True, d=15)
@case("A large family", Verdict.HOLDS, d=255)
@case("Sort by label", Verdict.BROKEN, split=SORTED)
def random_split(split: str, n: int, d: int, seed: int = 0) -> Scene:
    broken = "The split is not random." if split == SORTED else ""
    left = f"worst gap in {SPLITS} splits", float(_gaps(split, n, d, seed).max())
    right = "Theorem 12.7", bounds.transductive(n, d, 1)
    claim = compare(left, right, broken=broken, trivial=1.0)
    lead = _leads(split, n, d, seed)[0, :SHOWN]
    index, top = np.arange(1, len(lead) + 1), 1.15 * max(np.abs(lead).max(), 1)
    halves = Plot("One split: the halves disagree")
    name = "input" if d < SHOWN else "the first inputs"
    halves.x_axis(name, 0.3, len(lead) + 0.7, ticks=index[::3].tolist())
    halves.y_axis("sum of the labels", -top, top)
    halves.bars(index, lead, "predictor", "training half")
    halves.points(index, -lead, "broken", "test half", "diamond", hollow=True)
    halves.level(0)
    gaps = np.array([_gaps(split, m, d, seed) for m in SIZES])
    growth = Plot(f"{SPLITS} splits at each size")
    growth.x_axis("points in a half, n", 700, 1.5e7, log=True)
    growth.y_axis("test error − training error", 3e-5, 6, log=True)
    allowed = [bounds.transductive(m, d, 1) for m in SIZES]
    growth.line(SIZES, allowed, "bound", "the bound", "dashed")
    growth.points(np.repeat(SIZES, SPLITS), gaps.ravel().clip(3e-5), "muted", "a split", size=1.8)
    growth.points(n, claim.right, "bound", shape="square")
    growth.points(n, claim.left, "measured", "the worst", size=5)
    words = f"The predictor is a majority vote. The theorem allows {pretty(claim.right, 2)}."
    meaning = f"is the most by which test error exceeds training error, in {SPLITS} splits."
    return Scene([halves, growth], claim, words, answer=Answer(claim.left, meaning))
