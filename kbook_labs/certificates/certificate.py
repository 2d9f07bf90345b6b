"""The lab of the whole certificate, on a problem whose true error is a finite sum."""

import math

import numpy as np

from kbook.certificates import binomial_bound, normal_cdf
from kbook.kernels import Gaussian
from kbook.learn.pac_bayes import BIAS, against_prior, learned_prior, ridge
from kbook_labs import Answer, Scene, Verdict, case, choice, compare, lab, slider
from kbook_labs.certificates import promise
from kbook_labs.drawing import Axis, Plot, ladder

RIDGE, MEMORISER = "ridge", "memoriser"
PAID, FREE = "paid", "left out"
DELTA = 0.05


@lab("certificate", "What error can a learned prior promise?")
@slider("rows in all", (20, 30, 40, 60, 80, 100, 130, 160, 200), n=100)
@slider("flipped labels", (0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5), flips=0.05)
@choice("learner", (RIDGE, MEMORISER), learner=RIDGE)
@choice("divergence", (PAID, FREE), divergence=PAID)
@case("Memorise coin flips", Verdict.VACUOUS, flips=0.5, learner=MEMORISER)
@case("And do not pay", Verdict.BROKEN, flips=0.5, learner=MEMORISER, divergence=FREE)
def certificate(n: int, flips: float, learner: str, divergence: str, seed: int = 0) -> Scene:
    # The distribution is uniform on 1,000 points, and each draw flips its label afresh.
    rng, m = np.random.default_rng(seed), n // 2
    side = np.repeat([-1.0, 1.0], 500)
    world = side[:, None] + 0.5 * rng.standard_normal((1000, 2))
    drawn, coins = rng.integers(1000, size=200)[:n], rng.random(200)[:n]
    X, y = world[drawn], side[drawn] * np.where(coins < flips, -1, 1)

    everywhere = (1 - BIAS) * Gaussian(0.25 if learner == RIDGE else 300.0)(world, X) + BIAS
    K = everywhere[drawn]
    first, coef = (
        ridge(K, y, rows)
        if learner == RIDGE
        else np.linalg.solve(K[:rows, :rows] + 0.01 * np.eye(rows), y[:rows])
        for rows in (m, n)
    )
    margins, distance = against_prior(K, y, first, coef)
    row = learned_prior(margins, distance if divergence == PAID else 0.0, DELTA)
    bound, c, theta = row.bound or math.inf, row.terms["c"], row.terms["theta"]
    error = flips + (1 - 2 * flips) * float(np.mean(side * (everywhere @ coef) <= 0))
    before, after = K[m:, :m] @ first, K[m:] @ coef

    ends = (
        Axis("f₀(x), fitted to the first half", -1.6, 1.6),
        Axis("f(x), fitted to all", -1.6, 1.6),
    )
    moved = Plot("How far the second half moves f", *ends)
    moved.line([-2, 2], [-2, 2], "muted", "f = f₀", "dashed", 1)
    moved.sample(np.c_[before, after], y[m:], 3)
    low, high = -8.0, 14.0
    grid, shown = np.linspace(low, high, 65), np.clip(c * margins, low, high)
    losses = Plot("The loss of each counted row")
    losses.x_axis("c y f(x) / σ(x)", low - 0.5, high + 0.5)
    losses.y_axis("chance of a loss", -0.05, 1.05)
    losses.line(grid, normal_cdf(theta - grid), "muted", width=1)
    losses.rule("x", theta, "margin", "θ")
    losses.points(shown, normal_cdf(theta - shown), "predictor", "a row", size=3)
    totals = ladder("From the sample to the bound", "error", 0, 1.25)
    totals.rung("true error of f", error, "measured")
    totals.rung("mean loss q", row.terms["loss"], "predictor")
    totals.rung("Theorem 10.9, for f", bound, "bound")
    held_out = binomial_bound(int((y[m:] * before <= 0).sum()), n - m, DELTA)
    totals.rung("held-out bound, for f₀", held_out, "muted")
    broken = "The distance from the prior is not paid for." if divergence == FREE else ""
    claim = compare(("true error", error), ("certificate", bound), trivial=1.0, broken=broken)
    words = (
        f"At the best pair, c = {c:g} and θ = {theta:g}, moving from f₀ to f costs a divergence of "
        f"{c * c * distance / 2:.1f}. The bound is {bound:.2f} and the true error {error:.2f}."
    )
    answer = Answer(f"{bound:.2f}", promise(claim))
    return Scene([moved, losses, totals], claim, words, answer=answer)
