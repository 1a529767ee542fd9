"""The complete calculation of one step, with a line for every term and every update."""

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from perceptron.models.model import Model, Unit
from perceptron.models.network import NetworkModel
from perceptron.models.prediction import Prediction
from perceptron.number_format import Number, format_compact, format_exact
from perceptron.training.network_trace import trace_inputs, trace_step
from perceptron.training.presentation import describe_rule
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import Step
from tui.formatting.step_equations import (
    format_error,
    format_prediction,
)
from tui.formatting.weight_updates import format_update_product


def format_step_details(
    prediction: Prediction, model: Model, problem: TrainingProblem, step: Step | None
) -> Iterator[Text]:
    """Yield the forward pass of `model` that gave `prediction`, and then the error and updates of `step`.

    `step` is None for a prediction that wasn't part of training.
    """
    if isinstance(model, NetworkModel):
        from tui.formatting.network_step import format_network_details

        trace = (
            trace_step(step) if step else trace_inputs(problem, model, list(map(float, prediction.inputs)))
        )
        yield from format_network_details(problem, trace, step)
        return
    yield from _format_forward_pass(prediction, model, problem)
    yield format_prediction(prediction, problem)
    if step is not None:
        yield format_error(step)
        yield from _format_weight_updates(step)


def _get_number_formatter(problem: TrainingProblem) -> Callable[[Number], str]:
    """Return the formatter for the numbers of `problem`: rounded if its errors are floats, else exact."""
    return format_compact if problem.learner.has_float_errors else format_exact


def _format_forward_pass(prediction: Prediction, model: Model, problem: TrainingProblem) -> Iterator[Text]:
    """Yield the value of each unit of `model` for `prediction`, followed by its terms."""
    format_number = _get_number_formatter(problem)
    unit_names = problem.learner.list_unit_inputs()
    for index, unit in enumerate(model.output_units):
        unit_name, input_names = unit_names[index]
        score_name = f"score of {unit_name}" if len(model.output_units) > 1 else "score"
        equation = f"{score_name} = {format_number(prediction.scores[index])}"
        yield Text.assemble((equation, "title"), f", which is {describe_rule(problem).score}:")
        yield from _format_terms(unit, input_names, prediction.mapped_inputs, problem)


def _format_terms(
    unit: Unit, input_names: Sequence[str], inputs: Sequence[Number], problem: TrainingProblem
) -> Iterator[Text]:
    """Yield a line for each product of `inputs` and the weights of `unit`, and one for any bias."""
    format_number = _get_number_formatter(problem)
    for name, value, weight in zip(input_names, inputs, unit.weights, strict=True):
        product = f"{format_number(value)} × {format_number(weight)} = {format_number(value * weight)}"
        yield _format_item(name, product)
    if problem.learner.has_bias:
        yield _format_item("bias", format_number(unit.bias))


def _format_weight_updates(step: Step) -> Iterator[Text]:
    """Yield the update rule, and the calculation of every weight that `step` changed."""
    problem = step.problem
    format_number = _get_number_formatter(problem)
    is_batch = problem.learner.settings.batch
    if step.unit_updates:
        suffix = ", all added up at the end of the epoch" if is_batch else ""
        yield Text(f"new = {describe_rule(problem).update}{suffix}", "title")
    for unit_update in step.unit_updates:
        for update in step.iter_weight_updates(unit_update):
            product = format_update_product(step, update, separator=" × ", format_number=format_number)
            if is_batch:
                equation = f"{product} = {format_number(step.compute_delta(update))}"
            else:
                equation = f"{format_number(update.old)} + {product} = {format_number(update.new)}"
            yield _format_item(update.name, equation)
    if is_batch and step.after is not step.before:
        yield Text("The epoch's update:", "title")
        for name, old, new in zip(
            problem.parameter_names, step.before.values, step.after.values, strict=True
        ):
            yield _format_item(name, f"{format_number(old)} → {format_number(new)}")


def _format_item(name: str, text: str) -> Text:
    """Return an indented line with `name` as a dim label before `text`."""
    return Text.assemble((f"  {name}: ", "dim"), text)
