"""The declaration of an option, and the parsers for numeric options.

Flags, forms, lessons, saved runs and Python keywords all pass through `OptionSpec.parse_value` once. It takes
text or a Python value, and returns the typed value that the rest of the program uses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeGuard

import numpy as np

from perceptron.errors import InputError
from perceptron.messages import mention_option
from perceptron.number_format import format_exact, parse_decimal, parse_number
from perceptron.text_format import format_list, quote_text

SWITCH_CHOICES = ("off", "on")
RENAMED_ATTRIBUTES = {"float": "floats", "output": "output_activation"}  # keyed by option name
MAX_LISTED_CHOICES = 12
MAX_LISTED_OPTIONS = 50


def is_sequence(value: object) -> TypeGuard[Iterable[Any]]:
    """Return whether `value` holds several items, as a list or an array does and text or a scalar doesn't."""
    is_scalar = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar


def is_unset(value: object) -> bool:
    """Return whether `value` is None, blank text or an empty sequence, each of which selects the default."""
    if is_sequence(value):
        return hasattr(value, "__len__") and len(value) == 0  # type: ignore[arg-type]
    return value is None or (isinstance(value, str) and not value.strip())


def format_option_value(value: object) -> str:
    """Return `value` as the text of a flag or a form field: "" for None, "on" or "off" for a boolean."""
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, Fraction):
        return format_exact(value, ratio=True)
    if is_sequence(value):
        return ", ".join(map(format_option_value, value))
    return str(value)


@dataclass(frozen=True)
class OptionSpec:
    """The name, help text, parser and formatter of one option."""

    name: str  # hyphenated, as in "no-bias"
    help: str
    parse: Callable[[Any], Any] | None = None  # parses any value that is not one of `choices`
    metavar: str = ""
    choices: tuple[str, ...] = ()
    group: str = ""  # the heading that it appears under in the help and the settings form
    format_value: Callable[[Any], str] = (
        format_option_value  # the inverse of `parse`, for a value that is set
    )

    accepts_empty_sequence: bool = False  # as a value; otherwise it selects the default

    @cached_property
    def attribute(self) -> str:
        """The name of the dataclass field that holds the option's value."""
        return RENAMED_ATTRIBUTES.get(self.name) or self.name.replace("-", "_")

    @property
    def is_switch(self) -> bool:
        """Whether the option is a boolean."""
        return self.choices == SWITCH_CHOICES

    def parse_value(self, value: object) -> Any:
        """Return the typed value for `value`, which is text or a Python value.

        Raises InputError, naming this option, if `value` is invalid.
        """
        try:
            return self._convert_value(value.strip() if isinstance(value, str) else value)
        except InputError as error:
            message = mention_option(self.name) + " is invalid: " + error.message
            raise InputError(message, self.name, reason=error.message) from None

    def _convert_value(self, value: object) -> Any:
        if self.is_switch and isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, str) and value.lower() in self.choices:
            return value.lower() == "on" if self.is_switch else value.lower()
        if self.parse is None:
            choices = format_list(self.choices, MAX_LISTED_CHOICES, conjunction="or")
            raise InputError(f"{quote_text(str(value))} is not {choices}")
        return self.parse(value)


def parse_options(
    options: Iterable[OptionSpec], raw_values: Mapping[str, object], defaults: object = None
) -> dict[str, Any]:
    """Parse `raw_values`, which are keyed by option name, and return the typed values keyed by attribute.

    An unset value becomes the same attribute of `defaults`, or is omitted if `defaults` is None. Raises
    InputError for a name that is not among `options`.
    """
    options_by_name = {option.name: option for option in options}
    values = {}
    for name, raw_value in raw_values.items():
        if name not in options_by_name:
            known_names = format_list(list(options_by_name), MAX_LISTED_OPTIONS)
            raise InputError(f"{quote_text(name)} is not a setting; the settings are {known_names}")
        option = options_by_name[name]
        if not is_unset(raw_value) or (option.accepts_empty_sequence and is_sequence(raw_value)):
            values[option.attribute] = option.parse_value(raw_value)
        elif defaults is not None:
            values[option.attribute] = getattr(defaults, option.attribute)
    return values


def convert_number(value: object) -> Fraction:
    """Return `value`, text or a number, exactly. A float stands for the decimal that it prints as."""
    return parse_number(format_option_value(value))


def make_integer_parser(minimum: int, maximum: int) -> Callable[[object], int]:
    """Return a parser for an integer from `minimum` to `maximum`, inclusive."""

    def parse_integer(value: object) -> int:
        text = format_option_value(value)
        number = parse_decimal(text)
        if number != int(number) or not minimum <= number <= maximum:
            raise InputError(f"{quote_text(text)} is not an integer from {minimum:,} to {maximum:,}")
        return int(number)

    return parse_integer


def make_number_parser(
    range_description: str, is_valid: Callable[[Fraction], bool]
) -> Callable[[object], Fraction]:
    """Return a parser for a number that satisfies `is_valid`, which `range_description` puts in words."""

    def parse_number_in_range(value: object) -> Fraction:
        number = convert_number(value)
        if not is_valid(number):
            raise InputError(f"{quote_text(format_option_value(value))} is not {range_description}")
        return number

    return parse_number_in_range


parse_proportion = make_number_parser("above 0 and below 1", lambda number: 0 < float(number) < 1)
parse_positive = make_number_parser("above 0", lambda number: number > 0)
parse_non_negative = make_number_parser("0 or above", lambda number: number >= 0)
