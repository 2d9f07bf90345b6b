"""Which column is the label, which are features, and which only name the rows."""

import re
from collections import Counter

import numpy as np

from kbook.checks import Array, listing
from kbook.datasets._reader.cells import END
from kbook.datasets._reader.column import Column
from kbook.datasets._reader.job import Grid, Job, Key
from kbook.datasets._table import Coding, Encoding

_ID = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)($|[\W_]))|[a-z]I[dD]$|^Unnamed: \d")
#: Names that an id may have, and so may a measurement.
_MAYBE_ID = re.compile(
    r"(?i)((index|row|key|name|id|no|nr|number|code|serial|record|case|obs|sample|subject|patient"
    r"|participant|respondent|student|customer|user|account)[\W_]*)+|#|.+[\W_](no|nr|code)\.?"
)


def position(key: Key, names: list[str], option: str) -> int:
    wanted = " ".join(str(key).lower().split())
    found = [j for j, name in enumerate(names) if name and name == key]
    found = found or [j for j, name in enumerate(names) if name and name.lower() == wanted]
    if not isinstance(key, str):
        found = [j for j in range(len(names)) if wanted in (str(j), str(j - len(names)))]
    if len(found) != 1:
        known = f"a name among {listing(names, 30)}, or " if any(names) else ""
        why = f"{option}={key!r} fits {len(found)} columns"
        raise ValueError(f"{why}; give {known}a position from 0 to {len(names) - 1}")
    return found[0]


def unique(names: list[str]) -> tuple[str, ...]:
    """A column without a name of its own is called by its position too."""
    uses = Counter(names)
    return tuple(n if n and uses[n] == 1 else f"{n or 'column'} {j}" for j, n in enumerate(names))


def by_options(grid: Grid, job: Job) -> tuple[int | None, dict[int, Coding]]:
    """The label's position, and a coding for it and each feature, by position."""
    dropped = {position(key, grid.names, "drop") for key in job.drop}
    nominal = {position(key, grid.names, "categorical") for key in job.categorical}
    codings = {
        j: Coding(name, "categories" if j in nominal else "")
        for j, name in enumerate(unique(grid.names))
        if j not in dropped and (grid.names[j] or grid.columns[j].strip(END))
    }
    usual = 0 if grid.form == "LIBSVM" else max(codings, default=0)
    label = position(usual if job.label is None else job.label, grid.names, "label")
    if label not in codings:
        raise ValueError(f"the label, column {label}, is empty or listed in drop=")
    return label, codings


def as_before(grid: Grid, job: Job, like: Encoding) -> tuple[int | None, dict[int, Coding]]:
    """The same, as the first file had them: by name, or by position if either has no header."""
    names, theirs = [*unique(grid.names)], [*like.columns]
    label = like.label.name if like.label else None
    if job.label is not None and theirs[position(job.label, theirs, "label")] != label:
        raise ValueError(f"label={job.label!r} contradicts like=; leave it out")
    if not any(grid.names) or like.habits.get("header") is False:
        names = theirs if len(names) == len(theirs) else [name for name in theirs if name != label]
        if len(names) != len(grid.names):
            why = f"it has {len(grid.names)} columns and the first file had {len(theirs)}"
            raise ValueError(f"{why}. Without names in both, only the label may be absent")
        last = grid.columns[-1].split(END)
        if like.label and label not in names and last[4:] and {*last} <= {*like.label.levels}:
            why = "it lacks a column, and its last could be the label or a feature"
            raise ValueError(f"{why}. Put in the absent column, with empty cells")
    places = {name.lower(): j for j, name in enumerate(names)} | {n: j for j, n in enumerate(names)}
    codings = {places.get(c.name, places.get(c.name.lower(), -1)): c for c in like.features}
    if -1 in codings or len(codings) < len(like.features):
        absent = listing(c.name for c in like.features if c.name not in names)
        raise ValueError(f"it lacks the first file's {absent}: its columns are {listing(names)}")
    target = places.get(label, places.get(label.lower())) if label else None
    if extras := sorted(set(names) - set(theirs) - {names[j] for j in codings}):
        job.notes.append(f"Left out {listing(extras)}, which the first file did not have.")
    if target is None or like.label is None or like.label.kind == "ignored":
        return None, codings
    return target, codings | {target: like.label}


def doubt_label(column: Column) -> None:
    """Without ``label=``, the last column must look like classes, and no other be named so."""
    grid, job, n, k = column.grid, column.job, len(column.cells), len(set(column.cells))
    named = [name for name in grid.names if name.lower() in ("label", "class", "target")]
    fractions = any(np.any(x % 1) for x in column.readings.values())
    doubts = {
        f"is filled in {n} of {len(grid.lines)} rows": len(grid.lines) - n > max(1, n / 9) or not n,
        "has one value only": k == 1 < n,
        f"has {k} values in {n} rows": k == n >= 5 or k > 10 and (k > n / 2 or fractions),
        f"follows {listing(named)}": {*named} - {*job.drop} and grid.names[column.j] not in named,
    }
    guessed = job.label is None and grid.form != "LIBSVM"
    if (guessed or not n) and (doubt := next(filter(doubts.get, doubts), None)):
        raise ValueError(f"the label would be {column.title}, which {doubt}. Name it with label=")


def is_id(column: Column, x: Array | None) -> bool:
    """Whether the column surely names the rows. If it only may, ask. ``x`` holds its numbers."""
    measured = column.unit or column.coding.kind == "dates" or column.grid.form == "LIBSVM"
    if x is not None and (measured or np.any(x != np.rint(x))):
        return False
    name, n = column.grid.names[column.j], len(column.cells if x is None else x)
    k = len(set(column.cells) if x is None else np.unique(x))
    corner = column.j == 0 and not name and any(column.grid.names)  # as pandas and R write it
    named = bool(corner or _ID.search(name) or _MAYBE_ID.fullmatch(name))
    if k <= max(1, min(20, n / 2)):
        return False
    if x is None:
        numbered = n >= 5 and all(re.fullmatch(r"[^\W\d]+[-#]?\d+", c) for c in column.cells)
        prose = n >= 10 and 2 * sum(bool(re.search(r"\d", c)) for c in column.cells) < n
        sure, doubt = k == n and (named or numbered or prose), k > max(20, n / 2) or k == n >= 10
    else:  # Numbers that were measured would have repeated, if they lay so close.
        gaps, steps = np.diff(np.unique(x)), np.diff(x)
        packed = n >= 20 and k > 0.95 * n and float(np.mean(gaps == gaps.min())) >= 0.75
        from_one = x[0] in (0, 1) and bool(np.all(steps == 1))
        long = not name and k > 0.9 * n and x.min() >= 10_000
        sure = named and (from_one or packed) or not name and from_one and n >= 10
        doubt = packed or n >= 20 and (long or steps.min() > 0 or steps.max() < 0)
    if sure or _ID.search(name) and k > n / 2 or corner and k == n:
        return True
    if doubt or named and n >= 5:
        key = repr(name or column.j)
        why = f"{column.title} has {k} values in {n} rows, like an id, which can leak the label"
        raise ValueError(f"{why}. Pass drop={key}, or keep={key} if it is a feature")
    return False
