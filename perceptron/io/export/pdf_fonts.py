"""The fonts for a PDF: DejaVu, which matplotlib installs everywhere, and system fonts for other scripts."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typst import FontInfo, Fonts

MAIN_FAMILY = "DejaVu Sans"
PLACEHOLDER_FAMILY = re.compile("last ?resort", re.IGNORECASE)  # maps every character to a box


class FontChoice(NamedTuple):
    families: list[str]  # in order of preference
    missing_letters: set[str]  # those that no installed font has


@cache
def load_fonts() -> "Fonts":
    """Return the system's fonts and matplotlib's, without importing matplotlib."""
    import typst

    package = find_spec("matplotlib")
    if package is None or package.origin is None:
        return typst.Fonts()
    return typst.Fonts(font_paths=[Path(package.origin).with_name("mpl-data") / "fonts" / "ttf"])


def choose_fonts(text: str) -> FontChoice:
    """Return the font families that are needed for the letters of `text`."""
    families = [MAIN_FAMILY]
    missing_letters = {char for char in set(text) if char.isalpha() and not char.isascii()}
    if missing_letters:
        fonts = [font for font in load_fonts().fonts() if not PLACEHOLDER_FAMILY.search(font.family)]
        for font in sorted(fonts, key=_rank_font):
            if covered := _find_covered_letters(font, missing_letters):
                families.append(font.family)
                missing_letters -= covered
            if not missing_letters:
                break
    return FontChoice(list(dict.fromkeys(families)), missing_letters)


def _rank_font(font: "FontInfo") -> tuple[bool, bool, int, str]:
    """Return a sort key that puts the main family first, and then regular sans-serif fonts."""
    return font.family != MAIN_FAMILY, "Sans" not in font.family, abs(font.weight - 400), font.family


def _find_covered_letters(font: "FontInfo", letters: set[str]) -> set[str]:
    """Return those of `letters` that `font` has a glyph for; none if its file can't be read."""
    from fontTools.ttLib import TTFont, TTLibError

    if font.path is None:
        return set()
    try:
        with TTFont(font.path, fontNumber=font.index, lazy=True) as font_file:
            character_map = font_file.getBestCmap() or {}
    except (OSError, KeyError, TTLibError):
        return set()
    return {letter for letter in letters if ord(letter) in character_map}
