"""The paper's Gaussian families: equations (3), (23) and (24), and those of low rank."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from kbook import _rounding as rounding, checks as check, kernels
from kbook.checks import Array
from kbook.families._family import Chart, Family
from kbook.kernels import Kernel

#: A chart of Gaussians reaches exponents this many times smaller and larger than a typical one.
REACH = 1000.0


@dataclass(frozen=True, eq=False)
class _Exponential(Kernel):
    d: Callable[[Array, Array], ArrayLike]
    scale: float
    B = 1.0

    def evaluate(self, X: Array, Z: Array) -> Array:
        values, shape = check.array(self.d(X, Z), "d(X, Z)"), (len(X), len(Z))
        if values.shape != shape or values.min() < 0:
            raise ValueError(f"d(X, Z) must have shape {shape}, and must not be negative")
        K = np.exp(-self.scale * values)
        return check.gram(K, "exp(-scale * d) on this sample") if X is Z else K


@dataclass(eq=False)
class Scale(Family):
    """Equation (23): ``exp(-scale * d(x, z))``. By default, the spherical Gaussians.

    ``d(X, Z)`` returns the matrix of non-negative values between two sets of rows. Not every
    ``d`` gives kernels, so a member refuses to return a Gram matrix that is indefinite. The
    ``pseudodimension_bound`` is 1 whatever ``d`` is, by Lemma 8.

    >>> Scale(lambda X, Z: abs(X - Z.T)).member(np.log(2))([0], [1, 2]).round(3).tolist()
    [[0.5, 0.25]]
    """

    d: Callable[[Array, Array], ArrayLike] | None = None
    B, pseudodimension_bound = 1.0, 1
    shape = "scale"  # type: str | None
    _source = "Lemma 8"

    def __post_init__(self) -> None:
        if self.d is not None:
            self.shape = None

    def member(self, scale: float) -> Kernel:
        """The member at a non-negative ``scale``, the paper's lambda."""
        scale = check.number(scale, "scale", at_least=0)
        return kernels.Gaussian(scale) if self.d is None else _Exponential(self.d, scale)

    def chart(self, X: Array) -> Chart:
        """The scales within a factor of 1000 of the one that suits a typical pair."""
        rows = X[:: 1 + len(X) // 200]
        values = check.array((self.d or kernels.squared_distances)(rows, rows), "d(X, Z)")
        unit = 1 / float(np.median(values[values > 0])) if values.max() > 0 else 1.0
        return 1, lambda u: unit * REACH ** (2 * float(u[0]) - 1)

    def _assumptions(self) -> Iterator[str]:
        yield from ["exp(−λd) is a kernel at every scale λ"] if self.d else super()._assumptions()


@dataclass(eq=False)
class _Gaussians(Family):
    l: int
    B = 1.0

    def __post_init__(self) -> None:
        self.l = check.integer(self.l, "l", at_least=1)

    def _matrix(self, A: ArrayLike) -> Array:
        A = check.array(A, "A")
        if A.shape != (self.l, self.l):
            raise ValueError(f"A must have shape {self.l, self.l}, but has shape {A.shape}")
        return check.gram(A, "A").copy()

    def _units(self, X: Array) -> Array:
        """Factors on the columns that make a typical squared distance 1."""
        if X.shape[1] != self.l:
            raise ValueError(f"{self} is for {self.l} coordinates, but X has {X.shape[1]}")
        spread = X.std(axis=0) * math.sqrt(2 * self.l)
        return np.asarray(1 / np.where(spread > 0, spread, 1))

    def _factors(self, X: Array, rank: int, result: Callable[[Array], Array]) -> Chart:
        """Matrices U of ``rank`` rows, for ``A = U'U``: an overall size, and then the entries."""
        units = self._units(X) * math.sqrt(self.l / rank)

        def parameter(u: Array) -> Array:
            U = np.eye(rank, self.l) + 4 * (2 * u[1:].reshape(rank, self.l) - 1)
            size = math.sqrt(rank) / (np.linalg.norm(U) or 1) * REACH ** (u[0] - 0.5)
            return result(size * U * units)

        return 1 + rank * self.l, parameter


class Gaussian(_Gaussians):
    """Equation (3): ``exp(-(x - z)' A (x - z))`` on ``l`` coordinates.

    >>> Gaussian(30).pseudodimension_bound
    465
    """

    shape, _source = "full", "Lemma 9"

    @property
    def pseudodimension_bound(self) -> int:  # type: ignore[override]
        """``l (l + 1) / 2``, by Lemma 9."""
        return self.l * (self.l + 1) // 2

    def member(self, A: ArrayLike) -> Kernel:
        """The member for a positive semidefinite ``l`` by ``l`` matrix."""
        return kernels.Gaussian(self._matrix(A))

    def chart(self, X: Array) -> Chart:
        """The matrices ``U'U``, in units that suit the columns of ``X``."""
        return self._factors(X, self.l, lambda U: U.T @ U)


class Diagonal(_Gaussians):
    """Equation (24) as the paper describes it: ``exp(-sum((scales * (x - z)) ** 2))``.

    >>> np.log(Diagonal(2).member([1, 2])([[0, 0]], [[1, 1]])).round(9).item()
    -5.0
    """

    shape, _source = "diagonal", "Lemma 10"

    @property
    def pseudodimension_bound(self) -> int:  # type: ignore[override]
        """The number of coordinates, by Lemma 10."""
        return self.l

    def member(self, scales: ArrayLike) -> Kernel:
        """The member that multiplies each coordinate by its scale."""
        return kernels.Gaussian(check.vector(scales, "scales", self.l) ** 2)

    def chart(self, X: Array) -> Chart:
        """Each scale by its logarithm, in units that suit its column of ``X``."""
        units = self._units(X)
        return self.l, lambda u: units * REACH ** (u - 0.5)


@dataclass(eq=False)
class LowRank(_Gaussians):
    """The Gaussians (3) on ``l`` coordinates whose matrix has rank at most ``k <= l``.

    >>> LowRank(30, 1).pseudodimension_bound
    280
    """

    k: int
    shape = "rank"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.k = check.integer(self.k, "k", at_least=1, at_most=self.l)

    @property
    def pseudodimension_bound(self) -> int:  # type: ignore[override]
        """`lemma11_bound`, rounded down. That of `Gaussian` applies, and may be smaller."""
        return math.floor(self.lemma11_bound)

    @property
    def lemma11_bound(self) -> float:
        """Lemma 11's ``k l log2(8 e k l)``."""
        return self.k * self.l * math.log2(8 * math.e * self.k * self.l)

    @property
    def free_entries(self) -> int:
        """The free entries of a triangular factor of a matrix of rank k."""
        return self.k * self.l - self.k * (self.k - 1) // 2

    @property
    def counted_bound(self) -> int:
        """Proposition 8.5, rounded down."""
        return 73_132 * self.free_entries // 10_000

    def member(self, A: ArrayLike) -> Kernel:
        """The member for a positive semidefinite matrix of rank at most ``k``.

        >>> LowRank(2, 1).member([[1, 1], [1, 1]])([[0, 0]], [[1, -1]]).round(9).item()
        1.0
        """
        A = self._matrix(A)
        rank = np.count_nonzero(rounding.spectrum(A)[0])
        if rank > self.k:
            raise ValueError(f"A must have rank at most {self.k}, but has rank {rank}")
        return kernels.Gaussian(A)

    def chart(self, X: Array) -> Chart:
        """The matrices ``U'U`` for U of k rows, in units that suit the columns of ``X``."""
        return self._factors(X, self.k, lambda U: U.T @ U)

    def _dimensions(self) -> dict[str, int]:
        full, lemma11 = Gaussian(self.l).pseudodimension_bound, self.pseudodimension_bound
        return {"Lemma 9": full, "Lemma 11": lemma11, "Proposition 8.5": self.counted_bound}


@dataclass(eq=False)
class RankOne(LowRank):
    """Equation (24) as printed: ``exp(-(direction @ (x - z)) ** 2)``, so ``A`` has rank 1 or 0.

    Its ``pseudodimension_bound`` is Lemma 11's. That of Lemma 10, ``l``, is false for this family.

    >>> np.log(RankOne(2).member([1, 2])([[0, 0]], [[1, 1]])).round(9).item()
    -9.0
    """

    k: int = field(default=1, init=False, repr=False)
    shape = "rank"

    def member(self, direction: ArrayLike) -> Kernel:
        """The member that sees only the projection on ``direction``."""
        direction = check.vector(direction, "direction", self.l)
        return kernels.Gaussian(np.outer(direction, direction))

    def chart(self, X: Array) -> Chart:
        """The directions and their lengths, in units that suit the columns of ``X``."""
        return self._factors(X, 1, lambda U: U[0])
