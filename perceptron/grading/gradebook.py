"""The files of a marks directory: the gradebook, the file for Canvas to import, and the feedback."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

from perceptron.grading.cell_values import parse_typed_number
from perceptron.grading.class_results import StudentResult, compute_mark
from perceptron.grading.feedback import generate_feedback
from perceptron.grading.uploads import CANVAS_FILE, FEEDBACK_DIRECTORY, GRADEBOOK_FILE
from perceptron.homework.directory import list_roster_headings
from perceptron.homework.rubric import CRITERIA
from perceptron.homework.student import create_unique_stems, is_canvas_header
from perceptron.io.export.csv_escaping import format_csv_line
from perceptron.io.tables.source import TableSource
from perceptron.io.tables.text_cells import read_text_cells
from perceptron.number_format import format_exact

BASE_COLUMNS = ["name", "file", "right", "of", "first wrong step", "first wrong column", "slips", "note"]
COLUMNS = [*BASE_COLUMNS, *(f"{criterion.name} %" for criterion in CRITERIA), "needs review"]
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read a CSV file as UTF-8


def render_marks_files(results: Sequence[StudentResult], points: Fraction, title: str) -> dict[str, bytes]:
    """Return the content of each file of a marks directory, by relative path. `title` names the homework."""
    headings = list_roster_headings(result.student for result in results)
    texts = {GRADEBOOK_FILE: _render_gradebook(results, headings, points)}
    if is_canvas_header(headings):
        texts[CANVAS_FILE] = _render_canvas_import(results, headings, points, title)
    for result in results:
        if not result.is_unidentified:
            texts[f"{FEEDBACK_DIRECTORY}/{result.student.stem}.md"] = "".join(
                generate_feedback(result, points)
            )
    return {name: text.encode() for name, text in texts.items()}


def list_unrecorded_files(directory: Path) -> list[str]:
    """Return the generated files of a marks directory from a release that wrote no manifest."""
    path, header = directory / GRADEBOOK_FILE, (BYTE_ORDER_MARK + format_csv_line(BASE_COLUMNS)).encode()
    if not path.is_file() or not (source := TableSource.from_path(str(path))).data.startswith(header):
        return []
    names = [row[0] for row in read_text_cells(source, max_bytes=10**7, max_rows=10**5)[1:]]
    return [GRADEBOOK_FILE, *(f"{FEEDBACK_DIRECTORY}/{stem}.md" for stem in create_unique_stems(names))]


def _render_gradebook(results: Sequence[StudentResult], headings: list[str], points: Fraction) -> str:
    """Return the gradebook: the roster's own columns, so that an LMS can match IDs, and then ours."""
    header = [f"{heading} (roster)" if heading in COLUMNS else heading for heading in headings] + COLUMNS
    rows = (
        _list_roster_cells(result, headings, points) + _list_result_cells(result, points)
        for result in results
    )
    return _render_csv([header, *rows])


def _list_roster_cells(result: StudentResult, headings: list[str], points: Fraction) -> list[str]:
    """Return a student's roster cells. A Moodle grading worksheet gets the mark, on its own scale."""
    cells = dict(result.student.roster_cells)
    if result.student.moodle_id and "Grade" in cells:
        maximum = parse_typed_number(cells.get("Maximum grade") or cells.get("Maximum Grade") or "")
        cells["Grade"] = _format_released_mark(result, maximum or points)
    return [cells.get(heading, "") for heading in headings]


def _list_result_cells(result: StudentResult, points: Fraction) -> list[str]:
    submission, cells = result.submission, {"name": result.student.name}
    if submission is None:
        cells["note"] = "missing"
    elif submission.error:
        cells |= {
            "file": submission.path,
            "note": " ".join([f"unreadable: {submission.error}", *submission.notes]),
        }
    else:
        step, column = submission.first_wrong_cell or ("", "")
        cells |= {
            "file": submission.path,
            "right": _format_released_mark(result, points),
            "of": format_exact(points),
            "first wrong step": str(step),
            "first wrong column": column,
            "slips": "; ".join(submission.misconception_names),
            "note": " ".join(submission.notes),
            "needs review": submission.review_reason,
        }
        if submission.table_grade:
            for criterion, grade in submission.table_grade.criteria.items():
                cells[f"{criterion.name} %"] = format_exact(compute_mark(grade.fraction, Fraction(100)))
    return [cells.get(column, "") for column in COLUMNS]


def _render_canvas_import(
    results: Sequence[StudentResult], headings: list[str], points: Fraction, title: str
) -> str:
    """Return Canvas's student columns and one assignment, for the students who have a released mark.

    Canvas takes every column after Section for an assignment, so importing the whole gradebook would
    create spurious assignments, and restore the roster's old grades for the others.
    """
    student_headings = headings[: headings.index("Section") + 1]
    points_row = ["Points Possible", *[""] * (len(student_headings) - 1), format_exact(points)]
    rows = (
        [*(result.student.roster_cells.get(heading, "") for heading in student_headings), mark]
        for result in results
        if (mark := _format_released_mark(result, points))
    )
    return _render_csv([[*student_headings, title], points_row, *rows])


def _format_released_mark(result: StudentResult, points: Fraction) -> str:
    """Return the mark out of `points`, or "" if the work is missing, ungraded or withheld."""
    fraction = result.submission.fraction if result.submission else None
    return "" if fraction is None else format_exact(compute_mark(fraction, points))


def _render_csv(rows: Iterable[list[str]]) -> str:
    return BYTE_ORDER_MARK + "".join(map(format_csv_line, rows))
