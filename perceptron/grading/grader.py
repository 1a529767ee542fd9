"""Grading one upload: whose it is, whether it is a table of steps or a program's log, and its mark."""

import os
import re
from dataclasses import dataclass, field
from fractions import Fraction
from math import isclose
from pathlib import Path, PurePath

from perceptron.errors import InputError
from perceptron.grading.answer_key import AnswerKey
from perceptron.grading.attribution import StudentFinder
from perceptron.grading.cell_values import parse_typed_number
from perceptron.grading.program_comparison import (
    SOURCE_CODE_MESSAGE,
    ProgramComparison,
    compare_program_log,
    diagnose_table,
)
from perceptron.grading.submitted_table import SubmittedTable, find_table
from perceptron.grading.table_grade import TableGrade, find_review_reason, grade_table, matches_opening_steps
from perceptron.grading.uploads import MAX_FILE_BYTES, Upload
from perceptron.homework.directory import KEYS_DIRECTORY, list_student_files, load_key, read_students
from perceptron.homework.student import Student
from perceptron.io.saved_run import is_saved_run
from perceptron.io.tables.line_reader import TableText
from perceptron.io.tables.source import TableSource
from perceptron.text_format import format_list, quote_text

_SOURCE_CODE_SUFFIXES = {
    ".py",
    ".ipynb",
    ".java",
    ".c",
    ".cpp",
    ".cs",
    ".js",
    ".ts",
    ".m",
    ".r",
    ".jl",
    ".rs",
    ".go",
}
_UNSUPPORTED_SUFFIXES = {
    *(".doc", ".docx", ".odt", ".rtf", ".pages", ".numbers", ".pptx", ".pdf", ".html"),
    *(".png", ".jpg", ".jpeg", ".heic", ".gif", ".webp"),
}
_SUPPORTED_FORMATS = "hand in the table as CSV, Markdown, text or a workbook"
_DATE = re.compile(r"\d+([-/.])\d+\1\d+(?: .*)?|\d\d?[-. ]+[^\W\d]{3}|[^\W\d]{3}[-. ]+\d\d?")
_NAME_LINE = re.compile(r"^\W*name\W*:(.*)", re.IGNORECASE | re.MULTILINE)


@dataclass
class Submission:
    path: str
    student: Student | None = None
    is_named: bool = False  # whether its path or its Name: line names the student
    key: AnswerKey | None = None
    table_grade: TableGrade | None = None
    comparison: ProgramComparison | None = None  # for a program's log
    diagnosis: str = ""
    review_reason: str = ""  # why the mark is withheld
    error: str = ""  # why it could not be graded
    notes: list[str] = field(default_factory=list)  # for the teacher

    @property
    def fraction(self) -> Fraction | None:
        """The share of the full mark, or None if it is withheld or could not be graded."""
        result = self.table_grade or self.comparison
        return result.fraction if result and not self.review_reason else None

    @property
    def first_wrong_cell(self) -> tuple[int, str] | None:
        result = self.table_grade or self.comparison
        return result.first_wrong_cell if result else None

    @property
    def misconception_names(self) -> list[str]:
        if self.table_grade and not self.review_reason:
            return [misconception.name for misconception in self.table_grade.misconceptions]
        return (
            [self.comparison.convention_name] if self.comparison and self.comparison.convention_name else []
        )


