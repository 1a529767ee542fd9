"""The labeled arrows and the notes of the geometry plot."""

from typing import NamedTuple

from perceptron.geometry.vectors import MarginBand, VectorProjection
from perceptron.geometry.viewport import Point
from perceptron.number_format import find_max_abs, format_compact
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import RunSnapshot

ORIGIN = (0.0, 0.0)
UNSUPPORTED_REASON = "These numbers are too large or too small to draw."


class Arrow(NamedTuple):
    start: Point
    end: Point
    label: str
    role: str


def list_arrows(snapshot: RunSnapshot, projection: VectorProjection) -> list[Arrow]:
    """Return the non-zero arrows among the old weights, the update and the new weights, back to front."""
    old_tip, new_tip = (
        projection.scale_arrow(projection.old_weights),
        projection.scale_arrow(projection.new_weights),
    )
    candidates = []
    if old_tip != new_tip:
        candidates.append(Arrow(ORIGIN, old_tip, "old w", "dim"))
        candidates.append(Arrow(old_tip, new_tip, describe_update(snapshot, with_factor=False), "key"))
    candidates.append(Arrow(ORIGIN, new_tip, "w", "accent"))
    return [arrow for arrow in candidates if arrow.start != arrow.end]


def format_axis_labels(problem: TrainingProblem) -> tuple[str, str]:
    """Return the x and y labels: the input names of `problem`, or with over two, the basis directions."""
    if problem.inputs.column_count > 2:
        return "along w", "across w"
    names = [f"z({name})" if problem.transform.means else name for name in problem.input_names]
    return names[0], names[1] if len(names) > 1 else ""


def format_margin(band: MarginBand | None) -> str:
    """Return a note with the half-width of `band`, or "" if there is none."""
    if band:
        return f"{'widest' if band.is_widest else 'current'} margin {format_compact(band.half_width, 6)}"
    return ""


def describe_update(snapshot: RunSnapshot, *, with_factor: bool) -> str:
    """Return the last update of `snapshot` as a signed row, `with_factor` rate × error unless that is ±1."""
    step = snapshot.last_step
    assert step
    if step.problem.learner.settings.batch:
        return "+ the batch"
    if step.problem.learner.settings.momentum:
        return "+ the update"  # it includes part of the previous one, so it is not a multiple of the row
    factor = step.rate * step.error
    multiplier = f"{format_compact(find_max_abs(factor), 6)}×" if with_factor and abs(factor) != 1 else ""
    return f"{'-' if factor < 0 else '+'} {multiplier}row {step.row + 1}"
