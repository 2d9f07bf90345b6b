"""The protocol of Table 1 in Rakotomamonjy, Bach, Canu and Grandvalet, SimpleMKL (JMLR 9, 2008)."""

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from kbook import kernels
from kbook.checks import Array
from kbook.learn import convex

C, TRAINING_SHARE, FOLDS = 100.0, 0.7, 5
WIDTHS, DEGREES = (0.5, 1, 2, 5, 7, 10, 12, 15, 17, 20), (1, 2, 3)
METHODS = ("Learned weights (`convex`)", "Uniform weights", "One kernel, by cross-validation")


def _correct(K: Array, y: Array, train: NDArray[np.intp], test: NDArray[np.intp]) -> float:
    """The accuracy of an SVM on one kernel."""
    svc = SVC(C=C, kernel="precomputed").fit(K[np.ix_(train, train)], y[train])
    return float(np.mean(svc.predict(K[np.ix_(test, train)]) == y[test]))


def one_split(X: Array, y: Array, seed: int) -> tuple[float, float, float]:
    """The test accuracy of each of `METHODS`."""
    order, n = np.random.default_rng(seed).permutation(len(y)), int(TRAINING_SHARE * len(y))
    X, y, (train, test) = X[order], y[order], np.split(np.arange(len(y)), [n])
    spread = X[:n].std(axis=0)
    X = (X - X[:n].mean(axis=0)) / np.where(spread > 0, spread, 1)
    base = [
        kernel
        for columns in (None, *([j] for j in range(X.shape[1])))
        for kernel in (
            *(kernels.Gaussian(0.5 / s**2, columns=columns) for s in WIDTHS),
            *(kernels.Polynomial(degree, columns=columns) for degree in DEGREES),
        )
    ]
    grams = kernels.grams(base, X, X[:n])
    grams /= grams[:, :n].trace(axis1=1, axis2=2)[:, None, None]

    fit = convex(grams[:, :n], y[:n], C=C, bias=True, check_input=False)
    values = fit.weights @ (grams[:, n:] @ fit.coef) + fit.intercept
    # Only the kernels on all features compete alone.
    candidates = grams[: len(WIDTHS) + len(DEGREES)]
    folds = list(StratifiedKFold(FOLDS).split(train, y[:n]))
    chosen = max(candidates, key=lambda K: sum(_correct(K, y, *fold) for fold in folds))
    return (
        float(np.mean(np.sign(values) == y[n:])),
        _correct(grams.mean(axis=0), y, train, test),
        _correct(chosen, y, train, test),
    )


def accuracies(X: Array, y: Array, splits: int, jobs: int) -> Array:
    """Percentages, with a row for each split and a column for each of `METHODS`."""
    return 100 * np.array(Parallel(jobs)(delayed(one_split)(X, y, seed) for seed in range(splits)))
