"""A lab in the reader's browser: JSON in from the page's worker, and JSON out."""

import contextlib
import inspect
import json
import math
import re
import unicodedata
from typing import Any

from kbook import labs
from kbook.controls import SEED, Choice, Lab, Slider, Value
from kbook.display.picture import SPAN
from kbook.scene import Axis, Handle, pretty
from kbook_labs.readout import scene_data

_POWER = re.compile(
    r"(?:(?P<factor>.+?)[×x*·])?(?P<base>[\d.]+)(?:\^|\*\*)\(?(?P<power>[-+.\d]+)\)?"
)


def _readings(text: str) -> set[float]:
    """Every number that a reader may mean by the text.

    >>> [sorted(_readings(text)) for text in ("0,5", "1 000", "3×10⁻²", "1/2", "2,500")]
    [[0.5], [1000.0], [0.03], [0.5], [2.5, 2500.0]]
    """
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[⁻⁰¹²³⁴-⁹]+$)", "^", text, count=1))
    text = text.replace("−", "-").replace("⁄", "/").strip()
    text = re.sub(r"(?<=\d)[ '’](?=\d{3}(?!\d))|(?<!\d)\s+|\s+(?!\d)", "", text)
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}([,.])\d{3}(\1\d{3})*((?!\1)[,.]\d*)?", text)
    found = set()
    for form in (text, text.replace(grouped[1], "")) if grouped else (text,):
        form = form.replace(",", ".")
        above, slash, below = form.partition("/")
        with contextlib.suppress(ValueError, ArithmeticError):
            if power := _POWER.fullmatch(form):
                value = float(power["factor"] or 1) * float(power["base"]) ** float(power["power"])
                found.add(float(f"{value:.15g}"))
            else:
                found.add(float(above) / float(below) if slash else float(form))
    return found


def _typed(control: Slider | Choice, text: str) -> Value:
    """What the reader typed, if just one reading of it suits the control."""
    if isinstance(control, Choice):
        return control.accept(control.label, text)
    readings = _readings(text)
    if not control.whole and re.fullmatch(r"[-+]?\d+\.\d+", text.strip()):
        readings = {float(text)}  # as a link writes it
    suitable = []
    for reading in sorted(readings):
        with contextlib.suppress(ValueError):
            suitable.append(control.accept(control.label, reading))
    named = [step for step in control.steps if pretty(step) == text.strip()]
    if named and (len(suitable) != 1):
        return named[0]
    if len(suitable) == 2 and not (control.whole and "," in text):
        raise ValueError(
            f"{control.label} could be {suitable[0]:g} or {suitable[1]:g}; type one of those"
        )
    if not readings:
        raise ValueError(f"{control.label} must be a number like 0.5, 1/2 or 10^6, not {text!r}")
    return suitable[-1] if suitable else control.accept(control.label, min(readings))


def _unplaced(place: float, axis: Axis) -> float:
    """The value at a place on an axis."""
    share = place / SPAN
    if axis.log:
        return float(axis.low * (axis.high / axis.low) ** share)
    return axis.low + (axis.high - axis.low) * share


def _touched(lab: Lab, values: dict[str, Value], touch: dict[str, Any]) -> dict[str, Value]:
    """The values after a drag of a ``panel``'s ``handle`` to a place ``at``, or a tap on either."""
    panel = lab(**values).panels[touch["panel"]]
    handles = {mark.name: mark for mark in panel.marks if isinstance(mark, Handle)}
    handle = handles.get(touch.get("handle", ""))
    if "at" not in touch:
        return values | dict(handle.tap or {}) if handle else values
    move = handle.move if handle else None if "handle" in touch else panel.tap
    moved = dict(move(*map(_unplaced, touch["at"], (panel.x, panel.y)))) if move else {}
    for name, value in moved.items():
        if isinstance(control := lab.controls[name], Slider):
            moved[name] = control.nearest(float(f"{value:.3g}"))
    return values | moved


def answer(request: str) -> str:
    """Answer ``{"lab": id, "values": {name: text}}`` with the ``scene`` and the ``values`` as read.

    A ``touch`` of the picture changes the values first. Or answer with an ``error``, and the
    ``control`` that it is about.

    >>> answer('{"lab": "lemma-2", "values": {"n": "2.5"}}')
    '{"error": "points n must be a whole number, not 2.5", "control": "n"}'
    """
    asked, values, name = json.loads(request), {}, None
    try:
        lab = labs.get(asked["lab"])
        for name, text in asked["values"].items():
            values[name] = _typed(lab.controls.get(name, SEED), text)
        name = None
        if "touch" in asked:
            values = _touched(lab, values, asked["touch"])
        scene = lab(**values)
    except ValueError as error:
        return json.dumps({"error": str(error), "control": name})
    sides = [
        side if math.isfinite(side) else None for side in (scene.claim.left, scene.claim.right)
    ]
    source = inspect.getsource(inspect.getmodule(lab.function) or lab.function)
    result = {"scene": scene_data(scene), "values": values, "sides": sides, "source": source}
    return json.dumps(result, default=float)
