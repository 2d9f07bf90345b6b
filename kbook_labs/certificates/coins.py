"""The labs that count errors exactly: the binomial tail, and the moment ξ(n)."""

import functools
import math

import numpy as np

from kbook.certificates import binomial_bound, binomial_law, kl, moment
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Axis, Plot

DELTA = 0.05
SPLIT, WHOLE = "δ / N for each", "δ for each"


@functools.lru_cache(64)
def _bounds(n: int, delta: float) -> tuple[Array, Array]:
    """Some error counts, and the bound at each."""
    counts = np.linspace(0, 0.5 * n, 11).round().astype(int)
    return counts, np.array([binomial_bound(int(m), n, delta) for m in counts])


@lab("held-out", "How often is a held-out bound false?")
@slider("held-out rows n", (20, 30, 40, 50, 60, 80, 100, 150, 200), n=100)
@slider("true error p", (0.02, 0.05, 0.08, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35), p=0.2)
@slider("classifiers N", (1, 2, 3, 5, 10, 20, 30, 50, 100), log=True, N=2)
@choice("confidence", (SPLIT, WHOLE), pay=SPLIT)
@case("Keep the best of 20", Verdict.BROKEN, N=20, pay=WHOLE)
@case("Pay for all 20", Verdict.HOLDS, N=20)
def held_out(n: int, p: float, N: int, pay: str) -> Scene:
    delta = DELTA / N if pay == SPLIT else DELTA
    rate, tail = np.arange(n + 1) / n, np.minimum(binomial_law(n, p).cumsum(), 1)
    best = np.diff(1 - (1 - tail) ** N, prepend=0)  # the law of the fewest errors among N
    misled = 0
    while tail[misled] < delta:  # the bound of such a count lies below p
        misled += 1
    failure, seen = float(best[:misled].sum()), best > 1e-4
    bad = np.arange(n + 1) < misled
    axis = Axis("share of errors seen", -0.03, 0.55)
    law = Plot("Errors of the one you keep", axis)
    law.y_axis("probability", 0, max(0.2, math.ceil(5 * best.max()) / 5))
    law.bars(rate[seen & ~bad], best[seen & ~bad], "muted", "bound is true", 0.8 / n)
    law.bars(rate[seen & bad], best[seen & bad], "broken", width=0.8 / n)
    law.points(rate[seen & bad], best[seen & bad], "broken", "bound is false", "times", 3)
    law.rule("x", p, "measured", "true error", "dotted")
    counts, limits = _bounds(n, delta)
    curve = Plot("From a count to a bound", axis, Axis("error", 0, 0.9))
    curve.line(counts / n, limits, "bound", "binomial tail")
    hoeffding = counts / n + (-math.log(delta) / 2 / n) ** 0.5
    curve.line(counts / n, hoeffding, "muted", "Hoeffding", "dashed")
    curve.rule("y", p, "measured", "true error", "dotted")
    curve.points(rate[bad], np.full(misled, p), "broken", "misleading counts", "times", 3)
    unpaid = pay == WHOLE and N > 1
    which = f"Counts below {misled} give" if misled else "No count gives"
    broken = "The held-out rows chose the classifier, for free." if unpaid else ""
    claim = compare(("chance of a false bound", failure), ("δ", DELTA), broken=broken)
    words = (
        f"{which} a bound under the true error {pretty(p)}. With N = {N}, the classifier that you "
        f"keep has such a count with probability {failure:.3f}."
    )
    answer = Answer(f"{failure:.1%}", f"of all samples give a false bound, at δ = {DELTA:.0%}.")
    return Scene([law, curve], claim, words, answer=answer)


@lab("kl-moment", "What is the mean of exp(n kl)?")
@slider("examples n", (1, 2, 4, 6, 10, 15, 20, 30, 40), n=20)
@slider("true error p", (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9), p=0.3)
@case("One example", Verdict.TIGHT, n=1)
def surprises(n: int, p: float) -> Scene:
    rate, law = np.arange(n + 1) / n, binomial_law(n, p)
    terms = law * np.exp([n * kl(q, p) for q in rate])
    axis, width = Axis("share of errors, m / n", -0.1, 1.1), min(0.8 / n, 0.15)
    chances = Plot("The chance of each count", axis, Axis("probability", 0, 1.05))
    chances.bars(rate, law, "muted", width=width)
    chances.rule("x", p, "measured", "true error", "dotted")
    products = Plot("Times exp(n kl): p is gone", axis, Axis("term of ξ(n)", 0, 1.05))
    products.bars(rate, terms, "predictor", width=width)
    products.rule("y", 1, "bound", "at most 1")
    products.rule("x", p, "measured", "true error", "dotted")
    claim = compare(("E exp(n kl)", float(terms.sum())), ("n + 1", n + 1))
    words = f"The {n + 1} terms add up to {terms.sum():.2f}, whatever the true error is."
    numbers = {"ξ(n)": moment(n), "√(πn/2) + 2/3": math.sqrt(math.pi * n / 2) + 2 / 3}
    answer = Answer(f"{terms.sum():.2f}", "is the sum of the second panel's bars, whatever p is.")
    return Scene([chances, products], claim, words, numbers, answer)
