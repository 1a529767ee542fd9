import json
from fractions import Fraction
from itertools import combinations
from math import dist, hypot
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import perceptron
from perceptron.analysis.separability import max_margin
from perceptron.analysis.separability.constraint_generation import decide_separability
from tests.helpers import make_run, tables, train_to_end

TIMEOUT = 20
MIT_TABLE = "a,b,y\n0,0,-1\n2,0,-1\n3,,-1\n3,0,-1\n0,2,-1\n2,2,-1\n5,1,1\n5,2,1\n2,4,1\n4,4,1\n5,5,1\n"


def compute_margins(hyperplane, rows):
    """Return sign × score for each of `rows`: positive where `hyperplane` is correct."""
    return [
        (2 * label - 1) * sum(w * x for w, x in zip(hyperplane, [*inputs, 1], strict=True))
        for *inputs, label in rows
    ]


def compute_segment_distance(point, start, end):
    direction = [end[axis] - start[axis] for axis in (0, 1)]
    projection = sum((point[axis] - start[axis]) * direction[axis] for axis in (0, 1))
    fraction = min(1, max(0, projection / (dist(start, end) ** 2 or 1)))
    return dist(point, [start[axis] + fraction * direction[axis] for axis in (0, 1)])


@given(st.lists(st.tuples(st.integers(-6, 6), st.integers(-6, 6)), max_size=9), st.integers(-3, 3))
def test_geometric_margin_is_half_the_distance_between_the_hulls(points, slope):
    rows = [(x, y, int(y > slope * x + 0.5)) for x, y in [*points, (0, 5), (0, -5)]]
    classes = [[row[:2] for row in rows if row[2] == label] for label in (0, 1)]
    hull_distance = min(
        compute_segment_distance(point, *segment)
        for own_class, other_class in (classes, classes[::-1])
        for point in own_class
        for segment in combinations(other_class * 2, 2)
    )
    separator = decide_separability(make_run(rows).problem, TIMEOUT).max_margin
    norm = hypot(*separator.hyperplane[:2])
    distances = [margin / norm for margin in compute_margins(separator.hyperplane, rows)]
    assert separator.margin == pytest.approx(hull_distance / 2) == pytest.approx(min(distances), rel=2e-4)
    assert {rows[row][2] for row in separator.support_rows} == {0, 1}
    assert all(distances[row] == pytest.approx(hull_distance / 2, rel=1e-2) for row in separator.support_rows)


def test_report_labels_both_margins_and_gives_line_numbers(cli):
    Path("mit.csv").write_text(MIT_TABLE)
    report = cli("check mit.csv").out
    assert "Predict +1 when a + b - 5 > 0" in report
    assert "Widest geometric margin: 0.7071" in report
    assert "rows 5, 6 and 8. In the file, those are lines 7, 8 and 10." in report
    assert "(rows with 1 appended): γ = 0.1925" in report
    assert json.loads(cli("check mit.csv --json").out)["lines"] == [7, 8, 10]
    assert perceptron.check("mit.csv").geometric_margin == pytest.approx(0.5**0.5)
    assert "file" not in cli("check and").out


def test_maximum_margin_is_not_reported_if_the_optimizer_fails(cli, monkeypatch):
    monkeypatch.setattr(max_margin, "_find_max_margin_direction", lambda *_: None)
    assert "Widest" not in cli("check iris").out
    assert json.loads(cli("check iris --json").out)["geometric_margin"] is None


@pytest.mark.parametrize("flags", ["", "--no-bias", "--fixed-bias --bias -2", "--degree 2"])
def test_separators_are_reported_in_the_tables_units(cli, flags):
    fields = json.loads(cli(f"check iris --standardize {flags} --json").out, parse_float=Fraction)
    problem = make_run("iris", degree=2 if "degree" in flags else 1).problem
    rows = [(*problem.inputs.get_row(row), label) for row, label in enumerate(problem.dataset.labels)]
    for prefix in ("", "widest_"):
        assert min(compute_margins([*fields[f"{prefix}weights"], fields[f"{prefix}bias"]], rows)) > 0
    assert fields["margin_units"] == "standardized"


@given(tables(st.integers(-2, 2)), st.sampled_from(["off", "on"]), st.sampled_from(["1", "2"]))
def test_mistake_bound_holds_for_standardized_and_polynomial_inputs(rows, no_bias, degree):
    snapshot = train_to_end(rows, standardize="on", no_bias=no_bias, degree=degree, epochs=50)
    mistake_bound = decide_separability(snapshot.problem, TIMEOUT).mistake_bound
    assert snapshot.updates <= (mistake_bound or snapshot.updates)


@pytest.mark.parametrize(
    "flags",
    [
        "--margin 1",
        "--batch",
        "--fixed-bias --bias -1",
        "--bias 1",
        "--learner kernel",
        "--learner multiclass",
    ],
)
def test_no_mistake_bound_is_reported_where_the_theorem_does_not_apply(cli, flags):
    assert "at most" not in cli(f"check and {flags}").out
    assert "mistake_bound" not in cli(f"check and {flags} --json").out
    assert "would get there" not in cli(f"train and {flags} --epochs 1").out
