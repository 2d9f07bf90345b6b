"""Nets of kernels, and the construction of Theorem 1."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.linalg import sqrtm

from kbook import covers
from kbook.covers import convex_net, kernel_net, scale_net, theorem1, walk
from kbook.families import Parametric

PAIR = [np.eye(2), np.ones((2, 2))]
seeds = st.integers(0, 10**6)


def random_grams(rng, k, n, rank=2):
    A = rng.normal(size=(k, n, rank))
    A /= np.linalg.norm(A, axis=2, keepdims=True)
    return A @ A.transpose(0, 2, 1)


def radius(family, members):
    gaps = np.abs(family[:, None] - members)
    return gaps.reshape(*gaps.shape[:2], -1).max(axis=2).min(axis=1).max()


@given(seeds, st.floats(0.2, 1.8))
def test_kernel_net_is_a_smallest_net(seed, eps):
    grams = random_grams(np.random.default_rng(seed), 7, 3)
    found = kernel_net(grams, eps)
    assert found.exact
    assert np.array_equal(found.centres, grams[found.indices])
    assert radius(grams, found.centres) <= eps
    if found.size > 1:
        fewer = itertools.combinations(grams, found.size - 1)
        assert all(radius(grams, np.array(members)) > eps for members in fewer)


def test_kernel_net_sees_the_diagonal():
    assert kernel_net([np.eye(2), np.diag([1, 2])], 0.9).size == 2


@given(seeds, st.integers(1, 4), st.floats(0.2, 1))
def test_convex_net_covers(seed, k, eps):
    rng = np.random.default_rng(seed)
    grams = random_grams(rng, k, 3)
    found = convex_net(grams, eps)
    assert found.size == len(np.unique(found.parameters, axis=0))
    assert found.size <= math.comb(math.ceil(k / (2 * eps)) + k - 1, k - 1)
    assert found.exact == (k == 1)
    assert found.parameters.min() >= 0
    assert found.parameters.sum(axis=1) == pytest.approx(1)
    family = np.tensordot(rng.dirichlet(np.ones(k), 100), grams, axes=1)
    assert radius(family, np.tensordot(found.parameters, grams, axes=1)) <= eps


@pytest.mark.parametrize(("k", "eps", "size"), [(2, 0.25, 3), (2, 0.24, 4), (3, 0.23, 10)])
def test_convex_net_has_the_size_of_its_grid(k, eps, size):
    assert convex_net([np.diag(row) for row in np.eye(k)], eps).size == size


def test_equal_base_kernels_are_covered():
    assert convex_net([np.eye(2)] * 2, 1e-3).parameters.tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("eps", [2, 1, 0.5, 0.49, 0.25, 0.2, 0.1, 0.07, 0.001])
def test_scales_on_one_pair_cover_the_unit_interval(eps):
    found = scale_net([[0, 0], [3, 4]], eps)
    assert (found.size, found.exact, found.eps) == (math.ceil(1 / (2 * eps)), True, eps)


@pytest.mark.parametrize(("seed", "eps"), list(enumerate(np.linspace(0.05, 0.6, 12))))
def test_scale_net_covers_and_no_net_is_smaller(seed, eps):
    X = np.random.default_rng(seed).normal(size=(4, 2))
    squared = ((X[:, None] - X) ** 2).sum(axis=2).ravel()
    found = scale_net(X, eps)
    family = np.exp(-np.outer([0, *np.geomspace(1e-4, 1e7, 20_000)], squared))
    assert radius(family[::20], np.exp(-np.outer(found.parameters, squared))) <= eps + 1e-9
    # One ball must hold the first member left. Here it may reach a grid step too far each way.
    balls, start = 0, 0
    while start < len(family):
        for _ in range(2):
            if start < len(family):
                start += int((np.abs(family[start:] - family[start]).max(axis=1) <= eps).sum())
        balls += 1
    assert balls <= found.size <= balls + 1


def test_the_sample_is_its_list_of_pairs():
    x = np.array([0, 0.1, 1, 5])
    on_pairs = scale_net(np.repeat(x, 4), 0.1, partners=np.tile(x, 4))
    assert on_pairs.parameters == pytest.approx(scale_net(x, 0.1).parameters)
    assert scale_net(x, 0.1, partners=x + 2).size == 5


def test_distances_far_apart_each_need_their_own_members():
    # Three values fall in turn. A ball spans 2 eps of a fall, and 3 eps where two falls meet.
    assert scale_net([0, 1e-9, 1, 1e9], 0.1001).size == 2 + round((3 - 2 * 0.3) / 0.2)


def test_repeated_points_change_nothing():
    X = np.random.default_rng(0).normal(size=(5, 7))
    assert scale_net(np.r_[X, X], 0.1).size == scale_net(X, 0.1).size
    assert scale_net([3, 3], 0.1).parameters.tolist() == [0]


def test_theorem1_by_hand():
    result = theorem1(4 * np.array(PAIR), [0.3, 0.7], [0.6, 0.8], 2, split=0.25)
    assert (result.eps_kernel, result.eps_predictor, result.m) == (0.125, 1.5, 16)
    assert result.weights_tilde.tolist() == [5 / 16, 11 / 16]
    assert (result.log_kernels, result.log_predictors) == pytest.approx(np.log([17, 5]))
    f, f_tilde = (2 * sqrtm([[1, t], [t, 1]]) @ [0.6, 0.8] for t in (0.7, 11 / 16))
    g = 1.5 * np.array([11 / 16, 1])  # one step, towards the second point
    assert result.legs == pytest.approx([np.abs(f - f_tilde).max(), np.abs(f_tilde - g).max()])
    assert (result.left, result.right) == pytest.approx((np.abs(f - g).max(), 2))


@given(seeds, st.integers(1, 3), st.integers(1, 30), st.floats(0.1, 1.5), st.floats(0.1, 0.9))
def test_theorem1_keeps_each_leg_within_its_share(seed, k, n, eps, split):
    rng = np.random.default_rng(seed)
    grams, weights, w = random_grams(rng, k, n), rng.dirichlet(np.ones(k)), rng.normal(size=n)
    result = theorem1(grams, weights, w / np.linalg.norm(w), eps, split=split)
    K, K_tilde = np.tensordot([weights, result.weights_tilde], grams, axes=1)
    assert np.abs(K - K_tilde).max() <= (split * eps) ** 2 / n
    assert np.all(result.legs <= [split * eps, (1 - split) * eps])
    g = walk(K_tilde, result.second.code, (1 - split) * eps, B=1)
    assert np.abs(result.first.f - g).max() == pytest.approx(result.left, abs=1e-6)
    assert result


@given(seeds)
def test_theorem1_rounds_to_the_nearest_member_of_convex_net(seed):
    rng = np.random.default_rng(seed)
    grams, weights = random_grams(rng, 4, 2), rng.dirichlet(np.ones(4))
    result = theorem1(grams, weights, [1, 0], 1.2)
    grid = convex_net(grams, result.eps_kernel)
    nearest = np.abs(grid.parameters - weights).sum(axis=1).argmin()
    assert result.weights_tilde == pytest.approx(grid.parameters[nearest])
    assert result.log_kernels == pytest.approx(math.log(grid.size))


def test_theorem1_with_the_zero_kernel():
    result = theorem1(np.zeros((1, 2, 2)), [1], [1, 0], 0.5)
    assert (result.left, result.eps_predictor) == (0, 0.25)
    assert result.log_predictors == pytest.approx(16 * math.log(5))  # B is then 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kernel_net(np.eye(2), 0.1), "shape"),
        (lambda: kernel_net([[[1, 2], [2, 1]]], 0.1), "positive semidefinite"),
        (lambda: kernel_net(PAIR, -1), "eps"),
        (lambda: convex_net(PAIR, 0), "eps must be above"),
        (lambda: convex_net(PAIR, 1e-7), "limit is 3,000,000"),
        (lambda: convex_net(PAIR, 1e-300), "limit is 1,000,000,000,000;"),
        (lambda: scale_net([0, np.nan], 0.1), "NaN"),
        (lambda: scale_net(range(2001), 0.1), "limit is 2,000"),
        (lambda: scale_net(np.sqrt(range(500)), 1e-4), "work.*limit is 1,000,000,000;"),
        (lambda: scale_net([0, 1], 0), "eps must be above"),
        (lambda: scale_net([0, 1], 1e-6), "be 500,002, and the limit is 100,000;"),
        (lambda: scale_net([0, 1e200], 0.1), "rescale"),
        (lambda: scale_net([0, 1.1e50], 0.1), "rescale"),
        (lambda: scale_net([0, 1e-60], 0.1), "rescale"),
        (lambda: scale_net([0, 1], 0.1, partners=[1]), "partners"),
        (lambda: theorem1(PAIR, [0.5, 0.6], [1, 0], 0.5), "sum to 1"),
        (lambda: theorem1(PAIR, [1.5, -0.5], [1, 0], 0.5), "at least 0"),
        (lambda: theorem1(PAIR, [1], [1, 0], 0.5), "weights"),
        (lambda: theorem1(PAIR, [1, 0], [1, 1], 0.5), "norm"),
        (lambda: theorem1(PAIR, [1, 0], [1, 0], 0), "eps must be above 0"),
        (lambda: theorem1(PAIR, [1, 0], [1, 0], 1e150), "eps must be below"),
        (lambda: theorem1(PAIR, [1, 0], [1, 0], 1e-4), "limit"),
        (lambda: theorem1(PAIR, [1, 0], [1, 0], 1e-200), "limit"),
        (lambda: theorem1(PAIR, [1, 0], [1, 0], 0.5, split=0), "split"),
        (lambda: theorem1(PAIR, [1, 0], [1, 0], 0.5, split=1), "split"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_the_grid_of_a_lipschitz_family_has_the_centres_of_its_cells():
    def waves(**declared):
        return Parametric(lambda t, X, Z: np.cos(t * (X - Z.T)), [(1, 4)], B=1, **declared)

    net = covers.grid_net(waves(lipschitz=1), 0.5)
    assert net.parameters.ravel().tolist() == [1.5, 2.5, 3.5] and not net.exact
    assert covers.grid_net(waves(lipschitz=1), 1.5).exact
    for family, eps, name in [(waves(), 1, "family"), (waves(lipschitz=1), 0, "eps")]:
        with pytest.raises(ValueError, match=f"^{name} "):
            covers.grid_net(family, eps)


@given(seeds, st.sampled_from([float, np.float32]), st.sampled_from([1e-15, 1.0, 1e15]))
def test_theorem1_on_singular_kernels_in_any_precision_and_unit(seed, kind, unit):
    rng = np.random.default_rng(seed)
    grams = (unit**2 * random_grams(rng, 2, 8)).astype(kind)
    result = theorem1(grams, rng.dirichlet([1, 1]), np.full(8, 0.35), 0.4 * unit)
    assert result.verdict == "holds" and result.first and result.second
    assert np.all(result.legs <= 0.2 * unit)
