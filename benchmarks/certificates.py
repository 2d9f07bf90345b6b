"""How tight and how valid `certify` is: ``python -m benchmarks.certificates [FILE ...]``.

A file is given as ``PATH``, ``PATH,LABEL`` or ``PATH,LABEL,DROP,...``, with columns named or
counted from 0. Each is split at random, four fifths to certify and one fifth to test.
"""

import argparse
import math
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy.stats import binom
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier

from kbook import certificates, datasets, kernels, learn
from kbook.checks import Array
from kbook.families import Diagonal
from kbook.learn.pac_bayes import against_prior, learned_prior

DELTA, HELD_OUT = 0.05, "Held-out"
#: The recipes' constants were chosen with seeds below this one.
FRESH = 3000
METHODS = ("picks", "pac-bayes")
#: From this many rows a data set gets five splits, and is also timed whole.
LARGE = 2000
#: The chance of the rare class in `rare_class_first`.
RARE = 0.033
TREE = ExtraTreeClassifier()


def repeat(experiment: Callable[[int], Any], seeds: Iterable[int], jobs: int = 1) -> Array:
    return np.array(Parallel(n_jobs=jobs)(delayed(experiment)(seed) for seed in seeds))


def known_error(
    n: int, k: int, flips: float, given: bool, seed: int, method: str = "pac-bayes", own: Any = None
) -> list[float]:
    """The bound and the exact true error, of the classifier and then of the held-out one.

    For picks there follows the control: a false bound, which counts only those still wrong.

    The distribution is uniform on 1,000 points, whose labels flip with the chance ``flips`` at each
    draw. So the true error is a finite sum. Without ``given`` kernels, a tenth of the cells are
    missing. The rows are sorted by their labels, and then by their first column. With its ``own``
    learner, `certify` gets no kernels.
    """
    world, rng = datasets.one_useful_group(1000, k, n_test=1, seed=seed), _stream(seed)
    X = world.X if given else np.where(rng.random(world.X.shape) < 0.1, np.nan, world.X)
    drawn = rng.integers(len(X), size=n)
    y = world.y[drawn] * np.where(rng.random(n) < flips, -1, 1)
    order = np.lexsort((X[drawn, 0], y))
    drawn, y = drawn[order], y[order]
    base = world.kernels if given and own is None else None
    result = learn.certify(
        X[drawn], y, kernels=base, learner=own, seed=seed, method=method, repeats="keep"
    )
    error, other = (
        flips + (1 - 2 * flips) * float(np.mean(classifier.predict(X) != world.y))
        for classifier in (result.classifier, result.held_out)
    )
    found = [result.bound, error, result.table[HELD_OUT].bound or 1, other]
    if result.picks is not None:
        wrong = (result.classifier.predict(X[drawn]) != y)[result.picks].sum()
        found.append(certificates.picks_bound(wrong, result.table[HELD_OUT].n, DELTA))
    return found


def overfitter(seed: int) -> list[float]:
    """A learner that interpolates coin flips, so that its true error is 1/2.

    Its bound with the divergence, and with the divergence taken out.
    """
    rng = _stream(seed)
    K, y = kernels.Gaussian(2.0)(rng.standard_normal((100, 4))), rng.choice([-1.0, 1.0], 100)
    first, coef = (np.linalg.solve(K[:m, :m] + 1e-6 * np.eye(m), y[:m]) for m in (50, 100))
    margins, distance = against_prior(K, y, first, coef)
    return [learned_prior(margins, paid, DELTA).bound or 1 for paid in (distance, 0.0)]


def rare_class_first(seed: int | None) -> float:
    """The exact chance of a false bound, for a split, on 200 sorted rows that are all alike.

    A class of 3.3% comes first, so the table depends only on how many rows it has. Tables with
    more than 15 are counted as failures. The seed None gives each table a split of its own.
    """
    chance = float(binom.sf(15, 200, RARE))
    for rare in range(1, 16):
        result = learn.certify(np.ones(200), np.arange(200) < rare, seed=seed)
        error = 1 - RARE if result.classifier.predict([1])[0] else RARE
        chance += binom.pmf(rare, 200, RARE) * (error > result.bound)
    return chance


