"""The "scores" view: the confusion matrix, precision and recall, for the training and the test rows."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.text import Text

from perceptron.formatting.class_labels import format_class_label
from perceptron.models.metrics import Evaluation
from perceptron.number_format import format_compact
from perceptron.text_width import align_left, align_right, truncate_name
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import RunSnapshot
from tui.formatting.outcome import format_loss, format_percent
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import highlight_keys, measure_line, wrap_prose
from tui.state.render_state import RenderState
from tui.widgets.base import ViewPane

TITLE = "Confusion matrix"
ROW_NAME_WIDTH = 10
MAX_CLASS_NAME_WIDTH = 12
COLUMNS_PER_KEY = 4
AXES_NOTE = "rows: target · columns: prediction"
DEFINITIONS = (
    "Precision: of the rows predicted as {0}, the fraction that are. "
    "Recall: of the rows that are {0}, the fraction so predicted."
)


class MetricsView(ViewPane):
    """The metrics of the run's result. A multiclass learner has scrolling confusion matrices instead."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.top_index = self._left_offset = 0
        self._matrix_lines: list[Text] = []

    def update_layout(self, state: RenderState, width: int, height: int) -> None:
        snapshot = state.snapshot
        self.accepts_arrow_keys = snapshot.problem.learner.is_multiclass
        if snapshot.problem.learner.is_multiclass and snapshot.has_evaluations:
            lines = self._matrix_lines = _format_multiclass_report(snapshot, width - 4)
            self.top_index = max(0, min(self.top_index, len(lines) - (height - 2)))
            self._left_offset = max(0, min(self._left_offset, max(map(measure_line, lines)) - (width - 4)))

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        snapshot, visible_count = state.snapshot, buffer.height - 2
        if not snapshot.has_evaluations:
            buffer.write_text(2, 1, "counting…", "dim")
            self.draw_border(state, TITLE)
        elif snapshot.problem.learner.is_multiclass:
            lines = self._matrix_lines[self.top_index : self.top_index + visible_count]
            buffer.write_lines(2 - self._left_offset, 1, lines, buffer.width - 3 + self._left_offset)
            self.draw_border(state, TITLE, Text(AXES_NOTE, "dim"))
            self.draw_scrollbar(self.top_index, visible_count, len(self._matrix_lines))
        else:
            lines = [*_format_binary_report(snapshot, buffer.width - 5 - ROW_NAME_WIDTH), Text()]
            definitions = DEFINITIONS.format(truncate_name(format_class_label(snapshot.problem, 1), 16))
            definition_lines = wrap_prose([Text(definitions, "dim")], buffer.width - 4, state.theme)
            if len(lines) + len(definition_lines) <= visible_count:
                lines += definition_lines
            buffer.write_lines(2, 1, lines, buffer.width - 3)
            self.draw_border(state, TITLE, _format_binary_footnote(snapshot.problem))

    def move_cursor(self, state: RenderState, dx: int, dy: int) -> None:
        self.top_index += dy
        self._left_offset += COLUMNS_PER_KEY * dx


def _get_evaluations(snapshot: RunSnapshot) -> dict[str, Evaluation]:
    """Return the evaluation of the result of `snapshot` on the "training" rows and any "test" rows."""
    evaluations = {"training": snapshot.result_evaluation}
    if test_evaluation := snapshot.test_evaluation:
        evaluations["test"] = test_evaluation
    return evaluations


