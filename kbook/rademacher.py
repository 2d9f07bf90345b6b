"""Rademacher averages of kernel families, and the bounds that rest on them.

A function named ``..._average`` sets an average on your own Gram matrices beside its ceiling. They
all take ``grams``, of shape (k, n, n); for one kernel, pass ``[K]``. They list all sign vectors,
which needs n ≤ 20, unless you give a number of ``draws`` to sample, which ``seed`` then fixes.

A sampled average, of at least 100 draws, has a ``standard_error``. It is "within sampling error" of
a ceiling that it exceeds by less than five of them. The claim's ``forms`` hold ``σ'Kσ``, a column a
kernel, for the rows of its ``signs``: the first 2,048 of the sign vectors averaged over.

A function named ``..._bound`` is what is added to the mean ramp loss, or to the margin error, with
probability ``1 - delta``. It has the symbols of `kbook.bounds`, and works with the tools there.
"""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kbook import _rounding as rounding, bounds, checks as check
from kbook._records import Result
from kbook.bounds import additive_bound, chaos_bound, convex_bound, linear_bound, rounding_bound
from kbook.checks import Array, Seed
from kbook.claims import Claim, compare

__all__ = [
    "average", "complexity", "clipping", "lemma12", "lemma13", "earlier_bounds", "khintchine",
    "convex_average", "convex_bound", "linear_average", "linear_bound",
    "chaos_average", "chaos_bound", "clipped_average", "additive_bound",
    "sum_witness", "majority_gap", "rounding_bound",
]  # fmt: skip

#: The most points whose sign vectors are all listed.
MAX_SIGNS = 20
_BATCH = 2048
#: Steps of the local search on a Gram matrix that has no cells.
_STEPS = 60


def _sign_batches(n: int, draws: int | None, seed: Seed, cost: float) -> Iterator[Array]:
    """Batches of sign vectors as rows, for a function that takes ``cost`` steps on each.

    Every function averaged here is even, so an enumeration holds the last sign at +1.
    """
    if draws is None:
        check.within_limit(n, MAX_SIGNS, "the signs to enumerate", "pass draws=2000 to sample")
        count = 2 ** (n - 1)
    else:
        count = check.integer(draws, "draws", at_least=2, at_most=10**7)
    check.within_limit(count * cost, 1e11, "the work", "use fewer draws, points or kernels")
    # A child stream, or else labels drawn with the same seed would be the first sign vector.
    rng = check.generator(seed).spawn(1)[0]
    for start in range(0, count, _BATCH):
        rows = np.arange(start, min(start + _BATCH, count))[:, None]
        bits = rows >> np.arange(n) & 1 if draws is None else rng.integers(2, size=(len(rows), n))
        yield 1.0 - 2.0 * bits


def _forms(grams: Array, signs: Array) -> Array:
    """``σ'Kσ``, with a row for each sign vector and a column for each kernel."""
    return np.maximum([np.einsum("si,si->s", signs @ K, signs) for K in grams], 0).T


def _mean(values: Array, exact: bool) -> Result:
    """The mean of a value for each sign vector."""
    scale = float(abs(values).max()) or 1.0  # squares of huge values would overflow
    if not math.isfinite(scale):
        raise ValueError("the Gram matrices overflow floating point; scale them down")
    unit = values / scale
    error = 0.0 if exact else scale * (float(unit.std(ddof=1)) / math.sqrt(len(unit)))
    return Result(value=scale * float(unit.mean()), standard_error=error, exact=exact)


def _expect(
    grams: Array, statistic: Callable[[Array], Array], draws: int | None, seed: Seed
) -> tuple[Result, Array]:
    """The mean of a function of the `_forms`, and the first batch of signs."""
    batches = _sign_batches(grams.shape[1], draws, seed, grams.size)
    first = next(batches)
    values = [statistic(_forms(grams, signs)) for signs in itertools.chain([first], batches)]
    return _mean(np.concatenate(values), draws is None), first


def _norm(values: Array, power: float) -> Array:
    """The norm of each non-negative row, with the exponent ``1 / power``, without overflow."""
    top = values.max(axis=-1)
    if power == 0:
        return top
    unit = values / np.where(top > 0, top, 1)[..., None]
    return top * (unit ** (1 / power)).sum(axis=-1) ** power


def _rademacher(grams: Array, power: float, draws: int | None, seed: Seed) -> tuple[Result, Array]:
    return _expect(grams, lambda forms: np.sqrt(_norm(forms, power)) / grams.shape[1], draws, seed)