def copies(seed: int) -> list[float]:
    """The bounds for three copies of 50 coin flips, counted once and kept. The error is 1/2."""
    rng = _stream(seed)
    X, y = np.tile(rng.standard_normal((50, 10)), (3, 1)), np.tile(rng.random(50) < 0.5, 3)
    base = [kernels.Gaussian(1.0)]
    return [learn.certify(X, y, kernels=base, seed=seed, repeats=r).bound for r in ("once", "keep")]


VALIDITY = {
    "random labels, 16 kernels, n = 60": partial(known_error, 60, 16, 0.5, True),
    "63 useless kernels of 64, 5% flips, n = 100": partial(known_error, 100, 64, 0.05, True),
    "missing cells, 15% flips, n = 300": partial(known_error, 300, 2, 0.15, False),
}
#: The same, for the reader's own learner.
OWN = {
    "a random tree, random labels, n = 60": partial(known_error, 60, 2, 0.5, True, own=TREE),
    "a random tree, 5% flips, n = 100": partial(known_error, 100, 2, 0.05, True, own=TREE),
    "`Diagonal(4)`, 5% flips, n = 100": partial(known_error, 100, 2, 0.05, True, own=Diagonal(4)),
}


def _stream(seed: int) -> np.random.Generator:
    return np.random.default_rng([seed, 1])


def _measure(X: Array, y: Any, X_test: Array, y_test: Any, **options: Any) -> list[float]:
    """The bound, the held-out bound, their classifiers' test errors, an SVC's, and the time."""
    start = time.process_time()
    result = learn.certify(X, y, **options)
    seconds = time.process_time() - start
    peer = make_pipeline(SimpleImputer(), StandardScaler(), SVC()).fit(X, y)
    fits = result.classifier, result.held_out, peer
    errors = [np.mean(fit.predict(X_test) != y_test) for fit in fits]
    return [result.bound, result.table[HELD_OUT].bound or 1, *errors, seconds]


def synthetic(k: int, given: bool, seed: int, method: str = "pac-bayes") -> list[float]:
    data = datasets.one_useful_group(100, k, seed=seed)
    base = data.kernels if given else None
    return _measure(
        data.X, data.y, data.X_test, data.y_test, kernels=base, seed=seed, method=method
    )


def linear_rule(seed: int, method: str = "pac-bayes") -> list[float]:
    """Four correlated columns, whose labels compare two of them, without noise."""
    rng = _stream(seed)
    X = rng.standard_normal((1400, 1)) + 0.2 * rng.standard_normal((1400, 4))
    y = X[:, 0] > X[:, 1]
    return _measure(X[:400], y[:400], X[400:], y[400:], seed=seed, method=method)


