"""The labs of Definition 1 and Lemma 1: from a Gram matrix to features and to predictions."""

import numpy as np

from kbook.kernels import Gaussian, Polynomial, Sigmoid, definition1, root
from kbook.predictors import lemma1
from kbook_labs import Answer, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, ellipse, joined, matrix, square, unit, xy

KERNELS = {
    "Gaussian": Gaussian(),
    "quadratic": Polynomial(2, normalised=True),
    "sigmoid": Sigmoid(),
}


@lab("definition-1", "Is this function a kernel on these points?")
@choice("function K", KERNELS, kernel="Gaussian")
@slider("spread of points", (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0), spread=1.5)
@slider("points n", (2, 3, 4, 5, 6, 8, 10, 12, 16), n=8)
@case("Try the sigmoid", Verdict.BROKEN, kernel="sigmoid", spread=3.0)
@case("Three features suffice", Verdict.HOLDS, kernel="quadratic", n=16)
def spectrum(kernel: str, spread: float, n: int) -> Scene:
    K = KERNELS[kernel](spread * np.linspace(-0.7, 1, n))
    result = definition1(K)
    shares, order = result.eigenvalues / n, np.arange(1, n + 1)
    up, down = shares > 0, shares < 0
    eigenvalues = Plot("Its eigenvalues")
    eigenvalues.x_axis("largest first", 0.4, n + 0.6, ticks=order[:: 1 + n // 9].tolist())
    eigenvalues.y_axis("eigenvalue / n", -0.2, 1.0)
    eigenvalues.level(0)
    eigenvalues.bars(order[up], shares[up], "kernel", "positive")
    if result.broken:
        eigenvalues.bars(order[down], shares[down], "broken")
        eigenvalues.points(order[down], shares[down], "broken", "negative", "times")
    u, v = result.features[:, :2].T
    title = "The best attempt at features" if result.broken else "A feature map"
    features = square(title, -1.3, 1.3, "first coordinate", "second coordinate")
    features.line(*ellipse(np.eye(2)), "muted", "length 1", "dotted", 1)
    features.line(u, v, "kernel", width=1)
    features.points(u, v, "kernel", "φ(xᵢ)")
    features.label(u[0], v[0], "x₁", dy=-15 if result.broken else 15)
    words = (
        f"The smallest eigenvalue is {pretty(result.eigenvalues[-1], 2)}, so no {n} vectors have "
        "these inner products."
        if result.broken
        else f"No eigenvalue is negative, so {n} vectors in {up.sum()} dimensions have exactly "
        "these inner products. The last panel shows their first two coordinates."
    )
    numbers = {"smallest eigenvalue": result.eigenvalues[-1]}
    answer = (
        Answer("No.", "Its Gram matrix has a negative eigenvalue.")
        if result.broken
        else Answer(f"Yes, in {up.sum()} dimensions.", "The eigenvectors give its features.")
    )
    panels = [matrix("The Gram matrix", K, "K(xᵢ, xⱼ)"), eigenvalues, features]
    return Scene(panels, result, words, numbers, answer)


def _polar(x: float, y: float) -> dict[str, float]:
    return {"angle": np.degrees(np.arctan2(y, x)) % 360, "length": np.hypot(x, y)}


@lab("lemma-1", "What can one kernel predict on two points?")
@slider("K(x₁, x₂)", (-0.9, -0.6, -0.3, 0.0, 0.3, 0.6, 0.8, 0.95, 1.0), similarity=0.6)
@slider("direction of w̃, °", [40.0 * i for i in range(9)], angle=120.0)
@slider("length of w̃", (0.0, 0.2, 0.4, 0.5, 0.6, 0.8, 0.9, 1.0, 1.2), length=1.0)
@case("Duplicate the point", Verdict.HOLDS, similarity=1.0)
@case("Leave the ball", Verdict.BROKEN, length=1.2)
def ball_and_ellipse(similarity: float, angle: float, length: float) -> Scene:
    K = np.array([[1, similarity], [similarity, 1]])
    w = length * unit(angle)
    result, phi = lemma1(K, w=w), root(K)
    corner, end = np.cumsum(result.alpha[:, None] * phi, axis=0)
    legs, back = np.c_[(0, 0), corner, end], K @ result.alpha
    singular = result.rank == 1
    names = ["φ₁ = φ₂"] if singular else ["φ₁", "φ₂"]
    ball = square("Weights fill a ball", -1.5, 1.5, "w̃₁", "w̃₂")
    ball.polygon(*ellipse(np.eye(2), 40), "muted", opacity=0.08)
    ball.line(*joined([(0, 0), p] for p in phi), "kernel", "rows of √K")
    ball.line(legs[0], legs[1], "measured", "α₁φ₁ + α₂φ₂", "dashed", 1.5)
    ball.line([end[0], w[0]], [end[1], w[1]], "muted", dash="dotted")
    ball.points(*xy(phi), "kernel", shape="diamond")
    ball.points(*xy(w), "predictor", "w̃", size=5)
    ball.handle(*xy(w), "predictor", "w̃", _polar)
    for p, name in zip(phi, names, strict=False):
        ball.label(*xy(p), name, "kernel", "start", dx=7, dy=7)
    shape = "a segment" if singular else "an ellipse"
    predictions = square(f"Predictions fill {shape}", -1.5, 1.5, "f(x₁)", "f(x₂)")
    predictions.polygon(*ellipse(K, 40), "kernel", "all predictors")
    predictions.points(*xy(result.f), "predictor", "√K w̃", size=5)
    predictions.points(*xy(back), "measured", "Kα", "square", 8, hollow=True)
    if result.broken:
        story = "The weights have left the ball, and the lemma no longer speaks of them."
    elif singular:
        story = "The coefficients α reach only the projection of w̃, which predicts the same."
    else:
        story = "The dashed path builds w̃ from the two features; its legs are the coefficients α."
    first, second = (pretty(round(value, 2)) for value in result.f)
    numbers = {"α": pretty(result.alpha.round(2))}
    claim = compare(("the norm of the predictor Kα", result.norm), ("1", 1), broken=result.broken)
    place = "beyond what the ball can reach" if result.norm > 1 + 1e-9 else f"a point of {shape}"
    answer = Answer(f"({first}, {second})", f"are the two predictions of the weights w̃: {place}.")
    return Scene([ball, predictions], claim, story, numbers, answer)
