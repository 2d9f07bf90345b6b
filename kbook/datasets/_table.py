"""The records: a table with the encoding that made its numbers, and a problem of the book."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from numpy.typing import NDArray

from kbook._records import Record
from kbook.checks import Array
from kbook.kernels import Kernel


@dataclass(frozen=True)
class Coding:
    """How one column of a file becomes numbers."""

    name: str
    kind: str = "numbers"  # or "dates" or "categories"; a label may be "ignored"
    levels: tuple[str, ...] = ()
    unit: str = ""
    style: str = field(default="", compare=False)  # the decimal mark, or the order of dates

    @property
    def names(self) -> list[str]:
        """Its columns of X. Of two categories, only the second has one."""
        shown = self.levels[1:] if len(self.levels) == 2 else self.levels
        return [f"{self.name}={level}" for level in shown] or [self.name]


@dataclass(frozen=True)
class Encoding:
    """All that is needed to read further rows as the first were read. It holds no row."""

    columns: tuple[str, ...]  # all that the file had
    features: tuple[Coding, ...]
    label: Coding | None = None
    habits: Mapping[str, Any] = field(default_factory=dict)  # the options that carry over

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for coding in self.features for name in coding.names)


@dataclass(frozen=True, eq=False, kw_only=True)
class Table(Record):
    """What :func:`load` read. ``table[rows]`` is a table too, so scikit-learn can split it.

    Attributes
    ----------
    X : ndarray of shape (n, l)
        Floats, a row an example, with NaN for a missing cell.
    y : ndarray of shape (n,), or None
        The labels as in the file: integers, floats or strings. None for new rows without labels.
    names : tuple of str
        One for each column of ``X``. A category's is like ``"colour=red"``.
    label : str
        The name of the column that became ``y``.
    notes : tuple of str
        What was skipped, left out and converted.
    """

    X: Array
    y: NDArray[Any] | None
    names: tuple[str, ...]
    label: str
    notes: tuple[str, ...]
    _encoding: Encoding | None = field(default=None, repr=False)

    @property
    def encoding(self) -> Encoding:
        """What a model that is fitted to the table keeps, to read raw rows by."""
        if self._encoding and self._encoding.names == self.names:
            return self._encoding
        words = self.y is not None and self.y.dtype.kind in "UO"
        label = Coding(self.label, "categories" if words else "numbers")
        return Encoding((*self.names, self.label), tuple(map(Coding, self.names)), label)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.X.shape

    def __getitem__(self, rows: Any) -> Self:
        if self.X[rows].shape[1:] != self.X.shape[1:]:
            raise TypeError("a Table takes a slice, a list or a mask of rows; index its X instead")
        return replace(self, X=self.X[rows], y=None if self.y is None else self.y[rows])

    def _rows(self) -> Iterable[tuple[str, str]]:
        yield "X", f"{self.X.shape[0]} examples, {self.X.shape[1]} features"
        yield "y", "none" if self.y is None else self.label
        yield from (("" if i else "notes", note) for i, note in enumerate(self.notes))


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem(Record):
    """Training and test points as rows, with labels ±1, and base ``kernels`` with their ``names``.

    The kernels were fixed without these points. Each has ``K(x, x) = 1``, so their convex
    combinations are bounded by ``B = 1``.
    """

    X: Array
    y: Array
    X_test: Array
    y_test: Array
    kernels: tuple[Kernel, ...] = field(repr=False)
    names: tuple[str, ...]
