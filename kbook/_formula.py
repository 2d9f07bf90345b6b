"""A bound is written once, as a `Formula`, which gives its value, terms, domain and inverse."""

import functools
import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ParamSpec

import numpy as np

from kbook import _rounding as rounding, checks as check
from kbook._records import Record, pretty

P = ParamSpec("P")

#: A search gives up here, a little below the largest float.
LARGEST = 10**300
#: A symbol has the same range in every bound.
RANGES: dict[str, dict[str, float]] = {
    **dict.fromkeys(["n", "N", "k", "q", "tasks"], {"at_least": 1}),
    **dict.fromkeys(["gamma", "eps", "B", "slope", "width"], {"above": 0}),
    **dict.fromkeys(["d", "c", "complexity", "log_cover", "log_kernel_cover"], {"at_least": 0}),
    **dict.fromkeys(["delta", "share"], {"above": 0, "below": 1}),
    "margin_error": {"at_least": 0, "at_most": 1},
    "b": {"at_least": 0, "at_most": 1 + rounding.TOLERANCE},
}


class OutsideDomain(ValueError):
    """The arguments are well formed, but a side condition fails."""


@dataclass(frozen=True, eq=False)
class Formula(Record):
    """A formula at some arguments, whether or not it is a valid bound there.

    Its ``value`` is NaN if it would be the root of a negative number. It is made of the named
    ``terms``, and ``outside`` is the side condition that fails, as a sentence, or ``""``.
    """

    value: float
    terms: Mapping[str, float] = field(repr=False)
    outside: str = ""
    _printed: "Formula | None" = field(default=None, repr=False)

    def _valid(self) -> "Formula":
        if self.outside:
            raise OutsideDomain(self.outside)
        return self


class Terms(dict[str, float], Record):
    """A dictionary of the terms. A notebook shows it as a table, with the bound that they give."""

    def __init__(self, formula: Formula) -> None:
        super().__init__(formula.terms)
        self._bound = formula.value

    def _rows(self) -> Iterable[tuple[str, str]]:
        return [(name, pretty(value)) for name, value in (*self.items(), ("bound", self._bound))]


def total(parts: Mapping[str, float], outside: str = "", printed: Formula | None = None) -> Formula:
    """The formula that adds up ``parts``. ``printed`` is the paper's version, if it differs."""
    parts = {name: float(part) for name, part in parts.items()}
    value = sum(parts.values())
    if not (math.isfinite(value) or outside):
        raise ValueError("the bound overflows floating point at these arguments")
    return Formula(value, parts, outside, printed)


def needs(condition: str, left: float, right: float) -> str:
    """Nothing if the side condition ``left <= right`` holds, and otherwise the complaint."""
    if left <= right * (1 + rounding.DUST):
        return ""
    return f"The bound needs {condition}, but {left:.8g} > {right:.8g}."


def argument(name: str, value: Any) -> Any:
    """A symbol's value as a float within its range. Any other argument is left as it is."""
    if name not in RANGES:
        return value
    number = check.number(value, name, **RANGES[name])
    if name == "d" and 0 < number < 1:
        raise ValueError(f"d must be 0 or at least 1, not {number:g}")
    return number


def bound(formula: Callable[P, Formula]) -> Callable[P, float]:
    """Publish a formula: check its arguments, and give its value only inside its domain."""
    signature = inspect.signature(formula)
    names = [*signature.parameters, "one too many"]

    @np.errstate(all="ignore")  # `total` reports what has gone wrong
    def evaluate(*args: Any, **kwargs: Any) -> Formula:
        named = {name: argument(name, value) for name, value in kwargs.items()}
        return formula(*map(argument, names, args), **named)

    @functools.wraps(formula)
    def value(*args: P.args, **kwargs: P.kwargs) -> float:
        return evaluate(*args, **kwargs)._valid().value

    value.__annotations__ = {**formula.__annotations__, "return": float}
    vars(value).update(__signature__=signature.replace(return_annotation=float), _evaluate=evaluate)
    return value


def _formula_of(function: Callable[..., float]) -> Callable[..., Formula]:
    if not hasattr(function, "_evaluate"):
        raise ValueError(f"bound must be one of the book's bounds, like theorem2, not {function!r}")
    return function._evaluate


def terms(bound: Callable[P, float], /, *args: P.args, **kwargs: P.kwargs) -> Terms:
    """The named terms of a bound of this module, at arguments inside its domain.

    They add up to the bound, except for `covering`, `theorem2`, `sharper` and `repaired`, which
    are ``sqrt(8 sum / n)``.

    >>> from kbook.bounds import finite_union
    >>> terms(finite_union, n=100, N=1, gamma=0.5)["margin"]
    0.4
    """
    return Terms(_formula_of(bound)(*args, **kwargs)._valid())


def as_printed(bound: Callable[P, float], /, *args: P.args, **kwargs: P.kwargs) -> Formula:
    """The paper's version of a bound, without side conditions or repairs. It can be false.

    The result's ``outside`` names the side condition that fails, if one does. For (20), (27) and
    (29) the value also has the paper's constant in place of the repaired one.

    >>> from kbook.bounds import theorem2
    >>> printed = as_printed(theorem2, n=10_000, d=1, gamma=8 / (math.e * 10_000))
    >>> round(printed.value, 3), bool(printed.outside)
    (0.209, True)
    """
    formula = _formula_of(bound)(*args, **kwargs)
    return formula._printed or formula


def sample_size(bound: Callable[..., float], target: float, /, **parameters: float) -> int:
    """The least n from which on ``bound(n, **parameters)`` is valid and at most ``target``.

    Theorem 2 starts to apply at some n, rises for a while and then falls for good. A small n on
    the rising side does not count. Beyond about 10¹³, only the leading 13 digits are significant.

    ``bound`` may be your own function of n, built from the book's bounds, with at most one peak.
    Use your own if another argument, such as a trace, grows with n.

    >>> from kbook.bounds import theorem2
    >>> sample_size(theorem2, 1, d=10, gamma=0.2)
    17759445
    """
    target = check.number(target, "target", above=0)
    if "n" in parameters:
        raise ValueError("n is what sample_size solves for; leave it out")
    value = functools.partial(bound, **parameters)

    def valid(n: int) -> bool:
        with suppress(OutsideDomain):
            return value(n) < math.inf
        return False

    def falling(n: int) -> bool:
        return value(n + 1 + n // 10**9) <= value(n)  # a step that floating point can see

    start = first(valid, 1) or LARGEST
    worst = start if value(start) > target else first(falling, start) or LARGEST
    if value(worst) <= target:
        return start
    if (n := first(lambda n: value(n) <= target, worst)) is None:
        raise ValueError(f"the bound is still above {target:g} at n = 10^300")
    return n


def first(holds: Callable[[int], bool], start: int, limit: int = LARGEST) -> int | None:
    """The least n from ``start`` on with a property that, once true, stays true."""
    low, high = start - 1, start
    while not holds(high):
        if high >= limit:
            return None
        low, high = high, min(2 * high, limit)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
