"""The labs of Lemmas 7 to 11, and of Proposition 5.2."""

import itertools
import math

import numpy as np

from kbook import Claim
from kbook.kernels import Gaussian, grams
from kbook.shattering import lemma7, lemma8, lemma9, lemma10, lemma11_count, log_warren, witness
from kbook.shattering.definition import patterns
from kbook.shattering.exact import cells, exact
from kbook.shattering.lemmas import shattering_claim
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, lab, pretty, slider
from kbook_labs.drawing import Dash, Plot, ellipse, hidden, joined, ladder, signs, square, xy
from kbook_labs.families._cells import cut_plane, missing, quadrants, rectangle, spaced, table


@lab("lemma-7", "Which sign patterns can three weights not give?")
@slider("pairs m", (1, 2, 3), m=3)
@slider("threshold, pair 1", (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9), t=0.2)
@case("Shatter k − 1 pairs", Verdict.TIGHT, m=2)
@case("Make + + + impossible", Verdict.TIGHT, t=0.8)
def combinations(m: int, t: float) -> Scene:
    X = np.r_[np.zeros((1, 3)), 1 - np.eye(3)]
    stack = grams([Gaussian(math.log(10), columns=[j]) for j in range(3)], X).round(12)
    thresholds = np.array([t, 0.3, 0.3])[:m]
    result = lemma7(stack, [(0, i + 1) for i in range(m)], thresholds)
    corners = np.array([[0.5, math.sqrt(0.75)], [0, 0], [1, 0]])
    # Row i gives the kernel on pair i as an affine function of the position (x, y, 1).
    affine = np.linalg.solve(np.c_[corners, np.ones(3)], stack[:, 0, 1 : m + 1]).T
    lines = np.c_[affine[:, :2], thresholds - affine[:, 2]]
    title = f"Three kernels, {('one pair', 'two pairs', 'three pairs')[m - 1]}"
    triangle = Plot(title, hidden(-0.05, 1.05), hidden(-0.12, 0.98), equal=True)
    cut_plane(triangle, corners, lines, lambda p: lines @ [*p, -1], "K(pair) = threshold")
    triangle.label(0.5, 0.92, "K₁", "kernel")
    triangle.label(0, -0.06, "K₂", "kernel")
    triangle.label(1, -0.06, "K₃", "kernel")
    reason = f" With vᵢ the kernel on pair i, {result.impossible}." if result.impossible else ""
    words = spaced("Each cell of the triangle is one pattern." + reason)
    return Scene([triangle, table(result.patterns)], result, words, answer=missing(result.patterns))


@lab("lemma-8", "Which sign pattern can one scale not give?")
@slider("scale λ", (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.5, 2.0), scale=0.45)
@slider("threshold, pair 2", (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8), t=0.4)
@case("Lose the other mixed pattern", Verdict.TIGHT, t=0.02, scale=1.0)
def one_scale(scale: float, t: float) -> Scene:
    d, thresholds = np.array([1.0, 3.0]), np.array([0.5, t])
    result = lemma8(d, -np.log(thresholds))
    flips = -np.log(thresholds) / d
    scales = np.r_[np.linspace(0, 2, 61), 2.5, 3, 4, 6]
    K, now = np.exp(-np.outer(scales, d)), np.exp(-scale * d)
    edges = [0, *np.sort(flips), 2]
    middles = [(a + b) / 2 for a, b in itertools.pairwise(edges) if b - a > 0.14]
    sweep = Plot("Each pair changes sign once")
    sweep.x_axis("scale λ", 0, 2)
    sweep.y_axis("K(x, x′) = exp(−λd)", 0, 1.15)
    corners = joined([[0, v], [s, v], [s, 1.15]] for s, v in np.c_[flips, thresholds])
    sweep.line(*corners, "margin", dash="dotted", width=1.5)
    sweep.line(scales, K[:, 0], "kernel", "pair 1: d = 1")
    sweep.line(scales, K[:, 1], "kernel", "pair 2: d = 3", "dashed")
    sweep.points(flips, thresholds, "margin", "thresholds", "diamond")
    sweep.points([scale] * 2, now, "measured")
    sweep.handle(scale, now[0], "measured", "the scale λ", lambda x, y: {"scale": x})
    for s in middles:
        sweep.label(s, 1.07, signs(flips - s))
    visited = np.exp(-np.outer([0, flips.mean(), 9], d))
    path = square("The path through the quadrants", -0.12, 1.12, "K on pair 1", "K on pair 2")
    quadrants(path, thresholds, visited)
    path.line(*xy(K), "kernel")
    path.points(*xy(now), "measured", "this λ")
    path.slide("y", t, 0.15, "t", "the threshold of pair 2")
    here = f"At λ = {pretty(scale)} the pattern is {signs(now - thresholds)}."
    words = spaced(here)
    return Scene([sweep, path], result, words, answer=missing(result.patterns))


