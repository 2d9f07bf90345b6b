"""Find the labs and the checks, wherever they stand in this package."""

import functools
import pkgutil
from importlib import import_module
from types import ModuleType

import kbook_labs
from kbook.controls import Lab


def modules() -> list[ModuleType]:
    """Import every module but the widget's, which needs Jupyter."""
    found = pkgutil.walk_packages(kbook_labs.__path__, "kbook_labs.")
    return [import_module(module.name) for module in found if module.name != "kbook_labs.widgets"]


@functools.cache
def labs() -> dict[str, Lab]:
    """Each lab, under its id."""
    found: dict[str, Lab] = {}
    for module in modules():
        for lab in vars(module).values():
            if isinstance(lab, Lab) and found.setdefault(lab.id, lab) is not lab:
                raise ValueError(f"two labs have the id {lab.id!r}")
    return found
