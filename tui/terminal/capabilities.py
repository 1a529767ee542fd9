"""Detecting a terminal's color depth and character set from environment variables."""

import sys
from collections.abc import Mapping

from tui.rendering.theme import ColorDepth, DisplayTheme

LEGACY_TERMINALS = ("vt", "ansi", "dumb", "sun", "wy", "cons25")
# The Linux console supports UTF-8, but its fonts have no braille.
ASCII_ONLY_TERMINALS = (*LEGACY_TERMINALS, "linux")
# GNU screen forwards a query's content to the outer terminal as text, and some tmux versions parse it as
# a sixel image. Neither reports the color depth of the outer terminal.
MULTIPLEXERS = ("screen", "tmux")


def detect_theme(environment: Mapping[str, str], light: bool, ascii_only: bool) -> DisplayTheme:
    """Return the theme for the terminal that `environment` describes.

    `light` selects the light palette, and `ascii_only` forces ASCII on a terminal that supports more.
    """
    term = environment.get("TERM", "")
    needs_ascii = (
        ascii_only or _is_in_families(term, ASCII_ONLY_TERMINALS) or not _is_utf8_locale(environment)
    )
    return DisplayTheme(_detect_color_depth(environment, term), light, needs_ascii)


def should_query_truecolor(environment: Mapping[str, str]) -> bool:
    """Return whether to query the terminal that `environment` describes for truecolor support.

    Only a 256-color terminal is queried, outside a multiplexer, and only if COLORTERM has no value.
    """
    term = environment.get("TERM", "")
    is_multiplexed = _is_in_families(term, MULTIPLEXERS) or "TMUX" in environment or "STY" in environment
    return (
        _detect_color_depth(environment, term) == "256"
        and not environment.get("COLORTERM")
        and not is_multiplexed
    )


def _is_in_families(term: str, families: tuple[str, ...]) -> bool:
    """Return whether the TERM value `term` starts with one of `families`. VTE doesn't count as "vt"."""
    return term.startswith(families) and not term.startswith("vte")


def _detect_color_depth(environment: Mapping[str, str], term: str) -> ColorDepth:
    """Return the color depth of the terminal with TERM value `term` and variables `environment`."""
    if (
        environment.get("NO_COLOR")
        or (_is_in_families(term, LEGACY_TERMINALS) and term != "ansi")
        or term.endswith(("-m", "-mono"))
    ):
        return "none"
    # GNU screen, which sets STY, inherits COLORTERM from the outer terminal but has no truecolor itself.
    has_truecolor = environment.get("COLORTERM") in ("truecolor", "24bit") and "STY" not in environment
    if has_truecolor or term.endswith(("-direct", "-kitty", "-ghostty")) or sys.platform == "win32":
        return "truecolor"
    return "256" if "256" in term or term in ("alacritty", "foot", "wezterm") else "16"


def _is_utf8_locale(environment: Mapping[str, str]) -> bool:
    """Return whether the locale in `environment` is UTF-8. The Windows console always counts as UTF-8."""
    lc_ctype = environment.get("LC_CTYPE")
    if lc_ctype == "C.UTF-8" and (sys.flags.utf8_mode or environment.get("LANG") in ("C", "POSIX")):
        lc_ctype = None  # Python sets this itself under the C locale (PEP 538)
    locale = environment.get("LC_ALL") or lc_ctype or environment.get("LANG", "")
    return sys.platform == "win32" or "utf8" in locale.lower().replace("-", "")