def _format_binary_report(snapshot: RunSnapshot, width: int) -> list[Text]:
    """Return the confusion matrices and the metrics of `snapshot`, with `width` cells for the numbers."""
    problem, evaluations_by_name = snapshot.problem, _get_evaluations(snapshot)
    evaluations = list(evaluations_by_name.values())
    # Wide enough for any count, so that the layout does not change during a run.
    min_cell_width = max(7, *(len(f"{len(evaluation):,}") + 1 for evaluation in evaluations))
    is_side_by_side = 2 * len(evaluations) * min_cell_width <= width
    cell_width = max(min_cell_width, min(11, width // (2 * len(evaluations) if is_side_by_side else 2)))
    column_width = 2 * cell_width if is_side_by_side else cell_width
    heading = _format_row("", [(name, "title") for name in evaluations_by_name], column_width)
    if is_side_by_side:
        lines = [heading, *_format_binary_matrices(problem, "", evaluations, cell_width), Text()]
    else:
        lines = []
        for name, evaluation in evaluations_by_name.items():
            lines += _format_binary_matrices(problem, name, [evaluation], cell_width)
        lines += [Text(), heading]
    matrices = [evaluation.binary_confusion for evaluation in evaluations]
    metrics = {
        "error": [(format_percent(evaluation.error_rate), "title") for evaluation in evaluations],
        "precision": [(format_percent(matrix.precision), "text") for matrix in matrices],
        "recall": [(format_percent(matrix.recall), "text") for matrix in matrices],
    }
    if problem.learner.loss.function:  # otherwise the loss only repeats the error count
        loss_name = problem.learner.loss.name.replace("squared", "sq.")
        metrics[loss_name] = [(format_loss(evaluation), "text") for evaluation in evaluations]
    return lines + [_format_row(name, cells, column_width) for name, cells in metrics.items()]


def _format_row(
    name: str, cells: Iterable[tuple[str, str]], cell_width: int, name_style: str = "dim"
) -> Text:
    """Return `name`, and then the (text, style) `cells`, each right-aligned in `cell_width`."""
    aligned_cells = [(align_right(text, cell_width), style) for text, style in cells]
    return Text.assemble((align_left(name, ROW_NAME_WIDTH), name_style), *aligned_cells)


def _format_binary_matrices(
    problem: TrainingProblem, title: str, evaluations: list[Evaluation], cell_width: int
) -> list[Text]:
    """Return three lines with `title` and the 2 × 2 confusion matrices of `evaluations`, side by side."""
    column_names = _format_class_headings(problem, "predicts", cell_width - 1)
    headings = [(column_names[0], "zero"), (column_names[1], "one")] * len(evaluations)
    lines = [_format_row(title, headings, cell_width, name_style="title")]
    for target, row_name in enumerate(_format_class_headings(problem, "target", ROW_NAME_WIDTH)):
        cells = []
        for evaluation in evaluations:
            matrix = evaluation.binary_confusion
            counts = (
                (matrix.true_negative, matrix.false_positive),
                (matrix.false_negative, matrix.true_positive),
            )
            for prediction, count in enumerate(counts[target]):
                cells.append((f"{count:,}", "bad" if count and prediction != target else "text"))
        lines.append(_format_row(row_name, cells, cell_width))
    return lines


def _format_class_headings(problem: TrainingProblem, prefix: str, width: int) -> list[str]:
    """Return the two class names of `problem` after `prefix`, or alone and truncated if over `width`."""
    names = tuple(format_class_label(problem, label) for label in (0, 1))
    headings = [f"{prefix} {name}" for name in names]
    if max(map(cell_len, headings)) <= width:
        return headings
    return [truncate_name(name, width, names) for name in names]


def _format_binary_footnote(problem: TrainingProblem) -> Text:
    """Return the most useful note for `problem`: its threshold, whose weights these are, or the axes."""
    if problem.learner.predicts_probabilities:
        return highlight_keys(
            f"threshold {format_compact(problem.settings.threshold)}: `,` lower `.` higher", "dim"
        )
    if problem.learner.result_name:
        return Text(f"for the {problem.learner.result_name}'s weights", "dim")
    return Text(AXES_NOTE, "dim")


def _format_multiclass_report(snapshot: RunSnapshot, width: int) -> list[Text]:
    """Return the titled confusion matrices of `snapshot` for `width` cells, with the test rows' first."""
    lines: list[Text] = []
    for name, evaluation in reversed(_get_evaluations(snapshot).items()):
        if lines:
            lines.append(Text())
        errors = f"{evaluation.error_count:,} of {len(evaluation):,} misclassified"
        lines.append(Text(f"{name}: {errors}, {format_percent(evaluation.error_rate)}", "title"))
        lines += _format_confusion_matrix(evaluation.confusion_matrix, snapshot.problem.class_names, width)
    return lines


def _format_confusion_matrix(counts: list[list[int]], names: tuple[str, ...], width: int) -> list[Text]:
    """Return the lines of `counts`, indexed [target, prediction]. Only `names` shrink to fit `width`."""
    count_widths = [max(len(str(count)) for count in column) for column in zip(*counts, strict=True)]
    max_name_width = min(max(map(cell_len, names)), MAX_CLASS_NAME_WIDTH)
    for name_width in range(max_name_width, 0, -1):
        column_widths = [max(count_width, name_width) + 1 for count_width in count_widths]
        if name_width + sum(column_widths) <= width:
            break
    row_name_width = min(max_name_width, max(name_width, width - sum(column_widths)))
    heading = Text().append(" " * row_name_width, "dim")
    for name, column_width in zip(names, column_widths, strict=True):
        heading.append(align_right(truncate_name(name, column_width - 1, names), column_width), "dim")
    lines = [heading]
    for target, row in enumerate(counts):
        line = Text().append(
            align_left(truncate_name(names[target], row_name_width, names), row_name_width), "dim"
        )
        for prediction, count in enumerate(row):
            style = "text" if prediction == target else "bad"
            line.append(align_right(str(count), column_widths[prediction]), style if count else "edge")
        lines.append(line)
    return lines
