"""A lab computed at every combination of its steps, packed for the site."""

import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kbook import labs
from kbook.claims import Verdict
from kbook.controls import Lab, Value
from kbook.display.still import png
from kbook_labs.readout import scene_data


def _json(value: Any) -> str:
    return json.dumps(
        value, separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=float
    )


def grid(lab: Lab) -> Iterator[dict[str, Value]]:
    """Every combination of steps. The last control varies fastest."""
    steps: list[Sequence[Value]] = [control.steps for control in lab.controls.values()]
    for values in itertools.product(*steps):
        yield dict(zip(lab.controls, values, strict=True))


def script(lab: Lab, settings: Iterable[Mapping[str, Value]]) -> str:
    """The frames as a script, which unlike a JSON file also loads from ``file://``.

    A frame is ``[readout, panel, ...]``. A panel lists places in ``parts``: its axes, then its
    marks. Most marks recur from frame to frame, and are stored once.
    """
    parts: dict[str, int] = {}
    frames = []
    for values in settings:
        scene = lab(**values)
        if scene.claim.verdict is Verdict.FAILS:
            raise ValueError(f"lab {lab.id!r} shows a false claim at {values}:\n{scene.claim}")
        data = scene_data(scene)
        panels = [
            [parts.setdefault(_json(part), len(parts)) for part in (p["frame"], *p["marks"])]
            for p in data["panels"]
        ]
        frames.append([data["readout"], *panels])
    return f"kbook.receive({_json(lab.id)},[{','.join(parts)}],{_json(frames)});"


def write(id: str, folder: Path) -> None:
    """Write the still ``<id>.png`` and, last and in one step, the frames ``<id>.js``."""
    lab = labs.get(id)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{id}.png").write_bytes(png(lab().panels, dpi=170))
    partial = folder / f"{id}.partial"
    partial.write_text(script(lab, grid(lab)), encoding="utf-8")
    partial.replace(folder / f"{id}.js")
