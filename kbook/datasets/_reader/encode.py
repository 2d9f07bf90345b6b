"""Turn a grid into features and labels."""

import re
from collections import Counter
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kbook.checks import listing
from kbook.datasets._reader import choice
from kbook.datasets._reader.cells import END, value
from kbook.datasets._reader.column import Column
from kbook.datasets._reader.job import Grid, Job, within_limit
from kbook.datasets._table import Coding, Encoding, Table

_SUMMARY = re.compile(
    r"(?i)(grand |sub-?)?totals?\b.*|(sum|summe|gesamt|mean|average|avg|median|mittelwert|moyenne"
    r"|sd|std|st\.? ?dev|standard deviation)\W*(\(.*\))?"
)


def encode(grid: Grid, job: Job) -> Table:
    like = job.like
    target, codings = choice.as_before(grid, job, like) if like else choice.by_options(grid, job)
    label = None if target is None else Column(grid, target, job, codings.pop(target), label=True)
    if label and not like:
        choice.doubt_label(label)
    if label and label.cells and label.gone:
        label.note(f"empty, so left out, on lines {listing(compress(grid.lines, ~label.present))}")
        grid = replace(grid, lines=list(compress(grid.lines, label.present)))
        grid.columns = [END.join(compress(c.split(END), label.present)) for c in grid.columns]
    kept = set() if like else {choice.position(key, grid.names, "keep") for key in job.keep}
    if label and label.cells:
        _refuse_summary(grid, label, label.coding if target == 0 else codings.get(0))
    columns = [Column(grid, j, job, coding) for j, coding in codings.items()]
    decimal, blocks, size = _decimal_mark(columns, grid, job), {}, 0
    for column in columns:
        x = column.values(decimal)
        if not (like or column.declared or column.j in kept) and choice.is_id(column, x):
            column.note("left out, since it names the rows; keep= brings it back")
            continue
        words = column.words() if x is None else []
        within_limit(size := size + len(grid.lines) * len(column.coding.names))
        blocks[column] = filled = _indicators(column, words) if x is None else x[:, None]
        if column.gone:
            blocks[column] = np.full((len(grid.lines), filled.shape[1]), np.nan)
            blocks[column][column.present] = filled
            column.note(
                f"{len(grid.lines) - len(filled)} missing, as {listing(sorted(column.gone))}"
            )
    if not blocks:
        raise ValueError(f"no column is left for features. {' '.join(job.notes)}")
    y = _classes(label, decimal) if label and label.cells else None
    habits = {name: getattr(job, name) for name in ("missing", "sep", "dates", "encoding")}
    habits |= {"form": grid.form, "header": any(grid.names)}
    features, coding = tuple(column.coding for column in blocks), label.coding if label else None
    like = like or Encoding(choice.unique(grid.names), features, coding, habits)
    X, name = np.hstack(list(blocks.values()), dtype=float), like.label.name if like.label else ""
    return Table(X=X, y=y, names=like.names, label=name, notes=tuple(job.notes), _encoding=like)


def _refuse_summary(grid: Grid, label: Column, first: Coding | None) -> None:
    """A row near the end that says "Total", or a last one with a number as a class of its own."""

    def is_category(cell: str, coding: Coding | None, declared: bool) -> bool:
        return bool(coding and cell in coding.levels) if label.job.like else declared

    cells, sizes, last = grid.columns[0].split(END), Counter(label.cells), label.cells[-1]
    declared = bool(first and first.kind == "categories") if label.j else label.declared
    declared = declared or 0 in grid.nominal
    words = [c for c in cells[-10:] if _SUMMARY.fullmatch(c) and cells.count(c) == 1]
    odd = [cells.index(c) for c in words if not is_category(c, first, declared)]
    alone = sizes[last] == 1 and value(last) is not None and 8 * len(sizes) < sizes.total()
    if odd or alone and not is_category(last, label.coding, label.declared):
        why = f"line {grid.lines[min(odd, default=-1)]} looks like a total or a summary of others"
        remedy = f"pass categorical={0 if odd else label.j}"
        raise ValueError(f"{why}. Delete it, or if it is an example, move it up or {remedy}")


def _decimal_mark(columns: list[Column], grid: Grid, job: Job) -> str | None:
    """The mark for a column such as 1.234 that proves none itself, if the file settles it."""
    if grid.form in ("typed", "ARFF", "LIBSVM") or job.decimal:
        return job.decimal or (None if grid.form == "typed" else ".")
    if proven := {column.mark for column in columns if column.mark and not column.maybe_codes}:
        return proven.pop() if len(proven) == 1 else None
    doubtful = (cell for column in columns if len(column.readings) == 2 for cell in column.cells)
    return "." if grid.form == "," and all("." in cell for cell in doubtful) else None


def _indicators(column: Column, words: list[str]) -> NDArray[Any]:
    """0 and 1 for each category. Of two, 0 is the first, so a third can only be missing."""
    places = {level: i for i, level in enumerate(column.coding.levels)}
    codes = np.array([places.get(word, -1) for word in words], dtype=int)[:, None]
    column.note(f"{len(places)} categories ({listing(places, 4)}), as columns of 0 and 1")
    if len(places) == 2:
        return np.where(codes < 0, np.nan, codes)
    return np.equal(codes, range(len(column.coding.names)))


def _classes(column: Column, decimal: str | None) -> NDArray[Any]:
    """Integers, floats or strings."""
    y: NDArray[Any] = np.array(column.words())
    if column.readings and not column.unit and (x := column.values(decimal)) is not None:
        y = x.astype(np.int64) if np.all((x % 1 == 0) & (np.abs(x) < 2**53)) else x
    elif all(re.fullmatch(r"0|-?[1-9]\d{0,14}", word) for word in {*y, *column.coding.levels}):
        y = y.astype(np.int64)
    sizes = [f"{label} ({size})" for label, size in sorted(Counter(y.tolist()).items())]
    column.note(f"the label, with {', '.join(sizes[:10])}{' and more' if sizes[10:] else ''}")
    return y
