"""The settings form."""

from fractions import Fraction

import pytest

from perceptron.learners import LEARNERS
from tests.tui.driver import run_app


async def test_invalid_value_is_shown_at_its_field_and_keeps_the_run():
    async with run_app() as driver:
        await driver.press("s s o")
        assert any(
            "rate" in line and "not above 0" in line for line in (await driver.paste_text("0")).splitlines()
        )
        await driver.paste_text("0.37", "")
        assert "2 inputs" in await driver.fill_field("weights", "1,2,3", "enter")
        assert (driver.snapshot.step, driver.snapshot.rate) == (2, Fraction("0.1"))
        await driver.press("ctrl+u enter")
        assert (driver.snapshot.step, driver.snapshot.rate, driver.app.dialog) == (2, Fraction("0.37"), None)


@pytest.mark.parametrize("learner", LEARNERS)
async def test_form_shows_the_supported_settings_of_each_learner(learner):
    async with run_app() as driver:
        await driver.press("ctrl+p")
        await driver.paste_text(f"learner: {learner}", "enter o")
        settings = driver.snapshot.problem.settings
        assert settings.learner == learner
        assert {field.name for field in driver.app.dialog.visible_fields} == LEARNERS[
            learner
        ].get_supported_settings(settings)
        assert "Conventions" in driver.text


async def test_form_accepts_a_course_and_an_explicit_row_order():
    async with run_app("and") as driver:
        await driver.press("o")
        await driver.fill_field("like", "mit")
        await driver.fill_field("order", "by number", "down")
        assert "names row 9, but" in await driver.paste_text("2,9")
        await driver.fill_field("rows", "2,3,1", "ctrl+shift+a 4 , 1 enter s")
        settings = driver.snapshot.problem.settings
        assert (settings.tie, settings.rate, settings.order, driver.snapshot.last_step.row) == (
            "mistake",
            1,
            (4, 1),
            3,
        )
