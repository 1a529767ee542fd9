"""The base class of the dialogs: a titled box over the dimmed main screen."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip

from perceptron.errors import InputError
from perceptron.messages import render_message
from perceptron.text_format import sanitize_text
from tui.app_state import AppState
from tui.dialogs.backdrop import Backdrop
from tui.dialogs.controls import StyledLines
from tui.formatting.options import format_as_label
from tui.rendering.ascii_fallback import ARROW_KEY_NAMES
from tui.state.errors import REPORTED_ERRORS, convert_to_input_error
from tui.widgets.messages import DialogReady

ResultT = TypeVar("ResultT")

# The workers of the action in progress, of its dialogs and of its jobs. They are cancelled together.
ACTION_WORKER_GROUP = "action"
TALL_TERMINAL_HEIGHT = 34


class KeepDialogOpen(Exception):
    """Raised by a submit handler to return to its dialog without an error message."""


class DialogBlockedError(Exception):
    """Raised by `Dialog.ask` while a lesson is replayed, since no user is there to answer."""


class KeyHint(NamedTuple):
    """An entry in a dialog's bottom border."""

    keys: str
    description: str
    action: str = ""  # the screen's action that a click on the description runs


class Dialog(ModalScreen[ResultT | None], inherit_bindings=False):
    """A modal screen that is dismissed with its result, or with None if it is cancelled."""

    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (78, "-normal"), (130, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-cramped"), (20, "-short"), (TALL_TERMINAL_HEIGHT, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", priority=True)]

    def __init__(
        self,
        state: AppState,
        title: str,
        intro: Sequence[Text] = (),
        *,
        is_small: bool = False,
        is_docked: bool = False,
    ) -> None:
        """`intro` is shown above the body. A docked dialog leaves the table and the weights visible."""
        super().__init__()
        self.state = state
        self.intro = intro
        self.error_message = ""
        self.is_awaiting_input = False  # false until the first layout, and while a submit handler runs
        self.backdrop = Backdrop(self, is_dimmed=not is_docked)
        self._header = StyledLines(state.theme, self.build_header, "header")
        self._box = Vertical(id="box")
        self._box.border_title = Content(sanitize_text(title))
        self._hint_markup = ""
        self.set_class(is_small, "-small", "-padded", update=False)
        self.set_class(is_docked, "-docked", update=False)

    async def ask(self) -> ResultT | None:
        """Push this screen, and return the result that it is dismissed with. Call it from a worker."""
        if self.state.is_replaying_lesson:
            raise DialogBlockedError
        self.apply_breakpoints()
        return await self.app.push_screen_wait(self)

    def apply_breakpoints(self) -> None:
        """Set the CSS classes for the terminal's size now, which saves a second layout after mounting."""
        for length, breakpoints in zip(
            self.app.size, (self.HORIZONTAL_BREAKPOINTS, self.VERTICAL_BREAKPOINTS), strict=True
        ):
            class_names = [name for min_length, name in breakpoints or () if length >= min_length]
            self.add_class(class_names[-1], update=False)

    def compose(self) -> ComposeResult:
        with self._box:
            yield self._header
            yield from self.compose_body()

    def compose_body(self) -> ComposeResult:
        """Yield the widgets below the header."""
        raise NotImplementedError

    def build_header(self, width: int) -> list[Text]:
        """Return the lines above the body, for a content width of `width`."""
        if self.error_message:
            return [*self.intro, Text(sanitize_text(self.error_message), "bad")]
        return list(self.intro)

    def get_key_hints(self) -> list[KeyHint]:
        """Return the hints for the bottom border, except that for Escape."""
        return []

    def get_max_body_height(self) -> int:
        """Return the number of lines left for the body by the header, the border and app.tcss's padding."""
        height = self.app.size.height
        frame_height = 2 if height < TALL_TERMINAL_HEIGHT else 5 + height // 10
        header_height = len(self._header.get_lines(self._header.content_width))
        return max(1, height - frame_height - header_height)

    def update_body(self) -> None:
        """Bring the body's widgets up to date with the dialog's attributes and the terminal's size."""

    def update_content(self) -> None:
        """Bring the header, the body and the key hints up to date."""
        self._header.reload_lines()
        self.update_body()
        hints = [*self.get_key_hints(), KeyHint("esc", "closes", "cancel")]
        markup = " · ".join(map(_format_hint, hints))
        if self.state.theme.ascii:
            markup = markup.translate(str.maketrans(ARROW_KEY_NAMES))
        if markup != self._hint_markup:
            self._hint_markup = self._box.border_subtitle = markup

    def show_error(self, error: InputError) -> None:
        """Show the message of `error`, which a submit handler raised."""
        self.error_message = render_message(error.message, format_as_label)

    def submit_with(self, handler: Callable[[], Awaitable[ResultT | None]]) -> None:
        """Dismiss with the result of `handler`. If it raises a reported error, show that and stay open."""
        self.is_awaiting_input = False
        self.state.clear_message()
        self.app.run_worker(self._run_submit_handler(handler), group=ACTION_WORKER_GROUP)

    async def _run_submit_handler(self, handler: Callable[[], Awaitable[ResultT | None]]) -> None:
        try:
            result = await handler()
        except KeepDialogOpen:
            self._accept_input()
        except REPORTED_ERRORS as error:
            self.show_error(convert_to_input_error(error))
            self._accept_input()
        else:
            self.dismiss(result)

    def _accept_input(self) -> None:
        self.update_content()
        self.is_awaiting_input = True
        self.app.post_message(DialogReady())

    def on_mount(self) -> None:
        self.update_content()
        self.call_after_refresh(self._accept_input)

    def on_resize(self) -> None:
        self.call_after_refresh(self.update_content)

    def render_lines(self, crop: Region) -> list[Strip]:
        return self.backdrop.render_lines(crop)

    def action_cancel(self) -> None:
        self.dismiss(None)


def _format_hint(hint: KeyHint) -> str:
    """Return `hint` as Textual markup."""
    description = f"[@click=screen.{hint.action}]{hint.description}[/]" if hint.action else hint.description
    return f"[b $key]{hint.keys}[/] {description}"
