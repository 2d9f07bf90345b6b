"""The recipe of ``certify(method="pac-bayes")``: an aligned kernel, a ridge fit, and their bounds.

Its constants are frozen. docs/certificates.md says on which data they were chosen.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from kbook import bounds, checks as check, rademacher
from kbook._formula import OutsideDomain
from kbook.certificates import normal_cdf, pac_bayes_bound, weight_price
from kbook.checks import Array
from kbook.kernels import Combination, Kernel, Polynomial
from kbook.learn._certificate import Classifier, KernelClassifier, Row
from kbook.learn._rows import blocks
from kbook.least_squares import nonnegative

#: The ridge penalty, and the weight of the constant kernel, which stands in for a bias.
PENALTY, BIAS = 2.0, 0.1
#: The alignment looks at no more rows than this, and holds no more numbers than that.
ALIGNMENT_ROWS, ALIGNMENT_ENTRIES = 500, 40_000_000
#: The scales c and thresholds θ for the learned prior. Every pair is paid for.
SCALES, THRESHOLDS = (0.5, 1.0, 2.0, 3.0, 4.0, 6.0), (1.0, 1.5, 2.0)
#: For the centred prior: the thresholds, the finenesses t of the weights, and the norms of c f.
CENTRED_THRESHOLDS, FINENESS, NORMS = (0.5, 1.0, 1.5, 2.0), (0, 1, 2, 3), 2 ** np.arange(0, 6, 0.5)
#: The margins of the margin bounds, for B = 1. Every one is paid for.
MARGINS = 2 ** (-np.arange(32) / 4)
#: The share of δ for each bound but the learned prior's, which takes the rest.
SHARE = 0.02

CONSTANT = Polynomial(0, name="constant")


def by_ridge(
    blank: Classifier, base: Sequence[Kernel], given: bool, Z: Array, y: Array, m: int, delta: float
) -> tuple[Classifier, Classifier, list[Row]]:
    """The fit to all rows, the fit to the first m, and the bounds on the former."""
    weights = np.append((1 - BIAS) * align(base, Z[:m], y[:m]), BIAS)
    kernel, K = Combination((*base, CONSTANT), weights), np.empty((len(y), len(y)))
    for j in np.flatnonzero(weights):
        if not kernel.base[j].psd:
            kernel.base[j].gram(Z, f"the Gram matrix of kernels[{j}]")
    for rows in blocks(len(y)):
        K[rows] = kernel(Z[rows], Z)
    first, coef = ridge(K, y, m), ridge(K, y, len(y))

    f = K @ coef
    if given:  # They were fixed in advance, so every row counts.
        fixed, margins, (norms, diagonals) = kernel, y * f, parts(kernel, Z, coef)
    else:  # The first m rows fixed one kernel for the others.
        fixed, margins = Combination((kernel,), np.ones(1)), (y * f)[m:]
        norms, diagonals = np.sqrt([squared_norm(coef, f, K.trace())]), K.diagonal()[None, m:]
    others = [
        centred_prior(len(fixed.base), norms, diagonals, margins, SHARE * delta),
        *margin_bounds(fixed, norms, margins, SHARE * delta),
    ]
    learned = learned_prior(*against_prior(K, y, first, coef), delta * (1 - SHARE * len(others)))
    model = KernelClassifier(**vars(blank), kernel=kernel, points=Z, coef=coef)
    return model, replace(model, points=Z[:m], coef=first), [learned, *others]


def align(base: Sequence[Kernel], Z: Array, y: Array) -> Array:
    """The non-negative weights of largest centred alignment, scaled to a mean diagonal of 1."""
    m = min(len(y), ALIGNMENT_ROWS, math.isqrt(ALIGNMENT_ENTRIES // len(base)))
    Z, y = Z[:m], y[:m]
    centred, size = np.zeros((len(base), m * m)), np.zeros(len(base))
    for j, kernel in enumerate(base):
        K = check.gram(kernel(Z), f"the Gram matrix of kernels[{j}]")
        size[j] = K.diagonal().mean()
        if size[j] > 0:
            K = K / size[j]
            centred[j] = (K - K.mean(axis=0) - K.mean(axis=1)[:, None] + K.mean()).ravel() / m
    v = nonnegative(centred @ centred.T, centred @ np.outer(y, y).ravel() / m)
    if not v.any():  # nothing aligns, as when these rows are all of one class
        v = np.ones(len(base))
    return np.asarray(v / v.sum() / np.where(size > 0, size, np.inf))


def ridge(K: Array, y: Array, m: int) -> Array:
    """The coefficients of a ridge fit to the first m of n rows.

    It minimises their *mean* squared error plus ``PENALTY * norm(f) ** 2 / n``. So fits to half of
    the rows and to all of them aim at one function, and land close together.
    """
    return np.asarray(np.linalg.solve(K[:m, :m] + m / len(y) * PENALTY * np.eye(m), y[:m]), float)


def squared_norm(coef: Array, values: Array, trace: float) -> float:
    """``coef @ K @ coef`` from ``values = K @ coef``, raised by more than rounding can lower it."""
    return max(float(coef @ values), 0.0) + 1e-12 * trace * float(coef @ coef)


def parts(kernel: Combination, Z: Array, coef: Array) -> tuple[Array, Array]:
    """For each base kernel in use, the norm of its part of f, and its ``K(x, x)`` on each row."""
    norms, diagonals = [], []
    for j in np.flatnonzero(kernel.weights):
        values, diagonal = np.empty(len(Z)), np.empty(len(Z))
        for rows in blocks(len(Z)):
            K = kernel.base[j](Z[rows], Z)
            values[rows], diagonal[rows] = K @ coef, K.diagonal(rows.start)
        norms.append(kernel.weights[j] * math.sqrt(squared_norm(coef, values, diagonal.sum())))
        diagonals.append(diagonal)
    return np.array(norms), np.array(diagonals)


def against_prior(K: Array, y: Array, first: Array, coef: Array) -> tuple[Array, float]:
    """``y f(x) / σ(x)`` on the counted rows, and the squared distance (10.10) of f from f₀.

    f₀ has the coefficients ``first``, on the first rows, and f has ``coef``, on all.
    """
    m = len(first)
    change = coef - np.pad(first, (0, len(y) - m))
    moved = K @ change
    distance = squared_norm(change, moved, K.trace()) + float(moved[:m] @ moved[:m]) / PENALTY
    between, diagonal = K[:m, m:], K.diagonal()[m:]
    explained = (between * np.linalg.solve(K[:m, :m] + PENALTY * np.eye(m), between)).sum(axis=0)
    least = diagonal / (1 + K[:m, :m].trace() / PENALTY)  # only rounding could go below this
    return y[m:] * (K[m:] @ coef) / np.sqrt(np.maximum(diagonal - explained, least)), distance


def _gaussian_bound(
    margins: Array, square: float, c: float, theta: float, price: float, delta: float
) -> tuple[float, dict[str, float]]:
    """The bound (10.7) for a v of that squared norm, with the price of a choice; and its terms."""
    loss, KL = float(normal_cdf(theta - c * margins).mean()), c * c * square / 2
    bound = pac_bayes_bound(loss, KL + price, len(margins), delta) / float(normal_cdf(theta))
    return bound, {"c": c, "theta": theta, "loss": loss, "KL": KL, "price": price}


def learned_prior(margins: Array, distance: float, delta: float) -> Row:
    """Theorem 10.9, from the results of `against_prior`."""
    pairs = list(itertools.product(SCALES, THRESHOLDS))
    price = math.log(len(pairs))
    tried = [_gaussian_bound(margins, distance, c, theta, price, delta) for c, theta in pairs]
    bound, terms = min(tried, key=lambda pair: pair[0])
    needs = "a prior that was fixed without the counted rows"
    reason = f"The other half fixes it. The best of {len(pairs)} pairs (c, θ) is paid for."
    return Row("PAC-Bayes, learned prior", bound, len(margins), delta, needs, reason, terms)


def round_weights(norms: Array, t: int) -> Array:
    """Positive multiples of ``1 / (s 2^t)`` that sum to 1, nearly in proportion to s norms."""
    units = np.ones(len(norms))
    for _ in range(len(norms) * (2**t - 1)):  # each unit goes where it lowers Σ r² / μ the most
        units[np.argmax(norms**2 / (units * (units + 1)))] += 1
    return np.asarray(units / units.sum())


def centred_prior(k: int, norms: Array, diagonals: Array, margins: Array, delta: float) -> Row:
    """Theorem 10.7 with the prior's mean at zero, and the weights priced by Proposition 10.8."""
    tried = []
    for t in FINENESS if k > 1 else (0,):
        mu = round_weights(norms, t)
        scaled = margins / np.sqrt(mu @ diagonals) / math.sqrt((norms**2 / mu).sum())
        price = weight_price(k, len(mu), t) + math.log(len(CENTRED_THRESHOLDS))
        for c, theta in itertools.product(NORMS.tolist(), CENTRED_THRESHOLDS):
            tried.append(_gaussian_bound(scaled, 1.0, c, theta, price, delta))
    bound, terms = min(tried, key=lambda pair: pair[0])
    needs = "base kernels that were fixed without the counted rows"
    reason = "The other half fixes one kernel. Paid for: θ."
    if k > 1:
        reason = f"Yours and the constant make {k}, fixed in advance. Paid for: θ and the weights."
    return Row("PAC-Bayes, prior at zero", bound, len(margins), delta, needs, reason, terms)


