"""A scene's answer, verdict, description and numbers as HTML, alike in Jupyter and on the site."""

from html import escape
from typing import Any

from kbook.claims import Claim, Verdict
from kbook.display.palette import COLOURS
from kbook.display.picture import panel_data
from kbook.scene import Answer, Scene, pretty

STYLE = """
.kb-readout, .kb-headline { font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
.kb-readout p, .kb-headline p { margin: .5em 0 0; line-height: 1.4; }
.kb-answer b { margin-right: .15em; font-size: 1.7em; font-weight: 650; line-height: 1.15; }
.kb-check { display: block; margin-top: .15em; color: var(--kb-muted); }
.kb-verdict { display: inline-block; font-weight: 600; color: var(--kb-broken); }
.kb-verdict[data-verdict="holds"] { color: var(--kb-margin); }
.kb-verdict[data-verdict="tight"] { color: var(--kb-kernel); }
.kb-verdict[data-verdict="vacuous"], .kb-verdict[data-verdict="sampling"],
.kb-verdict[data-verdict="rounding"] { color: var(--kb-net); }
.kb-numbers { display: flex; flex-wrap: wrap; gap: .1em 1.2em; font-size: .92em;
  color: var(--kb-muted); }
.kb-numbers b { color: var(--kb-measured); font-weight: 600; }
"""


def variables(dark: bool) -> str:
    """The palette as CSS declarations."""
    return "".join(f"--kb-{role}:{pair[dark]};" for role, pair in COLOURS.items())


def headline(scene: Scene) -> tuple[str, str]:
    """The answer's value and meaning, as text."""
    answer = scene.answer or Answer(scene.claim.left, scene.claim.left_name)
    return pretty(answer.value, 3), answer.meaning


def claimed(claim: Claim) -> str:
    """What the verdict is about, as text."""
    return f"Claim: {claim.left_name} {claim.relation} {claim.right_name}."


def verdict(claim: Claim) -> str:
    """What became of the claim, in a sentence, and then the hypothesis that is broken, if any."""
    left, sign, right = claim.sides()
    short = pretty(claim.left, 3), pretty(claim.right, 3)
    if right != "0" and (sign == "=" or short[0] != short[1]):
        left, right = short  # the headline's digits, unless they hide a difference
    order = "is below" if sign == "<" else "exceeds"
    sides = f"both sides are {right}" if sign == "=" else f"{left} {order} {right}"
    if claim.right_name == "0":
        sides = f"it is {left}"
    if why := claim.outside or claim.broken:
        if sign == "?":
            return f"Does not apply. {why}"
        return f"Not promised, {'though true' if claim else 'and false'} here: {sides}. {why}"
    return {
        Verdict.HOLDS: f"{'Holds' if claim.relation == '≤' else 'Checked'}: {sides}.",
        Verdict.TIGHT: f"Tight: {sides}.",
        Verdict.VACUOUS: f"True but useless: {sides}, which rules nothing out.",
        Verdict.SAMPLING: f"Too close to call: {sides} by less than the sampling error.",
        Verdict.ROUNDING: f"Too close to call: {sides} by less than the rounding error.",
        Verdict.FAILS: f"False: {sides}.",
    }[claim.verdict]


def answer(scene: Scene) -> str:
    """The headline, with the claim and its verdict."""
    claim = scene.claim
    value, meaning = map(escape, headline(scene))
    return (
        f'<p class="kb-answer"><b>{value}</b> {meaning} <span class="kb-check">'
        f'<span class="kb-claim">{escape(claimed(claim))}</span> <span class="kb-verdict" '
        f'data-verdict="{claim.verdict.name.lower()}">{escape(verdict(claim))}</span></span></p>'
    )


def details(scene: Scene) -> str:
    """The description and the other numbers."""
    listed = "".join(
        f"<span>{escape(name)} <b>{escape(pretty(value))}</b></span> "
        for name, value in scene.numbers.items()
    )
    numbers = f'<p class="kb-numbers">{listed}</p>' if listed else ""
    return f'<p class="kb-description">{escape(scene.description)}</p>{numbers}'


def scene_data(scene: Scene) -> dict[str, Any]:
    """A scene's ``panels``, and its ``readout`` as HTML in which all text is escaped."""
    panels = [panel_data(panel) for panel in scene.panels]
    return {"panels": panels, "readout": answer(scene) + details(scene)}
