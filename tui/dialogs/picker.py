"""A dialog that lists options, which may be filtered by typing."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Generic, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.fuzzy import FuzzySearch
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from perceptron.text_width import align_left
from tui.app_state import AppState
from tui.dialogs.base import Dialog, KeyHint
from tui.dialogs.controls import CURSOR_BINDINGS, StyledLines, TextInput
from tui.rendering.rich_text import wrap_line

ValueT = TypeVar("ValueT")

MAX_LIST_HEIGHT = 24
MAX_NAME_WIDTH = 40
MAX_FUZZY_QUERY_LENGTH = 16  # fuzzy search takes time exponential in the length of the query
DESCRIPTION_HEIGHT = 2
NO_MATCHES_TEXT = "Nothing matches."


@dataclass(frozen=True)
class PickerOption(Generic[ValueT]):
    """An entry of a list. `value` is the result of choosing it."""

    name: str
    value: ValueT
    description: str = ""
    key: str = ""  # chooses the option at once, in a list without a search input


def filter_options(options: Sequence[PickerOption[ValueT]], query: str) -> list[PickerOption[ValueT]]:
    """Return the `options` that contain every word of `query`, best first, or else its fuzzy matches."""
    query = query.strip().lower()

    def contains_words(option: PickerOption[ValueT]) -> bool:
        text = f"{option.name} {option.description} {option.key}".lower()
        return all(word in text for word in query.split())

    def rank_option(option: PickerOption[ValueT]) -> tuple[bool, ...]:
        name = option.name.lower()
        return name == query, name.endswith(f": {query}"), name.startswith(query), query in name

    matches = [option for option in options if contains_words(option)]
    if matches or len(query) > MAX_FUZZY_QUERY_LENGTH:
        return sorted(matches, key=rank_option, reverse=True)
    search = FuzzySearch()
    scores = {option.name: search.match(query, option.name)[0] for option in options}
    matches = [option for option in options if scores[option.name]]
    return sorted(matches, key=lambda option: scores[option.name], reverse=True)


class OptionPicker(Dialog[ValueT]):
    """Lists `options`, and is dismissed with the value of the one that is chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", priority=True), *CURSOR_BINDINGS]

    def __init__(
        self,
        state: AppState,
        title: str,
        options: Sequence[PickerOption[ValueT]],
        *,
        intro: Sequence[Text] = (),
        initial_index: int = 0,
        search_placeholder: str = "",
        find_extra_options: Callable[[str], list[PickerOption[ValueT]]] = lambda _: [],
        apply_value: Callable[[ValueT], Awaitable[object]] | None = None,
        is_small: bool = False,
    ) -> None:
        """Create the dialog.

        With a `search_placeholder` it has a search input, and `find_extra_options` may add options for
        the query. `apply_value` is awaited before the dialog closes, so that it can show the errors.
        """
        super().__init__(state, title, intro, is_small=is_small)
        self.options = options
        self._find_extra_options = find_extra_options
        self._apply_value = apply_value
        self._index = initial_index
        self._matches: list[PickerOption[ValueT]] = []
        self._name_width = 0
        self._search_input = TextInput(search_placeholder) if search_placeholder else None
        self._list = OptionList()
        self._list.can_focus = False
        self._description = StyledLines(state.theme, self._build_full_description, "description")

    def compose_body(self) -> ComposeResult:
        self._filter_list("")
        if self._search_input is None:
            yield self._list
        else:
            yield from (self._search_input, self._list, self._description)

    def on_mount(self) -> None:
        self.set_focus(self._search_input, scroll_visible=False)

    def update_body(self) -> None:
        max_height = self.get_max_body_height()
        if self._search_input is not None:
            max_height -= 1 + DESCRIPTION_HEIGHT
        if self.app.size.height >= 24:
            max_height -= 4  # a margin above and below the dialog
        self._list.styles.height = max(1, min(len(self.options), MAX_LIST_HEIGHT, max_height))
        self._list.highlighted = self._index if self._matches else None
        self._list.scroll_to_highlight()
        self._description.reload_lines()

    def get_key_hints(self) -> list[KeyHint]:
        return [KeyHint("↑ ↓", "move"), KeyHint("enter", "chooses", "choose")]

    def _filter_list(self, query: str) -> None:
        """Fill the list with the options that match `query`."""
        self._matches = [*filter_options(self.options, query), *self._find_extra_options(query)]
        name_widths = [cell_len(option.name) for option in self._matches]
        self._name_width = min(MAX_NAME_WIDTH, max(name_widths, default=0))
        prompts = [
            Content.assemble(
                (f" {option.key} " if option.key else " ", "bold $key"),
                align_left(option.name, self._name_width) if option.description else option.name,
                (f"  {option.description}", "not bold $dim"),
            )
            for option in self._matches
        ]
        self._list.set_options(prompts or [Option(f" {NO_MATCHES_TEXT}", disabled=True)])

    def _build_full_description(self, width: int) -> list[Text]:
        """Return the lines under the list: the highlighted option's description, if its row truncates it."""
        description = self._matches[self._index].description if self._matches else ""
        lines: list[Text] = []
        if cell_len(description) > width - self._name_width - 4:
            lines += wrap_line(Text(description), width)
        return (lines + [Text()] * DESCRIPTION_HEIGHT)[:DESCRIPTION_HEIGHT]

    def on_input_changed(self, event: Input.Changed) -> None:
        self._index, self.error_message = 0, ""
        self._filter_list(event.value)
        self.update_content()

    def on_key(self, event: events.Key) -> None:
        if self._search_input is not None or not event.character:
            return
        keys = [option.key for option in self._matches]
        if event.character.lower() in keys:
            self._choose_option(keys.index(event.character.lower()))
        elif event.character in ("j", "k"):
            self.action_move_cursor(1 if event.character == "j" else -1)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose_option(event.option_index)

    def action_move_cursor(self, offset: int) -> None:
        self._index = max(0, min(len(self._matches) - 1, self._index + offset))
        self.update_content()

    def action_choose(self) -> None:
        if self._matches:
            self._choose_option(self._index)

    def _choose_option(self, index: int) -> None:
        self._index = index
        self.submit_with(partial(self._apply_option, self._matches[index]))

    async def _apply_option(self, option: PickerOption[ValueT]) -> ValueT:
        if self._apply_value is not None:
            await self._apply_value(option.value)
        return option.value


class UnsavedEditsPrompt(OptionPicker[str]):
    """Asks what to do with unsaved work. Here ctrl+c quits at once, and leaves the work in the autosave."""
