"""Lessons and their pages, and parsing them from TOML. docs/lessons.md describes the format."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from perceptron.errors import InputError
from perceptron.io.tables.source import TableSource
from perceptron.learners import OPTIONS
from perceptron.loading import RunOptions, is_built_in
from perceptron.messages import format_as_toml_key, render_message
from perceptron.number_format import parse_number
from perceptron.settings.options import format_option_value, parse_non_negative
from perceptron.text_format import format_list, quote_text, sanitize_text
from perceptron.training.problem import TrainingProblem
from tui.lessons.conditions import Condition, parse_condition
from tui.lessons.numeric_answer import Answer, NumericAnswer, VectorAnswer
from tui.lessons.variables import (
    NUMERIC_VARIABLES,
    PLACEHOLDER,
    PROOF_VARIABLES,
    TEXT_VARIABLES,
    VARIABLES,
    VECTOR_VARIABLES,
)

if TYPE_CHECKING:
    from tui.lessons.schema import ChoiceTable, PageTable

BUILT_IN_DIRECTORY = Path(__file__).with_name("files")
KEY_NAME = re.compile(r"`([^`]+)`")
# The values that a check on a text variable may name.
ALLOWED_VALUES = {
    "outcome": ("converged", "cycle", "limit", "diverged", "none"),
    **{option.name: option.choices for option in OPTIONS if option.choices and option.name in TEXT_VARIABLES},
}


@dataclass(frozen=True)
class LessonPage:
    """One page. It may have a question, answered by a choice or by numbers, and then a task with checks."""

    explanation: str
    question: str
    question_hint: str
    reply: str  # to the correct answer, unless that is a choice with its own reply
    task: str
    hint: str
    success_text: str
    load_problem: Callable[[], TrainingProblem] | None  # None if the page continues the previous run
    view: str
    checks: dict[str, Condition]  # by variable name
    check_texts: dict[str, str]  # the same checks, as the file has them
    choices: tuple[ChoiceTable, ...]
    answer: Answer | None
    hides_scores: bool  # until the question is answered or, without one, until the page is passed
    added_in_revision: int
    solution_keys: str  # space-separated keys that pass the page
    location: str  # the file name and page number, for error messages

    @property
    def has_question(self) -> bool:
        return bool(self.choices or self.answer)

    @property
    def checked_variables(self) -> set[str]:
        """The names of the variables that decide whether the page is passed."""
        if self.answer and isinstance(self.answer.expected, str):
            return {self.answer.expected, *self.checks}
        return set(self.checks)

    @property
    def needs_proof(self) -> bool:
        """Whether the page shows or checks a value from the separability proof."""
        texts = [self._prose, *(choice.text + choice.reply for choice in self.choices)]
        variables = {*PLACEHOLDER.findall(" ".join(texts)), *self.checked_variables}
        return not variables.isdisjoint(PROOF_VARIABLES)

    @property
    def mentioned_keys(self) -> set[str]:
        """The keys that the page's text names in backquotes."""
        return set(KEY_NAME.findall(self._prose))

    @property
    def question_keys(self) -> set[str]:
        """The keys that the question and its hint name in backquotes."""
        return set(KEY_NAME.findall(f"{self.question} {self.question_hint}"))

    @property
    def _prose(self) -> str:
        question_texts = (self.question, self.question_hint, self.reply)
        return " ".join((self.explanation, *question_texts, self.task, self.hint, self.success_text))


@dataclass(frozen=True)
class Lesson:
    progress_key: str  # its key in the progress file
    title: str
    pages: tuple[LessonPage, ...]
    path: Path

    @property
    def revision(self) -> int:
        return max(page.added_in_revision for page in self.pages)


@cache
def load_built_in_lessons() -> list[Lesson]:
    """Return the built-in lessons in order. The tests validate them, so loading doesn't."""
    paths = sorted(BUILT_IN_DIRECTORY.glob("*.toml"), key=lambda path: int(path.name.partition("-")[0]))
    return [parse_lesson(path.read_text("utf-8"), path, path.stem, view_names=()) for path in paths]


def parse_lesson(text: str, path: Path, progress_key: str, view_names: Collection[str]) -> Lesson:
    """Return the lesson in the TOML `text`, read from `path`. Its progress is stored under `progress_key`.

    Pages may name only the views in `view_names`, unless that is empty. No data file is opened yet.
    """
    # Imported here to keep msgspec out of the simulator's start-up.
    from perceptron.io.toml import read_toml
    from tui.lessons.schema import LessonTable

    file_name = sanitize_text(path.name)
    table = read_toml(text, LessonTable, file_name)
    if not table.page or not table.page[0].data:
        raise InputError(f"{file_name}: it needs a first [[page]], with 'data'")
    pages = tuple(
        _parse_page(page_table, f"{file_name}, page {number}", path.parent, view_names)
        for number, page_table in enumerate(table.page, 1)
    )
    return Lesson(progress_key, sanitize_text(table.title), pages, path)


