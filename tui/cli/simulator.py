"""The simulator and `learn`: validate the input, where an error is one line, and then open the screen."""

import os
import sys
from argparse import Namespace
from contextlib import suppress
from typing import NoReturn

from perceptron.errors import InputError
from perceptron.io.tables.column_selection import ColumnSelectionError
from perceptron.loading import RunOptions, warm_caches
from perceptron.training.run import Run
from tui import kiosk
from tui.app_state import AppState
from tui.cli.run_loading import build_run, open_data_source, open_test_source, parse_run_options
from tui.launch import configure_textual_environment, get_view_names, launch_app
from tui.lessons.lesson import Lesson, load_built_in_lessons
from tui.lessons.progress import LessonProgress, format_progress_report
from tui.rendering.theme import DisplayTheme
from tui.startup import StartupOptions
from tui.state.document import Document
from tui.state.table_request import TableRequest
from tui.terminal.capabilities import detect_theme

DEFAULT_DATASET_NAME = "walk"


def run_command(options: Namespace) -> int:
    """Open the simulator or, for `learn --report`, print the lesson progress. Return the exit status."""
    theme = detect_theme(os.environ, light=options.theme == "light", ascii_only=options.ascii)
    configure_textual_environment(options.kiosk)
    if options.command == "learn" and options.report:
        lessons = [*load_built_in_lessons(), *_load_named_lessons(options.lesson)]
        records = LessonProgress(stored=not options.kiosk).load_records(lessons)
        print("\n".join(format_progress_report(lessons, records)))
    else:
        _open_simulator(options, theme)
    return 0


def _open_simulator(options: Namespace, theme: DisplayTheme) -> NoReturn:
    """Load the data or the lessons that `options` names, and run the app on them."""
    prepare = _prepare_lessons if options.command == "learn" else _prepare_data
    state, startup = prepare(options, theme)
    _attach_terminal(piped="-" in (getattr(options, "data", ""), getattr(options, "test", "")))
    launch_app(state, startup)


def _prepare_lessons(options: Namespace, theme: DisplayTheme) -> tuple[AppState, StartupOptions]:
    """Return the state and the startup for `learn`: one lesson, or the menu with a directory's lessons."""
    lessons = _load_named_lessons(options.lesson)
    state = _create_state(options, theme, RunOptions().open_run(DEFAULT_DATASET_NAME))
    if options.lesson and not _is_lesson_directory(options.lesson):
        return state, StartupOptions(lesson=lessons[0])
    state.custom_lessons = lessons
    return state, StartupOptions(show_lesson_menu=True)


def _prepare_data(options: Namespace, theme: DisplayTheme) -> tuple[AppState, StartupOptions]:
    """Return the state and the startup for DATA. Ambiguous columns are asked for over the default data."""
    source, test_source = open_data_source(options), open_test_source(options)
    run_options = parse_run_options(options)
    try:
        run = build_run(options, source, test_source, run_options.columns)
    except ColumnSelectionError as error:
        if source is None or options.kiosk or not _has_terminal():
            raise
        state = _create_state(options, theme, RunOptions().open_run(DEFAULT_DATASET_NAME))
        return state, StartupOptions(ambiguous_table=(TableRequest(source, run_options, test_source), error))
    document = Document.from_source(source, run_options.columns)
    return _create_state(options, theme, run, document), StartupOptions()


def _create_state(
    options: Namespace, theme: DisplayTheme, run: Run, document: Document | None = None
) -> AppState:
    """Return the state for `run`. In a kiosk, check the run's size and limit the process's memory first."""
    if options.kiosk:
        kiosk.check_problem(run.problem)
        kiosk.limit_address_space()
    return AppState(warm_caches(run), theme, options.kiosk, document)


def _is_lesson_directory(name: str) -> bool:
    return not name.isdecimal() and os.path.isdir(name)


def _load_named_lessons(name: str) -> list[Lesson]:
    """Return the lessons that `name` refers to: a number, a file, a directory, or none if it is empty."""
    from tui.lesson_loading.discovery import find_lesson, load_lesson_directory

    if _is_lesson_directory(name):
        return load_lesson_directory(name, get_view_names())
    return [find_lesson(name, get_view_names())] if name else []


def _has_terminal() -> bool:
    return os.isatty(1) and os.environ.get("TERM") != "dumb"


def _attach_terminal(piped: bool) -> None:
    """Require a terminal. If the data was `piped`, reopen the terminal as standard input for the keys."""
    if piped and _has_terminal() and not os.isatty(0):
        with suppress(OSError):
            if sys.platform == "win32":
                os.dup2(os.open("CONIN$", os.O_RDWR), 0)
            else:
                os.dup2(os.open(os.ttyname(1), os.O_RDONLY | os.O_NOCTTY), 0)
    if not (_has_terminal() and os.isatty(0)):
        raise InputError(
            "the simulator needs a terminal: use `ssh -t`, or `perceptron-tui train` for no screen"
        )
