"""The playground, and the control that holds its points."""

import json

import numpy as np
import pytest

import kbook
from _ext.page.labs import answer
from kbook import labs
from kbook_labs.playground.sample import Sample

LAB = labs.get("playground")
FOUR = "-0.5,0,1 -0.5,0.5,1 0.5,0,-1 0.5,0.5,-1"


def touched(points, **touch):
    asked = {"lab": LAB.id, "values": {"points": points}, "touch": {"panel": 0, **touch}}
    return json.loads(answer(json.dumps(asked)))


def test_a_point_is_added_relabelled_moved_and_put_aside():
    assert touched(FOUR, at=[750, 250])["values"]["points"] == f"{FOUR} 0.6,-0.6,-1"
    assert touched(FOUR, handle="point 1")["values"]["points"].startswith("-0.5,0,-1 ")
    assert (
        touched(FOUR, handle="point 2", at=[500, 250])["values"]["points"].split()[1] == "0,-0.6,1"
    )
    aside = touched(FOUR, handle="point 1", at=[-900, 500])["values"]["points"]
    assert len(aside.split()) == 4 and LAB(points=aside).answer.value == "3 of 3"


def test_units_and_the_coding_of_labels_change_nothing():
    rows = Sample.rows("-1,0,1 -0.5,1,1 1,0,-1 0.5,-1,-1")
    other = np.c_[1e6 + 40 * rows[:, :2], rows[:, 2] > 0]
    assert LAB.accept({"points": other}) == LAB.accept({"points": rows.tolist()})


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ("rings", "one of"),
        ([[0, 1]], "three numbers"),
        ([[0, 0, 1], [1, 1]], "three numbers"),
        ([[np.nan, 0, 1]], "three numbers"),
        ([[0, 0, 1], [1, 1, 2]], "labels"),
        ([[0, 0, 1], [1, 1, 1]], "one of each label"),
        (np.ones((61, 3)), "60"),
    ],
)
def test_bad_points_are_refused_with_the_cause(points, cause):
    with pytest.raises(ValueError, match=cause):
        LAB(points=points)


@pytest.mark.parametrize("family", LAB.controls["family"].steps)
def test_one_place_with_both_labels_has_no_margin(family):
    assert LAB(points=[[3, 3, 1], [3, 3, -1]], family=family).answer.value == "0 of 2"


def test_no_round_gaussian_reaches_the_margin_that_a_learned_shape_does():
    assert LAB().answer.value == "24 of 24"
    rows = np.array([(m.x, m.y) for m in LAB().panels[0].marks if hasattr(m, "move")])
    y = np.sign(np.cos(5 * rows @ [0.8, 0.5]))
    for scale in np.geomspace(0.1, 300, 25):
        K = kbook.kernels.Gaussian(scale)(rows)
        assert kbook.learn.convex([K], y, gamma=0.3).objective > 1e-3


def test_jupyter_takes_the_points_as_an_argument(monkeypatch):
    monkeypatch.setattr("kbook_labs.widgets.png", lambda panels, dpi: b"")
    view = kbook.show("playground", points=Sample.rows(FOUR))
    assert view.controls["points"].label == "your own" and view.scene.answer.value == "4 of 4"
