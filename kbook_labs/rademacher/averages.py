"""The labs of the unclipped averages: moments, convex and linear combinations, and chaos."""

import itertools
import math
from functools import lru_cache

import numpy as np

from kbook import Claim, rademacher
from kbook.bounds import convex_factor, linear_factor, moment_constant
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, in_units, lab, slider
from kbook_labs.drawing import Plot, joined, matrix

POINTS, DRAWS = 32, 200
SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256)


@lab("khintchine", "How large are the moments of a kernel's fit to noise?")
@slider("rank of K", range(1, 13), cells=1)
@slider("moment r", range(1, 7), r=3)
@case("The mean", Verdict.TIGHT, r=1)
@case("The delta kernel", Verdict.HOLDS, cells=12)
def moments(cells: int, r: int) -> Scene:
    cell = np.arange(12) % cells
    result = rademacher.khintchine(cell[:, None] == cell, r)
    ratios = result.forms[:, 0] / 12
    values, counts = np.unique(ratios.round(9), return_counts=True)
    chance = counts / len(ratios)
    share = chance * values**r / result.left
    law = Plot("All 4,096 sign vectors")
    law.x_axis("fit to the signs, σᵀKσ, over its mean", -0.4, 12.4, ticks=range(0, 13, 2))
    law.y_axis("share", 0, 1.05)
    law.bars(values, chance, "kernel", "how often it occurs", width=0.25)
    law.points(values, share, "measured", "its share of the moment", "diamond", hollow=True)
    orders = np.arange(1, 7)
    measured = [np.mean(ratios**order) ** (1 / order) for order in orders]
    allowed = [moment_constant(order) for order in orders.tolist()]
    growth = Plot("The rth root of the rth moment")
    growth.x_axis("moment r", 0.7, 6.3, ticks=range(1, 7))
    growth.y_axis("times the mean", 0, 5)
    growth.line(orders, allowed, "bound", "the bound", "dashed")
    growth.line(orders, measured, "measured", "exact")
    growth.sides(r, measured[r - 1], allowed[r - 1])
    words = f"On the luckiest signs, the fit is {values[-1]:.3g} times its mean."
    claim = compare(("that root", result.left ** (1 / r)), ("its bound", allowed[r - 1]))
    meaning = f"times the mean is the rth root of the rth moment, r = {r}."
    return Scene([law, growth], claim, words, answer=Answer(f"{claim.left:.2f}", meaning))


def _base(kind: str, seed: int) -> Array:
    x = np.random.default_rng([seed, 1]).standard_normal((SIZES[-1], POINTS, 1))
    z = x.transpose(0, 2, 1)
    if kind == "delta kernels":
        return np.broadcast_to(np.eye(POINTS), (SIZES[-1], POINTS, POINTS))
    return np.sign(x * z) if kind == "sign kernels" else np.exp(-((x - z) ** 2))


@lru_cache(256)
def _combined(k: int, q: float, kind: str, seed: int) -> Claim:
    return rademacher.convex_average(_base(kind, seed)[:k], q, draws=DRAWS, seed=seed)


