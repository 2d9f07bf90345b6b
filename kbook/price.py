"""Chapter 13: how many examples it takes to learn the kernel, from above and from below.

Throughout, ``R = √B / gamma`` must be at least 1, and ``D = d ln(40 R)``.
"""

import itertools
import math

import numpy as np
from numpy import log, sqrt

from kbook import _rounding as rounding, checks as check
from kbook._formula import Formula, OutsideDomain, bound, needs, total
from kbook.claims import Claim, compare
from kbook.shattering import pseudodimension

__all__ = ["chained_bound", "excess_bound", "masked", "fitted", "necessary"]


def _parts(n: float, d: float, gamma: float, B: float) -> dict[str, float]:
    R = sqrt(B) / gamma
    D = d * log(40 * R)
    return {"one cell": 2 * sqrt((R**2 + D) / n), "choice of cell": sqrt(8 * D / n)}


@bound
def chained_bound(n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """Theorem 13.3: ``(2 √(R² + D) + √(8D) + √(ln(1 / delta) / 2)) / √n``.

    It bounds the error less the ramp loss, for every predictor of a family that is bounded by B
    and has pseudodimension at most d. The domain is ``gamma <= √B``.

    >>> round(chained_bound(10**6, d=10, gamma=0.2), 4)
    0.0395
    """
    parts = {**_parts(n, d, gamma, B), "confidence": sqrt(-log(delta) / (2 * n))}
    return total(parts, needs("γ ≤ √B", gamma, sqrt(B)))


@bound
def excess_bound(n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """Theorem 13.4: `chained_bound`, with ``√(2 ln(2 / delta) / n)`` as its last term.

    A learner that minimises the ramp loss or the margin error on the sample has an error of at
    most this much above the least true margin error in the family. The domain is the same.

    >>> round(excess_bound(10**6, d=10, gamma=0.2), 4)
    0.041
    """
    parts = {**_parts(n, d, gamma, B), "confidence": sqrt(2 * log(2 / delta) / n)}
    return total(parts, needs("γ ≤ √B", gamma, sqrt(B)))


def masked(d: int, b: int, mask: bool = True) -> Claim:
    """Proposition 13.5: ``d`` parameters of ``b`` bits fit any ``d b`` labels, with B = 1.

    The left side is the family's pseudodimension, found by trying all pairs and thresholds.
    Without the ``mask``, the first feature is constant. The search is too long, and refused, if
    ``d b`` is above 6, and with the mask also at ``d = 2, b = 3``.

    The family fits every labelling with the margin ``gamma``. The result also has each kernel's two
    ``features`` of each input, and its Gram matrix among the ``grams``.

    >>> masked(d=1, b=4).left, masked(d=1, b=4, mask=False).left
    (1, 3)
    """
    d, b = check.integer(d, "d", at_least=1), check.integer(b, "b", at_least=1)
    check.within_limit(d * b, 6, "the number of inputs", "lower d or b")
    if mask and (d, b) == (2, 3):
        raise ValueError("with the mask, d = 2 and b = 3 have too many thresholds; lower d or b")
    primes = (p for p in itertools.count(3) if all(p % q for q in range(2, p)))
    p, i = next(p for p in primes if p >= 2**b), np.arange(2**b)
    gamma = 1 / (5 * p)
    sidon = 2 * p * i + i**2 % p if mask else np.zeros(2**b)
    rho = math.sqrt(1 - gamma**2) * np.exp(-sidon / (4 * p**2))
    theta = np.array(list(itertools.product(i, repeat=d))).repeat(b, axis=1)
    bits = (theta >> np.tile(np.arange(b), d)) & 1
    features = np.stack([rho[theta], gamma * (2 * bits - 1)], axis=2)
    # A matrix product could round two equal entries differently, and so tell them apart.
    grams = (features[:, :, None] * features[:, None, :]).sum(axis=3)
    # Only the order of a pair's values matters, and pairs with the same order are one question.
    orders = [np.unique(pair, return_inverse=True)[1] for pair in grams.reshape(len(grams), -1).T]
    return compare(
        left=("the pseudodimension", pseudodimension(np.unique(orders, axis=0).T).dimension),
        right=("d", d),
        broken="" if mask else "The first feature is constant, so it masks nothing.",
        shown={"gamma": gamma},
        kept={"features": features, "grams": grams},
    )


def fitted(d: int, gamma: float, B: float = 1.0) -> int:
    """The M of (13.6): some family of pseudodimension at most d fits any M labels with the margin.

    It is the larger of ``d + floor(R²)`` and ``d floor(log₂(R / 10))``.

    >>> fitted(10, gamma=0.2), fitted(10**6, gamma=1 / 640)
    (35, 6000000)
    """
    d, B = check.integer(d, "d", at_least=1), check.number(B, "B", above=0)
    gamma = check.number(gamma, "gamma", above=0)
    if outside := needs("γ ≤ √B", gamma, math.sqrt(B)):
        raise OutsideDomain(outside)
    R = check.number(math.sqrt(B) / gamma, "√B / gamma", at_most=1e150)
    return max(d + rounding.floor(R**2), d * rounding.floor(math.log2(R / 10)))


def necessary(eps: float, d: int, gamma: float, delta: float = 0.05, B: float = 1.0) -> float:
    """Theorem 13.6: with fewer examples, no learner is sure to come within ``eps`` of the best.

    It is the larger of ``M / (256 eps²)``, with the M of `fitted`, and
    ``ln(1 / (4 delta)) / (5 eps²)``. The domain is ``eps <= 1/8`` and ``delta < 1/7``.

    >>> round(necessary(0.1, d=1000, gamma=0.01))
    4297
    """
    eps = check.number(eps, "eps", at_least=1e-100, at_most=1 / 8)
    delta = check.number(delta, "delta", above=0, below=1 / 7)
    return max(fitted(d, gamma, B) / 256, -math.log(4 * delta) / 5) / eps**2
