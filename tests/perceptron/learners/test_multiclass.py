"""The multiclass perceptron."""

from tests.helpers import get_rows, make_run
from tests.perceptron.learners.reference import add_scaled, compute_dot


def test_weights_and_confusion_matrix_equal_the_reference_loop():
    run = make_run("iris", learner="multiclass", rate=1, epochs=8, order="shuffle")
    rows, units = get_rows(run.problem.dataset), [[0] * 5] * 3
    for step in run.iter_steps():
        *x, target = rows[step.row]
        scores = [compute_dot(unit, (*x, 1)) for unit in units]
        prediction = scores.index(max(scores))
        units = [add_scaled(unit, (k == target) - (k == prediction), (*x, 1)) for k, unit in enumerate(units)]
    snapshot = run.take_snapshot()
    assert [[*unit.weights, unit.bias] for unit in snapshot.model.units] == units
    predictions = [
        max(range(3), key=lambda k, row=row: compute_dot(units[k], (*row[:-1], 1))) for row in rows
    ]
    assert snapshot.current_evaluation.confusion_matrix == [
        [predictions[50 * a : 50 * a + 50].count(b) for b in range(3)] for a in range(3)
    ]
