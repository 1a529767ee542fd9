"""The one-line legend of the boundary plot."""

from typing import NamedTuple

from rich.text import Text

from perceptron.formatting.class_labels import format_class_label
from perceptron.geometry.boundary import BoundaryGeometry
from perceptron.text_width import measure_text, truncate_name
from tui.plot.scatter import ERROR_MARKERS, TEST_ERROR_MARKER, TEST_MARKERS, ScatterPlot

MAX_LEGEND_WIDTH = 1000


class LegendEntry(NamedTuple):
    marker: str
    role: str  # of the marker
    label: str
    character_roles: tuple[str, ...] = ()  # if set, the role of each character of the marker

    @property
    def suffix(self) -> str:
        """The text after the marker."""
        return f" {self.label}" if self.marker else self.label


def format_legend(
    geometry: BoundaryGeometry,
    scatter: ScatterPlot,
    optional_entries: list[LegendEntry],
    width: int,
    *,
    shows_test_points: bool,
) -> Text:
    """Return a legend of the classes and errors of `scatter`, and any `optional_entries` within `width`."""
    is_binary, is_sampled = geometry.class_count == 2, geometry.rows.stride > 1
    error_role = scatter.get_marker(0, is_misclassified=True).role
    error_entry = LegendEntry(ERROR_MARKERS if is_binary else " ", error_role, "misclassified")
    notes = []
    if shows_test_points:
        test_markers = TEST_MARKERS if is_binary else TEST_MARKERS[1]
        notes.append(LegendEntry(test_markers + TEST_ERROR_MARKER, "text", "test"))
    if is_sampled:
        notes.append(LegendEntry("", "dim", f"1 row in {geometry.rows.stride}"))

    names = tuple(format_class_label(geometry.problem, label) for label in range(geometry.class_count))
    if geometry.uses_class_strips:
        names = ()  # each strip is labeled with its marker and its name
    # The sampling note must fit. The class names are shortened only after the error label is.
    required_notes = notes[:1] if is_sampled else []
    full_entries = [*_list_class_entries(scatter, names, MAX_LEGEND_WIDTH), error_entry, *notes]
    if _measure_entries(full_entries, gap=1) > width:
        error_entry = error_entry._replace(label="errors")
    class_width = width - _measure_entries([error_entry, *required_notes], gap=1) - 1
    entries = [*_list_class_entries(scatter, names, class_width), error_entry]
    if is_binary and max(map(len, names)) <= 2:
        explicit_entries = [entry._replace(label=f"target {entry.label}") for entry in entries[:-1]]
        if _measure_entries([*explicit_entries, error_entry, *notes, *optional_entries[:1]], gap=1) <= width:
            entries[:-1] = explicit_entries
    for entry in (*notes, *optional_entries):
        if _measure_entries([*entries, entry], gap=1) <= width:
            entries.append(entry)
    separator = Text("  " if _measure_entries(entries, gap=2) <= width else " ", "dim")
    return separator.join(map(_format_entry, entries))


def _format_entry(entry: LegendEntry) -> Text:
    """Return the styled marker and label of `entry`."""
    if entry.character_roles:
        return Text.assemble(*zip(entry.marker, entry.character_roles, strict=True), (entry.suffix, "dim"))
    return Text.assemble((entry.marker, entry.role), (entry.suffix, "dim"))


def _list_class_entries(scatter: ScatterPlot, names: tuple[str, ...], width: int) -> list[LegendEntry]:
    """Return an entry for each class, with its name in `names` shortened to fit `width`.

    There are none if the markers are the names, or if many classes don't fit: the regions are labeled too.
    """
    if tuple(scatter.markers) == names:
        return []
    for name_width in range(16, 2, -1):
        entries = [
            LegendEntry(*scatter.get_marker(label), truncate_name(name, name_width, names))
            for label, name in enumerate(names)
        ]
        if _measure_entries(entries, gap=1) <= width:
            return entries
    return entries if len(names) == 2 else []


def _measure_entries(entries: list[LegendEntry], gap: int) -> int:
    """Return the width of `entries` with `gap` cells between them."""
    return sum(measure_text(entry.marker + entry.suffix) for entry in entries) + gap * (len(entries) - 1)
