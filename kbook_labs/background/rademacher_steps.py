"""The lab of McDiarmid's inequality, symmetrisation in expectation and contraction.

There are only a few kinds of example, all equally likely. So we can list every sample with every
choice of signs, up to order, and each probability and each mean is exact.
"""

import itertools
import math

import numpy as np

from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, ladder

MCDIARMID, SYMMETRISATION, CONTRACTION = "McDiarmid", "symmetrisation", "contraction"
#: The margin y f(x) of each of six predictors on each of three kinds of example.
MARGINS = np.array(list(itertools.permutations([0.0, 0.3, 1.0])))
KINDS = MARGINS.shape[1]


def _samples(n: int) -> tuple[Array, Array, Array]:
    """For each signed sample: its chance, each kind's share of it, and each kind's signed share."""
    cuts = np.array(list(itertools.combinations(range(n + 2 * KINDS - 1), 2 * KINDS - 1)))
    counts = np.diff(cuts, prepend=-1, append=n + 2 * KINDS - 1) - 1
    factorials = np.array([float(math.factorial(j)) for j in range(n + 1)])
    chance = factorials[n] / factorials[counts].prod(axis=1) / float(2 * KINDS) ** n
    plus, minus = counts[:, :KINDS] / n, counts[:, KINDS:] / n
    return chance, plus + minus, plus - minus


def _tail(excess: Array, chance: Array, n: int, t: float) -> Plot:
    grid = np.linspace(0, 0.6, 61)
    exact = [chance[excess >= level].sum() for level in grid]
    plot = Plot("The largest gap stays near its mean")
    plot.x_axis("excess t over the mean", 0, 0.6)
    plot.y_axis("chance of such an excess", 0, 1.05)
    plot.line(grid, exact, "measured", "exact")
    plot.line(grid, np.exp(-2 * n * grid**2), "bound", "McDiarmid's bound", "dashed")
    plot.rule("x", t, "margin", "the t checked")
    return plot


def _laws(gap: Array, noise: Array, chance: Array) -> Plot:
    edges = np.arange(-10.5, 17) / 8
    centres = edges[1:] - 1 / 16
    gaps, noises = (np.histogram(v, edges, weights=chance)[0] for v in (gap, 2 * noise))
    plot = Plot("The gap, and the fit to noise")
    plot.x_axis("value, to the nearest 1/8", -1.35, 2.1)
    plot.y_axis("probability", 0, 0.8)
    plot.bars(centres, gaps, "measured", "largest gap", 0.09)
    plot.line(centres, noises, "bound", "2 × best fit to signs", "dashed")
    plot.points(centres, noises, "bound", shape="square", size=2.5)
    return plot


def _ramp(losses: Array, gamma: float) -> Plot:
    plot = Plot("The ramp and its steepest line")
    plot.x_axis("margin y f(x)", -0.1, 1.1)
    plot.y_axis("loss", -1, 1.15)
    plot.line([-0.1, 0, gamma, 1.1], [1, 1, 0, 0], "measured", "ramp")
    plot.line([0, 2 * gamma], [1, -1], "bound", "slope −1/γ", "dashed")
    plot.rule("x", gamma, "margin", "γ")
    plot.points(MARGINS[0], losses[0], "predictor", "the three margins", size=5)
    return plot


@lab("rademacher-steps", "How much does each step of the proof give away?")
@choice("step to check", (MCDIARMID, SYMMETRISATION, CONTRACTION), step=SYMMETRISATION)
@slider("examples n", (2, 3, 4, 5, 6, 8, 10, 12, 14), n=8)
@slider("margin γ", (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0), gamma=0.6)
@case("Watch G concentrate", Verdict.HOLDS, step=MCDIARMID, n=14)
@case("Make contraction tight", Verdict.TIGHT, step=CONTRACTION, gamma=1.0)
def three_steps(step: str, n: int, gamma: float) -> Scene:
    chance, share, signed = _samples(n)
    losses = np.clip(1 - MARGINS / gamma, 0, 1)
    gap = ((1 / KINDS - share) @ losses.T).max(axis=1)
    noise = (signed @ losses.T).max(axis=1)
    means = {
        "mean largest gap": float(chance @ gap),
        "2 × the losses' fit to signs": float(2 * chance @ noise),
        "2 × the predictors' fit / γ": float(2 * chance @ (signed @ MARGINS.T).max(axis=1) / gamma),
    }
    first, second, third = means.items()
    if step == MCDIARMID:
        t, excess = 1 / (2 * math.sqrt(n)), gap - first[1]
        picture = _tail(excess, chance, n, t)
        left = "chance of an excess of t", float(chance[excess >= t].sum())
        right = "exp(−2nt²)", math.exp(-2 * n * t**2)
        what = "the chance of a large excess"
        story = f"The largest gap exceeds its mean by {t:.2f} or more with probability"
    elif step == SYMMETRISATION:
        picture, left, right = _laws(gap, noise, chance), first, second
        what, story = "the mean gap", "Over all samples, the largest gap has the mean"
    else:
        picture, left, right = _ramp(losses, gamma), second, third
        what = "the fit to random signs"
        story = "Twice the mean Rademacher average of the ramp losses is"
    chain = ladder("Each mean bounds the one above", "", 0, math.ceil(2 * third[1]) / 2)
    chain.rung(*first, "measured")
    chain.rung(*second, "bound")
    chain.rung(*third, "margin")
    claim = compare(left, right)
    words = f"{story} {pretty(left[1], 2)}. This step allows {pretty(right[1], 2)}."
    meaning = f"is {what}, and then its bound from the {step} step."
    answer = Answer(f"{pretty(left[1], 2)} → {pretty(right[1], 2)}", meaning)
    return Scene([picture, chain], claim, words, answer=answer)
