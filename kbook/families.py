"""The paper's kernel families: equations (1)-(3), (23), (24), and Gaussians of low rank.

A family gives its ``member`` for some parameters, as a kernel of `kbook.kernels`, and refuses
parameters outside the family. Its ``pseudodimension_bound`` is the paper's, from section 5.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kbook import _checks as check
from kbook import kernels
from kbook._checks import Array
from kbook.kernels import Kernel

__all__ = ["Family", "Linear", "Convex", "Gaussian", "Scale", "Diagonal", "RankOne", "LowRank"]


class Family(ABC):
    """A set of kernels, indexed by the argument of its ``member`` method."""

    @property
    @abstractmethod
    def pseudodimension_bound(self) -> int:
        """The paper's upper bound on the pseudodimension (Definition 5), rounded down."""


@dataclass(frozen=True, eq=False)
class _Combination(Kernel):
    base: tuple[Kernel, ...]
    weights: Array

    def _values(self, X: Array, Z: Array) -> Array:
        other = None if X is Z else Z
        total = np.zeros((len(X), len(Z)))
        for j in np.flatnonzero(self.weights):
            total += self.weights[j] * self.base[j](X, other)
        return total


@dataclass(frozen=True, eq=False)
class _Combinations(Family):
    base: Sequence[Kernel]

    def __post_init__(self) -> None:
        listed = isinstance(self.base, Sequence) and len(self.base) > 0
        if not listed or not all(isinstance(kernel, Kernel) for kernel in self.base):
            raise ValueError("base must be a non-empty list of kernels from kbook.kernels")

    @property
    def pseudodimension_bound(self) -> int:
        """The number of base kernels, by Lemma 7."""
        return len(self.base)

    def _combine(self, weights: ArrayLike) -> _Combination:
        weights = check.vector(weights, "weights", len(self.base))
        if abs(weights.sum() - 1) > check.ROUNDING:
            raise ValueError(f"weights must sum to 1, not {weights.sum():.12g}")
        return _Combination(tuple(self.base), weights.copy())


class Linear(_Combinations):
    """Equation (1): combinations of the ``base`` kernels with weights of any sign that sum to 1.

    >>> family = Linear([kernels.Gaussian(1.0), kernels.Gaussian(2.0)])
    >>> family.member([-0.1, 1.1], sample=[0, 1])([0, 1]).round(3).tolist()
    [[1.0, 0.112], [0.112, 1.0]]
    """

    def member(self, weights: ArrayLike, sample: ArrayLike) -> Kernel:
        """The combination, if it is positive semidefinite on the points of ``sample``.

        That is necessary for membership and not sufficient: other points may still refute it.
        """
        kernel = self._combine(weights)
        check.gram(kernel(check.points(sample, "sample")), "the combination on this sample")
        return kernel


class Convex(_Combinations):
    """Equation (2): combinations of the ``base`` kernels with non-negative weights that sum to 1.

    >>> Convex([kernels.Linear(), kernels.Delta()]).member([0.5, 0.5])([1, 2]).tolist()
    [[1.0, 1.0], [1.0, 2.5]]
    """

    def member(self, weights: ArrayLike) -> Kernel:
        """The combination with these weights."""
        kernel = self._combine(weights)
        if kernel.weights.min() < 0:
            raise ValueError(
                f"weights must not be negative, but hold {kernel.weights.min():g}; "
                "kbook.families.Linear allows that"
            )
        return kernel


@dataclass(frozen=True, eq=False)
class _Exponential(Kernel):
    d: Callable[[Array, Array], ArrayLike]
    scale: float

    def _values(self, X: Array, Z: Array) -> Array:
        values = check.array(self.d(X, Z), "d(X, Z)")
        if values.shape != (len(X), len(Z)):
            raise ValueError(f"d(X, Z) must have shape {len(X), len(Z)}, not {values.shape}")
        if values.min() < 0:
            raise ValueError(f"d(X, Z) must not be negative, but holds {values.min():g}")
        K = np.exp(-self.scale * values)
        return check.gram(K, "exp(-scale * d) on this sample") if X is Z else K


