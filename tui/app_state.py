"""The state of the simulator: the open run, its document, the view and the lesson. It has no widgets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from rich.text import Text

from perceptron.analysis.convergence_bounds import WeightGrowth
from perceptron.analysis.recommendations import Recommendation
from perceptron.analysis.separability.result import SeparabilityResult, get_cache_key
from perceptron.data.dataset import Dataset
from perceptron.geometry.boundary import fit_viewport_to_run
from perceptron.geometry.viewport import Viewport
from perceptron.messages import render_message
from perceptron.settings.schema import Settings
from perceptron.text_format import sanitize_text
from perceptron.training.presentation import get_image_size
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run
from perceptron.training.snapshot import RunSnapshot
from tui import kiosk
from tui.formatting.options import format_as_label
from tui.lessons.controller import LessonController
from tui.lessons.lesson import Lesson, load_built_in_lessons
from tui.lessons.progress import LessonProgress
from tui.plot.image_grid import has_images
from tui.rendering.rich_text import highlight_keys
from tui.rendering.theme import DisplayTheme
from tui.state import storage, views
from tui.state.autosave import Autosaver
from tui.state.document import Document, UndoStack, get_manual_weights
from tui.state.errors import convert_to_input_error
from tui.state.playback import PlaybackController
from tui.state.render_state import RenderState, ViewState
from tui.state.views import ViewInfo

ValueT = TypeVar("ValueT")


class AppState:
    """Actions change this state, and the panes draw the `RenderState` that is built from it."""

    def __init__(
        self, run: Run, theme: DisplayTheme, is_kiosk: bool = False, document: Document | None = None
    ) -> None:
        """`document` describes the file that `run` came from, if any."""
        self.theme = theme
        self.is_kiosk = is_kiosk
        self.exit_requested = False
        if is_kiosk:
            self.playback = PlaybackController(run, kiosk.SLICE_PAUSE_SECONDS)
            self.undo_stack = UndoStack(kiosk.MAX_UNDO_DEPTH, kiosk.MAX_UNDO_BYTES)
        else:
            self.playback = PlaybackController(run)
            self.undo_stack = UndoStack()
        self.document = document or Document()
        self.document.mark_unmodified(run)
        self.autosaver = Autosaver()
        self.edits_keep_weights = False

        self.view_state = _create_view_state(run.problem, "boundary")
        self.message = Text()
        self.visible_panes: tuple[str, ...] = ()
        self._snapshot = run.take_snapshot()  # stays on screen while a rewind replays

        self.lesson_controller: LessonController | None = None
        self.custom_lessons: Sequence[Lesson] = ()
        self.lesson_progress = LessonProgress(stored=not is_kiosk)
        self.pending_lesson_page: int | None = None  # the index to replay to, once the action ends
        self.is_replaying_lesson = False
        self.quiz_score = [0, 0]  # the steps predicted correctly, and the steps asked
        self.predicted_update_count = 0  # the steps predicted correctly that changed a weight
        self.export_count = 0

        # The latest result of each background analysis, after the key that it was computed for.
        self.separability_cache: tuple[object, SeparabilityResult | None] = (None, None)
        self.convergence_cache: tuple[object, list[WeightGrowth]] = (None, [])
        self.recommendation_cache: tuple[object, Recommendation | None] = (None, None)

    @property
    def run(self) -> Run:
        return self.playback.run

    @property
    def problem(self) -> TrainingProblem:
        return self.run.problem

    @property
    def settings(self) -> Settings:
        """The settings for a new run: those of this run, with its current rate."""
        return replace(self.problem.settings, rate=self.run.state.rate)

    @property
    def lessons(self) -> list[Lesson]:
        return [*load_built_in_lessons(), *self.custom_lessons]

    @property
    def mode(self) -> str:
        """What the keys act on: "draw", "tuning", "plot", "row", "quiz" or "run"."""
        view_state = self.view_state
        if view_state.pen:
            return "draw"
        if view_state.is_tuning:
            return "tuning"
        if view_state.cursor:
            return "plot"
        if view_state.selected_row is not None:
            return "row"
        return "quiz" if view_state.is_quiz_active else "run"

    # Messages and the view

    def show_message(self, text: str) -> None:
        """Show `text`, with the parts in backticks styled as keys. It must not contain the user's text."""
        self.message = highlight_keys(text, "accent")

    def show_plain_message(self, text: str, style: str = "accent") -> None:
        """Show `text` literally, in `style`. It may contain the user's text."""
        self.message = Text(sanitize_text(text), style)

    def clear_message(self) -> None:
        self.message = Text()

    def show_error(self, error: Exception) -> None:
        """Show the message of `error`, one of `REPORTED_ERRORS`, with options named by their labels."""
        self.show_plain_message(render_message(convert_to_input_error(error).message, format_as_label), "bad")

    def update_view(self, **changes: Any) -> None:
        """Set the fields of `view_state` in `changes`. A selected row that doesn't exist is cleared."""
        self.view_state = replace(self.view_state, **changes)
        if (self.view_state.selected_row or 0) >= len(self.problem.dataset):
            self.view_state = replace(self.view_state, selected_row=None)

    def clear_overlays(self, **changes: Any) -> None:
        """Clear every selection and overlay that replaces the step's explanation, then apply `changes`."""
        self._clear_selection()
        self.update_view(what_if=None, show_proof_overlay=False, walk=None)
        self.update_view(**changes)

    def focus_pane(self, name: str) -> None:
        """Send the arrow keys to the pane `name`, and clear the selection if that is another pane."""
        if name != self.view_state.focused_pane:
            self._clear_selection()
            self.update_view(focused_pane=name)

    def _clear_selection(self) -> None:
        self.update_view(is_tuning=False, cursor=None, selected_row=None, pen=None, test_row=None)

    # Replacing the run

    def check_limits(self, dataset: Dataset, settings: Settings) -> None:
        """In a kiosk, raise InputError if training on `dataset` with `settings` would exceed a limit."""
        if self.is_kiosk:
            kiosk.check_dataset(dataset, settings)

    def start_run(self, run: Run) -> None:
        """Switch to `run`, on the same table or an edited copy. The selection is kept where it still fits."""
        problem, view_state = run.problem, self.view_state
        self.check_limits(problem.source_dataset, problem.settings)
        has_same_image_size = get_image_size(problem) == get_image_size(self.problem)
        viewport = view_state.viewport
        if problem.source_dataset is not self.problem.source_dataset:
            viewport = fit_viewport_to_run(self.problem, viewport)  # editing a row must not move the others
        self.playback.set_run(run)
        selected_row = None
        if view_state.selected_row is not None and len(problem.dataset):
            selected_row = min(view_state.selected_row, len(problem.dataset) - 1)
        self.update_view(
            viewport=viewport.refit_to_dataset(problem.dataset),
            test_row=None,
            pen=view_state.pen if has_same_image_size else None,
            selected_row=selected_row,
            first_column=min(view_state.first_column, problem.inputs.column_count - 1),
            selected_weight=min(view_state.selected_weight, len(problem.parameter_names) - 1),
        )

    def open_run(self, run: Run, document: Document | None = None) -> None:
        """Switch to `run`, on another dataset that `document` describes. The old run is pushed for undo."""
        self.check_limits(run.problem.source_dataset, run.problem.settings)
        self.playback.pause()
        self.discard_autosave()
        self.undo_stack.push(self.run, self.document)
        document = document or Document()
        document.mark_unmodified(run)
        if document.autosave_path:
            document.saved_dataset = None  # restored work is still unsaved
        self._switch_document(run, document)

    def restore_previous_run(self) -> None:
        """Undo the last edit or change of dataset."""
        run, document = self.undo_stack.pop()
        if document is self.document:
            self.start_run(run)
        else:
            self._switch_document(run, document)

    def _switch_document(self, run: Run, document: Document) -> None:
        self.playback.set_run(run)
        self.document = document
        view_state = _create_view_state(run.problem, self.view_state.view)
        self.view_state = replace(view_state, is_quiz_active=self.view_state.is_quiz_active)

    # Unsaved work

    @property
    def has_unsaved_edits(self) -> bool:
        return self.problem.source_dataset is not self.document.saved_dataset

    @property
    def run_to_autosave(self) -> Run | None:
        """The open run if it has unsaved edits or, outside a lesson, unsaved hand-set weights."""
        if self.is_kiosk:
            return None
        weights = {} if self.lesson_controller else get_manual_weights(self.run)
        has_unsaved_weights = bool(weights) and weights != self.document.saved_weights
        return self.run if self.has_unsaved_edits or has_unsaved_weights else None

    def stage_autosave(self) -> None:
        """Snapshot the unsaved work for `autosaver.write_staged`."""
        self.autosaver.stage_run(self.run_to_autosave, self.document.autosave_path)

    def flush_autosave(self) -> str:
        """Bring the autosave file up to date now. Return the error message, or "" on success."""
        self.stage_autosave()
        self.autosaver.write_staged()
        return self.autosaver.error_message

    def discard_autosave(self) -> None:
        """Delete the autosave file that the document was restored from, if any."""
        storage.delete_autosave(self.document.autosave_path)
        self.document.autosave_path = None

    # Rendering

    @property
    def separability_key(self) -> object:
        """Everything that the separability result depends on."""
        return get_cache_key(self.problem)

    @property
    def convergence_key(self) -> object:
        """Everything that the growth of the weights towards the separating hyperplane depends on."""
        separability = self.separability_cache[1]
        return self.problem, self.run.history.changes.get(0), separability and separability.hyperplane

    def get_applicable_views(self, snapshot: RunSnapshot) -> list[ViewInfo]:
        """Return the views that have a tab for `snapshot`."""
        return [view for view in views.VIEWS if view.is_applicable(snapshot)]

    def build_render_state(self) -> RenderState:
        """Return everything that the panes show. If the selected view doesn't apply, the first is shown."""
        run, view_state = self.run, self.view_state
        if not self.playback.is_rewinding or self._snapshot.problem.inputs is not run.problem.inputs:
            self._snapshot = run.take_snapshot()
        snapshot = self._snapshot
        tabs = {view.name: view.get_tab_label(snapshot) for view in self.get_applicable_views(snapshot)}
        if tabs and view_state.view not in tabs:
            view_state = replace(view_state, view=next(iter(tabs)))
        if self.lesson_controller and self.lesson_controller.hides_scores:
            view_state = replace(view_state, is_quiz_active=True)  # the panes hide what they hide for a quiz
        render_state = RenderState(
            snapshot=snapshot,
            view_state=view_state,
            theme=self.theme,
            playback_status=self.playback.status_text,
            message=self.message,
            has_manual_changes=any(step or change.values for step, change in run.history.changes.items()),
            has_unsaved_edits=self.has_unsaved_edits,
            separability=_get_cached_value(self.separability_cache, self.separability_key),
            first_updates=_get_cached_value(self.convergence_cache, self.convergence_key) or (),
            recommendation=_get_cached_value(self.recommendation_cache, get_recommendation_key(snapshot)),
            pinned_snapshots=self.document.pinned_snapshots,
            next_row=run.next_row if view_state.is_quiz_active else None,
            tabs=tabs,
            visible_panes=self.visible_panes,
        )
        if self.lesson_controller is None:
            return render_state
        return replace(render_state, lesson=self.lesson_controller.build_view(self, render_state))


def get_recommendation_key(snapshot: RunSnapshot) -> object:
    """Return everything that the recommendation for `snapshot` depends on."""
    return snapshot.problem, snapshot.step, snapshot.model


def _get_cached_value(cache: tuple[object, ValueT], key: object) -> ValueT | None:
    """Return the value in `cache` if it was computed for `key`, or else None."""
    cached_key, value = cache
    return value if cached_key == key else None


def _create_view_state(problem: TrainingProblem, previous_view: str) -> ViewState:
    """Return the initial view of `problem`: its images if it has any, or else `previous_view` if possible."""
    other_view = "boundary" if previous_view == "pictures" else previous_view
    view = "pictures" if has_images(problem) else other_view
    return ViewState(Viewport.create_default(problem.dataset), view)
