"""One column: which of its cells are missing, what kind the others are, and their values."""

import re
from collections import Counter
from dataclasses import replace
from typing import NoReturn
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from kbook.checks import Array, listing
from kbook.datasets._reader.cells import (
    BLANK,
    DATE,
    END,
    NO_NUMBER,
    USUAL,
    days,
    readings,
    split,
    value,
)
from kbook.datasets._reader.job import Grid, Job
from kbook.datasets._table import Coding

OTHERWISE = "Correct it, or list the cell in missing=, or the column in categorical= or drop="


def _fold(cell: str) -> str | float:
    """What two spellings of one category have in common."""
    letters = "".join(normalize("NFKC", cell).casefold().split()).rstrip(".")
    return letters if (number := value(cell)) is None else number


class Column:
    """The ``cells`` that are ``present``, and their ``coding``, which the first file may fix."""

    def __init__(self, grid: Grid, j: int, job: Job, coding: Coding, label: bool = False) -> None:
        self.grid, self.j, self.job, self.coding = grid, j, job, coding
        self.title = f"column {coding.name!r}" if grid.names[j] else coding.name
        self.declared = coding.kind == "categories" or j in grid.nominal and not job.like
        self.text, self.unit = grid.columns[j], ""
        numeric = not self.declared and coding.kind != "dates"
        self.readings = readings(self.text) if numeric and not job.missing else {}
        self.gone = {""} if END * 2 in END + self.text + END else set()
        if not self.readings:
            self._omit(BLANK | USUAL if label else NO_NUMBER)
            self.readings = readings(self.text) if numeric else {}
        kind = "categories" if self.declared else self._kind(coding.kind)
        #: The decimal mark that the column's own cells prove, if any.
        self.mark = next(iter(self.readings)) if len(self.readings) == 1 else ""
        #: A few short cells of a text file, such as 1.0 or 1,2, may be versions or lists.
        self.maybe_codes = bool(self.mark) and len(grid.form) == 1 and self._few_and_short()
        if self.maybe_codes and job.decimal not in (None, self.mark) and not job.like:
            kind = "categories"
        if kind == "categories":
            self._omit_among_words(label)
        self.coding = replace(coding, kind=kind, unit=coding.unit if job.like else self.unit)

    @property
    def cells(self) -> list[str]:
        return list(filter(None, self.text.split(END)))

    @property
    def present(self) -> NDArray[np.bool_]:
        ends = np.flatnonzero(np.frombuffer(f"{END}{self.text}{END}".encode(), np.uint8) == 0)
        return np.diff(ends) > 1

    def _few_and_short(self) -> bool:
        long = r"[-e]|\d\d\d" if len(self.grid.lines) > 40 else r"[-e]|\d\d"
        return not re.search(long, self.text) and len(set(self.cells)) <= 20

    def note(self, text: str) -> None:
        self.job.notes.append(f"{self.title[0].upper()}{self.title[1:]}: {text}.")

    def refuse(self, cell: str, why: str) -> NoReturn:
        line = self.grid.lines[self.grid.columns[self.j].split(END).index(cell)]
        place = "row" if self.grid.form == "typed" else "line"
        raise ValueError(f"{place} {line}, {self.title}: {cell!r} {why}")

    def _omit(self, marks: set[str]) -> None:
        """Empty the cells that are missing."""
        cells, given = self.grid.columns[self.j].split(END), self.job.missing or set()
        self.gone = (marks | given).intersection(cells)
        if wanted := set(map(value, given)) - {None}:  # -999 stands for -999.0 too
            self.gone |= {cell for cell in set(cells) if value(cell) in wanted}
        self.text = END.join(["" if cell in self.gone else cell for cell in cells])

    def _omit_among_words(self, label: bool) -> None:
        usual = self.job.missing is None and self.j not in self.grid.nominal
        self._omit((BLANK | USUAL) - set(self.coding.levels) if usual else {""})
        codes = any(re.fullmatch("(?!NO|OK)[A-Z]{2}", cell) for cell in set(self.cells))
        for mark in sorted(self.gone & USUAL) if usual and not self.job.like else ():
            if label or mark == "null" or mark == "NA" and codes:  # as Namibia's is
                why = f"may be a {'class' if label else 'category'} or a missing cell"
                self.refuse(mark, f"{why}; pass missing=[] to keep it, or missing={mark!r}")

    def _kind(self, known: str) -> str:
        """A few words among many numbers or dates may be slips or categories, so that is asked."""
        if self.readings:
            return "numbers"
        counts = Counter(self.cells)
        parts = {cell: part for cell in counts if (part := split(cell))}
        if len(parts) < len(counts) or len({unit for _, unit in parts.values()}) > 1:
            # Letters that touch the digits are a unit only if all cells share them: 5kg, not 1st.
            parts = {c: part for c, part in parts.items() if not re.search(r"\d[^\W\d]+$", c)}
        fitting = {"numbers": set(parts), "dates": set(filter(DATE.fullmatch, counts))}
        kind = known or max(fitting, key=lambda kind: len(fitting[kind]))
        if odd := [cell for cell in counts if cell not in fitting[kind]]:
            few = 2 * sum(counts[cell] for cell in odd) <= counts.total()
            if known or few or 5 * len(odd) < len(counts):
                self.refuse(odd[0], f"stands among {kind}. {OTHERWISE}")
            return "categories"
        if kind == "numbers":
            self.unit = parts[first := self.cells[0]][1].strip()
            if others := [cell for cell, (_, unit) in parts.items() if unit.strip() != self.unit]:
                self.refuse(others[0], f"and {first!r} have different units. {OTHERWISE}")
            self.readings = readings(END.join(parts[cell][0] for cell in self.cells))
            if not self.readings:
                self.refuse(self._marked(), f"stands among different decimal marks. {OTHERWISE}")
        return kind

    def _marked(self) -> str:
        return next(cell for cell in self.cells if "." in cell or "," in cell)

    def values(self, decimal: str | None) -> Array | None:
        """The numbers, or the dates as days since 1970. Categories have none."""
        if self.coding.kind == "categories":
            return None
        x = self._days() if self.coding.kind == "dates" else self._numbers(decimal)
        if x.size and (self.unit or self.coding.kind == "dates" or self.coding.style == ","):
            first = self.text.lstrip(END).partition(END)[0]
            self.note(f"read {first!r} as {x[0]:.12g}, and the rest alike")
        return x

    def _numbers(self, decimal: str | None) -> Array:
        """By the column's own decimal mark, or else the file's, or the first file's."""
        before = self.coding.style if self.job.habits.get("form") == self.grid.form else ""
        mark = self.mark or ("" if "" in self.readings else decimal or before)
        if mark not in self.readings:
            why = "may have a decimal mark or a thousands separator; pass decimal='.' or ','"
            self.refuse(self._marked(), why)
        strict = self.maybe_codes or self.job.decimal and self.grid.form != "typed"
        if mark and decimal not in (None, mark) and strict:
            self.refuse(self._marked(), f"lacks the file's decimal mark, {decimal!r}. {OTHERWISE}")
        if np.isinf(x := self.readings[mark]).any():
            self.refuse(self.cells[np.isinf(x).argmax()], f"is infinite. {OTHERWISE}")
        units = {self.unit, self.coding.unit}
        if x.size and len(units) == 2 and (all(units) or units & {"%", "m:ss", "h:mm:ss"}):
            why = f"has another unit than the first file, which had {self.coding.unit or 'none'}"
            self.refuse(self.cells[0], f"{why}. Write the column alike in both")
        self.coding = replace(self.coding, style=mark or decimal or "")
        return x / 100 if self.unit == "%" else x

    def _days(self) -> Array:
        """In the option's order, the first file's, or the only one that fits."""
        option, cells = self.job.dates or "", list(dict.fromkeys(self.cells))
        century = int((option or self.job.habits.get("dates") or "")[4:] or 0)
        loose = any(re.match(r"\d\d?([-/])\d\d?\1", cell) for cell in cells)  # 1.2.24 is dmy.
        given = option[:3] or self.coding.style
        orders = [given] if given else ["dmy", "mdy", "ymd"] if loose else ["dmy"]
        ways = {order: [days(cell, order, century or 1950) for cell in cells] for order in orders}
        order = min(ways, key=lambda order: ways[order].count(None))
        rivals = [way for way in ways.values() if None not in way]
        for i, (cell, day) in enumerate(zip(cells, ways[order], strict=True)):
            if day is None or any(way[i] != day for way in rivals):
                why = "may have the day, month or year first" if rivals else f"is no {order} date"
                self.refuse(cell, f"{why}. Correct it, or pass dates='dmy', 'mdy' or 'ymd'")
            if not century and not re.search(r"\d{4}", cell) and days(cell, order, 1930) != day:
                self.refuse(cell, f"fits two centuries; dates='{order} 1930' means 1930 to 2029")
        self.coding = replace(self.coding, style=order if loose else "")
        known = dict(zip(cells, ways[order], strict=True))
        return np.array([known[cell] for cell in self.cells], dtype=float)

    def words(self) -> list[str]:
        """The cells, as the first file spelt them: True for TRUE, and 1 for 1.0."""
        distinct = sorted(set(self.cells))
        if not self.job.like:
            self.coding = replace(self.coding, levels=tuple(distinct))
        levels, spelt = set(self.coding.levels), {}
        twins: dict[str | float, list[str]] = {}
        for level in self.coding.levels:
            twins.setdefault(_fold(level), []).append(level)
        for cell in distinct:
            twin, *more = twins.get(key := _fold(cell), [cell])
            version = isinstance(key, float) and key % 1 and len(cell) != len(twin)  # 3.1 and 3.10
            if (more or version) and cell != twin and not (self.declared and cell in levels):
                why = f"and {twin!r} may be one value or two. Spell them alike, or"
                self.refuse(cell, f"{why} list the column in categorical= to keep both")
            spelt[cell] = cell if cell in levels else twin
        if unseen := sorted({*spelt.values()} - levels):
            self.note(f"the first file never had {listing(unseen)}")
        return [spelt[cell] for cell in self.cells]
