"""The problems that the chapters and labs learn on."""

from dataclasses import dataclass, field

import numpy as np

from kbook import _checks as check
from kbook._checks import Array, Seed
from kbook._records import Record
from kbook.kernels import Gaussian, Kernel, Polynomial, squared_distances


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem(Record):
    """Training and test points with labels ±1, and base kernels that were fixed without them.

    Every base kernel has ``K(x, x) = 1``, so their convex combinations are bounded by ``B = 1``.

    Attributes
    ----------
    X, y
        The training points, a row each, and their labels.
    X_test, y_test
        Further points from the same distribution.
    kernels, names
        The base kernels, and a name for each.
    """

    X: Array
    y: Array
    X_test: Array
    y_test: Array
    kernels: tuple[Kernel, ...] = field(repr=False)
    names: tuple[str, ...]


def _draw_labels(n: int, n_test: int, seed: Seed) -> tuple[Array, int, np.random.Generator]:
    n = check.integer(n, "n", at_least=2, at_most=10**6)
    n_test = check.integer(n_test, "n_test", at_least=1, at_most=10**6)
    rng = np.random.default_rng(seed)
    return rng.choice([-1.0, 1.0], n + n_test), n, rng


def rings(n: int = 60, *, noise: float = 0.2, n_test: int = 500, seed: Seed = 0) -> Problem:
    """Two noisy rings in the plane, of radius 0.6 (label +1) and 1.5, and three base kernels.

    >>> rings(40).X.shape
    (40, 2)
    """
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
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer()
    aside, train, test = np.split(np.random.default_rng(seed).permutation(569), [56, 455])
    X = (data.data - data.data[aside].mean(axis=0)) / data.data[aside].std(axis=0)
    y = 1.0 - 2.0 * data.target
    kernels = []
    for j in range(10):
        columns = [j, j + 10, j + 20]
        distances = squared_distances(X[aside][:, columns])[np.triu_indices(len(aside), 1)]
        kernels.append(Gaussian(1 / float(np.median(distances)), columns=tuple(columns)))
    return Problem(
        X=X[train],
        y=y[train],
        X_test=X[test],
        y_test=y[test],
        kernels=tuple(kernels),
        names=tuple(str(name).removeprefix("mean ") for name in data.feature_names[:10]),
    )
