"""On the API page, describe a result under the function that returns it.

These types have no public name, because no reader builds one. Their fields are public.
"""

import inspect
import sys
from typing import Any

from sphinx.application import Sphinx

from kbook import Claim, Verdict
from kbook._records import Record, Result


def result_of(function: Any) -> type[Record] | None:
    """The function's result type, unless it has an entry of its own."""
    kind = inspect.get_annotations(function).get("return")
    if not (inspect.isclass(kind) and issubclass(kind, Record)) or kind in (Claim, Result):
        return None
    package = sys.modules[".".join(kind.__module__.split(".")[:2])]
    return None if kind.__name__ in getattr(package, "__all__", ()) else kind


def methods(kind: type) -> dict[str, Any]:
    """The public methods and properties that this package gives a type."""
    ours = [c for c in reversed(kind.__mro__) if c.__module__.startswith("kbook.")]
    return {
        name: member
        for owner in ours
        for name, member in vars(owner).items()
        if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, property))
        if not name.startswith("set_")  # scikit-learn writes these into the class
    }


def _description(kind: type[Record]) -> list[str]:
    lines = [*inspect.cleandoc(kind.__doc__ or "").splitlines(), ""]
    for name, member in methods(kind).items():
        call = ""
        if inspect.isfunction(member):
            call = f"({', '.join(list(inspect.signature(member).parameters)[1:])})"
        lines.append(f"- ``{name}{call}``: {(inspect.getdoc(member) or '').splitlines()[0]}")
    return lines


def _add(app: Sphinx, what: str, name: str, value: Any, options: Any, lines: list[str]) -> None:
    kind = result_of(value) if what == "function" else None
    if kind is None:
        return
    module = sys.modules[name.rpartition(".")[0]]
    members = {name: getattr(module, name) for name in module.__all__}
    first = next(n for n, f in members.items() if inspect.isfunction(f) and result_of(f) is kind)
    text = _description(kind) if members[first] is value else [f"As for :func:`{first}`."]
    examples = (i for i, line in enumerate(lines) if line.startswith((">>>", ".. rubric::")))
    at = next(examples, len(lines))
    lines[at:at] = ["", ":Returns:", *(f"    {line}" for line in text), ""]


def _no_signature(app: Sphinx, what: str, name: str, value: Any, *_: Any) -> tuple[str, str] | None:
    """Results and verdicts are not for the reader to construct."""
    made_for_you = what == "class" and issubclass(value, (Record, Verdict)) and value is not Claim
    return ("", "") if made_for_you else None


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.napoleon")
    app.connect("autodoc-process-signature", _no_signature)
    app.connect("autodoc-process-docstring", _add, priority=600)  # after Napoleon
