"""The book's labs and the checks of its exercises, one folder for each chapter.

This module has the words in which a lab is declared, and `kbook_labs.drawing` those in which it
draws. A control is declared by its argument's name and default: ``@slider("points n", ..., n=4)``.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from kbook.checks import Array
from kbook.claims import Claim, Verdict, compare
from kbook.controls import Case, Choice, Decorator, Slider, Value, lab
from kbook.scene import Answer, Scene, pretty

__all__ = ["Answer", "Array", "Scene", "Verdict", "compare", "lab", "pretty"]


def _control(name: str, control: Any) -> Decorator:
    return lab("", "", **{name: control})


def slider(label: str, steps: Iterable[float], /, log: bool = False, **default: float) -> Decorator:
    """Give the lab a `Slider`."""
    [(name, value)] = default.items()
    return _control(name, Slider(label, tuple(steps), log, value))


def choice(label: str, steps: Iterable[str], /, **default: str) -> Decorator:
    """Give the lab a `Choice`."""
    [(name, value)] = default.items()
    return _control(name, Choice(label, tuple(steps), value))


def case(label: str, verdict: Verdict, /, **values: Value) -> Decorator:
    """Give the lab a button that sets these values, at which the claim has this verdict."""
    return lab("", "", cases=[Case(label, verdict, values)])


def in_units(claim: Claim, factor: float, unit: str) -> Claim:
    """The claim with both sides times ``factor``, so that its numbers are the picture's."""
    sizes = ("left", "right", "trivial", "chance")
    scaled = {name: factor * size for name in sizes if (size := getattr(claim, name))}
    return replace(claim, right_name=f"{claim.right_name}, in units of {unit}", **scaled)


def counter(seed: int) -> np.random.RandomState:
    """A generator of binomial and multinomial counts that are the same in every NumPy.

    Those of `default_rng` differ between versions, and so between the build and the browser.
    """
    return np.random.RandomState(np.random.PCG64(seed))
