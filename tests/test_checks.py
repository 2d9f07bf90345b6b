"""Each input check, just inside and just outside what it accepts."""

import math
from fractions import Fraction

import numpy as np
import pytest

from kbook import checks as check

BEFORE, AFTER = math.nextafter(2, 0), math.nextafter(2, 3)


@pytest.mark.parametrize(
    ("limit", "inside", "outside"),
    [("above", AFTER, 2), ("at_least", 2, BEFORE), ("below", BEFORE, 2), ("at_most", 2, AFTER)],
)
def test_a_limit_holds_to_the_last_bit(limit, inside, outside):
    assert check.number(inside, "x", **{limit: 2}) == inside
    with pytest.raises(ValueError, match=f"^x must be {limit.replace('_', ' ')} 2,"):
        check.number(outside, "x", **{limit: 2})


def test_clean_values_come_back():
    assert check.number(Fraction(-1, 4), "x") == -0.25
    assert [check.integer(value, "k") for value in (0, 1e6, 2**60 + 1)] == [0, 10**6, 2**60 + 1]
    assert check.vector([1, 2], "v").tolist() == check.vector([1, 2], "v", 2).tolist() == [1, 2]
    assert check.points([1, 2]).tolist() == [[1], [2]]
    assert check.points([[1, 2]]).tolist() == [[1, 2]]
    assert check.labels([1], 1).tolist() == [1]
    assert check.labels([1, 1, -1], 3, both=True).tolist() == [1, 1, -1]
    assert check.grams(np.zeros((1, 2, 2))).shape == (1, 2, 2)
    assert check.unit_ball([1 + 1e-9], "w", 1) > 1
    check.within_limit(5, 5, "the size", "use less")
    assert check.weights(np.float32([0.1, 0.2, 0.7]), 3).dtype == float
    assert check.weights([1.5, -0.5], 2, signed=True).tolist() == [1.5, -0.5]


def test_a_long_list_is_cut_short():
    assert check.listing("abc", 2) == "'a', 'b' and 1 more"


def test_a_seed_gives_numpys_own_stream_and_a_generator_is_passed_on():
    for seed, same in [(1e3, 1000), (2**70 + 1, 2**70 + 1), (np.uint8(3), 3), ([1, 2], [1, 2])]:
        assert check.generator(seed).random() == np.random.default_rng(same).random()
    assert check.generator(rng := np.random.default_rng(0)) is rng


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda x, scale: check.unit_ball([0, 1 + x], "w", 2), "norm at most 1"),
        (lambda x, scale: check.symmetric(scale * np.array([[1, x], [0, 1]]), "K"), "symmetric"),
        (lambda x, scale: check.gram(scale * (1 - 3 * x * np.eye(3))), "semidefinite"),
        (lambda x, scale: check.grams([scale * (1 - 2 * x * np.eye(2))]), "semidefinite"),
        (lambda x, scale: check.weights([0.5, 0.5 + x], 2), "sum to 1"),
    ],
)
def test_rounding_is_a_billionth_of_the_scale(call, cause, scale):
    call(0.9e-9, scale)
    with pytest.raises(ValueError, match=cause):
        call(1.1e-9, scale)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: check.number(True, "x"), "must be a number"),
        (lambda: check.number("1", "x"), "must be a number"),
        (lambda: check.number(10**400, "x"), "too large"),
        (lambda: check.number(math.nan, "x"), "must be finite"),
        (lambda: check.integer(1.5, "k"), "whole number"),
        (lambda: check.integer(-1, "k"), "at least 0"),
        (lambda: check.integer(4, "k", at_most=3), "at most 3"),
        (lambda: check.generator(-1, "random_state"), "^random_state must be at least 0"),
        (lambda: check.choice(["a"], "shape", ["a", "b"]), "one of 'a', 'b'"),
        (lambda: check.weights([1.5, -0.5], 2), "non-negative"),
        (lambda: check.array(None, "A"), "A holds NaN"),
        (lambda: check.array([10**400], "A"), "real numbers"),
        (lambda: check.array([1j], "A"), "complex"),
        (lambda: check.array([[1], [1, 2]], "A"), "rectangular"),
        (lambda: check.array([], "A"), "empty"),
        (lambda: check.array([[0, np.inf], [0, np.nan]], "A"), r"index \[0, 1\]"),
        (lambda: check.vector([[1]], "v"), "one-dimensional"),
        (lambda: check.vector([1], "v", 2), "2 entries"),
        (lambda: check.points(1), "one row per point"),
        (lambda: check.points([[[1]]]), "one row per point"),
        (lambda: check.labels([0, 1], 2), r"only -1 and \+1"),
        (lambda: check.labels([-1], 1, both=True), "one class only"),
        (lambda: check.symmetric([1], "K"), "square"),
        (lambda: check.symmetric([[1, 2]], "K"), "square"),
        (lambda: check.symmetric([[1, 2], [3, 1]], "K"), r"entry \[0, 1\] is 2 and"),
        (lambda: check.grams(np.eye(2)), r"shape \(k, n, n\)"),
        (lambda: check.grams([[[1]], [[-1]]]), r"grams\[1\] is not positive"),
        (lambda: check.within_limit(6, 5, "it", "use less"), "it would be 6, and the limit is 5"),
        (lambda: check.within_limit(1e15 - 1, 5, "it", "use less"), "999,999,999,999,999,"),
        (lambda: check.within_limit(1e15, 5, "it", "use less"), r"10\^15"),
        (lambda: check.within_limit(10**400, 5, "it", "use less"), r"more than 10\^15"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
