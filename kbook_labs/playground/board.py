"""The playground: the reader's own points, a family, and what the learner and the bounds say."""

import functools

import numpy as np

from kbook import bounds, families, learn
from kbook.kernels import Gaussian, Kernel, grams
from kbook.scene import Role, at_most
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Plot, pixels, square, squares, zero_contour
from kbook_labs.playground.sample import RIM, Sample

FIXED, MIXTURE = "one fixed Gaussian", "mixtures of four"
WIDTH, SHAPE = "Gaussians of any width", "Gaussians of any shape"
BASE = {
    "wide": Gaussian(1.0),
    "narrow": Gaussian(8.0),
    "across": Gaussian(6.0, columns=[0]),
    "up": Gaussian(6.0, columns=[1]),
}
FAMILIES: dict[str, families.Family] = {
    FIXED: families.Convex([BASE["wide"]]),
    MIXTURE: families.Convex(list(BASE.values())),
    WIDTH: families.Scale(),
    SHAPE: families.Gaussian(2),
}
#: The label of each set of points, as a function that is positive where it is +1.
SETS = {
    "stripes": lambda X: np.cos(5 * X @ [0.8, 0.5]),
    "an island": lambda X: 1 - 2.2 * np.sum(X**2, axis=1),
    "a chessboard": lambda X: 3 * X[:, 0] * X[:, 1],
}
POINTS = Sample("points", tuple(SETS), default="stripes")
CENTRES = np.linspace(-1, 1, 65)[1::2]
SIZES = np.geomspace(2, 1e9, 9)


def _rows(points: str) -> Array:
    if points not in SETS:
        return Sample.rows(points)
    X = (np.arange(1, 200)[:, None] * [0.7549, 0.5698] % 1 * 1.8 - 0.9).round(2)  # spread evenly
    score = SETS[points](X)
    return np.c_[X, np.sign(score)][np.abs(score) > 0.4][:24]


def _counted(rows: Array) -> tuple[Array, Array]:
    inside = rows[np.abs(rows[:, :2]).max(axis=1) <= 1]
    if len(set(inside[:, 2])) < 2:
        raise ValueError("points needs one of each label inside the square")
    return inside[:, :2], inside[:, 2]


@functools.lru_cache(4)
def _learned(points: str, family: str, gamma: float) -> tuple[Kernel, Array, str]:
    """The kernel, its predictor's coefficients, and the kernel in words."""
    X, y = _counted(_rows(points))
    if family in (WIDTH, SHAPE):
        shape = "scale" if family == WIDTH else "full"
        fit = learn.gaussian(X, y, shape=shape, gamma=gamma, max_steps=8, tol=1e-2)
        scales = np.linalg.eigvalsh(fit.A)[::-1].round(1) if family == SHAPE else fit.A
        name = "the eigenvalues of A are" if family == SHAPE else "the scale is"
        return fit.kernel, fit.coef, f"In the learned Gaussian, {name} {pretty(scales, 3)}."
    base = list(BASE.values())[: 1 if family == FIXED else None]
    mixed = learn.convex(grams(base, X), y, gamma=gamma, tol=1e-4, check_input=False)
    weights = ", ".join(f"{name} {w:.2f}" for name, w in zip(BASE, mixed.weights, strict=False))
    words = "The kernel is not learned." if family == FIXED else f"The weights are {weights}."
    return FAMILIES[family].member(mixed.weights), mixed.coef, words


