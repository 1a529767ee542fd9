"""Numeric targets, step units and a network's settings, on screen."""

from pathlib import Path

from tests.tui.driver import run_app
from tui.actions.datasets import open_file


async def test_a_column_is_chosen_as_a_numeric_target_and_its_rows_are_edited():
    Path("t.csv").write_text("x,price\n1,2.5\n2,4.5\n3,6.25\n")
    async with run_app() as driver:
        state = driver.app.state
        driver.start_action(lambda state: open_file(state, Path("t.csv")))
        await driver.wait_until(lambda: "Columns of t.csv" in driver.text)
        await driver.fill_field("target", "price", "enter")
        await driver.wait_until(lambda: not state.problem.has_classes)
        await driver.press("s")
        assert {"boundary", "scores", "proof"}.isdisjoint(state.build_render_state().tabs)
        (output,) = state.run.result_model.compute_outputs(state.problem.inputs)[2]
        assert f"6.25 {output:.4g}" in " ".join(driver.get_pane_text("table").split())

        assert "can't be flipped" in await driver.press("down f")
        await driver.press("enter")
        await driver.fill_field("t0", "-7", "enter")
        assert state.problem.examples.target_values.ravel().tolist() == [-7, 4.5, 6.25]


async def test_xor_is_wired_by_hand_from_step_units():
    options = {"hidden": 2, "activation": "step", "output": "step", "weights": "2,2;-2,-2;2,2"}
    async with run_app("xor", learner="network", bias="-1;3;-1", **options) as driver:
        assert "gradient" in await driver.press("s")
        assert (driver.snapshot.step, driver.snapshot.current_evaluation.error_count) == (0, 2)
        await driver.press("t" + " down" * 8 + " enter")
        await driver.fill_field("value", "-3", "enter")
        assert driver.snapshot.current_evaluation.error_count == 0


async def test_the_form_changes_the_layers_and_names_a_senseless_choice():
    async with run_app("xor", learner="network") as driver:
        await driver.press("o")
        await driver.fill_field("hidden", "3,2")
        assert "softmax' needs three" in await driver.fill_field("output", "softmax", "enter")
        await driver.fill_field("output", "linear", "enter")
        architecture = driver.snapshot.model.architecture
        assert (architecture.layer_sizes, architecture.loss) == ((3, 2, 1), "squared")
