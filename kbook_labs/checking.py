"""How an exercise's check is written, and how it judges. `kbook.check` is the way in."""

import functools
import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from kbook import checks as check
from kbook_labs import contents

#: A check reads each part of an answer with ``check.vector``, ``check.gram`` and the like.
__all__ = ["Feedback", "check", "exercise", "require"]

#: Takes the parts of an answer by name. It returns what it has verified, or raises a
#: ``ValueError`` that says why the answer fails.
Check = Callable[..., str]

_CHECKS: dict[str, Check] = {}
_LOOKS = {
    "correct": ("✓ Correct.", "var(--kb-margin, #16935a)"),
    "wrong": ("✗ Not yet.", "var(--kb-broken, #e04545)"),
    "unanswered": ("○ Your turn.", "var(--kb-muted, #7d8793)"),
}


@dataclass(frozen=True)
class Feedback:
    """What the check made of an answer. It is true only if the answer is correct.

    The ``verdict`` is ``"correct"``, ``"wrong"`` or ``"unanswered"``, and the ``reason`` says why.
    """

    verdict: str
    reason: str

    def __bool__(self) -> bool:
        return self.verdict == "correct"

    def __repr__(self) -> str:
        return textwrap.fill(f"{_LOOKS[self.verdict][0]} {self.reason}", 72)

    def _repr_html_(self) -> str:
        head, colour = _LOOKS[self.verdict]
        return (
            f'<p class="kb-feedback" data-verdict="{self.verdict}">'
            f'<b style="color:{colour}">{head}</b> {escape(self.reason)}</p>'
        )


def exercise(number: str) -> Callable[[Check], Check]:
    """Make a function the check of the exercise with this number."""
    return lambda function: _CHECKS.setdefault(number, function)


def require(condition: object, otherwise: str) -> None:
    """Fail the answer, with the reason ``otherwise``, unless the condition holds."""
    if not condition:
        raise ValueError(otherwise)


@functools.cache
def checks() -> Mapping[str, Check]:
    contents.modules()
    return _CHECKS


def _blank(value: Any) -> bool:
    parts: Iterable[Any] = value if isinstance(value, list | tuple) else ()
    return value is ... or any(map(_blank, parts))


def judge(number: str, answer: Mapping[str, Any]) -> Feedback:
    if not isinstance(number, str) or number not in checks():
        known = ", ".join(map(repr, sorted(checks())))
        raise ValueError(f"exercise {number!r} has no check; these have one: {known}")
    parts = list(inspect.signature(checks()[number]).parameters)
    if extra := [name for name in answer if name not in parts]:
        raise ValueError(f"exercise {number} asks for {', '.join(parts)}, and not for {extra[0]}")
    if blank := [name for name in parts if _blank(answer.get(name, ...))]:
        return Feedback("unanswered", f"Fill in {', '.join(blank)}, and run the cell.")
    try:
        return Feedback("correct", checks()[number](**answer))
    except ValueError as why:
        reason = str(why).rstrip(".")
        return Feedback("wrong", reason if reason.endswith("?") else f"{reason}.")
