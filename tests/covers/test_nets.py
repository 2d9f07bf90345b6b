"""Nets and packings against brute force, and predictor nets against the whole ellipsoid."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.spatial.distance import cdist, pdist

from kbook.covers import net, packing, predictor_net
from kbook.covers.nets import _cover, _tile
from kbook.kernels import Gaussian, root

seeds = st.integers(0, 10**6)


def radius(A, centres):
    return cdist(A, centres, "chebyshev").min(axis=1).max()


def subsets(A):
    for size in range(1, len(A) + 1):
        yield from map(np.array, itertools.combinations(A, size))


@given(seeds, st.integers(1, 8), st.integers(1, 3), st.integers(0, 4))
def test_small_sets_match_brute_force_with_ties_and_repeats(seed, m, n, eps):
    A = np.random.default_rng(seed).integers(0, 7, (m, n))
    cover, apart = net(A, eps), packing(A, eps)
    assert cover.size == cover.lower == min(len(S) for S in subsets(A) if radius(A, S) <= eps)
    assert apart.size == max(len(S) for S in subsets(A) if (pdist(S, "chebyshev") > eps).all())
    for result in (cover, apart):
        assert result.exact
        assert result.eps == eps
        assert radius(A, result.centres) <= eps
        assert np.array_equal(A[result.indices], result.centres)


@given(seeds, st.integers(33, 150), st.integers(1, 4), st.floats(0.05, 0.6))
def test_greedy_results_are_valid_and_bracket_each_other(seed, m, n, eps):
    A = np.random.default_rng(seed).random((m, n))
    cover, apart = net(A, eps), packing(A, eps)
    assert (pdist(apart.centres, "chebyshev") > eps).all()
    for result in (cover, apart):
        assert radius(A, result.centres) <= eps + 1e-12
        assert np.array_equal(A[result.indices], result.centres)
        assert cover.lower <= result.size == len(result.centres)
    assert cover.exact == (cover.lower == cover.size)


def test_a_greedy_result_is_exact_only_with_a_certificate():
    line = np.arange(100)
    assert (net(line, 2).size, net(line, 2).exact) == (20, True)
    assert (packing(line, 4).size, packing(line, 4).exact) == (20, True)
    assert (net(line, 0.5).size, net(line, 0.5).lower, net(line, 0.5).exact) == (100, 50, False)
    assert (packing(line, 1).size, packing(line, 1).exact) == (50, False)
    for search, eps in ((net, 0.5), (packing, 1)):
        assert search(line[:32], eps).exact
        assert not search(line[:33], eps).exact


def test_balls_are_closed_despite_rounding():
    assert net([0.7, 0.8], 0.1).size == packing([0.7, 0.8], 0.1).size == 1
    assert net([0.7, 0.8 + 1e-9], 0.1).size == 2


@pytest.mark.parametrize("search", [net, packing])
@pytest.mark.parametrize(
    ("vectors", "eps", "cause"),
    [
        ([0, np.nan], 1, "NaN"),
        ([], 1, "empty"),
        (np.zeros((2, 2, 2)), 1, "shape"),
        ([0, 1], -1, "eps"),
        (np.zeros(20_001), 1, "limit is 20,000"),
    ],
)
def test_bad_vectors(search, vectors, eps, cause):
    with pytest.raises(ValueError, match=cause):
        search(vectors, eps)


@given(seeds, st.integers(1, 4), st.integers(1, 3), st.floats(0.25, 1.1), st.integers(-3, 3))
def test_predictor_net_lies_in_the_class_and_covers_it(seed, n, rank, eps, power):
    rng, scale = np.random.default_rng(seed), 10.0**power
    phi = rng.standard_normal((n, rank))
    phi *= scale / np.linalg.norm(phi, axis=1).max()
    cover = predictor_net(phi @ phi.T, eps * scale)
    weights = np.linalg.lstsq(phi, cover.centres.T)[0].T
    assert np.allclose(weights @ phi.T, cover.centres, atol=1e-7 * scale)
    assert np.allclose(cover.w @ root(phi @ phi.T), cover.centres, atol=1e-7 * scale)
    assert np.linalg.norm(weights, axis=1).max() <= 1 + 1e-7
    assert np.linalg.norm(cover.w, axis=1).max() <= 1 + 1e-12
    w = rng.standard_normal((3000, rank))
    w /= np.linalg.norm(w, axis=1, keepdims=True)
    w[:1000] *= rng.random((1000, 1))
    assert radius(w @ phi.T, cover.centres) <= eps * scale * (1 + 1e-9)
    assert 1 <= cover.lower <= cover.size == len(cover.centres)
    assert cover.exact == (cover.lower == cover.size)


@pytest.mark.parametrize("c", [-0.9, 0.0, 0.5, 0.99])
@pytest.mark.parametrize("eps", [0.1, 0.3, 0.72])
def test_no_hole_however_small_meets_the_ellipse(c, eps):
    """The squares' edges cut the plane into rectangles; each uncovered one misses the ellipse."""
    centres = predictor_net([[1, c], [c, 1]], eps).centres
    xs, ys = (np.unique(np.r_[v - eps, v + eps, -2, 2].round(11)) for v in centres.T)
    x0, y0 = (v.ravel() for v in np.meshgrid(xs[:-1], ys[:-1]))
    x1, y1 = (v.ravel() for v in np.meshgrid(xs[1:], ys[1:]))
    hole = cdist(np.c_[x0 + x1, y0 + y1] / 2, centres, "chebyshev").min(axis=1) > eps + 1e-10
    nearest = [(x, np.clip(c * x, y0, y1)) for x in (x0, x1)]
    nearest += [(np.clip(c * y, x0, x1), y) for y in (y0, y1)]
    nearest += [(np.clip(0, x0, x1), np.clip(0, y0, y1))]
    for x, y in nearest:
        assert ((x * x - 2 * c * x * y + y * y)[hole] >= (1 - c * c) * (1 - 1e-8)).all()


