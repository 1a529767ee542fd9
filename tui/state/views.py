"""The views, in the order of their tabs. tui/widgets/views.py has the widget of each."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron.analysis.feasible_region import MAX_REGION_ROWS
from perceptron.models.network import NetworkModel
from perceptron.training.snapshot import RunSnapshot
from tui.plot.image_grid import has_images


class ViewInfo(NamedTuple):
    name: str  # in lesson files
    tab_label: str
    is_applicable: Callable[[RunSnapshot], bool] = lambda _: True  # otherwise the view has no tab
    network_tab_label: str = ""  # if it differs for a network

    def get_tab_label(self, snapshot: RunSnapshot) -> str:
        """Return the label of this view's tab for `snapshot`."""
        is_network = isinstance(snapshot.model, NetworkModel)
        return self.network_tab_label if is_network and self.network_tab_label else self.tab_label


def _has_classes(snapshot: RunSnapshot) -> bool:
    return snapshot.problem.has_classes


def _has_vectors(snapshot: RunSnapshot) -> bool:
    return _has_classes(snapshot) and snapshot.problem.is_single_neuron and len(snapshot.problem.dataset) > 0


def _has_hidden_space(snapshot: RunSnapshot) -> bool:
    return _has_classes(snapshot) and snapshot.model.hidden_count > 0 and len(snapshot.problem.dataset) > 0


def _has_weight_space(snapshot: RunSnapshot) -> bool:
    return _has_vectors(snapshot) and len(snapshot.problem.dataset) <= MAX_REGION_ROWS


def _has_loss_surface(snapshot: RunSnapshot) -> bool:
    return snapshot.problem.has_input_weights and len(snapshot.problem.dataset) > 0


def _has_theorem(snapshot: RunSnapshot) -> bool:
    """Return whether the theorem covers the learner. On inseparable data, the view explains that."""
    return snapshot.problem.is_perceptron_from_zero


VIEWS = (
    ViewInfo("boundary", "Boundary", _has_classes),
    ViewInfo("curve", "Curve"),
    ViewInfo("neuron", "Neuron", network_tab_label="Network"),
    ViewInfo("hidden", "Hidden", _has_hidden_space),
    ViewInfo("space", "Space", _has_weight_space),
    ViewInfo("geometry", "Geometry", _has_vectors),
    ViewInfo("theorem", "Theorem", _has_theorem),
    ViewInfo("surface", "Surface", _has_loss_surface),
    ViewInfo(
        "pictures", "Pictures", lambda snapshot: _has_classes(snapshot) and has_images(snapshot.problem)
    ),
    ViewInfo("scores", "Confusion", _has_classes),
    ViewInfo(
        "proof", "Proof", lambda snapshot: _has_classes(snapshot) and len(snapshot.problem.class_names) == 2
    ),
)
