"""Panels as data for the site's scripts, which only draw it, and as a cell's output.

Coordinates become whole numbers, 0 at an axis's low end and `SPAN` at its high end, so the scripts
see only linear axes and the frames compress well.
"""

import base64
import json
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kbook._records import pretty
from kbook.display.palette import HEAT_OPACITY, STILL_STYLE
from kbook.display.ticks import ticks
from kbook.scene import Axis, Bars, Handle, HeatMap, Label, Mark, Panel, Rule

#: The site's build sets this variable, and then gets pictures that follow its theme and width.
FOR_SITE = "KBOOK_FOR_SITE"
SPAN = 1000
#: A heat map is a string, a character a cell: code `ZERO` plus its opacity in steps of `STEP`.
ZERO, STEP = 83, 0.02


def _placed(values: ArrayLike, axis: Axis) -> list[int | None]:
    v, low, high = np.ravel(np.asarray(values, dtype=float)), axis.low, axis.high
    if axis.log:
        v, low, high = np.log(np.maximum(v, 1e-300)), math.log(low), math.log(high)
    share = np.clip((v - low) / (high - low), -1000, 1000)
    return [None if math.isnan(p) else round(p) for p in (share * SPAN).tolist()]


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


@dataclass(frozen=True)
class Picture:
    """What `kbook.draw` returns."""

    panels: Sequence[Panel]
    description: str

    def html(self, fallback: str = "") -> str:
        """The element that the site's scripts draw in. Without scripts it shows ``fallback``."""
        data = escape(json.dumps([panel_data(p) for p in self.panels], separators=(",", ":")))
        room = '<div class="kb-panel"></div>' * len(self.panels)  # so that the text does not jump
        return (
            f'<div class="kb-picture kb-panels" role="img" aria-label="{escape(self.description)}" '
            f'data-panels="{data}"><noscript>{fallback}</noscript>{room}</div>'
        )

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        from kbook.display.still import png  # the browser's Python has no matplotlib

        image = base64.b64encode(png(self.panels)).decode("ascii")
        still = (
            f'<img class="kb-still" alt="{escape(self.description)}" '
            f'src="data:image/png;base64,{image}">'
        )
        on_site = os.environ.get(FOR_SITE)
        html = self.html(still) if on_site else f"<style>{STILL_STYLE}</style>{still}"
        bundle = {"text/html": html, "image/png": image, "text/plain": self.description}
        return bundle, {"image/png": {"alt": self.description}}
