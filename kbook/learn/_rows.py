"""What a model is given, as numbers: an array, a table, a frame or a file of raw rows."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kbook import checks as check
from kbook.checks import Array, listing
from kbook.datasets import Coding, Encoding, Table, load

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


def _is_frame(X: Any) -> bool:
    return hasattr(X, "iloc") and X.ndim == 2


def _is_numeric(frame: Any) -> bool:
    return all(dtype.kind in "iuf" for dtype in frame.dtypes)


def training_rows(X: Any, y: Any) -> tuple[Any, Any, Encoding | None]:
    """The features, the labels, and the encoding to keep. An array has none.

    Every numeric column of a frame is a feature. Its other columns are read as ``load`` does.
    """
    if isinstance(X, Table):
        if y is None and X.y is None:
            raise ValueError(f"the table has no labels: its file lacks the column {X.label!r}")
        return X.X, X.y if y is None else y, X.encoding
    if not _is_frame(X):
        return X, y, None
    if _is_numeric(X) or X.empty:
        names = tuple(X.columns)
        named = all(isinstance(name, str) for name in names)
        return X, y, Encoding(names, tuple(map(Coding, names))) if named else None
    labelled = X.copy(deep=False)
    labelled.insert(X.shape[1], "_label", 0, allow_duplicates=True)  # y is given apart.
    numeric = [j for j, dtype in enumerate(X.dtypes) if dtype.kind in "iuf"]
    table = load(labelled, label=-1, keep=numeric)
    return table.X, y, replace(table.encoding, columns=table.encoding.columns[:-1], label=None)


def new_rows(X: Any, encoding: Encoding | None, *, labelled: bool = False) -> tuple[Any, Any]:
    """Further rows under the training rows' encoding, and any labels that they bring.

    Unless ``labelled``, the labels of a file or a frame are not read, so that no row is left out.
    """
    path = isinstance(X, str | os.PathLike)
    if encoding is None:
        if path:
            raise ValueError("X is a path, which only a model that was fitted to a table can read")
        return (X.X, X.y) if isinstance(X, Table) else (X, None)
    converted = any(c.unit == "%" or c.kind == "dates" for c in encoding.features)
    if _is_frame(X) and _is_numeric(X) and tuple(X.columns) == encoding.names and not converted:
        return X, None
    if path or _is_frame(X):
        label = encoding.label
        unread = label if labelled or label is None else replace(label, kind="ignored")
        X = load(X, like=replace(encoding, label=unread))
    if not isinstance(X, Table):
        return X, None
    ours, theirs = encoding.features, X.encoding.features
    plain = tuple(map(Coding, X.names)) in (ours, theirs) and not converted
    if ours != theirs and not (plain and X.names == encoding.names):
        odd = sorted({coding.name for coding in {*ours} ^ {*theirs}})
        how = f"they differ in {listing(odd)}" if odd else "they are in another order"
        raise ValueError(
            f"X has other columns than the training data: {how}. Pass the file or frame itself, "
            "or read it with datasets.load(source, like=model)"
        )
    return X.X, X.y


def read_labels(y: Any) -> NDArray[Any]:
    """Labels of any one type, with none missing. Numbers that were held as objects are numbers."""
    given: NDArray[Any] = np.ma.asarray(y, dtype=object)
    labels = given.ravel().tolist()  # a masked label becomes None
    for row, label in enumerate(labels):
        if label is None or (not isinstance(label, str) and str(label) in ("nan", "<NA>", "NaT")):
            raise ValueError(f"y has no label in row {row}; drop the rows with missing labels")
    if len({isinstance(label, str) for label in labels}) > 1:
        raise ValueError("y mixes labels of different types; convert them all to text")
    return np.asarray(y) if np.asarray(y).dtype != object else np.reshape(labels, given.shape)


def moments(X: Array, weight: Array) -> tuple[Array, Array]:
    """Each column's mean and deviation over its known cells. A constant one's deviation is 0."""
    share = ~np.isnan(X) * weight[:, None]
    share /= np.where(share.any(axis=0), share.sum(axis=0), 1)
    Z = np.nan_to_num(X)
    unit = np.where(Z.any(axis=0), np.abs(Z).max(axis=0), 1)  # so that no square overflows
    mean = (share * (Z / unit)).sum(axis=0)
    spread = np.sqrt((share * (Z / unit - mean) ** 2).sum(axis=0))
    return unit * mean, unit * np.where(spread > len(X) * np.finfo(float).eps, spread, 0)
