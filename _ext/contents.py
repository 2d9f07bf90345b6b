"""The book's sources, read without Sphinx: its pages in order, and the boxes in a page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from _ext.cache import ROOT

_PARSER = MarkdownIt("commonmark").use(colon_fence_plugin).use(dollarmath_plugin)
_PARSER.disable("inline")  # only the blocks are needed


@dataclass(frozen=True)
class Directive:
    """``:::{name} argument``, its options and its body."""

    name: str
    argument: str
    options: dict[str, str]
    body: str


def pages(root: Path = ROOT) -> list[Path]:
    """Every page, in reading order."""

    def files(node: Any) -> Iterator[str]:
        if isinstance(node, dict):
            yield from (node[key] for key in ("root", "file") if key in node)
            node = list(node.values())
        if isinstance(node, list):
            for child in node:
                yield from files(child)

    toc = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    return [root / f"{name}.md" for name in files(toc)]


def notebooks(root: Path = ROOT) -> list[Path]:
    """The pages that have a kernel, and so become notebooks."""
    return [page for page in pages(root) if "\nkernelspec:" in page.read_text(encoding="utf-8")]


def split(text: str) -> Iterator[str | Directive]:
    """Markdown, cut into its outermost directives and the text between them."""
    lines, done = text.split("\n"), 0
    for token in _PARSER.parse(text):
        opening = re.fullmatch(r"\{([\w:-]+)\}\s*(.*)", token.info.strip())
        if token.type not in ("colon_fence", "fence") or not opening or not token.map:
            continue
        yield "\n".join(lines[done : token.map[0]])
        done, body, options = token.map[1], token.content.split("\n"), {}
        while body and (option := re.fullmatch(r":([\w-]+):\s*(.*)", body[0])):
            options[option[1]] = re.sub(r'^"(.*)"$', r"\1", option[2].strip())
            body.pop(0)
        yield Directive(opening[1], opening[2], options, "\n".join(body))
    yield "\n".join(lines[done:])


def directives(text: str) -> Iterator[Directive]:
    """Every directive, nested ones too."""
    for part in split(text):
        if isinstance(part, Directive):
            yield part
            if part.name != "code-cell":
                yield from directives(part.body)


def cells(page: Path) -> list[tuple[str, list[str]]]:
    """The source and the tags of each code cell of a page."""
    return [
        (part.body.strip(), re.findall(r"[\w-]+", part.options.get("tags", "")))
        for part in directives(page.read_text(encoding="utf-8"))
        if part.name == "code-cell"
    ]
