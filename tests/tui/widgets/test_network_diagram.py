import pytest

from tests.tui.driver import run_app
from tests.tui.widgets.pane_helpers import create_state, get_text, open_view
from tui.widgets.network_diagram import NetworkDiagramView


def draw_neuron_view(state, size=(44, 16)):
    pane = NetworkDiagramView("neuron")
    pane.update_content(state.build_render_state(), *size)
    return get_text(pane)


def locate_marker(text):
    """Return the marker's columns to the right of the tick at 0, and its lines above the x axis."""
    lines = text.splitlines()
    axis_y = max(y for y, line in enumerate(lines) if "─ 0 ─" in line)
    marker_y = next(y for y, line in enumerate(lines) if "●" in line)
    return lines[marker_y].index("●") - lines[axis_y].index("─ 0 ─") - 2, axis_y - marker_y


async def test_the_diagram_shows_the_step_that_the_step_pane_explains():
    async with run_app("xor") as driver:
        await driver.press("s s s s")
        await open_view(driver, "neuron")
        text = driver.get_pane_text("neuron")
        assert "Σ = 0.2" in text and "predicts 1" in text and "row 4, before the update" in text
        assert "= 0.2" in driver.get_pane_text("step")
        await driver.press("down")
        assert "with the weights now" in driver.get_pane_text("neuron")


@pytest.mark.parametrize(
    ("bias", "tie", "expected_column_sign", "is_high"),
    [
        ("0.001", "negative", 1, True),
        ("-30", "negative", -1, False),
        ("0", "negative", 0, False),
        ("0", "positive", 0, True),
    ],
)
def test_the_marker_is_on_the_side_and_the_level_of_the_prediction(bias, tie, expected_column_sign, is_high):
    column, level = locate_marker(draw_neuron_view(create_state("and", bias=bias, tie=tie)))
    assert (column > 0) - (column < 0) == expected_column_sign
    assert (level > 1) == is_high


@pytest.mark.parametrize("size", [(44, 16), (44, 10), (70, 30)])
def test_the_sigmoid_has_its_formula_and_its_value(size):
    text = draw_neuron_view(create_state("and", learner="logistic", bias="1"), size)
    assert "1/(1+exp(-Σ))" in text.replace(" ", "")
    assert "p = 0.7311" in text


def test_with_several_classes_the_highest_sum_is_marked():
    state = create_state([(1, 0, 0), (0, 1, 1)], learner="multiclass", weights="1,0;3,0")
    (marked_line,) = (line for line in draw_neuron_view(state).splitlines() if "◂" in line)
    assert marked_line.split()[2:4] == ["1", "3"]


@pytest.mark.parametrize("learner", ["perceptron", "logistic", "multiclass"])
def test_a_quiz_hides_the_sum_its_marker_and_the_prediction(learner):
    state = create_state("and", learner=learner)
    state.update_view(is_quiz_active=True)
    text = draw_neuron_view(state)
    assert "Σ = ?" in text and "predicts ?" in text
    assert not set("●◂") & set(text)
