"""Cycle detection."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.training import cycle_detection
from tests.helpers import (
    tables,
    tie_rules,
    train_reference,
    train_to_end,
)


@given(tables(st.integers(-2, 2)), tie_rules)
def test_run_without_limits_stops_at_the_end_of_its_cycle(rows, tie):
    snapshot = train_to_end(rows, tie=tie, rate=1)
    outcome, counts, _, cycle = train_reference(rows, 1, [0] * len(rows[0]), tie, stop_on_cycle=True)
    assert (snapshot.outcome, snapshot.epoch, snapshot.cycle) == (outcome, len(counts), cycle)


@given(tables(st.integers(-9, 9)), st.integers(5, 120))
def test_cycles_between_checkpoints_are_detected_exactly(rows, epochs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cycle_detection, "MAX_CHECKPOINTS", 4)
        snapshot = train_to_end(rows, rate=1, epochs=epochs)
    outcome, _, _, cycle = train_reference(rows, 1, [0] * len(rows[0]), epochs=epochs)
    assert (snapshot.outcome, snapshot.cycle) == (outcome, cycle)


def test_shuffled_run_never_reports_a_cycle():
    assert train_to_end("xor", order="shuffle", epochs=200).outcome == "limit"
