"""The kernel perceptron."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.data.matrix import Matrix
from perceptron.errors import InputError
from perceptron.learners.kernel import Kernel
from tests.helpers import (
    make_run,
    tables,
    train_to_end,
)
from tests.perceptron.learners.reference import compute_dot, to_signed_examples


@given(tables(st.integers(-3, 3)), st.sampled_from([1, 2, 3, "rbf"]))
def test_mistake_counts_equal_the_reference_loop(rows, degree):
    def compute_kernel(a, b):
        difference = [p - q for p, q in zip(a[:-1], b[:-1], strict=True)]
        return (
            float(np.exp(-0.5 * compute_dot(difference, difference)))
            if degree == "rbf"
            else compute_dot(a, b) ** degree
        )

    points, counts = to_signed_examples(rows), [0] * len(rows)
    for index, (x, y) in [*enumerate(points)] * 6:
        counts[index] += (
            y * sum(a * v * compute_kernel(z, x) for a, (z, v) in zip(counts, points, strict=True)) <= 0
        )
    options = {"kernel": "rbf", "gamma": "0.5"} if degree == "rbf" else {"degree": degree}
    snapshot = train_to_end(rows, learner="kernel", tie="mistake", epochs=6, **options)
    assert list(snapshot.updates_per_row) == counts
    assert snapshot.problem.is_exact == (degree != "rbf")


@pytest.mark.parametrize("gamma", ["0.1", "1", "7"])
def test_rbf_kernel_values_and_scores_follow_gamma(gamma):
    from sklearn.metrics.pairwise import rbf_kernel

    snapshot = train_to_end("moons", {"size": "12"}, learner="kernel", kernel="rbf", gamma=gamma, epochs=2)
    problem = snapshot.problem
    expected = rbf_kernel(problem.inputs.array, gamma=float(gamma))
    assert problem.learner.training_matrix.array == pytest.approx(expected)
    new_rows = problem.inputs.select_rows([3, 5])
    score = problem.decision_rule.predict_row(snapshot.model, new_rows, 1).score
    assert score == pytest.approx(expected[5] @ snapshot.model.output_unit.weights)


def test_too_many_rows_are_rejected():
    with pytest.raises(InputError, match="2,000 rows"):
        make_run("blobs", {"size": "2001"}, learner="kernel")


@pytest.mark.parametrize("gamma", [None, 0.5])
def test_a_point_has_the_same_float_kernel_values_alone_as_in_a_large_gram_matrix(gamma):
    rows = Matrix(np.random.default_rng(0).normal(size=(300, 5)), None)
    kernel = Kernel(rows, degree=2, gamma=gamma)
    single_rows = [kernel.compute_values(rows.select_rows([index])).array[0] for index in range(len(rows))]
    np.testing.assert_array_equal(kernel.gram_matrix.array, single_rows)
