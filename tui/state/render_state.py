"""The immutable input of the panes: a snapshot of the run, and the state of the view."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from rich.text import Text

from perceptron.analysis.convergence_bounds import WeightGrowth
from perceptron.analysis.recommendations import Recommendation
from perceptron.analysis.separability.result import SeparabilityResult
from perceptron.data.matrix import Matrix
from perceptron.figures.data import FigureData
from perceptron.geometry.boundary import BoundaryGeometry
from perceptron.geometry.viewport import Viewport
from perceptron.models.model import Model
from perceptron.models.prediction import Prediction
from perceptron.number_format import Number
from perceptron.training.snapshot import RunSnapshot, Step
from tui.rendering.theme import DisplayTheme
from tui.state.phases import StepWalk


class PenState(NamedTuple):
    """The pixel under the image editor's pen, and whether moving it paints."""

    x: int
    y: int
    is_down: bool = False


class DisplayedImage(NamedTuple):
    """The row or the drawing that the images view shows."""

    name: str
    pixels: tuple[Number, ...]
    label: int | None  # None for a drawing
    prediction: Prediction
    step: Step | None = None  # set if this is the last step's row; `prediction` is then from before it


@dataclass(frozen=True)
class ViewState:
    """The user's selections and modes, which don't affect the run."""

    viewport: Viewport
    view: str = "boundary"
    focused_pane: str = ""  # the pane that gets the arrow keys
    is_enlarged: bool = False  # the focused pane, or else the selected view, replaces the other panes
    selected_row: int | None = None
    first_column: int = 0  # the table's horizontal scroll position
    selected_weight: int = 0
    has_weight_selection: bool = False  # `selected_weight` was chosen, and stays so when the focus moves
    walk: StepWalk | None = None  # through the phases of a network's step
    is_tuning: bool = False
    cursor: tuple[Fraction, Fraction] | None = None  # on the plot, in data coordinates
    what_if: tuple[Number, ...] | None = None  # feature values that were typed or drawn
    pen: PenState | None = None  # set while `what_if` is being drawn
    test_row: int | None = None  # the selected image of the test set
    show_proof_overlay: bool = False  # on the table and the plot
    is_quiz_active: bool = False

    @property
    def is_interacting(self) -> bool:
        """Whether a mode or an overlay gives the step pane something to show besides the last step."""
        return bool(self.is_tuning or self.show_proof_overlay or self.cursor or self.what_if or self.walk)

    @property
    def shows_proof(self) -> bool:
        return self.show_proof_overlay or self.view == "proof"


@dataclass(frozen=True)
class LessonView:
    """The content of the lesson pane."""

    title: str
    lines: tuple[Text, ...]
    keys: Text
    needs_proof: bool  # whether the text quotes the separability result
    hides_scores: bool = False


class FooterEntry(NamedTuple):
    """One label of the footer, with its keys."""

    rank: int  # higher ranks are dropped first
    label: str
    keys: tuple[str, ...]


