"""The multilayer perceptron."""

from math import exp, tanh
from random import Random

import pytest

import perceptron
from perceptron.io.export.python import generate_python_source
from perceptron.loading import RunOptions
from perceptron.training.run import JitPolicy, Run
from tests.helpers import get_rows, load_exported_function, make_run, train_to_end
from tests.perceptron.learners.reference import add_scaled, compute_dot


def test_backpropagation_equals_the_reference_loop_after_6000_steps():
    hidden, output = [[0.5, -0.4, 0.1], [0.3, 0.8, -0.2]], [0.7, -0.6, 0.05]
    snapshot = train_to_end(
        "xor",
        learner="network",
        hidden=2,
        weights="0.5,-0.4;0.3,0.8;0.7,-0.6",
        bias="0.1;-0.2;0.05",
        rate="0.01",
        epochs=1500,
    )
    for *x, target in get_rows(snapshot.problem.dataset) * 1500:
        x = [*map(float, x), 1.0]
        h = [*(tanh(compute_dot(unit, x)) for unit in hidden), 1.0]
        error = target - 1 / (1 + exp(-compute_dot(output, h)))
        hidden = [
            add_scaled(unit, 0.01 * error * output[k] * (1 - h[k] ** 2), x) for k, unit in enumerate(hidden)
        ]
        output = add_scaled(output, 0.01 * error, h)
    assert snapshot.model.values == pytest.approx([*hidden[0], *hidden[1], *output], rel=1e-9)


@pytest.mark.parametrize(
    ("name", "hidden", "min_count"),
    [("xor", None, 48), ("circle", None, 48), ("moons", None, 48), ("xor", 2, 45)],
)
def test_default_settings_fit_on_most_of_50_seeds(name, hidden, min_count):
    jit_policy = JitPolicy()  # shared, so that only the first run starts in the interpreter
    fitted_count = 0
    for seed in range(50):
        problem = (
            RunOptions.parse({"learner": "network", "hidden": hidden, "seed": seed}).open_run(name).problem
        )
        run = Run(problem, jit_policy=jit_policy, record_curve=False)
        run.finish()
        fitted_count += problem.is_fitted_by(run.result_model)
    assert fitted_count >= min_count


def test_the_documented_settings_learn_spirals():
    settings = {"learner": "network", "hidden": (16, 16), "rate": 0.03, "order": "shuffle"}
    assert [perceptron.train("spirals", seed=seed, **settings).wrong for seed in range(2)] == [0, 0]


def test_convergence_requires_correct_rows_at_the_threshold():
    snapshot = train_to_end("xor", learner="network", threshold="0.9")
    assert (snapshot.outcome, snapshot.current_evaluation.error_count) == ("converged", 0)
    assert snapshot.epoch > train_to_end("xor", learner="network").epoch


def test_network_predictions_equal_the_exported_function_near_ties():
    """Tenths cancel in decimal, so the order of summation decides the sign of many of these scores."""
    random = Random(0)
    rows = [(*random.choices([0, 0.1, 0.2, -0.3], k=19), random.randrange(2)) for _ in range(400)]
    weights = ",".join(["1"] * 19) + ";1"
    run = make_run(rows, learner="network", hidden=1, weights=weights)
    predict = load_exported_function(generate_python_source(run.problem, run.result_model))
    expected = [predict(*row[:-1]) for row in rows]
    assert run.problem.decision_rule.predict_labels(run.result_model, run.problem.inputs).tolist() == expected
