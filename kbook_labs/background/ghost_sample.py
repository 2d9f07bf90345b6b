"""The lab of Proposition 0.6: both sides, exactly, for one rule with a given true error."""

import math

import numpy as np

from kbook.certificates import binomial_law
from kbook_labs import Answer, Array, Scene, Verdict, case, compare, lab, pretty, slider
from kbook_labs.drawing import Plot

SIZES = (*range(1, 21), 25, 30, 35, 40, 50, 60, 80, 100)
FLOOR = 1e-4


def _laws(n: int, p: float) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """Values and chances of the true error less the sample's, and of the ghost's less it."""
    law = binomial_law(n, p)
    return (p - np.arange(n + 1) / n, law), (np.arange(-n, n + 1) / n, np.convolve(law, law[::-1]))


def _sides(n: int, p: float, t: float) -> tuple[float, float]:
    (gaps, law), (ghost_gaps, ghost_law) = _laws(n, p)
    t += 1e-12  # a gap that equals its threshold must not pass it by rounding
    return float(law[gaps > t].sum()), 2 * float(ghost_law[ghost_gaps > t / 2].sum())


@lab("ghost-sample", "How often does a sample flatter a rule?")
@slider("points n", (1, 2, 3, 5, 10, 20, 30, 50, 100), log=True, n=30)
@slider("true error", (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5), p=0.5)
@slider("gap t", (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45), t=0.3)
@case("Make the sides equal", Verdict.BROKEN, n=1)
@case("Make it false", Verdict.BROKEN, n=2, p=0.2, t=0.15)
def ghost_sample(n: int, p: float, t: float) -> Scene:
    left, right = _sides(n, p, t)
    enough = 2 / t**2
    broken = "" if n >= enough - 1e-9 else f"It needs nt² ≥ 2, but nt² is {n * t**2:.3g}."
    claim = compare(("Pr(true gap > t)", left), ("2 Pr(ghost gap > t/2)", right), broken=broken)
    (gaps, law), (ghost_gaps, ghost_law) = _laws(n, p)
    seen, ghost_seen = law > FLOOR, ghost_law > FLOOR
    reach = 1.15 if n < 10 else 0.75 if n < 30 else 0.5
    top = math.ceil(5.2 * law.max()) / 5
    laws = Plot("The two gaps")
    laws.x_axis("gap: how far it exceeds the sample's error", -reach, reach)
    laws.y_axis("probability", 0, top)
    laws.bars(
        ghost_gaps[ghost_seen], ghost_law[ghost_seen], "net", "the ghost's error", min(0.8 / n, 0.1)
    )
    laws.points(gaps[seen], law[seen], "measured", "the true error", size=3 if n <= 30 else 2)
    laws.rule("x", t / 2, "margin", "t/2", "dotted")
    laws.rule("x", t, "margin", "t")
    laws.slide("x", t, 0.85 * top, "t", "the gap t")
    sizes = sorted({*SIZES, n})
    lefts, rights = np.maximum([_sides(size, p, t) for size in sizes], FLOOR / 10).T
    zone = [0.8, enough, enough, 0.8], [FLOOR, FLOOR, 2, 2]
    sides = Plot("How often each gap is large")
    sides.x_axis("points n", 0.8, 120, log=True)
    sides.y_axis("probability", FLOOR, 2, log=True)
    sides.polygon(*zone, "broken", "too few points", width=0, opacity=0.08)
    sides.line(sizes, lefts, "measured", "true gap over t")
    sides.line(sizes, rights, "bound", "2 × ghost gap over t/2", "dashed")
    sides.points(n, max(right, FLOOR), "bound", shape="square", size=5)
    sides.points(n, max(left, FLOOR), "measured")
    words = (
        f"The ghost's error exceeds the sample's by more than t/2 with probability "
        f"{pretty(right / 2, 2)}."
    )
    meaning = f"is the chance that the true error exceeds the sample's by more than {pretty(t)}."
    return Scene([laws, sides], claim, words, {"nt²": n * t**2}, Answer(left, meaning))
