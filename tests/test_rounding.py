"""A verdict or a count outlasts what the mathematics allows: a shift, a scale, single precision."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.metrics.pairwise import rbf_kernel

from kbook import Verdict, _rounding as rounding, covers, kernels, learn, predictors, rademacher

seeds = st.integers(0, 10**6)
scales = st.integers(-40, 40).map(lambda power: 10.0**power)


def features(seed, n=12, rank=3):
    return np.random.default_rng(seed).standard_normal((n, rank))


def test_the_coarsest_input_sets_the_precision():
    assert rounding.precision([0.1], 3) == rounding.DOUBLE
    assert rounding.precision([0.1], np.float32(3)) == rounding.SINGLE


def test_a_tie_is_neither_exceeded_nor_rounded_away():
    assert not rounding.exceeds(0.1 + 0.2, 0.3) and rounding.exceeds(2e-20, 1e-20)
    assert [rounding.floor(x) for x in (1 / 0.1 / 0.1, 0.3 / 0.1, 2.999)] == [100, 3, 2]


def test_a_small_eigenvalue_outlasts_a_large_one():
    assert rounding.spectrum(np.diag([1e20, 0, 1]))[0].tolist() == [1e20, 1, 0]
    assert rounding.semidefinite(np.diag([1e10, 0]), 1e-9)
    assert not rounding.semidefinite(np.diag([1e10, -1]), 1e-9)


@given(st.lists(st.integers(0, 40), min_size=1, max_size=9), st.integers(1, 6), scales)
def test_counts_outlast_a_shift_a_scale_and_single_precision(whole, radius, scale):
    x = np.array(whole)
    forms = [
        (x / 10 + 2000, radius / 10),
        (x / 10 * scale, radius / 10 * scale),
        (np.float32(x / 10), radius / 10),
    ]
    for count in (covers.net, covers.packing):
        assert {count(*form).size for form in forms} == {count(x, radius).size}


@given(seeds, st.booleans())
def test_being_a_kernel_outlasts_a_scale_for_each_point_and_single_precision(seed, spoil):
    X = features(seed)
    K = X @ X.T - spoil * 0.01 * np.eye(12)
    each = 10.0 ** np.random.default_rng(seed).integers(-6, 7, 12)
    for form in (K, K * np.outer(each, each), np.float32(K), 1e-60 * K):
        verdict = kernels.definition1(form).verdict
        assert verdict is (Verdict.BROKEN if spoil else Verdict.HOLDS)


@given(seeds, scales, st.sampled_from([0.5, 1.0, 1.1]))
def test_being_a_predictor_outlasts_a_scale_and_single_precision(seed, scale, norm):
    X = features(seed)
    w = norm * X[0] / np.linalg.norm(X[0])
    K, f, y = X @ X.T, X @ w, np.sign(X[:, 0])
    for lemma in (rademacher.lemma12, rademacher.lemma13):
        plain = lemma(K, f, y, 0.3)
        assert (plain.verdict is Verdict.BROKEN) == (norm > 1)
        for other in (
            lemma(scale**2 * K, scale * f, y, scale * 0.3),
            lemma(np.float32(K), np.float32(f), y, 0.3),
        ):
            assert (other.verdict, other.margin_error) == (plain.verdict, plain.margin_error)


@given(seeds, scales)
def test_the_lemmas_on_two_kernels_outlast_a_scale_and_single_precision(seed, scale):
    X, Z = features(seed, 6), features(seed + 1, 6)
    K, near = X @ X.T, (X + Z / 10) @ (X + Z / 10).T
    for form in (lambda A: A, lambda A: scale * A, np.float32):
        assert covers.lemma2(form(K), form(near)).verdict is Verdict.HOLDS
        assert predictors.lemma1(form(K), w=np.full(6, 0.4)).rank == 3
        assert rademacher.convex_average([form(np.eye(6))]).verdict is Verdict.TIGHT
        assert rademacher.clipping([form(K)], 1e30).verdict is Verdict.TIGHT


def test_single_precision_gram_matrices_are_kernels():
    X = np.float32(features(0, 20))
    y = np.sign(X[:, 0])
    for K, exact in [(X @ X.T, np.float64(X) @ X.T), (rbf_kernel(X), rbf_kernel(np.float64(X)))]:
        assert K.dtype == np.float32 and kernels.definition1(K).verdict is Verdict.HOLDS
        fits = [learn.convex([matrix], y, C=1).objective for matrix in (K, exact)]
        assert fits[0] == pytest.approx(fits[1], rel=1e-4)


def test_a_matrix_saved_with_six_decimals_gets_a_remedy_that_works():
    X = features(0, 20)
    K = (X @ X.T).round(6)
    with pytest.raises(ValueError, match="rounding") as refusal:
        learn.convex([K], np.sign(X[:, 0]), C=1)
    ridge = float(str(refusal.value).partition("K + ")[2].split()[0])
    assert kernels.definition1(K + ridge * np.eye(20)).verdict is Verdict.HOLDS


def test_a_large_entry_excuses_nothing_among_the_small_ones():
    assert kernels.definition1(np.diag([1e10, -1])).verdict is Verdict.BROKEN
    assert rademacher.lemma12(np.diag([1e10, 1]), [0, 4], [1, 1], 4).verdict is Verdict.BROKEN
    assert (
        rademacher.lemma12(np.diag([1e10, 0]), [1e5, 1e-12], [1, 1], 1e5).verdict is Verdict.TIGHT
    )
    assert covers.lemma2(np.diag([1e14, 1]), np.diag([1e14, 0.64])).verdict is Verdict.HOLDS
