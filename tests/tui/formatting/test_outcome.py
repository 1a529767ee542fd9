"""The sentences on a run's outcome are true."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tui.formatting.outcome import format_percent


@pytest.mark.parametrize(
    ("flags", "rows", "expected", "suggests_more"),
    [
        ("--epochs 5", "100,0\n101,1\n", "could take up to", False),
        ("--epochs 1", "1,0\n2,1\n", "within", True),
        ("--epochs 1 --no-bias", "1,1,0\n-2,-2,0\n1,0,1\n", "no margin", False),
        ("--updates 1", "1,1\n-1,0\n", "classify them all", False),
        ("--epochs 1 --weights -1e9", "1,0\n2,1\n", "(proved).", False),
        ("--epochs 2 --order shuffle", "1,0\n1,1\n", "not linearly separable", False),
    ],
)
def test_more_epochs_are_suggested_only_if_they_would_converge(cli, flags, rows, expected, suggests_more):
    out = cli(f"train - {flags}", stdin=rows).out
    assert (expected in out, "would converge" in out) == (True, suggests_more), out


def test_recommendation_reports_the_error_rate_of_its_own_flags(cli):
    rows = [f"{50_000 + 400 * i + 37 * (i * i % 101)},{i % 7 / 10},{int(i > 49)}\n" for i in range(100)]
    Path("t.csv").write_text("".join(rows))
    out = cli("train t.csv --epochs 30").out
    flags, error = re.search(r"now: (--.*) gives a training error of (\S+%)", out).groups()
    assert "Always predicting 0 gives a training error of 50%, so this is no better than guessing." in out
    assert (
        format_percent(json.loads(cli("train t.csv --json", *shlex.split(flags)).out)["wrong"] / 100) == error
    )
    assert "Always" not in cli("train and").out


def test_percentages_are_never_rounded_to_0_or_100():
    assert [format_percent(fraction) for fraction in (0, 1 / 6001, 0.5, 6000 / 6001, 1)] == [
        "0%",
        "0.02%",
        "50%",
        "99.98%",
        "100%",
    ]


@pytest.mark.parametrize(
    ("flags", "ignored_flags"),
    [
        ("--threshold 0.9", ["--threshold"]),
        ("--learner kernel --rate 2", ["--rate"]),
        ("--learner kernel --gamma 2", ["--gamma"]),
        ("--learner kernel --like mit", []),
    ],
)
def test_ignored_flags_are_reported(cli, flags, ignored_flags):
    assert re.findall(r"no use for (\S+)\.", cli(f"train and {flags}").err) == ignored_flags


def test_recommendation_reports_the_test_error_of_its_own_flags(cli):
    rows = [f"{50_000 + 400 * i + 37 * (i * i % 101)},{i % 7 / 10},{int(i > 49)}\n" for i in range(100)]
    Path("t.csv").write_text("".join(rows))
    Path("flipped.csv").write_text("".join(row[:-2] + f"{1 - int(row[-2])}\n" for row in rows))
    out = cli("train t.csv --epochs 30 --test flipped.csv").out
    flags, test_error = re.search(r"now: (--.*) gives .* and a test error of (\S+%)", out).groups()
    report = json.loads(cli("train t.csv --json --test flipped.csv", *shlex.split(flags)).out)
    assert format_percent(report["test_error"]) == test_error and report["test_error"] > 0.5
