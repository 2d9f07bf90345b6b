"""The lab of Sauer's lemma."""

import functools
import itertools
import math

import numpy as np

from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, slider
from kbook_labs.drawing import Plot

MOST_POINTS = 12
DIMENSIONS = {"half-lines": 1, "intervals": 2, "half-planes": 3, "rectangles": 4}


def _runs(values: Array) -> Array:
    """The indicator of every interval of distinct values, the empty one included."""
    inside = [(low <= values) & (values <= high) for low in values for high in values]
    return np.unique([*inside, np.zeros(len(values))], axis=0)


def _patterns(shapes: str, seed: int) -> Array:
    """Every pattern that the shapes cut out of random points of the plane, with repeats."""
    X = np.random.default_rng(seed).uniform(-1, 1, (MOST_POINTS, 2))
    if shapes == "intervals":
        return _runs(X[:, 0])
    if shapes == "rectangles":
        return (_runs(X[:, 0])[:, None] * _runs(X[:, 1])).reshape(-1, MOST_POINTS)
    angles = np.zeros(1)
    if shapes == "half-planes":
        # The order along a direction changes only where it is normal to a pair: look in between.
        normal = [math.atan2(*(p - q) * [1, -1]) for p, q in itertools.permutations(X, 2)]
        turns = np.sort(normal)
        angles = (turns + np.r_[turns[1:], turns[0] + 2 * np.pi]) / 2
    ranks = (np.c_[np.cos(angles), np.sin(angles)] @ X.T).argsort(axis=1).argsort(axis=1)
    return np.concatenate([ranks >= cut for cut in range(MOST_POINTS + 1)]).astype(float)


@functools.lru_cache(64)
def _distinct(shapes: str, m: int, seed: int) -> Array:
    """The distinct patterns on the first m points, with the points in order from left to right."""
    x = np.random.default_rng(seed).uniform(-1, 1, (MOST_POINTS, 2))[:m, 0]
    return np.unique(_patterns(shapes, seed)[:, x.argsort()], axis=0)


@lab("sauer", "How many labellings can a class produce?")
@slider("points m", range(1, MOST_POINTS + 1), m=10)
@choice("class", DIMENSIONS, shapes="half-planes")
@case("Make it tight", Verdict.TIGHT, shapes="intervals")
@case("Shatter three points", Verdict.TIGHT, m=3)
def count_patterns(m: int, shapes: str, seed: int = 0) -> Scene:
    d, sizes = DIMENSIONS[shapes], list(range(1, MOST_POINTS + 1))
    counts = [len(_distinct(shapes, size, seed)) for size in sizes]
    sums = [sum(math.comb(size, j) for j in range(d + 1)) for size in sizes]
    claim = compare(("patterns", counts[m - 1]), ("Sauer's sum", sums[m - 1]))
    table = Plot("Every pattern that occurs")
    table.x_axis("point, from left to right", 0.5, m + 0.5, ticks=sizes[:m])
    table.y_axis("patterns, one to a row", 0, 1, ticks=[])
    table.heat_map(_distinct(shapes, m, seed), (0.5, m + 0.5, 0, 1), "positive", "inside")
    growth = Plot("Exponential, then polynomial")
    growth.x_axis("points m", 0.5, MOST_POINTS + 0.5)
    growth.y_axis("patterns", 1, 5000, log=True)
    growth.line(sizes, [2**size for size in sizes], "muted", "all 2ᵐ", "dotted")
    growth.line(sizes, sums, "bound", "Sauer's sum", "dashed")
    growth.rule("x", d, "kernel", "VC dimension", "solid", 1)
    growth.points(sizes, counts, "measured", "counted", size=3)
    growth.points([m], [claim.left], "measured", size=7, hollow=True)
    growth.handle(m, claim.left, "measured", "the number of points", lambda x, y: {"m": x})
    words = f"With VC dimension {d}, the lemma allows {claim.right:,} patterns on {m} points."
    answer = Answer(claim.left, f"of the {2**m:,} patterns on these points come from {shapes}.")
    return Scene([table, growth], claim, words, answer=answer)
