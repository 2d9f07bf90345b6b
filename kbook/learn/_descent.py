"""Walking downhill on the optimum of an SVM, from one start or from several."""

import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from kbook import checks as check
from kbook.checks import Array
from kbook.learn._convex import ToleranceWarning

#: The steps that L-BFGS remembers, and how often a step is shortened before the descent ends.
MEMORY, TRIES = 8, 8
#: The most points of a descent, and the most restarts.
MAX_POINTS, MAX_RESTARTS = 10_000, 10_000


def progress(name: str, pause: float | None) -> Callable[[str], None]:
    """A function that prints its message to standard error, if the last was ``pause`` s ago."""
    start = last = time.monotonic()

    def report(message: str) -> None:
        nonlocal last
        if pause is not None and time.monotonic() >= last + pause:
            last = time.monotonic()
            print(f"{name}, {last - start:.0f} s: {message}", file=sys.stderr, flush=True)

    return report


def count_starts(restarts: int, n: int) -> int:
    """How many descents to make on n points, if neither number is too large."""
    check.within_limit(n, MAX_POINTS, "the number of points", "take a sample of them")
    return 1 + check.integer(restarts, "restarts", at_most=MAX_RESTARTS)


def best_of(run: Callable[[Any], Any], starts: Iterable[Any], n_jobs: int | None) -> Any:
    """The first fit of lowest objective."""
    if n_jobs is None:
        return min(map(run, starts), key=lambda fit: fit.objective)
    from joblib import Parallel, delayed

    return min(Parallel(n_jobs)(map(delayed(run), starts)), key=lambda fit: fit.objective)


def descend(
    evaluate: Callable[[Array], tuple[Any, Array]],
    stride: Callable[[Array], float],
    max_steps: int,
    tol: float,
    callback: Callable[[Any], object] | None,
    L: Array,
) -> Any:
    """L-BFGS with backtracking. Every step lowers the objective, and is at most ``stride(L)``."""
    max_steps = check.integer(max_steps, "max_steps")
    tol = check.number(tol, "tol", above=0, below=1)
    history: deque[tuple[Array, Array]] = deque(maxlen=MEMORY)
    fit, slope = evaluate(L)
    slow = 0
    while True:
        if callback:
            callback(fit)
        rests = slow == 2 or not slope.any()
        if rests or fit.steps == max_steps:
            return replace(fit, converged=rests)
        step = _direction(slope, history)
        room = stride(L) / float(np.linalg.norm(step))
        step = step * (min(room, 1) if history else room)
        for _ in range(TRIES):
            with warnings.catch_warnings(action="ignore", category=ToleranceWarning):
                trial, new_slope = evaluate(L + step)  # the start has warned already
            if trial.objective < fit.objective:
                break
            step = step / 3
        else:
            return replace(fit, converged=True)
        if np.vdot(step, new_slope - slope) > 0:
            history.append((step, new_slope - slope))
        else:  # the objective curves downwards here, and the remembered steps would hold us back
            history.clear()
        slow = slow + 1 if trial.objective > (1 - tol) * fit.objective else 0
        L, fit, slope = L + step, replace(trial, steps=fit.steps + 1), new_slope


def _direction(slope: Array, history: deque[tuple[Array, Array]]) -> Array:
    """The two-loop recursion, from past steps ``s`` and the changes ``t`` of slope along them."""
    direction, shares = -slope, []
    for s, t in reversed(history):
        shares.append(np.vdot(s, direction) / np.vdot(s, t))
        direction = direction - shares[-1] * t
    if history:
        s, t = history[-1]
        direction = direction * (np.vdot(s, t) / np.vdot(t, t))
    for (s, t), share in zip(history, reversed(shares), strict=True):
        direction = direction + (share - np.vdot(t, direction) / np.vdot(s, t)) * s
    return direction
