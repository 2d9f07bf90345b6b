"""Both sides of an inequality, and the verdict that follows from them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Literal

from kbook._records import Record, pretty

__all__ = ["Claim", "Verdict"]


class Verdict(StrEnum):
    """What became of a claim, as a string.

    Attributes
    ----------
    HOLDS
        It is true.
    TIGHT
        It is an inequality, and its sides are equal.
    BROKEN
        The input violates a hypothesis, so the claim may be true or false.
    VACUOUS
        It is true, but no better than a bound that needs no proof.
    OUTSIDE
        The input violates a side condition of the formula.
    FAILS
        It is false under its hypotheses. No lab may reach this.
    """

    HOLDS = "holds"
    TIGHT = "tight"
    BROKEN = "hypothesis broken"
    VACUOUS = "vacuous"
    OUTSIDE = "outside the formula's domain"
    FAILS = "fails"


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim(Record):
    """The claim ``left <= right`` (or ``left == right``), true or false as its numbers are.

    Each lemma returns a subclass that adds the objects of its proof.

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
        The size of the inputs, where rounding is relative to that and not to the sides.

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
    tolerance: float = 1e-9
    scale: float = 0.0

    def __post_init__(self) -> None:
        if (math.isnan(self.left) or math.isnan(self.right)) and not self.outside:
            raise ValueError(f"a side of {self.left_name} {self.relation} {self.right_name} is NaN")

    @property
    def _equal(self) -> bool:
        slack = self.tolerance * self.scale
        return math.isclose(self.left, self.right, rel_tol=self.tolerance, abs_tol=slack)

    def __bool__(self) -> bool:
        return self._equal or (self.relation == "≤" and bool(self.left < self.right))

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
        if self.trivial is not None and self.right >= self.trivial:
            return Verdict.VACUOUS
        return Verdict.TIGHT if self.relation == "≤" and self._equal else Verdict.HOLDS

    def _sides(self) -> tuple[str, str, str]:
        """The left side, the sign that truly stands between them, and the right side."""
        left, right = (
            pretty(0 if abs(side) < self.tolerance * self.scale else side)
            for side in (self.left, self.right)
        )
        if math.isnan(self.left) or math.isnan(self.right):
            return left, "?", right
        return left, "=" if self._equal else "<" if self.left < self.right else ">", right

    def _rows(self) -> Iterable[tuple[str, str]]:
        left, _, right = self._sides()
        why = self.outside or self.broken
        inherited = {f.name for f in fields(Claim)}
        return [
            ("claim", f"{self.left_name} {self.relation} {self.right_name}"),
            ("left", left),
            ("right", right),
            ("verdict", f"{self.verdict}: {why}" if why else str(self.verdict)),
            *(row for row in super()._rows() if row[0] not in inherited),
        ]
