"""The table pane: each row's features and target, and the current model's score and prediction."""

from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from perceptron.models.prediction import Prediction
from perceptron.number_format import format_compact
from perceptron.text_width import align_right
from perceptron.training.presentation import describe_rule, uses_bipolar_notation
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import RunSnapshot, Step
from tui.formatting.outcome import describe_loss
from tui.formatting.step_equations import format_class_span
from tui.rendering.cell_buffer import CellBuffer
from tui.state.render_state import RenderState
from tui.widgets.base import Pane, compute_scroll_offset
from tui.widgets.column_widths import FeatureColumns
from tui.widgets.messages import ActionRequested, ColumnsScrolled, RowSelected
from tui.widgets.numeric_results import choose_numeric_widths, format_numeric_cells

ROWS_PER_WHEEL_STEP = 3
COUNT_HEADING, TARGET_HEADING = "α", "target"  # the result columns that don't depend on the prediction
PREDICTION_HEADING, SHORT_PREDICTION_HEADING = "prediction", "pred."
FLAG_WIDTH = 2  # of the space and the ✗ after a prediction
MIN_PREDICTION_WIDTH = len(PREDICTION_HEADING) - 1  # for the full heading, which extends over that space
MIN_COUNT_WIDTH = 2
MIN_TWO_HEADING_LINES_HEIGHT = 12


class TableGeometry(NamedTuple):
    """The positions of the table's columns and rows in the pane."""

    features: FeatureColumns
    number_width: int
    feature_widths: list[tuple[int, int]]  # the index and the width of each visible feature
    result_widths: dict[str, int]  # by heading
    results_x: int
    target_end_x: int  # the column after the target column
    visible_count: int  # of rows that fit
    has_before_line: bool  # the current row is followed by its results from before the step
    first_row_y: int  # the line after the headings
    row_by_line: list[int]  # from `first_row_y`; the current row appears twice if it has that line


