"""ASCII replacements for the symbols that the program prints."""

import codecs
import re
import unicodedata

from perceptron.text_format import sanitize_text

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SYMBOLS_BY_ASCII_FORM = {
    "-": "─═╌╍┄┈−–—╴╶╸╺▔",
    "|": "│┃║╎┆┊▏▎▕▐▌▊╵╷",
    "+": "╭╮╯╰┌┐└┘├┤┬┴┼┏┓┗┛╔╗╚╝±",
    "#": "█▉▋▍▇▆▀●",
    "H": "■",
    "=": "▅▄━",
    "_": "▃▂▁",
    ".": "░∙·",
    ":": "▒",
    "%": "▓◐",
    "*": "×◆★✓",
    "o": "○◇",
    "x": "⊗✗",
    "X": "✖",
    ">": "▸▶→›≥",
    "<": "◂◀←‹≤",
    "^": "▲↑",
    "v": "▼↓",
    "~": "…≈",
    **dict(zip("0123456789", _SUPERSCRIPTS, strict=True)),
    "a": "α",
    "g": "γ",
    "n": "η",
    "t": "θ",
    "d": "δ∂",
    "s": "σ",
    "h": "½",
    "V": "√",
    "I": "∞",
    "S": "Σ",
    "/": "╱↗↙◥◣",
    "\\": "╲↖↘◤◢",
    ",": "◦",
    ";": "•",
    "'": "‘’",
    '"': "“”",
}


class _AsciiTable(dict[int, str]):
    """A `str.translate` table that computes and caches the entry of any unlisted code point."""

    def __missing__(self, code: int) -> str:
        self[code] = _convert_to_ascii(chr(code))
        return self[code]


def _convert_to_ascii(character: str) -> str:
    """Return ASCII text as wide as `character`: its unaccented letter if it has one, or else "?"."""
    if character.isascii():
        return character
    if 0x2800 <= ord(character) <= 0x28FF:
        return _convert_braille(ord(character) - 0x2800)
    from rich.cells import cell_len

    base = unicodedata.normalize("NFD", character)[0]
    return (sanitize_text(base) if base.isascii() else "?") * cell_len(character)


def _convert_braille(dots: int) -> str:
    """Return the ASCII character that most resembles the Braille pattern with the bit mask `dots`."""
    if dots & 0x09 and dots & 0xC0:  # in the first row and the last
        return "|"
    in_top_half, in_bottom_half = dots & 0x1B, dots & 0xE4
    if in_top_half:
        return ":" if in_bottom_half else "'"
    return "." if in_bottom_half else " "


# Preserves the width of the text, so it is safe in tables and plots.
ASCII_TABLE = _AsciiTable(
    {ord(symbol): ascii_form for ascii_form, symbols in _SYMBOLS_BY_ASCII_FORM.items() for symbol in symbols}
)
# Multi-character forms, for text that is yet to be wrapped.
_PROSE_TABLE = {
    ord("≤"): "<=",
    ord("≥"): ">=",
    ord("→"): "->",
    ord("←"): "<-",
    ord("ŷ"): "y_hat",
    ord("α"): "alpha",
    ord("δ"): "delta",
    ord("θ"): "theta",
    ord("σ"): "sigma",
    ord("η"): "eta",
    ord("∞"): "inf",
    ord("γ"): "gamma",
    ord("±"): "+-",
    ord("½"): "1/2",
}


def expand_symbols(text: str) -> str:
    """Return `text` with each symbol that has a multi-character ASCII form replaced by that form."""
    if text.isascii():
        return text
    text = re.sub(f"[{_SUPERSCRIPTS}]+", lambda exponent: "^" + exponent[0].translate(ASCII_TABLE), text)
    text = re.sub(r"(?<=[a-z])(?=[αγδη])|(?<=[αγδη])(?=[a-z])", " ", text)  # products, such as ηyx
    text = re.sub(r"(?<=\S)·(?=\S)", "*", text)  # a product; with spaces it is a dot product or a separator
    text = re.sub(r"(?<=\w)√", " √", text)
    return re.sub(r"√(\w*)", r"sqrt(\1)", text).translate(_PROSE_TABLE)


# ASCII_TABLE would turn the key ↓ into v, which is another key.
ARROW_KEY_NAMES = {"←": "left", "→": "right", "↑": "up", "↓": "down"}


def _handle_encode_error(error: UnicodeError) -> tuple[str, int]:
    """Codec error handler: return the ASCII form of the unencodable text, and the index to resume at."""
    assert isinstance(error, UnicodeEncodeError)
    return expand_symbols(error.object[error.start : error.end]).translate(ASCII_TABLE), error.end


ASCII_ERROR_HANDLER = "perceptron-tui"
codecs.register_error(ASCII_ERROR_HANDLER, _handle_encode_error)
