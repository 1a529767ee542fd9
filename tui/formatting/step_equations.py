"""The equations and explanation of one step, abbreviated to fit the available space."""

from functools import partial

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from perceptron.formatting.class_labels import format_class_label
from perceptron.formatting.palette import get_class_role
from perceptron.learners.mlp import Network
from perceptron.models.model import Model, Unit
from perceptron.models.network import apply_activation
from perceptron.models.prediction import Prediction
from perceptron.number_format import Number, format_compact, format_signed
from perceptron.text_format import format_count, format_list
from perceptron.text_width import truncate_name
from perceptron.training.presentation import describe_rule, uses_bipolar_notation, uses_margin_form
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import Step
from tui.formatting.weight_updates import format_addend, format_factor, format_updates
from tui.rendering.rich_text import measure_line

MAX_LISTED_TERMS = 40
UNLIMITED_WIDTH = 10**6


def get_class_style(problem: TrainingProblem, label: int) -> str:
    """Return the theme's style name for class `label` of `problem`."""
    return get_class_role(label, len(problem.class_names))


def format_class_span(problem: TrainingProblem, label: int | None, width: int = 14) -> tuple[str, str]:
    """Return the name of class `label` in at most `width` cells, and its style. None gives "tie"."""
    if label is None:
        return "tie", "bad"
    name = truncate_name(format_class_label(problem, label), width, problem.class_names)
    return name, get_class_style(problem, label)


def format_prediction_line(
    prediction: Prediction, model: Model, problem: TrainingProblem, width: int, suffix: Text | str = ""
) -> Text:
    """Return the scores of `model` and the resulting `prediction`, then `suffix`, fitted to `width` cells."""
    if not problem.has_classes and len(prediction.scores) > 1:
        return Text.assemble(format_prediction(prediction, problem), suffix)
    conclusion = Text.assemble(", ", format_prediction(prediction, problem), suffix)
    available_width = width - measure_line(conclusion)
    if len(prediction.scores) > 1:
        scores = _format_class_scores(prediction, problem, available_width)
    else:
        scores = _format_weighted_sum(prediction, model.output_unit, problem, available_width)
    return Text.assemble(scores, conclusion)


def format_step_lines(step: Step, problem: TrainingProblem, width: int, max_lines: int) -> list[Text]:
    """Return the weighted sum, error and updates of `step`, in at most `max_lines` lines of `width` cells."""
    format_first_line = partial(format_prediction_line, step.prediction, step.before, problem)
    error = format_error(step)
    inline_error = Text.assemble(". ", error)
    fits_one_line = (
        step.prediction.mapped_row.column_count < MAX_LISTED_TERMS
        and measure_line(format_first_line(UNLIMITED_WIDTH, inline_error)) <= width
    )
    if max_lines == 1 or fits_one_line:
        return [format_first_line(width, inline_error), *format_updates(step, width, max_lines - 1)]
    suffix = Text(".")
    if describe_rule(problem).uses_signed_labels and problem.learner.settings.margin is not None:
        # The margin test is long, so the target moves to the first line to leave space for the updates.
        suffix = Text.assemble(". ", _format_target(step), ".")
        error = _format_error_calculation(step)
    update_lines = format_updates(step, width, max_lines - 1, prefix=error)
    return [format_first_line(width, suffix), *(update_lines or [error])]


