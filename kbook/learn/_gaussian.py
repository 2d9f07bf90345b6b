"""Learning a Gaussian kernel (3) by descent on the optimum of its SVM."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kbook import _rounding as rounding, checks as check
from kbook._records import Record
from kbook.checks import Array, Seed
from kbook.kernels import Gaussian, squared_distances
from kbook.learn._convex import convex
from kbook.learn._descent import best_of, count_starts, descend

SHAPES = ("scale", "diagonal", "full", "rank")
#: A step changes the factor of ``A`` by at most this share of its length.
STRIDE = 0.5
#: The steps with a full matrix that choose the first directions of a low-rank one.
SCOUTING = 10
#: The most columns of a full or low-rank matrix.
MAX_COLUMNS = 2_000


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
    check.choice(shape, "shape", SHAPES)
    if (shape == "rank") == (rank is None):
        raise ValueError("give rank with shape='rank', and with no other shape")
    columns = l if rank is None else check.integer(rank, "rank", at_least=1, at_most=l)
    count = count_starts(restarts, n)
    check_units(points)
    if shape in ("full", "rank"):
        check.within_limit(l, MAX_COLUMNS, "the side of A", "use shape='diagonal'")

    # In these units the descent does not depend on those of the columns.
    points = points - points[0]
    spread = np.linalg.norm(points.std(axis=0)) if shape == "scale" else points.std(axis=0) * l**0.5
    units = np.divide(0.5**0.5, spread, out=np.zeros_like(spread), where=spread > 0)
    form = {"gamma": gamma, "C": C, "bias": bias, "sample_weight": sample_weight}
    evaluate = partial(_evaluate, points - points.mean(axis=0), labels, units, form)

    rng = check.generator(seed)
    starts = [_start(shape, l, columns, rng, first=not i) for i in range(count)]
    if shape == "rank":  # along a poor direction, the way downhill is to memorise
        A = descend(evaluate, _stride, SCOUTING, tol, None, np.eye(l)).A
        values, vectors = rounding.spectrum(2 * A * np.outer(spread, spread))
        starts[0] = (vectors * np.sqrt(np.maximum(values, 0)))[:, :columns]
    return best_of(partial(descend, evaluate, _stride, max_steps, tol, callback), starts, n_jobs)


def check_units(X: Array) -> None:
    """Refuse columns whose scale in a Gaussian, the inverse of a square, is no float."""
    spans = X.max(axis=0) / 2 - X.min(axis=0) / 2
    for j in np.flatnonzero((spans > 1e140) | ((spans > 0) & (spans < 1e-140))):
        raise ValueError(f"column {j} of X varies by about {spans[j]:.0e}; rescale it")


def _stride(L: Array) -> float:
    return STRIDE * float(np.linalg.norm(L))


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
