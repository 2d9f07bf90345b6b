"""Chapter 10: bounds on the true error of one trained classifier.

Each function is one statement's formula, and `kbook.learn.certify` applies them to a table. A bound
fails with probability at most ``delta``, and is rounded up. ``n`` may be up to a million.
"""

import functools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kbook import checks as check
from kbook._formula import argument
from kbook.checks import Array
from kbook.claims import Claim, compare

__all__ = ["picks_bound", "binomial_bound", "change_of_measure", "moment", "pac_bayes_bound"]
__all__ += ["gaussian_bound", "weight_price", "kl", "normal_cdf"]


def picks_bound(k: int, n: int, delta: float = 0.05) -> float:
    """Theorem 10.0: the bound on the true error after ``k`` picks among ``n`` rows.

    It is the ε at which Ψ of (10.0) reaches ``1 / delta``, and 1 if every row was picked.

    >>> round(picks_bound(0, 100), 4), round(picks_bound(10, 304), 4)
    (0.0439, 0.0703)
    """
    n, delta = _rows(n), argument("delta", delta)
    k = check.integer(k, "k", at_most=n)
    j = np.arange(1, n - k + 1)
    log_ratio = np.log1p(-k / (n - j + 1)).cumsum()  # of C(n - k, j) to C(n, j)

    def log_psi(epsilon: float) -> float:
        return float(np.logaddexp.reduce(log_ratio - j * math.log1p(-epsilon))) - math.log(n)

    return _largest(lambda epsilon: log_psi(epsilon) <= -math.log(delta), k / n)


def binomial_bound(errors: int, n: int, delta: float = 0.05) -> float:
    """Proposition 10.1: the bound (10.1) on a classifier with ``errors`` in ``n`` held-out rows.

    >>> round(binomial_bound(0, 100), 4)
    0.0295
    """
    n, delta = _rows(n), argument("delta", delta)
    m = check.integer(errors, "errors", at_most=n)
    return _largest(lambda p: binomial_law(n, p)[: m + 1].sum() >= delta, 1 if m == n else 0)


def change_of_measure(P: ArrayLike, Q: ArrayLike, h: ArrayLike) -> Claim:
    """Proposition 10.2, for a prior ``P``, a posterior ``Q`` and scores ``h`` of some rules.

    The divergence is infinite if ``Q`` weighs a rule that ``P`` does not.

    >>> change_of_measure([0.5, 0.5], [0.25, 0.75], np.log([1, 3])).verdict.value
    'tight'
    """
    given, h = (P, Q, h), check.vector(h, "h")
    P, Q = check.weights(P, len(h), "P"), check.weights(Q, len(h), "Q")
    with np.errstate(divide="ignore"):
        KL = Q[Q > 0] @ (np.log(Q[Q > 0]) - np.log(P[Q > 0]))
        log_mean = np.logaddexp.reduce(np.log(P) + h)
    return compare(
        left=("mean score under Q", Q @ h),
        right=("KL + ln E exp(h)", KL + log_mean),
        given=given,
        scale=1.0,
    )


@functools.lru_cache(maxsize=16)
def moment(n: int) -> float:
    """Proposition 10.3: ξ(n) of (10.3), the mean of ``exp(n kl)`` over ``n`` tosses of any coin.

    >>> round(moment(2), 9)
    2.5
    """
    n = _rows(n)
    return float(binomial_law(n, np.arange(n + 1) / n).sum())


def pac_bayes_bound(loss: float, divergence: float, n: int, delta: float = 0.05) -> float:
    """Theorem 10.4: the bound on a posterior's true loss, from its ``loss`` on ``n`` rows.

    >>> round(pac_bayes_bound(0.05, 3.0, 200), 3)
    0.142
    """
    q = check.number(loss, "loss", at_least=0, at_most=1)
    KL = check.number(divergence, "divergence", at_least=0)
    budget = (KL + math.log(moment(n)) - math.log(argument("delta", delta))) / n
    return _largest(lambda p: kl(q, p) <= budget, q)


