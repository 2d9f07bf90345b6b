"""`KernelLearner()` beside a scaled default SVC: ``python -m benchmarks.defaults [FILE ...]``.

It prints a table of docs/benchmarks.md, and fails if the learner is anywhere over 3 points behind.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from kbook.checks import Array
from kbook.datasets import load
from kbook.learn import KernelLearner

#: The points of accuracy that the learner may lose, and the most training and test rows.
ALLOWED, TRAINING, TEST = 3.0, 200, 500

#: A name, features, labels, and the training rows wanted.
Problem = tuple[str, Array, Any, int]


def shifted(columns: int, useful: int, shift: float) -> tuple[Array, Array]:
    """Standard normal columns, some of them moved by ``shift`` times the label."""
    rng = np.random.default_rng(columns)
    y, X = rng.choice([-1.0, 1.0], 700), rng.standard_normal((700, columns))
    X[:, :useful] += shift * y[:, None]
    return X, y


def problems() -> Iterator[Problem]:
    """Every table that comes with scikit-learn and has 100 rows, and seeded synthetic ones."""
    for name in ("iris", "wine", "breast_cancer", "digits"):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield name.replace("_", " ").capitalize(), X, y, TRAINING
    X, y = datasets.load_diabetes(return_X_y=True)
    yield "Diabetes, above the median", X, y > np.median(y), TRAINING
    X, y = datasets.make_moons(700, noise=0.25, random_state=0)
    yield "Moons", X, y, TRAINING
    X, y = datasets.make_hastie_10_2(700, random_state=0)
    yield "Hastie's sphere", X, y, TRAINING
    cube = np.random.default_rng(0).uniform(-1, 1, (700, 15))
    yield "Cube, one column matters", cube, abs(cube[:, 0]) < 0.5, 60
    yield "Cube, all matter equally", cube, cube.sum(axis=1) > 0, 60
    for columns, redundant in (20, 2), (500, 100):
        X, y = datasets.make_classification(
            700, columns, n_informative=10, n_redundant=redundant, random_state=0
        )
        yield "Clusters in 10 dimensions", X, y, TRAINING
    yield "All shifted", *shifted(25, 25, 0.25), 20
    yield "All shifted", *shifted(100, 100, 0.12), 100
    yield "30 shifted", *shifted(1000, 30, 0.3), TRAINING
    yield "100 shifted", *shifted(3000, 100, 0.3), 80


def accuracies(X: Array, y: Any, n: int, splits: int) -> Array:
    """Percentages: a row for the learner and one for the SVC, with a column for each split."""
    cv = StratifiedShuffleSplit(
        splits, train_size=n, test_size=min(TEST, len(y) - n), random_state=0
    )
    rivals = KernelLearner(progress=None), make_pipeline(SimpleImputer(), StandardScaler(), SVC())
    return 100 * np.array([cross_val_score(r, X, y, cv=cv, error_score="raise") for r in rivals])


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.defaults", description=__doc__)
    parser.add_argument("files", nargs="*", help="further tables, with the label last")
    parser.add_argument("--splits", type=int, default=10, help="random splits of each table")
    options = parser.parse_args(arguments)
    if options.splits < 2:
        parser.error("--splits must be at least 2")
    behind = 0.0
    try:
        own = [(Path(f).name, (table := load(f)).X, table.y, TRAINING) for f in options.files]
        print(
            "| Data | Training rows | Columns | `KernelLearner()` | `SVC()` | Difference ± s.d. |"
        )
        print("|---" * 6 + "|")
        for name, X, y, wanted in [*problems(), *own]:
            n = min(wanted, 2 * len(X) // 3)
            ours, peer = accuracies(X, y, n, options.splits)
            lead = ours - peer
            behind = max(behind, -lead.mean())
            print(
                f"| {name} | {n} | {X.shape[1]:,} | {ours.mean():.1f} | {peer.mean():.1f} | "
                f"{lead.mean():+.1f} ± {lead.std(ddof=1):.1f} |",
                flush=True,
            )
    except (OSError, ValueError) as error:
        parser.error(str(error))
    print(f"\nAt worst {behind:.1f} points behind; {ALLOWED:g} are allowed.")
    return int(behind > ALLOWED)


if __name__ == "__main__":
    raise SystemExit(main())
