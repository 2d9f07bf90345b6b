"""Bounds on the estimation error: a finite union, equation (10) and Theorem 2."""

import math
from collections.abc import Mapping

from kbook import _checks as check
from kbook.bounds._covering import log_sauer
from kbook.bounds._formula import (
    Formula,
    at_most,
    bound,
    count,
    dimension,
    log_of_base,
    log_ratio,
    positive,
    surprise,
    total,
)


def _under_the_root(n: float, parts: Mapping[str, float], outside: str = "") -> Formula:
    radicand = total(parts).value / n * 8
    return Formula(math.sqrt(radicand) if radicand >= 0 else math.nan, parts, outside)


@bound
def finite_union(n: float, N: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """Section 1.4 with constants: ``2 √(B/n) / gamma + √(ln(N / delta) / (2n))`` for N kernels.

    >>> round(finite_union(10_000, N=100, gamma=0.2), 4)
    0.1195
    """
    n, N, gamma, B = count(n), count(N, "N"), positive(gamma, "gamma"), positive(B, "B")
    union = math.sqrt((math.log(N) + surprise(delta)) / 2 / n)
    return total({"margin": 2 * math.sqrt(B / n) / gamma, "union": union})


@bound
def covering(n: float, log_cover: float, delta: float = 0.05) -> Formula:
    """Equation (10): ``√(8 (1 + log_cover + ln(1 / delta)) / n)``.

    ``log_cover`` is the natural logarithm of ``N_2n(F, eps)``, for a radius below ``gamma / 2``.

    >>> round(covering(10_000, log_cover=0), 3)
    0.057
    """
    log_cover = check.number(log_cover, "log_cover", at_least=0)
    parts = {"constant": 1.0, "cover": log_cover, "confidence": surprise(delta)}
    return _under_the_root(count(n), parts)


@bound
def theorem2(
    n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0, base: float = math.e
) -> Formula:
    """Theorem 2: with probability ``1 - delta``, no estimation error exceeds this number.

    It is ``√(8 (2 + kernel + margin + log(1 / delta)) / n)``, with these `terms`:

    - ``kernel = d log(128 e n³ B / (gamma² d))`` is the price of choosing the kernel.
    - ``margin = 256 (B / gamma²) log(gamma e n / (8 √B)) log(128 n B / gamma²)`` is paid for one
      kernel too.

    Parameters
    ----------
    n
        The sample size, at least ``8 e ** (1/16) √B / (e gamma)``.
    d
        The pseudodimension of the family or an upper bound on it, at most ``128 n³ B / gamma²``.
    gamma
        The margin, at most ``√B`` and fixed before the sample is drawn.
    delta
        The probability of failure.
    B
        A bound on ``K(x, x)`` over the whole family.
    base
        The base of every logarithm, 2 or e. The theorem holds in both.

    Examples
    --------
    >>> round(theorem2(10**9, d=10, gamma=0.2), 4)
    0.1631
    """
    n, d, gamma, B = count(n), dimension(d), positive(gamma, "gamma"), positive(B, "B")
    unit, ratio, log_n = log_of_base(base), log_ratio(B, gamma), math.log(n)
    first, second = 1 + log_n - math.log(8) - ratio, math.log(128) + log_n + 2 * ratio
    hardness = B / gamma / gamma
    parts = {
        "constant": 2.0,
        "kernel": log_sauer(second + 2 * log_n, d) / unit,
        "margin": 256 * hardness * (first / unit) * (second / unit),
        "confidence": surprise(delta) / unit,
    }
    least = 8 * math.exp(1 / 16) * math.sqrt(B) / (math.e * gamma)
    outside = (
        at_most("γ", gamma, "√B", math.sqrt(B))
        or at_most("8e^(1/16)·√B/(eγ)", least, "n", n)
        or at_most("d", d, "128n³B/γ²", 128 * n * n * n * hardness)
    )
    return _under_the_root(n, parts, outside)
