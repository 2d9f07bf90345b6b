"""Every bound of the paper as a function of numbers, with its terms, its domain and its inverse.

Each bound returns a float, never clipped at 1, and raises ``ValueError`` outside the domain on
which it is proved. A function named ``log_...`` returns a natural logarithm. The symbols are:

- ``n``, the sample size. Like every count here it may be any real from 1 up, to draw a curve.
- ``d``, the pseudodimension of the family or an upper bound on it. At 0 the family is one kernel.
- ``gamma``, the margin, fixed before the sample is drawn, and ``eps``, the radius of a net.
- ``delta``, the probability of failure, and ``B``, a bound on ``K(x, x)`` over the whole family.

The source goes on from ``covers/proof.py``, which builds the nets: it counts them, as far as
`theorem2`. Then come the earlier bounds, and the book's own from chapters 8, 9 and 12.
`terms` takes a bound apart, `sample_size` solves it for n, and `as_printed` evaluates the paper's
formula even where it is false.
"""

import functools
import math
from collections.abc import Mapping
from math import e

from kbook import _rounding as rounding, checks as check
from kbook._formula import Formula, as_printed, bound, first, needs, sample_size, terms, total

__all__ = [
    "theorem2", "terms", "sample_size", "as_printed", "finite_union", "covering",
    "log_predictor_cover", "log_lemma_a", "log_theorem1", "log_function_cover", "log_lemma3",
    "lanckriet", "lanckriet_trace", "lanckriet_spectral", "lanckriet_convex", "sharper", "repaired",
    "with_bias", "lipschitz_loss", "on_average", "fast_rate", "transductive", "multitask",
]  # fmt: skip


def log(x: float) -> float:
    """The natural logarithm, and -∞ where x has underflowed, which `total` then reports."""
    return math.log(x) if x else -math.inf


def sqrt(x: float) -> float:
    """The square root, and NaN for a negative x, which only arises outside a bound's domain."""
    return math.sqrt(x) if x >= 0 else math.nan


def _log_sauer(d: float, n: float, power: int, factor: float, limit: str) -> tuple[float, str]:
    """``L = d ln(eM/d)``, which bounds the sign patterns at ``M = factor n ** power`` thresholds.

    With it comes the complaint if d is above M, whose name is ``limit``. M itself may overflow.
    """
    L = d * (1 + log(factor) + power * log(n) - log(d)) if d else 0.0
    return L, needs(f"d ≤ {limit}", d, math.prod([n] * power, start=factor))


def _under_the_root(n: float, parts: Mapping[str, float], outside: str = "") -> Formula:
    """``√(8 Σ parts / n)``, which is the shape of (10)."""
    inside = total(parts, outside)
    return Formula(sqrt(inside.value / n * 8), inside.terms, outside)


def _over_root(n: float, outside: str, **parts: float) -> Formula:
    """``Σ parts / √n``."""
    return total({name: part / sqrt(n) for name, part in parts.items()}, outside)


def _unit(base: float) -> float:
    """What turns a natural logarithm into one to this base. The paper leaves the base open."""
    if base not in (2, e):
        raise ValueError(f"base must be 2 or math.e, not {base}")
    return 1 / math.log(base)


@bound
def covering(n: float, log_cover: float, delta: float = 0.05) -> Formula:
    """Equation (10): ``√(8 (1 + log_cover + ln(1 / delta)) / n)``.

    ``log_cover`` is the natural logarithm of ``N_2n(F, eps)``, for a radius below ``gamma / 2``.

    >>> round(covering(10_000, log_cover=0), 3)
    0.057
    """
    return _under_the_root(n, {"constant": 1, "cover": log_cover, "confidence": -log(delta)})


@bound
def log_predictor_cover(n: float, eps: float, B: float = 1.0) -> Formula:
    """Equation (11): ``N_n(F_K, eps) <= 2 (4nB/eps²) ** (16 B/eps² log2(eps e n / (4 √B)))``.

    Lemma A proves it for ``eps <= √B`` and ``eps e n / (4 √B) >= 2 ** (1/16)``.

    >>> round(log_predictor_cover(1000, 0.1))
    125620
    """
    exponent = 16 * B / eps / eps * log(eps * e * n / (4 * sqrt(B))) / log(2)
    return total(
        {"constant": log(2), "margin": exponent * (log(n) + log(4 * B / eps / eps))},
        needs("ε ≤ √B", eps, sqrt(B))
        or needs("4·2^(1/16)·√B/(eε) ≤ n", 4 * 2 ** (1 / 16) * sqrt(B) / (e * eps), n),
    )


