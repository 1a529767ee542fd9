import pytest

from tests.snapshots.capture import RULES_PATH, SCREENS_DIRECTORY, capture_screen, format_worksheet_rules
from tests.snapshots.cases import CASES
from tui.state.views import VIEWS


@pytest.mark.parametrize("name", CASES)
async def test_screen_matches_its_snapshot(name):
    expected = (SCREENS_DIRECTORY / f"{name}.txt").read_text("utf-8")
    assert await capture_screen(CASES[name]) == expected, (
        "if the change is intended, run python -m tests.snapshots"
    )


def test_worksheet_rules_match_their_snapshot():
    assert format_worksheet_rules() == RULES_PATH.read_text("utf-8")


def test_every_view_has_a_snapshot():
    assert {view.name for view in VIEWS} <= {case.view or "boundary" for case in CASES.values()}
