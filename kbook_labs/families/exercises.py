"""Chapter 5."""

import itertools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kbook import shattering
from kbook_labs import Array
from kbook_labs.checking import check, exercise, require
from kbook_labs.pseudodimension.exercises import every_pattern, pairs, realise


def convex(value: ArrayLike, name: str, size: int) -> Array:
    """The weights of a convex combination, rid of rounding."""
    w = check.vector(value, name, size)
    require(w.min() >= -1e-12, f"{name} holds {w.min():.3g}, but a convex weight is not negative.")
    require(abs(w.sum() - 1) <= 1e-6, f"{name} must add up to 1, not to {w.sum():.7g}.")
    return np.asarray(w.clip(0) / w.clip(0).sum())


def _first_gain(k: int, log: Callable[[float], float]) -> int:
    return next(l for l in itertools.count(k) if k * l * log(8 * math.e * k * l) < l * (l + 1) / 2)


@exercise("5.2")
def low_rank_pays(rank_one: int, rank_two: int) -> str:
    for k, name, given in (1, "rank_one", rank_one), (2, "rank_two", rank_two):
        size, first = check.integer(given, name, at_least=k), _first_gain(k, math.log2)
        require(size != _first_gain(k, math.log), f"For {name}, mind that Lemma 11 has base 2.")
        require(size >= first, f"At rank {k} and ℓ = {size}, Lemma 9 still has the smaller bound.")
        require(size == first, f"At rank {k} Lemma 11 wins at ℓ = {size}, but at a smaller ℓ too.")
    return "Lemma 11 has the smaller bound at both of your sizes, and at none below them."


def members(value: ArrayLike, name: str) -> Array:
    stack = check.array(value, name)
    require(stack.ndim == 3, f"{name} must be a list of Gram matrices.")
    require(
        len(stack) <= 32 and stack.shape[1] <= 6,
        f"{name} is too large to check: the limit is 32 kernels on 6 points.",
    )
    return check.grams(stack, name)


def entries(stack: Array) -> Array:
    """A row for each Gram matrix and a column for each pair. Rounding tells no kernels apart."""
    i, j = np.triu_indices(stack.shape[1])
    return np.asarray(stack[:, i, j] / (np.abs(stack).max() or 1)).round(12)


@exercise("5.4")
def union(first: ArrayLike, second: ArrayLike) -> str:
    first, second = members(first, "first"), members(second, "second")
    require(first.shape[1] == second.shape[1], "first and second must be on the same points.")
    table = entries(np.r_[first, second])
    check.within_limit(
        sum(len(np.unique(column)) - 1 for column in table.T),
        64,
        "The thresholds to try",
        "let the entries take fewer different values",
    )
    d1, d2, both = (
        shattering.pseudodimension(part).dimension
        for part in (table[: len(first)], table[len(first) :], table)
    )
    found = f"The pseudodimensions are {d1} and {d2}, and that of the union is {both}"
    require(min(d1, d2) >= 1, f"{found}. Each family must have at least 1.")
    require(both > d1 + d2, f"{found}, which is not above their sum.")
    return f"{found}. That it can be no larger is left to your proof."


@exercise("5.5")
def mixtures(
    x: ArrayLike, lambdas: ArrayLike, thresholds: ArrayLike, weights: Callable[[Array], ArrayLike]
) -> str:
    x, t = pairs(x, thresholds)
    lambdas = check.vector(lambdas, "lambdas")
    require(len(lambdas) <= 1000, "The check takes at most 1,000 lambdas.")
    require(lambdas.min() >= 0, "lambdas must not be negative, or they give no Gaussian kernels.")
    require(
        len(lambdas) > len(x),
        f"By Proposition 5.1, mixtures of {len(lambdas)} lambdas cannot shatter {len(x)} pairs.",
    )
    require(callable(weights), "weights must be a function of the pattern, as in lambda b: [1, 0].")
    V = np.exp(-np.outer(x**2, lambdas))
    for b in every_pattern(len(x)):
        values = V @ convex(weights(b.copy()), "weights(b)", len(lambdas))
        realise(b, values, t, 1e-13 * values)
    return (
        f"Your mixtures give all {2 ** len(x):,} patterns, so the pseudodimension is at least "
        f"{len(x)}. That it is infinite takes your argument for every number of pairs."
    )
