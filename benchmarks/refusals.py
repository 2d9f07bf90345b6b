"""How often `certify` doubts independent rows: ``python -m benchmarks.refusals [RUNS]``."""

import sys
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from kbook.checks import Array
from kbook.learn import _independence as independence

SIZES = (20, 60, 300, 2000)


def one_hot(rng: Generator, n: int) -> Array:
    """Three variables, each with a long tail of rare categories."""
    return np.eye(30)[np.minimum(rng.zipf(1.7, (n, 3)), 30) - 1].reshape(n, -1)


def survey(rng: Generator, n: int) -> Array:
    """Twelve answers from 1 to 5, which mostly agree."""
    return np.clip(np.rint(rng.uniform(1, 5, (n, 1)) + rng.normal(0, 0.4, (n, 12))), 1, 5)


def votes(rng: Generator, n: int) -> Array:
    """Sixteen votes, mostly along the lines of two parties."""
    lines = rng.choice([-1.0, 1.0], (2, 16))
    return np.asarray(lines[rng.integers(2, size=n)] * rng.choice([-1, 1], (n, 16), p=[0.1, 0.9]))


#: Each draws n independent rows.
HONEST: dict[str, Callable[[Generator, int], Array]] = {
    "three variables of three categories": lambda rng, n: rng.choice(3, (n, 3)) + 0.0,
    "twelve categories, each with eight numbers": lambda rng, n: rng.choice(rng.random((12, 8)), n),
    "one-hot, with rare categories": one_hot,
    "a survey": survey,
    "votes": votes,
    "ages": lambda rng, n: rng.integers(18, 90, (n, 1)) + 0.0,
    "whole numbers from 0 to n": lambda rng, n: rng.integers(n, size=(n, 5)) + 0.0,
    "whole numbers from 0 to 20 n": lambda rng, n: rng.integers(20 * n, size=(n, 5)) + 0.0,
    "two rounded measurements": lambda rng, n: rng.normal(size=(n, 2)).round(1),
    "rows that are often all 0": lambda rng, n: rng.random((n, 6)) * (rng.random((n, 1)) < 0.6),
    "sparse counts": lambda rng, n: rng.poisson(0.05, (n, 40)) + 0.0,
}


def rows_lost(name: str, n: int, seed: int) -> int:
    """How many rows of a sorted table are left out as copies: all n, if it is refused.

    The labels are a function of the rows, so that they give no repeat away as chance.
    """
    X = HONEST[name](np.random.default_rng([seed, n]), n)
    X = X[np.argsort(X[:, 0])]
    y = np.where(X[:, 0] > X[:, 0].mean(), 1.0, -1.0)
    try:
        used = independence.rows_to_use(X, y, None)
        independence.refuse_counters(X[used], y[used], range(X.shape[1]), None)
    except ValueError:
        return n
    return n - len(used)


def main(runs: int = 250) -> None:
    print(f"Of {runs} tables of each size in {SIZES}:\n| Table | Refused | Rows left out |")
    for name in HONEST:
        lost = np.array([[rows_lost(name, n, seed) / n for n in SIZES] for seed in range(runs)])
        print(f"| {name} | {(lost == 1).sum(axis=0)} | {lost[lost < 1].mean():.3%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
