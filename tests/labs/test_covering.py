"""What chapter 3 tells the reader to notice in its labs."""

import numpy as np
import pytest

from _ext.site.frames import grid
from kbook import labs


def test_the_distance_to_the_net_rises_to_eps_and_no_further():
    lab = labs.get("definition-4")
    for eps in lab.controls["eps"].steps:
        assert np.max(lab(eps=eps).panels[1].marks[1].y) == pytest.approx(eps, abs=0.01)
    assert np.max(lab(pairs="only n pairs").panels[1].marks[1].y) > 0.9
    assert lab(eps=0.05).claim.left / lab(eps=0.1).claim.left == pytest.approx(2, abs=0.2)


def test_only_the_first_link_loses_on_a_constant_kernel():
    claim = labs.get("lemma-2")(pair="constant and zero", n=16, gap=0.25).claim
    assert claim.links == pytest.approx([0.5, 2, 2, 2, 2])


def test_changing_the_witness_brings_it_within_root_d():
    lab, values = labs.get("lemma-2"), {"pair": "opposite ripples", "n": 16, "gap": 1.0}
    paper, best = lab(**values), lab(**values, witness="the best: Lemma B")
    assert best.claim.left < paper.numbers["√D"] < paper.claim.left
    assert "outside" in paper.description


def test_the_same_w_stays_within_root_d_in_most_settings():
    lab = labs.get("lemma-2")
    settings = [v for v in grid(lab) if v["witness"] == lab.defaults["witness"]][::7]
    scenes = [lab(**values) for values in settings]
    assert np.mean([s.claim.left <= s.numbers["√D"] + 1e-6 for s in scenes]) > 0.75


def test_a_smaller_first_leg_gives_more_kernels_and_a_smaller_net():
    claims = [labs.get("theorem-1")(split=split).claim for split in (0.7, 0.5, 0.4, 0.3, 0.2)]
    assert np.diff([c.log_kernels for c in claims]).min() > 0
    assert np.diff([c.log_kernels + c.log_predictors for c in claims]).max() < 0


def test_both_legs_can_be_seen_at_the_start():
    claim = labs.get("theorem-1")().claim
    assert claim.weights_tilde.min() > 0 and claim.legs.min() > 0.08


def test_the_walk_alone_nearly_reaches_the_edge_of_the_square():
    lab = labs.get("theorem-1")
    (values,) = (case.values for case in lab.cases if case.label == "Nearly tight")
    claim = lab(**values).claim
    assert 0.85 * claim.right < claim.left < claim.right
    assert claim.legs[1] > 0.95 * claim.eps_predictor and len(claim.second.path) > 1
    for split in lab.controls["split"].steps:
        assert lab(**{**values, "split": split}).claim.legs[0] < 0.2 * split * values["eps"]


def test_spending_twice_eps_leaves_the_centre_outside_the_square():
    lab = labs.get("theorem-1")
    values = lab.cases[-1].values
    claim = lab(**values).claim
    assert claim.left > 1.2 * claim.right == 1.2 * values["eps"]
    assert lab(**{**values, "budget": lab.defaults["budget"]}).claim
