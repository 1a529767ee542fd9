"""The variables that describe the run on screen. A lesson can check them, and show them in its text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import cast

from perceptron.analysis.separability.result import SeparabilityResult
from perceptron.models.metrics import Evaluation
from perceptron.number_format import Number, format_compact
from tui.formatting.outcome import format_percent
from tui.lessons.host import LessonHost
from tui.plot.image_grid import compute_intensity_range
from tui.state.render_state import RenderState

# Returns the variable's current value, or None if it has none.
VariableGetter = Callable[[LessonHost, RenderState], object]
PLACEHOLDER = re.compile(r"\{([a-z][a-z-]*)\}")


def _make_setting_getter(name: str) -> VariableGetter:
    """Return a getter for the setting `name`."""
    return lambda _, state: getattr(state.snapshot.problem.settings, name)


def _make_proof_getter(get_value: Callable[[SeparabilityResult], object]) -> VariableGetter:
    """Return a getter that applies `get_value` to the separability result of separable data."""

    def get_proof_value(_: LessonHost, state: RenderState) -> object:
        result = state.separability
        return get_value(result) if result and result.separable else None

    return get_proof_value


def _make_confusion_getter(metric: str) -> VariableGetter:
    """Return a getter for `metric` of the training confusion matrix, which needs exactly two classes."""

    def get_metric(_: LessonHost, state: RenderState) -> object:
        evaluation = state.snapshot.result_evaluation
        return getattr(evaluation.binary_confusion, metric) if evaluation.class_count == 2 else None

    return get_metric


def _make_test_getter(get_value: Callable[[Evaluation], object]) -> VariableGetter:
    """Return a getter that applies `get_value` to the evaluation on the test set, if there is one."""

    def get_test_value(_: LessonHost, state: RenderState) -> object:
        evaluation = state.snapshot.test_evaluation
        return None if evaluation is None else get_value(evaluation)

    return get_test_value


def _make_vector_text_getter(name: str) -> VariableGetter:
    """Return a getter for the components of the vector variable `name`, as comma-separated text."""
    return lambda _, state: ", ".join(map(format_compact, VECTOR_VARIABLES[name](state)))


def _count_drawn_pixels(_: LessonHost, state: RenderState) -> int:
    """Return how many pixels of the drawing in `state` differ from the background, or 0 with no drawing."""
    pixels = state.view_state.what_if
    if state.view_state.pen is None or pixels is None:
        return 0
    background, _ink = compute_intensity_range(state.snapshot.problem.dataset.matrix)
    return sum(1 for pixel in pixels if float(pixel) != background)


# The keys are part of the lesson file format.
PROOF_VARIABLES: dict[str, VariableGetter] = {
    "margin": _make_proof_getter(lambda result: result.margin),
    "radius": _make_proof_getter(lambda result: result.radius),
    "bound": _make_proof_getter(lambda result: result.mistake_bound),
    "geometric-margin": _make_proof_getter(lambda result: result.max_margin and result.max_margin.margin),
}
FRACTION_VARIABLES: dict[str, VariableGetter] = {
    "precision": _make_confusion_getter("precision"),
    "recall": _make_confusion_getter("recall"),
    "training-error": lambda _, state: state.snapshot.result_evaluation.error_rate,
    "test-error": _make_test_getter(lambda evaluation: evaluation.error_rate),
    "threshold": _make_setting_getter("threshold"),
}
COUNT_VARIABLES: dict[str, VariableGetter] = {
    "step": lambda _, state: state.snapshot.step,
    "epochs": lambda _, state: state.snapshot.epoch,
    "updates": lambda _, state: state.snapshot.updates,
    "rows": lambda _, state: len(state.snapshot.problem.dataset),
    "wrong": lambda _, state: state.snapshot.result_evaluation.error_count,
    "wrong-now": lambda _, state: state.snapshot.current_evaluation.error_count,
    "test-rows": _make_test_getter(len),
    "test-wrong": _make_test_getter(lambda evaluation: evaluation.error_count),
    "cycle-start": lambda _, state: state.snapshot.cycle and state.snapshot.cycle.start,
    "pins": lambda _, state: len(state.pinned_snapshots),
    "pinned-epochs": lambda _, state: state.pinned_snapshots[-1].epoch if state.pinned_snapshots else None,
    "predicted": lambda host, _: host.predicted_update_count,
    "exports": lambda host, _: host.export_count,
    "drawn-pixels": _count_drawn_pixels,
    "seed": _make_setting_getter("seed"),
}
NUMERIC_VARIABLES: dict[str, VariableGetter] = {
    **COUNT_VARIABLES,
    **FRACTION_VARIABLES,
    **PROOF_VARIABLES,
    "loss": lambda _, state: state.snapshot.result_evaluation.loss,
    "rate": lambda _, state: (
        state.snapshot.last_step.rate if state.snapshot.last_step else state.snapshot.rate
    ),
    "bias": lambda _, state: state.snapshot.result_model.output_unit.bias,
    "score": lambda _, state: state.snapshot.last_step and state.snapshot.last_step.prediction.score,
    "error": lambda _, state: state.snapshot.last_step and state.snapshot.last_step.error,
}
BOOLEAN_VARIABLES: dict[str, VariableGetter] = {
    "by-hand": lambda _, state: state.snapshot.has_manual_weights,
    "changed": lambda host, state: any(0 < step < state.snapshot.step for step in host.run.history.changes),
    "edited": lambda _, state: state.has_unsaved_edits,
    "what-if": lambda _, state: state.view_state.what_if is not None,
    "separable": lambda _, state: (
        state.separability.separable if state.separability and state.view_state.shows_proof else None
    ),
    **{name: _make_setting_getter(name) for name in ("product", "standardize", "batch")},
}
VECTOR_VARIABLES: dict[str, Callable[[RenderState], Sequence[Number]]] = {
    "weights": lambda state: state.snapshot.result_model.output_unit.weights,
    "parameters": lambda state: state.snapshot.result_model.values,
}
TEXT_VARIABLES: dict[str, VariableGetter] = {
    "data": lambda _, state: state.snapshot.problem.dataset.name,
    "outcome": lambda _, state: state.snapshot.outcome or "none",
    **{name: _make_vector_text_getter(name) for name in VECTOR_VARIABLES},
    "view": lambda _, state: state.view_state.view,
    **{name: _make_setting_getter(name) for name in ("learner", "start", "tie")},
    "order": lambda _, state: state.snapshot.problem.settings.format_options()["order"],
}
VARIABLES = NUMERIC_VARIABLES | BOOLEAN_VARIABLES | TEXT_VARIABLES


def get_numeric_value(name: str, host: LessonHost, state: RenderState) -> Number | None:
    """Return the value of the numeric variable `name` in `state`, or None if it has none."""
    return cast("Number | None", NUMERIC_VARIABLES[name](host, state))


def matches_displayed_value(value: Number, submitted: Fraction) -> bool:
    """Return whether `submitted` equals `value`, either exactly or to the digits shown on screen."""
    return value == submitted or format_compact(value).lstrip("≈") == format_compact(submitted).lstrip("≈")


def fill_placeholders(text: str, host: LessonHost, state: RenderState) -> str:
    """Return `text` with each {name} replaced by the value of that variable in `state`."""
    return PLACEHOLDER.sub(lambda match: _format_variable(match[1], host, state), text)


def _format_variable(name: str, host: LessonHost, state: RenderState) -> str:
    """Return the value of the variable `name` in `state`, as a lesson's text shows it."""
    if name in PROOF_VARIABLES and state.separability is None:
        return "…"  # the proof is still running
    value = VARIABLES[name](host, state)
    if name in FRACTION_VARIABLES and name != "threshold":
        return format_percent(value if isinstance(value, float) else None)
    if value is None:
        return "none"
    if isinstance(value, Fraction | float):
        return format_compact(value)
    if type(value) is int:
        return f"{value:,}"
    return str(value).replace("`", "'")  # a backquote in a file name would start a key name
