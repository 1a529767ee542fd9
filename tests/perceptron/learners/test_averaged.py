"""The averaged perceptron."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from perceptron.data.dataset import TableOptions
from perceptron.io.tables.arrays import InMemoryTable
from perceptron.loading import RunOptions
from tests.helpers import (
    get_rows,
    make_run,
    tables,
    tie_rules,
    train_reference,
    train_to_end,
)
from tests.perceptron.learners.reference import (
    TENTH,
)


@given(tables(), tie_rules)
def test_result_is_the_mean_of_the_weights_after_each_step(rows, tie):
    weight_history = train_reference(rows, TENTH, [0] * len(rows[0]), tie, 9)[2]
    mean = tuple(Fraction(sum(column), len(weight_history)) for column in zip(*weight_history, strict=True))
    assert train_to_end(rows, learner="averaged", tie=tie, epochs=9).result_model.values == mean


def test_averaged_and_adaline_equal_scikit_learn():
    from sklearn.linear_model import SGDClassifier, SGDRegressor

    table = np.array(get_rows(make_run("flipped").problem.dataset), float)
    common_parameters = {
        "penalty": None,
        "learning_rate": "constant",
        "eta0": 0.01,
        "max_iter": 5,
        "tol": None,
        "shuffle": False,
    }
    for learner, reference in [
        ("averaged", SGDClassifier("perceptron", average=True, **common_parameters)),
        ("adaline", SGDRegressor(**common_parameters)),
    ]:
        reference.fit(table[:, :-1], 2 * table[:, -1] - 1)
        actual = train_to_end("flipped", learner=learner, rate="0.01", tie="mistake", epochs=5, float="on")
        assert actual.result_model.values == pytest.approx([*reference.coef_.ravel(), *reference.intercept_])


@pytest.mark.parametrize("feature_count", [1, 20])
def test_float_average_is_the_same_whether_stepped_or_run_in_long_segments(feature_count):
    generator = np.random.default_rng(0)
    rows, labels = generator.normal(size=(300, feature_count)), generator.integers(2, size=300)
    dataset = InMemoryTable.from_data((rows, labels)).to_dataset(TableOptions())
    options = RunOptions.parse({"learner": "averaged", "epochs": 2})
    stepped_run, finished_run = options.open_run(dataset), options.open_run(dataset)
    assert len(list(stepped_run.iter_steps())) == 600
    finished_run.finish()
    assert stepped_run.result_model.values == finished_run.result_model.values