def split(X: Array, y: Any, seed: int, method: str = "pac-bayes", own: Any = None) -> list[float]:
    train, test = np.split(_stream(seed).permutation(len(y)), [len(y) * 4 // 5])
    return _measure(X[train], y[train], X[test], y[test], seed=seed, method=method, learner=own)


def _load(argument: str) -> tuple[str, Array, Any]:
    path, *columns = argument.split(",")
    keys = [int(name) if name.isdigit() else name for name in columns]
    table = datasets.load(path, keys[0] if keys else None, keys[1:])
    return Path(path).name, table.X, table.y


def tightness(files: list[str], method: str, splits: int, jobs: int) -> None:
    problems: dict[str, tuple[Callable[..., list[float]], int]] = {}
    for k in (8, 64):
        for given, words in ((True, "given"), (False, "chosen")):
            name = f"synthetic, k = {k}, kernels {words}, n = 100"
            problems[name] = partial(synthetic, k, given), splits
    problems["linear rule, n = 400"] = linear_rule, min(splits, 20)
    cancer, wine, diabetes = load_breast_cancer(), load_wine(), load_diabetes()
    tables = [
        ("breast cancer", cancer.data, cancer.target),
        ("wine, second cultivar", wine.data, wine.target == 1),
        ("diabetes, above the median", diabetes.data, diabetes.target > np.median(diabetes.target)),
        *map(_load, files),
    ]
    for name, X, y in tables:
        times = splits if len(y) < LARGE else min(splits, 5)
        problems[f"{name}, n = {len(y) * 4 // 5}"] = partial(split, X, y), times
    if method == "picks":
        for own in Diagonal(30), make_pipeline(StandardScaler(), SVC()):
            trial = partial(split, cancer.data, cancer.target, own=own)
            problems[f"breast cancer, {type(own).__name__}"] = trial, min(splits, 30)
    print(
        "| Data | Bound | 10% to 90% | Held-out | Test error | Of `.held_out` | Of SVC | CPU, s |"
    )
    for name, (experiment, times) in problems.items():
        results = repeat(partial(experiment, method=method), range(FRESH, FRESH + times), jobs)
        bound, held_out = np.median(results[:, :2], axis=0)
        low, high = np.percentile(results[:, 0], [10, 90])
        error, other, peer, seconds = results[:, 2:].mean(axis=0)
        print(
            f"| {name} | {bound:.3f} | {low:.3f} to {high:.3f} | {held_out:.3f} "
            f"| {error:.3f} | {other:.3f} | {peer:.3f} | {seconds:.2f} |",
            flush=True,
        )
    for name, X, y in (table for table in tables if len(table[2]) >= LARGE):
        start = time.process_time()
        bound = learn.certify(X, y, method=method, seed=FRESH).bound
        print(f"All {len(y)} rows of {name}: {bound:.3f}, in {time.process_time() - start:.1f} s")


def validity(method: str, runs: int, jobs: int) -> None:
    def report(name: str, bounds: Array, errors: Array, held_out: object = "") -> None:
        print(
            f"| {name} | {np.median(bounds):.3f} | {errors.mean():.3f} "
            f"| {(errors > bounds).sum()} | {held_out} |",
            flush=True,
        )

    seeds = range(FRESH, FRESH + runs)
    print(f"\nOf {runs} runs, δ allows {math.floor(DELTA * runs)} on average.")
    print("| Experiment | Median bound | Mean true error | Violations | Of the held-out bound |")
    for name, experiment in (VALIDITY | OWN if method == "picks" else VALIDITY).items():
        results = repeat(partial(experiment, method=method), seeds, jobs)
        bounds, errors, held_outs, others, *control = results.T
        report(name, bounds, errors, (others > held_outs).sum())
        if control and "random labels" in name:
            report("the same, counting only the picks still wrong", control[0], errors)
    if method == "picks":
        once, kept = repeat(copies, seeds, jobs).T
        report("coin flips three times, counted once", once, np.full(runs, 0.5))
        report("the same, kept", kept, np.full(runs, 0.5))
        fresh = repeat(rare_class_first, seeds[: runs // 5 + 1], jobs).mean()
        print(
            f"Rare class first: fails with chance {fresh:.4f}; {rare_class_first(0):.4f} at seed 0"
        )
    else:
        both = np.minimum(repeat(overfitter, seeds, jobs), 1).T
        for name, bounds in zip(("overfitter", "overfitter, no divergence"), both, strict=True):
            report(name, bounds, np.full(runs, 0.5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--method", choices=METHODS, help="only this one")
    parser.add_argument(
        "--splits", type=int, default=100, help="of each data set; 5 if it is large"
    )
    parser.add_argument("--runs", type=int, default=1000, help="of each validity experiment")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    for method in [options.method] if options.method else METHODS:
        print(f'\nmethod="{method}"')
        if options.splits > 0:
            tightness(options.files, method, options.splits, options.jobs)
        if options.runs > 0:
            validity(method, options.runs, options.jobs)


if __name__ == "__main__":
    main()
