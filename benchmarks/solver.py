"""Measure `kbook.learn.convex` beside its peers: ``python -m benchmarks.solver SPAMBASE SONAR``.

It prints the tables of docs/benchmarks.md. Times are CPU seconds on one thread.
"""

import argparse
import multiprocessing
import signal
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection
from statistics import median

import cvxpy as cp
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import solver_accuracy
from benchmarks.solver_peers import Answer, cone, gap, slsqp
from kbook import kernels
from kbook.checks import Array
from kbook.datasets import load
from kbook.learn import convex

C, TARGET = 10.0, 1e-6
PARTS = ("cone", "slsqp", "scaling", "accuracy")
#: Each cone solver's own tolerances, tried in turn until the gap is met. Only that run is charged.
TOLERANCES = {"CVXOPT": (1e-6, 1e-7), "CLARABEL": (1e-7, 1e-8), "SCS": (1e-7, 1e-8)}
SIZES = {
    "cone": [(500, 10)],
    "slsqp": [(1000, 20), (2000, 50)],
    "scaling": [(200, 10), (2000, 10), (200, 100), (2000, 50)],
}

Row = Sequence[object]


def read(path: str) -> tuple[Array, Array]:
    """Features, and labels ±1."""
    table = load(path)
    classes = np.unique(np.asarray(table.y))
    if len(classes) != 2 or np.isnan(table.X).any():
        raise ValueError(f"{path} must have two classes in its last column, and no missing cell")
    return table.X, np.where(table.y == classes[1], 1.0, -1.0)


def problem(X: Array, y: Array, n: int, k: int, seed: int = 0) -> tuple[Array, Array]:
    """``n`` random rows, and Gaussians of random widths on ``k`` random sets of features."""
    rng, l = np.random.default_rng(seed), X.shape[1]
    rows = rng.permutation(len(y))[:n]
    X = np.sign(X[rows]) * np.log1p(np.abs(X[rows]))
    X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    base = []
    for _ in range(k):
        m = min(l, int(rng.integers(5, 30)))
        scale = 2 ** rng.uniform(-2, 1) / m
        base.append(kernels.Gaussian(scale, columns=rng.choice(l, m, replace=False).tolist()))
    return kernels.grams(base, X), y[rows]


def ours(grams: Array, y: Array, check_input: bool = False, repeats: int = 3) -> Answer:
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        fit = convex(grams, y, C=C, bias=True, tol=TARGET, check_input=check_input)
        seconds.append(time.process_time() - start)
    return Answer(np.outer(fit.weights, fit.coef), fit.dual, median(seconds))


def limited_cone(grams: Array, y: Array, solver: str, tol: float, limit: int) -> Answer | str:
    """`cone` in a process that ends after ``limit`` CPU seconds, or why it gave no answer."""

    def run(pipe: Connection) -> None:
        import resource  # Windows has none, and the tests import this module

        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
        try:
            pipe.send(cone(grams, y, C, solver, tol))
        except cp.SolverError:
            pipe.send("failed")

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=run, args=(sender,))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        process.join()
        stopped = process.exitcode in (-signal.SIGKILL, -signal.SIGXCPU)
        return f"over {limit}" if stopped else "failed"
    finally:
        process.join()


def cone_table(X: Array, y: Array, limit: int) -> Iterator[Row]:
    yield "n", "k", "Solver", "Seconds", "Gap", "Times ours"
    for n, k in SIZES["cone"]:
        grams, labels = problem(X, y, n, k)
        fast = ours(grams, labels, repeats=5)
        yield n, k, "`convex`, `check_input=False`", *_against(grams, labels, fast, fast)
        yield n, k, "`convex`", *_against(grams, labels, ours(grams, labels, True), fast)
        for solver, tolerances in TOLERANCES.items():
            answer: Answer | str = "not installed"
            for tol in tolerances if solver in cp.installed_solvers() else ():
                answer = limited_cone(grams, labels, solver, tol, limit)
                if isinstance(answer, str) or gap(grams, labels, C, answer) <= TARGET:
                    break
            yield n, k, f"cvxpy, {solver}", *_against(grams, labels, answer, fast)


