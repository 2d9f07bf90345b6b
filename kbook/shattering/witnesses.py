"""Lower bounds on a pseudodimension: pairs, and a kernel for each sign pattern on them."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kbook import _rounding as rounding, checks as check, families
from kbook._records import Record, Result, pretty
from kbook.checks import Array, Seed
from kbook.families import NAMES, Convex, Family, Linear, as_family, named
from kbook.kernels import Kernel, Precomputed, grams
from kbook.shattering.definition import MAX_INPUTS, Patterns, affordable, enumerable, pattern_of
from kbook.shattering.exact import Exact, Pattern, cells, exact, null_space, semidefinite_rank

#: The most base kernels or coordinates of a witness.
MAX_SIZE = 32
#: For rank one, by the number of pairs: differences z, and the levels of ``abs(u @ z)``.
_RANK_ONE: dict[int, tuple[list[tuple[int, ...]], list[float]]] = {
    3: ([(1, 0), (0, 1), (1, 1)], [1.5, 1.5, 1.5]),
    5: ([(0, 1, 2), (-2, 0, 2), (-1, -2, -1), (-1, 1, -2), (-2, 2, -1)], [2.5, 3.5, 3.5, 1.5, 1.5]),
    6: ([(-1, -2, 1), (0, -1, 2), (-2, 3, -1), (4, -2, 3), (3, 0, 0), (4, 0, 3)], [1] * 6),
}
#: The shares of the members that a threshold may leave below it.
SHARES = (0.04, 0.12, 0.25, 0.38, 0.5, 0.62, 0.75, 0.88, 0.96)
#: The sets of each size that are extended; the most coordinates that are nudged, and by how much.
BEAM, NUDGED, STEP = 12, 48, 1e-5
#: Positions among the pairs, their thresholds, and a point of the cube for each pattern.
Found = tuple[list[int], Array, dict[Pattern, Array]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Witness(Record):
    """``m`` pairs and thresholds, and a rule that gives a kernel for each sign pattern.

    ``pairs`` has the shape (m, 2, coordinates). For combinations a point is its number, from 0, and
    base kernel i is 1 on the pair (i, i) and 0 elsewhere. For Gaussians each pair is (0, z), and
    the ``thresholds`` apply to ``z'Az``. A sign is always the kernel's, so there +1 means below.
    """

    family: str
    pairs: Exact = field(repr=False)
    thresholds: Exact
    _of: Family = field(repr=False)
    _rule: Callable[[Pattern], Exact] = field(repr=False)

    @property
    def m(self) -> int:
        """The number of pairs."""
        return len(self.pairs)

    @property
    def differences(self) -> Exact:
        """The second point of each pair minus the first."""
        return self.pairs[:, 1] - self.pairs[:, 0]

    @property
    def kernel_thresholds(self) -> Array:
        """The thresholds on the kernel itself, as floats."""
        return self._on_kernel(self.thresholds)

    def parameter(self, pattern: ArrayLike) -> Exact:
        """The weights, or the matrix ``A``, of a kernel that realises the pattern."""
        if not np.all(abs(b := check.vector(pattern, "pattern", self.m)) == 1):
            raise ValueError(f"pattern must hold only -1 and +1, but holds {np.unique(b).tolist()}")
        return self._rule(tuple(int(sign) for sign in b))

    def kernel(self, pattern: ArrayLike) -> Kernel:
        """That kernel, as the family's own ``member`` gives it."""
        value = self.parameter(pattern).astype(float)
        if isinstance(self._of, families.Scale):
            value = value.item()
        elif isinstance(self._of, families.Diagonal):
            value = np.sqrt(value.diagonal())
        elif isinstance(self._of, families.RankOne):
            value = value[value.diagonal().argmax()] / np.sqrt(value.diagonal().max() or 1)
        return self._of.member(value)

    def values(self, pattern: ArrayLike) -> Exact:
        """What ``thresholds`` is compared with: that kernel on the pairs, or its ``z'Az``."""
        return self._values(self.parameter(pattern))

    def kernel_values(self, pattern: ArrayLike) -> Array:
        """That kernel on the pairs, as floats."""
        return self._on_kernel(self.values(pattern))

    def verify(self) -> Patterns:
        """Evaluate the kernel of every pattern exactly, and keep those that are in the family."""
        enumerable(self.m)
        affordable(2**self.m * self.pairs.shape[2] ** 3)
        realised = {}
        for wanted in itertools.product((-1, 1), repeat=self.m):
            parameter = self._rule(wanted)
            gaps = self._values(parameter) - self.thresholds
            if self._member(parameter) and (b := pattern_of(-gaps if self._gaussian else gaps)):
                realised[b] = parameter
        return Patterns(m=self.m, realised=realised, complete=len(realised) == 2**self.m)

    @property
    def _gaussian(self) -> bool:
        return self.family not in ("convex", "linear")

    def _values(self, parameter: Exact) -> Exact:
        if self._gaussian:
            return np.array([z @ parameter @ z for z in self.differences])
        return np.array([parameter[int(x)] * (x == y) for x, y in self.pairs[:, :, 0]])

    def _member(self, parameter: Exact) -> bool:
        if not self._gaussian:
            return min(parameter) >= 0 and sum(parameter) == 1
        if self.family == "diagonal" and (parameter != np.diag(parameter.diagonal())).any():
            return False
        rank = semidefinite_rank(parameter)
        return rank is not None and rank <= getattr(self._of, "k", rank)

    def _on_kernel(self, values: Exact) -> Array:
        return np.exp(-values.astype(float)) if self._gaussian else values.astype(float)


