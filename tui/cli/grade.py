"""The `grade` command: grade submissions, or compare a program's weights with a run."""

import glob
import os
from argparse import Namespace
from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from pathlib import Path

from perceptron.errors import InputError
from perceptron.grading.class_results import collect_results, compute_mark, format_mark, summarize_class
from perceptron.grading.feedback import describe_step_counts, explain_criterion
from perceptron.grading.gradebook import list_unrecorded_files, render_marks_files
from perceptron.grading.grader import Grader, Submission
from perceptron.grading.uploads import (
    CANVAS_FILE,
    FEEDBACK_DIRECTORY,
    GRADEBOOK_FILE,
    is_archive,
    iter_uploads,
)
from perceptron.homework.output_directory import OutputDirectory
from perceptron.messages import render_message
from perceptron.number_format import count_decimal_places, parse_number
from perceptron.text_format import quote_text, sanitize_text
from tui.cli.output import format_json, print_notice
from tui.formatting.options import format_as_flag

MAX_POINTS = 1_000_000


def run_command(options: Namespace) -> int:
    """Grade `options.files` against `options.key`, and for a class write the gradebook and feedback."""
    points = _parse_points(options.points)
    if options.output:
        _open_marks_directory(Path(options.output).expanduser()).check_usable(overwrite=options.force)
    key_path = Path(options.key).expanduser()
    grader = Grader(key_path)
    paths = list(_expand_patterns(options.files))
    submissions = [grader.grade_upload(upload) for upload in iter_uploads(paths)]
    containers = [path for path in paths if os.path.isdir(path) or is_archive(path)]
    is_class = bool(containers or options.output or len(submissions) > 1)
    if not is_class and (error := submissions[0].error):
        raise InputError(error if submissions[0].path in error else f"{submissions[0].path}: " + error)
    if not submissions and not grader.students:
        raise InputError(f"{containers[0]} has no files to grade")

    results = collect_results(submissions, grader.students)
    if options.json:
        print(format_json([_build_record(submission, points) for submission in submissions]))
    else:
        for submission in submissions:
            lines = _describe_submission(submission, points, in_full=not is_class)
            print("\n  ".join(sanitize_text(render_message(line, format_as_flag)) for line in lines))
    if not is_class:
        return 0
    for line in summarize_class(results):
        if options.json:
            print_notice(line)
        else:
            print(sanitize_text(line))

    files = render_marks_files(results, points, title=key_path.resolve().stem)
    if directory := _choose_marks_directory(options, grader.directory, containers, files):
        if directory.list_changed_files(files):
            input_paths = [key_path, *(Path(submission.path) for submission in submissions)]
            directory.replace_files(files, input_paths=input_paths)
        print_notice(
            f"The marks are in {directory.path / GRADEBOOK_FILE}, "
            f"and each student's feedback is in {directory.path / FEEDBACK_DIRECTORY}."
        )
        if CANVAS_FILE in files:
            print_notice(f"To put the marks into Canvas, import {directory.path / CANVAS_FILE}.")
    return 0


def _parse_points(text: str) -> Fraction:
    try:
        points = parse_number(text)
    except InputError:
        points = Fraction(0)
    if not 0 < points <= MAX_POINTS or count_decimal_places(points) not in (0, 1, 2):
        raise InputError(
            f"--points must be above 0 and at most {MAX_POINTS:,}, with at most two decimal places, "
            f"not {quote_text(text)}"
        )
    return points


def _expand_patterns(arguments: list[str]) -> Iterator[str]:
    """Yield each path in `arguments`, expanding `~` and wildcards, which Windows shells leave as they are."""
    for argument in map(os.path.expanduser, arguments):
        is_pattern = not os.path.lexists(argument) and any(wildcard in argument for wildcard in "*?")
        matches = sorted(glob.glob(argument.replace("[", "[[]"))) if is_pattern else [argument]
        if not matches:
            raise InputError(f"no file matches {argument}")
        yield from matches


def _open_marks_directory(path: Path) -> OutputDirectory:
    return OutputDirectory(path, "marks", list_unrecorded_files)


def _choose_marks_directory(
    options: Namespace, homework_directory: Path | None, containers: list[str], files: dict[str, bytes]
) -> OutputDirectory | None:
    """Return `options.output`, or else the first of marks, marks-2... in which `files` would lose nothing.

    Returns None for loose files that were graded against a saved run, which have no obvious directory.
    """
    if options.output:
        return _open_marks_directory(Path(options.output).expanduser())
    if homework_directory:
        parent = homework_directory
    elif containers:
        parent = Path(containers[0]).parent if is_archive(containers[0]) else Path(containers[0])
    else:
        return None
    names = ("marks" if number == 1 else f"marks-{number}" for number in count(1))
    return next(
        directory
        for directory in (_open_marks_directory(parent / name) for name in names)
        if directory.is_empty
        or not directory.list_changed_files(files)
        or (options.force and directory.path.is_dir() and not directory.list_conflicts(files))
    )


def _describe_submission(submission: Submission, points: Fraction, *, in_full: bool) -> list[str]:
    """Return the mark of `submission` and its notes, and if `in_full` the arithmetic of its first errors."""
    title = submission.path
    if submission.student and submission.student.stem != Path(submission.path).stem:
        title += f" ({submission.student.stem})"
    if submission.error:
        lines = [f"{title}: not graded: " + submission.error + "."]
    elif submission.fraction is None:
        lines = [f"{title}: withheld for review: {submission.review_reason}."]
    else:
        lines = [f"{title}: {format_mark(submission.fraction, points)}."]
    if grade := submission.table_grade:
        for criterion, result in grade.criteria.items():
            if result.fraction < 1 and (in_full or not submission.review_reason):
                line = f"{criterion.name.capitalize()}: {describe_step_counts(result)} steps"
                if result.first_error:
                    line += f", first missed at step {result.first_error.step.number:,}"
                if result.misconception and not in_full:
                    line += f" ({result.misconception.name})"
                lines.append(f"{line}.")
                if in_full:
                    lines += (f"  {sentence}" for sentence in explain_criterion(grade, criterion))
    if submission.comparison:
        lines += submission.comparison.explanation[: None if in_full else 1]
    return [*lines, *filter(None, [submission.diagnosis]), *submission.notes]


def _build_record(submission: Submission, points: Fraction) -> dict[str, object]:
    """Return the JSON object for `submission`."""
    mark = None if submission.fraction is None else compute_mark(submission.fraction, points)
    first_wrong, grade = submission.first_wrong_cell, submission.table_grade
    criteria = grade and {
        criterion.name: {"earned": result.earned_count, "counted": result.counted_count}
        for criterion, result in grade.criteria.items()
    }
    return {
        "file": submission.path,
        "name": submission.student and submission.student.name,
        "right": 0 if submission.error else mark,
        "of": 0 if submission.error else points,
        "needs_review": submission.review_reason or None,
        "criteria": criteria,
        "first_wrong": first_wrong and {"step": first_wrong[0], "column": first_wrong[1]},
        "slip": next(iter(submission.misconception_names), None),
        "diagnosis": render_message(submission.diagnosis, format_as_flag) or None,
        "notes": submission.notes,
        "error": render_message(submission.error, format_as_flag) or None,
    }
