"""Propositions 8.1 and 8.2: the code against the walk on explicit features, and the dual."""

import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kbook import covers
from kbook.kernels import Gaussian, root


def linear(X, Z):
    return X @ Z.T


@given(st.integers(0, 10**6), st.integers(1, 12), st.floats(0.05, 1.2), st.floats(0.3, 4))
def test_the_code_is_the_walk_of_lemma_a(seed, n, eps, B):
    rng = np.random.default_rng(seed)
    X, w = rng.normal(size=(n, 3)), rng.normal(size=n)
    X *= math.sqrt(B) / np.linalg.norm(X, axis=1).max()
    walked = covers.lemma_a(X @ X.T, w / np.linalg.norm(w), eps, B)
    sent = covers.encode(linear, X, walked.f, eps, B)
    assert sent.code == walked.code and sent.steps == walked.left
    assert (sent.left, sent.right) == pytest.approx((walked.distance, eps), abs=1e-6)
    assert sent.length == len(sent.bits) == math.ceil(walked.right * math.log2(2 * n + 1))
    for message in (sent.number, sent.bits):
        assert covers.decode(linear, X, message, eps, B) == pytest.approx(walked.f_tilde, abs=1e-6)


def test_every_number_names_a_predictor_and_together_they_are_a_net():
    X, eps, B = np.array([[1.4, 0.0], [0.6, 1.1]]), 0.7, 2.0  # four digits in base 5
    centres = np.array([covers.decode(linear, X, c, eps, B) for c in range(5**4)])
    for c, centre in enumerate(centres):
        code = [(0, 1, -1, 2, -2)[c // 5**i % 5] for i in range(4)]
        assert centre == pytest.approx(covers.walk(X @ X.T, [i for i in code if i], eps, B))
    assert np.linalg.norm(np.linalg.solve(X, centres.T), axis=0).max() == pytest.approx(1)
    angle = np.linspace(0, 2 * np.pi, 100)
    for f in (X @ [np.cos(angle), np.sin(angle)]).T:
        assert np.abs(centres - f).max(axis=1).min() <= eps
    with pytest.raises(ValueError, match=r"below 5\^4"):
        covers.decode(linear, X, 5**4, eps, B)


def test_a_walk_that_needs_all_its_digits():
    sent = covers.encode(linear, np.eye(4), np.full(4, 0.5), eps=0.499)
    assert sent.code == (1, 2, 3, 4) and sent.number == 1 + 3 * 9 + 5 * 81 + 7 * 729


def test_a_residual_of_exactly_eps_takes_no_step():
    assert covers.encode(linear, np.eye(2), [0.5, -0.5], eps=0.5).steps == 0
    assert covers.encode(linear, np.eye(2), [1, 0], eps=1.5).bits == ""


def test_ten_thousand_points_take_a_few_columns():
    sizes, gaussian, x = [], Gaussian(), np.linspace(-4, 4, 10_000)

    def kernel(X, Z):
        sizes.append(len(X) * len(Z))
        return gaussian(X, Z)

    sent = covers.encode(kernel, x, gaussian(x, [0.3])[:, 0], 0.1)
    assert sent and sent.length == 1429 and max(sizes) == 10_000
    assert len(sizes) == 2 * sent.steps + 1


def test_a_message_too_long_for_decimal_digits_still_displays():
    sent = covers.encode(linear, np.eye(400), np.full(400, 0.05), eps=0.01)
    assert sent.number > 10**4300
    assert "steps" in str(sent) and "steps" in repr(sent)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"kernel": lambda X, Z: X @ X.T}, "shape"),
        ({"kernel": lambda X, Z: np.nan * X @ Z.T}, "NaN"),
        ({"kernel": lambda X, Z: X @ Z.T - 0.9}, "not positive semidefinite"),
        ({"f": [0.5]}, "2 entries"),
        ({"f": [1, 1]}, "norm at most 1: after all 100 steps"),
        ({"X": [[np.nan, 0], [0, 1]]}, "NaN"),
        ({"eps": 0}, "eps must be above"),
        ({"eps": 0.00999}, "limit is 10,000"),
        ({"B": 0}, "B must be above"),
        ({"B": 0.999}, "B must bound"),
    ],
)
def test_bad_input_to_the_encoder(changes, words):
    arguments = {"kernel": linear, "X": np.eye(2), "f": [0.6, 0.8], "eps": 0.1}
    with pytest.raises(ValueError, match=words):
        covers.encode(**{**arguments, **changes})


@pytest.mark.parametrize("message", [-1, "12"])
def test_bad_messages(message):
    with pytest.raises(ValueError, match="message must|base 2"):
        covers.decode(linear, np.eye(2), message, 0.5)


@pytest.mark.parametrize("seed", range(8))
def test_the_dual_vector_gives_the_witness(seed):
    rng = np.random.default_rng(seed)
    A, C = rng.normal(size=(2, 6, 6))
    K_tilde = C @ C.T / 25
    best = covers.lemma_b(A @ A.T, K_tilde)
    a = best.certificate
    witness = K_tilde @ a / np.linalg.norm(root(K_tilde) @ a)
    assert witness == pytest.approx(best.f_tilde, abs=1e-4)
    assert a * (best.f - witness) == pytest.approx(np.abs(a) * best.left, abs=1e-4)


def test_the_decoder_takes_b_to_be_one_and_scales_back_twice():
    first = np.array([1, 0.5]) / math.hypot(1, 0.5)  # after three steps along x, and one along y
    digits = 1 + 1 * 5 + 1 * 25 + 3 * 125
    assert covers.decode(linear, np.eye(2), digits, 0.5) == pytest.approx(first)
