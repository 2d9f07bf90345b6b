"""The labs of learned Gaussians: columns that are switched off, and noise that is fitted."""

import functools

import numpy as np

from kbook import bounds, learn
from kbook.families import named
from kbook.kernels import Gaussian
from kbook.predictors import error, margin_error
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, slider
from kbook_labs.drawing import Axis, Plot, pixels, square

STEPS, TRAINING, TEST = 10, 50, 400


def quadrants(n: int, l: int, seed: int) -> tuple[Array, Array]:
    """Points of a cube, labelled by the sign of the product of their first two coordinates."""
    X = np.random.default_rng([seed, n]).uniform(-1, 1, (l, n)).T  # a new column moves no other
    return X, np.sign(X[:, 0] * X[:, 1])


@functools.lru_cache(16)
def _descent(noise: int, seed: int) -> tuple[list[learn.GaussianFit], list[float]]:
    """The fit after each step, and its test error. A descent that ends early stays put."""
    (X, y), (Z, truth) = (quadrants(n, 2 + noise, seed) for n in (TRAINING, TEST))
    fits: list[learn.GaussianFit] = []
    learn.gaussian(X, y, C=1, max_steps=STEPS, callback=fits.append)
    fits += fits[-1:] * (STEPS + 1 - len(fits))
    return fits, [error(fit.kernel(Z, X) @ fit.coef, truth) for fit in fits]


@lab("relevance", "How low does learning the scales bring the error?")
@slider("step of descent", range(STEPS + 1), step=6)
@slider("useless columns", (0, 1, 2, 4, 6, 8, 12, 20, 30), noise=6)
@case("Before learning", Verdict.HOLDS, step=0)
@case("Thirty useless columns", Verdict.HOLDS, noise=30, step=STEPS)
def relevance(step: int, noise: int, seed: int = 0) -> Scene:
    X, y = quadrants(TRAINING, 2 + noise, seed)
    fits, errors = _descent(noise, seed)
    fit, columns = fits[step], np.arange(1, 3 + noise)
    scales = np.sqrt(fit.A)
    ticks = [1, 2, *range(4, 3 + noise, 2)] if noise < 12 else [1, *range(5, 3 + noise, 5)]
    stretch = Plot("How much each column counts")
    stretch.x_axis("column j", 0.3, 2.7 + noise, ticks=ticks)
    stretch.y_axis(
        "its scale, √A(j, j)", 0, max(3.0, 1.05 * max(float(f.A.max()) for f in fits) ** 0.5)
    )
    stretch.bars(columns[:2], scales[:2], "kernel", "useful")
    stretch.bars(columns[2:], scales[2:], "muted", "useless")
    stretch.points(columns, np.sqrt(fits[0].A), "measured", "at the start", size=2.5, hollow=True)
    centres = np.linspace(-1, 1, 49)[1::2]
    grid = np.zeros((24 * 24, 2 + noise))
    grid[:, :2] = pixels(centres)
    f = (fit.kernel(grid, X) @ fit.coef).reshape(24, 24)[::-1]
    plane = square("f on the useful columns", -1, 1)
    plane.heat_map(f, (-1, 1, -1, 1), "positive", limit=2.5)
    plane.sample(X, y, 3)
    shares = [f.objective / fits[0].objective for f in fits]
    course = Plot("The descent", Axis("step", 0, STEPS), Axis("", 0, 1.05))
    course.line(range(STEPS + 1), shares, "kernel", "objective ÷ its start")
    course.line(range(STEPS + 1), errors, "measured", "test error", "dashed")
    course.rule("x", step, "muted", dash="solid")
    course.slide("x", step, 0.95, "step", "the step", "muted")

    def J(factor: float) -> float:
        K = Gaussian(fit.A * np.where(columns == 1, factor, 1))(X)
        return learn.convex(K[None], y, C=1, tol=1e-8, check_input=False).objective

    left = "the slope (7.6) of J in ln A₁₁", round(float(fit.gradient[0] * fit.A[0]), 4)
    right = "a finite difference", round((J(1.001) - J(0.999)) / 0.002, 4)
    claim = compare(left, right, relation="=", tolerance=1e-3, scale=fit.objective)
    words = f"The two useful columns hold {fit.A[:2].sum() / fit.A.sum():.1%} of the trace of A."
    meaning = f"is the test error at step {step}, from {errors[0]:.2f} at the start."
    answer = Answer(round(errors[step], 2), meaning)
    return Scene([stretch, plane, course], claim, words, answer=answer)


