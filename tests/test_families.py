import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, strategies as st

from kbook import families, kernels

seeds = st.integers(0, 2**32 - 1)
TWO = [kernels.Gaussian(1.0), kernels.Gaussian(2.0)]


def table(function, X, Z):
    return np.array([[function(x, z) for z in Z] for x in X])


@given(seeds)
def test_members_follow_their_formulas(seed):
    rng = np.random.default_rng(seed)
    X, Z, U = rng.normal(size=(4, 3)), rng.normal(size=(5, 3)), rng.normal(size=(2, 3))
    v, t = U[0], rng.uniform()
    base = [kernels.Linear(), kernels.Gaussian(1.0, columns=[1])]

    def mixture(x, z):
        return t * x @ z + (1 - t) * math.exp(-((x[1] - z[1]) ** 2))

    def projected(x, z):
        return math.exp(-sum((U @ (x - z)) ** 2))

    def manhattan(P, Q):
        return np.abs(P[:, None] - Q).sum(axis=2)

    for kernel, formula in [
        (families.Convex(base).member([t, 1 - t]), mixture),
        (families.Linear(base).member([t, 1 - t], X), mixture),
        (families.Gaussian(3).member(U.T @ U), projected),
        (families.LowRank(3, 2).member(U.T @ U), projected),
        (families.Scale().member(t), lambda x, z: math.exp(-t * sum((x - z) ** 2))),
        (families.Scale(manhattan).member(t), lambda x, z: math.exp(-t * sum(abs(x - z)))),
        (families.Diagonal(3).member(v), lambda x, z: math.exp(-sum((v * (x - z)) ** 2))),
        (families.RankOne(3).member(v), lambda x, z: math.exp(-((v @ (x - z)) ** 2))),
    ]:
        np.testing.assert_allclose(kernel(X, Z), table(formula, X, Z), atol=1e-9)
        np.testing.assert_allclose(kernel(X), table(formula, X, X), atol=1e-9)


def test_the_edges_of_each_family_belong_to_it():
    assert families.Convex(TWO).member([0, 1])([0], [1]).item() == pytest.approx(math.exp(-2))
    assert families.Convex(TWO[:1]).member([1])([0]).item() == 1
    for kernel in (
        families.Scale().member(0),
        families.Gaussian(1).member([[0]]),
        families.LowRank(1, 1).member([[0]]),
    ):
        assert kernel([0], [7]).item() == 1


def test_a_larger_sample_can_refute_a_linear_combination():
    family = families.Linear(TWO)
    family.member([2, -1], [0, 0.5])
    with pytest.raises(ValueError, match="on this sample is not positive semidefinite"):
        family.member([2, -1], [0, 0.5, 1])


def test_bounded_base_kernels_do_not_bound_linear_combinations():
    family = families.Linear([kernels.Polynomial(1), kernels.Linear()])
    assert family.member([1000, -999], [0, 1])([1]).item() == 1001


def test_a_scale_family_that_holds_no_kernel_is_caught_on_a_sample():
    member = families.Scale(lambda X, Z: (X - Z.T) ** 4).member(1)
    with pytest.raises(ValueError, match=r"smallest eigenvalue is -0\.03"):
        member([0, 0.3, 0.6])


def test_a_member_keeps_its_own_parameters():
    weights, A = np.array([1.0, 0.0]), np.eye(1)
    members = families.Convex(TWO).member(weights), families.Gaussian(1).member(A)
    weights[:], A[:] = 5, 5
    assert [K([0], [1]).item() for K in members] == pytest.approx([1 / math.e] * 2)


@pytest.mark.parametrize("l", [1, 2, 3, 7, 30])
def test_pseudodimension_bounds(l):
    assert families.Linear(TWO * l).pseudodimension_bound == 2 * l
    assert families.Convex(TWO * l).pseudodimension_bound == 2 * l
    assert families.Scale().pseudodimension_bound == 1
    assert families.Diagonal(l).pseudodimension_bound == l
    assert families.Gaussian(l).pseudodimension_bound == len(np.triu_indices(l)[0])
    assert isinstance(families.Gaussian(l).pseudodimension_bound, int)
    for k in range(1, l + 1):
        d = families.LowRank(l, k).pseudodimension_bound
        assert 2**d <= (8 * mpmath.e * k * l) ** (k * l) < 2 ** (d + 1)
    assert families.RankOne(l).pseudodimension_bound == int(l * mpmath.log(8 * mpmath.e * l, 2))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: families.Convex([]), "non-empty list"),
        (lambda: families.Convex(TWO[0]), "non-empty list"),
        (lambda: families.Linear([TWO[0], np.eye(2)]), r"base\[1\] must be a kernel"),
        (lambda: families.Convex(TWO).member([1]), "2 entries"),
        (lambda: families.Convex(TWO).member([0.5, 0.500001]), "sum to 1"),
        (lambda: families.Linear(TWO).member([0.5, 0.499999], [0]), "sum to 1"),
        (lambda: families.Convex(TWO).member([1.001, -0.001]), "non-negative"),
        (lambda: families.Convex(TWO).member([np.nan, 1]), "NaN"),
        (lambda: families.Linear(TWO).member([0, 1], [np.nan]), "holds NaN"),
        (lambda: families.Scale().member(-0.01), "scale must be at least 0"),
        (lambda: families.Scale(lambda X, Z: X - Z.T).member(1)([0, 0.1]), "not be negative"),
        (lambda: families.Scale(lambda X, Z: X).member(1)([0, 1]), r"shape \(2, 2\)"),
        (lambda: families.Gaussian(0), "l must be at least 1"),
        (lambda: families.LowRank(1.5, 1), "l must be a whole number"),
        (lambda: families.Gaussian(2).member(np.eye(3)), r"shape \(2, 2\)"),
        (lambda: families.Gaussian(2).member([[1, 2], [2, 1]]), "not positive semidefinite"),
        (lambda: families.Gaussian(2).member([[1, 1], [0, 1]]), "not symmetric"),
        (lambda: families.Diagonal(2).member([1]), "scales must have 2"),
        (lambda: families.RankOne(2).member([1]), "direction must have 2"),
        (lambda: families.LowRank(2, 0), "k must be at least 1"),
        (lambda: families.LowRank(2, 3), "k must be at most 2"),
        (lambda: families.LowRank(2, 1).member(np.diag([1, 1e-6])), "has rank 2"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
