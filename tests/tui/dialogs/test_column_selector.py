"""Choosing the columns of an ambiguous table."""

from pathlib import Path

import pytest

from tests.tui.driver import run_app


async def test_three_classes_open_the_selector_with_a_preview():
    Path("pets.csv").write_text("kind,legs,grams\ncat,4,4000\nhen,2,2000\ncod,0,9000\n")
    async with run_app() as driver:
        await driver.press("d")
        text = await driver.paste_text("pets.csv")
        assert all(word in text for word in ("Columns of pets.csv", "hen", "9000"))
        await driver.press("up k down down h enter")
        assert driver.rows == [(4, 4000, 0), (2, 2000, 1), (0, 9000, 0)]
        assert "Class 1 is kind = hen" in driver.get_pane_prose("step")


@pytest.mark.parametrize(
    ("field_values", "classes", "rows"),
    [
        ({"class 1": "hen"}, ("not hen", "hen"), 3),
        ({"learn": "two", "class 1": "cat", "class 0": "cod"}, ("cod", "cat"), 2),
        ({"learn": "multiclass"}, ("cat", "cod", "hen"), 3),
        ({"learn": "multiclass", "missing": "fill"}, ("cat", "cod", "hen"), 4),
    ],
)
async def test_selector_offers_each_class_mode_and_the_table_options(field_values, classes, rows):
    Path("pets.csv").write_text("legs,grams,kind\n4,4000,cat\n2,2000,hen\n0,9000,cod\n4,,cat\n")
    async with run_app() as driver:
        await driver.paste_text("pets.csv", "")
        for name, text in field_values.items():
            await driver.fill_field(name, text)
        await driver.press("enter")
        assert (driver.snapshot.problem.class_names, len(driver.snapshot.problem.dataset)) == (classes, rows)
        await driver.press("I")
        await driver.fill_field("words", "legs", "enter")
        assert (driver.snapshot.problem.class_names, "legs=4" in driver.snapshot.problem.input_names) == (
            classes,
            True,
        )
