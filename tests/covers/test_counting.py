"""Lemma C's net, against cells that are counted by asking every threshold question."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kbook import Verdict
from kbook.covers import lemma3, net


@given(st.integers(0, 10**6), st.integers(1, 3), st.floats(0.05, 0.9), st.floats(1, 3))
def test_every_step_of_the_proof(seed, n, eps, B):
    features = np.random.default_rng(seed).uniform(-0.7, 0.7, (7, n, 2)) * math.sqrt(B)
    grams = features @ features.transpose(0, 2, 1)
    questions = [
        (i, j, low + step * eps)
        for i, j in itertools.combinations_with_replacement(range(n), 2)
        for low in [0 if i == j else -B]
        for step in range(1, math.ceil((B - low) / eps))
    ]
    answers = [tuple(K[i, j] > t for i, j, t in questions) for K in grams]
    first = [answers.index(answer) for answer in answers]
    result = lemma3(grams, eps, d=2, B=B)  # seven kernels cannot realise eight patterns
    assert result.indices.tolist() == sorted(set(first))
    assert result.radius == np.abs(grams - grams[first]).max() <= eps
    assert result.thresholds == len(questions) <= n * n * B / eps
    assert result.sauer == sum(math.comb(len(questions), j) for j in range(3))
    assert net(grams.reshape(7, -1), eps).size <= result.left == len(set(answers)) <= result.sauer
    assert result.right == pytest.approx((math.e * n * n * B / (2 * eps)) ** 2)
    assert result.outside or (result.sauer <= result.right and result.verdict is Verdict.HOLDS)


CUBE = [np.diag(corner) for corner in itertools.product([0, 2], repeat=3)]


def test_sauer_is_attained_and_the_defaults_are_found():
    result = lemma3(CUBE, 1)
    assert (result.d, result.left, result.thresholds) == (3, 8, 3 + 3 * 3)
    assert result.right == pytest.approx((6 * math.e) ** 3)
    line = lemma3([[[c / 8]] for c in range(9)], 0.25)
    assert (line.left, line.sauer, line.radius, line.verdict) == (4, 4, 0.25, Verdict.HOLDS)


def test_the_ends_of_the_range_open_no_new_cell():
    grams = [[[1, c], [c, 1]] for c in (-1, -0.5, 0.75, 1, 1 + 1e-12)]
    result = lemma3(grams, 0.5, d=1, B=1)
    assert (result.indices.tolist(), result.verdict) == ([0, 2], Verdict.HOLDS)


def test_rounding_opens_no_new_cell():
    result = lemma3([[[0.3]], [[0.1 + 0.2]], [[1]], [[1 + 2e-16]]], 0.1, d=1)
    assert (result.left, result.thresholds) == (2, 9)
    assert lemma3(CUBE, 1e12).thresholds == 0


def test_one_kernel_is_tight():
    assert lemma3(np.zeros((2, 3, 3)), 0.1).verdict is Verdict.TIGHT
    assert lemma3([[[0]]], 0.25).thresholds == 3  # B is then 1


def test_broken_hypotheses_and_the_domain():
    assert "not bounded" in lemma3(CUBE, 1, B=1.999).broken
    assert not lemma3([[[1 + 1e-9]]], 1, B=1).broken
    assert "above d = 0" in lemma3(CUBE, 1, d=0).broken
    outside = lemma3([[[1]]], 0.5, d=10)
    assert outside.verdict is Verdict.OUTSIDE
    assert not outside


def test_huge_counts_are_infinite():
    result = lemma3([np.eye(40)], 1e-9, d=10**9)
    assert result.sauer == result.right == math.inf


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((np.eye(2), 0.1), "shape"),
        (([[[1, 2], [2, 1]]], 0.1), "positive semidefinite"),
        (([[[math.nan]]], 0.1), "NaN"),
        ((CUBE, 0), "eps must be above"),
        ((CUBE, 1e-12), "raise eps"),
        ((CUBE, 1e-12, 1, 0.5), "limit is 1,000,000,000,000;"),
        ((CUBE, 1, 1.5), "whole"),
        ((CUBE, 1, 1, 0), "B must be above"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(ValueError, match=words):
        lemma3(*arguments)
