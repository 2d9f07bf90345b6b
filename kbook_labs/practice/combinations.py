"""The labs of two base kernels, whose combinations lie on a line: the gap, and negative weights."""

import functools

import numpy as np

from kbook import learn
from kbook.kernels import Gaussian, grams
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Axis, Plot, box

BOTH, FIRST = "both coordinates", "the first alone"
ONE_EACH = (Gaussian(1.5, columns=[0]), Gaussian(1.5, columns=[1]))
WEIGHTS = tuple(i / 10 for i in range(11))


def _mix(stack: Array, weight: float) -> Array:
    return weight * stack[0] + (1 - weight) * stack[1]


def _plane(labels: str, seed: int) -> tuple[Array, Array]:
    X = np.random.default_rng(seed).uniform(-1, 1, (30, 2))
    score = X @ ([1, 0.8] if labels == BOTH else [1, 0])
    return X, np.where(score > np.median(score), 1.0, -1.0)


@functools.lru_cache(256)
def _svm(weight: float | None, C: float, labels: str, seed: int) -> learn.ConvexFit:
    """The SVM at one weight, or with None at the best."""
    X, y = _plane(labels, seed)
    stack = grams(ONE_EACH, X)
    chosen = stack if weight is None else _mix(stack, weight)[None]
    return learn.convex(chosen, y, C=C, check_input=False)


@lab("duality-gap", "How far from the best can these weights be?")
@slider("weight λ of K₁", WEIGHTS, weight=0.2)
@slider("price C", (0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0), log=True, C=1.0)
@choice("labels depend on", (BOTH, FIRST), labels=BOTH)
@case("Nearly level", Verdict.HOLDS, weight=0.5)
@case("Close it at a corner", Verdict.TIGHT, weight=1.0, labels=FIRST)
def duality_gap(weight: float, C: float, labels: str, seed: int = 0) -> Scene:
    X, y = _plane(labels, seed)
    fit, best = _svm(weight, C, labels, seed), _svm(None, C, labels, seed)
    curve = [_svm(w, C, labels, seed).objective for w in WEIGHTS]
    c = y * fit.dual
    scores = grams(ONE_EACH, X) @ c @ c
    ends = fit.dual.sum() - scores[::-1] / 2  # the dual's value at the weights 0 and 1
    P, D = fit.objective, float(ends.min())

    rise = max(curve) - min(curve)
    low = min(max(min(curve) - rise, 0), D - 0.1 * rise)
    bounds = Plot("The dual point's line stays below")
    bounds.x_axis("weight λ of K₁", -0.04, 1.04)
    bounds.y_axis("objective", low, max(curve) + 0.1 * rise)
    bounds.polygon([0, 1, 1, 0], [D, D, P, P], "margin", "the gap", width=0)
    bounds.line(WEIGHTS, curve, "kernel", "J(λ), the SVM's optimum")
    bounds.line([0, 1], ends, "measured", "D(λ, a), for this a", "dashed")
    bounds.points(weight, P, "bound", size=5)
    bounds.label(weight, P, "P", "bound", dy=19)
    bounds.handle(weight, P, "bound", "the weight λ", lambda x, y: {"weight": x})
    bounds.points(ends.argmin(), D, "measured", "D(a)", "square")
    bounds.points(best.weights[0], best.objective, "kernel", "best", "star", 5)
    bars = Plot("Each kernel's score")
    bars.x_axis("", 0.4, 2.6, ticks={1: "K₁ (across)", 2: "K₂ (up)"})
    bars.y_axis("score q", 0, 1.25 * float(scores.max()))
    bars.bars([1, 2], scores, "kernel", width=0.55)
    bars.rule("y", float(_mix(scores, weight)), "predictor", "their mean under λ")
    claim = compare(("D(a)", D), ("P, the objective", P), tolerance=1e-5)
    words = (
        "No kernel scores above the mean, so the gap is closed and these weights are the best."
        if claim.verdict is Verdict.TIGHT
        else f"One SVM shows that the optimum lies between {pretty(D, 4)} and {pretty(P, 4)}. "
        f"{'K₁' if scores[0] > scores[1] else 'K₂'} scores higher, and should get more weight."
    )
    numbers = {"the optimum": round(best.objective, 3)}
    meaning = "is the most by which their objective can exceed the best: P − D(a)."
    return Scene([bounds, bars], claim, words, numbers, Answer(round(max(P - D, 0), 3), meaning))


BLOCKS, ALTERNATING = "two blocks", "alternating"
NARROW_AND_WIDE = (Gaussian(2.0), Gaussian(0.5))
LABELLED = 1.5 * (np.arange(8) - 3.5)
LABELS = {BLOCKS: np.sign(LABELLED), ALTERNATING: (-1.0) ** np.arange(8)}
#: In the order in which they arrive: first beside the sample, then into its gaps.
UNLABELLED = np.array([7.0, -6.5, 6.2, 0.0, -3.0, 1.5, -1.5, 3.0, -4.5])
SIGNED = tuple(i / 4 for i in range(-2, 11))
LINE = np.linspace(-7.5, 7.5, 201)


