"""Adaline."""

import numpy as np
import pytest

from tests.helpers import train_to_end
from tests.perceptron.learners.reference import LI_HANG_ROWS, compute_dot, to_signed_examples


def test_batch_weights_loss_and_divergence():
    w = [0.0] * 3
    for _ in range(6):
        errors = [(y - compute_dot(w, x), x) for x, y in to_signed_examples(LI_HANG_ROWS)]
        w = [value + 0.01 * sum(error * x[j] for error, x in errors) for j, value in enumerate(w)]
    snapshot = train_to_end(LI_HANG_ROWS, learner="adaline", batch="on", rate="0.01", epochs=6)
    assert snapshot.model.values == pytest.approx(w)
    assert snapshot.current_evaluation.loss == pytest.approx(
        sum((y - compute_dot(w, x)) ** 2 for x, y in to_signed_examples(LI_HANG_ROWS))
    )
    assert snapshot.compute_learning_curve()[-1].training.loss == snapshot.current_evaluation.loss
    for batch in ("on", "off"):
        snapshot = train_to_end(LI_HANG_ROWS, learner="adaline", batch=batch, rate=1)
        assert snapshot.outcome == "diverged"
        assert np.isfinite(snapshot.model.values).all()
