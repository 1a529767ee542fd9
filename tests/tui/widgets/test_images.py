"""The pictures view, read back from its cells and checked against the model."""

import re

import numpy as np
import pytest
from textual.events import MouseMove

from tests.tui.driver import run_app
from tui.rendering.theme import DisplayTheme

SIGN_BY_CHARACTER = {"=": -1, "-": -1, ".": 0, "+": 1, "#": 1}


def read_weight_signs(driver, class_name):
    """Return the signs of the 8 × 8 weight image below the caption of `class_name`."""
    buffer = driver.app.main_screen.panes["pictures"].buffer
    top, left = next(
        (y + 1, match.start(1))
        for y, row in enumerate(buffer.characters)
        if (match := re.search(rf"  ([▲▼^v]?{class_name}) -?\d", "".join(row)))
    )
    if not buffer.theme.supports_hues:
        lines = [row[left : left + 8] for row in buffer.characters[top : top + 8]]
        return np.array([[SIGN_BY_CHARACTER[character] for character in line] for line in lines])
    shades = []
    for styles in buffer.styles[top : top + 4]:
        pairs = [style.replace("weight", "").split("/") for style in styles[left : left + 8]]
        shades.append([lower if upper == "text" else upper for upper, lower in pairs])
        shades.append([lower for _, lower in pairs])
    return np.sign(np.array(shades, int))


@pytest.mark.parametrize("theme", [DisplayTheme(), DisplayTheme("none", ascii=True)])
async def test_all_ten_images_fit_and_have_the_signs_of_their_weights(theme):
    async with run_app("digits", theme=theme, learner="multiclass") as driver:
        await driver.press("m")
        step = driver.snapshot.last_step
        is_bright = np.array(step.prediction.inputs, float).reshape(8, 8) >= 4
        assert (read_weight_signs(driver, step.target)[is_bright] == 1).all()
        assert (read_weight_signs(driver, step.prediction.label)[is_bright] == -1).all()
        assert re.search(rf"[▲^]{step.target} ", driver.text)
        assert re.search(rf"[▼v]{step.prediction.label} ", driver.text)
        await driver.press("e")
        for digit, unit in enumerate(driver.snapshot.model.units):
            weights, signs = np.array(unit.weights, float).reshape(8, 8), read_weight_signs(driver, digit)
            assert (signs * weights >= 0).all()
            assert (signs[abs(weights) > abs(weights).max() / 2] != 0).all()


async def test_drawing_is_classified_and_changes_no_row():
    async with run_app("letters", learner="multiclass") as driver:
        await driver.press("G D up up up left left space right right right right space left left space")
        await driver.press("down " * 6)
        pixels = np.array(driver.state.view_state.what_if, int).reshape(7, 5)
        assert pixels.tolist() == [[1] * 5, *[[0, 0, 1, 0, 0]] * 6]
        assert "predicts T" in driver.get_pane_text("pictures") and not driver.state.has_unsaved_edits
        await driver.press("delete")
        assert sum(driver.state.view_state.what_if) == 10
        assert "your drawing" not in await driver.press("escape")


async def test_left_button_paints_and_right_button_erases():
    async with run_app("letters", learner="multiclass") as driver:
        await driver.press("D")
        y, line = next((y, line) for y, line in enumerate(driver.text.splitlines()) if "your drawing" in line)
        x = line.index("your drawing")
        await driver.click_at(x, y + 1)
        await driver.app.on_event(MouseMove(None, x + 2, y + 2, 2, 1, 1, False, False, False))
        await driver.wait_for_screen()
        assert np.flatnonzero(driver.state.view_state.what_if).tolist() == [0, 6]
        await driver.click_at(x, y + 1, button=3)
        assert np.flatnonzero(driver.state.view_state.what_if).tolist() == [6]


async def test_browsing_visits_exactly_the_misclassified_images():
    async with run_app("letters", split="0.5", learner="multiclass") as driver:
        await driver.press("e")
        training_errors = driver.snapshot.current_evaluation.error_count
        test_errors = driver.snapshot.test_evaluation.error_count
        assert training_errors > 0 and test_errors > 0
        visited_names = []
        for _ in range(training_errors + test_errors):
            await driver.press("]")
            visited_names.append(re.search(r"(test )?row \d+", driver.get_pane_text("pictures"))[0])
            assert "✗" in driver.get_pane_text("pictures")
        assert len(set(visited_names)) == training_errors + test_errors
        assert sum(name.startswith("test") for name in visited_names) == test_errors
        assert "Misclassified picture 1 of" in await driver.press("]")
