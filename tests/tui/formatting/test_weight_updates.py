"""The weight updates that the step pane lists."""

import re

import pytest

from tests.helpers import make_run
from tui.formatting.weight_updates import format_updates

ROWS = [(3, 1, 1), (2, 2, 1), (1, 0, 0)]


def parse_updates(step):
    """Return the label, first number and result of each update listed for `step`."""
    text = "  ".join(line.plain for line in format_updates(step, width=400, max_lines=3))
    items = re.findall(r"(\S[^:]*): (\S+) .*?= (\S+)", text)
    return {label: (float(old), float(new)) for label, old, new in items}


def test_batch_rows_add_to_pending_sums_and_the_last_shows_the_real_change():
    run = make_run(ROWS, learner="adaline", batch=True, rate="0.1")
    listed_updates = []
    for step in (1, 2, 3):
        run.seek(step)
        listed_updates.append(parse_updates(run.take_snapshot().last_step))
    assert listed_updates[0]["pending w(x1)"] == pytest.approx((0, 0.3))
    assert listed_updates[1]["pending w(x1)"] == pytest.approx((0.3, 0.5))
    # The last row's own contribution to w(x1) is -0.1, and its x2 is 0.
    assert listed_updates[2] == {"w(x1)": (0, 0.4), "w(x2)": (0, 0.3), "bias": (0, 0.1)}
    assert run.take_snapshot().model.values == pytest.approx((0.4, 0.3, 0.1))


def test_exact_batch_sums_are_in_the_weights_units():
    run = make_run([("0.5", 1), ("0.25", 1), (-1, 0)], batch=True, rate="0.1")
    run.seek(2)
    assert parse_updates(run.take_snapshot().last_step)["pending w(x1)"] == (0.05, 0.075)
