"""Facts about how a training problem is presented. None of them affects training."""

from perceptron.learners.descriptions import RuleDescription
from perceptron.number_format import Number
from perceptron.training.problem import TrainingProblem, list_ignored_settings


def get_arithmetic_name(problem: TrainingProblem) -> str:
    """Return "exact" or "float", according to the arithmetic that `problem` trains in."""
    return "exact" if problem.is_exact else "float"


def uses_bipolar_notation(problem: TrainingProblem) -> bool:
    """Return whether the rule of `problem` is shown with labels of -1 and +1 instead of 0 and 1."""
    if "notation" not in problem.learner.supported_settings or problem.settings.notation != "auto":
        return problem.learner.settings.notation == "bipolar"
    return problem.dataset.schema.classes.is_bipolar


def describe_rule(problem: TrainingProblem) -> RuleDescription:
    """Return the learner's rule description in the notation of `problem`, with `{bias}` substituted."""
    bipolar = uses_bipolar_notation(problem)
    bias_term = ""
    if problem.learner.has_bias:
        bias_term = " + b" if bipolar else " + bias"
    description = problem.learner.describe_rule(bipolar)
    return description._replace(
        score=description.score.replace("{bias}", bias_term),
        notes=tuple(note.replace("{bias}", bias_term) for note in description.notes),
    )


def uses_margin_form(problem: TrainingProblem) -> bool:
    """Return whether a step of `problem` is shown as y·score and "update", not a prediction and an error."""
    return (
        uses_bipolar_notation(problem)
        and problem.learner.is_mistake_driven
        and describe_rule(problem).error_name == "y"
    )


def get_image_size(problem: TrainingProblem) -> tuple[int, int] | None:
    """Return the width and height of the image that each row of `problem` encodes, or None."""
    if problem.settings.image:
        return problem.settings.image
    width, _, height = problem.source_dataset.image_size.partition("x")
    return (int(width), int(height)) if width else None


def get_true_weights(problem: TrainingProblem) -> tuple[Number, ...]:
    """Return the weights that generated the labels of `problem`, or () if unknown or in other units."""
    has_same_parameters = problem.parameter_names == (*problem.dataset.feature_names, "bias")
    return problem.dataset.true_weights if has_same_parameters and not problem.transform.means else ()


def list_setting_overrides(problem: TrainingProblem) -> list[str]:
    """Return a short label for each non-default setting in effect in `problem`, except the rate."""
    excluded_names = {"rate", *list_ignored_settings(problem.settings)}
    labels = []
    for name, text in problem.settings.get_overrides().items():
        if name in excluded_names:
            continue
        if text == "on":
            labels.append(name)
        else:
            labels.append(text if name == "learner" else f"{name} {text}")
    return labels
