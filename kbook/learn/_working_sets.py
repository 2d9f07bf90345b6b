"""Large problems as a short sequence of small ones.

At the optimum most kernels have weight 0, and most points have a dual variable of 0 (beyond the
margin) or at its cap (inside it). So each round solves for some kernels and for the *free* points,
those near the margin. The *capped* points of each class enter as one point, their mean in feature
space, and all others are left out. The small problem's dual point is feasible for the whole one,
where one pass over the stack gives its gap and shows what to add. In the C form, each round starts
from the solution of the one before.
"""

from itertools import count

import numpy as np
from numpy.typing import NDArray

from kbook.checks import Array
from kbook.learn import _interior
from kbook.learn._duality import Bounds, Problem, feasible
from kbook.learn._interior import Guess

Mask = NDArray[np.bool_]

#: The size of the first round, and about the most that a round adds.
POINTS, KERNELS = 128, 30
#: A point this close to the margin, or a kernel this close to the best, is kept (both relatively).
NEAR_MARGIN, NEAR_BEST = 0.05, 0.1
#: The first rounds are solved only to a gap of `ROUGH`, while the whole gap is above `CLOSE`.
ROUGH_ROUNDS, ROUGH, CLOSE = 3, 1e-2, 0.3
#: After this many rounds nothing is dropped, so that the rounds cannot cycle.
DROPPING_ROUNDS = 15
#: A small problem may hold this share of the stack's entries, or this many if that is more.
SHARE, ENTRIES = 0.15, 4_000_000
#: Where rounding misleads the rounds, a problem of up to this many points is tried again whole.
WHOLE = 1000
#: Rows of a Gram matrix read at once: few enough to stay in the cache.
ROWS = 32


