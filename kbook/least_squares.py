"""Non-negative least squares on NumPy alone, since the browser's Python has no SciPy."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kbook import checks as check
from kbook.checks import Array

__all__ = ["nnls"]

#: A smaller squared length or slope is rounding noise.
FLAT = 1e-12


def nnls(A: ArrayLike, b: ArrayLike) -> Array:
    """A vector ``v >= 0`` that minimises the length of ``A @ v - b``.

    It works with ``A.T @ A``, so a column within an angle of 1e-6 of the span of those in use
    counts as dependent on them.

    >>> nnls([[1, 0], [0, 2]], [-3, 4])
    array([0., 2.])
    """
    A = check.array(A, "A")
    if A.ndim != 2:
        raise ValueError(f"A must be a matrix, but has shape {A.shape}")
    b = check.vector(b, "b", len(A))
    lengths, size = np.linalg.norm(A, axis=0), np.linalg.norm(b) or 1.0
    lengths[lengths == 0] = 1
    unit = A / lengths
    return nonnegative(unit.T @ unit, unit.T @ b / size) * size / lengths


def nonnegative(M: Array, a: Array) -> Array:
    """A ``v >= 0`` that minimises ``|Av - b|``, from the small ``M = A'A`` and ``a = A'b``.

    This is Lawson and Hanson's method of active sets. The columns in use stay independent, so a
    column of zeros gets no weight, and a repeated one gets it once.
    """
    v = np.zeros(len(a))
    for _ in range(3 * len(a)):  # Rounding could make it cycle.
        free = v > 0
        entering = _steepest(M, a - M @ v, free)
        if entering is None:
            break
        free[entering] = True
        while True:  # Walk towards the best fit on the free columns, dropping any that reaches 0.
            target = np.zeros(len(a))
            target[free] = np.linalg.solve(M[np.ix_(free, free)], a[free])
            blocked = np.flatnonzero(target < 0)
            if not len(blocked):
                break
            steps = v[blocked] / (v - target)[blocked]
            v = np.maximum(v + steps.min() * (target - v), 0)
            free[blocked[steps.argmin()]] = False
        v = target
    return v


def _steepest(M: Array, slope: Array, free: NDArray[np.bool_]) -> int | None:
    """The column of steepest descent, among those outside the span of the free ones."""
    inner = M[np.ix_(free, free)]
    for j in sorted(np.flatnonzero(~free & (slope > FLAT)), key=lambda j: -slope[j]):
        if M[j, j] - M[j, free] @ np.linalg.solve(inner, M[free, j]) > FLAT:
            return int(j)
    return None