class Grader:
    def __init__(self, key_path: Path) -> None:
        """`key_path` is a homework directory, or a saved run that is the key to every upload."""
        self.directory = key_path if os.path.isdir(key_path) else None
        self.students = read_students(key_path) if self.directory else []
        if self.directory and not self.students:
            raise InputError(
                f"{key_path} has no {KEYS_DIRECTORY}/NAME.toml, so it is not a homework directory"
            )
        self._keys = {
            student: AnswerKey(load_key(key_path / list_student_files(student.stem)[-1]))
            for student in self.students
        }
        # Any key of a class has the columns of them all.
        self._default_key = self._keys[self.students[0]] if self.students else AnswerKey(load_key(key_path))
        self._finder = StudentFinder(self.students)

    def grade_upload(self, upload: Upload) -> Submission:
        """Return the graded `upload`. A file that can't be graded has its `error` set."""
        submission = Submission(upload.path)
        try:
            candidates = self._finder.find_by_path(upload) if self.students else []
            if len(candidates) == 1:
                submission.student, submission.is_named = candidates[0], True
            source = _read_source(upload)
            text = source.read_plain_table(MAX_FILE_BYTES)
            table = find_table(text, self._keys[candidates[0]] if candidates else self._default_key)
            if self.students and not submission.student:
                self._identify_student(submission, upload, candidates, source, table)
            key = submission.key = self._keys[submission.student] if submission.student else self._default_key
            if table:
                self._grade_table(submission, table, key)
            else:
                self._grade_log(submission, text, key)
        except InputError as error:
            submission.error = error.message
        return submission

    def _identify_student(
        self,
        submission: Submission,
        upload: Upload,
        candidates: list[Student],
        source: TableSource,
        table: SubmittedTable | None,
    ) -> None:
        """Set the student of a file whose path names no one, or several: by its Name: line or its numbers."""
        if not candidates and (name_line := _NAME_LINE.search(source.data[:2000].decode(errors="ignore"))):
            candidates = self._finder.find_by_text(name_line[1].strip(" *_,;\t\r"))
        submission.is_named = bool(candidates)
        matches = candidates
        if len(candidates) != 1 and table:
            matches = self._match_numbers(table, candidates or self.students)
        if len(matches) != 1:
            # Among namesakes whose numbers don't settle it, go by the name of the sheet's file.
            stem = PurePath(upload.file_name).stem
            matches = [
                student for student in candidates if stem == student.stem or stem.endswith(f"_{student.stem}")
            ]
        if len(matches) != 1:
            stems = format_list([student.stem for student in candidates], conjunction="or")
            reason = f"it could be from {stems}" if candidates else "nothing shows whose it is"
            raise InputError(f"{reason}; give it the name of its sheet")
        submission.student = matches[0]
        if not candidates:
            submission.notes.append("It was identified by its numbers, since it has no student's name.")

    def _match_numbers(self, table: SubmittedTable, students: list[Student]) -> list[Student]:
        """Return those of `students` whose keys have the most of the first three steps of `table`."""
        for step_count in (3, 2, 1):
            matches = [s for s in students if matches_opening_steps(table, self._keys[s], step_count)]
            if matches:
                return matches
        return []

    def _grade_table(self, submission: Submission, table: SubmittedTable, key: AnswerKey) -> None:
        grade = submission.table_grade = grade_table(table, key)
        class_keys = ((student.stem, class_key) for student, class_key in self._keys.items())
        submission.review_reason = find_review_reason(grade, key, class_keys)
        submission.notes += _list_table_notes(grade)
        if not self.students:
            submission.diagnosis = diagnose_table(grade, key)

    def _grade_log(self, submission: Submission, text: TableText, key: AnswerKey) -> None:
        submission.comparison = compare_program_log(text.data.decode(), key)
        submission.diagnosis = submission.comparison.diagnosis
        if self.students:
            submission.review_reason = "it has weights but no working, so the rubric does not apply"


def _read_source(upload: Upload) -> TableSource:
    """Return the content of `upload`. Raises InputError, naming its format, if that can't be graded."""
    suffix = PurePath(upload.file_name).suffix.lower()
    if suffix in _SOURCE_CODE_SUFFIXES:
        raise InputError(SOURCE_CODE_MESSAGE)
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise InputError(f"{suffix} files are not supported; {_SUPPORTED_FORMATS}")
    source = upload.read()
    if is_saved_run(source):
        raise InputError(f"it is a saved run; {_SUPPORTED_FORMATS}")
    return source


def _list_table_notes(grade: TableGrade) -> list[str]:
    """Return remarks for the teacher on anything that may have made a table's mark too low."""
    table, notes = grade.table, []
    for result in grade.results:
        cells = map(parse_typed_number, table.input_cells.get(result.step.number, [])[3:])
        pairs = zip(cells, result.step.prediction.inputs, strict=False)
        if any(
            cell is not None and not isclose(cell, value, rel_tol=0.0051, abs_tol=0.0051)
            for cell, value in pairs
        ):
            notes.append(
                f"Step {result.step.number:,} is not on the key's row: another order, or another sheet."
            )
            break
    if table.missing_headings:
        notes.append(
            f"Its header lacks {format_list(table.missing_headings)}, so those cells count as blank."
        )
    dates = (cell for cells in table.computed_cells.values() for cell in cells if _DATE.fullmatch(cell))
    if date := next(dates, None):
        notes.append(
            f"It has dates, such as {quote_text(date)}, which is what spreadsheets make of fractions."
        )
    return notes
