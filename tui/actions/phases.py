"""Walking through a network's step, one phase at a time."""

from perceptron.learners.mlp import Network
from tui.actions.playback import prepare_to_advance
from tui.actions.views import show_view
from tui.app_state import AppState
from tui.state.phases import StepWalk


def can_walk_phases(state: AppState) -> bool:
    """Return whether the run is a network's, and no quiz or lesson hides its numbers."""
    controller = state.lesson_controller
    is_hidden = state.view_state.is_quiz_active or (controller is not None and controller.hides_scores)
    return isinstance(state.problem.learner, Network) and not is_hidden


def show_next_phase(state: AppState) -> None:
    """Show the next phase of the step that is being walked through, or else the first of the next step."""
    state.playback.pause()
    walk = state.build_render_state().walk
    if walk and walk.phase.name != "update":
        _show_phase(state, walk._replace(phase_index=walk.phase_index + 1))
    elif prepare_to_advance(state):
        if walk is None and "neuron" not in state.visible_panes:
            show_view(state, "neuron")
        _show_phase(state, StepWalk(next(state.run.iter_steps()), 0))


def show_previous_phase(state: AppState) -> None:
    """Show the previous phase of the step that is being walked through, or else the last step's update."""
    state.playback.pause()
    walk = state.build_render_state().walk
    if walk and walk.phase_index:
        _show_phase(state, walk._replace(phase_index=walk.phase_index - 1))
    elif (step := state.run.replay_last_step()) and step.after == state.run.state.model:
        walk = StepWalk(step, 0)
        _show_phase(state, walk._replace(phase_index=len(walk.phases) - 1))
    else:
        state.clear_overlays()


def _show_phase(state: AppState, walk: StepWalk) -> None:
    """Move the run by at most one step to where `walk` needs it, and show that phase."""
    state.run.seek(walk.run_step)
    state.clear_overlays(walk=walk)
