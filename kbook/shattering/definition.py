"""Definition 5 on a table of values, and the dependence that rules a pattern out.

``lemmas.py`` goes on to the paper's families, and ``exact.py`` does the arithmetic.
"""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kbook import checks as check
from kbook._records import Record, Result, pretty, signs
from kbook.shattering.exact import Exact, Pattern, exact, null_space, slowdown, whole

#: The most inputs whose sign patterns are listed, and the most choices of `pseudodimension`.
MAX_INPUTS, MAX_CHOICES = 12, 300_000
#: The most steps of exact arithmetic in one call. They take about ten seconds.
MAX_WORK = 2_000_000
_LOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def enumerable(m: int) -> None:
    advice = f"use at most {MAX_INPUTS} pairs or points"
    check.within_limit(2 ** min(m, 64), 2**MAX_INPUTS, "the number of sign patterns", advice)


def affordable(steps: float) -> None:
    advice = "use fewer pairs, functions or coordinates, or round the numbers"
    check.within_limit(steps, MAX_WORK, "the steps of exact work", advice)


def thresholds_for(thresholds: ArrayLike, m: int) -> Exact:
    t = exact(thresholds, "thresholds", 1)
    if len(t) != m:
        raise ValueError(f"thresholds must have {m} entries, one an input, but has {len(t)}")
    return t


def pattern_of(gaps: Exact) -> Pattern | None:
    """The signs of some differences, or None on a tie."""
    return tuple(1 if gap > 0 else -1 for gap in gaps) if all(gaps) else None


@dataclass(frozen=True, eq=False, kw_only=True)
class Patterns(Record):
    """The sign patterns that a class realises on ``m`` inputs, at fixed thresholds.

    ``realised`` gives the member of the class for each pattern found, a tuple of -1 and +1. If
    ``complete``, the other patterns are known to be impossible. If not, they were only not found.
    """

    m: int
    realised: Mapping[Pattern, Any] = field(repr=False)
    complete: bool = True

    @property
    def shattered(self) -> bool:
        """Whether all ``2 ** m`` patterns were found."""
        return bool(len(self.realised) == 2**self.m)

    @property
    def missing(self) -> list[Pattern]:
        """The patterns that were not found."""
        return [b for b in itertools.product((-1, 1), repeat=self.m) if b not in self.realised]

    @property
    def largest(self) -> tuple[int, ...]:
        """The positions of a largest set of the inputs that the patterns found shatter."""
        for size in range(len(self.realised).bit_length() - 1, 0, -1):
            for subset in itertools.combinations(range(self.m), size):
                if len({tuple(b[i] for i in subset) for b in self.realised}) == 2**size:
                    return subset
        return ()

    def __str__(self) -> str:
        count = f"{len(self.realised)} of {2**self.m} patterns"
        if self.shattered:
            return f"{count}: shattered"
        if self.complete:
            first, *others = self.missing
            which = f"and {len(others)} more are" if others else "is"
            return f"{count}: {signs(first)} {which} impossible at these thresholds"
        return f"{count} found by a search, which proves nothing about the rest"

    def _rows(self) -> Iterable[tuple[str, str]]:
        return [("result", str(self)), ("largest shattered set", str(self.largest))]


def patterns(values: ArrayLike, thresholds: ArrayLike) -> Patterns:
    """Check Definition 5 on a finite class, at one threshold for each input.

    ``values`` has a row for each function (or kernel) and a column for each input (or pair). Each
    pattern found comes with the number of the first row that realises it.

    >>> patterns([[0, 0], [0, 1], [1, 1]], [0.5, 0.5]).missing
    [(1, -1)]
    """
    table = exact(values, "values", 2)
    enumerable(m := table.shape[1])
    realised: dict[Pattern, int] = {}
    for i, gaps in enumerate(table - thresholds_for(thresholds, m)):
        if pattern := pattern_of(gaps):
            realised.setdefault(pattern, i)
    return Patterns(m=m, realised=realised)


