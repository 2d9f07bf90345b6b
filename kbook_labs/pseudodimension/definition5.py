"""The lab of Definition 5."""

import numpy as np

from kbook.shattering import lemma7
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, slider
from kbook_labs.drawing import Plot, Role, above, across, box, joined, signs, xy
from kbook_labs.pseudodimension import _triangle as triangle

ABOVE, BELOW, LEFT_OUT = "above (+)", "below (−)", "left out"
PAIRS = [(0, 1), (0, 2), (1, 2)]
#: Base kernel j is 1 on pair j and 0 on the others, so a combination's value there is its weight.
GRAMS = [np.eye(3)[same] @ np.eye(3)[same].T for same in ([0, 0, 2], [0, 1, 0], [0, 1, 1])]


def _region(pattern: tuple[int, ...], thresholds: list[float]) -> Array:
    piece = triangle.WHOLE
    for sign, values, threshold in zip(pattern, np.eye(3), thresholds, strict=False):
        piece = above(piece, sign * values, sign * threshold)
    return piece


def _values_panel(pattern: tuple[int, ...], t: list[float], weights: Array | None) -> Plot:
    wanted = (np.c_[box(i - 0.3, i + 0.3, t[i], sign > 0)] for i, sign in enumerate(pattern))
    bars = ([(i - 0.4, t[i]), (i + 0.4, t[i])] for i in range(len(t)))
    role: Role = "broken" if weights is None else "kernel"
    plot = Plot("No kernel does this" if weights is None else "The kernel on each pair")
    plot.x_axis("", -0.6, 2.6, ticks={i: f"pair {i + 1}" for i in range(3)})
    plot.y_axis("K(x, x′)", 0, 1)
    plot.polygon(*joined(wanted), role, "side you asked for", width=0)
    plot.line(*joined(bars), "margin", "threshold", "dashed")
    plot.handle(-0.4, t[0], "margin", "the threshold t₁", lambda x, y: {"t1": y})
    if weights is not None:
        plot.points(range(len(t)), weights[: len(t)], "kernel", "value", "star", 7)
    return plot


@lab("definition-5", "How many sign patterns can the family give?")
@choice("pair 1", (ABOVE, BELOW), first=ABOVE)
@choice("pair 2", (ABOVE, BELOW), second=BELOW)
@choice("pair 3", (LEFT_OUT, ABOVE, BELOW), third=LEFT_OUT)
@slider("threshold t₁", (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9), t1=0.25)
@case("One pair too many", Verdict.HOLDS, first=BELOW, third=BELOW)
@case("Choose a poor threshold", Verdict.HOLDS, second=ABOVE, t1=0.8)
def sign_patterns(first: str, second: str, third: str, t1: float) -> Scene:
    sides = [side for side in (first, second, third) if side != LEFT_OUT]
    pattern = tuple(1 if side == ABOVE else -1 for side in sides)
    m = len(pattern)
    t = [t1, 0.25, 0.25][:m]
    found = lemma7(GRAMS, PAIRS[:m], t).patterns

    cuts = (triangle.flat(across(triangle.WHOLE, np.eye(3)[i], t[i])) for i in range(m))
    family = triangle.plot("Every kernel of the family")
    family.polygon(*xy(triangle.flat(triangle.WHOLE)), "kernel", opacity=0.03)
    family.line(*joined(cuts), "margin", "value = threshold", "dashed", 1.5)
    weights = None
    for other in found.realised:
        region = _region(other, t)
        x, y = triangle.flat(region.mean(axis=0))
        if other == pattern:
            weights = region.mean(axis=0)
            family.polygon(*xy(triangle.flat(region)), "kernel", width=0, opacity=0.25)
            family.points(x, y, "kernel", f"a kernel for {signs(pattern)}", "star", 7)
        elif np.ptp(region, axis=0).min() > 0.14:
            family.label(x, y, signs(other))
    triangle.name_corners(family)

    if weights is not None:
        shown = np.diff(weights.cumsum().round(2), prepend=0)  # rounded so as to add up to 1
        words = f"The weights ({', '.join(f'{w:.2f}' for w in shown)}) give {signs(pattern)}"
    elif max(pattern) < 0:
        words = f"The values add up to 1, and {signs(pattern)} needs a sum below {sum(t):.3g}"
    else:
        needed = sum(threshold for threshold, sign in zip(t, pattern, strict=True) if sign > 0)
        words = f"The values add up to at most 1, and {signs(pattern)} needs above {needed:.3g}"
    outcome = (
        "patterns occur, so the two pairs are pseudo-shattered"
        if found.shattered
        else f"patterns occur. No kernel gives {' or '.join(map(signs, found.missing))}"
    )
    claim = compare(("patterns that occur", len(found.realised)), (f"patterns on {m} pairs", 2**m))
    answer = Answer(f"{len(found.realised)} of {2**m}", f"{outcome}.")
    return Scene([family, _values_panel(pattern, t, weights)], claim, f"{words}.", answer=answer)