@lab("log-k", "How much noise can k base kernels fit?")
@slider("base kernels k", SIZES, log=True, k=64)
@slider("weight norm q", (1.0, 1.1, 1.2, 1.3, 1.4, 1.5, 2.0, 3.0, 4.0), q=1.0)
@choice("their kind", ("sign kernels", "Gaussians", "delta kernels"), kind="sign kernels")
@case("One delta kernel", Verdict.TIGHT, k=1, kind="delta kernels")
@case("Euclidean weights", Verdict.HOLDS, q=2.0)
def log_k(k: int, q: float, kind: str, seed: int = 0) -> Scene:
    result = _combined(k, q, kind, seed)
    forms = _combined(SIZES[-1], 1.0, kind, seed).forms / POINTS
    scores = forms[0, :k]
    stems = joined([(j + 1, 0), (j + 1, score)] for j, score in enumerate(scores))
    one = Plot("One draw of signs")
    one.x_axis("base kernel j", 0, k + 1, ticks=sorted({1, (k + 1) // 2, k}))
    one.y_axis("σᵀKⱼσ / n", 0, 16)
    one.line(*stems, "kernel", width=1.5)
    one.points(scores.argmax() + 1, scores.max(), "measured", "the largest")
    one.rule("y", convex_factor(k), "bound", "bound on its mean")
    p = math.inf if q == 1 else min(q / (q - 1), 200)
    measured = [np.sqrt(np.linalg.norm(forms[:, :j], p, axis=1)).mean() for j in SIZES]
    unit = math.sqrt(POINTS)
    growth = Plot(f"The average over {DRAWS} draws")
    growth.x_axis("base kernels k", 0.8, 320, log=True, ticks=SIZES[::2])
    growth.y_axis("average, in units of √(B/n)", 0, 10)
    growth.line(np.geomspace(1, 256, 33), np.geomspace(1, 16, 33), "muted", "√k", "dotted")
    allowed = np.sqrt([convex_factor(j, q) for j in SIZES])
    growth.line(SIZES, allowed, "bound", "the bound √A", "dashed")
    growth.line(SIZES, measured, "measured", "measured")
    growth.sides(k, unit * result.left, unit * result.right)
    words = f"With k = {k}, replacing the maximum by a sum would give {math.sqrt(k):.2f}."
    numbers = {"standard error": unit * result.standard_error}
    return _scene([one, growth], result, unit, words, numbers)


def _scene(
    panels: list[Plot], result: Claim, unit: float, words: str, numbers: dict[str, float]
) -> Scene:
    """A scene whose answer and claim are both in units of √(B/n)."""
    claim = in_units(result, unit, "√(B/n)")
    answer = Answer(f"{claim.left:.2f}", "times √(B/n) is the Rademacher average R.")
    return Scene(panels, claim, words, numbers, answer)


def _span(m: int, visits: int) -> int:
    """The dimension that the sign kernels on m inputs span, off the diagonal."""
    return (visits > 1) + m * (m - 1) // 2


@lab("linear-span", "How much noise can a linear family fit?")
@slider("distinct inputs m", range(2, 9), m=5)
@slider("visits to each", range(1, 6), visits=3)
@case("Nothing is hidden", Verdict.HOLDS, m=8, visits=1)
@case("Most is hidden", Verdict.HOLDS, m=3, visits=5)
def linear_span(m: int, visits: int, seed: int = 0) -> Scene:
    n, patterns = m * visits, [(1, *h) for h in itertools.product((-1, 1), repeat=m - 1)]
    h = np.repeat(patterns, visits, axis=1).astype(float)
    family = h[:, :, None] * h[:, None, :]
    result = rademacher.linear_average(family, draws=None if n <= 10 else 400, seed=seed)
    sigma = np.random.default_rng([seed, 1]).choice([-1.0, 1.0], n)
    noise = np.outer(sigma, sigma) - np.eye(n)
    parts = (family - np.eye(n)).reshape(len(family), -1).T
    seen = parts @ np.linalg.lstsq(parts, noise.ravel(), rcond=1e-9)[0]
    inputs = np.unique(np.geomspace(2, 140, 24).round()).astype(int).tolist()
    ks, unit = np.array([_span(j, visits) for j in inputs]), math.sqrt(n)
    # Each input is a kernel of rank one on its own visits.
    exact = (
        np.sqrt(np.array(inputs) * visits) * rademacher.average([np.ones((visits, visits))]).value
    )
    growth = Plot("The average as m grows")
    growth.x_axis("dimension k of the span", 0.8, 1e4, log=True)
    growth.y_axis("average, in units of √(B/n)", 0, 12)
    linear, convex = np.sqrt([(linear_factor(k), convex_factor(k)) for k in ks.tolist()]).T
    growth.line(ks, linear, "bound", "the bound", "dashed")
    growth.line(ks, exact, "measured", "exact")
    growth.line(ks, convex, "muted", "convex bound", "dotted")
    growth.points(_span(m, visits), unit * result.left, "measured", size=5)
    words = (
        f"The noise has length {np.linalg.norm(noise):.1f}, and the family sees a part of length "
        f"{np.linalg.norm(seen):.1f}."
    )
    numbers = {"k": _span(m, visits), "standard error": unit * result.standard_error}
    panels = [
        matrix("The noise σσᵀ − I", noise, "entry"),
        matrix("Its projection on the span", seen.reshape(n, n).round(9), "entry"),
        growth,
    ]
    return _scene(panels, result, unit, words, numbers)


LOW, HIGH = 0.1, 1e4
NETS = (1, 2, 3, 4, 6, 8, 12, 16, 32)


def _scales(N: int) -> Array:
    """The middles of N equal steps from LOW to HIGH, on a logarithmic axis."""
    return LOW * (HIGH / LOW) ** ((np.arange(N) + 0.5) / N)


@lru_cache(256)
def _gaussians(N: int, n: int, seed: int) -> Claim:
    x = np.linspace(0, 1, n)
    grams = np.exp(-_scales(N)[:, None, None] * (x[:, None] - x) ** 2)
    return rademacher.chaos_average(grams, draws=DRAWS, seed=seed)


@lab("chaos", "How much noise can a net of Gaussians fit?")
@slider("kernels in net N", NETS, log=True, N=4)
@slider("points n", (8, 12, 16, 20, 24, 28, 32, 36, 40), n=24)
@case("One kernel", Verdict.HOLDS, N=1)
def chaos(N: int, n: int, seed: int = 0) -> Scene:
    result, fine = _gaussians(N, n, seed), _gaussians(48, n, seed)
    shown, at = fine.forms[:12] / n, result.forms[:12] / n
    paths = Plot("Twelve draws of signs")
    paths.x_axis("Gaussian scale λ", LOW, HIGH, log=True)
    paths.y_axis("σᵀKσ / n", 0, 6)
    paths.line(*joined(np.c_[_scales(48), row] for row in shown), "kernel", width=1)
    paths.line(*joined([(s, 0), (s, 6)] for s in _scales(N)), "net", "the net", "dotted", 1)
    paths.points(_scales(N)[at.argmax(axis=1)], at.max(axis=1), "net", "best in the net", size=3)
    nets, unit = [_gaussians(j, n, seed) for j in NETS], math.sqrt(n)
    growth = Plot(f"The average over {DRAWS} draws")
    growth.x_axis("kernels in the net N", 0.85, 38, log=True, ticks=(1, 2, 4, 8, 16, 32))
    growth.y_axis("average, in units of √(B/n)", 0, 3.6)
    growth.line(NETS, [unit * net.right for net in nets], "bound", "the bound", "dashed")
    growth.rule("y", unit * fine.left, "kernel", "48 widths", "dotted")
    growth.line(NETS, [unit * net.left for net in nets], "measured", "measured")
    growth.sides(N, unit * result.left, unit * result.right)
    words = f"A net of {N} reaches {result.left / fine.left:.0%} of the average of 48 widths."
    numbers = {"standard error": unit * result.standard_error}
    return _scene([paths, growth], result, unit, words, numbers)
