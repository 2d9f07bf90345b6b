"""The labs of Facts 4 to 6 and of Warren's bound."""

import functools
import itertools
import math
from collections.abc import Callable

import numpy as np

from kbook.shattering import fact4, fact5, fact6, log_warren, patterns, pseudodimension, warren
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, lab, pretty, slider
from kbook_labs.drawing import Axis, Plot, hidden, joined, signs, square, xy
from kbook_labs.families._cells import cut_plane, missing, quadrants, rectangle, spaced, table


def _gallery(G: Array, kept: int) -> Plot:
    """Twelve functions side by side, each as three stems from its thresholds."""
    centres = np.array([[i % 4 + 0.5, 2.6 - i // 4] for i in range(len(G))])
    feet = centres[:, None] + [[-0.2, 0], [0, 0], [0.2, 0]]
    tips = feet + 0.3 * G[:, :, None] * [0, 1]
    stems = np.stack([feet, tips], axis=2)
    levels = joined(centre + np.array([[-0.36, 0], [0.36, 0]]) for centre in centres)
    plot = Plot("Twelve functions on three inputs", hidden(0, 4), hidden(0, 3))
    plot.line(*levels, "margin", "thresholds", width=1)
    plot.line(*joined(stems[:kept].reshape(-1, 2, 2)), "kernel", width=2.5)
    plot.line(*joined(stems[kept:].reshape(-1, 2, 2)), "muted", dash="dotted", width=1)
    plot.points(*xy(tips[:kept].reshape(-1, 2)), "kernel", "kept: G′", size=3)
    plot.points(*xy(tips[kept:].reshape(-1, 2)), "muted", "dropped", size=2.5, hollow=True)
    for (x, y), g in zip(centres[:kept], G[:kept], strict=True):
        plot.label(x, y - 0.42, signs(g))
    return plot


@lab("fact-4", "How many inputs does a part of the class shatter?")
@slider("functions kept", range(1, 13), kept=5)
@case("Make it tight", Verdict.TIGHT, kept=11)
@case("Keep one function", Verdict.HOLDS, kept=1)
def subclass(kept: int, seed: int = 0) -> Scene:
    rng = np.random.default_rng(seed)
    every = rng.permutation(list(itertools.product((-1, 1), repeat=3)))
    G = (every[[0, 1, 2, 0, 3, 4, 1, 5, 6, 2, 7, 3]] * rng.uniform(0.3, 1, (12, 3))).round(2)
    result, found = fact4(G, range(kept)), patterns(G[:kept], [0, 0, 0])
    words = f"At these thresholds G′ keeps {len(found.realised)} of the 8 patterns of G."
    meaning = "inputs are shattered by the functions kept, at the best thresholds."
    answer = Answer(f"{result.left:.0f} of 3", meaning)
    return Scene([_gallery(G, kept), table(found, absent="lost")], result, words, answer=answer)


MAPS: dict[str, Callable[[float], float]] = {
    "exp(−cv)": lambda v: math.exp(-v),
    "min(cv, 1)": lambda v: min(v, 1.0),
    "sin(cv)": math.sin,
}


@lab("fact-5", "Can a map make a class shatter more?")
@choice("map σ(v)", MAPS, sigma="exp(−cv)")
@slider("steepness c", (0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0), c=1.5)
@case("Break it with a sine", Verdict.BROKEN, sigma="sin(cv)", c=6.0)
@case("Flatten the class", Verdict.HOLDS, sigma="min(cv, 1)", c=12.0)
def composition(sigma: str, c: float) -> Scene:
    G = np.outer(np.linspace(0.1, 1, 19), [1, 2])
    result = fact5(G, lambda v: MAPS[sigma](c * v))
    curve = np.vectorize(MAPS[sigma])(c * np.outer(np.linspace(0.1, 1, 145), [1, 2]))
    H, thresholds = curve[::8], (0.43, 0.55)
    best = pseudodimension(H)
    if best.dimension == 2:
        centre = np.zeros(2) if patterns(H, [0, 0]).shattered else np.array(best.thresholds, float)
    else:
        centre = np.minimum([MAPS[sigma](c * t) for t in thresholds], 0.8)  # clear of the cap
    before = Plot("G: the functions g(x) = λx", Axis("g(x₁)", 0, 1.2), Axis("g(x₂)", 0, 2.4))
    quadrants(before, thresholds, G)
    before.points(*xy(G), "kernel", "one λ", size=3)
    low = -1.25 if sigma == "sin(cv)" else -0.15
    after = Plot("The same functions after σ")
    after.x_axis("σ(g(x₁))", low, 1.25)
    after.y_axis("σ(g(x₂))", low, 1.25)
    quadrants(after, centre, H)
    after.line(*xy(curve), "kernel", width=1)
    after.points(*xy(H), "kernel", "one λ", size=3 if best.dimension else 6)
    if not best.dimension:
        after.label(1, 1, "all 19 functions", "kernel", "end", dx=-10)
    endings = (
        "σ sends every function to one point, so nothing is shattered.",
        "After σ no crossing of thresholds has points in all four quadrants either.",
        "After σ the curve turns back and reaches all four, so two inputs are shattered.",
    )
    opening = "The points of G lie on a rising line, which always misses a quadrant. "
    words = opening + endings[best.dimension]
    answer = Answer(f"1 → {best.dimension}", "is the pseudodimension, before σ and after it.")
    return Scene([before, after], result, words, answer=answer)


@lab("fact-6", "Which sign patterns can two weights not give?")
@slider("inputs m", (1, 2, 3, 4), m=3)
@slider("threshold at x₂", (-1.0, -0.8, -0.6, -0.4, 0.0, 0.4, 0.6, 0.8, 1.0), t=1.0)
@case("Shatter two inputs", Verdict.TIGHT, m=2)
@case("Lose the opposite pattern", Verdict.TIGHT, t=-1.0)
def vector_space(m: int, t: float) -> Scene:
    F, thresholds = np.c_[np.ones(4), [-1, 0, 1, 3]][:m], np.array([0, t, 0, -2.4])[:m]
    result = fact6(F, thresholds)
    lines = np.c_[F, thresholds]
    plane = square("The functions g(x) = w₁ + w₂x", -2, 2, "w₁", "w₂")
    cut_plane(plane, rectangle(-2, 2, -2, 2), lines, lambda w: F @ w - thresholds, "g(xᵢ) = tᵢ")
    reason = f" With vᵢ = g(xᵢ), {result.impossible}." if result.impossible else ""
    words = spaced("Each cell of the plane is one pattern." + reason)
    return Scene([plane, table(result.patterns)], result, words, answer=missing(result.patterns))


SHAPES = {
    "circles": (1.0, 1.0, 0.9),
    "thin ellipses": (1.65, 0.45, 0.55),
    "nested circles": (0, 0, 0),
}
MOST = 24


@functools.lru_cache(8)
def _conics(shape: str, seed: int) -> tuple[Array, list[Array], Array, list[int]]:
    """Quadratics, their zero sets, a point of each cell, and the count for each first few."""
    rng = np.random.default_rng(seed)
    long, short, spread = SHAPES[shape]
    angle = np.linspace(0, 2 * np.pi, 41)
    forms, outlines = [], []
    for i in range(MOST):
        centre, turn = rng.uniform(-spread, spread, 2), 2.4 * i + rng.uniform(0, 0.5)
        radii = [long, short] if long else [0.2 + 1.8 * (0.618 * (i + 1) % 1)] * 2
        axes = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) * radii
        to_disc = np.linalg.inv(axes) @ np.c_[-centre, np.eye(2)]
        forms.append(np.diag([1.0, 0, 0]) - to_disc.T @ to_disc)
        outlines.append(centre + np.c_[np.cos(angle), np.sin(angle)] @ axes.T)
    Q = np.array(forms)
    everything = warren(Q, rng.uniform(-2.1, 2.1, (20_000, 2)))
    counts = [len({b[:m].tobytes() for b in everything.patterns}) for m in range(1, MOST + 1)]
    return Q, outlines, everything.points, counts


@lab("warren", "How many sign patterns do m quadratics have?")
@slider("quadratics m", (1, 2, 3, 4, 6, 8, 11, 14, 15, 18, 21, MOST), m=15)
@choice("zero sets", SHAPES, shape="circles")
@case("Too few to rule any out", Verdict.VACUOUS, m=6)
@case("Only one quadratic", Verdict.OUTSIDE, m=1)
def sign_cells(m: int, shape: str, seed: int = 0) -> Scene:
    Q, outlines, points, counts = _conics(shape, seed)
    V = np.c_[np.ones(len(points)), points]
    clearance = abs(((V @ Q[:m]) * V).sum(axis=2)).min(axis=0)
    result = warren(Q[:m], points[clearance.argsort()])  # the last point of each cell is shown
    x, y = result.points.T
    plane = square("Where each quadratic is zero", -2.2, 2.2, "u₁", "u₂")
    plane.line(*joined(outlines[:m]), "margin", width=1)
    if m < 10:
        plane.points(x, y, "measured", "a pattern", size=2)
    ms = np.arange(1, MOST + 1)
    growth = Plot("A polynomial against 2ᵐ")
    growth.x_axis("quadratics m", 1, MOST)
    growth.y_axis("sign patterns", 1, 2e7, log=True)
    growth.line(ms, 2.0**ms, "muted", "all: 2ᵐ", "dashed")
    growth.line(ms[1:], np.exp([log_warren(int(i), 2) for i in ms[1:]]), "bound", "Warren")
    growth.line(ms, counts, "measured", "found", width=1)
    growth.points(m, result.left, "measured")
    growth.handle(m, result.left, "measured", "the number of quadratics", lambda x, y: {"m": x})
    if m < 2:
        ending = "Warren's bound needs m ≥ P, and the plane has P = 2 variables."
    else:
        meaning = "so some pattern is impossible" if result.right < 2**m else "which excludes none"
        ending = f"With P = 2 variables Warren's bound allows {pretty(result.right)}, {meaning}."
    meaning = f"of the {2**m:,} patterns turn up in a search, which may miss small cells."
    return Scene([plane, growth], result, ending, answer=Answer(result.left, meaning))
