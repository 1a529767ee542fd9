"""`train --repeat`."""

import json
from decimal import Decimal

import pytest

from tests.tui.cli.helpers import parse_json_output


def test_repeat_json_field_names_are_stable(cli):
    statistics = {
        f"{statistic}_{metric}"
        for statistic in ("mean", "sd", "min", "max")
        for metric in ("updates", "epochs", "wrong", "test_error")
    }
    expected = {"runs", "first_seed", "rows", "rows_left_out", "test_rows_left_out", "outcomes", *statistics}
    assert (
        set(parse_json_output(cli("train blobs --order shuffle --split 0.2 --repeat 2 --json"))) == expected
    )


def test_repeat_reports_the_mean_over_successive_seeds(cli):
    update_counts = [
        parse_json_output(cli(f"train and --order shuffle --seed {seed} --json"))["updates"]
        for seed in (5, 6, 7, 8)
    ]
    assert (
        parse_json_output(cli("train and --order shuffle --seed 5 --repeat 4 --json"))["mean_updates"]
        == Decimal(sum(update_counts)) / 4
    )
    assert "█" in cli("train and --order shuffle --repeat 20").out


def test_fresh_generates_new_rows_for_each_trial(cli):
    record = json.loads(
        cli("train line --size 10 --like mit --order random-mistake --repeat 150 --fresh --json").out
    )
    assert (record["outcomes"], record["mean_test_error"]) == (
        {"converged": 150},
        pytest.approx(0.11, abs=0.025),
    )
    assert "generated" in cli("train walk --repeat 2 --fresh").err
