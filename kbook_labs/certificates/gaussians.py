"""The labs of the Gaussian posterior: its divergence, its loss, and the price of its kernel."""

import math

import numpy as np

from kbook.certificates import normal_cdf, weight_price
from kbook.learn.pac_bayes import round_weights
from kbook_labs import Answer, Scene, Verdict, case, compare, lab, slider
from kbook_labs.drawing import Plot, ladder, xy


@lab("gaussian-shift", "What loss does the cloud take on this example?")
@slider("shift ‖v‖", (0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0), c=3.0)
@slider("angle to yφ(x), °", (0.0, 20.0, 40.0, 60.0, 80.0, 90.0, 100.0, 120.0, 150.0), angle=40.0)
@slider("threshold θ", (0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0), theta=1.0)
@case("A tie is tight", Verdict.TIGHT, angle=90.0)
@case("With θ = 0, a factor 2", Verdict.TIGHT, angle=90.0, theta=0.0)
@case("A clear error", Verdict.HOLDS, angle=120.0)
def shifted_cloud(c: float, angle: float, theta: float, seed: int = 0) -> Scene:
    v = (c * np.array([math.cos(math.radians(angle)), math.sin(math.radians(angle))])).round(12)
    cloud = np.random.default_rng(seed).standard_normal((60, 2))
    # The divergence from its definition: the mean of ln(Q / P) under Q, by quadrature.
    nodes, weights = np.polynomial.hermite_e.hermegauss(4)
    divergence = sum(float(weights @ ((nodes + a) ** 2 - nodes**2)) for a in v) / weights.sum() / 2
    space = Plot("Weight vectors w", equal=True)
    space.x_axis("along yφ(x)", -5.5, 6.5)
    space.y_axis("across", -3.5, 7)
    space.polygon([-6, theta, theta, -6], [-4, -4, 8, 8], "margin", "loss 1", opacity=0.1)
    space.points(*xy(cloud), "kernel", "prior", size=2, hollow=True)
    space.points(cloud[:, 0] + v[0], cloud[:, 1] + v[1], "predictor", "posterior", size=2)
    space.line([0, v[0]], [0, v[1]], "measured", "v")
    margin, floor = np.linspace(-4, 4, 65), float(normal_cdf(theta))
    chance, wrong = float(normal_cdf(theta - v[0])), float(v[0] <= 0)
    loss = Plot("A smooth loss above the step")
    loss.x_axis("margin y f(x) / σ(x)", -4.2, 4.2)
    loss.y_axis("loss", 0, 2.1)
    loss.line([-4, 0, 0, 4], [1, 1, 0, 0], "measured", "error of f")
    loss.line(margin, normal_cdf(theta - margin) / floor, "bound", "chance / Φ(θ)", "dashed")
    loss.points(v[0], chance / floor, "predictor", "this example", size=5)
    claim = compare(("error of f at x", wrong), ("chance / Φ(θ)", chance / floor))
    words = (
        f"The centre of the posterior gets this example {'wrong' if wrong else 'right'}, and "
        f"{chance:.1%} of the cloud lies in the shaded region. The shift costs {divergence:.2f}."
    )
    numbers = {"KL(Q ‖ P), integrated": divergence, "‖v‖² / 2": c * c / 2}
    meaning = f"is its loss: a chance of {chance:.2f}, times 1/Φ(θ) = {1 / floor:.2f}."
    return Scene([space, loss], claim, words, numbers, Answer(f"{chance / floor:.2f}", meaning))


@lab("weight-price", "What do the learned weights cost?")
@slider("base kernels k", (6, 8, 16, 32, 64, 256, 1000, 10_000, 1_000_000), log=True, k=64)
@slider("kernels in use s", (1, 2, 3, 4, 5, 6), s=3)
@slider("halvings t of grid", (0, 1, 2, 3, 4, 5), t=1)
@case("One kernel: nothing lost", Verdict.TIGHT, s=1, t=0)
@case("A million kernels", Verdict.HOLDS, k=1_000_000)
def priced_weights(k: int, s: int, t: int) -> Scene:
    best = 0.3 ** np.arange(s)
    best /= best.sum()
    norms = 6 * best
    mu, price = round_weights(norms, t), weight_price(k, s, t)
    divergence, which = float((norms**2 / mu).sum()) / 2, np.arange(1, s + 1)
    weights = Plot(f"Rounded to multiples of 1/{s * 2**t}")
    weights.x_axis("kernel in use", 0.4, 6.6, ticks=[1, 2, 3, 4, 5, 6])
    weights.y_axis("weight", 0, 1.05)
    weights.bars(which - 0.2, best, "kernel", "best", 0.38)
    weights.bars(which + 0.2, mu, "net", "rounded", 0.38)
    weights.rule("y", 1 / (s * 2**t), "muted", "one unit", "dotted")
    costs = ladder("The two costs add", "cost, in nats", 0, 150)
    costs.rung("divergence, best weights", 18.0, "muted")
    costs.rung("divergence, rounded weights", divergence, "margin")
    costs.rung("naming those weights, (10.8)", price, "kernel")
    costs.rung("the last two together", divergence + price, "bound")
    claim = compare(("(Σ rⱼ)² / 2", norms.sum() ** 2 / 2), ("Σ rⱼ² / 2μⱼ", divergence))
    words = (
        f"The rounded weights have a divergence of {divergence:.1f}. Naming {s} of the {k:,} "
        f"kernels and their weights costs {price:.1f} more."
    )
    answer = Answer(f"{price:.1f}", f"nats name them, on top of a divergence of {divergence:.1f}.")
    return Scene([weights, costs], claim, words, answer=answer)
