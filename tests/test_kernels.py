"""Kernels against their formulas, one pair of points at a time, and Definition 1."""

import math

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.linalg import sqrtm
from scipy.spatial.distance import cdist

from kbook import Verdict
from kbook.kernels import (
    Delta,
    Gaussian,
    Linear,
    Polynomial,
    Sigmoid,
    definition1,
    distance,
    grams,
    root,
    squared_distances,
)

X = np.random.default_rng(0).standard_normal((5, 2))
Z = np.array([X[1], [X[0, 0], 7.0], [0.5, -1.0]])
A = np.array([[2.0, -1.0], [-1.0, 0.5]])
FORMULAS = [
    (Linear(), lambda x, z: x @ z),
    (Linear(columns=[1]), lambda x, z: x[1] * z[1]),
    (Polynomial(), lambda x, z: (x @ z + 1) ** 2),
    (Polynomial(3, 0), lambda x, z: (x @ z) ** 3),
    (Polynomial(0), lambda x, z: 1),
    (Polynomial(4, 2, True), lambda x, z: (x @ z + 2) ** 4 / ((x @ x + 2) * (z @ z + 2)) ** 2),
    (Polynomial(2, 0.5, True), lambda x, z: (x @ z + 0.5) ** 2 / (x @ x + 0.5) / (z @ z + 0.5)),
    (Gaussian(), lambda x, z: math.exp(-(x - z) @ (x - z))),
    (Gaussian(0.3, columns=[0]), lambda x, z: math.exp(-0.3 * (x[0] - z[0]) ** 2)),
    (Gaussian([0, 0.2]), lambda x, z: math.exp(-0.2 * (x[1] - z[1]) ** 2)),
    (Gaussian(A), lambda x, z: math.exp(-(x - z) @ A @ (x - z))),
    (Delta(), lambda x, z: list(x) == list(z)),
    (Sigmoid(), lambda x, z: math.tanh(x @ z)),
    (Sigmoid(0.5, -2), lambda x, z: math.tanh(x @ z / 2 - 2)),
]


@pytest.mark.parametrize(("kernel", "formula"), FORMULAS)
def test_each_kernel_is_its_formula(kernel, formula):
    assert np.allclose(kernel(X), [[formula(x, z) for z in X] for x in X])
    assert np.allclose(kernel(X, Z), [[formula(x, z) for z in Z] for x in X])
    expected = Verdict.BROKEN if isinstance(kernel, Sigmoid) else Verdict.HOLDS
    assert definition1(kernel(X)).verdict is expected


def test_grams_stacks_in_order():
    assert np.allclose(grams([Linear(), Delta()], X), [X @ X.T, np.eye(5)])
    assert np.allclose(grams([Linear()], X, Z), [X @ Z.T])


def test_distances_survive_a_far_origin():
    far = X + 1e8
    D = squared_distances(far)
    assert np.allclose(D, cdist(far, far, "sqeuclidean"), rtol=1e-9)
    assert np.array_equal(D, D.T)
    assert not D.diagonal().any()
    assert np.allclose(squared_distances(X, Z), cdist(X, Z, "sqeuclidean"))
    many = np.random.default_rng(1).standard_normal((50, 7))
    assert squared_distances(many, many.copy()).min() >= 0


@given(st.integers(0, 10**6), st.integers(1, 7), st.integers(1, 7), st.integers(-8, 8))
def test_roots_and_features_at_any_rank_and_scale(seed, n, dimension, power):
    phi, scale = np.random.default_rng(seed).standard_normal((n, dimension)), 10.0**power
    K = phi @ phi.T
    U, singular, _ = np.linalg.svd(phi, full_matrices=False)
    assert np.allclose(root(K * scale**2) / scale, U * singular @ U.T)
    result = definition1(K * scale**2)
    assert result.verdict is Verdict.HOLDS
    assert np.allclose(result.features @ result.features.T / scale**2, K)
    assert np.allclose(result.eigenvalues[result.eigenvalues != 0] / scale**2, singular**2)


def test_root_agrees_with_scipy():
    assert np.allclose(root(Gaussian()(X)), sqrtm(Gaussian()(X)))


def test_an_indefinite_matrix_has_no_features():
    result = definition1([[1, 2], [2, 1]])
    assert result.verdict is Verdict.BROKEN
    assert not result
    assert result.left == pytest.approx(0.5)
    assert definition1(np.diag([1, -2])).left == 2
    assert np.allclose(result.eigenvalues, [3, -1])
    assert np.allclose(result.eigenvectors * math.sqrt(2), [[1, 1], [1, -1]])


