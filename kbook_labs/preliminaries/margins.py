"""The lab of the hinge loss (5) and the errors (7) and (8)."""

import functools

import numpy as np

from kbook.bounds import finite_union
from kbook.datasets import rings
from kbook.kernels import Delta, Gaussian
from kbook.learn import convex
from kbook.predictors import error, hinge, margin_error
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, slider
from kbook_labs.drawing import Plot, pixels, square

WIDE, NARROW, MEMORISER = "wide Gaussian", "narrow Gaussian", "delta (memorises)"
KERNELS = {WIDE: Gaussian(1.0), NARROW: Gaussian(16.0), MEMORISER: Delta()}
SIDE, PIXELS, TESTS = 2.4, 32, 1000


@functools.lru_cache(32)
def _problem(kernel: str, n: int, seed: int) -> tuple[Array, ...]:
    """Points, labels, test labels, and the kernel from the sample to itself, tests and pixels."""
    data = rings(200, noise=0.25, n_test=TESTS, seed=seed)
    both = np.argsort(np.arange(200) != np.argmax(data.y != data.y[0]), kind="stable")[:n]
    X, K = data.X[both], KERNELS[kernel]
    grid = pixels(SIDE * ((2 * np.arange(PIXELS) + 1) / PIXELS - 1))
    return X, data.y[both], data.y_test, K(X), K(X, data.X_test).T, K(X, grid).T


def _shares(margins: Array) -> tuple[Array, Array]:
    """The graph of the share of margins below a level."""
    shares = np.linspace(0, 1, 41)
    return np.r_[-1, np.quantile(margins, shares), 1], np.r_[0, shares, 1]


@lab("margins", "How far does the test error exceed the margin error?")
@choice("kernel", KERNELS, kernel=NARROW)
@slider("points n", (20, 30, 40, 60, 80, 100, 120, 160, 200), n=100)
@slider("margin γ", (0.02, 0.05, 0.08, 0.12, 0.16, 0.2, 0.25, 0.3, 0.4, 0.5), gamma=0.12)
@case("Memorise", Verdict.VACUOUS, kernel=MEMORISER, gamma=0.05)
@case("Memorise, with a wide margin", Verdict.HOLDS, kernel=MEMORISER, gamma=0.3)
@case("Widen kernel and margin", Verdict.HOLDS, kernel=WIDE, n=200, gamma=0.2)
def margins(kernel: str, n: int, gamma: float, seed: int = 0) -> Scene:
    X, y, y_test, K, to_tests, to_pixels = _problem(kernel, n, seed)
    alpha = convex([K], y, gamma=gamma, check_input=False).coef
    f, f_test = K @ alpha, to_tests @ alpha
    short = margin_error(f, y, gamma * (1 - 1e-4))  # the solver leaves support vectors near γ
    wrong = error(f_test, y_test)
    image = (to_pixels @ alpha).reshape(PIXELS, PIXELS)[::-1]
    plane = square("The learned predictor", -SIDE, SIDE)
    plane.heat_map(image.round(2), (-SIDE, SIDE, -SIDE, SIDE), "positive", "f(x)", 0.7)
    plane.sample(X, y, 2.5)
    shares = Plot("How the margins are spread")
    shares.x_axis("margin y f(x)", -0.4, 0.8)
    shares.y_axis("share of points below it", -0.03, 1.05)
    shares.rule("x", 0, "muted", dash="solid", width=1)
    shares.rule("x", gamma, "margin", "γ")
    shares.slide("x", gamma, 0.55, "gamma", "the margin γ")
    shares.line(*_shares(y * f), "predictor", "training")
    shares.line(*_shares(y_test * f_test), "measured", "test", "dotted")
    shares.points(gamma, short, "margin", "margin error", "square", 5)
    shares.points(0, wrong, "broken", "test error", size=5)
    left = "the gap", wrong - short
    right = "the bound for one kernel", finite_union(n, 1, gamma, 0.05, 1.0)
    claim = compare(left, right, trivial=1.0)
    words = (
        f"{short:.0%} of the training points fall short of the margin, and {wrong:.0%} of "
        f"{TESTS:,} fresh points are misclassified."
    )
    numbers = {"mean shortfall from the margin": hinge(f, y, gamma)}
    meaning = f"is the gap: a test error of {wrong:.3f}, less a margin error of {short:.3f}."
    return Scene([plane, shares], claim, words, numbers, Answer(round(wrong - short, 3), meaning))