COINS, SIGNAL = "coin flips", "the first column"
SHAPES = ("scale", "diagonal", "full")
GAMMA, POINTS = 0.25, 40


@functools.lru_cache(64)
def _margins(shape: str, l: int, labels: str, seed: int) -> tuple[Array, Array]:
    """The margins of a learned predictor on its training points and on fresh ones."""
    rng = np.random.default_rng(seed)
    coins = rng.choice([-1.0, 1.0], POINTS + TEST)
    X = rng.standard_normal((l, POINTS + TEST)).T
    y = coins if labels == COINS else np.sign(X[:, 0])
    fit = learn.gaussian(X[:POINTS], y[:POINTS], shape=shape, gamma=GAMMA, max_steps=12, tol=1e-2)
    margins = y * (fit.kernel(X, X[:POINTS]) @ fit.coef)
    return margins[:POINTS], margins[POINTS:]


@lab("overfitting", "How much does a full Gaussian overfit?")
@slider("columns ℓ", range(2, 13), l=10)
@choice("labels follow", (COINS, SIGNAL), labels=COINS)
@case("Little room", Verdict.VACUOUS, l=2)
@case("Something to learn", Verdict.VACUOUS, labels=SIGNAL)
def overfitting(l: int, labels: str, seed: int = 0) -> Scene:
    dimensions = [named(shape, l=l).pseudodimension_bound or 0 for shape in SHAPES]
    names = {float(i): f"{SHAPES[i]}, {d}" for i, d in enumerate(dimensions)}
    train, test = zip(*(_margins(shape, l, labels, seed) for shape in SHAPES), strict=True)
    inside = [margin_error(m, np.ones(POINTS), 0.99 * GAMMA) for m in train]
    wrong = [error(m, np.ones(TEST)) for m in test]

    axis = Axis("family, and its pseudodimension", -0.5, 2.5, ticks=names)
    spread = np.arange(3)[:, None] + np.linspace(-0.15, 0.15, POINTS)
    seen, fresh = np.ravel(train), np.ravel([m[:POINTS] for m in test])
    strips = Plot("Margins, seen and unseen", axis, Axis("y f(x)", -0.5, 0.55))
    strips.rule("y", 0, "muted", dash="solid")
    strips.rule("y", GAMMA, "margin", "γ")
    strips.points(spread.ravel() - 0.2, seen, "predictor", "training", size=2)
    strips.points(spread.ravel() + 0.2, fresh, "muted", "fresh", size=2, hollow=True)
    errors = Plot("What we see, and what we get", axis, Axis("error", 0, 1))
    errors.bars(np.arange(3) - 0.17, inside, "predictor", "margin error", 0.32)
    errors.bars(np.arange(3) + 0.17, wrong, "muted", "test error", 0.32)
    left = "gap of the full family", wrong[2] - inside[2]
    right = "Theorem 2", bounds.theorem2(POINTS, dimensions[2], 0.99 * GAMMA)
    claim = compare(left, right, trivial=1.0)
    words = (
        f"With one scale, {inside[0]:.0%} of the training points miss the margin; with a full "
        f"matrix, {inside[2]:.0%}. On fresh points they err on {wrong[0]:.0%} and {wrong[2]:.0%}."
    )
    meaning = "is the full Gaussian's test error, less its margin error: the last two bars."
    return Scene([strips, errors], claim, words, answer=Answer(round(claim.left, 2), meaning))
