"""The convergence theorem view: the weights stay between a lower and an upper bound that must meet."""

from rich.text import Text

from perceptron.analysis.convergence_bounds import compute_weight_growth
from perceptron.analysis.separability.result import SeparabilityResult
from perceptron.formatting.theorem import (
    explain_inapplicable_theorem,
    format_inequalities,
    format_update_bound,
)
from perceptron.geometry.theorem import TheoremGeometry
from perceptron.geometry.viewport import Point
from perceptron.number_format import format_compact
from tui.plot.axes import PlotArea
from tui.plot.label_placement import LabelSide, label_point
from tui.plot.scatter import Marker
from tui.plot.series import Series, draw_series
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import adapt_prose, map_runs, wrap_prose
from tui.rendering.theme import DisplayTheme
from tui.state.render_state import RenderState
from tui.widgets.base import ViewPane

TITLE = "Why it must stop"
ARGUMENT = (
    "Each update adds at least γ to w·w* and at most R² to |w|². "
    "As w·w* can't pass |w|, it has stopped by the time kγ meets R√k."
)
MIN_HEIGHT_FOR_ARGUMENT = 20


class TheoremView(ViewPane):
    """The norm of w and its projection on w* against the update count k, between R√k and kγ."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        snapshot, result, theme = state.snapshot, state.separability, state.theme
        if reason := explain_inapplicable_theorem(result, snapshot.problem, state.has_manual_changes):
            self.draw_placeholder(state, TITLE, reason)
            return
        assert result and result.mistake_bound is not None
        growth = compute_weight_growth(snapshot, result.hyperplane, state.first_updates)
        upper_inequality, lower_inequality = format_inequalities(growth[-1], result)
        paragraphs = [
            Text.assemble(("◆ ", "one"), upper_inequality),
            Text.assemble(("◇ ", "zero"), lower_inequality),
        ]
        if buffer.height >= MIN_HEIGHT_FOR_ARGUMENT:
            paragraphs.insert(0, _format_argument(result))
        paragraphs = [map_runs(line, lambda text, _: _adapt_formula(text, theme)) for line in paragraphs]
        lines = wrap_prose(paragraphs, buffer.width - 4, theme)
        # The plot's own top two lines, which are blank, overlap the last two lines of text.
        plot_buffer = CellBuffer(buffer.width, max(1, buffer.height - len(lines) + 1), theme)
        _draw_plot(plot_buffer, TheoremGeometry(growth, result), result)
        if plot_buffer.height > 2:
            buffer.paste_buffer(plot_buffer, 0, len(lines) - 1)
        buffer.write_lines(2, 1, lines)
        bound = Text(format_update_bound(snapshot.updates, result.mistake_bound), "accent")
        unit_note = (
            Text(f"w = weights/{format_compact(snapshot.rate, 6)}", "dim") if snapshot.rate != 1 else None
        )
        self.draw_border(state, TITLE, adapt_prose([bound], theme)[0], unit_note)


def _format_argument(result: SeparabilityResult) -> Text:
    """Return the proof of the theorem in words, with the margin and the radius of `result`."""
    margin, radius = format_compact(result.margin, 7), format_compact(result.radius, 7)
    return Text(f"w* separates the rows by γ = {margin}; the longest is R = {radius}. {ARGUMENT}", "dim")


def _adapt_formula(text: str, theme: DisplayTheme) -> str:
    """Return `text` with its products spelled for an ASCII `theme`, in which · would become a minus."""
    if not theme.ascii:
        return text
    return text.replace("·", ".").replace("kγ", "k gamma").replace("√k", " sqrt(k)")


def _draw_plot(buffer: CellBuffer, geometry: TheoremGeometry, result: SeparabilityResult) -> None:
    """Plot the run in `geometry` between the bounds of `result`."""
    area = PlotArea(buffer, geometry.x_range, geometry.y_range, x_ticks="integer")
    if not area.is_usable:
        return
    area.draw_axes()
    _draw_bounds(area, geometry, result)
    if geometry.shows_intersection:
        area.draw_marker(geometry.upper_bound[-1], "✖", "accent")
    count = geometry.consecutive_count
    marked_points = ((geometry.norms, Marker("◆", "one")), (geometry.projections, Marker("◇", "zero")))
    draw_series(
        area,
        [Series(points[:count], marker, later_points=points[count:]) for points, marker in marked_points],
    )

    labels: list[tuple[str, str, Point, LabelSide]] = [
        ("R√k", "proof", geometry.upper_label_point, "above"),
        ("kγ", "proof", geometry.lower_label_point, "below"),
        ("|w|", "one", geometry.norms[-1], "above"),
        ("w·w*", "zero", geometry.projections[-1], "below"),
    ]
    for text, role, point, side in labels:
        label_point(area, [point], _adapt_formula(text, buffer.theme), role, side)
    area.label_axes("k updates", "")


def _draw_bounds(area: PlotArea, geometry: TheoremGeometry, result: SeparabilityResult) -> None:
    """Draw the bounds R√k and kγ of `geometry`, and tint the region between them for `result`."""
    if area.buffer.theme.supports_tints:
        for line in range(area.height):
            value = max(0.0, area.y_range.interpolate_value(1 - (line + 0.5) / area.height))
            start, stop = (
                round(area.x_range.normalize_value(min(geometry.max_updates, update_count)) * area.width)
                for update_count in ((value / result.radius) ** 2, value / result.margin)
            )
            area.shade_cells(line, start, stop, "region")
    area.draw_polylines(map(area.normalize_points, (geometry.upper_bound, geometry.lower_bound)), "proof")