def _format_weighted_sum(prediction: Prediction, unit: Unit, problem: TrainingProblem, width: int) -> Text:
    """Return the score of `prediction` as a sum over the weights of `unit`, in at most `width` cells.

    Terms that don't fit are replaced by their subtotal, so that the equation still holds.
    """
    term_count = prediction.mapped_row.column_count
    bias = format_addend(unit.bias) if problem.learner.has_bias else ""
    score = format_compact(prediction.score, 16)
    available_width = width - len(f"score = {bias} = {score}")
    inputs = [prediction.mapped_row.get_value(0, index) for index in range(min(term_count, MAX_LISTED_TERMS))]
    terms = [
        f"{format_factor(value) if index else format_compact(value)}×{format_factor(unit.weights[index])}"
        for index, value in enumerate(inputs)
    ]
    expression = " + ".join(terms)
    if len(expression) > available_width or len(terms) < term_count:
        expression = ""
        subtotal = prediction.score - unit.bias
        for shown_count in range(len(terms)):
            noun = "more" if shown_count else "terms"
            remainder = f"[{term_count - shown_count} {noun}: {format_compact(subtotal)}]"
            candidate = " + ".join([*terms[:shown_count], remainder])
            if len(candidate) > available_width:
                break
            expression = candidate
            subtotal -= inputs[shown_count] * unit.weights[shown_count]
    return Text.assemble(f"score = {expression}{bias} = " if expression else "score = ", (score, "title"))


def _format_class_scores(prediction: Prediction, problem: TrainingProblem, width: int) -> Text:
    """Return as many class scores of `prediction` as fit `width` cells, in class order.

    The predicted class has priority, then the target class, then the highest scores.
    """
    scores = prediction.scores
    target = problem.dataset.labels[prediction.row] if prediction.matrix is problem.inputs else None
    ranked_labels = sorted(
        range(len(scores)), key=lambda label: (label != prediction.label, label != target, -scores[label])
    )
    items = [
        Text.assemble(
            "  ",
            format_class_span(problem, label, width=10),
            (f": {format_compact(score, 8)}", "title" if label == prediction.label else "text"),
        )
        for label, score in enumerate(scores)
    ]
    for count in range(len(scores), 0, -1):
        line = Text.assemble("scores", *(items[label] for label in sorted(ranked_labels[:count])))
        if count < len(scores):
            line.append(f"  +{len(scores) - count} more", "dim")
        if measure_line(line) <= width:
            break
    return line


def format_prediction(prediction: Prediction, problem: TrainingProblem) -> Text:
    """Return the predicted class and any probability of `prediction`, as in "so it predicts 1"."""
    if not problem.has_classes:
        return _format_numeric_outputs(prediction, problem)
    probability = ""
    if prediction.probability is not None:
        probability = f"p = {format_compact(prediction.probability, 5)}: "
    if prediction.label is None:
        return Text.assemble(probability, "a tie")
    verb = "it predicts " if probability else "so it predicts "
    if prediction.is_tie:
        verb = "a tie: it predicts "
    return Text.assemble(probability, verb, format_class_span(problem, prediction.label))


def _format_numeric_outputs(prediction: Prediction, problem: TrainingProblem) -> Text:
    """Return the first few outputs of `prediction`, each named for its numeric target in `problem`."""
    assert isinstance(problem.learner, Network)
    names = problem.examples.target_names
    outputs = apply_activation(problem.learner.architecture.output, np.array(prediction.scores)).tolist()
    items = [
        f"{truncate_name(name, 14, names)} = {format_compact(output)}"
        for name, output in zip(names, outputs, strict=True)
    ]
    return Text.assemble("prediction: ", (format_list(items, 4), "title"))


def format_error(step: Step) -> Text:
    """Return the target of `step` and the error that follows from it, as in "Target 1: error = +1"."""
    target = _format_target(step)
    if step.problem.learner.is_multiclass:
        return Text.assemble(target, ".")
    calculation = _format_error_calculation(step)
    return Text.assemble(target, ": ", calculation) if calculation else target


def _get_update_margin(problem: TrainingProblem) -> Number | None:
    """Return the value of y·score up to which the learner of `problem` still updates, if one is set."""
    return problem.learner.settings.margin if problem.learner.is_mistake_driven else None


def _format_target(step: Step) -> Text:
    """Return the target of `step` in its notation: "Target 1", "y = +1" or "Target 1 (y = +1)"."""
    problem = step.problem
    named_target = Text.assemble("Target ", format_class_span(problem, step.target))
    if problem.learner.is_multiclass:
        return named_target
    signed_target = Text.assemble(
        "y = ", ("+1" if step.target else "-1", get_class_style(problem, step.target))
    )
    target = signed_target if uses_bipolar_notation(problem) else named_target
    rule = describe_rule(problem)
    if uses_margin_form(problem) or (rule.error_name == "y" and uses_bipolar_notation(problem)):
        return signed_target
    if rule.uses_signed_labels and (_get_update_margin(problem) is not None or not rule.mistake_condition):
        return Text.assemble(target, " (", signed_target, ")")
    return target


