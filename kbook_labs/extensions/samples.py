"""The labs of other ways to sample: a random split of fixed points, and many tasks."""

from functools import lru_cache

import numpy as np

from kbook import bounds
from kbook.scene import pretty
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, counter, lab, slider
from kbook_labs.drawing import Plot

RANDOM, SORTED = "at random", "by label"
SIZES = (1000, 3000, 10**4, 3 * 10**4, 10**5, 3 * 10**5, 10**6, 3 * 10**6, 10**7)
SPLITS, SHOWN = 20, 16


def _leads(split: str, n: int, d: int, seed: int) -> Array:
    """The sum of the training labels at each of d + 1 inputs, a row a split.

    Each input has as many points of one label as of the other, so the test half has minus this.
    """
    each = (n + np.arange(d + 1)) // (d + 1)
    if split == SORTED:
        return np.tile(each, (SPLITS, 1)).astype(float)
    taken = np.random.default_rng(seed).multivariate_hypergeometric(np.r_[each, each], n, SPLITS)
    return np.asarray(taken[:, : d + 1] - taken[:, d + 1 :], dtype=float)


def _gaps(split: str, n: int, d: int, seed: int) -> Array:
    """The test error minus the training error of the majority vote, for each split."""
    return np.asarray(np.abs(_leads(split, n, d, seed)).sum(axis=1) / n)


@lab("random-split", "How much worse can the test half be?")
@choice("split the points", (RANDOM, SORTED), split=RANDOM)
@slider("points in a half", SIZES, log=True, n=10**5)
@slider("dimension d", (3, 5, 7, 11, 15, 31, 63, 127, 255), log=True, d=15)
@case("A large family", Verdict.HOLDS, d=255)
@case("Sort by label", Verdict.BROKEN, split=SORTED)
def random_split(split: str, n: int, d: int, seed: int = 0) -> Scene:
    broken = "The split is not random." if split == SORTED else ""
    left = f"worst gap in {SPLITS} splits", float(_gaps(split, n, d, seed).max())
    right = "Theorem 12.7", bounds.transductive(n, d, 1)
    claim = compare(left, right, broken=broken, trivial=1.0)
    lead = _leads(split, n, d, seed)[0, :SHOWN]
    index, top = np.arange(1, len(lead) + 1), 1.15 * max(np.abs(lead).max(), 1)
    halves = Plot("One split: the halves disagree")
    name = "input" if d < SHOWN else "the first inputs"
    halves.x_axis(name, 0.3, len(lead) + 0.7, ticks=index[::3].tolist())
    halves.y_axis("sum of the labels", -top, top)
    halves.bars(index, lead, "predictor", "training half")
    halves.points(index, -lead, "broken", "test half", "diamond", hollow=True)
    halves.level(0)
    gaps = np.array([_gaps(split, m, d, seed) for m in SIZES])
    growth = Plot(f"{SPLITS} splits at each size")
    growth.x_axis("points in a half, n", 700, 1.5e7, log=True)
    growth.y_axis("test error − training error", 3e-5, 6, log=True)
    allowed = [bounds.transductive(m, d, 1) for m in SIZES]
    growth.line(SIZES, allowed, "bound", "the bound", "dashed")
    growth.points(np.repeat(SIZES, SPLITS), gaps.ravel().clip(3e-5), "muted", "a split", size=1.8)
    growth.points(n, claim.right, "bound", shape="square")
    growth.points(n, claim.left, "measured", "the worst", size=5)
    words = f"The predictor is a majority vote. The theorem allows {pretty(claim.right, 2)}."
    meaning = f"is the most by which test error exceeds training error, in {SPLITS} splits."
    return Scene([halves, growth], claim, words, answer=Answer(claim.left, meaning))


EXAMPLES, LARGEST = 1000, 10
TASKS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
SHARED, OWN = "one for all tasks", "one for each task"


@lru_cache(2)
def _luck(seed: int) -> Array:
    """The gap of the better of the predictors ±xⱼ, a row a kernel and a column a task."""
    right = counter(seed).binomial(EXAMPLES, 0.5, (2**LARGEST, TASKS[-1]))
    return np.asarray(np.abs(right / EXAMPLES - 0.5))


def _gap(luck: Array, kernel: str) -> float:
    return float(luck.mean(axis=1).max() if kernel == SHARED else luck.max(axis=0).mean())


@lab("shared-kernel", "How lucky can one kernel be on many tasks?")
@slider("tasks T", TASKS, log=True, tasks=2)
@slider("dimension d", range(1, LARGEST + 1), d=10)
@choice("choose a kernel", (SHARED, OWN), kernel=SHARED)
@case("Many tasks", Verdict.HOLDS, tasks=256)
@case("Share nothing", Verdict.BROKEN, tasks=256, kernel=OWN)
def shared_kernel(tasks: int, d: int, kernel: str, seed: int = 0) -> Scene:
    luck = _luck(seed)[: 2**d]
    broken = "The tasks do not share a kernel." if kernel == OWN else ""
    left = "mean gap of the chosen", _gap(luck[:, :tasks], kernel)
    right = "Theorem 12.8", bounds.multitask(EXAMPLES, d, 1, tasks=tasks)
    claim = compare(left, right, broken=broken, trivial=1.0)
    step = 0.002
    counts = np.bincount(np.rint(luck[:, :tasks].mean(axis=1) / step).astype(int))
    spread = Plot(f"The luck of {2**d:,} kernels")
    spread.x_axis("gap, averaged over the tasks", -step, 0.08)
    spread.y_axis("share of the kernels", 0, 1.1 * counts.max() / 2**d)
    spread.bars(step * np.arange(len(counts)), counts / 2**d, "kernel", width=0.85 * step)
    spread.rule("x", claim.left, "measured", "the chosen", "solid", 2)
    allowed = [bounds.multitask(EXAMPLES, d, 1, tasks=T) for T in TASKS]
    fixed = float(_luck(seed).mean())
    growth = Plot("More tasks, less luck")
    growth.x_axis("tasks T", 0.8, 320, log=True, ticks=TASKS[::2])
    growth.y_axis("mean gap", 0.005, 1.2, log=True)
    growth.line(TASKS, allowed, "bound", "the bound", "dashed")
    growth.line(TASKS, [_gap(luck[:, :T], kernel) for T in TASKS], "measured", "the chosen")
    growth.rule("y", fixed, "kernel", "a fixed kernel", "dotted")
    growth.sides(tasks, claim.left, claim.right)
    words = f"With a kernel fixed beforehand it would be {pretty(fixed, 2)} on average."
    answer = Answer(claim.left, f"is the mean gap of the chosen predictors on {tasks} tasks.")
    return Scene([spread, growth], claim, words, answer=answer)
