import json
import os
from pathlib import Path

import pytest

from tests.classroom import NAMES, create_homework, export_answers, read_files
from tests.perceptron.grading.test_step_results import COURSES


@pytest.mark.parametrize("flags", COURSES)
def test_sheets_differ_and_take_the_same_work(cli, flags):
    names = NAMES[:3]
    create_homework(cli, flags, names)
    tables = [export_answers(cli, name) for name in names]
    update_counts = {json.loads(cli("train --json", f"hw/keys/{name}.toml").out)["updates"] for name in names}
    assert len({str(table) for table in tables}) == 3
    assert len({len(table) for table in tables}) == len(update_counts) == 1
    assert min(update_counts) >= 3
    assert "seed" not in Path("hw/sheets/Student 1.md").read_text("utf-8")


def test_the_seed_determines_every_file(cli):
    Path("names.txt").write_text("Ann\nBo\n")
    for seed, directory in ((7, "first"), (7, "same"), (8, "other")):
        cli(f"homework and --seed {seed} --roster names.txt -o {directory}")
    assert read_files("first") == read_files("same")
    assert read_files("first/keys") != read_files("other/keys")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("xor --learner kernel", "--order shuffle"),
        ("and --weights 0,0 --order given", "leaving out --weights"),
        ("digits", "too many to work by hand"),
        ("and --standardize", "long decimals"),
        ("and --epochs 51", "over 200 steps"),
        ("and --updates 2", "at least 3"),
    ],
)
def test_an_unsuitable_problem_gets_one_line_and_writes_nothing(cli, flags, expected):
    Path("names.txt").write_text("\n".join(NAMES))
    result = cli(f"homework {flags} --roster names.txt -o new/hw")
    assert (result.status, result.err.count("\n"), os.listdir()) == (2, 1, ["names.txt"])
    assert expected in result.err


def test_an_update_that_changes_no_weight_does_not_count(cli):
    """With a fixed bias, the row (0, 0) can be a mistake in every epoch and never move anything."""
    create_homework(cli, "or --margin 0.2 --fixed-bias", NAMES[:20])
    for name in NAMES[:20]:
        assert len({tuple(row[-3:]) for row in export_answers(cli, name)[1:]}) >= 3
