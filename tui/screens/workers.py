"""The workers that run without blocking input: the analyses that the panes show, and the autosave."""

import asyncio
from collections.abc import Callable
from functools import partial

from textual.dom import DOMNode
from textual.worker import Worker, get_current_worker

from perceptron.analysis.convergence_bounds import replay_first_updates
from perceptron.analysis.recommendations import find_recommendation, needs_recommendation
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import JitPolicy
from perceptron.training.snapshot import RunSnapshot
from tui import kiosk
from tui.app_state import AppState, get_recommendation_key
from tui.formatting.outcome import needs_separability_check
from tui.state.autosave import AUTOSAVE_DELAY_SECONDS
from tui.state.render_state import RenderState

PROOF_TIMEOUT_SECONDS = 20
VIEWS_NEEDING_PROOF = frozenset({"proof", "geometry", "theorem"})
MAX_PUZZLE_ROWS = 16  # a table this small is an exercise, and gets no recommendation


class BackgroundWorkers:
    """Starts workers on `node`. Each stores its result in `state`, and the app redraws when it finishes."""

    def __init__(self, node: DOMNode, state: AppState) -> None:
        self._node = node
        self._state = state
        self._proof_worker: Worker[None] | None = None
        self._proof_key: object = None
        self._analysis_worker: Worker[object] | None = None  # one at a time, so held keys build no backlog
        self._autosave_worker: Worker[None] | None = None

    @property
    def is_analyzing(self) -> bool:
        return _is_running(self._proof_worker) or _is_running(self._analysis_worker)

    def start_analyses(self, render_state: RenderState) -> None:
        """Start the proof and the next other analysis that `render_state` lacks, unless they are running."""
        self._update_proof_worker(render_state)
        if not _is_running(self._analysis_worker) and (analysis := self._find_next_analysis(render_state)):
            self._analysis_worker = self._node.run_worker(analysis, thread=True, description="analysis")

    def start_autosave(self) -> None:
        """Schedule a write of the autosave file, if it is outdated and none is scheduled."""
        state = self._state
        if not _is_running(self._autosave_worker) and state.autosaver.is_outdated(state.run_to_autosave):
            self._autosave_worker = self._node.run_worker(self._write_autosave, description="autosave")

    def _update_proof_worker(self, render_state: RenderState) -> None:
        """Cancel a proof about other data, and start one if `render_state` needs it."""
        state, key = self._state, self._state.separability_key
        if self._proof_worker and self._proof_key != key:
            self._proof_worker.cancel()
            self._proof_worker = None
        if _is_running(self._proof_worker) or render_state.separability is not None:
            return
        is_needed = (
            render_state.view_state.shows_proof
            or not VIEWS_NEEDING_PROOF.isdisjoint(render_state.visible_panes)
            or needs_separability_check(render_state.snapshot)
            or (render_state.lesson is not None and render_state.lesson.needs_proof)
        )
        if is_needed and state.problem.has_classes and len(state.problem.class_names) == 2:
            self._proof_key = key
            prove = partial(self._decide_separability, key, render_state.snapshot.problem)
            self._proof_worker = self._node.run_worker(prove, thread=True, description="proof")

    def _find_next_analysis(self, render_state: RenderState) -> Callable[[], object] | None:
        """Return the most urgent missing analysis: an evaluation, the theorem's data or a recommendation."""
        state, snapshot = self._state, render_state.snapshot
        snapshots = render_state.pinned_snapshots
        if not state.playback.is_busy:
            snapshots = (snapshot, *snapshots)
        for candidate in snapshots:
            if not candidate.is_fully_evaluated:
                return candidate.evaluate_pending

        separability, key = render_state.separability, state.convergence_key
        needs_growth = "theorem" in render_state.visible_panes and state.convergence_cache[0] != key
        if needs_growth and separability and separability.margin and snapshot.problem.is_perceptron_from_zero:
            initial_changes = {
                step: change for step, change in state.run.history.changes.items() if step == 0
            }

            def compute_growth() -> None:
                growth = replay_first_updates(snapshot.problem, initial_changes, separability.hyperplane)
                state.convergence_cache = (key, growth)

            return compute_growth

        if (
            snapshot.outcome
            and len(snapshot.problem.dataset) > MAX_PUZZLE_ROWS
            and not (render_state.lesson or state.is_kiosk)
            and state.recommendation_cache[0] != get_recommendation_key(snapshot)
            and needs_recommendation(snapshot)
        ):
            return partial(self._compute_recommendation, snapshot)
        return None

    def _decide_separability(self, key: object, problem: TrainingProblem) -> None:
        from perceptron.analysis.separability.constraint_generation import decide_separability

        worker = get_current_worker()
        timeout_seconds = kiosk.PROOF_TIMEOUT_SECONDS if self._state.is_kiosk else PROOF_TIMEOUT_SECONDS
        result = decide_separability(problem, timeout_seconds, is_cancelled=lambda: worker.is_cancelled)
        if not worker.is_cancelled:
            self._state.separability_cache = (key, result)

    def _compute_recommendation(self, snapshot: RunSnapshot) -> None:
        jit_policy = JitPolicy()
        jit_policy.enabled = False  # the trial runs are too short to repay compilation
        recommendation = find_recommendation(snapshot, jit_policy)
        self._state.recommendation_cache = (get_recommendation_key(snapshot), recommendation)

    async def _write_autosave(self) -> None:
        """Write the autosave file on a thread after AUTOSAVE_DELAY_SECONDS, and report a failure."""
        await asyncio.sleep(AUTOSAVE_DELAY_SECONDS)
        self._state.stage_autosave()
        await asyncio.to_thread(self._state.autosaver.write_staged)
        if error_message := self._state.autosaver.error_message:
            self._state.show_plain_message(f"Autosave failed: {error_message}", "bad")


def _is_running(worker: "Worker[None] | Worker[object] | None") -> bool:
    return worker is not None and not worker.is_finished
