"""The table of training steps, shared by the command line, CSV exports and worksheets."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from perceptron.io.export.csv_escaping import escape_csv_cell, format_csv_line
from perceptron.io.export.network_steps import NetworkColumns
from perceptron.learners.mlp import Network
from perceptron.models.model import Model
from perceptron.number_format import Number, format_exact, format_multiples
from perceptron.training.presentation import uses_bipolar_notation, uses_margin_form
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import UNLIMITED, Run
from perceptron.training.snapshot import Step

INPUT_CACHE_SIZE = 100_000


class StepTable:
    """The column names of a table of steps, and the formatting of its cells.

    `input_columns` are those that a worksheet gives, and `computed_columns` those that the student fills in,
    which end in `weight_columns`. The names are a stored format: grading reads sheets back by them.
    """

    def __init__(
        self,
        problem: TrainingProblem,
        format_number: Callable[[Number], str] = format_exact,
        *,
        human_readable: bool = False,
        escape_text: Callable[[str], str] = str,
    ) -> None:
        """Lay out the table for `problem`. `format_number` formats numbers, and `escape_text` class names.

        A `human_readable` table follows the `notation` setting and shows every unit of a network. Otherwise
        the columns are the same for every notation, so that programs can rely on them.
        """
        learner = problem.learner
        is_bipolar = human_readable and uses_bipolar_notation(problem)
        unit_names = [name for name, _ in learner.list_unit_inputs()]
        self.weight_columns = [f"w({name})" for name in problem.parameter_names]
        if learner.is_multiclass:
            self._label_names = list(map(escape_text, problem.class_names))
            score_columns = [f"score({name})" for name in unit_names]
        else:
            self._label_names = ["-1", "+1"] if is_bipolar else ["0", "1"]
            score_columns = ["score"]
        if learner.output_count == 1:
            self.weight_columns[-1] = "b" if is_bipolar else "bias"
        if learner.predicts_probabilities:
            score_columns.append("probability")

        self.uses_margin_columns = human_readable and uses_margin_form(problem)
        target, prediction = ("target", "prediction") if human_readable else ("wanted", "says")
        self.target_columns = ["y" if is_bipolar else target]
        decision_columns = ["y·score", "update"] if self.uses_margin_columns else [prediction, "error"]
        calculation_columns = [*score_columns, *decision_columns]
        self._network_columns = None
        if isinstance(learner, Network):
            self._network_columns = NetworkColumns(learner, prediction, shows_every_unit=human_readable)
            calculation_columns = self._network_columns.headings
            if not problem.has_classes:
                self.target_columns = self._network_columns.list_output_headings(target)
        rate_column = "η" if is_bipolar else "rate"
        self.input_columns = ["step", "epoch", "row", *problem.input_names, *self.target_columns, rate_column]
        self.computed_columns = [*calculation_columns, *self.weight_columns]

        self._examples = problem.examples
        self._inputs = problem.inputs
        self._format_number = format_number
        self._format_input = lru_cache(INPUT_CACHE_SIZE)(
            lambda cell: format_number(problem.inputs.unscale_cell(cell))
        )
        # Each epoch repeats the rows, and the rate seldom changes.
        cached_row_count = INPUT_CACHE_SIZE // (len(problem.input_names) + 1)
        self._get_row_cells = lru_cache(cached_row_count)(self._format_row_cells)
        self._cached_rate: tuple[Number | None, str] = (None, "")
        # Most steps leave the model unchanged, so the cells of the last one are kept.
        self._cached_model: Model | None = None
        self._cached_weight_cells: list[str] = []

    def format_label(self, label: int) -> str:
        """Return the cell for the class index `label`."""
        return self._label_names[label]

    def format_target_cells(self, row_index: int) -> list[str]:
        """Return the cells of training row `row_index` under `target_columns`."""
        if self._examples.target_values is None:
            return [self._label_names[self._examples.labels[row_index]]]
        return list(map(self._format_number, self._examples.target_values[row_index].tolist()))

    def format_input_cells(self, step: Step) -> list[str]:
        """Return the cells of `step` under `input_columns`."""
        if step.rate is not self._cached_rate[0]:
            self._cached_rate = (step.rate, self._format_number(step.rate))
        return [str(step.number), str(step.epoch), *self._get_row_cells(step.row), self._cached_rate[1]]

    def _format_row_cells(self, row_index: int) -> list[str]:
        """Return the number, the inputs and the targets of training row `row_index`."""
        inputs = self._inputs[row_index][:-1]  # without the bias's constant input
        return [str(row_index + 1), *map(self._format_input, inputs), *self.format_target_cells(row_index)]

    def format_computed_cells(self, step: Step) -> list[str]:
        """Return the cells of `step` under `computed_columns`. The weights are those after the step."""
        prediction = step.prediction
        label_cell = "tie" if prediction.label is None else self._label_names[prediction.label]
        if step.after is not self._cached_model:
            self._cached_model, self._cached_weight_cells = step.after, self._format_weights(step.after)
        if self._network_columns:
            cells = self._network_columns.iter_cells(step, self._format_number, label_cell)
            return [*cells, *self._cached_weight_cells]
        numbers = list(prediction.scores)
        if prediction.probability is not None:
            numbers.append(prediction.probability)
        if self.uses_margin_columns:
            decision_cells = [self._format_number(step.margin), "yes" if step.updated else "no"]
        else:
            decision_cells = [label_cell, self._format_number(step.error)]
        return [*map(self._format_number, numbers), *decision_cells, *self._cached_weight_cells]

    def _format_weights(self, model: Model) -> list[str]:
        """Return the cells of `model` under `weight_columns`."""
        if self._format_number is not format_exact or model.weight_scale is None:
            return list(map(self._format_number, model.values))
        scaled_weights = [weight for unit in model.scaled_weights for weight in unit]
        return format_multiples(scaled_weights, model.weight_scale)


def iter_listed_steps(run: Run, last_step: int = UNLIMITED) -> Iterator[Step]:
    """Advance `run` up to `last_step`, yielding every step or, with `mistakes_only`, those that update."""
    return (step for step in run.iter_steps(last_step, run_ahead=True) if step.is_listed)


def generate_steps_csv(run: Run) -> Iterator[str]:
    """Advance `run` to its end, yielding a CSV header and then one line for each listed step."""
    table = StepTable(run.problem, escape_text=escape_csv_cell)
    yield format_csv_line(table.input_columns + table.computed_columns)
    for step in iter_listed_steps(run):
        yield ",".join(table.format_input_cells(step) + table.format_computed_cells(step)) + "\n"
