"""The built-in datasets."""

import numpy as np
import pytest

from perceptron.datasets import BUILTIN_DATASETS
from tests.helpers import get_rows, load_dataset, train_to_end


def test_walk10_follows_its_true_weights_and_their_signs_are_learned():
    snapshot = train_to_end("walk10")
    true_weights = snapshot.problem.dataset.true_weights
    for *inputs, label in get_rows(snapshot.problem.dataset):
        assert label == (sum(w * x for w, x in zip(true_weights, [*inputs, 1], strict=True)) > 0)
    assert [w > 0 for w in snapshot.model.output_unit.weights] == [w > 0 for w in true_weights[:-1]]


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, definition in BUILTIN_DATASETS.items()
        if definition.generator_defaults and name not in ("line", "letters")
    ],
)
def test_generators_follow_size_balance_and_seed(name):
    shape = {"size": "200", "noise": "0", "balance": "0.25"}
    first, repeated, other = (load_dataset(name, **shape, seed=seed) for seed in "112")
    assert (len(first), sum(first.labels)) == (200, 50)
    assert get_rows(first) == get_rows(repeated) != get_rows(other)


def test_iris_is_the_published_table():
    from sklearn.datasets import load_iris

    iris, table = load_iris(), np.array(get_rows(load_dataset("iris")), float)
    assert (table[:, :4] == iris.data).all()
    assert (table[:, 4] == iris.target).all()


def test_the_digits_are_the_published_ones_and_the_letters_are_learned():
    from sklearn.datasets import load_digits

    digits, actual = load_digits(), load_dataset("digits")
    assert (actual.matrix.array == digits.data).all()
    assert list(actual.labels) == list(digits.target)
    assert train_to_end("letters", learner="multiclass").outcome == "converged"
