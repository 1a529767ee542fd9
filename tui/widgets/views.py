"""The widget class of each view in `tui.state.views.VIEWS`."""

from tui.widgets import (
    boundary,
    curve,
    geometry,
    hidden_space,
    images,
    loss_surface,
    metrics,
    network_view,
    proof,
    theorem,
    weight_space,
)
from tui.widgets.base import ViewPane

VIEW_WIDGETS: dict[str, type[ViewPane]] = {
    "boundary": boundary.BoundaryView,
    "curve": curve.CurveView,
    "neuron": network_view.NetworkView,
    "hidden": hidden_space.HiddenSpaceView,
    "space": weight_space.WeightSpaceView,
    "geometry": geometry.GeometryView,
    "theorem": theorem.TheoremView,
    "surface": loss_surface.LossSurfaceView,
    "pictures": images.ImagesView,
    "scores": metrics.MetricsView,
    "proof": proof.ProofView,
}
