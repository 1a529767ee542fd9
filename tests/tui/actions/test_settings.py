"""Changing the rate, the threshold and the learner."""

from fractions import Fraction

from perceptron.number_format import format_exact
from tests.tui.driver import run_app


def get_weight_texts(driver):
    return list(map(format_exact, driver.snapshot.model.values))


async def test_rate_keys_apply_from_the_next_step():
    async with run_app() as driver:
        await driver.press("e + = +")
        assert "rate 1" in driver.get_pane_text("status")
        await driver.press("s")
        assert get_weight_texts(driver) == ["1.1", "0", "0.6"]
        await driver.press("- _ r")
        assert (driver.snapshot.step, driver.snapshot.rate) == (0, Fraction("0.2"))
        assert "rescales" not in driver.get_pane_prose("step")
        await driver.press("1 +")
        assert "only rescales" in driver.get_pane_prose("step")


async def test_raising_the_epoch_limit_continues_the_run():
    async with run_app(epochs=2) as driver:
        assert "are linearly separable" in await driver.press("G")
        await driver.press("o")
        await driver.fill_field("epochs", "9", "enter")
        assert (driver.snapshot.step, driver.snapshot.outcome) == (8, None)


async def test_product_feature_and_network_solve_xor():
    async with run_app("xor") as driver:
        await driver.press("P")
        assert "row 4: w1 + w2 + b ≤ 0" in driver.get_pane_prose("step")
        assert driver.get_pane_text("table").count("!") == 4
        assert "converged" in await driver.press("* G")
        assert "converged" in await driver.press("* n n n G")
        assert "h5" in await driver.press("v v")


async def test_threshold_changes_without_restarting():
    async with run_app("imbalance", learner="logistic", epochs=100) as driver:
        await driver.press("G")
        step, recall = driver.snapshot.step, driver.snapshot.current_evaluation.binary_confusion.recall
        await driver.press(", " * 9 + ". ,")
        assert driver.snapshot.step == step
        assert driver.snapshot.current_evaluation.binary_confusion.recall > recall
