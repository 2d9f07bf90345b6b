"""A lab: some controls, and a pure function from their values to a `Scene`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any, TypeAlias

from kbook import checks as check
from kbook.claims import Verdict
from kbook.scene import Scene

Value: TypeAlias = float | str


@dataclass(frozen=True)
class Slider:
    """A number. The site precomputes ``steps``; any value between their ends can be recomputed.

    If every step is an ``int``, the value is a whole number. ``log`` spaces Jupyter's slider
    geometrically.
    """

    label: str
    steps: Sequence[float]
    log: bool = False
    default: float | None = None

    @property
    def whole(self) -> bool:
        return all(isinstance(step, int) for step in self.steps)

    def accept(self, name: str, value: Any) -> float:
        accept = check.integer if self.whole else check.number
        return accept(value, name, at_least=self.steps[0], at_most=self.steps[-1])

    def nearest(self, value: float) -> float:
        """The value of the domain that is nearest to any number."""
        held = min(max(value, self.steps[0]), self.steps[-1])
        return round(held) if self.whole else held


#: The domain of a lab's ``seed``.
SEED = Slider("seed", (0, 2**32 - 1))


@dataclass(frozen=True)
class Choice:
    """One of a few short phrases."""

    label: str
    steps: Sequence[str]
    default: str | None = None

    def accept(self, name: str, value: Any) -> str:
        return check.choice(value, name, self.steps)


@dataclass(frozen=True)
class Case:
    """A button that sets the controls to a telling case, and the verdict to be found there.

    Controls that ``values`` does not name go back to their defaults.
    """

    label: str
    verdict: Verdict
    values: Mapping[str, Value]


@dataclass(frozen=True)
class Lab:
    """Calling a lab checks the values, fills in the defaults and returns the scene."""

    id: str
    title: str
    controls: Mapping[str, Slider | Choice]
    cases: Sequence[Case]
    function: Callable[..., Scene]

    @property
    def defaults(self) -> dict[str, Value]:
        """Each argument's default: its control's, or else the function's, as for ``seed``."""
        values = {name: p.default for name, p in signature(self.function).parameters.items()}
        return values | {n: c.default for n, c in self.controls.items() if c.default is not None}

    def accept(self, values: Mapping[str, Any]) -> dict[str, Value]:
        """Every argument of the function, checked against its domain."""
        accepted = self.defaults
        for name, value in values.items():
            if name not in accepted:
                raise ValueError(f"lab {self.id!r} has no {name!r}; it has {', '.join(accepted)}")
            accepted[name] = self.controls.get(name, SEED).accept(name, value)
        return accepted

    def __call__(self, **values: Any) -> Scene:
        return self.function(**self.accept(values))


Decorator: TypeAlias = Callable[[Callable[..., Scene]], Lab]


def lab(
    id: str, title: str, /, cases: Sequence[Case] = (), **controls: Slider | Choice
) -> Decorator:
    """Make a lab of a function. Over another lab, put these controls and cases before its own."""

    def make(below: Callable[..., Scene]) -> Lab:
        if isinstance(below, Lab):
            return Lab(
                id, title, {**controls, **below.controls}, [*cases, *below.cases], below.function
            )
        return Lab(id, title, controls, cases, below)

    return make
