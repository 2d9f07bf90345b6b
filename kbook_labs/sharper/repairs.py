"""The lab of Theorem 8.3 and Proposition 8.4: what each repair saves."""

import functools
import math
from collections.abc import Callable

import numpy as np

from kbook import bounds
from kbook.shattering import low_rank
from kbook_labs import Answer, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, Role, ladder

#: For each repair: off, then on.
PREDICTORS = ("off: Theorem 1", "on: Lemma A")
KERNELS = ("off: Lemma 2", "on: Lemma B")
SPLIT = ("off: half and half", "on: a tenth to kernels")
DIMENSION = ("off: Lemma 11", "on: no logarithm")
ALL_OFF = {"predictors": PREDICTORS[0], "kernels": KERNELS[0]}
ALL_OFF |= {"split": SPLIT[0], "dimension": DIMENSION[0]}
NAMES = ("Lemma A", "Lemma B", "uneven split", "no logarithm")

Switches = tuple[bool, ...]
NONE: Switches = (False,) * 4


def _arguments(on: Switches, size: int) -> tuple[float, float]:
    """The bound on the pseudodimension at rank one, and the share of the first leg."""
    known = low_rank(size, 1)
    return known.counted if on[3] else known.lemma11, 0.1 if on[2] else 0.5


def _bound(on: Switches, gamma: float, size: int) -> Callable[[float], float]:
    """The bound with these repairs, as a function of n."""
    d, share = _arguments(on, size)
    return lambda n: bounds.repaired(n, d, gamma, lemma_a=on[0], lemma_b=on[1], share=share)


@functools.lru_cache(32)
def _needed(on: Switches, gamma: float, size: int) -> int:
    return bounds.sample_size(_bound(on, gamma, size), 1)


def assembled(n: float, d: float, gamma: float, *, lemma_b: bool, share: float) -> float:
    """(2.2) for the net in the proof of `repaired`, from Lemmas 3 and A, at its default δ and B.

    Lemma A's radius is a hair below its share, since at exactly ``gamma / 2`` (2.2) can fail.
    """
    first, second = share * gamma / 2, (1 - share) * gamma / 2 * (1 - 1e-9)
    kernels = bounds.log_lemma3(2 * n, first**2 / (1 if lemma_b else 2 * n), d)
    return math.sqrt(8 * (kernels + bounds.log_lemma_a(2 * n, second) + math.log(2 / 0.05)) / n)


@lab("repairs", "How many examples until the bound says something?")
@slider("margin γ", (0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5), gamma=0.2)
@slider("coordinates ℓ", (10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000), log=True, size=10)
@choice("net of predictors", PREDICTORS, predictors=PREDICTORS[1])
@choice("change of kernel", KERNELS, kernels=KERNELS[1])
@choice("split of radius", SPLIT, split=SPLIT[1])
@choice("pseudodimension", DIMENSION, dimension=DIMENSION[1])
@case("Theorem 2 as it was", Verdict.HOLDS, **ALL_OFF)
@case("All but Lemma A", Verdict.HOLDS, predictors=PREDICTORS[0])
@case("The split backfires", Verdict.TIGHT, size=10_000)
def repairs(
    gamma: float, size: int, predictors: str, kernels: str, split: str, dimension: str
) -> Scene:
    on = tuple(word.startswith("on") for word in (predictors, kernels, split, dimension))
    sizes = [_needed(on[:i] + NONE[i:], gamma, size) for i in range(5)]
    paper, n = sizes[0], sizes[-1]

    savings = ladder("Examples needed, repair by repair", "n", 1e3, 1e10, log=True)
    savings.rung("Theorem 2", paper, "measured")
    for name, is_on, before, after in zip(NAMES, on, sizes, sizes[1:], strict=False):
        ratio = max(before / after, after / before)
        factor = f"{'÷' if after <= before else '×'} {ratio:.{2 if ratio < 10 else 0}f}"
        role: Role = "muted" if not is_on else "bound" if after <= before else "broken"
        savings.rung(f"{name}: {factor if is_on else 'off'}", after, role)

    # From n = 1000 on, every setting of the controls is inside the domain.
    grid = np.geomspace(1e3, 1e10, 8)
    curves = Plot("The bound on the estimation error")
    curves.x_axis("n", 1e3, 1e10, log=True)
    curves.y_axis("bound", 1e-3, 1e3, log=True)
    curves.rule("y", 1, "muted", "vacuous above", "dotted")
    plain, repaired = ([_bound(used, gamma, size)(m) for m in grid] for used in (NONE, on))
    curves.line(grid, plain, "measured", "Theorem 2", "dashed")
    curves.line(grid, repaired, "bound", "with these repairs")
    curves.points([paper, n], [1, 1], "measured", size=3)

    # The formula must be at least what Proposition 2.1 gives for the net of its proof.
    d, share = _arguments(on, size)
    left = "what the proof's net gives", assembled(n, d, gamma, lemma_b=on[1], share=share)
    right = "the bound (8.6) there", _bound(on, gamma, size)(n)
    claim = compare(left, right, tolerance=1e-4)
    words = (
        f"For Gaussians of rank one on {size:,} coordinates, Theorem 2 falls below 1 at "
        f"n = {pretty(paper, 3)}."
    )
    numbers = {"examples needed": n, "bound on the dimension": d}
    harm = f" The split multiplies them by {sizes[3] / sizes[2]:.2f}." * (sizes[3] > sizes[2])
    meaning = f"examples bring the bound below 1, with {sum(on)} of the 4 repairs.{harm}"
    answer = Answer(pretty(float(f"{n:.3g}")), meaning)
    return Scene([savings, curves], claim, words, numbers, answer)
