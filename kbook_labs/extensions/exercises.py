"""Chapter 12."""

from kbook import bounds
from kbook_labs.checking import check, exercise, require


@exercise("12.1")
def how_many_tasks(tasks: int, floor: float) -> str:
    T, floor = check.integer(tasks, "tasks", at_least=1), check.number(floor, "floor")
    value, before = (bounds.multitask(1000, 10, 0.2, tasks=t) for t in (T, max(T - 1, 1)))
    require(value <= 0.4, f"With {T:,} tasks the bound is still {value:.4f}.")
    require(before > 0.4, f"Fewer tasks will do: with {T - 1:,} the bound is {before:.4f}.")
    limit = bounds.terms(bounds.multitask, 1000, 10, 0.2, tasks=T)["margin"]
    require(
        abs(floor - limit) <= 5e-4,
        f"The floor is not {floor:g}. Which term of (12.10) has no T in it?",
    )
    return f"The bound is {before:.4f} with {T - 1} tasks and {value:.4f} with {T}."


@exercise("12.2")
def one_task_loses(n: int, d: int, tasks: int) -> str:
    n, d = check.integer(n, "n", at_least=1), check.integer(d, "d", at_least=1)
    gap = 1 - n / (d + 1)
    require(
        10 * n <= d + 1,
        f"The sample may show {min(n, d + 1):,} of the {d + 1:,} points, so a gap of 0.9 is not "
        "sure.",
    )
    parts = bounds.terms(bounds.multitask, n, d, 1, tasks=check.integer(tasks, "tasks", at_least=1))
    value = sum(parts.values())
    advice = "More tasks will help." if parts["margin"] < 0.1 else "Each task needs more examples."
    require(value <= 0.1, f"The bound on the mean is {value:.3g}, which is above 0.1. {advice}")
    return f"The mean gap is at most {value:.3f}, while one task's is at least {gap:.3f}."