def _board(title: str, rows: Array, f: Array, gamma: float) -> Plot:
    def added(x: float, y: float) -> dict[str, str]:
        nearest = np.hypot(rows[:, 0] - x, rows[:, 1] - y).argmin()
        return {"points": Sample.text(np.r_[rows, [[*np.clip([x, y], -1, 1), rows[nearest, 2]]]])}

    def changed(i: int, x: float, y: float, label: float) -> dict[str, str]:
        new = rows.copy()
        new[i] = *np.clip([x, y], -RIM, RIM), label
        return {"points": Sample.text(new)}

    board = square(title, -RIM - 0.05, RIM + 0.05)
    board.tap = added
    board.heat_map(f.reshape(len(CENTRES), -1)[::-1].round(2), (-1, 1, -1, 1), "positive")
    board.polygon(*squares([0, 0], 1), "muted", width=1, opacity=0)
    board.line(*zero_contour(np.abs(f) - gamma, CENTRES), "margin", "margin", width=1)
    board.line(*zero_contour(f, CENTRES), "predictor", "boundary")
    board.sample(rows, rows[:, 2], 4.5)
    for i, (x, y, label) in enumerate(rows):
        role: Role = "positive" if label > 0 else "negative"
        move = functools.partial(changed, i, label=label)
        board.handle(x, y, role, f"point {i + 1}", move, tap=changed(i, x, y, -label))
    return board


@functools.lru_cache(64)
def _promises(family: str, gamma: float) -> tuple[Plot, int]:
    """Both bounds as n grows, and the n from which the better one is below 1."""

    def best(n: float) -> float:
        return families.bound(FAMILIES[family], n, gamma).value

    d, large = FAMILIES[family].pseudodimension_bound or 1, SIZES[4 / gamma < SIZES]
    plot = Plot("What the bounds promise")
    plot.x_axis("examples n", 1.5, SIZES[-1], log=True)
    plot.y_axis("gap, at most", 1e-3, 1e3, log=True)
    plot.level(1)
    plot.label(SIZES[-1], 100, "vacuous above 1", "muted", "end")
    plot.line(large, [bounds.theorem2(n, d, gamma) for n in large], "bound", "Theorem 2", "dashed")
    plot.line(SIZES, [best(n) for n in SIZES], "kernel", "the book's best")
    return plot, bounds.sample_size(best, 1)


@lab("playground", "What does the learner make of your points?", points=POINTS)
@choice("family", FAMILIES, family=SHAPE)
@slider("margin γ", (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5), gamma=0.3)
@case("Fix the kernel", Verdict.HOLDS, family=FIXED)
@case("Learn its width alone", Verdict.HOLDS, family=WIDTH)
def playground(points: str, family: str, gamma: float) -> Scene:
    rows = _rows(points)
    (X, y), (kernel, coef, words) = _counted(rows), _learned(points, family, gamma)
    n, K, grid = len(y), kernel(X), pixels(CENTRES)
    margins = y * (K @ coef)
    likeness = kernel(grid, [[0, 0]]).reshape(len(CENTRES), -1)[::-1]
    learned = square("The kernel, seen from the centre", -1, 1)
    learned.heat_map(likeness, (-1, 1, -1, 1), "kernel", "K(0, x)")
    learned.points(0, 0, "measured", size=2)
    (curves, enough), bound = _promises(family, gamma), families.bound(FAMILIES[family], n, gamma)
    promises = curves.copy()
    promises.points(n, bound.value, "measured", "your n", size=5)
    cleared = int(np.sum(margins >= 0.99 * gamma))  # the solver leaves many points at γ itself
    left = "mean margin", float(margins.mean())
    right = "the most that this kernel allows, √(yᵀKy)/n", float(np.sqrt(np.abs(y @ K @ y)) / n)
    claim = compare(left, right, tolerance=1e-6, scale=1)
    story = (
        f"{words} Had these points been drawn at random, {bound.steps[-1].partition(':')[0]} would "
        f"bound the gap by {at_most(bound.value, 2)}. The book's best bound is below 1 from "
        f"n = {enough:,} on."
    )
    meaning = f"points clear the margin, and {np.sum(margins <= 0)} lie on the wrong side."
    answer = Answer(f"{cleared} of {n}", meaning)
    title = f"An example: {points}" if points in SETS else "Your points"
    panels = [_board(title, rows, kernel(grid, X) @ coef, gamma), learned, promises]
    return Scene(panels, claim, story, answer=answer)
