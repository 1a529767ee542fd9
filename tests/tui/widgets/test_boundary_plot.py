"""The cells of the boundary plot, checked against the model's exact predictions."""

import re
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest

from perceptron.formatting.class_labels import choose_class_markers
from perceptron.formatting.palette import CLASS_COLOR_COUNT
from tests.helpers import make_run, read_table
from tests.perceptron.geometry.helpers import generate_dataset, parametrize_surfaces
from tests.tui.driver import run_app
from tests.tui.widgets.pane_helpers import create_state, draw_boundary_view, get_text
from tui.actions.plot import plot_next_feature
from tui.plot.axes import NON_BLANK_PATTERN
from tui.plot.contours import render_boundary
from tui.plot.scatter import ScatterPlot
from tui.rendering.theme import DisplayTheme

LI_HANG_ROWS = [(3, 3, 1), (4, 3, 1), (1, 1, 0)]


def check_markers(state, size):
    """Assert that each marker and its background agree with the exact predictions for its cell's rows."""
    pane, geometry = draw_boundary_view(state, size), state.build_render_state().build_chart()
    area, problem, is_multiclass = pane.plot_area, state.problem, geometry.class_count > 2
    scatter = ScatterPlot(area, geometry)
    pairs_by_cell = defaultdict(list)  # (target, prediction) pairs
    for row, cell in enumerate(zip(*scatter.locate_cells(geometry.points), strict=True)):
        prediction = problem.decision_rule.predict_row(geometry.snapshot.model, problem.inputs, row).label
        pairs_by_cell[cell].append((problem.dataset.labels[row], prediction))
    checked_count = 0
    for (column, line), pairs in pairs_by_cell.items():
        x, y = area.left + column, area.top + line
        marker = pane.buffer.characters[y][x]
        role, _, background = pane.buffer.styles[y][x].partition("/")
        if role == "accent":  # covered by the current row's brackets
            continue
        checked_count += 1
        if role in ("wrong", "bad"):
            label = (scatter.markers if is_multiclass else "⊗✖").index(marker)
            assert any(target == label != prediction for target, prediction in pairs)
            continue
        if marker == "◐":
            assert set(pairs) == {(0, 0), (1, 1)}
            continue
        label = scatter.markers.index(marker)
        assert (label, label) in pairs
        is_current = pane.buffer.characters[y][x - 1] == "["
        assert is_current or all(target == prediction for target, prediction in pairs)
        if is_multiclass:
            assert background == f"c{label % CLASS_COLOR_COUNT}"
        else:
            assert (int(background[1]) > 2) == label
        if geometry.uses_class_strips:
            assert scatter.cell_predictions[line, column] == label
        elif geometry.viewport.plots_score and geometry.has_weights:
            boundary_x, _ = area.locate_cell(problem.decision_rule.score_threshold, 0)
            assert x == boundary_x or (x > boundary_x) == label
    assert checked_count


@parametrize_surfaces
@pytest.mark.parametrize("feature_count", [1, 2, 5])
def test_binary_markers_and_tints_match_the_predictions(options, feature_count):
    if feature_count == 1 and "product" in options:
        return
    for seed, size in enumerate([(38, 16), (63, 36)]):
        state = create_state(generate_dataset(feature_count, seed=seed), **options)
        for step in (0, 2, 17, 95):
            state.run.seek(step)
            check_markers(state, size)
        if feature_count > 2:
            plot_next_feature(state, upwards=False)
            check_markers(state, size)


@pytest.mark.parametrize(("feature_count", "class_count"), [(1, 3), (2, 3), (2, 12), (6, 3), (6, 26)])
def test_multiclass_markers_and_tints_match_the_predictions(feature_count, class_count):
    state = create_state(generate_dataset(feature_count, class_count, row_count=52), learner="multiclass")
    for step in (0, 5, 300):
        state.run.seek(step)
        for size in ((44, 16), (63, 36)):
            check_markers(state, size)