@dataclass(frozen=True, eq=False)
class Scale(Family):
    """Equation (23): ``exp(-scale * d(x, z))``. By default, the spherical Gaussians.

    ``d(X, Z)`` returns the matrix of non-negative values between two sets of rows. Not every
    ``d`` gives kernels, so a member refuses to return a Gram matrix that is indefinite.

    >>> Scale(lambda X, Z: abs(X - Z.T)).member(np.log(2))([0], [1, 2]).round(3).tolist()
    [[0.5, 0.25]]
    """

    d: Callable[[Array, Array], ArrayLike] | None = None

    def __post_init__(self) -> None:
        if self.d is not None and not callable(self.d):
            raise ValueError(f"d must be a function of two sets of points, not {self.d!r}")

    @property
    def pseudodimension_bound(self) -> int:
        """One, whatever ``d`` is, by Lemma 8."""
        return 1

    def member(self, scale: float) -> Kernel:
        """The member at a non-negative ``scale``, the paper's lambda."""
        scale = check.number(scale, "scale", at_least=0)
        return kernels.Gaussian(scale) if self.d is None else _Exponential(self.d, scale)


@dataclass(frozen=True, eq=False)
class _Gaussians(Family):
    l: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "l", check.integer(self.l, "l", at_least=1))

    def _matrix(self, A: ArrayLike) -> Array:
        A = check.array(A, "A")
        if A.shape != (self.l, self.l):
            raise ValueError(f"A must have shape {self.l, self.l}, but has shape {A.shape}")
        return check.gram(A, "A").copy()


class Gaussian(_Gaussians):
    """Equation (3): ``exp(-(x - z)' A (x - z))`` on ``l`` coordinates.

    >>> Gaussian(30).pseudodimension_bound
    465
    """

    @property
    def pseudodimension_bound(self) -> int:
        """``l (l + 1) / 2``, by Lemma 9."""
        return self.l * (self.l + 1) // 2

    def member(self, A: ArrayLike) -> Kernel:
        """The member for a positive semidefinite ``l`` by ``l`` matrix."""
        return kernels.Gaussian(self._matrix(A))


class Diagonal(_Gaussians):
    """Equation (24) as the paper describes it: ``exp(-sum((scales * (x - z)) ** 2))``.

    >>> np.log(Diagonal(2).member([1, 2])([[0, 0]], [[1, 1]])).round(9).item()
    -5.0
    """

    @property
    def pseudodimension_bound(self) -> int:
        """The number of coordinates, by Lemma 10."""
        return self.l

    def member(self, scales: ArrayLike) -> Kernel:
        """The member that multiplies each coordinate by its scale."""
        return kernels.Gaussian(check.vector(scales, "scales", self.l) ** 2)


class RankOne(_Gaussians):
    """Equation (24) as printed: ``exp(-(direction @ (x - z)) ** 2)``, so ``A`` has rank 1 or 0.

    >>> np.log(RankOne(2).member([1, 2])([[0, 0]], [[1, 1]])).round(9).item()
    -9.0
    """

    @property
    def pseudodimension_bound(self) -> int:
        """Lemma 11 at rank 1. Lemma 10's bound, ``l``, is false for this family."""
        return LowRank(self.l, 1).pseudodimension_bound

    def member(self, direction: ArrayLike) -> Kernel:
        """The member that sees only the projection on ``direction``."""
        direction = check.vector(direction, "direction", self.l)
        return kernels.Gaussian(np.outer(direction, direction))


@dataclass(frozen=True, eq=False)
class LowRank(_Gaussians):
    """The Gaussians (3) on ``l`` coordinates whose matrix has rank at most ``k <= l``.

    >>> LowRank(30, 1).pseudodimension_bound
    280
    """

    k: int

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "k", check.integer(self.k, "k", at_least=1, at_most=self.l))

    @property
    def pseudodimension_bound(self) -> int:
        """``k l log2(8 e k l)``, by Lemma 11. That of `Gaussian` applies, and may be smaller."""
        return math.floor(self.k * self.l * math.log2(8 * math.e * self.k * self.l))

    def member(self, A: ArrayLike) -> Kernel:
        """The member for a positive semidefinite matrix of rank at most ``k``."""
        A = self._matrix(A)
        rank = np.linalg.matrix_rank(A, rtol=check.ROUNDING, hermitian=True)
        if rank > self.k:
            raise ValueError(f"A must have rank at most {self.k}, but has rank {rank}")
        return kernels.Gaussian(A)
