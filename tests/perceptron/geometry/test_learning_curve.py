import pytest

from perceptron.geometry.learning_curve import compute_learning_curves
from perceptron.learners import LEARNERS
from tests.helpers import make_run


def test_curves_have_the_training_and_test_error_of_each_epoch():
    run, expected_training, expected_test = make_run("flipped", split="0.4", epochs=5), [], []
    for epoch in range(1, 6):
        run.seek(epoch * run.epoch_length)
        snapshot = run.take_snapshot()
        expected_training.append((epoch, 100 * snapshot.result_evaluation.error_rate))
        expected_test.append((epoch, 100 * snapshot.test_evaluation.error_rate))
    curves = compute_learning_curves([snapshot])
    assert (curves.training_series, curves.test_series) == ([expected_training], expected_test)


@pytest.mark.parametrize("learner", LEARNERS)
def test_unfinished_epoch_has_no_point(learner):
    run = make_run("xor", learner=learner, epochs=9)
    for step, expected_epochs in ((3, []), (4, [1]), (7, [1]), (8, [1, 2])):
        run.seek(step)
        (series,) = compute_learning_curves([run.take_snapshot()]).training_series
        assert [epoch for epoch, _ in series] == expected_epochs
