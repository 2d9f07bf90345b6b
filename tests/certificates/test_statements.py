"""The public function of each statement, against SciPy, and at the edges of its domain."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.special import rel_entr
from scipy.stats import beta, binom, entropy, norm

from kbook import Verdict, certificates


def excess(q, p, divergence, n, delta):
    xi = binom.pmf(range(n + 1), n, np.arange(n + 1) / n).sum()
    return n * (rel_entr(q, p) + rel_entr(1 - q, 1 - p)) - divergence - math.log(xi / delta)


def test_the_two_pac_bayes_bounds_solve_their_equations():
    p = certificates.pac_bayes_bound(0.1, 2.0, 50)
    assert p > 0.1 and excess(0.1, p, 2.0, 50, 0.05) == pytest.approx(0, abs=1e-8)
    margins = np.linspace(-0.2, 2, 60)
    q = norm.cdf(1.5 - 3 * margins).mean()
    p = certificates.gaussian_bound(margins, 0.7, 3.0, 1.5, 0.1) * norm.cdf(1.5)
    assert p > q and excess(q, p, 2.1**2 / 2, 60, 0.1) == pytest.approx(0, abs=1e-8)


def test_the_change_of_measure():
    P, Q, h = np.array([0.2, 0.3, 0.5]), np.array([0.6, 0.4, 0.0]), np.array([1.0, -2.0, 3.0])
    claim = certificates.change_of_measure(P, Q, h)
    assert (claim.left, claim.right) == pytest.approx((-0.2, entropy(Q, P) + np.log(P @ np.exp(h))))
    assert certificates.change_of_measure(Q, P, h).right == math.inf
    best = P * np.exp(h) / (P @ np.exp(h))
    assert certificates.change_of_measure(P, best, h + 1000).verdict is Verdict.TIGHT


@pytest.mark.parametrize(
    ("function", "arguments", "name"),
    [
        ("binomial_bound", (5, 4), "errors"),
        ("binomial_bound", (0, 4, 1), "delta"),
        ("moment", (0,), "n"),
        ("moment", (10**7,), "n"),
        ("pac_bayes_bound", (1.1, 0, 4), "loss"),
        ("pac_bayes_bound", (0, -1, 4), "divergence"),
        ("gaussian_bound", ([1], -1, 1, 1), "norm"),
        ("gaussian_bound", ([1], 1, 0, 1), "c"),
        ("gaussian_bound", ([1], 1, 1, -40), "theta"),
        ("weight_price", (3, 4, 0), "s"),
        ("weight_price", (3, 2, 1000), "t"),
        ("change_of_measure", ([0.5, 0.6], [1, 0], [0, 0]), "P"),
        ("change_of_measure", ([0.5, 0.5], [2, -1], [0, 0]), "Q"),
    ],
)
def test_outside_the_domain(function, arguments, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        getattr(certificates, function)(*arguments)


GAUSSIAN = {"margins": [1.0, 2.0], "norm": 1.0, "c": 1.0, "theta": 1.0}
PAC = {"loss": 0.1, "divergence": 1.0, "n": 10}


@pytest.mark.parametrize(
    ("function", "others", "name", "inside", "outside"),
    [
        ("binomial_bound", {"errors": 0}, "n", 1, 0),
        ("binomial_bound", {"errors": 0, "n": 5}, "delta", 1e-9, 0),
        ("pac_bayes_bound", PAC, "loss", 0, -0.1),
        ("pac_bayes_bound", PAC, "loss", 1, 1.1),
        ("pac_bayes_bound", PAC, "divergence", 0, -0.1),
        ("gaussian_bound", GAUSSIAN, "norm", 0, -0.1),
        ("gaussian_bound", GAUSSIAN, "c", 1e100, 1.5e100),
        ("gaussian_bound", GAUSSIAN, "theta", -30, -30.5),
        ("gaussian_bound", GAUSSIAN, "theta", 30, 30.5),
        ("weight_price", {"s": 1, "t": 0}, "k", 1, 0),
        ("weight_price", {"s": 1, "t": 0}, "k", 10**18, 15 * 10**17),
        ("weight_price", {"k": 9, "t": 0}, "s", 1, 0),
        ("weight_price", {"k": 9000, "t": 0}, "s", 2000, 2001),
        ("weight_price", {"k": 9, "s": 2}, "t", 60, 61),
    ],
)
def test_each_domain_ends_where_it_is_said_to(function, others, name, inside, outside):
    call = getattr(certificates, function)
    assert call(**others | {name: inside}) >= 0
    with pytest.raises(ValueError, match=f"^{name} "):
        call(**others | {name: outside})


def kl(q, p):
    return rel_entr(q, p) + rel_entr(1 - q, 1 - p)


@pytest.mark.parametrize("n", [1, 10, 228, 3000])
@pytest.mark.parametrize("delta", [1e-30, 0.05, 0.9])
def test_the_binomial_bound_is_a_beta_quantile_rounded_up(n, delta):
    for errors in {0, n // 7, n // 2, n - 1}:
        exact = beta.isf(delta, errors + 1, n - errors)
        assert exact - 1e-13 <= certificates.binomial_bound(errors, n, delta) <= exact + 1e-10
    assert certificates.binomial_bound(n, n, delta) == 1


def test_the_binomial_bound_fails_at_most_and_sometimes_nearly_delta_of_the_time():
    limits = np.array([certificates.binomial_bound(m, 30, 0.1) for m in range(31)])
    failure = [binom.pmf(range(31), 30, p)[limits < p].sum() for p in np.linspace(0, 1, 501)]
    assert 0.099 < max(failure) <= 0.1


@pytest.mark.parametrize("n", [1, 2, 7, 50, 228])
def test_the_moment_in_exact_arithmetic_and_from_its_definition(n):
    exact = sum(Fraction(math.comb(n, m) * m**m * (n - m) ** (n - m), n**n) for m in range(n + 1))
    assert certificates.moment(n) == pytest.approx(float(exact), rel=1e-11)
    m = np.arange(n + 1)
    assert binom.pmf(m, n, 0.3) @ np.exp(n * kl(m / n, 0.3)) == pytest.approx(float(exact))


@pytest.mark.parametrize(("k", "t"), [(2, 0), (3, 1), (4, 2)])
def test_the_prices_of_all_weights_spend_exactly_their_share(k, t):
    spent = sum(
        math.exp(-certificates.weight_price(k, s, t))
        for s in range(1, k + 1)
        for units in itertools.product(range(s * 2**t + 1), repeat=k)
        if sum(units) == s * 2**t and k - units.count(0) == s
    )
    assert spent == pytest.approx(k / (k + 1) / ((t + 1) * (t + 2)))
    assert certificates.weight_price(1, 1, t) == 0


def test_a_rate_that_meets_the_inequality_exactly_is_allowed_and_then_rounded_up():
    assert certificates.binomial_bound(0, 1, 0.5) == 0.5 + 2**-40


@given(st.floats(0, 1), st.floats(0, 50))
def test_theorem_10_4_gives_the_last_point_within_its_budget(q, divergence):
    p = certificates.pac_bayes_bound(q, divergence, 10, 0.5)
    assert q <= p <= 1
    assert p == 1 or excess(q, p, divergence, 10, 0.5) >= -1e-9
    assert excess(q, max(q, p - 1e-9), divergence, 10, 0.5) <= 0
