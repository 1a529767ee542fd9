from fractions import Fraction

import numpy as np
import pytest

from perceptron.analysis.loss_slice import LossSlice
from tests.helpers import make_run

XS, YS = np.array([-1.5, 0, 0.25, 2]), np.array([-0.5, 0, 1])


@pytest.mark.parametrize(
    ("data", "offsets", "options"),
    [
        ("and", (0, 1), {"rate": "0.25"}),
        ("and", (1, 0), {"rate": "0.25", "tie": "positive"}),
        ("xor", (0, 2), {"rate": "0.25", "tie": "mistake"}),
        ("blobs", (0, 1), {"learner": "adaline", "rate": "0.001"}),
        ("iris", (3, 1), {"learner": "logistic", "standardize": "on"}),
        ("iris", (0, 1), {"learner": "multiclass", "order": "shuffle", "rate": "0.25"}),
        ("xor", (0, 1), {"learner": "network", "hidden": "3,2", "loss": "squared"}),
        ("iris", (0, 1), {"learner": "network"}),
    ],
)
def test_each_grid_value_is_the_loss_of_the_model_with_those_weights(data, offsets, options):
    run = make_run(data, **options)
    run.seek(7)
    problem, model = run.problem, run.state.model
    first_index = sum(problem.learner.unit_sizes[: model.hidden_count])
    grid = LossSlice(problem, offsets, max_row_count=1000).compute_grid(model, XS, YS)
    for (line, column), loss in np.ndenumerate(grid):
        values = list(model.values)
        values[first_index + offsets[0]] = Fraction(XS[column])
        values[first_index + offsets[1]] = Fraction(YS[line])
        expected = problem.evaluator.evaluate_model(problem.learner.build_model(values)).loss
        assert loss == pytest.approx(expected)


@pytest.mark.parametrize("learner", ["perceptron", "adaline", "logistic"])
def test_a_sample_estimates_the_loss_of_the_whole_table(learner):
    problem = make_run("blobs", {"size": "4000"}, learner=learner, weights="1,-1").problem
    loss_slice = LossSlice(problem, (0, 1), max_row_count=600)
    expected = problem.evaluator.evaluate_model(problem.initial_model).loss
    assert loss_slice.row_count == 600
    assert loss_slice.compute_loss(problem.initial_model) == pytest.approx(expected, rel=0.15)
