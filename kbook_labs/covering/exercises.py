"""Chapter 3."""

import itertools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kbook import bounds, covers, kernels
from kbook_labs import Array
from kbook_labs.checking import check, exercise, require


def small_gram(value: ArrayLike, name: str) -> Array:
    """A Gram matrix on which a check is quick, and rounding cannot pass for a difference."""
    K = check.array(value, name)
    require(
        K.size <= 30**2 and np.abs(K).max() <= 1e4,
        f"{name} is too large to check: the limit is 30 points, and entries of 10,000.",
    )
    require(K.ndim == 2 and len(K) == len(K.T), f"{name} must be a square matrix, a list of rows.")
    return check.gram(K, name)


def weights(K: Array, f: Array, otherwise: str) -> Array:
    """The ``w`` of Lemma 1 that predicts ``f``. The answer fails if there is none."""
    S = kernels.root(K)
    w = np.linalg.lstsq(S, f, rcond=1e-7)[0]
    w /= max(math.hypot(*w), 1.0)
    require(np.allclose(S @ w, f, atol=1e-6), otherwise)
    return np.asarray(w, dtype=float)


@exercise("3.1")
def same_diagonal(K: ArrayLike, K_tilde: ArrayLike, f: ArrayLike) -> str:
    K, K_tilde = small_gram(K, "K"), small_gram(K_tilde, "K_tilde")
    require(K.shape == K_tilde.shape, "The two matrices must be on the same number of points.")
    require(
        np.allclose(K.diagonal(), K_tilde.diagonal()),
        "The diagonals differ, so a metric on the diagonal would tell your kernels apart.",
    )
    w = weights(
        K,
        check.vector(f, "f", len(K)),
        "f is no predictor of K: by Lemma 1 it must be K^(1/2) w for some w of norm at most 1.",
    )
    distance = covers.lemma_b(K, K_tilde, w).left
    require(distance > 1 - 1e-5, f"A predictor of K_tilde comes within {distance:.5f} of f.")
    return f"The diagonals agree, and no predictor of K_tilde is nearer to f than {distance:.3g}."


@exercise("3.2")
def too_rich(gram: Callable[[Array], ArrayLike], factor: str) -> str:
    require(callable(gram), "gram must be a function of the signs, as in lambda h: np.eye(len(h)).")
    for n in range(1, 6):
        for signs in itertools.product([1, -1], repeat=n):
            name = f"gram({list(signs)})"
            K = small_gram(gram(np.array(signs, dtype=float)), name)
            require(len(K) == n, f"{name} must have a row for each sign.")
            require(K.max() <= 1 + 1e-9, f"{name} is not bounded by 1: it holds {K.max():g}.")
            why = f"No predictor of {name} takes these values. Use Lemma 1."
            weights(K, np.array(signs, dtype=float), why)
    require(factor in ("first", "second"), 'factor must be "first" or "second".')
    require(factor == "first", "Lemma A bounds the second factor, whatever the family is.")
    return (
        "On up to 5 points, your kernels predict all 2ⁿ vectors of signs, and each of these needs "
        "a centre of its own. The argument for every n is yours to give."
    )


def _log_count(share: float, loss: int) -> float:
    """(19), when kernels at distance D have predictors within ``sqrt(loss * D)``."""
    k, n, eps = 10, 1000, 0.2
    m = math.ceil(k * loss / (2 * (share * eps) ** 2))
    return math.log(math.comb(m + k - 1, k - 1)) + bounds.log_lemma_a(n, (1 - share) * eps)


def _saving(value: float, name: str, before: float, after: float, advice: str) -> None:
    given = check.number(value, name)
    require(abs(given - after) > 1, f"{name} is what is left of the logarithm, not what is saved.")
    in_bits = abs(given * math.log(2) - (before - after)) <= 1
    require(not in_bits, f"{name} is in base 2. Use the natural logarithm.")
    require(abs(given - (before - after)) <= 1, f"{name} is off by more than 1. {advice}")


@exercise("3.4")
def two_savings(saved_by_lemma_b: float, share: float, saved_by_share: float) -> str:
    paper, sharper = _log_count(0.5, 1000), _log_count(0.5, 1)
    advice = "Lemma B changes only the radius of the net of kernels, and with it m."
    _saving(saved_by_lemma_b, "saved_by_lemma_b", paper, sharper, advice)
    share = check.number(share, "share", above=0, below=1)
    least, best = min((_log_count(s / 100, 1000), s / 100) for s in range(1, 100))
    floor = "Lemma A's exponent is rounded down, and at s = 1/2 it is exactly 100."
    require(not math.isclose(share, 1 - best), "share is the first leg's, not the walk's.")
    require(math.isclose(share, best), f"Another share on the list gives a smaller count. {floor}")
    _saving(saved_by_share, "saved_by_share", paper, least, floor)
    return f"From {paper:.0f}, Lemma B leaves {sharper:.0f}, and the best share {least:.0f}."
