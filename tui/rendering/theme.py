"""Resolving style names to terminal styles.

A style name is a foreground role from the palette, such as "dim", with an optional background: "dim/row".
The role "fill" is the color that tints its background at 256 colors.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from rich.color import Color, ColorType
from rich.style import Style

from perceptron.formatting import palette

ColorDepth = Literal["truecolor", "256", "16", "none"]
_BOLD_ROLES = frozenset({"title", "accent", "key", "one", "zero", "bad", "line", "wrong"})


class TerminalStyle(NamedTuple):
    """The parameters of an SGR escape sequence, and the equivalent Rich style."""

    attribute_codes: str
    foreground_codes: str
    background_codes: str
    style: Style


@dataclass(frozen=True)
class DisplayTheme:
    """The terminal's color depth, the light or dark palette, and whether output is restricted to ASCII."""

    depth: ColorDepth = "truecolor"
    light: bool = False
    ascii: bool = False

    @property
    def supports_tints(self) -> bool:
        """Whether there are backgrounds faint enough for points and lines to remain legible on them."""
        return self.depth in ("truecolor", "256")

    @property
    def supports_hues(self) -> bool:
        """Whether color alone reliably distinguishes two elements."""
        return self.supports_tints and not self.ascii

    def resolve_style(self, style_name: str) -> TerminalStyle:
        """Return the terminal style of `style_name` in this theme."""
        return _resolve_style(self, style_name)

    def convert_rich_style(self, style: Style) -> TerminalStyle:
        """Return the terminal style for a widget's Rich `style`.

        Stock widgets use the palette's hex colors, which are mapped back to their roles below truecolor.
        """
        foreground, background = style.color, style.bgcolor
        if self.depth != "truecolor" and background and background.type == ColorType.TRUECOLOR:
            roles, backgrounds = (
                {color: name for name, color in reversed(colors.items())}
                for colors in palette.get_hex_colors(light=self.light)
            )
            role = roles.get(foreground.get_truecolor().hex, "text") if foreground else "text"
            background_name = backgrounds.get(background.get_truecolor().hex, "pick")
            resolved = self.resolve_style(f"{role}/{background_name}").style
            foreground, background = resolved.color, resolved.bgcolor
            style += Style(reverse=bool(style.reverse) != bool(resolved.reverse))
        return _build_terminal_style(style, foreground, background, self.depth)


@cache
def _resolve_style(theme: DisplayTheme, style_name: str) -> TerminalStyle:
    """Return the terminal style of `style_name` in `theme`. Without tints, a selection is reverse video."""
    role, _, background_name = style_name.partition("/")
    is_reversed_selection = background_name == "pick" and not theme.supports_tints
    style = Style(bold=role in _BOLD_ROLES, reverse=is_reversed_selection or role == "wrong")
    if theme.depth != "none":
        offset = palette.LIGHT_THEME_OFFSET if theme.light else palette.DARK_THEME_OFFSET
        index = offset + ("truecolor", "256", "16").index(theme.depth)
        foreground_color: str | int
        if role == "fill":
            foreground_color = palette.FILL_COLORS[background_name][theme.light]
        else:
            foreground_color = palette.FOREGROUNDS["text" if is_reversed_selection else role][index]
        colors = (foreground_color, palette.BACKGROUNDS[background_name][index])
        foreground, background = (color if isinstance(color, str) else f"color({color})" for color in colors)
        style = Style(color=foreground, bgcolor=background, bold=style.bold, reverse=style.reverse)
    return _build_terminal_style(style, style.color, style.bgcolor, theme.depth)


def _build_terminal_style(
    style: Style, foreground: Color | None, background: Color | None, depth: ColorDepth
) -> TerminalStyle:
    """Return the SGR codes for the attributes of `style` and, unless `depth` is "none", the two colors."""
    attributes = (("1", style.bold), ("4", style.underline), ("7", style.reverse))
    attribute_codes = ";".join(["0", *(code for code, is_set in attributes if is_set)])
    if depth == "none":
        return TerminalStyle(attribute_codes, "", "", style)
    foreground_codes = (foreground or Color.default()).get_ansi_codes(foreground=True)
    background_codes = (background or Color.default()).get_ansi_codes(foreground=False)
    return TerminalStyle(attribute_codes, ";".join(foreground_codes), ";".join(background_codes), style)