def average(grams: ArrayLike, *, draws: int | None = None, seed: Seed = 0) -> Result:
    """The empirical Rademacher average ``E sup (1/n) Σ σᵢ f(xᵢ)`` of a family's predictors.

    By Lemma 1 it is ``E max sqrt(σ'Kσ) / n``. The maximum over the convex hull (2) of the given
    kernels is the same, so this is also the average of their convex combinations. The result has
    its ``value``, whether that is ``exact``, and its ``standard_error``, which is then 0.

    >>> average([np.eye(4)]).value
    0.5
    """
    return _rademacher(check.grams(grams), 0, draws, seed)[0]


def complexity(grams: ArrayLike, *, draws: int | None = None, seed: Seed = 0) -> Result:
    """``C(K) = E max σ'Kσ`` of (26), for the given kernels and equally for their convex hull.

    In (26) the matrices cover the training and the test points. The result is as in `average`.

    >>> complexity([[[1, 1], [1, 1]], [[1, -1], [-1, 1]]]).value
    4.0
    """
    return _expect(check.grams(grams), lambda forms: forms.max(axis=1), draws, seed)[0]


def _ceiling(
    names: tuple[str, str], left: Result, right: float, grams: Array, signs: Array
) -> Claim:
    """The claim that an average is at most ``right``."""
    if not left.exact:  # with fewer, the standard error is too rough to judge a claim by
        check.integer(len(signs), "draws", at_least=100)
    if not math.isfinite(right):
        raise ValueError("the Gram matrices overflow floating point; scale them down")
    return compare(
        left=(names[0], left.value),
        right=(names[1], right),
        given=(grams,),
        scale=100 * right,  # a root magnifies the error of a form that is 0
        chance=5 * left.standard_error,
        shown={"standard_error": left.standard_error},
        kept={"signs": signs, "forms": _forms(grams, signs)},
    )


def khintchine(K: ArrayLike, r: int) -> Claim:
    """Proposition 9.1: ``E (σ'Kσ / tr K) ** r <= 1 · 3 ··· (2r - 1)``, over all signs.

    ``K`` is a Gram matrix on at most 20 points, and the moment ``r`` is from 1 to 100.

    >>> result = khintchine(np.ones((2, 2)), 3)
    >>> result.left, result.right
    (4.0, 15.0)
    """
    K, r = check.gram(K), check.integer(r, "r", at_least=1, at_most=100)
    check.within_limit(len(K), MAX_SIGNS, "the signs to enumerate", "use fewer points")
    if (trace := K.trace()) == 0:
        raise ValueError("K is zero, so σ'Kσ / tr K is undefined")
    left, signs = _expect(K[None], lambda forms: (forms[:, 0] / trace) ** r, None, 0)
    right = float(math.prod(range(1, 2 * r, 2)))
    return _ceiling(("E (σᵀKσ / tr K)ʳ", "1·3···(2r − 1)"), left, right, K[None], signs)


def convex_average(
    grams: ArrayLike, q: float = 1.0, *, draws: int | None = None, seed: Seed = 0
) -> Claim:
    """Theorem 9.2: the Rademacher average of non-negative combinations, against (9.3).

    The weights have q-norm at most 1, for a finite ``q >= 1``, and the default gives (2). The
    right side is the least over the moments r up to ``ceil(ln k) + 1``.

    >>> result = convex_average([[[1, 1], [1, 1]], [[1, -1], [-1, 1]]])
    >>> result.left, result.verdict.value
    (1.0, 'tight')
    """
    grams, power = check.grams(grams), 1 - 1 / check.number(q, "q", at_least=1)  # 1/p, dual to q
    (k, n, _), traces = grams.shape, grams.trace(axis1=1, axis2=2)
    left, signs = _rademacher(grams, power, draws, seed)
    least = min(
        bounds.moment_constant(r) * k ** max(0, power - 1 / r) * float(_norm(traces, 1 / r))
        for r in bounds.orders(k)
    )
    return _ceiling(("R", "the bound (9.3)"), left, math.sqrt(least) / n, grams, signs)


