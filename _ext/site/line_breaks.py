"""Where a line of the site may break, and where it may not."""

import re

from docutils import nodes
from sphinx.application import Sphinx

from _ext.formulas import one_line, untagged
from _ext.headings import NUMBERED

_NAME = re.compile(rf"({NUMBERED}\s(?:[A-Z]\.)?(?:\d+(?:\.\d+)?|[A-Z]\b))")
_BEFORE, _AFTER = re.compile(r"[(\[“‘]*$"), re.compile(r"[.,;:?!)\]”’]*(?:-?[a-z]+[.,;:]?)?")


def _offer_both(doctree: nodes.document) -> None:
    """Set a formula that was broken for phones on one line too. The page shows what fits."""
    for broken in list(doctree.findall(nodes.math_block)):
        formula, tag = untagged(broken.astext())
        if line := one_line(formula):
            tex = f"\\begin{{equation*}}{line}{tag}\\end{{equation*}}"
            joined = nodes.math_block(tex, tex, nowrap=True, number=None, label=None)
            both = nodes.container(classes=["kb-either"], ids=broken["ids"])
            broken["ids"] = []
            broken.parent.replace(broken, both)
            both += [broken, joined]


def _together(*parts: nodes.Node) -> nodes.inline:
    return nodes.inline("", "", *parts, classes=["kb-keep"])


def _hold_punctuation(doctree: nodes.document) -> None:
    """A browser takes a formula for a picture, and would start a line with the comma after it."""
    for formula in list(doctree.findall(nodes.math)):
        line: list[nodes.Node] = formula.parent.children
        i, held = line.index(formula), _together()
        formula.parent[i] = held
        held += formula
        if i and isinstance(text := line[i - 1], nodes.Text):
            cut = len(_BEFORE.sub("", text))
            held.insert(0, nodes.Text(text[cut:]))
            held.parent[i - 1] = nodes.Text(text[:cut])
        if i + 1 < len(line) and isinstance(text := line[i + 1], nodes.Text):
            cut = len(_AFTER.findall(text)[0])
            held += nodes.Text(text[:cut])
            held.parent[i + 1] = nodes.Text(text[cut:])


def _hold_numbers(doctree: nodes.document) -> None:
    """Keep "Lemma" and "2" on one line."""
    verbatim = (nodes.FixedTextElement, nodes.literal, nodes.math, nodes.raw)
    for text in list(doctree.findall(nodes.Text)):
        pieces = _NAME.split(text)
        if len(pieces) > 1 and not isinstance(text.parent, verbatim):
            parts: list[nodes.Node] = [*map(nodes.Text, pieces)]
            parts[1::2] = map(_together, parts[1::2])
            at = next(i for i, child in enumerate(text.parent.children) if child is text)
            text.parent[at : at + 1] = parts


def _arrange(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if app.builder.format == "html":
        _offer_both(doctree)
        _hold_punctuation(doctree)
        _hold_numbers(doctree)


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", _arrange)
