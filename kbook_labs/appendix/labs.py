"""The labs of Lemmas 12 and 13, on twelve points of the plane, and of the bounds (26) to (29)."""

from functools import lru_cache

import numpy as np

from kbook import Claim
from kbook.datasets import one_useful_group
from kbook.kernels import grams
from kbook.rademacher import MAX_SIGNS, earlier_bounds, lemma12, lemma13, right_sides
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, lab, slider
from kbook_labs.drawing import Plot, box, ellipse, joined, ladder, square, xy

POINTS = 12
LONG = "2, which is too long"
LENGTHS = {"1": 1.0, LONG: 2.0}
MARGINS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
SCATTER = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)


def _sample(along: float, across: float, seed: int) -> tuple[Array, Array]:
    """Features scattered around ``y * (0.5, 0)``, and their labels. w points along the x axis."""
    noise = np.random.default_rng(seed).uniform(-1, 1, (POINTS, 2))
    y = np.resize([1.0, -1.0], POINTS)
    return y[:, None] * ([0.5, 0] + noise * [along, across]), y


def _plane(title: str, edge: float) -> Plot:
    plane = square(title, -1.2, 1.2, "feature along w", "feature across w")
    plane.polygon(*box(-edge, edge, -2, 2), "margin", "|f| < γ", width=0, opacity=0.12)
    return plane


@lab("lemma-12", "How large a trace does a margin need?")
@slider("margin γ", MARGINS, gamma=0.4)
@slider("scatter", SCATTER, scatter=0.3)
@choice("norm of w", LENGTHS, length="1")
@case("Make it tight", Verdict.TIGHT, gamma=0.5, scatter=0.0)
@case("Cheat with a long w", Verdict.BROKEN, length=LONG, gamma=0.9, scatter=0.1)
def trace(gamma: float, scatter: float, length: str, seed: int = 0) -> Scene:
    features, y = _sample(scatter, 1.5 * scatter, seed)
    K = features @ features.T
    result = lemma12(K, LENGTHS[length] * features[:, 0], y, gamma)
    cleared, index = result.cleared, np.arange(1, POINTS + 1)
    rays = joined([[0, 0], point] for point in features[cleared])
    plane = _plane("The feature vectors", gamma / LENGTHS[length])
    plane.line(*ellipse(gamma**2 * np.eye(2)), "margin", "‖φ‖ = γ", "dashed", 1.5)
    plane.line(*rays, "kernel", width=1)
    plane.sample(features, y, 4)
    diagonal = Plot("The diagonal of K")
    diagonal.x_axis("point i", 0.3, POINTS + 0.7, ticks=index.tolist())
    diagonal.y_axis("K(xᵢ, xᵢ) = ‖φ(xᵢ)‖²", 0, max(1.1, 1.05 * K.max()))
    diagonal.bars(index[cleared], K.diagonal()[cleared], "kernel", "clears the margin")
    diagonal.bars(index[~cleared], K.diagonal()[~cleared], "muted", "margin error", 0.4)
    diagonal.rule("y", gamma**2, "margin", "γ²")
    diagonal.handle(POINTS, gamma**2, "margin", "γ²", lambda x, y: {"gamma": max(y, 0) ** 0.5}, "y")
    words = f"The trace is the sum of all the bars, {result.right:.2f}."
    numbers = {"margin error": result.margin_error}
    says = "is no floor for the trace" if result.broken else "is a floor for the trace"
    meaning = f"{says}: γ² for each of the {cleared.sum()} points that clear the margin."
    return Scene([plane, diagonal], result, words, numbers, Answer(result.left, meaning))


@lab("lemma-13", "How large an eigenvalue does a margin need?")
@slider("margin γ", MARGINS, gamma=0.4)
@slider("scatter across w", [step / 8 for step in range(9)], across=0.625)
@slider("scatter along w", SCATTER, along=0.15)
@case("Make it tight", Verdict.TIGHT, gamma=0.5, along=0.0, across=0.0)
@case("Scatter across only", Verdict.HOLDS, gamma=0.5, along=0.0, across=0.5)
def operator_norm(gamma: float, across: float, along: float, seed: int = 0) -> Scene:
    features, y = _sample(along, across, seed)
    result = lemma13(features @ features.T, features[:, 0], y, gamma)
    ramp = np.clip(1 - y * features[:, 0] / gamma, 0, 1).mean()
    moments = features.T @ features / POINTS
    tip = np.linalg.eigh(moments)[1][:, -1] * np.sqrt(result.right / POINTS)
    tip *= np.sign(tip[np.abs(tip).argmax()])
    plane = _plane("The features and their long axis", gamma)
    plane.polygon(*ellipse(moments), "kernel", "second moments")
    plane.line(*xy([-tip, tip]), "bound", "±√(‖K‖₂/n)", width=2.5)
    plane.slide("x", gamma, 1, "gamma", "the margin γ")
    plane.sample(features, y, 4)
    chain = ladder("Each link of the proof", "", 0, max(10, np.ceil(result.links[3])))
    chain.rung("γ²(1 − margin error)n", result.links[0], "margin")
    chain.rung("‖f‖², the sum of squares", result.links[1], "predictor")
    chain.rung("‖K‖₂, Lemma 13", result.links[2], "bound")
    chain.rung("tr K, Lemma 12", result.links[3], "muted")
    words = f"The trace, {result.links[-1]:.2f}, also counts the short axis."
    numbers = {
        "margin error": result.margin_error,
        "ramp + √(‖K‖₂/(nγ²))": ramp + np.sqrt(result.right / POINTS) / gamma,
    }
    answer = Answer(result.left, f"is a floor for the largest eigenvalue, here {result.right:.2f}.")
    return Scene([plane, chain], result, words, numbers, answer)


