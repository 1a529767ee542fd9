"""The phases of one backpropagation step, and the position of a walk through them."""

from typing import Literal, NamedTuple

from perceptron.models.network import NetworkModel
from perceptron.training.snapshot import RunSnapshot, Step

PhaseName = Literal["forward", "loss", "backward", "update"]


class Phase(NamedTuple):
    name: PhaseName
    layer_index: int  # the layer that it computes; the output layer for the loss and the update


def list_phases(layer_count: int) -> list[Phase]:
    """Return the phases of a step through `layer_count` layers, in order."""
    return [
        *(Phase("forward", index) for index in range(layer_count)),
        Phase("loss", layer_count - 1),
        *(Phase("backward", index) for index in reversed(range(layer_count))),
        Phase("update", layer_count - 1),
    ]


class StepWalk(NamedTuple):
    """A position in the phases of `step`. The run takes the step only at the last phase, the update."""

    step: Step
    phase_index: int

    @property
    def phases(self) -> list[Phase]:
        assert isinstance(self.step.before, NetworkModel)
        return list_phases(len(self.step.before.architecture.layer_sizes))

    @property
    def phase(self) -> Phase:
        return self.phases[self.phase_index]

    @property
    def run_step(self) -> int:
        """The step that the run is at during this phase."""
        return self.step.number if self.phase.name == "update" else self.step.number - 1

    def is_current(self, snapshot: RunSnapshot) -> bool:
        """Return whether the run of `snapshot` is still where this walk left it."""
        model = self.step.after if self.phase.name == "update" else self.step.before
        return (snapshot.problem, snapshot.step, snapshot.model) == (self.step.problem, self.run_step, model)
