"""Reading a roster: a list of names, or a table exported from a learning management system."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from perceptron.errors import InputError
from perceptron.homework.student import Student, fold_case, is_canvas_header, split_name
from perceptron.io.tables.cell_parser import is_number, normalize_text
from perceptron.io.tables.delimiter_detection import DIRECTIVE_PREFIXES, create_csv_reader
from perceptron.io.tables.source import TableSource
from perceptron.io.tables.text_cells import read_text_cells
from perceptron.messages import mention_option
from perceptron.text_format import format_count, format_list, quote_text

MAX_STUDENTS = 1000
MAX_ROSTER_BYTES = 5_000_000
MAX_COLUMNS = 1000
MAX_TITLE_ROWS = 4
MAX_ROWS = MAX_STUDENTS + 20  # allows for the title, the header and the rows that an LMS adds

_OWNER = r"(?:(?:student|pupil)(?: ?s)? ?)?"
# Each pattern is matched against a heading's words, in lower case and without accents.
_FULL_NAME = re.compile(
    rf"{_OWNER}full ?name|nom complet|nombre completo|nome completo|vollstandiger name|фио"
)
_GIVEN_NAME = re.compile(
    rf"{_OWNER}(?:(?:first|given)(?: ?name)?|forename)(?: ?s)?|vorname|prenoms?|voornaam|名"
)
_FAMILY_NAME = re.compile(
    rf"{_OWNER}(?:(?:last|family)(?: ?name)?|surname)|nachname|familienname|nom de famille|achternaam"
    r"|(?:primer |segundo )?apellido(?: ?s)?(?: paterno| materno)?|cognome|sobrenome|фамилия|姓"
)
# These head a full name when alone, and one part of it beside a given or family name.
_ANY_NAME = re.compile(
    rf"{_OWNER}names?|students?|pupils?|roster|nom|nombre(?: ?s)?|nome|naam|имя|姓名|氏名|名前"
    + unicodedata.normalize("NFKD", "|이름")
)
_SUMMARY_LABEL = re.compile(r"(?:(?:grand|overall|class) )?(?:total|average):?", re.IGNORECASE)
_USERNAME = re.compile(r"user ?names?")
# A comma followed by a space is part of a name, as in "Lee, Ann".
_DELIMITER_BETWEEN_CELLS = re.compile(r"[\t;|]|,(?! )")


class Roster(NamedTuple):
    students: list[Student]  # without stems
    notes: list[str]


def read_roster(source: TableSource, name_columns: Sequence[str] = ()) -> Roster:
    """Return the students in `source`, and notes on how it was read.

    `name_columns` has the headings, or numbers from 1, of the columns that make up a name. Without it
    they are found by their headings. Raises InputError if they are not clear, or a limit is exceeded.
    """
    try:
        roster = _parse_roster(source, name_columns)
        if not roster.students:
            raise InputError("it has no names; put one on each line")
        if len(roster.students) > MAX_STUDENTS:
            raise InputError(f"it is over the limit of {MAX_STUDENTS:,} names")
    except InputError as error:
        raise InputError(f"{source.name}: " + error.message, error.field) from None
    return roster


def _parse_roster(source: TableSource, name_columns: Sequence[str]) -> Roster:
    rows = _normalize_rows(read_text_cells(source, max_bytes=MAX_ROSTER_BYTES, max_rows=MAX_ROWS))
    header_index = _find_header(rows, name_columns)
    header = [] if header_index is None else [cell.rstrip(":") for cell in rows[header_index]]
    body = rows if header_index is None else rows[header_index + 1 :]
    if name_columns:
        column_count = max(map(len, rows), default=0)
        name_indices = [_resolve_column(column, header, column_count) for column in name_columns]
    elif len(header) == 1 or (not header and _is_name_list(source)):
        return Roster(_read_name_list(source)[len(rows) - len(body) :], [])
    elif not (name_indices := _find_name_columns(header)):
        raise InputError(
            f"the name columns are not clear among {format_list(header or rows[0])}; choose them with "
            + mention_option("name-columns"),
            "name-columns",
        )
    return _build_roster(header, body, name_indices)


def _read_name_list(source: TableSource) -> list[Student]:
    """Return a student for each line of `source`, whatever punctuation it has."""
    lines = (line.strip(",;\t\r\n ") for line in source.read_plain_table(MAX_ROSTER_BYTES).iter_lines())
    rows = create_csv_reader((line for line in lines if not line.lower().startswith(DIRECTIVE_PREFIXES)), ",")
    return [Student(", ".join(filter(None, row))) for row in _normalize_rows(rows)]


def _normalize_rows(raw_rows: Iterable[list[str]]) -> list[list[str]]:
    """Return `raw_rows` with normalized cells, without comments or trailing blank cells."""
    rows = []
    for cells in raw_rows:
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"it is over the limit of {MAX_COLUMNS:,} columns")
        row = [_remove_format_characters(normalize_text(cell)) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row and not row[0].startswith("# "):
            rows.append(row)
    return rows


def _remove_format_characters(cell: str) -> str:
    """Return `cell` without invisible characters, except for joiners that are part of a word's spelling."""
    if cell.isascii():
        return cell
    visible = "".join(char for char in cell if unicodedata.category(char) != "Cf" or char in "\u200c\u200d")
    return re.sub(r"(?<![^\0-\x7f])[\u200c\u200d]+", "", visible).strip()


