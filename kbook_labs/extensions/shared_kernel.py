"""The lab of many tasks: the luckiest kernel, when the labels of every task are coin flips."""

from functools import lru_cache

import numpy as np

from kbook import bounds
from kbook.scene import pretty
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, counter, lab, slider
from kbook_labs.drawing import Plot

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
