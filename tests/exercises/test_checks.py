"""The exercises' checks. Beside this file, a module a chapter lists answers that are RIGHT but
other than the book's, and plausible ones that are WRONG, with words of the reason for each."""

import math
import runpy
from pathlib import Path

import pytest

import kbook
from kbook_labs import checking

LISTS = [runpy.run_path(file) for file in sorted(Path(__file__).parent.glob("[!t]*.py"))]
RIGHT = [case for names in LISTS for case in names["RIGHT"]]
WRONG = [case for names in LISTS for case in names["WRONG"]]
JUNK = ["text", None, math.nan, math.inf, [], [[1, 2], [3]], {}, 1j]


def named(cases):
    return [case[0] for case in cases]


def test_every_check_meets_a_right_and_a_wrong_answer():
    assert set(named(RIGHT)) == set(named(WRONG)) == set(checking.checks())


@pytest.mark.parametrize(("number", "answer"), RIGHT, ids=named(RIGHT))
def test_a_valid_answer_passes(number, answer):
    feedback = kbook.check(number, **answer)
    assert feedback and feedback.verdict == "correct", feedback.reason


@pytest.mark.parametrize(("number", "answer", "why"), WRONG, ids=named(WRONG))
def test_a_plausible_wrong_answer_fails_and_is_told_why(number, answer, why):
    feedback = kbook.check(number, **answer)
    assert not feedback and feedback.verdict == "wrong"
    assert why in feedback.reason


@pytest.mark.parametrize(("number", "answer"), dict(RIGHT).items(), ids=list(dict(RIGHT)))
def test_every_part_counts_and_one_of_the_wrong_kind_is_named(number, answer):
    for name in answer:
        blank = kbook.check(number, **answer | {name: ...})
        assert not blank and blank.verdict == "unanswered" and name in blank.reason
        for junk in JUNK:
            feedback = kbook.check(number, **answer | {name: junk})
            assert feedback.verdict == "wrong" and name in feedback.reason, (name, junk)


def test_a_wrong_call_is_refused():
    with pytest.raises(ValueError, match="has no check.*'3.1'"):
        kbook.check(3.1)
    with pytest.raises(ValueError, match="asks for K, K_tilde, f, and not for g"):
        kbook.check("3.1", g=1)


def test_the_readers_text_stays_text():
    feedback = kbook.check("3.1", K="<img>", K_tilde=[[1]], f=[1])
    assert "&lt;img&gt;" in feedback._repr_html_() and "<img>" not in feedback._repr_html_()
