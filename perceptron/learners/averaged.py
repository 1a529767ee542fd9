"""The averaged perceptron: it trains a perceptron, and predicts with the mean of its weights so far."""

from typing import Any, NamedTuple

import numpy as np

from perceptron.data.matrix import Array, select_integer_dtype
from perceptron.learners.descriptions import RuleDescription
from perceptron.learners.perceptron import Perceptron
from perceptron.models.model import Model


class WeightSums(NamedTuple):
    """The averaged perceptron's learner state."""

    totals: tuple[Any, ...]  # the sum of each parameter over steps 1 to `step`
    step: int
    current_model: Model  # in effect for every step after `step`

    def compute_totals(self, last_step: int) -> list[Any]:
        """Return the sum of each parameter over steps 1 to `last_step`."""
        duration = last_step - self.step
        pairs = zip(self.totals, self.current_model.values, strict=True)
        return [total + value * duration for total, value in pairs]


class Averaged(Perceptron):
    description = "Averaged: the perceptron, answering with the mean of its weights after every step."
    result_name = "average"

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        description = super().describe_rule(bipolar)
        note = "The result is the mean of the weights after each step."
        return description._replace(notes=(*description.notes, note))

    def record_updates(
        self, learner_state: WeightSums, model: Model, weight_history: Array, steps: Array
    ) -> WeightSums:
        """Add each row of `weight_history` to the totals, once for every step until the next of `steps`."""
        totals = learner_state.compute_totals(int(steps[0]) - 1)
        durations = (steps[1:] - steps[:-1])[:, None]
        if model.weight_scale is None:
            terms = np.empty_like(weight_history, order="C")
            terms[0] = totals
            np.multiply(weight_history[:-1], durations.astype(float), out=terms[1:])
            # NumPy adds whole rows in order, so the rounding doesn't depend on where the segments end.
            totals = terms.sum(axis=0).tolist()
        else:
            dtype = select_integer_dtype((1 + int(abs(weight_history).max())) * (1 + int(durations.sum())))
            increments = (weight_history[:-1].astype(dtype) * durations.astype(dtype)).sum(axis=0)
            totals = [
                total + model.to_value(increment) for total, increment in zip(totals, increments, strict=True)
            ]
        return WeightSums(tuple(totals), int(steps[-1]) - 1, model)

    def record_initial_model(self, learner_state: WeightSums | None, model: Model, step: int) -> WeightSums:
        totals = learner_state.compute_totals(step) if learner_state else [0] * len(model.values)
        return WeightSums(tuple(totals), step, model)

    def get_result_model(self, learner_state: WeightSums, model: Model, step: int) -> Model:
        if not step:
            return model
        return self.build_model([total / step for total in learner_state.compute_totals(step)])