@pytest.mark.parametrize(
    ("data", "options"), [("walk", {}), ("and", {}), (LI_HANG_ROWS, {"like": "li-hang"})]
)
def test_boundary_is_visible_and_points_are_separate_at_every_step(data, options):
    state, boundary_count = create_state(data, **options), 0
    for _ in state.run.iter_steps():
        area, geometry = draw_boundary_view(state).plot_area, state.build_render_state().build_chart()
        if any(geometry.snapshot.model.values[:-1]):
            boundary_count += 1
            assert len(NON_BLANK_PATTERN.findall("".join(render_boundary(geometry.surface, 38, 11)))) >= 5
        cells = zip(*ScatterPlot(area, geometry).locate_cells(geometry.points), strict=True)
        assert all(abs(x0 - x1) > 2 or y0 != y1 for (x0, y0), (x1, y1) in combinations(cells, 2))
    assert boundary_count >= 5


def test_distant_boundary_gets_an_edge_pointer():
    lines = get_text(draw_boundary_view(create_state("walk", weights="1,1", bias="-15"))).splitlines()
    assert "1×sun + 1×rain - 15 = 0" in lines[1] and lines[2].endswith("line ↗ │")


@pytest.mark.parametrize(
    ("weights", "bias", "expected_note"),
    [
        ("0,0", "-0.5", "no line"),
        ("0.1,0", "-0.9", "off to the right: sun = 9"),
        ("-1,0", "-8", "off to the left: sun = -8"),
        ("0,-1", "9", "off above: rain = 9"),
        ("1,1", "15", "off to the lower left"),
        ("1e-99,-1e-99", "-1e99", "off to the lower right"),
    ],
)
def test_offscreen_boundary_is_described(weights, bias, expected_note):
    pane = draw_boundary_view(create_state("walk", weights=weights, bias=bias), (60, 16))
    assert expected_note in "".join(get_text(pane).splitlines()[:2])


@pytest.mark.parametrize(
    ("tie", "expected_rule"),
    [("negative", "predicts 0"), ("positive", "predicts 1"), ("mistake", "is an error")],
)
def test_only_an_exact_tie_is_reported_and_it_is_on_the_boundary(tie, expected_rule):
    state = create_state("walk", weights="0.3,-0.1", bias="-0.2", tie=tie)
    pane = draw_boundary_view(state, (64, 16))
    column, line = pane.plot_area.locate_cell(1, 1)
    assert f"row 2 on the line: a tie {expected_rule}" in get_text(pane)
    boundary = render_boundary(state.build_render_state().build_chart().surface, 58, 11)
    assert NON_BLANK_PATTERN.match(boundary[line - 2], column - pane.plot_area.left)
    near_tie = create_state("walk", weights="0.3,-0.1", bias="-0.20000000000001", tie=tie)
    assert "on the line" not in get_text(draw_boundary_view(near_tie, (64, 16)))


def test_legend_and_regions_use_the_class_names():
    state = create_state(read_table("a,b,pet\n0,0,猫\n1,1,[b]"), weights="1,1", bias="-1")
    text = get_text(draw_boundary_view(state))
    assert all(label in text for label in ("predicts 猫", "predicts [b]", "misclassified"))
    assert "猫" in text.splitlines()[-1] and "[b]" in text.splitlines()[-1]


def test_each_pinned_run_has_its_own_letter_and_role():
    state = create_state("and")
    state.document.pinned_snapshots = tuple(
        make_run("and", weights="1,1", bias=bias).take_snapshot() for bias in ("-0.5", "-1.5")
    )
    pane = draw_boundary_view(state, (63, 36))
    cells = {
        (character, style.partition("/")[0])
        for row in zip(pane.buffer.characters[2:-1], pane.buffer.styles[2:-1], strict=True)
        for character, style in zip(*row, strict=True)
    }
    assert {("A", "pinA"), ("B", "pinB")} <= cells and "A B pinned" in get_text(pane)
    column = get_text(pane).splitlines()[-1].index("A B pinned")
    assert pane.buffer.styles[-1][column : column + 3 : 2] == ["pinA", "pinB"]


