"""Chapter 13."""

import numpy as np
from numpy.typing import ArrayLike

from kbook import bounds, price, shattering
from kbook_labs.checking import check, exercise, require


@exercise("13.1")
def price_of_not_knowing(one: float, thirty: float) -> str:
    for name, answer, d in (("one", one, 1), ("thirty", thirty, 30)):
        n = check.number(answer, name, at_least=1)
        needed = bounds.sample_size(price.excess_bound, 0.05, d=d, gamma=0.2)
        value = price.excess_bound(n, d, 0.2)
        require(abs(n - needed) <= 1000, f"At d = {d} and n = {n:,.0f}, (13.5) is {value:.5f}.")
    return "At both sizes, (13.5) is 0.05."


@exercise("13.2")
def leaky_mask(rho: ArrayLike) -> str:
    first = check.array(rho, "rho")
    require(first.shape == (8,), "Give eight numbers, one for each θ.")
    require(len(set(first)) == 8, "The eight values must be distinct.")
    require(first.min() >= 0 and first.max() <= 0.99, "Each value must lie in [0, 0.99].")
    bits = 2 * (np.arange(8)[:, None] >> np.arange(3) & 1) - 1
    i, j = np.triu_indices(3)
    values = first[:, None] ** 2 + 0.1**2 * bits[:, i] * bits[:, j]
    dimension = shattering.pseudodimension(values).dimension
    require(dimension >= 2, "No two pairs are shattered: this mask still hides the bits.")
    return f"The bits show through: the pseudodimension is {dimension}."
