"""The paper's proof, carried out on your own Gram matrices. Start reading here.

1. `lemma2`: kernels that are close on a sample have predictors that are close on it.
2. `theorem1`: so a net of kernels, with a net of predictors for each, covers all predictors.
3. `lemma3`: a family of small pseudodimension has a small net of kernels.

Then go to ``bounds.py``, which counts these nets and puts them together in Theorem 2.
"""

import math

import numpy as np
from numpy.linalg import norm
from numpy.typing import ArrayLike

from kbook import _rounding as rounding, checks as check
from kbook.bounds import as_printed, log_lemma3, log_lemma_a
from kbook.claims import Claim, compare
from kbook.covers.lemmas_ab import farthest, lemma_a
from kbook.covers.nets import cells_of, combinations, denominator, rounded
from kbook.kernels import distance
from kbook.shattering import pseudodimension


def lemma2(K: ArrayLike, K_tilde: ArrayLike, w: ArrayLike | None = None) -> Claim:
    """Lemma 2: every predictor of ``K`` is within ``√(nD)`` of a predictor of ``K_tilde``.

    ``D`` is the distance (13) between the two Gram matrices, which are on the same n points. The
    paper's witness keeps the weights: ``f = K^(1/2) w`` is answered by ``K_tilde^(1/2) w``. The
    norm of ``w`` is at most 1, and by default its two predictors are the farthest apart.

    The result has the predictions ``f`` and ``f_tilde``, and the five ``links`` of (14)-(16).

    >>> result = lemma2([[0.25]], [[0.0]])
    >>> result.left, result.right, result.verdict.value
    (0.5, 0.5, 'tight')
    """
    D = distance(K, K_tilde)
    K, K_tilde = check.array(K, "K"), check.array(K_tilde, "K_tilde")
    n, S, S_tilde = len(K), rounding.root(K), rounding.root(K_tilde)
    w = farthest(S - S_tilde) if w is None else check.unit_ball(w, "w", n)
    f, f_tilde = S @ w, S_tilde @ w
    links = [
        abs(f - f_tilde).max(),
        norm(f - f_tilde),  # (14)
        norm(S - S_tilde, 2),  # (15)
        math.sqrt(norm(K - K_tilde, 2)),  # (15)
        math.sqrt(n * D),  # (16)
    ]
    i = abs(f - f_tilde).argmax()
    return compare(
        left=("max |f(xᵢ) − f̃(xᵢ)|", links[0]),
        right=("√(nD)", links[-1]),
        given=(K, K_tilde, w),
        scale=n * abs(K[i, i] + K_tilde[i, i]),
        roots=True,
        shown={"f": f, "f_tilde": f_tilde, "links": np.array(links)},
    )


def theorem1(
    grams: ArrayLike, weights: ArrayLike, w: ArrayLike, eps: float, *, split: float = 0.5
) -> Claim:
    """The construction of Theorem 1, for convex combinations (2). Neither net is ever listed.

    The kernel K is the combination of the k base ``grams`` with these ``weights``, and the
    predictor is ``f = K^(1/2) w``. It is followed to a centre within ``eps``, in two legs. The
    first may use the share ``split`` of that radius, which is one half in the paper. The second
    needs at least ``sqrt(B) / 1000``, where B is the largest diagonal entry.

    The claim is (18). The ``first`` leg is Lemma 2, to ``weights_tilde`` in the net of radius
    ``eps_kernel``, whose weights are multiples of ``1 / m``. The ``second`` is the walk of Lemma A,
    at the radius ``eps_predictor``. The ``legs`` are the distances that they leave. By (19), the
    logarithm of the net's size is at most ``log_kernels + log_predictors``.

    >>> result = theorem1([np.eye(2), np.ones((2, 2))], [0.3, 0.7], [0.6, 0.8], eps=0.5)
    >>> result.eps_kernel, result.weights_tilde.tolist(), result.verdict.value
    (0.03125, [0.3125, 0.6875], 'holds')
    """
    grams = check.grams(grams)
    (k, n, _), B = grams.shape, float(grams.max()) or 1.0
    weights = check.weights(weights, k)
    eps = check.number(eps, "eps", above=0, below=1e150)
    split = check.number(split, "split", above=0, below=1)
    eps_kernel, eps_predictor = (split * eps) ** 2 / n, (1 - split) * eps

    m = denominator(grams, eps_kernel)
    weights_tilde = rounded(weights, m)
    K, K_tilde = combinations(np.array([weights, weights_tilde]), grams)
    first = lemma2(K, K_tilde, w)  # to a predictor of a kernel in the net
    second = lemma_a(K_tilde, w, eps_predictor, B)  # and on to a centre of that kernel's own net
    return compare(
        left=("distance from f to its centre", abs(first.f - second.f_tilde).max()),  # (18)
        right=("ε", eps),
        given=(grams, w),
        shown={
            "legs": np.array([first.left, second.distance]),
            "eps_kernel": eps_kernel,
            "eps_predictor": eps_predictor,
            "m": m,
            "weights_tilde": weights_tilde,
            "log_kernels": math.log(math.comb(m + k - 1, k - 1)),  # (19)
            "log_predictors": log_lemma_a(n, eps_predictor, B),  # (19)
        },
        kept={"first": first, "second": second},
    )


