"""Chapter 1."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kbook import datasets, kernels, learn
from kbook_labs import Array
from kbook_labs.checking import check, exercise, require
from kbook_labs.covering.exercises import weights


@exercise("1.2")
def impostor(x: ArrayLike, v: ArrayLike) -> str:
    x = check.vector(x, "x")
    require(len(x) <= 200, "x is too long to check: the limit is 200 points.")
    v = check.vector(v, "v", len(x))
    require(len(np.unique(x)) > 2, "On two points the Gram matrix is semidefinite. x needs more.")
    K = 2 * kernels.Gaussian(1.0)(x) - kernels.Gaussian(2.0)(x)
    require(
        np.linalg.eigvalsh(K)[0] < -1e-12,
        "Up to rounding, the Gram matrix on x is semidefinite, so no v will do. Move the points.",
    )
    require(v.any(), "v is zero, and so is vᵀKv.")
    v = v / np.abs(v).max()
    form = v @ K @ v / (v @ v)
    require(form < -1e-12, "These points will do, but with this v the form vᵀKv is not negative.")
    return f"vᵀKv = {form:.3g} ‖v‖², so the mixture is no kernel, and is not in (1)."


@exercise("1.3")
def one_base_kernel(name: str, below: int, errors: int) -> str:
    data, gamma = datasets.breast_cancer(), 0.05
    known = isinstance(name, str) and name in data.names
    require(known, f"name must be one of these: {', '.join(data.names)}.")
    below = check.integer(below, "below", at_most=len(data.y))
    errors = check.integer(errors, "errors", at_most=len(data.y_test))
    kernel = data.kernels[data.names.index(name)]
    K = kernel(data.X)
    coef = learn.convex([K], data.y, gamma=gamma).coef
    train, test = data.y * (K @ coef), data.y_test * (kernel(data.X_test, data.X) @ coef)
    require(
        below != (train <= 0).sum(),
        "below is the number of training errors. Count also those that are right by less than γ.",
    )
    require(  # a point on the margin may be rounded to either side of it
        (train < gamma - 1e-4).sum() <= below <= (train < gamma + 1e-4).sum(),
        f"below is not what {name} leaves. Train at γ = {gamma}, and count y f(x) < γ.",
    )
    require(
        errors == (test <= 0).sum(),
        f"errors is not what {name} makes. On the test points, count y f(x) ≤ 0, with no margin.",
    )
    return f"These are the counts for {name}. Set them beside the mixture's."


@exercise("1.5")
def chosen_too_late(
    kernel: Callable[[Array, Array, float, float], float], f: Callable[[Array, Array, float], float]
) -> str:
    require(callable(kernel), "kernel must be a function of x, y, s and t.")
    require(callable(f), "f must be a function of x, y and t.")
    rng = np.random.default_rng(0)
    for n in (1, 6, 20):
        x, y = rng.random(n), rng.permutation(np.resize([-1.0, 1.0], n))
        inputs = np.r_[x, rng.random(200)]
        values = check.vector([f(x, y, t) for t in inputs], "the list of the values of f")
        some = inputs[: n + 10]
        K = check.gram([[kernel(x, y, s, t) for t in some] for s in some], "kernel's Gram matrix")
        require(K.max() <= 1 + 1e-9, f"kernel is not bounded by 1: it reaches {K.max():.3g}.")
        why = f"f is no predictor of kernel: with n = {n}, no w of norm at most 1 gives its values."
        weights(K, values[: len(some)], why)
        error = (1 + np.mean(values[n:] == 0)) / 2  # a coin, except that 0 is always a mistake
        short = np.mean(y * values[:n] < 1 - 1e-6)
        require(
            error - short >= 0.5 - 1e-12,
            f"With n = {n}, f has the error {error:.2f} and the margin error {short:.2f} at γ = 1.",
        )
    return "On samples of 1, 6 and 20 points, your kernel predicts f, whose gap is at least 1/2."
