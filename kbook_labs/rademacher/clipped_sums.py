"""The labs of the open questions: the clipped sum, the lower bound, noise, and a real gap."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from kbook import Claim, rademacher
from kbook.rademacher import clipped_ceiling
from kbook.scene import pretty
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, in_units, lab, slider
from kbook_labs.drawing import Plot, matrix

POINTS, DRAWS = 49, 100
SIZES = (1, 2, 3, 4, 6, 8, 16, 32, 64)


@lru_cache(128)
def _clipped(N: int, ratio: float, seed: int) -> Claim:
    """The delta kernel and N - 1 random sign kernels."""
    h = np.random.default_rng([seed, 1]).choice([-1.0, 1.0], (N - 1, POINTS, 1))
    grams = np.concatenate([[np.eye(POINTS)], h * h.transpose(0, 2, 1)])
    return rademacher.clipped_average(grams, 1 / ratio, draws=DRAWS, seed=seed)


@lab("clipped-sum", "What do margin and kernel each cost, after clipping?")
@slider("kernels N", SIZES, log=True, N=32)
@slider("√B/γ", (1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0), ratio=5.0)
@case("The delta kernel alone", Verdict.TIGHT, N=1)
@case("A wide margin", Verdict.HOLDS, ratio=1.0)
def clipped_sum(N: int, ratio: float, seed: int = 0) -> Scene:
    result = _clipped(N, ratio, seed)
    plain = ratio * np.sqrt(_clipped(SIZES[-1], 1.0, seed).forms) / POINTS
    clipped = np.c_[plain[:, 0], plain[:, 1:] / ratio]  # a sign kernel's one cell is full
    index, top = np.arange(1, N + 1), 2.3
    one = Plot("Each kernel's best fit to one draw")
    one.x_axis("kernel (the first is delta)", 0, N + 1, ticks=sorted({1, (N + 1) // 2, N}))
    one.y_axis("supremum / γ", 0, top)
    one.points(index, plain[0, :N], "kernel", "unclipped", "triangle", 3.5, hollow=True)
    one.points(index, clipped[0, :N], "predictor", "clipped", size=3)
    one.rule("y", ratio * result.right, "bound", "bound on mean maximum")
    sizes = np.array(SIZES)
    allowed = [ratio * clipped_ceiling(POINTS, j, 1 / ratio, 1) for j in SIZES]
    before, after = (
        np.maximum.accumulate(scores, axis=1).mean(axis=0)[sizes - 1] for scores in (plain, clipped)
    )
    growth = Plot(f"The maximum, over {DRAWS} draws")
    growth.x_axis("kernels N", 0.85, 75, log=True, ticks=(1, 4, 16, 64))
    growth.y_axis("Rademacher average / γ", 0, top)
    growth.line(sizes, before, "kernel", "unclipped", "dotted")
    growth.line(sizes, allowed, "bound", "the bound", "dashed")
    growth.line(sizes, after, "predictor", "clipped", width=3)
    growth.sides(N, ratio * result.left, ratio * result.right, "predictor")
    margin = allowed[0]
    words = (
        f"In units of γ, the clipped average is {ratio * result.left:.2f}, and the unclipped one "
        f"{plain[:, :N].max(axis=1).mean():.2f}."
    )
    numbers = {"γ": 1 / ratio, "standard error": ratio * result.standard_error}
    meaning = "bounds the average, in units of γ: the margin's cost, plus the kernel's."
    answer = Answer(f"{margin:.2f} + {abs(ratio * result.right - margin):.2f}", meaning)
    return Scene([one, growth], in_units(result, ratio, "γ"), words, numbers, answer)


@lab("sum-needed", "What norm does it take to fit every label?")
@slider("dimension d", range(9), d=5)
@slider("B/γ²", range(1, 10), m=6)
@choice("labels to fit", ("d + B/γ²", "one more"), labels="d + B/γ²")
@case("One label too many", Verdict.BROKEN, labels="one more")
def sum_needed(d: int, m: int, labels: str, seed: int = 0) -> Scene:
    size, gamma = d + m + (labels == "one more"), 1 / math.sqrt(m)
    y = np.random.default_rng([seed, 2]).choice([-1.0, 1.0], size)
    result = rademacher.sum_witness(y, d, gamma)
    index = np.arange(1, size + 1)
    spent = np.maximum(index - d, 1) / m
    budget = Plot("The norm spent, label by label")
    budget.x_axis("labels fitted", 0.3, size + 0.7, ticks=sorted({1, d + 1, size}))
    budget.y_axis("‖w‖²", 0, 1.2 + 1 / m)
    budget.bars(index[: d + 1], spent[: d + 1], "kernel", "the shared cell")
    budget.bars(index[d + 1 :], spent[d + 1 :], "margin", "a cell each")
    budget.rule("y", 1, "bound", "the norm allowed")
    words = (
        f"The shared cell holds {d + 1} of the {size} labels. Each cell adds 1/{m} to the squared "
        f"norm, for a total of {result.left**2:.2f}."
    )
    numbers = {"γ": gamma, "kernels": 2**d}
    claim = replace(result, left_name="the squared norm", left=result.left**2, right_name="1")
    answer = Answer(claim.left, f"is the squared norm that fits all {size} labels.")
    panels = [matrix("The kernel chosen for the labels", result.K, "K(x, x′)"), budget]
    return Scene(panels, claim, words, numbers, answer)


EXAMPLES = 40
COORDINATES = (16, 32, 64, 128, 256, 512, 1024, 4096, 16384)


@lru_cache(2)
def _agreements(seed: int) -> Array:
    """``yᵢ xᵢⱼ`` for labels that are noise, a row a coordinate."""
    return 2.0 * np.random.default_rng(seed).integers(2, size=(COORDINATES[-1], EXAMPLES)) - 1


def _average_of_best(k: int, kept: int, seed: int) -> Array:
    """The margins of the mean of the best of the first k coordinates."""
    rows = _agreements(seed)[:k]
    return rows[np.argsort(-rows.sum(axis=1), kind="stable")[:kept]].mean(axis=0)


@lab("noise-average", "What margin can an average reach on noise?")
@slider("base kernels k", COORDINATES, log=True, k=16384)
@slider("how many averaged", (1, 2, 4, 8, 16, 32, 64, 128, 256), log=True, kept=128)
@case("No averaging", Verdict.HOLDS, kept=1)
def noise_average(k: int, kept: int, seed: int = 0) -> Scene:
    margins, best = (np.sort(_average_of_best(k, j, seed)) for j in (kept, 1))
    index = np.arange(1, EXAMPLES + 1)
    sample = Plot("Margins on 40 random labels")
    sample.x_axis("examples, worst first", 0, EXAMPLES + 1)
    sample.y_axis("y f(x)", -1.1, 1.1)
    sample.bars(index, margins, "predictor", "the average")
    sample.points(index, best, "kernel", "the best kernel alone", "triangle", 2.5, hollow=True)
    sample.rule("y", best.mean(), "bound", "its correlation")
    least = [_average_of_best(j, kept, seed).min() for j in COORDINATES]
    correlation = np.maximum.accumulate(_agreements(seed).mean(axis=1))[np.array(COORDINATES) - 1]
    growth = Plot("More kernels, a wider margin")
    growth.x_axis("base kernels k", 12, 22_000, log=True)
    growth.y_axis("y f(x)", -1.1, 1.1)
    growth.level(0)
    growth.line(COORDINATES, correlation, "bound", "best correlation", "dashed")
    growth.line(COORDINATES, least, "predictor", "least margin", width=3)
    growth.points(k, margins[0], "predictor", size=5)
    growth.handle(k, margins[0], "predictor", "the number of kernels", lambda x, y: {"k": x})
    left = "least margin of the average", float(margins[0])
    right = "best kernel's correlation", float(best.mean())
    claim = compare(left, right)
    words = (
        f"The best coordinate gets {np.sum(best < 0)} of the 40 labels wrong, and the mean of the "
        f"best {min(kept, k)} gets {np.sum(margins <= 0)} wrong. On new labels neither beats a "
        "coin."
    )
    meaning = "is its least margin, over 40 labels that are coin flips."
    return Scene([sample, growth], claim, words, answer=Answer(round(claim.left, 2), meaning))


FLIPS = 10**7
DIMENSIONS = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)


def _sides(d: int, ratio: float) -> tuple[float, float]:
    """Theorem 9.6 on the family of Theorem 9.7(a), which fits any labels on d + B/γ² points."""
    gap = rademacher.majority_gap(FLIPS, d + math.floor(ratio**2))
    return gap, rademacher.additive_bound(FLIPS, d, 1 / ratio)


@lab("real-gap", "How near does a real gap come to the sum?")
@slider("dimension d", DIMENSIONS, log=True, d=10)
@slider("√B/γ", (1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0), log=True, ratio=20.0)
@case("Near the truth", Verdict.HOLDS, ratio=200.0)
@case("The kernel term counts", Verdict.HOLDS, d=3000, ratio=2.0)
def real_gap(d: int, ratio: float) -> Scene:
    gap, bound = _sides(d, ratio)
    gaps, allowed = zip(*(_sides(j, ratio) for j in DIMENSIONS), strict=True)
    fixed = rademacher.convex_bound(FLIPS, 1, 1 / ratio)
    panel = Plot("Coin flips, at n = 10⁷")
    panel.x_axis("pseudodimension d", 0.8, 1.3e5, log=True)
    panel.y_axis("estimation error", 1e-4, 2, log=True)
    panel.line(DIMENSIONS, allowed, "bound", "Theorem 9.6", "dashed")
    panel.rule("y", fixed, "broken", "without its kernel term", "dotted")
    panel.line(DIMENSIONS, gaps, "measured", "mean gap")
    panel.sides(d, gap, bound)
    panel.handle(d, gap, "measured", "the dimension d", lambda x, y: {"d": x})
    claim = compare(("mean gap of the vote", gap), ("Theorem 9.6", bound), trivial=1)
    words = (
        f"The bound is {bound / gap:.1f} times the mean gap. Without its kernel term it would be "
        f"{pretty(fixed, 2)}, which is {'above' if fixed >= gap else 'below'} the gap."
    )
    meaning = f"is the real mean gap, {'below' if fixed >= gap else 'above'} one kernel's bound."
    return Scene([panel], claim, words, answer=Answer(gap, meaning))