class TablePane(Pane):
    """A scrolling table of the training rows, which follows the selected row or the current one."""

    accepts_arrow_keys = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.top_index = 0
        self._geometry: TableGeometry | None = None

    def update_layout(self, state: RenderState, width: int, height: int) -> None:
        problem, view_state, step = state.snapshot.problem, state.view_state, _get_changing_step(state)
        if self._geometry and self._geometry.features.problem is problem:
            features = self._geometry.features
        else:
            features = FeatureColumns(problem)
            if view_state.selected_row is None and view_state.cursor is None:  # a new run, not an edit
                self.top_index = 0

        wraps_headings = features.has_long_names and height >= MIN_TWO_HEADING_LINES_HEIGHT
        first_row_y = 3 if wraps_headings else 2
        row_count, visible_count = len(problem.dataset), height - 1 - first_row_y
        # The extra line is omitted if it would be the only reason to scroll.
        has_before_line = step is not None and visible_count > 2 and visible_count != row_count
        if has_before_line:
            visible_count -= 1
        self.top_index = compute_scroll_offset(
            self.top_index, _get_followed_row(state), row_count, visible_count
        )
        if has_before_line and step and not self.top_index <= step.row <= self.top_index + visible_count:
            visible_count += 1  # the current row is scrolled out of view, and its extra line with it
        row_by_line = []
        for row in range(self.top_index, min(row_count, self.top_index + visible_count)):
            row_by_line += [row, row] if has_before_line and row == state.current_row else [row]

        number_width = len(str(row_count))
        result_widths = _choose_result_widths(state.snapshot, features, width - 6 - number_width)
        results_x = width - 3 - sum(column_width + 1 for column_width in result_widths.values())
        fixed_headings = _list_fixed_headings(problem, result_widths)
        self._geometry = TableGeometry(
            features=features,
            number_width=number_width,
            feature_widths=features.fit_columns(
                view_state.first_column, results_x - 3 - number_width, wraps_headings=wraps_headings
            ),
            result_widths=result_widths,
            results_x=results_x,
            target_end_x=results_x + sum(result_widths[heading] + 1 for heading in fixed_headings),
            visible_count=visible_count,
            has_before_line=has_before_line,
            first_row_y=first_row_y,
            row_by_line=row_by_line,
        )

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        layout, problem = self._geometry, state.snapshot.problem
        assert layout
        _draw_headings(buffer, layout)
        previous_row = None
        for y, row in enumerate(layout.row_by_line, layout.first_row_y):
            if row == previous_row:
                _draw_before_line(buffer, y, layout, state)
            else:
                _draw_row(buffer, y, layout, state, row)
            previous_row = row
        summary = (
            None if state.view_state.is_quiz_active else _format_summary(state.snapshot, buffer.width - 4)
        )
        self.draw_border(
            state, _choose_title(problem), summary, _format_corner_note(state, layout, buffer.width)
        )
        self.draw_scrollbar(self.top_index, layout.visible_count, len(problem.dataset))

    def move_cursor(self, state: RenderState, dx: int, dy: int) -> None:
        view_state, problem = state.view_state, state.snapshot.problem
        if dx or not len(problem.dataset):
            last_column = problem.inputs.column_count - 1
            self.post_message(ColumnsScrolled(max(0, min(last_column, view_state.first_column + dx))))
            return
        if view_state.selected_row is not None:
            row = view_state.selected_row + dy
        else:
            row = (state.current_row or 0) + (dy if abs(dy) > 1 else 0)  # the first arrow key only selects
        row = max(0, min(len(problem.dataset) - 1, row))
        # Scroll by just enough here; `update_layout` would scroll by a page.
        visible_count = self._geometry.visible_count if self._geometry else 1
        self.top_index = max(min(self.top_index, row), row - visible_count + 1)
        self.post_message(RowSelected(row))

    def handle_wheel(self, state: RenderState, x: int, y: int, dy: int) -> None:
        super().handle_wheel(state, x, y, ROWS_PER_WHEEL_STEP * dy)

    def handle_click(self, state: RenderState, x: int, y: int, button: int, is_double_click: bool) -> None:
        layout, row_count = self._geometry, len(state.snapshot.problem.dataset)
        if layout is None:
            return
        track_height = self.buffer.height - 2
        if x == self.buffer.width - 1 and 1 <= y <= track_height <= row_count:  # on the scrollbar
            self.post_message(RowSelected((row_count - 1) * (y - 1) // max(1, track_height - 1)))
        elif y < layout.first_row_y:
            self.move_cursor(state, 1 if x > self.buffer.width - 10 else -1, 0)
        elif y - layout.first_row_y < len(layout.row_by_line):
            row = layout.row_by_line[y - layout.first_row_y]
            self.post_message(RowSelected(row))
            target_x = layout.target_end_x - layout.result_widths.get(TARGET_HEADING, 0) - 1
            is_on_label = state.snapshot.problem.has_classes and target_x <= x <= layout.target_end_x
            if is_on_label and row == state.view_state.selected_row:
                self.post_message(ActionRequested("flip_label"))
            elif is_double_click:
                self.post_message(ActionRequested("edit_row"))


def _get_changing_step(state: RenderState) -> Step | None:
    """Return the step that `state` displays if it changed the weights, so that "before" differs."""
    step = state.displayed_step
    return step if step and step.after is not step.before else None


def _get_followed_row(state: RenderState) -> int | None:
    """Return the row to keep visible: the selected one, the proof's first conflict, or the current one."""
    if state.view_state.selected_row is not None:
        return state.view_state.selected_row
    return state.conflict_rows[0] if state.conflict_rows else state.current_row


def _choose_result_widths(snapshot: RunSnapshot, features: FeatureColumns, width: int) -> dict[str, int]:
    """Return the width of each result column by heading, from what the first features leave of `width`."""
    problem = snapshot.problem
    has_probabilities = problem.learner.predicts_probabilities
    leading_columns = range(min(4, problem.inputs.column_count))
    spare_width = width - sum(max(features.measure_column(column), 4) + 1 for column in leading_columns) - 1
    if not problem.has_classes:
        return choose_numeric_widths(problem.examples.target_names, spare_width)
    label_limit = min(12, max(10 if width >= 44 else 6, (spare_width - 9) // 2))
    label_width = max(4, min(max(map(cell_len, problem.class_names)), label_limit))
    target_width, prediction_width = max(label_width, len(TARGET_HEADING)), label_width
    other_width = target_width + (6 if has_probabilities else 7) + 2  # with the spaces between columns
    # The dual form needs each row's update count. Other forms show it if there is spare width.
    needs_counts = "α" in describe_rule(problem).score or uses_bipolar_notation(problem)
    has_counts = len(snapshot.updates_per_row) > 0 and problem.learner.is_mistake_driven
    if has_counts and needs_counts:
        other_width += MIN_COUNT_WIDTH + 1
    first_features_width = sum(
        max(features.measure_column(column), min(4, cell_len(problem.input_names[column]))) + 1
        for column in leading_columns[:2]
    )
    if width - first_features_width - other_width >= MIN_PREDICTION_WIDTH:
        prediction_width = max(label_width, MIN_PREDICTION_WIDTH)
    spare_width -= target_width + prediction_width + 2 + (6 if has_probabilities else 0)
    has_score = not has_probabilities or spare_width >= 6

    widths = {}
    if has_counts and (needs_counts or (width > 40 and spare_width > 14)):
        widths[COUNT_HEADING] = max(MIN_COUNT_WIDTH, len(str(snapshot.updates_per_row.max())))
        spare_width -= widths[COUNT_HEADING] + 1
    widths[TARGET_HEADING] = target_width
    if has_score:
        widths["score"] = max(6, min(10, spare_width))
    if has_probabilities:
        widths["prob"] = 5
    widths[PREDICTION_HEADING] = prediction_width
    return widths


def _list_fixed_headings(problem: TrainingProblem, widths: dict[str, int]) -> list[str]:
    """Return the headings in `widths` of the columns that don't depend on a prediction for `problem`."""
    if not problem.has_classes:
        return list(widths)[: len(widths) // 2]
    return [heading for heading in widths if heading in (COUNT_HEADING, TARGET_HEADING)]


def _draw_headings(buffer: CellBuffer, layout: TableGeometry) -> None:
    """Write the headings of the feature and result columns of `layout` above its rows in `buffer`."""
    last_y = layout.first_row_y - 1
    x = 4 + layout.number_width
    for column, width in layout.feature_widths:
        lines = layout.features.format_heading(column, width, max_lines=last_y)
        for y, line in enumerate(lines, last_y + 1 - len(lines)):
            buffer.write_text(x, y, align_right(line, width), "dim")
        x += width + 1
    result_headings = "".join(
        " " + align_right(_fit_result_heading(name, width), width)
        for name, width in layout.result_widths.items()
    )
    buffer.write_text(layout.results_x, last_y, result_headings, "dim")


def _fit_result_heading(heading: str, width: int) -> str:
    """Return `heading`, abbreviated if it is the prediction's and too long for a column of `width` cells."""
    is_too_long = heading == PREDICTION_HEADING and width < MIN_PREDICTION_WIDTH
    return SHORT_PREDICTION_HEADING if is_too_long else heading


def _draw_row(buffer: CellBuffer, y: int, layout: TableGeometry, state: RenderState, row: int) -> None:
    """Draw the table row with index `row` on line `y` of `buffer`."""
    snapshot, is_current = state.snapshot, row == state.current_row
    background = ""
    if is_current or row == state.view_state.selected_row:
        background = "pick" if row == state.view_state.selected_row else "row"
        buffer.write_text(1, y, " " * (buffer.width - 2), f"text/{background}")
    feature_cells = "".join(
        " " + align_right(layout.features.format_cell(row, column), width)
        for column, width in layout.feature_widths
    )
    inputs = Text.assemble(
        ("▸" if is_current else " ", "accent"),
        ("!" if row in state.conflict_rows else " ", "accent"),
        (align_right(str(row + 1), layout.number_width), "faint"),
        feature_cells,
    )
    prediction = None
    if not state.view_state.is_quiz_active:
        prediction = snapshot.problem.decision_rule.predict_row(snapshot.model, snapshot.problem.inputs, row)
    results = _format_results(snapshot, row, prediction, layout.result_widths)
    buffer.write_line(1, y, inputs, background=background)
    buffer.write_line(layout.results_x, y, Text.assemble(*results.values()), background=background)


def _draw_before_line(buffer: CellBuffer, y: int, layout: TableGeometry, state: RenderState) -> None:
    """Draw on line `y` of `buffer` the current row's score and prediction from before the step."""
    step = state.displayed_step
    assert step
    results = _format_results(state.snapshot, step.row, step.prediction, layout.result_widths)
    fixed_headings = _list_fixed_headings(step.problem, layout.result_widths)
    cells = [cell for heading, (cell, _) in results.items() if heading not in fixed_headings]
    caption = align_right(
        "before this step" if layout.target_end_x > 18 else "before", layout.target_end_x - 1
    )
    buffer.write_line(1, y, Text(caption + "".join(cells), "dim"), background="row")


def _format_results(
    snapshot: RunSnapshot, row: int, prediction: Prediction | None, widths: dict[str, int]
) -> dict[str, tuple[str, str]]:
    """Return the padded text and the style of each result cell of `row`, keyed like `widths`, and then of
    its error flag. Without a `prediction`, the cells that depend on it are placeholders."""
    problem = snapshot.problem
    if not problem.has_classes:
        return _pad_results(format_numeric_cells(snapshot, row, prediction, widths), widths)
    target = problem.dataset.labels[row]
    cells = {TARGET_HEADING: format_class_span(problem, target, widths[TARGET_HEADING])}
    if COUNT_HEADING in widths:
        cells[COUNT_HEADING] = (str(snapshot.updates_per_row[row]), "dim")
    flag = ""
    if prediction:
        cells["score"] = (format_compact(prediction.score, widths.get("score", 6)), "text")
        cells["prob"] = ("" if prediction.probability is None else f"{prediction.probability:.2f}", "text")
        cells[PREDICTION_HEADING] = format_class_span(problem, prediction.label, widths[PREDICTION_HEADING])
        if prediction.label != target:
            flag = "✗"
    return _pad_results(cells, widths) | {"flag": (flag.rjust(FLAG_WIDTH), "bad" if flag else "text")}


def _pad_results(cells: dict[str, tuple[str, str]], widths: dict[str, int]) -> dict[str, tuple[str, str]]:
    """Return the text and style in `cells` for each heading of `widths`, padded, or else a placeholder."""
    results = {}
    for heading, width in widths.items():
        text, style = cells.get(heading, ("·", "faint"))
        results[heading] = (" " + align_right(text, width), style)
    return results


def _choose_title(problem: TrainingProblem) -> str:
    """Return "Truth table" if `problem` has 2ⁿ rows of up to five binary features, or else "Examples"."""
    matrix = problem.dataset.matrix
    has_shape = matrix.column_count <= 5 and len(matrix) == 2**matrix.column_count and matrix.scale == 1
    return (
        "Truth table"
        if problem.has_classes and has_shape and set(matrix.array.flat) <= {0, 1}
        else "Examples"
    )


def _format_summary(snapshot: RunSnapshot, width: int) -> Text:
    """Return the error count and the loss of `snapshot`, with the row count if it fits `width`."""
    if not snapshot.has_evaluations:
        return Text("counting…", "dim")
    evaluation = snapshot.current_evaluation
    if not snapshot.problem.has_classes:
        return Text(describe_loss(snapshot.problem, evaluation))
    errors, total = f"misclassified: {evaluation.error_count:,}", f" of {len(snapshot.problem.dataset):,}"
    if loss := describe_loss(snapshot.problem, evaluation):
        loss = f" · {loss}"
    if cell_len(errors + loss) > width:
        loss = loss.replace("squared ", "sq. ")
    if cell_len(errors + total + loss) <= width:
        errors += total
    return Text.assemble((errors, "text" if evaluation.error_count else "good"), (loss, "dim"))


def _format_corner_note(state: RenderState, layout: TableGeometry, pane_width: int) -> Text:
    """Return a note on when the results apply and, if some features are hidden, which are visible."""
    step, columns = _get_changing_step(state), layout.feature_widths
    column_count = state.snapshot.problem.inputs.column_count
    has_hidden_columns = 0 < len(columns) < column_count
    notes = []
    if step and has_hidden_columns and pane_width < 52:
        notes.append("after")
    elif (step and layout.has_before_line) or (step and not state.snapshot.problem.has_classes):
        notes.append("after this step")
    elif step:
        notes.append(f"▸ was {format_compact(step.prediction.score, 7)} before")
    if has_hidden_columns:
        notes.append(f"◂ {columns[0][0] + 1}-{columns[-1][0] + 1} of {column_count} ▸")
    return Text(" · ".join(notes), "dim")
