"""The labs of Proposition 8.5 and Theorem 8.6: the pseudodimension at low rank."""

import functools
import math

import numpy as np

from kbook.shattering import log_warren, low_rank, witness
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Dash, Plot, Role, ladder, square, unit, xy


@lab("no-logarithm", "What is the pseudodimension at low rank?")
@slider("coordinates ℓ", (8, 9, 12, 16, 32, 64, 128, 256, 1024, 4096), log=True, size=256)
@slider("rank k", range(1, 9), rank=2)
@case("The bounds meet", Verdict.TIGHT, size=8, rank=7)
@case("Many coordinates", Verdict.HOLDS, size=4096)
def no_logarithm(size: int, rank: int) -> Scene:
    known = low_rank(size, rank)
    p, printed = known.parameters, known.lemma11 / known.parameters
    pairs = np.unique(np.rint(np.geomspace(1, 22, 25) * p).astype(int))
    cells = [log_warren(int(m), p) / math.log(2) / p for m in pairs]
    crossing = Plot("Patterns against cells")
    crossing.x_axis("pairs per parameter, m/p", 0, 22)
    crossing.y_axis("bits per parameter", 0, 14)
    crossing.line([0, 14], [0, 14], "measured", "patterns needed")
    crossing.line(pairs / p, cells, "kernel", "cells there can be", "dotted")
    crossing.rule("x", known.counted / p, "bound", "Proposition 8.5", "solid")
    crossing.rule("x", printed, "muted", "Lemma 11")
    longest = 22 * p
    lemma9 = "at most, Lemma 9" if known.lemma9 <= longest else "Lemma 9, off the scale"
    bars = ladder("The pseudodimension, bracketed", "pairs", 0, longest)
    bars.rung("parameters p", p, "muted")
    bars.rung("shattered, Theorem 8.6", known.left, "measured")
    bars.rung("at most, Proposition 8.5", known.counted, "bound")
    bars.rung("at most, Lemma 11", known.lemma11, "muted")
    bars.rung(lemma9, known.lemma9, "muted")
    where = f"{known.left:,}" if known.left == known.right else f"{known.left:,} to {known.right:,}"
    words = (
        f"The cells run out at about 7.3 pairs per parameter, where Lemma 11 allows {printed:.1f}."
    )
    answer = Answer(where, f"pairs can be shattered at rank {rank} on {size:,} coordinates.")
    return Scene([crossing, bars], known, words, answer=answer)


SIDES = ("inside", "outside")
CIRCLES: tuple[tuple[str, Role, Dash], ...] = (
    ("u₃ has length 1", "margin", "solid"),
    ("u₁ + u₃ has length √2", "kernel", "dashed"),
    ("u₂ + u₃ has length √2", "net", "dotted"),
)


@functools.cache
def _shattered() -> int:
    built = witness("mirrored", 3, rank=2)
    return built.m if built.verify().shattered else 0


def _columns(pattern: list[int]) -> Array:
    """The triangular U with ``A = U'U``, for the witness of rank 2 on 3 coordinates."""
    A = witness("mirrored", 3, rank=2).parameter(pattern).astype(float)
    return np.asarray(np.linalg.solve(np.linalg.cholesky(A[:2, :2]), A[:2]), dtype=float)


@lab("mirror", "Where must a column go to give three answers?")
@choice("solid circle", SIDES, own="outside")
@choice("dashed circle", SIDES, first="outside")
@choice("dotted circle", SIDES, second="outside")
@slider("earlier pattern", range(8), earlier=0)
@case("Use the mirror image", Verdict.TIGHT, second="inside")
def mirror(own: str, first: str, second: str, earlier: int) -> Scene:
    # The pairs are e₁, e₁ + e₂, e₂, then e₁ + e₃, e₂ + e₃, e₃. Inside a circle the sign is +1.
    start = [1 if earlier >> i & 1 else -1 for i in range(3)]
    u1, u2, u3 = _columns(start + [1 if s == "inside" else -1 for s in (first, second, own)]).T
    side = 1 if u3[1] > 0 else -1
    others = np.array([_columns([*start, b, -side, c])[:, 2] for b in (-1, 1) for c in (-1, 1)])
    centres, radii = (np.zeros(2), -u1, -u2), (1.0, math.sqrt(2), math.sqrt(2))

    whole = square(
        "Three circles, eight cells", -2.6, 1.6, "first entry of u₃", "second entry of u₃"
    )
    near = Plot(f"Close to the {'upper' if side > 0 else 'lower'} crossing")
    near.x_axis("first entry of u₃", -0.09, 0.09)
    near.y_axis("second entry of u₃", side - 0.03, side + 0.03)
    for (name, role, dash), centre, radius in zip(CIRCLES, centres, radii, strict=True):
        whole.line(*xy(centre + radius * unit(np.linspace(0, 360, 49)).T), role, name, dash)
        if dash != "dotted":  # that circle passes far from both crossings
            angle = math.atan2(side - centre[1], -centre[0]) + np.linspace(-0.2, 0.2, 21)
            near.line(*xy(centre + radius * unit(np.degrees(angle)).T), role, dash=dash)
    whole.points(0, -side, "predictor", "the other crossing", size=5, hollow=True)
    whole.points(*xy(u3), "predictor", "u₃", size=5)
    near.points(*xy(others), "predictor", "for other answers", size=3, hollow=True)
    near.points(*xy(u3), "predictor", "u₃", size=4)
    near.label(*xy(u3), "u₃", "predictor", dy=12 if u3[1] > side else -12)
    most = low_rank(3, 2).lemma9
    claim = compare(("pairs shattered at rank 2", _shattered()), ("Lemma 9's bound", most))
    words = (
        f"The column u₃ is {own} the solid circle, {first} the dashed one and {second} the dotted "
        "one. The dotted circle picks the crossing, and a nudge picks the other two sides."
    )
    answer = Answer(
        pretty(u3.round(3)), "is the column u₃ that lies on these sides of the circles."
    )
    return Scene([whole, near], claim, words, {"parameters": 5}, answer)
