"""The learning problem, and bounds on its optimum from feasible primal and dual points."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbook.checks import Array

EPS = float(np.finfo(float).eps)

#: A loss below this share of ``gamma`` counts as that share in the gap's denominator.
LOSS_FLOOR = 1e-6


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise ``sum(cost * hinge)`` over predictors and convex combinations of ``grams``.

    With ``gamma`` the hinge is at that margin, the norm is at most 1 and the costs sum to 1.
    Without, the hinge is at margin 1 and half the squared norm is added.
    """

    grams: Array
    y: Array
    cost: Array
    gamma: float | None
    bias: bool

    @property
    def margin(self) -> float:
        return self.gamma or 1.0

    @cached_property
    def diagonals(self) -> Array:
        return np.maximum(self.grams.diagonal(axis1=1, axis2=2), 0)

    @cached_property
    def unit(self) -> float:
        """The largest kernel value, or 1 if all are zero."""
        return float(self.diagonals.max()) or 1.0

    def products(self, coef: Array) -> Array:
        """``K_j @ coef`` for every kernel, in one pass over the stack."""
        if self.grams.flags.c_contiguous:
            return (self.grams.reshape(-1, len(coef)) @ coef).reshape(-1, len(coef))
        return self.grams @ coef

    def combine(self, weights: Array) -> Array:
        """The Gram matrix of a combination."""
        if self.grams.flags.c_contiguous:
            return (weights @ self.grams.reshape(len(weights), -1)).reshape(self.grams.shape[1:])
        return np.einsum("j,jil->il", weights, self.grams)


class Bounds:
    """The best primal point and the best dual point offered so far. Both start at zero."""

    def __init__(self, problem: Problem) -> None:
        k, n, _ = problem.grams.shape
        self.problem = problem
        self.weights, self.coef, self.intercept = np.full(k, 1 / k), np.zeros(n), 0.0
        self.margins, self.upper = np.zeros(n), problem.margin * float(problem.cost.sum())
        self.dual, self.lower = np.zeros(n), 0.0

    @property
    def gap(self) -> float:
        floor = LOSS_FLOOR * (self.problem.gamma or 0.0)
        return max(self.upper - self.lower, 0.0) / max(self.upper, floor)

    def offer_primal(self, weights: Array, coef: Array, intercept: float, values: Array) -> None:
        """Try feasible multiples of a predictor, given ``values = K_weights @ coef``."""
        p = self.problem
        square = max(float(coef @ values), 0.0)
        lengths = np.sqrt(weights @ p.diagonals)
        size = float(np.abs(coef) @ lengths)  # the norm, were nothing to cancel
        if p.gamma is None:
            # Where C is huge, a margin that rounds to just under 1 would swamp the objective.
            margins = p.y * (values + intercept)
            short = margins[margins > 1 - 1e-3].min(initial=1.0)
            kept, moved = 1.0, (1 + 4 * EPS * (size * lengths.max() + abs(intercept))) / short
        else:
            moved = 1 / math.sqrt(square + 4 * EPS * size**2) if size else 1.0
            kept = min(moved, 1.0)
        # Rounding in the values is charged as loss, or it would be mistaken for a better fit.
        noise = EPS * float(np.linalg.norm(coef * lengths)) * lengths
        for scale, b in (kept, intercept), (moved, moved * intercept):
            margins = p.y * (scale * values + b)
            value = float(p.cost @ np.maximum(p.margin - margins + scale * noise, 0))
            if p.gamma is None:
                value += scale**2 * square / 2
            if value < self.upper or value == 0:
                self.upper, self.margins = value, margins
                self.weights, self.coef, self.intercept = weights, scale * coef, float(b)

    def offer_dual(self, a: Array, squares: Array) -> None:
        """Try a feasible dual point, given ``squares[j] = (y * a) @ K_j @ (y * a)``."""
        p = self.problem
        square = max(float(squares.max()), 0.0)
        value = p.margin * float(a.sum()) - (math.sqrt(square) if p.gamma else square / 2)
        if value > self.lower:
            self.lower, self.dual = value, a


def feasible(problem: Problem, a: Array) -> Array:
    """Clip ``a`` to the dual's box and, with a bias, shrink the heavier class to match."""
    a = np.minimum(a, problem.cost)
    if problem.bias:
        plus = problem.y > 0
        positive, negative = a @ plus, a @ ~plus
        if positive != negative:
            a[plus == (positive > negative)] *= min(positive, negative) / max(positive, negative)
    return a
