"""Both sides of an inequality, and the verdict that follows from them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import InitVar, dataclass, field
from enum import StrEnum
from typing import Any, Literal, TypeAlias

import numpy as np

from kbook import _rounding as rounding
from kbook._records import Result, pretty

#: One side of a claim: what it is, and its value.
Side: TypeAlias = tuple[str, Any]


class Verdict(StrEnum):
    """What became of a claim, as a string.

    - ``HOLDS``: it is true.
    - ``TIGHT``: it is an inequality, and its sides are equal.
    - ``BROKEN``: the input violates a hypothesis, so the claim may be true or false.
    - ``VACUOUS``: it is true, but no better than a bound that needs no proof.
    - ``OUTSIDE``: the input violates a side condition of the formula.
    - ``FAILS``: it is false under its hypotheses. No lab may reach this.
    - ``SAMPLING``: an estimate is above its bound, but by less than chance allows.
    - ``ROUNDING``: as computed it is false, but its sides have too few digits to settle that.
    """

    HOLDS = "holds"
    TIGHT = "tight"
    BROKEN = "hypothesis broken"
    VACUOUS = "vacuous"
    OUTSIDE = "outside the formula's domain"
    FAILS = "fails"
    SAMPLING = "within sampling error"
    ROUNDING = "within rounding error"


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim(Result):
    """The claim ``left <= right`` (or ``left == right``), true unless its numbers refute it.

    Parameters
    ----------
    left_name, left, right_name, right
        The two sides, and what they are. A side is NaN only if ``outside`` says why.
    relation
        ``"≤"`` or ``"="``.
    broken
        The hypothesis that this input violates, if any, as a sentence.
    outside
        The side condition of the formula that this input violates, if any, as a sentence.
    trivial
        A bound on the left side that needs no proof. A right side this large is vacuous.
    tolerance
        Sides this close, relative to the larger of them and ``scale``, count as equal.
    scale
        The size of the numbers that the sides come from, where rounding is relative to that. It
        makes no sides equal that it swamps, or that differ by over 1%, unless the right one is 0.
    roots
        Whether the sides are square roots of numbers of that size, which magnifies their rounding.
    given
        The inputs. If any was computed in single precision, the tolerance widens to suit it.
    chance
        How far sampling may have put the left side above its true value.
    shown, kept
        The objects of the proof, which become attributes. Those ``shown`` are in its table too.

    Examples
    --------
    >>> claim = Claim(left_name="error", left=0.1, right_name="bound", right=0.4)
    >>> bool(claim), claim.verdict.value, claim.ratio
    (True, 'holds', 0.25)
    """

    left_name: str
    left: float
    right_name: str
    right: float
    relation: Literal["≤", "="] = "≤"
    broken: str = ""
    outside: str = ""
    trivial: float | None = None
    tolerance: float = rounding.TOLERANCE
    scale: float = 0.0
    roots: bool = False
    given: InitVar[tuple[object, ...]] = ()
    chance: float = 0.0
    shown: Mapping[str, Any] = field(default_factory=dict)
    kept: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self, given: tuple[object, ...]) -> None:
        if self.relation not in ("≤", "="):
            raise ValueError(f"relation must be '≤' or '=', not {self.relation!r}")
        if (math.isnan(self.left) or math.isnan(self.right)) and not self.outside:
            raise ValueError(f"a side of {self.left_name} {self.relation} {self.right_name} is NaN")
        if not (self.tolerance >= 0 and self.scale >= 0):
            raise ValueError("tolerance and scale must be at least 0")
        if given:
            vars(self).update(tolerance=max(self.tolerance, rounding.tolerance(*given)))
        vars(self).update(self.shown, **self.kept)

    @property
    def _slack(self) -> float:
        """How far rounding may have moved the sides apart."""
        slack = self.tolerance * self.scale
        if self.roots and slack:  # a - b = (a² - b²) / (a + b)
            return slack / max(self.left + self.right, math.sqrt(slack))
        return slack

    @property
    def _close(self) -> bool:
        """Whether rounding can account for the difference between the sides."""
        return math.isclose(self.left, self.right, rel_tol=self.tolerance, abs_tol=self._slack)

    @property
    def _nothing(self) -> bool:
        """Whether both sides are 0: a residual against 0, or two traces below the last digit."""
        last_digit = rounding.DOUBLE * (math.sqrt(self.scale) if self.roots else self.scale)
        return self._close and (
            self.right == 0 or max(abs(self.left), abs(self.right)) <= last_digit
        )

    @property
    def _equal(self) -> bool:
        """Whether the sides are close, and have digits enough to show it."""
        swamped = self._slack >= max(abs(self.left), abs(self.right))
        share = self.tolerance if swamped else max(self.tolerance, rounding.MOST)
        return self._nothing or (self._close and math.isclose(self.left, self.right, rel_tol=share))

    @property
    def _true(self) -> bool:
        return self._equal or (self.relation == "≤" and bool(self.left < self.right))

    def __bool__(self) -> bool:
        return bool(self._true or self._close or 0 < self.left - self.right <= self.chance)

    @property
    def ratio(self) -> float | None:
        """``left / right``, where both are sizes that it makes sense to divide."""
        return self.left / self.right if self.left >= 0 and 0 < self.right < math.inf else None

    @property
    def verdict(self) -> Verdict:
        """The verdict that the two sides and the hypotheses give."""
        if self.outside:
            return Verdict.OUTSIDE
        if self.broken:
            return Verdict.BROKEN
        if not self:
            return Verdict.FAILS
        if not self._true:
            return Verdict.ROUNDING if self._close else Verdict.SAMPLING
        if self.trivial is not None and self.right >= self.trivial:
            return Verdict.VACUOUS
        return Verdict.TIGHT if self.relation == "≤" and self._equal else Verdict.HOLDS

    def sides(self) -> tuple[str, str, str]:
        """The left side, the sign that truly stands between them, and the right side."""
        left, right = (pretty(0 if self._nothing else side) for side in (self.left, self.right))
        if math.isnan(self.left) or math.isnan(self.right):
            return left, "?", right
        return left, "=" if self._equal else "<" if self.left < self.right else ">", right

    def _rows(self) -> Iterable[tuple[str, str]]:
        left, _, right = self.sides()
        why = self.outside or self.broken
        return [
            ("claim", f"{self.left_name} {self.relation} {self.right_name}"),
            ("left", left),
            ("right", right),
            ("verdict", f"{self.verdict}: {why}" if why else str(self.verdict)),
            *((name, pretty(value)) for name, value in self.shown.items() if value is not None),
        ]


def compare(left: Side, right: Side, **more: Any) -> Claim:
    """The `Claim` with these two sides."""
    a, b = (np.asarray(value).item() for _, value in (left, right))
    return Claim(left_name=left[0], left=a, right_name=right[0], right=b, **more)
