"""The labs of a bias and other losses, of the bound on average, and of the fast rate."""

import math

import numpy as np

from kbook import bounds, rademacher
from kbook_labs import Answer, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, box

EXAMPLES = 10**7
RAMP, BIAS, HINGE, HELD = "ramp", "ramp, with a bias", "hinge", "hinge, held to the sum"
RATIOS = (2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0)


def _bound(loss: str, d: int, ratio: float) -> float:
    if loss == HINGE:
        return bounds.lipschitz_loss(EXAMPLES, d, ratio, 1 + ratio)
    return (bounds.with_bias if loss == BIAS else rademacher.additive_bound)(EXAMPLES, d, 1 / ratio)


@lab("other-losses", "How much does the sample flatter the loss?")
@choice("loss", (RAMP, BIAS, HINGE, HELD), loss=RAMP)
@slider("√B/γ", RATIOS, log=True, ratio=5.0)
@slider("dimension d", (1, 3, 10, 30, 100, 300, 1000, 2000, 10_000), log=True, d=2000)
@case("Add a bias", Verdict.HOLDS, loss=BIAS)
@case("Charge the hinge", Verdict.HOLDS, loss=HINGE)
@case("The sum fails", Verdict.BROKEN, loss=HELD, ratio=100.0)
def other_losses(loss: str, ratio: float, d: int) -> Scene:
    hinge = loss in (HINGE, HELD)
    # The bias decides one more input, whose features are 0.
    vote = rademacher.majority_gap(EXAMPLES, d + 1 + (loss == BIAS))
    price, added = 1 + ratio if hinge else 1, _bound(RAMP, d, ratio)
    broken = "The sum is proved for a loss between 0 and 1." if loss == HELD else ""
    left = "true loss − sample loss", price * vote
    right = (
        {BIAS: "Theorem 12.2", HINGE: "Theorem 12.3"}.get(loss, "the sum (9.9)"),
        _bound(loss, d, ratio),
    )
    claim = compare(left, right, broken=broken, trivial=price)
    knots = [-1, 0, 1 / ratio, 1]
    shapes: dict[str, list[float]] = {"ramp": [1, 1, 0, 0], "hinge": [1 + ratio, 1, 0, 0]}
    used, other = ("hinge", "ramp") if hinge else ("ramp", "hinge")
    shape = Plot("What one example costs")
    shape.x_axis("margin y f(x)", -1.08, 1.08, ticks={-1: "−√B", 0: "0", 1: "√B"})
    shape.y_axis("loss", -0.06 * (1 + ratio), 1.1 * (1 + ratio))
    shape.line(knots, shapes[other], "muted", other, "dotted")
    shape.line(knots, shapes[used], "margin", used, width=3)
    shape.points(-1, price, "broken", "outvoted", "times", 5)
    shape.points(1, 0, "predictor", "in the majority", size=5)
    ratios = np.array(RATIOS)
    growth = Plot("Narrower margins, at n = 10⁷")
    growth.x_axis("√B/γ", 1.7, 600, log=True)
    growth.y_axis("true loss − sample loss", 1e-4, 300, log=True)
    growth.line(ratios, vote * (1 + hinge * ratios), "measured", "mean gap")
    growth.line(ratios, [_bound(RAMP, d, r) for r in RATIOS], "kernel", "the sum (9.9)", "dotted")
    if loss in (BIAS, HINGE):
        allowed = [_bound(loss, d, r) for r in RATIOS]
        growth.line(ratios, allowed, "bound", claim.right_name, "dashed")
    growth.sides(ratio, claim.left, claim.right)
    words = f"An outvoted example costs {price:.3g}, and the sum (9.9) is {pretty(added, 2)}."
    meaning = f"is how far the true {used} loss exceeds that of the sample, on average."
    return Scene([shape, growth], claim, words, answer=Answer(pretty(claim.left), meaning))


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
