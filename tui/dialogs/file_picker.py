"""A dialog for choosing a file, in a directory tree or by typing its path."""

import os
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar

from rich.text import Text, TextType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DirectoryTree, Input
from textual.widgets.directory_tree import DirEntry

from perceptron.text_format import quote_text, sanitize_text
from tui.app_state import AppState
from tui.dialogs.base import Dialog, KeyHint
from tui.dialogs.controls import CURSOR_BINDINGS, TextInput
from tui.state.paths import get_working_directory, parse_path

ResultT = TypeVar("ResultT")

MAX_DIRECTORY_ENTRIES = 2000
MAX_TREE_HEIGHT = 14


def filter_by_name(paths: Iterable[Path], query: str) -> list[Path]:
    """Return the `paths` whose names contain `query`, prefix matches first.

    Hidden files are included only if `query` starts with a dot.
    """
    query = query.lower()
    matches = [
        path
        for path in paths
        if query in path.name.lower() and (query.startswith(".") or not path.name.startswith("."))
    ]
    return sorted(matches, key=lambda path: (not path.name.lower().startswith(query), path.name.lower()))


class FilteredDirectoryTree(DirectoryTree, can_focus=False):
    """A directory tree whose top level shows only the names that contain `name_query`."""

    ICON_NODE = "▸ "
    ICON_NODE_EXPANDED = "▼ "
    ICON_FILE = "  "
    name_query = ""

    def filter_paths(self, paths: Iterable[Path]) -> Iterable[Path]:
        paths = list(paths)
        is_top_level = bool(paths) and paths[0].parent == self.path
        return filter_by_name(paths, self.name_query if is_top_level else "")[:MAX_DIRECTORY_ENTRIES]

    def process_label(self, label: TextType) -> Text:
        return Text(sanitize_text(str(label)))


class FilePicker(Dialog[ResultT]):
    """Browses from the working directory, and is dismissed with the result of `open_file(path)`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", priority=True), *CURSOR_BINDINGS]

    def __init__(
        self, state: AppState, title: str, open_file: Callable[[Path], Awaitable[ResultT | None]]
    ) -> None:
        self._directory = get_working_directory()
        super().__init__(state, title, [Text(sanitize_text(str(self._directory)), "dim")])
        self._open_file = open_file
        self._is_browsing = False  # whether an arrow key has moved into the tree since it was listed
        self._path_input = TextInput("Type a name or a path; .. goes up")
        self._tree = FilteredDirectoryTree(self._directory)
        self._tree.show_root = False
        self._tree.guide_depth = 2

    def compose_body(self) -> ComposeResult:
        yield from (self._path_input, self._tree)

    def on_mount(self) -> None:
        self.set_focus(self._path_input, scroll_visible=False)
        self._list_directory(self._directory, "")

    def update_body(self) -> None:
        self._tree.styles.height = max(1, min(MAX_TREE_HEIGHT, self.get_max_body_height() - 1))

    def get_key_hints(self) -> list[KeyHint]:
        return [
            KeyHint("↑ ↓", "move"),
            KeyHint("enter", "opens", "choose"),
            KeyHint("..", "goes up", "open_parent"),
        ]

    def _list_directory(self, directory: Path, name_query: str) -> None:
        """Show the entries of `directory` that match `name_query`."""
        self.intro = [Text(sanitize_text(str(directory)), "dim")]
        self.error_message = ""
        self._is_browsing = False
        self.update_content()
        # The message queue serializes the reloads. Overlapping ones leave the tree waiting forever.
        self.call_later(self._reload_tree, directory, name_query)

    async def _reload_tree(self, directory: Path, name_query: str) -> None:
        self._tree.name_query = name_query
        self._tree.set_reactive(DirectoryTree.path, directory)
        self._tree.reset_node(self._tree.root, "", DirEntry(directory))
        await self._tree.reload()
        self._tree.unselect()

    def _split_typed_path(self) -> tuple[Path, str]:
        """Return the directory and the partial file name in the input."""
        directory, name_query = os.path.split(os.path.expanduser(self._path_input.value.strip()))
        return Path(os.path.normpath(self._directory / directory)), name_query

    def on_input_changed(self, _: Input.Changed) -> None:
        directory, name_query = self._split_typed_path()
        if os.path.isdir(directory):
            self._list_directory(directory, name_query)

    def on_directory_tree_file_selected(self, event: DirectoryTree.FileSelected) -> None:
        self._open_path(event.path)

    def action_move_cursor(self, offset: int) -> None:
        line = self._tree.cursor_line + offset if self._is_browsing else max(0, offset - 1)
        self._is_browsing = True
        if self._tree.last_line >= 0:
            self._tree.move_cursor_to_line(max(0, min(self._tree.last_line, line)))

    def action_open_parent(self) -> None:
        self._open_path(self._directory.parent)

    def action_choose(self) -> None:
        """Open the highlighted entry, or else the typed path, or else the best match for it."""
        node, text = self._tree.cursor_node, self._path_input.value.strip()
        if self._is_browsing and node and node.data:
            self._open_path(node.data.path)
        elif text:
            directory, name_query = self._split_typed_path()
            candidates = [parse_path(text, self._directory)]
            with suppress(OSError, ValueError):
                candidates += filter_by_name(directory.iterdir(), name_query)[:1]
            if path := next(filter(os.path.exists, candidates), None):
                self._open_path(path)
            else:
                self.error_message = f"There is no file {quote_text(text)}."
                self.update_content()

    def _open_path(self, path: Path) -> None:
        """Enter `path` if it is a directory, and otherwise submit it."""
        if os.path.isdir(path):
            self._directory = Path(os.path.normpath(path))
            self._path_input.reset_text("")
            self._list_directory(self._directory, "")
        else:
            self.submit_with(partial(self._open_file, path))
