from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.analysis.separability import constraint_generation, highs, max_margin
from perceptron.analysis.separability.constraint_generation import decide_separability
from perceptron.datasets.truth_tables import GATES
from tests.helpers import get_rows, make_run, read_table, tables, tie_rules, train_to_end
from tui.formatting.outcome import describe_separability

TIMEOUT = 20


def decide_and_verify(data, generator_options=None, **options):
    """Return the separability result for `data`, after checking its evidence with plain fractions."""
    problem = make_run(data, generator_options, **options).problem
    result, rows = decide_separability(problem, TIMEOUT), get_rows(problem.dataset)
    tie_label = {"negative": 0, "positive": 1}.get(problem.settings.tie)
    bias_input = 0 if problem.settings.no_bias else 1
    if result.separable:
        assert bias_input or result.hyperplane[-1] == 0
        for *inputs, label in rows:
            score = sum(w * x for w, x in zip(result.hyperplane, [*inputs, 1], strict=True))
            assert (score > 0) == label if score else label == tie_label
    else:
        assert result.separable is False
        assert_rows_cancel([(rows[row], multiplier) for row, multiplier in result.conflict], bias_input)
        assert all(multiplier > 0 for _, multiplier in result.conflict)
        assert any(rows[row][-1] != tie_label for row, _ in result.conflict)
        assert len(result.conflict) <= len(rows[0]) + 1
    return result


def assert_rows_cancel(weighted_rows, bias_input):
    """Assert that the (row, multiplier) pairs `weighted_rows` give the same sum for both classes."""
    signed_rows = [
        [multiplier * (2 * label - 1) * x for x in (*inputs, bias_input)]
        for (*inputs, label), multiplier in weighted_rows
    ]
    assert not any(map(sum, zip(*signed_rows, strict=True)))


def is_separable(data, **options):
    return decide_separability(make_run(data, **options).problem, TIMEOUT).separable


@pytest.mark.parametrize(("input_count", "expected_count"), [(2, 14), (3, 104)])
def test_known_counts_of_separable_boolean_functions(input_count, expected_count):
    points = list(product((0, 1), repeat=input_count))
    truth_tables = (
        [(*point, label) for point, label in zip(points, labels, strict=True)]
        for labels in product((0, 1), repeat=len(points))
    )
    assert sum(decide_and_verify(rows).separable for rows in truth_tables) == expected_count


@pytest.mark.parametrize("kind", ["decimals", "long decimals", "one-hot"])
@pytest.mark.parametrize("options", [{}, {"no_bias": "on", "tie": "mistake"}])
def test_large_conflict_is_proved_without_the_exact_simplex(monkeypatch, kind, options):
    monkeypatch.setattr(constraint_generation, "solve_feasibility", None)
    rng = Random(kind)

    def generate_inputs():
        if kind == "one-hot":  # pairs of columns that sum to the bias input, and a column of zeros
            bits = [rng.randrange(2) for _ in range(40)]
            return [*bits, 1 - bits[0], 1 - bits[1], 0]
        number_format = ".3f" if kind == "decimals" else ".12g"
        return [format(rng.gauss(0, 1), number_format) for _ in range(40)]

    rows = [(*generate_inputs(), rng.randrange(2)) for _ in range(200)]
    assert len(decide_and_verify(rows, **options).conflict) > 20


def test_sixteen_gates_are_distinct_and_all_but_two_converge():
    assert len({outputs for outputs, _ in GATES.values()}) == 16
    assert {name for name in GATES if train_to_end(name).outcome != "converged"} == {"xor", "xnor"}


@given(tables(st.integers(-2, 2), 10), tie_rules, st.sampled_from(["off", "on"]))
def test_every_result_has_valid_evidence_and_agrees_with_training(rows, tie, no_bias):
    result = decide_and_verify(rows, tie=tie, no_bias=no_bias)
    snapshot = train_to_end(rows, tie=tie, no_bias=no_bias)
    assert result.separable or snapshot.outcome != "converged"
    if result.mistake_bound is not None:
        assert snapshot.updates <= result.mistake_bound


@given(
    tables(st.builds(Fraction, st.integers(-20, 20), st.sampled_from([1, 10, 100])), 10),
    tie_rules,
    st.sampled_from(["off", "on"]),
)
def test_incorrect_float_solvers_change_no_result(rows, tie, no_bias):
    expected = decide_and_verify(rows, tie=tie, no_bias=no_bias).separable
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(highs, "solve_approximately", lambda matrix, *_, **__: (np.ones(matrix.shape[1]), [0]))
        patch.setattr(max_margin, "_find_max_margin_direction", lambda _, dimension, __: -np.ones(dimension))
        assert decide_and_verify(rows, tie=tie, no_bias=no_bias).separable == expected


