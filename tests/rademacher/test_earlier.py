import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kbook import Verdict
from kbook.rademacher import earlier_bounds, lemma12, lemma13

both_lemmas = pytest.mark.parametrize("lemma", [lemma12, lemma13])


@given(st.integers(1, 8), st.floats(0.05, 2), st.integers(0, 999))
def test_the_chain_against_features(n, gamma, seed):
    rng = np.random.default_rng(seed)
    phi, y = rng.normal(size=(n, 3)), rng.choice([-1, 1], n)
    K, f = phi @ phi.T, phi[:, 0]
    count = sum(label * value >= gamma for label, value in zip(y, f, strict=True))
    links = [gamma**2 * count, f @ f, np.linalg.svd(phi)[1][0] ** 2, (phi**2).sum()]
    trace, norm = lemma12(K, f, y, gamma), lemma13(K, f, y, gamma)
    assert norm.links == pytest.approx(links)
    assert [trace.left, norm.left, norm.right, trace.right] == pytest.approx(
        [links[0], links[0], links[2], links[3]]
    )
    assert trace.margin_error == norm.margin_error == pytest.approx(1 - count / n)
    assert {trace.verdict, norm.verdict} <= {Verdict.HOLDS, Verdict.TIGHT}


@both_lemmas
@pytest.mark.parametrize("gamma", [1e-8, 0.3, 1e8])
def test_tight_on_the_margin_and_broken_just_past_it(lemma, gamma):
    y = np.array([1, -1, 1])
    K = gamma**2 * np.outer(y, y)
    assert lemma(K, gamma * y, y, gamma).verdict is Verdict.TIGHT
    assert lemma(K, 1.000001 * gamma * y, y, gamma).verdict is Verdict.BROKEN
    assert lemma(K, 0.999999 * gamma * y, y, gamma).margin_error == 1


@both_lemmas
def test_predictions_outside_the_range_of_a_singular_matrix(lemma):
    assert lemma(np.ones((2, 2)), [0.1, -0.1], [1, -1], 0.1).verdict is Verdict.BROKEN


def test_a_tie_survives_rounding():
    assert lemma12([[1]], [0.3], [1], 0.1 + 0.2).margin_error == 0


@both_lemmas
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"K": [[1, 2], [2, 1]]}, "semidefinite"),
        ({"K": np.ones((2, 3))}, "features"),
        ({"f": [0]}, "f must have 2"),
        ({"f": [0, np.nan]}, "NaN"),
        ({"y": [0, 1]}, "only -1 and"),
        ({"gamma": 0}, "gamma"),
    ],
)
def test_bad_input(lemma, change, cause):
    with pytest.raises(ValueError, match=cause):
        lemma(**{"K": np.eye(2), "f": [0, 0], "y": [1, -1], "gamma": 1, **change})


EXAMPLE = {
    "grams": [2 * np.eye(4), np.ones((4, 4)), np.zeros((4, 4))],
    "weights": [0.5, 0.5, 0],
    "f": [0.6, 0.1],
    "y": [1, 1],
    "gamma": 0.5,
    "delta": math.exp(-2),
}


def test_the_right_sides_by_hand():
    result = earlier_bounds(**EXAMPLE)
    # c = 8 and b = 1. The constant kernel wins, with 16, on 2 of the 16 sign vectors.
    assert result.complexities == pytest.approx([9, 16, 16, 24])
    sides = [result.eq26, result.eq27, result.eq29, result.multiplicative]
    assert sides == pytest.approx([0.5 + 6 / 2**0.5 + C**0.5 for C in (9, 16, 16, 24)])
    assert result.left == pytest.approx(0.5 + 0.5**0.5)
    assert result.verdict is Verdict.VACUOUS


def test_the_printed_stand_in_of_29_can_be_half_the_complexity():
    result = earlier_bounds([np.eye(6)], [1], [0, 0, 0], [1, 1, -1], 1)
    assert result.complexities == pytest.approx([6, 18, 3, 6])
    assert result.right == result.eq29 < result.eq26 < result.eq27


def test_only_the_training_block_of_the_chosen_kernel_counts():
    grams = [np.diag([1, 0]), np.diag([0, 1])]
    assert earlier_bounds(grams, [1, 0], [1], [1], 1).verdict is Verdict.VACUOUS
    assert earlier_bounds(grams, [0, 1], [1], [1], 1).verdict is Verdict.BROKEN


def test_only_the_multiplicative_bound_falls_below_one():
    y = np.ones(100)
    result = earlier_bounds([np.ones((200, 200))], [1], y, y, 1, draws=50)
    assert result.multiplicative < 1 < result.eq29
    assert result.standard_error > 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"weights": [1.5, -0.5, 0]}, "non-negative"),
        ({"weights": [0.5, 0.4, 0]}, "sum to 1"),
        ({"f": [0], "y": [1]}, "test points"),
        ({"grams": np.zeros((3, 4, 4))}, "zero on the sample"),
        ({"delta": 1.5}, "delta"),
        ({"gamma": -1}, "gamma"),
    ],
)
def test_bad_input_to_the_bounds(change, cause):
    with pytest.raises(ValueError, match=cause):
        earlier_bounds(**{**EXAMPLE, **change})


def test_an_estimate_never_exceeds_the_ceiling_ck():
    estimates = [
        earlier_bounds([np.ones((2, 2))], [1], [1], [1], 1, draws=3, seed=seed).complexities[0]
        for seed in range(10)
    ]
    assert min(estimates) < max(estimates) == 2


@both_lemmas
def test_rounding_is_a_billionth_of_n_times_the_largest_entry(lemma):
    K, y = np.diag([4, 0]), [1, 1]
    for excess, verdict in [(7.9e-9, Verdict.TIGHT), (8.1e-9, Verdict.BROKEN)]:
        f = math.sqrt(4 + excess)
        assert lemma(K, [f, 0], y, f).verdict is verdict
    for gap, verdict in [(15e-9, Verdict.TIGHT), (17e-9, Verdict.HOLDS)]:
        assert lemma(K, [2, 0], y, math.sqrt(4 - gap)).verdict is verdict
    assert lemma(K, [1e200, 0], y, 1).verdict is Verdict.BROKEN
    assert lemma(K, [1 - 1e-12, 0], y, 1).margin_error == 0.5
