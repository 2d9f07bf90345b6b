"""The verdict, as a reader sees it."""

import math

import pytest

from kbook import Claim
from kbook_labs.readout import verdict


@pytest.mark.parametrize(
    ("left", "right", "more", "sentence"),
    [
        (3, 3, {}, "Tight: both sides are 3."),
        (0.26154, 0.8479, {}, "Holds: 0.262 is below 0.848."),
        (0.5001, 0.5002, {}, "Holds: 0.5001 is below 0.5002."),
        (1e-17, 0, {"relation": "=", "scale": 1}, "Checked: both sides are 0."),
        (
            6,
            0,
            {"right_name": "0", "broken": "Why."},
            "Not promised, and false here: it is 6. Why.",
        ),
        (0.1, 4, {"trivial": 1}, "True but useless: 0.1 is below 4, which rules nothing out."),
        (2, 1, {}, "False: 2 exceeds 1."),
        (2, 1, {"broken": "Why."}, "Not promised, and false here: 2 exceeds 1. Why."),
        (1, 2, {"outside": "Why."}, "Not promised, though true here: 1 is below 2. Why."),
        (2, math.nan, {"outside": "Why."}, "Does not apply. Why."),
    ],
)
def test_the_verdict_is_a_sentence(left, right, more, sentence):
    named = {"left_name": "a", "right_name": "b"} | more
    assert verdict(Claim(left=left, right=right, **named)) == sentence