def test_a_coarse_grid_still_covers():
    w = np.random.default_rng(0).standard_normal((3000, 4))
    w /= np.linalg.norm(w, axis=1, keepdims=True)
    for K in (np.eye(4), Gaussian()([0, 1, 2, 3])):
        assert radius(w @ root(K), predictor_net(K, 0.4).centres) <= 0.4


@pytest.mark.parametrize(
    ("K", "eps", "size"),
    [
        (np.zeros((3, 3)), 0.1, 1),
        (4 * np.eye(40), 2, 1),
        (np.ones((5, 5)), 0.1, 10),
        ([[9, -3], [-3, 1]], 0.7, 5),
        (np.eye(2), 0.5, 4),
        (np.diag([1, 0.01]), 0.25, 4),
    ],
)
def test_known_covering_numbers(K, eps, size):
    cover = predictor_net(K, eps)
    assert (cover.size, cover.exact, cover.eps) == (size, True, eps)


def test_the_lower_bound_uses_the_volume():
    assert predictor_net(np.diag([4, 1]), 0.2).lower == math.ceil(2 * math.pi / 0.4**2)
    assert predictor_net(np.eye(3), 0.2).lower == math.ceil(4 / 3 * math.pi / 0.4**3)


@pytest.mark.parametrize(
    ("K", "eps", "cause"),
    [
        ([[1, 2], [2, 1]], 0.5, "positive semidefinite"),
        (np.eye(2), 0, "eps"),
        (np.eye(100), 0.5, "cells of the grid.*limit is 400,000"),
        (np.eye(4), 0.15, "cells that meet the ball"),
        ([[1]], 1e-300, "along one axis"),
    ],
)
def test_bad_predictor_nets(K, eps, cause):
    with pytest.raises(ValueError, match=cause):
        predictor_net(K, eps)


def test_the_lower_bound_uses_the_longest_axis_and_a_packing():
    assert predictor_net(np.diag([1, 1e-6]), 0.3).lower == 4
    assert predictor_net(np.diag([1, 1e-6]), 0.999).lower == 2
    assert 4 <= _cover(np.eye(2), 0.4)[1] <= 9


def test_a_tiling_is_used_only_if_it_is_shorter_and_inside():
    assert sorted(_tile(np.eye(2), 0.5, 5).tolist()) == [
        [x, y] for x in (-0.5, 0.5) for y in (-0.5, 0.5)
    ]
    assert _tile(np.eye(2), 0.5, 4) is None
    assert _tile(np.eye(2), 0.25, 99) is None  # (0.75, 0.75) is outside the disc
    assert len(_tile(np.eye(4), 0.5, 99)) == 16  # on the sphere
    sheared = np.array([[3.0, 0.0], [0.6, 0.8]])
    assert np.allclose(np.abs(_tile(sheared, 1.5, 99) @ sheared.T), [1.5, 0])
    assert _tile(np.ones((3, 2)), 0.5, 99) is None


@pytest.mark.parametrize(("rank", "eps"), [(2, 0.15), (3, 0.45), (4, 0.55)])
def test_each_cell_has_a_centre_in_the_ball_that_covers_it(monkeypatch, rank, eps):
    def keep_all(low, high, centres, eps):
        assert np.maximum(high - centres, centres - low).max() <= eps * (1 + 1e-12)
        return list(range(len(low)))

    monkeypatch.setattr("kbook.covers.nets._sweep", keep_all)
    monkeypatch.setattr("kbook.covers.nets._CELLS", 1)  # the coarsest grid strays the most
    for seed in range(5):
        features = np.linalg.qr(np.random.default_rng(seed).normal(size=(rank, rank)))[0]
        w, _ = _cover(features * 0.4 ** np.arange(rank), eps)
        assert np.linalg.norm(w, axis=1).max() <= 1 + 1e-12


def test_a_small_packing_is_largest_where_taking_the_first_point_would_block_two():
    result = packing([[0, 0], [0.5, 0.9], [0.5, -0.9]], 1)
    assert (sorted(result.indices), result.exact) == ([1, 2], True)
