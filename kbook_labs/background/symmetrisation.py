"""The lab of the ghost sample and the random swap."""

import functools
import math

import numpy as np

from kbook_labs import Answer, Array, Scene, Verdict, case, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, box, joined

PAIRS, MOST_RULES = 16, 32


def _losses(N: int, seed: int) -> Array:
    """Errors, indexed by rule, sample or ghost, and pair. Rule 0 has memorised the sample."""
    losses = np.random.default_rng(seed).integers(0, 2, (MOST_RULES, 2, PAIRS)).astype(float)
    losses[0, 0], losses[0, 1] = 0, 1
    return losses[:N]


@functools.lru_cache(16)
def _law(N: int, seed: int) -> Array:
    """The share of all swaps whose largest gap is j / PAIRS, for j from -PAIRS to PAIRS."""
    losses = _losses(N, seed)
    sums = np.zeros((1, N), dtype=np.int8)
    for pair in (losses[:, 1] - losses[:, 0]).T.astype(np.int8):
        sums = np.concatenate([sums + pair, sums - pair])
    return np.bincount(sums.max(axis=1) + PAIRS, minlength=2 * PAIRS + 1) / len(sums)


@lab("symmetrisation", "How much of the gap survives a swap?")
@slider("pairs swapped", (0, 1, 2, 3, 4, 6, 8, 12, 16), swapped=2)
@slider("rules N", (1, 2, 3, 4, 6, 8, 12, 16, 32), N=8)
@slider("gap t/2", [j / PAIRS for j in (4, 6, 8, 9, 10, 11, 12, 14, 16)], gap=0.625)
@case("Swap half the pairs", Verdict.HOLDS, swapped=8)
@case("Keep the whole gap", Verdict.HOLDS, swapped=0, N=1, gap=1.0)
@case("Too many rules", Verdict.VACUOUS, swapped=8, N=32, gap=0.5)
def swaps(swapped: int, N: int, gap: float, seed: int = 0) -> Scene:
    losses, law = _losses(N, seed), _law(N, seed)
    losses[:, :, :swapped] = losses[:, ::-1, :swapped].copy()
    now = float((losses[:, 1] - losses[:, 0]).mean(axis=1).max())
    gaps = np.arange(-PAIRS, PAIRS + 1) / PAIRS
    large = gaps >= gap
    left = "the share of all swaps that keep a gap of t/2", float(law[large].sum())
    right = "N exp(−nt²/8)", N * math.exp(-PAIRS * (2 * gap) ** 2 / 8)
    claim = compare(left, right, trivial=1.0)
    ghost = PAIRS + 2

    def boxes(width: int, bottom: float = 0) -> tuple[Array, Array]:
        return joined(np.c_[box(x, x + width, bottom, 1)] for x in (0, ghost) if width)

    table = Plot("Who errs where")
    table.x_axis(
        "", -0.5, ghost + PAIRS + 0.5, ticks={PAIRS / 2: "sample", ghost + PAIRS / 2: "ghost"}
    )
    table.y_axis("rules", -0.02, 1.02, ticks=[])
    table.heat_map(losses[:, 0], (0, PAIRS, 0, 1), "muted", "error")
    table.heat_map(losses[:, 1], (ghost, ghost + PAIRS, 0, 1), "muted")
    table.polygon(*boxes(PAIRS), "muted", width=1, opacity=0)
    table.polygon(*boxes(PAIRS, 1 - 1 / N), "predictor", "the memoriser", opacity=0.25)
    table.polygon(*boxes(swapped), "net", "swapped pairs", "dashed", 2.5, opacity=0)
    histogram = Plot(f"All {2**PAIRS:,} swaps")
    histogram.x_axis("largest gap, ghost − sample", -1.08, 1.08)
    histogram.y_axis("share of swaps", 0, 0.4)
    histogram.bars(gaps[~large], law[~large], "muted", width=0.8 / PAIRS)
    histogram.bars(gaps[large], law[large], "measured", "gap ≥ t/2", 0.8 / PAIRS)
    histogram.rule("x", gap, "margin", "t/2")
    histogram.slide("x", gap, 0.35, "gap", "the gap t/2")
    histogram.points([now], [0.03], "net", "the swap shown", "diamond", 6)
    words = (
        f"A gap of {pretty(gap)} or more survives {round(claim.left * 2**PAIRS):,} of the "
        f"{2**PAIRS:,} swaps."
    )
    meaning = f"is the largest gap of any rule, after this swap of {swapped} pairs."
    return Scene([table, histogram], claim, words, answer=Answer(now, meaning))
