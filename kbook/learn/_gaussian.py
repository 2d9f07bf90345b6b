"""Learning a Gaussian kernel (3) by descent on the optimum of its SVM."""

import math
import warnings
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kbook import _checks as check
from kbook._checks import Array, Seed
from kbook._records import Record
from kbook.kernels import Gaussian, _spectrum, squared_distances
from kbook.learn._convex import ToleranceWarning, convex

SHAPES = ("scale", "diagonal", "full", "rank")
#: The steps that L-BFGS remembers, and how often a step is shortened before the descent ends.
MEMORY, TRIES = 8, 8
#: A step changes the factor of ``A`` by at most this share of its length.
STRIDE = 0.5
#: The steps with a full matrix that choose the first directions of a low-rank one.
SCOUTING = 10
#: The most points, and the most columns of a full or low-rank matrix.
MAX_POINTS, MAX_COLUMNS = 10_000, 2_000


@dataclass(frozen=True, eq=False)
class GaussianFit(Record):
    """A learned kernel and its predictor, ``f(Z) = kernel(Z, X) @ coef + intercept``.

    Attributes
    ----------
    A : ndarray of shape (), (l,) or (l, l)
        The scale, the diagonal or the matrix, as `kbook.kernels.Gaussian` takes it.
    coef, intercept, objective
        As in `ConvexFit`: the best predictor for this kernel. A better kernel may exist.
    gradient : ndarray
        The derivative of the objective with respect to ``A``, in the shape of ``A``.
    steps : int
        The steps that the descent took.
    converged : bool
        Whether it came to rest before ``max_steps`` stopped it.
    """

    A: Array
    coef: Array
    intercept: float
    objective: float
    gradient: Array = field(repr=False)
    steps: int = 0
    converged: bool = False

    @property
    def kernel(self) -> Gaussian:
        """The learned kernel."""
        return Gaussian(self.A)


def gaussian(
    X: ArrayLike,
    y: ArrayLike,
    *,
    shape: str = "diagonal",
    rank: int | None = None,
    gamma: float | None = None,
    C: float | None = None,
    bias: bool = False,
    restarts: int = 0,
    seed: Seed = 0,
    n_jobs: int | None = None,
    max_steps: int = 200,
    tol: float = 1e-4,
    sample_weight: ArrayLike | None = None,
    callback: Callable[[GaussianFit], object] | None = None,
) -> GaussianFit:
    """Learn the matrix of a Gaussian kernel (3) together with its best predictor.

    The objective is not convex in ``A``, so the result is at best a **local** optimum. The descent
    is L-BFGS on a factor ``L`` of ``A = L L'``, and solves one SVM at each trial point. It starts
    where ``(x - z)' A (x - z)`` is about 1 for a typical pair. A matrix of low rank starts from
    the leading directions of a full one, after ten steps with that.

    Parameters
    ----------
    X : array_like of shape (n, l)
        At most 10,000 points; for the shapes ``"full"`` and ``"rank"``, at most 2,000 columns.
    y, gamma, C, bias, sample_weight
        As in `convex`.
    shape : {"scale", "diagonal", "full", "rank"}
        A multiple of the identity (23), a diagonal matrix (24), any matrix (3), or one of low rank.
    rank : int
        With ``shape="rank"``, the largest rank allowed, from 1 to ℓ.
    restarts : int
        Further descents, from random starts. The lowest objective wins.
    seed : int or numpy.random.Generator
        For the restarts. The first descent is not random.
    n_jobs : int, optional
        Run the descents in this many processes, through joblib. The starts stay the same.
    max_steps, tol : int, float
        A descent ends after ``max_steps`` steps, or once two in a row lower the objective by less
        than the share ``tol``.
    callback : callable, optional
        Called with the fit at each start and after each step, in the process that took it.

    Examples
    --------
    Only the first column bears on the labels, and the second is switched off:

    >>> X = np.random.default_rng(0).standard_normal((40, 2))
    >>> fit = gaussian(X, np.sign(X[:, 0]), C=1)
    >>> bool(fit.A[1] < fit.A[0] / 100)
    True
    """
    points = check.points(X)
    n, l = points.shape
    labels = check.labels(y, n, both=True)
    if shape not in SHAPES:
        raise ValueError(f"shape must be one of {SHAPES}, not {shape!r}")
    if (shape == "rank") == (rank is None):
        raise ValueError("give rank with shape='rank', and with no other shape")
    columns = l if rank is None else check.integer(rank, "rank", at_least=1, at_most=l)
    restarts, max_steps = check.integer(restarts, "restarts"), check.integer(max_steps, "max_steps")
    tol = check.number(tol, "tol", above=0, below=1)
    check.within_limit(n, MAX_POINTS, "the number of points", "take a sample of them")
    if shape in ("full", "rank"):
        check.within_limit(l, MAX_COLUMNS, "the side of A", "use shape='diagonal'")

    # In these units the descent does not depend on those of the columns.
    points = points - points[0]
    spread = np.linalg.norm(points.std(axis=0)) if shape == "scale" else points.std(axis=0) * l**0.5
    units = np.divide(0.5**0.5, spread, out=np.zeros_like(spread), where=spread > 0)
    form = {"gamma": gamma, "C": C, "bias": bias, "sample_weight": sample_weight}
    evaluate = partial(_evaluate, points - points.mean(axis=0), labels, units, form)

    rng = np.random.default_rng(seed)
    starts = [_start(shape, l, columns, rng, first=not i) for i in range(1 + restarts)]
    if shape == "rank":  # along a poor direction, the way downhill is to memorise
        A = _descend(evaluate, SCOUTING, tol, None, np.eye(l)).A
        values, vectors = _spectrum(2 * A * np.outer(spread, spread))
        starts[0] = (vectors * np.sqrt(np.maximum(values, 0)))[:, :columns]
    descend = partial(_descend, evaluate, max_steps, tol, callback)
    if n_jobs is None:
        fits = list(map(descend, starts))
    else:
        from joblib import Parallel, delayed

        fits = Parallel(n_jobs)(map(delayed(descend), starts))
    return min(fits, key=lambda fit: fit.objective)


