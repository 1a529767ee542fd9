"""The pocket algorithm."""

from fractions import Fraction
from random import Random

import pytest

from tests.helpers import (
    make_run,
    train_to_end,
)


def test_result_is_the_first_best_model_of_the_perceptron_run():
    perceptron_run = make_run("flipped", epochs=10)
    visited_models = [step.after for step in perceptron_run.iter_steps() if step.updated]
    best = min(
        visited_models, key=lambda model: perceptron_run.problem.evaluator.evaluate_model(model).error_count
    )
    snapshot = train_to_end("flipped", epochs=10, learner="pocket")
    assert (snapshot.result_model.values, snapshot.model.values) == (best.values, visited_models[-1].values)
    assert snapshot.result_evaluation.error_count < snapshot.current_evaluation.error_count


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"float": "on", "order": "shuffle"},
        {"no_bias": "on", "tie": "mistake"},
        {"tie": "positive", "start": "random", "product": "on"},
        {"weights": "1e-40,1e9,3"},
    ],
)
@pytest.mark.parametrize("unit", ["1", "0.1", "0.123456789012", "1e-90"])
def test_result_is_the_first_best_model_when_ties_are_common(monkeypatch, options, unit):
    """Few distinct cells, so that ties and equal counts are common."""
    monkeypatch.setattr("perceptron.data.matrix.BLOCK_CELL_COUNT", 60)
    monkeypatch.setattr("perceptron.training.acceleration.candidate_filter.MIN_PARTITION_ROWS", 20)
    monkeypatch.setattr("perceptron.training.trainer.MAX_LOGGED_WEIGHTS", 600)
    random = Random(unit)
    points = [[random.randint(-4, 4) for _ in range(3)] for _ in range(70)]
    rows = [(*(x * Fraction(unit) for x in p), int((sum(p) > 0) ^ (random.random() < 0.2))) for p in points]
    perceptron_run = make_run(rows, epochs=25, **options)
    start = perceptron_run.take_snapshot().model
    visited_models = [start] if any(start.values) else []
    visited_models += [s.after for s in perceptron_run.iter_steps() if s.after is not s.before]
    best = min(
        visited_models, key=lambda model: perceptron_run.problem.evaluator.evaluate_model(model).error_count
    )
    snapshot = train_to_end(rows, epochs=25, learner="pocket", **options)
    assert (snapshot.result_model.values, snapshot.model.values) == (best.values, visited_models[-1].values)
