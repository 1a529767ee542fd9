"""The given values and the worked solutions of the quiz."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from perceptron.formatting.class_labels import format_class_label
from perceptron.learners.mlp import Network
from perceptron.number_format import format_compact
from perceptron.quiz.network_questions import NetworkQuiz
from perceptron.quiz.question import Question
from perceptron.rule import compute_score
from perceptron.text_width import truncate_name
from perceptron.training.presentation import describe_rule, uses_bipolar_notation
from perceptron.training.snapshot import Step
from tui.formatting.step_equations import format_error, format_prediction_line
from tui.formatting.weight_updates import format_update_product

MAX_GIVEN_INPUTS = 6
MAX_NAME_WIDTH = 14
SOLUTION_WIDTH = 76


def format_solution(step: Step, question_name: str, label: str) -> str:
    """Return the arithmetic that answers the question `question_name` about `step`, shown as `label`."""
    if question_name == "score":
        return format_prediction_line(step.prediction, step.before, step.problem, SOLUTION_WIDTH).plain
    if question_name == "error":
        return format_error(step).plain

    weight_index = int(question_name.removeprefix("w"))
    is_batch = step.problem.learner.settings.batch
    updates = (update for unit in step.unit_updates for update in step.iter_weight_updates(unit))
    update = next((update for update in updates if update.index == weight_index), None)
    if update is None:
        if is_batch:
            return f"{label} is 0"
        return f"{label} is still {format_compact(step.before.values[weight_index])}"
    product = format_update_product(step, update)
    if is_batch:
        return f"{label} = {product} = {format_compact(step.compute_delta(update))}"
    return f"{label} = {format_compact(update.old)} + {product} = {format_compact(update.new)}"


def format_given_values(step: Step, questions: Sequence[Question]) -> list[Text]:
    """Return a line with the row of `step` and one with the weights, as needed for `questions`.

    For a multiclass learner, the weights are those of the target class.
    """
    learner, rule = step.problem.learner, describe_rule(step.problem)
    if isinstance(learner, Network):
        givens = NetworkQuiz(step).iter_givens()
        return [
            Text.assemble((f"{title}: ", "dim" if index else "accent"), text)
            for index, (title, text) in enumerate(givens)
        ]
    unit_index = step.target if learner.is_multiclass else -1
    weights, bias = step.before.units[unit_index]
    inputs = step.prediction.mapped_inputs
    unit_name, input_names = learner.list_unit_inputs()[unit_index]

    # The inputs that are asked about come first, and then those that contribute to the score.
    asked_indices = {question.weight_index for question in questions}
    ranked_indices = sorted(
        range(len(input_names)), key=lambda j: (j not in asked_indices, inputs[j] * weights[j] == 0)
    )
    names = {
        j: truncate_name(input_names[j], MAX_NAME_WIDTH, input_names)
        for j in sorted(ranked_indices[:MAX_GIVEN_INPUTS])
    }
    omitted_indices = sorted(ranked_indices[MAX_GIVEN_INPUTS:])

    row_text = ", ".join(
        f"{rule.input_template.format(name)} = {format_compact(inputs[j])}" for j, name in names.items()
    )
    weights_text = ", ".join(f"w({name}) = {format_compact(weights[j])}" for j, name in names.items())
    if learner.has_bias:
        weights_text += f", bias = {format_compact(bias)}"
    if not learner.updates_by_error_only:
        weights_text += f"; rate {format_compact(step.rate)}"
    omitted_text = _format_omitted_sum(
        [weights[j] for j in omitted_indices], [inputs[j] for j in omitted_indices]
    )
    title = f"{rule.weights_title} of {unit_name}" if learner.is_multiclass else rule.weights_title
    return [
        Text.assemble((f"Row {step.row + 1:,}: ", "accent"), f"{row_text}; {_format_target(step)}."),
        Text.assemble((f"{title}: ", "dim"), f"{weights_text}.{omitted_text}"),
    ]


def _format_omitted_sum(weights: list[Any], inputs: list[Any]) -> str:
    """Return a sentence with the dot product of the `weights` and `inputs` that are not shown, if any."""
    if not weights:
        return ""
    total = format_compact(compute_score(weights, inputs), 24)
    if len(weights) == 1:
        return f" The other product is {total}."
    return f" The other {len(weights)} products add up to {total}."


def _format_target(step: Step) -> str:
    """Return the target class of `step`, with the number that the rule uses for it if that differs."""
    problem = step.problem
    name = format_class_label(problem, step.target)
    if problem.learner.is_multiclass:
        return f"target {name}; it predicts {format_class_label(problem, step.prediction.label or 0)}"
    if uses_bipolar_notation(problem) or describe_rule(problem).uses_signed_labels:
        signed_label = "+1" if step.target else "-1"
        return f"target {name}" if name == signed_label else f"target {name}, so y = {signed_label}"
    return f"target {name}" if name == str(step.target) else f"target {name}, which counts as {step.target}"
