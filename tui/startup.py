"""What the command line asks the app to do before the first key."""

from dataclasses import dataclass

from perceptron.io.tables.column_selection import ColumnSelectionError
from tui.lessons.lesson import Lesson
from tui.state.table_request import TableRequest


@dataclass(frozen=True)
class StartupOptions:
    """At most one of these is set."""

    lesson: Lesson | None = None  # to start
    show_lesson_menu: bool = False
    ambiguous_table: tuple[TableRequest, ColumnSelectionError] | None = None  # to ask the columns of
