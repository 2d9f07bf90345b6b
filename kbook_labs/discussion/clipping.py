"""The lab of the clipped class (25)."""

from functools import lru_cache

import numpy as np

from kbook import Claim
from kbook.rademacher import clipping, fill
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, in_units, lab, slider
from kbook_labs.drawing import Plot, joined

POINTS, DRAWS = 100, 100
RATIOS = (1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0)
CELLS = {"one cell": 1, "four cells": 4}


def _features(N: int, cells: int, seed: int) -> Array:
    """The feature vectors of N kernels with random signed cells."""
    signs = np.random.default_rng([seed, 1]).choice([-1.0, 1.0], (N, POINTS, 1))
    cell = np.random.default_rng([seed, 2]).integers(cells, size=(N, POINTS))
    return np.asarray(signs * np.eye(cells)[cell])


@lru_cache(512)
def _compare(ratio: float, N: int, cells: int, seed: int) -> Claim:
    """Those kernels and the delta kernel, at B = 1 and margin 1 / ratio."""
    features = _features(N, cells, seed)
    grams = np.concatenate([[np.eye(POINTS)], features @ features.transpose(0, 2, 1)])
    return clipping(grams, 1 / ratio, draws=DRAWS, seed=seed)


def _scores(ratio: float, N: int, cells: int, seed: int) -> tuple[Array, Array]:
    """Each random kernel's supremum on one draw of signs, unclipped and clipped, in units of γ."""
    features = _features(N, cells, seed)
    signs = np.random.default_rng([seed, 3]).choice([-1.0, 1.0], POINTS)
    plain = np.linalg.norm(signs @ features, axis=1)
    clipped = np.array([fill(phi, signs[None], 1 / ratio)[0] @ signs for phi in features])
    return ratio * plain / POINTS, ratio * clipped / POINTS


@lab("clipping", "How well can clipped predictors fit noise?")
@slider("√B/γ", RATIOS, ratio=4.0)
@slider("kernels N", (1, 2, 3, 4, 6, 8, 16, 32, 64), log=True, N=16)
@choice("each kernel has", CELLS, cells="one cell")
@case("Nothing to clip", Verdict.TIGHT, ratio=1.0)
@case("Many kernels, small γ", Verdict.HOLDS, ratio=6.0, N=64)
def clipped_class(ratio: float, N: int, cells: str, seed: int = 0) -> Scene:
    result = _compare(ratio, N, CELLS[cells], seed)
    claim = in_units(result, ratio, "γ")
    plain, clipped = claim.right, claim.left
    alone, index = ratio / np.sqrt(POINTS), np.arange(1, N + 1)
    tall, short = _scores(ratio, N, CELLS[cells], seed)
    stems = joined([[i, low], [i, high]] for i, low, high in np.c_[index, short, tall])
    fits = Plot("Each kernel on one draw of signs")
    fits.x_axis("random kernel", 0.3, N + 0.7, ticks=sorted({1, (N + 1) // 2, N}))
    fits.y_axis("best score / γ", 0, 2.1)
    fits.line(*stems, "bound", width=1)
    fits.points(index, tall, "bound", "unclipped", "diamond", 3.5 if N <= 32 else 2)
    fits.bars(index, short, "predictor", "clipped")
    fits.rule("y", alone, "measured", "delta kernel", "dotted")
    ratios = np.array(RATIOS)
    curve = [r * _compare(r, N, CELLS[cells], seed).left for r in RATIOS]
    averages = Plot("The winner, over 100 draws")
    averages.x_axis("√B/γ", 0.8, 6.2, ticks=range(1, 7))
    averages.y_axis("Rademacher average / γ", 0, 2.1)
    averages.line(ratios, ratios * result.right, "bound", "unclipped", "dashed")
    averages.line(ratios, curve, "predictor", "clipped", width=3)
    averages.line(ratios, ratios / np.sqrt(POINTS), "measured", "delta kernel alone", "dotted")
    averages.points(ratio, plain, "bound", shape="diamond", size=5)
    averages.points(ratio, clipped, "predictor", size=5)
    averages.handle(ratio, clipped, "predictor", "√B/γ", lambda x, y: {"ratio": x})
    words = (
        f"The delta kernel alone has {alone:.2f}, so the choice of a kernel adds "
        f"{plain - alone:.2f} without clipping and {abs(clipped - alone):.2f} with it."
    )
    numbers = {"γ": 1 / ratio, "standard error, clipped": ratio * result.standard_error}
    meaning = f"is their Rademacher average, in units of γ. Unclipped, it is {plain:.2f}."
    return Scene([fits, averages], claim, words, numbers, Answer(f"{clipped:.2f}", meaning))
