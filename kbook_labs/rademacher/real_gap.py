"""Theorem 9.6 on the family of Theorem 9.7(a), which fits any labels on d + B/γ² points."""

import math
from functools import lru_cache

from kbook import rademacher
from kbook_labs import Answer, Scene, Verdict, case, compare, lab, pretty, slider
from kbook_labs.drawing import Plot

EXAMPLES = 10**7
DIMENSIONS = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)


@lru_cache(128)
def _sides(d: int, ratio: float) -> tuple[float, float]:
    gap = rademacher.majority_gap(EXAMPLES, d + math.floor(ratio**2))
    return gap, rademacher.additive_bound(EXAMPLES, d, 1 / ratio)


@lab("real-gap", "How near does a real gap come to the sum?")
@slider("dimension d", DIMENSIONS, log=True, d=10)
@slider("√B/γ", (1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0), log=True, ratio=20.0)
@case("Near the truth", Verdict.HOLDS, ratio=200.0)
@case("The kernel term counts", Verdict.HOLDS, d=3000, ratio=2.0)
def real_gap(d: int, ratio: float) -> Scene:
    gap, bound = _sides(d, ratio)
    gaps, allowed = zip(*(_sides(j, ratio) for j in DIMENSIONS), strict=True)
    fixed = rademacher.convex_bound(EXAMPLES, 1, 1 / ratio)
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