def linear_average(grams: ArrayLike, *, draws: int | None = None, seed: Seed = 0) -> Claim:
    """Theorem 9.3: ``R <= √(B (1 + √(2k)) / n)`` for the listed kernels and their convex hull.

    ``grams`` lists *members* of the family, not only its base kernels. B is their largest diagonal
    entry, and k the dimension that their off-diagonal parts span.

    >>> linear_average([np.eye(4), 4 * np.eye(4)]).verdict.value
    'tight'
    """
    grams = check.grams(grams)
    n, B = grams.shape[1], float(grams.max())
    left, signs = _rademacher(grams, 0, draws, seed)
    k = int(np.linalg.matrix_rank(grams[:, *np.triu_indices(n, 1)])) if n > 1 else 0
    right = math.sqrt(B / n * bounds.linear_factor(k))
    return _ceiling(("R", "√(B(1 + √(2k))/n)"), left, right, grams, signs)


def chaos_average(grams: ArrayLike, *, draws: int | None = None, seed: Seed = 0) -> Claim:
    """Theorem 9.4(a): ``n² R² <= max tr K + 2 √L max ‖K‖_F + 2L max ‖K‖₂``, with ``L = ln N``.

    Both sides are on the scale of R, for the N listed kernels and equally for their convex hull.

    >>> result = chaos_average([np.eye(4), np.ones((4, 4))])
    >>> round(result.left, 3), round(result.right, 3)
    (0.562, 1.006)
    """
    grams = check.grams(grams)
    left, signs = _rademacher(grams, 0, draws, seed)
    spectra, L = np.linalg.eigvalsh(grams).clip(min=0), math.log(len(grams))
    trace, frobenius, operator = (float(_norm(spectra, power).max()) for power in (1, 0.5, 0))
    right = math.sqrt(trace + 2 * math.sqrt(L) * frobenius + 2 * L * operator) / grams.shape[1]
    return _ceiling(("R", "the bound (9.6)"), left, right, grams, signs)


# The clipped class (25), whose average is a sum of two terms, and two lower bounds.


def _cells(K: Array) -> Array | None:
    """Features, a row a point, if any two feature vectors are equal, opposite or orthogonal.

    A column is a cell: its nonzero entries have one size, and no row has two of them.
    """
    live = K.diagonal() > 0
    leaders = np.unique((K[live] != 0).argmax(axis=1))
    if not live.any() or not live[leaders].all():
        return None if K.any() else np.zeros((len(K), 1))
    pattern, heights = np.sign(K[:, leaders]), K[leaders, leaders]
    if np.abs(pattern).sum(axis=1).max() > 1 or (pattern * heights @ pattern.T != K).any():
        return None
    return pattern * np.sqrt(heights)


def fill(features: Array, signs: Array, gamma: float) -> Array:
    """The best predictions for each row of signs, on a kernel with cells (Proposition 6.3)."""
    pull = signs @ features
    height = np.abs(features).max(axis=0)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        size = np.abs(pull) / height.max()
        size = np.where(size > 0, size, 0)
        cap = np.where(size > 0, np.minimum(gamma / height, 1), 0)
        order = np.argsort(np.where(size > 0, cap / size, 0), axis=1)
        # If the first j cells in this order are full, the others share what is left of the norm.
        spent = np.take_along_axis(cap, order, axis=1) ** 2
        left = 1 - (spent.cumsum(axis=1) - spent)
        rest = (np.take_along_axis(size, order, axis=1) ** 2)[:, ::-1].cumsum(axis=1)[:, ::-1]
        level = np.sqrt(np.where(rest > 0, left / rest, 0).max(axis=1, keepdims=True))
    return np.sign(pull) * np.minimum(level * size, cap) @ features.T


def _climb(root: Array, signs: Array, gamma: float) -> Array:
    """Good predictions for each row of signs, by projected ascent from the unclipped optimum."""
    w, best = np.zeros_like(signs), np.zeros_like(signs)
    free = np.ones(signs.shape, dtype=bool)
    for step in range(1, _STEPS + 1):
        slope = (signs * free) @ root
        length = np.linalg.norm(slope, axis=1, keepdims=True)
        w += slope / np.where(length > 0, length, 1) / np.sqrt(step)
        w /= np.maximum(np.linalg.norm(w, axis=1, keepdims=True), 1)
        f = w @ root
        free = signs * f < gamma  # a wrong point keeps pulling, although its clip is flat
        best = _better(best, np.clip(f, -gamma, gamma), signs)
    return best


def _better(f: Array, g: Array, signs: Array) -> Array:
    return np.where(np.einsum("si,si->s", g - f, signs)[:, None] > 0, g, f)