@bound
def log_lemma_a(n: float, eps: float, B: float = 1.0) -> Formula:
    """Lemma A: ``N_n(F_K, eps) <= (2n + 1) ** floor(B / eps²)``, with no side condition.

    >>> round(log_lemma_a(1000, 0.1))
    760
    """
    steps = B / eps / eps * (1 + rounding.TIE) // 1  # so that 1 / 0.1² counts as 100
    return total({"margin": steps * log(2 * n + 1)})


@bound
def log_theorem1(
    n: float, eps: float, log_kernel_cover: float, B: float = 1.0, base: float = e
) -> Formula:
    """Theorem 1: ``N_n(F, eps) <= 2 N (16nB/eps²) ** (64 B/eps² log(eps e n / (8 √B)))``.

    ``log_kernel_cover`` is ``ln N``, for the kernel covering number N at radius ``eps² / (4n)``.
    ``base`` (2 or e) is that of the logarithm in the exponent. The domain is ``eps <= √B`` and
    ``eps e n / (8 √B) >= e ** (1/16)``.

    >>> round(log_theorem1(1000, 0.2, log_kernel_cover=50))
    87123
    """
    exponent = 64 * B / eps / eps * log(eps * e * n / (8 * sqrt(B))) * _unit(base)
    margin = exponent * (log(n) + log(16 * B / eps / eps))
    return total(
        {"constant": log(2), "kernel": log_kernel_cover, "margin": margin},
        needs("ε ≤ √B", eps, sqrt(B))
        or needs("8e^(1/16)·√B/(eε) ≤ n", 8 * e ** (1 / 16) * sqrt(B) / (e * eps), n),
    )


@bound
def log_function_cover(n: float, eps: float, d: float, B: float = 1.0) -> Formula:
    """Equation (20), repaired: ``N_n(G, eps) <= (2 e n B / (eps d)) ** d``.

    G has values in ``[-B, B]`` and pseudodimension at most d. The domain is ``d <= 2nB / eps``.
    The paper's version, which `as_printed` gives, lacks the factor 2 and is false.

    >>> round(math.exp(log_function_cover(10, 0.5, 1)), 2)
    108.73
    """
    kernel, outside = _log_sauer(d, n, 1, 2 * B / eps, "2nB/ε")
    return total({"kernel": kernel}, outside, total({"kernel": kernel - d * log(2)}, outside))


@bound
def log_lemma3(n: float, eps: float, d: float, B: float = 1.0) -> Formula:
    """Lemma 3: ``N_n^D(family, eps) <= (e n² B / (eps d)) ** d``, for ``d <= n² B / eps``.

    >>> round(math.exp(log_lemma3(10, 0.5, 1)), 2)
    543.66
    """
    kernel, outside = _log_sauer(d, n, 2, B / eps, "n²B/ε")
    return total({"kernel": kernel}, outside)


@bound
def theorem2(
    n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0, base: float = e
) -> Formula:
    """Theorem 2: with probability ``1 - delta``, no estimation error exceeds this number.

    It is ``√(8 (2 + kernel + margin + log(1 / delta)) / n)``, with these `terms`:

    - ``kernel = d log(128 e n³ B / (gamma² d))`` is the price of choosing the kernel.
    - ``margin = 256 (B / gamma²) log(gamma e n / (8 √B)) log(128 n B / gamma²)`` is paid for one
      kernel too.

    That is (10) with Theorem 1 and Lemma 3, on 2n points at the radius ``gamma / 2``. The domain
    is ``gamma <= √B``, ``n >= 8 e ** (1/16) √B / (e gamma)`` and ``d <= 128 n³ B / gamma²``. The
    ``base`` of every logarithm may be 2 or e, and the theorem holds in both.

    >>> round(theorem2(10**9, d=10, gamma=0.2), 4)
    0.1631
    """
    ratio = B / gamma / gamma
    kernel = d * (log(128 * e * ratio / d) + 3 * log(n)) if d else 0.0  # n³ itself may overflow
    margin = 256 * ratio * log(gamma * e * n / (8 * sqrt(B))) * (log(128 * ratio) + log(n))
    outside = (
        needs("γ ≤ √B", gamma, sqrt(B))
        or needs("8e^(1/16)·√B/(eγ) ≤ n", 8 * e ** (1 / 16) * sqrt(B) / (e * gamma), n)
        or needs("d ≤ 128n³B/γ²", d, 128 * ratio * n * n * n)
    )
    u = _unit(base)  # a factor for each logarithm
    parts = {"constant": 2, "kernel": u * kernel, "margin": u * u * margin}
    return _under_the_root(n, parts | {"confidence": -u * log(delta)}, outside)


