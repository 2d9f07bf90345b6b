"""The lab of Theorem 10.0, on a problem whose true error is a finite sum."""

import functools
from typing import Any, NamedTuple

import numpy as np

from kbook.certificates import picks_bound
from kbook.kernels import Gaussian
from kbook.learn.picks import ASIDE, pick, svm
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, slider
from kbook_labs.certificates import promise
from kbook_labs.drawing import Axis, Plot, pixels, xy, zero_contour

PLAIN, THOUSAND, COINS = "one useful kernel", "and 1,000 useless ones", "coin flips for labels"
#: The number of useless kernels in each problem.
USELESS = {
    PLAIN: 0,
    "and 10 useless ones": 10,
    "and 100 useless ones": 100,
    THOUSAND: 1000,
    COINS: 30,
}
EVERY, WRONG = "every pick", "only those still wrong"
ROWS, WORLD = 75, 1000
FIRST = ROWS // ASIDE
USEFUL = Gaussian(0.4)
CENTRES = np.linspace(-1.95, 1.95, 40)
GRID = pixels(CENTRES)


class Fit(NamedTuple):
    """The SVM after some picks. ``wrong`` marks its errors among the counted rows."""

    picks: list[int]
    wrong: Array
    error: float
    weight: float
    boundary: tuple[Array, Array]


@functools.lru_cache(8)
def history(problem: str, seed: int) -> tuple[Array, Array, list[Fit]]:
    """The sample's points and labels, and every fit of a run.

    The distribution is uniform on 1,000 points. Each useless kernel sees a coordinate of noise.
    """
    rng = np.random.default_rng(seed)
    plane, drawn = rng.uniform(-1.9, 1.9, (WORLD, 2)), rng.integers(WORLD, size=ROWS)
    side = np.where(plane[:, 1] > 0.8 * np.sin(1.5 * plane[:, 0]), 1.0, -1.0)
    coins, noise = rng.choice([-1.0, 1.0], ROWS), rng.standard_normal((USELESS[problem], WORLD))
    X, y = plane[drawn], coins if problem == COINS else side[drawn]
    grams = np.concatenate([[USEFUL(X)], _gaussians(noise[:, drawn], noise[:, drawn])])
    fits: list[Fit] = []

    def margins(picks: list[int]) -> Array:
        rows = np.array([*range(FIRST), *(FIRST + i for i in picks)])
        weights, coef, intercept = svm(grams[:, rows[:, None], rows].copy(), y[rows])
        used = np.flatnonzero(weights[1:])
        rest = weights[1 + used] @ (_gaussians(noise[used], noise[used][:, drawn[rows]]) @ coef)
        f = weights[0] * USEFUL(plane, X[rows]) @ coef + rest + intercept
        shown = weights[0] * USEFUL(GRID, X[rows]) @ coef + rest.mean() + intercept
        values = (y * f[drawn])[FIRST:]
        error = 0.5 if problem == COINS else float(np.mean(side * f <= 0))
        boundary = zero_contour(shown, CENTRES)
        fits.append(Fit(picks, values <= 0, error, float(weights[0]), boundary))
        return values

    pick(margins, lambda k: 1)
    return X, y, fits


def _gaussians(X: Array, Z: Array) -> Array:
    """A matrix for each row of X and of Z, which hold one coordinate of some points."""
    return np.asarray(np.exp(-0.4 * (X[:, :, None] - Z[:, None]) ** 2))


@lab("picks", "What error can the picks promise?")
@slider("picks allowed", (0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30, 40), rounds=1)
@choice("problem", USELESS, problem=PLAIN)
@choice("count", (EVERY, WRONG), count=EVERY)
@case("Pick to the end", Verdict.HOLDS, rounds=40)
@case("Add 1,000 useless kernels", Verdict.HOLDS, rounds=40, problem=THOUSAND)
@case("Flip coins", Verdict.HOLDS, rounds=40, problem=COINS)
@case("Count only the errors", Verdict.BROKEN, rounds=40, problem=COINS, count=WRONG)
def picking(rounds: int, problem: str, count: str, seed: int = 0) -> Scene:
    X, y, fits = history(problem, seed)
    n, counted, fits = ROWS - FIRST, X[FIRST:], fits[: rounds + 1]
    # A learner that ignores all later picks must still count them: they are its remaining errors.
    waiting = [np.setdiff1d(np.flatnonzero(fit.wrong), fit.picks) for fit in fits]
    counts = [
        len(fit.picks) + len(rest) if count == EVERY else int(fit.wrong.sum())
        for fit, rest in zip(fits, waiting, strict=True)
    ]
    bounds, errors = [picks_bound(k, n) for k in counts], [fit.error for fit in fits]
    last, bound, made = fits[-1], bounds[-1], len(fits) - 1

    square, wrong = Axis("", -2.05, 2.05, ticks=[]), counted[waiting[-1]]
    plane = Plot("What the useful kernel sees", square, square, equal=True)
    plane.sample(X, y, 2.5)
    plane.line(*last.boundary, "predictor")
    plane.points(*xy(counted[last.picks]), "kernel", "picked", size=7, hollow=True)
    plane.points(*xy(wrong), "broken", "still wrong", "square", 6, hollow=True)
    steps, (width, height) = np.arange(made + 1), (40, 1.1) if problem == COINS else (10, 0.55)
    width, height = max(width, made), max(height, max(bounds) + 0.1)
    curve = Plot("The bound, had we stopped here")
    curve.x_axis("picks made", -0.04 * width, 1.04 * width)
    curve.y_axis("error", 0, height)
    curve.line(steps, bounds, "bound", "bound")
    curve.line(steps, errors, "measured", "true error", "dotted")
    curve.points(made, bound, "bound")
    curve.points(made, last.error, "measured", shape="diamond")
    anchor: Any = "start" if made < 0.1 * width else "end" if made > 0.9 * width else "middle"
    curve.label(made, bound, f"k = {counts[-1]}", "bound", anchor, dy=12)
    broken = "Picks that the SVM has since learned are not counted." if count == WRONG else ""
    if not broken and last.error > bound:
        broken = "This is one of the unlucky samples, whose chance is at most δ."
    left = len(waiting[-1])
    state = f"the SVM is wrong on {left} more" if left else "the run has ended"
    claim = compare(("true error", last.error), ("certificate", bound), trivial=1, broken=broken)
    words = (
        f"Of {n} counted rows, {made} {'is' if made == 1 else 'are'} picked, and {state}. "
        f"The other {FIRST} rows were set aside."
    )
    numbers = {"weight of the useful kernel": round(last.weight, 2)}
    meaning = f"{promise(claim)} Of {n} rows, {counts[-1]} count as picks."
    return Scene([plane, curve], claim, words, numbers, Answer(f"{bound:.2f}", meaning))
