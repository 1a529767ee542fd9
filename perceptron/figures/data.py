"""The input of every figure."""

from dataclasses import dataclass

from perceptron.analysis.separability.result import SeparabilityResult
from perceptron.errors import InputError
from perceptron.geometry.viewport import Viewport
from perceptron.messages import mention_option
from perceptron.models.model import Model
from perceptron.training.snapshot import RunSnapshot

MAX_TITLE_LENGTH = 200
PROOF_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class FigureOptions:
    """What a user may choose about a figure, besides its view."""

    title: str | None = None  # None names the dataset, the learner and the step; "" is no title
    weight_vector: bool = False  # the boundary figure has an arrow along the weights
    # Whether the boundary figure has the line from before the latest update. None draws it as the screen
    # does: if the last step made that update, and the run has not ended.
    previous_line: bool | None = None

    def __post_init__(self) -> None:
        if self.title and len(self.title) > MAX_TITLE_LENGTH:
            excess = f" has {len(self.title):,} characters, and the limit is {MAX_TITLE_LENGTH}"
            raise InputError(mention_option("title") + excess, "title")


@dataclass(frozen=True)
class FigureData:
    """A run at one step, with what to draw beside it."""

    snapshot: RunSnapshot
    pinned_snapshots: tuple[RunSnapshot, ...] = ()  # other runs to compare with
    viewport: Viewport | None = None  # the plotted features; None selects the dataset's default
    proof_model: Model | None = None  # a separating hyperplane to draw on the boundary figure
    separability: SeparabilityResult | None = None  # if it is known already
    options: FigureOptions = FigureOptions()

    def resolve_viewport(self) -> Viewport:
        """Return `viewport`, or the dataset's default."""
        return self.viewport or Viewport.create_default(self.snapshot.problem.dataset)

    def resolve_separability(self) -> SeparabilityResult:
        """Return `separability`, or decide it now, within PROOF_TIMEOUT_SECONDS."""
        from perceptron.analysis.separability.constraint_generation import decide_separability

        return self.separability or decide_separability(self.snapshot.problem, PROOF_TIMEOUT_SECONDS)
