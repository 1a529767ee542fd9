"""Textual's command palette, with a provider that searches a list of options."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from textual.command import CommandInput, CommandList, CommandPalette, Hit, Hits, Provider, SearchIcon
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import Input

from tui.dialogs.backdrop import Backdrop
from tui.dialogs.controls import sanitize_input
from tui.dialogs.picker import NO_MATCHES_TEXT, PickerOption, filter_options
from tui.widgets.messages import DialogReady

ValueT = TypeVar("ValueT")

NAME_WIDTH = 30


class OptionProvider(Provider):
    """Supplies the options of the open `OptionPalette`, in the order of `filter_options`."""

    async def startup(self) -> None:
        palette = self.app.screen
        assert isinstance(palette, OptionPalette)
        self._palette = palette

    async def discover(self) -> Hits:
        async for hit in self.search(""):
            yield hit

    async def search(self, query: str) -> Hits:
        matches = filter_options(self._palette.options, query)
        for index, option in enumerate(matches):
            command = partial(self._palette.select_value, option.value)
            yield Hit(1 / (index + 1), _format_option(option), command, text=option.name)
        if not matches:
            # Without a hit, Textual waits 0.1 s for each key and 0.5 s before it says so.
            yield Hit(0, Content.styled(NO_MATCHES_TEXT, "$dim"), lambda: None, text=query)


class OptionPalette(CommandPalette, Generic[ValueT]):
    """A command palette that returns the value of the chosen option, like a `Dialog`."""

    def __init__(self, options: Sequence[PickerOption[ValueT]], placeholder: str) -> None:
        super().__init__([OptionProvider], placeholder=placeholder)
        self.options = options
        self.backdrop = Backdrop(self)
        self._selected_value: ValueT | None = None

    @property
    def is_awaiting_input(self) -> bool:
        """Whether the list shows the results for the current query."""
        is_searching = any(worker.node is self and not worker.is_finished for worker in self.workers)
        return self.has_class("-ready") and not is_searching

    async def ask(self) -> ValueT | None:
        """Push this screen, and return the chosen value, or None. Call it from a worker."""
        app = self.app
        await app.push_screen_wait(self)
        # Textual queues the chosen hit's command on the app as it dismisses the palette.
        command_done = asyncio.Event()
        app.call_later(command_done.set)
        await command_done.wait()
        return self._selected_value

    def select_value(self, value: ValueT) -> None:
        """Make `value` the result of `ask`."""
        self._selected_value = value

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Textual's list raises KeyError if it is paged before it has a size.
        is_paging = action == "command_list" and parameters[0] in ("page_up", "page_down")
        return not is_paging or bool(self.query_one(CommandList).scrollable_content_region)

    def on_mount(self) -> None:
        self.query_one("#--container").border_title = "Commands"
        self.query_one("#--container").border_subtitle = "[b $key]enter[/] chooses · [b $key]esc[/] closes"
        self.query_one(SearchIcon).icon = "▸"  # the default emoji has no ASCII form
        self.query_one(CommandInput).cursor_blink = False

    def on_input_changed(self, event: Input.Changed) -> None:
        event.input.value = sanitize_input(event.input.value)

    def on_worker_state_changed(self) -> None:
        self.app.post_message(DialogReady())

    def render_lines(self, crop: Region) -> list[Strip]:
        return self.backdrop.render_lines(crop)


def _format_option(option: PickerOption[Any]) -> Content:
    """Return the row of `option`: its name, then its key or its description."""
    name = option.name.ljust(NAME_WIDTH)
    return Content.assemble(name, (f"  {option.key}", "bold $key"), (option.description, "not bold $dim"))
