"""The lab of Lemmas 2 and B."""

import numpy as np

from kbook.covers import lemma2, lemma_b
from kbook.kernels import Gaussian, distance
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, lab, slider
from kbook_labs.drawing import ellipse, ladder, square, squares, xy

GAUSSIANS, CONSTANT, OPPOSED = "wide and narrow Gaussian", "constant and zero", "opposite ripples"
PAPER, BEST = "the paper's: same w", "the best: Lemma B"


def _kernels(pair: str, gap: float, n: int, seed: int) -> tuple[Array, Array]:
    if pair == GAUSSIANS:
        x = np.random.default_rng(seed).uniform(-1, 1, n)
        K = Gaussian(0.5)(x)
        return K, (1 - gap) * K + gap * Gaussian(30.0)(x)
    if pair == CONSTANT:
        return np.full((n, n), gap), np.zeros((n, n))
    angle = 2 * np.pi * np.outer(range(n), range(n)) / n
    U = (np.cos(angle) + np.sin(angle)) / np.sqrt(n)  # symmetric, orthogonal, with small entries
    return (np.eye(n) + gap * U) / 2, (np.eye(n) - gap * U) / 2


@lab("lemma-2", "How far does a predictor move with its kernel?")
@slider("kernels apart by", (0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0), gap=0.2)
@slider("points n", (1, 2, 3, 4, 6, 8, 12, 16, 24, 32), n=4)
@choice("kernels", (GAUSSIANS, CONSTANT, OPPOSED), pair=GAUSSIANS)
@choice("witness", (PAPER, BEST), witness=PAPER)
@case("Make it tight", Verdict.TIGHT, pair=CONSTANT, n=1)
@case("Lose a factor √n", Verdict.HOLDS, pair=CONSTANT, n=16)
@case("Same w, beyond √D", Verdict.HOLDS, pair=OPPOSED, n=16, gap=1.0)
@case("The best witness is tight", Verdict.TIGHT, pair=CONSTANT, n=16, witness=BEST)
def nearby_kernels(gap: float, n: int, pair: str, witness: str, seed: int = 0) -> Scene:
    K, K_tilde = _kernels(pair, gap, n, seed)
    D, paper = distance(K, K_tilde), lemma2(K, K_tilde)
    result = paper if witness == PAPER else lemma_b(K, K_tilde)

    # Both witnesses are seen on the two points where the paper's errs most.
    order = np.argsort(-np.abs(paper.f - paper.f_tilde).round(9), kind="stable")
    shown = order[[0, 1 % n]]
    f, f_tilde = result.f[shown], result.f_tilde[shown]
    reach = max(1.6, np.ceil(2 * (np.abs(f).max() + paper.right + 0.1) - 1e-9) / 2)
    names = [f"f(x) at point {i + 1}" for i in shown]
    if n == 1:
        names = ["f(x) at the only point", "the same value again"]
    ellipses = square("What each kernel can predict", -reach, reach, *names)
    ellipses.polygon(*ellipse(K[np.ix_(shown, shown)]), "kernel", "one kernel")
    ellipses.polygon(*ellipse(K_tilde[np.ix_(shown, shown)]), "net", "the other", "dotted")
    ellipses.polygon(*squares(f, paper.right), "bound", "within √(nD)", "dashed", opacity=0.02)
    ellipses.polygon(*squares(f, D**0.5), "margin", opacity=0.04)
    ellipses.label(*xy(f + np.array([1, -1]) * D**0.5), "√D", "margin", "start", dx=3, dy=-6)
    ellipses.line(*xy([f, f_tilde]), "measured")
    ellipses.points(*xy(f), "predictor", "f", size=5)
    ellipses.points(*xy(f_tilde), "net", "its witness f̃", "square")

    title = "Each link of the proof" if witness == PAPER else "The best witness against the paper's"
    chain = ladder(title, "distance", 0, max(1, np.ceil(paper.right - 1e-9)))
    if witness == PAPER:
        chain.rung("largest difference", paper.links[0], "measured")
        chain.rung("its length over all points, (14)", paper.links[1], "muted")
        chain.rung("change of the root of K, (15)", paper.links[2], "muted")
        chain.rung("root of the change of K, (15)", paper.links[3], "muted")
        side = "outside" if paper.left**2 > D + 1e-9 else "within"
        words = (
            f"With the same w, the predictors differ by {paper.left:.2f} at point {shown[0] + 1}. "
            f"Lemma 2 allows {paper.right:.2f}, the dashed square. The witness is {side} the "
            f"solid one, of radius √D = {D**0.5:.2f}."
        )
    else:
        chain.rung("difference, best witness", round(result.left, 7), "measured")
        chain.rung("difference, same w", paper.left, "muted")
        chain.rung("√D, Lemma B", D**0.5, "margin")
        words = (
            f"The best witness is {result.left:.2f} from f, and the one with the same w is "
            f"{paper.left:.2f} from it. Lemma B allows √D = {D**0.5:.2f}, the solid square."
        )
    chain.rung("√(nD), (16)", paper.right, "bound")
    numbers = {"D, the largest change of an entry": D, "√D": D**0.5}
    meaning = f"is how far f is from its witness, when the kernels differ by D = {D:.2g}."
    return Scene([ellipses, chain], result, words, numbers, Answer(round(result.left, 6), meaning))
