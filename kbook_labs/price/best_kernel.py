"""The lab of the learner: a majority vote on bent coins, against the best sign kernel."""

import functools

import numpy as np

from kbook import price
from kbook_labs import Answer, Array, Scene, Verdict, case, compare, counter, lab, slider
from kbook_labs.drawing import Plot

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
