"""The lab of the union bound: the best of N kernels on labels that are pure noise.

Kernel j is ``x[j] * z[j]`` on random signs. At margin 1 only its predictors ``x[j]`` and ``-x[j]``
matter, and their training errors are independent from kernel to kernel. So the histogram of the N
errors is multinomial, and we draw it directly, which lets N be far too large to store.
"""

import numpy as np

from kbook import bounds
from kbook.certificates import binomial_law
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot

UNION, SINGLE = "pays for the choice", "ignores the choice"
SIZES = tuple(10**e for e in range(16))


def error_law(n: int) -> Array:
    """The chance that the better of ``x[j]`` and ``-x[j]`` makes 0, 1, ..., n // 2 mistakes."""
    m = np.arange(n // 2 + 1)
    return np.where(2 * m == n, 1, 2) * binomial_law(n, 0.5)[m]


def histograms(sizes: list[int], n: int, seed: int) -> Array:
    """For each size, how many of the first that many kernels make each number of mistakes."""
    rng = np.random.default_rng(seed)
    return rng.multinomial(np.diff([0, *sizes]), error_law(n)).cumsum(axis=0).astype(float)


@lab("finite-union", "How good does the best of N useless kernels look?")
@slider("kernels N", SIZES, log=True, N=10**9)
@slider("points n", (100, 150, 200, 300, 400, 500, 600, 800, 1000), n=200)
@choice("the bound", (UNION, SINGLE), bound=UNION)
@case("Try one kernel only", Verdict.HOLDS, N=1)
@case("Try a thousand", Verdict.HOLDS, N=1000)
@case("Forget that you chose", Verdict.BROKEN, N=10**15, bound=SINGLE)
def best_of_many(N: int, n: int, bound: str, seed: int = 0) -> Scene:
    sizes = sorted({*SIZES, N})
    counts = histograms(sizes, n, seed)
    gaps = 0.5 - (counts > 0).argmax(axis=1) / n
    now = sizes.index(N)
    gap, seen = float(gaps[now]), np.flatnonzero(counts[now])
    paid = [size if bound == UNION else 1 for size in sizes]
    limits = [bounds.finite_union(n, size, 1.0, 0.05) for size in paid]
    edges = np.repeat(np.arange(n // 2 + 2) - 0.5, 2) / n
    heights = np.repeat(np.maximum(counts[now], 0.1), 2)
    histogram = Plot("Training errors of all N kernels")
    histogram.x_axis("training error", 0, 0.56)
    histogram.y_axis("kernels", 0.2, 1e16, log=True, ticks=[1, 1e5, 1e10, 1e15])
    histogram.polygon(edges, np.r_[0.1, heights, 0.1], "kernel", width=1, opacity=0.45)
    histogram.rule("x", 0.5, "muted", "true error of each", "dotted")
    histogram.rule("x", 0.5 - limits[now], "bound", "½ − bound")
    histogram.points(0.5 - gap, counts[now, seen[0]], "measured", size=4.5)
    histogram.label(0.5 - gap, counts[now, seen[0]], "best", anchor="end", dx=-4, dy=11)
    growth = Plot("How far the best one misleads")
    growth.x_axis("kernels N", 0.5, 2e15, log=True, ticks=[1, 1e5, 1e10, 1e15])
    growth.y_axis("true error − training error", 0, 0.65)
    growth.line(sizes, np.sqrt(np.log(sizes) / (2 * n)), "kernel", "√((ln N) / 2n)", "dotted")
    growth.line(sizes, limits, "bound", "bound", "dashed")
    growth.line(sizes, gaps, "measured", "observed")
    growth.points(N, limits[now], "bound", shape="square")
    growth.points(N, gap, "measured", size=4.5)
    growth.handle(N, gap, "measured", "the number of kernels", lambda x, y: {"N": x})
    cheated = paid[now] < N
    subject = "The only kernel" if N == 1 else f"The best of {pretty(N)} kernels"
    broken = "The kernel was chosen after seeing the labels." if cheated else ""
    left = "gap of the best kernel", gap
    right = "Proposition 1.1" if bound == UNION else "bound for a fixed kernel", limits[now]
    claim = compare(left, right, broken=broken)
    words = (
        f"{subject} errs on {0.5 - gap:.1%} of the training points. The labels are coin flips, "
        "so on fresh points it errs on 50%."
    )
    meaning = f"is its training error on coin flips, a gap of {gap:.3f} from its true error of 0.5."
    return Scene([histogram, growth], claim, words, answer=Answer(round(0.5 - gap, 3), meaning))