DELTA, DRAWS = 0.05, 400
IDEAL = "one ideal kernel"
FAMILIES = {"2 Gaussians": 2, "4 Gaussians": 4, IDEAL: 1}


@lru_cache(64)
def _fit(n: int, family: str, seed: int) -> tuple[Claim, Array]:
    """The complexities, which no margin affects, and the margins of the class-mean predictor."""
    problem = one_useful_group(2 * n, FAMILIES[family], n_test=1, seed=seed)
    ideal = family == IDEAL
    stack = np.outer(problem.y, problem.y)[None] if ideal else grams(problem.kernels, problem.X)
    K, y = stack[0, :n, :n], problem.y[:n]
    f, weights = K @ y / np.sqrt(y @ K @ y), np.eye(len(stack))[0]
    draws = DRAWS if 2 * n > MAX_SIGNS else None
    return earlier_bounds(stack, weights, f, y, 1.0, DELTA, draws=draws, seed=seed), y * f


@lab("earlier-bounds", "How low can the bounds (27) and (29) go?")
@slider("margin γ", (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0), gamma=0.4)
@slider("training points n", (4, 8, 16, 32, 64, 100, 150, 200, 300), log=True, n=300)
@choice("base kernels", FAMILIES, family="4 Gaussians")
@case("The best case", Verdict.VACUOUS, family=IDEAL, gamma=1.0)
@case("Few points: exact C(K)", Verdict.VACUOUS, n=8)
def earlier(gamma: float, n: int, family: str, seed: int = 0) -> Scene:
    base, margins = _fit(n, family, seed)

    def at(margin: float) -> Claim:
        return right_sides(
            base.complexities, margins, margin, DELTA, base.standard_error, base.broken
        )

    result, gammas = at(gamma), np.linspace(0.1, 1, 37)
    sweep = [at(margin) for margin in gammas]
    curves = Plot("Bounds on the test error")
    curves.x_axis("margin γ", 0.05, 1.05)
    curves.y_axis("bound", 0.3, 20, log=True, ticks=[0.5, 1, 2, 5, 10, 20])
    curves.polygon([0, 2, 2, 0], [0.3, 0.3, 1, 1], "muted", width=0, opacity=0.2)
    curves.label(0.05, 0.3, "below 1", "muted", "start", dx=4, dy=9)
    curves.rule("x", gamma, "margin", dash="solid", width=1)
    curves.slide("x", gamma, 15, "gamma", "the margin γ")
    curves.line(gammas, [r.eq27 for r in sweep], "bound", "(27), trace", "dashed")
    curves.line(gammas, [r.eq29 for r in sweep], "bound", "(29), eigenvalue")
    curves.line(gammas, [r.multiplicative for r in sweep], "kernel", "(A.2), k kernels", "dotted")
    curves.line(gammas, [r.eq26 for r in sweep], "measured", "(26) itself")
    C, cn, cnb, ck = result.complexities
    how = "sampled" if 2 * n > MAX_SIGNS else "exact"
    stand_ins = ladder("What each bound puts for C(K)", "complexity", 1, 1e6, log=True)
    stand_ins.rung("cn, in (27)", cn, "bound")
    stand_ins.rung("cnb, in (29)", cnb, "bound")
    stand_ins.rung("ck, in (A.2)", ck, "kernel")
    stand_ins.rung(f"C(K), {how}", C, "measured")
    words = (
        f"With a margin error of {result.margin_error:.2f}, (27) gives {result.eq27:.2f} and (29) "
        f"gives {result.eq29:.2f}. The multiplicative bound gives {result.multiplicative:.2f}, and "
        f"(26) itself {result.eq26:.2f}."
    )
    numbers = {"standard error of C(K)": result.standard_error}
    meaning = "is the lower of the two here. It says nothing, since no error exceeds 1."
    answer = Answer(f"{min(result.eq27, result.eq29):.2f}", meaning)
    return Scene([curves, stand_ins], result, words, numbers, answer)
