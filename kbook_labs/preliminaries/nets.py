"""The labs of Definitions 2 and 3 and of Lemma A."""

import functools
import math
from typing import Any

import numpy as np

from kbook.bounds import log_lemma_a, log_predictor_cover
from kbook.covers import lemma_a, net, packing, predictor_net
from kbook.kernels import Gaussian, root
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, ellipse, square, squares, unit, xy

SCATTER, RING, SEGMENT = "scattered", "on a circle", "on a segment"
MANY = 10_000


def _points(shape: str, seed: int) -> Array:
    if shape == SCATTER:
        return np.random.default_rng(seed).uniform(-1, 1, (30, 2))
    if shape == RING:
        return np.transpose(ellipse(np.eye(2), 30))[:-1]
    return np.linspace([-1, -0.6], [1, 0.6], 30)


@lab("definition-2", "How many squares does it take to cover the set?")
@slider("radius ε", (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.8, 1.0), eps=0.35)
@choice("the 30 points", (SCATTER, RING, SEGMENT), shape=SCATTER)
@case("Make the two counts meet", Verdict.TIGHT, shape=SEGMENT, eps=0.3)
def net_and_packing(eps: float, shape: str, seed: int = 0) -> Scene:
    A = _points(shape, seed)
    cover, apart = net(A, eps), packing(A, 2 * eps)
    covered = square(f"A smallest ε-net: size {cover.size}", -1.5, 1.5, "f(x₁)", "f(x₂)")
    covered.polygon(*squares(cover.centres, eps), "net", width=1, opacity=0.1)
    covered.points(*xy(A), "measured", "the set A", size=2.5)
    covered.points(*xy(cover.centres), "net", "centres", "square")
    end = 2 * eps - 1.35
    covered.line([-1.35, end], [1.35, 1.35], "margin", width=3)
    covered.label(eps - 1.35, 1.35, "2ε", "margin", dy=-11)
    covered.handle(end, 1.35, "margin", "the side 2ε", lambda x, y: {"eps": (x + 1.35) / 2})
    packed = square(f"A largest 2ε-packing: size {apart.size}", -1.5, 1.5, "f(x₁)", "f(x₂)")
    packed.polygon(*squares(apart.centres, eps), "margin", dash="dashed", width=1, opacity=0.1)
    packed.points(*xy(A), "measured", "the set A", size=2.5)
    packed.points(*xy(apart.centres), "margin", "more than 2ε apart", "diamond", 5)
    claim = compare(("largest 2ε-packing", apart.size), ("smallest ε-net", cover.size))
    words = (
        f"No square can hold two of the diamonds, so it takes at least {apart.size}. "
        "Both counts are exact."
    )
    numbers = {"largest ε-packing": packing(A, eps).size, "volume bound (0.12)": (1 + 2 / eps) ** 2}
    answer = Answer(cover.size, f"squares of radius {pretty(eps)} are enough, and no fewer are.")
    return Scene([covered, packed], claim, words, numbers, answer)


@functools.lru_cache(128)
def _net(apart: float, eps: float) -> tuple[Array, Any]:
    K = Gaussian()([0, apart])
    return K, predictor_net(K, eps)


def _growth(eps: float) -> Plot:
    """Lemma A's bound as n grows."""
    sizes = [2, 5, 10, 100, 1000, MANY]
    walks = [log_lemma_a(n, eps, 1.0) for n in sizes]
    plot = Plot("The count on any n points")
    plot.x_axis("points n", 1.5, MANY, log=True)
    plot.y_axis("ln of the number of centres", 0, 1.1 * walks[-1])
    plot.line(sizes, walks, "bound", "Lemma A's bound")
    return plot


@lab("definition-3", "How many centres cover every predictor?")
@slider("radius ε", (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.7, 0.9), eps=0.25)
@slider("distance x₁ to x₂", (0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0, 1.5, 3.0), apart=0.8)
@slider("direction of f, °", [40.0 * i for i in range(9)], angle=120.0)
@case("Merge the points", Verdict.HOLDS, apart=0.0)
@case("Pull them apart", Verdict.HOLDS, apart=3.0)
def predictor_cover(eps: float, apart: float, angle: float) -> Scene:
    K, cover = _net(apart, eps)
    trip = lemma_a(K, unit(angle), eps)
    path, outline = trip.path @ root(K), ellipse(K, 40)
    tiles = square(f"A net of {cover.size} centres", -1.3, 1.3, "f(x₁)", "f(x₂)")
    tiles.polygon(*squares(cover.centres, eps), "net", width=0.3, opacity=0.08)
    tiles.polygon(*outline, "kernel", "all predictors")
    tiles.points(*xy(cover.centres), "net", "centres", "square", 2)
    steps = square("Lemma A's walk to one f", -1.3, 1.3, "f(x₁)", "f(x₂)")
    steps.polygon(*outline, "kernel", "all predictors")
    steps.polygon(*squares(trip.f, eps), "margin", "within ε", "dashed", opacity=0.06)
    steps.line(*xy(path), "net", "walk")
    steps.points(*xy(path), "net", shape="square", size=2.5)
    steps.points(*xy(trip.f), "predictor", "f", size=5)
    if apart:  # on one point, f does not tell its direction

        def turn(x: float, y: float) -> dict[str, float]:
            u, v = np.linalg.solve(root(K), [x, y])
            return {"angle": round(np.degrees(np.arctan2(v, u)), 6) % 360}

        steps.handle(*xy(trip.f), "predictor", "f", turn)
    counts = _growth(eps)
    counts.points(2, math.log(cover.size), "net", "this net", "square")
    allowed = math.exp(log_lemma_a(2, eps, 1.0))
    claim = compare(("centres of this net", cover.size), ("Lemma A's bound", allowed))
    known = f"exactly {cover.size}" if cover.exact else f"between {cover.lower} and {cover.size}"
    words = (
        f"The smallest net on these points has {known} centres. The walk to f takes "
        f"{trip.left:.0f} of the {trip.right:.0f} steps allowed, each a correction at one point."
    )
    numbers = {
        f"ln of Lemma A's bound on {MANY:,} points": log_lemma_a(MANY, eps, 1.0),
        "ln of the paper's": log_predictor_cover(MANY, eps, 1.0),
    }
    meaning = f"centres put every predictor within {pretty(eps)} on these two points."
    return Scene([tiles, steps, counts], claim, words, numbers, Answer(cover.size, meaning))
