"""A panel as JSON-ready data for the site's scripts, which draw it and compute nothing.

Coordinates become whole numbers, 0 at an axis's low end and `SPAN` at its high end, so the scripts
see only linear axes and the frames compress well.
"""

import math
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kbook._records import pretty
from kbook.display.palette import HEAT_OPACITY
from kbook.display.ticks import ticks
from kbook.scene import Axis, Bars, Handle, HeatMap, Label, Mark, Panel, Rule

SPAN = 1000
#: A heat map is a string, a character a cell: code `ZERO` plus its opacity in steps of `STEP`.
ZERO, STEP = 83, 0.02


def _placed(values: ArrayLike, axis: Axis) -> list[int | None]:
    v, low, high = np.ravel(np.asarray(values, dtype=float)), axis.low, axis.high
    if axis.log:
        v, low, high = np.log(np.maximum(v, 1e-300)), math.log(low), math.log(high)
    share = np.clip((v - low) / (high - low), -1000, 1000)
    return [None if math.isnan(p) else round(p) for p in (share * SPAN).tolist()]


def unplaced(place: float, axis: Axis) -> float:
    """The value at a place on an axis."""
    share = place / SPAN
    if axis.log:
        return float(axis.low * (axis.high / axis.low) ** share)
    return axis.low + (axis.high - axis.low) * share


def _mark(mark: Mark, x: Axis, y: Axis) -> dict[str, Any]:
    data = {f.name: getattr(mark, f.name) for f in fields(mark)}
    data["type"] = type(mark).__name__
    if isinstance(mark, HeatMap):
        z = np.clip(np.nan_to_num(np.asarray(mark.z, dtype=float)) / mark.limit, -1, 1)
        codes = np.rint(ZERO + z * HEAT_OPACITY / STEP).astype(np.uint8)
        return data | {
            "z": codes.tobytes().decode("ascii"),
            "columns": z.shape[1],
            "extent": _placed(mark.extent[:2], x) + _placed(mark.extent[2:], y),
            "signed": bool(codes.min() < ZERO),
            "limit": pretty(mark.limit, 2),
        }
    if isinstance(mark, Rule):
        return data | {"at": _placed(mark.at, x if mark.axis == "x" else y)[0]}
    data |= {"x": _placed(mark.x, x), "y": _placed(mark.y, y)}
    if len(data["x"]) != len(data["y"]):
        raise ValueError(f"a {data['type']} has {len(data['x'])} x and {len(data['y'])} y values")
    if isinstance(mark, Bars):
        centres = np.asarray(mark.x, dtype=float)
        data["x"], data["x2"] = (_placed(centres + side * mark.width / 2, x) for side in (-1, 1))
        data["base"] = 0 if y.log else _placed(0, y)[0]
    if isinstance(mark, Handle):
        data |= {"move": list(mark.move(mark.x, mark.y)), "tap": mark.tap is not None}
    if isinstance(mark, Label | Handle):
        data["x"], data["y"] = data["x"][0], data["y"][0]
    return data


def _axis(axis: Axis) -> dict[str, Any]:
    named = ticks(axis)
    return {"label": axis.label, "at": _placed(list(named), axis), "text": list(named.values())}


def panel_data(panel: Panel) -> dict[str, Any]:
    """A panel's ``frame`` (title, axes, and height over width if that is fixed) and ``marks``."""
    x, y = panel.x, panel.y
    aspect = round((y.high - y.low) / (x.high - x.low), 3) if panel.equal else None
    frame = {"title": panel.title, "x": _axis(x), "y": _axis(y), "aspect": aspect}
    return {
        "frame": frame | {"tap": True} if panel.tap else frame,
        "marks": [_mark(mark, x, y) for mark in panel.marks],
    }
