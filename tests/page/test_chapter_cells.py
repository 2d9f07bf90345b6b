"""The rules for a chapter's cells, from one native run that notes what each reads and writes."""

import ast
import functools
import pickle
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest

from _ext import contents
from _ext.page.running import Cell, Notebook, names_set
from kbook_labs import checking

PAGES = {page.stem: page for page in contents.notebooks()}
each_chapter = pytest.mark.parametrize("stem", PAGES)


@dataclass
class Ran:
    source: str
    tags: list
    output: list = field(default_factory=list)
    #: The earlier cells whose variables it read.
    needs: list = field(default_factory=list)

    @property
    def editable(self):
        return "try your own" in self.source.lower()

    @property
    def elsewhere(self):
        return any(tag.startswith("needs-") for tag in self.tags)


class Variables(dict):
    """Notes whose variables the `running` cell reads."""

    def __init__(self):
        super().__init__(__name__="__main__")
        self.setters, self.running = {}, None

    def __setitem__(self, name, value):
        self.setters[name] = self.running
        super().__setitem__(name, value)

    def __getitem__(self, name):
        if self.setters.get(name, self.running) is not self.running:
            self.running.needs.append(self.setters[name])
        return super().__getitem__(name)


@functools.cache
def chapter(stem):
    return [Ran(source, tags) for source, tags in contents.cells(PAGES[stem])]


def state(variables, but):
    """All the data among the variables, and NumPy's global generator."""
    kinds = np.ndarray | np.random.Generator | list | dict | set
    data = {k: v for k, v in variables.items() if isinstance(v, kinds) and k not in but}
    return pickle.dumps((data, np.random.get_state()))  # noqa: NPY002


def run_chapter(stem):
    """Run each cell as the page does, and then each cell to try again, as in Jupyter."""
    variables = Variables()
    notebook = Notebook(lambda *event: variables.running.output.append(event))
    notebook.space = variables

    def run(cell, lacks=""):
        variables.running = cell
        notebook.run(Cell(cell.source, cell.source, lacks))

    with notebook.installed():
        for cell in chapter(stem):
            run(cell, "a library" * cell.elsewhere)
            assert not any(Path().iterdir()), f"the working folder is the reader's:\n{cell.source}"
        for cell in (cell for cell in chapter(stem) if cell.editable and not cell.elsewhere):
            notebook.space = dict(variables)
            run(again := Ran(cell.source, cell.tags))
            assert again.output == cell.output, cell.source
    return [cell for cell in chapter(stem) if not cell.elsewhere]


@each_chapter
def test_a_run_from_the_top_keeps_the_rules(stem, tmp_path, monkeypatch):
    """One test, so that a chapter runs once however the tests are shared out."""
    monkeypatch.chdir(tmp_path)
    verdicts = {}
    for cell in run_chapter(stem):
        assert not [said for said in cell.output if said[0] in ("error", "note")], cell.source
        for earlier in cell.needs:
            folded = "solution" in earlier.tags or (cell.editable and "hide-input" in earlier.tags)
            assert not (earlier.editable or folded), f"{cell.source}\n\nneeds\n\n{earlier.source}"
        if "assert" in cell.source and "hide-input" not in cell.tags:
            last = ast.parse(cell.source).body[-1]
            assert cell.output and not isinstance(last, ast.Assert), cell.source
        for number in checked(cell.source):
            (kind,) = {"answer", "solution"} & set(cell.tags)
            verdict = re.findall(r'data-verdict="(\w+)"', cell.output[-1][1])
            verdicts.setdefault(number, []).append((kind, *verdict))
    assert len(verdicts) == sum("answer" in cell.tags for cell in chapter(stem))
    for number, found in verdicts.items():
        assert found == [("answer", "unanswered"), ("solution", "correct")], number


@pytest.mark.parametrize("stem", [s for s in PAGES if any(c.elsewhere for c in chapter(s))])
def test_a_cell_that_the_page_skips_changes_nothing_but_the_names_that_it_sets(stem):
    """The page deletes those names, and so differs from a notebook in nothing else."""
    cells, variables = chapter(stem), {}
    last = max(place for place, cell in enumerate(cells) if cell.elsewhere)
    for cell in cells[: last + 1]:
        apart = {"__builtins__", "__warningregistry__", *names_set(cell.source)}
        before = cell.elsewhere and state(variables, apart)
        exec(cell.source, variables)
        assert not cell.elsewhere or state(variables, apart) == before, cell.source


@each_chapter
def test_a_cell_that_writes_a_file_names_a_new_folder_and_invites_no_edit(stem):
    for cell in chapter(stem):
        if re.search(r"write_(text|bytes)|\.save\w*\(|to_csv|\bopen\(|\.dump\(", cell.source):
            assert not cell.editable and "with_name" not in cell.source, cell.source
            writers = re.findall(r"(\S+ ?\S* ?\S*)\.write_", cell.source)
            assert "folder = Path(tempfile.mkdtemp())" in cell.source, cell.source
            assert writers and all("(folder / " in writer for writer in writers), cell.source


@each_chapter
def test_a_tag_names_a_library_that_its_cell_or_an_earlier_one_uses(stem):
    signs = {
        "needs-scikit-learn": r"sklearn|KernelLearner",
        "needs-pandas": r"pandas|\bpd\.",
        "needs-cvxpy": r"cvxpy|learn\.linear",
    }
    for cell in chapter(stem):
        assert set(cell.tags) <= {*signs, "setup", "answer", "solution", "hide-input"}
        for tag in signs.keys() & cell.tags:
            assert re.search(signs[tag], cell.source), cell.source
            signs[tag] += "".join(rf"|\b{name}\." for name in names_set(cell.source))


def test_nine_cells_in_ten_run_in_the_page():
    cells = [c for stem in PAGES for c in chapter(stem) if not {"setup", "answer"} & set(c.tags)]
    assert sum(cell.elsewhere for cell in cells) <= 0.1 * len(cells)


@each_chapter
def test_the_set_up_is_first_and_only_imports_and_a_starter_sets_nothing(stem):
    first, *others = chapter(stem)
    assert "setup" in first.tags and not any("setup" in cell.tags for cell in others)
    assert all(isinstance(s, ast.Import | ast.ImportFrom) for s in ast.parse(first.source).body)
    assert not any(names_set(cell.source) for cell in others if "answer" in cell.tags)
    assert any(cell.editable for cell in others) or stem == "errata"


def checked(source):
    return re.findall(r'kbook\.check\(\s*"([\w.]+)"', source)


def test_every_check_has_its_starter_under_its_exercise():
    started = []
    for page in PAGES.values():
        boxes = list(contents.directives(page.read_text(encoding="utf-8")))
        for before, box in zip(boxes, boxes[1:], strict=False):
            if "answer" in box.options.get("tags", ""):
                assert (before.name, [before.argument]) == ("exercise", checked(box.body))
                started.append(before.argument)
    assert sorted(started) == sorted(checking.checks()) and len(started) >= 24