def pseudodimension(values: ArrayLike) -> Result:
    """The pseudodimension of a finite class, over every choice of inputs and of thresholds.

    ``values`` has a row for each function and a column for each input. A search that would try
    more than 300,000 choices is refused. The result has the ``dimension``, and ``inputs`` and
    ``thresholds`` that attain it.

    >>> pseudodimension([[0, 0], [0, 3], [1, 1], [2, 5]]).dimension
    2
    """
    table = exact(values, "values", 2)
    advice = "use fewer functions or inputs"
    check.within_limit(table.size * len(table), MAX_WORK, "the comparisons", advice)
    # A set of functions is the bits of an integer. A cut is a threshold between two values.
    cuts = [
        (j, (low + high) / 2, sum(1 << i for i, value in enumerate(column) if value > low))
        for j, column in enumerate(table.T)
        for low, high in itertools.pairwise(sorted(set(column)))
    ]
    best: tuple[int, ...] = ()
    tried = 0

    def extend(chosen: tuple[int, ...], groups: list[int]) -> None:
        """Add cuts that split every group, while the groups are large enough to beat the best."""
        nonlocal best, tried
        best = max(best, chosen, key=len)
        smallest = min(group.bit_count() for group in groups)
        for c in range(chosen[-1] + 1 if chosen else 0, len(cuts)):
            if len(chosen) + smallest.bit_length() - 1 <= len(best):
                return
            tried += 1
            check.within_limit(tried, MAX_CHOICES, "the choices of thresholds", advice)
            parts = [part for g in groups for part in (g & cuts[c][2], g & ~cuts[c][2])]
            if all(parts):
                extend((*chosen, c), parts)

    extend((), [2 ** len(table) - 1])
    return Result(
        dimension=len(best),
        inputs=tuple(cuts[c][0] for c in best),
        thresholds=tuple(cuts[c][1] for c in best),
    )


class Impossible(Result):
    """A proof that no member of a class realises ``pattern``.

    For every member, ``dependence @ values`` equals ``constant``. The pattern would make it exceed
    ``dependence @ thresholds``, which is ``needed``, and ``needed >= constant``.
    """

    def __str__(self) -> str:
        lead = 1 if next(a for a in self.dependence if a) > 0 else -1
        total = " ".join(
            f"{signs([lead * a])} {abs(a) if abs(a) > 1 else ''}v{str(i).translate(_LOW)}"
            for i, a in enumerate(self.dependence, 1)
            if a
        )
        side = "above" if lead > 0 else "below"
        return (
            f"{total[2:]} is always {pretty(lead * self.constant)}, "
            f"and {signs(self.pattern)} needs it {side} {pretty(lead * self.needed)}"
        )


def impossible(features: ArrayLike, thresholds: ArrayLike, *, affine: bool = False) -> Impossible:
    """Rule out a sign pattern of ``features @ weights - thresholds``, as in the proof of Fact 6.

    ``features`` has a row for each input (or pair), and a column for each function that spans the
    class. The rows must be dependent, as they are when there are more rows than columns. With
    ``affine`` the weights sum to 1, as in (1) and (2), and as many rows as columns are enough.

    >>> proof = impossible([[1, 0], [0, 1], [1, 1]], [1, 1, 1])
    >>> proof.pattern, proof.dependence, int(proof.constant), int(proof.needed)
    ((1, 1, -1), (1, 1, -1), 0, 1)
    """
    F = exact(features, "features", 2)
    t = thresholds_for(thresholds, len(F))
    check.within_limit(max(F.shape), 100, "the longer side of features", "use a smaller table")
    affordable(F.size * min(F.shape) ** 2 * slowdown(F, t))
    if (proof := refute(F, t, affine)) is None:
        raise ValueError("the rows of features are independent, so they rule out no pattern")
    return proof


def refute(F: Exact, t: Exact, affine: bool = False) -> Impossible | None:
    origin = F[:, -1] * int(affine)
    dependences = null_space((F - origin[:, None]).T)
    if not dependences:
        return None
    a = np.array(whole(dependences[0]), dtype=object)
    if a @ t < a @ origin:
        a = -a
    pattern = tuple(1 if x >= 0 else -1 for x in a)
    return Impossible(pattern=pattern, dependence=tuple(a), constant=a @ origin, needed=a @ t)
