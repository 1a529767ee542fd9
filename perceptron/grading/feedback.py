"""A student's feedback, in Markdown. It names no other student and no option, so it can be sent unread."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePath

from perceptron.grading.answer_key import AnswerKey
from perceptron.grading.class_results import StudentResult, format_mark
from perceptron.grading.explanation import explain_error, format_number
from perceptron.grading.grader import Submission
from perceptron.grading.table_grade import CriterionGrade, TableGrade
from perceptron.homework.rubric import Criterion
from perceptron.io.export.worksheet import escape_markdown, generate_markdown_table, generate_steps_table
from perceptron.text_format import sanitize_text
from perceptron.training.run import Run

NO_UPDATE_COUNTED = "None of your scores calls for an update, but the correct ones do."


def generate_feedback(result: StudentResult, points: Fraction) -> Iterator[str]:
    """Yield the feedback for `result`, with marks out of `points`."""
    submission = result.submission
    yield f"# {_escape_text(result.student.name)}\n\n"
    if submission is None:
        yield "No submission was received.\n"
        return
    if result.other_submissions:
        others = ", ".join(_format_file_name(other) for other in result.other_submissions)
        yield f"Of your files, {_format_file_name(submission)} counted. These did not: {others}.\n\n"
    if submission.error:
        yield f"Your file {_format_file_name(submission)} could not be marked: "
        yield f"{_escape_text(submission.error)}.\n"
    elif submission.fraction is None:
        yield "Your work was received. Your teacher will look at it before giving it a mark.\n"
    else:
        yield f"Your mark is {format_mark(submission.fraction, points)}.\n"
        if submission.table_grade and submission.key:
            yield from _generate_table_feedback(submission.table_grade, submission.key, points)
        elif submission.comparison and submission.comparison.explanation:
            yield "\n## The first difference\n\n"
            yield from (f"- {_escape_text(line.strip())}\n" for line in submission.comparison.explanation)


def explain_criterion(grade: TableGrade, criterion: Criterion) -> list[str]:
    """Return sentences on the first step that missed `criterion`, and on any misconception behind it."""
    criterion_grade = grade.criteria[criterion]
    if criterion_grade.first_error is None:
        return [] if criterion_grade.fraction == 1 else [NO_UPDATE_COUNTED]
    lines = explain_error(criterion_grade.first_error, criterion, grade.table)
    if misconception := criterion_grade.misconception:
        error_count = criterion_grade.counted_count - criterion_grade.earned_count
        lines.append(
            f"All {error_count} of these errors fit one pattern: {misconception.name}. {misconception.advice}"
        )
    return lines


def describe_step_counts(criterion_grade: CriterionGrade) -> str:
    """Return a count such as `11 of 12`."""
    return f"{criterion_grade.earned_count:,} of {criterion_grade.counted_count:,}"


def _generate_table_feedback(grade: TableGrade, key: AnswerKey, points: Fraction) -> Iterator[str]:
    rows = (
        [criterion.name, describe_step_counts(result), format_mark(result.fraction, criterion.share * points)]
        for criterion, result in grade.criteria.items()
    )
    yield "\n"
    yield from generate_markdown_table(["criterion", "steps correct", "points"], rows, align_left=True)
    if grade.fraction == 1:
        yield "\nEvery step is correct.\n"
        return
    yield "\nEach step was checked against your own earlier numbers, so an error costs only its own step.\n"
    for criterion, result in grade.criteria.items():
        if lines := explain_criterion(grade, criterion):
            position = (
                f": first missed at step {result.first_error.step.number:,}" if result.first_error else ""
            )
            yield f"\n## {criterion.name.capitalize()}{position}\n\n"
            yield from (f"- {_escape_text(line)}\n" for line in lines)
    yield "\n## The correct table\n\n"
    yield from generate_steps_table(Run(key.problem, key.changes), filled=True, format_number=format_number)


def _format_file_name(submission: Submission) -> str:
    return _escape_text(PurePath(submission.path).name)


def _escape_text(text: str) -> str:
    """Return `text` as Markdown. A colon before a space starts no link or emoji, so it stays readable."""
    return escape_markdown(sanitize_text(text)).replace("\\: ", ": ")
