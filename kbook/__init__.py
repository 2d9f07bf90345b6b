"""The code behind the book: the paper's objects, its lemmas as checks, and the labs.

The mathematics and the labs need NumPy alone. Plotting, widgets and scikit-learn are imported by
the first call that needs them.
"""

from importlib import import_module
from types import ModuleType
from typing import Any

from kbook.claims import Claim, Verdict
from kbook.display.picture import Picture
from kbook.scene import Panel

__version__ = "2.0"
__all__ = ["show", "draw", "check", "Claim", "Verdict"]

#: The public modules. ``import kbook`` reaches each, and loads it on first use.
_MODULES = (
    *("kernels", "families", "predictors", "covers", "shattering", "rademacher", "bounds"),
    *("learn", "certificates", "datasets", "least_squares", "price", "labs", "scene"),
)


def __getattr__(name: str) -> ModuleType:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})


def show(lab: str, /, **values: Any) -> Any:
    """Open a lab in Jupyter, optionally at other values: ``show("lemma-2", n=16)``."""
    return import_module("kbook_labs.widgets").LabWidget(lab, values)


def draw(*panels: Panel, description: str) -> Picture:
    """Show panels from `kbook.scene` as a cell's output, with a sentence that describes them."""
    return Picture(panels, description)


def check(exercise: str, /, **answer: Any) -> Any:
    """Check an answer to an exercise. Its starter cell names the parts; ``...`` is a blank.

    Any valid answer passes. The result is true if the answer is correct. Its ``verdict`` is
    ``"correct"``, ``"wrong"`` or ``"unanswered"``, and its ``reason`` says why.

    >>> check("3.1", K=[[1]], K_tilde=[[1]], f=[1]).verdict
    'wrong'
    """
    return import_module("kbook_labs.checking").judge(exercise, answer)
