"""The views that can be figures, and what each needs. `export.DRAW_FUNCTIONS` has the drawing of each."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron.analysis.feasible_region import MAX_REGION_ROWS
from perceptron.errors import InputError
from perceptron.figures.data import FigureOptions
from perceptron.formatting.theorem import explain_inapplicable_bound
from perceptron.messages import mention_option
from perceptron.text_format import quote_text
from perceptron.training.presentation import get_image_size
from perceptron.training.problem import TrainingProblem

# Returns what a problem lacks, as words that follow "needs", or "" if it lacks nothing.
Requirement = Callable[[TrainingProblem], str]


class FigureView(NamedTuple):
    """An entry of FIGURE_VIEWS."""

    description: str
    key: str  # chooses it on screen
    requirements: tuple[Requirement, ...] = ()


def _require_rows(problem: TrainingProblem) -> str:
    return "" if len(problem.dataset) else "rows, and the table has none"


def _require_classes(problem: TrainingProblem) -> str:
    return (
        "" if problem.has_classes else "classes, and these targets are numbers; the curve view shows the loss"
    )


def _require_two_classes(problem: TrainingProblem) -> str:
    class_count = len(problem.class_names)
    return _require_classes(problem) or (
        "" if class_count == 2 else f"two classes, and there are {class_count}"
    )


def _require_single_neuron(problem: TrainingProblem) -> str:
    if problem.is_single_neuron:
        return ""
    return f"one neuron with a weight for each input, which this {problem.settings.learner} model is not"


def _require_input_weights(problem: TrainingProblem) -> str:
    if problem.has_input_weights:
        return ""
    return f"a weight for each input, and the {problem.settings.learner} learner has none"


def _require_hidden_layer(problem: TrainingProblem) -> str:
    return "" if problem.initial_model.hidden_count else "a network with a hidden layer"


def _require_short_table(problem: TrainingProblem) -> str:
    row_count = len(problem.dataset)
    return "" if row_count <= MAX_REGION_ROWS else f"at most {MAX_REGION_ROWS:,} rows, not {row_count:,}"


def _require_mistake_bound(problem: TrainingProblem) -> str:
    reason = explain_inapplicable_bound(problem, has_manual_changes=False)
    return reason and f"the mistake bound. {reason.removesuffix('.')}"


def _require_image_size(problem: TrainingProblem) -> str:
    return "" if get_image_size(problem) else "an image size; set it with " + mention_option("image", "WxH")


_NEURON_REQUIREMENTS = (_require_rows, _require_classes, _require_single_neuron)
FIGURE_VIEWS = {
    "boundary": FigureView("the rows, the regions and the decision boundary", "b", (_require_classes,)),
    "curve": FigureView("the learning curve", "c"),
    "network": FigureView("the neuron or the network, with its weights", "n", (_require_input_weights,)),
    "hidden": FigureView(
        "the rows after the last hidden layer", "h", (_require_rows, _require_classes, _require_hidden_layer)
    ),
    "space": FigureView(
        "weight space, with the solution region", "w", (*_NEURON_REQUIREMENTS, _require_short_table)
    ),
    "geometry": FigureView("the weight vector, the update and the margin", "g", _NEURON_REQUIREMENTS),
    "theorem": FigureView(
        "the bounds of the convergence theorem", "t", (_require_rows, _require_mistake_bound)
    ),
    "surface": FigureView(
        "the loss surface, with the run's path", "l", (_require_rows, _require_input_weights)
    ),
    "pictures": FigureView("the weights as pictures", "p", (_require_image_size, _require_input_weights)),
    "scores": FigureView("the confusion matrix", "m", (_require_rows, _require_classes)),
    "proof": FigureView(
        "a separating line, or the rows that rule one out", "s", (_require_rows, _require_two_classes)
    ),
}


def get_default_view(problem: TrainingProblem) -> str:
    """Return the view to draw for `problem` if none is named."""
    return "boundary" if problem.has_classes else "curve"


def explain_unavailable_view(view: str, problem: TrainingProblem) -> str:
    """Return why `view` cannot be drawn for `problem`, or "" if it can."""
    for requirement in FIGURE_VIEWS[view].requirements:
        if missing := requirement(problem):
            return f"the {view} view needs " + missing
    return ""


def has_weight_vector(problem: TrainingProblem) -> bool:
    """Return whether `problem` is a single neuron without product features."""
    return problem.is_single_neuron and not problem.transform.products


def check_figure(view: str, problem: TrainingProblem, options: FigureOptions) -> None:
    """Raise InputError unless `view` can be drawn for `problem` with `options`."""
    if view not in FIGURE_VIEWS:
        choices = ", ".join(FIGURE_VIEWS)
        raise InputError(
            mention_option("view") + f" must be one of {choices}, not {quote_text(view)}", "view"
        )
    if reason := explain_unavailable_view(view, problem):
        raise InputError(mention_option("view") + ": " + reason, "view")
    for name, is_set in (("weight-vector", options.weight_vector), ("previous-line", options.previous_line)):
        if is_set and view != "boundary":
            raise InputError(mention_option(name, True) + f" is for the boundary view, not {view}", name)
    if options.weight_vector and not has_weight_vector(problem):
        requirement = " needs one neuron with one weight for each feature, and no products"
        raise InputError(mention_option("weight-vector", True) + requirement, "weight-vector")
