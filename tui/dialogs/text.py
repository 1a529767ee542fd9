"""A dialog of scrollable text."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from tui.app_state import AppState
from tui.dialogs.base import Dialog, KeyHint
from tui.dialogs.controls import StyledLines


class TextDialog(Dialog[None]):
    """Shows `lines`, which may be a function of the content width."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,q,question_mark,f1,i", "cancel", priority=True),
        Binding("down,j", "scroll_lines(1)", priority=True),
        Binding("up,k", "scroll_lines(-1)", priority=True),
        Binding("pagedown,space", "scroll_pages(1)", priority=True),
        Binding("pageup", "scroll_pages(-1)", priority=True),
        Binding("end", "scroll_pages(9999)", priority=True),
        Binding("home", "scroll_pages(-9999)", priority=True),
    ]

    def __init__(
        self, state: AppState, title: str, lines: Sequence[Text] | Callable[[int], Iterable[Text]]
    ) -> None:
        super().__init__(state, title)
        self._text = StyledLines(state.theme, lines if callable(lines) else lambda _: lines, "text")
        self._scroll_view = VerticalScroll(self._text, can_focus=False)

    def compose_body(self) -> ComposeResult:
        yield self._scroll_view

    def update_body(self) -> None:
        self._scroll_view.styles.max_height = self.get_max_body_height()

    def get_key_hints(self) -> list[KeyHint]:
        if len(self._text.get_lines(self._text.content_width)) <= self.get_max_body_height():
            return []
        return [KeyHint("↑ ↓", "scroll"), KeyHint("space", "turns the page", "scroll_pages(1)")]

    def action_scroll_lines(self, line_count: int) -> None:
        self._scroll_view.scroll_relative(y=line_count, animate=False, immediate=True)

    def action_scroll_pages(self, page_count: int) -> None:
        self.action_scroll_lines(page_count * max(1, self.get_max_body_height() - 1))
