"""Parsers and formatters for the options that hold several values. Each parser takes text or a sequence."""

import re
from fractions import Fraction

from perceptron.errors import InputError
from perceptron.number_format import parse_decimal
from perceptron.settings.options import (
    convert_number,
    format_option_value,
    is_sequence,
    make_integer_parser,
    parse_positive,
)
from perceptron.text_format import format_list, quote_text

Biases = tuple[Fraction, ...]  # one for all units, or one for each unit
ORDER_NAMES = ("given", "shuffle-once", "shuffle", "random-mistake")
MAX_HIDDEN_LAYERS = 4
MAX_LAYER_SIZE = 64
_ROW_NUMBER = re.compile(r"[1-9]\d{0,6}", re.ASCII)
_IMAGE_SIDE = re.compile(r"[1-9]\d{0,3}", re.ASCII)


def _split_items(value: object, separator_pattern: str) -> list[str]:
    """Return the items of the sequence `value` as text, or the text `value` split at `separator_pattern`."""
    if is_sequence(value):
        return [format_option_value(item) for item in value]
    return re.split(separator_pattern, format_option_value(value))


def parse_biases(value: object) -> Biases:
    """Return the starting biases in `value`: a number, a sequence, or text such as "0.5" or "1;-1"."""
    items = _split_items(value.strip("[]() ") if isinstance(value, str) else value, r";|,? +")
    biases = tuple(convert_number(item) for item in items if item)
    if not biases:
        raise InputError(f"{quote_text(format_option_value(value))} has no numbers")
    return biases


def format_biases(biases: Biases) -> str:
    """Return `biases` separated by semicolons."""
    return ";".join(map(format_option_value, biases))


def parse_layer_sizes(value: object) -> tuple[int, ...]:
    """Return the hidden layer sizes in `value`: a number, a sequence, or text such as "4,3". 0 gives ()."""
    items = _split_items(value.strip("[](), ") if isinstance(value, str) else value, r"[ ,;]+")
    if len(items) == 1 and items[0] == "0":
        return ()
    if len(items) > MAX_HIDDEN_LAYERS:
        raise InputError(f"it has {len(items)} layers, and the limit is {MAX_HIDDEN_LAYERS}")
    return tuple(map(make_integer_parser(1, MAX_LAYER_SIZE), items))


def format_layer_sizes(sizes: tuple[int, ...]) -> str:
    """Return `sizes` separated by commas, or "0" if there is no hidden layer."""
    return ",".join(map(str, sizes)) or "0"


def parse_rate(value: object) -> Fraction:
    """Return the learning rate in `value`, which may be any positive fraction, such as "1/35"."""
    text = format_option_value(value)
    numerator, slash, denominator = text.partition("/")
    if not (slash and convert_number(denominator)):
        return parse_positive(value)
    rate = convert_number(numerator) / convert_number(denominator)
    if rate <= 0:
        raise InputError(f"{quote_text(text)} is not above 0")
    parse_decimal(repr(float(rate)))  # the quotient has to be in range too
    return rate


def parse_row_order(value: object) -> tuple[int, ...]:
    """Return the 1-based row numbers in `value`: a sequence, or text such as "2,3,1"."""
    items = _split_items(value, r"[ ,;]+")
    if not all(map(_ROW_NUMBER.fullmatch, items)):
        expected = format_list([*ORDER_NAMES, "row numbers such as 2,3,1"], conjunction="or")
        raise InputError(f"{quote_text(format_option_value(value))} is not {expected}")
    return tuple(map(int, items))


def format_row_order(order: str | tuple[int, ...]) -> str:
    """Return the name `order`, or its row numbers separated by commas."""
    return order if isinstance(order, str) else ",".join(map(str, order))


def parse_image_size(value: object) -> tuple[int, int]:
    """Return the width and height in `value`: a pair, or text such as "8x8"."""
    items = _split_items(value, r" *[xX×,] *")
    if len(items) != 2 or not all(map(_IMAGE_SIDE.fullmatch, items)):
        raise InputError(f"{quote_text(format_option_value(value))} is not a width and a height, such as 8x8")
    return int(items[0]), int(items[1])


def format_image_size(size: tuple[int, int]) -> str:
    """Return the width and height `size` as in "8x8"."""
    return f"{size[0]}x{size[1]}"


def parse_names(value: object) -> tuple[str, ...]:
    """Return the column or class names in `value`: a sequence, or text separated by commas."""
    names = map(str, value) if is_sequence(value) else str(value).split(",")
    return tuple(name.strip() for name in names if name.strip())
