"""The help and the glossary."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from rich.text import Text

from perceptron.text_width import align_left
from tui.actions.action import Action
from tui.app_state import AppState
from tui.dialogs.text import TextDialog
from tui.formatting.glossary import GLOSSARY
from tui.rendering.rich_text import highlight_keys, wrap_line

KEY_WIDTH = 7
MIN_COLUMN_WIDTH = 35
KEY_ABBREVIATIONS = {"pageup": "pgup", "pagedown": "pgdn"}


async def show_help(state: AppState, groups: Mapping[str, Sequence[Action]]) -> None:
    """Show the learning rule, the keys of the actions in `groups` under their titles, and the glossary."""
    state.playback.pause()
    await TextDialog(state, "Help", partial(_build_help_lines, groups)).ask()


async def show_glossary(state: AppState) -> None:
    state.playback.pause()
    await TextDialog(state, "Glossary", _build_glossary_lines).ask()


def show_definition(state: AppState, term: str) -> None:
    """Show the glossary's entry for `term` as a message."""
    state.show_plain_message(f"{term}: {GLOSSARY[term]}")


def _build_help_lines(groups: Mapping[str, Sequence[Action]], width: int) -> Iterator[Text]:
    yield Text("score = weights · inputs + bias.  The prediction is 1 if score > 0.")
    yield Text("error = target - prediction.  A weight moves by rate × error × input.")
    yield Text("▸ this row   ✗ misclassified   ≈ rounded to fit", "dim")
    yield highlight_keys("`tab` picks a pane; `arrows` or `hjkl` move in it. `ctrl+l` redraws.", "dim")
    yield highlight_keys("A glossary follows the keys. `ctrl+p` finds any word or command.", "dim")
    column_count = max(1, width // MIN_COLUMN_WIDTH)
    description_width = width // column_count - KEY_WIDTH
    for title, group in groups.items():
        actions = [action for action in group if action.keys and action.is_listed]
        if actions:
            yield Text()
            yield Text(title, "title")
        for start in range(0, len(actions), column_count):
            line = Text()
            for action in actions[start : start + column_count]:
                line.append(align_left(_format_keys(action), KEY_WIDTH), "key")
                line.append(align_left(action.description, description_width))
            yield line
    yield Text()
    yield Text("Glossary", "title")
    yield from _build_glossary_lines(width)


def _build_glossary_lines(width: int) -> Iterator[Text]:
    indent = max(map(len, GLOSSARY)) + 2
    for term, definition in GLOSSARY.items():
        for index, line in enumerate(wrap_line(Text(definition), max(20, width - indent))):
            yield Text.assemble((align_left(term if index == 0 else "", indent), "key"), line)


def _format_keys(action: Action) -> str:
    """Return the keys of `action` if they fit in `KEY_WIDTH`, or else its first key."""
    keys = action.keys if len(action.keys) < KEY_WIDTH else action.key_names[0]
    return KEY_ABBREVIATIONS.get(keys, keys)
