"""What every lab promises. Select one lab with -k, as in `pytest -k lemma-2`."""

import itertools
import json
import re
from dataclasses import replace

import numpy as np
import pytest

import kbook
from kbook import Verdict, labs
from kbook.controls import Slider
from kbook.scene import Answer, Handle, Label, Rule, pretty
from kbook_labs.readout import headline, scene_data

#: Words that assert a bound, and so may not stand in a headline whose hypothesis is broken.
PROMISE = r"\b(at most|at least|is the bound|a floor|bounds|bounded|promis|guarantees|allow|enough)"


@pytest.fixture(scope="module", params=labs.ids())
def lab(request):
    return labs.get(request.param)


@pytest.fixture(scope="module")
def shown(lab):
    """The values and the scene at the defaults, and then at each case."""
    settings = [lab.accept(values) for values in [{}, *(case.values for case in lab.cases)]]
    return [(values, lab(**values)) for values in settings]


def sliders(lab):
    return {name: c for name, c in lab.controls.items() if isinstance(c, Slider)}


def corners(lab):
    ends = [
        (c.steps[0], c.steps[-1]) if isinstance(c, Slider) else c.steps
        for c in lab.controls.values()
    ]
    return [dict(zip(lab.controls, values, strict=True)) for values in itertools.product(*ends)]


def not_numbers(scene):
    """The texts of a scene that show a failed computation, in Python's words or in `pretty`'s."""
    claim = scene.claim
    texts = [scene.description, claim.left_name, claim.right_name, claim.broken, claim.outside]
    texts += [*scene.numbers, *map(pretty, scene.numbers.values())]
    texts += [pretty(scene.answer.value), scene.answer.meaning] if scene.answer else []
    texts += [] if claim.outside else claim.sides()  # outside its domain a formula has no value
    for panel in scene.panels:
        texts += [panel.title, panel.x.label, panel.y.label]
        for ticks in (panel.x.ticks, panel.y.ticks):
            texts += ticks.values() if isinstance(ticks, dict) else []
        for mark in panel.marks:
            texts += [getattr(mark, {Label: "text", Handle: "name"}.get(type(mark), "label"))]
            texts += [pretty(mark.at)] if isinstance(mark, Rule) else []
    return [text for text in texts if re.search(r"\b(nan|NaN|inf|undefined|None)\b", str(text))]


@pytest.mark.parametrize("text", ["It is nan.", "−inf,", f"{pretty(np.nan)} times."])
def test_a_failed_computation_is_noticed(text):
    scene = labs.get("lemma-2")()
    for spoilt in (
        replace(scene, answer=Answer(text, "points")),
        replace(scene, numbers={"ratio": text}),
        replace(scene, panels=[replace(scene.panels[0], marks=[Label(0, 0, text)])]),
    ):
        assert not_numbers(spoilt) == [text]


def assert_sound(scene, values, start):
    assert scene.claim.verdict is not Verdict.FAILS, f"{values}\n{scene.claim}"
    assert len(scene.panels) == len(start.panels) <= 3
    assert scene.description.endswith(".")
    assert not_numbers(scene) == [], values
    if scene.claim.broken or scene.claim.outside:
        assert not re.search(PROMISE, headline(scene)[1]), values
    for panel in scene.panels:
        for axis in (panel.x, panel.y):
            assert (0 if axis.log else -np.inf) < axis.low < axis.high < np.inf
        for label in (mark for mark in panel.marks if isinstance(mark, Label)):
            assert panel.x.low <= label.x <= panel.x.high, (values, label)
            assert panel.y.low <= label.y <= panel.y.high, (values, label)
    json.dumps(scene_data(scene), allow_nan=False, default=float)


def between_the_steps(lab, seed):
    rng = np.random.default_rng(seed)
    values = {"seed": seed} if "seed" in lab.defaults else {}
    for name, control in lab.controls.items():
        i = rng.integers(len(control.steps) - 1)
        if isinstance(control, Slider):
            value = rng.uniform(control.steps[i], control.steps[i + 1])
            values[name] = round(value) if control.whole else value
        else:
            values[name] = control.steps[seed % len(control.steps)]
    return values


def test_corners_and_other_values_are_sound_and_leave_no_trace(lab, shown):
    _, start = shown[0]
    before = scene_data(start)
    for values in [*corners(lab), between_the_steps(lab, 1), between_the_steps(lab, 2)]:
        assert_sound(lab(**values), values, start)
    assert scene_data(lab()) == before


def test_each_case_is_on_the_grid_has_its_verdict_and_changes_the_answer(lab, shown):
    (_, start), *cases = shown
    assert cases and lab.title.endswith("?") and len(lab.title) <= 60
    for values, scene in shown:
        assert all(values[name] in control.steps for name, control in lab.controls.items())
        assert_sound(scene, values, start)
        value, meaning = headline(scene)
        assert 0 < len(value) <= 24 and len(meaning) <= 110 and meaning.endswith(".")
        for panel in scene.panels:
            assert sum(bool(getattr(mark, "label", "")) for mark in panel.marks) <= 5, panel.title
    for case, (_, scene) in zip(lab.cases, cases, strict=True):
        assert scene.claim.verdict is case.verdict, case.label
        assert headline(scene)[0] != headline(start)[0], case.label


def test_a_handle_put_where_it_is_changes_nothing(lab, shown):
    for values, scene in shown:
        for handle in (m for panel in scene.panels for m in panel.marks if isinstance(m, Handle)):
            for name, value in handle.move(handle.x, handle.y).items():
                if name in sliders(lab):
                    assert lab.controls[name].nearest(value) == pytest.approx(values[name])


def test_sliders_have_enough_steps_and_no_control_is_dead(lab, shown):
    for name, slider in sliders(lab).items():
        steps = list(slider.steps)
        assert steps == sorted(set(steps)), name
        assert len(steps) >= 9 or (slider.whole and steps[-1] - steps[0] == len(steps) - 1), name
    start = scene_data(shown[0][1])["panels"]
    for name, control in lab.controls.items():
        others = (step for step in control.steps if step != lab.defaults[name])
        assert any(scene_data(lab(**{name: step}))["panels"] != start for step in others), name


def test_jupyter_reaches_the_ends_of_the_controls_and_the_first_case(lab, monkeypatch):
    monkeypatch.setattr("kbook_labs.widgets.png", lambda panels, dpi: b"")
    view = kbook.show(lab.id)
    for name, control in lab.controls.items():
        far = control.steps[0 if lab.defaults[name] == control.steps[-1] else -1]
        view.controls[name].value = far
        assert view._values()[name] == pytest.approx(far)
    assert view.scene.description == lab(**view._values()).description
    view.children[-4].children[0].click()
    assert view.scene.claim.verdict is lab.cases[0].verdict
