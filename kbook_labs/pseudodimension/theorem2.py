"""The lab of Theorem 2."""

import functools
import math

import numpy as np

from kbook.bounds import as_printed, sample_size, terms, theorem2
from kbook_labs import Answer, Scene, Verdict, case, compare, lab, pretty, slider
from kbook_labs.drawing import Axis, Plot

#: At n = 10,000 this margin makes the first logarithm of the margin term vanish.
VANISHING = 8 / (math.e * 10**4)
SIZES = Axis("sample size n", 30, 1e15, log=True, ticks=[1e3, 1e6, 1e9, 1e12, 1e15])
STEPS = (100, 399, *(10**j for j in (4, 6, 7, 8, 9, 10, 12, 14)))
GAPS = Axis("gap", 1e-6, 1e6, log=True)
MARGINS = Axis("margin γ", 1e-4, 1.3, log=True)


def _curves(d: int, gamma: float) -> Plot:
    """The bound, and what it would be with one term alone, over the theorem's domain."""
    start = max(sample_size(theorem2, 1e100, d=d, gamma=gamma), SIZES.low)
    n = np.r_[start * np.array([1, 1.15, 1.4, 2, 3]), np.geomspace(6 * start, SIZES.high, 14)]
    parts = [terms(theorem2, size, d, gamma) for size in n]
    kernel, margin = np.sqrt(8 * np.array([(p["kernel"], p["margin"]) for p in parts]).T / n)
    allowed = [*(theorem2(size, d, gamma) for size in n), GAPS.low, GAPS.low]
    corner = np.array([SIZES.low, max(gamma**-2, SIZES.low), SIZES.high])
    plot = Plot("The bound and its two terms", SIZES, GAPS)
    plot.polygon([*n, n[-1], n[0]], allowed, "bound", "gaps that it allows", width=0)
    plot.rule("y", 1, "muted", "no gap exceeds 1", "solid", 1)
    plot.line(n, margin, "margin", "margin term alone")
    plot.line(n, kernel, "kernel", "kernel term alone", "dashed")
    memorised = np.minimum(1, gamma**-2 / corner)
    plot.line(corner, memorised, "measured", "a memoriser's gap", "dotted", 1.5)
    return plot


@functools.lru_cache(64)
def _regions(d: int) -> Plot:
    gamma = np.geomspace(MARGINS.low, 1, 13)
    frontier = [sample_size(theorem2, 1, d=d, gamma=g) for g in gamma]
    edge = 8 / (math.e * np.array([SIZES.low, 8 / (math.e * MARGINS.low)]))
    x, y = [SIZES.low, 8 / (math.e * MARGINS.low), SIZES.low], [*edge, MARGINS.low]
    right = 10 * SIZES.high
    plot = Plot("Where it says something", SIZES, MARGINS)
    plot.polygon([*frontier, right, right], [*gamma, 1, MARGINS.low], "bound")
    plot.polygon(x, y, "muted", width=0, opacity=0.25)
    plot.line(x[:2], y[:2], "broken", "edge of the theorem")
    plot.label(SIZES.low, MARGINS.low, "no bound", "muted", "start", dx=2, dy=9)
    plot.label(SIZES.high, 0.5, "below 1", "bound", "end", dx=-3)
    plot.label(1e7, 2e-3, "above 1", "muted")
    return plot


@lab("theorem-2", "How large a gap does Theorem 2 allow?")
@slider("dimension d", [10**j for j in range(9)], log=True, d=10)
@slider("margin γ", (VANISHING, 0.001, 0.003, 0.01, 0.05, 0.1, 0.2, 0.5, 1.0), log=True, gamma=0.2)
@slider("sample size n", STEPS, log=True, n=10**9)
@case("Let the kernels dominate", Verdict.HOLDS, d=10**7, n=10**12)
@case("Only 399 examples", Verdict.VACUOUS, gamma=0.05, n=399)
@case("Make the formula false", Verdict.OUTSIDE, d=1, gamma=VANISHING, n=10**4)
def additive_bound(d: int, gamma: float, n: int) -> Scene:
    formula = as_printed(theorem2, n, d, gamma)
    gap = min(1.0, math.floor(gamma**-2 + 1e-9) / n)  # what the delta kernel memorises
    right = "the printed formula" if formula.outside else "Theorem 2", formula.value
    outside = formula.outside and "The theorem needs more examples at this margin and dimension."
    claim = compare(("a memoriser's real gap", gap), right, outside=outside, trivial=1)
    curves, regions = _curves(d, gamma), _regions(d).copy()
    if formula.value > 0:
        curves.points(n, formula.value, "broken" if formula.outside else "bound", size=5)
    regions.points(n, gamma, "measured", size=5)
    regions.handle(n, gamma, "measured", "n and γ", lambda x, y: {"n": x, "gamma": y})
    numbers = {f"{name} term": round(formula.terms[name], 2) for name in ("kernel", "margin")}
    j = math.ceil(-math.log2(gamma))
    rung = as_printed(theorem2, n, d, 2.0**-j, delta=0.05 / ((j + 1) * (j + 2)))
    if not rung.outside:
        numbers["the bound if γ is chosen afterwards"] = rung.value
    answer = Answer("No bound", f"follows here. A memoriser's real gap is {pretty(gap, 3)}.")
    if math.isnan(formula.value):
        description = "A side condition fails, and the formula asks for a negative number's root."
    elif formula.outside:
        description = (
            f"A side condition fails. The formula gives {pretty(formula.value, 3)}, "
            f"and a memoriser has a gap of {pretty(gap, 3)}."
        )
    else:
        share = 100 * formula.terms["kernel"] / sum(formula.terms.values())
        answer = Answer(formula.value, f"is the largest gap allowed with {pretty(n)} examples.")
        description = (
            f"The kernel term is {pretty(share, 2)}% of the sum under the root. The bound stays "
            f"below 1 from n = {pretty(sample_size(theorem2, 1, d=d, gamma=gamma))} on."
        )
    return Scene([curves, regions], claim, description, numbers, answer)
