"""Lemmas 2 and B."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.linalg import hadamard, sqrtm

from kbook import Verdict
from kbook.covers import lemma2, lemma_b
from kbook.kernels import root


def features(seed):
    """Two nearby feature matrices, mostly of low rank, and a unit vector."""
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 13)
    A = rng.normal(size=(n, rng.integers(1, n + 1)))
    w = rng.normal(size=n)
    return A, A + 10 ** rng.uniform(-3, 0) * rng.normal(size=A.shape), w / np.linalg.norm(w)


def test_links_of_diagonal_matrices():
    result = lemma2(np.diag([9.0, 25, 1]), np.diag([0.0, 9, 1]), [0.4, 0.8, 0])
    assert result.f == pytest.approx([1.2, 4, 0])
    assert result.f_tilde == pytest.approx([0, 2.4, 0])
    assert result.links == pytest.approx([1.6, 2, 3, 4, 48**0.5])
    assert (result.left, result.right) == pytest.approx((1.6, 48**0.5))


def test_the_default_w_is_the_worst():
    K, L = np.array([[2.0, 1], [1, 3]]), np.array([[1.0, -0.5], [-0.5, 4]])
    angle = np.linspace(0, np.pi, 5000)
    worst = np.abs((sqrtm(K) - sqrtm(L)) @ [np.cos(angle), np.sin(angle)]).max()
    assert lemma2(K, L).left == pytest.approx(worst, rel=1e-6)
    assert lemma_b(K, L).f == pytest.approx(lemma2(K, L).f)


@given(st.integers(0, 10**6))
def test_each_link_is_at_most_the_next(seed):
    A, B, w = features(seed)
    for direction in (w, None):
        assert np.diff(lemma2(A @ A.T, B @ B.T, direction).links).min() >= -1e-7


@pytest.mark.parametrize("seed", range(20))
def test_the_best_witness_agrees_with_a_cone_solver(seed):
    A, B, w = features(seed)
    result = lemma_b(A @ A.T, B @ B.T, w)
    u = cp.Variable(B.shape[1])
    problem = cp.Problem(cp.Minimize(cp.norm_inf(result.f - B @ u)), [cp.norm(u) <= 1])
    assert result.left == pytest.approx(problem.solve(cp.CLARABEL), abs=1e-6)


@given(st.integers(0, 10**6), st.sampled_from([1e-40, 1.0, 1e40]))
def test_witness_and_certificate_are_feasible_and_meet(seed, unit):
    A, B, w = features(seed)
    K, L = unit**2 * A @ A.T, unit**2 * B @ B.T
    result = lemma_b(K, L, w)
    a = result.certificate
    assert np.linalg.norm(result.w_tilde) <= 1 + 1e-12
    assert np.abs(a).sum() <= 1 + 1e-12
    assert result.f / unit == pytest.approx(root(A @ A.T) @ w, abs=1e-7)
    assert result.f_tilde / unit == pytest.approx(root(B @ B.T) @ result.w_tilde, abs=1e-7)
    lower = a @ result.f / unit - np.linalg.norm(a @ B)
    assert (result.left / unit, result.lower / unit) == pytest.approx((lower, lower), abs=1e-7)
    assert result.right == np.abs(K - L).max() ** 0.5
    assert result
    assert result.left <= lemma2(K, L, w).left * (1 + 1e-9)


@pytest.mark.parametrize("n", [1, 4, 25])
def test_constant_against_zero(n):
    K, zero = np.full((n, n), 0.09), np.zeros((n, n))
    assert lemma_b(K, zero).verdict is Verdict.TIGHT
    assert lemma_b(K, zero).lower == pytest.approx(0.3)
    assert lemma2(K, zero).ratio == pytest.approx(n**-0.5)


@pytest.mark.parametrize("n", [4, 16, 64])
def test_the_same_w_can_exceed_lemma_b(n):
    U = hadamard(n) / n**0.5
    K, L = (np.eye(n) + U) / 2, (np.eye(n) - U) / 2
    best = lemma_b(K, L)
    assert lemma2(K, L).left == pytest.approx(1)
    assert (best.left, best.right) == pytest.approx((n**-0.5, n**-0.25))


@pytest.mark.parametrize("lemma", [lemma2, lemma_b])
@pytest.mark.parametrize("K", [np.zeros((3, 3)), np.ones((3, 3)), np.eye(3)])
def test_a_kernel_imitates_itself(lemma, K):
    result = lemma(K, K)
    assert (result.left, result.right, result.verdict) == (0, 0, Verdict.TIGHT)


@pytest.mark.parametrize("lemma", [lemma2, lemma_b])
@pytest.mark.parametrize(
    ("K", "w", "cause"),
    [
        ([[1, 2], [2, 1]], None, "positive semidefinite"),
        ([[1, 0.5], [0, 1]], None, "not symmetric"),
        ([[1, 0], [0, np.nan]], None, "NaN"),
        (np.ones((3, 2)), None, "features"),
        (np.eye(3), None, "share a sample"),
        (np.eye(2), [1, 1], "norm at most 1"),
        (np.eye(2), [1], "2 entries"),
    ],
)
def test_bad_input(lemma, K, w, cause):
    with pytest.raises(ValueError, match=cause):
        lemma(K, np.eye(2), w)


def test_a_search_that_is_too_large_is_refused():
    with pytest.raises(ValueError, match="limit is 1,000"):
        lemma_b(np.eye(1001), np.eye(1001))


@pytest.mark.parametrize("lemma", [lemma2, lemma_b])
def test_the_default_w_follows_the_first_of_the_longest_rows(lemma):
    assert lemma(np.diag([1, 9, 9]), np.diag([0, 1, 1])).f == pytest.approx([0, 3, 0])
    assert lemma(np.diag([4, 9, 16]), np.diag([4, 9, 16])).f == pytest.approx([2, 0, 0])
    assert lemma(np.diag([1, 9]), np.eye(2)).f == pytest.approx([0, 3])


@pytest.mark.parametrize("lemma", [lemma2, lemma_b])
@pytest.mark.parametrize("far", [1, 1e14, 1e40])
def test_a_long_feature_vector_elsewhere_does_not_blur_the_sides(lemma, far):
    result = lemma(np.diag([far, 1]), np.diag([far, 0.64]))
    assert (result.left, result.verdict.value) == (pytest.approx(0.2), "holds")


def test_the_middle_links_are_operator_norms():
    K = np.outer([3, 4], [3, 4])
    assert lemma2(K, np.zeros((2, 2))).links[2:4] == pytest.approx([5, 5])


@pytest.mark.parametrize("lemma", [lemma2, lemma_b])
@given(st.integers(0, 10**6), st.sampled_from([float, np.float32]), st.integers(-17, -5))
def test_kernels_that_differ_by_rounding_refute_nothing(lemma, seed, kind, power):
    A, B, _ = features(seed)
    near = A + 10.0**power * B
    assert lemma((A @ A.T).astype(kind), (near @ near.T).astype(kind))
