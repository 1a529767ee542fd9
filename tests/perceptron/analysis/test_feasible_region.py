from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.analysis.feasible_region import WeightSlice
from perceptron.analysis.separability.constraint_generation import decide_separability
from tests.helpers import get_rows, make_run, tie_rules, train_to_end

cells = st.integers(-3, 3)
bias_options = st.sampled_from(
    [{}, {"no_bias": "on"}, *({"fixed_bias": "on", "bias": b} for b in ("-1", "0", "0.5"))]
)


def compute_vertices(snapshot, weight_indices=(0, 1)):
    return WeightSlice(snapshot.problem, snapshot.model, weight_indices).compute_region().vertices


def compute_centroid(vertices):
    return [sum(axis) / len(vertices) for axis in zip(*vertices, strict=True)]


def test_region_of_and_is_a_triangle_and_that_of_xor_is_empty():
    fifth = Fraction(1, 5)
    assert set(compute_vertices(train_to_end("and"))) == {(0, fifth), (fifth, 0), (fifth, fifth)}
    assert not any(
        compute_vertices(make_run("xor", bias=bias).take_snapshot()) for bias in ("-0.3", "0", "0.3")
    )


@given(
    st.lists(st.tuples(cells, st.integers(0, 1)), min_size=1, max_size=5),
    st.sampled_from([1, 9]),
    tie_rules,
    bias_options,
    st.sampled_from([{}, {"standardize": "on"}, {"learner": "logistic", "threshold": "0.8"}]),
)
def test_region_of_one_feature_is_nonempty_iff_separable(rows, copies, tie, bias, other_options):
    snapshot = make_run(rows * copies, tie=tie, **bias, **other_options).take_snapshot()
    assert (
        bool(compute_vertices(snapshot))
        == decide_separability(snapshot.problem, 20, maximize_margins=False).separable
    )


@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=30),
    st.tuples(cells, cells, cells),
    st.sampled_from(["-1", "0", "0.3"]),
    tie_rules,
    st.sampled_from(["off", "on"]),
)
def test_region_of_two_features_is_nonempty_iff_separable_with_a_fixed_bias(
    points, hyperplane, bias, tie, standardize
):
    rows = [(x, y, int(hyperplane[0] * x + hyperplane[1] * y + hyperplane[2] > 0)) for x, y in points]
    snapshot = make_run(rows, tie=tie, bias=bias, fixed_bias="on", standardize=standardize).take_snapshot()
    vertices = compute_vertices(snapshot)
    assert bool(vertices) == decide_separability(snapshot.problem, 20, maximize_margins=False).separable
    if vertices and standardize == "off":
        assert snapshot.problem.is_fitted_by(
            snapshot.problem.learner.build_model([*compute_centroid(vertices), Fraction(bias)])
        )


@pytest.mark.parametrize("bias", ["0", "-0.1", "2"])
@pytest.mark.parametrize("name", ["imbalance", "flipped"])
def test_many_inseparable_rows_have_no_region(name, bias):
    snapshot = make_run(name, bias=bias).take_snapshot()
    assert decide_separability(snapshot.problem, 20).separable is False
    assert compute_vertices(snapshot) == []


def test_centroid_of_the_region_classifies_every_row_correctly():
    snapshot = train_to_end("margin", {"size": "300"})
    centroid = compute_centroid(compute_vertices(snapshot))
    for x, y, label in get_rows(snapshot.problem.dataset):
        assert (centroid[0] * x + centroid[1] * y + snapshot.model.output_unit.bias > 0) == label
