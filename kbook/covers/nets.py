"""Nets on one sample (Definition 2): of finite sets, of predictors, and of whole families."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kbook import _rounding as rounding, checks as check
from kbook._records import Result
from kbook.checks import Array
from kbook.families import Parametric

#: The most vectors for an exhaustive search, and for a greedy one.
EXACT, MAX_VECTORS = 32, 20_000
#: How many centres a greedy step compares, and up to how many cells a grid is refined.
_TRIALS, _CELLS = 48, 2_500
_ADVICE = "use fewer points or a larger eps, or let lemma_a find one centre without listing all"
#: The most numbers that `convex_net` and `grid_net` will list.
MAX_WEIGHTS = 3_000_000


def _reach(rows: Array, eps: float, given: ArrayLike) -> Array:
    """The radius at each entry, with room for its last digit, so that 2000.2 - 2000.1 is 0.1."""
    radius = check.number(eps, "eps", at_least=0)
    digit = max(rounding.precision(given, eps), 2 * rounding.DOUBLE)
    room = digit * abs(rows) + rounding.tie(given, eps) * radius
    return radius + np.minimum(room, rounding.MOST * radius)


def _sweep(low: Array, high: Array, centres: Array, reach: Array | float) -> list[int]:
    """Cover the boxes ``[low, high]`` with balls around ``centres``, where ball i holds box i.

    Each step takes the first box still uncovered, and the ball around it that gains the most.
    Here and below, ``reach`` is the radius with room for a tie, which may vary by entry.
    """
    chosen = []
    least, most, at = (high - reach).T.copy(), (low + reach).T.copy(), centres.T.copy()
    left = np.arange(len(low))
    while left.size:
        a, b = least[:, :1], most[:, :1]  # a ball holds this box if its centre lies in [a, b]
        options = np.flatnonzero(((a <= at) & (at <= b)).all(axis=0))
        spread = np.linspace(0, len(options) - 1, min(len(options), _TRIALS)).astype(int)
        options = np.append(options[spread], left[0])
        near = np.flatnonzero(((least <= b) & (a <= most)).all(axis=0))
        a, b = least[:, near], most[:, near]
        held = [((a <= at[:, [j]]) & (at[:, [j]] <= b)).all(axis=0) for j in options]
        best = int(np.sum(held, axis=1).argmax())
        chosen.append(int(options[best]))
        keep = np.ones(len(left), dtype=bool)
        keep[0] = keep[near[held[best]]] = False
        left, least, most = left[keep], least[:, keep], most[:, keep]
    return chosen


def _scatter(vectors: Array, reach: Array | float) -> list[int]:
    """A packing to which no row can be added."""
    left, chosen, rows = np.arange(len(vectors)), [], vectors.T.copy()
    reach = np.broadcast_to(reach, vectors.shape)
    while left.size:
        chosen.append(int(left[0]))
        far = (np.abs(rows - rows[:, :1]) > reach[left[0], :, None]).any(axis=0)
        left, rows = left[far], rows[:, far]
    return chosen


def _balls(vectors: Array, reach: Array) -> list[int]:
    """For each row, the rows within reach of it, as the bits of an integer."""
    inside = (
        (np.abs(vectors - v) <= np.minimum(reach, r)).all(axis=1)
        for v, r in zip(vectors, reach, strict=True)
    )
    return [sum(1 << int(j) for j in np.flatnonzero(row)) for row in inside]


def _smallest_net(balls: list[int]) -> list[int]:
    @functools.cache
    def cover(left: int) -> list[int]:
        first = left & -left  # some centre must cover this row
        tries = ([j, *cover(left & ~ball)] for j, ball in enumerate(balls) if ball & first)
        return min(tries, key=len, default=[])

    return cover(2 ** len(balls) - 1)


def _largest_packing(balls: list[int]) -> list[int]:
    @functools.cache
    def pack(left: int) -> tuple[int, ...]:
        if not left:
            return ()
        j = (left & -left).bit_length() - 1
        return max((j, *pack(left & ~balls[j])), pack(left & (left - 1)), key=len)

    return list(pack(2 ** len(balls) - 1))


def _distinct(vectors: ArrayLike) -> tuple[Array, NDArray[np.intp]]:
    """The distinct rows in lexicographic order, and where each first occurs."""
    rows = check.points(vectors, "vectors")
    check.within_limit(len(rows), MAX_VECTORS, "the number of vectors", "pass fewer")
    return np.unique(rows, axis=0, return_index=True)


def net(vectors: ArrayLike, eps: float) -> Result:
    """An ``eps``-net (Definition 2) of at most 20,000 rows of an array, under the metric (9).

    Its ``size`` ``centres`` are the rows ``indices``. No net has fewer than ``lower``, and this one
    is ``exact`` if it has that many, as it does for at most 32 distinct rows. For more it is
    greedy, and ``lower`` is the size of a packing at ``2 * eps``. A flat array is read as points
    on a line. The balls are closed, and hold a row that misses them only by its last digit.

    >>> result = net([0, 1, 2, 3, 4, 5], 1)
    >>> result.centres.ravel().tolist(), result.exact
    ([1.0, 4.0], True)
    """
    rows, origin = _distinct(vectors)
    small, reach = len(rows) <= EXACT, _reach(rows, eps, vectors)
    chosen = _smallest_net(_balls(rows, reach)) if small else _sweep(rows, rows, rows, reach)
    size, lower = len(chosen), len(chosen if small else _scatter(rows, 2 * reach))
    exact, centres, indices = lower == size, rows[chosen], origin[chosen]
    return Result(eps=eps, size=size, lower=lower, exact=exact, centres=centres, indices=indices)


def packing(vectors: ArrayLike, eps: float) -> Result:
    """Rows of an array that are pairwise more than ``eps`` apart under the metric (9).

    Its ``size`` ``centres`` are the rows ``indices``. It is ``exact`` if it is surely a largest
    one, as for at most 32 distinct rows. In any case no row can be added to it, so it is also an
    ``eps``-net, and no ``eps / 2``-net is smaller.

    >>> packing([0, 1, 2, 3, 4, 5], 2).centres.ravel().tolist()
    [0.0, 3.0]
    """
    rows, origin = _distinct(vectors)
    small, reach = len(rows) <= EXACT, _reach(rows, eps, vectors)
    chosen = _largest_packing(_balls(rows, reach)) if small else _scatter(rows, reach)
    size = len(chosen)
    exact = small or size == len(_sweep(rows, rows, rows, _reach(rows, eps / 2, vectors)))
    return Result(eps=eps, size=size, exact=exact, centres=rows[chosen], indices=origin[chosen])


def kernel_net(grams: ArrayLike, eps: float) -> Result:
    """An ``eps``-net of finitely many Gram matrices on one sample, under the metric (13).

    It is `net` applied to their entries, and its ``centres`` are ``grams[indices]``. It covers the
    given matrices only: for a whole family, see `convex_net` and `scale_net`.

    >>> result = kernel_net([[[1, t], [t, 1]] for t in (0, 0.25, 0.5)], eps=0.25)
    >>> result.centres.tolist(), result.exact
    ([[[1.0, 0.25], [0.25, 1.0]]], True)
    """
    stack = check.grams(grams)
    i, j = np.triu_indices(stack.shape[1])
    found = net(np.asarray(grams)[:, i, j], eps)
    return Result(**vars(found) | {"centres": stack[found.indices]})


def _grid(features: Array, blur: float) -> tuple[Array, Array]:
    """Cells per axis of [-1, 1]^r, and their half widths, so that no prediction moves by ``blur``.

    The counts are odd, which puts a cell at the origin.
    """
    half = 1 / np.abs(features).max(axis=0)
    half *= blur / (np.abs(features) @ half).max()
    counts = 2 * np.ceil((1 / half - 1) / 2) + 1
    return counts, 1 / counts


def _middles(counts: ArrayLike, low: ArrayLike = -1, high: ArrayLike = 1) -> Array:
    """The middles of the cells, when the sides of a box are cut into ``counts`` equal parts."""
    sides = [a + (b - a) * (np.arange(m) + 0.5) / m for m, a, b in np.broadcast(counts, low, high)]
    return np.array(list(itertools.product(*sides)))


def _cover(features: Array, eps: float, tie: float = rounding.TIE) -> tuple[Array, int]:
    """The weights of a net of ``features @ ball``, and the size of a packing at ``2 * eps``."""
    for parts in (16, 12, 8, 6, 4, 3, 2):
        counts, half = _grid(features, eps / parts)
        total = math.prod(counts.tolist())
        if total <= _CELLS:
            break
    check.within_limit(total, 20 * MAX_VECTORS, "the cells of the grid", _ADVICE)
    middle = _middles(counts)
    inner = np.clip(0, middle - half, middle + half)
    meets = np.linalg.norm(inner, axis=1) <= 1
    check.within_limit(meets.sum(), MAX_VECTORS, "the cells that meet the ball", _ADVICE)
    middle, inner = middle[meets], inner[meets]

    blur, extent = np.abs(features) @ half, np.linalg.norm(features, axis=1)
    low = np.maximum(middle @ features.T - blur, -extent)
    high = np.minimum(middle @ features.T + blur, extent)
    w = middle / np.maximum(np.linalg.norm(middle, axis=1, keepdims=True), 1)
    f = w @ features.T
    strays = np.maximum(high - f, f - low).max(axis=1) > eps
    w[strays] = inner[strays]  # a point of the cell is within 2 * blur <= eps of all of it
    f = w @ features.T
    reach = eps * (1 + tie)
    return w[_sweep(low, high, f, reach)], len(_scatter(f[np.lexsort(f.T[::-1])], 2 * reach))


def _tile(features: Array, reach: float, fewer_than: int) -> Array | None:
    """The weights of a tiling of the bounding box, if it is short and its centres are inside."""
    extent = np.linalg.norm(features, axis=1)
    counts = np.ceil(extent / reach)
    if features.shape[1] < len(features) or math.prod(counts.tolist()) >= fewer_than:
        return None
    w = np.linalg.solve(features, (_middles(counts) * extent).T).T
    return w if np.linalg.norm(w, axis=1).max() <= 1 else None


def _by_volume(values: Array, eps: float, share: float = rounding.TOLERANCE) -> int:
    """The ellipsoid's volume over a cube's, rounded up. ``values`` are the eigenvalues of K."""
    if values[-1] <= 0:
        return 0
    n = len(values)
    log_ratio = np.log(np.sqrt(math.pi * values) / (2 * eps)).sum() - math.lgamma(n / 2 + 1)
    return math.ceil(math.exp(log_ratio - n * share))


def predictor_net(K: ArrayLike, eps: float) -> Result:
    """An ``eps``-net of the whole class (4) on a sample with the Gram matrix ``K``, under (9).

    By Lemma 1 the class is the image of a ball. The ball is cut into cells, and a cell counts as
    covered only if all its predictions lie within ``eps`` of one centre, so no predictor is missed.
    The limit is 20,000 cells; with a unit diagonal, four points and ``eps = 0.4`` are within reach.

    The result's ``size`` ``centres`` are the predictions ``w @ root(K)``, for rows ``w`` of norm at
    most 1. The covering number lies between ``lower`` and ``size``, and is ``exact`` if they agree.

    >>> result = predictor_net([[1, 1], [1, 1]], 0.5)
    >>> result.centres.round(6).tolist(), result.exact
    ([[-0.5, -0.5], [0.5, 0.5]], True)
    """
    given, K, eps = (K, eps), check.gram(K), check.number(eps, "eps", above=0)
    reach = eps * (1 + (tie := rounding.tie(*given)))
    values, vectors = rounding.spectrum(K)
    # Triangular features line the grid up with the cubes better than the eigenvectors do.
    axes = vectors[:, values > 0]
    turn, triangle = np.linalg.qr((axes * np.sqrt(values[values > 0])).T)
    flips = np.where(triangle.diagonal() < 0, -1, 1)
    axes, features = axes @ turn * flips, triangle.T * flips
    radii = math.sqrt(max(K.diagonal().max(), 0)) / reach
    check.within_limit(radii, MAX_VECTORS, "the centres along one axis", _ADVICE)
    if radii <= 1:
        w, lower = np.zeros((1, axes.shape[1])), 1
    elif axes.shape[1] == 1:  # a segment, cut into equal parts
        lower = math.ceil(radii)
        w = _middles([lower])
    else:
        w, lower = _cover(features, eps, tie)
        tiling = _tile(features, reach, len(w))
        w = w if tiling is None else tiling
        lower = max(lower, math.ceil(radii), _by_volume(values, reach, rounding.tolerance(K)))
    size, centres, w = len(w), w @ features.T, w @ axes.T
    return Result(eps=eps, size=size, lower=lower, exact=lower == size, centres=centres, w=w)


# Nets that cover every member of a continuous family of kernels.


def cells_of(values: Array | float, low: Array, eps: float, given: Sequence[Any]) -> Array:
    """The cells of width ``eps`` from ``low`` up, counted from 1. A tie goes to the cell below."""
    room = np.minimum(rounding.tie(*given) * (np.abs(values) - low) / eps, rounding.MOST)
    return np.ceil((values - low) / eps - room).clip(min=1)


def combinations(weights: Array, grams: Array) -> Array:
    """The Gram matrix (2) for each row of weights, with no more digits than the base kernels."""
    K = np.tensordot(weights, grams, axes=1)
    return K.astype(np.float32) if rounding.tolerance(grams) > rounding.TOLERANCE else K


def denominator(grams: Array, eps: float) -> int:
    """An m such that `rounded` moves no convex combination of ``grams`` by more than ``eps``."""
    k, diameter = len(grams), float(np.ptp(grams, axis=0).max())
    m = (k * k // 4) / k * diameter / eps if eps > 0 else math.inf
    check.within_limit(m, 1e12, "the steps along each weight", "use a larger eps")
    return max(1, math.ceil(m))


def rounded(weights: Array, m: int) -> Array:
    """Multiples of 1/m that sum to 1: round down, then round up the largest remainders."""
    whole, remainder = np.divmod(m * (weights / weights.sum()), 1)
    whole[np.argsort(-remainder, kind="stable")[: m - int(whole.sum())]] += 1
    return whole / m


def convex_net(grams: ArrayLike, eps: float) -> Result:
    """A net, under (13), of all convex combinations (2) of ``k`` Gram matrices.

    Its ``parameters`` are all ``size`` weights that are multiples of ``1/m``, a combination a row.
    Rounding to them shifts a weight of at most ``floor(k²/4) / (k m)`` between base kernels, and
    ``m`` is the least that makes this, times the distance of the farthest two, at most ``eps``.
    Here and in the next two nets, ``exact`` says whether ``size`` is surely the covering number.

    >>> convex_net([np.eye(2), np.ones((2, 2))], eps=0.25).parameters.tolist()
    [[0.0, 1.0], [0.5, 0.5], [1.0, 0.0]]
    """
    stack, eps = check.grams(grams), check.number(eps, "eps", above=0)
    k, m = len(stack), denominator(stack, eps)
    size = math.comb(m + k - 1, k - 1)
    check.within_limit(size * k, MAX_WEIGHTS, "the net's weights", "use a larger eps")
    # Stars and bars: k - 1 bars among m + k - 1 places split m into k parts.
    bars = np.array(list(itertools.combinations(range(m + k - 1), k - 1))).reshape(size, k - 1)
    parts = np.diff(bars, axis=1, prepend=-1, append=m + k - 1) - 1
    return Result(size=size, eps=eps, exact=size == 1, parameters=parts / m)


def grid_net(family: Parametric, eps: float) -> Result:
    """Proposition 11.2: a grid in the box of a Lipschitz family, which is a net on every sample.

    Its ``parameters`` are the centres of the grid's cells, one theta a row.

    >>> waves = Parametric(lambda t, X, Z: np.cos(t * (X - Z.T)), [(0, 3)], B=1, lipschitz=1)
    >>> grid_net(waves, eps=0.5).parameters.tolist()
    [[0.5], [1.5], [2.5]]
    """
    if not isinstance(family, Parametric) or family.lipschitz is None:
        raise check.wrong(family, "family", "a families.Parametric with a lipschitz constant")
    eps = check.number(eps, "eps", above=0)
    parts = family.grid(eps).tolist()
    advice = "use a larger eps. families.bound needs only the net's size, and has no limit"
    check.within_limit(math.prod(parts) * len(parts), MAX_WEIGHTS, "the net's entries", advice)
    centres = _middles(parts, *family.box.T)
    return Result(size=len(centres), eps=eps, exact=len(centres) == 1, parameters=centres)


def _last_scale(scale: float, squared: Array, eps: float) -> float:
    """The largest scale at which no ``exp(-scale * squared)`` has fallen by more than ``eps``."""
    floor = np.exp(-scale * squared) - eps
    return float(np.min(-np.log(floor[floor > 0]) / squared[floor > 0], initial=math.inf))


def scale_net(X: ArrayLike, eps: float, *, partners: ArrayLike | None = None) -> Result:
    """A smallest net of the Gaussians ``exp(-scale * |x - x'|²)``, over every ``scale >= 0``.

    Every kernel value falls as the scale grows, so each ball is an interval of scales, and a sweep
    that puts each centre as far on as it can is optimal. The ``parameters`` are the scales.

    Kernels are compared on all pairs of the rows of ``X``, of which there are at most 2000, as in
    (13). With ``partners``, only the pairs ``(X[i], partners[i])`` count, as in (21).

    >>> np.exp(-scale_net([0, 1], eps=0.2).parameters).round(6).tolist()
    [0.8, 0.4, 0.2]
    """
    X, eps = check.points(X), check.number(eps, "eps", above=0)
    with np.errstate(over="ignore"):
        if partners is None:
            check.within_limit(len(X), 2000, "the number of points", "use fewer")
            # Differences, not inner products: the smallest distances matter as much as the largest.
            squared = np.concatenate([((X[i:] - x) ** 2).sum(axis=1) for i, x in enumerate(X)])
        elif (Z := check.points(partners, "partners")).shape == X.shape:
            squared = ((X - Z) ** 2).sum(axis=1)
        else:
            raise ValueError(f"partners must have the shape of X, {X.shape}, not {Z.shape}")
    squared = np.unique(squared[squared != 0])
    if not np.all((squared > 1e-100) & (squared < 1e100)):
        raise ValueError("distances in X must be 0 or between 1e-50 and 1e50; rescale the points")
    if len(squared) and eps < 1:
        # A value changes by at most 1/e for each unit of ln(scale), and only within this span.
        span = math.log(squared[-1] / squared[0]) + abs(math.log(-math.log(eps) / eps))
        most = min(len(squared), span / math.e) / (2 * eps) + 2
        check.within_limit(most, 100_000, "a bound on the net's size", "use a larger eps")
        check.within_limit(most * len(squared), 1e9, "the sweep's work", "use fewer points")
    scales, start, reach = [], 0.0, eps * (1 + rounding.TIE)
    while start < math.inf:
        centre = _last_scale(start, squared, reach)
        scales.append(start if centre == math.inf else centre)  # one kernel covers all the rest
        start = _last_scale(centre, squared, reach)
    return Result(size=len(scales), eps=eps, exact=True, parameters=np.array(scales))
