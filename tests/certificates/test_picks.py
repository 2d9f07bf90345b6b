"""``method="picks"``: the premise of its proof, its SVM, and its limits."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import beta
from sklearn.svm import SVC

from kbook import datasets, kernels
from kbook.certificates import picks_bound
from kbook.learn import certify, picks
from kbook.learn._certificate import Classifier

DATA = datasets.one_useful_group(90, k=3, n_test=50, seed=5)
X, Y = DATA.X, DATA.y * np.where(np.arange(90) % 9, 1, -1)
HOLES = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)


def others(result, n=90):
    return np.setdiff1d(np.arange(n), [*result.prior_rows, *result.picks])


@pytest.fixture(scope="module")
def result():
    return certify(HOLES, Y, seed=0, delta=0.1)


def test_the_bound_counts_every_pick_and_all_other_rows_are_right(result):
    rest, k = others(result), len(result.picks)
    assert len(result.prior_rows) == 30 and len(rest) == 60 - k and k > 3
    assert (Y[rest] * result.classifier.decision_function(HOLES[rest])).min() > 0
    assert result.bound == result.table["Picks"].bound == picks_bound(k, 60, 0.1)
    counted = [*rest, *result.picks]
    errors = (result.held_out.predict(HOLES[counted]) != Y[counted]).sum()
    assert result.table["Held-out"].bound == pytest.approx(beta.isf(0.1, errors + 1, 60 - errors))
    assert f"{k} picks among 60 rows" in str(result) and "a third" in result._repr_html_()
    assert 'method="picks"' in str(certify(X, Y, method="pac-bayes"))


@pytest.mark.parametrize("limits", [{}, {"PICKS_A_PICK": 2}, {"ENTRIES": 3 * 33**2}], ids=str)
@pytest.mark.parametrize("keep", [0, 0.5])
def test_removing_rows_that_were_not_picked_changes_nothing(monkeypatch, limits, keep):
    for name, value in limits.items():
        monkeypatch.setattr(picks, name, value)
    full = certify(X, Y, kernels=DATA.kernels, seed=0)
    order = np.random.default_rng(np.random.SeedSequence(0).spawn(11)[10]).permutation(90)
    rows = order[~np.isin(order, others(full)[int(keep * len(others(full))) :])]
    blank = Classifier(full.classifier.classes_, None, 6, np.asarray)
    svm = picks.CombinationLearner(DATA.kernels, blank, X[rows], Y[rows])
    again, _, picked = picks.by_picks(svm, X[rows], Y[rows], 30, 90, svm.capacity)
    assert len(rows) < 70 and rows[picked].tolist() == full.picks.tolist()
    assert (again.decision_function(X) == full.classifier.decision_function(X)).all()
    assert ("fitted to 33 rows only" in str(full)) == ("ENTRIES" in limits)


def test_by_default_it_picks_with_a_fresh_seed_that_repeats_the_run():
    first, second = certify(X, Y), certify(X, Y)
    assert first.prior_rows.tolist() != second.prior_rows.tolist()
    again = certify(X, Y, method="picks", seed=first.seed)
    assert (again.prior_rows.tolist(), str(again)) == (first.prior_rows.tolist(), str(first))
    assert f">{first.seed}<" in first._repr_html_()


def test_rows_that_were_not_picked_reach_neither_the_scaling_nor_the_kernels():
    """Any rows that every fit gets right can stand in for them: here, copies of one."""
    before = certify(HOLES, Y, seed=0)
    rest = others(before)
    safest = rest[(Y[rest] * before.held_out.decision_function(HOLES[rest])).argmax()]
    rows = np.arange(90)
    rows[rest] = safest
    after = certify(HOLES[rows], Y[rows], seed=0, repeats="keep")
    assert after.picks.tolist() == before.picks.tolist()
    assert (after.classifier.decision_function(X) == before.classifier.decision_function(X)).all()


def test_it_is_libsvm_on_the_third_and_the_picks_whatever_the_scale_of_the_kernel():
    found = certify(X, Y, kernels=[1000 * kernels.Gaussian(0.1)], seed=0)
    rows = [*found.prior_rows, *found.picks]
    for model, used in (found.classifier, rows), (found.held_out, found.prior_rows):
        expected = SVC(C=3, gamma=0.1, tol=1e-8).fit(X[used], Y[used]).decision_function(X)
        assert model.decision_function(X) == pytest.approx(expected, abs=0.05)


def test_labels_in_words_and_a_pickle(result):
    words = np.where(Y > 0, "ill", "well")  # the other way round
    named = pickle.loads(pickle.dumps(certify(HOLES, words, seed=0, delta=0.1)))
    assert named.picks.tolist() == result.picks.tolist()
    assert ((named.classifier.predict(X) == "ill") == (result.classifier.predict(X) > 0)).all()


def test_one_class_among_the_rows_set_aside(result):
    y = np.ones(90)
    y[rare := others(result)[:2]] = -1
    found = certify(X, y, seed=0)
    assert set(rare) <= set(found.picks) and (found.held_out.predict(X) == 1).all()


@pytest.mark.parametrize("base", [None, [kernels.Linear()]])
def test_each_copy_of_a_row_is_a_pick_of_its_own(base):
    y = np.resize([-1, 1], 30)
    found = certify(np.zeros((30, 2)), y, kernels=base, seed=0)
    assert len(found.picks) >= 7 and found.bound > 0.5


def test_weights_below_a_thousandth_of_the_largest_go_and_the_rest_add_up_to_1(monkeypatch):
    fit = SimpleNamespace(weights=np.array([0.5, 0.499, 0.0006, 0.0004]), coef=None, intercept=0)
    monkeypatch.setattr(picks, "convex", lambda *_, **__: fit)
    weights = picks.svm(np.ones((4, 2, 2)), np.array([1.0, -1.0]))[0]
    np.testing.assert_allclose(weights, np.array([0.5, 0.499, 0.0006, 0]) / 0.9996)
    assert picks.svm(np.ones((4, 2, 2)), np.ones(2))[0].tolist() == [0.25] * 4


def test_a_round_grows_with_the_table_and_the_picks_until_the_svm_is_full(monkeypatch):
    rounds = []
    monkeypatch.setattr(picks, "pick", lambda margins, batch: rounds.append(batch) or [])
    picks.by_picks(lambda rows: None, X, Y, 30, 2500, 70)
    assert [rounds[-1](k) for k in (0, 15, 16, 39, 40)] == [3, 3, 4, 5, 2500]
