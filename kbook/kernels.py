"""Kernel functions, their Gram matrices, and Definition 1.

A kernel is called as ``kernel(X)`` for the Gram matrix of the rows of ``X``, or ``kernel(X, Z)``
for the matrix of values between the rows of ``X`` and the rows of ``Z``.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from kbook import _checks as check
from kbook._checks import Array
from kbook.claims import Claim

__all__ = [
    "Kernel",
    "Linear",
    "Polynomial",
    "Gaussian",
    "Delta",
    "Sigmoid",
    "grams",
    "definition1",
    "root",
    "distance",
    "squared_distances",
]

#: The most numbers that `grams` will hold at once (4 GB).
MAX_ENTRIES = 500_000_000
#: From this squared spread on, distances are summed term by term: slower, but without cancellation.
FAR = 1e6


def _pair(X: ArrayLike, Z: ArrayLike | None) -> tuple[Array, Array]:
    A = check.points(X)
    B = A if Z is None else check.points(Z, "Z")
    if A.shape[1] != B.shape[1]:
        raise ValueError(f"X has {A.shape[1]} columns and Z has {B.shape[1]}; they must agree")
    check.within_limit(len(A) * len(B), MAX_ENTRIES, "the matrix's entries", "use fewer points")
    return A, B


def _squared_distances(X: Array, Z: Array) -> Array:
    centre = X.mean(axis=0)  # far from the origin, the expansion below would cancel badly
    A, B = X - centre, Z - centre
    a, b = (A**2).sum(axis=1), (B**2).sum(axis=1)
    if not a.max() + b.max() < FAR:  # it still would: one outlier would spoil every other distance
        return np.array([((x - Z) ** 2).sum(axis=1) for x in X])
    result = np.maximum(a[:, None] + b - 2 * A @ B.T, 0)
    if X is Z:
        result = (result + result.T) / 2
        np.fill_diagonal(result, 0)
    return result


def squared_distances(X: ArrayLike, Z: ArrayLike | None = None) -> Array:
    """The squared Euclidean distances between the rows of ``X`` and of ``Z`` (by default ``X``).

    >>> squared_distances([[0, 0], [3, 4]]).tolist()
    [[0.0, 25.0], [25.0, 0.0]]
    """
    return _squared_distances(*_pair(X, Z))


@dataclass(frozen=True, eq=False)
class Kernel(ABC):
    """A function of two points that sees only the given ``columns`` (by default, all)."""

    columns: Sequence[int] | None = field(default=None, kw_only=True)

    def __call__(self, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
        A, B = _pair(X, Z)
        if self.columns is not None:
            last = A.shape[1] - 1
            kept = [check.integer(j, "a kernel's column", at_most=last) for j in self.columns]
            A = A[:, kept]
            B = A if Z is None else B[:, kept]
        with np.errstate(over="ignore", invalid="ignore"):
            values = self._values(A, B)
        if not np.isfinite(values).all():
            raise ValueError(f"{self} overflows on these points; scale them down")
        return values

    @abstractmethod
    def _values(self, X: Array, Z: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class Linear(Kernel):
    """The inner product ``x'z``.

    >>> Linear()([[1, 2]], [[3, 4]]).item()
    11.0
    """

    def _values(self, X: Array, Z: Array) -> Array:
        return X @ Z.T


@dataclass(frozen=True, eq=False)
class Polynomial(Kernel):
    """``(x'z + offset) ** degree``; with ``normalised``, rescaled so that ``K(x, x) = 1``.

    >>> Polynomial(2)([[1, 2]], [[3, 4]]).item()
    144.0
    """

    degree: int = 2
    offset: float = 1.0
    normalised: bool = False

    def __post_init__(self) -> None:
        check.integer(self.degree, "degree")
        check.number(self.offset, "offset", at_least=0, above=0 if self.normalised else None)

    def _values(self, X: Array, Z: Array) -> Array:
        products = X @ Z.T + self.offset
        if self.normalised:
            products /= np.outer(*(np.sqrt((P**2).sum(axis=1) + self.offset) for P in (X, Z)))
        return products**self.degree


@dataclass(frozen=True, eq=False)
class Gaussian(Kernel):
    """``exp(-(x - z)' A (x - z))``, a member of the family (3).

    ``A`` is a positive semidefinite matrix, a vector (its diagonal) or a number (a multiple of the
    identity).

    >>> Gaussian(np.log(2))([0, 1]).round(3).tolist()
    [[1.0, 0.5], [0.5, 1.0]]
    """

    A: ArrayLike = 1.0

    def __post_init__(self) -> None:
        A = check.array(self.A, "A")
        if A.ndim >= 2:
            check.gram(A, "A")
        elif A.min() < 0:
            raise ValueError(f"A must not be negative, but holds {A.min():g}")

    def _values(self, X: Array, Z: Array) -> Array:
        A = np.asarray(self.A, dtype=float)
        if A.ndim and len(A) != X.shape[1]:
            raise ValueError(f"A is for {len(A)} coordinates, but the points have {X.shape[1]}")
        U = _root(A) if A.ndim == 2 else np.sqrt(A)
        stretch = np.matmul if A.ndim == 2 else np.multiply
        P = stretch(X, U)
        return np.exp(-_squared_distances(P, P if X is Z else stretch(Z, U)))


@dataclass(frozen=True, eq=False)
class Delta(Kernel):
    """1 on equal points and 0 otherwise: the kernel that memorises.

    >>> Delta()([0, 1], [1]).tolist()
    [[0.0], [1.0]]
    """

    def _values(self, X: Array, Z: Array) -> Array:
        return np.array([(x == Z).all(axis=1) for x in X], dtype=float)


@dataclass(frozen=True, eq=False)
class Sigmoid(Kernel):
    """``tanh(slope * x'z + offset)``. It is often called a kernel, and fails Definition 1.

    >>> definition1(Sigmoid()([1, 2])).verdict.value
    'hypothesis broken'
    """

    slope: float = 1.0
    offset: float = 0.0

    def __post_init__(self) -> None:
        check.number(self.slope, "slope")
        check.number(self.offset, "offset")

    def _values(self, X: Array, Z: Array) -> Array:
        return np.tanh(self.slope * X @ Z.T + self.offset)


def grams(kernels: Sequence[Kernel], X: ArrayLike, Z: ArrayLike | None = None) -> Array:
    """The matrices of several kernels, stacked: shape ``(k, len(X), len(Z))``.

    >>> grams([Linear(), Gaussian()], [0, 1, 2]).shape
    (2, 3, 3)
    """
    if not len(kernels):
        raise ValueError("kernels is empty")
    A, B = _pair(X, Z)
    size = len(kernels) * len(A) * len(B)
    check.within_limit(size, MAX_ENTRIES, "the stack's entries", "use fewer points or kernels")
    stack = np.empty((len(kernels), len(A), len(B)))
    for j, kernel in enumerate(kernels):
        stack[j] = kernel(A) if Z is None else kernel(A, B)
    return stack


def _spectrum(K: Array) -> tuple[Array, Array]:
    """Eigenvalues, largest first, with rounding noise set to 0, and their eigenvectors.

    Each eigenvector's first sizeable entry is positive, so that every LAPACK draws one picture.
    """
    values, vectors = np.linalg.eigh(K)
    values, vectors = values[::-1].copy(), vectors[:, ::-1]
    values[np.abs(values) <= 4 * len(K) * np.finfo(float).eps * np.abs(values).max()] = 0
    first = (np.abs(vectors) > 0.5 * np.abs(vectors).max(axis=0) * (1 - 1e-6)).argmax(axis=0)
    return values, vectors * np.sign(vectors[first, np.arange(len(K))])


def _root(K: Array) -> Array:
    values, vectors = _spectrum(K)
    return vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T


def root(K: ArrayLike) -> Array:
    """The positive semidefinite square root of a Gram matrix, which may be singular.

    >>> root([[2, 2], [2, 2]]).round(6).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    return _root(check.gram(K))


def distance(K: ArrayLike, K_tilde: ArrayLike) -> float:
    """The largest entrywise difference of two Gram matrices on one sample: equation (13).

    >>> distance([[1, 0], [0, 1]], [[1, 0.25], [0.25, 1]])
    0.25
    """
    A, B = check.gram(K), check.gram(K_tilde, "K_tilde")
    if A.shape != B.shape:
        raise ValueError(f"K has shape {A.shape} and K_tilde {B.shape}; they must share a sample")
    return float(np.abs(A - B).max())


@dataclass(frozen=True, eq=False, kw_only=True)
class Definition1(Claim):
    """The ``eigenvalues`` and ``eigenvectors`` of a matrix, and ``features``: a row a point."""

    eigenvalues: Array
    eigenvectors: Array = field(repr=False)
    features: Array


def definition1(K: ArrayLike) -> Definition1:
    """Look for a feature map whose inner products are the symmetric matrix ``K``.

    The features come from the non-negative part of the spectrum. The claim is that their inner
    products miss ``K`` by nothing, which is so exactly when ``K`` is positive semidefinite.

    >>> definition1([[2, 1], [1, 2]]).verdict.value
    'holds'
    """
    K = check.symmetric(K, "K")
    values, vectors = _spectrum(K)
    features = vectors * np.sqrt(np.maximum(values, 0))
    scale = len(K) * float(np.abs(K).max())
    negative = values[-1] < -check.ROUNDING * scale
    return Definition1(
        left_name="largest |⟨φ(xᵢ), φ(xⱼ)⟩ − K(xᵢ, xⱼ)|",
        left=float(np.abs(features @ features.T - K).max()),
        relation="=",
        right_name="0",
        right=0.0,
        scale=scale,
        broken="An eigenvalue is negative, so no feature map exists." if negative else "",
        eigenvalues=values,
        eigenvectors=vectors,
        features=features,
    )
