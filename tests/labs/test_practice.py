"""The labs of chapter 7 show what their captions say."""

import numpy as np
import pytest

from kbook import Verdict, kernels, labs, learn
from kbook_labs.practice import combinations as line, gaussians


@pytest.mark.parametrize("weight", [0.0, 0.2, 0.5, 1.0])
def test_the_dual_line_touches_the_curve_and_traps_the_optimum(weight):
    scene = labs.get("duality-gap")(weight=weight)
    _, curve, dual, *_ = scene.panels[0].marks
    room = np.array(curve.y) - np.interp(curve.x, dual.x, dual.y)
    assert room.min() > -1e-4 and room[round(10 * weight)] < 1e-4
    assert scene.claim.left < scene.numbers["the optimum"] < scene.claim.right + 1e-3


@pytest.mark.parametrize("unlabelled", [1, 4, 9])
def test_the_legal_interval_ends_where_the_cone_solver_does(unlabelled):
    x = np.r_[line.LABELLED, line.UNLABELLED[:unlabelled]]
    grams = kernels.grams(line.NARROW_AND_WIDE, x)
    ends = line.legal_weights(*grams)
    for end, y in zip(ends, line.LABELS.values(), strict=True):
        fit = learn.linear(grams, y, C=0.5, unlabelled=unlabelled)
        assert fit.weights[0] == pytest.approx(end, abs=1e-3)
    assert ends[0] < 0 and ends[1] > 2


@pytest.mark.parametrize("weight", [-0.5, 0.5, 2.0, 2.5])
def test_the_band_passes_one_just_where_a_point_would_refute_the_kernel(weight):
    new = np.arange(-7.1, 7.1, 0.4)
    old, between = (line._kernel(weight, line.LABELLED, z) for z in (None, new))
    for x, reach in zip(new, line.reach(old, between), strict=True):
        narrow, wide = kernels.grams(line.NARROW_AND_WIDE, np.r_[line.LABELLED, x])
        assert (np.linalg.eigvalsh(weight * narrow + (1 - weight) * wide)[0] < 0) == (reach > 1)


def test_useless_columns_shrink_and_the_error_falls():
    fits, errors = gaussians._descent(6, 0)
    assert (fits[-1].A[2:] < fits[0].A[2:]).all() and (fits[-1].A[:2] > fits[0].A[:2]).all()
    assert errors[-1] < errors[0] / 3
    claim = labs.get("relevance")().claim
    assert claim.verdict is Verdict.HOLDS and abs(claim.left) > 10 * claim.tolerance * claim.scale


def test_richer_families_fit_more_noise_and_the_right_one_predicts_best():
    seen, fresh = (bars.y for bars in labs.get("overfitting")().panels[1].marks)
    assert seen[0] > seen[1] > seen[2] and fresh == pytest.approx([0.5] * 3, abs=0.06)
    fresh = labs.get("overfitting")(labels=gaussians.SIGNAL).panels[1].marks[1].y
    assert np.argmin(fresh) == 1


def test_a_few_of_thirty_useless_columns_survive():
    first, *_, last = gaussians._descent(30, 0)[0]
    assert 1 <= (last.A[2:] > first.A[2:]).sum() <= 8
