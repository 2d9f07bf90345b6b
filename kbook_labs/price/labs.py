"""The labs of the upper bound by chaining, of the masked family, and of the best learner."""

import functools
import math

import numpy as np

from kbook import price, rademacher
from kbook.scene import pretty
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, counter, lab, slider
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


BITS = range(3, 7)
family = functools.cache(price.masked)


@lab("mask", "How many pairs can the family shatter?")
@choice("the mask", ("on", "off"), mask="on")
@slider("bits b", BITS, b=6)
@case("Take the mask off", Verdict.BROKEN, mask="off")
def masked(mask: str, b: int) -> Scene:
    claim = family(1, b, mask == "on")
    values = claim.grams[:, 0, 1:3]
    x, y = ((values - values.min(axis=0)) / np.ptp(values, axis=0)).T
    ends: dict[float, str] = {0: "least", 1: "most"}
    kernels = Plot(f"{2**b} kernels, seen on two pairs", equal=True)
    kernels.x_axis("value on inputs 1 and 2", -0.15, 1.15, ticks=ends)
    kernels.y_axis("value on inputs 1 and 3", -0.15, 1.15, ticks=ends)
    kernels.rule("x", 0.35, "muted", dash="dashed")
    kernels.rule("y", 0.65, "muted", "thresholds", "dashed")
    kernels.points(x, y, "kernel", size=3 if mask == "on" else 7)
    counts = Plot("Labels against dimensions")
    counts.x_axis("bits b", 2.7, 6.3, ticks=list(BITS))
    counts.y_axis("count", 0, 7, ticks=list(range(7)))
    counts.line(BITS, BITS, "predictor", "labels fitted", "dashed")
    dimensions = [family(1, bits, mask == "on").left for bits in BITS]
    counts.line(BITS, dimensions, "kernel", "pseudodimension")
    counts.points(b, b, "predictor", shape="square")
    counts.points(b, claim.left, "kernel", size=5)
    words = f"The family fits any {b} labels, at the margin 1/{1 / claim.gamma:.0f}."
    answer = Answer(str(claim.left), f"is the pseudodimension, with the mask {mask}.")
    return Scene([kernels, counts], claim, words, answer=answer)


INPUTS = 100
LEANS = (0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.6)


def _votes(n: int, lean: float, seed: int) -> Array:
    """At each input, the mean of the labels times the hidden sign, or 0 if there are none."""
    rng = counter(seed)
    visits = rng.multinomial(n, np.full(INPUTS, 1 / INPUTS))
    right = rng.binomial(visits, (1 + lean) / 2)
    return (2 * right - visits) / np.maximum(visits, 1)


def _excess(votes: Array, lean: float) -> float:
    """The majority's error less the best one. It breaks a tie by a coin."""
    return lean * float(np.mean(1 - np.sign(votes))) / 2


@functools.lru_cache(maxsize=256)
def _mean_excess(n: int, lean: float) -> float:
    return sum(_excess(_votes(n, lean, run), lean) for run in range(40)) / 40


@lab("best-kernel", "How far is the learner behind the best kernel?")
@slider("lean α", LEANS, log=True, lean=0.03)
@slider("examples n", [k * 10**e for e in range(3, 7) for k in (1, 3)] + [10**7], True, n=10**5)
@case("A strong lean", Verdict.HOLDS, lean=0.3)
@case("A faint lean", Verdict.HOLDS, lean=0.003)
def best_kernel(lean: float, n: int, seed: int = 0) -> Scene:
    votes = _votes(n, lean, seed)
    excess, wrong = _excess(votes, lean), votes <= 0
    promise = price.excess_bound(n, INPUTS - 1, gamma=1)
    claim = compare(("error − best error", excess), ("Theorem 13.4", promise), trivial=0.5)
    inputs, reach = np.arange(1, INPUTS + 1), 1.15 * max(np.abs(votes).max(), lean)
    poll = Plot("The vote at each input")
    poll.x_axis("input", -2, INPUTS + 3)
    poll.y_axis("lead of the hidden sign", -reach, reach)
    poll.level(0)
    poll.rule("y", lean, "margin", "lean α", "dashed")
    poll.points(inputs[~wrong], votes[~wrong], "predictor", "sign found", size=3)
    poll.points(inputs[wrong], votes[wrong], "broken", "missed or tied", "times", 3.5)
    leans = np.geomspace(LEANS[0], LEANS[-1], 25)
    means = [_mean_excess(n, a) for a in leans]
    hump = Plot("Which lean costs most?")
    hump.x_axis("lean α", 7e-4, 0.8, log=True)
    hump.y_axis("error − best error", 0, 1.3 * max(*means, excess))
    hump.rule("y", (INPUTS / n) ** 0.5 / 8, "bound", "no peak is lower", "dashed")
    hump.line(leans, means, "measured", "mean of 40 samples")
    hump.points(lean, excess, "predictor", "this sample", size=5)
    best = (1 - lean) / 2
    words = f"The best kernel's error is {best:.4f}, and the learner's is {best + excess:.4f}."
    answer = Answer(f"{excess:.2g}", "is the error that the learner adds to the best kernel's.")
    return Scene([poll, hump], claim, words, answer=answer)
