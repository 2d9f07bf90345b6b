"""The paper in one picture: the examples needed by an additive and by a multiplicative bound."""

import bisect
import functools

import numpy as np

from kbook import bounds
from kbook_labs import Answer, Array, Scene, Verdict, case, compare, lab, pretty, slider
from kbook_labs.drawing import Axis, Plot

#: The estimation error that the second panel asks of both bounds.
TARGET = 0.1
COUNTS = np.unique(np.geomspace(1, 1e9, 37).round())
TICKS = {1: "1", 1e3: "1,000", 1e6: "10⁶", 1e9: "10⁹"}
WORDS = {1e3: "1,000", 1e6: "million", 1e9: "billion", 1e12: "trillion", 1e15: "10¹⁵"}


@functools.lru_cache(1024)
def needed(k: int, gamma: float) -> tuple[float, float]:
    """The sample sizes at which Theorem 2 and the multiplicative bound reach the target."""
    return (
        float(bounds.sample_size(bounds.theorem2, TARGET, d=k, gamma=gamma, delta=0.05)),
        float(bounds.sample_size(bounds.lanckriet_convex, TARGET, k=k, gamma=gamma, delta=0.05)),
    )


def crossover(gamma: float) -> int | None:
    """The number of kernels at which Theorem 2 first needs fewer examples, if it is in view."""

    def wins(k: int) -> bool:
        additive, multiplicative = needed(k, gamma)
        return additive < multiplicative

    ks = range(1, int(COUNTS[-1]) + 1)
    return ks[bisect.bisect(ks, False, key=wins)] if wins(ks[-1]) else None


def _race(title: str, curves: Array, k: int, now: tuple[float, float]) -> Plot:
    """Both curves, with the space between them tinted in the colour of the lower one."""
    additive, multiplicative = curves
    around, lower = np.r_[COUNTS, COUNTS[::-1]], curves.min(axis=0)[::-1]
    race = Plot(title, Axis("kernels to combine, k", 1, 2e9, log=True, ticks=TICKS))
    race.polygon(around, np.r_[multiplicative, lower], "kernel", width=0, opacity=0.16)
    race.polygon(around, np.r_[additive, lower], "bound", width=0, opacity=0.1)
    race.line([k, k], now, "measured", width=1.2)
    race.line(COUNTS, multiplicative, "bound", dash="dashed", width=2.5)
    race.line(COUNTS, additive, "kernel", width=3)
    race.points(k, now[1], "bound", shape="square", size=5)
    race.points(k, now[0], "kernel", size=5.5)
    race.handle(k, now[0], "kernel", "the number of kernels", lambda x, y: {"k": x})
    return race


def _roughly(value: float) -> str:
    return pretty(float(f"{value:.2g}"))


@lab("overview", "What does it cost to learn the kernel?")
@slider("kernels k", (2, 5, 10, 30, 100, 300, *(10**e for e in range(3, 10))), log=True, k=1000)
@slider("margin γ", (0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5), log=True, gamma=0.02)
@case("Pass the crossover", Verdict.HOLDS, k=10**7)
@case("Widen the margin", Verdict.HOLDS, gamma=0.2)
def overview(k: int, gamma: float) -> Scene:
    alone = round(gamma**-2)
    rates, printed, cross = (k + alone, k * alone), needed(k, gamma), crossover(gamma)
    curves = np.array([COUNTS + alone, COUNTS * alone])
    idea = _race("The idea: add, do not multiply", curves, k, rates)
    idea.y_axis("examples needed, roughly", 1, 1e14, log=True, ticks=WORDS)
    idea.label(1e7, 1e7 * alone, "before: k × 1/γ²", "bound", "end", dx=-9, dy=9)
    idea.label(1e4, 1e4, "the paper: k + 1/γ²", "kernel", "start", dx=-4, dy=-16)
    curves = np.array([needed(int(count), gamma) for count in COUNTS]).T
    constants = _race("The small print: with constants", curves, k, printed)
    constants.y_axis(f"examples for a gap of {TARGET}", 1e3, 1e16, log=True, ticks=WORDS)
    constants.label(1, curves[0, 0], "the paper", "kernel", "start", dx=4, dy=-13)
    constants.label(10, needed(10, gamma)[1], "before", "bound", "start", dx=8, dy=-12)
    turn = "and at this margin the curves do not cross in view"
    if cross is not None:
        height = needed(cross, gamma)[0]
        constants.points(cross, height, "measured", size=6, hollow=True)
        constants.label(cross, height, "crossover", anchor="end", dx=-2, dy=15)
        turn = f"and it takes the lead at about {_roughly(cross)} kernels"
    ratio = printed[0] / printed[1]
    factor, way = _roughly(max(ratio, 1 / ratio)), "more" if ratio > 1 else "fewer"
    amount = "about as many examples as" if factor == "1" else f"{factor} times {way} examples than"
    claim = compare(("k + 1/γ²", rates[0]), ("k × 1/γ²", rates[1]))
    words = (
        "The second panel keeps every constant, and asks that the true error exceed what the "
        f"sample shows by a gap of {TARGET} at most. There the paper's bound needs {amount} the "
        f"earlier one, {turn}."
    )
    total, leader = f"{pretty(k)} + {pretty(alone)}", "sum" if ratio < 1 else "product"
    meaning = (
        f"examples, roughly: {total}, not their product. With constants, the {leader} is less."
    )
    return Scene([idea, constants], claim, words, answer=Answer(rates[0], meaning))
