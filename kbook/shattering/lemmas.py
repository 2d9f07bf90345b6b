"""Section 5: Facts 4 to 6, and what each of the paper's families can shatter among given pairs.

These are upper bounds on a pseudodimension. ``witnesses.py`` has the lower bounds that meet them.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from kbook import _rounding as rounding, checks as check, families
from kbook.checks import Seed
from kbook.claims import Claim, compare
from kbook.shattering import definition
from kbook.shattering.definition import Impossible, Patterns, thresholds_for
from kbook.shattering.exact import MAX_CUTS, Exact, Row, cells, exact, semidefinite_rank, slowdown
from kbook.shattering.witnesses import MAX_SIZE, slab_cells


def _compare(G: Exact, H: Exact, name: str, broken: str = "") -> Claim:
    original, derived = definition.pseudodimension(G), definition.pseudodimension(H)
    return compare(
        left=(f"pseudodimension of {name}", derived.dimension),
        right=("pseudodimension of G", original.dimension),
        broken=broken,
        kept={"original": original, "derived": derived},
    )


def fact4(values: ArrayLike, keep: ArrayLike) -> Claim:
    """Fact 4: a subclass has no larger pseudodimension.

    ``values`` has a row for each function of G and a column for each input, and ``keep`` lists the
    numbers of the rows that form the subclass. The result has the `pseudodimension` of each class,
    as ``original`` and ``derived``.

    >>> result = fact4([[0, 0], [0, 1], [1, 0], [1, 1]], keep=[0, 1, 2])
    >>> result.left, result.right
    (1, 2)
    """
    G = exact(values, "values", 2)
    if np.asarray(keep).dtype == bool:
        raise ValueError("keep must list row numbers; for a mask, pass np.flatnonzero(keep)")
    rows = [check.integer(i, "keep", at_most=len(G) - 1) for i in check.vector(keep, "keep")]
    return _compare(G, G[rows], "G′")


def fact5(values: ArrayLike, sigma: Callable[[float], float]) -> Claim:
    """Fact 5: composing with a monotone ``sigma`` does not raise the pseudodimension.

    ``values`` and the result are as in `fact4`. The hypothesis is checked on the values that occur.

    >>> fact5([[0, 0], [0, 1], [1, 0], [1, 1]], math.exp).verdict.value
    'tight'
    """
    G = exact(values, "values", 2)
    H = exact([[sigma(float(v)) for v in row] for row in G], "sigma(values)", 2)
    steps = np.diff(H.ravel()[np.argsort(G.ravel())])
    monotone = (steps >= 0).all() or (steps <= 0).all()
    return _compare(G, H, "σ∘G", "" if monotone else "σ is not monotone on these values.")


def shattering_claim(
    found: Patterns, proof: Impossible | None, name: str, bound: float, broken: str = ""
) -> Claim:
    most = "most shattered here" if found.complete else "most found shattered"
    return compare(
        left=(most, len(found.largest)),
        right=(name, bound),
        broken=broken,
        shown={"patterns": found, "impossible": proof},
    )


def workable(features: Exact, thresholds: Exact, rounds: int = 1) -> None:
    """Refuse to enumerate the cells of m hyperplanes in k dimensions, unless that takes seconds.

    Each cell that meets a new hyperplane costs ``rounds`` linear programs.
    """
    m, k = features.shape
    definition.enumerable(m)
    programs = rounds * sum(math.comb(m, j) for j in range(k + 2))
    definition.affordable(programs * (k + 1) ** 3 * (m + k) * slowdown(features, thresholds))


def _positive(n: int) -> list[list[int]]:
    """The walls that keep n parameters positive."""
    return [[int(j == i + 1) for j in range(n + 1)] for i in range(n)]


def fact6(features: ArrayLike, thresholds: ArrayLike) -> Claim:
    """Fact 6: the span of k functions shatters at most k inputs, and k if they are independent.

    ``features`` has a row for each input and a column for each function. Every pattern of
    ``features @ weights - thresholds`` is decided exactly, and comes with its weights.

    Here and in Lemmas 7 to 11, the left side is the most inputs shattered at these thresholds, or
    only a lower bound if the result's `patterns` are not ``complete``. If a linear dependence rules
    a pattern out, `impossible` is that proof, and otherwise None.

    >>> result = fact6([[1, 0], [1, 1], [1, 2]], [0, 1, 0])
    >>> result.left, result.right, result.impossible.pattern
    (2, 2, (-1, 1, -1))
    """
    F = exact(features, "features", 2)
    return _span(F, thresholds_for(thresholds, len(F)), "k")


def _span(F: Exact, t: Exact, name: str, walls: Sequence[Row] = ()) -> Claim:
    """Fact 6 for the weights within some walls, which is a subclass as in Fact 4."""
    workable(F, t)
    found = Patterns(m=len(F), realised=cells(F, t, walls)[0])
    return shattering_claim(found, definition.refute(F, t), name, F.shape[1])


def lemma7(
    grams: ArrayLike, pairs: ArrayLike, thresholds: ArrayLike, *, convex: bool = True
) -> Claim:
    """Lemma 7, sharpened: combinations of k base kernels shatter at most k - 1 pairs.

    ``grams`` has the shape (k, n, n), and each of the ``pairs`` is two positions in that sample.
    Every pattern is decided exactly, and comes with its weights. If not ``convex``, all weights
    that sum to 1 are allowed, and that class contains the linear family (1).

    >>> result = lemma7([np.eye(2), np.ones((2, 2))], [(0, 1)], [0.5])
    >>> result.left, result.right, result.verdict.value
    (1, 1, 'tight')
    """
    (k, n, _), places = check.grams(grams).shape, check.array(pairs, "pairs")
    if places.shape[1:] != (2,):
        raise ValueError(f"pairs must have shape (m, 2), but has shape {places.shape}")
    definition.enumerable(m := len(places))
    i, j = ([check.integer(p, "a position in pairs", at_most=n - 1) for p in c] for c in places.T)
    F, t = exact(np.asarray(grams)[:, i, j]).T, thresholds_for(thresholds, m)
    free, rest = F[:, :-1] - F[:, -1:], t - F[:, -1]  # the last weight is 1 minus the others
    workable(free, rest)
    walls = [*_positive(k - 1), [1] + [-1] * (k - 1)] if convex else []
    weights = {b: np.append(w, 1 - sum(w)) for b, w in cells(free, rest, walls)[0].items()}
    found = Patterns(m=m, realised=weights)
    return shattering_claim(found, definition.refute(F, t, affine=True), "k − 1", k - 1)


def lemma8(distances: ArrayLike, thresholds: ArrayLike) -> Claim:
    """Lemma 8: the functions ``exp(-scale * d)`` of (23) shatter at most one pair.

    ``distances`` holds d >= 0 on each pair. The thresholds apply to ``scale * d``, and a sign is
    the kernel's: +1 where ``scale * d`` is below its threshold. Every pattern is decided exactly.
    The values that ``impossible`` speaks of are the logarithms of the kernel's.

    >>> lemma8([1, 4], [1, 1]).patterns.missing
    [(-1, 1)]
    """
    d = exact(distances, "distances", 1)
    if min(d) < 0:
        raise ValueError(f"distances must not be negative, but holds {float(min(d)):g}")
    return _span(-d[:, None], -thresholds_for(thresholds, len(d)), "the bound", _positive(1))


def _monomials(Z: Exact) -> Exact:
    """The coefficients of the upper triangle of A in each z'Az."""
    i, j = np.triu_indices(Z.shape[1])
    return np.asarray(Z[:, i] * Z[:, j] * np.where(i == j, 1, 2).astype(object))


