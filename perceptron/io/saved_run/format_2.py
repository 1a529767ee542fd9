"""What differs for a network saved in format 1 or 2, so that it replays to the same numbers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from perceptron.learners.mlp import Network
from perceptron.learners.mlp_initialization import iter_initial_units
from perceptron.number_format import to_fraction
from perceptron.settings.initial_weights import InitialWeights
from perceptron.settings.schema import Settings
from perceptron.training.problem import TrainingProblem


def migrate_settings(stored_settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return `stored_settings` without `fixed-bias` if they are a network's, which ignored it."""
    is_network = str(stored_settings.get("learner")).lower() == "network"
    return {**stored_settings, "fixed-bias": False} if is_network else dict(stored_settings)


def restore_network_start(problem: TrainingProblem) -> Settings:
    """Return the settings of `problem`, with explicit starting weights if its network would draw others.

    These formats kept the first draw even if it already classified every row, and had no stripe.
    """
    learner, settings = problem.learner, problem.settings
    if not isinstance(learner, Network) or settings.weights or settings.start == "random":
        return settings
    units = next(
        iter_initial_units(
            problem.inputs, learner.architecture.layer_sizes, settings.seed, allow_stripe=False
        )
    )
    if [tuple(unit[:-1]) for unit in units] == [unit.weights for unit in problem.initial_model.units]:
        return settings
    weights = InitialWeights.from_groups(map(to_fraction, unit[:-1]) for unit in units)
    biases = None if settings.no_bias else tuple(to_fraction(unit[-1]) for unit in units)
    return replace(settings, weights=weights, bias=settings.bias or biases)