def test_rounding_is_told_from_a_negative_eigenvalue():
    def with_eigenvalue(least):
        return np.array([[1, 1 - least], [1 - least, 1]])

    assert definition1(with_eigenvalue(-1.9e-9)).verdict is Verdict.HOLDS
    assert definition1(with_eigenvalue(-2.1e-9)).verdict is Verdict.BROKEN
    assert root(with_eigenvalue(-1e-9)) == pytest.approx(np.full((2, 2), 0.5**0.5))


def test_distance_is_the_largest_entry_in_either_order():
    K, other = np.eye(2), [[1.25, -0.5], [-0.5, 1]]
    assert distance(K, other) == distance(other, K) == 0.5


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Linear()([[1, np.nan]]), "X holds NaN"),
        (lambda: Linear()(X, [np.inf]), "Z holds NaN"),
        (lambda: Linear()(X, [[1, 2, 3]]), "must agree"),
        (lambda: Linear()([1e200, 1]), "overflows"),
        (lambda: Linear()(np.zeros(22_361)), "limit is 500,000,000"),
        (lambda: Linear(columns=[2])(X), "column must be at most 1"),
        (lambda: Polynomial(1.5), "degree"),
        (lambda: Polynomial(2, -1), "offset"),
        (lambda: Polynomial(2, 0, normalised=True), "offset must be above"),
        (lambda: Gaussian([1, -0.1]), "must not be negative"),
        (lambda: Gaussian(-0.1), "must not be negative"),
        (lambda: Gaussian([[1, 2], [2, 1]]), "positive semidefinite"),
        (lambda: Gaussian([1, 2, 3])(X), "3 coordinates"),
        (lambda: Sigmoid(np.nan), "slope"),
        (lambda: Sigmoid(1, np.inf), "offset"),
        (lambda: grams([], X), "empty"),
        (lambda: grams([Linear()] * 501, np.zeros(1000)), "stack's entries"),
        (lambda: root(X), "apply a kernel first"),
        (lambda: root(np.diag([1, -3e-9])), "positive semidefinite"),
        (lambda: definition1([[1, 0], [1, 1]]), "not symmetric"),
        (lambda: distance(np.eye(2), np.eye(3)), "share a sample"),
        (lambda: distance(np.eye(2), -np.eye(2)), "K_tilde is not positive"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(("first", "sign"), [(0.9, 1), (0.5, 1), (0.499, -1), (0.1, -1)])
def test_an_eigenvectors_first_entry_of_half_the_largest_is_positive(first, sign):
    v = np.array([first, -1, 0.9, 0.9])
    K = np.outer(v, v) + 0.1 * np.outer([1, first, 0, 0], [1, first, 0, 0])
    assert definition1(K).eigenvectors[:, 0] == pytest.approx(sign * v / np.linalg.norm(v))


def test_every_eigenvector_follows_that_rule():
    for v in definition1(Gaussian()(np.r_[X, -X / 2])).eigenvectors.T:
        assert next(x for x in v if abs(x) >= abs(v).max() / 2) > 0


def test_rounding_noise_is_four_units_in_the_last_place_for_each_point():
    unit = 2 * np.finfo(float).eps
    for units, kept in [(6, False), (10, True)]:  # the largest eigenvalue is 2
        entry = 1 - units * unit
        assert (definition1([[1, entry], [entry, 1]]).eigenvalues[1] > 0) == kept


def test_the_edges_of_the_parameters_are_allowed():
    assert Gaussian(0)([0], [5]).item() == Polynomial(1, 0)([1]).item() == 1
    assert Polynomial(1, 1e-9, normalised=True)([2]).item() == pytest.approx(1)


def test_one_outlier_spoils_no_other_distance():
    near, far = np.r_[X, -X, [[0, 0]]], np.r_[X, [[1e9, 0]]]
    opposite = np.r_[near, [[1e9, 0], [-1e9, 0]]] + 0.1  # its mean is among the near points
    for P, Q in [(far, far), (far, X), (X, far), (opposite, opposite)]:
        assert np.allclose(squared_distances(P, Q), cdist(P, Q, "sqeuclidean"), rtol=1e-9)
