"""`convex` against closed forms, cvxpy, scikit-learn, and its gap recomputed from the docstring."""

import sys
import tracemalloc
import warnings
from unittest import mock

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import lapack
from sklearn.svm import SVC

from kbook import kernels
from kbook.learn import ToleranceWarning, _interior, _working_sets, convex

pytestmark = pytest.mark.filterwarnings("error::kbook.learn.ToleranceWarning")

BASE = [kernels.Linear(), kernels.Gaussian(0.3), kernels.Gaussian(3.0)]
forms = pytest.mark.parametrize("form", [{"gamma": 0.3}, {"C": 2.0}], ids=["gamma", "C"])
biases = pytest.mark.parametrize("bias", [False, True], ids=["no bias", "bias"])


def blobs(n, seed=0, apart=0.6, dimension=2):
    rng = np.random.default_rng(seed)
    y = np.where(np.arange(n) % 3 == 0, 1.0, -1.0)
    return rng.normal(size=(n, dimension)) + apart * y[:, None], y


def problem(n=30, seed=0, apart=0.6):
    X, y = blobs(n, seed, apart)
    return kernels.grams(BASE, X), y


def wide_problem(n, k):
    X, y = blobs(n, apart=0.3, dimension=k)
    return kernels.grams([kernels.Gaussian(columns=[j, (j + 1) % k]) for j in range(k)], X), y


def predictions(fit, grams):
    return np.tensordot(fit.weights, grams, 1) @ fit.coef + fit.intercept


def audit(fit, grams, y, gamma=None, C=None, bias=False, sample_weight=None, rounding=1e-7):
    """Assert that both points are feasible and the reported figures theirs; return the gap."""
    weight = np.ones(len(y)) if sample_weight is None else sample_weight
    u = weight / weight.sum() if gamma else C * weight
    assert fit.weights.min() >= 0
    assert fit.weights.sum() == pytest.approx(1, abs=1e-12)
    assert np.all((fit.dual >= 0) & (fit.dual <= u * (1 + 1e-14)))
    assert abs(y @ fit.dual) <= 1e-13 * fit.dual.sum() if bias else fit.intercept == 0

    square = fit.coef @ np.tensordot(fit.weights, grams, 1) @ fit.coef
    loss = u @ np.maximum((gamma or 1) - y * predictions(fit, grams), 0)
    Q = max(0, *((y * fit.dual) @ K @ (y * fit.dual) for K in grams))
    if gamma:
        assert square <= 1
        P, D = loss, gamma * fit.dual.sum() - np.sqrt(Q)
    else:
        P, D = square / 2 + loss, fit.dual.sum() - Q / 2
    denominator = max(P, 1e-6 * (gamma or 0))
    assert abs(fit.objective - P) <= rounding * denominator
    assert fit.gap == pytest.approx((P - D) / denominator, abs=rounding)
    return (P - D) / denominator


def solved(grams, y, rounding=1e-7, **options):
    fit = convex(grams, y, **options)
    assert fit.gap <= 1e-6
    audit(fit, grams, y, rounding=rounding, **options)
    return fit


def primal_by_cvxpy(grams, y, gamma=None, C=None, bias=False, sample_weight=None):
    """The primal, which the solver never forms: a block of features a kernel, the norms summed."""
    weight = np.ones(len(y)) if sample_weight is None else sample_weight
    blocks = [cp.Variable(len(y)) for _ in grams]
    f = sum(kernels.root(K) @ w for K, w in zip(grams, blocks, strict=True))
    norm = sum(cp.norm(w) for w in blocks)
    loss = weight @ cp.pos((gamma or 1) - cp.multiply(y, f + (cp.Variable() if bias else 0)))
    if gamma:
        return cp.Problem(cp.Minimize(loss / weight.sum()), [norm <= 1]).solve(cp.CLARABEL)
    return cp.Problem(cp.Minimize(cp.square(norm) / 2 + C * loss)).solve(cp.CLARABEL)


@forms
@biases
@pytest.mark.parametrize("weighted", [False, True])
def test_agrees_with_cvxpy(form, bias, weighted):
    grams, y = problem()
    weight = np.random.default_rng(1).exponential(size=30) if weighted else None
    options = {**form, "bias": bias, "sample_weight": weight}
    expected = primal_by_cvxpy(grams, y, **options)
    assert solved(grams, y, **options).objective == pytest.approx(expected, rel=2e-6)