def _combination(family: str, k: int) -> Witness:
    def weights(b: Pattern) -> Exact:
        first = [Fraction(int(sign > 0), k) for sign in b]
        return np.array([*first, 1 - sum(first)])

    return Witness(
        family=family,
        pairs=exact([[[i], [i]] for i in range(k - 1)]),
        thresholds=np.full(k - 1, Fraction(1, 2 * k)),
        _of=named(family, base=[Precomputed(np.diag(e)) for e in np.eye(k)]),
        _rule=weights,
    )


def _gaussians(
    family: str, Z: ArrayLike, t: ArrayLike, rule: Callable[[Pattern], Exact], rank: int
) -> Witness:
    pairs = np.stack([0 * exact(Z), exact(Z)], axis=1)
    of = named(family, l=pairs.shape[2], rank=rank)
    return Witness(family=family, pairs=pairs, thresholds=exact(t), _of=of, _rule=rule)


def _nudged(family: str, size: int, rank: int) -> Witness:
    """Nudge the first ``rank`` rows of the identity, and complete them to a matrix of that rank."""
    entries = [(i, j) for i in range(rank) for j in range(i, size)]
    h = Fraction(1, 8 * size**2)

    def matrix(b: Pattern) -> Exact:
        A = exact(np.zeros((size, size)))
        for (i, j), sign in zip(entries, b, strict=True):
            A[i, j] = A[j, i] = 1 - sign * h / 2 if i == j else -sign * h
        # The null space of [P Q] has the basis (-P^-1 q, e), which gives the corner Q'P^-1 Q.
        for j, a in enumerate(null_space(A[:rank]), rank):
            A[rank:, j] = -A[rank:, :rank] @ a[:rank]
        return A

    Z = [[int(c in entry) for c in range(size)] for entry in entries]
    return _gaussians(family, Z, [2 if i < j < rank else 1 for i, j in entries], matrix, rank)


def _mirrored(size: int, rank: int) -> Witness:
    """The columns (8.9). Each one past the first ``rank`` gains a pair, by a choice of sign."""
    entries = [(i, j) for j in range(size) for i in range(j + 1) if i < rank or i == j]
    h = Fraction(1, 8 * rank)

    def matrix(b: Pattern) -> Exact:
        c = {entry: -sign for entry, sign in zip(entries, b, strict=True)}
        U = exact(np.zeros((rank, size)))
        for j in range(size):
            last = min(j, rank - 1)
            U[:last, j] = [h * c[i, j] for i in range(last)]
            U[last, j] = (1 + c[j, j] * h / 8) * (c[last, j] if j > last else 1)
        return np.asarray(U.T @ U)

    Z = [[int(c in entry) for c in range(size)] for entry in entries]
    return _gaussians("mirrored", Z, [1 if i == j else 2 for i, j in entries], matrix, rank)


