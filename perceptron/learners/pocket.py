"""Gallant's pocket algorithm: a perceptron that keeps the weights with the fewest errors so far."""

from typing import ClassVar, NamedTuple

import numpy as np

from perceptron.data.matrix import Array
from perceptron.learners.descriptions import RuleDescription
from perceptron.learners.perceptron import Perceptron
from perceptron.models.model import Model


class BestModel(NamedTuple):
    """The pocket's learner state: the first model to reach the lowest training error count."""

    model: Model
    error_count: int


class Pocket(Perceptron):
    description = "Pocket: the perceptron, keeping the best weights that it has passed through."
    result_name = "pocket"
    evaluates_each_update = True
    fallback_settings: ClassVar = {}

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        description = super().describe_rule(bipolar)
        note = "The pocket keeps the first weights to misclassify the fewest rows, but never an all-0 start."
        return description._replace(notes=(*description.notes, note))

    def record_updates(
        self, learner_state: BestModel | None, model: Model, weight_history: Array, steps: Array
    ) -> BestModel:
        """Return the first best row of `weight_history` as a model, unless `learner_state` is as good."""
        examples = self.examples
        error_counts = self.decision_rule.count_errors(weight_history, examples.inputs, examples.targets)
        best_index = error_counts.argmin()
        if learner_state and learner_state.error_count <= error_counts[best_index]:
            return learner_state
        best_weights = tuple(weight_history[best_index].tolist())
        return BestModel(model.replace_scaled_weights((best_weights,)), int(error_counts[best_index]))

    def record_initial_model(
        self, learner_state: BestModel | None, model: Model, step: int
    ) -> BestModel | None:
        if learner_state is None and not any(model.scaled_weights[0]):
            return None  # all-zero weights define no boundary, so they are not a candidate
        return self.record_updates(learner_state, model, model.scaled_output_weights, np.array([step]))

    def get_result_model(self, learner_state: BestModel | None, model: Model, step: int) -> Model:
        return learner_state.model if learner_state else model

    def get_known_error_count(self, learner_state: BestModel | None, converged: bool) -> int | None:
        return learner_state.error_count if learner_state else None
