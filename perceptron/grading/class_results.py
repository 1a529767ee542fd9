"""The results of a class: which submission counts for each student, and a summary."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import PurePath
from typing import NamedTuple

from perceptron.grading.grader import Submission
from perceptron.homework.student import Student, create_unique_stems
from perceptron.number_format import format_exact
from perceptron.text_format import format_count, format_list, sanitize_text


class StudentResult(NamedTuple):
    student: Student  # for a file that is no one's, a stand-in named after it
    submission: Submission | None  # the one that counts
    other_submissions: list[Submission]
    is_unidentified: bool = False


def compute_mark(fraction: Fraction, points: Fraction) -> Fraction:
    """Return `fraction` of `points`, rounded to two decimal places."""
    return points if fraction == 1 else round(fraction * points, 2)


def format_mark(fraction: Fraction, points: Fraction) -> str:
    """Return a mark such as `87.5 of 100`."""
    return f"{format_exact(compute_mark(fraction, points))} of {format_exact(points)}"


def collect_results(submissions: Sequence[Submission], students: Sequence[Student]) -> list[StudentResult]:
    """Return a result for each of `students`, then one for each submission that is no one's.

    Where a student has several submissions, each gets a note saying which one counted.
    """
    by_student: dict[Student | None, list[Submission]] = defaultdict(list)
    for submission in submissions:
        by_student[submission.student].append(submission)
    results = []
    for student in students:
        counted, *others = sorted(by_student[student], key=_rank_submission, reverse=True) or [None]  # type: ignore[list-item]
        if counted and others:
            counted.notes.append(f"This file counted, not {', '.join(other.path for other in others)}.")
            for other in others:
                other.notes.append(f"This file did not count; {counted.path} did.")
        results.append(StudentResult(student, counted, others))

    paths = [PurePath(submission.path) for submission in by_student[None]]
    names = [sanitize_text(path.name if students else path.stem) for path in paths]
    stems = create_unique_stems(names, [student.stem for student in students])
    for name, stem, submission in zip(names, stems, by_student[None], strict=True):
        results.append(StudentResult(Student(name, stem), submission, [], is_unidentified=bool(students)))
    return results


def _rank_submission(submission: Submission) -> tuple[bool, bool, bool, int, Fraction]:
    """Return a key that is greatest for the fullest table, preferring one that names its student."""
    filled_count = submission.table_grade.table.filled_cell_count if submission.table_grade else 0
    fraction = Fraction(-1) if submission.fraction is None else submission.fraction
    return not submission.error, filled_count > 0, submission.is_named, filled_count, fraction


def summarize_class(results: Sequence[StudentResult]) -> Iterator[str]:
    """Yield a sentence each on missing, ungraded and withheld work, and on common misconceptions."""
    submitted = [(result.student, result.submission) for result in results if result.submission]
    groups = {
        "Missing": [result.student.stem for result in results if result.submission is None],
        "Unreadable": [submission.path for _, submission in submitted if submission.error],
        "Withheld for review": [
            student.stem for student, submission in submitted if submission.review_reason
        ],
    }
    for title, names in groups.items():
        if names:
            yield f"{title}: {'; '.join(names)}."
    counts = Counter(name for _, submission in submitted for name in submission.misconception_names)
    if counts:
        commonest = [f"{name} ({format_count(count, 'student')})" for name, count in counts.most_common(5)]
        yield f"Commonest misconceptions: {format_list(commonest)}."
