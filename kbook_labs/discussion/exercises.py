"""Chapter 6."""

import math

import numpy as np
from numpy.typing import ArrayLike

from kbook import predictors, rademacher
from kbook_labs.checking import check, exercise, require
from kbook_labs.families.exercises import convex
from kbook_labs.pseudodimension.exercises import every_pattern


@exercise("6.1")
def sharing_the_norm(suprema: ArrayLike) -> str:
    a = np.array([3.0, 1.0])
    free = a / np.linalg.norm(a)
    for gamma, given in zip((1, 0.8, 0.5), check.vector(suprema, "suprema", 3), strict=True):
        large = min(free[0], gamma)  # the large cell fills first, and the other gets the rest
        best = a @ [large, min(math.sqrt(1 - large**2), gamma)]
        if abs(given - best) <= 0.005:
            continue
        for mistake, why in (
            (best / a.sum(), "(6.4) is a sum over the points, and you have their mean"),
            (a @ free, "you have the supremum without clipping"),
            (a @ free.clip(max=gamma), "the norm that a full cell cannot use can go to the other"),
            (a.sum() * gamma, "a weight vector of norm 1 cannot fill both cells"),
        ):
            require(abs(given - mistake) > 0.005, f"At γ = {gamma}, {why}.")
        reached = "a predictor scores more than" if given < best else "no predictor scores"
        raise ValueError(f"At γ = {gamma}, {reached} {given:g}.")
    return "All three agree with (6.4): first no cell is full, then one, then both."


@exercise("6.2")
def what_clipping_changes(gamma: float, margins: ArrayLike) -> str:
    gamma, f = check.number(gamma, "gamma", above=0), check.vector(margins, "margins")
    y = np.ones(len(f))
    before, after = (predictors.hinge(g, y, gamma) for g in (f, f.clip(-gamma, gamma)))
    require(
        not math.isclose(before, after),
        f"The hinge loss is {before:.3g} both before and after clipping at γ. "
        "Which margins does clipping move, and which of those have any loss?",
    )
    error, halved = (
        predictors.margin_error(g, y, gamma) for g in (f, f.clip(-gamma / 2, gamma / 2))
    )
    require(
        error != halved,
        "The hinge loss changes. But all your points miss the margin already, "
        "so clipping at γ/2 leaves the margin error as it is.",
    )
    return (
        f"Clipping at γ takes the hinge loss from {before:.3g} to {after:.3g}, "
        f"and clipping at γ/2 takes the margin error from {error:.3g} to {halved:.3g}."
    )


@exercise("6.3")
def hull(base: ArrayLike, gamma: float, weights: ArrayLike) -> str:
    stack = check.array(base, "base")
    require(
        stack.shape in [(n, n, n) for n in range(2, 9)],
        "base must be a list of n Gram matrices on n points, with n from 2 to 8.",
    )
    stack, n = check.grams(stack, "base"), len(stack)
    dust = 1e-14 * stack.max(axis=(1, 2), keepdims=True)
    stack = np.where(np.abs(stack) > dust, stack, 0)  # rounding would hide cells
    mixture = np.tensordot(convex(weights, "weights", n), stack, 1)
    apart, mixed = (rademacher.clipping(grams, gamma) for grams in (stack, [mixture]))
    require(apart.left > 0, "The base kernels have the average 0, so there is no ratio.")
    require(
        mixed.upper >= (1 - 1e-4) * n * apart.left,
        f"The clipped average of your mixture is at most {mixed.upper / apart.left:.5g} times that "
        f"of the base kernels, and it must be {n} times. The base kernels must score little after "
        "clipping, while the mixture still reaches γ.",
    )
    require(
        mixed.left >= (1 - 1e-4) * n * apart.upper,
        f"The check cannot confirm a ratio of {n}: it finds a clipped average exactly only for "
        "kernels with cells. Look among those.",
    )
    return f"For n = {n}, clipping leaves your mixture {n} times the average of the base kernels."


@exercise("6.6")
def one_feature(average: float) -> str:
    given = check.number(average, "average")
    v, gamma = np.array([1, 0.6, 0.3, 0.3, 0.2, 0.1]), 0.1
    f = np.outer(np.r_[1, gamma / v].clip(max=1), v).clip(max=gamma)
    scores = np.abs(np.array(list(every_pattern(len(v)))) @ f.T) / len(v)
    exact, found = scores.max(axis=1).mean(), rademacher.clipping([np.outer(v, v)], gamma)
    if abs(given - exact) <= 5e-5:
        return f"It lies between the local search's {found.left:.4f} and {found.upper:.4f}."
    for mistake, why in (
        (found.left, "That is what the local search finds, and it can stop at a false peak."),
        (found.upper, "That is only the upper bound of rademacher.clipping."),
        (scores[:, 0].mean(), "That tries only w = ±1, but the best weight can lie between."),
        (exact * len(v), "A Rademacher average divides the score by n."),
    ):
        require(abs(given - mistake) > 5e-5, why)
    raise ValueError(
        f"The average is {'above' if given < exact else 'below'} {given:g}, to four decimals. "
        "Take the best weight for each vector of signs, and then the mean."
    )
