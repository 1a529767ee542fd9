"""Formatting of counts and lists, and sanitizing of users' text for display."""

import re
from collections.abc import Sequence

# Control characters, line separators, bidirectional overrides, lone surrogates and noncharacters.
UNSAFE_CHARACTER_PATTERN = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
_UNSAFE_CHARACTER = re.compile(UNSAFE_CHARACTER_PATTERN)
MAX_LIST_ITEM_LENGTH = 60


def sanitize_text(text: str) -> str:
    """Return `text` with nothing that can move a cursor, start an escape sequence or break a line.

    Such a character becomes a space or "?". Zero-width joiners are kept, since some scripts need them.
    """
    if text.isprintable():
        return text
    return _UNSAFE_CHARACTER.sub(lambda match: _get_placeholder(match[0]), text)


def mask_unprintable(text: str) -> str:
    """Return `text` with a space or "?" for every unprintable character, zero-width joiners included."""
    return "".join(
        character if character.isprintable() else _get_placeholder(character) for character in text
    )


def _get_placeholder(character: str) -> str:
    return " " if character.isspace() else "?"


def quote_text(text: str, max_length: int = 40) -> str:
    """Return `text` in single quotes for a message, sanitized and truncated to `max_length` characters."""
    truncated = text[:max_length]
    # In otherwise ASCII text an invisible character may be the cause of the message, so it is shown as "?".
    masked = mask_unprintable(truncated)
    visible = masked if masked.isascii() else sanitize_text(truncated)
    ellipsis = "..." if len(text) > max_length else ""
    return f"'{visible}{ellipsis}'"


def format_count(count: int, noun: str) -> str:
    """Return `count` and `noun`, which takes an "s" unless `count` is 1: "1 row", "1,200 rows"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def format_list(items: Sequence[object], max_items: int = 8, conjunction: str = "and") -> str:
    """Return `items` as in "a, b and c", sanitized. Those after `max_items` are counted, as in "3 more"."""
    texts = [sanitize_text(str(item)[:MAX_LIST_ITEM_LENGTH]) for item in items[:max_items]]
    if len(items) > max_items:
        texts.append(f"{len(items) - max_items:,} more")
    if len(texts) <= 1:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {conjunction} {texts[-1]}"
