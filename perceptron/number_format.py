"""Parsing and formatting of numbers: exactly, or rounded to a width."""

from decimal import Context, Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache
from math import isfinite

from perceptron.errors import InputError
from perceptron.text_format import quote_text

Number = Fraction | float
MAX_EXPONENT = 100
MAX_NUMBER_LENGTH = 400
MAX_STR_INTEGER = 10**4000  # str() refuses much longer integers
# `format_compact` may use scientific notation only for an exponent beyond this.
MAX_POSITIONAL_EXPONENT = 3


def parse_decimal(text: str) -> Decimal:
    """Return the finite decimal in `text`. Raises InputError if it is not one, or is out of range."""
    try:
        value = Decimal(text.replace("−", "-"))
    except InvalidOperation:
        raise InputError(f"{quote_text(text)} is not a number") from None
    if not value.is_finite() or "_" in text:
        raise InputError(f"{quote_text(text)} is not a number")
    if len(text) > MAX_NUMBER_LENGTH:
        raise InputError(f"{quote_text(text)} is out of range: it has over {MAX_NUMBER_LENGTH} characters")
    if value and abs(value.adjusted()) > MAX_EXPONENT:
        raise InputError(f"{quote_text(text)} is out of range: exponents must be within ±{MAX_EXPONENT}")
    return value or Decimal(0)  # a zero may have a sign or any exponent


def parse_number(text: str) -> Fraction:
    """Return the exact value of `text`, which may be written as 0.5, .5, 0,5, 5e-1 or 1/2.

    Raises InputError if the value has no terminating decimal, or if its comma could separate thousands.
    """
    before_comma, comma, after_comma = text.strip().partition(",")
    if comma and len(after_comma) == 3 and before_comma.strip("+-0"):
        alternatives = f"{before_comma}{after_comma} or {before_comma}.{after_comma}"
        raise InputError(f"{quote_text(text)} could be read two ways: write {alternatives}")
    numerator, slash, denominator = text.strip().replace(",", ".").partition("/")
    value = Fraction(parse_decimal(numerator))
    if not slash:
        return value
    try:
        value /= Fraction(parse_decimal(denominator))
    except ZeroDivisionError:
        raise InputError(f"{quote_text(text)} divides by zero") from None
    if count_decimal_places(value) is None:
        raise InputError(f"{quote_text(text)} has no exact decimal: write one, such as {float(value):.3g}")
    parse_decimal(format_exact(value))  # the quotient has to be in range too
    return value


def count_decimal_places(value: Fraction) -> int | None:
    """Return the number of decimal places in `value`, or None if its decimal doesn't terminate."""
    return _count_denominator_places(value.denominator)


@lru_cache(maxsize=256)
def _count_denominator_places(denominator: int) -> int | None:
    """Return the number of decimal places in 1/`denominator`, or None if it doesn't terminate."""
    power_of_two = (denominator & -denominator).bit_length() - 1
    remainder, power_of_five = denominator >> power_of_two, 0
    while remainder % 5 == 0:
        remainder //= 5
        power_of_five += 1
    return max(power_of_two, power_of_five) if remainder == 1 else None


def to_fraction(value: Number) -> Fraction:
    """Return `value` as a Fraction. A float becomes the shortest decimal that rounds to it: 0.1 is 1/10."""
    if isinstance(value, float):
        return Fraction(Decimal(repr(value)))
    return value if type(value) is Fraction else Fraction(value)


def find_max_abs(*values: Number) -> Number:
    """Return the largest absolute value among `values`, or 0 if there are none."""
    return max((-value if value < 0 else value for value in values), default=0)


def format_exact(value: Number, ratio: bool = False) -> str:
    """Return `value` with every digit, in a form that JSON, TOML, Python and spreadsheets all read.

    A non-terminating decimal is given to 17 digits or, if `ratio` is true, as in "31/18".
    """
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")  # adding 0.0 turns -0.0 into 0.0
    numerator, denominator = value.as_integer_ratio()
    if denominator == 1 and abs(numerator) < MAX_STR_INTEGER:
        return str(numerator)
    places = _count_denominator_places(denominator)
    if places is None:
        return f"{numerator}/{denominator}" if ratio else f"{Context(17).divide(numerator, denominator):f}"
    return _insert_decimal_point(numerator * 10**places // denominator, places)


def format_multiples(integers: list[int], scale: Fraction) -> list[str]:
    """Return `format_exact(integer * scale)` for each of `integers`, without building Fractions.

    `scale` must be a terminating decimal.
    """
    places = _count_denominator_places(scale.denominator) or 0
    factor = scale.numerator * 10**places // scale.denominator
    return [_insert_decimal_point(integer * factor, places) for integer in integers]


def _insert_decimal_point(integer: int, places: int) -> str:
    """Return `integer` / 10**`places` as a decimal with no trailing zeros."""
    magnitude = abs(integer)
    digits = str(magnitude if magnitude < MAX_STR_INTEGER else Decimal(magnitude)).rjust(places + 1, "0")
    text = f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".") if places else digits
    return f"-{text}" if integer < 0 else text


def format_compact(value: Number, width: int = 12) -> str:
    """Return `value` in about `width` characters. An exact value that had to be rounded starts with "≈"."""
    if isinstance(value, float):
        if not isfinite(value):
            return "-∞" if value < 0 else "∞"
        return _format_rounded(Decimal(value + 0.0), width, max_digits=4)
    if count_decimal_places(value) is not None and len(text := format_exact(value)) <= width:
        return text
    approximation = Decimal(value.numerator) / value.denominator
    if abs(approximation.adjusted()) > MAX_POSITIONAL_EXPONENT:
        text = _format_rounded(approximation, width, max_digits=12)
        if Fraction(text) == value:  # every digit fits in scientific notation
            return text
    return "≈" + _format_rounded(approximation, width - 1, max_digits=10)


def format_signed(value: Number, width: int = 12) -> str:
    """Return `format_compact(value, width)`, with a "+" within the width if `value` is positive."""
    if value <= 0:
        return format_compact(value, width)
    text = format_compact(value, width - 1)
    return f"≈+{text[1:]}" if text.startswith("≈") else f"+{text}"


def _format_rounded(value: Decimal, width: int, max_digits: int) -> str:
    """Return `value` with the most significant digits, up to `max_digits`, that fit in `width` characters.

    Positional notation is preferred. If not even one digit fits, return the shorter notation.
    """
    for digit_count in range(max_digits, 0, -1):
        rounded = Decimal(f"{value:.{digit_count - 1}e}").normalize()
        positional = f"{value:.0f}" if value.adjusted() >= digit_count else f"{rounded:f}"
        if len(positional) <= width and rounded.adjusted() >= -5:
            return positional
        if digit_count == 1 and abs(value) < 1 and len(positional) == width + 1:
            return positional.replace("0.", ".", 1)
        scientific = f"{rounded:e}".replace("e+", "e")
        if len(scientific) <= width and abs(rounded.adjusted()) > MAX_POSITIONAL_EXPONENT:
            return scientific
    return min(positional, scientific, key=len)
