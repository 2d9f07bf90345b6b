"""Each bound against the paper's formula, typed again in 50-digit arithmetic, and its domain."""

import inspect
import math
import pickle

import mpmath
import numpy as np
import pytest
from hypothesis import given, strategies as st

from kbook import bounds

mp = mpmath.mp.clone()
mp.dps = 50
e, log, sqrt = mp.e, mp.log, mp.sqrt


def theorem2(n, d, gamma, delta, B, base):
    kernel = d * log(128 * e * n**3 * B / (gamma**2 * d), base)
    margin = log(gamma * e * n / (8 * sqrt(B)), base) * log(128 * n * B / gamma**2, base)
    return sqrt(8 * (2 + kernel + 256 * B / gamma**2 * margin - log(delta, base)) / n)


def theorem1(n, eps, log_kernel_cover, B, base):
    exponent = 64 * B / eps**2 * log(eps * e * n / (8 * sqrt(B)), base)
    return log(2 * e**log_kernel_cover * (16 * n * B / eps**2) ** exponent)


def eq26(n, complexity, gamma, delta):
    return (4 + sqrt(2 * log(1 / delta)) + sqrt(complexity / (n * gamma**2))) / sqrt(n)


ORACLES = {
    "theorem2": theorem2,
    "log_theorem1": theorem1,
    "covering": lambda n, log_cover, delta: sqrt(8 * (1 + log_cover - log(delta)) / n),
    "finite_union": lambda n, N, gamma, delta, B: (
        2 * sqrt(B / n) / gamma + sqrt(log(N / delta) / (2 * n))
    ),
    "log_predictor_cover": lambda n, eps, B: log(
        2 * (4 * n * B / eps**2) ** (16 * B / eps**2 * log(eps * e * n / (4 * sqrt(B)), 2))
    ),
    "log_lemma_a": lambda n, eps, B: log((2 * n + 1) ** mp.floor(B / eps**2)),
    "log_function_cover": lambda n, eps, d, B: log((2 * e * n * B / (eps * d)) ** d),
    "log_lemma3": lambda n, eps, d, B: log((e * n**2 * B / (eps * d)) ** d),
    "lanckriet": eq26,
    "lanckriet_convex": lambda n, k, gamma, delta, B: eq26(n, 2 * n * B * k, gamma, delta),
    "lanckriet_trace": lambda n, c, gamma, delta: eq26(n, 2 * c * n, gamma, delta),
    "lanckriet_spectral": lambda n, c, b, gamma, delta: eq26(n, 2 * c * b * n, gamma, delta),
}
PRINTED = ORACLES | {
    "log_function_cover": lambda n, eps, d, B: log((e * n * B / (eps * d)) ** d),
    "lanckriet_trace": lambda n, c, gamma, delta: eq26(n, c * n, gamma, delta),
    "lanckriet_spectral": lambda n, c, b, gamma, delta: eq26(n, c * b * n, gamma, delta),
}
every_bound = pytest.mark.parametrize("name", ORACLES)


def arguments(name, seed=0):
    rng = np.random.default_rng(seed)
    values = {key: 10 ** rng.uniform(0, 20) for key in ("N", "k", "c", "complexity")}
    values |= {key: rng.uniform(1, 300) for key in ("d", "log_cover", "log_kernel_cover")}
    values |= {key: rng.uniform(0.05, 0.7) for key in ("eps", "gamma", "delta", "b")}
    values |= {"n": 10 ** (3 + 6 * seed), "B": rng.uniform(0.5, 4), "base": (2, math.e)[seed % 2]}
    return {key: values[key] for key in inspect.signature(ORACLES[name]).parameters}


@every_bound
@pytest.mark.parametrize("seed", [0, 1, 2, 3, 25])
def test_value_terms_and_printed_version(name, seed):
    bound, values = getattr(bounds, name), arguments(name, seed)
    exact = [mp.mpf(value) for value in values.values()]
    expected = pytest.approx(float(ORACLES[name](*exact)), rel=1e-12, abs=0)
    assert bound(**values) == expected
    assert bound(*values.values()) == expected
    total = sum(bounds.terms(bound, **values).values())
    rooted = name in ("covering", "theorem2")
    assert (math.sqrt(8 * total / values["n"]) if rooted else total) == expected
    printed = bounds.as_printed(bound, **values)
    assert printed.value == pytest.approx(float(PRINTED[name](*exact)), rel=1e-12, abs=0)
    assert not printed.outside


@pytest.mark.parametrize(
    ("base", "row"),
    [
        (math.e, [56.90102498, 3.531604149, 0.1630734754]),
        (2, [82.08207201, 5.094782832, 0.235257739]),
    ],
)
def test_reference_values(base, row):
    values = [bounds.theorem2(10**j, 10, 0.2, base=base) for j in (3, 6, 9)]
    assert values == pytest.approx(row, rel=1e-9)


def test_terms_of_theorem2():
    parts = bounds.terms(bounds.theorem2, 1024, d=4, gamma=1, delta=1 / 8, B=4, base=2)
    log_e = math.log2(math.e)
    kernel, margin = 4 * (37 + log_e), 1024 * (6 + log_e) * 19
    assert parts == pytest.approx(
        {"constant": 2, "kernel": kernel, "margin": margin, "confidence": 3}
    )
    shown = dict(line.split() for line in str(parts).splitlines())
    assert list(shown) == [*parts, "bound"]
    assert shown["bound"] == f"{math.sqrt((5 + kernel + margin) / 128):.2f}"
    assert pickle.loads(pickle.dumps(parts)) == parts.copy() == parts


def test_one_kernel_has_no_kernel_term():
    assert bounds.terms(bounds.theorem2, 1000, 0, 0.5)["kernel"] == 0
    assert bounds.log_lemma3(1, 5, 0) == bounds.log_function_cover(1, 5, 0) == 0


