"""The layout of a homework directory, and reading the students and keys in one."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from perceptron.errors import InputError
from perceptron.homework.student import Student
from perceptron.io.export.csv_escaping import format_csv_line
from perceptron.io.saved_run import is_saved_run
from perceptron.io.saved_run.reader import SavedRun
from perceptron.io.tables.source import TableSource
from perceptron.training.run import Run

SHEETS_DIRECTORY, KEYS_DIRECTORY = "sheets", "keys"
ROSTER_FILE, CLASS_KEY_FILE, PDF_FILE = "roster.csv", "key.md", "sheets.pdf"
# The roster is private too, since an LMS export holds the class's other grades.
PRIVATE_NAMES = (KEYS_DIRECTORY, CLASS_KEY_FILE, ROSTER_FILE)
ROSTER_COLUMNS = ["name", "file"]


def list_student_files(stem: str) -> tuple[str, str, str]:
    """Return the relative paths of the Markdown sheet, the CSV sheet and the key that have `stem`."""
    return f"{SHEETS_DIRECTORY}/{stem}.md", f"{SHEETS_DIRECTORY}/{stem}.csv", f"{KEYS_DIRECTORY}/{stem}.toml"


def list_roster_headings(students: Iterable[Student]) -> list[str]:
    """Return the headings of the teacher's roster, in order."""
    return list(dict.fromkeys(heading for student in students for heading in student.roster_cells))


def render_roster(students: Sequence[Student]) -> str:
    """Return roster.csv: each student's name and file stem, then their cells of the teacher's roster."""
    headings = list_roster_headings(students)
    rows = (
        [student.name, student.stem, *(student.roster_cells.get(heading, "") for heading in headings)]
        for student in students
    )
    return "".join(map(format_csv_line, [ROSTER_COLUMNS + headings, *rows]))


def read_students(directory: Path) -> list[Student]:
    """Return every student who has a key in `directory`, in the order of its roster.csv."""
    stems = {path.stem for path in directory.glob(f"{KEYS_DIRECTORY}/*.toml")}
    listed = {student.stem: student for student in _read_roster_file(directory) if student.stem in stems}
    return [*listed.values(), *(Student(stem, stem) for stem in sorted(stems - listed.keys()))]


def list_unrecorded_files(directory: Path) -> list[str]:
    """Return the generated files of a homework directory from a release that wrote no manifest."""
    students = _read_roster_file(directory)
    if not students or students[0].roster_cells or not (directory / CLASS_KEY_FILE).is_file():
        return []
    return [
        ROSTER_FILE,
        CLASS_KEY_FILE,
        *(name for student in students for name in list_student_files(student.stem)),
    ]


def load_key(path: Path) -> Run:
    """Return the saved run at `path`. Raises InputError if the file is not one."""
    source = TableSource.from_path(str(path))
    if not is_saved_run(source):
        raise InputError(f"{source.name} is neither a saved run nor a homework directory")
    return SavedRun.from_source(source).replay_run(on_read=None, on_replay=lambda run: None)


def _read_roster_file(directory: Path) -> list[Student]:
    """Return the students in the roster.csv of `directory`, or [] if it has none in our format."""
    if not (directory / ROSTER_FILE).is_file():
        return []
    try:
        text = TableSource.from_path(str(directory / ROSTER_FILE)).decode_text()
        header, *rows = [list(map(_unescape_cell, row)) for row in csv.reader(io.StringIO(text))]
    except (ValueError, csv.Error):
        return []
    if header[:2] != ROSTER_COLUMNS:
        return []
    return [
        Student(row[0], row[1], dict(zip(header[2:], row[2:], strict=True)))
        for row in rows
        if len(row) == len(header)
    ]


def _unescape_cell(cell: str) -> str:
    """Return `cell` without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell
