"""Imports run one way and through public names, and the mathematics needs NumPy alone."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from _ext.cache import ROOT

#: The private modules that every package of kbook may use.
BASE = {"_formula", "_records", "_rounding"}
HEAVY = ("scipy", "pandas", "sklearn", "matplotlib", "ipywidgets", "sphinx", "cvxpy", "joblib")

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("kbook", "kbook_labs")
    for path in (ROOT / package).rglob("*.py")
}


def used(path):
    """Each dotted name that a file imports, wherever it does so, or reads from what it imports."""
    nodes, names = list(ast.walk(ast.parse(path.read_text(encoding="utf-8")))), {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path}: use absolute imports"
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                names[alias.asname or alias.name] = start + alias.name
                yield start + alias.name
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in names:
            yield f"{names[node.value.id]}.{node.attr}"


USES = [(module, name) for module, path in FILES.items() for name in used(path)]


def module_of(name):
    """The module of ours in which a dotted name is looked up, if any."""
    return name if name in FILES or not name else module_of(name.rpartition(".")[0])


def subject(name):
    """The package or module, directly in kbook or kbook_labs, that holds a name."""
    return ".".join(module_of(name).split(".")[:2])


@pytest.mark.parametrize("unit", [module_of, subject])
def test_no_import_closes_a_cycle(unit):
    graph = defaultdict(set)
    for module, name in USES:
        graph[unit(module)] |= {unit(name)} - {unit(module)}
    TopologicalSorter(graph).prepare()  # its error shows the cycle


def test_no_package_uses_anothers_private_names():
    def allowed(module, name):
        top, *parts = name.split(".")
        if top != "kbook" or subject(module) == subject(name):
            return True
        if module.startswith("kbook.") and parts and parts[0] in BASE:
            parts = parts[1:]
        return not any(part.startswith("_") and not part.endswith("__") for part in parts)

    assert [pair for pair in USES if not allowed(*pair)] == []


def test_the_helper_knows_nothing_of_what_is_built_on_it():
    above = {"_ext", "course", "benchmarks", "tests"}
    for module, name in USES:
        refused = above if module.startswith("kbook_labs") else above | {"kbook_labs"}
        assert name.partition(".")[0] not in refused, f"{module} imports {name}"


@pytest.mark.parametrize(
    "program",
    [
        f"import sys, kbook; assert not set({HEAVY}) & set(sys.modules)",
        f"""
import sys
sys.modules.update(dict.fromkeys({HEAVY}))
from kbook import labs
from kbook_labs.readout import scene_data
for lab in map(labs.get, labs.ids()):
    for values in [{{}}, *(case.values for case in lab.cases)]:
        assert scene_data(lab(**values))["panels"]
""",
    ],
    ids=["import kbook is light", "every lab runs on NumPy alone"],
)
def test_in_a_fresh_interpreter(program):
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
