"""Lemma A: each step of its proof, and the code's round trip."""

import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kbook import Verdict
from kbook.covers import lemma_a, walk


@given(st.integers(0, 10**6), st.integers(1, 30), st.floats(0.03, 1), st.floats(1, 3))
def test_every_step_gains_and_the_code_alone_finds_the_end(seed, n, share, slack):
    rng = np.random.default_rng(seed)
    phi = rng.standard_normal((n, rng.integers(1, 8)))
    K, w = phi @ phi.T, rng.standard_normal(n)
    w /= np.linalg.norm(w)
    B, eps = slack * K.max(), share * math.sqrt(K.max())
    result = lemma_a(K, w, eps, B)
    assert (-np.diff(((result.path - w) ** 2).sum(axis=1)) > eps**2 / B - 1e-12).all()
    assert np.linalg.norm(result.path, axis=1).max() <= 1 + 1e-12
    assert np.array_equal(result.w_tilde, result.path[-1])
    assert result.left == len(result.code) == len(result.path) - 1 <= result.right
    assert result.distance == np.abs(result.f - result.f_tilde).max() <= eps
    assert np.array_equal(walk(K, result.code, eps, B), result.f_tilde)


def test_on_one_point_the_walk_is_arithmetic():
    result = lemma_a([[4]], [-1], 0.5)
    assert (result.code, result.f.item(), result.f_tilde.item()) == ((-1,) * 3, -2, -1.5)
    assert result.right == 16
    assert lemma_a([[4]], [1], 0.5, B=8).code == (1,) * 6


def test_a_step_out_of_the_ball_is_scaled_back():
    expected = np.array([1, -0.75]) / 1.25
    assert np.allclose(walk(np.eye(2), [1, 1, -2], 0.75), expected)


@pytest.mark.parametrize(("eps", "allowed"), [(0.1, 100), (0.3, 11), (1, 1), (1.001, 0)])
def test_steps_allowed(eps, allowed):
    assert lemma_a([[1]], [1], eps).right == allowed


def test_tight_and_empty_walks():
    assert lemma_a([[1]], [1], 0.9).verdict is Verdict.TIGHT
    assert lemma_a([[0]], [1], 0.5).code == ()
    assert walk(np.eye(2), [], 0.5).tolist() == [0, 0]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lemma_a([[1]], [1.1], 0.5), "norm at most 1"),
        (lambda: lemma_a([[1]], [1, 0], 0.5), "1 entries"),
        (lambda: lemma_a([[-1]], [1], 0.5), "positive semidefinite"),
        (lambda: lemma_a([[1]], [1], 0), "eps"),
        (lambda: lemma_a([[1]], [1], 0.00099), "limit is 1,000,000"),
        (lambda: lemma_a([[1]], [1], 0.5, B=0.999), "B must be at least"),
        (lambda: lemma_a([[0]], [1], 0.5, B=0), "B must be above"),
        (lambda: walk([[1]], [0], 0.5), "counted from 1"),
        (lambda: walk([[1]], [2], 0.5), "at most 1"),
        (lambda: walk([[1]], [-2], 0.5), "at least -1"),
        (lambda: walk([[1]], [0.5], 0.5), "whole number"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_b_is_the_largest_diagonal_entry_up_to_rounding():
    assert lemma_a(np.diag([1, 4]), [1, 0], 0.5).right == 16
    assert lemma_a([[1 + 1e-9]], [1], 0.5, B=1).right == 4
    assert lemma_a([[0]], [1], 0.5).right == 4  # B is then 1
