"""The pane that explains the current step, and shows the latest message."""

from rich.text import Text

from tui.formatting.outcome import format_loss, format_percent
from tui.formatting.step_panel import format_step_panel
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import adapt_prose, fit_sentences, highlight_keys, measure_line, wrap_lines
from tui.state.render_state import RenderState
from tui.widgets.base import Pane
from tui.widgets.messages import BindingClicked

LESSONS_HINT = highlight_keys(" `L` opens the lessons ", "dim")


class StepPanel(Pane):
    """The explanation of the step, shortened by whole sentences to leave room for the message."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        width, height = buffer.width - 4, buffer.height - 2
        message = adapt_prose([state.message] if state.message else [], state.theme)
        message_lines = wrap_lines(fit_sentences(message, width, height) or message, width)[:height]
        remaining_height = height - len(message_lines)
        title, paragraphs = _format_explanation(state, width, height)
        if message_lines and len(wrap_lines(paragraphs, width)) > remaining_height >= 2:
            title, paragraphs = _format_explanation(state, width, remaining_height)
        explanation_lines = wrap_lines(fit_sentences(paragraphs, width, remaining_height), width)
        buffer.write_lines(2, 1, [*explanation_lines, *message_lines])

        update_count = None
        if state.snapshot.step and "epochs" not in state.visible_panes:
            update_count = Text(f"updates in this epoch: {state.snapshot.epoch_updates:,}", "dim")
        footnote = _format_error_rates(state)
        self.draw_border(state, title, footnote, update_count)
        if not state.lesson and measure_line(footnote) + measure_line(LESSONS_HINT) + 6 < buffer.width:
            buffer.write_line(buffer.width - 1 - measure_line(LESSONS_HINT), buffer.height - 1, LESSONS_HINT)

    def handle_click(self, state: RenderState, x: int, y: int, button: int, is_double_click: bool) -> None:
        if y == self.buffer.height - 1 and x >= self.buffer.width - 1 - measure_line(LESSONS_HINT):
            self.post_message(BindingClicked("L"))


def _format_explanation(state: RenderState, width: int, height: int) -> tuple[str, list[Text]]:
    """Return the title and the unwrapped paragraphs that explain `state` in `width` × `height` cells."""
    title, paragraphs = format_step_panel(state, width, height)
    return title, adapt_prose(paragraphs, state.theme)


def _format_error_rates(state: RenderState) -> Text:
    """Return the training and test errors, or no text if `state` has no test rows or is a quiz."""
    snapshot = state.snapshot
    if state.view_state.is_quiz_active or not snapshot.has_evaluations or not snapshot.test_evaluation:
        return Text()
    if not snapshot.problem.has_classes:
        training_loss, test_loss = map(format_loss, (snapshot.result_evaluation, snapshot.test_evaluation))
        return Text(f"{snapshot.problem.learner.loss.name}: training {training_loss} · test {test_loss}")
    training_error = format_percent(snapshot.result_evaluation.error_rate)
    return Text(
        f"error: training {training_error} · test {format_percent(snapshot.test_evaluation.error_rate)}"
    )
