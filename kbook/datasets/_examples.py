"""The problems that the chapters and labs learn on."""

import sys
from pathlib import Path

import numpy as np

from kbook import checks as check
from kbook.checks import Array, Seed
from kbook.datasets._table import Problem, Table
from kbook.kernels import Gaussian, Polynomial, squared_distances

#: What the breast cancer data measure. Their file names no columns.
_PROPERTIES: tuple[str, ...] = ("radius", "texture", "perimeter", "area", "smoothness")
_PROPERTIES += ("compactness", "concavity", "concave points", "symmetry", "fractal dimension")


def _draw_labels(n: int, n_test: int, seed: Seed) -> tuple[Array, int, np.random.Generator]:
    n = check.integer(n, "n", at_least=2, at_most=10**6)
    n_test = check.integer(n_test, "n_test", at_least=1, at_most=10**6)
    rng = check.generator(seed)
    return rng.choice([-1.0, 1.0], n + n_test), n, rng


def rings(n: int = 60, *, noise: float = 0.2, n_test: int = 500, seed: Seed = 0) -> Problem:
    """Two noisy rings in the plane, of radius 0.6 (label +1) and 1.5, and three base kernels."""
    noise = check.number(noise, "noise", at_least=0)
    y, n, rng = _draw_labels(n, n_test, seed)
    angle = rng.uniform(0, 2 * np.pi, len(y))
    X = np.where(y > 0, 0.6, 1.5)[:, None] * np.c_[np.cos(angle), np.sin(angle)]
    X += noise * rng.standard_normal(X.shape)
    kernels = (Polynomial(1, normalised=True), Gaussian(1.0), Gaussian(16.0))
    names = ("linear", "wide Gaussian", "narrow Gaussian")
    return Problem(X=X[:n], y=y[:n], X_test=X[n:], y_test=y[n:], kernels=kernels, names=names)


def one_useful_group(n: int = 100, k: int = 8, *, n_test: int = 1000, seed: Seed = 0) -> Problem:
    """``k`` groups of two coordinates with a Gaussian kernel on each. Only the first is useful.

    There both coordinates have mean ``1.5 * y`` and standard deviation 0.5. All others are
    standard normal.

    >>> one_useful_group(50, k=4).X.shape
    (50, 8)
    """
    k = check.integer(k, "k", at_least=1)
    y, n, rng = _draw_labels(n, n_test, seed)
    check.within_limit(2 * k * len(y), 10**8, "the table's cells", "use fewer points or groups")
    X = rng.standard_normal((len(y), 2 * k))
    X[:, :2] = 1.5 * y[:, None] + 0.5 * X[:, :2]
    kernels = tuple(Gaussian(0.25, columns=(2 * j, 2 * j + 1)) for j in range(k))
    names = tuple(f"group {j + 1}" for j in range(k))
    return Problem(X=X[:n], y=y[:n], X_test=X[n:], y_test=y[n:], kernels=kernels, names=names)


def cancer_file() -> Path:
    """The copy that the site's build puts beside this module, or else scikit-learn's own."""
    beside = Path(__file__).with_name("breast_cancer.csv")
    if beside.exists():
        return beside
    for folder in sys.path:  # Importing scikit-learn would take a second.
        if (file := Path(folder, "sklearn/datasets/data/breast_cancer.csv")).exists():
            return file
    raise ImportError("the breast cancer data come with scikit-learn: pip install scikit-learn")


def breast_cancer_table() -> Table:
    """All 569 tumours behind :func:`breast_cancer`, unscaled, with their labels in words.

    >>> table = breast_cancer_table()
    >>> table.X.shape, table.names[0], str(table.y[0])
    ((569, 30), 'mean radius', 'malignant')
    """
    rows = np.loadtxt(cancer_file(), delimiter=",", skiprows=1, encoding="utf-8")
    y = np.where(rows[:, -1] == 0, "malignant", "benign")
    forms = ("mean {}", "{} error", "worst {}")
    names = tuple(form.format(name) for form in forms for name in _PROPERTIES)
    return Table(X=rows[:, :-1].copy(), y=y, names=names, label="diagnosis", notes=())


def breast_cancer(seed: Seed = 0) -> Problem:
    """The running example: 399 training and 114 test tumours, +1 for malignant, and ten kernels.

    The data describe ten properties of cell nuclei by three numbers each, and each property gets
    one Gaussian kernel. Another 56 rows fix the scaling and the bandwidths and are then put aside,
    so that the kernels are independent of the sample, as the bounds assume.

    The data are Breast Cancer Wisconsin (Diagnostic), by William H. Wolberg, W. Nick Street and
    Olvi L. Mangasarian, from the UCI Machine Learning Repository, as bundled with scikit-learn.

    >>> problem = breast_cancer()
    >>> problem.X.shape, problem.names[:2]
    ((399, 30), ('radius', 'texture'))
    """
    data = breast_cancer_table()
    aside, train, test = np.split(check.generator(seed).permutation(569), [56, 455])
    X = (data.X - data.X[aside].mean(axis=0)) / data.X[aside].std(axis=0)
    y = np.where(data.y == "malignant", 1.0, -1.0)
    kernels = []
    for j in range(10):
        columns = [j, j + 10, j + 20]
        distances = squared_distances(X[aside][:, columns])[np.triu_indices(len(aside), 1)]
        kernels.append(Gaussian(1 / float(np.median(distances)), columns=tuple(columns)))
    split = {"X": X[train], "y": y[train], "X_test": X[test], "y_test": y[test]}
    return Problem(**split, kernels=tuple(kernels), names=_PROPERTIES)
