"""Datasets and settings that exercise every kind of decision surface."""

from random import Random

import pytest

from perceptron.geometry.boundary import BoundaryGeometry
from perceptron.geometry.viewport import Viewport
from perceptron.learners import LEARNERS
from tests.helpers import read_table

SURFACE_OPTIONS = [
    *({"learner": name} for name in LEARNERS),
    {"learner": "kernel", "kernel": "rbf", "gamma": "0.3"},
    {"learner": "kernel", "kernel": "rbf", "product": "on"},
    {"learner": "kernel", "degree": "3", "standardize": "on"},
    {"learner": "network", "degree": "2", "standardize": "on", "threshold": "0.3"},
    {"learner": "network", "hidden": "4,3", "activation": "relu"},
    {"learner": "network", "activation": "sigmoid", "output": "linear"},
    {"learner": "network", "hidden": "0"},
    {"learner": "logistic", "threshold": "0.8"},
    {"degree": "3"},
    {"product": "on", "tie": "positive"},
    {"tie": "mistake", "split": "0.25"},
]
parametrize_surfaces = pytest.mark.parametrize(
    "options", SURFACE_OPTIONS, ids=lambda options: "-".join(options.values())
)


def generate_dataset(feature_count, class_count=2, row_count=30, seed=0):
    """Return a dataset of overlapping Gaussian classes."""
    random = Random(seed)
    lines = [",".join([*(f"f{feature}" for feature in range(feature_count)), "kind"])]
    for row in range(row_count):
        label = row % class_count
        cells = (f"{random.gauss((label + feature) % 3 / 2, 0.6):.1f}" for feature in range(feature_count))
        lines.append(",".join([*cells, f"kind{label:02}"]))
    return read_table("\n".join(lines), multiclass=class_count > 2)


def build_geometry(run):
    """Return the boundary geometry of `run` at its current step, in the default viewport."""
    return BoundaryGeometry(run.take_snapshot(), Viewport.create_default(run.problem.dataset))
