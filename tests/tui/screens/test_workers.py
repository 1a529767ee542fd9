"""The background analyses."""

from threading import Event

import pytest

from perceptron.training.snapshot import RunSnapshot
from tests.helpers import read_table, train_to_end
from tests.tui.driver import make_key_event, run_app

GENERATOR_OPTIONS = {"size": "3000"}


@pytest.mark.parametrize("learner", ["perceptron", "logistic"])
async def test_placeholder_is_replaced_by_the_error_count(monkeypatch, learner):
    monkeypatch.setattr("perceptron.models.metrics.MAX_INLINE_MULTIPLICATIONS", 10_000)
    evaluation_released, count = Event(), RunSnapshot.evaluate_pending
    error_count = train_to_end(
        "flipped", GENERATOR_OPTIONS, learner=learner, updates=1
    ).current_evaluation.error_count
    async with run_app("flipped", (160, 45), shape=GENERATOR_OPTIONS, learner=learner, updates=1) as driver:
        monkeypatch.setattr(
            RunSnapshot, "evaluate_pending", lambda snapshot: evaluation_released.wait(10) and count(snapshot)
        )
        await driver.app.on_event(make_key_event("G"))
        await driver.wait_until(lambda: "limit" in driver.text)
        assert "counting…" in driver.text
        evaluation_released.set()
        assert f"misclassified: {error_count:,} of 3,000" in await driver.press("escape")


async def test_high_final_error_gets_a_verified_recommendation():
    rows = "".join(f"{1000 + i},{int(i > 20)}\n" for i in range(40))
    async with run_app(read_table(rows), epochs=5) as driver:
        await driver.press("G")
        assert "Tried just now: standardize" in driver.get_pane_prose("step")
