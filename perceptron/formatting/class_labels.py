"""The name and the plot marker of each class."""

from string import ascii_lowercase

from perceptron.training.presentation import uses_bipolar_notation
from perceptron.training.problem import TrainingProblem

BINARY_MARKERS = "○●"
CLASS_SHAPES = "●▲■◆★▼"


def format_class_label(problem: TrainingProblem, label: int) -> str:
    """Return the dataset's name for class `label`. Classes named 0 or -1, and 1, follow the notation."""
    is_numeric = problem.class_names == ("0", "1") or problem.dataset.schema.classes.is_bipolar
    if is_numeric and "notation" in problem.learner.supported_settings:
        return (("-1", "+1") if uses_bipolar_notation(problem) else ("0", "1"))[label]
    return problem.class_names[label]


def choose_class_markers(class_names: tuple[str, ...], *, ascii_only: bool = False) -> str:
    """Return a distinct character for each of `class_names`.

    Two classes get circles. More get their one-character names, or else shapes unless `ascii_only`, or
    else their initials, or else letters from a.
    """
    if len(class_names) == 2:
        return BINARY_MARKERS
    initials = "".join(name[:1] for name in class_names)
    are_initials_usable = initials.isascii() and initials.isalnum() and len(set(initials)) == len(class_names)
    if are_initials_usable and all(len(name) == 1 for name in class_names):
        return initials
    if len(class_names) <= len(CLASS_SHAPES) and not ascii_only:
        return CLASS_SHAPES[: len(class_names)]
    return initials if are_initials_usable else ascii_lowercase[: len(class_names)]
