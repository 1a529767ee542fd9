"""Preprocessing and splitting in a training problem."""

import pytest

from perceptron.training.presentation import get_arithmetic_name
from tests.helpers import get_rows, make_run, train_to_end


def test_polynomial_features_equal_scikit_learn():
    from sklearn.preprocessing import PolynomialFeatures

    problem = make_run("iris", degree=3).problem
    reference = PolynomialFeatures(3, include_bias=False).fit_transform(
        problem.dataset.matrix.float_matrix.array
    )
    assert problem.is_exact
    assert problem.inputs.float_matrix.array == pytest.approx(reference)
    assert make_run("xor", degree=2).problem.input_names == ("x1", "x2", "x1²", "x1×x2", "x2²")


def test_product_feature_solves_xor_in_exact_arithmetic():
    snapshot = train_to_end("xor", product="on")
    assert (
        snapshot.outcome,
        snapshot.current_evaluation.error_count,
        get_arithmetic_name(snapshot.problem),
    ) == (
        "converged",
        0,
        "exact",
    )


@pytest.mark.parametrize("size", ["60", "3000"])
def test_standardized_inputs_have_mean_0_and_deviation_1(size):
    table = make_run("blobs", {"size": size}, standardize="on", product="on").problem.inputs.array
    assert (table.mean(0), table.std(0)) == (pytest.approx([0] * 3, abs=1e-12), pytest.approx([1] * 3))


def test_split_preserves_order_and_every_row():
    all_rows = get_rows(make_run("moons").problem.dataset)
    problems = [make_run("moons", split="0.25", seed=seed).problem for seed in (1, 2)]
    for problem in problems:
        test_rows = get_rows(problem.test_dataset)
        assert (len(test_rows), get_rows(problem.dataset)) == (
            15,
            [row for row in all_rows if row not in test_rows],
        )
    assert get_rows(problems[0].test_dataset) != get_rows(problems[1].test_dataset)
