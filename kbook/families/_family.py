"""What a family is, the combinations (1) and (2), and families made of other families."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from numbers import Real
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from kbook import checks as check, kernels
from kbook._records import at_most, pretty
from kbook.checks import Array, Seed
from kbook.kernels import Combination, Kernel, KernelLike

Chart: TypeAlias = tuple[int, Callable[[Array], Any]]

#: `Family.check` looks at this many rows, and at this many members on them.
ROWS, MEMBERS = 64, 16


class Proved(NamedTuple):
    """An upper bound, and the steps of its proof. Each starts with the statement that it uses."""

    value: float
    steps: tuple[str, ...] = ()


class Family:
    """A set of kernels, indexed by the argument of `member`.

    `Parametric` makes one from a function. A subclass overrides `member`, then `chart` to be
    searched or learned, and ``B`` and ``pseudodimension_bound`` to have a `bound`. With another
    family, a kernel or a non-negative number, ``+`` makes a `Sum` and ``*`` a `Product`.

    Attributes
    ----------
    B : float or None
        A bound on ``K(x, x)`` over all members, if one is known.
    pseudodimension_bound : int or None
        An upper bound on the pseudodimension (Definition 5), if one is known.
    shape : str or None
        For one of the paper's families of Gaussians, its shape in `kbook.learn.gaussian`.
    row_columns : tuple of int
        As for a kernel.
    """

    B: float | None = None
    pseudodimension_bound: int | None = None
    shape: str | None = None
    row_columns: tuple[int, ...] = ()
    _source = "Declared"  # the statement that proves ``pseudodimension_bound``

    __array_ufunc__ = None  # as for a kernel

    def __init_subclass__(cls) -> None:
        """A subclass of one of the paper's families may have other members."""
        cls.shape, cls._source = vars(cls).get("shape"), vars(cls).get("_source", "Declared")

    def member(self, parameter: Any, /) -> Kernel:
        """The kernel with this parameter. One outside the family is refused."""
        raise ValueError(f"{type(self).__name__} must define member(parameter)")

    def chart(self, X: Array) -> Chart:
        """A number p, and a function from the cube ``[0, 1]^p`` to arguments of `member`.

        Searches and learners move in the cube, and start from its centre. It need reach only the
        members that differ on the rows of ``X``.
        """
        raise ValueError(f"{type(self).__name__} must define chart(X) to be searched or learned")

    def __add__(self, other: Any) -> "Family":
        return Sum(self, other)

    def __radd__(self, other: Any) -> "Family":
        return self if isinstance(other, Real) and not other else Sum(other, self)

    def __mul__(self, other: Any) -> "Family":
        return Product(self, other)

    def __rmul__(self, other: Any) -> "Family":
        return Product(other, self)

    def located(self, names: Iterable[Any] | None) -> Self:
        """This family for an array whose columns had these names, as for a kernel."""
        return self

    def check(self, X: ArrayLike, *, seed: Seed = 0) -> None:
        """Try to refute, on the rows of ``X``, what was declared of this family.

        It draws 16 members and at most 64 rows. A Gram matrix that is not positive semidefinite,
        a value above B, or a change faster than a Lipschitz constant allows, raises a
        ``ValueError`` with its witness. Passing proves nothing of other members or other points.
        """
        points, rng = check.points(X), check.generator(seed)
        # A violation is likeliest far out, so the ends of the first columns are always among them.
        ends = np.r_[points.argmin(axis=0)[: ROWS // 4], points.argmax(axis=0)[: ROWS // 4]]
        rows = list(dict.fromkeys([*ends, *rng.permutation(len(points))[:ROWS]]))[:ROWS]
        for leaf in self.located(getattr(X, "columns", None))._leaves():
            leaf._check(points[rows], rng)

    def _check(self, X: Array, rng: np.random.Generator) -> None:
        size, parameter = self.chart(X)
        for u in np.clip(rng.uniform(-0.25, 1.25, (MEMBERS, size)), 0, 1):  # faces too
            kernels.Custom(self.member(parameter(u)), self.B or None).gram(X)  # it checks B

    def cover(self, n: float, eps: float) -> Proved:
        """An upper bound on ``ln N_n^D(family, eps)`` as ``value``, and its proof as ``steps``.

        It is infinite if none of the book's statements applies.
        """
        n, eps = check.number(n, "n", at_least=1), check.number(eps, "eps", at_least=0)
        if self.B is None:
            raise ValueError(f"{self._title()} needs a bound B on K(x, x), and none is known")
        return self._cover(n, eps)

    def _cover(self, n: float, eps: float) -> Proved:
        return min(self._nets(n, eps, self.B or 0.0), default=Proved(math.inf))

    def _nets(self, n: float, eps: float, B: float) -> Iterator[Proved]:
        """Each bound on ``ln N`` that applies."""
        if known := self._dimension():
            d, steps = known
            if d == 0:  # no pair tells two members apart
                yield Proved(0.0, (*steps, f"One kernel: {self._title()} is its own net"))
            elif eps > 0 and d <= n * n * B / eps:
                log_cells = 2 * math.log(n) + math.log(B) - math.log(eps)
                yield self._net("Lemma 3", d * (1 + log_cells - math.log(d)), eps, *steps)

    def _net(self, source: str, log: float, eps: float, *before: str) -> Proved:
        step = f"{source}: {self._title()} has ln N ≤ {at_most(log)} at radius {pretty(eps, 3)}"
        return Proved(log, (*before, step))

    def _dimensions(self) -> dict[str, int]:
        """Each bound on the pseudodimension, under the statement that proves it."""
        d = self.pseudodimension_bound
        return {} if d is None else {self._source: d}

    def _dimension(self) -> Proved | None:
        """The least of them."""
        if not (known := self._dimensions()):
            return None
        source, d = min(known.items(), key=lambda item: item[1])
        return Proved(d, (f"{source}: {self._title()} has pseudodimension at most {at_most(d)}",))

    def _growth(self) -> float:
        """The power of ``1 / eps`` in the covering number. It decides the shares of a radius."""
        return min(self._dimensions().values(), default=math.inf)

    def _assumptions(self) -> Iterator[str]:
        """What a bound takes on trust."""
        if self.shape is None:
            yield f"{self._title()} holds kernels, and its constants hold at every possible point"

    def _leaves(self) -> list["Family"]:
        return [self]

    def _title(self) -> str:
        return type(self).__name__


class _Combinations(Family):
    def __init__(self, base: Sequence[KernelLike] | dict[str, KernelLike]) -> None:
        self.base = list(kernels.as_kernels(base, "base"))
        self.pseudodimension_bound = len(self.base)
        self.row_columns = tuple({j: None for kernel in self.base for j in kernel.row_columns})

    def __repr__(self) -> str:
        return f"{type(self).__name__}(base={self.base})"

    def chart(self, X: Array) -> Chart:
        """The non-negative weights, evenly: those are members whatever the points."""
        if len(self.base) == 1:
            return 0, lambda u: np.ones(1)

        def weights(u: Array) -> Array:
            sizes = -np.log1p(-u * (1 - 1e-12)) if u.any() else np.ones(len(u))
            return np.asarray(sizes / sizes.sum())

        return len(self.base), weights

    def located(self, names: Iterable[Any] | None) -> Self:
        result = copy.copy(self)
        _Combinations.__init__(result, [kernel.located(names) for kernel in self.base])
        return result

    def _check(self, X: Array, rng: np.random.Generator) -> None:
        for kernel in self.base:
            kernel.gram(X)

    def _dimensions(self) -> dict[str, int]:
        return {"Proposition 5.1": len(self.base) - 1}

    def _assumptions(self) -> Iterator[str]:
        for kernel in (atom for base in self.base for atom in base.atoms()):
            if isinstance(kernel, kernels.Precomputed):
                yield (
                    "no precomputed matrix was tuned, centred or scaled on these rows, and no new "
                    "sample has a larger K(x, x)"
                )
            elif isinstance(kernel, kernels.Custom) or not kernel.psd:
                yield f"{kernel} is a kernel, and its B holds at every possible point"
                if getattr(getattr(kernel, "function", None), "n_dims", 0):  # scikit-learn's
                    yield f"the parameters of {kernel} are frozen; to fit them, use Parametric"

    def _title(self) -> str:
        k = len(self.base)
        return str(self.base[0]) if k == 1 else f"{type(self).__name__}({k} kernels)"


class Linear(_Combinations):
    """Equation (1): combinations of the ``base`` kernels with weights of any sign that sum to 1.

    Its ``pseudodimension_bound`` is their number, by Lemma 7. Such weights keep a diagonal that all
    base kernels share, and no other bound, so ``B`` is known only if those are normalised.

    >>> family = Linear([kernels.Gaussian(1.0), kernels.Gaussian(2.0)])
    >>> family.member([-0.1, 1.1], sample=[0, 1])([0, 1]).round(3).tolist()
    [[1.0, 0.112], [0.112, 1.0]]
    """

    def __init__(self, base: Sequence[KernelLike] | dict[str, KernelLike]) -> None:
        super().__init__(base)
        kinds = kernels.Gaussian, kernels.Delta, kernels.Polynomial
        if len(self.base) == 1 or all(type(K) in kinds and K.B == 1 for K in self.base):
            self.B = self.base[0].B

    def member(self, weights: ArrayLike, sample: ArrayLike | None = None) -> Kernel:
        """The combination, if it is positive semidefinite on the points of ``sample``.

        That is necessary for membership and not sufficient: other points may still refute it.
        Weights that are not negative need no sample.
        """
        weights = check.weights(weights, len(self.base), signed=True)
        kernel = Combination(tuple(self.base), weights.copy())
        if sample is not None:
            kernel.gram(sample, "the combination on this sample")
        elif weights.min() < 0:
            raise ValueError("with a negative weight, give a sample on which to check the kernel")
        return kernel


class Convex(_Combinations):
    """Equation (2): combinations of the ``base`` kernels with non-negative weights that sum to 1.

    Its ``pseudodimension_bound`` is their number, by Lemma 7.

    >>> Convex([kernels.Linear(), kernels.Delta()]).member([0.5, 0.5])([1, 2]).tolist()
    [[1.0, 1.0], [1.0, 2.5]]
    """

    def __init__(self, base: Sequence[KernelLike] | dict[str, KernelLike]) -> None:
        super().__init__(base)
        known = [kernel.B for kernel in self.base if kernel.B is not None]
        self.B = max(known) if len(known) == len(self.base) else None

    def member(self, weights: ArrayLike) -> Kernel:
        """The combination with these weights."""
        return Combination(tuple(self.base), check.weights(weights, len(self.base)).copy())

    def _nets(self, n: float, eps: float, B: float) -> Iterator[Proved]:
        k = len(self.base)
        if k == 1:
            yield Proved(0.0, (f"One kernel: {self._title()} is its own net",))
        elif eps > 0:
            yield from super()._nets(n, eps, B)
            m = np.ceil(k * B / (2 * eps))
            yield self._net("Proposition 3.1", float(np.log1p(m / np.arange(1, k)).sum()), eps)


def as_family(family: Any, name: str = "family") -> Family:
    """A family as it is, and a kernel as the family of that kernel alone."""
    if not (isinstance(family, Family) or callable(family)):
        raise check.wrong(family, name, "a Family, such as kbook.families.Scale(), or a kernel")
    return family if isinstance(family, Family) else Convex([family])


class _Compound(Family):
    """A family made of two others. A subclass's net is its part of Proposition 11.3."""

    _bound: Any = max  # its B, from the pair of the parts' own

    def __init__(self, a: "Family | KernelLike | float", b: "Family | KernelLike | float") -> None:
        one: Kernel = kernels.Polynomial(0, name="1")
        self.a = as_family(one * a if isinstance(a, Real) else a, "a")
        self.b = as_family(one * b if isinstance(b, Real) else b, "b")
        self.row_columns = tuple({*self.a.row_columns, *self.b.row_columns})
        if self.a.B is not None and self.b.B is not None:
            self.B = self._bound((self.a.B, self.b.B))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(a={self.a!r}, b={self.b!r})"

    def chart(self, X: Array) -> Chart:
        """The two charts side by side."""
        (p, first), (q, second) = self.a.chart(X), self.b.chart(X)
        return p + q, lambda u: (first(u[:p]), second(u[p:]))

    def located(self, names: Iterable[Any] | None) -> Self:
        return type(self)(self.a.located(names), self.b.located(names))

    def _leaves(self) -> list[Family]:
        return self.a._leaves() + self.b._leaves()

    def _growth(self) -> float:
        return self.a._growth() + self.b._growth()

    def _shares(self, eps: float) -> tuple[float, float]:
        """A radius, shared between the parts so that their nets are smallest."""
        p, q = self.a._growth(), self.b._growth()
        return (eps * p / (p + q), eps * q / (p + q)) if 0 < p + q < math.inf else (0.0, 0.0)

    def _joined(self, log: float, eps: float, a: Proved, b: Proved) -> Proved:
        step = (
            f"Proposition 11.3: their {self._title().lower()} has B = {at_most(self.B or 0.0)}, "
            f"and ln N ≤ {at_most(log)} at radius {pretty(eps, 3)}"
        )
        return Proved(log, (*a.steps, *b.steps, step))


class Sum(_Compound):
    """Every member of ``a`` plus every member of ``b``. Either may be a single kernel.

    >>> from kbook.families import Scale
    >>> family = Sum(Scale(), Scale())
    >>> family.B, family.member((0, np.log(2)))([0], [1]).round(6).item()
    (2.0, 1.5)
    """

    _bound = math.fsum

    def member(self, parameters: Sequence[Any]) -> Kernel:
        """The member for a pair: an argument of ``a.member``, and one of ``b.member``."""
        first, second = parameters
        return self.a.member(first) + self.b.member(second)

    def _nets(self, n: float, eps: float, B: float) -> Iterator[Proved]:
        first, second = self._shares(eps)
        a, b = self.a._cover(n, first), self.b._cover(n, second)
        yield self._joined(a.value + b.value, eps, a, b)


class Product(_Compound):
    """Every member of ``a`` times every member of ``b``. Either may be a single kernel.

    >>> from kbook.families import Scale
    >>> Product(Scale(), Scale()).member((np.log(2), np.log(2)))([0], [1]).round(6).item()
    0.25
    """

    _bound = math.prod

    def member(self, parameters: Sequence[Any]) -> Kernel:
        """The member for a pair: an argument of ``a.member``, and one of ``b.member``."""
        first, second = parameters
        return self.a.member(first) * self.b.member(second)

    def _nets(self, n: float, eps: float, B: float) -> Iterator[Proved]:
        first, second = self._shares(eps)
        a, b = self.a._cover(n, first / (self.b.B or 1)), self.b._cover(n, second / (self.a.B or 1))
        yield self._joined(a.value + b.value, eps, a, b)


class Union(_Compound):
    """The members of ``a`` and the members of ``b``. Either may be a single kernel.

    >>> from kbook.families import Diagonal, Scale
    >>> Union(Scale(), Diagonal(2)).member((1, [0, 5]))([[0, 0]], [[9, 0]]).item()
    1.0
    """

    def member(self, parameters: Sequence[Any]) -> Kernel:
        """The member for ``(0, an argument of a.member)`` or ``(1, an argument of b.member)``."""
        side, parameter = parameters
        return (self.a, self.b)[check.integer(side, "the side", at_most=1)].member(parameter)

    def chart(self, X: Array) -> Chart:
        """A coordinate that chooses the side, and then the two charts."""
        size, both = super().chart(X)
        return 1 + size, lambda u: (side := int(u[0] > 0.5), both(u[1:])[side])

    def _growth(self) -> float:
        return max(self.a._growth(), self.b._growth())

    def _nets(self, n: float, eps: float, B: float) -> Iterator[Proved]:
        a, b = self.a._cover(n, eps), self.b._cover(n, eps)
        yield self._joined(float(np.logaddexp(a.value, b.value)), eps, a, b)


class Mixture(_Compound):
    """Every ``s K1 + (1 - s) K2``, for s in [0, 1], K1 in ``a`` and K2 in ``b``.

    >>> family = Mixture(kernels.Delta(), kernels.Gaussian(np.log(2)))
    >>> family.B, family.member((0.5, [1], [1]))([0], [1]).round(6).item()
    (1.0, 0.25)
    """

    def member(self, parameters: Sequence[Any]) -> Kernel:
        """The member for a triple: s, an argument of ``a.member``, and one of ``b.member``."""
        s, first, second = parameters
        s = check.number(s, "s", at_least=0, at_most=1)
        return self.a.member(first) * s + self.b.member(second) * (1 - s)

    def chart(self, X: Array) -> Chart:
        """The weight s, and then the two charts."""
        size, both = super().chart(X)
        return 1 + size, lambda u: (float(u[0]), *both(u[1:]))

    def _growth(self) -> float:
        return super()._growth() + 1

    def _nets(self, n: float, eps: float, B: float) -> Iterator[Proved]:
        if (step := eps / self._growth()) > 0:  # the weight's share of the radius
            J = max(np.ceil(B / step), 1)
            a, b = self.a._cover(n, eps - step), self.b._cover(n, eps - step)
            yield self._joined(math.log(J) + a.value + b.value, eps, a, b)