@dataclass(frozen=True)
class RenderState:
    """Everything that the panes draw. The results of background analyses are empty until they finish."""

    snapshot: RunSnapshot
    view_state: ViewState
    theme: DisplayTheme
    playback_status: str  # empty if paused
    message: Text
    has_manual_changes: bool = False
    has_unsaved_edits: bool = False
    separability: SeparabilityResult | None = None
    first_updates: Sequence[WeightGrowth] = ()  # for the theorem view
    recommendation: Recommendation | None = None  # for a run that has ended with a high error
    pinned_snapshots: tuple[RunSnapshot, ...] = ()
    next_row: int | None = None  # the row that the quiz asks about
    lesson: LessonView | None = None
    footer_entries: tuple[FooterEntry, ...] = ()
    tabs: Mapping[str, str] = field(default_factory=dict)  # the labels of the applicable views, by name
    visible_panes: tuple[str, ...] = ()

    @cached_property
    def walk(self) -> StepWalk | None:
        """The walk through the phases of a step, unless the run has moved on since."""
        walk = self.view_state.walk
        return walk if walk and walk.is_current(self.snapshot) else None

    @property
    def selected_parameter(self) -> int | None:
        """The index of the weight or bias that the user has selected, if any."""
        view_state = self.view_state
        is_selected = view_state.has_weight_selection or view_state.focused_pane == "weights"
        return view_state.selected_weight if is_selected else None

    @property
    def current_row(self) -> int | None:
        """The row of the last step, of the step that is being walked through or, in a quiz, of the next."""
        if self.walk:
            return self.walk.step.row
        if self.view_state.is_quiz_active:
            return self.next_row
        return self.snapshot.last_step.row if self.snapshot.last_step else None

    @property
    def displayed_step(self) -> Step | None:
        """The step whose row the table shows both before and after the update, if any."""
        if self.view_state.is_quiz_active or self.view_state.is_tuning:
            return None
        if self.walk and self.walk.phase.name != "update":
            return None
        if self.snapshot.has_manual_weights or self.snapshot.outcome == "converged":
            return None
        return self.snapshot.last_step

    @property
    def conflict_rows(self) -> list[int]:
        """The rows that prove the data inseparable, while the proof is shown."""
        if self.separability and self.view_state.shows_proof:
            return [row for row, _ in self.separability.conflict]
        return []

    @property
    def probe_features(self) -> tuple[Number, ...] | None:
        """The point at the plot's cursor, with unplotted features at their means, or else `what_if`."""
        cursor, viewport = self.view_state.cursor, self.view_state.viewport
        if cursor is None:
            return self.view_state.what_if
        means = self.snapshot.problem.dataset.matrix.column_means
        features: list[Number] = [Fraction(f"{mean:.3g}") for mean in means]
        features[viewport.x_feature] = cursor[0]
        if viewport.y_feature is not None:
            features[viewport.y_feature] = cursor[1]
        return tuple(features)

    @cached_property
    def displayed_image(self) -> DisplayedImage:
        """The drawing, or else the selected training or test row, or else the current row."""
        if (prediction := self.predict_probe()) and (pixels := self.probe_features):
            return DisplayedImage("your drawing", pixels, None, prediction)

        view_state, problem = self.view_state, self.snapshot.problem
        dataset, inputs, name = problem.dataset, problem.inputs, "row"
        row, step = self.current_row or 0, None
        if view_state.selected_row is not None:
            row = view_state.selected_row
        elif view_state.test_row is None:
            step = self.displayed_step
        elif problem.test_examples and problem.test_dataset:
            dataset, inputs, name = problem.test_dataset, problem.test_examples.inputs, "test row"
            row = view_state.test_row
        if step:
            prediction = step.prediction
        else:
            prediction = problem.decision_rule.predict_row(self.snapshot.model, inputs, row)
        pixels = dataset.matrix.get_row(row)
        return DisplayedImage(f"{name} {row + 1:,}", pixels, dataset.labels[row], prediction, step)

    def build_chart(self) -> BoundaryGeometry:
        """Return the geometry of the boundary plot, with the separating hyperplane if the proof is shown."""
        proof_model = None
        if self.view_state.shows_proof and self.separability and self.separability.separable:
            proof_model = Model.from_units([self.separability.hyperplane], Fraction(1))
        return BoundaryGeometry(self.snapshot, self.view_state.viewport, proof_model)

    def build_figure_data(self) -> FigureData:
        """Return what a figure needs to show the same runs, viewport and proof as the screen."""
        geometry = self.build_chart()
        return FigureData(self.snapshot, self.pinned_snapshots, geometry.viewport, geometry.proof_model)

    def predict_probe(self) -> Prediction | None:
        """Return the model's prediction for `probe_features`, or None if there are none."""
        features = self.probe_features
        if features is None:
            return None
        problem = self.snapshot.problem
        inputs = problem.transform.apply(Matrix.from_rows([features], len(features)))
        return problem.decision_rule.predict_row(self.snapshot.model, inputs, 0)
