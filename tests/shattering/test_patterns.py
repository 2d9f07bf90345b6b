"""The checker of Definition 5, the certificates and the witnesses."""

import dataclasses
import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import linprog

from kbook.kernels import Gaussian
from kbook.shattering import impossible, patterns, pseudodimension, witness
from kbook.shattering.definition import MAX_CHOICES, Patterns


def every(m):
    return list(itertools.product((-1, 1), repeat=m))


def test_patterns_keeps_the_first_row_and_drops_ties():
    found = patterns([[1, 0], [2, 3], [0, 0.3], [3, 3], [0, 3]], [1, Fraction(3, 10)])
    assert found.realised == {(1, 1): 1, (-1, 1): 4}
    assert found.missing == [(-1, -1), (1, -1)]
    assert (found.largest, found.shattered, found.complete) == ((0,), False, True)


def test_what_a_result_says():
    assert str(patterns(every(2), [0, 0])) == "4 of 4 patterns: shattered"
    search = Patterns(m=1, realised={(1,): None}, complete=False)
    assert "proves nothing" in str(search)
    assert "proves nothing" in search._repr_html_()
    assert search.largest == ()


@given(
    arrays(
        int,
        st.tuples(st.integers(1, 10), st.integers(1, 3)),
        elements=st.integers(0, 3),
        fill=st.nothing(),
    )
)
def test_pseudodimension_against_brute_force(G):
    best = max(
        size
        for size in range(G.shape[1] + 1)
        for inputs in itertools.combinations(range(G.shape[1]), size)
        for t in itertools.product((0.5, 1.5, 2.5), repeat=size)
        if len({tuple(row) for row in G[:, list(inputs)] > t}) == 2**size
    )
    result = pseudodimension(G)
    assert result.dimension == best
    assert best == 0 or patterns(G[:, result.inputs], result.thresholds).shattered


def test_the_cube_has_full_pseudodimension():
    assert pseudodimension(every(5)).dimension == 5
    assert pseudodimension(every(5)[1:]).dimension == 4


@given(arrays(int, (4, 4), elements=st.integers(-3, 3), fill=st.nothing()), st.booleans())
def test_a_certificate_rules_its_pattern_out(table, affine):
    F, t = table[: 4 - affine, :3], table[: 4 - affine, 3]
    proof = impossible(F, t, affine=affine)
    a, b = np.array(proof.dependence), np.array(proof.pattern)
    assert a.any()
    assert (a @ F == proof.constant).all()
    assert affine or proof.constant == 0
    assert a @ t == proof.needed >= proof.constant
    total = {"A_eq": [[1, 1, 1, 0]], "b_eq": [1]} if affine else {}
    bounds = [(None, None)] * 3 + [(None, 1)]
    margin = linprog([0, 0, 0, -1], np.c_[-b[:, None] * F, b**2], -b * t, bounds=bounds, **total)
    assert -margin.fun < 1e-9


def test_a_certificate_in_words():
    proof = impossible([[1, -1], [1, 0], [1, 1]], [0, 0.8, 0])
    assert str(proof) == "v₁ − 2v₂ + v₃ is always 0, and −\xa0+\xa0− needs it below −1.6"
    proof = impossible(np.eye(2), [0.25, 0.25], affine=True)
    assert str(proof) == "v₁ + v₂ is always 1, and −\xa0− needs it below 0.5"
    proof = impossible(np.eye(2), [0.75, 0.75], affine=True)
    assert str(proof) == "v₁ + v₂ is always 1, and +\xa0+ needs it above 1.5"


@pytest.mark.parametrize("family", ["convex", "linear"])
@pytest.mark.parametrize("k", [2, 3, 6])
def test_combinations_shatter_one_pair_fewer_than_k(family, k):
    w = witness(family, k)
    assert w.m == k - 1
    assert w.verify().shattered
    assert w.thresholds.tolist() == [Fraction(1, 2 * k)] * (k - 1)
    for b in every(w.m):
        weights = w.parameter(b)
        assert (len(weights), sum(weights)) == (k, 1)
        assert min(weights) >= 0
        K = np.diag(weights.astype(float))
        values = [K[int(i), int(j)] for i, j in w.pairs[:, :, 0]]
        assert values == w.kernel_values(b).tolist()
        assert tuple(np.sign(values - w.kernel_thresholds)) == b


