"""Chapter 4."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from kbook import bounds
from kbook.scene import signs
from kbook_labs import Array
from kbook_labs.checking import check, exercise, require


def pairs(x: ArrayLike, thresholds: ArrayLike) -> tuple[Array, Array]:
    """The differences of enough pairs to suggest any number, and their thresholds."""
    x = check.vector(x, "x")
    require(5 <= len(x) <= 10, f"x must give 5 to 10 pairs, and it gives {len(x)}.")
    require(np.abs(x).max() <= 1e100, "The check takes differences x of at most 1e100.")
    require(
        len(np.unique(np.abs(x))) == len(x),
        "Two entries of x have the same size, so every kernel has one value on both pairs.",
    )
    return x, check.vector(thresholds, "thresholds", len(x))


def every_pattern(m: int) -> Iterator[Array]:
    return map(np.array, itertools.product((-1.0, 1.0), repeat=m))


def realise(b: Array, values: Array, thresholds: Array, errors: ArrayLike) -> None:
    """Fail unless the values have the pattern ``b``, by more than their rounding errors."""
    gaps = values - thresholds
    tied = np.abs(gaps) <= errors
    require(
        not tied.any(),
        f"For the pattern {signs(b)}, the value on pair {tied.argmax() + 1} is within rounding "
        "of its threshold, and a tie has no sign.",
    )
    require(
        (b * gaps > 0).all(),
        f"Asked for the pattern {signs(b)}, your kernel gives {signs(gaps)}. "
        "A sign is + where the kernel is above its threshold.",
    )


@exercise("4.2")
def cosines(x: ArrayLike, thresholds: ArrayLike, omega: Callable[[Array], float]) -> str:
    x, t = pairs(x, thresholds)
    require(callable(omega), "omega must be a function of the pattern, as in lambda b: 0.5.")
    for b in every_pattern(len(x)):
        angles = x * check.number(omega(b.copy()), "omega(b)", at_least=-1e100, at_most=1e100)
        realise(b, np.cos(angles), t, 1e-14 * (1 + np.abs(angles)))
    return (
        f"Your frequencies give all {2 ** len(x):,} patterns, so the pseudodimension is at least "
        f"{len(x)}. That it is infinite takes your argument for every number of pairs."
    )


@exercise("4.3")
def one_point_or_one_pair(grams: ArrayLike) -> str:
    stack = check.array(grams, "grams")
    require(
        len(stack.shape) != 3 or (len(stack) <= 200 and stack.shape[1] <= 10),
        "The check takes at most 200 grams, on at most 10 points.",
    )
    stack = check.grams(stack)
    norms = np.sqrt(np.abs(stack.diagonal(axis1=1, axis2=2)).max(axis=0))
    tie = (1e-6 if np.asarray(grams).dtype == np.float32 else 1e-12) * np.outer(norms, norms)
    differ = (np.ptp(stack, axis=0) > tie).diagonal()
    require(
        not differ.any(),
        f"Your kernels differ on the sample that is point {differ.argmax() + 1} alone, "
        "so at a small radius the left side is above 1.",
    )
    values = 1 + (np.diff(np.sort(stack, axis=0), axis=0) > tie).sum(axis=0).max()
    require(
        values >= 10,
        f"However small the radius, the right side is at most {values}: no single pair tells more "
        "of your kernels apart, up to rounding. It must reach 10.",
    )
    return (
        f"On your points the left side is 1 at every radius, and the right side reaches {values}. "
        "To grow without limit it needs infinitely many such members."
    )


@exercise("4.6")
def one_more_dimension(extra: ArrayLike, factor: float) -> str:
    extra, factor = check.vector(extra, "extra", 2), check.number(factor, "factor")
    totals = []
    for gamma, given in zip((0.2, 0.02), extra, strict=True):
        ten, eleven = (bounds.sample_size(bounds.theorem2, 1, d=d, gamma=gamma) for d in (10, 11))
        require(given < ten / 2, "extra is the difference of two sample sizes, not one of them.")
        require(
            abs(given - (eleven - ten)) <= 1,
            f"At γ = {gamma}, {given:g} is too {'few' if given < eleven - ten else 'many'}. Find "
            "where the bound reaches 1 at each dimension, with natural logarithms and δ = 0.05.",
        )
        totals.append(ten)
    require(factor != 100, "1/γ² grows by the factor 100, but the logarithms beside it grow too.")
    require(
        abs(factor * totals[0] / totals[1] - 1) <= 0.01,
        "factor is not the sample size at γ = 0.02 divided by that at γ = 0.2.",
    )
    return (
        f"The total grows by a factor of {totals[1] / totals[0]:.0f}, "
        f"and the price of a dimension only by one of {extra[1] / extra[0]:.1f}."
    )
