"""KernelLearner with the reader's own kernels, families and column names."""

import pickle
import warnings
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process.kernels import RBF
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from kbook import checks, datasets, families, kernels
from kbook.learn import KernelLearner

X = np.random.default_rng(0).uniform(-1, 1, (60, 3))
Y = np.where(abs(X[:, 0]) < 0.5, "in", "out")
ROWS = np.arange(60)[:, None]
BASE = [kernels.Gaussian(1.0), kernels.Gaussian(2.0, columns=[0])]


def values(*given, rows=X, **options):
    return KernelLearner(*given, **options).fit(rows[:40], Y[:40]).decision_function(rows[40:])


@pytest.mark.parametrize(
    ("family", "string", "options"),
    [
        (families.Convex(BASE), "convex", {"kernels": BASE}),
        (families.Linear(BASE), "linear", {"kernels": BASE}),
        (families.Scale(), "scale", {}),
        (families.Diagonal(3), "diagonal", {}),
        (families.Gaussian(3), "full", {}),
        (families.LowRank(3, 2), "rank", {"rank": 2}),
        (families.RankOne(3), "rank", {}),
    ],
)
def test_a_string_is_an_alias_of_a_family(family, string, options):
    assert (values(family) == values(string, **options)).all()


@pytest.mark.parametrize("kernel", [rbf_kernel, RBF(1.5**0.5), kernels.Gaussian(1 / 3)])
def test_a_function_or_a_scikit_learn_kernel_is_a_kernel(kernel):
    svc = SVC(gamma=1 / 3, tol=1e-9).fit(X[:40], Y[:40])
    for found in values(kernel, standardise=False), values(kernels=[kernel], standardise=False):
        assert found == pytest.approx(svc.decision_function(X[40:]), abs=2e-3)


@pytest.mark.parametrize("kind", [float, np.float32])
def test_a_gram_matrix_is_cross_validated_as_by_scikit_learn(kind):
    K = rbf_kernel(X.astype(kind))
    ours = cross_val_predict(
        KernelLearner(kernels.Precomputed(K)), ROWS, Y, cv=3, method="decision_function"
    )
    peer = cross_val_predict(
        SVC(kernel="precomputed", tol=1e-9), K, Y, cv=3, method="decision_function"
    )
    assert ours == pytest.approx(peer, abs=2e-3)


def test_row_numbers_are_neither_scaled_nor_filled_beside_columns_that_are():
    frame = pd.DataFrame({"size": 50 * X[:, 0], "row": ROWS[:, 0]})
    base = {
        "measured": kernels.Gaussian(columns=["size"]),
        "given": kernels.Precomputed(X @ X.T, columns=["row"]),
    }
    model = KernelLearner(kernels=base).fit(frame, Y)
    assert model.kernel_names_ == ["measured", "given"] and model.weights_[0, 0] > 0.9
    assert sorted(model.X_fit_[:, 1]) == list(range(60))
    assert model.X_fit_[:, 0].std() == pytest.approx(1)
    with pytest.raises(ValueError, match="NaN"):
        model.predict(frame.assign(row=np.nan))


def wave(theta, A, B):
    return np.cos(theta[0] * (A - B.T))


def test_a_family_of_ones_own_is_learned_checked_and_pickled():
    x = np.random.default_rng(1).random((300, 1))
    y = np.sin(70 * x[:, 0]) > 0
    family = families.Parametric(wave, [(0, 100)], B=1, lipschitz=1)
    model = KernelLearner(family, standardise=False).fit(x[:60], y[:60])
    assert model.fits_[0].parameters == pytest.approx([70], abs=1)
    assert pickle.loads(pickle.dumps(model)).score(x[60:], y[60:]) > 0.9
    with pytest.raises(ValueError, match="lipschitz = 1 is too small.*standardise=False"):
        KernelLearner(family).fit(x[:60], y[:60])


def test_only_kernels_of_unknown_kind_are_checked():
    with mock.patch.object(checks, "gram", wraps=checks.gram) as spy:
        values(kernels=[*BASE, BASE[0] * BASE[1], rbf_kernel])
    assert [call.args[1] for call in spy.call_args_list] == ["kernels[3]"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"family": families.Diagonal(2)}, "X has 3 columns"),
        ({"family": families.Scale(), "kernels": BASE}, "kernels goes with a string"),
        ({"family": 3}, "family must be a Family"),
        ({"kernels": [np.eye(40)]}, "Precomputed"),
        ({"kernels": [kernels.Precomputed(np.eye(60))]}, "reads row numbers"),
        ({"kernels": [kernels.Gaussian(columns=["size"])]}, "X has no names"),
        ({"family": "scale", "random_state": -1}, "Seed must be"),
    ],
)
def test_bad_parameters(options, cause):
    with pytest.raises(ValueError, match=cause):
        values(**options)


def test_a_table_names_the_weights_and_other_columns_are_refused(tmp_path):
    def file(name, colours):
        frame = pd.DataFrame({"size": X[:, 0], "colour": colours * 20, "state": Y})
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    train = datasets.load(file("train.csv", ["blue", "green", "red"]))
    path = file("test.csv", ["green", "red", "white"])
    alone, like = datasets.load(path), datasets.load(path, like=train)
    assert alone.X.shape == train.X.shape
    for given in (train,), (pd.DataFrame(train.X, columns=train.names), Y):
        model = pickle.loads(pickle.dumps(KernelLearner().fit(*given)))
        assert model.kernel_names_[model.weights_.argmax()] == "Gaussian on size"
        for other in alone, pd.DataFrame(alone.X, columns=alone.names):
            with pytest.raises(ValueError, match="colour"):
                model.predict(other)
        with warnings.catch_warnings(action="error"):
            assert model.score(like) > 0.9