def slsqp_table(X: Array, y: Array, draws: int) -> Iterator[Row]:
    yield "n", "k", "Draw", "Ours", "Gap", "SLSQP", "Gap", "Times ours", "Ours, checking input"
    for n, k in SIZES["slsqp"]:
        for seed in range(draws):
            grams, labels = problem(X, y, n, k, seed)
            fast, peer = ours(grams, labels), slsqp(grams, labels, C, TARGET)
            checked = f"{ours(grams, labels, True, 1).seconds:.3g}"
            judged = *_judged(grams, labels, fast), *_against(grams, labels, peer, fast)
            yield n, k, seed + 1, *judged, checked
            del grams


def scaling_table(X: Array, y: Array) -> Iterator[Row]:
    yield "n", "k", "Seconds", "Gap", "Stack (MB)", "Peak / stack", "Peak / stack, checking input"
    for n, k in SIZES["scaling"]:
        grams, labels = problem(X, y, n, k)
        judged, peaks = _judged(grams, labels, ours(grams, labels)), []
        for check_input in (False, True):
            tracemalloc.start()
            ours(grams, labels, check_input, repeats=1)
            peaks.append(f"{1 + tracemalloc.get_traced_memory()[1] / grams.nbytes:.2f}")
            tracemalloc.stop()
        yield n, k, *judged, f"{grams.nbytes / 1e6:,.0f}", *peaks
        del grams


def accuracy_table(X: Array, y: Array, splits: int, jobs: int) -> Iterator[Row]:
    yield "Method", "Accuracy (%)", "Splits won, tied and lost against learned weights"
    scores = solver_accuracy.accuracies(X, y, splits, jobs)
    for j, name in enumerate(solver_accuracy.METHODS):
        signs = np.sign(scores[:, j] - scores[:, 0])
        record = ", ".join(str((signs == sign).sum()) for sign in (1, 0, -1)) if j else ""
        yield name, f"{scores[:, j].mean():.1f} ± {scores[:, j].std(ddof=1):.1f}", record


def _judged(grams: Array, y: Array, answer: Answer) -> tuple[str, str]:
    return f"{answer.seconds:.3g}", f"{gap(grams, y, C, answer):.1e}"


def _against(grams: Array, y: Array, answer: Answer | str, fast: Answer) -> tuple[str, ...]:
    if isinstance(answer, str):
        return answer, "", ""
    return *_judged(grams, y, answer), f"{answer.seconds / fast.seconds:.1f}"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.solver", description=__doc__)
    parser.add_argument("timing", help="a table with two classes and 2,000 rows, such as Spambase")
    parser.add_argument("accuracy", nargs="?", help="a small table with two classes, such as Sonar")
    parser.add_argument("--only", nargs="+", choices=PARTS, help="the parts to run")
    parser.add_argument("--limit", type=int, default=30, help="CPU seconds for a cone solver's run")
    parser.add_argument("--draws", type=int, default=3, help="problems of each size for SLSQP")
    parser.add_argument("--splits", type=int, default=20, help="splits for the accuracy")
    parser.add_argument("--jobs", type=int, default=1, help="processes for those splits")
    options = parser.parse_args(arguments)
    if min(options.limit, options.draws, options.jobs, options.splits - 1) < 1:
        parser.error("--limit, --draws and --jobs must be at least 1, and --splits at least 2")
    parts = options.only or (PARTS if options.accuracy else PARTS[:-1])
    try:
        X, y = read(options.timing)
        small = read(options.accuracy) if options.accuracy else (X, y)
        rows = max((n for part in parts for n, _ in SIZES.get(part, ())), default=0)
        if len(y) < rows:
            raise ValueError(f"these parts need {rows} rows, and {options.timing} has {len(y)}")
        tables = {
            "cone": cone_table(X, y, options.limit),
            "slsqp": slsqp_table(X, y, options.draws),
            "scaling": scaling_table(X, y),
            "accuracy": accuracy_table(*small, options.splits, options.jobs),
        }
        with threadpool_limits(1):
            for part in parts:
                print(f"\n## {part}\n")
                for i, row in enumerate(tables[part]):
                    print("|", " | ".join(map(str, row)), "|", flush=True)
                    if i == 0:
                        print("|---" * len(row) + "|")
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
