"""The learners as one scikit-learn classifier."""

import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from kbook import _checks as check
from kbook import families
from kbook._checks import Array
from kbook.kernels import Gaussian, Kernel, Polynomial
from kbook.learn._convex import convex
from kbook.learn._gaussian import SHAPES, gaussian
from kbook.learn._linear import check_size, linear

FAMILIES = ("convex", "linear", "uniform", *SHAPES)
#: The default Gaussians on all columns: the mean of their exponent over pairs of rows.
WIDTHS = {"wide": 0.25, "medium": 1.0, "narrow": 4.0}
#: Up to this many columns, each also gets a Gaussian of its own.
OWN_KERNELS = 30
#: The n by n matrices that a solver needs beside the Gram matrices.
WORKSPACE = 6
#: Rows classified at once.
BATCH = 512


class KernelLearner(ClassifierMixin, BaseEstimator):
    """A support vector classifier that learns its kernel from one of the paper's families.

    A missing cell is filled with its column's mean over the training rows, which also fix the
    scaling. With more than two classes, each learns a kernel of its own against the rest. Because
    the scaling depends on the sample, the book's bounds do not apply as they stand: see `certify`.

    Parameters
    ----------
    family : {"convex", "linear", "uniform", "scale", "diagonal", "full", "rank"}
        A combination of ``kernels`` by `convex` or `linear`; their plain mean, as a baseline; or a
        shape of `gaussian`, whose result is a local optimum.
    kernels : sequence of `kbook.kernels.Kernel`, optional
        The base kernels of a combination. They see the filled and standardised columns. By
        default: a normalised linear kernel, three Gaussians on all columns and, for 2 to 30
        columns, one Gaussian on each. The Gaussian families ignore this.
    C : float
        The price of the loss, as in scikit-learn's ``SVC``.
    gamma : float, optional
        The paper's fixed *margin*, not the bandwidth of ``SVC``. If given, it replaces ``C``.
    bias : bool
        Whether to learn an intercept.
    rank, restarts, max_steps, n_jobs
        As in `gaussian`. Only the family ``"rank"`` uses ``rank``.
    standardise : bool
        Whether to give each column mean 0 and variance 1.
    class_weight : dict or "balanced", optional
        Factors on the losses of each class.
    memory_limit : float
        In GB. A problem that would need more is refused before any Gram matrix is made.
    progress : float or None
        Seconds between reports to standard error. A shorter fit is silent, as is any with None.
    random_state : int, RandomState or None
        For the random starts of `gaussian`.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    kernels_ : list of `kbook.kernels.Kernel`
        The learned kernels: one for two classes, and otherwise one a class.
    fits_ : list
        The learner's result for each of them.
    weights_ : ndarray of shape (len(kernels_), k)
        For a combination, the weights of the base kernels.
    kernel_names_ : list of str
        For a combination, the names of the base kernels.
    mean_, scale_ : ndarray of shape (columns,)
        What fills each column, and what it is divided by.
    X_fit_ : ndarray
        The distinct training rows, as the kernels see them.

    Examples
    --------
    >>> X = [[0.0, 1.0], [0.2, np.nan], [1.0, 0.9], [1.2, 1.1]]
    >>> model = KernelLearner().fit(X, ["low", "low", "high", "high"])
    >>> model.predict([[0.1, 1.0], [1.1, np.nan]]).tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        family: str = "convex",
        *,
        kernels: Sequence[Kernel] | None = None,
        C: float = 1.0,
        gamma: float | None = None,
        bias: bool = True,
        rank: int = 1,
        restarts: int = 0,
        max_steps: int = 200,
        standardise: bool = True,
        class_weight: dict[Any, float] | str | None = None,
        memory_limit: float = 2.0,
        progress: float | None = 5.0,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.family = family
        self.kernels = kernels
        self.C = C
        self.gamma = gamma
        self.bias = bias
        self.rank = rank
        self.restarts = restarts
        self.max_steps = max_steps
        self.standardise = standardise
        self.class_weight = class_weight
        self.memory_limit = memory_limit
        self.progress = progress
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        unlabelled: ArrayLike | None = None,
    ) -> Self:
        """Learn the kernel and the predictor.

        A ``sample_weight`` of 2 acts as a repeated row. The family ``"linear"`` also keeps its
        kernel positive semidefinite on the rows of ``unlabelled``; the others have no need to.
        """
        for name in ("fits_", "weights_", "kernel_names_"):  # nothing stale outlives a refit
            self.__dict__.pop(name, None)
        if self.family not in FAMILIES:
            raise ValueError(f"family must be one of {FAMILIES}, not {self.family!r}")
        if self.progress is not None:
            check.number(self.progress, "progress", above=0, at_most=1e6)
        if y is not None and hasattr(y, "isna") and y.isna().to_numpy().any():
            raise ValueError("y has missing labels (NaN); drop those rows")
        rows, labels = self._validate(X, y=y)
        check_classification_targets(labels)
        rows, index, weight = self._distinct(rows, labels, sample_weight)

        known = np.where(np.isnan(rows), 0, weight[:, None])
        shares = known / np.where(known.any(axis=0), known.sum(axis=0), 1)
        self.mean_ = (shares * np.nan_to_num(rows)).sum(axis=0)
        spread = np.sqrt((shares * np.nan_to_num(rows - self.mean_) ** 2).sum(axis=0))
        spread[spread <= 1e-12 * np.abs(self.mean_)] = 0  # constant, but for rounding
        self.scale_ = np.where((spread > 0) & self.standardise, spread, 1.0)
        self.X_fit_ = self._scaled(rows)

        factors = compute_class_weight(
            self.class_weight, classes=self.classes_, y=self.classes_[index], sample_weight=weight
        )
        form = {
            "gamma": self.gamma,
            "C": self.C if self.gamma is None else None,
            "bias": self.bias,
            "sample_weight": weight * factors[index],
        }
        positive = range(len(self.classes_)) if len(self.classes_) > 2 else [1]
        targets = [np.where(index == c, 1.0, -1.0) for c in positive]
        with _progress(self.progress) as report:
            if self.family in SHAPES:
                self._learn_gaussians(targets, form, report)
            else:
                base = self._base_kernels((spread / self.scale_) ** 2)
                self._learn_combinations(base, unlabelled, targets, form, report)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The predictor's values, positive for ``classes_[1]``; or a column for each class."""
        check_is_fitted(self, "fits_")
        rows = self._scaled(self._validate(X, reset=False))
        values = np.empty((len(rows), len(self.fits_)))
        for column, kernel, fit in zip(values.T, self.kernels_, self.fits_, strict=True):
            for i in range(0, len(rows), BATCH):
                column[i : i + BATCH] = kernel(rows[i : i + BATCH], self.X_fit_) @ fit.coef
            column += fit.intercept
        return values[:, 0] if len(self.fits_) == 1 else values

    def predict(self, X: ArrayLike) -> Any:
        """The label of each row."""
        values = self.decision_function(X)
        return self.classes_[values.argmax(axis=1) if values.ndim == 2 else 1 * (values > 0)]

    def _validate(self, X: Any, **options: Any) -> Any:
        for name, column in X.items() if hasattr(X, "iloc") and X.ndim == 2 else ():
            try:
                column.dropna().astype(float)
            except (TypeError, ValueError):
                raise ValueError(
                    f"column {name!r} does not hold numbers. Drop it, encode it with "
                    "OneHotEncoder in a Pipeline, or read the table with kbook.datasets.load"
                ) from None
        return validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", **options)

    def _distinct(self, X: Array, y: Any, sample_weight: ArrayLike | None) -> tuple[Any, Any, Any]:
        """Each example of positive weight once, with its class's index and its total weight."""
        weight = np.ones(len(X))
        if sample_weight is not None:
            weight = check.vector(np.asarray(sample_weight), "sample_weight", len(X))
            if weight.min() < 0 or not weight.any():
                raise ValueError("sample_weight must not be negative, nor all zero")
        kept = weight > 0
        self.classes_, index = np.unique(y[kept], return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(f"y holds one class only ({self.classes_[0]}); two are needed")
        keys = np.c_[np.nan_to_num(X[kept], nan=np.inf), index]
        _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        return X[kept][first], index[first], np.bincount(group.ravel(), weight[kept])

    def _scaled(self, X: Array) -> Array:
        filled = np.where(np.isnan(X), self.mean_, X)
        return (filled - self.mean_) / self.scale_ if self.standardise else filled

    def _base_kernels(self, variances: Array) -> list[Kernel]:
        if self.kernels is not None:
            base = list(families.Convex(self.kernels).base)
            self.kernel_names_ = [repr(kernel) for kernel in base]
            return base
        total = float(variances.sum()) or 1.0
        named: list[tuple[str, Kernel]] = [("linear", Polynomial(1, total, normalised=True))]
        named += [(f"{name} Gaussian", Gaussian(a / total / 2)) for name, a in WIDTHS.items()]
        if 1 < len(variances) <= OWN_KERNELS:
            for j in np.flatnonzero(variances).tolist():
                name = self.feature_names_in_[j] if hasattr(self, "feature_names_in_") else f"x{j}"
                named.append((f"Gaussian on {name}", Gaussian(0.5 / variances[j], columns=[j])))
        self.kernel_names_ = [name for name, _ in named]
        return [kernel for _, kernel in named]

    def _check_memory(self, matrices: int, n: int) -> None:
        limit = check.number(self.memory_limit, "memory_limit", above=0)
        size = 8e-9 * matrices
        if size * n**2 > limit:
            raise ValueError(
                f"{matrices} matrices of {n:,} by {n:,} would need {size * n**2:.3g} GB, and "
                f"memory_limit is {limit:g} GB. Train on at most {int((limit / size) ** 0.5):,} "
                "rows, use fewer kernels or family='diagonal', or raise memory_limit"
            )

    def _learn_combinations(
        self, base: list[Kernel], unlabelled: Any, targets: list[Array], form: Any, report: Any
    ) -> None:
        X, k = self.X_fit_, len(base)
        if self.family == "linear":
            if unlabelled is not None:
                X = np.r_[X, self._scaled(self._validate(unlabelled, reset=False))]
            check_size(k, len(X))
        stored = 1 if self.family == "uniform" else k
        self._check_memory(stored + WORKSPACE, len(X))
        grams = np.zeros((stored, len(X), len(X)))
        for j, kernel in enumerate(base):
            report(f"Gram matrix {j + 1} of {k}")
            K = kernel(X) if self.kernels is None else check.gram(kernel(X), f"kernels[{j}]")
            grams[j % stored] += K * (stored / k)

        fits: list[Any] = []
        for i, y in enumerate(targets):
            report(f"solving problem {i + 1} of {len(targets)}")
            if self.family == "linear":
                fits.append(linear(grams, y, unlabelled=len(X) - len(y), **form))
            else:
                fits.append(convex(grams, y, check_input=False, **form))
        self.weights_ = np.array([fit.weights for fit in fits]) * np.full(k, stored / k)
        self.kernels_: list[Kernel] = list(map(families.Linear(base)._combine, self.weights_))
        self.fits_ = fits

    def _learn_gaussians(self, targets: list[Array], form: Any, report: Any) -> None:
        at_once = min(effective_n_jobs(self.n_jobs), 1 + check.integer(self.restarts, "restarts"))
        self._check_memory((1 + WORKSPACE) * at_once, len(self.X_fit_))
        form |= {name: getattr(self, name) for name in ("restarts", "max_steps", "n_jobs")}
        form |= {"shape": self.family, "rank": self.rank if self.family == "rank" else None}
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        fits = []
        for i, y in enumerate(targets):
            report(where := f"solving problem {i + 1} of {len(targets)}")

            def tell(fit: Any, where: str = where) -> None:
                report(f"{where}, step {fit.steps}, objective {fit.objective:.5g}")

            fits.append(gaussian(self.X_fit_, y, seed=seed, callback=tell, **form))
        if not all(fit.converged for fit in fits):
            message = f"the kernel was still improving after max_steps = {self.max_steps} steps"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self.kernels_, self.fits_ = [fit.kernel for fit in fits], fits


@contextmanager
def _progress(pause: float | None) -> Iterator[Callable[[str], None]]:
    """Print the latest message every ``pause`` seconds: by a thread, as one solve can be long."""
    latest, done, start = deque(["starting"], maxlen=1), threading.Event(), time.monotonic()

    def watch() -> None:
        while not done.wait(pause):
            seconds = time.monotonic() - start
            print(f"KernelLearner, {seconds:.0f} s: {latest[0]}", file=sys.stderr, flush=True)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield latest.append
    finally:
        done.set()
        watcher.join()
