"""Learning a member of any family, through its chart."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kbook import checks as check, families
from kbook._records import Record
from kbook.checks import Array, Seed
from kbook.families import as_family
from kbook.kernels import Kernel
from kbook.learn._convex import convex
from kbook.learn._descent import best_of, count_starts, descend
from kbook.learn._gaussian import GaussianFit, gaussian
from kbook.learn._rows import training_rows

#: The members that are scored at a time, and the most points on which they are.
DRAWS, SCORED_POINTS = 256, 200
#: The most members of such a batch that get an SVM.
SHORTLIST = 12
#: The step of a finite difference in the chart, and the share of the matrix that a step may change.
NUDGE, STRIDE = 1e-5, 0.3
#: A leap must lower the objective by this share, or it has only moved within its valley.
GAIN = 1e-3
MAX_PARAMETERS = 500


@dataclass(frozen=True, eq=False)
class SearchFit(Record):
    """A member and its predictor, ``f(Z) = kernel(Z, X) @ coef + intercept``.

    ``family.member(parameters)`` gives the ``kernel``, and a better member may exist. The other
    attributes are as in `ConvexFit`, and as in `GaussianFit` for the last descent.
    """

    parameters: Any
    kernel: Kernel
    coef: Array
    intercept: float
    objective: float
    dual: Array = field(repr=False)
    steps: int = field(default=0, repr=False)
    converged: bool = True
    _place: Array = field(default_factory=lambda: np.empty(0), repr=False)


def search(
    family: families.Family,
    X: ArrayLike,
    y: ArrayLike,
    *,
    gamma: float | None = None,
    C: float | None = None,
    bias: bool = False,
    restarts: int = 0,
    seed: Seed = 0,
    n_jobs: int | None = None,
    max_steps: int = 50,
    tol: float = 1e-4,
    sample_weight: ArrayLike | None = None,
    callback: Callable[[SearchFit], object] | None = None,
) -> SearchFit:
    """Learn a member of any family together with its best predictor, with NumPy alone.

    By (7.3), a member can beat the present one only if it has a higher score at the present dual
    point, and a score costs no SVM. So the search scores 256 members against the labels, trains on
    the best few, and descends from the winner, by finite differences of the kernel. Then it scores
    each parameter over its whole range, and leaps to a deeper valley for as long as it sees one.

    The result is a **local** optimum, except for a `kbook.families.Convex`, which goes to `convex`.
    The family's own `check` runs first, and may refuse what was declared of it.

    Parameters
    ----------
    family : kbook.families.Family
        With at most 500 parameters. The sides of a ``Union`` are searched apart. Of a ``Linear``
        family it sees the non-negative weights only; `linear` sees all.
    X : array_like of shape (n, l)
        At most 10,000 points. They are not scaled.
    y, gamma, C, bias, sample_weight
        As in `convex`.
    restarts : int
        Further searches, each from its own random members. The lowest objective wins.
    seed : int or numpy.random.Generator
        For those members.
    n_jobs, max_steps, tol, callback
        As in `gaussian`, for each descent.

    Examples
    --------
    The labels change sign with the frequency 20, and the objective has other valleys too:

    >>> def wave(theta, X, Z):
    ...     return np.cos(theta[0] * (X - Z.T))
    >>> x = np.linspace(0.01, 1, 20)
    >>> fit = search(families.Parametric(wave, [(0, 40)], B=1), x, np.sign(np.sin(20 * x)), C=1)
    >>> round(fit.parameters.item())
    20
    """
    X, y, encoding = training_rows(X, y)
    family = as_family(family).located(encoding.names if encoding else None)
    points, rng = check.points(X), check.generator(seed)
    labels = check.labels(y, len(points), both=True)
    form: Any = {"gamma": gamma, "C": C, "bias": bias, "sample_weight": sample_weight}
    seeds = rng.integers(2**31 - 1, size=count_starts(restarts, len(points))).tolist()

    def learn(family: Any) -> SearchFit:
        if isinstance(family, families.Union):
            fits = learn(family.a), learn(family.b)
            side = int(fits[1].objective < fits[0].objective)
            return replace(fits[side], parameters=(side, fits[side].parameters))
        if type(family) is families.Convex:
            grams = np.array([kernel.gram(points) for kernel in family.base])
            fit = convex(grams, labels, check_input=False, **form)
            kernel = family.member(fit.weights)
            return SearchFit(fit.weights, kernel, fit.coef, fit.intercept, fit.objective, fit.dual)
        size, parameters = family.chart(points)
        advice = "use fewer, or learn.gaussian for the paper's Gaussians"
        check.within_limit(size, MAX_PARAMETERS, "the parameters of family", advice)
        family.check(points, seed=seeds[0])
        landscape = _Landscape(family, size, parameters, points, labels, form)
        return best_of(partial(landscape.explore, max_steps, tol, callback), seeds, n_jobs)

    return learn(family)


def learn_member(
    family: families.Family, X: Array, y: Array, **options: Any
) -> SearchFit | GaussianFit:
    """By `gaussian` if the family is one of the paper's Gaussians, and otherwise by `search`."""
    if family.shape is None:
        return search(family, X, y, **options)
    if getattr(family, "l", X.shape[1]) != X.shape[1]:
        raise ValueError(f"family is {family}, but X has {X.shape[1]} columns")
    return gaussian(X, y, shape=family.shape, rank=getattr(family, "k", None), **options)


