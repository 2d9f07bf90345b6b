"""A lab in Jupyter.

The picture is one `Image` that observers replace. `interact` and `Output` would be shorter, but
they stall notebook runners now and then. Colab has ipywidgets 7, so nothing here needs version 8.
"""

import math
from collections.abc import Mapping
from functools import partial
from html import escape
from typing import Any

import ipywidgets as w
from IPython.display import display

from kbook import labs
from kbook.controls import Choice, Slider, Value
from kbook.display import palette
from kbook.display.still import png
from kbook_labs.playground.sample import OWN
from kbook_labs.readout import STYLE, answer, details, variables

_STYLE = (
    f".kb-headline,.kb-readout{{{variables(dark=False)}}}"
    f"{palette.DARK_NOTEBOOK} :is(.kb-headline,.kb-readout){{{variables(dark=True)}}}"
    f"{STYLE}{palette.STILL_STYLE}"
)
_VIEW = "application/vnd.jupyter.widget-view+json"
#: Hides the "model not found" that JupyterLab puts in the place of a lab whose kernel has ended.
_NO_ERROR = ".jp-OutputArea-child:has(+ * .kb-stopped)>.jupyter-widgets:not(:has(*)){display:none}"
_LOOK: dict[str, Any] = {
    "style": {"description_width": "15em"},
    "layout": {"width": "40em", "max_width": "98%"},
}


def _widget(control: Slider | Choice, value: Value) -> w.ValueWidget:
    common = {"value": value, "description": control.label, **_LOOK}
    if isinstance(control, Choice):
        own = [] if value in control.steps else [(OWN, value)]
        return w.Dropdown(options=[*((step, step) for step in control.steps), *own], **common)
    low, high = control.steps[0], control.steps[-1]
    common["continuous_update"] = False
    if control.log:
        ends = {"min": math.log10(low), "max": math.log10(high)}
        shown = ",.0f" if control.whole else ".3g"
        return w.FloatLogSlider(step=0.001, readout_format=shown, **ends, **common)
    if control.whole:
        return w.IntSlider(min=low, max=high, **common)
    step = 10.0 ** math.floor(math.log10((high - low) / 200))
    return w.FloatSlider(min=low, max=high, step=step, readout_format=".3g", **common)


class LabWidget(w.VBox):
    """Controls, buttons for the telling cases, the headline, the picture and the readout.

    ``controls`` maps each argument's name to its widget, and ``scene`` is what is on show.
    """

    def __init__(self, id: str, values: Mapping[str, Value]) -> None:
        self.lab = lab = labs.get(id)
        start = lab.accept(values)
        self.controls = {name: _widget(c, start[name]) for name, c in lab.controls.items()}
        if "seed" in start:
            self.controls["seed"] = w.BoundedIntText(
                start["seed"], max=2**32 - 1, description="seed of the sample", **_LOOK
            )
        buttons = []
        for label, case in [*((c.label, c.values) for c in lab.cases), ("Reset", {})]:
            buttons.append(w.Button(description=label, layout={"width": "auto"}))
            buttons[-1].on_click(partial(self._jump, case))
        self.picture = w.Image(format="png", layout={"max_width": "100%", "width": "fit-content"})
        self.picture.add_class("kb-still")
        self.headline, self.readout = w.HTML(), w.HTML()
        self._jumping = False
        self._redraw()
        for control in self.controls.values():
            control.observe(self._moved, "value")
        row = w.HBox(buttons, layout={"flex_flow": "row wrap"})
        self._note = f"kb-note-{self.readout.model_id}"
        style = f"<style>{_STYLE}.{self._note}{{display:none}}</style>"
        title = w.HTML(f"{style}<b>{escape(lab.title)}</b>")
        results = [self.headline, self.picture, self.readout]
        super().__init__([title, *self.controls.values(), row, *results])

    def _values(self) -> dict[str, Value]:
        values = {name: widget.value for name, widget in self.controls.items()}
        for name, control in self.lab.controls.items():
            if isinstance(control, Slider):  # a logarithmic slider's ends carry rounding
                values[name] = control.nearest(values[name])
        return values

    def _redraw(self) -> None:
        self.scene = self.lab(**self._values())
        self.picture.value = png(self.scene.panels, dpi=110)
        self.headline.value = f'<div class="kb-headline">{answer(self.scene)}</div>'
        self.readout.value = f'<div class="kb-readout">{details(self.scene)}</div>'

    def _moved(self, _change: object) -> None:
        if self._jumping:
            return
        try:
            self._redraw()
        except ValueError as error:
            self.headline.value = f'<p role="alert">{escape(str(error))}</p>'
            self.readout.value = ""

    def _jump(self, values: Mapping[str, Value], _button: object) -> None:
        self._jumping = True
        for name, value in self.lab.accept(values).items():
            self.controls[name].value = value
        self._jumping = False
        self._redraw()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The widget, and a still for viewers that cannot run one."""
        return {
            _VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "image/png": bytes(self.picture.value),
            "text/plain": f"{self.lab.title}. {self.scene.description}",
        }

    def _ipython_display_(self, **_: Any) -> None:
        """The lab, then a note that the lab hides. A saved notebook keeps only the note."""
        said = f"The lab “{self.lab.title}” needs a running kernel. Run this cell to start it."
        note = f'<style>{_NO_ERROR}</style><p class="kb-stopped {self._note}">{escape(said)}</p>'
        display(self._repr_mimebundle_(), {"text/html": note}, raw=True)
