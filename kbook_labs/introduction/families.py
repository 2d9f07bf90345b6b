"""The lab of the families (1)-(3): a member, its Gram matrix and the classifier it learns."""

import numpy as np

from kbook import families, learn, predictors
from kbook.kernels import Gaussian, Kernel, definition1, grams
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, slider
from kbook_labs.drawing import Axis, Plot, matrix, pixels, square, unit, xy, zero_contour

MIXTURE, GAUSSIAN = "mix of three, (1), (2)", "shaped Gaussian, (3)"
STEPS = tuple(i / 5 for i in range(-5, 6))
#: One kernel sees mostly the first coordinate, one mostly the second, and one both.
BASE = (Gaussian([3.0, 0.15]), Gaussian([0.15, 3.0]), Gaussian(3.0))
GAMMA, TRAINING, CELLS = 0.2, 40, 40
CENTRES = (np.arange(CELLS) + 0.5) * 4 / CELLS - 2
CIRCLE = unit(np.arange(0, 360, 5))


def stripes(n: int, seed: int) -> tuple[Array, Array]:
    """Points spread evenly across three tilted stripes, from left to right, and their labels."""
    rng = np.random.default_rng(seed)
    across, up = (np.arange(n) + rng.uniform(size=n)) * 3 / n - 1.5, rng.uniform(-1.8, 1.8, n)
    return np.c_[across - 0.25 * up, up], np.where(np.abs(across) < 0.7, 1.0, -1.0)


def cone(seed: int) -> tuple[Array, Array]:
    """The outline of the weights (a, b) at which the mixture is semidefinite on the sample.

    From the centre C, the ray C + tD stays semidefinite until t times the lowest eigenvalue of
    D, whitened by C, is -1.
    """
    stack = grams(BASE, stripes(TRAINING, seed)[0])
    whiten = np.linalg.inv(np.linalg.cholesky(stack.mean(axis=0)))
    rays = np.tensordot(CIRCLE.T, stack[:2] - stack[2], 1)
    a, b = 1 / 3 - CIRCLE / np.linalg.eigvalsh(whiten @ rays @ whiten.T)[:, 0]
    return a, b


def _member(family: str, a: float, b: float, X: Array) -> tuple[Array, Kernel | None]:
    """The formula's matrix on ``X``, and the kernel unless its family refuses it."""
    weights, A = [a, b, 1 - a - b], 1.5 * np.array([[1 + a, b], [b, 1 - a]])
    try:
        if family == MIXTURE:
            kernel = families.Linear(BASE).member(weights, X)
        else:
            kernel = families.Gaussian(2).member(A)
    except ValueError:
        if family == MIXTURE:
            return np.tensordot(weights, grams(BASE, X), 1), None
        z = X[:, None] - X
        return np.exp(-np.einsum("ijk,kl,ijl->ij", z, A, z)), None
    return kernel(X), kernel


def _parameters(family: str, seed: int) -> Plot:
    def plane(title: str, *names: str) -> Plot:
        a, b = (Axis(name, -1.3, 1.3, ticks=[-1, 0, 1]) for name in names)
        return Plot(title, a, b, equal=True)

    if family == MIXTURE:
        names = "a, the weight of K₁", "b, the weight of K₂"
        plot = plane("Mix three kernels; K₃ gets the rest", *names)
        plot.polygon(*cone(seed), "kernel", "a kernel on this sample", "dashed", opacity=0.08)
        plot.polygon([1, 0, 0], [0, 1, 0], "kernel", "no negative weight", opacity=0.25)
        plot.label(1, 0, "K₁", "kernel", dx=8, dy=11)
        plot.label(0, 1, "K₂", "kernel", dx=12, dy=7)
        plot.label(0, 0, "K₃", "kernel", dx=-9, dy=-9)
    else:
        plot = plane("Stretch and tilt a Gaussian", "a, the stretch", "b, the tilt")
        plot.polygon(*xy(CIRCLE.T), "kernel", "a kernel")
        plot.label(0, 0, "round", "kernel", dy=-13)
        plot.label(0, -1, "the rim sees one direction", "kernel", dy=-11)
    return plot


@lab("families", "How well does this kernel learn the stripes?")
@choice("family", (MIXTURE, GAUSSIAN), family=MIXTURE)
@slider("first parameter a", STEPS, a=0.6)
@slider("second parameter b", STEPS, b=0.2)
@case("Subtract a kernel", Verdict.HOLDS, a=0.6, b=-0.2)
@case("Subtract too much", Verdict.BROKEN, a=0.6, b=-0.8)
@case("Pick a poor kernel", Verdict.HOLDS, a=0.0, b=1.0)
@case("Align a Gaussian", Verdict.HOLDS, family=GAUSSIAN, a=0.8, b=0.4)
def shapes(family: str, a: float, b: float, seed: int = 0) -> Scene:
    X, y = stripes(TRAINING, seed)
    K, kernel = _member(family, a, b, X)
    spectrum = definition1(K).eigenvalues
    negative = "count of negative eigenvalues", int((spectrum < -1e-9 * len(K)).sum())
    parameters = _parameters(family, seed)
    parameters.points(a, b, "broken" if kernel is None else "measured", "", "diamond", 5)
    parameters.handle(a, b, "measured", "your kernel", lambda x, y: {"a": x, "b": y})
    plane = square("The classifier it learns", -2, 2)
    numbers: dict[str, float | str] = {}
    if kernel is None:
        plane.sample(X, y)
        plane.label(0, 2, "no kernel, so no margin", "broken", dy=-4)
        description = (
            f"The matrix has the eigenvalue {spectrum[-1]:.2g}, so some combination of the points "
            "would have a negative squared length."
        ).replace("-", "−")
        answer = Answer("No kernel", "has this Gram matrix, so there is nothing to learn with.")
    else:
        fit = learn.convex([K], y, gamma=GAMMA, tol=1e-4, check_input=False)
        f = kernel(pixels(CENTRES), X) @ fit.coef
        X_test, y_test = stripes(500, seed + 1)
        error = predictors.error(kernel(X_test, X) @ fit.coef, y_test)
        plane.heat_map(f.reshape(CELLS, CELLS)[::-1], (-2, 2, -2, 2), "positive")
        plane.line(*zero_contour(f, CENTRES), "predictor", "boundary")
        plane.sample(X, y)
        numbers = {"mean shortfall from the margin": round(fit.objective, 3)}
        if family == GAUSSIAN:
            place = "This Gaussian lies in (3)"
        elif min(a, b, 1 - a - b) > -1e-12:
            place = "No weight is negative, so this kernel lies in (2)"
        else:
            place = "A weight is negative, yet this sample does not rule the mixture out of (1)"
        description = f"{place}."
        answer = Answer(f"{error:.1%}", "of fresh points fall on the wrong side of its boundary.")
    broken = "These parameters lie outside the family." if kernel is None else ""
    claim = compare(negative, ("0", 0), relation="=", broken=broken)
    panels = [parameters, matrix("Its Gram matrix", K, "K(xᵢ, xⱼ)"), plane]
    return Scene(panels, claim, description, numbers, answer)
