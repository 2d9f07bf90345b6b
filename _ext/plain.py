"""The book's markup, rewritten as the Markdown that plain Jupyter shows."""

import functools
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from pybtex.backends.plaintext import Backend
from pybtex.database import BibliographyData, parse_file
from pybtex.style.formatting.plain import Style

from _ext.cache import ROOT
from _ext.contents import Directive, directives, split
from _ext.headings import BOXES, FOLDED, equation_anchors, heading

_ROLE = re.compile(r"\{([\w:-]+)\}`([^`]+)`")
#: A link inside the book. Formulas and code come first in the pattern, to be passed over.
_LINK = re.compile(
    r"\$\$.*?\$\$|\$[^$]+\$|`[^`\n]+`"
    r"|\[(?P<text>(?:\$[^$]+\$|[^\[\]$])+)\]\((?P<page>[\w./-]+\.md)?(?:#(?P<anchor>[\w.-]+))?\)",
    re.S,
)
_TARGET = re.compile(r"^\(([\w.-]+)\)=$", re.M)
_COMMENT = re.compile(r"^<!--.*-->$\n*", re.M)
_FORMULA = re.compile(r"^\$\$.*?\$\$", re.M | re.S)
#: Made once, since pybtex searches all installed packages for each part of a style.
_STYLE = Style()


@functools.cache
def _bibliography() -> BibliographyData:
    return parse_file(ROOT / "references.bib")


def anchors(text: str) -> Iterator[str]:
    """The anchors that a page defines."""
    yield from _TARGET.findall(text)
    yield from (anchor for anchor, _ in equation_anchors(text))
    for part in directives(text):
        if part.name == "lab":
            yield f"lab-{part.argument}"
        elif part.name in ("statement", "exercise"):
            yield heading(part.name, part.argument, part.options).anchor


def _anchor(name: str) -> str:
    return f'<a id="{name}"></a>\n\n' if name else ""


def _quote(text: str) -> str:
    """An HTML quote, because Jupyter would read the > of a Markdown one as part of a formula."""
    return f"<blockquote>\n\n{text}\n\n</blockquote>"


def _run_in(head: str, body: str) -> str:
    """A heading on the first line of its body, unless that opens with a formula, list or box."""
    return head + (" " if re.match(r"[A-Za-z(\[]|\$[^$]|\*+\w", body) else "\n\n") + body


class Converter:
    """Converts the parts of one notebook, and remembers what they cite.

    ``homes`` maps an anchor, or a page's stem, to the address of its notebook. A link to anything
    else keeps only its text.
    """

    def __init__(self, homes: Mapping[str, str]) -> None:
        self.homes = homes
        self.cited: set[str] = set()

    def _cite(self, role: re.Match[str]) -> str:
        if role[1] not in ("cite:t", "cite:p"):
            raise ValueError(f"plain Jupyter cannot show the role {role[0]}")
        works = []
        for key in map(str.strip, role[2].split(",")):
            if key not in _bibliography().entries:
                raise ValueError(f"references.bib has no {key!r}")
            self.cited.add(key)
            entry = _bibliography().entries[key]
            names = [" ".join(person.last_names) for person in entry.persons["author"]]
            who = " and ".join(names) if len(names) <= 2 else f"{names[0]} et al."
            year = entry.fields["year"]
            works.append(f"{who} ({year})" if role[1] == "cite:t" else f"{who}, {year}")
        return "; ".join(works) if role[1] == "cite:t" else f"({'; '.join(works)})"

    def _link(self, link: re.Match[str]) -> str:
        if not (link["page"] or link["anchor"]):
            return link[0]
        home = self.homes.get(link["anchor"] or PurePosixPath(link["page"]).stem)
        address = f"{home}#{link['anchor']}" if link["anchor"] else home
        return link["text"] if home is None or not address else f"[{link['text']}]({address})"

    def _text(self, text: str) -> str:
        text = _LINK.sub(self._link, _ROLE.sub(self._cite, _COMMENT.sub("", text)))
        text = _FORMULA.sub(
            lambda m: "".join(_anchor(name) for name, _ in equation_anchors(m[0])) + m[0], text
        )
        return _TARGET.sub(lambda m: _anchor(m[1]).rstrip() + "\n", text).strip("\n")

    def _box(self, box: Directive) -> str:
        if box.name not in BOXES:
            raise ValueError(f"plain Jupyter cannot show the directive {{{box.name}}} here")
        said, body = heading(box.name, box.argument, box.options), self.markdown(box.body)
        if box.name in FOLDED:
            name = Converter({})._text(said.name)  # a summary is HTML, where no link would work
            # The quote shows where the opened part ends. The paragraph parts it from what follows.
            return f"<details><summary><b>{name}</b></summary>\n{_quote(body)}\n</details><p></p>"
        parts = (f"**{said.name}.**", said.title and f"*{said.title}*")
        head = self._text(" ".join(parts) + (said.badge and f" <small>[{said.badge}]</small>"))
        if box.name == "proof":
            return f'{_run_in(head, body)}\n\n<div align="right">□</div>'
        text = f"{head}\n\n{body}" if said.title or said.badge else _run_in(head, body)
        return _anchor(said.anchor) + _quote(text)

    def markdown(self, text: str) -> str:
        """Text with boxes but no labs."""
        return "\n\n".join(filter(None, map(self.part, split(text))))

    def part(self, part: str | Directive) -> str:
        return self._text(part) if isinstance(part, str) else self._box(part)

    def references(self) -> str:
        """The works cited so far, as a section."""
        entries = _STYLE.format_entries(_bibliography().entries[key] for key in sorted(self.cited))
        listed = "\n".join(f"- {entry.text.render(Backend())}" for entry in entries)
        return f"## References\n\n{listed}" if listed else ""
