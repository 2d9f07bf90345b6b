"""The lab of the bound on average and of the fast rate: two memorisers with no margin error."""

import math

from kbook import bounds
from kbook_labs import Answer, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, box

EVERYWHERE, AVERAGE = "everywhere", "only on average"
THEOREMS = {"the fast rate": bounds.fast_rate, "the bound on average": bounds.on_average}
FAST, SLOW = THEOREMS
SIZES = tuple(10**power for power in range(4, 13))


def _error(kernel: str, n: int, ratio: float) -> float:
    """The chance of an input that the memoriser has not seen."""
    if kernel == AVERAGE:
        return ratio / (2 * math.sqrt(n))
    return (math.floor(ratio**2) - 1) / n * math.exp(n * math.log1p(-1 / n))


@lab("fast-rate", "How often can a perfect fit be wrong?")
@choice("K(x, x) ≤ B", (EVERYWHERE, AVERAGE), kernel=EVERYWHERE)
@choice("compare with", (FAST, SLOW), theorem=FAST)
@slider("examples n", SIZES, log=True, n=10**8)
@slider("√B/γ", (3.0, 4.0, 5.0, 7.0, 10.0, 15.0, 20.0, 30.0, 40.0), log=True, ratio=5.0)
@case("Rare giants", Verdict.HOLDS, kernel=AVERAGE, theorem=SLOW)
@case("The fast rate fails", Verdict.BROKEN, kernel=AVERAGE)
def fast_rate(kernel: str, theorem: str, n: int, ratio: float) -> Scene:
    error, giants = _error(kernel, n, ratio), kernel == AVERAGE
    broken = "The fast rate needs K(x, x) ≤ B everywhere." if giants and theorem == FAST else ""
    left = "the memoriser's true error", error
    right = theorem, THEOREMS[theorem](n, 0, 1 / ratio)
    claim = compare(left, right, broken=broken, trivial=1.0)
    peak, rest, least = (1 / (2 * error), 0.5, 1e-12) if giants else (1, 1, 1e-12)
    diagonal = Plot("Where the memoriser errs")
    diagonal.x_axis("share of inputs, rarest first", least, 1, log=True)
    diagonal.y_axis("K(x, x) / B", 0.1, 1e6, log=True)
    diagonal.polygon(*box(least, error, 0.1, 1e6), "broken", "unseen", width=0)
    diagonal.rule("y", 1, "muted", dash="dotted", width=1)
    diagonal.line([least, error, error, 1], [peak, peak, rest, rest], "kernel", "K(x, x)", width=3)
    fast, slow = ([bound(m, 0, 1 / ratio) for m in SIZES] for bound in THEOREMS.values())
    rates = Plot("1/n against 1/√n")
    rates.x_axis("examples n", 5e3, 2e12, log=True)
    rates.y_axis("true error", 1e-12, 10, log=True)
    rates.line(SIZES, slow, "kernel", SLOW, "dotted")
    rates.line(SIZES, fast, "bound", FAST, "dashed")
    rates.line(SIZES, [_error(kernel, m, ratio) for m in SIZES], "measured", "the memoriser")
    rates.points(n, claim.right, "bound" if theorem == FAST else "kernel", shape="square")
    rates.points(n, error, "measured", size=5)
    words = f"The predictor is a memoriser. Here {theorem} allows {pretty(claim.right, 2)}."
    meaning = f"is the true error of a predictor with no margin error, at n = {pretty(n)}."
    return Scene([diagonal, rates], claim, words, answer=Answer(error, meaning))
