"""The weights pane: each weight and the bias as a number and a signed bar, with its last change."""

from itertools import islice
from math import ceil

from rich.text import Text

from perceptron.formatting.parameter_labels import format_parameter_label, measure_parameter_label
from perceptron.models.network import NetworkModel
from perceptron.number_format import find_max_abs, format_compact, format_signed
from perceptron.text_width import align_left, align_right
from perceptron.training.presentation import get_true_weights
from perceptron.training.snapshot import RunSnapshot
from tui.rendering.cell_buffer import CellBuffer
from tui.state.render_state import RenderState
from tui.widgets.base import Pane, compute_scroll_offset
from tui.widgets.messages import ActionRequested, WeightSelected

MAX_MEASURED_PARAMETERS = 99  # with more, only the visible ones set the name width and the bar scale


class WeightsPane(Pane):
    """A scrolling list of the parameters. A single bias stays visible below the weights."""

    accepts_arrow_keys = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.top_index = 0
        self._visible_indices: list[int] = []  # of the parameter on each line
        self._scrolling_count = self._page_size = 0  # the parameters that scroll, and how many of them fit

    def update_layout(self, state: RenderState, width: int, height: int) -> None:
        problem = state.snapshot.problem
        parameter_count = len(problem.parameter_names)
        fixed_indices = [] if problem.learner.is_multiclass else [parameter_count - 1]
        self._scrolling_count = parameter_count - len(fixed_indices)
        self._page_size = height - 2 - len(fixed_indices)
        target_index = self._get_selected_index(state)
        if target_index is None:
            target_index = _find_updated_index(state.snapshot)
        if target_index in fixed_indices:
            target_index = None
        self.top_index = compute_scroll_offset(
            self.top_index, target_index, self._scrolling_count, self._page_size
        )
        stop_index = min(self._scrolling_count, self.top_index + self._page_size)
        self._visible_indices = [*range(self.top_index, stop_index), *fixed_indices]

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        snapshot, indices = state.snapshot, self._visible_indices
        problem, values = snapshot.problem, snapshot.model.values
        comparison_name, notes = _format_notes(snapshot, indices)
        max_value_width = 7 if buffer.width < 40 else 9 if buffer.width < 48 else 11
        value_texts = [format_compact(values[index], max_value_width) for index in indices]
        value_width, note_width = max(5, *map(len, value_texts)), max(5, *map(len, notes))
        spare_width = buffer.width - 7 - value_width - note_width
        measured = range(len(values)) if len(values) <= MAX_MEASURED_PARAMETERS else indices
        name_width = min(
            max(measure_parameter_label(problem, index) for index in measured), max(6, spare_width - 6)
        )
        bar_width = max(0, (spare_width - name_width - 1) // 2)  # on each side of the axis
        note_width += spare_width - name_width - 2 * bar_width
        # The lower limit fixes the scale while the weights are small, so that a bar grows with its weight.
        full_scale = max(find_max_abs(*(values[index] for index in measured)), 5 * snapshot.rate)

        for y, (index, value_text, note) in enumerate(zip(indices, value_texts, notes, strict=True), 1):
            is_selected = index == self._get_selected_index(state)
            bar = "▇" * min(bar_width, ceil(find_max_abs(values[index]) / full_scale * bar_width))
            negative_bar, positive_bar = (bar, "") if values[index] < 0 else ("", bar)
            line = Text.assemble(
                ("▸" if is_selected else " ", "accent"),
                align_left(format_parameter_label(problem, index, name_width), name_width) + " ",
                (align_right(value_text, value_width) + " ", "title"),
                (align_right(negative_bar, bar_width), "zero"),
                ("│", "faint"),
                (align_left(positive_bar, bar_width), "one"),
                (align_right(note, note_width) + " ", "dim" if comparison_name else "accent"),
            )
            buffer.write_line(1, y, line, buffer.width - 2, background="row" if is_selected else "")

        notes_heading = comparison_name or ("last change" if any(notes) else "")
        self.draw_border(state, "Weights", self._format_footnote(snapshot), Text(notes_heading, "dim"))
        self.draw_scrollbar(self.top_index, self._page_size, self._scrolling_count)

    def move_cursor(self, state: RenderState, dx: int, dy: int) -> None:
        last_index = len(state.snapshot.problem.parameter_names) - 1
        self.post_message(WeightSelected(max(0, min(last_index, state.view_state.selected_weight + dy))))

    def handle_click(self, state: RenderState, x: int, y: int, button: int, is_double_click: bool) -> None:
        if not 1 <= y <= len(self._visible_indices):
            return
        index = self._visible_indices[y - 1]
        self.post_message(WeightSelected(index))
        if index == state.view_state.selected_weight:
            action_name = "increase_weight" if x > self.buffer.width // 2 else "decrease_weight"
            self.post_message(ActionRequested(action_name))

    def _get_selected_index(self, state: RenderState) -> int | None:
        """Return the index of the selected parameter, or None if `state` shows no selection here."""
        is_network = isinstance(state.snapshot.model, NetworkModel)  # its other panes use the selection too
        return state.selected_parameter if is_network or state.view_state.focused_pane == self.name else None

    def _format_footnote(self, snapshot: RunSnapshot) -> Text:
        """Return the error count of the result model of `snapshot` if it has one, and the scroll position."""
        parts = []
        result_name = snapshot.problem.learner.result_name
        if result_name and snapshot.has_evaluations:
            error_count = snapshot.result_evaluation.error_count
            parts.append(Text(f"{result_name}: {error_count:,} misclassified", "pinned"))
        if 0 < self._page_size < self._scrolling_count:
            visible_range = f"{self.top_index + 1}-{self.top_index + self._page_size}"
            parts.append(Text(f"▲▼ {visible_range} of {self._scrolling_count}", "dim"))
        return Text(" ", "dim").join(parts)


def _format_notes(snapshot: RunSnapshot, indices: list[int]) -> tuple[str, list[str]]:
    """Return a name and a note for each parameter in `indices`.

    The notes are the last step's changes, with the name "", or else the named weights to compare with.
    """
    step = snapshot.last_step
    if step and step.after is not step.before and not snapshot.has_manual_weights and not snapshot.outcome:
        changes = [step.after.values[index] - step.before.values[index] for index in indices]
        return "", [format_signed(change, 7) if change else "" for change in changes]
    if result_name := snapshot.problem.learner.result_name:
        return result_name, [format_compact(snapshot.result_model.values[index], 7) for index in indices]
    if snapshot.updates and (true_weights := get_true_weights(snapshot.problem)):
        return "hidden rule", [format_compact(true_weights[index], 7) for index in indices]
    return "", [""] * len(indices)


def _find_updated_index(snapshot: RunSnapshot) -> int | None:
    """Return the parameter to scroll to after the last step of `snapshot`, or None.

    It is the first of the first updated class, or the only weight that changed.
    """
    step, unit_sizes = snapshot.last_step, snapshot.problem.learner.unit_sizes
    if step is None or not step.unit_updates:
        return None
    unit_update = step.unit_updates[0]
    if len(unit_sizes) > 1:
        return None if step.before.hidden_count else sum(unit_sizes[: unit_update.unit_index])
    weight_updates = list(islice(step.iter_weight_updates(unit_update), 2))
    return weight_updates[0].index if len(weight_updates) == 1 else None
