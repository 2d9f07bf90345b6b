"""`certify` by PAC-Bayes: its table recomputed, what it may depend on, and what it refuses."""

import itertools
import math
import pickle
import subprocess
import sys
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import brentq, nnls
from scipy.special import rel_entr
from scipy.stats import beta, binom, norm
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel

from kbook import bounds, datasets, kernels, learn, rademacher
from kbook.learn import pac_bayes

LEARNED, CENTRED, HELD_OUT = "PAC-Bayes, learned prior", "PAC-Bayes, prior at zero", "Held-out"
certify = partial(learn.certify, method="pac-bayes", seed=0)

DATA = datasets.one_useful_group(81, k=3, n_test=200, seed=5)
X, Y = DATA.X, DATA.y * np.where(np.arange(81) % 20, 1, -1)


@pytest.fixture(scope="module")
def given():
    return certify(X, Y, kernels=DATA.kernels)


@pytest.fixture(scope="module")
def chosen():
    return certify(X, Y)


def halves(result):
    return result.prior_rows, np.setdiff1d(np.arange(len(X)), result.prior_rows)


def by_hand(margins, divergence, theta, delta):
    n, q = len(margins), norm.cdf(theta - margins).mean()
    xi = binom.pmf(range(n + 1), n, np.arange(n + 1) / n).sum()

    def excess(p):
        return n * (rel_entr(q, p) + rel_entr(1 - q, 1 - p)) - divergence - math.log(xi / delta)

    return (brentq(excess, q, 1 - 1e-15) if excess(1 - 1e-15) > 0 else 1) / norm.cdf(theta)


def parts(result):
    """The base kernels in use, and the norms of their parts of f."""
    model = result.classifier
    used = np.flatnonzero(model.kernel.weights)
    stack = kernels.grams([model.kernel.base[j] for j in used], model.points)
    return stack, model.kernel.weights[used] * np.sqrt(stack @ model.coef @ model.coef)


def test_the_learned_prior_in_explicit_features():
    result = certify(X, Y, kernels=[kernels.Linear()], delta=0.1)
    first, second = halves(result)
    phi = np.c_[X * math.sqrt(0.9 / (X[first] ** 2).sum(axis=1).mean()), np.full(81, 0.1**0.5)]
    precision = np.eye(7) + phi[first].T @ phi[first] / 2
    w0 = Ridge(alpha=2 * 40 / 81, fit_intercept=False).fit(phi[first], Y[first]).coef_
    w = Ridge(alpha=2, fit_intercept=False).fit(phi, Y).coef_
    assert result.classifier.decision_function(X) == pytest.approx(phi @ w)
    assert result.held_out.decision_function(X) == pytest.approx(phi @ w0)

    sigma = np.sqrt(np.diag(phi @ np.linalg.inv(precision) @ phi.T))
    margins, distance = (Y * (phi @ w) / sigma)[second], (w - w0) @ precision @ (w - w0)
    expected = min(
        by_hand(c * margins, c * c * distance / 2, theta, 0.086 / 18)
        for c, theta in itertools.product((0.5, 1, 2, 3, 4, 6), (1, 1.5, 2))
    )
    assert result.bound == result.table[LEARNED].bound == pytest.approx(expected)
    for name in ("Theorem 2", "Sharper Theorem 2", "Rademacher, convex"):
        assert result.table[name].bound is None
        assert "No bound B" in result.table[name].reason
    assert "does not apply" in str(result.table)


def test_the_centred_prior_pays_for_the_weights(given):
    stack, norms = parts(given)
    row, s = given.table[CENTRED], len(norms)
    margins, tried = Y * given.classifier.decision_function(X), []
    for t in range(4):
        cuts = itertools.combinations(range(1, s * 2**t), s - 1)
        grid = np.array([np.diff([0, *cut, s * 2**t]) for cut in cuts]) / (s * 2**t)
        length = math.sqrt((norms**2 / grid).sum(axis=1).min())
        price = math.log(s * (s + 1) * math.comb(4, s) * (t + 1) * (t + 2) * len(grid))
        for c, theta in itertools.product(2 ** (np.arange(12) / 2), (0.5, 1, 1.5, 2)):
            tried.append(by_hand(c * margins / length, c * c / 2 + price, theta, 0.001 / 4))
    assert (row.n, s > 1, row.bound) == (81, True, pytest.approx(min(tried)))