def clipping(grams: ArrayLike, gamma: float, *, draws: int | None = None, seed: Seed = 0) -> Claim:
    """Compare a finite family's Rademacher averages with and without clipping to ``±gamma``, (25).

    The clipped supremum is not a concave problem. It is found exactly for a kernel with *cells*,
    whose feature vectors are pairwise equal, opposite or orthogonal (as for a diagonal matrix, or
    ``h h'`` with signs ``h``), and for a kernel too small to be clipped. For any other kernel a
    local search gives a lower bound. Unlike `average`, the result is for the listed kernels only:
    their convex hull can have a larger clipped average.

    The result's ``supremum`` is ``"exact"`` or a ``"lower bound"``. Either way, ``upper`` bounds
    the clipped average from above, and ``standard_error`` is that of the left side. For one vector
    of ``signs``, ``f`` is the best predictor and ``f_clipped`` the best clipped one found.

    >>> result = clipping([np.ones((2, 2))], 0.25)
    >>> result.left, result.right, result.supremum
    (0.125, 0.5, 'exact')
    """
    grams, gamma = check.grams(grams), check.number(gamma, "gamma", above=0)
    n, cells = grams.shape[1], [_cells(K) for K in grams]
    searched = [K for K, features in zip(grams, cells, strict=True) if features is None]
    solvable = [features for features in cells if features is not None]
    roots, cost = [rounding.root(K) for K in searched], len(grams) + 2 * _STEPS * len(searched)
    clipped, plain = [], []
    for signs in _sign_batches(n, draws, seed, n * n * cost):
        best = np.zeros_like(signs)
        for features in solvable:
            best = _better(best, np.clip(fill(features, signs, gamma), -gamma, gamma), signs)
        for root in roots:
            best = _better(best, _climb(root, signs, gamma), signs)
        norms = np.sqrt(_forms(grams, signs))
        clipped.append((signs * best).mean(axis=1))
        plain.append(norms.max(axis=1) / n)
    exact = all(np.sqrt(K.diagonal().max()) <= gamma for K in searched)
    found, unclipped = _mean(np.concatenate(clipped), draws is None), np.concatenate(plain)
    right, winner = _mean(unclipped, draws is None).value, norms[-1].argmax()
    supremum = "exact" if exact else "lower bound"
    upper = found.value if exact else float(np.minimum(unclipped, gamma).mean())
    f = grams[winner] @ signs[-1] / (norms[-1, winner] or 1)
    return compare(
        left=("R of the clipped class" if exact else "a lower bound on R, clipped", found.value),
        right=("R of the unclipped class", right),
        given=(grams,),
        scale=100 * right,  # a root magnifies the error of a form that is 0
        shown={"supremum": supremum, "upper": upper, "standard_error": found.standard_error},
        kept={"signs": signs[-1], "f": f, "f_clipped": best[-1]},
    )


def clipped_ceiling(n: int, N: int, gamma: float, B: float) -> float:
    """The right side of (9.8) for N kernels, which are their own net."""
    return math.sqrt(B / n) + gamma * math.sqrt(2 * math.log(N) / n)


def clipped_average(
    grams: ArrayLike, gamma: float, *, draws: int | None = None, seed: Seed = 0
) -> Claim:
    """Theorem 9.5 for N kernels: the clipped average is at most ``√(B/n) + gamma √(2 ln N / n)``.

    B is the largest diagonal entry. The left side comes from `clipping`, so its name says if it is
    only a lower bound. The claim does **not** extend to the convex hull.

    >>> clipped_average([np.eye(4)], 0.5).verdict.value
    'tight'
    """
    grams = check.grams(grams)
    (N, n, _), found = grams.shape, clipping(grams, gamma, draws=draws, seed=seed)
    left = Result(value=found.left, standard_error=found.standard_error, exact=draws is None)
    right, signs = clipped_ceiling(n, N, gamma, grams.max()), next(_sign_batches(n, draws, seed, 0))
    return _ceiling((found.left_name, "√(B/n) + γ√(2 ln N / n)"), left, right, grams, signs)


