"""Reading TOML into msgspec structures, with errors that give the location and use TOML's terms."""

import re
import tomllib
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

import msgspec

from perceptron.errors import InputError
from perceptron.text_format import sanitize_text

T = TypeVar("T")
# An exact weight can be a rate of 1e-100 times the 12th power of a product of two such cells.
MAX_STORED_EXPONENT = 4000
_RATIO = re.compile(rf"-?\d{{1,{MAX_STORED_EXPONENT}}}/[1-9]\d{{0,{MAX_STORED_EXPONENT}}}", re.ASCII)
# msgspec's messages name Python's types; the user wrote TOML.
_MESSAGE_REPLACEMENTS = {
    r"Object contains unknown field `(.*)`": r"'\1' is not a known key",
    r"Object missing required field `(.*)`": r"'\1' is missing",
    r"^Expected": "expected",
    r"^Invalid enum value": "invalid value",
    r" \| null": "",
    r"`str \| object`": "text or a table",
    r"`str`": "text",
    r"`bool`": "true or false",
    r"got `int`": "got a number",
    r"`int`": "an integer",
    r"`(decimal\.Decimal|decimal)`": "a decimal",
    r"`array`": "a list",
    r"`object`": "a table",
}


def read_toml(text: str, structure: type[T], file_name: str) -> T:
    """Return the TOML `text` as an instance of `structure`. Errors start with `file_name`."""
    return convert_document(parse_toml(text, file_name), structure, file_name)


def parse_toml(text: str, file_name: str) -> dict[str, Any]:
    """Return the TOML `text` as a dictionary, with each float as a Decimal. Errors start with `file_name`."""
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(sanitize_text(f"{file_name} is not valid TOML: {error}")) from None


def convert_document(document: dict[str, Any], structure: type[T], file_name: str) -> T:
    """Return the parsed `document` as an instance of `structure`.

    An error gives `file_name` and the location, as in "intro.toml, page 2, 'say': expected text".
    """
    try:
        return msgspec.convert(document, structure, dec_hook=_decode_fraction)
    except msgspec.ValidationError as error:
        reason, _, json_path = str(error).partition(" - at `$")
        for pattern, replacement in _MESSAGE_REPLACEMENTS.items():
            reason = re.sub(pattern, replacement, reason)
        segments = re.findall(r"\.([\w-]+)(?:\[(\d+)\])?", json_path)
        location = [f"{key} {int(index) + 1}" if index else f"'{key}'" for key, index in segments]
        raise InputError(sanitize_text(f"{', '.join([file_name, *location])}: {reason}")) from None


def _decode_fraction(_: type, value: object) -> Fraction:
    """Return `value` as a Fraction: msgspec's hook for an integer, a decimal, or a ratio such as "31/18"."""
    if isinstance(value, str) and _RATIO.fullmatch(value):
        return Fraction(value)
    number = Decimal(value) if type(value) is int else value
    if not isinstance(number, Decimal) or not number.is_finite():
        raise ValueError("expected a finite number")
    if number and abs(number.adjusted()) > MAX_STORED_EXPONENT:
        raise ValueError(f"expected a number with an exponent within ±{MAX_STORED_EXPONENT}")
    return Fraction(number) if number else Fraction(0)
