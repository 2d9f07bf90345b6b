"""What the captions of chapter 8 say of its labs."""

import itertools

import numpy as np
import pytest

from _ext.site.frames import grid
from kbook import bounds, labs, shattering


def mark(panel, label):
    return next(m for m in panel.marks if getattr(m, "label", "") == label)


def test_a_hundred_times_the_points_take_about_twice_the_bits():
    few, many = (labs.get("encoder")(n=n).numbers["bits used"] for n in (100, 10_000))
    assert 1.7 < many / few < 2


def test_one_flipped_bit_spoils_the_decoding():
    assert labs.get("encoder")().claim and not labs.get("encoder")(message="one bit flipped").claim


def test_the_dual_curve_peaks_at_the_least_distance():
    lab = labs.get("witness")
    for shape, position in itertools.product(lab.controls["shape"].steps, (105, 135, 180)):
        scene = lab(shape=shape, position=position)
        peak = max(mark(scene.panels[1], "proved by the wall").y)
        assert scene.claim.right - 0.005 < peak < scene.claim.right + 1e-9


@pytest.mark.parametrize("size", [10, 10_000])
def test_each_combination_of_repairs_is_the_proved_bound(size):
    lab, known = labs.get("repairs"), shattering.low_rank(size, 1)
    names = ("predictors", "kernels", "split", "dimension")
    for a, b, split, counted in itertools.product((False, True), repeat=4):
        on = zip(names, (a, b, split, counted), strict=True)
        scene = lab(size=size, **{name: lab.controls[name].steps[i] for name, i in on})
        n, d = scene.numbers["examples needed"], known.counted if counted else known.lemma11
        before, at = (
            bounds.repaired(m, d, 0.2, lemma_a=a, lemma_b=b, share=0.1 if split else 0.5)
            for m in (n - 1, n)
        )
        assert scene.claim.left <= scene.claim.right * (1 + 1e-12)
        assert scene.claim.right == at <= 1 < before


def test_the_split_helps_a_small_family_and_harms_a_large_one():
    for size, helps in (10, True), (10_000, False):
        off, on = (
            labs.get("repairs")(size=size, split=split).numbers["examples needed"]
            for split in labs.get("repairs").controls["split"].steps
        )
        assert (on < off) == helps


def test_the_curves_cross_at_the_line_whatever_the_size():
    for size in (64, 4096):
        panel = labs.get("no-logarithm")(size=size).panels[0]
        cells, at = mark(panel, "cells there can be"), mark(panel, "Proposition 8.5").at
        assert np.interp(at, cells.x, cells.y) == pytest.approx(at, abs=0.02)


def test_the_column_is_on_the_asked_side_of_each_drawn_circle():
    lab = labs.get("mirror")
    for values in grid(lab):
        panel = lab(**values).panels[0]
        u = mark(panel, "u₃")
        for name, circle in zip(("own", "first", "second"), panel.marks, strict=False):
            centre = np.array([circle.x[:-1].mean(), circle.y[:-1].mean()])
            radius = circle.x[0] - centre[0]
            inside = np.linalg.norm([u.x, u.y] - centre) < radius
            assert inside == (values[name] == "inside")


def test_lemma_b_and_the_dimension_count_only_for_a_large_family():
    lab = labs.get("repairs")
    for name in ("kernels", "dimension"):
        small, large = (
            lab(size=size, **{name: lab.controls[name].steps[0]}).numbers["examples needed"]
            / lab(size=size).numbers["examples needed"]
            for size in (10, 10_000)
        )
        assert 1 < small < 1.3 < 1.5 < large


def test_a_bar_that_is_cut_off_says_so():
    for size, cut in (8, False), (256, True):
        marks = labs.get("no-logarithm")(size=size).panels[1].marks
        assert any("off the scale" in getattr(m, "text", "") for m in marks) == cut
