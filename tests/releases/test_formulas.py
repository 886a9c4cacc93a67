"""Dice that release 0.1.0 stored in logs and on sheets still mean what they meant."""

import json

import pytest

from campaigns.games import formulas
from tests.releases.store import HERE

pytestmark = pytest.mark.once


def test_a_formula_of_the_first_release_is_read_and_added_up_as_it_was():
    lines = (HERE / "0.1.0" / "formulas.jsonl").read_text("utf-8").splitlines()
    assert len(lines) > 100
    for then in map(json.loads, lines):
        formula = formulas.parse(then["typed"], {})
        (result,) = formulas.roll_entered(formula, then["faces"], {})
        assert then | {"read": str(formula), "label": formula.label, "total": result.total} == then