@pytest.mark.parametrize("which", ["given", "chosen"])
def test_the_margin_bounds_count_the_right_rows_and_pay_for_the_margin(which, request):
    result = request.getfixturevalue(which)
    model = result.classifier
    margins = Y * model.decision_function(X)
    if which == "given":
        k, margins = 4, margins / parts(result)[1].sum()
    else:
        length = math.sqrt(model.coef @ model.kernel(model.points) @ model.coef)
        k, margins = 1, margins[halves(result)[1]] / length
    for name, formula, size in [
        ("Theorem 2", bounds.theorem2, k - 1),
        ("Sharper Theorem 2", bounds.sharper, k - 1),
        ("Rademacher, convex", rademacher.convex_bound, k),
        ("Rademacher, linear", rademacher.linear_bound, k),
        ("Rademacher, chaos", rademacher.chaos_bound, k - 1),
        ("Rademacher, additive", rademacher.additive_bound, k - 1),
    ]:
        tried = []
        for gamma in 2 ** (-np.arange(32) / 4):
            if name == "Theorem 2" and gamma * len(margins) < 3.133:
                continue
            loss = margins < gamma if "Theorem" in name else np.clip(1 - margins / gamma, 0, 1)
            tried.append(loss.mean() + formula(len(margins), size, gamma, 0.001 / 32))
        assert result.table[name].bound == pytest.approx(min(tried)), name
        assert result.table[name].n == len(margins)


def test_the_minimum_splits_delta_and_leaves_the_other_classifier_out(chosen):
    own = [row for name, row in chosen.table.items() if name != HELD_OUT]
    assert sum(row.delta for row in own) == pytest.approx(0.05)
    assert chosen.bound == min(row.bound for row in own)
    second = halves(chosen)[1]
    errors = (chosen.held_out.predict(X[second]) != Y[second]).sum()
    row = chosen.table[HELD_OUT]
    assert row.bound == pytest.approx(beta.isf(0.05, errors + 1, 41 - errors))
    assert row.bound < chosen.bound and "another classifier" in row.reason


def test_the_fit_is_ridge_regression_on_all_rows_alike(chosen):
    first = chosen.prior_rows
    Z = np.clip((X - X[first].mean(axis=0)) / X[first].std(axis=0), -3, 3)
    order = np.argsort(-np.abs(np.corrcoef(Y[first], Z[first].T)[0, 1:] * Z[first].std(axis=0)))
    stack = np.array(
        [rbf_kernel(Z, gamma=1 / (12 * width)) for width in (0.5, 2, 8)]
        + [rbf_kernel(Z[:, [j]], gamma=1 / 8) for j in order]
    )
    H = np.eye(40) - 1 / 40
    centred = (H @ stack[:, first][:, :, first] @ H).reshape(9, -1)
    v = nnls(centred.T, np.outer(Y[first], Y[first]).ravel())[0]
    K = 0.9 * np.tensordot(v / v.sum(), stack, 1) + 0.1
    expected = KernelRidge(alpha=2, kernel="precomputed").fit(K, Y).predict(K)
    assert chosen.classifier.decision_function(X) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("base", [None, DATA.kernels])
def test_the_counted_rows_touch_neither_the_split_nor_the_kernel_nor_the_prior(base):
    rng = np.random.default_rng(0)
    holes = np.where(rng.random(X.shape) < 0.1, np.nan, X)
    before = certify(holes, Y, kernels=base)
    second, changed, y = halves(before)[1], holes.copy(), Y.copy()
    changed[second], y[second] = rng.normal(9, 50, (41, 6)), 1
    after = certify(changed, y, kernels=base)
    assert after.prior_rows.tolist() == before.prior_rows.tolist()
    assert after.classifier.kernel.weights.tolist() == before.classifier.kernel.weights.tolist()
    expected = before.held_out.decision_function(holes)
    assert after.held_out.decision_function(holes) == pytest.approx(expected)
    assert certify(holes, Y, kernels=base, seed=1).prior_rows[0] != before.prior_rows[0]


def test_a_column_that_only_the_counted_rows_reveal_changes_nothing(chosen):
    rare, empty = np.zeros(81), np.full(81, np.nan)
    rare[halves(chosen)[1]] = empty[halves(chosen)[1]] = Y[halves(chosen)[1]]
    result = certify(np.c_[rare, X, empty, np.full(81, 0.1)], Y)
    assert result.bound == pytest.approx(chosen.bound)
    assert "set aside (3) are ignored" in str(result)


def test_the_names_of_the_classes_do_not_matter(chosen):
    names = np.where(Y > 0, "ill", "well")  # the other way round
    result = certify(X.tolist(), names.tolist())
    assert result.bound == pytest.approx(chosen.bound)
    expected = np.where(chosen.classifier.predict(DATA.X_test) > 0, "ill", "well")
    assert result.classifier.predict(DATA.X_test).tolist() == expected.tolist()


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_nor_do_the_units(chosen, scale):
    assert certify(X * scale, Y).bound == pytest.approx(chosen.bound)


def test_a_missing_cell_is_the_first_halfs_mean_or_zero_under_given_kernels(chosen, given):
    blank, mean = np.full((1, 6), np.nan), X[chosen.prior_rows].mean(axis=0)
    for model, filled in ((chosen.classifier, mean), (given.classifier, np.zeros(6))):
        assert model.decision_function(blank) == pytest.approx(model.decision_function([filled]))