def gaussian_bound(
    margins: ArrayLike, norm: float, c: float, theta: float, delta: float = 0.05
) -> float:
    """Theorem 10.7, which joins Propositions 10.5 and 10.6: the bound (10.7), not clipped at 1.

    ``margins`` holds ``y f(x) / σ(x)`` for each counted row, and ``norm`` is that of v. The scale
    ``c`` and the threshold ``theta``, from -30 to 30, must be fixed without those rows.

    >>> round(gaussian_bound(np.ones(200), 1.0, c=4.0, theta=1.5), 3)
    0.095
    """
    margins = check.vector(margins, "margins")
    norm = check.number(norm, "norm", at_least=0, at_most=1e50)
    c = check.number(c, "c", above=0, at_most=1e100)
    theta = check.number(theta, "theta", at_least=-30, at_most=30)
    q = normal_cdf(theta - c * margins).mean()
    return pac_bayes_bound(q, (c * norm) ** 2 / 2, len(margins), delta) / float(normal_cdf(theta))


def weight_price(k: int, s: int, t: int) -> float:
    """Proposition 10.8: the price (10.8) of ``s`` weights among ``k``, in units of ``1 / (s 2^t)``.

    A single kernel has no weights to choose, and costs nothing.

    >>> round(weight_price(64, 3, 1), 1)
    17.2
    """
    k, t = check.integer(k, "k", at_least=1, at_most=1e18), check.integer(t, "t", at_most=60)
    s = check.integer(s, "s", at_least=1, at_most=min(k, 2000))
    ways = math.comb(k, s) * math.comb(s * 2**t - 1, s - 1)
    return math.log(s * (s + 1) * (t + 1) * (t + 2) * ways) if k > 1 else 0.0


def kl(q: float, p: float) -> float:
    """The relative entropy of a coin of bias ``q`` from one of bias ``0 < p < 1``."""
    if not (0 <= q <= 1 and 0 < p < 1):
        raise ValueError(f"kl needs 0 ≤ q ≤ 1 and 0 < p < 1, not q = {q} and p = {p}")
    heads = q * math.log(q / p) if q > 0 else 0.0
    tails = (1 - q) * math.log((1 - q) / (1 - p)) if q < 1 else 0.0
    return heads + tails


def normal_cdf(t: ArrayLike) -> Array:
    """Φ, the distribution function of a standard normal, at each entry of ``t``."""
    return np.asarray(np.vectorize(math.erfc, [float])(-check.array(t, "t") / math.sqrt(2)) / 2)


def _largest(allowed: Callable[[float], object], low: float) -> float:
    """The end of the interval from ``low`` on which ``allowed`` holds, rounded up, at most 1."""
    high = 1.0
    while high - low > 2**-40:
        middle = (low + high) / 2
        low, high = (middle, high) if allowed(middle) else (low, middle)
    return high


def _rows(n: int) -> int:
    return check.integer(n, "n", at_least=1, at_most=1_000_000)


@functools.lru_cache(maxsize=16)
def _log_choose(n: int) -> Array:
    """The logarithms of the numbers of ways to choose 0, 1, ..., n things out of n."""
    log_factorial = np.array([math.lgamma(m + 1) for m in range(n + 1)])
    return np.asarray(log_factorial[-1] - log_factorial - log_factorial[::-1])


def binomial_law(n: int, p: float | Array) -> Array:
    """The chances of 0, 1, ..., n successes. An array ``p`` gives each count its own rate.

    >>> binomial_law(2, 0.5).round(9).tolist()
    [0.25, 0.5, 0.25]
    """
    m = np.arange(n + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        hits = np.where(m > 0, m * np.log(p), 0)
        misses = np.where(m < n, (n - m) * np.log1p(-p), 0)
    return np.asarray(np.exp(_log_choose(n) + hits + misses))
