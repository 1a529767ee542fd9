"""The label of each weight and bias, which tells it from the input of the same name."""

from itertools import accumulate

from perceptron.text_width import measure_text, truncate_name
from perceptron.training.problem import TrainingProblem

WEIGHT_TEMPLATE = "w({})"
TEMPLATE_WIDTH = len(WEIGHT_TEMPLATE.format(""))


def format_parameter_label(problem: TrainingProblem, index: int, width: int) -> str:
    """Return the label of the parameter at `index` of `Model.values`, such as "w(x1)" or "bias".

    It takes at most `width` cells, if `width` is at least 6.
    """
    names = problem.parameter_names
    if _is_bias(problem, index):
        return truncate_name(names[index], max(4, width), names)
    return WEIGHT_TEMPLATE.format(truncate_name(names[index], max(3, width - TEMPLATE_WIDTH), names))


def measure_parameter_label(problem: TrainingProblem, index: int) -> int:
    """Return the width of the untruncated label of the parameter at `index` of `Model.values`."""
    return measure_text(problem.parameter_names[index]) + (0 if _is_bias(problem, index) else TEMPLATE_WIDTH)


def _is_bias(problem: TrainingProblem, index: int) -> bool:
    """Return whether the parameter at `index` is the last of its unit."""
    return index + 1 in accumulate(problem.learner.unit_sizes)
