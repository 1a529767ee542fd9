"""A student's progress through the lessons, and the report of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date

from perceptron.text_format import sanitize_text
from perceptron.text_width import align_left
from tui.lessons.lesson import Lesson
from tui.state import storage

REPORT_COLUMN_WIDTHS = (24, 7, 10, 10)  # of all but the last column


@dataclass
class LessonRecord:
    """The progress in one lesson. The field names are the keys in lessons.json."""

    passed: int = 0  # the number of consecutive pages passed, from the first
    title: str = ""
    pages: int = 0
    begun: str = ""  # an ISO date, or "" if unknown
    finished: str = ""
    first_tries: dict[str, bool] = field(default_factory=dict)  # page number -> first answer was correct
    revision: int = 1  # of the lesson whose pages `passed` and `first_tries` count


class LessonProgress:
    """Reads and updates the record of every lesson."""

    def __init__(self, stored: bool) -> None:
        """If `stored` is false, as in a kiosk, the records are kept only in memory."""
        self._is_persistent = stored
        self._unsaved_records: dict[str, LessonRecord] = {}

    def load_records(self, lessons: Sequence[Lesson] = ()) -> defaultdict[str, LessonRecord]:
        """Return the records by progress key, with those of `lessons` converted to their current revisions.

        The file is reread, as another process may have changed it.
        """
        records: defaultdict[str, LessonRecord] = defaultdict(LessonRecord)
        if self._is_persistent:
            for key, entry in storage.read_progress().items():
                if record := _parse_record(entry):
                    records[key] = record
        records.update(self._unsaved_records)
        for lesson in lessons:
            if lesson.progress_key in records:
                records[lesson.progress_key] = _convert_record(records[lesson.progress_key], lesson)
        return records

    def record_pages_passed(self, lesson: Lesson, page_count: int) -> None:
        """Record that the first `page_count` pages of `lesson` are passed, unless one of them was skipped."""
        record = self.load_records([lesson])[lesson.progress_key]
        if page_count == record.passed + 1:
            record.finished = str(date.today()) if page_count == len(lesson.pages) else ""
            self._save_record(lesson, record, page_count)

    def record_answer(self, lesson: Lesson, page_index: int, is_correct: bool) -> None:
        """Record whether the answer at `page_index` of `lesson` was correct, if it is the first one there."""
        record = self.load_records([lesson])[lesson.progress_key]
        page_number = str(page_index + 1)
        if page_index >= record.passed and page_number not in record.first_tries:
            record.first_tries[page_number] = is_correct
            self._save_record(lesson, record, record.passed)

    def _save_record(self, lesson: Lesson, record: LessonRecord, passed_count: int) -> None:
        """Store `record` for `lesson` with `passed_count` pages passed, in memory and in the file."""
        if not record.begun and not record.passed:  # progress from version 0.2 stays undated
            record.begun = str(date.today())
        record.passed = passed_count
        record.title = lesson.title
        record.revision = lesson.revision
        record.pages = len(lesson.pages)
        self._unsaved_records[lesson.progress_key] = record
        if self._is_persistent:
            storage.write_progress({key: asdict(value) for key, value in self.load_records().items()})
            self._unsaved_records.clear()


def _convert_record(record: LessonRecord, lesson: Lesson) -> LessonRecord:
    """Return `record` with its page numbers shifted past the pages that `lesson` has gained since.

    A finished lesson stays finished. Any other resumes after the last page that was passed.
    """
    if record.revision >= lesson.revision:
        return record
    new_numbers = [
        number for number, page in enumerate(lesson.pages, 1) if page.added_in_revision <= record.revision
    ]
    passed_count = 0
    if record.passed:
        is_finished = record.passed >= len(new_numbers)
        passed_count = len(lesson.pages) if is_finished else new_numbers[record.passed - 1]
    first_tries = {
        str(new_number): record.first_tries[str(old_number)]
        for old_number, new_number in enumerate(new_numbers, 1)
        if str(old_number) in record.first_tries
    }
    return replace(
        record,
        passed=passed_count,
        pages=len(lesson.pages),
        first_tries=first_tries,
        revision=lesson.revision,
    )


def _parse_record(entry: object) -> LessonRecord | None:
    """Return the record in the lessons.json value `entry`, or None if it is malformed."""
    import msgspec

    if isinstance(entry, int):  # version 0.2 stored only the number of pages passed
        entry = {"passed": entry}
    try:
        record = msgspec.convert(entry, LessonRecord)
    except msgspec.ValidationError:
        return None
    return record if record.passed >= 0 else LessonRecord()


def format_progress_report(lessons: Sequence[Lesson], records: Mapping[str, LessonRecord]) -> Iterator[str]:
    """Yield a table of the progress in `lessons`, and then in any other lesson that is in `records`."""
    rows = {lesson.progress_key: (lesson.title, len(lesson.pages)) for lesson in lessons}
    rows |= {key: (record.title or key, record.pages) for key, record in records.items() if key not in rows}
    yield f"perceptron-tui lessons, as of {date.today()}"
    yield ""
    yield _format_report_row("Lesson", "Pages", "Begun", "Finished", "First try")
    finished_count = correct_count = answer_count = 0
    for key, (title, page_count) in rows.items():
        record = records.get(key) or LessonRecord()
        first_tries = list(record.first_tries.values())
        is_finished = 0 < page_count <= record.passed
        if is_finished:
            finished_count += 1
        correct_count += first_tries.count(True)
        answer_count += len(first_tries)
        yield _format_report_row(
            title,
            f"{min(record.passed, page_count)} of {page_count}" if page_count else str(record.passed),
            record.begun or ("undated" if record.passed else "-"),
            (record.finished or "undated") if is_finished else "-",
            f"{first_tries.count(True)} of {len(first_tries)}" if first_tries else "-",
        )
    yield ""
    yield (
        f"Lessons finished: {finished_count} of {len(rows)}. "
        f"Answers right at the first try: {correct_count} of {answer_count}."
    )


def _format_report_row(*cells: str) -> str:
    """Return `cells` as one line, with all but the last padded or truncated to their column widths."""
    aligned_cells = [
        align_left(sanitize_text(cell), width)
        for cell, width in zip(cells[:-1], REPORT_COLUMN_WIDTHS, strict=True)
    ]
    return "  ".join([*aligned_cells, cells[-1]])
