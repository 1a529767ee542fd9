"""Evaluation metrics."""

from tests.helpers import train_to_end


def test_confusion_matrix_equals_scikit_learn_and_follows_the_threshold():
    from sklearn.metrics import confusion_matrix

    snapshots = [
        train_to_end("imbalance", learner="logistic", epochs=50, threshold=t) for t in ("0.5", "0.05")
    ]
    for snapshot in snapshots:
        predictions = list(
            snapshot.problem.decision_rule.predict_labels(snapshot.model, snapshot.problem.inputs)
        )
        assert (
            list(snapshot.current_evaluation.binary_confusion)
            == confusion_matrix(list(snapshot.problem.dataset.labels), predictions).ravel().tolist()
        )
    assert (
        snapshots[1].current_evaluation.binary_confusion.recall
        > snapshots[0].current_evaluation.binary_confusion.recall
    )
    assert (
        snapshots[1].current_evaluation.binary_confusion.precision
        < snapshots[0].current_evaluation.binary_confusion.precision
    )
