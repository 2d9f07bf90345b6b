"""Kernel functions, their Gram matrices, and Definition 1.

A kernel is called as ``kernel(X)`` for the Gram matrix of the rows of ``X``, or ``kernel(X, Z)``
for the matrix of values between the rows of ``X`` and the rows of ``Z``. Wherever a kernel is
taken, so is a function of ``X`` and ``Z``, or one of scikit-learn's kernels.
"""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from kbook import _rounding as rounding, checks as check
from kbook._records import shown
from kbook.checks import Array
from kbook.claims import Claim, compare

__all__ = ["Kernel", "Linear", "Polynomial", "Gaussian", "Delta", "Sigmoid", "Custom"]
__all__ += ["Precomputed", "Combination", "as_kernel", "as_kernels", "grams", "definition1"]
__all__ += ["root", "distance", "squared_distances"]

#: The most numbers that `grams` will hold at once (4 GB).
MAX_ENTRIES = 500_000_000
#: From this squared spread on, distances are summed term by term: slower, but without cancellation.
FAR = 1e6

KernelLike: TypeAlias = "Kernel | Callable[[Array, Array], ArrayLike]"
Columns: TypeAlias = Sequence[int | str] | None


def _pair(X: ArrayLike, Z: ArrayLike | None) -> tuple[Array, Array]:
    A = check.points(X)
    B = A if Z is None else check.points(Z, "Z")
    if A.shape[1] != B.shape[1]:
        raise ValueError(f"X has {A.shape[1]} columns and Z has {B.shape[1]}; they must agree")
    check.within_limit(len(A) * len(B), MAX_ENTRIES, "the matrix's entries", "use fewer points")
    return A, B


