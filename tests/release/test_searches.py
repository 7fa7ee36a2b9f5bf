import json

import pytest

from tests.release.searches import POSITIONS, RECORDED, run

CASES = [json.loads(line) for line in RECORDED.read_text().splitlines()]


@pytest.mark.parametrize("game", POSITIONS)
def test_seeded_searches_are_exactly_those_of_the_release(game):
    cases = [case for case in CASES if case["game"] == game]
    assert len(cases) == 15
    for case in cases:
        variant = "patterns" if (game, case["variant"]) == ("hex", "strongest") else case["variant"]
        assert run(game, variant, case["parameters"]) == case["roots"], case["parameters"]
