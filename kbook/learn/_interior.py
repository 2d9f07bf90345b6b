"""Mehrotra's primal-dual interior-point method, for both forms at once.

Rescale so that the margin is 1, the costs ``u`` sum to 1 and the largest kernel value is 1. With
``c = y * a / rho`` and ``q_j = c' K_j c / 2``, the optimum of either form satisfies::

    y * (K_weights @ c + b) = 1 + surplus - hinge       a * surplus = 0,  (u - a) * hinge = 0
    q_j + slack_j = level                               rho * weights_j * slack_j = 0

and ``y'a = 0`` with a bias. The C form fixes ``rho``, the price of the squared norm, and leaves
``level`` free. The gamma form fixes ``level``, half the squared norm, and leaves ``rho`` free.
Newton's method follows the path on which the three products shrink to 0 together.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from kbook.checks import Array
from kbook.learn._duality import EPS, Bounds, Problem, feasible

MAX_STEPS = 150
#: Nearly every problem is solved by this step. On the rest, rounding can spoil later iterates.
USUAL_STEPS = 20
#: Steps allowed, once the products are small enough, for the curved constraints to be met.
PATIENCE = 8
#: How far a step may go towards the boundary, and the share of ``rho`` that it may remove.
TO_BOUNDARY, RHO_DECREASE = 0.99, 0.5
#: How often a step may be corrected for its own curvature, where that needs no new factorisation.
CORRECTIONS = 4
#: Added to the Newton matrix's diagonal, relatively, for the sake of repeated points.
RIDGE = 1e-14
#: Where the norm hardly matters ``rho`` tends to 0, and ``c`` grows until rounding drowns the
#: predictor. Paths with ``rho`` held at these values then reach much the same optimum more safely.
RESCUE = (1e-4, 1e-6, 1e-8, 1e-10, 1e-12)
#: A warm start is moved this share of the way from each bound, and its products raised to match.
INSIDE, LIFT = 0.01, 0.03
#: Up to this size, factorising twice costs less than importing SciPy ever repays.
SMALL = 100


class Guess(NamedTuple):
    """The solution of a similar problem, from which to start."""

    weights: Array
    dual: Array
    intercept: float


def solve(p: Problem, tol: float, guess: Guess | None = None) -> Bounds:
    """Bounds with a gap of at most ``tol``, or the best that rounding allows."""
    best = Bounds(p)
    if guess:
        _follow(p, best, tol, guess)
    if not guess or best.gap > tol:
        _follow(p, best, tol)
    if p.gamma and best.upper == 0:
        _widen(best, tol)
    for rho in RESCUE:
        if best.gap > tol and (p.gamma or rho * p.unit * p.cost.sum() > 1):
            _follow(replace(p, gamma=None, cost=p.cost / p.cost.sum() / rho / p.unit), best, tol)
    return _tidy(best, tol)


def _follow(source: Problem, best: Bounds, tol: float, guess: Guess | None = None) -> None:
    """Offer the points of a path to ``best``, whose problem may differ in form and in C."""
    p = best.problem
    stretch, patience, goal = p.margin / source.margin, PATIENCE, max(tol / 100, EPS)
    with suppress(np.linalg.LinAlgError, ArithmeticError), np.errstate(all="raise", under="ignore"):
        path = _path(source, goal, guess)
        for step, (weights, coef, b, values, share, estimate) in enumerate(path):
            close = estimate < max(30 * tol, 1e-4) or step >= USUAL_STEPS
            if close or (p.gamma and (p.y * (values + b)).min() > 0):
                best.offer_primal(weights, stretch * coef, stretch * b, stretch * values)
            if close:
                a = feasible(p, share * p.cost.sum())
                best.offer_dual(a, p.products(p.y * a) @ (p.y * a))
            patience -= estimate < 10 * goal
            if best.gap <= tol or not patience:
                return


def _widen(best: Bounds, tol: float) -> None:
    """Replace a predictor of zero loss, which is one of many, by the one of widest margin.

    That is the C form's optimum at any C above its squared norm, which is at most 1 / margin**2.
    """
    p, margin = best.problem, float(best.margins.min())
    hard = Bounds(replace(p, gamma=None, cost=np.full(len(p.y), 2 / margin / margin)))
    _follow(hard.problem, hard, tol)
    best.offer_primal(hard.weights, hard.coef, hard.intercept, p.y * hard.margins - hard.intercept)


def _tidy(best: Bounds, tol: float) -> Bounds:
    """The same predictor without the huge part of ``coef`` that a singular kernel ignores.

    That part would cancel in every later use of ``coef``, and take most of the digits with it.
    """
    p = best.problem
    if np.abs(best.coef) @ (best.weights @ p.diagonals) < 1e4 * p.margin:
        return best
    K, tidy = p.combine(best.weights), copy(best)
    with suppress(np.linalg.LinAlgError):
        coef = np.linalg.solve(K + 1e-11 * K.trace() * np.eye(len(K)), K @ best.coef).astype(float)
        tidy.upper = math.inf
        tidy.offer_primal(best.weights, coef, best.intercept, K @ coef)
    return tidy if tidy.gap <= max(best.gap, tol) and tidy.upper <= 2 * best.upper else best


def _start(p: Problem, u: Array, pull: Array) -> tuple[Array, Array, float]:
    """A start for ``(a, u - a, rho * weights)``, for ``(surplus, hinge, slack)`` and for the level.

    The slacks start as high as an optimal level can be: close to a curved wall, the steps crawl.
    """
    k, y, unit = len(p.grams), p.y, p.unit
    share = u / np.where(y > 0, u @ (y > 0), u @ (y < 0)) if p.bias else u
    a = share * (u / share).min() / 2
    square = max((p.products(y * a) @ (y * a)).max() / unit, 1e-4 * a @ a)
    highest = unit / p.gamma**2 / 2 if p.gamma else p.cost.sum() * unit
    rho = math.sqrt(square / highest) if p.gamma else 1 / highest
    shrink = min(1.0, 10 * rho * a.sum() / square)  # keeps the predictor's values moderate
    a, square = a * shrink, square * (shrink / rho) ** 2
    x = np.concatenate([a, u - a, np.full(k, rho / k)])
    w = pull * (a.mean() if p.gamma else max(a.mean(), rho * square / k)) / x
    w[-k:] = highest if p.gamma else max(highest, w[-1])
    return x, w, highest if p.gamma else square / 2 + w[-1]


def _warm_start(p: Problem, u: Array, pull: Array, guess: Guess) -> tuple[Array, Array, float]:
    """Like `_start`, for the C form: the guess, just inside its bounds, with the slacks it has."""
    k, total = len(p.grams), p.cost.sum()
    rho = 1 / (total * p.unit)
    a = np.clip(guess.dual / total, INSIDE * u, (1 - INSIDE) * u)
    weights = (1 - INSIDE) * guess.weights / guess.weights.sum() + INSIDE / k
    c = p.y * guess.dual / total / rho
    G = p.products(c) / p.unit
    excess, q = p.y * (weights @ G + guess.intercept) - 1, G @ c / 2
    x = np.concatenate([a, u - a, rho * weights])
    w = np.maximum(np.concatenate([excess, -excess, q.max() - q]), 0)
    w += LIFT * pull * a.mean() / x
    return x, w, weights @ (q + w[-k:])


def _path(p: Problem, goal: float, guess: Guess | None) -> Iterator[tuple[Any, ...]]:
    """Newton steps that bring the estimated gap down to ``goal``, and then hold it there.

    Each gives, in the caller's units: the weights, the coefficients, the intercept, the values, the
    dual point over the sum of the costs, and a cheap estimate of the relative gap.
    """
    k, n, _ = p.grams.shape
    y, u, unit, m = p.y, p.cost / p.cost.sum(), p.unit, p.margin
    heavy = np.maximum(n * u, 1)  # a point that costs as much as several counts as several
    pull = np.concatenate([heavy, heavy, np.ones(k)])
    x, w, level = _warm_start(p, u, pull, guess) if guess else _start(p, u, pull)
    b, pull = guess.intercept if guess else 0.0, pull / pull.sum()

    # The unknowns: y * da / rho; d(weights / rho) * rho; db; and d(level) or d(rho) / rho.
    low, high, kernels = slice(n), slice(n, 2 * n), slice(2 * n, None)
    newton, right = np.zeros((n + k + 2, n + k + 2)), np.zeros(n + k + 2)
    diagonal = newton.reshape(-1)[:: n + k + 3]
    newton[:n, -2] = newton[-2, :n] = p.bias
    newton[-1, n:-2] = newton[n:-2, -1] = -1
    diagonal[-2:] = not p.bias, -1 if p.gamma else 0

    for _ in range(MAX_STEPS):
        a, rho = x[low], x[kernels].sum()
        weights, c = x[kernels] / rho, y * a / rho
        G = p.products(c) / unit
        f, q = weights @ G, G @ c / 2
        products = x @ w
        objective = u @ w[high] + (0 if p.gamma else rho * abs(weights @ q))
        yield weights, c * (m / unit), b * m, f * m, a, products / objective

        ratio = w / x
        newton[:n, :n] = p.combine(weights / unit)
        newton[n:-2, :n], newton[:n, n:-2] = G, G.T
        diagonal[:n] += rho * (ratio[low] + ratio[high]) + RIDGE * diagonal[:n]
        diagonal[n:-2] = -rho * ratio[kernels]
        if p.gamma:
            newton[n:-2, -1] = -2 * (q + w[kernels])
        inverse = solver(newton, n)

        right[-2] = -c.sum() if p.bias else 0
        target, overshoot = np.zeros(len(x)), math.inf
        for turn in range(1 + (CORRECTIONS if n > SMALL else 1)):
            right[:n] = y - f - b + y * (target[low] - target[high])
            right[n:-2] = level - q - target[kernels]
            d = inverse(right)
            growth = d[-1] if p.gamma else 0.0
            da = rho * y * d[:n]
            dx = np.concatenate([da, -da, rho * d[n:-2] + 2 * growth * x[kernels]])
            dw = target - w - ratio * dx
            reach = -min((dx / x).min(), (dw / w).min())
            if turn > 1 and reach > max(overshoot, 1):  # this correction would shorten the step
                break
            overshoot, step, chosen = reach, 1 / max(reach, 1), (d, dx, dw, growth)
            if not turn:
                centring = ((x + step * dx) @ (w + step * dw) / products) ** 3
            target = (max(centring * products, goal * objective) * pull - step * dx * dw) / x

        d, dx, dw, growth = chosen
        step = 1 / max(overshoot / TO_BOUNDARY, -growth / RHO_DECREASE, 1)
        x, w, b = x + step * dx, w + step * dw, b + step * d[-2]
        if not p.gamma:
            level += step * d[-1]


def solver(matrix: Array, n: int) -> Callable[[Array], Array]:
    """The map from ``b`` to the solution of ``matrix @ x = b``, which may raise ``LinAlgError``.

    It is fastest if the leading ``n`` by ``n`` block is positive definite. The first ``n`` rows
    must equal the first ``n`` columns.
    """
    if n > SMALL:
        with suppress(np.linalg.LinAlgError):
            return _by_cholesky(matrix, n)
    return lambda b: np.asarray(np.linalg.solve(matrix, b), dtype=float)


def _by_cholesky(matrix: Array, n: int) -> Callable[[Array], Array]:
    forward, back = _triangular(matrix[:n, :n])
    border = forward(matrix[:n, n:])
    schur = matrix[n:, n:] - border.T @ border

    def solve(b: Array) -> Array:
        half = forward(b[:n])
        tail = np.linalg.solve(schur, b[n:] - half @ border)
        return np.concatenate([back(half - border @ tail), tail])

    return solve


def _triangular(A: Array) -> tuple[Callable[[Array], Array], Callable[[Array], Array]]:
    """What divides by ``L`` and by its transpose, where ``A = L L'``. The page has no SciPy."""
    try:
        from scipy.linalg.lapack import dpotrf, dtrtrs
    except ImportError:
        inverse = _inverse(np.linalg.cholesky(A).astype(float, copy=False))
        return inverse.dot, inverse.T.dot
    L, failed = dpotrf(A.T, lower=True, clean=False)  # .T is in LAPACK's order
    if failed:
        raise np.linalg.LinAlgError("not positive definite")
    return lambda b: dtrtrs(L, b, lower=True)[0], lambda b: dtrtrs(L, b, lower=True, trans=1)[0]


def _inverse(L: Array) -> Array:
    """The inverse of a lower triangular matrix, by halves: NumPy has no triangular solver."""
    if len(L) <= 32:
        return np.linalg.inv(L).astype(float, copy=False)
    h = len(L) // 2
    top, bottom = _inverse(L[:h, :h]), _inverse(L[h:, h:])
    return np.block([[top, L[:h, h:]], [-bottom @ L[h:, :h] @ top, bottom]])
