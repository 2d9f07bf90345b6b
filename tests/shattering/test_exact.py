"""Exact linear algebra, against floating-point solvers on inputs small enough to trust them."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import linprog

from kbook.shattering.exact import cells, exact, null_space, semidefinite_rank, solve, whole

matrices = arrays(int, st.tuples(st.integers(1, 6), st.integers(1, 4)), elements=st.integers(-3, 3))


def test_floats_are_read_as_decimals_and_fractions_are_kept():
    given = [0.1, Fraction(1, 3), 2**70 + 1, np.int64(4)]
    assert exact(given).tolist() == [Fraction(1, 10), Fraction(1, 3), 2**70 + 1, 4]
    assert whole(exact([0.5, -1.25, 0])) == [2, -5, 0]
    assert whole(exact([4, -6])) == [2, -3]
    assert whole(exact([0, 0])) == [0, 0]


@given(matrices)
def test_null_space(M):
    basis = null_space(exact(M))
    assert len(basis) == M.shape[1] - np.linalg.matrix_rank(M)
    if basis:
        assert not (M @ np.array(basis).T).any()
        assert np.linalg.matrix_rank(np.array(basis, dtype=float)) == len(basis)


@given(matrices, st.integers(0, 2))
def test_semidefinite_rank(M, shift):
    A = M.T @ M - shift * np.eye(M.shape[1], dtype=int)
    values = np.linalg.eigvalsh(A)
    assert semidefinite_rank(exact(A)) == (None if values[0] < -1e-9 else (values > 1e-9).sum())


@pytest.mark.parametrize(
    "A", [[[0, 1], [1, 0]], [[1, 1], [0, 1]], [[1, 1], [1, 1 - Fraction(1, 10**40)]]]
)
def test_not_semidefinite(A):
    assert semidefinite_rank(exact(A)) is None


@given(matrices)
def test_strict_inequalities(M):
    y = solve(M.tolist())
    oracle = linprog(np.zeros(M.shape[1]), -M, -np.ones(len(M)), bounds=(None, None))
    assert (y is not None) == oracle.success
    assert y is None or (M @ np.array(y, dtype=object) > 0).all()


def test_a_cell_thinner_than_rounding_is_found():
    found, complete = cells(exact([[1], [1]]), exact([1, 1 + Fraction(1, 10**40)]))
    assert complete
    assert set(found) == {(-1, -1), (1, -1), (1, 1)}


def test_cuts_that_never_settle_leave_the_answer_incomplete():
    assert cells(exact([[1]]), exact([0]), cut=lambda point: [1, 0]) == ({}, False)


@pytest.mark.parametrize(
    "M", [[[-1]], [[1, 0], [-3, 1]], [[-2, -1], [1, 4]], [[0, -5], [-1, 1]], [[-1, -1]]]
)
def test_the_solution_has_the_widest_margin_in_the_cube(M):
    y, rows = np.array(solve(M)), M / np.abs(M).max(axis=1, keepdims=True)
    n = len(y)
    cube = [(-1, 1)] * n + [(None, None)]
    best = linprog([0] * n + [-1], np.c_[-rows, np.ones(len(M))], np.zeros(len(M)), bounds=cube)
    assert (rows @ y).min() / np.abs(y).max() == pytest.approx(-best.fun)
