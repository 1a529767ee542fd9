"""Finding the lessons that the argument of `learn` names."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from perceptron.errors import InputError
from perceptron.io.tables.limits import has_saved_run_marker
from perceptron.io.tables.source import TableSource
from perceptron.text_format import quote_text
from tui.lesson_loading.validation import validate_lesson
from tui.lessons.lesson import Lesson, load_built_in_lessons, parse_lesson

MAX_LESSON_BYTES = 1_000_000


def find_lesson(name: str, view_names: Collection[str] = ()) -> Lesson:
    """Return the built-in lesson numbered `name`, or else the validated lesson in the file `name`.

    A lesson file may name only the views in `view_names`, unless that is empty.
    """
    built_in_lessons = {str(number): lesson for number, lesson in enumerate(load_built_in_lessons(), 1)}
    if name in built_in_lessons:
        return built_in_lessons[name]
    if not os.path.exists(os.path.expanduser(name)):
        raise InputError(
            f"there is no lesson {quote_text(name, 200)}: "
            f"give a number from 1 to {len(built_in_lessons)}, or a file"
        )
    path = Path(name).expanduser()
    content = _read_file_prefix(path)
    if len(content) > MAX_LESSON_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_LESSON_BYTES // 10**6} MB for a lesson file")
    if path.is_file():  # a pipe has no stable path
        path = path.resolve()
    lesson = parse_lesson(TableSource(path.name, content).decode_text(), path, str(path), view_names)
    validate_lesson(lesson)
    return lesson


def load_lesson_directory(directory: str, view_names: Collection[str] = ()) -> list[Lesson]:
    """Return the lessons in `directory` in order of file name, skipping saved runs and hidden files."""
    try:
        paths = [path for path in Path(directory).expanduser().iterdir() if path.suffix.lower() == ".toml"]
    except OSError as error:
        raise InputError(
            f"can't read the lessons in {quote_text(directory, 200)}: {error.strerror}"
        ) from None
    lessons = [
        find_lesson(str(path.absolute()), view_names)
        for path in sorted(paths, key=_get_natural_sort_key)
        if not path.name.startswith(".") and not has_saved_run_marker(_read_file_prefix(path))
    ]
    if not lessons:
        raise InputError(f"there is no lesson in {quote_text(directory, 200)}: each is a .toml file")
    return lessons


def _get_natural_sort_key(path: Path) -> str:
    """Return the file name of `path` with its numbers zero-padded, so that 2 sorts before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), path.name.lower())


def _read_file_prefix(path: Path) -> bytes:
    """Return the contents of `path`, up to one byte past `MAX_LESSON_BYTES`."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_LESSON_BYTES + 1)
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
