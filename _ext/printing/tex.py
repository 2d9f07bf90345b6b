"""Text and formulas as LaTeX."""

import re
import unicodedata

from sphinx.util import texescape

from _ext.formulas import one_line, untagged
from _ext.headings import NUMBERED

texescape.init()  # until then it escapes nothing

_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵀᵈᵏᵐ", "0123456789+-niTdkm", strict=True))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₓ", "0123456789+-ijkmnx", strict=True))
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
_SIGNS = {"√": r"\surd", "‖": r"\Vert", "′": "{}'", "φ": r"\phi", "−": "{-}"}
_MATHEMATICAL = re.compile(
    f"(\\w[{''.join(_ACCENTS)}]|[{''.join(_RAISED)}]+|[{''.join(_LOWERED)}]+"
    "|[Α-Ωα-ωℓ≤≥≈≠∞∈∘⟨⟩⌊⌋⌈⌉−√‖′])"
)
_NUMBERED = re.compile(rf"({NUMBERED})\s(?=\d|[A-Z]\b)")


def _formula(piece: str) -> str:
    if piece[-1] in _ACCENTS:
        return rf"\{_ACCENTS[piece[-1]]}{{{piece[0]}}}"
    for sign, letters in (("^", _RAISED), ("_", _LOWERED)):
        if piece[0] in letters:
            return f"{{}}{sign}{{{''.join(letters[c] for c in piece)}}}"
    return _SIGNS.get(piece, piece)


def text(words: str) -> str:
    r"""Plain text, with what Unicode spells as mathematics set as the formulas are.

    >>> print(text("K̃ & xᵢ"))
    \(\tilde{K}\) \& x\({}_{i}\)
    """
    pieces = _MATHEMATICAL.split(unicodedata.normalize("NFC", words))
    return "".join(
        rf"\({_formula(piece)}\)" if i % 2 else texescape.escape(piece, "xelatex")
        for i, piece in enumerate(pieces)
    )


def prose(words: str) -> str:
    """As `text`, but "Lemma 2" stays on one line, and a line may break at a hyphen."""
    return _NUMBERED.sub(r"\1~", text(words).replace(r"\sphinxhyphen{}", "-"))


def spaced(formula: str) -> str:
    """Pagella's italic f reaches left, into the word or the comma before it."""
    return re.sub(r"(^|, ?)(?=(\\(tilde|hat|bar) )?f(?![a-zA-Z]))", r"\1\\mkern2mu ", formula)


def display(formula: str) -> str:
    """A displayed formula under its own ``\\tag``, on one line if TeX finds room for that."""
    formula, tag = untagged(formula)
    formula = re.sub(r"\n\s*\n", "\n", spaced(formula)).strip()
    if joined := one_line(formula):
        formula = f"\\kbfit{{{joined}}}%\n{{{formula}}}"
    elif re.search(r"\\\\|&", formula) and r"\begin" not in formula and "stack" not in formula:
        formula = rf"\begin{{aligned}}{formula}\end{{aligned}}"
    return f"\\begin{{equation*}}\n{formula}{tag}\n\\end{{equation*}}"