def slab_cells(Z: Exact, levels: Exact) -> list[Exact]:
    """A vector ``u`` in each cell that the hyperplanes ``u @ z = ±level`` cut out."""
    return list(cells(np.r_[Z, Z], np.r_[levels, -levels])[0].values())


@functools.cache
def _rank_one(pairs: int) -> Witness:
    Z, levels = map(exact, _RANK_ONE[pairs])
    vectors = {pattern_of(levels - abs(Z @ u)): u for u in slab_cells(Z, levels)}
    return _gaussians("rank one", Z, levels**2, lambda b: np.outer(vectors[b], vectors[b]), 1)


def _largest(family: Family) -> Witness:
    """The largest witness that the book has for one of the paper's Gaussian families."""
    if family.shape is None:
        raise ValueError(
            "what this family shatters depends on the points, so call shattering.search(family, X)"
            '; witness("convex", k) shatters with base kernels of its own'
        )
    l = check.integer(getattr(family, "l", 1), "the family's l", at_most=MAX_SIZE)
    if isinstance(family, families.LowRank):
        return _rank_one(6) if (l, family.k) == (3, 1) else _mirrored(l, family.k)
    return witness(family.shape, l)


def witness(family: Family | str, size: int | None = None, *, rank: int | None = None) -> Witness:
    """Pairs that a family shatters: a lower bound on its pseudodimension (Definition 5).

    One of the paper's Gaussian families gets the largest witness that the book has; any other
    `kbook.families.Family` needs points, and `search`. Or give one of these strings, with the
    ``size``: the number of base kernels k or of coordinates ℓ, at most 32.

    - ``"convex"`` or ``"linear"``, (2) and (1): k - 1 pairs, for k ≥ 2;
    - ``"scale"``, (23): one pair, and no size;
    - ``"diagonal"``: ℓ pairs;
    - ``"full"``, (3): ℓ(ℓ + 1)/2 pairs;
    - ``"low rank"``, with ``rank`` k: kℓ - k(k - 1)/2 pairs;
    - ``"mirrored"``, the same family with ℓ - k more pairs (Theorem 8.6);
    - ``"rank one"``, (24) as printed: 3 pairs for ℓ = 2, and 5 for ℓ = 3.

    >>> print(witness(families.Gaussian(2)).verify())
    8 of 8 patterns: shattered
    >>> witness("convex", 4).parameter([1, -1, 1]).astype(float).tolist()
    [0.25, 0.0, 0.25, 0.5]
    """
    if isinstance(family, Family):
        if size is not None or rank is not None:
            raise ValueError("size and rank go with a string; a Family knows its own")
        return replace(_largest(family), _of=family)
    check.choice(family, "family", [name for name in NAMES if name not in ("uniform", "rank")])
    if rank is not None and family not in ("low rank", "mirrored"):
        raise ValueError(f"rank is for the family 'low rank' or 'mirrored', not for {family!r}")
    if family in ("convex", "linear"):
        return _combination(family, check.integer(size, "size", at_least=2, at_most=MAX_SIZE))
    if family == "rank one":
        return _rank_one(2 * check.integer(size, "size", at_least=2, at_most=3) - 1)
    if family == "scale":
        size = check.integer(1 if size is None else size, "size", at_least=1, at_most=1)
    size = check.integer(size, "size", at_least=1, at_most=MAX_SIZE)
    if family in ("scale", "diagonal"):
        Z = np.eye(size)
        return _gaussians(family, Z, Z.diagonal(), lambda b: np.diag(1 - exact(b) / 2), size)
    rank = size if family == "full" else check.integer(rank, "rank", at_least=1, at_most=size)
    return _mirrored(size, rank) if family == "mirrored" else _nudged(family, size, rank)


# For any other family, a search in floating point.


