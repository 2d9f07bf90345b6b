"""A lab on paper: its controls' values, its picture and its readout, at the defaults."""

from pathlib import Path

from _ext.printing import pictures
from _ext.printing.tex import text
from kbook._records import pretty
from kbook.claims import Verdict
from kbook.controls import Lab
from kbook_labs.readout import claimed, headline, verdict

_COLOURS = {Verdict.HOLDS: "margin", Verdict.TIGHT: "kernel"} | dict.fromkeys(
    (Verdict.VACUOUS, Verdict.SAMPLING, Verdict.ROUNDING), "net"
)


def _listed(values: list[tuple[str, object]]) -> str:
    return r"\kbgap ".join(rf"\kbvalue{{{text(k)}}}{{{text(pretty(v))}}}" for k, v in values)


def opening(lab: Lab, folder: Path, label: str) -> str:
    """Draw the still into ``folder``, and return the lab's box up to its caption."""
    scene, picture = lab(), f"lab-{lab.id}.pdf"
    (folder / picture).write_bytes(pictures.pdf(scene.panels))
    claim = scene.claim
    names = {name: control.label for name, control in lab.controls.items()}
    controls = _listed([(names.get(name, name), value) for name, value in lab.defaults.items()])
    numbers: list[tuple[str, object]] = list(scene.numbers.items())
    value, meaning = map(text, headline(scene))
    colour = _COLOURS.get(claim.verdict, "broken")
    lines = [
        rf"\begin{{kblab}}{{{label}{text(lab.title)}}}{{{controls}}}",
        rf"\kbheadline{{{value}}}{{{meaning}}}",
        rf"\kbverdict{{{text(claimed(claim))}}}{{kb{colour}}}{{{text(verdict(claim))}}}",
        rf"\kbpicture{{{picture}}}",
        rf"\kbreadout{{{text(scene.description)}}}{{{_listed(numbers)}}}",
    ]
    return "\n" + "\n".join(lines) + "\n"