DIFFERENCES = np.array([[1, 0], [0, 1], [1, 1], [-1, 1]])
LEVELS = np.array([1, 1, 2, 2])
FOURTH = {"none": (), "wants +": (1,), "wants −": (-1,)}
TRIPLES = {" ".join(signs(b).split()): b for b in itertools.product((1, -1), repeat=3)}


def _level_sets(m: int) -> tuple[Claim, dict[tuple[int, ...], Array]]:
    """Lemma 9 on the first m pairs, and for each pattern an ellipse that shows it clearly."""
    Z, t = DIFFERENCES[:m], LEVELS[:m]
    steps = np.geomspace(0.3, 4, 24)
    a, c, r = (g.ravel() for g in np.meshgrid(steps, steps, np.linspace(-0.9, 0.9, 19)))
    A = np.array([[a, r * np.sqrt(a * c)], [r * np.sqrt(a * c), c]]).T
    A = A[np.linalg.eigvalsh(A)[:, 0] > 0.25]
    room = 1 / np.sqrt(np.einsum("mi,nij,mj->nm", Z, A, Z) / t) - 1
    result = lemma9(Z, t)
    # Among the matrices that clear every point by 0.2 (or by most), prefer the least extreme.
    scores = {
        b: np.minimum(room * b, 0.2).min(axis=1) - 0.01 * abs(room).sum(axis=1)
        for b in result.patterns.realised
    }
    return result, {b: A[score.argmax()] for b, score in scores.items()}


@lab("lemma-9", "Does an ellipse give this sign pattern?")
@choice("pairs 1 to 3 want", TRIPLES, pattern="+ + −")
@choice("a fourth pair", FOURTH, fourth="none")
@case("Ask for the impossible", Verdict.TIGHT, fourth="wants −")
def level_ellipses(pattern: str, fourth: str) -> Scene:
    b = (*TRIPLES[pattern], *FOURTH[fourth])
    result, matrices = _level_sets(len(b))
    Z, wanted = (DIFFERENCES / np.sqrt(LEVELS)[:, None])[: len(b)], np.array(b)
    others = [np.c_[ellipse(np.linalg.inv(A))] for other, A in matrices.items() if other != b]
    plane = square("Pairs (0, z) and a level set", -2, 2, "z₁", "z₂")
    plane.line(*joined(others), "muted", "other patterns", "dotted", 0.6)
    if b in matrices:
        plane.polygon(*ellipse(np.linalg.inv(matrices[b])), "kernel", "K(0, z) > 1/e", width=2)
        sentence = f"The ellipse holds exactly the points marked +, so its kernel gives {signs(b)}."
    else:
        sentence = f"No ellipse gives {signs(b)}: zᵀAz has the same sum on points 1, 2 as on 3, 4."
    plane.points(*xy(Z[wanted > 0]), "positive", "wants +", size=5)
    plane.points(*xy(Z[wanted < 0]), "negative", "wants −", "triangle", 5)
    plane.points(0, 0, "measured", size=2)
    for i, (x, y) in enumerate(Z, 1):
        plane.label(x, y, str(i), dx=13 * x, dy=13 * y)
    words = spaced(sentence)
    meaning = f"Of the {2 ** len(b)} patterns, {len(matrices)} have an ellipse."
    answer = Answer("Yes." if b in matrices else "No.", meaning)
    return Scene([plane, table(result.patterns, b)], result, words, answer=answer)


DIAGONAL, PRINTED = "diagonal", "(24) as printed"


@lab("lemma-10", "Which sign patterns can two scales not give?")
@choice("family", (DIAGONAL, PRINTED), family=DIAGONAL)
@slider("threshold, pair 3", (0.25, 0.5, 1.0, 1.5, 2.25, 3.4, 4.5, 5.5, 6.25), t=3.4)
@case("Shatter three pairs", Verdict.BROKEN, family=PRINTED, t=2.25)
def diagonal_or_rank_one(family: str, t: float) -> Scene:
    Z, levels = DIFFERENCES[:3], np.array([2.25, 2.25, t])
    result = lemma10(Z, levels, printed=family == PRINTED)
    if family == DIAGONAL:
        title, names, low, high = "Each pair draws one line", ("λ₁²", "λ₂²"), 0.0, 4.0
        lines, legend = np.c_[Z**2, levels], "Σ λᵢ²zᵢ² = threshold"
    else:
        title, names, low, high = "Each pair draws two lines", ("λ₁", "λ₂"), -3.0, 3.0
        lines = np.r_[np.c_[Z, np.sqrt(levels)], np.c_[-Z, np.sqrt(levels)]]
        legend = "(λᵀz)² = threshold"

    def gaps(p: Array) -> Array:
        return np.asarray(levels - (Z**2 @ p if family == DIAGONAL else (Z @ p) ** 2))

    plane = square(title, low, high, *names)
    cut_plane(plane, rectangle(low, high, low, high), lines, gaps, legend)
    absent = "impossible" if result.patterns.complete else "not found"
    opening = "The pairs have differences z = (1, 0), (0, 1) and (1, 1)."
    answer = missing(result.patterns)
    return Scene([plane, table(result.patterns, absent=absent)], result, opening, answer=answer)


