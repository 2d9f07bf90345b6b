import itertools

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kbook import Verdict
from kbook.rademacher import _cells, average, clipping


def sphere(dimension):
    """A fine grid on the unit circle or sphere."""
    if dimension == 2:
        angle = np.linspace(0, 2 * np.pi, 4000)
        return np.c_[np.cos(angle), np.sin(angle)]
    a, b = (t.ravel() for t in np.meshgrid(*[np.linspace(0, 2 * np.pi, 300)] * 2))
    return np.c_[np.cos(a) * np.cos(b), np.cos(a) * np.sin(b), np.sin(a)]


def brute_force(family, gamma, radii=(1,)):
    n = len(family[0])
    signs = np.array(list(itertools.product([-1, 1], repeat=n)))
    values = [
        (np.clip(r * sphere(phi.shape[1]) @ phi.T, -gamma, gamma) @ signs.T).max(axis=0)
        for phi in family
        for r in radii
    ]
    return np.max(values, axis=0).mean() / n


@pytest.mark.parametrize("gamma", [0.2, 0.5, 0.7, 1.0, 3.0])
def test_cells_agree_with_a_grid_over_the_weights(gamma):
    family = [
        np.array([[0, 0, 0], [1, 0, 0], [-1, 0, 0], [0, 0.5, 0], [0, 0, 2]]),
        np.array([[1, 0], [0, 0.7], [1, 0], [0, -0.7], [1, 0]]),
    ]
    result = clipping([phi @ phi.T for phi in family], gamma)
    assert result.supremum == "exact"
    assert result.upper == result.left
    assert (result.verdict is Verdict.TIGHT) == (gamma >= 2)
    assert -1e-12 <= result.left - brute_force(family, gamma) < 2e-3


@pytest.mark.parametrize(("gamma", "expected"), [(0.25, 0.25), (2.0, 1.5)])
def test_the_delta_kernel(gamma, expected):
    assert clipping([9 * np.eye(4)], gamma).left == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_is_a_close_lower_bound(seed):
    phi = np.random.default_rng(seed).normal(size=(5, 2))
    result = clipping([phi @ phi.T], 0.5)
    truth = brute_force([phi], 0.5, np.linspace(0, 1, 21))
    assert result.supremum == "lower bound"
    assert 0.9 * truth < result.left < truth + 1e-3
    assert truth <= result.upper <= min(0.5, result.right)


@given(st.integers(1, 5), st.floats(0.05, 3), st.integers(0, 999))
def test_the_witnesses_and_the_unclipped_side(n, gamma, seed):
    phi = np.random.default_rng(seed).normal(size=(2, n, 3))
    grams = phi @ phi.transpose(0, 2, 1)
    result = clipping(grams, gamma, draws=6, seed=seed)
    assert result
    assert result.right == pytest.approx(average(grams, draws=6, seed=seed).value)
    best = np.linalg.norm(result.signs @ phi, axis=1).max()
    assert result.signs @ result.f == pytest.approx(best)
    assert np.abs(result.f_clipped).max() <= gamma


def test_a_kernel_too_small_to_clip_is_exact():
    result = clipping([[[4, 1], [1, 4]]], 2.0)
    assert (result.supremum, result.verdict) == ("exact", Verdict.TIGHT)
    assert clipping([[[4, 1], [1, 4]]], 1.99).supremum == "lower bound"


def test_the_zero_kernel():
    result = clipping([np.zeros((3, 3))], 1.0)
    assert (result.left, result.right, result.f.tolist()) == (0, 0, [0, 0, 0])


def test_the_standard_error_scales_with_the_clip():
    K = [np.ones((9, 9))]
    expected = 0.25 * average(K, draws=40).standard_error
    assert clipping(K, 0.25, draws=40).standard_error == pytest.approx(expected)


@pytest.mark.parametrize("gamma", [0, -1, np.nan, "1"])
def test_a_bad_margin(gamma):
    with pytest.raises(ValueError, match="gamma"):
        clipping([np.eye(2)], gamma)


def test_a_long_search_is_refused():
    with pytest.raises(ValueError, match="the work"):
        clipping([np.eye(100) + 1], 0.1, draws=10**5)


def test_cells_are_found_exactly_when_features_are_equal_opposite_or_orthogonal():
    vectors = [(0, 0), (1, 0), (-1, 0), (0, 0.5), (1, 0.5), (2, 0)]
    for phi in map(np.array, itertools.product(vectors, repeat=3)):
        pairs = itertools.combinations(phi, 2)
        cells = _cells(phi @ phi.T)
        if all(u @ v == 0 or (u == v).all() or (u == -v).all() for u, v in pairs):
            assert np.allclose(cells @ cells.T, phi @ phi.T)
        else:
            assert cells is None


def test_a_zero_diagonal_beside_rounding_is_no_cell():
    assert _cells(np.array([[0, 1e-12, 0], [1e-12, 1, 0], [0, 0, 1]])) is None


def test_cells_of_very_different_heights():
    assert clipping([np.diag([1e200, 1e-200])], 1e99).left == pytest.approx(0.5e99)
    assert clipping([np.diag([1e200, 1e-200])], 1e101).left == pytest.approx(0.5e100)
    assert clipping([1e200 * np.eye(4)], 1e101).left == pytest.approx(0.5e100)


def test_the_clipped_witness_is_for_the_signs_shown():
    result = clipping([9 * np.eye(3)], 0.5)
    assert result.f_clipped == pytest.approx(0.5 * result.signs)