class Search(Result):
    """Pairs that a family shatters. A better search, or other points, may find more.

    There are ``dimension`` ``pairs`` of row numbers of ``X``, each with one of the ``thresholds``.
    For each tuple of -1 and +1, ``parameters`` has an argument of ``family.member`` whose kernel is
    above the thresholds where the tuple has +1, and below the others, by more than rounding.
    """

    def _rows(self) -> Iterable[tuple[str, str]]:
        return [
            ("pseudodimension", f"at least {self.dimension}; a search gives no upper bound"),
            ("pairs of rows", " ".join(f"({i}, {j})" for i, j in self.pairs) or "none"),
            ("thresholds", pretty(self.thresholds)),
            ("witnesses", f"{len(self.parameters):,}, a kernel for each sign pattern"),
        ]


def search(family: Family, X: ArrayLike, *, seed: Seed = 0, members: int = 4096) -> Search:
    """Look for a large set of pairs of rows of ``X`` that a family shatters (Definition 5).

    It tries two things. It nudges one member in every direction, which finds a pair for each
    parameter that has an effect of its own. And it draws members at random, and adds one pair at
    a time that splits every pattern so far, which finds what oscillation adds. It first runs
    `kbook.families.Family.check`, and it refuses a declared pseudodimension that it refutes.

    Of more than 32 distinct rows, 32 are chosen at random. It draws at most 20,000 ``members``:
    the time grows with them, and the result is at most their logarithm in base 2, and at most 12.

    >>> from kbook.families import Gaussian
    >>> found = search(Gaussian(2), [[0, 0], [1, 0], [0, 1], [2, 1]], members=100)
    >>> found.dimension, len(found.parameters)
    (3, 8)
    """
    family = as_family(family).located(getattr(X, "columns", None))
    points, rng = check.points(X), check.generator(seed)
    members = check.integer(members, "members", at_least=2, at_most=20_000)
    family.check(points, seed=rng)
    rows = np.sort(rng.permutation(np.unique(points, axis=0, return_index=True)[1])[:32])
    points, (i, j) = points[rows], np.triu_indices(len(rows))
    size, parameter = family.chart(points)
    stack = grams(family.base, points)[:, i, j] if isinstance(family, Convex | Linear) else None

    def values(u: Array) -> Array:
        if stack is not None:
            return np.asarray(parameter(u) @ stack)
        return family.member(parameter(u))(points)[i, j]

    cube = np.clip(rng.uniform(-0.02, 1.02, (members if size else 1, size)), 0, 1)
    table = np.array([values(u) for u in cube])
    # A value has a sign only if it clears its threshold by more than its kernel's rounding.
    share = rounding.tolerance(table if stack is None else stack)

    def room(K: Array) -> Array:
        length = np.sqrt(np.abs(K[..., i == j]))
        return share * length[..., i] * length[..., j]

    most = min(MAX_INPUTS, members.bit_length() - 1)
    best = _split(table, room(table), cube, most)
    for centre in rng.uniform(0.3, 0.7, (4 if size else 0, size)):
        best = next(_nudge(values, room, centre, len(best[0]) + 1, most, rng), best)

    chosen, thresholds, cells = best
    pairs = np.c_[rows[i[chosen]], rows[j[chosen]]]
    declared = family.pseudodimension_bound
    if declared is not None and len(chosen) > declared:
        raise ValueError(
            f"pseudodimension = {declared} is too small: the family shatters the {len(chosen)} "
            f"pairs of rows {pairs.tolist()} at the thresholds {thresholds.tolist()}"
        )
    witnesses = {pattern: parameter(u) for pattern, u in sorted(cells.items())}
    return Search(dimension=len(chosen), pairs=pairs, thresholds=thresholds, parameters=witnesses)


