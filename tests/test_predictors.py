"""Lemma 1 against explicit features, and the three losses at their ties."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kbook import Verdict
from kbook.kernels import Gaussian
from kbook.predictors import error, hinge, lemma1, margin_error


@given(st.integers(0, 10**6), st.integers(1, 8), st.integers(1, 8), st.integers(-6, 6))
def test_lemma1_there_and_back_against_explicit_features(seed, n, dimension, power):
    rng, scale = np.random.default_rng(seed), 10.0**power
    phi = scale * rng.standard_normal((n, dimension))
    K, w = phi @ phi.T, rng.standard_normal(n)
    w /= np.linalg.norm(w)
    there = lemma1(K, w=w)
    weights = phi.T @ there.alpha
    assert np.allclose(phi @ weights / scale, there.f / scale)
    assert there.norm == pytest.approx(np.linalg.norm(weights))
    assert there.norm <= 1 + 1e-9
    assert there.rank == min(n, dimension)
    back = lemma1(K, alpha=there.alpha * (1 - 1e-7))
    assert np.allclose(back.w, phi @ np.linalg.pinv(phi) @ w, atol=1e-6)
    assert there.verdict is back.verdict is Verdict.HOLDS


def test_lemma1_in_closed_form():
    result = lemma1(np.diag([4, 9, 0]), w=[0.6, 0.3, 0.5])
    assert np.allclose([result.f, result.alpha], [[1.2, 0.9, 0], [0.3, 0.1, 0]])
    assert lemma1(np.zeros((2, 2)), w=[1, 0]).rank == 0


def test_lemma1_on_a_nearly_singular_matrix():
    w = np.random.default_rng(0).standard_normal(60)
    K = Gaussian()(np.linspace(0, 1, 60))
    result = lemma1(K, w=w / np.linalg.norm(w))
    assert result.verdict is Verdict.HOLDS
    assert 0 < result.left == np.abs(K @ result.alpha - result.f).max() < 1e-6


def test_a_long_predictor_breaks_the_hypothesis():
    assert lemma1([[4]], alpha=[0.5]).verdict is Verdict.HOLDS
    assert lemma1([[4]], alpha=[0.501]).verdict is Verdict.BROKEN
    assert lemma1([[4]], w=[1 + 1e-9]).verdict is Verdict.HOLDS
    assert lemma1([[4]], w=[1.001]).verdict is Verdict.BROKEN


def test_losses_at_their_ties():
    f, y = [0.5, -0.25, 0, 1, -2, 0.75, 0.5, 0], [1, -1, 1, -1, -1, 1, 1, -1]
    assert error(f, y) == 3 / 8
    assert margin_error(f, y, 0.5) == 4 / 8
    assert hinge(f, y, 0.5) == (0.25 + 0.5 + 1.5 + 0.5) / 8


@given(st.lists(st.floats(-2, 2), min_size=1, max_size=20), st.floats(0.01, 2))
def test_the_hinge_loss_is_the_area_under_the_margin_error(f, gamma):
    y, levels = np.ones(len(f)), gamma * (np.arange(100) + 0.5) / 100
    area = gamma * np.mean([margin_error(f, y, level) for level in levels])
    assert hinge(np.maximum(f, 0), y, gamma) == pytest.approx(area, abs=gamma / 100)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lemma1([[1]]), "neither"),
        (lambda: lemma1([[1]], w=[1], alpha=[1]), "both"),
        (lambda: lemma1([[1]], w=[1, 0]), "w must have 1"),
        (lambda: lemma1([[1]], alpha=[np.nan]), "alpha holds NaN"),
        (lambda: lemma1([[1, 2], [2, 1]], w=[1, 0]), "positive semidefinite"),
        (lambda: error([1, 2], [0, 1]), r"2 \* y - 1"),
        (lambda: error([1, 2], [1]), "y must have 2"),
        (lambda: error([np.inf], [1]), "f holds NaN"),
        (lambda: hinge([1], [1], 0), "gamma"),
        (lambda: margin_error([1], [1], 0), "gamma"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
