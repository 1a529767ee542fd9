"""Choosing a lesson, answering its questions, and turning its pages."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from perceptron.errors import InputError
from tui.actions.saving import confirm_discard
from tui.app_state import AppState
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField
from tui.dialogs.picker import OptionPicker, PickerOption
from tui.dialogs.text import TextDialog
from tui.lessons.controller import LessonController
from tui.lessons.lesson import Lesson
from tui.lessons.progress import format_progress_report
from tui.lessons.variables import fill_placeholders
from tui.rendering.rich_text import highlight_keys

MENU_KEYS = "123456789abcdefghi"
ANSWER_INPUT_WIDTH = 24
COMPLETED_TEXT = "✓ done"


async def pick_lesson(state: AppState) -> None:
    """List the lessons with their progress, and start the chosen one. The first unfinished is highlighted."""
    state.playback.pause()
    lessons, records = state.lessons, state.lesson_progress.load_records(state.lessons)
    built_in_count = len(lessons) - len(state.custom_lessons)
    options: list[PickerOption[Lesson | str]] = []
    for index, lesson in enumerate(lessons):
        key = MENU_KEYS[index : index + 1]
        name = lesson.title
        if key.isalpha() and index < built_in_count:
            name += f" (lesson {index + 1})"
        status = _format_status(records[lesson.progress_key].passed, len(lesson.pages))
        options.append(PickerOption(name, lesson, status, key))

    first_index = built_in_count if state.custom_lessons else 0
    unfinished_indices = (
        index for index in range(first_index, len(lessons)) if options[index].description != COMPLETED_TEXT
    )
    options.append(PickerOption("Your record, to hand in", "report", key="r"))
    if state.lesson_controller:
        options.append(PickerOption("Leave the lesson", "leave", key="x"))
    choice = await OptionPicker(
        state,
        "Lessons",
        options,
        intro=[Text("Each takes a few minutes, in the simulator itself.", "dim")],
        initial_index=next(unfinished_indices, first_index),
    ).ask()
    if isinstance(choice, Lesson):
        await switch_lesson(state, choice)
    elif choice == "report":
        lines = [Text(line) for line in format_progress_report(lessons, records)]
        await TextDialog(state, "Your record", lines).ask()
    elif choice == "leave":
        state.lesson_controller = None


def _format_status(passed_count: int, page_count: int) -> str:
    if passed_count >= page_count:
        return COMPLETED_TEXT
    return f"at page {passed_count + 1} of {page_count}" if passed_count else ""


async def switch_lesson(state: AppState, lesson: Lesson) -> None:
    """Start `lesson`, after confirming if that would discard edits."""
    if await confirm_discard(state):
        start_lesson(state, lesson)


def start_lesson(state: AppState, lesson: Lesson) -> None:
    """Open `lesson` at its first page that has not been passed, or at its start if all have."""
    passed_count = state.lesson_progress.load_records([lesson])[lesson.progress_key].passed
    state.lesson_controller = LessonController(lesson, partial(_record_passed_page, state))
    _jump_to_page(state, passed_count if passed_count < len(lesson.pages) else 0)


def toggle_hint(state: AppState) -> None:
    _get_controller(state).toggle_hint()


async def restart_page(state: AppState) -> None:
    """Put the run back as it was when the current page was opened."""
    if await confirm_discard(state):
        controller = _get_controller(state)
        controller.restart_page(state, controller.page_index)


def submit_choice(state: AppState, number: int) -> None:
    """Answer the page's multiple-choice question with its choice `number`, counted from 1."""
    controller = _get_controller(state)
    if number <= len(controller.page.choices):
        controller.submit_choice(state, number)
        _record_answer(state)


async def ask_for_answer(state: AppState, first_key: str = "") -> None:
    """Open a form for the page's number or vector, which starts with `first_key`."""
    controller = _get_controller(state)
    page, render_state = controller.page, state.build_render_state()
    assert page.answer is not None

    async def submit_answer(values: FormValues) -> None:
        controller.submit_answer(state, state.build_render_state(), values["answer"].strip())
        _record_answer(state)

    await FormDialog(
        state,
        "Your answer",
        [FormField("answer", first_key, page.answer.input_hint, is_partly_typed=True)],
        submit_answer,
        intro=[
            highlight_keys(fill_placeholders(page.explanation, state, render_state)),
            highlight_keys(fill_placeholders(page.question, state, render_state), "title"),
        ],
        submit_label="checks",
        input_width=ANSWER_INPUT_WIDTH,
        is_docked=True,
    ).ask()


async def continue_lesson(state: AppState) -> None:
    """Turn to the next page if this one is done. Otherwise ask for its answer, or toggle its hint."""
    controller = _get_controller(state)
    if controller.is_done:
        await turn_page(state, 1)
    elif controller.is_awaiting_answer and controller.page.answer:
        await ask_for_answer(state)
    elif controller.is_awaiting_answer:
        state.show_message(f"Answer with a number, `1` to `{len(controller.page.choices)}`.")
    else:
        controller.toggle_hint()


async def turn_page(state: AppState, direction: int) -> None:
    """Go to the next page (`direction` 1) or the previous (-1). Passing the last page ends the lesson."""
    controller = _get_controller(state)
    lesson, index = controller.lesson, controller.page_index + direction
    is_past_end = index == len(lesson.pages)
    has_passed = direction > 0 and controller.is_done
    if index < 0 or (is_past_end and not has_passed):
        state.show_message(f"This is the {'first' if index < 0 else 'last'} page.")
        return

    if is_past_end:
        state.lesson_controller = None
    elif has_passed and not lesson.pages[index].load_problem:
        controller.open_page(state, index)
    elif await confirm_discard(state):
        _jump_to_page(state, index)
    else:
        return
    if has_passed:
        _write_progress(state, partial(state.lesson_progress.record_pages_passed, lesson, index))
    if is_past_end:
        await pick_lesson(state)


def _get_controller(state: AppState) -> LessonController:
    """Return the controller of the open lesson, which the registry requires for these actions."""
    assert state.lesson_controller is not None
    return state.lesson_controller


def _jump_to_page(state: AppState, index: int) -> None:
    """Open the nearest page up to `index` whose start is known, and request a replay of those between."""
    controller = _get_controller(state)
    start_index = next(earlier for earlier in range(index, -1, -1) if controller.can_restart_page(earlier))
    controller.restart_page(state, start_index)
    state.pending_lesson_page = index if start_index < index else None


def _record_answer(state: AppState) -> None:
    controller = _get_controller(state)
    record_answer = state.lesson_progress.record_answer
    _write_progress(
        state, lambda: record_answer(controller.lesson, controller.page_index, controller.is_answered)
    )
    _record_passed_page(state)


def _record_passed_page(state: AppState) -> None:
    """Store the current page as passed, if the user and not a replay has passed it."""
    controller = state.lesson_controller
    if controller and controller.is_passed and not state.is_replaying_lesson:
        record_pages = state.lesson_progress.record_pages_passed
        _write_progress(state, lambda: record_pages(controller.lesson, controller.page_index + 1))


def _write_progress(state: AppState, write: Callable[[], None]) -> None:
    """Call `write`. A failure is shown as a message, and the lesson continues."""
    try:
        write()
    except InputError as error:
        state.show_plain_message(f"Progress is not remembered: {error}", "bad")