def test_lemma_a_counts_whole_steps():
    steps = [bounds.log_lemma_a(1, eps) / math.log(3) for eps in (0.1, 0.1 + 1e-9, 0.2, 1, 1.01)]
    assert steps == pytest.approx([100, 99, 25, 1, 0])


UP, DOWN, LEAST = 1 + 1e-10, 1 - 1e-10, 8 * math.exp(1 / 16) / math.e
EDGES = [
    ("theorem2", {"n": 100, "d": 1, "gamma": 2, "B": 4}, "gamma", UP, "γ ≤ √B"),
    ("theorem2", {"n": 4 * LEAST, "d": 1, "gamma": 0.5, "B": 4}, "n", DOWN, "≤ n"),
    ("theorem2", {"n": 20, "d": 128 * 8000 * 16, "gamma": 0.5, "B": 4}, "d", UP, "d ≤ 128"),
    ("log_theorem1", {"n": 100, "eps": 2, "log_kernel_cover": 0, "B": 4}, "eps", UP, "ε ≤ √B"),
    ("log_theorem1", {"n": 4 * LEAST, "eps": 0.5, "log_kernel_cover": 0, "B": 4}, "n", DOWN, "≤ n"),
    ("log_predictor_cover", {"n": 100, "eps": 2, "B": 4}, "eps", UP, "ε ≤ √B"),
    (
        "log_predictor_cover",
        {"n": 16 * 2 ** (1 / 16) / math.e, "eps": 0.5, "B": 4},
        "n",
        DOWN,
        "≤ n",
    ),
    ("log_function_cover", {"n": 3, "eps": 0.5, "d": 48, "B": 4}, "d", UP, "d ≤ 2nB"),
    ("log_lemma3", {"n": 3, "eps": 0.5, "d": 72, "B": 4}, "d", UP, "d ≤ n²B"),
]


@pytest.mark.parametrize(("name", "edge", "key", "factor", "words"), EDGES)
def test_each_side_condition_at_its_edge(name, edge, key, factor, words):
    bound, beyond = getattr(bounds, name), edge | {key: edge[key] * factor}
    for call in (lambda: bound(**beyond), lambda: bounds.terms(bound, **beyond)):
        with pytest.raises(ValueError, match=words):
            call()
    printed = bounds.as_printed(bound, **beyond)
    assert words in printed.outside
    inside = bound(**edge) - (edge["d"] * math.log(2) if name == "log_function_cover" else 0)
    assert printed.value == pytest.approx(inside, abs=1e-4)


BAD = {"n": 0.99, "N": 0.99, "k": 0.99, "d": 0.99, "delta": 1, "base": 10, "b": 1.01}
BAD |= {"eps": 0, "gamma": 0, "B": 0}


@every_bound
def test_bad_arguments_are_named_even_as_printed(name):
    bound, values = getattr(bounds, name), arguments(name)
    for key in values:
        for bad in (
            math.nan,
            math.inf,
            "1",
            True,
            -1e-9,
            0 if key == "delta" else -1,
            BAD.get(key, -1),
        ):
            with pytest.raises(ValueError, match=f"^{key} must"):
                bounds.as_printed(bound, **values | {key: bad})


LEAST_ALLOWED = dict.fromkeys(["complexity", "c", "b", "log_cover", "log_kernel_cover"], 0)
LEAST_ALLOWED |= {"N": 1, "k": 1}


@every_bound
def test_the_closed_ends_of_each_range_are_allowed(name):
    values = arguments(name)
    for key, end in [*LEAST_ALLOWED.items(), ("b", 1), ("b", 1 + 1e-9)]:
        if key in values:
            at_end = values | {key: end}
            expected = ORACLES[name](*map(mp.mpf, at_end.values()))
            assert getattr(bounds, name)(**at_end) == pytest.approx(float(expected), rel=1e-12)


def test_overflow_and_strangers_are_refused():
    with pytest.raises(ValueError, match="overflows"):
        bounds.theorem2(1e300, 1, 1e-200)
    with pytest.raises(ValueError, match="overflows"):
        bounds.log_lemma_a(10, 1e-200)
    for stranger in ("theorem2", [], math.sqrt):
        with pytest.raises(ValueError, match="must be one of"):
            bounds.as_printed(stranger, 1)


def test_the_printed_theorem_dips_below_the_memorisers_gap_and_then_has_no_value():
    n = 10**4
    gamma = 8 / (math.e * n)
    expected = sqrt(8 * (2 + log(2 * e**3 * n**5) + log(20)) / n)
    assert bounds.as_printed(bounds.theorem2, n, 1, gamma).value == pytest.approx(float(expected))
    assert expected < 1
    assert math.isnan(bounds.as_printed(bounds.theorem2, n, 1, 0.99 * gamma).value)


@given(st.floats(1e-4, 1), st.floats(0, 12), st.integers(0, 1000))
def test_the_links_of_the_proof(gamma, decades, d):
    """Lemma A implies (11) and Theorem 1, and the assembled bound is just below Theorem 2."""
    n, eps = LEAST / gamma * 10**decades, gamma / 2
    assert bounds.log_lemma_a(n, gamma) <= bounds.log_predictor_cover(n, gamma)
    kernels = bounds.log_lemma3(2 * n, eps**2 / (8 * n), d)
    cover = bounds.log_theorem1(2 * n, eps, kernels)
    assert kernels + bounds.log_lemma_a(2 * n, eps / 2) <= cover
    stated = bounds.theorem2(n, d, gamma)
    assert bounds.covering(n, cover + 1 - math.log(2)) == pytest.approx(stated, rel=1e-9)
    assert stated < bounds.theorem2(n, d, gamma, base=2)