# Earlier bounds. Those of Lanckriet et al. are transductive: n training and n test points.


@bound
def finite_union(n: float, N: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """Section 1.4 with constants: ``2 √(B/n) / gamma + √(ln(N / delta) / (2n))`` for N kernels.

    >>> round(finite_union(10_000, N=100, gamma=0.2), 4)
    0.1195
    """
    return _over_root(n, "", margin=2 * sqrt(B) / gamma, union=sqrt((log(N) - log(delta)) / 2))


def _equation26(n: float, share: float, gamma: float, delta: float) -> Formula:
    """(26) for the complexity ``share * n``."""
    confidence = sqrt(-2 * log(delta))
    return _over_root(n, "", constant=4, confidence=confidence, complexity=sqrt(share) / gamma)


@bound
def lanckriet(n: float, complexity: float, gamma: float, delta: float = 0.05) -> Formula:
    """Equation (26): ``(4 + √(2 ln(1 / delta)) + √(complexity / (n gamma²))) / √n``.

    This is what is added to the margin error. ``complexity`` is ``E max σ'Kσ`` on all 2n points.

    >>> round(lanckriet(100, complexity=200, gamma=0.5), 4)
    0.9276
    """
    return _equation26(n, complexity / n, gamma, delta)


@bound
def lanckriet_convex(
    n: float, k: float, gamma: float, delta: float = 0.05, B: float = 1.0
) -> Formula:
    """The multiplicative bound for convex combinations of k kernels: (26) with ``2nBk``.

    >>> round(lanckriet_convex(10_000, k=10, gamma=0.2), 4)
    0.2881
    """
    return _equation26(n, 2 * B * k, gamma, delta)


@bound
def lanckriet_trace(n: float, c: float, gamma: float, delta: float = 0.05) -> Formula:
    """Equation (27), repaired: (26) with complexity ``2cn``, where c bounds the traces.

    The paper's version, which `as_printed` gives, has ``cn``, though σ has 2n entries.

    >>> round(lanckriet_trace(100, c=200, gamma=0.5), 4)
    4.6448
    """
    return total(_equation26(n, 2 * c, gamma, delta).terms, printed=_equation26(n, c, gamma, delta))


@bound
def lanckriet_spectral(n: float, c: float, b: float, gamma: float, delta: float = 0.05) -> Formula:
    """Equation (29), repaired: (26) with complexity ``2cbn``. `as_printed` gives ``cbn``.

    c bounds the traces, and b is the largest ratio of a base kernel's operator norm to its trace.

    >>> round(lanckriet_spectral(100, c=200, b=0.25, gamma=0.5), 4)
    2.6448
    """
    printed = _equation26(n, c * b, gamma, delta)
    return total(_equation26(n, 2 * c * b, gamma, delta).terms, printed=printed)


# Chapter 8: Theorem 2 with the losses of its proof repaired.


@bound
def sharper(n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """The sharper Theorem 2: with probability ``1 - delta``, no estimation error exceeds this.

    It is ``√(8 (ln 2 + kernel + margin + ln(1 / delta)) / n)``, where
    ``kernel = d ln(1600 e n² B / (gamma² d))`` and ``margin = 4.94 (B / gamma²) ln(4n + 1)``.
    The domain is ``d <= 1600 n² B / gamma²``.

    >>> round(sharper(10**6, d=10, gamma=0.2), 4)
    0.1342
    """
    kernel, outside = _log_sauer(d, n, 2, 1600 * B / gamma / gamma, "1600n²B/γ²")
    margin = 4.94 * B / gamma / gamma * log(4 * n + 1)
    parts = {"constant": log(2), "kernel": kernel, "margin": margin, "confidence": -log(delta)}
    return _under_the_root(n, parts, outside)


@bound
def repaired(
    n: float,
    d: float,
    gamma: float,
    delta: float = 0.05,
    B: float = 1.0,
    *,
    lemma_a: bool = True,
    lemma_b: bool = True,
    share: float = 0.1,
) -> Formula:
    """Theorem 2 with each repair on or off, (8.6). Every combination is a proved bound.

    With both lemmas off and ``share=0.5`` it is `theorem2`. The defaults give `sharper`, except
    that this function does not round 4.938... up to 4.94. It needs ``d <= 16n²B / (share gamma)²``.

    - Without ``lemma_a``, predictors are counted by the formula of Theorem 1. With
      ``r = (1 - share) gamma / 2``, that needs ``r <= √B`` and ``n >= 2 e ** (1/16) √B / (e r)``.
    - Without ``lemma_b``, the kernel is changed by Lemma 2. That multiplies the limit on d by 2n.
    - ``share`` is the part of the radius that goes to the net of kernels, between 0 and 1.

    >>> round(repaired(10**9, 10, 0.2, lemma_b=False, share=0.5), 4)
    0.0087
    """
    power, factor, limit = (2, 16, "16n²B/(sγ)²") if lemma_b else (3, 32, "32n³B/(sγ)²")
    ratio, r = B / gamma / gamma, (1 - share) * gamma / 2
    kernel, outside = _log_sauer(d, n, power, factor * ratio / share / share, limit)
    steps = 4 * ratio / (1 - share) ** 2  # B / r²
    constant, margin = log(2), steps * log(4 * n + 1)
    if not lemma_a:
        constant = 2
        margin = 16 * steps * log(r * e * n / (2 * sqrt(B))) * (log(8 * steps) + log(n))
        outside = (
            needs("(1 − s)γ/2 ≤ √B", r, sqrt(B))
            or needs("4e^(1/16)·√B/(e(1 − s)γ) ≤ n", 2 * e ** (1 / 16) * sqrt(B) / (e * r), n)
            or outside
        )
    parts = {"constant": constant, "kernel": kernel, "margin": margin, "confidence": -log(delta)}
    return _under_the_root(n, parts, outside)


# Chapter 9: what is added to the mean ramp loss. `kbook.rademacher` lists these, and has the
# averages that they rest on.


@functools.cache
def moment_constant(r: int) -> float:
    """``c_r``, the geometric mean of 1, 3, ..., 2r - 1."""
    return math.exp(math.log(math.prod(range(1, 2 * r, 2))) / r)


def orders(k: float) -> range:
    """The moments worth trying for k kernels. The best is near ``ln k``."""
    return range(1, math.ceil(math.log(k)) + 2)


def convex_factor(k: float, q: float = 1.0) -> float:
    """The least ``c_r k ** max(1/r, 1/p)``: a bound on ``n R² / B``."""
    return min(moment_constant(r) * math.pow(k, max(1 / r, 1 - 1 / q)) for r in orders(k))


def linear_factor(k: float) -> float:
    """``1 + √(2k)``: the same for a family that spans k dimensions."""
    return 1 + math.sqrt(2 * k)


def _by_average(n: float, A: float, gamma: float, delta: float, outside: str = "") -> Formula:
    """(0.10), for a Rademacher average of at most ``√(A / n)``."""
    return _over_root(n, outside, margin=2 * sqrt(A) / gamma, confidence=sqrt(-log(delta) / 2))


@bound
def convex_bound(
    n: float, k: float, gamma: float, delta: float = 0.05, B: float = 1.0, q: float = 1.0
) -> Formula:
    """Theorem 9.2 as a margin bound: ``2 √(A B / n) / gamma + √(ln(1 / delta) / (2n))``.

    It is for k base kernels, each bounded by B, and non-negative weights of q-norm at most 1. The
    default q gives the convex combinations (2). There is no side condition.

    A is the least ``c_r k ** max(1/r, 1 - 1/q)`` over whole r, where ``c_r`` is the geometric mean
    of 1, 3, ..., 2r - 1. For (2) it is about ``2 ln k``, and for one kernel it is 1.

    >>> [round(convex_bound(10_000, k, gamma=0.2), 4) for k in (1, 1000)]
    [0.1122, 0.3931]
    """
    return _by_average(n, convex_factor(k, q) * B, gamma, delta)


@bound
def linear_bound(n: float, k: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """Theorem 9.3 as a margin bound: `convex_bound` with ``A = 1 + √(2k)``.

    It holds for any family of kernels in the span of k base kernels, such as (1). Here B must
    bound ``K(x, x)`` over the *whole family*. There is no side condition.

    >>> round(linear_bound(10_000, k=32, gamma=0.2), 4)
    0.3122
    """
    return _by_average(n, linear_factor(k) * B, gamma, delta)


@bound
def chaos_bound(n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """Theorem 9.4 as a margin bound: `convex_bound` with ``A = 2 + 2 √L + 2L``.

    Here ``L = d ln(e n³ / d)``. It holds for any family that is bounded by B and has
    pseudodimension at most d, and for its convex hull. The domain is ``d <= n³``.

    >>> round(chaos_bound(10**6, d=1, gamma=0.2), 4)
    0.1012
    """
    L, outside = _log_sauer(d, n, 3, 1, "n³")
    return _by_average(n, (2 + 2 * sqrt(L) + 2 * L) * B, gamma, delta, outside)


@bound
def additive_bound(
    n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0
) -> Formula:
    """Theorem 9.6: a fixed kernel's bound plus ``(2 + √(2L)) / √n``.

    Here ``L = d ln(e n³ B / (gamma² d))``. It holds for any family that is bounded by B and has
    pseudodimension at most d. The domain is ``d <= n³ B / gamma²``.

    >>> round(additive_bound(10_000, d=10, gamma=0.2), 4)
    0.3753
    """
    L, outside = _log_sauer(d, n, 3, B / gamma / gamma, "n³B/γ²")
    margin, confidence = 2 * sqrt(B) / gamma, sqrt(-log(delta) / 2)
    return _over_root(n, outside, margin=margin, confidence=confidence, kernel=2 + sqrt(2 * L))


def _grid_parts(steps: float, k: float, R: float, delta: float) -> dict[str, float]:
    """The terms of (9.13) times √n, for ``m = steps + k - 1`` and ``R = √B / gamma``."""
    m = steps + (k - 1)
    log_N = math.lgamma(m + k) - math.lgamma(m + 1) - math.lgamma(k)
    union = math.sqrt((log_N - math.log(delta)) / 2)
    return {"margin": 2 * R * math.sqrt(m / steps), "union": union}


@functools.lru_cache
def _best_steps(k: float, R: float, delta: float) -> float:
    """The bound falls as the grid is refined, and then rises for good."""

    def value(steps: int) -> float:
        return total(_grid_parts(steps, k, R, delta)).value

    return first(lambda steps: value(steps + 1) >= value(steps), 1) or math.inf


@bound
def rounding_bound(
    n: float, k: float, gamma: float, delta: float = 0.05, B: float = 1.0, m: int | None = None
) -> Formula:
    """Theorem 9.10, for convex combinations: ``2 √(B / (θn)) / gamma + √(ln(N / delta) / (2n))``.

    Here ``θ = 1 - (k - 1)/m``, and ``N = C(m + k - 1, k - 1)`` counts the convex weights that are
    multiples of ``1/m``. The learner's own weights need not be. ``m`` is a whole number from k to
    10⁹, and by default the best one, which does not depend on n. There are at most 10¹⁵ base
    kernels, and B need only bound the mean ``E K(X, X)`` of each.

    >>> [round(rounding_bound(100_000, k=10, gamma=0.2, m=m), 4) for m in (None, 20)]
    [0.0458, 0.0524]
    """
    k, R = check.number(k, "k", at_most=1e15), sqrt(B) / gamma
    if m is None:
        steps = _best_steps(k, R, delta)
    else:
        steps = check.integer(m, "m", at_least=k, at_most=1e9) - (k - 1)
    return _over_root(n, "", **_grid_parts(steps, k, R, delta))


# Chapter 12: the additive bound in the settings that the paper leaves to its reader.


@bound
def with_bias(n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """Theorem 12.2, for ``f + b`` with any real b: what is added to the ramp loss.

    It is ``(2R + 4 + √(2 (L + ln J)) + √(ln(1 / delta) / 2)) / √n``, with ``R = √B / gamma``,
    ``J = (R + 2) √n`` and ``L = d ln(eM/d)``. The domain is ``d <= M = n³R²``.

    >>> round(with_bias(100_000, d=10, gamma=0.2), 4)
    0.1344
    """
    R = sqrt(B) / gamma
    L, outside = _log_sauer(d, n, 3, R * R, "n³B/γ²")
    kernel = 4 + sqrt(2 * (L + log((R + 2) * sqrt(n))))
    return _over_root(n, outside, margin=2 * R, kernel=kernel, confidence=sqrt(-log(delta) / 2))


@bound
def lipschitz_loss(
    n: float, d: float, slope: float, width: float, delta: float = 0.05, B: float = 1.0
) -> Formula:
    """Theorem 12.3: by how much a true loss can exceed its mean on the sample.

    For predictions in ``[-√B, √B]``, the loss has the Lipschitz constant ``slope`` and its values
    lie in an interval of length ``width``. The bound is
    ``(2 slope √B + width (2 + √(2L) + √(ln(1 / delta) / 2))) / √n``, with ``L = d ln(eM/d)``. The
    domain is ``d <= M = n³B (slope / width)²``.

    >>> round(lipschitz_loss(100_000, d=10, slope=5, width=6), 4)  # the hinge at γ = 0.2
    0.5793
    """
    L, outside = _log_sauer(d, n, 3, B * (slope / width) * (slope / width), "n³B(slope/width)²")
    kernel, confidence = width * (2 + sqrt(2 * L)), width * sqrt(-log(delta) / 2)
    return _over_root(n, outside, margin=2 * slope * sqrt(B), kernel=kernel, confidence=confidence)


@bound
def on_average(n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """Theorem 12.5, if each kernel only has ``E K(X, X) <= B``: what is added to the ramp loss.

    It is ``(3R + 2 + 2 √(2L) + √(ln(1 / delta) / 2)) / √n``, with ``R = √B / gamma`` and
    ``L = d ln(eM/d)``. The domain is ``d <= M = n ** 3.5 R + n``.

    >>> round(on_average(100_000, d=10, gamma=0.2), 4)
    0.2379
    """
    R = sqrt(B) / gamma
    L, outside = _log_sauer(d, n, 3, R * sqrt(n) + n**-2, "n^3.5·√B/γ + n")
    kernel = 2 + 2 * sqrt(2 * L)
    return _over_root(n, outside, margin=3 * R, kernel=kernel, confidence=sqrt(-log(delta) / 2))


@bound
def fast_rate(
    n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0, margin_error: float = 0.0
) -> Formula:
    """Theorem 12.6: what is added to the *margin error*, which may be read off the sample.

    It is ``c² + 2c √margin_error``, with ``c = (s + √2) / √n``. If there is no margin error,
    ``s² = log2(2N / delta)``, and otherwise ``s² = 2 ln(2N / delta)``. Here ``ln N`` is the sum of
    the kernel and margin terms of `sharper`, and the domain is that of `sharper`.

    >>> [round(fast_rate(100_000, d=10, gamma=0.2, margin_error=v), 4) for v in (0, 0.01)]
    [0.0292, 0.0803]
    """
    net = as_printed(sharper, n, d, gamma, delta, B)
    s = sqrt(sum(net.terms.values()) * (2 if margin_error else 1 / log(2)))
    c = (s + sqrt(2)) / sqrt(n)
    return total({"fast": c * c, "slow": 2 * c * sqrt(margin_error)}, net.outside)


@bound
def transductive(n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0) -> Formula:
    """Theorem 12.7: by how much the test error can exceed the training ramp loss.

    2n points are split into halves at random. The family holds PSD matrices on them, of trace at
    most ``2nB``. The bound is ``(2R + 2 + √(2 (L + ln(1 / delta)))) / √n``, with
    ``R = √B / gamma`` and ``L = d ln(eM/d)``. The domain is ``d <= M = 8n⁴R²``.

    >>> round(transductive(100_000, d=10, gamma=0.2), 4)
    0.1383
    """
    R = sqrt(B) / gamma
    L, outside = _log_sauer(d, n, 4, 8 * R * R, "8n⁴B/γ²")
    return _over_root(n, outside, margin=2 * R, union=2 + sqrt(2 * (L - log(delta))))


@bound
def multitask(
    n: float, d: float, gamma: float, delta: float = 0.05, B: float = 1.0, *, tasks: float
) -> Formula:
    """Theorem 12.8: what is added to the mean ramp loss of T ``tasks`` that share one kernel.

    Each task has n examples, and the result bounds their mean error. It is
    ``2R / √n + (2 + √(2L) + √(ln(1 / delta) / 2)) / √(nT)``, with ``R = √B / gamma`` and
    ``L = d ln(eM/d)``. The domain is ``d <= M = (nT)³R²``.

    >>> round(multitask(1000, d=10, gamma=0.2, tasks=100), 4)
    0.4118
    """
    R, T = sqrt(B) / gamma, tasks
    L, outside = _log_sauer(d, n * T, 3, R * R, "(nT)³B/γ²")
    kernel, confidence = (2 + sqrt(2 * L)) / sqrt(T), sqrt(-log(delta) / 2 / T)
    return _over_root(n, outside, margin=2 * R, kernel=kernel, confidence=confidence)
