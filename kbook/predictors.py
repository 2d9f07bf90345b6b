"""The predictors (4) of one kernel on a sample: Lemma 1, the hinge loss and the two errors.

A predictor appears here as the vector ``f`` of its values on the sample.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from kbook import _rounding as rounding, checks as check
from kbook.checks import Array
from kbook.claims import Claim, compare

__all__ = ["lemma1", "hinge", "error", "margin_error"]


def lemma1(K: ArrayLike, *, w: ArrayLike | None = None, alpha: ArrayLike | None = None) -> Claim:
    """Lemma 1 in either direction: from ``w`` to ``alpha`` by (6), or from ``alpha`` to ``w``.

    The claim is that ``K @ alpha`` and ``root(K) @ w`` are the same predictions. A predictor of
    norm above 1 is converted too, and reported as breaking the lemma's hypothesis.

    The Gram matrix ``K`` may be singular. Give either ``w``, the paper's w with a tilde, which
    weighs the features that are the rows of ``root(K)``, or the coefficients ``alpha`` of a
    predictor ``sum(alpha[i] * K(x[i], .))``.

    The result has both, and their predictions ``f``. Its ``norm`` is ``sqrt(alpha @ K @ alpha)``:
    that of ``w``, less any part in the null space of ``K``, whose ``rank`` may be below n.

    Two copies of one point. The predictor needs less norm than ``w`` has:

    >>> result = lemma1([[2, 2], [2, 2]], w=[1, 0])
    >>> result.f.round(6).tolist(), result.alpha.round(6).tolist(), round(result.norm, 4)
    ([1.0, 1.0], [0.25, 0.25], 0.7071)
    """
    given, K = (K, w, alpha), check.gram(K)
    values, vectors = rounding.spectrum(K, given[0])
    S, U = values[values > 0], vectors[:, values > 0]
    root = U * np.sqrt(S) @ U.T
    if w is not None and alpha is None:
        w = check.vector(w, "w", len(K))
        alpha = U @ (U.T @ w / np.sqrt(S))  # (6)
    elif alpha is not None and w is None:
        alpha = check.vector(alpha, "alpha", len(K))
        w = root @ alpha
    else:
        raise ValueError("give exactly one of w and alpha, not both or neither")
    f, length = root @ w, math.hypot(*w)
    norm = float(np.linalg.norm(np.sqrt(S) * (U.T @ alpha)))
    long = rounding.exceeds(length, 1, *given)
    return compare(
        left=("largest entry of |Kα − √K w̃|", np.abs(K @ alpha - f).max()),
        relation="=",
        right=("0", 0.0),
        given=given,
        scale=len(K) * K.max() * np.abs(alpha).sum() + math.sqrt(K.max()) * length,
        broken=f"The norm of w̃ is {length:.4g}, above 1." if long else "",
        shown={"f": f, "w": w, "alpha": alpha, "norm": norm, "rank": len(S)},
    )


def _margins(f: ArrayLike, y: ArrayLike) -> Array:
    values = check.vector(f, "f")
    return check.labels(y, len(values)) * values


def hinge(f: ArrayLike, y: ArrayLike, gamma: float) -> float:
    """The hinge loss (5) at a margin ``gamma > 0``: the mean of ``max(gamma - y * f, 0)``.

    >>> hinge([1.0, 0.25, 0.5], [1, 1, -1], 0.5)
    0.4166666666666667
    """
    gamma = check.number(gamma, "gamma", above=0)
    return float(np.maximum(gamma - _margins(f, y), 0).mean())


def error(f: ArrayLike, y: ArrayLike) -> float:
    """The share of points with ``y * f <= 0``. On fresh points it estimates the error (7).

    A prediction of exactly 0 is an error, whatever the label.

    >>> error([1.0, 0.25, 0.5, 0.0], [1, 1, -1, 1])
    0.5
    """
    return float((_margins(f, y) <= 0).mean())


def margin_error(f: ArrayLike, y: ArrayLike, gamma: float) -> float:
    """The margin error (8): the share of points with ``y * f < gamma``, for ``gamma > 0``.

    A margin of exactly ``gamma`` is no error. A solver leaves its support vectors there only to
    within its tolerance, so for a trained predictor the count depends on rounding; lower ``gamma``
    by that tolerance to leave them out.

    >>> margin_error([1.0, 0.25, 0.5, 0.5], [1, 1, -1, 1], 0.5)
    0.5
    """
    margins, least = _margins(f, y), check.number(gamma, "gamma", above=0)
    narrowed = rounding.precision(f, gamma) - rounding.DOUBLE  # 0.7 as a single is below 0.7
    return float((margins < least * (1 - narrowed)).mean())
