"""Messages that refer to options by name, so that each interface can word the references itself.

    message = "leave the column out with " + mention_option("ignore")

The command line renders that reference as a flag, the screen as a form label, and Python as `ignore=`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple


class OptionReference(NamedTuple):
    """An option that a message refers to, with the value that it suggests, if any."""

    name: str  # hyphenated, as in "no-bias"
    value: str | int | bool | None = None


OptionFormatter = Callable[[OptionReference], str]


def format_as_keyword(reference: OptionReference) -> str:
    """Return `reference` as a Python keyword argument, such as `positive=` or `missing='fill'`."""
    keyword = reference.name.replace("-", "_")
    return f"{keyword}=" if reference.value is None else f"{keyword}={reference.value!r}"


def format_as_toml_key(reference: OptionReference) -> str:
    """Return `reference` as a key of a lesson or a saved run, such as `'rate'` or `missing = "fill"`."""
    if reference.value is None:
        return f"'{reference.name}'"
    if isinstance(reference.value, str):
        return f'{reference.name} = "{reference.value}"'
    return f"{reference.name} = {str(reference.value).lower()}"


class Message(str):
    """A string that keeps its option references. Its own text has them as Python keyword arguments.

    Concatenation with `+` keeps the references. An f-string or `str.join` gives a plain string without them.
    """

    parts: tuple[str | OptionReference, ...]

    def __new__(cls, *parts: str | OptionReference) -> Message:
        flat_parts: list[str | OptionReference] = []
        for part in parts:
            flat_parts.extend(part.parts if isinstance(part, Message) else [part])
        message = super().__new__(cls, _join_parts(flat_parts, format_as_keyword))
        message.parts = tuple(flat_parts)
        return message

    def __add__(self, other: str) -> Message:
        return Message(self, other)

    def __radd__(self, other: str) -> Message:
        return Message(other, self)


def mention_option(name: str, value: str | int | bool | None = None) -> Message:
    """Return a message that refers to the option `name`, set to `value` if given (True for a switch)."""
    return Message(OptionReference(name, value))


def join_messages(messages: Iterable[str], separator: str, last_separator: str | None = None) -> Message:
    """Join `messages` with `separator`, or `last_separator` before the last one, keeping their references."""
    parts = [part for message in messages for part in (separator, message)][1:]
    if last_separator is not None and len(parts) > 1:
        parts[-2] = last_separator
    return Message(*parts)


def render_message(message: str, format_option: OptionFormatter) -> str:
    """Return `message` as plain text, with each option reference worded by `format_option`."""
    return _join_parts(message.parts, format_option) if isinstance(message, Message) else message


def _join_parts(parts: Iterable[str | OptionReference], format_option: OptionFormatter) -> str:
    return "".join(part if isinstance(part, str) else format_option(part) for part in parts)
