"""The HTML of a lab: native inputs, room for the panels, and the still for want of JavaScript."""

import json
from html import escape
from typing import Any

from kbook._records import pretty
from kbook.controls import Choice, Lab
from kbook_labs.playground.sample import OWN, Sample
from kbook_labs.readout import answer, details


def _data(value: Any) -> str:
    return escape(json.dumps(value, ensure_ascii=False))


def _button(text: str, attributes: str) -> str:
    return f'<button type="button" {attributes}>{escape(text)}</button>'


def _control(lab: Lab, name: str) -> str:
    control, id = lab.controls[name], f"lab-{lab.id}-{name}"
    steps: list[Any] = list(control.steps)
    position, shown = steps.index(lab.defaults[name]), [pretty(step) for step in steps]
    label = f'<label for="{id}">{escape(control.label)}</label>'
    common = (
        f'id="{id}" name="{name}" data-steps="{_data(steps)}" data-shown="{_data(shown)}" '
        'autocomplete="off" disabled'
    )
    if isinstance(control, Choice):
        options = "".join(
            f'<option value="{i}"{" selected" * (i == position)}>{escape(text)}</option>'
            for i, text in enumerate(shown)
        )
        own = f'<option value="0" hidden>{OWN}</option>' * isinstance(control, Sample)
        field = f"<select {common}>{options}{own}</select>"
    else:
        domain = f"{escape(control.label)}: any value from {shown[0]} to {shown[-1]}"
        field = (
            f'<input type="range" {common} min="0" max="{len(steps) - 1}" value="{position}"'
            f"{' data-whole' * control.whole}>"
            f'<span class="kb-value" aria-hidden="true" style="min-width:{max(map(len, shown))}ch">'
            f"{shown[position]}</span>"
            f'<input class="kb-typed" data-for="{name}" aria-label="{domain}" title="{domain}" '
            'autocomplete="off" maxlength="40" hidden>'
        )
    return f'<div class="kb-control">{label}{field}</div>'


def _sample(lab: Lab) -> str:
    if "seed" not in lab.defaults:
        return ""
    field = '<input class="kb-typed" data-for="seed" autocomplete="off" maxlength="40">'
    button = _button("New sample", "data-do=sample")
    return f'<span class="kb-sample" hidden><label>seed {field}</label>{button}</span>'


def opening(lab: Lab, folder: str, python: bool) -> str:
    """A lab's element up to its caption.

    ``folder`` is the address of its frames and its still, and ``python`` says whether the site
    has the runtime.
    """
    scene = lab()
    cases = "".join(
        _button(label, f'data-case="{_data(lab.accept(values))}" disabled')
        for label, values in [*((case.label, case.values) for case in lab.cases), ("Reset", {})]
    )
    start = _button("Try any value", "data-do=start disabled")
    named = {"link": "Link", "save": "Save as SVG", "fill": "Full screen"}
    link, *tools = (_button(text, f"data-do={action} disabled") for action, text in named.items())
    return (
        f'<figure class="kb-lab" id="lab-{lab.id}" data-lab="{lab.id}" '
        f'data-frames="{folder}/{lab.id}.js" data-count="{len(scene.panels)}" '
        f'data-defaults="{_data(lab.defaults)}">'
        f'<div class="kb-top"><p class="kb-lab-title"><span>Lab</span> {escape(lab.title)}</p>'
        f"<span>{start * python}{link}</span></div>"
        '<div class="kb-dock">'
        f'<div class="kb-controls">{"".join(_control(lab, name) for name in lab.controls)}</div>'
        f'<div class="kb-cases">{cases}{_sample(lab)}</div></div>'
        '<div class="kb-state"><span class="kb-status" role="status"></span>'
        f"{_button('Stop', 'data-do=stop hidden')}</div>"
        f'<div class="kb-headline" aria-live="polite">{answer(scene)}</div>'
        f'<noscript><img src="{folder}/{lab.id}.png" alt="{escape(scene.description)}"></noscript>'
        '<div class="kb-panels">'
        + '<div class="kb-panel"></div>'
        * len(scene.panels)
        + f'<div class="kb-readout" aria-live="polite">{details(scene)}</div></div>'
        f'<div class="kb-tools">{"".join(tools)}</div>'
        '<details class="kb-source" hidden><summary>The source of this lab</summary>'
        '<pre tabindex="0"></pre></details>'
    )
