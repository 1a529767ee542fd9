"""Choosing the axes and the zoom of the boundary plot."""

from perceptron.errors import InputError
from perceptron.geometry.viewport import Viewport, can_plot_score, list_varying_features
from tui.app_state import AppState
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField

ZOOM_FACTOR = 1.5
SCORE_AXIS = "(the score)"


def zoom_plot(state: AppState, factor: float) -> None:
    """Magnify the plot by `factor` around its cursor, or the selected row, or else its centre."""
    render_state = state.build_render_state()
    geometry, view_state = render_state.build_chart(), render_state.view_state
    center = None
    if view_state.cursor:
        center = float(view_state.cursor[0]), float(view_state.cursor[1])
    elif view_state.selected_row is not None:
        xs, ys, *_ = geometry.project_row(view_state.selected_row)
        center = float(xs[0]), float(ys[0])
    state.update_view(viewport=geometry.zoom_viewport(factor, center))


def reset_zoom(state: AppState) -> None:
    _set_viewport(state, state.view_state.viewport._replace(zoom_ranges=None))


def plot_score(state: AppState) -> None:
    """Restore the default axes, which for more than two features put the score on the x axis."""
    _set_viewport(state, Viewport.create_default(state.problem.dataset))


def plot_next_feature(state: AppState, upwards: bool) -> None:
    """Put the next varying feature on the x axis, or on the y axis if `upwards`.

    If the score is plotted, show the current pair of features. After the last, the x axis shows the score.
    """
    dataset, viewport = state.problem.dataset, state.view_state.viewport
    features = [viewport.x_feature, viewport.y_feature or 0]
    if not (viewport.plots_score and "boundary" in state.visible_panes):
        axis = 1 if upwards else 0
        unplotted = [index for index in list_varying_features(dataset) if index not in features]
        later = [index for index in unplotted if index > features[axis]]
        if not (later or upwards or viewport.plots_score) and can_plot_score(dataset):
            plot_score(state)
            return
        if unplotted:
            features[axis] = (later or unplotted)[0]
        else:
            features.reverse()
    _set_viewport(state, Viewport.from_features(dataset, *features))


async def choose_features(state: AppState) -> None:
    """Ask which feature to plot on each axis."""
    dataset, viewport = state.problem.dataset, state.view_state.viewport
    names = list(dataset.feature_names)

    async def parse_viewport(values: FormValues) -> Viewport:
        if values["across"] not in names:
            return Viewport.create_default(dataset)
        if values["across"] == values["up"]:
            raise InputError("choose two different features", "up")
        return Viewport.from_features(dataset, names.index(values["across"]), names.index(values["up"]))

    x_choices = [*names, SCORE_AXIS] if can_plot_score(dataset) else names
    fields = [
        FormField("across", names[viewport.x_feature], choices=x_choices),
        FormField("up", names[viewport.y_feature or 0], choices=names),
    ]
    if chosen := await FormDialog(state, "Features to plot", fields, parse_viewport, input_width=36).ask():
        _set_viewport(state, chosen)


def _set_viewport(state: AppState, viewport: Viewport) -> None:
    state.update_view(viewport=viewport, cursor=None)
