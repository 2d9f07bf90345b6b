"""Displayed formulas are written to fit a phone. The site and the PDF join their lines again."""

import re

_CONTINUES = re.compile(r"[-+=<>]|\\(le|ge|leq|geq|approx|cdot|times|subseteq|implies)(?![a-zA-Z])")


def untagged(formula: str) -> tuple[str, str]:
    """A displayed formula without its outer environment and its number, and that ``\\tag``."""
    formula = re.sub(r"\\(begin|end)\{equation\*\}", "", formula)
    tag = "".join(re.findall(r"\\tag\{[^}]+\}", formula))
    return formula.replace(tag, ""), tag


def one_line(formula: str) -> str | None:
    r"""A formula that was broken to fit a phone, joined again. None if its lines are not one.

    >>> print(one_line(r"\begin{aligned} & a \\ &\quad \le b \end{aligned}"))
    a \le b
    """
    whole = re.fullmatch(r"\\begin\{(aligned|gathered)\}(.*)\\end\{\1\}", formula.strip(), re.S)
    if not whole or r"\begin" in whole[2] or r"\substack" in whole[2]:
        return None
    rows = re.split(r"\\\\(?:\[[\d.]+\w\w\])?", whole[2])
    if any(row.count("&") > 1 for row in rows):
        return None
    joined, *rest = (re.sub(r"^(\s|\\q?quad|\{\})+", "", r.replace("&", "")).strip() for r in rows)
    for row in rest:
        if joined.endswith(","):
            joined += rf" \qquad {row}"
        elif _CONTINUES.match(row):
            joined += f" {row}"
        else:
            return None
    return joined
