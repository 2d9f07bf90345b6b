import math

import pytest
from hypothesis import given, strategies as st

import kbook
from kbook import Claim
from kbook.display.palette import COLOURS, HEAT_OPACITY
from kbook.display.picture import FOR_SITE, STEP, ZERO, panel_data
from kbook.display.ticks import ticks
from kbook.scene import Axis, Bars, HeatMap, Line, Panel, Scene
from kbook_labs.readout import scene_data

UNIT = Axis("", 0, 1)


def packed(mark, x=UNIT, y=UNIT):
    return panel_data(Panel("", x, y, [mark]))["marks"][0]


def test_coordinates_are_thousandths_of_the_axis():
    line = Line([1, 10, math.nan, 100], [-1, 0, 0, 3], "kernel")
    data = packed(line, Axis("", 1, 100, log=True), Axis("", -1, 3))
    assert (data["x"], data["y"]) == ([0, 500, None, 1000], [0, 250, 250, 1000])


def test_bars_stand_on_zero():
    data = packed(Bars([0.5], [-1], "kernel", width=0.2), y=Axis("", -1, 3))
    assert (data["x"], data["x2"], data["base"], data["y"]) == ([400], [600], 250, [0])


def test_a_heat_map_keeps_its_values_to_one_step():
    data = packed(HeatMap([[-2, 0.6], [0, 5]], (0, 1, 0, 1), limit=2))
    shares = [(ord(cell) - ZERO) * STEP / HEAT_OPACITY for cell in data["z"]]
    assert shares == pytest.approx([-1, 0.3, 0, 1], abs=STEP)


def test_text_stays_text(monkeypatch):
    text = '<img src="x">'
    claim = Claim(left_name=text, left=1, right_name=text, right=2, broken=text)
    assert "<img src" not in scene_data(Scene([], claim, text, {text: text}))["readout"]
    assert "<img src" not in claim._repr_html_()
    monkeypatch.setenv(FOR_SITE, "1")
    bundle, _ = kbook.draw(Panel(text, UNIT, UNIT, []), description=text)._repr_mimebundle_()
    assert "<img src" not in bundle["text/html"]


@given(st.floats(-1e6, 1e6), st.floats(1e-2, 1e6))
def test_an_axis_gets_a_handful_of_ticks(low, length):
    assert 2 <= len(ticks(Axis("", low, low + length))) <= 7


@pytest.mark.parametrize("role", COLOURS)
def test_every_colour_is_legible_as_text_in_both_themes(role):
    def luminance(colour):
        channels = [value / 255 for value in bytes.fromhex(colour[1:])]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    light, dark = map(luminance, COLOURS[role])
    assert luminance("#f5f7fa") / light >= 4.5
    assert dark / luminance("#1b1f24") >= 4.5
