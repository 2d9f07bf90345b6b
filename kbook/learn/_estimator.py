"""The learners as one scikit-learn classifier."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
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

from kbook import checks as check, families
from kbook.checks import Array
from kbook.kernels import Combination, Gaussian, Kernel, KernelLike, Polynomial, as_kernels
from kbook.learn._convex import convex, sample_weights
from kbook.learn._descent import progress
from kbook.learn._gaussian import check_units
from kbook.learn._linear import check_size, linear
from kbook.learn._rows import blocks, moments, new_rows, read_labels, training_rows
from kbook.learn._search import learn_member

#: The n by n matrices that a solver needs beside the Gram matrices.
WORKSPACE = 6
#: The default Gaussians on all columns: the mean of their exponent over pairs of rows.
WIDTHS = {"wide": 0.25, "medium": 1.0, "narrow": 4.0}
#: Up to this many columns, each also gets a Gaussian of its own.
OWN_KERNELS = 30
#: The best of many columns looks good by chance. So such a Gaussian gets a factor that leaves it a
#: variance of about 3/4, where the others have 1; and less, below this many rows for each column.
OWN_FACTOR, ROWS_A_COLUMN = 1.75, 4
#: A kernel's variance is measured on at most this many rows, and taken to be at least this.
ROWS, LEAST_VARIANCE = 256, 0.01


@dataclass(eq=False, repr=False)
class KernelLearner(ClassifierMixin, BaseEstimator):
    """A support vector classifier that learns its kernel from a family.

    A missing cell is filled with its column's mean over the training rows, which also fix the
    scaling. With more than two classes, each learns a kernel of its own against the rest. Because
    the scaling depends on the sample, the book's bounds do not apply as they stand: see `certify`.

    X may be an array, a frame or a ``Table``. After a frame or a table the learner keeps their
    ``encoding_``, and so predicts on a frame or a file of raw rows, matching the columns by name.
    Row numbers for `kbook.kernels.Precomputed` are left as they are.

    Parameters
    ----------
    family : `kbook.families.Family`, one kernel, or a string
        ``"convex"`` and ``"linear"`` combine ``kernels`` by `convex` and `linear`, and
        ``"uniform"`` is their mean. ``"scale"``, ``"diagonal"``, ``"full"`` and ``"rank"``
        are the shapes of `gaussian`. The paper's families go to the same solvers, and any other to
        `search`. Those two find a local optimum.
    kernels : sequence or dict of kernels or functions, optional
        The base kernels of a combination given as a string; a dict names them. By default: a
        linear kernel, three Gaussians on all columns and, for 2 to 30 columns, one Gaussian on
        each. They are multiplied to a like variance in feature space, except in a plain mean on up
        to 30 columns. The strings of Gaussians ignore this.
    C : float
        The price of the loss, as in scikit-learn's ``SVC``.
    gamma : float, optional
        The paper's fixed *margin*, not the bandwidth of ``SVC``. If given, it replaces ``C``.
    bias : bool
        Whether to learn an intercept.
    rank, restarts, max_steps, n_jobs
        As in `gaussian` and `search`. Only the string ``"rank"`` uses ``rank``.
    standardise : bool
        Whether to give each column mean 0 and variance 1 before any kernel sees it. Pass False
        for a family whose parameters are in your own units, as a frequency is.
    class_weight : dict or "balanced", optional
        Factors on the losses of each class.
    memory_limit : float
        In GB. A problem that would need more is refused before any Gram matrix is made.
        The default leaves room for Python and Jupyter in a session of 2 GB, such as Binder's.
    progress : float or None
        Seconds between reports to standard error. A shorter fit is silent, as is any with None.
    random_state : int, RandomState or None
        For the random starts of `gaussian` and `search`.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    kernels_ : list of `kbook.kernels.Kernel`
        The learned kernels: one for two classes, and otherwise one a class.
    fits_ : list
        The solver's result for each of them. That of `search` holds the member's ``parameters``.
    weights_ : ndarray of shape (len(kernels_), k)
        For a combination, the weights of the base kernels.
    kernel_names_ : list of str
        For a combination, the names of the base kernels.
    mean_, scale_ : ndarray of shape (columns,)
        What fills each column (NaN for row numbers), and what it is divided by.
    X_fit_ : ndarray
        The distinct training rows, as the kernels see them.

    Examples
    --------
    >>> X = [[0.0, 1.0], [0.2, np.nan], [1.0, 0.9], [1.2, 1.1]]
    >>> model = KernelLearner().fit(X, ["low", "low", "high", "high"])
    >>> model.predict([[0.1, 1.0], [1.1, np.nan]]).tolist()
    ['low', 'high']
    >>> model.score([[0.1, 1.0], [1.1, 1.0]], ["low", "low"])
    0.5
    """

    family: "str | families.Family | KernelLike" = "convex"
    _: KW_ONLY
    kernels: Sequence[KernelLike] | dict[str, KernelLike] | None = None
    C: float = 1.0
    gamma: float | None = None
    bias: bool = True
    rank: int = 1
    restarts: int = 0
    max_steps: int = 200
    standardise: bool = True
    class_weight: dict[Any, float] | str | None = None
    memory_limit: float = 1.5
    progress: float | None = 5.0
    n_jobs: int | None = None
    random_state: Any = 0

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        unlabelled: ArrayLike | None = None,
    ) -> Self:
        """Learn the kernel and the predictor.

        A ``sample_weight`` of 2 acts as a repeated row. A linear family also keeps its kernel
        positive semidefinite on the rows of ``unlabelled``; the others have no need to.
        """
        for name in ("fits_", "weights_", "kernel_names_"):  # nothing stale outlives a refit
            self.__dict__.pop(name, None)
        X, y, self.encoding_ = training_rows(X, y)
        rows, labels = self._validate(X, y=None if y is None else read_labels(y))
        check_classification_targets(labels)
        rows, index, weight = self._distinct(rows, labels, sample_weights(sample_weight, len(rows)))
        family = self._family(rows, weight)

        factors = compute_class_weight(
            self.class_weight, classes=self.classes_, y=self.classes_[index], sample_weight=weight
        )
        form: dict[str, Any] = {"C": self.C} if self.gamma is None else {"gamma": self.gamma}
        form |= {"bias": self.bias, "sample_weight": weight * factors[index]}
        report = progress("KernelLearner", self.progress)
        if combines := type(family) in (families.Convex, families.Linear):
            solve = self._combining(family, unlabelled, report)
        else:
            solve = self._walking(family, report)
        fits = []
        for c in range(len(self.classes_)) if len(self.classes_) > 2 else [1]:
            report(f"solving for the class {self.classes_[c]}")
            fits.append(solve(np.where(index == c, 1.0, -1.0), **form))

        if combines:
            k = len(family.base)
            weights = [fit.weights if len(fit.weights) == k else np.full(k, 1 / k) for fit in fits]
            self.weights_, self.kernel_names_ = np.array(weights), list(map(str, family.base))
            self.kernels_: list[Kernel] = [Combination(tuple(family.base), w) for w in weights]
        else:
            self.kernels_ = [fit.kernel for fit in fits]
            if not all(fit.converged for fit in fits):
                message = f"the kernel was still improving after max_steps = {self.max_steps} steps"
                warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.fits_ = fits
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The predictor's values, positive for ``classes_[1]``; or a column for each class."""
        check_is_fitted(self, "fits_")
        Z = self._new(X)
        values = np.empty((len(Z), len(self.fits_)))
        for column, kernel, fit in zip(values.T, self.kernels_, self.fits_, strict=True):
            for rows in blocks(len(Z)):
                column[rows] = kernel(Z[rows], self.X_fit_) @ fit.coef + fit.intercept
        return values[:, 0] if len(self.fits_) == 1 else values

    def predict(self, X: ArrayLike) -> Any:
        """The label of each row."""
        values = self.decision_function(X)
        return self.classes_[values.argmax(axis=1) if values.ndim == 2 else 1 * (values > 0)]

    def score(
        self, X: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """The accuracy. A ``Table``, a file or a frame may bring its own labels."""
        check_is_fitted(self, "fits_")
        if y is None:
            X, y = new_rows(X, self.encoding_, labelled=True)
            if y is None:
                raise ValueError("X has no labels, so y is needed")
        return float(super().score(X, read_labels(y), sample_weight))

    def _validate(self, X: Any, **options: Any) -> Any:
        X = check.reals(X) if np.ma.isMaskedArray(X) else X  # a masked cell is a missing one
        return validate_data(self, X, dtype=float, ensure_all_finite="allow-nan", **options)

    def _distinct(self, X: Array, y: Any, weight: Array) -> tuple[Any, Any, Any]:
        """Each example of positive weight once, with its class's index and its total weight."""
        X, y, weight = X[weight > 0], y[weight > 0], weight[weight > 0]
        self.classes_, index = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(f"y holds one class only ({self.classes_[0]}); two are needed")
        keys = np.c_[np.nan_to_num(X, nan=np.inf), index]
        _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        return X[first], index[first], np.bincount(group.ravel(), weight)

    def _family(self, X: Array, weight: Array) -> Any:
        """Fix the scaling, and return the family, with its columns by position."""
        family, names = self.family, self.encoding_.names if self.encoding_ else None
        defaults = self.kernels is None and family in ("convex", "linear", "uniform")
        if isinstance(family, str):
            name = check.choice(family, "family", tuple(families.NAMES))
            base = as_kernels([Gaussian()] if self.kernels is None else self.kernels)
            family = families.named(name, base=base, l=X.shape[1], rank=self.rank)
        elif self.kernels is not None:
            raise ValueError("kernels goes with a string as family; a Family has its own")
        family = families.as_family(family).located(names)

        self.mean_, spread = moments(X, weight)
        numbers = [j for j in family.row_columns if j < len(spread)]
        self.mean_[numbers], spread[numbers] = np.nan, 0  # so neither filled nor scaled
        self.scale_ = np.where((spread > 0) & self.standardise, spread, 1.0)
        self.X_fit_ = self._scaled(X)
        if not defaults:
            return family
        check_units(self.X_fit_)
        variances = (spread / self.scale_) ** 2
        chosen = default_kernels(self.X_fit_, weight, variances, names, name != "uniform")
        return families.named(name, base=chosen)

    def _scaled(self, X: Array) -> Array:
        filled = np.where(np.isnan(X), self.mean_, X)
        return (filled - np.nan_to_num(self.mean_)) / self.scale_ if self.standardise else filled

    def _new(self, X: Any) -> Array:
        """Rows other than the training rows, as the kernels see them."""
        rows, _ = new_rows(X, self.encoding_)
        with warnings.catch_warnings():
            if self.encoding_:  # The names were matched already.
                warnings.filterwarnings("ignore", "X .* feature names")
            return self._scaled(self._validate(rows, reset=False))

    def _check_memory(self, matrices: int, n: int) -> None:
        limit, size = check.number(self.memory_limit, "memory_limit", above=0), 8e-9 * matrices
        if size * n**2 > limit:
            raise ValueError(
                f"{matrices} matrices of {n:,} by {n:,} would need {size * n**2:.3g} GB, and "
                f"memory_limit is {limit:g} GB. Train on at most {int((limit / size) ** 0.5):,} "
                "rows, use fewer kernels or family='diagonal', or raise memory_limit"
            )

    def _combining(self, family: Any, unlabelled: Any, report: Any) -> Callable[..., Any]:
        """The solver for a combination, on Gram matrices that all the classes share."""
        X, k, signed = self.X_fit_, len(family.base), isinstance(family, families.Linear)
        if signed:
            X = X if unlabelled is None else np.r_[X, self._new(unlabelled)]
            check_size(k, len(X))
        stored = 1 if self.family == "uniform" else k
        self._check_memory(stored + WORKSPACE, len(X))
        grams = np.zeros((stored, len(X), len(X)))
        for j, kernel in enumerate(family.base):
            report(f"Gram matrix {j + 1} of {k}")
            grams[j % stored] += kernel.gram(X, kernel.name or f"kernels[{j}]") * (stored / k)
        if signed:
            return partial(linear, grams, unlabelled=len(X) - len(self.X_fit_))
        return partial(convex, grams, check_input=False)

    def _walking(self, family: families.Family, report: Any) -> Callable[..., Any]:
        """The solver for any other family, which descends to a local optimum."""
        at_once = min(effective_n_jobs(self.n_jobs), 1 + self.restarts)
        self._check_memory((1 + WORKSPACE) * at_once, len(self.X_fit_))
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        if self.standardise and not family.shape:
            try:
                family.check(self.X_fit_, seed=seed)
            except ValueError as error:
                advice = "It saw standardised columns; for your units, pass standardise=False"
                raise ValueError(f"{error}. {advice}") from None

        def tell(fit: Any) -> None:
            report(f"step {fit.steps}, objective {fit.objective:.5g}")

        effort = {name: getattr(self, name) for name in ("restarts", "max_steps", "n_jobs")}
        return partial(learn_member, family, self.X_fit_, seed=seed, callback=tell, **effort)


def default_kernels(
    X: Array, weight: Array, variances: Array, names: Sequence[str] | None, compete: bool
) -> list[Kernel]:
    """A linear kernel and Gaussians, with variance 1 in feature space if they are to ``compete``.

    Otherwise the narrowest has most variance, and wins by memorising. On many columns all values of
    the others are nearly equal, and they need that factor even in a plain mean.
    """
    total, l = float(variances.sum()) or 1.0, len(variances)
    base: list[Kernel] = [Polynomial(1, total, normalised=True, name="linear")]
    base += [Gaussian(a / total / 2, name=f"{name} Gaussian") for name, a in WIDTHS.items()]
    for j in np.flatnonzero(variances).tolist() if 1 < l <= OWN_KERNELS else ():
        name = f"Gaussian on {names[j] if names else f'x{j}'}"
        base.append(Gaussian(0.5 / variances[j], columns=[j], name=name))
    if not compete and l <= OWN_KERNELS:
        return base
    rows = slice(None, None, 1 + len(X) // ROWS)
    share = weight[rows] / weight[rows].sum()

    def factor(kernel: Kernel) -> float:
        if kernel.columns:
            return OWN_FACTOR * min(1, len(X) / l / ROWS_A_COLUMN)
        return 1 / max(1 - float(kernel(X[rows]) @ share @ share), LEAST_VARIANCE)

    return [(factor(kernel) * kernel).replace(name=kernel.name) for kernel in base]
