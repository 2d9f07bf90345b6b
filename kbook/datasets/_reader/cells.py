"""What a cell can mean: a number under either decimal mark, or a date in any order."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

import numpy as np

from kbook.checks import Array

#: A row or a column is one string with this between its cells, which is quick and small.
END = "\0"
#: Missing in any column; among words too, unless they may be a class; and among numbers.
BLANK = {"", "?", "<NA>", "\\N", "#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"}
USUAL = {"NA", "N/A", "n/a", "n.a.", "NaN", "nan", "NaT", "NULL", "null"}
_RARER = {*USUAL, "none", "missing", "-", "--", "–", "—", "."}
NO_NUMBER = BLANK.union(_RARER, *({m.lower(), m.upper(), m.title()} for m in _RARER))

_MONEY = r"[A-Z]{0,2}[$€£¥₹₩]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|CZK|BRL|kr|Rs"
_UNIT = r"[%$€£¥₹₩]|°[CF]?|[^\W\d_]{1,7}(?:/[^\W\d_]{1,3})?"
_NUMBER = re.compile(rf"([-+]?)(?:({_MONEY}) ?)?([-+\d.,' ]+?(?:[eE][-+]?\d+)?)( ?(?:{_UNIT}))?")
#: By decimal mark. Thousands are grouped in threes, or as in India.
_GRAMMARS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}(?P<g>[{group}' ])(\d\d\d?(?P=g))*\d{{3}})([{mark}]\d+)?"
        rf"|[{mark}]\d+|\d+\.)([eE][-+]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH, _YEAR = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?", r"(?:\d{4}|\d\d)"
DATE = re.compile(
    rf"""(?P<day> \d{{4}} ([-/.]) \d\d? \2 \d\d?         # 2024-01-31
      | \d\d? ([-/.]) \d\d? \3 {_YEAR}                   # 31/01/2024
      | \d\d? \.? [-/ ]? {_MONTH} [-/ ]? {_YEAR}         # 31 Jan 2024
      | {_MONTH} [- ] (\d\d?,?[ ])? \d{{4}}              # Jan 31, 2024, or a month alone
      | \d{{4}} [-/] (0\d|1[012]) | \d\d? / \d{{4}} )    # 2024-01
    (,? [T ] (?P<h>[01]?\d|2[0-4]) : (?P<m>[0-5]\d) (: (?P<s>[0-5]\d (\.\d+)?))?
      [ ]? (?P<half>[AP]M)? [ ]? (Z|UTC|GMT)? ((?P<sign>[-+])(?P<zh>\d\d?):?(?P<zm>\d\d)?)? )?""",
    re.IGNORECASE | re.VERBOSE,
)


def split(cell: str) -> tuple[str, str] | None:
    """A number's digits and unit, or None. A time counts its last part, and (4) and 4- are -4.

    >>> split("CHF 1'200.50"), split("(4 kg)"), split("0:10:05"), split("10³")
    (("1'200.50", 'CHF'), ('-4', ' kg'), ('605', 'h:mm:ss'), None)
    """
    text = unicodedata.normalize("NFKC", cell).translate(str.maketrans("−–’", "--'"))
    if clock := re.fullmatch(r"(?:(\d+):)?(\d+):([0-5]\d)", text):
        h, m, s = clock.groups("")
        return str(3600 * int(h or 0) + 60 * int(m) + int(s)), "h:mm:ss" if h else "m:ss"
    match = _NUMBER.fullmatch(re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text))
    if not match or re.search("[²³¹⁰-⁹]", cell):
        return None
    sign, money, digits, unit = match.groups("")
    fits = any(grammar.fullmatch(sign + digits) for grammar in _GRAMMARS.values())
    return (sign + digits, money + unit) if fits else None


def value(cell: str) -> float | None:
    """The number in a cell that holds nothing else, with either decimal mark."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"[-+]?\d+([.,]\d*)?", cell) else None


def readings(text: str) -> dict[str, Array]:
    """The values of the filled cells by each decimal mark that fits all, or by "" if none has one.

    >>> readings(END.join(["900", "", "21.107"]))
    {'.': array([900.   ,  21.107]), ',': array([  900., 21107.])}
    """
    signs = text.translate(str.maketrans("", "", "0123456789+-" + END))
    if signs.strip(".,' eE"):
        return {}
    # Integers are read five times faster, but one of 19 digits may not fit.
    whole = not signs and "0" * 19 not in text.translate(str.maketrans("123456789", "0" * 9))
    found = {}
    for mark in ".," if "." in signs or "," in signs else [""]:
        groups = "".join(sign for sign in ".,' " if sign != mark and sign in signs)
        cells = (cell[0] for cell in re.finditer(f"[^{END}]+", text))
        if not groups or all(map(_GRAMMARS[mark or "."].fullmatch, cells)):
            bare = text.translate(str.maketrans("," + END, ". ", groups))
            with suppress(ValueError):  # The 0 keeps the row from being empty.
                row = np.loadtxt([f"0 {bare}"], np.int64 if whole else float, ndmin=1)
                found[mark] = row[1:].astype(float)
    return found


def days(cell: str, order: str, century: int) -> float | None:
    """Days since 1970, or None. Two digits mean one of the hundred years from ``century``.

    >>> days("02/01/70", "dmy", 1950), days("1970-01-02 14:00 GMT+2", "mdy", 1950)
    (1.0, 1.5)
    """
    at = match.groupdict("0") if (match := DATE.fullmatch(cell.upper())) else {}
    first, second, *third = re.findall(r"\d+|[a-z]+", at["day"].lower())
    if len(first) == 4 and first.isdigit() or not third:
        order = "myd" if len(second) == 4 and not third else "ymd"
    elif first.isalpha() or second.isalpha():
        order = "mdy" if first.isalpha() else "dmy"
    y, m, d = ([first, second, *third, "1"][order.index(letter)] for letter in "ymd")
    year = int(y) if len(y) == 4 else century + (int(y) - century) % 100
    hour = int(at["h"]) if at["half"] == "0" else int(at["h"]) % 12 + 12 * (at["half"] == "PM")
    zone = (60 * int(at["zh"]) + int(at["zm"])) * (-1 if at["sign"] == "-" else 1)
    time = timedelta(hours=hour, minutes=int(at["m"]) - zone, seconds=float(at["s"]))
    with suppress(ValueError):
        day = datetime(year, _MONTHS.index(m[:3]) + 1 if m.isalpha() else int(m), int(d))
        return (day - datetime(1970, 1, 1) + time) / timedelta(days=1) if len(y) > 1 else None
    return None


@lru_cache(maxsize=2**12)
def is_quantity(cell: str) -> bool:
    return bool(value(cell) is not None or split(cell) or DATE.fullmatch(cell))
