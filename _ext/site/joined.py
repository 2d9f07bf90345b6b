"""Set a formula that was broken for phones on one line too. The page shows the one that fits."""

from docutils import nodes
from sphinx.application import Sphinx

from _ext.formulas import one_line, untagged


def _offer_both(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if app.builder.format != "html":
        return
    for broken in list(doctree.findall(nodes.math_block)):
        formula, tag = untagged(broken.astext())
        if line := one_line(formula):
            tex = f"\\begin{{equation*}}{line}{tag}\\end{{equation*}}"
            joined = nodes.math_block(tex, tex, nowrap=True, number=None, label=None)
            both = nodes.container(classes=["kb-either"], ids=broken["ids"])
            broken["ids"] = []
            broken.parent.replace(broken, both)
            both += [broken, joined]


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", _offer_both)