def lemma9(Z: ArrayLike, thresholds: ArrayLike) -> Claim:
    """Lemma 9: the Gaussians (3) on ℓ coordinates shatter at most ℓ(ℓ + 1)/2 pairs.

    ``Z`` has a row ``z = x - x'`` for each pair, and at most 4 columns. The thresholds apply to
    ``z'Az``, and as in `lemma8`, +1 means that the kernel is above ``exp(-threshold)``.

    Each pattern comes with its matrix ``A``, checked exactly to be positive semidefinite. The cone
    is approached by cutting planes; ``patterns.complete`` says whether they decided every pattern.

    >>> lemma9([[1, 0], [0, 1], [1, 1]], [1, 1, 2]).verdict.value
    'tight'
    """
    Z = exact(Z, "Z", 2)
    t = thresholds_for(thresholds, len(Z))
    (m, l), F = Z.shape, _monomials(Z)
    check.within_limit(l, 4, "the columns of Z", 'for more, see witness("full", size)')
    # A and the thresholds may be scaled together, and the cuts work best on an A of modest size.
    top, bottom = (len(str(x)) for x in (max(abs(t)) / (abs(F).max() or 1)).as_integer_ratio())
    unit = Fraction(10) ** (top - bottom if abs(top - bottom) > 6 else 0)
    # Numbers that are still far apart need many more cuts, as well as slower ones.
    workable(F, t / unit, rounds=l * min(round(slowdown(F, t / unit) ** 2), MAX_CUTS))
    uppers, complete = cells(-F, -t / unit, [_wall(e) for e in np.eye(l)], _cut)
    realised = {b: _symmetric(upper * unit) for b, upper in uppers.items()}
    found = Patterns(m=m, realised=realised, complete=complete or len(realised) == 2**m)
    return shattering_claim(found, definition.refute(-F, -t), "ℓ(ℓ + 1)/2", l * (l + 1) // 2)


def _symmetric(upper: Exact) -> Exact:
    """The symmetric matrix with this upper triangle."""
    i, j = np.triu_indices(l := math.isqrt(2 * len(upper)))
    A = np.empty((l, l), dtype=object)
    A[i, j] = A[j, i] = upper
    return A


def _wall(v: ArrayLike) -> Row:
    """The inequality ``v'Av > 0``, which every positive definite matrix meets."""
    return [0, *(int(x) for x in _monomials(exact([v]))[0])]


def _cut(upper: Exact) -> Row | None:
    """A wall, with short numbers, between a matrix and the semidefinite cone, if it is outside."""
    if semidefinite_rank(A := _symmetric(upper)) is not None:
        return None
    direction = np.linalg.eigh((A / abs(A).max()).astype(float))[1][:, 0]
    for digits in range(1, 16):
        v = exact(np.rint(direction * 8**digits))
        if v @ A @ v < 0:
            break
    return _wall(v.tolist())


def lemma10(Z: ArrayLike, thresholds: ArrayLike, *, printed: bool = False) -> Claim:
    """Lemma 10: Gaussians with a diagonal matrix on ℓ coordinates shatter at most ℓ pairs.

    ``Z`` and ``thresholds`` are as in `lemma9`. Every pattern is decided exactly, and comes with
    the diagonal. With ``printed``, the family is (24) as printed, ``exp(-(u @ z) ** 2)``, for
    which the bound is false; then the patterns come from the search of `lemma11`.

    >>> Z, t = [[1, 0], [0, 1], [1, 1]], [2.25] * 3
    >>> lemma10(Z, t).left, lemma10(Z, t, printed=True).left
    (2, 3)
    """
    Z = exact(Z, "Z", 2)
    t = thresholds_for(thresholds, len(Z))
    l = Z.shape[1]
    if not printed:
        return _span(-(Z**2), -t, "ℓ", _positive(l))
    search = lemma11(Z, t, 1)
    broken = "As printed, (24) has matrices of rank one, not diagonal ones." if l > 1 else ""
    return shattering_claim(search.patterns, search.impossible, "ℓ", l, broken)


def log_warren(m: int, n: int, degree: int = 2) -> float:
    """The natural logarithm of Warren's bound ``(4 e degree m / n) ** n``, for ``m >= n >= 1``.

    It bounds the sign patterns of m polynomials in n variables, of at most that degree.

    >>> round(math.exp(log_warren(1, 1)), 3)
    21.746
    """
    n = check.integer(n, "n", at_least=1)
    m, degree = check.integer(m, "m", at_least=n), check.integer(degree, "degree", at_least=1)
    return n * (1 + math.log(4 * degree * m) - math.log(n))


def warren(quadratics: ArrayLike, points: ArrayLike | None = None, *, seed: Seed = 0) -> Claim:
    """Count sign patterns of m quadratics in P variables, against Warren's ``(8em/P) ** P``.

    ``quadratics`` has the shape (m, P + 1, P + 1), and ``Q`` stands for ``v @ Q @ v`` at
    ``v = (1, *x)``. The count is a lower bound, since it looks only at the rows of ``points``: by
    default 20,000 random ones of many scales. A value within rounding of zero has no sign. The
    result has the ``patterns`` found, a row each, and one of the ``points`` that realises each.

    >>> warren([[[-1, 0], [0, 1]], [[-4, 0], [0, 1]]]).left  # x^2 - 1 and x^2 - 4
    3
    """
    Q = check.array(quadratics, "quadratics")
    if Q.ndim != 3 or Q.shape[1] != Q.shape[2] or Q.shape[1] < 2:
        raise ValueError(f"quadratics must have shape (m, P + 1, P + 1), but has shape {Q.shape}")
    m, P, rng = len(Q), Q.shape[1] - 1, check.generator(seed)
    check.within_limit(m, 200, "the number of quadratics", "call log_warren for the bound alone")
    if points is None:
        points = rng.standard_normal((20_000, P)) * 10 ** rng.uniform(-2, 2, (20_000, 1))
    X = check.points(points, "points")
    if X.shape[1] != P:
        raise ValueError(f"points must have {P} columns, one a variable, but has {X.shape[1]}")
    V = np.c_[np.ones(len(X)), X]
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.array([(V @ form * V).sum(axis=1) for form in Q]).T
        sizes = np.array([(abs(V) @ abs(form) * abs(V)).sum(axis=1) for form in Q]).T
    check.array(values, "the table of the quadratics' values")
    clear = (abs(values) > rounding.TIE * sizes).all(axis=1)
    kept = list({row.tobytes(): i for i, row in enumerate(values > 0) if clear[i]}.values())
    return compare(
        left=("sign patterns found", len(kept)),
        right=("(8em/P)ᴾ", math.exp(log_warren(m, P)) if m >= P else math.nan),
        outside="" if m >= P else "The bound needs at least as many polynomials as variables.",
        trivial=2.0**m,
        shown={"patterns": np.sign(values[kept]), "points": X[kept]},
    )


def _gaussians(size: int, rank: int, limit: int) -> families.LowRank:
    size = check.integer(size, "size", at_least=1, at_most=limit)
    return families.LowRank(size, check.integer(rank, "rank", at_least=1, at_most=size))


def _trials(Z: Exact, t: Exact, k: int, rng: np.random.Generator) -> list[Exact]:
    """Matrices U, of k rows, that are likely to give different signs to ``t - |Uz|²``."""
    (m, l), z, level = Z.shape, Z.astype(float), abs(t.astype(float))
    U = rng.standard_normal((20_000, k, l))
    with np.errstate(all="ignore"):
        # Scale each trial to lie near one of the thresholds, where the patterns change.
        near = rng.integers(m, size=len(U))
        lengths = np.linalg.norm(np.einsum("nkl,nl->nk", U, z[near]), axis=1)
        U *= (np.sqrt(level[near]) * rng.lognormal(0, 0.5, len(U)) / lengths)[:, None, None]
        U = U[np.isfinite(U).all(axis=(1, 2))]
        codes = (((U @ z.T) ** 2).sum(axis=1) < level) @ 2 ** np.arange(m)
    trials = [exact(u) for u in (np.zeros((k, l)), *U[np.unique(codes, return_index=True)[1]])]
    if m <= 6 and l <= 4 and slowdown(Z, t) < 2:  # visit every cell of rank one, however thin
        trials += [np.outer(exact(np.eye(k)[0]), u) for u in slab_cells(Z, exact(np.sqrt(level)))]
    return trials


def lemma11(Z: ArrayLike, thresholds: ArrayLike, rank: int, *, seed: Seed = 0) -> Claim:
    """Lemma 11: Gaussians of rank at most k shatter at most ``k l log2(8 e k l)`` pairs.

    ``Z`` and ``thresholds`` are as in `lemma9`, and ``1 ≤ rank ≤ ℓ ≤ 32``. The patterns come
    from a search, so a missing one may still be possible. Each comes with a k × ℓ matrix ``U``
    for which ``A = U'U`` realises it, checked exactly.

    >>> result = lemma11([[1, 0], [0, 1], [1, 1]], [2.25] * 3, rank=1)
    >>> result.left, round(result.right, 2)
    (3, 10.89)
    """
    Z = exact(Z, "Z", 2)
    t = thresholds_for(thresholds, len(Z))
    definition.enumerable(m := len(Z))
    l = check.integer(Z.shape[1], "the number of columns of Z", at_most=MAX_SIZE)
    family = _gaussians(l, rank, MAX_SIZE)
    definition.affordable(2 ** (m + 1) * m * family.k * l * slowdown(Z, t))
    trials = _trials(Z, t, family.k, check.generator(seed))
    realised = {
        b: U for U in trials if (b := definition.pattern_of(t - ((U @ Z.T) ** 2).sum(axis=0)))
    }
    found = Patterns(m=m, realised=realised, complete=len(realised) == 2**m)
    proof = definition.refute(-_monomials(Z), -t)
    return shattering_claim(found, proof, "kℓ log₂(8ekℓ)", family.lemma11_bound)


def lemma11_count(size: int, rank: int) -> Claim:
    """The last step of Lemma 11's proof, for matrices of rank k ≤ ℓ on ℓ ≤ 1000 coordinates.

    The left side is the largest m with ``2 ** m <= (8em / kℓ) ** kℓ``, and the right side is the
    lemma's bound. The step is valid for kℓ ≥ 8 only.

    >>> result = lemma11_count(1, 1)
    >>> result.left, round(result.right, 2), bool(result)
    (7, 4.44, False)
    """
    family = _gaussians(size, rank, 1000)
    P = family.k * family.l
    m = 7 * P  # allowed, because 2^7 < 56e
    while (m + 1) * math.log(2) <= log_warren(m + 1, P):
        m += 1
    return compare(
        left=("most pairs that Warren's count allows", m),
        right=("kℓ log₂(8ekℓ)", family.lemma11_bound),
        outside="" if P >= 8 else "This step needs kℓ ≥ 8. Lemma 9 covers the smaller cases.",
    )


def low_rank(size: int, rank: int) -> Claim:
    """Bracket the pseudodimension of the Gaussians of rank at most k on ℓ ≥ k coordinates.

    The left side is the ``p + ℓ - k`` pairs of Theorem 8.6, which ``witness("mirrored", ...)``
    constructs. The right side is the smaller of Lemma 9 and Proposition 8.5.

    A triangular factor has ``p = kℓ - k(k - 1)/2`` free ``parameters``, and Proposition 8.5 has
    ``counted`` ``⌊7.3132 p⌋``. The paper's upper bounds are ``lemma9`` and ``lemma11``.

    >>> result = low_rank(size=100, rank=2)
    >>> result.left, result.right, round(result.lemma11)
    (297, 1455, 2417)
    """
    family = _gaussians(size, rank, 10**7)
    p, counted = family.free_entries, family.counted_bound
    full, printed = family.l * (family.l + 1) // 2, family.lemma11_bound
    return compare(
        left=("pairs shattered", p + family.l - family.k),
        right=("best upper bound", min(counted, full)),
        tolerance=0.0,
        shown={
            "parameters": p,
            "counted": counted,
            "lemma9": full,
            "lemma11": printed,
        },
    )
