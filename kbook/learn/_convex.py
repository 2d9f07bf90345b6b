"""Learning a convex combination of kernels: the public function and its result."""

import warnings
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from kbook import checks as check
from kbook._records import Record
from kbook.checks import Array
from kbook.learn._duality import Problem
from kbook.learn._working_sets import solve


class ToleranceWarning(UserWarning):
    """A solver stopped with a duality gap above the tolerance."""


@dataclass(frozen=True, eq=False)
class ConvexFit(Record):
    """A learned kernel and its predictor, ``f = K_weights @ coef + intercept``.

    Attributes
    ----------
    weights : ndarray of shape (k,)
        Non-negative, with sum 1. ``K_weights`` is ``np.tensordot(weights, grams, 1)``.
    coef : ndarray of shape (n,)
        The predictor's coefficients, signs included.
    intercept : float
        0 without a bias.
    objective : float
        The objective of this predictor, so at least the optimum.
    gap : float
        The relative duality gap, as `convex` defines it.
    dual : ndarray of shape (n,)
        The feasible dual point ``a`` from which the gap can be recomputed.
    """

    weights: Array
    coef: Array
    intercept: float
    objective: float
    gap: float
    dual: Array = field(repr=False)


def convex(
    grams: ArrayLike,
    y: ArrayLike,
    *,
    gamma: float | None = None,
    C: float | None = None,
    bias: bool = False,
    tol: float = 1e-6,
    check_input: bool = True,
    sample_weight: ArrayLike | None = None,
) -> ConvexFit:
    """Learn a convex combination (2) of kernels together with its best predictor.

    Over the weights and the predictor ``f = K_weights @ coef + intercept``, whose squared norm is
    ``coef @ K_weights @ coef``, minimise one of two objectives:

    - given ``gamma``, the paper's mean hinge loss (5), ``mean(max(gamma - y * f, 0))``, with the
      norm at most 1;
    - given ``C``, scikit-learn's ``norm**2 / 2 + C * sum(max(1 - y * f, 0))``. The C of the
      paper's section 2.1 is ``2 * n`` times this one.

    Where many predictors have zero loss at ``gamma``, the result is the one with the widest margin.

    Parameters
    ----------
    grams : array_like of shape (k, n, n)
        The base kernels' Gram matrices. An array of ``float64`` is neither copied nor changed.
    y : array_like of shape (n,)
        Labels, -1 and +1, with at least one of each.
    gamma, C : float
        Exactly one of them, positive.
    bias : bool
        Whether to learn an intercept, which does not count towards the norm.
    tol : float
        The relative duality gap at which to stop, between 0 and 1.
    check_input : bool
        ``False`` skips the checks that every matrix is finite, symmetric and positive
        semidefinite, which on a large stack take longer than the solver. All others stay on.
    sample_weight : array_like of shape (n,), optional
        Non-negative factors on the examples' losses: a weight of 2 acts as a repeated example.
        With ``gamma`` the objective is then the weighted mean.

    Warns
    -----
    ToleranceWarning
        If the gap stays above ``tol``. The result is still feasible, and ``gap`` is its true gap.
        Rounding can cause this when the classes cannot be separated and the largest kernel value
        exceeds about ``1e7 * gamma**2`` or ``1e8 / C``: the last digits of a nearly singular
        matrix then decide the sixth digit of the optimum. In single precision the limits are about
        ``1e3 * gamma**2`` and ``1e4 / C``.

    Notes
    -----
    Let ``u`` be ``sample_weight / sum(sample_weight)`` with ``gamma`` and ``C * sample_weight``
    with ``C``. The dual point ``a`` has ``0 <= a <= u``, and ``y @ a = 0`` with a bias. With ``Q``
    the largest of the k numbers ``(y * a) @ K_j @ (y * a)``, no predictor's objective is below
    ``D = gamma * sum(a) - sqrt(Q)``, or ``D = sum(a) - Q / 2`` with ``C``. With ``P`` the
    objective of the returned predictor, ::

        gap = (P - D) / max(P, 1e-6 * gamma)    or, with C,    gap = (P - D) / P.

    With ``C``, ``P`` is always positive. With ``gamma`` it can be 0; then ``a = 0``, ``D = 0`` and
    the gap is 0. The floor gives a meaning to losses that differ from 0 by rounding alone. Both
    values are computed in floating point, and a negative difference is reported as 0.

    Examples
    --------
    The second kernel knows the labels, and the first does not:

    >>> y = np.array([1, 1, -1, -1])
    >>> fit = convex([np.eye(4), np.outer(y, y)], y, gamma=1.5)
    >>> fit.weights.round(4).tolist(), round(fit.objective, 4), fit.gap <= 1e-6
    ([0.0, 1.0], 0.5, True)
    """
    if (gamma is None) == (C is None):
        raise ValueError("give exactly one of gamma (a fixed margin) and C (the price of the loss)")
    name, value = ("gamma", gamma) if C is None else ("C", C)
    value = check.number(value, name, at_least=1e-100, at_most=1e100)  # so its square is a float
    tol = check.number(tol, "tol", above=0, below=1)
    stack = check.grams(grams) if check_input else _unchecked(grams)
    labels = check.labels(y, stack.shape[1], both=True)
    weight = sample_weights(sample_weight, len(labels))
    if not (weight[labels > 0].any() and weight[labels < 0].any()):
        raise ValueError("sample_weight is zero on a whole class; both classes are needed")

    cost = weight / weight.sum() if gamma else value * weight
    problem = Problem(stack, labels, cost, value if gamma else None, bool(bias))
    with np.errstate(all="ignore"):  # a point that is not finite never improves a bound
        best = solve(problem, tol)
    if best.gap > tol:
        check.array(stack, "grams")  # unchecked input may be the cause
        warnings.warn(
            f"convex stopped at a duality gap of {best.gap:.3g}, above tol = {tol:g}. Rounding "
            "limits the gap: raise tol, scale the kernels down, or use a "
            + ("larger gamma" if gamma else "smaller C"),
            ToleranceWarning,
            stacklevel=2,
        )
    return ConvexFit(best.weights, best.coef, best.intercept, best.upper, best.gap, best.dual)


def _unchecked(grams: ArrayLike) -> Array:
    """The stack, after only those checks that need no pass over it."""
    stack = check.reals(grams)
    shaped = stack.ndim == 3 and stack.size and stack.shape[1] == stack.shape[2]
    if shaped and 0 <= (diagonals := np.einsum("jii->ji", stack)).min() <= diagonals.max() < np.inf:
        return stack
    return check.grams(stack)  # it names the fault


def sample_weights(given: ArrayLike | None, n: int) -> Array:
    weight = np.ones(n) if given is None else check.vector(given, "sample_weight", n)
    if not 0 <= weight.min() <= weight.max() <= 1e100 or not weight.any():
        raise ValueError("sample_weight must not be negative, nor above 1e100, nor all zero")
    return weight
