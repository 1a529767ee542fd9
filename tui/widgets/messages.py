"""The messages by which panes and dialogs ask for a change. Panes change no application state themselves."""

from dataclasses import dataclass
from fractions import Fraction

from textual.message import Message

from perceptron.geometry.viewport import Viewport


@dataclass
class PaneClicked(Message):
    """The mouse was used in `pane`, which takes the arrow keys and should get the focus."""

    pane: str


@dataclass
class RowSelected(Message):
    row: int


@dataclass
class ColumnsScrolled(Message):
    first_column: int


@dataclass
class WeightSelected(Message):
    index: int


@dataclass
class CursorMoved(Message):
    """The plot's cursor is at (`x`, `y`), in data coordinates."""

    x: Fraction
    y: Fraction


@dataclass
class ViewportMoved(Message):
    viewport: Viewport


@dataclass
class BindingClicked(Message):
    """The name of `key` was clicked on screen."""

    key: str


@dataclass
class ActionRequested(Message):
    """A request to run the registered action `name`, with `arguments` after the state."""

    name: str
    arguments: tuple[object, ...] = ()


@dataclass
class UpdateRequested(Message):
    """An action in progress has changed the state, so the panes should be redrawn."""

    is_urgent: bool = False  # send a frame although the action in progress has not finished


class DialogReady(Message):
    """A dialog may now be awaiting input, so the app should deliver any queued events."""
