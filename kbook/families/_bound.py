"""The best of the book's bounds for a family. It stands above the families and `rademacher`."""

import math
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress

from kbook import checks as check, rademacher
from kbook._formula import OutsideDomain
from kbook._records import Result, at_most
from kbook.families._family import Convex, Family, Linear, Proved, Union, as_family
from kbook.kernels import Combination, Custom, Kernel, Sigmoid

#: The radii that are tried, as multiples of Theorem 9.6's ``gamma² / n``.
RADII = (0.0, *(2 ** (j / 2) for j in range(-24, 25)))
#: What every bound assumes. A kernel that was fitted to the sample looks like any other.
FIXED = (
    "the family and γ must be fixed before the sample is drawn. For a kernel that was learned or "
    "tuned on it, bound the whole family that was searched"
)


class Bound(Result):
    """The ``value`` to add to the mean ramp loss or to the margin error. It may exceed 1.

    The ``steps`` of its proof are sentences, and so are the ``assumptions`` that it takes on trust,
    beyond an independent sample. The first is that the family and γ were fixed in advance.
    """

    def __float__(self) -> float:
        return self.value

    def _rows(self) -> Iterable[tuple[str, str]]:
        steps = [step.partition(": ")[::2] for step in self.steps]
        assumed = [("assumed", text) for text in self.assumptions]
        return [("bound", at_most(self.value)), *steps, *assumed]

    def __str__(self) -> str:
        return "\n".join(
            textwrap.fill(f"{name:<17}{text}", 78, subsequent_indent=" " * 17)
            for name, text in self._rows()
        )


def covering_terms(
    n: float, log_cover: float, eps: float, gamma: float, delta: float, B: float
) -> dict[str, float]:
    """The terms of Theorem 11.1, for a net of radius ``eps`` with ``ln N = log_cover``."""
    return {
        "margin": 2 * math.sqrt(B / n) / gamma,
        "radius": 2 * math.sqrt(eps) / gamma,
        "kernel": math.sqrt(2 * log_cover / n),
        "confidence": math.sqrt(-math.log(delta) / 2 / n),
    }


def _candidates(family: Family, n: float, gamma: float, delta: float) -> Iterator[Proved]:
    B = check.number(family.B, "the family's B", above=0)

    def ending(source: str, value: float, *before: str) -> Proved:
        step = f"{source}: with B = {at_most(B)}, the estimation error is at most {at_most(value)}"
        return Proved(value, (*before, step))

    if isinstance(family, Convex | Linear):
        k = len(family.base)
        if k == 1:
            yield ending("Proposition 0.10", rademacher.convex_bound(n, 1, gamma, delta, B))
            return
        yield ending("Theorem 9.3", rademacher.linear_bound(n, k, gamma, delta, B))
        if isinstance(family, Convex):
            yield ending("Theorem 9.2", rademacher.convex_bound(n, k, gamma, delta, B))
            yield ending("Theorem 9.10", rademacher.rounding_bound(n, k, gamma, delta, B))
    if size := family._dimension():
        with suppress(OutsideDomain):
            value = rademacher.chaos_bound(n, size.value, gamma, delta, B)
            yield ending("Theorem 9.4", value, *size.steps)
    for eps in (gamma / n * gamma * factor for factor in RADII):
        if math.isfinite(eps) and math.isfinite((net := family._cover(n, eps)).value):
            value = sum(covering_terms(n, net.value, eps, gamma, delta, B).values())
            yield ending("Theorem 11.1", value, *net.steps)
    if isinstance(family, Union):
        sides = _sides(family)
        parts = [_best(side, n, gamma, delta / len(sides)) for side in sides]
        value = max(part.value for part in parts)
        step = f"Union bound: with δ/{len(sides)} for each, the largest, {at_most(value)}, holds"
        yield Proved(value, (*(step for part in parts for step in part.steps), step))


def _sides(family: Family) -> list[Family]:
    return [*_sides(family.a), *_sides(family.b)] if isinstance(family, Union) else [family]


def _best(family: Family, n: float, gamma: float, delta: float) -> Proved:
    candidates = _candidates(family, n, gamma, delta)
    return min(candidates, key=lambda bound: bound.value, default=Proved(math.inf))


