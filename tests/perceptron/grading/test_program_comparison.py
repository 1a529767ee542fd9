from fractions import Fraction
from pathlib import Path

import pytest

from perceptron.training.run import Run
from tests.classroom import grade_json, write_csv
from tests.documents import DOCS_DIRECTORY

# On these rows, from a bias of -0.4, each convention gives a run of its own.
ROWS = [(3, 1, 1), (2, 1, 0), (-1, 0, 0), (1, -1, 1)]
CADENCES = ["step", "update", "epoch"]


def run_program(
    cadence,
    predict=lambda score: score > 0,
    rate=Fraction(1, 10),
    rows=ROWS,
    gain=1,
    bias_in_score=1,
    bias_input=1,
):
    """Yield the weights and bias of a student's perceptron after every step, update or epoch."""
    w1, w2, b = 0 * rate, 0 * rate, type(rate)("-0.4")
    for _ in range(12):
        for x1, x2, target in rows:
            error = gain * (target - predict(w1 * x1 + w2 * x2 + b * bias_in_score))
            w1, w2, b = w1 + rate * error * x1, w2 + rate * error * x2, b + rate * error * bias_input
            if cadence == "step" or (cadence == "update" and error):
                yield float(w1), float(w2), float(b)
        if cadence == "epoch":
            yield float(w1), float(w2), float(b)


def write_log(cli, records, template="{1} {2} {3}", title=""):
    cli("train --bias -0.4 --save run.toml --force", write_csv("t.csv", [("sun", "rain", "y"), *ROWS]))
    lines = (template.format(number, *weights) + "\n" for number, weights in enumerate(records, 1))
    Path("out.txt").write_text(title + "".join(lines))


def compare_log(cli, *arguments):
    write_log(cli, *arguments)
    return grade_json(cli, "run.toml", "out.txt")[0]


@pytest.mark.parametrize("cadence", CADENCES)
@pytest.mark.parametrize(
    ("template", "title"),
    [
        ("{1},{2},{3}", "w1,w2,b\n0,0,-0.4\n"),
        ("{0}: w1={1:.3f} w2={2:.3f} b={3:.3f}, 2 wrong", "Training on 4 rows\n"),
        ("{1};{2};{3}", "Run on 2027-01-02\n"),
        ("[np.float64({3}), np.float64({1}), np.float64({2})]", ""),
        ("weights: [{1} {2}]\nbias: {3}", ""),
        ("{1}\n{2}\n{3}", ""),
        ("Number {0}\nw[0] = {1}\nw[1] = {2}\nb = {3}\n", "Training on 4 rows\n"),
    ],
)
def test_a_correct_program_matches_however_it_prints(cli, cadence, template, title):
    record = compare_log(cli, run_program(cadence), template, title)
    assert (record["right"], record["first_wrong"]) == (100, None)
    assert f"after every {cadence}" in record["diagnosis"]


@pytest.mark.parametrize("cadence", CADENCES)
@pytest.mark.parametrize(
    ("bug", "expected"),
    [
        ({"predict": lambda score: score >= 0}, "with --tie positive (tie rule)"),
        ({"gain": 2}, "--rate 0.2 (doubled rate)"),
        ({"gain": -1}, "reversed sign"),
        ({"bias_in_score": 0}, "forgotten bias in the score"),
        ({"bias_input": 0}, "forgotten bias in the update"),
        ({"rate": 0.1}, "--float (rounding at a tie)"),
        ({"rows": ROWS[::-1]}, "--order 4,3,2,1"),
        ({"gain": 2, "predict": lambda score: score >= 0}, "--rate 0.2 --tie positive"),
    ],
)
def test_a_convention_is_named_only_from_three_distinct_weight_vectors(cli, cadence, bug, expected):
    records = list(run_program(cadence, **bug))
    record = compare_log(cli, records)
    assert (expected if len(set(records)) >= 3 else "too few to suggest a cause") in record["diagnosis"]
    assert record["first_wrong"]
    assert record["right"] < 100


def test_bugs_that_no_convention_reproduces_get_no_cause(cli):
    correct = list(run_program("epoch"))
    integer_weights = [(0, 0, 0)] * 6
    late_bias = [(w1, w2, -0.4 - 0.1 * epoch) for epoch, (w1, w2, _) in enumerate(correct, 1)]
    for records in (integer_weights, late_bias, [*correct[:3], ("nan", "inf", "1e999")]):
        record = compare_log(cli, records, "epoch {0}: w = [{1}, {2}], b = {3}")
        assert record["slip"] is None
        assert "--" not in record["diagnosis"]
        assert "score = " in cli("grade run.toml out.txt").out


def test_the_first_differing_step_is_shown_with_its_arithmetic(cli):
    records = list(run_program("step"))
    records[1] = (7, *records[1][1:])
    write_log(cli, records, "step {0}: w = [{1}, {2}], b = {3}, errors 1")
    assert cli("grade run.toml out.txt").out.splitlines()[1:5] == [
        "  After step 2, w(sun) is 7, but should be 0.1.",
        "  Step 2, row 2: score = 0.3 × 2 + 0.1 × 1 + (-0.3) = 0.4.",
        "    Score 0.4 and target 0 give prediction 1 and error -1.",
        "    w(sun) = 0.3 + 0.1 × (-1) × 2 = 0.1; w(rain) = 0.1 + 0.1 × (-1) × 1 = 0; "
        "bias = -0.3 + 0.1 × (-1) × 1 = -0.4.",
    ]


def test_a_log_that_stops_early_is_incomplete(cli):
    records = list(run_program("step"))
    record = compare_log(cli, records[:4])
    assert record["first_wrong"]["step"] == next(n for n in range(4, 48) if records[n] != records[3]) + 1
    assert "stops before" in record["diagnosis"]
    assert record["right"] < 100


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I could not do it.", "nor lines of weights"),
        ("w = [0, 0, 0]\nfor x in rows:\n    w[0] += 0.1 * x[0]\nprint(w)\n", "source code"),
    ],
)
def test_prose_and_source_code_are_refused(cli, text, expected):
    write_log(cli, [], title=text)
    result = cli("grade run.toml out.txt")
    assert result.status == 2
    assert expected in result.err


def test_work_after_the_first_difference_does_not_grow_with_the_log(cli, monkeypatch):
    seek_calls, seek = [], Run.seek
    monkeypatch.setattr(
        Run, "seek", lambda run, *args, **kwargs: seek_calls.append(1) or seek(run, *args, **kwargs)
    )
    counts = []
    for length in (100, 2000):
        seek_calls.clear()
        assert compare_log(cli, [(index % 7, index % 5, 3) for index in range(length)])["first_wrong"]
        counts.append(len(seek_calls))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("flags", ["--tie positive", "--order 2,3,1,4"])
def test_a_whole_table_by_another_convention_is_recognized(cli, flags):
    cli("train and --save run.toml")
    Path("steps.csv").write_text(cli(f"export and {flags} --as csv").out)
    assert f"A run with {flags} (" in cli("grade run.toml steps.csv").out


def test_the_manuals_example_prints_what_the_manual_shows(cli):
    page = (DOCS_DIRECTORY / "homework.md").read_text("utf-8")
    Path("mine.txt").write_text(page.split("`mine.txt`:")[1].split("```")[1])
    cli("train and --save and.toml")
    output = cli("grade and.toml mine.txt").out
    assert "--tie positive" in output
    assert output in page
