"""Linear algebra and strict linear inequalities over the rationals. Nothing here rounds."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from numbers import Rational
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kbook import checks as check

#: An array of `fractions.Fraction`.
Exact: TypeAlias = NDArray[Any]
Pattern: TypeAlias = tuple[int, ...]
Row: TypeAlias = Sequence[int]

#: How many walls `cells` may add for one pattern before it leaves that pattern undecided.
MAX_CUTS = 40


def _fraction(x: Any) -> Fraction:
    if isinstance(x, Rational):
        return Fraction(int(x.numerator), int(x.denominator))
    return Fraction(repr(float(x)))


def exact(value: Any, name: str = "value", ndim: int | None = None) -> Exact:
    """Finite numbers as fractions. A float is read as the decimal that it prints as."""
    shape = check.array(value, name).shape
    if ndim is not None and len(shape) != ndim:
        raise ValueError(f"{name} must be {ndim}-dimensional, but has shape {shape}")
    entries = np.asarray(value, dtype=object).ravel()
    return np.array([_fraction(x) for x in entries], dtype=object).reshape(shape)


def null_space(M: Exact) -> list[Exact]:
    """A basis of the vectors ``a`` with ``M @ a == 0``, by Gauss-Jordan elimination."""
    R, basis = M.copy(), []
    pivots: list[int] = []
    for j in range(R.shape[1]):
        r = len(pivots)
        i = next((i for i in range(r, len(R)) if R[i, j]), None)
        if i is None:
            a = exact(np.arange(R.shape[1]) == j)
            a[pivots] = -R[:r, j]
            basis.append(a)
            continue
        row = R[i] / R[i, j]
        R[i] = R[r]
        R -= np.outer(R[:, j], row)
        R[r] = row
        pivots.append(j)
    return basis


def semidefinite_rank(A: Exact) -> int | None:
    """The rank of a positive semidefinite matrix, by Schur complements; None for any other."""
    if (A != A.T).any():
        return None
    rank = 0
    while A.size:
        corner, edge, A = A[0, 0], A[0, 1:], A[1:, 1:]
        if corner < 0 or (corner == 0 and edge.any()):
            return None
        if corner:
            A, rank = A - np.outer(edge, edge / corner), rank + 1
    return rank


def whole(row: Any) -> list[int]:
    """The smallest positive multiple of a rational vector whose entries are integers."""
    scale = math.lcm(*(x.denominator for x in row))
    entries = [int(x * scale) for x in row]
    common = math.gcd(*entries) or 1
    return [x // common for x in entries]


def slowdown(features: Exact, thresholds: Exact) -> float:
    """How many times slower these numbers are to work with than floats of one magnitude."""
    rows = np.c_[features, thresholds]
    bits = max(x.bit_length() for row in rows for x in whole(row))
    return max(1, bits / 150) ** 2


def solve(rows: Sequence[Row]) -> list[int] | None:
    """Some ``y`` with ``row @ y > 0`` for every row, or None if there is none.

    By Gordan's theorem there is none exactly when a convex combination of the rows is zero. The
    simplex method (Bland's rule, integer pivots) finds the combination of least l1 norm. If that
    is not zero, the dual solution is the ``y`` in the cube with the widest margin, and the cutting
    planes of `cells` rely on its lying well inside.
    """
    n, sizes = len(rows[0]), [max(map(abs, row)) or 1 for row in rows]
    top = max(sizes)
    # The columns: a slack for each equation, one of the other sign, the rows, the right side.
    unit = [[int(i == j) for j in range(n + 1)] for i in range(n + 1)]
    columns = [[*e, 0] for e in unit] + [[*(-x for x in e), 2] for e in unit[:n]]
    for row, size in zip(rows, sizes, strict=True):
        column = [*(x * (top // size) for x in row), n * top]
        columns.append([*column, -sum(column)])
    table = [list(t) for t in zip(*columns, [*unit[n], -1], strict=True)]
    basis, scale = list(range(n + 1)), 1
    while table[-1][-1]:
        j = next((j for j, cost in enumerate(table[-1][:-1]) if cost < 0), None)
        if j is None:
            return [cost - scale for cost in table[-1][:n]]
        ratios = (
            (Fraction(t[-1], t[j]), basis[i], i) for i, t in enumerate(table[:-1]) if t[j] > 0
        )
        i = min(ratios)[2]
        pivot = table[i]
        for t in table[:i] + table[i + 1 :]:
            t[:] = [(a * pivot[j] - t[j] * b) // scale for a, b in zip(t, pivot, strict=True)]
        basis[i], scale = j, pivot[j]
    return None


def _point(y: Row) -> Exact:
    return np.array([Fraction(x, y[0]) for x in y[1:]], dtype=object)


def cells(
    features: Exact,
    thresholds: Exact,
    walls: Sequence[Row] = (),
    cut: Callable[[Exact], Row | None] = lambda point: None,
) -> tuple[dict[Pattern, Exact], bool]:
    """A point ``w`` for each sign pattern of ``features @ w - thresholds``, and if that is all.

    The points satisfy ``wall @ (1, w) > 0``. For a curved convex region, ``cut`` answers a point
    outside it with one more wall. Hyperplanes are added one at a time, and split the cells so far.
    """
    known = [[1] + [0] * features.shape[1], *walls]
    complete = True

    def inside(sides: list[Row]) -> list[int] | None:
        nonlocal complete
        cuts: list[Row] = []
        for _ in range(MAX_CUTS):
            y = solve([*known, *sides, *cuts])
            if y is None or (wall := cut(_point(y))) is None:
                return y
            cuts.append(wall)
        complete = False
        return None

    found: dict[Pattern, tuple[list[Row], list[int] | None]] = {(): ([], None)}
    for row, threshold in zip(features, thresholds, strict=True):
        plane, previous, found = whole([-threshold, *row]), found, {}
        for pattern, (sides, point) in previous.items():
            for sign in (-1, 1):
                side = [sign * x for x in plane]
                keeps = point and sum(a * b for a, b in zip(side, point, strict=True)) > 0
                if y := point if keeps else inside([*sides, side]):
                    found[*pattern, sign] = ([*sides, side], y)
    points = {b: _point(y) for b, (_, y) in found.items() if y}
    return points, complete
