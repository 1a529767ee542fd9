"""Regenerates the README's picture and the table of keys: python -m tests.documents"""

import re
from pathlib import Path

from tests.recording import generate_recording
from tui.actions.registry import ACTION_GROUPS, VIEW_ACTIONS
from tui.state.views import VIEWS

DOCS_DIRECTORY = Path(__file__).parents[1] / "docs"
KEY_TABLE_PATTERN = re.compile(r"\| Group \| Key \| Does \|\n(\|.*\n)*")


def format_key_table():
    lines = ["| Group | Key | Does |", "|---|---|---|"]
    view_groups = {
        f"{view.tab_label} view": [
            action for action in VIEW_ACTIONS if action.view == view.name and action.keys
        ]
        for view in VIEWS
    }
    for group, actions in (ACTION_GROUPS | view_groups).items():
        for index, action in enumerate(action for action in actions if action.is_listed):
            keys = " ".join(f"`{key}`" for key in action.key_names) or "palette only"
            lines.append(f"| {'' if index else group} | {keys} | {action.description} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    (DOCS_DIRECTORY / "recording.svg").write_text(generate_recording(), "utf-8")
    page = DOCS_DIRECTORY / "usage.md"
    page.write_text(KEY_TABLE_PATTERN.sub(lambda _: format_key_table(), page.read_text("utf-8")), "utf-8")
