"""Find the table among rows of cells: its title, header, body and footnotes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

from kbook.datasets._cells import (
    NO_NUMBER,
    Cell,
    as_number,
    counted,
    is_quantity,
    is_word,
    listing,
    on_lines,
)

#: A line's number in the file, and its cells.
Row: TypeAlias = tuple[int, list[Cell]]

#: Guesses about the layout look at this many rows.
SAMPLE = 1000


@dataclass
class Grid:
    """Columns of cells, with what the format says about them. An unnamed column has name ""."""

    names: list[str]
    columns: Sequence[Sequence[Cell]]
    lines: Sequence[int]
    label: int | None = None
    separator: str = ""
    nominal: set[int] = field(default_factory=set)


def _filled(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell != ""]


def _fits(cells: list[Cell], width: int) -> bool:
    return len(cells) >= width and not _filled(cells[width:])


def _width(rows: list[Row]) -> int:
    """The usual number of cells, without the columns on the right that are empty throughout."""
    sizes = Counter(len(cells) for _, cells in rows if len(_filled(cells)) > 1)
    if not sizes:
        raise ValueError(
            "it has only one column, and a label and a feature need two. "
            "If the cells have an unusual separator, pass sep="
        )
    width = sizes.most_common(1)[0][0]
    usual = [cells for _, cells in rows if len(cells) == width]
    while all(cells[width - 1] == "" for cells in usual):
        width -= 1
    return width


def _is_header(rows: list[Row]) -> bool:
    """Whether the first row names the columns, judged by how it differs from the others."""
    line, first = rows[0]
    others = [cells for _, cells in rows[1:SAMPLE] if cells != first]
    if not others:
        return all(map(is_word, _filled(first)))
    words = 0  # above quantities
    members = strangers = 0  # of their column's categories, and to them
    numbers = []
    for j, cell in enumerate(first):
        below = Counter(cells[j] for cells in others if j < len(cells))
        below = Counter({c: m for c, m in below.items() if str(c).lower() not in NO_NUMBER})
        if str(cell).lower() in NO_NUMBER or not below:
            continue
        if 2 * sum(m for c, m in below.items() if is_quantity(c)) > below.total():
            words += is_word(cell)
            numbers += [] if is_word(cell) else [cell]
        elif cell in below:
            members += 1
        elif 10 * list(below.values()).count(1) < below.total():
            strangers += 1
    if not numbers and (words or not members):
        return True
    # Years, wavelengths and 0, 1, 2, ... name columns too.
    values = [number.point or 0.0 for number in map(as_number, numbers) if number]
    steps = {b - a for a, b in pairwise(values)}
    counting = len(values) > 2 and len(steps) == 1 and min(steps) > 0
    if not members and (words > len(numbers) or bool(words) + bool(strangers) + counting > 1):
        return True
    if not words and (members > strangers or members and numbers or not (strangers or counting)):
        return False
    raise ValueError(
        f"line {line} ({listing(first, 5)}) could be the names of the columns or an example; "
        "pass header=True or header=False"
    )


def _split_top(rows: list[Row], width: int) -> int:
    """The index of the first row that is too full to be a title."""
    for i, (_, cells) in enumerate(rows):
        filled = _filled(cells)
        if len(filled) < 2 or not (len(cells) == width - 1 or _fits(cells, width)):
            continue
        if 2 * len(filled) <= width and is_word(filled[0]):
            continue
        following = [cells for _, cells in rows[i + 1 : i + 5]]
        above_header = (
            len(following) > 1
            and _fits(following[0], width)
            and all(map(is_word, following[0][:width]))
            and any(is_quantity(cell) for later in following[1:] for cell in later)
        )
        if len(filled) == width or not above_header:
            return i
    return 0


def _has_row_names(rows: list[Row], width: int) -> bool:
    """R's layout: no name above a first column of distinct words, or of 1, 2, 3 and so on."""
    first, starts = rows[0][1], [cells[0] for _, cells in rows[1:]]
    if len(first) != width - 1 or not all(map(is_word, first)) or len(set(starts)) < len(starts):
        return False
    return all(map(is_word, starts)) or starts == [str(i + 1) for i in range(len(starts))]


def arrange(rows: list[Row], header: bool | None, notes: list[str]) -> Grid:
    """The table in these rows. A row that may hold an example is never skipped."""
    kept = [row for row in rows if _filled(row[1])]
    if not kept:
        raise ValueError("it is empty")
    if blank := sum(line < kept[-1][0] for line, cells in rows if not _filled(cells)):
        notes.append(f"Skipped {counted(blank, 'blank row')}.")
    width = _width(kept)
    comments = {n for n, cells in kept if str(cells[0])[:1] == "#" and not _fits(cells, width)}
    rows = [row for row in kept if row[0] not in comments]
    if comments:
        notes.append(f"Skipped the comment {on_lines(comments)}.")

    start = _split_top(rows, width)
    title, rows = rows[:start], rows[start:]
    line, first = rows[0]
    if header is not False and _has_row_names(rows, width):
        rows[0] = (line, first := ["", *first])
        notes.append("The header is one name short: took column 0 for row names.")
    if header is None:
        header = _is_header(rows)
        notes.append(f"Took line {line} for {'the header' if header else 'data: no header'}.")
    if not header:
        while title and not _is_remark(title[-1][1]):
            rows.insert(0, title.pop())
    for n, cells in title:
        notes.append(f"Skipped line {n}, above the table: {listing(_filled(cells), 3)}.")

    names = [""] * width
    if header:
        if not _fits(first, width):
            raise ValueError(
                f"the header on line {line} has {len(first)} cells, but most rows have {width}"
            )
        names = [" ".join(str(cell).split()) for cell in first[:width]]
        again = {n for n, cells in rows[1:] if cells == first and any(map(is_word, first))}
        if again:
            notes.append(f"Skipped the repeated header {on_lines(again)}.")
        rows = [row for row in rows[1:] if row[0] not in again]
    while rows and _is_footnote(rows):
        n, cells = rows.pop()
        notes.append(f"Skipped line {n}, below the table: {listing(_filled(cells))}.")
    if not rows:
        raise ValueError("it has a header and no rows")
    for n, cells in rows:
        if not _fits(cells, width):
            raise ValueError(
                f"line {n} has {counted(len(cells), 'cell')}, but most rows have {width}: "
                f"{listing(cells, 5)}. Look for a lost cell, or a separator in an unquoted one"
            )
    columns = list(zip(*(cells[:width] for _, cells in rows), strict=True))
    return Grid(names, columns, [n for n, _ in rows])


def _is_remark(cells: list[Cell]) -> bool:
    return len(_filled(cells)) == 1 and is_word(cells[0])


def _is_footnote(rows: list[Row]) -> bool:
    """Whether the last row is a lone piece of text that its column holds nowhere else."""
    last = rows[-1][1]
    return _is_remark(last) and all(cells[0] != last[0] for _, cells in rows[:-1])