@pytest.mark.parametrize("n", [40, 400])
@pytest.mark.parametrize("chosen", [[1], [0, 1, 2]])
def test_the_predictor_is_scikit_learns_on_the_learned_kernel(n, chosen):
    grams, y = problem(n)
    grams, weight = grams[chosen], np.where(y > 0, 2.0, 1.0)
    fit = convex(grams, y, C=2, bias=True, tol=1e-10, sample_weight=weight)
    K = np.tensordot(fit.weights, grams, 1)
    svc = SVC(C=2, kernel="precomputed", tol=1e-9).fit(K, y, sample_weight=weight)
    assert_allclose(predictions(fit, grams), svc.decision_function(K), atol=1e-3)


@pytest.mark.parametrize("gamma", [0.1, 0.25, 0.25 + 1e-9, 0.26, 3.0])
def test_orthogonal_points_share_the_norm_equally(gamma):
    y = np.tile([1.0, -1.0], 8)
    fit = convex([np.eye(16)], y, gamma=gamma)
    assert fit.objective == pytest.approx(max(gamma - 0.25, 0), rel=1e-6, abs=1e-12)
    assert_allclose(fit.coef, y / 4, atol=1e-6)


@biases
@pytest.mark.parametrize("n", [30, 400])
def test_zero_loss_gives_the_widest_margin(n, bias):
    grams, y = problem(n, apart=3)
    hard = solved(grams, y, C=1e4, bias=bias)
    for gamma in (1e-6, 0.05):
        fit = solved(grams, y, gamma=gamma, bias=bias)
        assert fit.objective == fit.gap == 0
        margin = (y * predictions(fit, grams)).min()
        assert margin == pytest.approx(1 / np.sqrt(2 * hard.objective), rel=1e-5)


def test_zero_loss_with_many_kernels_gives_the_widest_margin():
    grams, y = wide_problem(40, 90)
    margin = (y * predictions(solved(grams, y, gamma=1e-3), grams)).min()
    assert margin == pytest.approx(1 / np.sqrt(2 * solved(grams, y, C=1e4).objective), rel=1e-5)


def hard_case(name):
    grams, y = problem()
    twice = np.tile(np.arange(15), 2)
    V = np.random.default_rng(2).normal(size=(3, 30))
    return {
        "all contradict": (grams[:, twice][:, :, twice], np.r_[y[:15], -y[:15]]),
        "some contradict": (grams[:, twice][:, :, twice], np.r_[y[:15], y[:10], -y[10:15]]),
        "rank one": (V[:, :, None] * V[:, None], y),
        "constant": (np.ones((1, 30, 30)), y),
        "repeated": (grams[[0, 1, 1, 1, 0]], y),
        "one zero": (grams * np.array([1, 0, 1])[:, None, None], y),
        "all zero": (0 * grams, y),
        "separable": problem(apart=4),
        "one kernel": (grams[:1], y),
        "two points": (grams[:, :2, :2], y[:2]),
        "one positive": (grams, np.r_[1.0, -np.ones(29)]),
    }[name]


HARD = ["all contradict", "some contradict", "rank one", "constant", "repeated", "one zero"]
HARD += ["all zero", "separable", "one kernel", "two points", "one positive"]


@biases
@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("small", [0, 100], ids=["scipy", "numpy"])
def test_hard_cases(monkeypatch, small, name, bias):
    monkeypatch.setattr(_interior, "SMALL", small)
    grams, y = hard_case(name)
    for form in ({"gamma": 0.05}, {"gamma": 1.0}, {"C": 0.01}, {"C": 100.0}):
        solved(grams, y, bias=bias, rounding=1e-6, **form)


@pytest.mark.parametrize("n", [60, 600])
def test_a_slack_norm_leaves_modest_coefficients(n):
    X, y = blobs(n)
    fit = solved(kernels.grams(BASE[:1], X), y, gamma=0.05, bias=True, rounding=1e-6)
    w = cp.Variable(2)
    loss = cp.sum(cp.pos(0.05 - cp.multiply(y, X @ w + cp.Variable()))) / n
    assert fit.objective == pytest.approx(cp.Problem(cp.Minimize(loss)).solve(cp.CLARABEL), 2e-6)
    assert np.linalg.norm(w.value) < 0.5
    assert np.abs(fit.coef).max() < 1e3


