"""One training step, calculated from any weights and, optionally, from a student's own score.

This is the only module of the grader that depends on how a learner works.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from perceptron.backpropagation import sigmoid
from perceptron.data.matrix import Matrix
from perceptron.grading.cell_values import TIE_LABEL
from perceptron.grading.table_format import Role
from perceptron.models.model import Model
from perceptron.models.prediction import Prediction
from perceptron.number_format import Number, find_max_abs
from perceptron.training.problem import TrainingProblem

Weights = tuple[Number, ...]  # every weight and bias, unit by unit


class UpdateTerm(NamedTuple):
    """The factors of one step's change to one weight."""

    weight_index: int
    rate: Number
    error: Number  # of the weight's unit
    input: Number  # 1 for a bias
    is_bias: bool
    is_fixed: bool

    @property
    def change(self) -> Number:
        return 0 if self.is_fixed else self.rate * self.error * self.input


@dataclass(frozen=True, eq=False)
class StepCalculation:
    problem: TrainingProblem
    rate: Number
    model: Model  # before the step
    prediction: Prediction
    error_override: Number | None = None

    @classmethod
    def from_weights(
        cls, problem: TrainingProblem, row: int, rate: Number, weights: Weights
    ) -> "StepCalculation":
        """Return the correct step on `row`, starting from `weights`."""
        model = problem.learner.build_model(weights, rate)
        prediction = problem.decision_rule.predict_row(model, problem.inputs, row)
        return cls(problem, rate if problem.is_exact else float(rate), model, prediction)

    def replace_scores(self, scores: Sequence[Number]) -> "StepCalculation":
        """Return the step that follows from `scores`."""
        label, is_tie = self.problem.decision_rule.classify_scores(scores)
        probability = None if self.prediction.probability is None else sigmoid(float(scores[0]))
        prediction = replace(
            self.prediction, scores=tuple(scores), label=label, is_tie=is_tie, probability=probability
        )
        return replace(self, prediction=prediction)

    def replace_mapped_inputs(self, mapped_inputs: Sequence[Number]) -> "StepCalculation":
        """Return the step whose update uses `mapped_inputs` as the output units' inputs. The score stays."""
        mapped_row = Matrix.from_rows([mapped_inputs], len(mapped_inputs))
        return replace(self, prediction=replace(self.prediction, mapped_row=mapped_row))

    @property
    def target(self) -> int:
        return self.problem.dataset.labels[self.prediction.row]

    @property
    def margin(self) -> Number:
        """y × score, with y = ±1."""
        return self.prediction.score if self.target else -self.prediction.score

    @cached_property
    def error(self) -> Number:
        learner, prediction = self.problem.learner, self.prediction
        if self.error_override is not None:
            return self.error_override
        if prediction.probability is not None:
            return self.target - prediction.probability
        if learner.is_multiclass:
            return int(prediction.label != self.target)
        return learner.compute_error_for_score(prediction.score, prediction.row, self.rate)

    @property
    def calls_for_update(self) -> bool:
        return find_max_abs(self.error) > (self.problem.learner.settings.close_enough or 0)

    @cached_property
    def terms(self) -> list[UpdateTerm]:
        """One term for each weight of each unit that this step updates."""
        if not self.calls_for_update:
            return []
        learner, terms = self.problem.learner, []
        for update in learner.iter_unit_updates(self.model, self.prediction, self.target, self.error):
            first_index = sum(learner.unit_sizes[: update.unit_index])
            bias_index = first_index + len(update.inputs)
            terms += [
                UpdateTerm(
                    index,
                    self.rate,
                    update.error,
                    value,
                    is_bias=index == bias_index,
                    is_fixed=index in self.problem.fixed_bias_indices,
                )
                for index, value in enumerate((*update.inputs, 1), first_index)
            ]
        return terms

    def get_values(self, role: Role) -> tuple[Number, ...]:
        """Return the correct values of the score columns, or of the decision column with `role`."""
        prediction = self.prediction
        if role is Role.SCORE:
            return prediction.scores
        values: dict[Role, Number] = {
            Role.PROBABILITY: prediction.probability or 0,
            Role.MARGIN: self.margin,
            Role.UPDATE_FLAG: int(self.calls_for_update),
            Role.PREDICTION: TIE_LABEL if prediction.label is None else prediction.label,
            Role.ERROR: self.error,
        }
        return (values[role],)


def is_update_step(problem: TrainingProblem, step_number: int) -> bool:
    """Return whether the weights may change at a step: always, or in batch mode at the end of an epoch."""
    return not problem.learner.settings.batch or step_number % problem.epoch_length == 0


def apply_updates(
    weights: Weights,
    calculations: Sequence[StepCalculation],
    compute_change: Callable[[UpdateTerm], Number] = lambda term: term.change,
) -> Weights:
    """Return `weights` plus `compute_change` of every term of `calculations`."""
    new_weights = list(weights)
    for calculation in calculations:
        for term in calculation.terms:
            new_weights[term.weight_index] += compute_change(term)
    return tuple(new_weights)