def _format_error_calculation(step: Step) -> Text:
    """Return the margin test or the error of the two-class `step`. It is empty if the error is y itself."""
    problem = step.problem
    rule = describe_rule(problem)
    update_margin = _get_update_margin(problem)
    margin_test = Text.assemble(
        "y·score = ", (format_compact(step.margin), "bad" if step.updated else "title")
    )
    if update_margin is not None:
        margin_test.append(f" {'≤' if step.updated else '>'} {format_compact(update_margin)}")
    if uses_margin_form(problem):
        return margin_test
    if rule.error_name == "y" and uses_bipolar_notation(problem):
        return Text()
    error_style = "bad" if step.is_mistake else "title"
    error = Text.assemble(f"{rule.error_name} = ", (format_signed(step.error), error_style))
    if update_margin is not None:
        return Text.assemble(margin_test, ", so ", error)
    if rule.mistake_condition and step.prediction.is_tie:
        return Text.assemble("a tie is a mistake, so ", error)
    return error


def explain_step(step: Step, problem: TrainingProblem, width: int) -> Text:
    """Return one sentence on why `step` did or didn't change the weights, for a line of `width` cells."""
    learner = problem.learner
    if learner.settings.batch and step.after is not step.before:
        return Text("The epoch is over, so the sum of its rows' changes is now added.", "accent")
    if not step.updated:
        if learner.settings.batch:
            return Text("This row adds nothing to the pending changes.", "good")
        if learner.is_mistake_driven:
            return Text("Correct, so nothing changes: it learns only from mistakes.", "good")
        return Text("Close enough, so nothing changes.", "good")
    if learner.settings.batch:
        return Text("This row adds to the pending changes, which are made at the epoch's end.")
    if learner.is_multiclass:
        return Text.assemble(
            ("Misclassified", "accent"),
            ": the row is added to ",
            format_class_span(problem, step.target),
            " and subtracted from ",
            format_class_span(problem, step.prediction.label),
            ".",
        )
    if step.is_mistake:
        return _explain_mistake(step, problem, width)
    if learner.is_mistake_driven:
        return Text("Correct, but within the margin, so it still updates.")
    return Text(describe_rule(problem).correct_row_explanation)


def _explain_mistake(step: Step, problem: TrainingProblem, width: int) -> Text:
    """Return which way the misclassified `step` moves the score, and which inputs were 0."""
    diagnosis, direction = ("Too pessimistic", "up") if step.error > 0 else ("Too optimistic", "down")
    if step.prediction.label is None:
        diagnosis = "A tie is a mistake"
    input_names = problem.input_names
    zero_inputs = [
        name for name, value in zip(input_names, problem.inputs[step.row], strict=False) if not value
    ]
    if explanation := describe_rule(problem).mistake_explanation:
        effect = f": {explanation}"
    elif len(zero_inputs) == len(input_names):
        consequence = "nothing can move" if problem.fixed_bias_indices else f"only the bias goes {direction}"
        effect = f". Every input was 0, so {consequence}."
    elif zero_inputs:
        short_names = [truncate_name(name, 14, input_names) for name in zero_inputs[:4]]
        subject = format_list(short_names + zero_inputs[4:], 3)
        if cell_len(subject) >= width - 62:  # the rest of the sentence takes 62 cells
            subject = format_count(len(zero_inputs), "input")
        verb = "was" if len(zero_inputs) == 1 else "were"
        effect = f": the score is pushed {direction}; {subject} {verb} 0 and took no part."
    else:
        effect = f", so the score for this row is pushed {direction}."
    return Text.assemble((diagnosis, "accent"), effect)