@pytest.mark.parametrize(
    ("height", "expected"), [("0.50000000001", True), ("0.5", False), ("0.49999999999", False)]
)
def test_margin_below_the_solver_tolerance(height, expected):
    assert decide_and_verify([(0, 0, 0), (1, 1, 0), ("0.5", height, 1), (0, 1, 1)]).separable is expected


def test_values_of_very_different_magnitudes():
    assert decide_and_verify([("1e-90", "1e90", 1), ("2e-90", "1e90", 0), (0, 0, 1)]).separable


@pytest.mark.parametrize(("tie", "expected"), [("negative", True), ("positive", False), ("mistake", False)])
def test_tie_rule_matters_without_a_bias(tie, expected):
    assert decide_and_verify([(0, 0, 0), (1, 0, 1)], no_bias="on", tie=tie).separable is expected


def test_and_has_the_textbook_margin_and_bound():
    result = decide_and_verify("and")
    assert (result.hyperplane, result.mistake_bound) == ((2, 2, -3), 51)
    assert result.margin == pytest.approx(17**-0.5)


@pytest.mark.parametrize(("name", "expected"), [("margin", True), ("flipped", False)])
def test_many_rows(name, expected):
    assert decide_and_verify(name, {"size": "5000"}).separable is expected


def test_point_in_both_classes_gives_a_conflict_of_two_rows():
    assert len(decide_and_verify("contradictions").conflict) == 2


def test_bracket_datasets_and_the_product_feature():
    assert decide_and_verify("brackets").separable
    assert not decide_and_verify("brackets-hard").separable
    assert is_separable("xor", product="on")


def test_rounding_in_standardization_does_not_separate_collinear_rows():
    assert is_separable([("0.1", "0.3", 0), ("0.2", "0.6", 1), ("0.7", "2.1", 0)], standardize="on") is False


def test_proof_uses_the_digits_in_the_file():
    assert is_separable(read_table("x,y\n9007199254740992,0\n9007199254740993,1\n"))
    collinear = read_table("a,b,y\n0,0,0\n0.10000000000000001,0.30000000000000003,1\n1,3,0\n")
    assert is_separable(collinear) is False
    assert is_separable([("0.1", 1), ("0.2", 0), ("0.3", 0)], standardize="on", no_bias="on")


@given(tables(st.integers(-2, 2)), tie_rules, st.sampled_from(["-1", "0.3"]))
def test_fixed_bias_is_a_constraint(rows, tie, bias):
    snapshot = train_to_end(rows, tie=tie, fixed_bias="on", bias=bias, epochs=50)
    problem = snapshot.problem
    result = decide_separability(problem, TIMEOUT)
    if result.separable:
        assert result.hyperplane[-1] == Fraction(bias)
        assert problem.is_fitted_by(problem.learner.build_model(result.hyperplane))
        return
    assert snapshot.outcome != "converged"
    assert result.conflict
    origin_row = (*[0] * (len(rows[0]) - 1), int(Fraction(bias) > 0))
    weighted_rows = [(rows[row], multiplier) for row, multiplier in result.conflict]
    assert_rows_cancel([(origin_row, result.origin_multiplier), *weighted_rows], bias_input=1)


def test_conflict_rows_of_a_split_are_numbered_as_in_the_full_table(cli):
    problem = make_run("flipped", split="0.3").problem
    row_list = cli("check flipped --split 0.3").out.split("those are rows ")[1].split(".")[0]
    all_rows, training_rows = get_rows(problem.source_dataset), get_rows(problem.dataset)
    reported_rows = [all_rows[int(number) - 1] for number in row_list.replace(" and", ",").split(",")]
    assert reported_rows == [training_rows[row] for row, _ in decide_separability(problem, TIMEOUT).conflict]


def test_rows_outside_an_explicit_order_do_not_rule_out_convergence():
    snapshot = train_to_end("xor", order="1,2,3", epochs=1)
    description = describe_separability(decide_separability(snapshot.problem, TIMEOUT), snapshot)
    assert "no number of epochs" not in description
    assert train_to_end("xor", order="1,2,3").outcome == "converged"


def test_timeout_and_cancellation_give_an_undecided_result():
    problem = make_run("and").problem
    assert decide_separability(problem, timeout=-1).separable is None
    assert decide_separability(problem, TIMEOUT, is_cancelled=lambda: True).separable is None
