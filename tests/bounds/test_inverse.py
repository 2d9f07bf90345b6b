"""`sample_size` against a scan of every n, and against closed forms."""

import math

import pytest

from kbook import bounds
from kbook._formula import first
from kbook.bounds import sample_size, theorem2


def test_reference_values():
    assert sample_size(theorem2, 1, d=10, gamma=0.2) == 17_759_445
    assert sample_size(theorem2, 1, d=10, gamma=0.2, base=2) == 40_432_244


@pytest.mark.parametrize(("d", "gamma"), [(0, 1), (10, 0.2), (3, 0.05), (10**6, 0.5)])
def test_both_sides_of_the_peak_against_a_scan(d, gamma):
    formulas = {n: bounds.as_printed(theorem2, n, d, gamma) for n in range(1, 700)}
    values = {n: math.inf if f.outside else f.value for n, f in formulas.items()}
    finite = [value for value in values.values() if value < math.inf]
    peak = max(finite)
    assert finite[0] < peak
    for target in (2 * peak, peak, peak * (1 - 1e-9), *finite[::41]):
        if target >= finite[-1]:
            last_bad = max(n for n, value in values.items() if value > target)
            assert sample_size(theorem2, target, d=d, gamma=gamma) == last_bad + 1


def test_an_early_dip_does_not_count():
    target = 1.01 * theorem2(16, 10, 0.2)
    n = sample_size(theorem2, target, d=10, gamma=0.2)
    assert theorem2(n, 10, 0.2) <= target < theorem2(n - 1, 10, 0.2)


@pytest.mark.parametrize("k", [1, 1e3, 1e15, 1e100])
def test_closed_form_at_any_size(k):
    exact = ((4 + math.sqrt(2 * math.log(20)) + math.sqrt(2 * k) / 0.2) / 0.1) ** 2
    n = sample_size(bounds.lanckriet_convex, 0.1, k=k, gamma=0.2)
    assert n == pytest.approx(math.ceil(exact), rel=1e-12)
    n = sample_size(theorem2, 0.1, d=k, gamma=0.2)
    assert theorem2(n, k, 0.2) == pytest.approx(0.1, rel=1e-9)


def test_the_readers_own_function():
    assert [sample_size(lambda n: 1 / n, 1 / m) for m in range(1, 20)] == list(range(1, 20))
    composed = sample_size(lambda n: bounds.covering(n, bounds.log_lemma3(n, 1, 100)), 1e6)
    assert composed == 10  # the first n with 100 <= n²


@pytest.mark.parametrize(
    ("bound", "target", "parameters", "words"),
    [
        (theorem2, 0, {"d": 1, "gamma": 0.5}, "target must be above 0"),
        (theorem2, math.nan, {"d": 1, "gamma": 0.5}, "target must be finite"),
        (theorem2, 1, {"d": 1, "gamma": 2}, "γ ≤ √B"),
        (theorem2, 1, {"d": -1, "gamma": 0.5}, "d must be at least 0"),
        (theorem2, 1, {"n": 5, "d": 1, "gamma": 0.5}, "leave it out"),
        (theorem2, 1e-200, {"d": 1, "gamma": 0.5}, "still above"),
        (lambda n: bounds.lanckriet_trace(n, 2 * n, 1), 1, {}, "still above"),
    ],
)
def test_refusals(bound, target, parameters, words):
    with pytest.raises(ValueError, match=words):
        sample_size(bound, target, **parameters)


def test_the_search_ends_just_past_ten_to_the_300():
    assert sample_size(lambda n: 1 / n, 1e-300) == pytest.approx(1e300)
    with pytest.raises(ValueError, match="still above"):
        sample_size(lambda n: 1 / n, 0.99 * 2.0**-997)  # the first power of 2 past 10³⁰⁰


def test_a_peak_is_found_where_one_more_example_changes_no_digit():
    start = sample_size(theorem2, 1e100, d=1, gamma=1e-20)
    n = sample_size(theorem2, theorem2(1.1 * start, 1, 1e-20), d=1, gamma=1e-20)
    assert n > 4 * start
    assert theorem2(n, 1, 1e-20) == pytest.approx(theorem2(1.1 * start, 1, 1e-20))


def test_the_search_finds_the_least_number_or_stops_at_its_limit():
    assert first(lambda n: n * n > 50, 1) == 8
    assert first(lambda n: n > 50, 1, limit=50) is None
