"""The base of every result type: a frozen dataclass that shows as a table in a notebook."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from decimal import ROUND_CEILING, Context, Decimal
from html import escape
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(exponent: int) -> str:
    """
    >>> power_of_ten(-12)
    '10⁻¹²'
    """
    return "10" + str(exponent).translate(_RAISED)


def signs(pattern: Iterable[float], space: str = "\N{NO-BREAK SPACE}") -> str:
    """Spaced, because a run of minus signs would read as one dash."""
    return space.join("+" if b > 0 else "−" for b in pattern)


def pretty(value: object, digits: int = 4) -> str:
    """A value as a reader would write it.

    >>> pretty(17759445), pretty(-0.123456), pretty(3.2e-9)
    ('17,759,445', '−0.1235', '3.2×10⁻⁹')
    >>> pretty(np.ones(2)), pretty(np.ones((1200, 3))), pretty(np.array(0.5))
    ('(1, 1)', '1,200 × 3 numbers', '0.5')
    >>> pretty(np.array([365, 25992]))
    '(365; 25,992)'
    """
    if isinstance(value, np.ndarray):
        if value.ndim == 0:
            return pretty(value[()])
        if value.ndim > 1 or value.size > 12:
            return f"{' × '.join(map(pretty, value.shape))} numbers"
        entries = [pretty(entry) for entry in value]
        separator = "; " if "," in "".join(entries) else ", "
        return f"({separator.join(entries)})"
    if isinstance(value, bool) or not isinstance(value, Real):
        text = str(value)
        return text if isinstance(value, str) or len(text) <= 120 else text[:119] + "…"
    x = float(value) + 0.0
    if not math.isfinite(x):
        text = "undefined" if math.isnan(x) else str(x).replace("inf", "∞")
    elif 1000 <= abs(x) < 1e9:
        text = f"{x:,.0f}"
    elif x == 0 or 1e-4 <= abs(x) < 1000:
        text = np.format_float_positional(x, digits, fractional=False, trim="-")
    else:
        mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):g}×".removeprefix("1×") + power_of_ten(int(exponent))
    return text.replace("-", "−")


def shown(vector: ArrayLike) -> str:
    """A point or a parameter, for a message."""
    entries = [f"{x:.7g}" for x in np.ravel(vector)]
    return f"[{', '.join(entries if len(entries) <= 12 else [*entries[:11], '...'])}]"


def at_most(value: float, digits: int = 4) -> str:
    """An upper bound as `pretty` writes it, but rounded up, so that what is printed is true.

    >>> at_most(0.30411), at_most(0.25), at_most(1234.2), at_most(17759445), at_most(1.0001e-7)
    ('0.3042', '0.25', '1,235', '17,759,445', '1.001×10⁻⁷')
    """
    if 1000 <= abs(value) < 1e9:
        return pretty(math.ceil(value))
    return pretty(float(Context(digits, ROUND_CEILING).plus(Decimal(str(value)))), digits)


@dataclass(frozen=True, eq=False)
class Record:
    """Subclasses are frozen dataclasses. Fields with ``repr=False`` stay out of the table."""

    def _rows(self) -> Iterable[tuple[str, str]]:
        return [(f.name, pretty(getattr(self, f.name))) for f in fields(self) if f.repr]

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th scope="row" style="text-align:left">{escape(name)}</th>'
            f'<td style="text-align:left">{escape(text)}</td></tr>'
            for name, text in self._rows()
        )
        return f'<table class="kbook-record">{rows}</table>'

    def __str__(self) -> str:
        rows = list(self._rows())
        width = max(len(name) for name, _ in rows)
        return "\n".join(f"{name:<{width}}  {text}" for name, text in rows)

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        printer.text(str(self))  # type: ignore[attr-defined]


class Result(Record):
    """Some named values. The docstring of the function that returns them says what they are."""

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this result has no {name!r}; see the help of its function")

    def __repr__(self) -> str:
        return f"Result({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def _rows(self) -> Iterable[tuple[str, str]]:
        return [(name, pretty(value)) for name, value in vars(self).items()]
