"""Editing rows, and undo."""

from fractions import Fraction

import pytest

from tests.helpers import read_table
from tests.tui.driver import run_app

GENERATOR_OPTIONS = {"size": "3000"}


async def test_flip_edit_add_delete_and_undo():
    async with run_app() as driver:
        original = driver.rows
        await driver.press("e down home down f")
        assert (driver.rows[1], driver.snapshot.step) == ((1, 1, 1), 0)
        await driver.press("enter")
        await driver.paste_text("0.25")
        await driver.press("a 2 enter y e s enter 1 enter home delete")
        assert driver.rows == [(Fraction("0.25"), 1, 1), (0, 1, 0), (0, 0, 0), (2, 1, 1)]
        await driver.press("u u u u")
        assert (driver.rows, driver.snapshot.step, driver.state.has_unsaved_edits) == (
            original,
            4,
            False,
        )


async def test_edit_can_keep_the_weights():
    async with run_app() as driver:
        await driver.press("G")
        trained_weights = driver.snapshot.model.values
        await driver.press("down f")
        assert driver.snapshot.model.values != trained_weights
        await driver.press("K")
        assert driver.snapshot.model.values == trained_weights


async def test_mouse_edits_rows():
    async with run_app() as driver:
        await driver.click("s step")
        assert driver.snapshot.step == 1
        await driver.click("  3 ", 2)
        await driver.click("f flip")
        assert driver.rows[2] == (0, 1, 1)
        pane = driver.app.main_screen.panes["boundary"]
        await driver.click_at(*(pane.region.offset + pane.plot_area.locate_cell(1.8, 0.6)))
        assert "With sun = 1.8 and rain = 0.6" in driver.get_pane_prose("step")
        await driver.click("enter drop 1")
        assert driver.rows[-1] == (Fraction("1.8"), Fraction("0.6"), 1)


async def test_probe_shows_the_arithmetic():
    async with run_app() as driver:
        await driver.press("G w 2 enter 3 enter")
        assert "score = 2×0.3 + 3×(-0.1) - 0.2 = 0.1, so it predicts 1" in driver.get_pane_prose("step")


async def test_editing_multiclass_rows():
    async with run_app(
        read_table("x,z,kind\n1,1,a\n2,5,b\n3,2,c\n", multiclass=True), learner="multiclass"
    ) as driver:
        await driver.press("down f f a 4 enter 4 enter b enter escape tab tab tab up enter 3")
        assert list(driver.snapshot.problem.dataset.labels) == [2, 1, 2, 1, 2]


async def test_edits_use_the_class_names_of_the_file():
    async with run_app(read_table("height,pet\n1.5,cat\n3,dog\n")) as driver:
        assert "Examples" in driver.get_pane_text("table")
        assert "Flipped row 1 to dog" in await driver.press("down f")
        await driver.press("a 2 enter c enter")
        assert [line.split()[3] for line in driver.get_pane_text("table").splitlines()[2:5]] == [
            "dog",
            "dog",
            "cat",
        ]


@pytest.mark.parametrize("key", ["f", "delete", "backspace"])
async def test_flip_and_delete_require_a_selected_row(key):
    async with run_app() as driver:
        assert "Select a row first" in await driver.press(f"s {key}")
        assert (driver.state.has_unsaved_edits, driver.snapshot.step) == (False, 1)


async def test_undo_restores_the_previous_dataset_with_its_pins_and_edits():
    async with run_app() as driver:
        await driver.press("down f G c s s")
        edited = driver.rows
        await driver.press("3 d s u")
        assert (driver.rows, driver.snapshot.step) == (edited, 2)
        assert (len(driver.state.document.pinned_snapshots), driver.state.has_unsaved_edits) == (1, True)


async def test_cursor_targets_only_plotted_rows(monkeypatch):
    monkeypatch.setattr("perceptron.models.metrics.MAX_INLINE_MULTIPLICATIONS", 10_000)
    monkeypatch.setattr("perceptron.geometry.points.MAX_PLOTTED_ROWS", 1000)
    async with run_app("flipped", shape=GENERATOR_OPTIONS) as driver:
        before, stride = driver.snapshot.problem.dataset.labels, 3
        await driver.press("tab tab tab left f")
        after = driver.snapshot.problem.dataset.labels
        assert [row % stride for row in range(3000) if before[row] != after[row]] == [0]
