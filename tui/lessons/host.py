"""The part of the application state that a lesson reads and changes."""

from typing import Any, Protocol

from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run
from tui.state.document import Document
from tui.state.playback import PlaybackController
from tui.state.render_state import RenderState, ViewState


class LessonHost(Protocol):
    """Implemented by `AppState`, which owns the lesson controller and so can't be imported by it."""

    playback: PlaybackController
    document: Document
    view_state: ViewState
    visible_panes: tuple[str, ...]
    quiz_score: list[int]
    predicted_update_count: int
    export_count: int

    @property
    def run(self) -> Run: ...
    @property
    def problem(self) -> TrainingProblem: ...
    def update_view(self, **changes: Any) -> None: ...
    def start_run(self, run: Run) -> None: ...
    def open_run(self, run: Run, document: Document | None = None) -> None: ...
    def build_render_state(self) -> RenderState: ...
