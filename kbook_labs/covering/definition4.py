"""The lab of Definition 4, and of (21) and (22)."""

import numpy as np

from kbook.covers import scale_net
from kbook_labs import Answer, Array, Scene, Verdict, case, choice, compare, lab, pretty, slider
from kbook_labs.drawing import Axis, Dash, Plot, Role, joined

OWN, FREE, FEW = "the sample's n² pairs", "n² different pairs", "only n pairs"
LOW, HIGH = 1e-3, 1e5


@lab("definition-4", "How many Gaussians stand in for all of them?")
@slider("radius ε", (0.04, 0.05, 0.07, 0.1, 0.12, 0.15, 0.2, 0.3, 0.5), log=True, eps=0.15)
@slider("points n", (2, 3, 4, 5, 6), n=4)
@choice("net built on", (OWN, FREE, FEW), pairs=OWN)
@case("Watch n² different pairs", Verdict.HOLDS, pairs=FREE)
@case("Watch only n pairs", Verdict.BROKEN, pairs=FEW)
def gaussian_scales(eps: float, n: int, pairs: str, seed: int = 0) -> Scene:
    rng = np.random.default_rng(seed)
    x = np.cumsum(np.array([0, 1.6, 0.2, 0.7, 0.05, 2.0]) * rng.uniform(0.8, 1.25, 6))[:n]
    i, j = np.divmod(np.arange(n * n), n)
    u, v = x[i], x[j]
    if pairs == FREE:  # the diagonal and the mirror images say nothing new, so spend them elsewhere
        v[i >= j] = u[i >= j] + np.geomspace(0.015, 6, n * (n + 1) // 2)
    elif pairs == FEW:
        u, v = u[:n], v[:n]
    on_sample, on_pairs = scale_net(x, eps), scale_net(u, eps, partners=v)

    centres = on_pairs.parameters
    own, watched = (x[i] - x[j])[i < j] ** 2, np.unique((u - v) ** 2)
    grid = np.geomspace(LOW, HIGH, 49)

    posts = joined([[c, 0], [c, 1]] for c in centres if c > 0)
    scale = Axis("scale λ", LOW, HIGH, log=True)
    values = Plot("Kernel values, and the net", scale, Axis("K(x, x′) = exp(−λ(x − x′)²)", 0, 1.02))

    def curves(squared: Array, role: Role, label: str, dash: Dash, width: float) -> None:
        if paths := [np.c_[grid, np.exp(-grid * s).round(3)] for s in squared]:
            values.line(*joined(paths), role, label, dash, width)

    curves(np.setdiff1d(watched, [0, *own]), "muted", "another pair", "solid", 1)
    curves(np.intersect1d(own, watched), "kernel", "a pair of the sample", "solid", 2)
    curves(np.setdiff1d(own, watched), "broken", "a pair not watched", "dashed", 2)
    values.line(*posts, "net", "a kernel of the net", width=1.2)

    # Between two centres the distance to the nearer one rises and then falls: find each peak.
    inner = centres[centres > 0]
    knots = np.unique(np.r_[LOW, inner.clip(LOW, HIGH), HIGH])
    fine = np.geomspace(knots[:-1], knots[1:], 200, axis=1)
    members = np.exp(-np.outer(centres, own))
    gaps = np.array(
        [
            np.abs(np.exp(-np.outer(row, own))[:, None] - members).max(axis=2).min(axis=1)
            for row in fine
        ]
    )
    keep = np.zeros(fine.shape, dtype=bool)
    keep[:, ::25] = keep[[0, -1], ::5] = keep[:, -1] = True
    keep[np.arange(len(fine)), gaps.argmax(axis=1)] = True
    worst = float(gaps.max())
    teeth = Plot("How far is the net, on the sample?", scale)
    teeth.y_axis("distance (13) to the nearest member", 0, 1.02 if pairs == FEW else 0.55)
    teeth.rule("y", eps, "margin", "ε")
    teeth.line(fine[keep], gaps[keep].round(4), "measured", "distance")
    teeth.slide("y", eps, 2e4, "eps", "the radius ε")

    missed = pairs == FEW and n > 2
    broken = "Some pairs of the sample are not among those watched." if missed else ""
    left = "the net for the sample, (13)", on_sample.size
    right = "the net for these pairs, (21)", on_pairs.size
    claim = compare(left, right, broken=broken)
    words = (
        f"On the whole sample, the scales shown are within {worst:.2f} of this net, and the "
        f"smallest net has size {on_sample.size}."
    )
    meaning = f"Gaussians match every scale to within {pretty(eps)} on the {len(u)} pairs watched."
    return Scene([values, teeth], claim, words, answer=Answer(on_pairs.size, meaning))
