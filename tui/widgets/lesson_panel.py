"""The pane that shows the current page of a lesson."""

import re

from rich.text import Text

from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import wrap_prose
from tui.state.render_state import RenderState
from tui.widgets.base import Pane
from tui.widgets.messages import BindingClicked

CHOICE_NUMBER_PATTERN = re.compile(r"(?<=  )\d(?=\) )")
KEY_BY_LABEL = {"pgup": "pageup", "pgdn": "pagedown"}


class LessonPanel(Pane):
    """The lesson's text, or its last lines if it does not fit. Its keys and choices can be clicked."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        if lesson := state.lesson:
            buffer.write_lines(2, 1, wrap_lesson_lines(state, buffer.width)[2 - buffer.height :])
            buffer.draw_border(Text(lesson.title, "accent"), lesson.keys)

    def handle_click(self, state: RenderState, x: int, y: int, button: int, is_double_click: bool) -> None:
        line = "".join(self.buffer.characters[y])
        if y == self.buffer.height - 1:  # the border lists "key description" entries, separated by ·
            key_label = line[line.rfind("·", 0, x) + 1 :].lstrip("╰+ ").partition(" ")[0]
            self.post_message(BindingClicked(KEY_BY_LABEL.get(key_label, key_label)))
        elif numbers := [match[0] for match in CHOICE_NUMBER_PATTERN.finditer(line) if match.start() <= x]:
            self.post_message(BindingClicked(numbers[-1]))


def wrap_lesson_lines(state: RenderState, pane_width: int) -> list[Text]:
    """Return the lesson of `state` wrapped for `pane_width`, with the message if the step pane is hidden."""
    if state.lesson is None:
        return []
    paragraphs = list(state.lesson.lines)
    if state.message and "step" not in state.visible_panes:
        paragraphs.append(state.message)
    return wrap_prose(paragraphs, pane_width - 4, state.theme)
