"""A cell that says "try your own" leaves no name that a later cell relies on."""

import ast
import symtable

import pytest

from _ext import contents
from _ext.cache import ROOT


class OwnScopes(ast.NodeTransformer):
    """From Python 3.12 on, a comprehension's variables would count as the page's."""

    def visit(self, node):
        node = self.generic_visit(node)
        if isinstance(node, ast.DictComp):
            return ast.GeneratorExp(ast.Tuple([node.key, node.value]), node.generators)
        if isinstance(node, (ast.ListComp, ast.SetComp)):
            return ast.GeneratorExp(node.elt, node.generators)
        return node


def names(statement):
    """The page's variables that a top-level statement reads, and those that it sets."""
    table = symtable.symtable(ast.unparse(OwnScopes().visit(statement)), "cell", "exec")
    written = {s.get_name() for s in table.get_symbols() if s.is_assigned()}
    read, scopes = set(), [table]
    for scope in scopes:
        read |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
        scopes += scope.get_children()
    return (read - written if isinstance(statement, ast.For) else read), written


@pytest.mark.parametrize("stem", [p.stem for p in contents.notebooks() if p.stem != "errata"])
def test_no_later_cell_reads_what_the_reader_may_change(stem):
    text = (ROOT / "chapters" / f"{stem}.md").read_text(encoding="utf-8")
    cells = [box.body for box in contents.directives(text) if box.name == "code-cell"]
    editable = [cell for cell in cells if "try your own" in cell.lower()]
    assert editable
    theirs = set()
    for cell in cells:
        here = set()
        for statement in ast.parse(cell).body:
            read, written = names(statement)
            assert not read & theirs, cell
            theirs -= written
            here |= written
        if cell in editable:
            theirs |= here