def margin_bounds(kernel: Combination, norms: Array, margins: Array, delta: float) -> Iterator[Row]:
    """The bounds of chapters 4, 8 and 9, each at its best margin and with its own ``delta``."""
    n, k = len(margins), len(kernel.base)
    sizes = {"k": k, "d": k - 1}  # Proposition 5.1
    # The B of a precomputed matrix is only the largest value seen so far.
    B = np.array([None if member.row_columns else member.B for member in kernel.base], float)
    # Divided by the sum of its parts' norms at B = 1, f is a predictor of a convex combination.
    scaled = margins / (np.sqrt(B[kernel.weights > 0]) @ norms) / MARGINS[:, None]
    step, ramp = (scaled < 1).mean(axis=1), np.clip(1 - scaled, 0, 1).mean(axis=1)
    family = "a fixed, bounded family of pseudodimension at most d"
    for name, formula, losses, symbol, needs in (
        ("Theorem 2", bounds.theorem2, step, "d", f"{family}, and (4.4)"),
        ("Sharper Theorem 2", bounds.sharper, step, "d", family),
        ("Rademacher, convex", rademacher.convex_bound, ramp, "k", "k fixed, bounded kernels"),
        ("Rademacher, linear", rademacher.linear_bound, ramp, "k", "a fixed, bounded family (1)"),
        ("Rademacher, chaos", rademacher.chaos_bound, ramp, "d", family),
        ("Rademacher, additive", rademacher.additive_bound, ramp, "d", family),
    ):
        if np.isnan(B).any():
            yield Row(name, None, n, delta, needs, "No bound B is known for some base kernel.")
            continue
        size, tried = sizes[symbol], []  # γ = 1 is in every formula's domain
        for gamma, loss in zip(MARGINS.tolist(), losses.tolist(), strict=True):
            with suppress(OutsideDomain):
                tried.append((loss + formula(n, size, gamma, delta / len(MARGINS)), gamma, loss))
        bound, gamma, loss = min(tried)
        reason = f"Here {symbol} = {size}, B = 1 and γ = {gamma:.2g}. Paid for: γ."
        terms = {"gamma": gamma, "loss": loss, symbol: size}
        yield Row(name, bound, n, delta, needs, reason, terms)
