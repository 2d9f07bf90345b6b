"""What `certify` refuses, counters and copies, and the honest tables that it must not."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest

from benchmarks.refusals import HONEST, rows_lost
from kbook import datasets, kernels
from kbook.learn import _independence as independence, certify

RNG = np.random.default_rng(19)
NOISE, COINS = RNG.normal(size=(300, 3)).round(3), np.sort(RNG.integers(2, size=300))
ROW, SHUFFLE = np.arange(300.0), RNG.permutation(300)
COUNTERS = {
    "from 0": ROW,
    "from 1": ROW + 1,
    "by sevens, downwards": 90_000 - 7 * ROW,
    "standardised": (ROW - ROW.mean()) / ROW.std(),
    "in single precision": (ROW / 10).astype(np.float32),
    "rounded fractions": (ROW / 299).round(3),
    "seconds, a day apart": 1.7e9 + 86_400 * ROW,
    "months, as 202401": 200_001 + 100 * (ROW // 12) + ROW % 12,
    "one blank": np.where(ROW == 5, np.nan, ROW),
    "0 for many blanks": np.where(ROW % 5 == 0, 0, ROW),
    "a few used twice": np.where(ROW % 30 == 1, ROW - 1, ROW),
    "a block for each class": ROW + 1000 * COINS,
    "a fifth of a longer list": np.sort(RNG.choice(1500, 300, replace=False)),
}


@pytest.mark.parametrize("name", COUNTERS)
def test_a_counter_is_refused_in_any_order(name):
    X = np.c_[NOISE, COUNTERS[name]]
    for order in (slice(None), SHUFFLE):
        with pytest.raises(ValueError, match=r"column 3 counts the rows.*np.delete\(X, 3"):
            certify(X[order], COINS[order])


def test_so_is_one_in_the_smallest_table_or_with_three_rows_a_patient():
    for column in (ROW[:20], np.linspace(0, 1, 20), np.r_[ROW[:9], np.nan, ROW[10:20]]):
        with pytest.raises(ValueError, match="counts the rows"):
            certify(np.c_[column, NOISE[:20]], ROW[:20] > 9, method="pac-bayes")
    with pytest.raises(ValueError, match="counts the rows"):
        certify(np.c_[ROW // 3, NOISE], ROW >= 150)


def test_a_frame_is_refused_by_name_and_a_file_gives_no_false_bound(tmp_path):
    frame = pd.DataFrame(NOISE, columns=list("abc")).assign(visit=ROW)
    with pytest.raises(ValueError, match="column 'visit' counts the rows"):
        certify(frame, COINS)
    frame.assign(sick=COINS)[::3].to_csv(tmp_path / "own.csv", index=False)
    try:
        assert certify(datasets.load(tmp_path / "own.csv", "sick"), seed=0).bound > 0.5
    except ValueError as error:
        assert "'visit'" in str(error)


def test_row_numbers_and_columns_that_no_kernel_reads_are_no_counters():
    X, y = np.c_[ROW, NOISE][:60], NOISE[:60, 0] > 0
    matrix = kernels.Precomputed(kernels.Gaussian()(NOISE[:60]), columns=[0])
    for base in ([matrix, kernels.Gaussian(columns=[1])], [kernels.Gaussian(columns=[1])]):
        assert certify(X, y, kernels=base, seed=0).bound < 0.5
    with pytest.raises(ValueError, match="column 0 counts the rows"):
        certify(X, y, kernels=[kernels.Gaussian(columns=[0, 1])])


@pytest.mark.parametrize("chances", [(0.25, 0.25, 0.25, 0.25), (0.4, 0.3, 0.2, 0.1)])
def test_the_bet_against_a_collision_is_fair_at_best(chances):
    mean = sum(
        math.prod(chances[i] for i in cells) * math.exp(independence._winnings(np.sort(cells), 4))
        for cells in itertools.product(range(4), repeat=3)
    )
    assert mean == pytest.approx(1) if len(set(chances)) == 1 else mean < 0.9


@pytest.mark.parametrize("name", HONEST)
def test_honest_tables_are_not_refused(name):
    for n, seed in itertools.product((20, 60, 300), range(3)):
        assert rows_lost(name, n, seed) <= n / 100


def test_equal_rows_with_unequal_labels_are_no_copies():
    towns = NOISE[RNG.integers(40, size=120)]
    assert len(independence.rows_to_use(towns, RNG.choice([-1.0, 1.0], 120), None)) == 120


COPIES = {
    "three times": np.tile(range(150), 3),
    "twice, shuffled": np.repeat(range(150), 2)[SHUFFLE],
    "a fifth again": np.r_[:150, :30],
    "a bootstrap": RNG.integers(150, size=150),
    "one class oversampled": np.r_[:150, RNG.integers(10, size=130)],
    "one row many times": np.r_[:150, [0] * 6],
}


@pytest.mark.parametrize("name", COPIES)
def test_copies_are_refused(name):
    X, y = np.where(NOISE > 1.5, np.nan, NOISE)[COPIES[name]], COINS[SHUFFLE][COPIES[name]]
    for given in (X, pd.DataFrame(X)):
        with pytest.raises(ValueError, match='repeats="once".*repeats="keep"'):
            certify(given, y)


def test_so_is_a_table_of_categories_that_was_pasted_twice():
    X = np.tile(RNG.integers(3, size=(100, 4)), (2, 1))
    with pytest.raises(ValueError, match="sets of 2"):
        certify(X, X[:, 0] > 0)


@pytest.mark.parametrize(("copied", "repeats"), [(np.r_[:60, :60], "once"), ([0, 7], None)])
def test_counting_copies_once_gives_the_certificate_of_the_originals(copied, repeats):
    X, y, rows = NOISE[:60], NOISE[:60, 0] > 0, np.r_[0, :60, copied]
    alone, found = certify(X, y, seed=1), certify(X[rows], y[rows], seed=1, repeats=repeats)
    assert found.bound == alone.bound
    assert rows[found.picks].tolist() == alone.picks.tolist() != []
    assert rows[found.prior_rows].tolist() == alone.prior_rows.tolist()
    assert f"({len(rows) - 60}) were left out as copies" in str(found)
    assert certify(X[rows], y[rows], seed=1, repeats="keep").table["Picks"].n > 40


def test_too_few_different_rows():
    with pytest.raises(ValueError, match="10 different rows"):
        certify(np.tile(NOISE[:10], (3, 1)), np.arange(30) % 2, repeats="once")