def solve(p: Problem, tol: float) -> Bounds:
    """Bounds with a gap of at most ``tol``, or the best that rounding allows."""
    k, n, _ = p.grams.shape
    counted = p.cost > 0
    if n <= 2 * POINTS and k <= 2 * KERNELS and counted.all():
        return _interior.solve(p, tol)

    best, exact, guess = Bounds(p), False, None
    free, capped, kernels = _sample(p), np.zeros(n, bool), np.ones(k, bool)
    if k > 2 * KERNELS:
        balanced = p.y * feasible(p, p.cost)
        kernels = _largest(p.products(balanced) @ balanced, kernels, KERNELS)
    for done in count():
        # The first sample stands for all the points, so its dual point is only a guide.
        cost = p.cost if done else p.cost * (p.cost.sum() / p.cost[free].sum())
        small, weights, coef, a = _round(
            p, cost, free, capped, kernels, tol / 2 if exact else ROUGH, guess
        )
        a = feasible(p, a) if done else a
        primal, dual = _products(p, np.array([coef, p.y * a]), kernels)
        values = weights[kernels] @ primal
        separated = small.upper == 0  # then the search goes on, for the widest margin
        squares = np.empty(k)
        squares[kernels] = dual @ (p.y * a)
        squares[~kernels] = _squares(p, p.y * a, ~kernels)
        best.offer_primal(weights, coef, small.intercept, values)
        if done:
            best.offer_dual(a, squares)
            guess = None if p.gamma else Guess(weights, a, small.intercept)
        if separated:
            squares[kernels], squares[~kernels] = primal @ coef, _squares(p, coef, ~kernels)

        margin = small.margins.min() if separated else p.margin
        excess = p.y * (values + small.intercept) / margin - 1
        top = squares[kernels].max()
        wrong, better = counted & ~free & np.where(capped, excess > 0, excess < 0), squares > top
        complete = not (wrong.any() or better.any())
        if (best.gap <= tol and best.upper > 0) or (complete and exact):
            break
        exact = exact or complete or best.gap < CLOSE or done >= ROUGH_ROUNDS

        if done:
            new = _largest(np.abs(excess), wrong, max(POINTS, int(free.sum()) // 2))
            settled = free & (np.abs(excess) > NEAR_MARGIN) & (done < DROPPING_ROUNDS)
            free = free & ~settled | new | _largest(-np.abs(excess), counted, POINTS)
            capped |= settled & (excess < 0)
        else:
            free, capped = _guess(a[free] / cost[free], excess, counted)
        for label in (-1, 1):  # a bias needs both classes
            free |= _largest(-np.abs(excess), counted & (p.y == label), 1)
        capped &= ~free
        if done < DROPPING_ROUNDS:
            kernels &= (squares >= top - NEAR_BEST * abs(top)) | (weights > 1e-3)
        kernels |= _largest(squares, better, KERNELS)

        size = int(kernels.sum()) * int(free.sum()) ** 2
        if size > max(SHARE * p.grams.size, ENTRIES) and counted.all():
            return _interior.solve(p, tol)  # on the stack itself, rather than on a large copy
    if best.gap > tol and n <= WHOLE and counted.all():
        return min(best, _interior.solve(p, tol), key=lambda bounds: bounds.gap)
    return best


def _guess(fullness: Array, excess: Array, counted: Mask) -> tuple[Mask, Mask]:
    """The free and the capped points, from how near the sample's dual variables came to their caps.

    Capping a point wrongly takes more rounds to undo than leaving it out, so few are capped.
    """
    at_cap, in_use = ((fullness > share).mean() * counted.sum() for share in (0.9, 0.01))
    number = max(0, int(min(at_cap - POINTS / 4, (at_cap + in_use) / 2 - POINTS)))
    capped = _largest(-excess, counted, number)
    return _largest(-excess, counted & ~capped, 2 * POINTS), capped


def _sample(p: Problem) -> Mask:
    """About `POINTS` points, evenly spaced within each class."""
    chosen, counted = np.zeros(len(p.y), bool), p.cost > 0
    stride = max(1, int(counted.sum()) // POINTS)
    for label in (-1, 1):
        chosen[np.flatnonzero(counted & (p.y == label))[::stride]] = True
    return chosen


def _largest(scores: Array, among: Mask, count: int) -> Mask:
    """The ``count`` candidates of highest score."""
    candidates, chosen = np.flatnonzero(among), np.zeros_like(among)
    chosen[candidates[np.argsort(-scores[candidates], kind="stable")[:count]]] = True
    return chosen


def _products(p: Problem, vectors: Array, kernels: Mask) -> Array:
    """``K_j @ v`` for every vector and chosen kernel, reading only the rows that matter."""
    result = np.zeros((kernels.sum(), *vectors.shape))
    blocks = [(rows, vectors[:, rows]) for rows in _blocks(np.flatnonzero(vectors.any(axis=0)))]
    for total, j in zip(result, np.flatnonzero(kernels), strict=True):
        for rows, part in blocks:
            total += part @ p.grams[j, rows]
    return result.swapaxes(0, 1)


def _squares(p: Problem, v: Array, kernels: Mask) -> Array:
    """``v @ K_j @ v`` for every chosen kernel, reading only the upper half of those rows."""
    result = np.zeros(kernels.sum())
    for rows in _blocks(np.flatnonzero(v)):
        both_halves = 2 * v
        both_halves[rows] = part = v[rows]
        for i, j in enumerate(np.flatnonzero(kernels)):
            result[i] += part @ p.grams[j][rows, rows[0] :] @ both_halves[rows[0] :]
    return result


def _blocks(rows: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    return [rows[start : start + ROWS] for start in range(0, len(rows), ROWS)]


def _round(
    p: Problem,
    cost: Array,
    free: Mask,
    capped: Mask,
    kernels: Mask,
    tol: float,
    guess: Guess | None,
) -> tuple[Bounds, Array, Array, Array]:
    """Solve one small problem. Return its weights, coef, intercept and dual point at full size."""
    rows, labels = np.flatnonzero(free), np.unique(p.y[capped])
    means = (p.y == labels[:, None]) * capped * cost
    totals = means.sum(axis=1)
    means /= totals[:, None]
    m = len(rows)
    grams = np.empty((kernels.sum(), m + len(labels), m + len(labels)))
    for small, j in zip(grams, np.flatnonzero(kernels), strict=True):
        small[:m, :m] = p.grams[j, rows].take(rows, axis=1)
    mean_rows = _products(p, means, kernels).swapaxes(0, 1)
    grams[:, m:, :m], grams[:, m:, m:] = mean_rows[:, :, rows], mean_rows @ means.T
    grams[:, :m, m:] = grams[:, m:, :m].swapaxes(1, 2)
    y, costs = np.append(p.y[rows], labels), np.append(cost[rows], totals)
    if guess:
        dual = np.append(guess.dual[rows], (means > 0) @ guess.dual)
        guess = Guess(guess.weights[kernels], dual, guess.intercept)
    fit = _interior.solve(Problem(grams, y, costs, p.gamma, p.bias), tol, guess)

    weights, spread = np.zeros(len(kernels)), np.zeros((2, len(free)))
    weights[kernels] = fit.weights
    for full, part in zip(spread, (fit.coef, fit.dual), strict=True):
        full[:] = part[m:] @ means
        full[rows] = part[:m]
    return fit, weights, spread[0], spread[1]
