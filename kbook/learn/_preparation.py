"""What `certify` fixes before it counts a row: the scaling, the filling and the base kernels."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from kbook import checks as check
from kbook.checks import Array
from kbook.families import Family
from kbook.kernels import Custom, Gaussian, Kernel, Sigmoid
from kbook.learn._rows import blocks, moments
from kbook.learn._search import learn_member

MAX_KERNELS = 2000
#: Widths, in mean squared distances: of the Gaussians on all columns, and of those on one.
WIDTHS, COLUMN_WIDTH = (0.5, 2.0, 8.0), 4.0
#: How many columns get a Gaussian of their own, and the size to which standardised cells are cut.
COLUMNS, CLIP = 16, 3.0
#: The price of the loss while a family's member is learned. A higher one overfits the third.
MEMBER_C = 1.0
#: A kernel's value may move by this share of its largest when other rows join the call.
DRIFT = 1e-3


def columns_read(kernels: list[Kernel], l: int) -> set[int]:
    """The columns that a classifier with these base kernels may read."""
    parts: list[Any] = [atom.columns for kernel in kernels for atom in kernel.atoms()]
    if not parts or any(columns is None for columns in parts):
        return set(range(l))
    return set(range(l)) & {int(j) for columns in parts for j in np.ravel(columns)}


def preparation(
    X: Array, m: int, own: Any, numbers: set[int]
) -> tuple[Callable[[Array], Array], list[str]]:
    """What is done to a row before the learner sees it, and the notes that say so."""
    prepare, filling, notes = partial(_zero_filled, numbers), "0", []
    if own is None:
        mean, spread = moments(X[:m], np.ones(m))
        prepare = partial(_standardised, mean, np.where(spread > 0, spread, np.inf))
        filling = "the column means of the rows set aside"
        if unused := int((spread == 0).sum()):
            notes.append(f"Columns that do not vary in the rows set aside ({unused}) are ignored.")
    elif not isinstance(own, list | Family):
        return np.asarray, []
    if missing := int(np.isnan(X).sum()):
        notes.append(f"Missing cells ({missing:,}) were filled with {filling}.")
    return prepare, notes


def _standardised(mean: Array, spread: Array, X: Array) -> Array:
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.nan_to_num(np.clip((X - mean) / spread, -CLIP, CLIP)))


def _zero_filled(numbers: set[int], X: Array) -> Array:
    for j in numbers:
        if np.isnan(X[:, j : j + 1]).any():
            raise ValueError(f"X lacks a row number in column {j}, which Precomputed must read")
    return np.nan_to_num(X)


def base_kernels(
    own: Any, Z: Array, y: Array, names: Sequence[str] | None, seed: int
) -> list[Kernel]:
    """The base kernels, from the first rows, whose labels are y. An estimator needs none."""
    if own is None:
        return _gaussians(Z[: len(y)], y, names)
    if not isinstance(own, Family):
        return _checked(own, Z) if isinstance(own, list) else []
    if (y == y[0]).all():  # nothing can be learned, so take the central member
        size, parameter = own.chart(Z[: len(y)])
        return _checked([own.member(parameter(np.full(size, 0.5)))], Z)
    return _checked([learn_member(own, Z[: len(y)], y, C=MEMBER_C, bias=True, seed=seed).kernel], Z)


def _gaussians(Z: Array, y: Array, names: Sequence[str] | None) -> list[Kernel]:
    """Gaussians on all columns that vary, and on each of those most correlated with the labels."""
    live = np.flatnonzero(Z.any(axis=0))
    strength = np.abs((y - y.mean()) @ Z[:, live]).round(9)
    # In each standardised column, two rows are at a mean squared distance of 2.
    mean = 2 * max(len(live), 1)
    base: list[Kernel] = [
        Gaussian(1 / (mean * w), name=f"all columns, width {w:g}") for w in WIDTHS
    ]
    for j in live[np.argsort(-strength, kind="stable")[:COLUMNS]].tolist():
        name = names[j] if names else f"column {j}"
        base.append(Gaussian(1 / (2 * COLUMN_WIDTH), columns=(j,), name=name))
    return base


def _checked(kernels: list[Kernel], Z: Array) -> list[Kernel]:
    """Refuse a reader's kernel that these rows show to be none, or to pass its declared B."""
    check.within_limit(len(kernels), MAX_KERNELS, "the number of kernels", "use fewer")
    for j, kernel in enumerate(kernels):
        if isinstance(kernel, Sigmoid):
            raise ValueError(f"kernels[{j}] is a sigmoid, which is not positive semidefinite")
        for rows in () if kernel.psd else blocks(len(Z)):
            K = Custom(kernel, kernel.B or None, f"kernels[{j}]").gram(Z[rows])
            if np.abs(kernel(Z[rows][:3], Z[rows][:5]) - K[:3, :5]).max() > DRIFT * K.max():
                raise ValueError(
                    f"kernels[{j}] changes its value on a pair of rows as others join them, so it "
                    "is no fixed kernel. Do not centre, scale or choose a bandwidth inside it"
                )
    return kernels