@dataclass(frozen=True, eq=False)
class Kernel(ABC):
    """A function of two points. A subclass overrides `evaluate`.

    Kernels add and multiply, with each other and with non-negative numbers.

    Parameters
    ----------
    columns
        The only columns that it sees, by position or by a frame's names. By default, all.
    name
        What results and messages call it.

    Attributes
    ----------
    B : float or None
        A bound on ``K(x, x)``, if one is known.
    psd : bool
        Whether it is positive semidefinite by construction, so that no Gram matrix needs a check.

    Examples
    --------
    >>> kernel = 2 * Gaussian(name="smooth") + Delta(name="noise")
    >>> print(kernel, kernel.B, kernel.psd)
    2 * smooth + noise 3.0 True
    """

    columns: Columns = field(default=None, kw_only=True)
    name: str | None = field(default=None, kw_only=True, repr=False)
    B = None  # type: float | None
    psd = False

    __array_ufunc__ = None  # so that a NumPy number leaves its product with a kernel to the kernel

    def __init_subclass__(cls) -> None:
        if "evaluate" in vars(cls):  # new values inherit no promise
            cls.B, cls.psd = vars(cls).get("B"), vars(cls).get("psd", False)

    @abstractmethod
    def evaluate(self, X: Array, Z: Array) -> Array:
        """The values between the rows of two arrays, already checked and cut to ``columns``."""

    def __call__(self, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
        names = [list(getattr(P, "columns", ())) for P in (X, Z) if hasattr(P, "columns")]
        if names and names[0] != names[-1]:
            raise ValueError("X and Z must have the same columns, in the same order")
        kernel = self.located(names[0]) if names else self
        A, B = _pair(X, Z)
        if self.columns is not None:
            last, positions = A.shape[1] - 1, kernel.located(None)._columns
            kept = [check.integer(j, "a kernel's column", at_most=last) for j in positions]
            A = A[:, kept]
            B = A if Z is None else B[:, kept]
        with np.errstate(over="ignore", invalid="ignore"):
            values = kernel.evaluate(A, B)
        if not np.isfinite(values).all():
            raise ValueError(f"{self} overflows on these points; scale them down")
        return values

    def gram(self, X: ArrayLike, name: str | None = None) -> Array:
        """The Gram matrix. If it is not positive semidefinite, it is refused under ``name``."""
        return self(X) if self.psd else check.gram(self(X), name or f"the Gram matrix of {self}")

    def __str__(self) -> str:
        return repr(self) if self.name is None else str(self.name)

    def __add__(self, other: "KernelLike | float") -> "Kernel":
        if isinstance(other, Real):
            other = Polynomial(0, name="1") * other
        if not callable(other):
            return NotImplemented
        weights, base = zip(*_summands(self), *_summands(as_kernel(other)), strict=True)
        return Combination(base, np.array(weights))

    def __radd__(self, other: "KernelLike | float") -> "Kernel":
        if isinstance(other, Real):
            return Polynomial(0, name="1") * other + self if other else self
        return as_kernel(other) + self  # type: ignore[arg-type]

    def __mul__(self, other: "KernelLike | float") -> "Kernel":
        if isinstance(other, Real):
            factor = check.number(other, "a number that is combined with a kernel", at_least=0)
            return Combination((self,), np.array([factor]))
        return Product((self, as_kernel(other))) if callable(other) else NotImplemented

    __rmul__ = __mul__

    def replace(self, **values: Any) -> Self:
        """A copy with other attributes, which are not checked."""
        result = copy.copy(self)
        vars(result).update(values)
        return result

    def atoms(self) -> list["Kernel"]:
        """The kernels that a sum or product is made of, or else this one."""
        return [self]

    @property
    def row_columns(self) -> tuple[int, ...]:
        """The columns that hold row numbers, which must never be scaled. Call `located` first."""
        return ()

    @property
    def _columns(self) -> list[Any]:
        if isinstance(self.columns, str | int | np.integer):
            return [self.columns]
        return [] if self.columns is None else list(self.columns)

    def located(self, names: Iterable[Any] | None) -> Self:
        """This kernel for an array whose columns had these names: every name becomes a position."""
        if not (wanted := [column for column in self._columns if isinstance(column, str)]):
            return self
        known = [] if names is None else list(names)
        for column in wanted:
            if known.count(column) != 1:
                cause = f"X has {known.count(column) or 'no'} such among {check.listing(known)}"
                cause = cause if known else "X has no names; pass a data frame, or give positions"
                raise ValueError(f"{self} reads the column {column!r}, but {cause}")
        positions = [known.index(c) if c in wanted else c for c in self._columns]
        return self.replace(columns=positions, name=str(self))


del Kernel.__setattr__  # a subclass that is no dataclass may set its own ``name`` or ``columns``


@dataclass(frozen=True, eq=False)
class _Compound(Kernel):
    """A kernel made of others, each of which chooses its own columns."""

    base: tuple[Kernel, ...]

    def atoms(self) -> list[Kernel]:
        return [atom for kernel in self.base for atom in kernel.atoms()]

    @property
    def row_columns(self) -> tuple[int, ...]:
        return tuple(sorted({j for kernel in self.base for j in kernel.row_columns}))

    def located(self, names: Iterable[Any] | None) -> Self:
        return self.replace(base=tuple(kernel.located(names) for kernel in self.base))


@dataclass(frozen=True, eq=False)
class Combination(_Compound):
    """The sum of the ``base`` kernels, each times its entry of ``weights``."""

    weights: Array

    def __post_init__(self) -> None:
        weights = check.vector(self.weights, "weights", len(self.base))
        terms = [(float(weights[j]), self.base[j]) for j in np.flatnonzero(weights)]
        bounds = [max(weight, 0) * kernel.B for weight, kernel in terms if kernel.B is not None]
        psd = all(weight > 0 and kernel.psd for weight, kernel in terms)
        vars(self).update(B=math.fsum(bounds) if len(bounds) == len(terms) else None, psd=psd)

    def evaluate(self, X: Array, Z: Array) -> Array:
        total = np.zeros((len(X), len(Z)))
        for j in np.flatnonzero(self.weights):
            total += self.weights[j] * self.base[j](X, None if X is Z else Z)
        return total

    def __str__(self) -> str:
        pairs = zip(self.weights, self.base, strict=True)
        terms = [str(k) if w == 1 else f"{w:.4g} * {_factor(k)}" for w, k in pairs if w]
        return self.name or " + ".join(terms) or "0"


@dataclass(frozen=True, eq=False)
class Product(_Compound):
    """The product of the ``base`` kernels, value by value. It is a kernel by Schur's theorem."""

    def __post_init__(self) -> None:
        bounds = [kernel.B for kernel in self.base if kernel.B is not None]
        psd = all(kernel.psd for kernel in self.base)
        vars(self).update(B=math.prod(bounds) if len(bounds) == len(self.base) else None, psd=psd)

    def evaluate(self, X: Array, Z: Array) -> Array:
        return np.asarray(math.prod(kernel(X, None if X is Z else Z) for kernel in self.base))

    def __str__(self) -> str:
        return self.name or " * ".join(map(_factor, self.base))


def _factor(kernel: Kernel) -> str:
    return f"({kernel})" if " + " in str(kernel) else str(kernel)


def _summands(kernel: Kernel) -> list[tuple[float, Kernel]]:
    """An unnamed sum is taken apart, so that a long one is not nested deeply."""
    if type(kernel) is Combination and kernel.name is None:
        return list(zip(kernel.weights, kernel.base, strict=True))
    return [(1.0, kernel)]


class Custom(Kernel):
    """The reader's own kernel: ``function(X, Z)`` gives the matrix between two arrays of rows.

    A declared ``B`` is checked against every value that is computed, and a learner refuses a Gram
    matrix that is not positive semidefinite. Neither check says anything of points not yet seen.
    Nor can any check tell whether the function was chosen after a look at the sample.

    >>> laplace = Custom(lambda X, Z: np.exp(-abs(X - Z.T)), B=1, name="Laplace")
    >>> laplace([0, 1]).round(3).tolist()
    [[1.0, 0.368], [0.368, 1.0]]
    """

    def __init__(
        self,
        function: KernelLike,
        B: float | None = None,
        name: str | None = None,
        *,
        columns: Columns = None,
    ) -> None:
        super().__init__(columns=columns, name=name)
        self.function = function
        self.B = None if B is None else check.number(B, "B", above=0)
        self.psd = isinstance(function, Kernel) and function.psd

    def evaluate(self, X: Array, Z: Array) -> Array:
        A = X.copy()  # the function may write to its arguments
        values = self.function(A, A if X is Z else Z.copy())
        if np.shape(values) != (len(X), len(Z)):
            raise ValueError(
                f"{self} must give a matrix of shape {len(X), len(Z)}, not {np.shape(values)}: it "
                "gets all points at once, a row each. kernels.squared_distances(X, Z) may help"
            )
        K = check.array(values, f"the matrix of {self}")
        if self.B is not None and max(K.max(), -K.min()) > self.B * (1 + rounding.SLACK):
            i, j = np.unravel_index(np.abs(K).argmax(), K.shape)
            raise ValueError(
                f"B = {self.B:g} is too small: {self} is {K[i, j]:.7g} "
                f"at x = {shown(X[i])}, z = {shown(Z[j])}"
            )
        return K

    def __repr__(self) -> str:
        return f"Custom({self})"

    def __str__(self) -> str:
        return str(self.name or getattr(self.function, "__name__", None) or self.function)

    @property
    def _inner(self) -> Kernel | None:
        """A kernel that was wrapped only to declare its B. It still chooses the columns."""
        return self.function if isinstance(self.function, Kernel) and self.columns is None else None

    @property
    def row_columns(self) -> tuple[int, ...]:
        return self._inner.row_columns if self._inner else ()

    def located(self, names: Iterable[Any] | None) -> Self:
        if self._inner:
            return self.replace(function=self._inner.located(names))
        return super().located(names)


class Precomputed(Kernel):
    """A Gram ``matrix`` over all of the reader's samples, those to be predicted included.

    A point is its row number, so X is one column of row numbers, which no learner scales. The
    matrix is checked once to be positive semidefinite. Its ``B`` is its largest diagonal entry,
    which a new sample may exceed. The bounds also need each entry to depend on its two samples
    alone, and that cannot be checked: a matrix that was tuned, centred or standardised on these
    same rows looks like any other.

    >>> Precomputed([[2, 1, 0], [1, 2, 1], [0, 1, 2]])([0, 2], [1]).tolist()
    [[1.0], [1.0]]
    """

    psd = True

    def __init__(
        self, matrix: ArrayLike, name: str | None = None, *, columns: Columns = None
    ) -> None:
        super().__init__(columns=columns, name=name)
        self.matrix = check.gram(matrix, "matrix" if name is None else f"matrix {name!r}").copy()
        self.matrix.flags.writeable = False
        self.B = float(self.matrix.diagonal().max())

    def evaluate(self, X: Array, Z: Array) -> Array:
        advice = f"{self} reads row numbers, as in X = np.arange({len(self.matrix)})[:, None]"
        if X.shape[1] != 1:
            raise ValueError(f"X has {X.shape[1]} columns, but {advice}; or give its columns=[j]")
        rows = np.concatenate([X, Z])
        if len(wrong := rows[(rows % 1 != 0) | (rows < 0) | (rows >= len(self.matrix))]):
            raise ValueError(f"X holds {wrong[0]:g}, but {advice}, which must not be scaled")
        return self.matrix[X.astype(int), Z.astype(int).T]

    def __repr__(self) -> str:
        return f"Precomputed({len(self.matrix)} by {len(self.matrix)}, name={self.name!r})"

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # cross-validation clones its estimator, and the matrix is large

    @property
    def row_columns(self) -> tuple[int, ...]:
        return tuple(self._columns or [0])


def as_kernel(kernel: KernelLike, name: str = "kernel") -> Kernel:
    """A `Kernel` as it is; a function of ``X`` and ``Z``, or scikit-learn's kernel, as a `Custom`.

    Anything else is refused, under the given ``name``.

    >>> as_kernel(lambda X, Z: X @ Z.T)([1, 2]).tolist()
    [[1.0, 2.0], [2.0, 4.0]]
    """
    if isinstance(kernel, type):
        raise ValueError(f"{name} is a class; call it, as in {kernel.__name__}()")
    if not callable(kernel):
        wanted = "a kernel, a function of X and Z, or kernels.Precomputed(K) for a Gram matrix K"
        raise check.wrong(kernel, name, wanted)
    return kernel if isinstance(kernel, Kernel) else Custom(kernel)


def as_kernels(kernels: Any, name: str = "kernels") -> tuple[Kernel, ...]:
    """A list of whatever `as_kernel` takes, or a dictionary from names to such."""
    if callable(kernels) or not len(kernels):
        raise check.wrong(kernels, name, "a non-empty list of kernels (for one, pass [kernel])")
    if isinstance(kernels, dict):
        kernels = [as_kernel(kernel).replace(name=str(key)) for key, kernel in kernels.items()]
    return tuple(as_kernel(kernel, f"{name}[{j}]") for j, kernel in enumerate(kernels))


def grams(kernels: Sequence[KernelLike], X: ArrayLike, Z: ArrayLike | None = None) -> Array:
    """The matrices of several kernels, stacked: shape ``(k, len(X), len(Z))``.

    >>> grams([Linear(), Gaussian()], [0, 1, 2]).shape
    (2, 3, 3)
    """
    base, (A, B) = as_kernels(kernels), _pair(X, Z)
    size = len(base) * len(A) * len(B)
    check.within_limit(size, MAX_ENTRIES, "the stack's entries", "use fewer points or kernels")
    stack = np.empty((len(base), len(A), len(B)))
    for j, kernel in enumerate(base):
        stack[j] = kernel(X, Z)
    return stack


# The usual kernels on vectors.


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
class Linear(Kernel):
    """The inner product ``x'z``.

    >>> Linear()([[1, 2]], [[3, 4]]).item()
    11.0
    """

    psd = True

    def evaluate(self, X: Array, Z: Array) -> Array:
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
    psd = True

    def __post_init__(self) -> None:
        check.integer(self.degree, "degree")
        check.number(self.offset, "offset", at_least=0, above=0 if self.normalised else -np.inf)
        if type(self).evaluate is Polynomial.evaluate and (self.normalised or self.degree == 0):
            vars(self).update(B=1.0)

    def evaluate(self, X: Array, Z: Array) -> Array:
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
    B, psd = 1.0, True

    def __post_init__(self) -> None:
        A = check.array(self.A, "A")
        if A.ndim >= 2:
            check.gram(A, "A")
        elif A.min() < 0:
            raise ValueError(f"A must not be negative, but holds {A.min():g}")

    def evaluate(self, X: Array, Z: Array) -> Array:
        A = np.asarray(self.A, dtype=float)
        if A.ndim and len(A) != X.shape[1]:
            raise ValueError(f"A is for {len(A)} coordinates, but the points have {X.shape[1]}")
        U = rounding.root(A) if A.ndim == 2 else np.sqrt(A)
        stretch = np.matmul if A.ndim == 2 else np.multiply
        P = stretch(X, U)
        return np.exp(-_squared_distances(P, P if X is Z else stretch(Z, U)))


@dataclass(frozen=True, eq=False)
class Delta(Kernel):
    """1 on equal points and 0 otherwise: the kernel that memorises.

    >>> Delta()([0, 1], [1]).tolist()
    [[0.0], [1.0]]
    """

    B, psd = 1.0, True

    def evaluate(self, X: Array, Z: Array) -> Array:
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

    def evaluate(self, X: Array, Z: Array) -> Array:
        return np.tanh(self.slope * X @ Z.T + self.offset)


# Gram matrices.


def root(K: ArrayLike) -> Array:
    """The positive semidefinite square root of a Gram matrix, which may be singular.

    >>> root([[2, 2], [2, 2]]).round(6).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    return rounding.root(check.gram(K), K)


def distance(K: ArrayLike, K_tilde: ArrayLike) -> float:
    """The largest entrywise difference of two Gram matrices on one sample: equation (13).

    >>> distance([[1, 0], [0, 1]], [[1, 0.25], [0.25, 1]])
    0.25
    """
    A, B = check.gram(K), check.gram(K_tilde, "K_tilde")
    if A.shape != B.shape:
        raise ValueError(f"K has shape {A.shape} and K_tilde {B.shape}; they must share a sample")
    return float(np.abs(A - B).max())


def definition1(K: ArrayLike) -> Claim:
    """Look for a feature map whose inner products are the symmetric matrix ``K``.

    The features come from the non-negative part of the spectrum. The claim is that their inner
    products miss ``K`` by nothing, which is so exactly when ``K`` is positive semidefinite.
    It has the ``eigenvalues`` and ``eigenvectors``, and the ``features``: a row a point.

    >>> definition1([[2, 1], [1, 2]]).verdict.value
    'holds'
    """
    given, K = K, check.symmetric(K, "K")
    values, vectors = rounding.spectrum(K, given)
    features = vectors * np.sqrt(np.maximum(values, 0))
    is_gram = rounding.semidefinite(K, rounding.tolerance(given))
    return compare(
        left=("largest |⟨φ(xᵢ), φ(xⱼ)⟩ − K(xᵢ, xⱼ)|", np.abs(features @ features.T - K).max()),
        relation="=",
        right=("0", 0.0),
        given=(given,),
        scale=len(K) * np.abs(K).max() if is_gram else 0.0,
        broken="" if is_gram else "An eigenvalue is negative, so no feature map exists.",
        shown={"eigenvalues": values, "features": features},
        kept={"eigenvectors": vectors},
    )
