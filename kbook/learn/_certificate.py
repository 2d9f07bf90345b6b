"""What `certify` returns: a classifier, and the bounds on its error."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Decimal
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kbook._records import Record, pretty
from kbook.checks import Array
from kbook.datasets import Encoding
from kbook.kernels import Combination
from kbook.learn._rows import blocks, cells, new_rows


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


def rounded_up(bound: float) -> str:
    digits = Decimal("0.001" if bound < 1 else "0.1")
    return str(Decimal(str(bound)).quantize(digits, ROUND_CEILING))


@dataclass(frozen=True, eq=False)
class Row(Record):
    """One ``bound`` on a true error, not clipped at 1, or ``None`` if it does not apply.

    It counts ``n`` rows and fails with probability ``delta``. The ``reason`` says why its
    ``hypotheses`` do or do not hold here, and the ``terms`` are the numbers that went into it.
    """

    name: str
    bound: float | None
    n: int
    delta: float
    hypotheses: str
    reason: str
    terms: Mapping[str, float] = field(default_factory=dict, repr=False)

    def _cells(self) -> tuple[str, str, str, str]:
        value = "does not apply"
        if self.bound is not None:
            value = rounded_up(self.bound) + (" (vacuous)" if self.bound >= 1 else "")
        return self.name, value, str(self.n), pretty(self.delta, 3)


class Rows(dict[str, Row]):
    """The rows by name. It shows as a table in a notebook, and prints as one."""

    HEAD = ("bound", "error at most", "rows", "δ")

    def __repr__(self) -> str:
        line = "{:<26}{:<18}{:<6}{}".format
        lines = [line(*self.HEAD)]
        for row in self.values():
            lines += [line(*row._cells()), f"    Needs {row.hypotheses}.", f"    {row.reason}"]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        left = 'style="text-align:left"'
        html = ["<tr>", *(f'<th scope="col" {left}>{name}</th>' for name in self.HEAD), "</tr>"]
        for row in self.values():
            name, *cells = map(escape, row._cells())
            why = escape(f"Needs {row.hypotheses}. {row.reason}")
            html += [f'<tr><th scope="row" {left}>{name}</th>']
            html += [*(f"<td {left}>{cell}</td>" for cell in cells), "</tr>"]
            html += [f'<tr><td colspan="4" {left}><small>{why}</small></td></tr>']
        return f'<table class="kbook-record">{"".join(html)}</table>'


@dataclass(frozen=True, eq=False, kw_only=True)
class Certificate(Record):
    """A classifier, and a bound on its true error.

    Attributes
    ----------
    classifier
        Learned from all the rows. It has ``predict``, ``decision_function``, ``classes_``,
        ``kernel`` and ``weights``; or, for the last two, scikit-learn's fitted ``estimator``.
    bound : float
        The true error of ``classifier`` exceeds this with probability at most ``delta``. It is the
        least of the table's bounds on that classifier, which share ``delta``, and at most 1.
    delta : float
        The probability of failure, over the sample and the split.
    seed : int
        The seed of the split. Pass it to `certify`, with the same rows, to repeat the run.
    table : mapping
        Each bound by name, with its ``bound`` (``None`` if it does not apply), ``n``, ``delta``,
        ``hypotheses``, ``reason`` and ``terms``.
    held_out
        Another classifier, fitted to ``prior_rows`` alone. The table's row ``"Held-out"`` bounds
        this one, at a ``delta`` of its own.
    prior_rows : ndarray
        The positions of the rows that were set aside, to fix the scaling and the base kernels,
        and for PAC-Bayes the weights and the prior.
    picks : ndarray or None
        With ``method="picks"``, the positions of the picked rows, in the order of picking.
    notes : tuple of str
        What else a reader of the bound should know.
    """

    classifier: Any = field(repr=False)
    bound: float
    delta: float
    seed: int
    table: Rows = field(repr=False)
    held_out: Any = field(repr=False)
    prior_rows: NDArray[np.intp] = field(repr=False)
    picks: NDArray[np.intp] | None = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)

    def _rows(self) -> Iterable[tuple[str, str]]:
        *own, held_out = self.table.values()
        yield "error at most", rounded_up(self.bound)
        if self.picks is None:
            least = (row.name for row in own if row.bound == self.bound)
            yield "by", next(least, "nothing: every bound is vacuous")
        else:
            k = len(self.picks)
            yield "by", f"{k:,} pick{'' if k == 1 else 's'} among {held_out.n:,} rows"
        yield "δ", pretty(self.delta)
        yield "seed", str(self.seed)
        yield "assuming", "independent rows, from the distribution of future ones"
        part = "half" if self.picks is None else "a third"
        whose = f"for another classifier, fitted to {part} of the rows"
        yield "held-out bound", f"{rounded_up(held_out.bound or 1)}, {whose}"
        if self.picks is None:
            yield "see also", 'the default, method="picks", for an SVM and usually a smaller bound'
        elif len(weights := Counter(getattr(self.classifier, "weights", {}))) > 1:
            top = (f"{name}: {share:.2f}" for name, share in weights.most_common(3) if share)
            yield "top weights", "; ".join(top)
        yield from (("note", note) for note in self.notes)
