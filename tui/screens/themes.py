"""The colours of tui/rendering/theme.py as Textual themes, for app.tcss."""

from functools import cache

from textual.theme import Theme

from perceptron.formatting.palette import get_hex_colors


@cache
def build_textual_theme(is_light: bool) -> Theme:
    """Return the light or the dark theme, with a CSS variable for each role that the dialogs use."""
    foregrounds, backgrounds = get_hex_colors(is_light)
    variables = {role: foregrounds[role] for role in ("title", "dim", "faint", "edge", "key")}
    variables |= {role: backgrounds[role] for role in ("bar", "row", "pick")}
    return Theme(
        "perceptron-light" if is_light else "perceptron-dark",
        primary=foregrounds["key"],
        accent=foregrounds["accent"],
        error=foregrounds["bad"],
        foreground=foregrounds["text"],
        background=backgrounds[""],
        surface=backgrounds[""],
        dark=not is_light,
        variables=variables,
    )
