"""The spectral mixture: its grid, and its bound at every radius."""

import functools

import numpy as np

from kbook import covers, families
from kbook.families import covering_terms
from kbook.scene import pretty
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, counter, lab, slider
from kbook_labs.drawing import Plot, ladder, squares

GAMMA, DELTA = 0.4, 0.05
LENGTHS = {"[0, 1], as declared": 1, "[0, 3]": 3}
#: The coin flips fall on these points.
SITES = np.linspace(0, 1, 128)


def _term(box: list[tuple[float, float]], weight: float = 1.0) -> families.Parametric:
    def spectral(theta: Array, X: Array, Z: Array) -> Array:
        t = X - Z.T
        return np.asarray(weight * np.exp(-theta[0] * t**2) * np.cos(theta[1] * t))

    return families.Parametric(spectral, box, B=weight, lipschitz=[weight, weight])


@lab("lipschitz-grid", "How far off is the nearest centre?")
@slider("radius ε", (0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0), eps=0.5)
@slider("frequency ω", (10.0, 10.3, 10.7, 11.2, 11.6, 12.0, 12.7, 13.3, 14.0), omega=12.0)
@choice("inputs lie in", LENGTHS, inputs="[0, 1], as declared")
@case("A fine grid", Verdict.HOLDS, eps=0.15)
@case("Outgrow the constants", Verdict.BROKEN, inputs="[0, 3]")
def lipschitz_grid(eps: float, omega: float, inputs: str) -> Scene:
    family, length = _term([(0, 2), (10, 14)]), LENGTHS[inputs]
    net, theta = covers.grid_net(family, eps), np.array([0, omega])
    centre = net.parameters[np.abs(net.parameters - theta).sum(axis=1).argmin()]
    t = np.linspace(0, length, 60 * length + 1)
    K, near = (family.member(p)([0], t)[0] for p in (theta, centre))
    worst = np.abs(K - near).argmax()
    x, y = squares([[0, 0]], 1)
    half = net.parameters[0] - [0, 10]
    box = Plot(f"A grid of {net.size:,} centres")
    box.x_axis("frequency ω", 9.8, 14.2)
    box.y_axis("decay a", -0.15, 2.1)
    box.polygon(12 + 2 * x, 1 + y, "kernel", opacity=0.05, width=1)
    box.polygon(centre[1] + half[1] * x, centre[0] + half[0] * y, "net", opacity=0.25)
    box.points(net.parameters[:, 1], net.parameters[:, 0], "net", "centres", size=1 + 2 * eps)
    box.points(omega, 0, "kernel", "the member", "diamond", 5)
    box.handle(omega, 0, "kernel", "the member", lambda x, y: {"omega": x})
    curves = Plot("The member and its centre")
    curves.x_axis("difference x − x′", 0, 1.03 * length)
    curves.y_axis("kernel value", -2, 2)
    curves.polygon(np.r_[t, t[::-1]], np.r_[near + eps, near[::-1] - eps], "net", "± ε", width=0)
    curves.line(t, near, "net", "centre", "dashed")
    curves.line(t, K, "kernel", "member")
    curves.line([t[worst]] * 2, [K[worst], near[worst]], "measured", "largest gap", width=3)
    broken = "" if length == 1 else "The constants 1 and 1 hold only while |x − x′| ≤ 1."
    claim = compare(("largest gap", float(abs(K - near)[worst])), ("radius ε", eps), broken=broken)
    words = (
        f"The member has a = 0 and ω = {omega:.3g}, and its centre a = {centre[0]:.2f} and "
        f"ω = {centre[1]:.2f}. They are farthest apart at x − x′ = {t[worst]:.2f}."
    )
    answer = Answer(claim.left, "is the largest gap between the member and its centre.")
    return Scene([box, curves], claim, words, answer=answer)


def _coin_gap(n: int, highest: float, seed: int) -> float:
    """The most by which n coin flips understate the ramp loss of a wave, among 480 waves."""
    shares = counter(seed).multinomial(n, [0.5 / len(SITES)] * (2 * len(SITES))) / n
    angles = np.outer(np.linspace(0, min(highest, 400), 120), SITES)
    f = np.concatenate([np.cos(angles + quarter * np.pi / 2) for quarter in range(4)])
    losses = np.clip(1 - np.c_[f, -f] / GAMMA, 0, 1)
    return float((losses.mean(axis=1) - losses @ shares).max())


@functools.lru_cache(64)
def _mixtures(terms: int, highest: float) -> tuple[Array, list[float]]:
    """Radii, and ln N at each for the means of so many terms. It does not depend on n."""
    parts: list[families.Family] = [_term([(0, 10), (0, highest)], 1 / terms)] * terms
    family, radii = functools.reduce(families.Sum, parts), np.geomspace(1e-12, 1, 37)
    return radii, [family.cover(1, eps).value for eps in radii]


@lab("best-radius", "How far can the error exceed the ramp loss?")
@slider(
    "examples n", (100, 300, 1000, 3000, 10**4, 30_000, 10**5, 300_000, 10**6), log=True, n=10_000
)
@slider("top frequency", [6.0 * 10**j for j in range(9)], log=True, highest=60.0)
@slider("terms", (1, 2, 3, 4), terms=2)
@case("A million times wider", Verdict.HOLDS, highest=6e7)
@case("Too few examples", Verdict.VACUOUS, n=100)
def best_radius(n: int, highest: float, terms: int, seed: int = 0) -> Scene:
    radii, logs = _mixtures(terms, highest)
    parts = [covering_terms(n, *pair, GAMMA, DELTA, 1) for pair in zip(logs, radii, strict=True)]
    totals = np.array([sum(part.values()) for part in parts])
    least = int(totals.argmin())
    best, gap = parts[least], _coin_gap(n, highest, seed)
    net, coarse = ([part[name] for part in parts] for name in ("kernel", "radius"))
    curves = Plot("The bound at every radius")
    curves.x_axis("radius ε", 1e-12, 1, log=True)
    curves.y_axis("added to the ramp loss", 1e-3, 10, log=True)
    curves.line(radii, net, "kernel", "size of the net", "dashed", 1.5)
    curves.line(radii, coarse, "net", "its radius", "dotted", 1.5)
    curves.line(radii, totals, "bound", "all four terms")
    curves.points(radii[least], totals[least], "bound")
    curves.label(radii[least], totals[least], "best", "bound", dy=13)
    shares = ladder(
        "The terms at the best radius", "added to the ramp loss", 0, 1.05 * max(best.values())
    )
    shares.rung("size of the net", best["kernel"], "kernel")
    shares.rung("margin, as for one kernel", best["margin"], "margin")
    shares.rung("confidence", best["confidence"], "muted")
    shares.rung("radius of the net", best["radius"], "net")
    claim = compare(("gap found on coin flips", gap), ("Theorem 11.1", totals[least]), trivial=1)
    fixed = best["margin"] + best["confidence"]
    words = (
        f"The best net has radius {pretty(radii[least], 1)} and ln N = {logs[least]:.0f}. One "
        f"fixed kernel would have the bound {pretty(fixed, 2)}, so learning adds "
        f"{pretty(totals[least] - fixed, 2)}."
    )
    answer = Answer(claim.right, "at most, for every predictor of every mixture.")
    return Scene([curves, shares], claim, words, answer=answer)
