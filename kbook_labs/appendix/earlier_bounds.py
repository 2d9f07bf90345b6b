"""The lab of the bounds (26) to (29)."""

from functools import lru_cache

import numpy as np

from kbook import Claim
from kbook.datasets import one_useful_group
from kbook.kernels import grams
from kbook.rademacher import MAX_SIGNS, earlier_bounds, right_sides
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, lab, slider
from kbook_labs.drawing import Plot, ladder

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
