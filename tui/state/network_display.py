"""The pass through a network that the diagram and the step pane both show."""

from dataclasses import dataclass

from perceptron.models.network import NetworkModel
from perceptron.training.network_trace import (
    NetworkTrace,
    ParameterPosition,
    trace_inputs,
    trace_row,
    trace_step,
)
from perceptron.training.snapshot import Step
from tui.state.phases import Phase
from tui.state.render_state import RenderState


@dataclass(frozen=True)
class NetworkDisplay:
    """A pass through `model`, and how much of it is revealed.

    Attributes:
        subject: What the pass is of, such as "row 3, before the update".
        step: The step that the pass belongs to, if any. Only then are the δ values shown.
        phase: The phase that a walk through `step` has reached, if any.
        hides_values: Whether only the inputs and the weights are shown, as in a quiz.
        selection: The selected weight, if any.
    """

    model: NetworkModel
    trace: NetworkTrace
    subject: str
    step: Step | None
    phase: Phase | None
    hides_values: bool
    selection: ParameterPosition | None

    @property
    def is_updated(self) -> bool:
        """Whether `model` has the weights from after the step, while `trace` has the values from before."""
        return self.phase is not None and self.phase.name == "update"

    def shows_activations(self, layer_index: int) -> bool:
        """Return whether the forward pass has been revealed up to layer `layer_index`."""
        is_ahead = (
            self.phase is not None and self.phase.name == "forward" and layer_index > self.phase.layer_index
        )
        return not (self.hides_values or is_ahead)

    def shows_deltas(self, layer_index: int) -> bool:
        """Return whether the backward pass has been revealed down to layer `layer_index`."""
        if self.phase is None:
            return self.step is not None
        return self.phase.name == "update" or (
            self.phase.name == "backward" and layer_index >= self.phase.layer_index
        )

    def is_layer_lit(self, layer_index: int) -> bool:
        """Return whether the current phase computes the units of layer `layer_index`."""
        return (
            self.phase is not None and self.phase.name != "update" and self.phase.layer_index == layer_index
        )

    def are_weights_dimmed(self, layer_index: int) -> bool:
        """Return whether a phase is shown that doesn't use the weights of layer `layer_index`."""
        if self.phase is None or self.phase.name == "update":
            return False
        offset = {"forward": 0, "backward": 1}.get(self.phase.name)
        return offset is None or layer_index != self.phase.layer_index + offset


def _get_explained_step(state: RenderState) -> Step | None:
    """Return the last step of `state`, unless a mode, a manual change or another row has replaced it."""
    view_state = state.view_state
    is_replaced = view_state.is_quiz_active or view_state.is_tuning or state.snapshot.has_manual_weights
    if is_replaced or view_state.selected_row not in (None, state.current_row):
        return None
    return state.snapshot.last_step


def build_network_display(state: RenderState) -> NetworkDisplay:
    """Return the pass that `state`, whose learner is a network, shows.

    That is the probed point's, the walk's, the selected row's or the last step's, in that order of priority.
    """
    snapshot, view_state, walk = state.snapshot, state.view_state, state.walk
    problem, model, step, phase = snapshot.problem, snapshot.model, None, None
    if prediction := state.predict_probe():
        trace, subject = trace_inputs(problem, model, list(map(float, prediction.inputs))), "what if"
    elif not len(problem.dataset):
        trace, subject = trace_inputs(problem, model, [0.0] * len(problem.input_names)), "no rows yet"
    elif step := walk.step if walk else _get_explained_step(state):
        phase = walk.phase if walk else None
        is_updated = phase is not None and phase.name == "update"
        model, trace = step.after if is_updated else step.before, trace_step(step)
        subject = "new weights, old activations" if is_updated else f"row {step.row + 1:,}, before the update"
    else:
        row = view_state.selected_row if view_state.selected_row is not None else state.current_row or 0
        trace, subject = trace_row(problem, model, row), f"row {row + 1:,}, with the weights now"
    assert isinstance(model, NetworkModel)
    index = state.selected_parameter
    return NetworkDisplay(
        model=model,
        trace=trace,
        subject=subject,
        step=step,
        phase=phase,
        hides_values=view_state.is_quiz_active,
        selection=None if index is None else trace.locate_parameter(index),
    )