@contextmanager
def _prefix_errors(location: str) -> Iterator[None]:
    """Prefix an InputError from the block with `location`, and word its options as TOML keys."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{location}: {render_message(error.message, format_as_toml_key)}") from None


def _parse_page(table: PageTable, location: str, directory: Path, view_names: Collection[str]) -> LessonPage:
    """Return the page in `table`. Errors start with `location`; data files are in `directory`."""
    for number, choice in enumerate(table.choice, 1):
        with _prefix_errors(f"{location}, choice {number}"):
            choice.text = _parse_prose("text", choice.text)
            choice.reply = _parse_prose("reply", choice.reply)
    with _prefix_errors(f"{location}, [check]"):
        check_texts = {name: format_option_value(value) for name, value in table.check.items()}
        checks = {name: _parse_check(name, text, view_names) for name, text in check_texts.items()}
    with _prefix_errors(location):
        answer = _parse_answer(table)
        _check_question_keys(table)
        if table.settings and not table.data:
            raise InputError("'settings' need 'data' on the same page")
        if table.view:
            _check_allowed_value("view", table.view, view_names)
        task, hint = _parse_prose("task", table.task), _parse_prose("hint", table.hint)
        success_text = _parse_prose("done", table.done)
        is_task_a_question = bool(table.choice or answer) and not checks
        return LessonPage(
            explanation=_parse_prose("say", table.say),
            question=task if is_task_a_question else _parse_prose("question", table.question),
            question_hint=hint if is_task_a_question else _parse_prose("question-hint", table.question_hint),
            reply=success_text if is_task_a_question else _parse_prose("reply", table.reply),
            task=task,
            hint=hint,
            success_text=success_text,
            load_problem=cache(partial(_load_problem, table, location, directory)) if table.data else None,
            view=table.view,
            checks=checks,
            check_texts=check_texts,
            choices=tuple(table.choice),
            answer=answer,
            hides_scores=table.hide_scores,
            added_in_revision=table.added_in,
            solution_keys=table.keys,
            location=location,
        )


def _check_question_keys(table: PageTable) -> None:
    """Raise InputError if the keys of `table` that describe its question and its task don't fit together."""
    has_question = bool(table.choice) or table.answer is not None
    if table.choice and not any(choice.right for choice in table.choice):
        raise InputError("a page with choices needs one with right = true")
    if table.choice and table.answer is not None:
        raise InputError("a page with an 'answer' has no choices")
    if (has_question or table.check) and not table.task:
        raise InputError("'task' is missing: a page with a check or a question needs one")
    if has_question and table.check:
        if not table.question:
            raise InputError(
                "'question' is missing: a page with a 'check' and an answer or choices needs one"
            )
    elif table.question or table.question_hint or table.reply:
        raise InputError(
            "'question', 'question-hint' and 'reply' need a 'check' and an answer or choices; "
            "on other pages use 'task', 'hint' and 'done'"
        )


def _parse_answer(table: PageTable) -> Answer | None:
    """Return the number or the vector that is the answer in `table`, or None if it has no `answer` key."""
    if table.answer is None:
        return None
    with _prefix_errors("'within'"):
        tolerance = parse_non_negative(format_option_value(table.within))
    text = format_option_value(table.answer)
    _check_spelling("answer", text)
    if placeholder := PLACEHOLDER.fullmatch(text):
        _check_allowed_value("answer", placeholder[1], [*NUMERIC_VARIABLES, *VECTOR_VARIABLES])
        answer_class = VectorAnswer if placeholder[1] in VECTOR_VARIABLES else NumericAnswer
        return answer_class(placeholder[1], tolerance)
    with _prefix_errors("'answer'"):
        if isinstance(table.answer, list):
            if not table.answer:
                raise InputError("the list is empty")
            components = (parse_number(format_option_value(component)) for component in table.answer)
            return VectorAnswer(tuple(components), tolerance)
        return NumericAnswer(parse_number(text), tolerance)


def _normalize_name(name: str) -> str:
    """Return `name` in lower case with hyphens between its words, as variable names are written."""
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def _check_spelling(key: str, text: str) -> None:
    """Raise InputError if `text`, the value of `key`, has a misspelled placeholder such as {test_error}.

    Other text in braces, such as {0, 1}, is allowed.
    """
    for name in re.findall(r"\{([\w -]+)\}", text):
        if name not in VARIABLES and _normalize_name(name) in VARIABLES:
            raise InputError(f"'{key}' has {{{name}}}: write {{{_normalize_name(name)}}}")


def _parse_prose(key: str, text: str) -> str:
    """Return `text`, the value of `key`, as one sanitized line, after checking its placeholders."""
    _check_spelling(key, text)
    for name in PLACEHOLDER.findall(text):
        if name not in VARIABLES:
            raise InputError(f"'{key}' has {{{name}}}, which is not a variable; {_list_variables()}")
    return sanitize_text(" ".join(text.split()))


def _list_variables() -> str:
    return f"the variables are {format_list(list(VARIABLES), len(VARIABLES))}"


def _check_allowed_value(key: str, value: str, allowed_values: Collection[str]) -> None:
    """Raise InputError if `value`, given for `key`, is not in `allowed_values`. An empty set allows any."""
    if allowed_values and value not in allowed_values:
        raise InputError(f"'{key}' is {quote_text(value)}, not {format_list(list(allowed_values), 50, 'or')}")


def _parse_check(name: str, expected: str, view_names: Collection[str]) -> Condition:
    """Return the condition for the entry `name` = `expected` of a `check` table."""
    if name not in VARIABLES:
        normalized_name = _normalize_name(name)
        suggestion = f"write '{normalized_name}'" if normalized_name in VARIABLES else _list_variables()
        raise InputError(f"{quote_text(name)} is not a variable; {suggestion}")
    allowed_values = view_names if name == "view" else ALLOWED_VALUES.get(name, ())
    _check_allowed_value(name, expected.removeprefix("!=").strip(), allowed_values)
    with _prefix_errors(f"'{name}'"):
        return parse_condition(name, expected)


def _load_problem(table: PageTable, location: str, directory: Path) -> TrainingProblem:
    """Return the training problem for the `data` and `settings` of `table`, with files in `directory`."""
    with _prefix_errors(location):
        options = dict(table.settings)
        data = table.data if is_built_in(table.data) else TableSource.from_path(str(directory / table.data))
        test_source = None
        if "test" in options:
            test_source = TableSource.from_path(str(directory / format_option_value(options.pop("test"))))
        return RunOptions.parse(options).open_run(data, test_source).problem
