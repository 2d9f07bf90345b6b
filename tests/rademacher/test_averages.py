import itertools
import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kbook.rademacher import average, complexity


@given(st.integers(1, 6), st.integers(1, 3), st.integers(0, 999))
def test_enumeration_agrees_with_feature_vectors(n, k, seed):
    features = np.random.default_rng(seed).normal(size=(k, n, 2))
    grams = features @ features.transpose(0, 2, 1)
    norms = [
        max(np.linalg.norm(signs @ phi) for phi in features)
        for signs in np.array(list(itertools.product([-1, 1], repeat=n)))
    ]
    assert average(grams).value == pytest.approx(np.mean(norms) / n)
    assert complexity(grams).value == pytest.approx(np.mean(np.square(norms)))


@pytest.mark.parametrize("n", [1, 13, 20])
def test_the_constant_kernel_gives_the_mean_distance_of_a_random_walk(n):
    result = average([np.ones((n, n))])
    assert result.value == pytest.approx(math.comb(n - 1, (n - 1) // 2) / 2 ** (n - 1))
    assert result.exact
    assert result.standard_error == 0


@pytest.mark.parametrize("draws", [10, 5000])
def test_the_standard_error_is_that_of_a_scaled_coin(draws):
    result = complexity([np.ones((2, 2))], draws=draws, seed=1)  # 0 or 4
    share = result.value / 4
    assert not result.exact
    assert share * draws == pytest.approx(round(share * draws))
    assert result.standard_error == pytest.approx(4 * math.sqrt(share * (1 - share) / (draws - 1)))
    assert abs(result.value - 2) < 4 * result.standard_error


def test_sampling_follows_the_seed():
    first, again, other = (average([np.ones((30, 30))], draws=99, seed=s).value for s in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize("scale", [0, 1e-200, 1e200])
def test_extreme_scales(scale):
    result = complexity([scale * np.ones((2, 2))], draws=50)
    unit = complexity([np.ones((2, 2))], draws=50)
    assert result.standard_error == pytest.approx(scale * unit.standard_error, abs=0)


@pytest.mark.parametrize("function", [average, complexity])
@pytest.mark.parametrize(
    ("grams", "draws", "cause"),
    [
        ([np.eye(21)], None, "limit is 20"),
        ([np.eye(101)], 10**7, "the work.*limit is 100,000,000,000;"),
        ([np.eye(2)], 1, "draws"),
        ([np.eye(2)], 10**7 + 1, "draws"),
        (np.eye(2), None, r"pass \[K\]"),
        ([[[1, 2], [2, 1]]], None, "semidefinite"),
        ([[[np.nan]]], None, "NaN"),
    ],
)
def test_bad_input(function, grams, draws, cause):
    with pytest.raises(ValueError, match=cause):
        function(grams, draws=draws)


def test_the_signs_are_not_the_labels_drawn_with_the_same_seed():
    y = np.random.default_rng(0).choice([-1.0, 1.0], 400)
    assert average([np.outer(y, y)], draws=2, seed=0).value < 0.2


def test_a_form_that_rounding_made_negative_is_zero():
    assert average([[[1, -1 - 1e-10], [-1 - 1e-10, 1]]]).value == pytest.approx(0.5)
