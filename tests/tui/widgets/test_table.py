"""The table pane's headings and marks."""

import pytest

from tests.tui.driver import run_app


@pytest.mark.parametrize("dataset", ["and", "walk", "xor"])
async def test_truth_tables_spell_out_their_headings_in_80_columns(dataset):
    async with run_app(dataset) as driver:
        heading = driver.get_pane_text("table").splitlines()[1].strip("│").split()
        assert heading == [*driver.snapshot.problem.input_names, "target", "score", "prediction"]


async def test_tie_that_counts_as_a_mistake_is_named():
    async with run_app("and", tie="mistake") as driver:
        assert driver.get_pane_prose("table").count("0 tie ✗") == 4


async def test_long_feature_names_wrap_in_a_tall_pane():
    async with run_app("iris", (160, 45)) as driver:
        first_line, second_line = driver.get_pane_text("table").splitlines()[1:3]
        assert first_line.split()[1:3] == ["sepal", "sepal"]
        assert second_line.split()[1:3] == ["length", "width"]
        await driver.click("4.9")
        assert driver.state.view_state.selected_row == 1


@pytest.mark.parametrize(("learner", "shows_loss"), [("perceptron", False), ("logistic", True)])
async def test_loss_is_shown_only_if_it_is_not_the_error_count(learner, shows_loss):
    async with run_app(learner=learner) as driver:
        assert ("loss" in driver.get_pane_text("table")) == shows_loss


@pytest.mark.parametrize("options", [{"learner": "kernel"}, {"like": "mit"}])
async def test_update_counts_hide_no_feature_of_a_truth_table(options):
    async with run_app(**options) as driver:
        assert driver.get_pane_text("table").splitlines()[1].split()[1:4] == ["sun", "rain", "α"]
