"""A deck's Markdown as HTML, with the statements, equations and labs that it names."""

import re
from collections.abc import Callable
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from _ext import contents, plain, statements
from _ext.formulas import one_line, untagged
from _ext.headings import equation_anchors
from _ext.site import lab_markup
from kbook import labs
from kbook_labs.readout import answer

FRAMES = "../_static/labs"
_NAMED = re.compile(r"!\[[^]]*\]\(#([^)]*)\)")
#: The same, as Markdown renders it when it is a paragraph or an item of its own.
_PLACED = re.compile(r'(?:<p>)?<img src="#([^"]*)" alt="" />(?:</p>)?')
#: What ends the chapter's sentence, at the end of an equation.
_FULL_STOP = re.compile(r"(?<!\\)(?<!\\right)[.,](?=\s*(\\end\{\w+\}\s*)?\\tag)")
_LINKED = re.compile(r"\]\((?:[\w./-]*\.md)?#([^)]*)\)|\]\((?:[\w./-]*/)?([\w-]+)\.md\)")


class Parts:
    """The parts of the book under ``root``. ``typeset(tex, display)`` gives a formula's HTML."""

    def __init__(self, root: Path, typeset: Callable[[str, bool], str]) -> None:
        self.typeset = typeset
        self.statements = statements.read(root)
        self.equations: dict[str, str] = {}
        self.homes: dict[str, str] = {}
        # A page without a kernel may repeat a chapter's lab, so the chapters have the last word.
        for page in (*contents.pages(root), *contents.notebooks(root)):
            text = page.read_text(encoding="utf-8")
            address = f"../{page.relative_to(root).with_suffix('.html').as_posix()}"
            self.homes |= dict.fromkeys((page.stem, *plain.anchors(text)), address)
            for tex in re.findall(r"^\$\$(.*?)\$\$", text, re.M | re.S):
                self.equations |= {anchor: tex for anchor, _ in equation_anchors(tex)}
        self.parser = MarkdownIt("commonmark", {"typographer": True}).use(dollarmath_plugin)
        self.parser.enable(["table", "smartquotes"])
        add_rule = self.parser.add_render_rule
        add_rule("math_inline", lambda _, tokens, i, *rest: self._inline(tokens[i : i + 2]))
        add_rule("math_block", lambda _, tokens, i, *rest: self._displayed(tokens[i].content))

    def html(self, text: str) -> str:
        """Markdown as HTML. ``![](#anchor)`` shows a part. What follows a lab stands beside it."""
        for anchor, page in _LINKED.findall(text):
            if (anchor or page) not in self.homes:
                raise ValueError(
                    f"the book has no {'anchor' if anchor else 'page'} {anchor or page}"
                )
        shown = [anchor for anchor in _NAMED.findall(text) if anchor.startswith("lab-")]
        if len(shown) > 1:
            raise ValueError("a slide has room for one lab")
        linked = plain.Converter(self.homes).markdown(_NAMED.sub(r"![](#\1)", text))
        html = self.parser.render(linked)
        html = _PLACED.sub(lambda placed: self._part(placed[1]), html)
        return html + "</figcaption></figure>" * len(shown)

    def _part(self, anchor: str) -> str:
        if anchor in self.statements:
            return self._statement(anchor)
        if anchor in self.equations:
            return self._displayed(_FULL_STOP.sub("", self.equations[anchor]))
        if anchor.startswith("lab-"):
            return self._lab(anchor.removeprefix("lab-"))
        raise ValueError(f"{anchor} is no statement, equation or lab, so it can only be linked")

    def _statement(self, anchor: str) -> str:
        statement = self.statements[anchor]
        title = self.parser.renderInline(statement.said.title)
        quoted = " (quoted)" if "quoted" in statement.options else ""
        name = f'<a href="{self.homes[anchor]}#{anchor}">{statement.said.name}</a>'
        head = f'<p class="kb-head">{name} <i>{title}</i>{quoted}</p>'
        return f'<div class="kb-statement">{head}{self.html(statement.body)}</div>'

    def _lab(self, id: str) -> str:
        """The lab up to its caption. Each case is a step that shows nothing; deck.js presses it."""
        lab = labs.get(id)
        steps = '<span class="fragment kb-case"></span>' * len(lab.cases)
        scene = lab()
        picture = f'<img src="{FRAMES}/{id}.png" alt="{escape(scene.description)}">'
        still = f'<div class="kb-still">{answer(scene)}{picture}</div>'
        return f"{lab_markup.opening(lab, FRAMES, python=False)}{steps}{still}<figcaption>"

    def _inline(self, tokens: list[Token]) -> str:
        """The formula ``tokens[0]``, which no line break parts, even from a comma that follows."""
        comma = ""
        if len(tokens) > 1 and tokens[1].type == "text":
            after = tokens[1].content
            tokens[1].content = after.lstrip(".,;:?)")
            comma = after.removesuffix(tokens[1].content)
        return f'<span class="kb-keep">{self.typeset(tokens[0].content, False)}{comma}</span>'

    def _displayed(self, tex: str) -> str:
        """As on the site: broken as it was written, and on one line too, for where that fits."""
        formula, tag = untagged(tex.strip())
        number = "".join(f'<span class="kb-number">{n}</span>' for _, n in equation_anchors(tag))
        forms = []
        for form in filter(None, (formula, one_line(formula))):
            shown = f'<div class="kb-formula">{self.typeset(form, True)}</div>'
            forms.append(f'<div class="math">{shown}{number}</div>')
        return forms[0] if len(forms) == 1 else f'<div class="kb-either">{"".join(forms)}</div>'
