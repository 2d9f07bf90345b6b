"""Chapter 9's ceilings and its lower bound, against brute force and closed forms."""

import itertools
import math
from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from kbook import Verdict
from kbook.rademacher import (
    chaos_average,
    clipped_average,
    convex_average,
    khintchine,
    linear_average,
    sum_witness,
)


def signs(n):
    return np.array(list(itertools.product([-1.0, 1.0], repeat=n)))


def forms(stack):
    return np.array([[s @ K @ s for K in stack] for s in signs(stack.shape[1])]).clip(min=0)


def family(seed, k=4, n=6, rank=2):
    phi = np.random.default_rng(seed).normal(size=(k, n, rank))
    return phi @ phi.transpose(0, 2, 1)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 10**6),
    k=st.integers(1, 20),
    n=st.integers(1, 8),
    rank=st.integers(1, 3),
    q=st.floats(1, 9),
    flat=st.booleans(),
)
def test_no_family_passes_a_ceiling(seed, k, n, rank, q, flat):
    stack = np.sign(family(seed, k, n, 1)) if flat else family(seed, k, n, rank)
    assert khintchine(stack[0], k)
    assert convex_average(stack, q)
    assert linear_average(stack)
    assert chaos_average(stack)
    assert clipped_average(stack[:4], 1 / q)


@pytest.mark.parametrize(("r", "odd"), [(1, 1), (2, 3), (4, 105)])
def test_khintchine(r, odd):
    stack = family(0)
    result = khintchine(stack[0], r)
    assert result.left == pytest.approx(np.mean((forms(stack)[:, 0] / np.trace(stack[0])) ** r))
    assert result.right == odd
    assert (result.verdict is Verdict.TIGHT) == (r == 1)


def test_khintchine_on_a_walk_longer_than_one_batch():
    assert khintchine(np.ones((14, 14)), 2).left == pytest.approx(3 - 2 / 14)


@pytest.mark.parametrize(("q", "p"), [(1, math.inf), (1.5, 3), (2, 2), (3, 1.5)])
def test_convex_average(q, p):
    stack = family(1, k=12)
    traces, result = np.trace(stack, axis1=1, axis2=2), convex_average(stack, q)
    assert result.left == pytest.approx(np.sqrt(np.linalg.norm(forms(stack), p, axis=1)).mean() / 6)
    least = min(
        odd ** (1 / r) * 12 ** max(0, 1 / p - 1 / r) * np.linalg.norm(traces, r)
        for r, odd in [(1, 1), (2, 3), (3, 15), (4, 105)]
    )
    assert result.right == pytest.approx(math.sqrt(least) / 6)


def test_a_norm_near_one_and_zero_kernels_do_not_overflow():
    stack = 1e100 * family(2)
    assert convex_average(stack, 1 + 1e-9).left == pytest.approx(convex_average(stack).left)
    for ceiling in (convex_average, linear_average, chaos_average):
        assert ceiling(np.zeros((2, 3, 3))).right == 0


def test_linear_average_counts_the_dimensions_off_the_diagonal():
    base = family(3, k=3)
    stack = np.array([*base, base[0] + base[1], base[2] + np.eye(6)])
    result, B = linear_average(stack), max(K.diagonal().max() for K in stack)
    assert result.left == pytest.approx(np.sqrt(forms(stack).max(axis=1)).mean() / 6)
    assert result.right == pytest.approx(math.sqrt(B * (1 + math.sqrt(6)) / 6))
    assert linear_average([[[4.0]]]).verdict is Verdict.TIGHT


def test_the_linear_ceiling_covers_every_bounded_kernel_of_the_span():
    base = family(4, k=3, n=4, rank=4)
    base /= base.max()
    weights, direction = cp.Variable(3), cp.Parameter(3)
    K = sum(weights[j] * base[j] for j in range(3))
    problem = cp.Problem(cp.Maximize(direction @ weights), [K >> 0, cp.diag(K) <= 1])
    best = []
    for direction.value in forms(base)[:8]:
        best.append(math.sqrt(problem.solve()) / 4)
    result = linear_average(base)
    assert result.left < np.mean(best) < result.right


def test_chaos_average():
    stack, L = family(5), math.log(4)
    T, F, rho = (max(np.linalg.norm(K, kind) for K in stack) for kind in ("nuc", "fro", 2))
    result = chaos_average(stack)
    assert result.left == pytest.approx(np.sqrt(forms(stack).max(axis=1)).mean() / 6)
    assert (6 * result.right) ** 2 == pytest.approx(T + 2 * F * math.sqrt(L) + 2 * rho * L)
    assert forms(stack).max(axis=1).mean() < (6 * result.right) ** 2


