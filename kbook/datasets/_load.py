"""Read a reader's own table."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kbook import checks as check
from kbook.datasets._reader.job import Job, Key
from kbook.datasets._table import Encoding, Table


def load(
    source: Any,
    label: Key | None = None,
    drop: Key | Iterable[Key] = (),
    *,
    keep: Key | Iterable[Key] = (),
    like: Any = None,
    categorical: Key | Iterable[Key] = (),
    missing: str | float | Iterable[str | float] | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    sheet: Key | None = None,
    encoding: str | None = None,
) -> Table:
    """Read examples from CSV, TSV, space-separated text, xlsx, ARFF, LIBSVM or a data frame.

    Where two readings would differ in a row, a class, a column or a value, either the file settles
    it or ``load`` asks, by a ``ValueError`` that names the cause and the option. Ids are left out,
    categories become columns of 0 and 1, and a missing cell stays NaN. The file may hold 250 MB,
    and ``X`` 20 million cells. xlsx needs the extra ``data``.

    Parameters
    ----------
    source : str, path or data frame
        A file's content tells its format, not its name.
    label : str or int, optional
        A column's name, or its position in the file from 0. By default the first field of LIBSVM,
        and otherwise the last column that is not dropped, if it looks like classes.
    drop, keep, categorical : names or positions
        Columns to leave out; to keep although they look like ids; and to read as categories.
    like : Table or fitted model, optional
        The training table, or what was fitted to it, if these are test or new rows. The result has
        its columns, matched by name, and its categories. Without labels, ``y`` is None.
    missing : str or list, optional
        Further marks of a missing cell, such as ``-999``. In columns of text they replace the
        usual ones, so that ``missing=[]`` keeps ``NA`` and ``?`` as categories.
    header : bool, optional
        Whether the table's first row names the columns.
    sep : str, optional
        The character between cells. A space stands for any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark. The other one may separate thousands.
    dates : {"dmy", "mdy", "ymd"}, optional
        The order of day, month and year. With ``"dmy 1920"``, two digits mean 1920 to 2019.
    sheet : str or int, optional
        The workbook's sheet, if several hold a table.
    encoding : str, optional
        Needed for text that is not UTF-8, UTF-16, UTF-32 or Windows-1252.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "pears.csv")
    ...     _ = path.write_text("id;size;skin;ripe\\n1;1,5;green;no\\n2;?;gold;yes\\n", "utf-8")
    ...     table = load(path)
    >>> table.names, table.X.tolist(), table.y.tolist()
    (('size', 'skin=green'), [[1.5, 1.0], [nan, 0.0]], ['no', 'yes'])
    """
    arguments = dict(locals())
    from kbook.datasets._reader import encode, formats  # Most pages never read a table.

    model = getattr(like, "classifier", getattr(like, "best_estimator_", like))
    first = like.encoding if isinstance(like, Table) else getattr(model, "encoding_", like)
    if like is not None and not isinstance(first, Encoding):
        raise check.wrong(like, "like", "a Table, or a model that was fitted to a table or a frame")
    job = Job(**arguments | {"like": first})
    frame = hasattr(source, "iloc") and source.ndim == 2
    if not frame and (not isinstance(source, str | os.PathLike) or "://" in str(source)):
        raise check.wrong(source, "source", "the path of a local file, or a pandas frame")
    try:
        grid = formats.read_frame(source) if frame else formats.read(Path(source).expanduser(), job)
        return encode.encode(grid, job)
    except ValueError as error:
        name = "the frame" if frame else Path(source).name
        raise ValueError(f"Cannot load {name}: {error}") from None
