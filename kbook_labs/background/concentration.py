"""The lab of Hoeffding's inequality and the union bound."""

import math

import numpy as np

from kbook.certificates import binomial_law
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot

FRESH, REUSED = "all independent", "one, reused"


def _best_tail(tail: Array, N: int) -> Array:
    """The chance that at least one of N independent events occurs, however small each is."""
    with np.errstate(divide="ignore"):
        return -np.expm1(N * np.log1p(-np.minimum(tail, 1)))


@lab("concentration", "How likely is a good score by luck alone?")
@slider("guessers N", (1, 3, 10, 30, 100, 300, 1000, 3000, 10000), log=True, N=100)
@slider("questions n", (10, 20, 30, 40, 60, 80, 100, 150, 200), n=40)
@slider("score to reach, t", (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9), t=0.6)
@choice("coins", (FRESH, REUSED), coins=FRESH)
@case("Drop independence", Verdict.BROKEN, coins=REUSED)
@case("Too many guessers", Verdict.VACUOUS, N=10000)
def best_guesser(N: int, n: int, t: float, coins: str) -> Scene:
    scores = (2 * np.arange(n + 1) - n) / n
    one = binomial_law(n, 0.5) if coins == FRESH else np.r_[0.5, np.zeros(n - 1), 0.5]
    tail = _best_tail(one[::-1].cumsum()[::-1], N)
    best = -np.diff(tail, append=0)
    broken = "" if coins == FRESH else "A guesser's n scores are not independent."
    left = "Pr(best score ≥ t)", float(tail[np.searchsorted(scores, t - 1e-12)])
    right = "N exp(−nt²/2)", N * math.exp(-n * t**2 / 2)
    claim = compare(left, right, trivial=1.0, broken=broken)
    edges = np.repeat(np.r_[scores - 1 / n, 1 + 1 / n], 2)
    likely = best > 1e-4
    laws = Plot("Where the scores fall")
    laws.x_axis("mean score", -1.12, 1.12)
    laws.y_axis("probability", 0, min(max(0.4, math.ceil(5.2 * best.max()) / 5), 1.05))
    laws.polygon(edges, np.r_[0, np.repeat(one, 2), 0], "predictor", "one guesser")
    laws.bars(scores[likely], best[likely], "measured", "the best of N", 1.5 / n)
    laws.rule("x", t, "margin", "t")
    floor, grid = 1e-8, np.linspace(0, 1, 41)
    steps = (scores >= -2 / n) & (np.r_[1, tail[:-1]] > floor)
    tails = Plot("The chance that someone reaches t")
    tails.x_axis("t", 0, 1)
    tails.y_axis("probability", floor, 10, log=True)
    tails.rule("y", 1, "muted", dash="dotted")
    tails.line(np.repeat(scores[steps], 2)[:-1], np.repeat(tail[steps], 2)[1:], "measured", "exact")
    tails.line(grid, N * np.exp(-n * grid**2 / 2), "bound", "N exp(−nt²/2)", "dashed")
    tails.rule("x", t, "margin")
    tails.slide("x", t, 1e-7, "t", "the score t")
    tails.points([t], [claim.left], "measured")
    mean = round(float(best @ scores), 2) + 0.0
    words = (
        f"The best of {N:,} scores {mean:.2f} on average. The bound on its chance of reaching "
        f"{pretty(t)} is {pretty(claim.right, 3)}."
    )
    numbers = {"mean of the best score": mean, "√(2 ln N / n)": math.sqrt(2 * math.log(N) / n)}
    meaning = f"is the chance that the best of {N:,} guessers scores {pretty(t)} or more."
    return Scene([laws, tails], claim, words, numbers, Answer(claim.left, meaning))
