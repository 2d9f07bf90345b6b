"""The pictures of chapter 5 come from floating-point geometry, and must match the exact results."""

import json
import re

import numpy as np
import pytest

from _ext.site.frames import grid
from kbook import Verdict, labs
from kbook.scene import Label
from kbook_labs.families.lemmas import DIFFERENCES, LEVELS, _level_sets
from kbook_labs.readout import scene_data


def shown(panel):
    texts = (m.text for m in panel.marks if isinstance(m, Label) and m.role == "measured")
    return {tuple(1 if c == "+" else -1 for c in text.split()) for text in texts}


@pytest.mark.parametrize("id", ["fact-6", "lemma-7", "lemma-8", "lemma-10", "polynomial"])
def test_labelled_cells_are_realised_patterns(id):
    lab = labs.get(id)
    for values in grid(lab):
        scene = lab(**values)
        realised = set(scene.claim.patterns.realised)
        assert shown(scene.panels[0]) <= realised == shown(scene.panels[1]), values
    assert shown(lab().panels[0]) == set(lab().claim.patterns.realised)


@pytest.mark.parametrize("m", [3, 4])
def test_each_ellipse_holds_the_points_it_should(m):
    result, matrices = _level_sets(m)
    assert len(matrices) == len(result.patterns.realised) == {3: 8, 4: 14}[m]
    for b, A in matrices.items():
        assert tuple(np.sign(LEVELS - (DIFFERENCES @ A @ DIFFERENCES.T).diagonal())[:m]) == b


def test_four_quadrants_are_drawn_exactly_when_two_inputs_are_shattered():
    lab = labs.get("fact-5")
    for values in grid(lab):
        scene = lab(**values)
        assert (len(shown(scene.panels[1])) == 4) == (scene.claim.left == 2), values


def test_nested_circles_give_one_more_pattern_than_circles():
    assert labs.get("warren")(m=8, shape="nested circles").claim.left == 9


@pytest.mark.parametrize(
    "id", ["fact-4", "fact-5", "fact-6", "lemma-7", "lemma-8", "lemma-9", "lemma-10", "polynomial"]
)
def test_no_signs_run_together(id):
    lab = labs.get(id)
    scenes = [scene_data(lab(**values)) for values in [{}, *(case.values for case in lab.cases)]]
    text = json.dumps(scenes, ensure_ascii=False, default=float) + repr((lab.controls, lab.cases))
    assert not re.search("[+−]\N{WORD JOINER}?[+−]", text)


def test_nor_do_they_in_the_table_of_a_result():
    assert "−\xa0−\xa0− is impossible" in labs.get("lemma-7")().claim._repr_html_()
    assert "impossible" not in labs.get("lemma-7")(m=2).claim._repr_html_()


def test_eight_functions_are_not_enough_when_some_repeat_a_pattern():
    lab = labs.get("fact-4")
    for kept in range(1, 13):
        gallery, tiles = lab(kept=kept).panels
        assert shown(gallery) == shown(tiles)
    assert lab(kept=8).claim.left < lab(kept=12).claim.left == 3


def test_the_three_values_of_the_triangle_add_up_to_a_constant():
    for t, sign in (0.5, -1), (0.7, 1):
        proof = labs.get("lemma-7")(t=t).claim.impossible
        assert proof.pattern == proof.dependence == (sign,) * 3
        assert float(proof.constant) == sign * 1.2


@pytest.mark.parametrize("shape", ["circles", "thin ellipses"])
def test_twice_the_curves_make_about_four_times_the_cells(shape):
    few, many = (labs.get("warren")(m=m, shape=shape).claim for m in (12, 24))
    assert 3.3 < many.left / few.left < 4.7
    assert labs.get("warren")(shape=shape).claim.verdict is Verdict.HOLDS


def test_only_an_even_degree_shatters_the_three_pairs():
    lab = labs.get("polynomial")
    assert lab().claim.patterns.shattered
    assert max(lab(degree="odd", t=t).claim.left for t in lab.controls["t"].steps) == 2
