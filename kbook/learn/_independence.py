"""The signs of dependent rows that a table itself can show: a Gram matrix, a counter, and copies.

Sorting a table changes no verdict on a counter or on copies.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from kbook import checks as check
from kbook.checks import Array

Positions = NDArray[np.intp]

#: The odds against chance, for each column of the table, at which a column is a counter.
COUNTER_ODDS = 1e5
#: The widths of the windows, in steps, in which a counter's values fail to collide.
WIDTHS = (*range(4, 33), 64, 128, 256, 512, 1024, 2048, 4096)
#: The share of its stake that a window keeps after a collision, so that a few slips hide no id.
KEPT = 0.1
#: The odds against chance at which the rows come in equal sets.
SET_ODDS = 1e9
#: A row is rare if the table is expected to hold fewer like it than this.
RARE = 0.01
#: A near miss differs from a row in at most this share of the cells in which most rows do.
NEAR = 1 / 3
#: A table with fewer different rows than this lists categories.
FEW = 20
#: Copies share their label. If this share of the sets of rare rows do not, they are no copies.
MIXED = 0.1
#: Stray copies are at most this share of the table, and two more than that share for any one row.
STRAY, STRAY_OF_ONE = 0.05, 0.01


def refuse_gram(X: Array) -> None:
    """A row of a Gram matrix depends on all the examples."""
    square = X.shape[0] == X.shape[1] and X.max() > X.min()
    if square and np.allclose(X, X.T, rtol=1e-4, atol=1e-6 * np.median(np.abs(X))):
        raise ValueError(
            "X is square and symmetric, like a Gram matrix, and not a table of independent rows. "
            "For a Gram matrix K, pass the row numbers np.arange(len(K)) as X, and "
            "kernels=[kbook.kernels.Precomputed(K)]"
        )


def refuse_counters(
    X: Array, y: Array, columns: Iterable[int], names: Sequence[str] | None
) -> None:
    """Refuse a table if one of these columns counts its rows."""
    for j in columns:
        known = ~np.isnan(X[:, j])
        if counter_evidence(X[known, j], y[known]) > math.log(COUNTER_ODDS * X.shape[1]):
            column = repr(names[j]) if names else j
            how = f"frame.drop(columns={column})" if names else f"np.delete(X, {j}, axis=1)"
            raise ValueError(
                f"column {column} counts the rows, as an id, a date or a "
                "rank does: its values are spread too evenly for independent draws. A classifier "
                "could read the labels from it, and the bound would be false of new rows. Leave it "
                f"out, as in {how}, or with drop= in datasets.load"
            )


def counter_evidence(values: Array, y: Array) -> float:
    """The logarithm of the odds against a column's being independent draws from any distribution.

    Independent draws collide, and the values of a counter do not. Cut the line into cells of one
    step, and those into windows. If t draws fall in a window of w cells, they all miss each other
    with at most the chance of the birthday problem, whatever their distribution. Each window bets
    on that at fair odds, so for a given grid the winnings pass c with a chance of at most 1/c.
    """
    levels, counts = np.unique(values, return_counts=True)
    size = np.bincount(counts, minlength=1).argmax()
    if size > 1 and not np.intersect1d(values[y > 0], values[y < 0]).size:
        counts = np.where(counts == size, 1, counts + 1)  # each patient has that many rows
    with np.errstate(over="ignore", invalid="ignore"):
        step, neighbours = _step(np.diff(levels))
        # On average, draws are one step apart at most twice as often as they are equal.
        if neighbours <= 3 + 2 * (counts > 1).sum():
            return 0.0
        cells = np.repeat(np.rint((levels - levels[0]) / step), counts)
    return max(_winnings(cells[np.isfinite(cells)], width) for width in WIDTHS)


def _step(gaps: Array) -> tuple[float, int]:
    """The least of the common gaps between sorted values, and how often it occurs."""
    if not len(gaps):
        return 1.0, 0
    sizes = np.log(gaps).round(6)  # so that rounding does not tell equal gaps apart
    _, first, counts = np.unique(sizes, return_index=True, return_counts=True)
    least = np.flatnonzero(2 * counts >= counts.max())[0]
    return float(gaps[first[least]]), int(counts[least])


def _winnings(cells: Array, width: int) -> float:
    """The logarithm of what the bets on no collision return, for cells in rising order."""
    _, window, draws = np.unique(cells // width, return_inverse=True, return_counts=True)
    clear = np.ones(len(draws), dtype=bool)
    clear[window[1:][np.diff(cells) == 0]] = False
    log_chance = np.log1p(-np.arange(width) / width).cumsum()[draws[clear] - 1]
    won = np.logaddexp(math.log(KEPT), math.log(1 - KEPT) - log_chance).sum()
    return float(won + (~clear).sum() * math.log(KEPT))


def rows_to_use(X: Array, y: Array, repeats: str | None) -> Positions:
    """The rows that count as examples: all, but for copies.

    By default a few stray copies are left out, and a table with more is refused.
    """
    if repeats is not None and check.choice(repeats, "repeats", ("once", "keep")) == "keep":
        return np.arange(len(X))
    alike = _first_alike(X)
    _, first, example, counts = np.unique(
        2 * alike + (y > 0), return_index=True, return_inverse=True, return_counts=True
    )
    if repeats == "once" or len(first) == len(X):
        return np.sort(first)
    if size := _set_size(counts):
        raise _repeated(len(X) - len(first), len(X), f"they come in sets of {size}")
    copied = np.isin(alike, _unexplained(X, y, alike))
    copied[first] = False
    most = np.bincount(example[copied]).max(initial=0)
    if copied.sum() > STRAY * len(X) or most > 2 + STRAY_OF_ONE * len(X):
        row = np.flatnonzero(copied)[0]
        sign = f"row {row} equals row {first[example[row]]}, though no other row comes close"
        raise _repeated(int(copied.sum()), len(X), sign)
    return np.flatnonzero(~copied)


def _repeated(copies: int, rows: int, sign: str) -> ValueError:
    return ValueError(
        f"{copies:,} of the {rows:,} rows repeat an earlier one, and chance does not explain it: "
        f'{sign}. Copies of an example void the bound. Pass repeats="once" if they are copies, '
        'to count each once, or repeats="keep" if each row is an independent draw and new rows '
        "will repeat these in the same way"
    )


def _first_alike(X: Array) -> Positions:
    """For each row, the first row that equals it. Missing cells are equal, and so are 0 and -0."""
    seen: dict[bytes, int] = {}
    keys = (np.where(np.isnan(row), np.inf, row + 0.0).tobytes() for row in X)
    return np.array([seen.setdefault(key, i) for i, key in enumerate(keys)])


def _set_size(counts: Positions) -> int | None:
    """A number above 1 that divides more of the examples' counts than chance allows.

    A Poisson count that is not 0 is a multiple of it less than half of the time, whatever its mean.
    """
    for size in np.unique(counts[counts > 1]).tolist():
        share = float(np.mean(counts % size == 0))
        divergence = sum(p * math.log(2 * p) for p in (share, 1 - share) if p)
        if share > 0.5 and len(counts) * divergence > math.log(SET_ODDS):  # Chernoff's bound
            return int(size)
    return None


def _unexplained(X: Array, y: Array, alike: Positions) -> list[int]:
    """The rows that recur, although they are rare and have no near miss.

    Chance that makes rows equal also makes rows nearly equal, however the columns depend on each
    other. A row's rarity is the product of its cells' frequencies among the different rows. Zeros
    and missing cells are not counted, since they stand for absence, and tend to come together.
    """
    different, counts = np.unique(alike, return_counts=True)
    if len(different) < FEW:
        return []
    cells = np.nan_to_num(X[different], copy=False)
    log_expected = np.full(len(cells), math.log(len(X)))
    for column in cells.T:
        _, level, times = np.unique(column, return_inverse=True, return_counts=True)
        log_expected += np.where(column == 0, 0, np.log(times[level] / len(cells)))
    rare = np.flatnonzero((counts > 1) & (log_expected < math.log(RARE)))
    mixed = np.isin(different[rare], np.intersect1d(alike[y > 0], alike[y < 0]))
    if mixed.sum() > MIXED * len(rare):
        return []
    found = []
    for i in rare[~mixed]:
        distances = np.delete((cells != cells[i]).sum(axis=1), i)
        if distances.min() > NEAR * np.median(distances):
            found.append(int(different[i]))
    return found