@dataclass(frozen=True, eq=False)
class _Landscape:
    """The SVM's optimum as a function of a place ``u`` in the cube of the family's chart."""

    family: families.Family
    size: int
    parameters: Callable[[Array], Any]
    X: Array
    y: Array
    form: dict[str, Any]

    def explore(self, max_steps: int, tol: float, callback: Any, seed: int) -> SearchFit:
        rng, best = np.random.default_rng(seed), self.svm(np.full(self.size, 0.5))[0]
        if not self.size:
            return best
        weight = self.form["sample_weight"]
        c = self.y * (1 if weight is None else np.asarray(weight, dtype=float))
        c /= np.where(self.y > 0, c[self.y > 0].sum(), -c[self.y < 0].sum())
        places = np.transpose([_spread(DRAWS, rng) for _ in range(self.size)])
        shortlist = places[np.argsort(-self.scores(places, c, rng), kind="stable")[:SHORTLIST]]
        best = min([best, *(self.svm(u)[0] for u in shortlist)], key=lambda fit: fit.objective)
        while True:
            best = self.descend(best._place, max_steps, tol, callback)
            leap = min([best, *self.leaps(best, rng)], key=lambda fit: fit.objective)
            if leap.objective >= (1 - GAIN) * best.objective or not best.converged:
                return best
            best = leap

    def svm(self, u: Array) -> tuple[SearchFit, Array]:
        theta = self.parameters(u)
        kernel = self.family.member(theta)
        K = kernel.gram(self.X)
        fit = convex(K[None], self.y, check_input=False, **self.form)
        found = SearchFit(theta, kernel, fit.coef, fit.intercept, fit.objective, fit.dual, _place=u)
        return found, K

    def gram(self, u: Array, X: Array) -> Array:
        return self.family.member(self.parameters(u))(X)

    def scores(self, places: Array, c: Array, rng: np.random.Generator) -> Array:
        """``c' K c`` at each place, on a sample of the points that count."""
        rows = rng.permutation(np.flatnonzero(np.abs(c) >= 1e-3 * np.abs(c).max()))[:SCORED_POINTS]
        X, c = self.X[rows], c[rows] - self.form["bias"] * c[rows].mean()
        return np.array([self.gram(u, X) @ c @ c for u in places])

    def leaps(self, fit: SearchFit, rng: np.random.Generator) -> list[SearchFit]:
        """For each of some coordinates, the SVM where a change of it alone scores highest."""
        moved = rng.permutation(self.size)[:SHORTLIST]
        lines = np.tile(fit._place, (len(moved), DRAWS // len(moved), 1))
        for line, j in zip(lines, moved, strict=True):
            line[:, j] = _spread(len(line), rng)
        scores = self.scores(lines.reshape(-1, self.size), self.y * fit.dual, rng)
        tops = scores.reshape(len(moved), -1).argmax(axis=1)
        return [self.svm(line[top])[0] for line, top in zip(lines, tops, strict=True)]

    def derivatives(self, u: Array, K: Array, reduce: Callable[[Array], Any]) -> Array:
        """A number from the derivative of the Gram matrix along each coordinate."""
        nudges = np.diag(np.where(u < 0.5, NUDGE, -NUDGE))
        return np.array([reduce((self.gram(u + h, self.X) - K) / h.sum()) for h in nudges])

    def descend(self, start: Array, max_steps: int, tol: float, callback: Any) -> SearchFit:
        """In the angles of ``u = sin²``, which have no walls, scaled by the matrix's change."""
        K = self.gram(start, self.X)
        speeds = self.derivatives(start, K, np.linalg.norm) / (np.linalg.norm(K) or 1)
        origin, units = np.arcsin(np.sqrt(start)), 1 / np.maximum(speeds, 1)

        def evaluate(L: Array) -> tuple[SearchFit, Array]:
            angles = origin + units * L
            fit, K = self.svm(np.sin(angles) ** 2)
            c = self.y * fit.dual
            slope = -self.derivatives(fit._place, K, lambda change: change @ c @ c) / 2
            if self.form["gamma"]:
                slope /= math.sqrt(max(float(K @ c @ c), 0)) or math.inf
            return fit, slope * np.sin(2 * angles) * units

        return descend(evaluate, lambda L: STRIDE, max_steps, tol, callback, np.zeros(self.size))


def _spread(count: int, rng: np.random.Generator) -> Array:
    """One random number from each of so many equal parts of [0, 1], in random order."""
    return (rng.permutation(count) + rng.random(count)) / count