def legal_weights(first: Array, second: Array) -> tuple[float, float]:
    """The least and greatest w for which ``w * first + (1 - w) * second`` is semidefinite.

    Neither matrix may lie below the other, and ``first`` must be invertible. Whitened by it, the
    mixture's eigenvalues are ``w + (1 - w) * r``, where r runs over those of ``second``.

    >>> legal_weights(np.eye(2), np.diag([0.5, 2]))
    (-1.0, 2.0)
    """
    whiten = np.linalg.inv(np.linalg.cholesky(first))
    r = np.linalg.eigvalsh(whiten @ second @ whiten.T)[[0, -1]]
    low, high = r / (r - 1)
    return float(low), float(high)


def reach(K: Array, between: Array) -> Array:
    """The left side of (7.5): how large a predictor of norm 1 on a sample can be at new points.

    ``K`` is the sample's invertible Gram matrix, and ``between`` has a column for each new point.

    >>> reach(np.eye(2), np.array([[3.0], [4.0]])).tolist()
    [5.0]
    """
    return np.sqrt((between * np.linalg.solve(K, between)).sum(axis=0))


def _kernel(weight: float, x: Array, z: Array | None = None) -> Array:
    return _mix(grams(NARROW_AND_WIDE, x, z), weight)


@functools.lru_cache(256)
def _on_the_line(weight: float, labels: str) -> learn.ConvexFit:
    K = _kernel(weight, LABELLED)
    return learn.convex(K[None], LABELS[labels], C=0.5, check_input=False)


@lab("negative-weights", "How negative may a weight be?")
@slider("weight λ", SIGNED, weight=-0.5)
@slider("unlabelled points", range(1, 10), unlabelled=1)
@choice("labels", (BLOCKS, ALTERNATING), labels=BLOCKS)
@case("A point objects", Verdict.BROKEN, unlabelled=4)
@case("Fill the gaps", Verdict.HOLDS, unlabelled=9, weight=0.0)
@case("A gain that lasts", Verdict.HOLDS, unlabelled=9, weight=2.0, labels=ALTERNATING)
def negative_weights(weight: float, unlabelled: int, labels: str) -> Scene:
    y, new = LABELS[labels], UNLABELLED[:unlabelled]
    low, high = legal_weights(*grams(NARROW_AND_WIDE, np.r_[LABELLED, new]))
    legal, fit = low <= weight <= high, _on_the_line(weight, labels)
    weights = Plot("λ narrow + (1 − λ) wide")
    weights.x_axis("weight λ", -0.9, 2.9)
    weights.y_axis("objective", 2, 4)
    weights.polygon(
        *box(low, high, 0, 4), "kernel", "legal on all the points", "dashed", opacity=0.08
    )
    weights.polygon(*box(0, 1, 0, 4), "kernel", "convex", width=0, opacity=0.2)
    weights.line(SIGNED, [_on_the_line(w, labels).objective for w in SIGNED], "measured", "J(λ)")
    weights.points(weight, fit.objective, "predictor" if legal else "broken", "", "diamond", 6)
    weights.handle(weight, fit.objective, "predictor", "the weight λ", lambda x, y: {"weight": x})
    K = _kernel(weight, LABELLED)
    curve, at_new = (reach(K, _kernel(weight, LABELLED, x)) for x in (LINE, new))
    over = at_new > 1
    values = Plot("How far a predictor reaches", Axis("x", -7.5, 7.5), Axis("f(x)", -1.7, 1.7))
    values.polygon(np.r_[LINE, LINE[::-1]], np.r_[curve, -curve[::-1]], "kernel", "all f of norm 1")
    values.rule("y", 1, "bound")
    values.rule("y", -1, "bound")
    values.sample(np.c_[LABELLED, 0 * y], y, 4.5)
    values.points(new[~over], at_new[~over], "measured", "unlabelled", hollow=True)
    values.points(new[over], at_new[over], "broken", "", "times", 5)
    if curve.max() > 1.001:
        values.label(0, 1.7, "past 1: impossible for a kernel", "broken", dy=-10)

    best_convex = min(_on_the_line(w, labels).objective for w in SIGNED if 0 <= w <= 1)
    words = (
        f"Your λ has the objective {fit.objective:.2f}, and the best convex one {best_convex:.2f}."
        if legal
        else "Your λ suits the labelled points, but with the unlabelled ones it is no kernel."
    )
    gain = pretty(round(best_convex - fit.objective, 2))
    yours = f"Yours gains {gain} on the best convex one." if legal else "Yours is illegal."
    broken = "" if legal else "The Gram matrix of all the points has a negative eigenvalue."
    left, right = ("largest |f(x)| at an unlabelled point", float(at_new.max())), ("√K(x, x)", 1.0)
    claim = compare(left, right, broken=broken)
    meaning = f"is the least legal λ on these {len(y) + unlabelled} points. {yours}"
    return Scene([weights, values], claim, words, answer=Answer(round(low, 2), meaning))
