"""Chapter 2."""

import itertools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kbook_labs import Array
from kbook_labs.checking import check, exercise, require


@exercise("2.1")
def pairs_are_not_enough(x: ArrayLike) -> str:
    x = check.vector(x, "x")
    require(len(x) <= 200, "x is too long to check: the limit is 200 points.")
    require(len(x) > 2, "On two points the Gram matrix is PSD. x needs more.")
    near = np.abs(x[:, None] - x) <= 1 + 1e-6  # so that 1.2 and 2.2 are 1 apart
    least = np.linalg.eigvalsh(near.astype(float))[0]
    require(
        least < -1e-9,
        "This Gram matrix is PSD: the points of x fall into groups, with K = 1 within a group and "
        "K = 0 between groups.",
    )
    return f"The Gram matrix has the eigenvalue {least:.3f}, so K is no kernel."


@exercise("2.2")
def least_hinge_loss(least: Callable[[Array, Array, float], float]) -> str:
    require(callable(least), "least must be a function of K, y and gamma.")
    rng = np.random.default_rng(0)
    for n, gamma in ((3, 1.5), (1, 1.0), (8, 2.0), (20, 0.5)):
        features, y = rng.normal(size=(n, 4)), rng.permutation(np.resize([1.0, -1.0], n))
        features *= 0.9 * gamma / np.linalg.norm(features, axis=1).max()
        margin = float(np.linalg.norm(y @ features)) / n
        given = check.number(least(features @ features.T, y, gamma), "the value of least")
        for slip, why in (
            (margin, "least gives the best mean margin. The loss is what that falls short by."),
            (gamma - n * margin, "least adds up the margins, where (5) takes their mean."),
            (gamma - n * margin**2, "least has lost a square root."),
            (1 - margin, "least takes the margin to be 1, whatever gamma is."),
        ):
            require(math.isclose(slip, gamma - margin) or not math.isclose(given, slip), why)
        require(
            math.isclose(given, gamma - margin, rel_tol=1e-5),
            f"With n = {n} and γ = {gamma:g}, least gives {given:.4g}, and "
            + ("no predictor does so well." if given < gamma - margin else "one can do better."),
        )
    return "Your formula gives the least hinge loss on four problems of 1 to 20 points."


@exercise("2.3")
def small_hinge_loss(margins: Callable[[float, float], ArrayLike]) -> str:
    require(callable(margins), "margins must be a function of gamma and eta.")
    for gamma, eta in itertools.product((0.5, 0.1, 2.0), (0.01, 1e-4, 1e-6)):
        name = f"margins({gamma:g}, {eta:g})"
        values = check.array(margins(gamma, eta), name)
        require(
            values.max() < gamma,
            f"In {name}, a margin reaches γ, so it is no margin error: (8) has a strict <.",
        )
        loss = np.mean(gamma - values)
        require(loss <= eta * (1 + 1e-6), f"{name} has the hinge loss {loss:.3g}, above eta.")
    return "At three margins γ, the margin error stays 1 while the hinge loss falls to 10⁻⁶."


def _same_set(name: str, claimed: Callable[[float, float], bool], weights: Array) -> None:
    """Compare on a grid of sixteenths, where arithmetic is exact and such weights are enough."""
    require(callable(claimed), f"{name} must be a function of p and q.")
    a, b = weights, 1 - weights
    for p, q in itertools.product(sorted((i / 16 for i in range(-20, 21)), key=abs), repeat=2):
        inside = ((p * p <= a) & (q * q <= b) & (p * p * b + q * q * a <= a * b)).any()
        said = claimed(p, q)
        require(isinstance(said, bool | np.bool_), f"{name} must return True or False.")
        verb, who = ("leaves out", "such a") if inside else ("takes in", "no such")
        require(said == inside, f"{name} {verb} ({p:g}, {q:g}), which {who} kernel predicts.")


@exercise("2.5")
def union_with_corners(
    two: Callable[[float, float], bool], convex: Callable[[float, float], bool]
) -> str:
    _same_set("two", two, np.array([0.0, 1.0]))
    _same_set("convex", convex, np.arange(17) / 16)
    return "Both of your sets agree with Lemma 1 on a grid of 41 × 41 points."
