import pytest

from tests.classroom import (
    Sheet,
    create_homework,
    grade_json,
    parse_csv,
    slip_throughout,
    solve_sheet,
    write_csv,
)

WEIGHTS = ("w(x1)", "w(x2)", "bias")
HEBB = "and --learner hebb --epochs 2"


def grade_table(cli, table):
    return grade_json(cli, "hw", write_csv("Ann.csv", table))[0]


@pytest.mark.parametrize(
    ("headings", "alter", "expected"),
    [
        (["score"], lambda score, bias: score - bias, "forgotten bias in the score"),
        (["score"], lambda score, bias: score - 2 * bias, "subtracted bias"),
        (["error"], lambda error, _: -error, "reversed sign of the error"),
        (["error"], lambda error, _: 2 * error, "doubled rate from an error of ±2"),
        (WEIGHTS, lambda new, old: 2 * old - new, "reversed sign of the update"),
        (WEIGHTS, lambda new, old: old + 10 * (new - old), "forgotten rate"),
        (WEIGHTS, lambda new, old: old, "weights that never move"),
        (["bias"], lambda new, old: old, "forgotten bias in the update"),
    ],
)
def test_an_error_made_throughout_is_named(cli, headings, alter, expected):
    create_homework(cli, HEBB, ["Ann"])
    assert (
        grade_table(cli, solve_sheet("Ann", "hebb", slip=slip_throughout(headings, alter)))["slip"]
        == expected
    )


@pytest.mark.parametrize(
    ("reversed_steps", "other_step", "expected"),
    [({2, 4}, 0, None), ({2, 4, 6}, 0, "reversed sign of the update"), ({2, 4, 6}, 8, None)],
)
def test_a_misconception_needs_three_steps_and_must_explain_every_error(
    cli, reversed_steps, other_step, expected
):
    create_homework(cli, HEBB, ["Ann"])

    def slip(step, heading, value, old):
        if heading in WEIGHTS and step in reversed_steps:
            return 2 * old - value
        return value + 7 if (step, heading) == (other_step, "bias") else value

    assert grade_table(cli, solve_sheet("Ann", "hebb", slip=slip))["slip"] == expected


def test_weights_written_before_their_update_are_not_called_unmoving(cli):
    create_homework(cli, names=["Ann"])
    header, *rows = solve_sheet("Ann")
    earlier_weights = [list(map(str, Sheet("Ann").start)), *(row[10:] for row in rows)]
    late = [row[:10] + weights for row, weights in zip(rows, earlier_weights, strict=False)]
    assert grade_table(cli, [header, *late])["slip"] == "weights from before the step"


@pytest.mark.parametrize(
    ("key_flags", "student_flags", "expected"),
    [
        ("--batch", "", "single updates for a batch"),
        ("--fixed-bias", "", "moved a fixed bias"),
        ("--margin 0.3", "", "forgotten margin"),
        ("", "--tie positive", "tie rule"),
    ],
)
def test_work_by_another_convention_is_named(cli, key_flags, student_flags, expected):
    problem = "xor --weights 0,0 --bias 0 --epochs 4" if "tie" in expected else "and --epochs 4"
    cli(f"train {problem} {key_flags} --save run.toml")
    table = parse_csv(cli(f"export {problem} {student_flags} --as csv").out)
    assert grade_json(cli, "run.toml", write_csv("mine.csv", table))[0]["slip"] == expected