def test_long_table_is_sampled_without_being_evaluated(monkeypatch):
    monkeypatch.setattr("perceptron.geometry.points.MAX_PLOTTED_ROWS", 10)
    monkeypatch.setattr("perceptron.models.metrics.MAX_INLINE_MULTIPLICATIONS", 0)
    state = create_state(generate_dataset(3), weights="1,-1,2")
    state.view_state = replace(state.view_state, selected_row=4)
    assert "1 row in 3" in get_text(draw_boundary_view(state, (60, 16)))
    assert not state.build_render_state().snapshot.has_evaluations


async def test_points_align_with_their_ticks():
    async with run_app("and") as driver:
        await driver.press("G")
        lines = driver.get_pane_text("boundary").splitlines()
        point_line = next(line for line in lines if "●" in line)
        assert (point_line[2:4], lines[-2][point_line.index("●")]) == ("1┤", "1")


@pytest.mark.parametrize("depth", ["truecolor", "256", "16", "none"])
@pytest.mark.parametrize("ascii_only", [False, True])
async def test_regions_classes_errors_and_the_current_row_are_distinct_in_every_theme(depth, ascii_only):
    theme = DisplayTheme(depth, ascii=ascii_only)
    async with run_app("xor", theme=theme, weights="1,0", bias="-0.5", tie="negative") as driver:
        await driver.press("s")
        pane = driver.app.main_screen.panes["boundary"]

        def read_cell(x, y):
            column, line = pane.plot_area.locate_cell(x, y)
            style_codes = theme.resolve_style(pane.buffer.styles[line][column])[:3]
            return pane.buffer.characters[line][column], style_codes

        assert len({read_cell(x, y)[0] for x in (0, 1) for y in (0, 1)}) == 4
        assert {read_cell(x / 20, 0.5) for x in range(2, 8)} != {
            read_cell(x / 20, 0.5) for x in range(13, 19)
        }
        assert f"[{read_cell(0, 0)[0]}]" in driver.get_pane_text("boundary")


@pytest.mark.parametrize(
    ("data", "options"),
    [("walk", {}), ("xor", {}), ("and", {"learner": "adaline"}), ("flipped", {}), (LI_HANG_ROWS, {})],
)
def test_points_keep_their_cells_through_a_run_and_manual_changes(data, options):
    state = create_state(data, **options)

    def locate_points():
        area, geometry = draw_boundary_view(state).plot_area, state.build_render_state().build_chart()
        return [area.locate_cell(x, y) for x, y in zip(geometry.points.xs, geometry.points.ys, strict=True)]

    expected_cells = locate_points()
    for step in (1, 2, 3, 5, 9, 200):
        state.run.seek(step)
        assert locate_points() == expected_cells
    state.run.set_values([Fraction(1), Fraction(1), Fraction(-7)])
    assert locate_points() == expected_cells


def test_highlighted_row_is_drawn_as_itself_in_a_cell_that_has_an_error():
    state = create_state(generate_dataset(6, 10, row_count=120), learner="multiclass")
    state.run.seek(200)
    snapshot = state.run.take_snapshot()
    markers = choose_class_markers(state.problem.class_names)
    checked_count = 0
    for row in range(0, 120, 3):
        state.update_view(selected_row=row)
        buffer = draw_boundary_view(state, (30, 10)).buffer
        for characters, styles in zip(buffer.characters[2:-3], buffer.styles[2:-3], strict=True):
            for bracket, bracketed_row in (("(", row), ("[", snapshot.last_step.row)):
                if match := re.search(re.escape(bracket) + r"(\w)[\])]", "".join(characters)):
                    assert match[1] == markers[state.problem.dataset.labels[bracketed_row]]
                    is_drawn_as_error = styles[match.start(1)].startswith("wrong")
                    assert is_drawn_as_error == snapshot.is_misclassified(bracketed_row)
                    checked_count += 1
    assert checked_count > 40


@pytest.mark.parametrize("data", ["iris", "walk", "xor"])
def test_no_label_of_the_plot_is_truncated_in_the_smallest_pane(data):
    state = create_state(data)
    for step in range(8):
        state.run.seek(step)
        assert "…" not in get_text(draw_boundary_view(state, (38, 15)))
