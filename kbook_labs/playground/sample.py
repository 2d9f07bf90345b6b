"""The control that holds the playground's points."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kbook.controls import Choice
from kbook_labs import Array

#: A `Sample` holds at most so many points. Those with a coordinate beyond 1 lie aside, up to `RIM`.
MOST_POINTS, RIM = 60, 1.15
#: What its menu shows when the points are none of the named sets.
OWN = "your own"


@dataclass(frozen=True)
class Sample(Choice):
    """Labelled points of the plane: the name of a set, or rows ``(x₁, x₂, label)``.

    Rows are moved and scaled into the square from -1 to 1 if they do not fit it. The value is then
    text, so that a link can hold it.

    >>> Sample("points", ["rings"]).accept("points", [[0, 5, 1], [10, 0, -1]])
    '-1,0.5,1 1,-0.5,-1'
    """

    def accept(self, name: str, value: Any) -> str:
        if isinstance(value, str) and value in self.steps:
            return value
        try:
            rows = self.rows(value) if isinstance(value, str) else np.array(value, dtype=float)
        except (TypeError, ValueError):
            rows = np.empty(0)
        if rows.shape[1:] != (3,) or not len(rows) or not np.isfinite(rows).all():
            raise ValueError(
                f"{name} must be one of {list(self.steps)}, or rows of three numbers: x₁, x₂, label"
            )
        if len(rows) > MOST_POINTS:
            raise ValueError(f"there are {len(rows):,} {name}, and the limit is {MOST_POINTS}")
        X, y = rows[:, :2], rows[:, 2]
        if not (np.isin(y, (-1, 1)).all() or np.isin(y, (0, 1)).all()):
            raise ValueError(f"the labels of {name} must be -1 and 1, or 0 and 1")
        if np.abs(X).max() > (RIM if isinstance(value, str) else 1):
            X = X - (X.min(axis=0) / 2 + X.max(axis=0) / 2)
            X /= np.abs(X).max() or 1
        return self.text(np.c_[X, np.where(y > 0, 1, -1)])

    @staticmethod
    def rows(text: str) -> Array:
        return np.array([point.split(",") for point in text.split()], dtype=float)

    @staticmethod
    def text(rows: Array) -> str:
        return " ".join(",".join(f"{v:g}" for v in row) for row in rows.round(3) + 0.0)
