"""Find the table among rows of cells: its title, header, body and footnotes."""

from collections import Counter
from itertools import islice, takewhile
from statistics import fmean, mode

import numpy as np

from kbook.checks import listing
from kbook.datasets._reader.cells import END, NO_NUMBER, is_quantity, value
from kbook.datasets._reader.job import Grid, Job

#: Rows of joined cells, by their line in the file. None is blank.
Rows = dict[int, str]
#: The header is among the first TOP rows, and is judged against the first SAMPLE.
TOP, SAMPLE = 30, 200


def _fits(row: str, width: int) -> bool:
    return row.rstrip(END).count(END) < width <= row.count(END) + 1


def _is_remark(row: str) -> bool:
    """A title or a footnote: words in the first cell, and nothing else."""
    return END not in (text := row.rstrip(END)) and text not in NO_NUMBER and not is_quantity(text)


def _is_header(row: list[str], below: list[list[str]], blanks: set[str]) -> bool | None:
    """Whether the row names the columns below it, or is an example. None if it could be either."""
    words, numbers = 0, []  # above numbers
    members, chance = 0, 1.0  # above categories: known ones, and the chance of the new ones
    for j, cell in enumerate(row):
        column = Counter(other[j] for other in below if other[j] not in blanks and other != row)
        if cell in blanks or not column:
            continue
        if fmean(map(is_quantity, islice(column, 20))) >= 0.5:
            words += not is_quantity(cell)
            numbers += [value(cell)] if is_quantity(cell) else []
        elif cell in column:
            members += 1
        else:  # Good and Turing's estimate
            chance *= (1 + list(column.values()).count(1)) / (1 + column.total())
    if not numbers and (words > members or not members and chance < 0.05 and row not in below):
        return True
    steps = set(np.diff(np.array(numbers, dtype=float)))  # Years, or 0, 1, 2, name columns too.
    index = not row[0] and [other[0] for other in below[:2]] == ["0", "1"]  # as pandas writes it
    counting = len(numbers) > 1 + bool(row[0]) and len(steps) == 1 and min(steps) > 0
    strange = words or chance < 0.25 or index
    if not members and (words > len(numbers) or counting and strange):
        return True
    return None if words or not members and (strange or counting or not numbers) else False


def _header(rows: Rows, width: int, job: Job) -> int | None:
    """The header's line: the fullest row of names above the first example."""
    keys = [job.label, *job.drop, *job.keep, *job.categorical, "y", "label", "class", "target"]
    keys += job.like.columns if job.like else ()
    wanted = {key.lower() for key in keys if isinstance(key, str)}
    sample = {at: r.split(END)[:width] for at, r in islice(rows.items(), SAMPLE) if _fits(r, width)}
    found, doubts = list[tuple[int, int, int]](), []
    for line, text in islice(rows.items(), TOP):
        text = END + text if text.count(END) == width - 2 else text  # R leaves out the corner.
        row = text.split(END)[:width]
        filled = [cell.lower() for cell in row if cell]
        if not _fits(text, width) or len(filled) < min(2, width):
            continue
        below = [other for at, other in sample.items() if at > line]
        verdict = _is_header(row, below, NO_NUMBER.union(job.missing or ()))
        named = len(wanted.intersection(filled))
        if verdict is None and named or verdict and not (found and len({*filled}) < len(filled)):
            found.append((named, len(filled), line))
        elif job.header or verdict is None and (below or not job.like):
            doubts.append(line)
        if verdict is False and row[-1]:
            break
    if doubts and not found and not job.header:
        why = "could be the names of the columns or an example; pass header=True or header=False"
        raise ValueError(f"line {doubts[0]} ({listing(rows[doubts[0]].split(END), 5)}) {why}")
    return max(found)[2] if found else min(doubts, default=None)


def _outside(rows: Rows, width: int, line: int, header: str) -> list[int]:
    """The lines of titles, footnotes, comments and repeated headers. None may be an example."""
    again = None if all(map(is_quantity, filter(None, header.split(END)))) else header
    lines = {at for at, row in rows.items() if at < line or row == again}
    lines |= {at for at, row in rows.items() if row[0] == "#" and not _fits(row, width)}
    starts = {row.split(END)[0] for row in islice(rows.values(), SAMPLE) if not _is_remark(row)}
    for end in (rows, reversed(rows)) if width > 1 else ():
        remarks = takewhile(lambda at: _is_remark(rows[at]), end)
        lines |= {at for at in remarks if rows[at].rstrip(END) not in starts}
    return sorted(lines)


def _columns(rows: Rows, width: int) -> list[str]:
    """Only a block's cells are ever strings of their own."""
    for at in [at for at, row in rows.items() if row.count(END) != width - 1]:
        cells = rows[at].split(END)
        if not _fits(rows[at], width):
            why = f"line {at} has {len(cells)} cells, but most rows have {width}: {listing(cells)}"
            raise ValueError(f"{why}. Look for a lost cell, or a separator in an unquoted one")
        rows[at] = END.join(cells[:width])
    texts = list(rows.values())
    blocks = (END.join(texts[i : i + SAMPLE]).split(END) for i in range(0, len(texts), SAMPLE))
    pieces = [[END.join(cells[j::width]) for j in range(width)] for cells in blocks]
    return [END.join(column) for column in zip(*pieces, strict=True)]


def arrange(rows: Rows, job: Job, form: str, *, quoted: bool = False) -> Grid:
    """The table in these rows. ``quoted`` says that each starts with a quote, as row names do."""
    spread = list(rows.values())[:: -1 - len(rows) // SAMPLE]
    width = full = mode([row.count(END) + 1 for row in spread if not _is_remark(row)] or [1])
    least = len(job.like.columns) if job.like and job.habits.get("header") is False else 1
    while width > least and all(_fits(r, width - 1) for r in rows.values() if _fits(r, full)):
        width -= 1  # Trailing separators make no column.
    if width < 2 and not job.like:
        raise ValueError("it is empty, or has only one column. Does it need sep= or encoding=?")
    line = None if job.header is False else _header(rows, width, job)
    header = rows.pop(line) if line else END * (width - 1)
    job.notes.append(f"Line {line} is the header." if line else "It has no header.")
    if texts := [rows.pop(at).split(END)[0] for at in _outside(rows, width, line or 0, header)]:
        job.notes.append(f"Skipped what is outside the table: {listing(texts, 4)}.")
    if not rows:
        raise ValueError("it has no rows of examples")
    names = [" ".join(cell.removeprefix("# ").split()) for cell in header.split(END)[:width]]
    columns = _columns(rows, width)
    if len(names) < width:
        starts = columns[0].split(END)
        counts = starts == [str(i + 1) for i in range(len(rows))]
        words = _is_remark(starts[0]) and len(set(starts)) == len(rows)
        if not (job.header or quoted or counts or words):
            why = f"the header on line {line} has {width - 1} cells, but most rows have {width}"
            raise ValueError(f"{why}. If the first column names the rows, pass header=True")
    return Grid([""] * (width - len(names)) + names, columns, list(rows), form)
