"""Capturing a screen as text: its characters, a letter for each cell's style, and a key to the letters."""

import re
from collections import Counter
from itertools import product
from pathlib import Path
from string import ascii_letters, digits
from unittest.mock import patch

from perceptron.io.export.conventions import describe_conventions
from perceptron.learners import LEARNERS
from tests.helpers import make_run
from tests.tui.driver import run_app
from tui.actions.views import show_view

SCREENS_DIRECTORY = Path(__file__).with_name("screens")
RULES_PATH = Path(__file__).with_name("worksheet-rules.txt")
STYLE_LETTERS = ascii_letters + digits + "!#$%&*+-/:;<=>?@^~" + "".join(map(chr, range(0xC0, 0x140)))
ATTRIBUTE_NAMES = {"1": "bold", "4": "underlined", "7": "reversed"}


async def capture_screen(case):
    """Run `case` in the working directory, and return its final screen as snapshot text."""
    for name, content in case.files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, "utf-8")
    # Some screens show the working directory's path.
    with patch("pathlib.Path.cwd", Path):
        async with run_app(case.data, case.size, case.theme, **case.settings) as driver:
            await driver.press(case.keys)
            if case.view:
                show_view(driver.state, case.view)
            # These panes' scroll positions depend on which frames of a run there was time to draw.
            for pane_name in ("weights", "table"):
                driver.app.main_screen.panes[pane_name].top_index = 0
            driver.app.request_update()
            if case.action:
                driver.start_action(case.action)
            # The app is never idle under a progress dialog.
            await driver.wait_until(lambda: driver.app.is_idle or "Reading: " in driver.text)
            await driver.flush_screen()
            return format_screen(driver.app.screen_buffer)


def format_worksheet_rules():
    """Return the worksheet's instructions for every learner and notation."""
    lines = []
    for learner, notation in product(LEARNERS, ("binary", "bipolar")):
        problem = make_run("and", learner=learner, notation=notation).problem
        lines += [f"{learner}, {notation}", *(line.rstrip() for line in describe_conventions(problem)), ""]
    return "\n".join(lines)


def format_screen(screen):
    """Return the snapshot text of the screen buffer `screen`. The most common style's letter is a space."""
    rows = [
        list(map(_describe_style, *row)) for row in zip(screen.characters, screen.style_codes, strict=True)
    ]
    counts = Counter(style for row in rows for style in row)
    styles = sorted(counts)
    letters = dict(zip(styles, STYLE_LETTERS, strict=False)) | {max(styles, key=counts.get): " "}
    text_lines = ["".join(row).rstrip() for row in screen.characters]
    style_lines = ["".join(map(letters.get, row)).rstrip() for row in rows]
    key_lines = [f"'{letters[style]}' {style}" for style in styles]
    return "\n".join([*text_lines, "", *style_lines, "", *key_lines, ""])


def _describe_style(character, style_codes):
    """Return the visible part of `style_codes` on `character`. A space shows only its background."""
    attribute_codes, foreground, background = (
        re.sub(r"[34]8;2;(\d+);(\d+);(\d+)", _format_hex_color, codes) for codes in style_codes.split(" ")
    )
    attributes = [ATTRIBUTE_NAMES[code] for code in attribute_codes.split(";")[1:]]
    visible = [] if character == " " and "reversed" not in attributes else [*attributes, foreground]
    return " ".join(filter(None, [*visible, f"on {background or 'default'}"]))


def _format_hex_color(match):
    return "#" + bytes(map(int, match.groups())).hex()
