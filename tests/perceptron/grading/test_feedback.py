from pathlib import Path

from tests.classroom import create_homework, parse_csv, solve_sheet, write_csv


def test_each_missed_criterion_is_worked_with_the_students_own_numbers_before_the_correct_table(cli):
    cli("train and --weights 0.3,0.1 --bias 0 --epochs 1 --save run.toml")
    header, *rows = parse_csv(cli("export run.toml --as csv").out)
    assert [row[3:6] for row in rows[:3]] == [["1", "1", "1"], ["1", "0", "0"], ["0", "1", "0"]]
    rows[1][7:] = ["0.3", "1", "-1", "0.4", "0.1", "-0.1"]
    rows[2][7:] = ["0.2", "1", "-1", "0.4", "0", "-0.2"]
    rows[3][7:] = ["-0.2", "1", "0", "", "", ""]
    write_csv("in/Ann.csv", [header, *rows])
    cli("grade run.toml in")
    feedback = Path("in/marks/feedback/Ann.md").read_text("utf-8")
    expected_in_order = [
        "Your mark is 62.5 of 100.",
        "| update | 1 of 2 | 25 of 50 |",
        "## Weighted sum: first missed at step 3",
        "score = 0.4 × 0 + 0.1 × 1 + (-0.1) = 0; you wrote '0.2'.",
        "## Decision: first missed at step 4",
        "Score -0.2 and target 0 give prediction 0 and error 0.",
        "## Update: first missed at step 2",
        "w(x1) = 0.3 + 0.1 × (-1) × 1 = 0.2; you wrote '0.4'.",
        "## The correct table",
        "| 2 | 1 | 2 | 1 | 0 | 0 | 0.1 | 0.3 | 1 | -1 | 0.2 | 0.1 | -0.1 |",
    ]
    positions = list(map(feedback.index, expected_in_order))
    assert positions == sorted(positions)
    assert "pattern" not in feedback


def test_feedback_names_no_option_and_no_other_student(cli):
    create_homework(cli, names=["Ann", "Bo", "Cy"])
    write_csv("in/Ann.csv", solve_sheet("Cy"))
    write_csv("in/Bo.csv", solve_sheet("Bo", change=lambda rate, error, x: 2 * rate * error * x))
    cli("grade hw in")
    copied, doubled, missing = (
        Path(f"hw/marks/feedback/{name}.md").read_text("utf-8") for name in ("Ann", "Bo", "Cy")
    )
    assert (
        copied == "# Ann\n\nYour work was received. Your teacher will look at it before giving it a mark.\n"
    )
    assert "fit one pattern: doubled rate." in doubled
    assert " --" not in doubled
    assert missing == "# Cy\n\nNo submission was received.\n"
