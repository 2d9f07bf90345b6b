"""What the labs draw with: a panel that is built mark by mark, and some shapes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Concatenate, Literal, ParamSpec

import numpy as np
from numpy.typing import ArrayLike

from kbook import scene
from kbook.kernels import root
from kbook.scene import Axis, Dash, Mark, Panel, Role, pretty  # noqa: F401  (for the labs)
from kbook_labs import Array

P = ParamSpec("P")


def hidden(low: float, high: float) -> Axis:
    """An axis that is not drawn."""
    return Axis("", low, high, ticks=[])


UNIT = hidden(0, 1)


def _adding(mark: Callable[P, Mark]) -> Callable[Concatenate["Plot", P], None]:
    return lambda plot, /, *args, **options: plot.marks.append(mark(*args, **options))


@dataclass
class Plot(Panel):
    """A panel with a method for each mark of `kbook.scene`. Later marks lie on top."""

    x: Axis = UNIT
    y: Axis = UNIT
    marks: list[Mark] = field(default_factory=list)

    def copy(self) -> "Plot":
        """A panel to draw further on, when this one is kept in a cache."""
        return replace(self, marks=list(self.marks))

    def x_axis(self, label: str, low: float, high: float, **options: Any) -> None:
        self.x = Axis(label, low, high, **options)

    def y_axis(self, label: str, low: float, high: float, **options: Any) -> None:
        self.y = Axis(label, low, high, **options)

    line = _adding(scene.Line)
    points = _adding(scene.Points)
    polygon = _adding(scene.Polygon)
    bars = _adding(scene.Bars)
    heat_map = _adding(scene.HeatMap)
    rule = _adding(scene.Rule)
    label = _adding(scene.Label)
    handle = _adding(scene.Handle)

    def level(self, y: float) -> None:
        """A quiet line to read heights against."""
        self.rule("y", y, "muted", dash="solid", width=1)

    def sides(self, x: float, left: float, right: float, role: Role = "measured") -> None:
        """The two sides of a claim: a dot for what is measured, and a square for its bound."""
        self.points(x, right, "bound", shape="square")
        self.points(x, left, role, size=5)

    def slide(
        self,
        axis: Literal["x", "y"],
        at: float,
        grip: float,
        control: str,
        name: str,
        role: Role = "margin",
    ) -> None:
        """The handle of a rule whose place is a control's value, at ``grip`` on the other axis."""
        if axis == "x":
            self.handle(at, grip, role, name, lambda x, y: {control: x}, axis)
        else:
            self.handle(grip, at, role, name, lambda x, y: {control: y}, axis)

    def sample(self, X: Array, y: Array, size: float = 3.5) -> None:
        """Labelled points of the plane, told apart by shape as well as by colour."""
        self.points(*xy(X[y > 0, :2]), "positive", "y = +1", "circle", size)
        self.points(*xy(X[y < 0, :2]), "negative", "y = −1", "triangle", size)


def square(title: str, low: float, high: float, *labels: str) -> Plot:
    """A square of the plane. Without two labels, its axes are hidden."""
    x, y = [Axis(label, low, high) for label in labels] or [hidden(low, high)] * 2
    return Plot(title, x, y, equal=True)


def matrix(title: str, K: Array, label: str) -> Plot:
    """A square matrix as a heat map."""
    plot = square(title, 0, 1)
    plot.heat_map(K, (0, 1, 0, 1), "kernel", label)
    return plot


class Ladder(Plot):
    """Named horizontal bars, top to bottom: the links of a chain, or the terms of a sum."""

    def rung(self, name: str, value: float, role: Role) -> None:
        low, high, y = self.x.low, self.x.high, self.y.low - 1
        self.y, end = hidden(y, 0), min(max(value, low), high)
        self.polygon(*box(low, end, y + 0.12, y + 0.42), role, width=0, opacity=0.85)
        self.label(low, y + 0.42, name, anchor="start", dx=2, dy=9)
        self.label(high, y + 0.42, pretty(value, 3), role, anchor="end", dx=-2, dy=9)


def ladder(title: str, label: str, low: float, high: float, log: bool = False) -> Ladder:
    """A ladder with no rungs yet, over an axis."""
    return Ladder(title, Axis(label, low, high, log), hidden(0, 0))


def signs(pattern: Iterable[float]) -> str:
    """A pattern of signs, set closely enough for a picture."""
    return scene.signs(pattern, space="\N{THIN SPACE}")


def xy(points: ArrayLike) -> tuple[Any, Any]:
    """The two coordinates of a point, or of rows of points."""
    x, y = np.transpose(points)
    return x, y


def unit(degrees: ArrayLike) -> Array:
    """The vector of length 1 at an angle."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def box(left: float, right: float, bottom: float, top: float) -> tuple[Array, Array]:
    """The outline of a rectangle."""
    return xy([(left, bottom), (right, bottom), (right, top), (left, top)])


def ellipse(K: ArrayLike, vertices: int = 48) -> tuple[Array, Array]:
    """The outline of the predictions ``K^(1/2) w`` on two points, for a 2 x 2 Gram matrix."""
    angle = np.linspace(0, 2 * np.pi, vertices + 1)
    return xy((root(K) @ [np.cos(angle), np.sin(angle)]).T)


def joined(paths: Iterable[ArrayLike]) -> tuple[Array, Array]:
    """Paths, each an array of (x, y) rows, as the coordinates of one mark."""
    gap = np.full((1, 2), np.nan)
    rows = [part for path in paths for part in (np.asarray(path, dtype=float), gap)]
    return xy(np.concatenate(rows or [gap])[:-1])


def squares(centres: ArrayLike, radius: float) -> tuple[Array, Array]:
    """The sup-norm balls around some points of the plane."""
    corners = radius * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    return joined(centre + corners for centre in np.reshape(centres, (-1, 2)))


def above(piece: Array, normal: Array, threshold: float) -> Array:
    """The corners, a row each, of the part of a convex piece where ``x @ normal >= threshold``."""
    gaps = (piece @ normal - threshold).tolist()
    kept = []
    for i, gap in enumerate(gaps):
        before = gaps[i - 1]
        if before * gap < 0:
            kept.append(piece[i - 1] + before / (before - gap) * (piece[i] - piece[i - 1]))
        if gap >= 0:
            kept.append(piece[i])
    return np.reshape(kept, (-1, len(normal)))


def across(piece: Array, normal: Array, threshold: float) -> Array:
    """The segment of a convex piece on which ``x @ normal == threshold``."""
    part = above(piece, normal, threshold)
    return part[np.abs(part @ normal - threshold) < 1e-9]


def pixels(centres: Array) -> Array:
    """The points of a square grid, row by row from the bottom."""
    return np.dstack(np.meshgrid(centres, centres)).reshape(-1, 2)


def zero_contour(values: Array, centres: Array) -> tuple[Array, Array]:
    """Where a function changes sign, from its values at ``pixels(centres)``."""
    nodes = np.c_[pixels(centres), values].reshape(len(centres), -1, 3)
    ring = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=2)
    ahead = np.roll(ring, -1, axis=2)
    cut = (ring[..., 2] > 0) != (ahead[..., 2] > 0)
    p, q = ring[cut], ahead[cut]  # each cell has an even number of cut edges
    crossings = p + (q - p) * (p[:, 2:] / (p[:, 2:] - q[:, 2:]))
    return joined(crossings[:, :2].reshape(-1, 2, 2))
