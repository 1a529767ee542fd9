"""Truncating and aligning plain text by display width, in which an East Asian character counts as 2."""

from collections import Counter
from functools import lru_cache
from os.path import commonprefix

from rich.cells import cell_len, set_cell_size


def measure_text(text: str) -> int:
    """Return the display width of `text`, in terminal cells."""
    return cell_len(text)


def truncate_text(text: str, width: int) -> str:
    """Return `text`, shortened to `width` cells with a final ellipsis if it is wider."""
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def truncate_name(name: str, width: int, all_names: tuple[str, ...] = ()) -> str:
    """Return `name` shortened to `width` cells, and distinct from the shortened forms of `all_names`."""
    if cell_len(name) <= width:
        return name
    return _abbreviate_names(all_names, width).get(name) or truncate_text(name, width)


def align_left(text: str, width: int) -> str:
    """Return `text` truncated, or padded on the right, to exactly `width` cells."""
    return set_cell_size(truncate_text(text, width), width)


def align_right(text: str, width: int) -> str:
    """Return `text` padded on the left to at least `width` cells."""
    return " " * (width - cell_len(text)) + text


@lru_cache(maxsize=64)
def _abbreviate_names(names: tuple[str, ...], width: int) -> dict[str, str]:
    """Map each of `names` to an abbreviation of at most `width` cells. Any that collide are numbered."""
    groups: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        groups.setdefault(truncate_text(name, width), []).append(name)
    abbreviations = {name: truncated for truncated, group in groups.items() for name in group}
    for group in groups.values():
        if len(group) > 1:
            abbreviations |= _elide_common_prefix(group, width)
    counts = Counter(name if cell_len(name) <= width else text for name, text in abbreviations.items())
    for number, (name, text) in enumerate(abbreviations.items(), 1):
        if counts[text] > 1:
            abbreviations[name] = _truncate_before_suffix(
                name, width - len(f"#{number}"), f"#{number}", width
            )
    return abbreviations


def _elide_common_prefix(names: list[str], width: int) -> dict[str, str]:
    """Map each of `names` to its start, an ellipsis, and the characters in which the names first differ."""
    prefix_length = len(commonprefix(names))  # noqa: RUF071 (these are not paths)
    suffixes = [name[prefix_length:] for name in names]
    distinct_lengths = (
        length for length in range(1, width - 1) if len({text[:length] for text in suffixes}) == len(names)
    )
    suffix_length = max(next(distinct_lengths, 0), (width - 1) // 2)
    abbreviations = {}
    for name, suffix in zip(names, suffixes, strict=True):
        tail = suffix[:suffix_length]
        abbreviations[name] = _truncate_before_suffix(name, max(1, width - cell_len(tail)), tail, width)
    return abbreviations


def _truncate_before_suffix(name: str, name_width: int, suffix: str, width: int) -> str:
    """Return `name` truncated to `name_width` cells and followed by `suffix`, all within `width` cells."""
    return truncate_text(truncate_text(name, name_width) + suffix, width)
