"""The lab of the upper bound: where a chain of nets overtakes a single one."""

import math

import numpy as np

from kbook import price, rademacher
from kbook_labs import Answer, Scene, Verdict, case, compare, lab, pretty, slider
from kbook_labs.drawing import Plot


def crossing(d: int, gamma: float) -> float:
    """The n from which Theorem 13.3 is below Theorem 9.6: solve for the L at which they agree."""
    excess = price.chained_bound(1, d, gamma) - rademacher.convex_bound(1, 1, gamma)
    L = (excess - 2) ** 2 / 2
    return (d * gamma**2 * math.exp(L / d - 1)) ** (1 / 3)


@lab("chaining", "When does chaining beat a single net?")
@slider("dimension d", (1, 2, 3, 5, 10, 30, 100, 300, 1000), log=True, d=10)
@slider("R = √B/γ", (1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0, 15.0, 20.0), log=True, ratio=5.0)
@case("A large family", Verdict.HOLDS, d=1000)
@case("A narrow margin", Verdict.HOLDS, ratio=10.0)
def chaining(d: int, ratio: float) -> Scene:
    gamma = 1 / ratio
    n, points = crossing(d, gamma), price.fitted(d, gamma)
    chained = price.chained_bound(n, d, gamma)
    gap = rademacher.majority_gap(round(n), points)
    claim = compare(("a real gap there", gap), ("Theorem 13.3", chained), trivial=1)
    sizes = np.geomspace(10, 1e12, 34)
    single = [rademacher.additive_bound(size, d, gamma) for size in sizes] * np.sqrt(sizes)
    real = [rademacher.majority_gap(round(size), points) for size in sizes] * np.sqrt(sizes)
    level = chained * math.sqrt(n)
    plot = Plot("The gap and its bounds, times √n")
    plot.x_axis("examples n", 10, 1e12, log=True)
    plot.y_axis("√n × gap", 0, 1.15 * max(single))
    plot.rule("x", n, "muted", dash="dotted")
    plot.line(sizes, single, "kernel", "one net, Theorem 9.6", "dashed")
    plot.line([10, 1e12], [level, level], "bound", "chaining, Theorem 13.3")
    plot.line(sizes, real, "measured", "a real gap", width=3)
    plot.points(n, level, "bound", shape="square")
    words = f"Where they cross, both bounds are {pretty(chained, 2)}."
    answer = Answer(f"{float(f'{n:.2g}'):,.0f}", "examples, and from there on chaining is better.")
    return Scene([plot], claim, words, answer=answer)
