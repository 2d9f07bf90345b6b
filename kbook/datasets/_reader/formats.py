"""Read a frame, or a file in the format that its content tells, into a grid of cells."""

import io
import re
import unicodedata
import warnings
import zipfile
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from kbook.checks import listing
from kbook.datasets._reader.arff import read_arff
from kbook.datasets._reader.cells import END
from kbook.datasets._reader.job import MAX_BYTES, MAX_CELLS, Grid, Job, within_limit
from kbook.datasets._reader.layout import Rows, arrange
from kbook.datasets._reader.text import read_text

_PACKED = {rb"\x1f\x8b": "gzip", rb"BZh[1-9]": "bz2", rb"\xfd7zXZ": "lzma"}
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_LIBSVM = re.compile(r"([^\s:;,]+(,\d+)*\s+)?((\d+|qid):[^\s:,;]+\s*)+")


def read(path: Path, job: Job) -> Grid:
    data = _unpack(path)
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, job)
    if job.sheet is not None:
        raise ValueError("sheet= is for xlsx workbooks, and this is none")
    job.encoding = job.encoding or job.habits.get("encoding")
    allowed = [str(job.encoding)] if job.encoding else _ENCODINGS
    # All of it must decode, but only its start is judged, since mixed scripts count as a mess.
    match = from_bytes(data, steps=1, chunk_size=20, threshold=1.0, cp_isolation=allowed).best()
    text = unicodedata.normalize("NFC", str(match)).strip("\ufeff\x1a").replace("\xa0", " ")
    foreign = re.match(rb'\xd0\xcf|PAR1|%PDF|\s*(<[!?a-z][^,;\t\n]*>|\{\s*"|\[\s*[\[{])', data)
    if foreign or any(chr(code) in text for code in range(9)):
        raise ValueError("it is binary, as .xls is, or HTML or JSON; save it as CSV or xlsx")
    if match is None:
        raise ValueError(f"it is no text in {job.encoding or 'a usual encoding'}; set encoding=")
    lines = re.split(r"\r\r\n|\r\n?|\n", text) if "\r" in text else text.split("\n")
    del data, match, text  # Each is as large as the file.
    contents = (line.partition("#")[0].strip() for line in lines)
    top = list(islice((line for line in contents if line and line[0] != "%"), 100))
    if top and re.match(r"(?i)@(relation|attribute)\s", top[0]):
        return read_arff(lines)
    sparse = sum(bool(_LIBSVM.fullmatch(line)) for line in top)
    if job.sep is None and 2 * sparse > sum(len(line.split()) > 1 for line in top):
        return _libsvm(lines, job)
    return read_text(lines, job)


def _unpack(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(min(path.stat().st_size or MAX_BYTES, MAX_BYTES) + 1)
    for name in (name for magic, name in _PACKED.items() if re.match(magic, data)):
        try:
            with import_module(name).open(io.BytesIO(data), mode="rb") as file:
                data = file.read(MAX_BYTES + 1)
        except Exception as error:  # Each library fails in its own ways.
            raise ValueError(f"it is compressed, and damaged: {error}") from None
    if len(data) > MAX_BYTES:
        raise ValueError(f"it holds more than {MAX_BYTES / 1e6:g} MB; save some of its rows")
    return data


def _libsvm(lines: list[str], job: Job) -> Grid:
    """A label, and then index:value pairs. An absent index is 0."""
    labels, rows = [], {}
    for n, line in enumerate(lines, 1):
        if fields := re.sub(r"#.*|qid:\d+", "", line).split():
            labels.append("" if ":" in fields[0] else fields.pop(0))
            rows[n] = {int(m[1]): m[2] for f in fields if (m := re.fullmatch(r"(\d+):(.+)", f))}
            if len(rows[n]) != len(fields) or "," in labels[-1]:
                raise ValueError(f"line {n} is not LIBSVM: a label, then distinct index:value")
    used = set[int]().union(*rows.values())
    if job.like:
        used |= {int(name) for name in job.like.columns if name.isdecimal()}
    elif max(used) <= min(2 * len(used) + 1000, MAX_CELLS / len(rows)):  # Else they are hashes.
        used |= set(range(1, max(used)))
    within_limit(len(rows) * len(used))
    columns = [END.join(row.get(index, "0") for row in rows.values()) for index in sorted(used)]
    return Grid(["label", *map(str, sorted(used))], [END.join(labels), *columns], [*rows], "LIBSVM")


def _text(cell: object) -> str:
    """A stored 1.234 becomes 1.2340, whose point cannot separate thousands."""
    if isinstance(cell, float):
        return re.sub(r"(?<=\.\d{3})$", "0", str(cell)).removesuffix(".0")
    return "" if cell is None else unicodedata.normalize("NFC", str(cell).strip().replace(END, ""))


def read_frame(frame: Any) -> Grid:
    """A pandas frame. Its index is no column, and the default headings 0, 1, 2 are no names."""
    within_limit(frame.size)
    named = list(frame.columns) != list(range(frame.shape[1]))
    names = [" ".join(str(name).split()) if named else "" for name in frame.columns]
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().T
    nominal = {j for j, dtype in enumerate(frame.dtypes) if dtype.name == "category"}
    columns = [END.join(map(_text, column)) for column in cells]
    return Grid(names, columns, range(len(frame)), "typed", nominal)


def _sheets(data: bytes, *, formulas: bool) -> dict[str, list[tuple[Any, ...]]]:
    try:
        import openpyxl

        if sum(e.file_size for e in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES / 5:
            raise ValueError(f"it unpacks to more than {MAX_BYTES / 5e6:g} MB")  # XML is slow.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=not formulas)
            for page in book.worksheets:
                page.reset_dimensions()  # Some programs record the wrong size.
            return {page.title: list(page.values) for page in book.worksheets}
    except ImportError:
        raise ImportError("xlsx needs openpyxl. Save it as CSV, or pip install openpyxl") from None
    except Exception as error:  # A damaged archive fails in many ways.
        raise ValueError(f"it is no readable xlsx workbook ({error}); save it as CSV") from None


def _workbook(data: bytes, job: Job) -> Grid:
    pages = _sheets(data, formulas=False)
    tables = [k for k, page in pages.items() if sum(len(r) - r.count(None) > 1 for r in page) > 1]
    sheet = job.sheet if job.sheet is not None or tables[1:] else next(iter(tables), 0)
    if (name := str(dict[Any, str](enumerate(pages)).get(sheet, sheet))) not in pages:
        raise ValueError(f"its sheets are {listing(pages)}; choose one with sheet=")
    width, rows = max(map(len, pages[name]), default=0), Rows()
    within_limit(width * sum(map(bool, pages[name])))
    for line, formulas in enumerate(_sheets(data, formulas=True)[name], 1):
        row = pages[name][line - 1]
        if any(v is None and f and '""' not in str(f) for v, f in zip(row, formulas, strict=True)):
            raise ValueError(f"row {line} has a formula with no stored result; open it and save it")
        if (text := END.join(map(_text, row))).strip(END):
            rows[line] = text + END * (width - len(row))
    return arrange(rows, job, "typed")
