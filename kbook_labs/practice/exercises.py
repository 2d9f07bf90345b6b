"""Chapter 7."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from kbook import datasets, kernels, learn
from kbook_labs import Array
from kbook_labs.checking import check, exercise, require

PRICES = (1, 10, 100, 1000)


@exercise("7.2")
def closed_gap(weights: ArrayLike, a: ArrayLike) -> str:
    rings = datasets.rings(60)
    weights, a = check.vector(weights, "weights", 3), check.vector(a, "a", 60)
    require(weights.min() >= 0, "A convex combination has no negative weights.")
    require(abs(weights.sum() - 1) < 1e-5, "The weights must sum to 1: normalise after each step.")
    require(a.min() > -1e-9, "A dual point has no negative entry. Is this c, which is y times a?")
    require(a.max() < 1 + 1e-9, "A dual point has no entry above C = 1.")
    require(abs(rings.y @ a) < 1e-5, "With a bias, the c_i must sum to 0. Did your SVM have one?")
    grams, c = kernels.grams(rings.kernels, rings.X), rings.y * a
    J = learn.convex([np.tensordot(weights, grams, 1)], rings.y, C=1, bias=True).objective
    D = a.sum() - (grams @ c @ c).max() / 2
    require(
        J - D < 1.01e-3 * J,  # with room for the SVM's own tolerance
        f"Your weights reach J = {J:.3f}, and your dual point proves only {D:.3f}: a gap of "
        f"{(J - D) / J:.2%}. Go on until it is below 0.1%.",
    )
    return f"Your weights reach J = {J:.3f}, and by your dual point none go below {D:.3f}."


@exercise("7.4")
def better_than_memorising(X: ArrayLike, y: ArrayLike, s: float) -> str:
    X, s = check.points(X), check.number(s, "s", at_least=0)
    n = len(X)
    require(2 <= n <= 100, f"X must have from 2 to 100 points, not {n}.")
    y = check.labels(y, n)
    require(
        len(np.unique(X, axis=0)) == n,
        "The points must be distinct, or the Gram matrix does not tend to the identity.",
    )
    # J sees only y_i y_j K_ij. So any labels will do for the solver, which wants both classes.
    both = (-1.0) ** np.arange(n)
    K = kernels.Gaussian(s)(X) * np.outer(y * both, y * both)
    J = learn.convex([K], both, C=1).objective
    require(
        n / 2 - J > 1e-6 * n,
        f"J(s) is {J:.4g}, and n/2 is {n / 2:g}. To beat memorising, the kernel must find points "
        "of one label more alike than points of opposite labels.",
    )
    return f"J(s) lies {n / 2 - J:.3g} below its limit of {n / 2:g}, so J is not convex."


@functools.cache
def _test_errors() -> tuple[float, ...]:
    """Of the learned weights, and of the uniform ones at each of the `PRICES`."""
    cube = np.random.default_rng(0).uniform(-1, 1, (400, 15))
    y = np.where(abs(cube[:, 0]) < 0.5, 1, -1)
    grams = np.array([kernels.Gaussian(1.5, columns=[j])(cube, cube[:60]) for j in range(15)])

    def error(stack: Array, C: float) -> float:
        fit = learn.convex(stack[:, :60], y[:60], C=C, bias=True)
        f = fit.weights @ (stack[:, 60:] @ fit.coef) + fit.intercept
        return float(np.mean(y[60:] * f <= 0))

    return error(grams, 1), *(error(grams.mean(axis=0, keepdims=True), C) for C in PRICES)


@exercise("7.5")
def tuned_baseline(learned: float, uniform: ArrayLike) -> str:
    given = [check.number(learned, "learned"), *check.vector(uniform, "uniform", len(PRICES))]
    require(max(given) <= 1, "Give each error as a share, from 0 to 1, and not in per cent.")
    names = ["The learned weights' error", *(f"The uniform error at C = {C}" for C in PRICES)]
    errors = _test_errors()
    for name, value, error in zip(names, given, errors, strict=True):
        require(abs(1 - value - error) > 0.004, f"{name} is asked for, and not the accuracy.")
        require(
            abs(value - error) < 0.004,  # one test row may lie on the boundary
            f"{name} is not {value:.3g}. Test on the last 340 rows, add the intercept, and for "
            "the uniform weights take the mean of the kernels, not their sum.",
        )
    return f"At its best the baseline errs {min(errors[1:]) / errors[0]:.1f} times as often."
