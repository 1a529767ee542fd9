"""The labels of the plots whose axes are weights: the weight space and the loss surface."""

from perceptron.formatting.parameter_labels import format_parameter_label
from perceptron.models.model import Model
from perceptron.number_format import find_max_abs, format_compact
from perceptron.training.problem import TrainingProblem


def list_held_notes(problem: TrainingProblem, model: Model, indices: tuple[int, int]) -> list[str]:
    """Return ways to say which parameters of `model` are not at `indices`, longest first; [] if none."""
    held_indices = [index for index in range(len(model.values)) if index not in indices]
    if not held_indices:
        return []
    if len(held_indices) > 1:
        count = f"{len(held_indices):,}"
        return [f"the other {count} weights held", f"{count} others held", "others held"]
    name = format_parameter_label(problem, held_indices[0], 16)
    held_value = model.values[held_indices[0]]
    max_abs = find_max_abs(*model.values)
    is_rounding_error = isinstance(held_value, float) and 0 < abs(held_value) < 1e-12 * max_abs
    value = "≈0" if is_rounding_error else format_compact(held_value, 7)
    return [f"{name} held at {value}", f"at {name} {value}", f"{name} held"]
