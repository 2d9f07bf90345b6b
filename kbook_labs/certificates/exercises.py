"""Chapter 10."""

import functools
import inspect
import itertools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kbook import certificates, datasets, learn
from kbook.learn import pac_bayes as recipe
from kbook_labs import Array
from kbook_labs.checking import check, exercise, require

#: The learned prior's share of δ = 0.05. Seven other bounds take the rest.
DELTA = 0.05 * (1 - 7 * recipe.SHARE)
PAIRS, THETA = len(recipe.SCALES) * len(recipe.THRESHOLDS), max(recipe.THRESHOLDS)


def _floor(n: int, delta: float = DELTA, pairs: int = PAIRS, theta: float = THETA) -> float:
    """Equation (10.7) on n counted rows, with no loss and no divergence."""
    return certificates.pac_bayes_bound(0, math.log(pairs), n, delta) / float(
        certificates.normal_cdf(theta)
    )


def _near(a: float, b: float) -> bool:
    return abs(a - b) < 1e-3


@exercise("10.2")
def least_certificate(floor: float, held_out: float, rows: int) -> str:
    floor, held_out = check.number(floor, "floor"), check.number(held_out, "held_out")
    rows = check.integer(rows, "rows", at_least=1)
    slips = [
        (_floor(100), "Only half of the rows count."),
        (_floor(50, pairs=1), "The choice of (c, θ) must be paid for."),
        (_floor(50, theta=30), "Have you divided by Φ(θ), and used the share of δ?"),
        (_floor(50, delta=0.05), "Have you divided by Φ(θ), and used the share of δ?"),
    ]
    advice = next((why for value, why in slips if _near(floor, value)), "Put q = 0 in (10.7).")
    require(_near(floor, _floor(50)), f"The floor is not {floor:.4g}. {advice}")
    tail = certificates.binomial_bound(0, 50, 0.05)
    require(
        _near(held_out, tail),
        f"The held-out bound is not {held_out:.4g}. Use (10.1) on half of the rows, with all of δ.",
    )
    n = next(n for n in itertools.count(50) if _floor(n) < 0.05)
    require(abs(rows - n) > 5, "That many must be counted. How many rows must the table have?")
    fewest = 2 * n - 1  # the counted half is the larger
    require(abs(rows - fewest) <= 5, f"It takes {'more' if rows < fewest else 'fewer'} rows.")
    return f"The floor is {_floor(50):.3f} against {tail:.3f}, and passes 0.05 at {fewest} rows."


@exercise("10.3")
def false_certificate(prepare: Callable[[Array, Array, Array], ArrayLike]) -> str:
    try:
        inspect.signature(prepare).bind("X", "y", "rows")
    except (TypeError, ValueError):
        raise ValueError("prepare must be a function of three arguments: X, y and rows") from None
    rng = np.random.default_rng(103)
    noise, coins = rng.standard_normal((500, 2000)), rng.choice([-1.0, 1.0], 500)
    old = rng.permutation(500) < 100  # so that a row's place does not tell its label
    order = rng.permutation(np.flatnonzero(old))
    table = check.points(prepare(noise[order], coins[order], noise), "the result of prepare")
    require(
        len(table) == len(noise),
        f"prepare must return a number or a row for each of its rows, but made {len(table)} from "
        f"{len(noise)}. New rows have no labels, and must be prepared in the same way.",
    )
    require(table.shape[1] <= 2000, "prepare may return at most 2,000 columns.")
    result = learn.certify(table[old], coins[old], method="pac-bayes", seed=0)
    require(
        result.bound < 0.5,
        f"The bound is {result.bound:.2f}, which is true of coin flips. What could the counted "
        "rows learn about their own labels before certify sees them?",
    )
    error = np.mean(result.classifier.predict(table[~old]) != coins[~old])
    return (
        f"On one such table certify promises {result.bound:.2f}, and its classifier gets "
        f"{error:.0%} of 400 new rows wrong."
    )


@functools.cache
def _means() -> Array:
    """The two test errors, and the two bounds."""
    runs = []
    for seed in range(8):
        data = datasets.rings(40, seed=seed)
        result = learn.certify(data.X, data.y, kernels=data.kernels, method="pac-bayes", seed=0)
        fits = result.classifier, result.held_out
        errors = [np.mean(f.predict(data.X_test) != data.y_test) for f in fits]
        runs.append([errors, [result.bound, result.table["Held-out"].bound]])
    return np.asarray(np.array(runs, dtype=float).mean(axis=0))


@exercise("10.4")
def worth_of_the_rows(errors: ArrayLike, bounds: ArrayLike) -> str:
    given = {
        "errors": check.vector(errors, "errors", 2),
        "bounds": check.vector(bounds, "bounds", 2),
    }
    for (name, pair), true, step in zip(given.items(), _means(), (1e-3, 1e-2), strict=True):
        require(
            abs(pair[::-1] - true).max() >= step,
            f"Look again at which of the {name} belongs to which classifier.",
        )
        for value, wanted, whose in zip(pair, true, (".classifier", ".held_out"), strict=True):
            require(
                abs(value - wanted) < step,
                f"The {name} of {whose} do not average {value:.3g}. Give the seeds 0 to 7 to rings "
                'alone; pass its kernels, method="pac-bayes" and seed=0 to certify; and test on '
                "X_test.",
            )
    return "The classifier with fewer errors has the larger bound."