@biases
@pytest.mark.parametrize("scale", [1e-8, 1e-4, 1e4, 1e8])
def test_scales(scale, bias):
    grams, y = problem()
    root = np.sqrt(scale)
    fit = solved(scale * grams, y, gamma=0.3 * root, bias=bias)
    assert fit.objective / root == pytest.approx(
        convex(grams, y, gamma=0.3, bias=bias).objective, rel=2e-6
    )
    fit = solved(scale * grams, y, C=2 / scale, bias=bias)
    assert fit.objective * scale == pytest.approx(
        convex(grams, y, C=2, bias=bias).objective, rel=2e-6
    )
    for form in ({"gamma": 0.3}, {"C": 2.0}):
        solved(scale * grams, y, bias=bias, **form)
        solved(grams * np.array([1 / scale, 1, scale])[:, None, None], y, bias=bias, **form)


def test_far_more_kernels_than_points():
    X, y = blobs(145, apart=0.2, dimension=60)
    base = [
        kernel
        for columns in [None, *([j] for j in range(60))]
        for kernel in (
            *(kernels.Gaussian(0.5 / s**2, columns=columns) for s in np.geomspace(0.5, 20, 10)),
            *(kernels.Polynomial(degree, columns=columns) for degree in (1, 2, 3)),
        )
    ]
    grams = kernels.grams(base, X)
    grams /= grams.diagonal(axis1=1, axis2=2).mean(axis=1)[:, None, None]
    assert len(grams) == 793
    for form in {"gamma": 0.3}, {"C": 2.0}:
        fit = convex(grams, y, bias=True, check_input=False, **form)
        assert audit(fit, grams, y, bias=True, **form) <= 1e-6


@biases
@pytest.mark.parametrize("form", [{"gamma": 0.03}, {"gamma": 1.0}, {"C": 0.05}, {"C": 30.0}])
def test_working_sets_reach_the_optimum(form, bias):
    solved(*wide_problem(450, 6), bias=bias, **form)


def test_warm_starts_save_factorisations_and_may_fail(monkeypatch):
    grams, y = wide_problem(450, 6)

    def factorisations():
        with mock.patch.object(_interior, "solver", wraps=_interior.solver) as spy:
            solved(grams, y, C=30.0, bias=True)
        return spy.call_count

    warm = factorisations()
    monkeypatch.setattr(_interior, "_warm_start", mock.Mock(side_effect=FloatingPointError))
    assert warm < 0.9 * factorisations()


def test_rounds_that_fall_short_give_way_to_the_whole_problem(monkeypatch):
    exact = _working_sets._round
    monkeypatch.setattr(_working_sets, "_round", lambda *given: exact(*given[:5], 0.1, None))
    grams, y = problem(260)
    monkeypatch.setattr(_working_sets, "WHOLE", 260)
    solved(grams, y, C=2.0)
    monkeypatch.setattr(_working_sets, "WHOLE", 259)
    with pytest.warns(ToleranceWarning):
        convex(grams, y, C=2.0)


@forms
def test_working_sets_read_a_slice_of_a_larger_stack(form):
    grams, y = wide_problem(280, 4)
    solved(grams[:, :260, :260], y[:260], bias=True, **form)


def test_working_sets_that_only_grow_reach_the_optimum(monkeypatch):
    monkeypatch.setattr(_working_sets, "DROPPING_ROUNDS", 0)
    monkeypatch.setattr(_working_sets, "POINTS", 20)
    solved(*wide_problem(200, 6), C=3.0, bias=True)


@pytest.mark.parametrize("check_input", [False, True])
@pytest.mark.parametrize("narrow", [False, True])
def test_the_stack_is_not_copied(monkeypatch, narrow, check_input):
    """Narrow kernels keep every point and kernel in play, so that no working set is small."""
    monkeypatch.setattr(_working_sets, "ENTRIES", 0)
    monkeypatch.setattr(_working_sets, "POINTS", 40)
    grams, y = wide_problem(300, 40)
    if narrow:
        grams = 0.02 * grams + np.eye(300)
    grams.flags.writeable = False
    tracemalloc.start()
    try:
        convex(grams, y, C=10, check_input=check_input)
        assert tracemalloc.get_traced_memory()[1] < 0.3 * grams.nbytes
    finally:
        tracemalloc.stop()


