"""What the panes of the main screen show, compared with the model."""

import pytest
from rich.cells import cell_len

from perceptron.number_format import format_compact
from tests.helpers import read_table
from tests.tui.driver import run_app


async def test_step_pane_shows_the_old_and_new_weights():
    async with run_app() as driver:
        await driver.press("e e s")
        assert driver.get_pane_prose("step") == (
            "score = 1×0.2 + 0×0 - 0.3 = -0.1, so it predicts 0. Target 1: error = +1 "
            "w(sun): 0.2 + 0.1×(+1)×1 = 0.3 bias: -0.3 + 0.1×(+1) = -0.2 "
            "Too pessimistic: the score is pushed up; rain was 0 and took no part."
        )
        await driver.press("s")
        assert "misclassified: 1 of 4" in driver.get_pane_text("table")
        assert "this epoch: 2" in driver.get_pane_text("epochs")


async def test_table_marks_the_current_row_and_the_misclassified_rows():
    async with run_app("xor") as driver:
        await driver.press("G")
        rows = driver.get_pane_text("table").splitlines()[2:6]
        assert [("▸" in row, "✗" in row) for row in rows] == [(0, 1), (0, 0), (0, 1), (1, 0)]
        assert "cycle" in driver.get_pane_text("status")


@pytest.mark.parametrize("focus", ["", "tab", "tab tab", "tab tab tab", "shift+tab", "down", "t"])
async def test_keys_work_with_any_focused_pane(focus):
    async with run_app() as driver:
        await driver.press(f"{focus} s e")
        assert driver.snapshot.step == 4


async def test_table_of_100000_rows_scrolls():
    async with run_app("blobs", shape={"size": "100000"}) as driver:
        await driver.press("end")
        assert "100000" in driver.get_pane_text("table")
        assert "1 row in 10" in driver.get_pane_text("boundary")


@pytest.mark.parametrize("count", [1, 3, 10, 60])
@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_panes_fit_any_feature_count_and_unusual_names(count, size):

    names = [("[b]密度[/b]", "a very long name indeed ", "含糖率")[j % 3] + str(j) for j in range(count)]
    lines = [
        [*names, "y"],
        *([*(f"{(i * j + i) % 7}.5" for j in range(count)), str(i % 2)] for i in range(9)),
    ]
    async with run_app(read_table("\n".join(map(",".join, lines))), size) as driver:
        await driver.press("m m")
        assert all(cell_len(line) == size[0] for line in driver.text.splitlines())
        assert (
            "[b]" in driver.text,
            "bias" in driver.get_pane_text("weights"),
            "error = " in driver.get_pane_prose("step"),
        ) == (True,) * 3
        assert ("by score" in driver.text) == (count > 2)
        if count > 2:
            await driver.press("x x")
            assert (
                driver.state.view_state.viewport.x_feature,
                driver.state.view_state.viewport.y_feature,
            ) == (
                2,
                1,
            )


@pytest.mark.parametrize("learner", ["perceptron", "adaline", "kernel"])
async def test_current_row_shows_its_score_before_and_after_the_step(learner):
    async with run_app(learner=learner) as driver:
        for _ in range(5):
            await driver.press("s")
            snapshot, lines = driver.snapshot, driver.get_pane_text("table").splitlines()
            line_index = next(y for y, line in enumerate(lines) if "▸" in line)
            after = snapshot.problem.decision_rule.predict_row(
                snapshot.model, snapshot.problem.inputs, snapshot.last_step.row
            )
            assert format_compact(after.score, 6)[:4] in lines[line_index]
            if snapshot.last_step.after.values == snapshot.last_step.before.values:
                assert "this step" not in "".join(lines)
                continue
            assert "after this step" in lines[0]
            assert (
                format_compact(snapshot.last_step.prediction.score, 6)[:4]
                in lines[line_index + 1].partition("before")[2]
            )


async def test_drawing_starts_no_worker_and_evaluates_no_lesson_check():
    async with run_app() as driver:
        await driver.press("L 1 enter - . 5 enter")
        state, screen = driver.state, driver.app.main_screen
        state.playback.seek_to(1)  # this page's task
        state.update_view(show_proof_overlay=True)
        workers = list(driver.app.workers)
        screen.draw_panes(state.build_render_state())
        assert (state.lesson_controller.is_passed, list(driver.app.workers)) == (False, workers)
        driver.app.update_screen()
        assert (state.lesson_controller.is_passed, driver.app.background_workers.is_analyzing) == (True, True)
