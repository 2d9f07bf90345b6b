"""Chapter 9."""

import math

import numpy as np
from numpy.typing import ArrayLike

from kbook import bounds, rademacher
from kbook_labs.checking import check, exercise, require


@exercise("9.1")
def thousand_kernels(one: float, convex: float, linear: float) -> str:
    sizes = []
    for name, answer, bound, k in (
        ("one", one, rademacher.convex_bound, 1),
        ("convex", convex, rademacher.convex_bound, 1000),
        ("linear", linear, rademacher.linear_bound, 1000),
    ):
        n = check.number(answer, name, at_least=1)
        sizes.append(bounds.sample_size(bound, 0.1, k=k, gamma=0.2))
        advice = (
            "That is too few. Did you keep the term in δ, with δ = 0.05?"
            if n < sizes[-1]
            else "Fewer examples will do. In (9.1), one kernel has A = 1, and A does not multiply "
            "the term in δ."
        )
        require(
            abs(n - sizes[-1]) <= 500,
            f"At {name} = {n:,.0f} the bound is {bound(n, k, 0.2):.4g}, and not 0.1. {advice}",
        )
    return "The bounds reach 0.1 at {:,}, {:,} and {:,} examples.".format(*sizes)


@exercise("9.2")
def no_logarithm(grams: ArrayLike) -> str:
    stack = check.array(grams, "grams")
    require(stack.ndim == 3, "grams must be a list of Gram matrices, each a list of rows.")
    k, n, _ = stack.shape
    require(2 <= k <= 32, "grams must hold 2 to 32 kernels: with one, every power of k is 1.")
    require(2 <= n <= 10, "grams must be on 2 to 10 points, since all the signs are listed.")
    B = check.grams(stack).max()
    require(B > 0, "Kernels that vanish have no factor: B must be positive.")
    for q in (1.5, 2, 4):
        factor, wanted = n * rademacher.convex_average(stack / B, q).left ** 2, k ** (1 - 1 / q)
        require(
            math.isclose(factor, wanted, rel_tol=1e-9),
            f"At q = {q} your factor nR²/B is {factor:.6g}, and k^(1/p) is {wanted:.6g}. Here B "
            "is the largest diagonal entry. Which kernel has the form nB, whatever the signs?",
        )
    return f"On your {n} points the factor is {k}^(1/p), at each q that was tried: 1.5, 2 and 4."


def _log_tail(n: int, heads: int) -> float:
    """ln of the chance of at least ``heads >= n/2`` heads in n tosses."""
    log_ways = math.lgamma(n + 1) - math.lgamma(heads + 1) - math.lgamma(n - heads + 1)
    # Ten standard deviations on, the terms no longer count.
    later = heads + np.arange(min(n - heads, 5 * math.isqrt(n) + 5), dtype=float)
    return log_ways - n * math.log(2) + math.log1p(np.cumprod((n - later) / (later + 1)).sum())


@exercise("9.5")
def no_constant(n: int, k: float, gamma: float, eps: float) -> str:
    n = check.integer(n, "n", at_least=1, at_most=1e10)
    k = check.integer(k, "k", at_least=1, at_most=1e300)
    gamma, eps = check.number(gamma, "gamma", above=0), check.number(eps, "eps", above=0)
    require(gamma + eps <= 1, "No mean of signs reaches gamma + eps, so no coordinate is lucky.")
    supposed = 5 * (1 / gamma + math.sqrt(math.log(k)) + 1) / math.sqrt(n)
    require(
        supposed < 0.5,
        f"The supposed bound is {supposed:.3g} here, and an estimation error of 1/2 does not "
        "exceed that.",
    )
    log_P = _log_tail(n, math.ceil(round(n * (1 + gamma + eps) / 2, 5)))
    failure = n * math.exp(-math.exp(math.log(k) + log_P + 2 * math.log(eps)) / 3)
    require(
        failure < 0.95,
        f"Too few coordinates are lucky: P is about 10^{log_P / math.log(10):.0f}, so Proposition "
        "9.8 does not give its predictor a probability above 0.05.",
    )
    return (
        f"The supposed bound is {supposed:.3f}, but the estimation error reaches 1/2 with "
        f"probability at least {min(math.floor(1000 * (1 - failure)), 999) / 1000}. That refutes "
        "C = 5; every other C is left to your proof."
    )
