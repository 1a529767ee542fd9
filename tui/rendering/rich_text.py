"""Helpers for `rich.text.Text` whose styles are the theme's style names, such as "accent" or "dim/row"."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from tui.rendering.ascii_fallback import ARROW_KEY_NAMES, expand_symbols
from tui.rendering.theme import DisplayTheme

if TYPE_CHECKING:
    from rich.console import Console

# The cell buffer drops it, because terminals disagree on the width of a joined emoji.
ZERO_WIDTH_JOINER = "\u200d"
SENTENCE_END_PATTERN = re.compile(r"[.?!;](?= +\S)")


def highlight_keys(template: str, style: str = "text") -> Text:
    """Return `template` in `style`, with each `backquoted` part styled as a key. Not for users' text."""
    parts = template.split("`")
    return Text.assemble(*((part, "key" if index % 2 else style) for index, part in enumerate(parts)))


def iterate_runs(line: Text) -> Iterator[tuple[str, str]]:
    """Yield the text and the style name of each run of `line`. Where spans overlap, the last applies."""
    plain = line.plain
    if not line.spans:
        if plain:
            yield plain, str(line.style or "text")
        return
    styles = [line.style or "text"] * len(plain)
    offsets = {0, len(plain)}
    for start, end, style in line.spans:
        styles[start:end] = [style] * (end - start)
        offsets.update((start, end))
    for start, end in pairwise(sorted(offsets)):
        yield plain[start:end], str(styles[start])


def map_runs(line: Text, convert: Callable[[str, str], str]) -> Text:
    """Return a copy of `line` in which the text of each run is `convert(text, style)`."""
    return Text.assemble(*((convert(text, style), style) for text, style in iterate_runs(line)))


def resolve_styles(line: Text, theme: DisplayTheme) -> Text:
    """Return `line` with its style names replaced by the Rich styles of `theme`, for a stock widget."""
    return Text.assemble(*((text, theme.resolve_style(style).style) for text, style in iterate_runs(line)))


def expand_arrow_keys(line: Text) -> Text:
    """Return `line` with each arrow that is styled as a key replaced by the key's name."""
    return map_runs(line, lambda text, style: ARROW_KEY_NAMES.get(text, text) if style == "key" else text)


def adapt_prose(lines: Iterable[Text], theme: DisplayTheme) -> list[Text]:
    """Return `lines`, with symbols and arrow keys spelled out if `theme` is ASCII-only."""
    if not theme.ascii:
        return list(lines)
    return [map_runs(expand_arrow_keys(line), lambda text, _: expand_symbols(text)) for line in lines]


def measure_line(line: Text) -> int:
    """Return the number of cells that `line` takes in a cell buffer."""
    return cell_len(line.plain.replace(ZERO_WIDTH_JOINER, ""))


def wrap_line(line: Text, width: int) -> list[Text]:
    """Return `line` word-wrapped to `width` cells, or to 2 if `width` is less."""
    width = max(2, width)
    if measure_line(line) <= width:
        return [line]
    if ZERO_WIDTH_JOINER in line.plain:
        line = map_runs(line, lambda text, _: text.replace(ZERO_WIDTH_JOINER, ""))
    return list(line.wrap(_get_console(), width))


def wrap_lines(lines: Iterable[Text], width: int) -> list[Text]:
    """Return all of `lines`, each word-wrapped to `width` cells."""
    return [wrapped for line in lines for wrapped in wrap_line(line, width)]


def wrap_prose(lines: Iterable[Text], width: int, theme: DisplayTheme) -> list[Text]:
    """Return `lines` adapted to the character set of `theme`, and then word-wrapped to `width` cells."""
    return wrap_lines(adapt_prose(lines, theme), width)


def fit_sentences(lines: Sequence[Text], width: int, height: int, suffix: Text | None = None) -> list[Text]:
    """Return `lines` without as many final sentences as must go for them to wrap into `width` × `height`.

    If any sentence is dropped, `suffix` is appended, unless it leaves room for no sentence at all.
    """
    remaining = list(lines)
    candidate = list(lines)
    while remaining and len(wrap_lines(candidate, width)) > height:
        if shortened := _drop_last_sentence(remaining.pop()):
            remaining.append(shortened)
        candidate = [*remaining[:-1], Text.assemble(*remaining[-1:], suffix or "")]
    if remaining:
        return candidate
    return fit_sentences(lines, width, height) if suffix else []


def _drop_last_sentence(line: Text) -> Text | None:
    """Return `line` without its last sentence or clause, or None if it has only one."""
    sentence_ends = list(SENTENCE_END_PATTERN.finditer(line.plain))
    if not sentence_ends:
        return None
    shortened = line[: sentence_ends[-1].end()]
    shortened.plain = re.sub(";$", ".", shortened.plain)
    return shortened


@cache
def _get_console() -> "Console":
    """Return the console that `Text.wrap` requires. Nothing is printed to it."""
    from rich.console import Console

    return Console()
