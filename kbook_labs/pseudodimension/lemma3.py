"""The lab of Lemma 3."""

import functools
import math
from dataclasses import replace

import numpy as np

from kbook import Claim
from kbook.covers import lemma3
from kbook.kernels import Gaussian, grams
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, lab, pretty, slider
from kbook_labs.drawing import Plot, above, across, joined, xy
from kbook_labs.pseudodimension import _triangle as triangle

TWO, THREE = "mix K₁, K₂ (d = 1)", "mix all three (d = 2)"
RADII = (0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 2.0)
POINTS = np.array([[0, 0, 0], [0.21, 1.37, 0.93], [1.52, 0.26, 1.18], [1.09, 1.03, 0.17]])
#: Each base kernel is a Gaussian on one coordinate.
BASE = grams([Gaussian(columns=[j]) for j in range(3)], POINTS)


def _cuts(n: int, eps: float) -> list[tuple[Array, Array]]:
    """For each entry above the diagonal, its three base values and the thresholds among them."""
    thresholds = -1 + eps * np.arange(1, math.ceil(2 / eps))
    entries = (BASE[:, i, j] for j in range(n) for i in range(j))
    return [(v, thresholds[(v.min() < thresholds) & (thresholds < v.max())]) for v in entries]


@functools.lru_cache(256)
def _net(n: int, eps: float, d: int) -> tuple[Array, Claim]:
    """The middle of every cell that the family meets, and Lemma 3 on those kernels."""
    pieces = [triangle.WHOLE[: d + 1]]
    for values, thresholds in _cuts(n, eps):
        sliced = []
        for piece in pieces:
            span = piece @ values
            for t in thresholds[(span.min() < thresholds) & (thresholds < span.max())]:
                sliced.append(above(piece, -values, -t))
                piece = above(piece, values, t)
            sliced.append(piece)
        pieces = sliced
    weights = np.array([piece.mean(axis=0) for piece in pieces])
    return weights, lemma3(np.tensordot(weights, BASE[:, :n, :n], 1), eps, d, B=1)


@lab("lemma-3", "How many cells does the family meet?")
@choice("family", (THREE, TWO), family=THREE)
@slider("points n", (1, 2, 3, 4), n=3)
@slider("cell width ε", RADII, log=True, eps=0.2)
@case("Drop a dimension", Verdict.HOLDS, family=TWO)
@case("Make the cells too wide", Verdict.OUTSIDE, n=1, eps=2.0)
def occupied_cells(family: str, n: int, eps: float) -> Scene:
    d = 2 if family == THREE else 1
    weights, result = _net(n, eps, d)
    cuts = (triangle.flat(across(triangle.WHOLE, v, t)) for v, ts in _cuts(n, eps) for t in ts)
    x, y = triangle.flat(weights).T
    size = 3.0 if len(x) < 60 else 2.0 if len(x) < 250 else 1.2
    cells = triangle.plot("One kernel from each cell")
    cells.polygon(*xy(triangle.flat(triangle.WHOLE)), "muted", opacity=0, width=1)
    cells.polygon(*xy(triangle.flat(triangle.WHOLE[: d + 1])), "kernel", "family", width=2)
    cells.line(*joined(cuts), "margin", "entry = threshold", width=0.7)
    cells.points(x, y, "net", "net", size=size)
    triangle.name_corners(cells)
    curve, inverse = [_net(n, radius, d)[1] for radius in RADII], 1 / np.array(RADII)
    growth = Plot("The count as the cells shrink")
    growth.x_axis("1/ε", 0.4, 25, log=True, ticks=[0.5, 1, 2, 5, 10, 20])
    growth.y_axis("cells", 0.2, 1e6, log=True)
    growth.line(inverse, [r.right for r in curve], "bound", "Lemma 3", "dashed")
    growth.line(inverse, [r.sauer for r in curve], "muted", "Sauer's lemma", "dotted")
    growth.line(inverse, [r.left for r in curve], "net", "cells met")
    growth.points(1 / eps, result.right, "bound", shape="square")
    growth.points(1 / eps, result.left, "net")
    growth.handle(1 / eps, result.left, "net", "the cell width", lambda x, y: {"eps": 1 / x})
    if result.outside:
        description = (
            f"Outside its domain the formula gives {result.right:.2f}, "
            "and every net has at least one kernel."
        )
    else:
        description = (
            f"One kernel from each makes a net. Sauer's lemma allows {pretty(result.sauer)} "
            f"cells, and Lemma 3's curve has the slope d = {d}."
        )
    numbers = {"thresholds": result.thresholds}
    total = math.ceil(1 / eps) ** n * math.ceil(2 / eps) ** math.comb(n, 2)
    meaning = f"{'cell is' if result.left == 1 else 'cells are'} met, of {pretty(total)} in all."
    claim = replace(result, left_name="cells met", right_name="Lemma 3's bound")
    return Scene([cells, growth], claim, description, numbers, Answer(result.left, meaning))