@forms
def test_memory_layout_and_type_do_not_matter(form):
    X = np.random.default_rng(0).integers(-3, 4, size=(30, 2))
    grams, y = np.array([X @ X.T, (X @ X.T + 1) ** 2]), blobs(30)[1]
    expected = solved(grams.astype(float), y, **form).objective
    for same in (grams, grams.tolist(), np.asfortranarray(grams, dtype=float)):
        fit = convex(same, y, check_input=False, **form)
        assert fit.objective == pytest.approx(expected, rel=2e-6)


@forms
@biases
def test_a_whole_weight_is_a_repeated_example(form, bias):
    grams, y = problem()
    weight = np.random.default_rng(3).integers(0, 4, size=30)
    rows = np.repeat(np.arange(30), weight)
    fit = solved(grams, y, bias=bias, sample_weight=weight, **form)
    repeated = convex(grams[:, rows][:, :, rows], y[rows], bias=bias, **form)
    assert fit.objective == pytest.approx(repeated.objective, rel=2e-6)
    assert not fit.coef[weight == 0].any()


@forms
def test_results_are_repeatable_and_stable_to_rounding(form):
    grams, y = problem(60)
    fit = convex(grams, y, **form)
    assert_array_equal(convex(grams, y, **form).coef, fit.coef)
    order = np.random.default_rng(0).permutation(60)
    shuffled = convex(grams[::-1][:, order][:, :, order], y[order], **form)
    assert_allclose(shuffled.coef, fit.coef[order], atol=1e-8)
    assert_allclose(shuffled.weights[::-1], fit.weights, atol=1e-8)


@given(
    n=st.integers(2, 40),
    ranks=st.lists(st.integers(0, 6), min_size=1, max_size=4),
    form=st.sampled_from(["gamma", "C"]),
    exponent=st.floats(-1, 1.5),
    bias=st.booleans(),
    seed=st.integers(0, 10**6),
)
def test_random_problems_are_solved_and_no_single_kernel_does_better(
    n, ranks, form, exponent, bias, seed
):
    rng = np.random.default_rng(seed)
    features = [rng.integers(-2, 3, size=(n, rank)) / 2 for rank in ranks]
    grams, y = np.array([F @ F.T for F in features]), np.r_[1, -1, rng.choice([-1, 1], n - 2)]
    options = {form: 10**exponent, "bias": bias}
    weight = rng.exponential(size=n)
    fit = solved(grams, y, rounding=1e-6, sample_weight=weight, **options)
    single = convex(grams[:1], y, sample_weight=weight, **options)
    assert fit.objective <= single.objective * (1 + 2e-6) + 1e-10


@forms
def test_stopping_early_warns_and_reports_the_true_gap(monkeypatch, form):
    monkeypatch.setattr(_interior, "MAX_STEPS", 4)
    monkeypatch.setattr(_interior, "USUAL_STEPS", 0)
    grams, y = problem()
    with pytest.warns(ToleranceWarning, match="duality gap of"):
        fit = convex(grams, y, bias=True, **form)
    assert 1e-6 < audit(fit, grams, y, bias=True, **form) < 1


def test_the_predictor_stays_optimal_where_rounding_hides_the_proof():
    """With a slack norm, a larger kernel changes nothing but the rounding in the dual value."""
    grams, y = hard_case("rank one")
    with warnings.catch_warnings(action="ignore", category=ToleranceWarning):
        fit = convex(1e8 * grams, y, gamma=0.1)
    assert fit.objective == pytest.approx(primal_by_cvxpy(grams, y, gamma=0.1), rel=2e-6)


@pytest.mark.parametrize("form", [{"gamma": 1e-99}, {"gamma": 1e99}, {"C": 1e-99}, {"C": 1e99}])
def test_absurd_parameters_give_no_nan(form):
    grams, y = problem()
    with warnings.catch_warnings(action="ignore", category=ToleranceWarning):
        fit = convex(grams[:1], y, **form)
    assert np.isfinite([*fit.weights, *fit.coef, *fit.dual, fit.objective]).all()
    assert 0 <= fit.gap <= 1


@forms
def test_numpy_alone_gives_what_scipy_gives(monkeypatch, form):
    grams, y = wide_problem(300, 4)
    with mock.patch.object(lapack, "dtrtrs", wraps=lapack.dtrtrs) as spy:
        fast = solved(grams, y, bias=True, **form)
    assert spy.called
    monkeypatch.setitem(sys.modules, "scipy.linalg.lapack", None)
    assert_allclose(solved(grams, y, bias=True, **form).coef, fast.coef, atol=1e-6)
