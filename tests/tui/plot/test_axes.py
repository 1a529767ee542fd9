from perceptron.geometry.viewport import UNIT_INTERVAL, Interval
from tui.plot.axes import PlotArea
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.theme import DisplayTheme


def test_label_at_the_right_edge_is_moved_left_instead_of_clipped():
    area = PlotArea(CellBuffer(40, 14, DisplayTheme()), UNIT_INTERVAL, UNIT_INTERVAL)
    column, line = area.locate_cell(1, 0.5)
    area.draw_label(column, line, "315←", "text")
    assert "".join(area.buffer.characters[line][column - 3 : column + 1]) == "315←"


def test_each_x_tick_has_a_label_and_is_in_the_column_of_its_value():
    for width in range(36, 70):
        buffer = CellBuffer(width, 12, DisplayTheme())
        area = PlotArea(buffer, Interval(-1, 5), Interval(0, 1), x_ticks="integer")
        area.draw_axes()
        area.label_axes("epoch", "")
        axis, labels = map("".join, buffer.characters[-3:-1])
        if "epoch" in labels:
            expected_columns = [area.locate_cell(int(label), 0)[0] for label in labels.split()[:-1]]
            assert [column for column, character in enumerate(axis) if character == "┬"] == expected_columns