@lab("lemma-11", "How many pairs can a low rank shatter, at most?")
@slider("coordinates ℓ", (1, 2, 3, 4, 5, 7, 8, 12, 16, 24, 32), size=24)
@slider("rank k, at most ℓ", (1, 2, 3, 4), rank=1)
@case("The step fails: kℓ = 4", Verdict.OUTSIDE, size=4)
@case("Only just: kℓ = 7", Verdict.OUTSIDE, size=7)
def low_rank(size: int, rank: int) -> Scene:
    held = f"No rank exceeds ℓ, so k stays at {size}. " if rank > size else ""
    rank = min(rank, size)
    P, result = rank * size, lemma11_count(size, rank)
    lower, full = witness("low rank", size, rank=rank).m, size * (size + 1) // 2
    ms = np.unique(np.linspace(P, 13 * P, 49).round())
    bits = np.array([log_warren(int(m), P) for m in ms]) / math.log(2)
    race = Plot("Patterns needed and available")
    race.x_axis("pairs m", 0, 13 * P)
    race.y_axis("log₂ of the count", 0, 13 * P)
    race.line([0, 13 * P], [0, 13 * P], "muted", "needed: 2ᵐ", "dashed")
    race.line(ms, bits, "measured", "Warren allows")
    race.rule("x", result.right, "bound", "Lemma 11", "solid")
    race.points(result.left, result.left, "measured", "last m allowed")
    bounds = ladder(f"Bounds at ℓ = {size}, k = {rank}", "pairs", 0, max(13 * P, full))
    bounds.rung("shattered by nudging", lower, "kernel")
    bounds.rung("Warren's count allows", result.left, "measured")
    bounds.rung("Lemma 11", result.right, "bound")
    bounds.rung("Lemma 9, any rank", full, "muted")
    side = "within" if result else "more than"
    words = (
        f"{held}The pseudodimension is at least {lower} and at most {min(result.left, full):.0f}."
    )
    meaning = f"pairs, by Warren's count, which is {side} the lemma's {result.right:.2f}."
    return Scene([race, bounds], result, words, answer=Answer(result.left, meaning))


DEGREES = {"even": 2, "odd": 3}
STRIPS: tuple[tuple[str, Dash], ...] = (
    ("threshold of pair 1", "solid"),
    ("of pair 2", "dashed"),
    ("of pair 3", "dotted"),
)


def _polynomial_claim(degree: int, products: np.ndarray, levels: np.ndarray) -> Claim:
    """Proposition 5.2: ``(a s + c) ** degree`` at inner products s, against powers of levels.

    One exact (a, c) in each cell of the quadrant a, c > 0 shows every pattern that can occur.
    """
    s, t = exact(products), exact(levels)
    F = np.c_[s, exact(np.ones(len(s)))]
    rows, ends = (F, t) if degree % 2 else (np.r_[F, F], np.r_[t, -t])
    points = cells(rows, ends, walls=[[0, 1, 0], [0, 0, 1]])[0].values()
    found = patterns([(F @ point) ** degree for point in points], t**degree)
    return shattering_claim(found, None, "Proposition 5.2", 3 - degree % 2)


@lab("polynomial", "Which sign patterns can scale and offset not give?")
@choice("degree q", DEGREES, degree="even")
@slider("threshold, pair 2", (0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0), t=2.0)
@case("An odd degree", Verdict.TIGHT, degree="odd")
@case("Widen a strip too far", Verdict.HOLDS, t=6.0)
def scale_and_offset(degree: str, t: float) -> Scene:
    q, F, levels = DEGREES[degree], np.array([[0, 1], [-1, 1], [-2, 1]]), np.array([5, t, 5])
    lines = np.c_[F, levels] if q % 2 else np.r_[np.c_[F, levels], np.c_[F, -levels]]
    result = _polynomial_claim(q, F[:, 0], levels)
    found = result.patterns
    plane = Plot(f"Each pair draws {'a line' if q % 2 else 'a strip'}")
    plane.x_axis("scale a", 0, 8)
    plane.y_axis("offset c", 0, 9)
    for i, (name, dash) in enumerate(STRIPS):
        edges = joined([[0, c], [8, c - 8 * s]] for s, _, c in lines[i::3])
        plane.line(*edges, "margin", name, dash, 1.5)
    cut_plane(plane, rectangle(0, 8, 0, 9), lines, lambda p: (F @ p) ** q - levels**q)
    compared = "as + c" if q % 2 else "|as + c|"
    words = (
        f"The pairs have the inner products s = 0, −1 and −2. A pair's sign is + where {compared} "
        f"exceeds its threshold: 5, {pretty(t)} and 5."
    )
    return Scene([plane, table(found)], result, words, answer=missing(found))