def test_clipped_average_of_sign_kernels():
    h = signs(6)[[3, 17, 22]]
    result = clipped_average(4 * h[:, :, None] * h[:, None, :], 0.3)
    assert result.left == pytest.approx(0.3 * np.abs(signs(6) @ h.T).max(axis=1).mean() / 6)
    assert result.right == pytest.approx((2 + 0.3 * math.sqrt(2 * math.log(3))) / math.sqrt(6))
    assert "lower bound" in clipped_average(family(6), 0.1).left_name


def test_a_sampled_average_reports_its_signs_and_its_error():
    stack = family(7)
    exact, sampled = convex_average(stack), convex_average(stack, draws=100, seed=3)
    assert exact.standard_error == 0
    assert 0 < abs(sampled.left - exact.left) < 4 * sampled.standard_error
    assert np.allclose(sampled.forms, [[s @ K @ s for K in stack] for s in sampled.signs])
    assert sampled.left == pytest.approx(np.sqrt(sampled.forms.max(axis=1)).mean() / 6)


def test_noise_above_a_ceiling_is_not_a_failure_and_noise_below_is_not_tight():
    results = [convex_average([np.eye(6) + 0.01], draws=100, seed=seed) for seed in range(20)]
    assert {(result.left > result.right, result.verdict) for result in results} == {
        (True, Verdict.SAMPLING),
        (False, Verdict.HOLDS),
    }
    over = next(result for result in results if result.left > result.right)
    for errors, verdict in [(4.9, Verdict.SAMPLING), (5.1, Verdict.FAILS)]:
        assert replace(over, left=over.right + errors * over.standard_error).verdict is verdict


@pytest.mark.parametrize(
    ("d", "gamma", "B", "cells"), [(0, 0.5, 1, 4), (3, 1, 2.5, 2), (4, 2, 4, 1)]
)
def test_the_sum_witness_fits_every_labelling_and_no_more(d, gamma, B, cells):
    seen = set()
    for y in signs(d + cells):
        result = sum_witness(y, d, gamma, B)
        assert result and not result.broken
        assert result.left == pytest.approx(gamma * math.sqrt(cells / B))
        assert np.array_equal(result.f, gamma * y)
        assert np.all(result.K.diagonal() == B)
        assert np.linalg.eigvalsh(result.K - np.outer(result.f, result.f))[0] > -1e-9
        seen.add(result.K.tobytes())
    assert len(seen) == 2**d
    over = sum_witness(np.ones(d + cells + 1), d, gamma, B)
    assert not over and over.verdict is Verdict.BROKEN


def test_the_sum_witness_needs_a_margin_that_the_kernel_can_reach():
    assert sum_witness([1, -1], 5, 1.01).verdict is Verdict.BROKEN
    assert sum_witness(np.ones(100), 0, 0.1).verdict is Verdict.TIGHT


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: khintchine(np.zeros((2, 2)), 1), "K is zero"),
        (lambda: khintchine(np.eye(2), 0), "r must be at least 1"),
        (lambda: khintchine(np.eye(2), 101), "r must be at most 100"),
        (lambda: khintchine(np.eye(2), 1.5), "whole"),
        (lambda: khintchine(np.eye(21), 1), "limit is 20; use fewer points"),
        (lambda: convex_average([np.eye(2)], 0.5), "q must"),
        (lambda: convex_average([np.eye(2)], draws=99), "draws must be at least 100"),
        (lambda: linear_average([np.eye(21)]), "pass draws"),
        (lambda: linear_average(np.eye(3)), "shape"),
        (lambda: chaos_average([[[0, 1], [1, 0]]]), "semidefinite"),
        (lambda: clipped_average([np.eye(2)], 0), "gamma"),
        (lambda: clipped_average([np.eye(2)], 1, draws=99), "draws"),
        (lambda: sum_witness([0, 1], 1, 0.5), "-1 and"),
        (lambda: sum_witness([1], -1, 0.5), "d must"),
        (lambda: sum_witness([1], 1, 0), "gamma must"),
        (lambda: sum_witness([1], 1, 1, 0), "B must"),
        (lambda: sum_witness(np.ones(2001), 1, 0.5), "limit is 2,000"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_an_enumeration_shows_one_of_each_opposite_pair_up_to_2048():
    shown = convex_average([np.eye(3)]).signs
    assert sorted(np.r_[shown, -shown].tolist()) == signs(3).tolist()
    assert len(convex_average([np.eye(13)]).signs) == 2048


def test_a_tiny_average_is_not_mistaken_for_its_ceiling():
    result = chaos_average(1e-30 * family(8))
    assert (result.verdict, result.left_name) == (Verdict.HOLDS, "R")
    assert "(9.6)" in result.right_name
