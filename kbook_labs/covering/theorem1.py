"""The lab of Theorem 1."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np

from kbook import Claim
from kbook.covers import theorem1
from kbook.kernels import root
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, lab, pretty, slider
from kbook_labs.drawing import Axis, Plot, ellipse, square, squares, unit, xy

ONCE, TWICE = "ε, as in the proof", "2ε"
#: Three base kernels on two points, and the combination whose predictor is followed.
GRAMS = np.array([[[1, 0], [0, 0]], [[0, 0], [0, 1]], [[1, 1], [1, 1]]], dtype=float)
WEIGHTS = np.array([0.48, 0.25, 0.27])
CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
OUTLINE = ellipse(np.tensordot(WEIGHTS, GRAMS, axes=1), 40)
#: The triangle is drawn whole up to this many steps a side. Beyond that the view closes in.
STEPS_IN_VIEW = 12
SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
TICKS = {0: "0", 0.5: "0.5", 1: "1"}
PREDICTIONS = Axis("f(x₁)", -0.45, 1.6, ticks=TICKS), Axis("f(x₂)", -0.45, 1.6, ticks=TICKS)


def _simplex(m: int, weights_tilde: Array) -> Plot:
    K, K_tilde = WEIGHTS @ CORNERS, weights_tilde @ CORNERS
    zoom = max(1.0, m / STEPS_IN_VIEW)
    half = 0.56 / zoom
    centre = K + (np.array([0.5, 0.43]) - K) / zoom**2
    offsets = np.mgrid[-20:21, -20:21].reshape(2, -1).T
    parts = np.rint(m * weights_tilde) + np.c_[offsets, -offsets.sum(axis=1)]
    dots: Array = parts[parts.min(axis=1) >= 0] / m @ CORNERS
    dots = dots[np.abs(dots - centre).max(axis=1) < half]

    def view(points: Array) -> tuple[Any, Any]:
        return xy(((points - centre) / half).round(3))

    plot = square("1. Round the kernel" + (f" (zoom ×{zoom:.2g})" if zoom >= 1.05 else ""), -1, 1)
    plot.polygon(*view(CORNERS), "kernel", opacity=0.07)
    plot.points(*view(dots), "net", size=2 if m < 8 else 1.5)
    plot.points(*view(K_tilde), "net", "K, rounded", "square")
    plot.points(*view(K), "kernel", "K", size=4)
    if zoom == 1:
        for corner, name, dy in zip(CORNERS, ("K₁", "K₂", "K₃"), (-13, -13, 11), strict=True):
            plot.label(*view(corner), name, "kernel", dy=dy)
    return plot


def _predictions(result: Claim) -> Plot:
    root_tilde = root(np.tensordot(result.weights_tilde, GRAMS, axes=1))
    f, f_tilde, centre = result.first.f, result.first.f_tilde, result.second.f_tilde
    path, legs = result.second.path @ root_tilde, np.c_[f, f_tilde, centre]
    plot = Plot("2. Walk towards its predictor", *PREDICTIONS, equal=True)
    plot.polygon(*OUTLINE, "kernel", opacity=0.07)
    plot.polygon(*squares(f, result.right), "margin", "within ε", "dashed", opacity=0)
    plot.line(*xy(path), "net", width=1.5)
    plot.line(legs[0], legs[1], "measured", width=1.5)
    plot.points(*xy(f), "predictor", "f", size=5.5)
    plot.points(*xy(f_tilde), "net", "f, rounded", "square", 3)
    plot.points(*xy(centre), "net", "centre", "star", 6)
    return plot


@functools.lru_cache(32)
def _counts(spent: float) -> Array:
    """For each share, the logarithms of the two factors of (19). They do not depend on w."""
    results = [theorem1(GRAMS, WEIGHTS, unit(70), spent, split=share) for share in SHARES]
    return np.transpose([(r.log_kernels, r.log_predictors) for r in results])


@lab("theorem-1", "How large is the net that reaches every predictor?")
@slider("radius ε", (0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8), eps=0.8)
@slider("kernel's share", SHARES, split=0.7)
@slider("direction of w, °", (10, 20, 30, 40, 50, 60, 70, 80, 90), angle=70)
@choice("the total to share", (ONCE, TWICE), budget=ONCE)
@case("Split evenly", Verdict.HOLDS, split=0.5)
@case("Spend little on the kernel", Verdict.HOLDS, split=0.2)
@case("Nearly tight", Verdict.HOLDS, eps=0.4, split=0.1, angle=80)
@case("Spend more than ε", Verdict.BROKEN, budget=TWICE, eps=0.35, split=0.3)
def two_legs(eps: float, split: float, angle: int, budget: str) -> Scene:
    spent = eps if budget == ONCE else 2 * eps
    result = theorem1(GRAMS, WEIGHTS, unit(angle), spent, split=split)
    if spent > eps:
        result = replace(result, right=eps, broken="Rounding and the walk may use more than ε.")
    first, second = result.legs
    kernels, walks = _counts(spent)
    total = result.log_kernels + result.log_predictors
    count = Plot("3. Count the net")
    count.x_axis("the kernel's share of the radius", 0, 1, ticks=TICKS)
    top = max(4 * (kernels + walks).min(), 1.2 * total)
    count.y_axis("ln of the count", 0, top)
    count.rule("x", split, "muted", dash="dotted")
    count.slide("x", split, 0.92 * top, "split", "the kernel's share", "muted")
    count.line(SHARES, kernels, "kernel", "kernels", "dashed")
    count.line(SHARES, walks, "margin", "walks", "dotted")
    count.line(SHARES, kernels + walks, "bound", "whole net")
    count.points(split, total, "bound")
    words = (
        f"Rounding the weights to multiples of 1/{result.m} moves f by {pretty(first, 2)}, of "
        f"{pretty(split * spent)} allowed. The walk stops {pretty(second, 2)} short, of "
        f"{pretty(result.eps_predictor)} allowed."
    )
    parts = f"{result.log_kernels:.1f} for the kernels + {result.log_predictors:.1f} for the walks."
    answer = Answer(f"ln N = {total:.0f}", f"for its N centres: {parts}")
    panels = [_simplex(result.m, result.weights_tilde), _predictions(result), count]
    return Scene(panels, result, words, answer=answer)
