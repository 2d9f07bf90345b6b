"""What a lab shows, as plain data that matplotlib and the site both draw.

Text is plain Unicode, never TeX. A mark with a ``label`` gets an entry in its panel's legend.

A mark's ``role`` gives its colour: ``"kernel"``, ``"net"``, ``"predictor"``, ``"margin"``,
``"bound"``, ``"measured"``, ``"positive"``, ``"negative"``, ``"broken"`` or ``"muted"``. A ``dash``
is ``"solid"``, ``"dashed"`` or ``"dotted"``. A ``shape`` is ``"circle"``, ``"square"``,
``"triangle"``, ``"diamond"``, ``"star"`` or ``"times"``.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

from kbook._records import at_most, pretty, signs  # noqa: F401  (for the text of a scene)
from kbook.claims import Claim

__all__ = ["Scene", "Panel", "Axis", "Answer"]
__all__ += ["Line", "Points", "Polygon", "Bars", "HeatMap", "Rule", "Label", "Handle"]

#: What a mark stands for. A role has one colour through the whole book.
Role: TypeAlias = Literal[
    "kernel",  # K, its family, its ellipsoid; the kernel term of a bound
    "net",  # whatever approximates: K̃, f̃, the centres of a net
    "predictor",  # f, w, a decision boundary
    "margin",  # γ, ε, thresholds; the margin term of a bound
    "bound",  # the right side of a claim
    "measured",  # the left side of a claim; plain ink
    "positive",  # label or sign +1
    "negative",  # label or sign −1
    "broken",  # what violates a hypothesis; errors
    "muted",  # context
]
Dash: TypeAlias = Literal["solid", "dashed", "dotted"]
Shape: TypeAlias = Literal["circle", "square", "triangle", "diamond", "star", "times"]


@dataclass(frozen=True)
class _Placed:
    x: ArrayLike
    y: ArrayLike
    role: Role
    label: str = ""


@dataclass(frozen=True)
class Line(_Placed):
    """A path. NaN lifts the pen, so one mark can hold many segments."""

    dash: Dash = "solid"
    width: float = 2.0


@dataclass(frozen=True)
class Points(_Placed):
    """Symbols of radius ``size`` pixels."""

    shape: Shape = "circle"
    size: float = 4.0
    hollow: bool = False


@dataclass(frozen=True)
class Polygon(_Placed):
    """A tinted region with an outline ``width`` pixels wide. NaN separates several regions."""

    dash: Dash = "solid"
    width: float = 1.5
    opacity: float = 0.14


@dataclass(frozen=True)
class Bars(_Placed):
    """Upright bars from the axis, centred at ``x``."""

    width: float = 0.8


@dataclass(frozen=True)
class HeatMap:
    """A matrix, first row on top, that fills ``extent`` = (left, right, bottom, top).

    Values from 0 to ``limit`` fade in the colour of ``role``, and negative ones in the colour of
    ``below``. The legend shows the scale under ``label``.
    """

    z: ArrayLike
    extent: tuple[float, float, float, float]
    role: Role = "kernel"
    label: str = ""
    limit: float = 1.0
    below: Role = "negative"


@dataclass(frozen=True)
class Rule:
    """A line across the panel, at one value of ``axis``."""

    axis: Literal["x", "y"]
    at: float
    role: Role
    label: str = ""
    dash: Dash = "dashed"
    width: float = 1.5


@dataclass(frozen=True)
class Label:
    """One line of text, anchored at a point and moved by ``dx`` right and ``dy`` up, in pixels."""

    x: float
    y: float
    text: str
    role: Role = "measured"
    anchor: Literal["start", "middle", "end"] = "middle"
    dx: float = 0.0
    dy: float = 0.0


#: What a place in a panel means: from its x and y to the values of some controls.
Move: TypeAlias = Callable[[float, float], Mapping[str, float | str]]


@dataclass(frozen=True)
class Handle:
    """A ring around a point that the reader can drag on the site. Other outputs leave it out.

    ``move(x, y)`` gives the controls' values that would put it there; they are then held to their
    domains. With ``line``, it is the grip of a `Rule` at that axis's value, and the whole line can
    be dragged. A ``tap`` gives the values that a click on it sets.
    """

    x: float
    y: float
    role: Role
    name: str
    move: Move
    line: Literal["x", "y", ""] = ""
    tap: Mapping[str, float | str] | None = None


Mark: TypeAlias = Line | Points | Polygon | Bars | HeatMap | Rule | Label | Handle


@dataclass(frozen=True)
class Axis:
    """A range to show; marks are clipped to it. Hold it still while a control moves.

    ``ticks`` lists positions, or maps them to names; by default they are round numbers, and an
    empty list hides the axis.
    """

    label: str
    low: float
    high: float
    log: bool = False
    ticks: Sequence[float] | Mapping[float, str] | None = None


@dataclass
class Panel:
    """One picture, about 300 pixels wide. With ``equal``, both axes share one unit of length.

    ``tap(x, y)`` gives the controls' values that a click there sets, on the site.
    """

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    equal: bool = False
    tap: Move | None = None


@dataclass(frozen=True)
class Answer:
    """The answer to a lab's title: a ``value``, and the words that follow it and say what it is."""

    value: float | str
    meaning: str


@dataclass(frozen=True)
class Scene:
    """One to three panels, the claim they bear on, and a sentence that describes them.

    The ``answer`` is the headline, by default the claim's left side, and the claim's verdict stands
    beside it. ``numbers`` names any further quantities that the statement speaks of.
    """

    panels: Sequence[Panel]
    claim: Claim
    description: str
    numbers: Mapping[str, float | str] = field(default_factory=dict)
    answer: Answer | None = None
