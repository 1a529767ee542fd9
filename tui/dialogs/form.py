"""A dialog of named fields.

The fields are drawn as text, and one `Input` moves to the current one: mounting an `Input` for each
field of the settings form would take over 350 ms.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.geometry import Region
from textual.widgets import Input

from perceptron.errors import InputError
from perceptron.messages import render_message
from perceptron.text_format import sanitize_text
from tui.app_state import AppState
from tui.dialogs.base import Dialog, KeyHint
from tui.dialogs.controls import CURSOR_BINDINGS, StyledLines, TextInput
from tui.dialogs.form_fields import FormColumns, FormField, render_fields
from tui.formatting.options import format_as_label

ResultT = TypeVar("ResultT")
FormValues = dict[str, str]  # the text of each field, by its name

MAX_PADDED_FIELDS = 6  # a form with more needs the lines that padding would take


class FormDialog(Dialog[ResultT]):
    """Edits `fields`, and is dismissed with the result of `submit(values)`.

    If `submit` raises InputError, the form stays open and shows it beside the field that it names.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "advance", priority=True), *CURSOR_BINDINGS]

    def __init__(
        self,
        state: AppState,
        title: str,
        fields: list[FormField],
        submit: Callable[[FormValues], Awaitable[ResultT | None]],
        *,
        intro: Sequence[Text] = (),
        submit_label: str = "applies",
        input_width: int = 16,
        is_docked: bool = False,
    ) -> None:
        super().__init__(state, title, intro, is_docked=is_docked)
        self.set_class(len(fields) <= MAX_PADDED_FIELDS, "-padded", update=False)
        self.fields = fields
        self.fields_by_name = {field.name: field for field in fields}
        self.current_field = fields[0]
        self.submit_label = submit_label
        self._submit = submit
        self._max_input_width = input_width
        self._field_by_line: list[FormField | None] = []
        self._edited_field: FormField | None = None  # the field whose text is in the input
        self._shown_feedback: Text | None = None  # its feedback when the input was filled
        self._typed_prefix = ""  # of a choice
        self._field_lines = StyledLines(state.theme, self._build_field_lines, "fields")
        self._input = TextInput()
        self._scroll_view = VerticalScroll(self._field_lines, self._input, can_focus=False)

    @property
    def visible_fields(self) -> list[FormField]:
        return self.fields

    def get_values(self) -> FormValues:
        """Return the texts to submit, by field name."""
        return {field.name: field.text for field in self.visible_fields}

    def handle_field_change(self, field: FormField) -> None:
        """Update whatever depends on the text of `field`, which the user has changed."""
        field.feedback = None

    def show_error(self, error: InputError) -> None:
        field = next((field for field in self.visible_fields if field.name == error.field), None)
        if field is None:
            super().show_error(error)
            return
        message = render_message(error.reason, format_as_label)
        field.feedback = Text(sanitize_text(message), "bad")
        self.current_field = field

    def compose_body(self) -> ComposeResult:
        yield self._scroll_view

    def update_body(self) -> None:
        field, width = self.current_field, self._field_lines.content_width
        self._field_lines.reload_lines()
        self._field_lines.get_lines(width)  # fills `_field_by_line`
        # New feedback selects the text again, so that the next attempt replaces it.
        if field is not self._edited_field or (field.feedback and field.feedback is not self._shown_feedback):
            self._edited_field, self._shown_feedback, self._typed_prefix = field, field.feedback, ""
            self._input.reset_text(field.text)
            if field.is_partly_typed and not field.feedback:
                self._input.action_end()
        columns = self._fit_columns(width)
        self._input.display = not field.choices
        self._input.styles.offset = (columns.input_x, self._field_by_line.index(field))
        self._input.styles.width = columns.input_width
        self.set_focus(None if field.choices else self._input, scroll_visible=False)
        self._scroll_view.styles.max_height = self.get_max_body_height()
        self.call_after_refresh(self._scroll_to_current_field)

    def _scroll_to_current_field(self) -> None:
        y = self._field_by_line.index(self.current_field)
        line_count = self._field_by_line.count(self.current_field)
        self._scroll_view.scroll_to_region(Region(0, y - 1, 1, line_count + 1), animate=False, immediate=True)
        if self._input.styles.offset.y.value != y:  # the layout has wrapped the lines to another width
            self.update_body()

    def get_key_hints(self) -> list[KeyHint]:
        hints = [KeyHint("enter", self.submit_label, "submit")]
        if len(self.fields) > 1:
            hints.append(KeyHint("↑ ↓", "move"))
        if self.current_field.is_switch:
            hints.append(KeyHint("space", "switches"))
        elif self.current_field.choices:
            hints.append(KeyHint("← →", "choose"))
        return hints

    def _fit_columns(self, width: int) -> FormColumns:
        return FormColumns.fit_fields(self.fields, width, self._max_input_width)

    def _build_field_lines(self, width: int) -> list[Text]:
        columns = self._fit_columns(width)
        rows = list(render_fields(self.visible_fields, self.current_field, columns, self.state.theme))
        self._field_by_line = [field for field, _ in rows]
        return [line for _, line in rows]

    def _set_current_text(self, text: str) -> None:
        if text != self.current_field.text:
            self.current_field.text = text
            self.handle_field_change(self.current_field)
            self.update_content()

    def _select_field(self, field: FormField) -> None:
        self.current_field = field
        self.update_content()

    def _rotate_choices(self, offset: int) -> list[str]:
        """Return the current field's choices, starting `offset` positions after the selected one."""
        choices, text = list(self.current_field.choices), self.current_field.text
        if not choices:
            return []
        index_if_unselected = -1 if offset > 0 else 0
        index = choices.index(text) if text in choices else index_if_unselected
        start = (index + offset) % len(choices)
        return choices[start:] + choices[:start]

    def _cycle_choice(self, offset: int) -> None:
        self._typed_prefix = ""
        self._set_current_text(self._rotate_choices(offset)[0])

    def _select_choice_by_prefix(self, letters: str) -> None:
        """Add `letters` to the typed prefix and select its match. A repeated letter cycles its matches."""
        searches = [(self._typed_prefix + letters, 0)] if self._typed_prefix else []
        for prefix, offset in [*searches, (letters, 1)]:
            choices = self._rotate_choices(offset)
            matches = [choice for choice in choices if choice.lower().startswith(prefix.lower())]
            if matches:
                exact_matches = [choice for choice in matches if choice.lower() == prefix.lower()]
                self._typed_prefix = prefix
                self._set_current_text((exact_matches or matches)[0])
                return

    def on_input_changed(self, event: Input.Changed) -> None:
        if not self.current_field.choices:
            self._set_current_text(event.value)

    def on_key(self, event: events.Key) -> None:
        if not self.current_field.choices:
            return
        if event.key in ("left", "right", "space"):
            self._cycle_choice(-1 if event.key == "left" else 1)
        elif event.is_printable:
            self._select_choice_by_prefix(event.character or "")

    def on_paste(self, event: events.Paste) -> None:
        self._typed_prefix = ""
        self._select_choice_by_prefix(event.text.strip())

    def on_mouse_down(self, event: events.MouseDown) -> None:
        x, y = event.screen_offset - self._field_lines.region.offset
        is_inside = self._scroll_view.scrollable_content_region.contains_point(event.screen_offset)
        if is_inside and 0 <= y < len(self._field_by_line) and (field := self._field_by_line[y]):
            self._select_field(field)
            columns = self._fit_columns(self._field_lines.content_width)
            if field.choices and 0 <= x - columns.input_x < columns.input_width:
                is_on_left_arrow = x - columns.input_x < 2
                self._cycle_choice(-1 if is_on_left_arrow else 1)

    def action_move_cursor(self, offset: int) -> None:
        """Move `offset` fields down. A move of one field wraps around."""
        fields = self.visible_fields
        index = fields.index(self.current_field) + offset
        index = index % len(fields) if abs(offset) == 1 else max(0, min(len(fields) - 1, index))
        self._select_field(fields[index])

    def action_advance(self) -> None:
        """Move to the next required field that is empty, or else submit."""
        fields = self.visible_fields
        later_fields = fields[fields.index(self.current_field) + 1 :]
        empty_fields = [field for field in later_fields if field.is_required and not field.text]
        if empty_fields and self.current_field.text:
            self._select_field(empty_fields[0])
        else:
            self.action_submit()

    def action_submit(self) -> None:
        self.error_message = ""
        self.submit_with(partial(self._submit, self.get_values()))
