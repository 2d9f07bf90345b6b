"""The lab of a bias and of other losses: the majority vote on coin flips."""

import numpy as np

from kbook import bounds, rademacher
from kbook_labs import Answer, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot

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
