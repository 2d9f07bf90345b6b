"""Learning a linear combination (1) of kernels, as a semidefinite program."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kbook import _rounding as rounding, checks as check
from kbook.checks import Array
from kbook.learn._convex import ConvexFit, ToleranceWarning, convex, sample_weights
from kbook.learn._duality import LOSS_FLOOR

#: The most points, labelled and unlabelled together, and the most base kernels.
MAX_POINTS, MAX_KERNELS = 200, 50
MAX_ITERATIONS = 10_000
#: Directions in which the mean kernel is below this share of its largest eigenvalue are left out:
#: whitening would magnify their rounding.
NULL = 1e-12
#: The largest ratio of scales that the cone solver is given.
RANGE = 1e20


class LinearFit(ConvexFit):
    """As `ConvexFit`, with ``f = K_weights[:, :n] @ coef + intercept`` for n labelled points.

    The ``weights`` may have any sign. The ``gap`` is an estimate, not a bound: the distance from
    the cone solver's objective, relative to the convex optimum or to ``gamma / 100`` if larger.
    """


def linear(
    grams: ArrayLike,
    y: ArrayLike,
    *,
    gamma: float | None = None,
    C: float | None = None,
    bias: bool = False,
    unlabelled: int = 0,
    B: float | None = None,
    tol: float = 1e-3,
    sample_weight: ArrayLike | None = None,
) -> LinearFit:
    """Learn a linear combination (1) of kernels together with its best predictor.

    The combination is positive semidefinite, up to rounding, on all the points given. On others it
    need not be, so include the points to be classified. This needs cvxpy, the extra ``cone``, and
    takes at most 200 points and 50 kernels. The result is never worse than the best convex
    combination, which is returned if it has no loss.

    Parameters
    ----------
    grams : array_like of shape (k, n + unlabelled, n + unlabelled)
        The base kernels' Gram matrices, with the labelled points first.
    y, gamma, C, bias, sample_weight
        As in `convex`, for the n labelled points.
    unlabelled : int
        How many of the points have no label.
    B : float, optional
        The combination must have ``K(x, x) <= B`` on every point, since (1) alone need not be
        bounded. The default, and the least allowed, is the base kernels' own bound.
    tol : float
        The largest ``gap`` to accept.

    Warns
    -----
    ToleranceWarning
        If the cone solver stops short. The result is still feasible.

    Examples
    --------
    The first kernel mixes the labels with a nuisance, and the second is that nuisance:

    >>> y, u = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
    >>> grams = [(np.outer(y, y) + np.outer(u, u)) / 2, np.outer(u, u)]
    >>> linear(grams, y, C=1).weights.round(2).tolist()
    [2.0, -1.0]
    """
    try:
        import cvxpy as cp
    except ImportError:
        raise ImportError("linear needs cvxpy, kbook's extra 'cone': pip install cvxpy") from None
    stack = check.grams(grams)
    k, m, _ = stack.shape
    check_size(k, m)
    n = m - check.integer(unlabelled, "unlabelled", at_most=max(m - 2, 0))
    tol = check.number(tol, "tol", above=0, below=1)
    diagonals = stack.diagonal(axis1=1, axis2=2)
    unit = float(diagonals.max())
    if B is not None and rounding.exceeds(unit, check.number(B, "B"), grams, B):
        raise ValueError(f"B must be at least {unit:g}, the base kernels' own bound, not {B:.12g}")
    B = max(unit, float(B or 0))

    form: dict[str, Any] = {"gamma": gamma, "C": C, "bias": bias, "sample_weight": sample_weight}
    best = convex(stack[:, :n, :n], y, check_input=False, **form)
    if k == 1 or unit == 0 or best.objective <= LOSS_FLOOR * (gamma or 0):
        return LinearFit(**vars(best))
    if max(unit * C if C else unit / (gamma or 1) ** 2, B / unit) > RANGE:
        raise ValueError(f"the cone solver needs grams, B and gamma or C within {RANGE:g} in scale")

    # In coordinates where the mean kernel is the identity, a tiny eigenvalue counts like any other.
    values, vectors = rounding.spectrum(stack.mean(axis=0), grams)
    kept = values > NULL * values[0]
    whiten = vectors[:, kept] / np.sqrt(values[kept])
    white = whiten.T @ stack @ whiten
    features, r = (whiten * values[kept])[:n], int(kept.sum())

    # By the Schur complement, the block is semidefinite just when the combination is, and has a
    # predictor with the values features @ g and a squared norm of at most `square`.
    weights, g, square = cp.Variable(k), cp.Variable((r, 1)), cp.Variable((1, 1))
    K = cp.reshape(weights @ white.reshape(k, -1), (r, r), order="C")
    legal = [cp.bmat([[K, g], [g.T, square]]) >> 0, cp.sum(weights) == 1]
    legal.append(weights @ (diagonals / unit) <= B / unit)
    cost = sample_weights(sample_weight, n)
    # The norm's unit is that of the convex optimum, which keeps the block's entries near 1.
    norm = 1.0 if gamma else np.sqrt(best.objective)
    f = norm / (gamma or 1) * features @ g[:, 0] + (cp.Variable() if bias else 0)
    loss = cost @ cp.pos(1 - cp.multiply(np.asarray(y, dtype=float), f))
    if gamma:
        objective, legal = gamma * loss / cost.sum(), [*legal, square <= 1]
    else:
        objective = norm**2 * square[0, 0] / 2 + C * loss
    size = max(best.objective, (gamma or 0) / 100)
    problem = cp.Problem(cp.Minimize(objective / size), legal)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # we judge it ourselves
        problem.solve("SCS", eps=tol / 100, max_iters=MAX_ITERATIONS)

    found, gap = best.weights, 1.0
    if weights.value is not None:
        repaired = _repair(weights.value, white, diagonals, B)
        gram = np.tensordot(repaired, stack, 1)
        if rounding.semidefinite(gram, rounding.tolerance(grams), np.abs(repaired) @ diagonals):
            fit = convex(gram[None, :n, :n], y, check_input=False, **form)
            if fit.objective < best.objective:
                found, best = repaired, fit
        gap = abs(best.objective / size - problem.value)
    if gap > tol or problem.status != cp.OPTIMAL:
        warnings.warn(
            f"linear stopped short of tol = {tol:g}: the cone solver's status is "
            f"{problem.status!r} and the gap about {gap:.2g}. Raise tol, or use fewer points",
            ToleranceWarning,
            stacklevel=2,
        )
    return LinearFit(found, best.coef, best.intercept, best.objective, float(gap), best.dual)


def check_size(k: int, m: int) -> None:
    """Refuse a semidefinite program that would take too long."""
    advice = "take fewer, or learn a convex combination"
    check.within_limit(m, MAX_POINTS, "the points of a linear combination", advice)
    check.within_limit(k, MAX_KERNELS, "the kernels of a linear combination", advice)


def _repair(weights: Array, white: Array, diagonals: Array, B: float) -> Array:
    """Move nearly legal weights towards the uniform ones, until they are legal."""
    step = weights - weights.mean()  # from the uniform weights, whose whitened kernel is I
    fall = -np.linalg.eigvalsh(np.tensordot(step, white, 1))[0]
    rise = (step @ diagonals / (B * (1 + rounding.TOLERANCE) - diagonals.mean(axis=0))).max()
    return 1 / len(weights) + step / max(1.0, fall * (1 + rounding.TOLERANCE), rise)