def sum_witness(y: ArrayLike, d: int, gamma: float, B: float = 1.0) -> Claim:
    """Theorem 9.7: one of ``2 ** d`` kernels fits any ``d + floor(B / gamma²)`` labels ``y``.

    The first ``d + 1`` points share a cell, with the signs of their labels, and each other point
    has a cell of its own. The claim is that the least norm that predicts ``gamma y`` is at most 1.
    With too many labels the verdict is "hypothesis broken", and more than 2,000 are refused.
    The result has that kernel's Gram matrix ``K``, and the predictions ``f``.

    >>> sum_witness([1, -1, -1, 1, -1, 1], d=2, gamma=0.5).verdict.value
    'tight'
    """
    y, d = check.labels(y, np.size(y)), check.integer(d, "d")
    gamma, B = check.number(gamma, "gamma", above=0), check.number(B, "B", above=0)
    check.within_limit(len(y), 2000, "the number of labels", "use fewer")
    unit = np.eye(len(y))
    unit[: d + 1, : d + 1] = np.outer(y[: d + 1], y[: d + 1])
    alpha = np.linalg.lstsq(unit, y, rcond=1e-9)[0]  # the eigenvalues are whole numbers
    too_many = rounding.exceeds(max(len(y) - d, 1), B / gamma / gamma)
    return compare(
        left=("the norm needed", gamma / math.sqrt(B) * math.sqrt(y @ alpha)),
        right=("the norm allowed", 1.0),
        broken="There are more than d + B/γ² labels, or γ exceeds √B." if too_many else "",
        kept={"K": B * unit, "f": gamma * y},
    )


def majority_gap(n: int, points: int) -> float:
    """The mean of ``1/2`` minus the sample error of the majority label at each point.

    The n ≤ 10³⁰ inputs are uniform on two or more ``points``, and every label is a coin flip. With
    S the sum of the labels at one point, this is ``points E|S| / (2n)``, near ``√(points / (2πn))``
    for large n. By Proposition 12.4, the hinge loss has a gap ``1 + √B / gamma`` times as large.

    >>> round(majority_gap(2, points=2), 9), round(majority_gap(10**7, points=2001), 5)
    (0.375, 0.00564)
    """
    size = float(check.integer(n, "n", at_least=1, at_most=1e30))
    share = 1 / check.integer(points, "points", at_least=2)
    # S has the characteristic function φ(t) = (1 - share (1 - cos t)) ** n, and E|S| is the mean of
    # (1 - φ) / (1 - cos t) over 0 < t < π. Substitute tan(t/2) = exp(u).
    u = np.linspace(-70, 40, 1001)  # the trapezoid rule is then exact to about twelve digits
    with np.errstate(divide="ignore"):
        log_phi = size * np.log1p(-2 * share / (1 + np.exp(-2 * u)))
    lead = np.trapezoid(-np.expm1(log_phi) / np.exp(u), u) / np.pi
    return float(lead / share / (2 * size))


# The appendix: a margin forces a large trace and a large eigenvalue, so (27) and (29) exceed 1.


def _cleared(f: ArrayLike, y: ArrayLike, gamma: float) -> NDArray[np.bool_]:
    """Which margins reach ``gamma``. A tie does, also when rounding has left it just short."""
    values, least = check.vector(f, "f"), check.number(gamma, "gamma", above=0)
    return check.labels(y, len(values)) * values >= least * (1 - rounding.tie(f, gamma))


def _no_predictor(K: Array, f: Array, *given: ArrayLike) -> str:
    """``f = K^(1/2) w`` for some ``‖w‖ ≤ 1`` exactly when ``K − ff'`` is positive semidefinite."""
    size = rounding.sizes(K, share := rounding.tolerance(*given))
    size = np.where(size > 0, size, rounding.TIE * size.max())  # f may hold a trace where K has 0
    modest = (abs(f) <= 2 * np.sqrt(size)).all()  # or else ff' might overflow
    if modest and rounding.semidefinite(K - np.outer(f, f), share, size):
        return ""
    return "No w of norm at most 1 gives these predictions, so f is no predictor of K."


def lemma12(K: ArrayLike, f: ArrayLike, y: ArrayLike, gamma: float) -> Claim:
    """Lemma 12: ``γ² (1 − margin error) n ≤ tr K`` for every predictor of the kernel.

    ``K`` is the Gram matrix of n points, ``y`` their labels, each -1 or +1, and ``f`` the
    predictions. If no predictor of norm at most 1 makes them, the verdict says so. The result has
    the ``margin_error`` (8), and says which points have ``cleared`` the margin.

    >>> result = lemma12(np.eye(4), [0.5, 0.5, -0.5, 0.25], [1, 1, -1, 1], 0.5)
    >>> result.left, result.right, result.margin_error
    (0.75, 4.0, 0.25)
    """
    given, K = (K, f, gamma), check.gram(K)
    values, cleared = check.vector(f, "f", len(K)), _cleared(f, y, gamma)
    return compare(
        left=("γ²(1 − margin error)n", int(cleared.sum()) * float(gamma) * float(gamma)),
        right=("tr K", K.trace()),
        broken=_no_predictor(K, values, *given),
        given=given,
        scale=2 * len(K) * float(K.trace()),
        shown={"margin_error": float(np.mean(~cleared))},
        kept={"cleared": cleared},
    )