def _sauer(m: int, d: int) -> float:
    """The number of subsets of m things that have at most d members, or infinity on overflow."""
    total = sum(math.comb(m, i) for i in range(min(m, d, 1024) + 1))  # past that, above 2 ** 1024
    return float(total) if total < 1e308 else math.inf


def lemma3(grams: ArrayLike, eps: float, d: int | None = None, B: float | None = None) -> Claim:
    """Lemma 3, by Lemma C: cut every entry's range into cells, and keep one kernel from each.

    That is a net of these matrices under (13). The bound on its size is
    ``(e n² B / (eps d)) ** d``, on the domain ``d <= n² B / eps``.

    ``grams`` lists the family's members (not its base kernels), and ``B`` is by default their
    largest entry. ``d`` bounds the pseudodimension. By default it is computed exactly on this
    sample, which is feasible for a few dozen members. One that the count refutes is reported.

    The result has the net's ``indices`` and its ``radius``. The entries are cut at ``thresholds``
    places in all, and Sauer's lemma allows ``sauer`` cells, which lies between the two sides.

    >>> result = lemma3([[[c / 10]] for c in range(11)], eps=0.25)
    >>> result.left, result.d, result.sauer, round(result.right, 2)
    (4, 1, 4.0, 10.87)
    """
    given, grams = (grams, eps, B), check.grams(grams)
    n, largest = grams.shape[1], float(abs(grams).max())
    eps = check.number(eps, "eps", above=0)
    B = (largest or 1.0) if B is None else check.number(B, "B", above=0)
    check.within_limit(max(B, largest) / eps, 1e12, "the number of cells in [0, B]", "raise eps")

    i, j = np.triu_indices(n)
    entries, low = grams[:, i, j], np.where(i == j, 0, -B)  # (22): kernels as functions of pairs
    d = pseudodimension(entries).dimension if d is None else check.integer(d, "d")
    counts = cells_of(B, low, eps, given)
    cells = np.minimum(cells_of(entries, low, eps, given), counts)
    _, net, cell = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    thresholds = int((counts - 1).sum())
    sauer, formula = _sauer(thresholds, d), as_printed(log_lemma3, n, eps, d, B)
    radius = float(abs(entries - entries[net[cell.ravel()]]).max())

    broken = ""
    if rounding.exceeds(largest, B, *given):
        broken = f"The family is not bounded by B = {B:g}: it has an entry of {largest:g}."
    elif len(net) > sauer:
        broken = f"The pseudodimension is above d = {d}, since Sauer's lemma allows fewer cells."
    return compare(
        left=("occupied cells (a net)", len(net)),
        right=("(en²B/εd)ᵈ", math.exp(formula.value) if formula.value < 709 else math.inf),
        broken=broken,
        outside=formula.outside,
        shown={"d": d, "thresholds": thresholds, "sauer": sauer, "radius": radius},
        kept={"indices": np.sort(net)},
    )
