"""The map of which bound is the smallest."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from kbook import bounds, rademacher
from kbook.scene import Axis, Dash, Label, Line, Mark, Polygon, Role
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, joined

BOUNDS: dict[str, tuple[Callable[[float, float, float], float], Role, Dash]] = {
    "Theorem 2": (bounds.theorem2, "measured", "dotted"),
    "sharper": (bounds.sharper, "predictor", "dashed"),
    "Lanckriet": (bounds.lanckriet_convex, "margin", "dotted"),
    "log k": (rademacher.convex_bound, "bound", "dashed"),
    "linear": (rademacher.linear_bound, "net", "dashed"),
    "chaos": (rademacher.chaos_bound, "net", "dotted"),
    "additive": (rademacher.additive_bound, "kernel", "solid"),
    "rounding": (rademacher.rounding_bound, "net", "solid"),
    "fast": (bounds.fast_rate, "bound", "dashed"),
    "on average": (bounds.on_average, "kernel", "dashed"),
    "transductive": (bounds.transductive, "kernel", "solid"),
    "trace (27)": (lambda n, k, gamma: bounds.lanckriet_trace(n, 2 * n, gamma), "margin", "dotted"),
}
#: Drawn thin, so that no two curves of a panel differ by colour alone.
THIN = ("Theorem 2", "sharper", "rounding")
#: The bounds that compete. Those left out do not apply, or are nowhere the smallest.
FAMILIES = {
    "convex": ("Theorem 2", "Lanckriet", "log k", "additive", "rounding"),
    "linear": ("Theorem 2", "sharper", "linear", "additive"),
    "any, of dimension k": ("Theorem 2", "sharper", "chaos", "additive"),
    "convex, chapters 1–8": ("Theorem 2", "sharper", "Lanckriet"),
    "any, no margin error": ("Theorem 2", "chaos", "additive", "fast"),
    "convex, B on average": ("on average", "rounding"),
    "linear, transductive": ("trace (27)", "transductive"),
}
VACUOUS = "all above 1"
KS, RATIOS = np.geomspace(2, 1e5, 21), np.geomspace(1, 300, 11)
FINE_KS, FINE_RATIOS = np.geomspace(2, 1e5, 161), np.geomspace(1, 300, 301)


def _weights(fine: Array, coarse: Array) -> Array:
    """The matrix that interpolates linearly on a logarithmic axis."""
    return np.array([np.interp(np.log(fine), np.log(coarse), row) for row in np.eye(len(coarse))])


def _surface(name: str, n: float) -> Array:
    """The logarithm of a bound, a row a k and a column a ratio, interpolated to the fine grid."""
    values = [[BOUNDS[name][0](n, k, 1 / ratio) for ratio in RATIOS.tolist()] for k in KS.tolist()]
    return _weights(FINE_KS, KS).T @ np.log(values) @ _weights(FINE_RATIOS, RATIOS)


def winners(family: str, n: float) -> np.ndarray:
    """The index of the smallest bound on the fine grid, or one past the last if none is below 1."""
    surfaces = [_surface(name, n) for name in FAMILIES[family]]
    return np.argmin([*surfaces, np.zeros_like(surfaces[0])], axis=0)


def _outline(inside: np.ndarray) -> tuple[Array, Array]:
    """The outline of a region that meets each column in one interval."""
    low, high = inside.argmax(axis=1), (inside.shape[1] - inside[:, ::-1].argmax(axis=1))
    columns, top = np.flatnonzero(inside.any(axis=1)), inside.shape[1] - 1
    paths = []
    for run in np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1):
        run = np.unique(np.r_[run[::3], run[-1]])
        x = FINE_KS[np.r_[run, run[::-1]]]
        paths.append(np.c_[x, FINE_RATIOS[np.r_[low[run], high[run[::-1]]].clip(max=top)]])
    return joined(paths)


def _label(inside: np.ndarray, name: str) -> Label:
    """A name at the region's centre or, in a narrow region, where it is widest."""
    columns, rows = np.nonzero(inside)
    widths = inside.sum(axis=0)
    if widths.max() > 50:
        column = columns[len(columns) // 2]
        row = int(np.clip(np.median(rows[columns == column]), 10, 290))
        return Label(FINE_KS[np.clip(column, 24, 136)], FINE_RATIOS[row], name)
    y = FINE_RATIOS[np.clip(widths.argmax(), 10, 290)]
    if columns.min() == 0:
        return Label(FINE_KS[0], y, name, anchor="start", dx=2)
    if columns.max() == len(FINE_KS) - 1:
        return Label(FINE_KS[-1], y, "> 1" if name == VACUOUS else name, anchor="end", dx=-2)
    return Label(FINE_KS[columns[len(columns) // 2]], y, name)


@lru_cache(64)
def _regions(family: str, n: float) -> tuple[Mark, ...]:
    best, areas, labels = winners(family, n), [], []
    for index, name in enumerate((*FAMILIES[family], VACUOUS)):
        inside = best == index
        if inside.any():
            role: Role = "muted" if name == VACUOUS else BOUNDS[name][1]
            opacity = 0.06 if name == VACUOUS else 0.25
            areas.append(Polygon(*_outline(inside), role, width=1, opacity=opacity))
            labels.append(_label(inside, name))
    return (*areas, *labels)


def _curve(name: str, n: float, ratio: float) -> Line:
    bound, role, dash = BOUNDS[name]
    values = [bound(n, k, 1 / ratio) for k in KS.tolist()]
    return Line(KS, values, role, name, dash, 1.5 if name in THIN else 2.6)


@lab("which-bound", "Which bound is the smallest?")
@choice("family", FAMILIES, family="convex")
@slider("examples n", [10**power for power in range(3, 12)], log=True, n=10**7)
@slider("√B/γ", (1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0), log=True, ratio=20.0)
@case("Linear combinations", Verdict.HOLDS, family="linear")
@case("Before this chapter", Verdict.HOLDS, family="convex, chapters 1–8")
@case("A thousand examples", Verdict.VACUOUS, n=1000)
@case("A perfect fit", Verdict.HOLDS, family="any, no margin error")
def which_bound(family: str, n: int, ratio: float) -> Scene:
    names, axis = FAMILIES[family], Axis("kernels, or dimension, k", 2, 1e5, log=True)
    ranked = sorted((BOUNDS[name][0](n, 10, 1 / ratio), name) for name in names)
    (least, first), (runner_up, second) = ranked[:2]
    left = f"smallest at k = 10: {first}", least
    right = f"next: {second}", runner_up
    claim = compare(left, right, trivial=1.0 if least >= 1 else None)
    regions = Plot("The smallest bound", axis, Axis("√B/γ", 1, 300, log=True))
    regions.marks += _regions(family, n)
    regions.rule("y", ratio, "muted", dash="dotted", width=1)
    regions.points(10, ratio, "measured")
    regions.slide("y", ratio, 10, "ratio", "√B/γ", "measured")
    unit, curves = n**-0.5, [_curve(name, n, ratio) for name in names]
    lowest = np.argmin([np.asarray(curve.y) for curve in curves], axis=0)
    section = Plot(f"The bounds at √B/γ = {ratio:.3g}", axis)
    section.y_axis("estimation error", min(2 * unit, least / 2), 3e5 * unit, log=True)
    section.level(1)
    section.marks += (curve for i, curve in enumerate(curves) if i == 0 or i in lowest)
    section.points(10, least, "measured")
    most, last = min((BOUNDS[name][0](n, 1e5, 1 / ratio), name) for name in names)
    words = f"At the same margin and k = 100,000, the smallest is “{last}”, at {pretty(most, 2)}."
    answer = (
        Answer(f"“{first}”", f"is the smallest at the dot, k = 10. It gives {pretty(least, 2)}.")
        if least < 1
        else Answer("All above 1", f"at the dot, where k = 10. The least is {pretty(least, 2)}.")
    )
    return Scene([regions, section], claim, words, answer=answer)
