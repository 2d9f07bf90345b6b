"""What each kind of box says at its top. The site and the notebooks both ask here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

#: Each box's directive, with its heading where the author gives none.
BOXES = {
    "statement": "",
    "exercise": "",
    "proof": "Proof",
    "predict": "Predict",
    "remark": "Remark",
    "correction": "Correction",
    "fold": "Routine step",
    "hint": "Hint",
    "solution": "Solution",
}
#: The words that a number follows, which no line break should part from it.
NUMBERED = r"\b(?:[Cc]hapter|[Ss]ection|[Ee]xercise|Definition|Fact|Lemma|Proposition|Theorem)"
FOLDED = ("fold", "hint", "solution")
DIFFICULTIES = {"1": "★☆☆ warm-up", "2": "★★☆ standard", "3": "★★★ hard"}
EXERCISE_KINDS = ("proof", "computation", "counterexample")


@dataclass(frozen=True)
class Heading:
    """``name``, ``title`` and ``badge`` are Markdown."""

    name: str
    title: str = ""
    badge: str = ""
    anchor: str = ""


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


def equation_anchors(tex: str) -> list[tuple[str, str]]:
    """The anchor and the link text of each ``\\tag`` in a displayed formula."""
    return [(f"eq-{slug(tag)}", f"({tag})") for tag in re.findall(r"\\tag\{([^}]+)\}", tex)]


def _provenance(name: str, options: Mapping[str, str]) -> str:
    if "quoted" in options:
        key, comma, place = options["quoted"].partition(",")
        return f"quoted from {{cite:t}}`{key}`{comma}{place}"
    by = options.get("by", "paper")
    known = {"paper": "from the paper", "book": "this book's", "standard": "standard"}
    origin = known.get(by, f"after {{cite:t}}`{by}`")
    return origin if name.startswith("Definition") else f"{origin} · proved here"


def heading(box: str, argument: str, options: Mapping[str, str]) -> Heading:
    """The heading of the directive ``box``, given its argument and its options."""
    title = options.get("title", "")
    if box == "statement":
        return Heading(argument, title, _provenance(argument, options), slug(argument))
    if box == "exercise":
        difficulty, kind = options.get("difficulty", ""), options.get("kind")
        if difficulty not in DIFFICULTIES or kind not in EXERCISE_KINDS:
            raise ValueError(f"an exercise needs :difficulty: 1 to 3 and a :kind: {EXERCISE_KINDS}")
        name = f"Exercise {argument}"
        return Heading(name, title, f"{DIFFICULTIES[difficulty]} · {kind}", slug(name))
    if box in ("remark", "correction"):
        return Heading(BOXES[box], argument)
    return Heading(argument or BOXES[box])
