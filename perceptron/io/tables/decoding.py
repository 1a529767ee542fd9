"""Character encoding: one chardet call to detect it, and one `decode` to apply it."""

import io
import re
from itertools import islice

from perceptron.errors import InputError
from perceptron.io.tables.limits import count_lines
from perceptron.messages import mention_option
from perceptron.text_format import quote_text

# The second byte of an East Asian character can be any byte from "@" up.
_NON_ASCII_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][@-\xff]*+")
_MAX_SAMPLED_LINES = 20_000


def detect_encoding(data: bytes) -> str:
    """Return chardet's encoding for the distinct non-ASCII words of `data`, or "utf-8" if it has none.

    Only those words are sampled, because the digits of a whole table mislead chardet.
    """
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), _MAX_SAMPLED_LINES)
    sample = b" ".join(dict.fromkeys(word for line in lines for word in _NON_ASCII_WORD.findall(line)))
    if not sample:
        return "utf-8"
    import chardet

    result = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
    return result["encoding"] or "utf-8"


def decode_bytes(data: bytes, encoding: str) -> str:
    """Return `data` decoded from `encoding`, without a byte order mark.

    Raises InputError if `encoding` is unknown or `data` is not valid in it.
    """
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line_number = count_lines(data, getattr(error, "start", 0)) + 1
        raise InputError(
            f"line {line_number} is not {quote_text(encoding)} text; specify its encoding with "
            + mention_option("encoding")
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            mention_option("encoding") + f": {quote_text(encoding)} is unknown; try utf-8, cp1252 or gbk"
        ) from None