def test_data_frames_with_their_own_missing_values(chosen):
    frame = pd.DataFrame(X, columns=list("abcdef")).astype("Float64")
    assert certify(frame, pd.Series(Y).astype("category")).bound == pytest.approx(chosen.bound)
    frame.iloc[3, 2] = pd.NA
    result = certify(frame, pd.DataFrame({"y": Y}))
    assert "Missing cells (1)" in str(result)
    again = pickle.loads(pickle.dumps(result))
    assert again.classifier.predict(frame).tolist() == result.classifier.predict(frame).tolist()
    values = result.classifier.decision_function
    assert values(frame[list("bacdef")]) == pytest.approx(values(frame))
    with pytest.raises(ValueError, match="single example"):
        result.classifier.predict(X[0])


def test_ties_are_errors():
    y = np.resize([-1, 1], 40)
    result = certify(np.zeros((40, 2)), y)  # f is the constant 0
    assert result.bound == 1
    assert all(row.bound >= 1 for name, row in result.table.items() if name != HELD_OUT)
    assert all(words in str(result) for words in ("vacuous", "(39) were counted", "(50.0% wrong)"))


def test_a_first_half_of_one_class(chosen):
    y = np.ones(81)
    y[halves(chosen)[1][0]] = -1
    assert 1 / 81 < certify(X, y).bound < 0.5


def test_more_rows_than_a_block_or_than_the_alignment_sees(monkeypatch, given):
    monkeypatch.setattr("kbook.learn._rows.BLOCK", 7)
    result = certify(X, Y, kernels=DATA.kernels)
    for name, row in given.table.items():
        assert result.table[name].bound == pytest.approx(row.bound)
    monkeypatch.setattr(pac_bayes, "ALIGNMENT_ENTRIES", 300)
    few = pac_bayes.align(DATA.kernels, X[:10], Y[:10])
    assert pac_bayes.align(DATA.kernels, X, Y) == pytest.approx(few)


def test_the_display_rounds_up_and_explains_every_row(chosen):
    shown = float(str(chosen).split()[3])
    assert chosen.bound <= shown < chosen.bound + 0.001
    assert LEARNED in chosen._repr_html_() and not chosen.notes[1:]
    html = chosen.table._repr_html_()
    assert html.count("Needs ") == str(chosen.table).count("Needs ") == len(chosen.table) == 9
    assert html.count("<tr>") == html.count("</tr>") == 19


@dataclass(frozen=True, eq=False)
class Impostor(kernels.Kernel):
    """Positive semidefinite on up to 40 points, and on no more."""

    def evaluate(self, X, Z):
        return kernels.Gaussian()(X, Z) + 2 * kernels.Delta()(X, Z) - 0.05


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"y": np.arange(81) % 3}, "3 classes.*one against the rest"),
        ({"y": ["a"] * 81}, "one class only"),
        ({"y": Y[:80]}, "one label for each of 81"),
        ({"y": [*Y[:80], math.nan]}, "no label in row 80"),
        ({"y": ["a", None] + ["b"] * 79}, "no label in row 1"),
        ({"y": np.array(["a"] + [1] * 80, dtype=object)}, "different types"),
        ({"X": X[:19], "y": Y[:19]}, "19 rows.*at least 20"),
        ({"X": np.zeros((6001, 1))}, "limit is 6,000.*random subset"),
        ({"X": np.broadcast_to(0.0, (5001, 2000))}, "limit is 10,000,000"),
        ({"X": np.where(X > 2, np.inf, X)}, "infinity"),
        ({"X": np.full((81, 2), "red")}, "datasets.load"),
        ({"X": X * 1j}, "complex"),
        ({"X": sparse.csr_array(X)}, "toarray"),
        ({"X": X.reshape(81, 2, 3)}, "one row per point"),
        ({"X": []}, "X is empty"),
        ({"delta": 0}, "delta"),
        ({"delta": 1}, "delta"),
        ({"seed": -1}, "seed"),
        ({"repeats": "drop"}, "repeats must be one of 'once', 'keep'"),
        ({"y": np.ma.masked_array(Y, np.arange(81) == 7)}, "no label in row 7"),
        ({"kernels": []}, "non-empty list"),
        ({"kernels": [np.eye(81)]}, "Precomputed"),
        ({"kernels": [kernels.Gaussian()] * 2001}, "limit is 2,000"),
        ({"kernels": [kernels.Sigmoid()]}, "sigmoid"),
        ({"kernels": [Impostor()]}, r"kernels\[0\] is not positive semidefinite"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, words):
    with pytest.raises(ValueError, match=words):
        certify(**{"X": X, "y": Y, **change})


def test_the_smallest_sample_with_the_most_kernels():
    assert 0.3 < certify(X[:20], Y[:20], kernels=[kernels.Delta()] * 2000).bound <= 1


def test_it_needs_numpy_alone():
    program = """
import sys
sys.modules.update(dict.fromkeys(["scipy", "sklearn", "pandas", "joblib"]))
from kbook import datasets, families, learn
data = datasets.rings(300)
for method in ("picks", "pac-bayes"):
    assert learn.certify(data.X, data.y, method=method, seed=0).bound < 0.5
assert learn.certify(data.X[:60], data.y[:60], learner=families.Scale(), seed=0).bound < 0.7
assert learn.search(families.Scale(), [0, 1], [1, -1], C=1).objective < 1.001
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