def _start(shape: str, l: int, columns: int, rng: np.random.Generator, first: bool) -> Array:
    if shape in ("scale", "diagonal"):
        size = () if shape == "scale" else (l,)
        return np.ones(size) if first else np.asarray(rng.lognormal(size=size))
    return np.eye(l) if first else rng.standard_normal((l, columns)) / math.sqrt(columns)


def _evaluate(
    X: Array, y: Array, units: Array, form: dict[str, Any], L: Array
) -> tuple[GaussianFit, Array]:
    """The SVM at the factor ``units * L``, and its optimum's derivative with respect to ``L``."""
    matrix = L.ndim == 2
    units = units[:, None] if matrix else units
    U = units * L
    K = np.exp(-squared_distances(X @ U if matrix else X * U))
    svm = convex(K[None], y, check_input=False, **form)

    # The dual point may be held still: the derivative is a multiple of sum c_i c_j K_ij z z',
    # where z = x_i - x_j.
    c = y * svm.dual
    K *= np.outer(c, c)
    pulled = K.sum(axis=1)[:, None] * X - K @ X
    if form["gamma"]:
        square = K.sum()
        pulled *= square**-0.5 if square > 0 else 0
    G = X.T @ pulled if matrix else np.asarray((X * pulled).sum(axis=0 if L.ndim else None))
    A = U @ U.T if matrix else np.asarray(U**2)
    fit = GaussianFit(A, svm.coef, svm.intercept, svm.objective, G)
    return fit, 2 * units * (G @ U if matrix else G * U)


def _descend(
    evaluate: Callable[[Array], tuple[GaussianFit, Array]],
    max_steps: int,
    tol: float,
    callback: Callable[[GaussianFit], object] | None,
    L: Array,
) -> GaussianFit:
    """L-BFGS with backtracking. Every step lowers the objective."""
    history: deque[tuple[Array, Array]] = deque(maxlen=MEMORY)
    fit, slope = evaluate(L)
    slow = 0
    while True:
        if callback:
            callback(fit)
        rests = slow == 2 or not slope.any()
        if rests or fit.steps == max_steps:
            return replace(fit, converged=rests)
        step = _direction(slope, history)
        room = STRIDE * float(np.linalg.norm(L) / np.linalg.norm(step))
        step = step * (min(room, 1) if history else room)
        for _ in range(TRIES):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ToleranceWarning)  # the start has warned already
                trial, new_slope = evaluate(L + step)
            if trial.objective < fit.objective:
                break
            step = step / 3
        else:
            return replace(fit, converged=True)
        if np.vdot(step, new_slope - slope) > 0:
            history.append((step, new_slope - slope))
        else:  # the objective curves downwards here, and the remembered steps would hold us back
            history.clear()
        slow = slow + 1 if trial.objective > (1 - tol) * fit.objective else 0
        L, fit, slope = L + step, replace(trial, steps=fit.steps + 1), new_slope


def _direction(slope: Array, history: deque[tuple[Array, Array]]) -> Array:
    """The two-loop recursion, from past steps ``s`` and the changes ``t`` of slope along them."""
    direction, shares = -slope, []
    for s, t in reversed(history):
        shares.append(np.vdot(s, direction) / np.vdot(s, t))
        direction = direction - shares[-1] * t
    if history:
        s, t = history[-1]
        direction = direction * (np.vdot(s, t) / np.vdot(t, t))
    for (s, t), share in zip(history, reversed(shares), strict=True):
        direction = direction + (share - np.vdot(t, direction) / np.vdot(s, t)) * s
    return direction