def lemma13(K: ArrayLike, f: ArrayLike, y: ArrayLike, gamma: float) -> Claim:
    """Lemma 13: ``γ² (1 − margin error) n ≤ ‖K‖₂``. The arguments are those of `lemma12`.

    The result has the ``margin_error``, and the ``links`` ``γ²(1 − error)n ≤ ‖f‖² ≤ ‖K‖₂ ≤ tr K``.

    >>> lemma13(np.eye(4), [0.5, 0.5, -0.5, 0.5], [1, 1, -1, 1], 0.5).verdict.value
    'tight'
    """
    trace = lemma12(K, f, y, gamma)
    length, largest = math.hypot(*check.vector(f, "f")), np.linalg.eigvalsh(check.array(K, "K"))[-1]
    links = np.array([trace.left, length * length, largest, trace.right])
    return compare(
        left=(trace.left_name, trace.left),
        right=("‖K‖₂", largest),
        broken=trace.broken,
        given=(K, f, gamma),
        scale=2 * len(trace.cleared) * float(largest),
        shown={"margin_error": trace.margin_error, "links": links},
    )


def right_sides(
    complexities: Array, margins: ArrayLike, gamma: float, delta: float, noise: float, broken: str
) -> Claim:
    """`earlier_bounds` from its ``complexities`` and their ``noise``, which no margin affects."""
    n = np.size(margins)
    error = float(np.mean(~_cleared(margins, np.ones(n), gamma)))
    values = [error + bounds.lanckriet(n, C, gamma, delta) for C in complexities]
    sides = dict(zip(("eq26", "eq27", "eq29", "multiplicative"), values, strict=True))
    return compare(
        left=("error + √(1 − error), (28)", error + math.sqrt(1 - error)),
        right=("right side of (29)", sides["eq29"]),
        trivial=1.0,
        broken=broken,
        shown=dict(margin_error=error, **sides, complexities=complexities, standard_error=noise),
    )


def earlier_bounds(
    grams: ArrayLike,
    weights: ArrayLike,
    f: ArrayLike,
    y: ArrayLike,
    gamma: float,
    delta: float = 0.05,
    *,
    draws: int | None = None,
    seed: Seed = 0,
) -> Claim:
    """The right sides of (26) to (29) for a predictor of a convex combination of base kernels.

    ``grams`` covers n training points and then n test points, and the ``weights`` choose the
    kernel. ``f`` and ``y`` are the predictions and the labels on the training points.

    (27) and (29) are as printed, with ``cn`` and ``cnb`` where a bound on ``C(K)`` needs twice as
    much. They exceed 1 even so. With ``draws``, (26) rests on an estimate of ``C(K)``.

    The result has ``eq26``, ``eq27``, ``eq29`` and the ``multiplicative`` bound, each with the
    ``margin_error`` included. They put for ``C(K)`` the four ``complexities``: ``C(K)`` itself
    (with its ``standard_error``), ``cn``, ``cnb`` and ``ck``. The claim is (28), for (29).

    >>> result = earlier_bounds([np.ones((4, 4))], [1], [1, 1], [1, 1], 1.0)
    >>> result.complexities.round(6).tolist(), result.verdict.value
    ([4.0, 8.0, 8.0, 4.0], 'vacuous')
    """
    given, grams, values = (grams, weights, f, gamma), check.grams(grams), check.vector(f, "f")
    k, n, traces = len(grams), len(values), grams.trace(axis1=1, axis2=2)
    weights, y = check.weights(weights, k), check.labels(y, n)
    if grams.shape[1] != 2 * n:
        raise ValueError(f"grams must cover f's {n} points and as many test points: {grams.shape}")
    if (c := traces.max()) == 0:
        raise ValueError("every base kernel is zero on the sample, so b of (29) is undefined")
    b = max(np.linalg.eigvalsh(K)[-1] / t for K, t in zip(grams, traces, strict=True) if t > 0)
    C, _ = _expect(grams, lambda forms: forms.max(axis=1), draws, seed)
    complexities = np.array([min(C.value, c * k), c * n, c * n * b, c * k])  # C(K) <= ck is proved
    broken = _no_predictor(np.tensordot(weights, grams[:, :n, :n], 1), values, *given)
    margins = np.asarray(f) * y.astype(np.int8)  # in the precision of f
    return right_sides(complexities, margins, gamma, delta, C.standard_error, broken)
