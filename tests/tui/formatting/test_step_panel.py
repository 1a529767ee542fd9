"""Fitting the step panel's prose to the space and character set."""

import pytest
from rich.text import Text

from tests.tui.driver import run_app
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import fit_sentences, highlight_keys, wrap_prose
from tui.rendering.theme import DisplayTheme


@pytest.mark.parametrize(
    ("height", "expected"),
    [(3, "It got 0.5 wrong. Try a lower rate, or more epochs."), (2, "It got 0.5 wrong. i"), (0, "")],
)
def test_only_complete_sentences_are_kept(height, expected):
    lines = [Text.assemble("It got 0.5 wrong. Try a ", highlight_keys("`lower` rate, or more epochs."))]
    assert " ".join(line.plain for line in fit_sentences(lines, 20, height, Text(" i"))) == expected


async def test_long_recommendation_is_cut_at_a_sentence_and_complete_in_the_details():
    async with run_app("iris", learner="adaline", batch="on", rate="0.1", epochs="60") as user:
        await user.press("G")
        await user.wait_until(lambda: user.state.build_render_state().recommendation)
        await user.wait_for_screen()
        assert user.get_pane_prose("step").endswith(".")
        assert "Always predicting" in await user.press("i") and "Tried just now" in user.text


def test_ascii_prose_names_the_arrow_keys():
    theme = DisplayTheme(ascii=True)
    buffer = CellBuffer(40, 3, theme)
    buffer.draw_border(Text(), highlight_keys("`↓` for more"))
    assert "down for more" in "".join(buffer.characters[-1])
    (line,) = wrap_prose([highlight_keys("`←` `→` turn 1 → 2")], 40, theme)
    assert line.plain == "left right turn 1 -> 2"


@pytest.mark.parametrize("standardize", [False, True])
async def test_standardizing_is_offered_only_while_it_is_off(standardize):
    async with run_app("xor", learner="logistic", epochs=2, standardize=standardize) as driver:
        await driver.press("G")
        assert ("z standardizes" in driver.get_pane_prose("step")) != standardize
