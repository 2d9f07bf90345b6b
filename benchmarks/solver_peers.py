"""Other ways to learn a convex combination, and the one gap that judges every answer.

All solve the C form with a bias. Nothing here uses `kbook.learn`.
"""

import time
import warnings
from contextlib import suppress
from typing import Any, NamedTuple

import cvxpy as cp
import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf
from scipy.optimize import minimize
from sklearn.svm import SVC

from kbook.checks import Array


class Answer(NamedTuple):
    """The predictor ``sum(K_j @ parts[j])``, a point of the dual, and the CPU seconds they took."""

    parts: Array
    dual: Array
    seconds: float


def gap(grams: Array, y: Array, C: float, answer: Answer) -> float:
    """(P - D) / P, once the dual point is feasible and the predictor has its best intercept."""
    a = np.clip(answer.dual, 0, C)
    lighter = min(a[y > 0].sum(), a[y < 0].sum())
    for side in (y > 0, y < 0):
        a[side] *= lighter / (a[side].sum() or 1)
    lower = a.sum() - (grams @ (y * a) @ (y * a)).max() / 2
    return 1 - lower / _primal(y, C, answer.parts, (grams @ answer.parts[:, :, None])[:, :, 0])


def _primal(y: Array, C: float, parts: Array, values: Array) -> float:
    """Under the best weights for these parts, the predictor's norm is the sum of theirs."""
    norm = np.sqrt(np.maximum((parts * values).sum(axis=1), 0)).sum()
    f = values.sum(axis=0)
    # In the intercept, the loss starts with slope -(number of positives), and each kink adds 1.
    intercept = np.sort(y - f)[int((y > 0).sum()) - 1]
    return float(norm**2 / 2 + C * np.maximum(1 - y * (f + intercept), 0).sum())


def slsqp(grams: Array, y: Array, C: float, target: float) -> Answer:
    """SLSQP on the weights, over scikit-learn's SVC, stopped once the gap meets the target.

    SVC keeps kernel values in single precision, which can put the target out of reach. The answer
    is then the first within twice the best gap, and the time spent after it is not charged.
    """
    start, (k, n, _) = time.process_time(), grams.shape
    seen: list[tuple[float, Answer]] = []

    def objective(weights: Array) -> tuple[float, Array]:
        weights = np.maximum(weights, 0) / np.maximum(weights, 0).sum()
        K = (weights @ grams.reshape(k, -1)).reshape(n, n)
        svc = SVC(C=C, kernel="precomputed", tol=target).fit(K, y)
        coef = np.zeros(n)
        coef[svc.support_] = svc.dual_coef_[0]
        products = (grams.reshape(-1, n) @ coef).reshape(k, n)
        halves, total, parts = products @ coef / 2, y @ coef, np.outer(weights, coef)
        reached = 1 - (total - halves.max()) / _primal(y, C, parts, weights[:, None] * products)
        seen.append((reached, Answer(parts, y * coef, time.process_time() - start)))
        if reached <= target:
            raise StopIteration
        scale = seen[0][1].dual.sum()  # SLSQP starts from a unit Hessian
        return (total - weights @ halves) / scale, -halves / scale

    with suppress(StopIteration):
        minimize(
            objective,
            np.full(k, 1 / k),
            jac=True,
            method="SLSQP",
            bounds=[(0, 1)] * k,
            constraints={"type": "eq", "fun": lambda w: w.sum() - 1, "jac": np.ones_like},
            options={"ftol": 1e-15, "maxiter": 200},
        )
    best = min(reached for reached, _ in seen)
    enough = target if best <= target else 2 * best
    return next(answer for reached, answer in seen if reached <= enough)


def cone(grams: Array, y: Array, C: float, solver: str, tol: float) -> Answer:
    """The dual as a cone program in cvxpy. The multipliers of its k cones give the predictor.

    Each kernel enters by its pivoted Cholesky factor, which has half the entries of a square root.
    """
    settings: dict[str, dict[str, Any]] = {
        "SCS": {"eps_abs": tol, "eps_rel": tol},
        "CLARABEL": {"tol_gap_abs": tol, "tol_gap_rel": tol, "tol_feas": tol, "max_threads": 1},
        "CVXOPT": {"abstol": tol, "reltol": tol, "feastol": tol},
    }
    start = time.process_time()
    a, t = cp.Variable(len(y)), cp.Variable()
    factors = []
    for K in grams:
        U, pivots, rank, _ = dpstrf(K, tol=1e-10 * K.diagonal().max())
        factors.append((np.triu(U)[:rank], pivots - 1))
    cones = [cp.SOC(t, (U[:, np.argsort(order)] * y) @ a) for U, order in factors]
    program = cp.Problem(
        cp.Maximize(cp.sum(a) - cp.square(t) / 2), [*cones, a >= 0, a <= C, y @ a == 0]
    )
    with warnings.catch_warnings(action="ignore"):  # The gap tells how inaccurate it is.
        program.solve(solver, **settings[solver])
    seconds = time.process_time() - start

    parts = np.zeros(grams.shape[:2])
    for part, (U, order), constraint in zip(parts, factors, cones, strict=True):
        part[order[: len(U)]] = solve_triangular(U[:, : len(U)], -constraint.dual_value[1].ravel())
    return Answer(parts, np.asarray(a.value, dtype=float), seconds)
