import pytest

from tui.plot.canvas import render_histogram


@pytest.mark.parametrize(
    ("values", "expected_heights"),
    [
        ([1] * 4 + [2] * 2 + [4], {"1": 4, "2": 2, "3": 0, "4": 1}),
        ([0.0] * 4 + [0.98, 1.02] + [1.5], {"0": 4, "0.4": 0, "1": 2, "1.4": 0}),
    ],
)
def test_each_histogram_bar_is_above_its_value_and_as_high_as_its_count(values, expected_heights):
    *plot_lines, axis, labels = render_histogram(values, 72, 12)
    tick_columns = [column for column, character in enumerate(axis) if character == "┬"]
    heights = {
        label: 4 * sum(line[column] == "█" for line in plot_lines) / len(plot_lines)
        for label, column in zip(labels.split(), tick_columns, strict=True)
    }
    assert {label: heights[label] for label in expected_heights} == pytest.approx(expected_heights, abs=0.4)
