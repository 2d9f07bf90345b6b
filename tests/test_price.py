"""Chapter 13: each link of the proofs, where it could fail, and the functions that state them."""

import math
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from kbook import bounds, price, rademacher
from kbook_labs.price.labs import crossing

SIGNS = np.array(list(product([-1, 1], repeat=8)))


def forms(matrices):
    return np.einsum("si,kij,sj->ks", SIGNS, matrices, SIGNS)


@pytest.mark.parametrize("count", [2, 16, 128])
@pytest.mark.parametrize("sign", [1, -1])
def test_one_step_of_the_chain_on_matrices_that_are_aligned_with_the_signs(count, sign):
    h = SIGNS[:count]
    U = sign * (h[:, :, None] * h[:, None, :] - np.eye(8))
    L = math.log(count)
    assert 0 < forms(U).max(axis=0).mean() <= math.pi * np.linalg.norm(U[0]) * (L + L**0.5)


def test_the_gaussian_moment_allows_negative_eigenvalues():
    u = np.linspace(-0.999, 0.999, 1000)
    assert np.all(-np.log1p(-u) <= u + u**2 / (2 - 2 * abs(u)))


@pytest.mark.parametrize(("d", "R"), list(product([1, 2, 50], [1, 3, 1e4])))
def test_the_bound_covers_the_chain_summed_with_hausslers_own_constants(d, R):
    def log_packing(r):  # at B = 1
        return 1 + math.log(d + 1) + d * math.log(2 * math.e / (r / 2) ** 2)

    r = 1 / (32 * R**2)
    levels = [(r / 2 ** (j - 1), log_packing(r / 2**j)) for j in range(1, 60)]
    chaos = sum(math.pi * length * (L + L**0.5) for length, L in levels)
    summed = 2 * R * math.sqrt(1 + chaos) + math.sqrt(2 * log_packing(r)) + math.sqrt(1 / 2)
    assert summed <= price.chained_bound(1, d, 2 / R, delta=1 / math.e, B=4) <= 1.2 * summed


@pytest.mark.parametrize(("d", "R", "delta"), list(product([1, 1000], [1, 300], [0.1, 1e-200])))
def test_the_learner_pays_two_confidence_terms_and_the_stated_sample_is_enough(d, R, delta):
    n = 14 * (R**2 + 2 * d * math.log(40 * R) + math.log(2 / delta)) / 0.1**2
    rival = math.sqrt(math.log(2 / delta) / (2 * n))
    excess = price.excess_bound(n, d, 1 / R, delta)
    assert excess == pytest.approx(price.chained_bound(n, d, 1 / R, delta / 2) + rival)
    assert excess <= 0.1 and price.necessary(0.1, d, 1 / R, delta) < n


@pytest.mark.parametrize(("d", "gamma"), [(1, 1), (10, 0.2), (1000, 0.05)])
def test_the_labs_crossing_is_where_the_bounds_agree(d, gamma):
    n = crossing(d, gamma)
    assert price.chained_bound(n, d, gamma) == pytest.approx(rademacher.additive_bound(n, d, gamma))


@pytest.mark.parametrize(("d", "b"), [(1, 1), (1, 2), (1, 6), (2, 2), (3, 1)])
def test_the_masked_family_fits_every_labelling_within_its_dimension(d, b):
    family = price.masked(d, b)
    margins = family.features[:, :, 1]
    assert np.all(abs(margins) == family.gamma) and len(np.unique(margins, axis=0)) == 2 ** (d * b)
    assert family.grams.max() <= 1 + 1e-12 and family.left == d
    assert price.masked(d, b, mask=False).left == d * b - 1


@pytest.mark.parametrize("b", range(1, 7))
def test_the_mask_keeps_the_products_of_different_pairs_apart(b):
    family = price.masked(1, b)
    products = [u * v for u, v in combinations_with_replacement(family.features[:, 0, 0], 2)]
    assert np.diff(np.sort(products)).min() > 2 * family.gamma**2


def test_the_points_fitted_have_their_prime_and_meet_the_upper_bound():
    for R in [*np.geomspace(1, 1e4, 60), 19.99, 20, 39.99, 40]:
        for d in (1, 30, 10**12):
            assert 8 * price.fitted(d, 1 / R) >= R**2 + d * math.log(40 * R)
        b = price.fitted(10**12, 1 / R) // 10**12
        assert b == 1 or any(all(p % q for q in range(2, p)) for p in range(2**b, int(R / 5) + 1))


def test_just_below_the_necessary_size_even_the_majority_fails():
    eps, rng = 0.01, np.random.RandomState(0)
    M, n = price.fitted(100, 0.5), int(price.necessary(eps, 100, 0.5, delta=0.14))
    visits = rng.multinomial(n, [1 / M] * M, size=500)
    wrong = 2 * rng.binomial(visits, 0.5 + 4 * eps) < visits
    assert np.mean(8 * eps * wrong.mean(axis=1) > eps) > 1 / 7

    n = int(price.necessary(0.125, 1, 1, delta=1e-3))
    heads = [math.comb(n, k) * 0.625**k * 0.375 ** (n - k) for k in range((n + 1) // 2)]
    assert sum(heads) > 1e-3


@pytest.mark.parametrize(("k", "R"), list(product([1, 7, 100, 10**9], [1, 1.01, 3, 30])))
def test_the_constant_for_convex_combinations(k, R):
    m, level = math.ceil(R**2), math.log(math.e + k / R**2)
    r, log_choices = math.ceil(level), math.log(math.comb(k + 2 * m, 2 * m))
    average = math.sqrt(2) + math.sqrt(r * (k / m) ** (1 / r))
    assert log_choices <= 6 * R**2 * level
    assert 2 * R * average + math.sqrt(2 * log_choices) <= 11 * R * math.sqrt(level)


def test_the_hinge_minimiser_bets_everything_on_the_majority():
    R, d, n, rng = 20, 400, 80_000, np.random.RandomState(0)
    heavy, *light = rng.multinomial(n, [1 - 1 / R] + [0.5 / (R * d)] * (2 * d))
    votes = np.reshape(light, (d, 2))
    w = np.linspace(-1, 1, 201)
    costs = np.maximum(0, [1 - R * w, 1 + R * w])
    loss = (heavy * (1 - w) + np.minimum(votes @ costs, votes @ costs[::-1]).sum(axis=0)) / n
    assert loss.argmin() == len(w) - 1
    assert (1 + R) / (2 * R) - loss[-1] == pytest.approx((R * d / (2 * math.pi * n)) ** 0.5, 0.15)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: price.chained_bound(100, 1, gamma=2), "γ ≤ √B"),
        (lambda: bounds.terms(price.excess_bound, 100, 1, gamma=2), "γ ≤ √B"),
        (lambda: price.fitted(1, gamma=2), "γ ≤ √B"),
        (lambda: price.necessary(0.2, 1, 0.5), "eps"),
        (lambda: price.necessary(0.1, 1, 0.5, delta=0.2), "delta"),
        (lambda: price.masked(2, 4), "lower d or b"),
    ],
)
def test_what_the_theorems_do_not_cover_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()
