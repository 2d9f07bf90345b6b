"""Pictures of sign patterns: a plane cut into cells, quadrants, and the table of patterns."""

import itertools
import re
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kbook.shattering.definition import Patterns
from kbook_labs import Answer, Array
from kbook_labs.drawing import Plot, Role, above, across, box, hidden, joined, signs, xy

#: From a point to how far each input is above its threshold there.
Gaps = Callable[[Array], Array]


def spaced(sentence: str) -> str:
    """Set the signs of each pattern apart, and keep a browser from breaking a line among them."""
    gap = "\N{THIN SPACE}"
    return re.sub(f"(?<=[+−]){gap}?(?=[+−])", gap + "\N{WORD JOINER}", sentence)


def rectangle(left: float, right: float, bottom: float, top: float) -> Array:
    return np.column_stack(box(left, right, bottom, top))


def _area_and_centre(polygon: Array) -> tuple[float, Array]:
    following = np.roll(polygon, -1, 0)
    cross = polygon[:, 0] * following[:, 1] - polygon[:, 1] * following[:, 0]
    if abs(cross.sum()) < 1e-12:
        return 0.0, polygon[0]
    return abs(cross.sum()) / 2, cross @ (polygon + following) / (3 * cross.sum())


def cut_plane(plot: Plot, region: Array, lines: Array, gaps: Gaps, legend: str = "") -> None:
    """A convex region cut by lines (a, b, c). Cells with room show the signs of ``gaps``.

    The cuts are drawn only if they have a ``legend``.
    """
    cells = [region]
    for line in lines:
        halves = (above(cell, side[:2], side[2]) for cell in cells for side in (line, -line))
        cells = [half for half in halves if len(half) > 2]
    room = 0.008 * _area_and_centre(region)[0]
    centres = [centre for area, centre in map(_area_and_centre, cells) if area > room]
    tinted = (cell for cell in cells if np.prod(gaps(_area_and_centre(cell)[1])) > 0)
    plot.polygon(*xy(region), "kernel", opacity=0.05, width=1)
    plot.polygon(*joined(tinted), "kernel", opacity=0.14, width=0)
    if legend:
        cuts = (across(region, line[:2], line[2]) for line in lines)
        plot.line(*joined(cut for cut in cuts if len(cut)), "margin", legend, width=1.5)
    for centre in centres:
        plot.label(*xy(centre), signs(gaps(centre)))


def quadrants(plot: Plot, centre: ArrayLike, values: Array) -> None:
    """Two thresholds, with the quadrants that no row of ``values`` reaches shaded."""
    (s, t), x, y = xy(centre), plot.x, plot.y
    reached = {tuple(row) for row in np.sign(values - [s, t])}
    ends = itertools.product((x.low, x.high), (y.low, y.high))
    corners = dict(zip(itertools.product((-1, 1), repeat=2), ends, strict=True))
    if empty := [rectangle(s, u, t, v) for b, (u, v) in corners.items() if b not in reached]:
        plot.polygon(*joined(empty), "broken", "not reached", width=0, opacity=0.1)
    plot.rule("x", s, "margin", "thresholds")
    plot.rule("y", t, "margin")
    for (a, b), (u, v) in corners.items():
        role: Role = "measured" if (a, b) in reached else "broken"
        plot.label(u, v, signs((a, b)), role, "end" if a > 0 else "start", dx=-5 * a, dy=-9 * b)


def table(found: Patterns, chosen: tuple[int, ...] = (), absent: str = "impossible") -> Plot:
    """A tile for each sign pattern of up to four inputs."""
    every = list(itertools.product((1, -1), repeat=found.m))
    columns = 2 ** (found.m // 2)
    rows = len(every) // columns
    places = {b: (i % columns, rows - 1 - i // columns) for i, b in enumerate(every)}
    tiles = {b: rectangle(x + 0.06, x + 0.94, y + 0.08, y + 0.92) for b, (x, y) in places.items()}
    title = f"{len(found.realised)} of the {len(every)} sign patterns"
    plot = Plot(title, hidden(0, columns), hidden(0, rows))
    plot.polygon(*joined(tiles[b] for b in found.realised), "kernel", "realised")
    if found.missing:
        outlines = joined(tiles[b] for b in found.missing)
        plot.polygon(*outlines, "broken", absent, "dashed", opacity=0)
    if chosen:
        plot.polygon(*xy(tiles[chosen]), "measured", "chosen", width=3, opacity=0)
    for b, (x, y) in places.items():
        plot.label(x + 0.5, y + 0.5, signs(b), "measured" if b in found.realised else "broken")
    return plot


def missing(found: Patterns) -> Answer:
    """The patterns that do not occur, or their number if they are many."""
    count, lost = 2**found.m, [signs(b) for b in found.missing]
    if not lost:
        return Answer("Not one", f"is missing: all {count} patterns occur.")
    few, listed = len(lost) * found.m <= 6, spaced(", ".join(lost))
    names, which = (listed, "") if few else (f"{len(lost)} of {count}", f": {listed}")
    if not found.complete:
        return Answer(names, "eluded a search, which proves nothing.")
    return Answer(names, f"cannot occur{which}. The other {len(found.realised)} patterns do.")
