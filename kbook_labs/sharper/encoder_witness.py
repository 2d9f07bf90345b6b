"""The labs of Propositions 8.1 and 8.2: each leg of the net, carried out."""

import functools
from dataclasses import replace

import numpy as np

from kbook import Claim
from kbook.covers import decode, encode, lemma_b
from kbook.kernels import Gaussian
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, ellipse, hidden, squares, unit, xy

INTACT, FLIPPED = "intact", "one bit flipped"
#: The message is drawn in rows of this many bits.
ROW = 16


def _message(n: int, eps: float) -> tuple[Array, Array, Claim]:
    kernel, x = Gaussian(), np.linspace(-4, 4, n)
    centres, coef = np.array([-2.6, -0.4, 1.3, 2.9]), np.array([0.7, -1.0, 0.9, -0.5])
    f = kernel(x, centres) @ coef / np.sqrt(coef @ kernel(centres) @ coef)
    return x, f, encode(kernel, x, f, eps)


@lab("encoder", "How many bits describe a predictor?")
@slider("points n", (10, 20, 50, 100, 200, 500, 1000, 3000, 10_000), log=True, n=100)
@slider("radius ε", (0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3), eps=0.1)
@choice("message", (INTACT, FLIPPED), message=INTACT)
@case("Ten thousand points", Verdict.HOLDS, n=10_000)
@case("Flip one bit", Verdict.BROKEN, message=FLIPPED)
def encoder(n: int, eps: float, message: str) -> Scene:
    x, f, sent = _message(n, eps)
    used = sent.number.bit_length()
    number, f_tilde = sent.number, sent.f_tilde
    if message == FLIPPED:
        number -= 1 << (used - 1)  # clearing a bit keeps the number within the decoder's range
        f_tilde = decode(Gaussian(), x, number, eps)
    error = float(np.abs(f - f_tilde).max())
    damaged = replace(sent, left=error, broken="The decoder did not get the encoder's message.")

    shown = np.unique(np.linspace(0, n - 1, 61).round().astype(int))
    at, band = x[shown], np.r_[f[shown] + eps, f[shown][::-1] - eps]
    code = np.array(sent.code)
    up, named = code > 0, x[np.abs(code) - 1]
    height = np.sign(code) * np.linspace(1.15, 0.75, len(code))  # later steps stand further in
    curves = Plot("A predictor and its decoding")
    curves.x_axis("x", -4.1, 4.1)
    curves.y_axis("prediction", -1.2, 1.2)
    curves.polygon(np.r_[at, at[::-1]], band, "margin", "within ε of f", width=0, opacity=0.2)
    curves.line(at, f[shown], "predictor", "f")
    curves.line(at, f_tilde[shown], "net" if message == INTACT else "broken", "decoded", "dashed")
    curves.points(named[up], height[up], "positive", "step up", "circle", 2.5)
    curves.points(named[~up], height[~up], "negative", "step down", "triangle", 2.5)

    rows = -(-used // ROW)
    digits = [1.0 if bit == "1" else -0.3 for bit in format(number, "b").zfill(used)]
    grid = np.r_[digits, np.zeros(rows * ROW - used)].reshape(rows, ROW)
    bits = Plot(f"The message: {used} bits", y=hidden(-max(ROW, rows), 0), equal=True)
    bits.x_axis("coloured is 1, grey is 0", 0, ROW, ticks=[])
    bits.heat_map(grid, (0, ROW, -rows, 0), "net", below="muted")
    if message == FLIPPED:
        bits.points(0.5, -0.5, "broken", "", "times", 5)
    words = (
        f"A walk of {sent.steps} steps describes {n:,} predictions in {used} bits, and Lemma A "
        f"allows {sent.length:,}. The decoded predictor is {error:.3f} from f"
        f"{'' if message == INTACT else ', because the first bit was flipped on the way'}."
    )
    numbers = {"bits used": used, "bits allowed": sent.length}
    answer = (
        Answer(f"{used} bits", f"give all {n:,} predictions to within {pretty(eps)}.")
        if message == INTACT
        else Answer(f"{used} bits, one wrong,", "describe some other predictor.")
    )
    return Scene([curves, bits], sent if message == INTACT else damaged, words, numbers, answer)


SHAPES = {
    "a tilted ellipse": ((0.4, 0.3), (0.3, 0.4)),
    "a small circle": ((0.16, 0.0), (0.0, 0.16)),
    "a segment": ((0.36, 0.36), (0.36, 0.36)),
}


@functools.lru_cache(4)
def _nearest(shape: str, position: float) -> Claim:
    return lemma_b(np.eye(2), SHAPES[shape], unit(position))


@lab("witness", "What distance does one wall prove?")
@choice("predictors of K̃", SHAPES, shape="a tilted ellipse")
@slider("angle of f", range(90, 211, 15), position=135)
@slider("angle of the wall", range(60, 241, 15), direction=165)
@case("Close the gap", Verdict.TIGHT, direction=135)
@case("One point decides", Verdict.TIGHT, shape="a small circle", position=180, direction=180)
def witness(shape: str, position: int, direction: int) -> Scene:
    K_tilde, best = np.array(SHAPES[shape]), _nearest(shape, position)
    angles = np.r_[np.arange(60, 241, 3), direction]
    A = unit(angles) / np.abs(unit(angles)).sum(axis=0)
    reach = np.sqrt(np.maximum(0, (A * (K_tilde @ A)).sum(axis=0)))
    proved = best.f @ A - reach
    a, lower = A[:, -1], float(proved[-1])
    claim = compare(("aᵀf − √(aᵀK̃a)", lower), ("least distance", best.left), tolerance=1e-6)

    wall = (a * reach[-1] / (a @ a))[:, None] + np.outer(unit(direction + 90), [-3, 3])
    plane = Plot("A square grows until it touches", equal=True)
    plane.x_axis("f(x₁)", -1.8, 1.0)
    plane.y_axis("f(x₂)", -1.1, 1.7)
    plane.polygon(*ellipse(K_tilde, 36), "net", "the other kernel")
    plane.polygon(*squares(best.f, best.left), "bound", "least distance", opacity=0.04)
    plane.polygon(*squares(best.f, max(lower, 0)), "measured", "proved by the wall", "dashed")
    plane.line(wall[0], wall[1], "measured", width=1.2)
    plane.points(*xy(best.f), "predictor", size=5)
    plane.label(*xy(best.f), "f", "predictor", dx=-13, dy=13)
    plane.handle(
        *xy(best.f), "predictor", "f", lambda x, y: {"position": np.degrees(np.arctan2(y, x)) % 360}
    )
    plane.points(*xy(best.f_tilde), "net", shape="square")
    dual = Plot("What each direction proves")
    dual.x_axis("angle of the wall, in degrees", 60, 240, ticks=[90, 135, 180, 225])
    dual.y_axis("distance", -0.6, 0.8)
    dual.rule("y", 0, "muted", dash="solid", width=0.7)
    dual.rule("y", best.left, "bound", "least distance", "solid")
    dual.line(angles[:-1], proved[:-1], "measured", "proved by the wall", "dashed")
    dual.points(direction, max(lower, -0.6), "measured", size=5)
    dual.handle(direction, max(lower, -0.6), "measured", "the wall", lambda x, y: {"direction": x})
    words = f"The wall is at right angles to a = {pretty(a.round(2))}, and touches the ellipse."
    meaning = f"at least lies between f and K̃'s predictors. The nearest is {best.left:.3f} away."
    return Scene([plane, dual], claim, words, answer=Answer(round(max(lower, 0), 3), meaning))