@pytest.mark.parametrize(
    ("family", "size", "rank", "m", "largest_rank"),
    [
        ("scale", None, None, 1, 1),
        ("diagonal", 4, None, 4, 4),
        ("full", 1, None, 1, 1),
        ("full", 3, None, 6, 3),
        ("low rank", 5, 1, 5, 1),
        ("low rank", 4, 2, 7, 2),
        ("rank one", 2, None, 3, 1),
        ("rank one", 3, None, 5, 1),
    ],
)
def test_gaussian_witnesses_on_the_kernels_themselves(family, size, rank, m, largest_rank):
    w = witness(family, size, rank=rank)
    found = w.verify()
    assert (w.m, found.shattered, found.complete) == (m, True, True)
    X, Z = w.pairs.astype(float).transpose(1, 0, 2)
    for b in every(m):
        A = w.parameter(b).astype(float)
        assert (found.realised[b] == w.parameter(b)).all()
        assert np.linalg.matrix_rank(A, 1e-12) <= largest_rank
        assert family != "diagonal" or (np.diag(np.diag(A)) == A).all()
        values = Gaussian(A)(X, Z).diagonal()
        np.testing.assert_allclose(values, w.kernel_values(b), rtol=1e-6)
        assert tuple(np.sign(values - w.kernel_thresholds)) == b


def test_the_nudge_of_the_identity():
    assert (64 * witness("full", 2).parameter([1, 1, -1])).tolist() == [[63, -2], [-2, 65]]
    assert 72 * witness("full", 3).parameter([1] * 6)[0, 1] == -1
    assert not witness("convex", 3).differences.any()
    assert witness("scale").values([1]).tolist() == [0.5]


@pytest.mark.parametrize(
    ("family", "spoil"),
    [
        ("convex", lambda p: p + np.array([0, 0, 1])),
        ("convex", lambda p: p * np.array([9, 9, 9]) - np.array([0, 0, 8])),
        ("convex", lambda p: p * np.array([2, 2, 2]) - np.array([0, 0, 1])),
        ("diagonal", lambda A: A + Fraction(1, 9) * (1 - np.eye(2, dtype=int))),
        ("low rank", lambda A: A + np.diag([0, Fraction(1, 10**30)])),
        ("low rank", lambda A: A - np.diag([0, Fraction(1, 10**30)])),
    ],
)
def test_verify_rejects_kernels_outside_the_family(family, spoil):
    w = witness(family, 3 if family == "convex" else 2, rank=1 if family == "low rank" else None)
    found = dataclasses.replace(w, _rule=lambda b: spoil(w.parameter(b))).verify()
    assert not found.shattered
    assert not found.complete


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: patterns([[np.nan]], [0]), "values holds NaN"),
        (lambda: patterns([1, 2], [0]), "values must be 2-dimensional"),
        (lambda: patterns([[1, 2]], [0]), "thresholds must have 2"),
        (lambda: patterns(np.ones((1, 13)), [0] * 13), "limit is 4,096"),
        (lambda: pseudodimension(np.zeros((6000, 1))), "limit is 2,000,000;"),
        (lambda: impossible(np.eye(2), [0, 0]), "independent"),
        (lambda: impossible(np.ones((101, 1)), [0] * 101), "limit is 100"),
        (lambda: impossible(np.full((100, 20), 2**299), [1] * 100), f"be {2000 * 20**2 * 4:,},"),
        (lambda: witness("cubic", 2), "family must be"),
        (lambda: witness("convex", 1), "size must be at least 2"),
        (lambda: witness("full", 33), "size must be at most 32"),
        (lambda: witness("full"), "size must be a number"),
        (lambda: witness("scale", 2), "size must be at most 1"),
        (lambda: witness("rank one", 1), "size must be at least 2"),
        (lambda: witness("rank one", 4), "size must be at most 3"),
        (lambda: witness("full", 2, rank=1), "rank is for"),
        (lambda: witness("low rank", 2, rank=3), "rank must be at most 2"),
        (lambda: witness("full", 5).verify(), "limit is 4,096"),
        (lambda: witness("diagonal", 2).parameter([1, 0]), "only -1 and"),
        (lambda: witness("scale").parameter([1, 1]), "pattern must have 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_search_of_a_cube_tries_one_cut_for_each_input(monkeypatch):
    assert MAX_CHOICES == 300_000 and "300,000" in pseudodimension.__doc__
    monkeypatch.setattr("kbook.shattering.definition.MAX_CHOICES", 3)
    assert pseudodimension(np.c_[every(3), np.arange(8) % 2]).dimension == 3
    monkeypatch.setattr("kbook.shattering.definition.MAX_CHOICES", 2)
    with pytest.raises(ValueError, match="choices of thresholds would be 3,"):
        pseudodimension(every(3))


def test_the_missing_patterns_are_counted_and_one_is_named():
    one, three = (str(patterns(rows, [0, 0])) for rows in ([[1, 1], [1, -1], [-1, 1]], [[1, 1]]))
    assert one == "3 of 4 patterns: −\xa0− is impossible at these thresholds"
    assert three == "1 of 4 patterns: −\xa0− and 2 more are impossible at these thresholds"
