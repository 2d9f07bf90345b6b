"""Chapter 11."""

import math

import numpy as np
from numpy.typing import ArrayLike

from kbook import shattering
from kbook_labs.checking import check, exercise, require
from kbook_labs.families.exercises import entries, members


@exercise("11.1")
def log_scale(lipschitz: float, size: int) -> str:
    C, size = check.number(lipschitz, "lipschitz", above=0), check.integer(size, "size")
    u = np.linspace(0, 5, 5001)
    steepest = float((u * np.exp(-u)).max())
    require(steepest - 5e-4 < C, f"Some kernel value changes faster than lipschitz = {C:.4g}.")
    require(steepest + 5e-4 > C, f"lipschitz = {C:.4g} is valid, but a smaller constant is too.")
    needed = math.ceil(steepest * 20 / 0.02)
    require(abs(size - 2 * needed) > 1, "For size, mind that a centre serves both of its sides.")
    require(size == needed, f"With that constant, (11.3) does not give size = {size}.")
    return f"The steepest slope is {steepest:.3f}, and the grid has {size} centres."


@exercise("11.3")
def sum_of_chains(first: ArrayLike, second: ArrayLike, thresholds: ArrayLike) -> str:
    first, second = members(first, "first"), members(second, "second")
    require(first.shape[1] == second.shape[1], "first and second must be on the same points.")
    n = first.shape[1]
    t = check.vector(thresholds, "thresholds", n)
    require(n >= 4, f"first and second are on {n} points, and four pairs (x, x) take four.")
    for name, stack in ("first", first), ("second", second):
        d = shattering.pseudodimension(entries(stack)).dimension
        require(d <= 1, f"The pseudodimension of {name} is {d}, and it must be at most 1.")
    sums = (first[:, None] + second).diagonal(axis1=2, axis2=3).reshape(-1, n)
    found = shattering.patterns(sums, t)
    require(found.shattered, f"At your thresholds the sums give {found}.")
    return f"Each family shatters at most one pair, and their sums shatter {n}."
