import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

from kbook import Claim, Verdict


def claim(left, right, **more):
    return Claim(left_name="a", left=left, right_name="b", right=right, **more)


@pytest.mark.parametrize(
    ("left", "right", "more", "verdict", "true"),
    [
        (1, 2, {}, Verdict.HOLDS, True),
        (2, 2 - 1e-12, {}, Verdict.TIGHT, True),
        (2, 2 - 1e-6, {}, Verdict.FAILS, False),
        (2e-20, 1e-20, {}, Verdict.FAILS, False),
        (2e-20, 1e-20, {"scale": 1}, Verdict.TIGHT, True),
        (1, 1.001, {"scale": 1e7}, Verdict.TIGHT, True),
        (1, 1.02, {"scale": 1e8}, Verdict.HOLDS, True),
        (1, 1.001, {"scale": 1e10}, Verdict.HOLDS, True),
        (0.2, 0.85, {"scale": 1e14}, Verdict.HOLDS, True),
        (0.85, 0.2, {"scale": 1e14}, Verdict.ROUNDING, True),
        (0.2, 0.85, {"scale": 1e14, "relation": "="}, Verdict.ROUNDING, True),
        (0.85, 0.2, {"scale": 1e14, "trivial": 0.1}, Verdict.ROUNDING, True),
        (0.85, 0.2, {"scale": 1e8}, Verdict.FAILS, False),
        (2, 2 - 1e-6, {"given": ([1.0], np.float32([1]))}, Verdict.TIGHT, True),
        (2, 2 - 1e-6, {"given": (np.float64(np.float32([0.1])),)}, Verdict.TIGHT, True),
        (2, 2 - 1e-6, {"given": ([0.1], None)}, Verdict.FAILS, False),
        (3e-5, 0, {"scale": 1, "roots": True}, Verdict.TIGHT, True),
        (4e-5, 0, {"scale": 1, "roots": True}, Verdict.FAILS, False),
        (1e-3 + 4e-7, 1e-3, {"scale": 1, "roots": True}, Verdict.TIGHT, True),
        (1e-3 + 6e-7, 1e-3, {"scale": 1, "roots": True}, Verdict.FAILS, False),
        (1, 2, {"relation": "="}, Verdict.FAILS, False),
        (2, 2, {"relation": "="}, Verdict.HOLDS, True),
        (0.1, 1, {"trivial": 1}, Verdict.VACUOUS, True),
        (0.1, 0.99, {"trivial": 1}, Verdict.HOLDS, True),
        (3, 2, {"trivial": 1}, Verdict.FAILS, False),
        (3, 2, {"broken": "Why."}, Verdict.BROKEN, False),
        (1, 2, {"broken": "Why."}, Verdict.BROKEN, True),
        (1, math.nan, {"outside": "Why."}, Verdict.OUTSIDE, False),
    ],
)
def test_the_verdict_follows_from_the_sides(left, right, more, verdict, true):
    result = claim(left, right, **more)
    assert (result.verdict, bool(result)) == (verdict, true)


def test_a_side_is_never_nan_without_a_reason():
    with pytest.raises(ValueError, match="NaN"):
        claim(math.nan, 1)


def test_a_relation_that_it_cannot_judge_is_refused():
    with pytest.raises(ValueError, match="relation"):
        claim(1, 2, relation="<=")


def test_it_prints_both_sides_and_the_reason():
    lines = str(claim(3, 1234567, broken="K is not bounded.")).splitlines()
    assert [line.split(maxsplit=1)[1] for line in lines] == [
        "a ≤ b",
        "3",
        "1,234,567",
        "hypothesis broken: K is not bounded.",
    ]


@pytest.mark.parametrize(
    ("left", "right", "ratio"),
    [(0, 2, 0), (0.125, 0.5, 0.25), (-0.5, 2, None), (1, 0, None), (1, math.inf, None)],
)
def test_only_sizes_have_a_ratio(left, right, ratio):
    assert claim(left, right).ratio == ratio


@pytest.mark.parametrize(
    ("left", "right", "more", "shown"),
    [
        (1, 2, {}, "1 < 2"),
        (3, 2, {}, "3 > 2"),
        (2, 2 + 1e-12, {}, "2 = 2"),
        (1e-12, 0, {"scale": 1}, "0 = 0"),
        (0.5, 9, {"scale": 1, "tolerance": 0.5}, "0.5 < 9"),
        (0.2, 0.85, {"scale": 1e14}, "0.2 < 0.85"),
        (1, math.nan, {"outside": "Why."}, "1 ? undefined"),
        (math.nan, 1, {"outside": "Why."}, "undefined ? 1"),
    ],
)
def test_the_sign_shown_is_the_true_one(left, right, more, shown):
    assert " ".join(claim(left, right, **more).sides()) == shown


def test_the_objects_of_a_proof_are_attributes_and_only_those_shown_are_rows():
    made = claim(1, 2, shown={"m": 3, "proof": None}, kept={"path": [4]})
    for result in (made, pickle.loads(pickle.dumps(made)), replace(made, right=5)):
        assert (result.m, result.proof, result.path) == (3, None, [4])
        assert [line.split()[0] for line in str(result).splitlines()[4:]] == ["m"]
    with pytest.raises(AttributeError, match="no 'links'"):
        made.links  # noqa: B018


def test_an_estimate_may_pass_its_bound_by_chance_and_no_more():
    assert claim(2.4, 2, chance=0.5).verdict is Verdict.SAMPLING
    assert claim(2.6, 2, chance=0.5).verdict is Verdict.FAILS
