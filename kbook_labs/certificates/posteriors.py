"""The labs of the change of measure and of the PAC-Bayes theorem, on finitely many rules."""

import math

import numpy as np

from kbook import certificates
from kbook.certificates import kl
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, counter, lab, slider
from kbook_labs.certificates import promise
from kbook_labs.drawing import Plot, ladder

DELTA = 0.05
THRESHOLDS, GUESSERS = "40 thresholds", "10,000 guessers"
BEFORE, AFTER = "uniform, fixed before", "the posterior itself"


def _tilted(scores: Array) -> tuple[Array, float]:
    """The distribution in proportion to ``exp(scores)``, and its divergence from the uniform."""
    log = scores - np.logaddexp.reduce(scores)
    return np.exp(log), max(float(np.exp(log) @ log) + math.log(len(log)), 0.0)


@lab("change-of-measure", "How much more does Q pay than it gains?")
@slider("tilt β", (0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0), tilt=2.0)
@slider("highest score", (1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0), height=3.0)
@case("Make it tight", Verdict.TIGHT, tilt=1.0)
@case("Stay at the prior", Verdict.HOLDS, tilt=0.0)
def change_of_measure(tilt: float, height: float) -> Scene:
    rule = np.arange(1, 17)
    score = height * (np.exp(-((rule - 11) ** 2) / 5) + 0.6 * np.exp(-((rule - 4) ** 2) / 3))
    score *= height / score.max()
    Q, divergence = _tilted(tilt * score)
    claim = certificates.change_of_measure(np.full(16, 1 / 16), Q, score)
    gain, under_prior = claim.left, claim.right - divergence
    weights = Plot("Sixteen rules")
    weights.x_axis("rule g", 0.3, 16.7, ticks=[1, 4, 8, 12, 16])
    weights.y_axis("probability", 0, 1.05)
    weights.bars(rule, Q, "predictor", "Q ∝ exp(βh)")
    weights.rule("y", 1 / 16, "kernel", "prior P")
    weights.line(rule, score / 5, "measured", "score h / 5", "dotted")
    sides = ladder("What Q gains, and what it pays", "", 0, 7)
    sides.rung("mean score under Q", gain, "measured")
    sides.rung("KL(Q ‖ P)", divergence, "predictor")
    sides.rung("ln E exp(h) under P", under_prior, "kernel")
    sides.rung("KL + ln E exp(h)", claim.right, "bound")
    words = (
        f"The mean score is {score.mean():.2f} under P and {gain:.2f} under Q, at a divergence of "
        f"{divergence:.2f}."
    )
    meaning = "is what Q pays, the last bar, less what it gains, the first."
    answer = Answer(f"{max(claim.right - gain, 0):.2f}", meaning)
    return Scene([weights, sides], claim, words, answer=answer)


@lab("pac-bayes", "What error can the posterior promise?")
@slider("focus β", (0.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0), focus=20.0)
@slider("examples n", (20, 30, 50, 75, 100, 150, 200, 300, 500), n=100)
@choice("rules", (THRESHOLDS, GUESSERS), rules=THRESHOLDS)
@choice("prior", (BEFORE, AFTER), prior=BEFORE)
@case("Pick a lucky guesser", Verdict.HOLDS, rules=GUESSERS, focus=500.0)
@case("Then call it the prior", Verdict.BROKEN, rules=GUESSERS, focus=500.0, prior=AFTER)
def posterior(focus: float, n: int, rules: str, prior: str, seed: int = 0) -> Scene:
    rng = np.random.default_rng(seed)
    if rules == THRESHOLDS:  # x is uniform, y is the side of 1/2, and a tenth of the labels flip
        cut, x = np.linspace(0, 1, 40), rng.random(n)
        y = (x > 0.5) != (rng.random(n) < 0.1)
        errors, true = ((x > cut[:, None]) != y).sum(axis=1), 0.1 + 0.8 * np.abs(cut - 0.5)
    else:
        errors, true = counter(seed).binomial(n, 0.5, 10_000), np.full(10_000, 0.5)
    Q, divergence = _tilted(-focus * errors / n)
    paid = divergence if prior == BEFORE else 0.0
    q, p = min(float(Q @ errors) / n, 1.0), float(Q @ true)
    bound = certificates.pac_bayes_bound(q, paid, n, DELTA)
    budget = (paid + math.log(certificates.moment(n) / DELTA)) / n

    bins = errors * 50 // n
    centres, mass = (np.arange(bins.max() + 1) + 0.5) / 50, np.bincount(bins, Q)
    weights = Plot("Where the weight lies")
    weights.x_axis("a rule's training error", 0, 0.8)
    weights.y_axis("probability", 0, 1.05)
    weights.bars(centres, mass, "predictor", "posterior", 0.017)
    weights.line(centres, np.bincount(bins) / len(bins), "kernel", "uniform", "dashed")
    grid = np.linspace(0.005, 0.995, 100)
    inverse = Plot("Solving (10.4) for the error")
    inverse.x_axis("candidate true error p", 0, 1)
    inverse.y_axis("kl(q, p)", 0, max(0.3, math.ceil(5 * budget + 0.2) / 5))
    inverse.line(grid, [kl(q, value) for value in grid], "predictor")
    inverse.rule("y", budget, "kernel", "right side of (10.4)")
    inverse.rule("x", p, "measured", "true error", "dotted")
    inverse.points(bound, budget, "bound", "bound", "square", 5)
    broken = "The prior was chosen after seeing the sample." if prior == AFTER else ""
    claim = compare(("true error of Q", p), ("Theorem 10.4", bound), broken=broken)
    words = (
        f"A rule drawn from the posterior errs on {q:.1%} of the sample and {p:.1%} of fresh "
        f"points. With a divergence of {paid:.1f}, the bound is {bound:.1%}."
    )
    numbers = {"KL(Q ‖ P)": paid, "ln(ξ(n)/δ)": math.log(certificates.moment(n) / DELTA)}
    return Scene([weights, inverse], claim, words, numbers, Answer(f"{bound:.2f}", promise(claim)))