def _doubt(kernel: Kernel) -> str | None:
    """Why a function built from the book's own parts may fail to be positive semidefinite."""
    if isinstance(kernel.function if isinstance(kernel, Custom) else kernel, Sigmoid):
        return "a sigmoid is not positive semidefinite"
    if isinstance(kernel, Combination) and kernel.weights.min() < 0:
        return (
            "it has a negative weight, and a check on a sample says nothing of other points. "
            "Bound the family that it came from, families.Linear, or, if you have proved that it "
            "is a kernel, declare that with kernels.Custom(kernel, B=...)"
        )
    parts = vars(kernel)["base"] if kernel.atoms() != [kernel] else ()  # of a sum or a product
    return next(filter(None, map(_doubt, parts)), None)


def _require(family: Family) -> None:
    """Say what is missing."""
    name = family._title()
    for kernel in family.base if isinstance(family, Convex | Linear) else ():
        if doubt := _doubt(kernel):
            raise ValueError(f"{kernel} need not be a kernel, and no bound holds for it: {doubt}")
    if family.B is None:
        remedy = f"set the attribute B of {name}"
        if isinstance(family, Convex | Linear):
            unbounded = [kernel for kernel in family.base if kernel.B is None]
            remedy = (
                f"if {unbounded[0]} is fixed in advance, declare one with "
                "kernels.Custom(kernel, B=...). That bounds it with its parameters frozen. If any "
                "is fitted, as a length scale is, use families.Parametric(function, box, B=..., "
                "lipschitz=...)"
                if unbounded
                else "negative weights can make it large unless the base kernels are normalised. "
                "Use Convex, or give your own B to rademacher.linear_bound"
            )
        raise ValueError(f"family needs a bound B on K(x, x), and none is known: {remedy}")
    if family._growth() == math.inf:
        raise ValueError(
            f"family needs a size, and nothing is known of that of {name}: give Parametric its "
            "lipschitz constant, or a pseudodimension that you have proved. The number of "
            "parameters is not enough, and shattering.search gives only a lower bound"
        )


def bound(family: Family, n: float, gamma: float, delta: float = 0.05) -> Bound:
    """The least of the book's bounds on the estimation error that applies to a family.

    With probability ``1 - delta``, every predictor of norm at most 1 of every member has an error
    of at most its mean ramp loss plus this value. The candidates are Theorem 11.1 at the best of
    50 radii, which includes Theorem 9.6 and so improves on Theorem 2; Theorems 9.2, 9.3 and 9.10
    for combinations; Theorem 9.4; and a union bound. None looks at the data, so the choice is free.
    For a bias, other losses, several tasks, or a B that holds only on average, see `kbook.bounds`.
    To solve for n, give ``lambda n: bound(family, n, gamma).value`` to `kbook.bounds.sample_size`.

    The family needs a bound B, and a pseudodimension or a Lipschitz constant for each of its parts.
    Like the margin ``gamma``, it must be fixed before the sample of size ``n`` is drawn.

    >>> from kbook.families import Diagonal
    >>> print(bound(Diagonal(30), n=100_000, gamma=0.2))
    bound            0.1871
    Lemma 10         Diagonal has pseudodimension at most 30
    Lemma 3          Diagonal has ln N ≤ 1,092 at radius 1.41×10⁻⁷
    Theorem 11.1     with B = 1, the estimation error is at most 0.1871
    assumed          the family and γ must be fixed before the sample is drawn.
                     For a kernel that was learned or tuned on it, bound the whole
                     family that was searched
    """
    family, n = as_family(family), check.number(n, "n", at_least=1)
    gamma = check.number(gamma, "gamma", above=0)
    delta = check.number(delta, "delta", above=0, below=1)
    for leaf in family._leaves():
        _require(leaf)
    best = _best(family, n, gamma, delta)
    if not math.isfinite(best.value):
        raise ValueError(f"no bound applies to this family at n = {n:g} and gamma = {gamma:g}")
    assumed = dict.fromkeys(text for leaf in family._leaves() for text in leaf._assumptions())
    return Bound(value=best.value, steps=best.steps, assumptions=(FIXED, *assumed))
