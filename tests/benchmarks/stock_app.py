"""The first screen built from stock widgets, as a baseline. Requires textual-plotext."""

import itertools
import sys
from pathlib import Path

from textual.app import App
from textual.containers import Horizontal, VerticalGroup
from textual.widgets import DataTable, Footer, Label
from textual_plotext import PlotextPlot

POINTS = [tuple(map(float, line.split(","))) for line in Path(sys.argv[1]).read_text().split()]
AXIS_LIMIT = 1.1 * max(abs(value) for point in POINTS for value in point[:2])


class StockWidgetApp(App):
    CSS = """
    VerticalGroup {width: 40; height: 100%}
    DataTable {height: 1fr}
    DataTable, Label {border: round gray}
    """
    BINDINGS = (("m", "mistake", "next mistake"),)

    def compose(self):
        self.table, self.weights_label, self.chart = DataTable(cursor_type="row"), Label(), PlotextPlot()
        yield Horizontal(VerticalGroup(self.table, self.weights_label), self.chart)
        yield Footer()

    def on_mount(self):
        self.weight_x = self.weight_y = self.bias = 0.0
        self.indexed_points = itertools.cycle(enumerate(POINTS))
        self.table.add_columns("x1", "x2", "y")
        self.table.add_rows(POINTS)
        self.update_widgets()

    def compute_error(self, x, y, label):
        return label - (self.weight_x * x + self.weight_y * y + self.bias > 0)

    def action_mistake(self):
        row, point = next(pair for pair in self.indexed_points if self.compute_error(*pair[1]))
        scaled_error = self.compute_error(*point) / 10
        self.weight_x, self.weight_y, self.bias = (
            self.weight_x + scaled_error * point[0],
            self.weight_y + scaled_error * point[1],
            self.bias + scaled_error,
        )
        self.table.move_cursor(row=row)
        self.update_widgets()

    def update_widgets(self):
        error_count = sum(1 for point in POINTS if self.compute_error(*point))
        self.weights_label.update(
            f"x1 {self.weight_x:.3f}\nx2 {self.weight_y:.3f}\nbias {self.bias:.3f}\nwrong: {error_count}"
        )
        figure = self.chart.plt
        figure.clear_data()
        figure.xlim(-AXIS_LIMIT, AXIS_LIMIT)
        figure.ylim(-AXIS_LIMIT, AXIS_LIMIT)
        x_values = [AXIS_LIMIT * (column / 56 - 1) for column in range(113)]
        y_values = [
            max(-AXIS_LIMIT, min(AXIS_LIMIT, (-self.bias - self.weight_x * x) / (self.weight_y or 1e-9)))
            for x in x_values
        ]
        for limit in (AXIS_LIMIT, -AXIS_LIMIT):
            figure.scatter(
                x_values, y_values, marker="sd", fillx=limit, color=52 if limit * self.weight_y > 0 else 17
            )
        figure.plot(x_values, y_values, marker="braille")
        for label, marker in ((0, "o"), (1, "x")):
            figure.scatter(
                *zip(*(point[:2] for point in POINTS if point[2] == label), strict=True), marker=marker
            )
        self.chart.refresh()


if __name__ == "__main__":
    StockWidgetApp().run()
