"""What the steps hand to one another, and the limits that they share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from numbers import Real
from types import SimpleNamespace
from typing import Any

from kbook import checks as check

#: The largest file, after decompression, and the largest table, after encoding.
MAX_BYTES, MAX_CELLS = 250_000_000, 20_000_000
Key = str | int


class Job(SimpleNamespace):
    """The arguments of ``load``, checked, with ``like`` as an `Encoding`, and the notes so far."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.notes: list[str] = []
        self.habits = self.like.habits if self.like else {}
        for name, form, wanted in (
            ("header", "True|False", "True or False"),
            ("sep", r'[^"\r\n]', "one character, such as ';' or '\\t'"),
            ("decimal", "[.,]", "'.' or ','"),
            ("dates", r"(dmy|mdy|ymd)( [12]\d{3})?", "'dmy', 'mdy' or 'ymd', or like 'dmy 1920'"),
        ):
            if (value := arguments[name]) is not None and not re.fullmatch(form, str(value)):
                raise check.wrong(value, name, wanted)
        for name in "drop", "keep", "categorical", "missing":
            many = isinstance(value := arguments[name], Iterable) and not isinstance(value, str)
            setattr(self, name, list(value) if many else [value])
        if not all(isinstance(mark, str | Real | date | None) for mark in vars(self)["missing"]):
            raise check.wrong(arguments["missing"], "missing", "a text or a number, or several")
        marks = set(map(str, vars(self)["missing"]))
        self.missing = self.habits.get("missing") if arguments["missing"] is None else marks


@dataclass
class Grid:
    """Columns of joined cells, and what the format says of them. No name is the name ""."""

    names: list[str]
    columns: list[str]
    lines: Sequence[int]
    form: str  # the separator, or "typed", "ARFF" or "LIBSVM"
    nominal: set[int] = field(default_factory=set)  # columns that are declared categories


def within_limit(cells: int) -> None:
    check.within_limit(cells, MAX_CELLS, "the table's cells", "keep fewer rows or columns")