def _bits(mask: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Each row, a set of members, as the bits of a few integers."""
    padded = np.zeros((len(mask), -(-mask.shape[1] // 64) * 64), dtype=bool)
    padded[:, : mask.shape[1]] = mask
    return np.packbits(padded, axis=1).view(np.uint64)


def _split(table: Array, room: Array, cube: Array, most: int) -> Found:
    """A beam search on a table, which prefers the cuts that split every group most evenly."""
    ordered = np.sort(table, axis=0)
    places = [int(share * (len(table) - 1)) for share in SHARES]
    levels = [(ordered[k] + ordered[min(k + 1, len(table) - 1)]) / 2 for k in places]
    levels = [*levels, (ordered[0] + ordered[-1]) / 2]
    high, low = (table + room).T, (table - room).T
    below = np.concatenate([_bits(high < level[:, None]) for level in levels])
    above = np.concatenate([_bits(low > level[:, None]) for level in levels])

    # A state: its cuts, the members of each pattern, and the cuts that may still extend it.
    beam: list[tuple[list[int], Any, Any]] = [
        ([], _bits(np.ones((1, len(table)), dtype=bool)), np.arange(len(above)))
    ]
    for _ in range(most):
        offers = []
        for cuts, groups, alive in beam:
            score = np.zeros(len(alive))
            for group, side in itertools.product(groups, (below, above)):
                counts = np.bitwise_count(side[alive] & group).sum(axis=1)
                alive, score = alive[counts > 0], score[counts > 0] + 1 / counts[counts > 0]
            for k in np.argsort(score, kind="stable")[:BEAM]:
                offers.append((score[k], [*cuts, int(alive[k])], groups, alive))
        if not offers:
            break
        distinct = {round(offer[0], 12): offer for offer in offers}  # equal scores, equal groups
        beam = [
            (cuts, np.concatenate([groups & below[cuts[-1]], groups & above[cuts[-1]]]), alive)
            for _, cuts, groups, alive in map(distinct.__getitem__, sorted(distinct)[:BEAM])
        ]

    chosen = [cut % table.shape[1] for cut in beam[0][0]]
    thresholds = np.concatenate(levels)[beam[0][0]]
    gaps = table[:, chosen] - thresholds
    clearance = (np.abs(gaps) - room[:, chosen]).min(axis=1, initial=np.inf)
    clear = [k for k in np.argsort(clearance) if clearance[k] > 0]  # the clearest comes last
    cells = {tuple(np.where(gaps[k] > 0, 1, -1).tolist()): cube[k] for k in clear}
    return chosen, thresholds, cells


def _nudge(
    values: Callable[[Array], Array],
    room: Callable[[Array], Array],
    centre: Array,
    least: int,
    most: int,
    rng: np.random.Generator,
) -> Iterator[Found]:
    """Take one member's values as thresholds, and solve for each pattern by Newton's method."""
    base = values(centre)
    unit = np.where(room(base) > 0, room(base), np.inf)
    axes = np.eye(len(centre))[rng.permutation(len(centre))[:NUDGED]]
    slopes = np.array([values(centre + STEP * e) - values(centre - STEP * e) for e in axes]).T
    slopes /= 2 * STEP * unit[:, None]
    order: list[int] = []
    rest = slopes.copy()
    while len(order) < most and (lengths := np.linalg.norm(rest, axis=1)).max() > 30:
        order.append(int(lengths.argmax()))  # the pair least like those so far
        direction = rest[order[-1]] / lengths.max()
        rest -= np.outer(rest @ direction, direction)

    def reach(chosen: list[int], inverse: Array, goal: Array) -> Array | None:
        u, gaps = centre, np.zeros(len(goal))
        for _ in range(6):
            u = np.clip(u + inverse @ (goal - gaps), 0, 1)
            K = values(u)
            if np.all(np.sign(goal) * (K - base)[chosen] > room(K)[chosen]):
                return u
            gaps = ((K - base) / unit)[chosen]
        return None

    for m in range(len(order), least - 1, -1):
        chosen = order[:m]
        inverse = axes.T @ np.linalg.pinv(slopes[chosen])
        for stride in (0.1, 0.01, 1e-3, 1e-4):
            gap, cells = stride / np.abs(inverse).sum(axis=1).max(), {}
            for pattern in itertools.product((-1, 1), repeat=m):
                if (u := reach(chosen, inverse, gap * np.array(pattern))) is None:
                    break
                cells[pattern] = u
            else:
                yield chosen, base[chosen], cells