def _is_name_list(source: TableSource) -> bool:
    """Return whether no line of `source` is divided into cells."""
    lines = source.read_plain_table(MAX_ROSTER_BYTES).iter_lines()
    unquoted_lines = (re.sub(r'"[^"]*"', "", line) for line in lines if not line.startswith(("# ", "sep=")))
    return not any(_DELIMITER_BETWEEN_CELLS.search(line.strip(",;|\t\r\n ")) for line in unquoted_lines)


def _find_header(rows: list[list[str]], name_columns: Sequence[str]) -> int | None:
    """Return the index of the header among the first rows, or None if the roster has none."""
    requested = {fold_case(column) for column in name_columns if not column.isdecimal()}
    candidates = []
    for index, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        if requested and requested <= {fold_case(cell.rstrip(":")) for cell in row}:
            return index
        patterns = (_FULL_NAME, _GIVEN_NAME, _FAMILY_NAME, _ANY_NAME, _USERNAME)
        has_name_heading = any(_match_headings(pattern, row) for pattern in patterns)
        # Below the first row, a lone word such as Pupil or Nome may be a student's name.
        is_ambiguous = (
            index > 0 and len(row) == 1 and re.fullmatch("pupil|nom|nome|first|last", row[0].lower())
        )
        if has_name_heading and not is_ambiguous:
            candidates.append(index)
    if candidates:
        # A title such as "Students" may stand above the real header.
        return next((index for index in candidates if len(rows[index]) > 1), candidates[0])
    if requested or (name_columns and _has_text_above_numbers(rows)):
        return 0 if rows else None
    return None


def _has_text_above_numbers(rows: list[list[str]]) -> bool:
    """Return whether a column has text in the first of `rows` and a number in all the others."""
    return len(rows) > 1 and any(
        not is_number(first) and all(map(is_number, others)) for first, *others in zip(*rows, strict=False)
    )


def _match_headings(pattern: re.Pattern[str], header: Sequence[str]) -> list[int]:
    """Return the indices of the headings whose words match `pattern`."""
    return [index for index, heading in enumerate(header) if pattern.fullmatch(" ".join(split_name(heading)))]


def _find_name_columns(header: Sequence[str]) -> list[int]:
    """Return the indices of the columns that make up a name, or [] if the headings don't settle it."""
    full, given, family, unspecified = (
        _match_headings(pattern, header) for pattern in (_FULL_NAME, _GIVEN_NAME, _FAMILY_NAME, _ANY_NAME)
    )
    if len(full) == 1:
        return full
    if given and family:
        return sorted(given + family)
    if len(unspecified) == 1:
        return sorted(unspecified + given + family)
    return []


def _resolve_column(column: str, header: Sequence[str], column_count: int) -> int:
    """Return the index of `column`, which is a heading or a number from 1."""
    headings = [fold_case(heading) for heading in header]
    if fold_case(column) in headings:
        return headings.index(fold_case(column))
    if column.isdecimal() and len(column) < 5 and 1 <= int(column) <= column_count:
        return int(column) - 1
    available = format_list(header) if header else format_count(column_count, "column")
    raise InputError(
        mention_option("name-columns") + f" names {quote_text(column)}, but the roster has {available}",
        "name-columns",
    )


def _build_roster(header: list[str], body: list[list[str]], name_indices: list[int]) -> Roster:
    """Return a student for each row of `body`, skipping totals, separators and the rows that Canvas adds."""
    students: list[Student] = []
    skipped_names, fallback_names = [], []
    for row_number, row in enumerate(body, 1):
        name = " ".join(row[index] for index in name_indices if index < len(row) and row[index])
        padded_row = row + [""] * (len(header) - len(row))
        cells = {heading: cell for heading, cell in zip(header, padded_row, strict=False) if heading}
        if is_canvas_header(header) and _is_canvas_extra_row(name, cells["ID"], is_at_top=not students):
            skipped_names.append(name)
            continue
        if _SUMMARY_LABEL.fullmatch(name) or not any(char.isalnum() for cell in row for char in cell):
            skipped_names.append(name)
            continue
        if not name:
            name = Student("", roster_cells=cells).identifier
            fallback_names.append(name)
        if not name:
            raise InputError(
                f"student row {row_number:,} ({quote_text(', '.join(row))}) has no name and no ID"
            )
        students.append(Student(name, roster_cells=cells))

    notes = []
    if header:
        headings = [header[index] for index in name_indices if index < len(header)]
        notes.append(f"Names are taken from {format_list(list(map(quote_text, headings)))}.")
    if skipped := [quote_text(name) for name in skipped_names if name]:
        notes.append(f"Skipped rows that are not students: {format_list(skipped)}.")
    if fallback_names:
        notes.append(f"Students with a blank name are called by their ID: {format_list(fallback_names)}.")
    return Roster(students, notes)


def _is_canvas_extra_row(name: str, user_id: str, *, is_at_top: bool) -> bool:
    """Return whether a row is Canvas's posting policy, its Points Possible, or its test student."""
    is_test_student = sorted(split_name(name)) == ["student", "test"]
    return is_test_student or (is_at_top and not user_id)
