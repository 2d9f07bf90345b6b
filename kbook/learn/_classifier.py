"""The classifiers that `certify` returns, and how they read a row."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kbook import checks as check
from kbook._records import Record
from kbook.checks import Array
from kbook.datasets import Encoding
from kbook.kernels import Combination
from kbook.learn._rows import new_rows

#: Kernels are evaluated on this many rows at a time.
BLOCK = 512


def blocks(n: int) -> list[slice]:
    return [slice(start, start + BLOCK) for start in range(0, n, BLOCK)]


def cells(X: Any) -> Array:
    """Floats, a row an example, with NaN for a missing cell."""
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix; pass X.toarray()")
    try:
        if hasattr(X, "isna"):  # pandas has missing values of its own
            X = np.where(X.isna(), np.nan, X.to_numpy())
        X = check.reals(X)
    except (TypeError, ValueError) as error:
        advice = "kbook.datasets.load turns categories into numbers"
        raise ValueError(f"X must be a table of real numbers ({error}); {advice}") from None
    if np.isinf(X).any():
        where = np.argwhere(np.isinf(X))[0].tolist()
        raise ValueError(f"X holds infinity, first at index {where}; write NaN for a missing cell")
    return X.reshape(check.points(np.nan_to_num(X)).shape)


@dataclass(frozen=True, eq=False)
class Classifier(Record):
    """The sign of a function f of the rows. Where f is positive, it predicts ``classes_[1]``.

    The ``encoding_`` says how the table's columns became numbers, and is None after an array.
    """

    classes_: NDArray[Any]
    encoding_: Encoding | None = field(repr=False)
    n_features_in_: int = field(repr=False)
    _prepare: Callable[[Array], Array] = field(repr=False)

    def decision_function(self, X: ArrayLike) -> Array:
        """The value of f on each row of X: an array, or a table, frame or file of raw rows."""
        rows = cells(new_rows(X, self.encoding_)[0])
        if rows.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {rows.shape[1]} columns, but the classifier was fitted on "
                f"{self.n_features_in_}; for a single example pass [x]"
            )
        return self._values(self._prepare(rows))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """A label for each row of X. Every bound counts a tie, ``f(x) = 0``, as an error."""
        return self.classes_[(self.decision_function(X) > 0).astype(int)]

    def _values(self, Z: Array) -> Array:
        """The value of f on rows that are scaled and filled already."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelClassifier(Classifier):
    """The sign of ``f(x) = kernel(x, points) @ coef + intercept``, after x is scaled and filled.

    The ``points`` are the training rows, and the learned ``kernel`` has its ``base`` kernels and
    their ``weights``. The ridge fit has no ``intercept``, since its kernel holds a constant.
    """

    kernel: Combination = field(repr=False)
    points: Array
    coef: Array
    intercept: float = 0.0

    @property
    def weights(self) -> dict[str, float]:
        """Each base kernel's share of the learned ``K(x, x)``, by its name. They sum to 1."""
        parts = np.array(self.kernel.weights)
        for j in np.flatnonzero(parts):
            parts[j] *= self.kernel.base[j](self.points[:200]).trace()
        names = [str(kernel) for kernel in self.kernel.base]
        times = Counter(names)
        unique = (name if times[name] == 1 else f"{name} [{j}]" for j, name in enumerate(names))
        return dict(zip(unique, (parts / (parts.sum() or 1)).tolist(), strict=True))

    def _values(self, Z: Array) -> Array:
        values, used = np.full(len(Z), self.intercept), np.flatnonzero(self.coef)
        for rows in blocks(len(Z)) if len(used) else ():
            values[rows] += self.kernel(Z[rows], self.points[used]) @ self.coef[used]
        return values
