"""Both passes, against finite differences and scikit-learn."""

import warnings
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import perceptron
from perceptron.backpropagation import propagate_backward, update_units
from perceptron.data.matrix import Matrix
from perceptron.models.network import Architecture, NetworkModel, compute_row_losses

OUTPUTS_AND_LOSSES = [
    ("sigmoid", "log"),
    ("softmax", "log"),
    *((output, "squared") for output in ("sigmoid", "softmax", "linear", "relu")),
]


def draw_units(generator, sizes):
    return [
        generator.normal(size=inputs + 1).tolist() for inputs, count in pairwise(sizes) for _ in range(count)
    ]


@given(
    sizes=st.lists(st.integers(1, 3), min_size=2, max_size=6),
    activation=st.sampled_from(["tanh", "sigmoid", "relu"]),
    output_and_loss=st.sampled_from(OUTPUTS_AND_LOSSES),
    seed=st.integers(0, 2**32),
)
def test_the_update_is_the_negative_gradient_of_the_loss(sizes, activation, output_and_loss, seed):
    generator = np.random.default_rng(seed)
    architecture = Architecture(tuple(sizes[1:]), activation, *output_and_loss)
    units, inputs = draw_units(generator, sizes), generator.normal(size=sizes[0]).tolist()
    targets = generator.dirichlet(np.ones(sizes[-1]))

    def compute_loss(unit_index, offset, difference):
        shifted_units = [list(unit) for unit in units]
        shifted_units[unit_index][offset] += difference
        model = NetworkModel(shifted_units, architecture=architecture)
        weighted_sums = model.compute_layer_outputs(Matrix(np.array([inputs]), None))[-1].weighted_sums
        return compute_row_losses(architecture, weighted_sums[0], targets)

    layers = NetworkModel(units, architecture=architecture).propagate_row(inputs)
    assume(min(map(abs, layers.weighted_sums)) > 1e-4)  # ReLU has no derivative at 0
    propagate_backward(units, targets, layers)
    changes = [[0.0] * len(unit) for unit in units]
    update_units(changes, inputs, layers, rate=1, trains_biases=True)
    for k, unit_changes in enumerate(changes):
        gradient = [
            (compute_loss(k, j, 1e-6) - compute_loss(k, j, -1e-6)) / 2e-6 for j in range(len(unit_changes))
        ]
        assert unit_changes == pytest.approx(-np.array(gradient), rel=1e-4, abs=1e-6)


@pytest.mark.parametrize(
    ("activation", "targets", "output_count", "options"),
    [
        ("tanh", [0, 1] * 6, 1, {}),
        ("relu", [0, 1, 2] * 4, 3, {"momentum": 0.9}),
        ("sigmoid", np.arange(24).reshape(12, 2) / 10, 2, {"momentum": 0.5, "target": ["a", "b"]}),
        ("tanh", [0, 1, 2] * 4, 3, {"momentum": 0.5, "batch": True}),
    ],
)
def test_training_equals_scikit_learns_from_the_same_start(activation, targets, output_count, options):
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    generator = np.random.default_rng(0)
    rows, sizes = generator.normal(size=(12, 3)).round(2), (3, 4, 3, output_count)
    units = draw_units(generator, sizes)
    settings = {
        "learner": "network",
        "hidden": sizes[1:-1],
        "activation": activation,
        "rate": 0.02,
        **options,
    }
    settings |= {"weights": [unit[:-1] for unit in units], "bias": [unit[-1] for unit in units]}
    start, run = (perceptron.train((rows, targets), epochs=epochs, **settings) for epochs in (0, 3))

    batch_size = 12 if options.get("batch") else 1

    class Peer(MLPRegressor if "target" in options else MLPClassifier):
        def _init_coef(self, fan_in, fan_out, dtype):
            layer = np.array(start.layers[len(self.coefs_)])
            return layer[:, :-1].T.copy(), layer[:, -1].copy()

    peer = Peer(
        hidden_layer_sizes=sizes[1:-1],
        activation=activation.replace("sigmoid", "logistic"),
        solver="sgd",
        alpha=0,
        batch_size=batch_size,
        learning_rate_init=0.02 * batch_size,  # it averages a batch
        momentum=options.get("momentum", 0),
        nesterovs_momentum=False,
        shuffle=False,
        max_iter=3,
    )
    with warnings.catch_warnings(action="ignore"):  # three epochs don't converge
        peer.fit(rows, targets)
    assert run.layers != start.layers
    for layer, weights, biases in zip(run.layers, peer.coefs_, peer.intercepts_, strict=True):
        assert np.array(layer) == pytest.approx(np.column_stack([weights.T, biases]), abs=1e-10)
    assert np.array(run.predict(rows)) == pytest.approx(peer.predict(rows), abs=1e-10)
