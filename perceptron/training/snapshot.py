"""Immutable views of a run and of its steps, which are all that the screen and the reports read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import prod
from typing import Literal, NamedTuple

from perceptron.data.matrix import Array
from perceptron.learners.descriptions import UnitUpdate
from perceptron.models.metrics import Evaluation, Evaluator, Metrics
from perceptron.models.model import Model, ScaledWeights
from perceptron.models.prediction import Prediction
from perceptron.number_format import Number
from perceptron.training.cycle_detection import Cycle
from perceptron.training.history import EpochEnd, ManualChange
from perceptron.training.problem import TrainingProblem

Outcome = Literal["converged", "cycle", "limit", "diverged"]


class WeightUpdate(NamedTuple):
    """A step's change to one parameter. In batch mode, `new` differs from `old` only at an epoch's end."""

    index: int  # type: ignore[assignment]  # in `Model.values`
    name: str
    old: Number
    error: Number
    input: Number | None  # None for a bias
    new: Number


@dataclass
class Step:
    """The record of training on one row."""

    problem: TrainingProblem = field(compare=False, repr=False)
    number: int  # counted from 1
    epoch: int  # counted from 1
    row: int  # the row's index
    target: int
    error: Number  # as the step function returned it
    rate: Number
    updated: bool  # in batch mode, the weights change only at the epoch's last row
    before: Model
    after: Model
    # Before the step, on the scale of `before`: in batch mode the sum of the epoch's earlier corrections,
    # plus momentum × the previous change. Empty with neither setting.
    pending_deltas: ScaledWeights = ()

    @cached_property
    def prediction(self) -> Prediction:
        """The prediction for the row, from the weights before the step."""
        return self.problem.decision_rule.predict_row(self.before, self.problem.inputs, self.row)

    @property
    def is_mistake(self) -> bool:
        return self.prediction.label != self.target

    @property
    def margin(self) -> Number:
        """y × score, with y = ±1."""
        return self.prediction.score if self.target else -self.prediction.score

    @property
    def is_listed(self) -> bool:
        """Whether step tables include this step. In batch mode, weights may change at a correct row."""
        return self.updated or self.after is not self.before or not self.problem.settings.mistakes_only

    @cached_property
    def unit_updates(self) -> list[UnitUpdate]:
        """The update of each unit that this step changes, the output unit first."""
        if not self.updated:
            return []
        return list(
            self.problem.learner.iter_unit_updates(self.before, self.prediction, self.target, self.error)
        )

    def get_update_factors(self, update: WeightUpdate) -> tuple[Number, ...]:
        """Return the factors of the change in `update`, in the order of the learner's formula."""
        if self.problem.learner.updates_by_error_only:
            return (update.error,)
        if update.input is None:
            return (self.rate, update.error)
        return (self.rate, update.error, update.input)

    def compute_delta(self, update: WeightUpdate) -> Number:
        """Return the amount that this step adds to the parameter of `update`."""
        return prod(self.get_update_factors(update))

    def iter_weight_updates(self, unit_update: UnitUpdate) -> Iterator[WeightUpdate]:
        """Yield the change that `unit_update` makes to each weight with a nonzero input, and a free bias."""
        problem, unit_index = self.problem, unit_update.unit_index
        first_index = sum(problem.learner.unit_sizes[:unit_index])
        old_weights = self.before.scaled_weights[unit_index]
        new_weights = self.after.scaled_weights[unit_index]
        for offset, input_value in enumerate((*unit_update.inputs, None)):
            index = first_index + offset
            if input_value or (input_value is None and index not in problem.fixed_bias_indices):
                yield WeightUpdate(
                    index=index,
                    name=problem.parameter_names[index],
                    old=self.before.to_value(old_weights[offset]),
                    error=unit_update.error,
                    input=input_value,
                    new=self.after.to_value(new_weights[offset]),
                )


@dataclass(frozen=True)
class EpochCounts:
    """A read-only view of a count per epoch, which avoids copying the run's history."""

    recorded_counts: Sequence[int]  # may be longer than `finished_epochs`, or capped below it
    finished_epochs: int
    in_progress: tuple[int, ...] = ()  # the count of the unfinished epoch, if there is one

    def __len__(self) -> int:
        if self.finished_epochs > len(self.recorded_counts):
            return len(self.recorded_counts)
        return self.finished_epochs + len(self.in_progress)

    def __getitem__(self, index: int) -> int:
        if index < self.finished_epochs:
            return self.recorded_counts[index]
        return self.in_progress[index - self.finished_epochs]

    def __iter__(self) -> Iterator[int]:
        yield from islice(self.recorded_counts, self.finished_epochs)
        yield from self.in_progress[: len(self) - self.finished_epochs]


class CurvePoint(NamedTuple):
    """The result model's metrics at the end of an epoch."""

    epoch: int
    training: Metrics
    test: Metrics | None


@dataclass(frozen=True, eq=False)
class RunSnapshot:
    """A run at one step. Evaluations are computed on demand, and cached by the problem's evaluators."""

    problem: TrainingProblem
    step: int
    epoch_length: int
    rate: Fraction
    updates: int
    model: Model  # the weights being trained
    result_model: Model  # the same as `model`, unless the learner has a `result_name`
    last_step: Step | None
    has_manual_weights: bool  # the weights were set manually after the last step
    manual_changes: Mapping[int, ManualChange]  # of the whole run, by the step after which each applies
    updates_per_epoch: EpochCounts
    updates_per_row: Array  # α; empty for a dataset of over 10,000 rows
    epoch_ends: tuple[EpochEnd, ...]  # at most 66, evenly spaced
    outcome: Outcome | None
    cycle: Cycle | None  # set from its end epoch on, whether or not the run stops there

    @property
    def epoch(self) -> int:
        """The epoch of the last step, counted from 1; 0 before any step."""
        return -(-self.step // max(1, self.epoch_length))

    @property
    def step_in_epoch(self) -> int:
        """The number of steps taken in `epoch`."""
        return (self.step - 1) % self.epoch_length + 1 if self.step else 0

    @property
    def epoch_updates(self) -> int:
        """The number of updates in `epoch`."""
        if self.updates_per_epoch.in_progress:
            return self.updates_per_epoch.in_progress[0]
        return self.epoch_ends[-1].updates if self.step else 0

    @property
    def current_evaluation(self) -> Evaluation:
        """The evaluation of `model` on the training rows."""
        return self.problem.evaluator.evaluate_model(self.model)

    @property
    def result_evaluation(self) -> Evaluation:
        """The evaluation of `result_model` on the training rows."""
        return self.problem.evaluator.evaluate_model(self.result_model)

    @property
    def test_evaluation(self) -> Evaluation | None:
        """The evaluation of `result_model` on the test rows, if there are any."""
        evaluator = self.problem.test_evaluator
        return evaluator.evaluate_model(self.result_model) if evaluator else None

    def is_misclassified(self, row_index: int) -> bool:
        """Return whether `model` misclassifies training row `row_index`."""
        problem = self.problem
        prediction = problem.decision_rule.predict_row(self.model, problem.inputs, row_index)
        return prediction.label != problem.dataset.labels[row_index]

    def compute_learning_curve(self, wait: bool = True) -> list[CurvePoint]:
        """Return the metrics at each of `epoch_ends`. Unless `wait`, omit those that are slow to compute."""
        training, test = self.problem.evaluator, self.problem.test_evaluator
        return [
            CurvePoint(
                epoch=end.epoch,
                training=training.compute_metrics(end.result_model),
                test=test.compute_metrics(end.result_model) if test else None,
            )
            for end in self.epoch_ends
            if wait or self._has_metrics_ready(end.result_model)
        ]

    @property
    def has_evaluations(self) -> bool:
        """Whether the current, result and test evaluations are all cached or cheap."""
        return all(evaluator.is_evaluation_ready(model) for evaluator, model in self._list_evaluation_jobs())

    @property
    def is_fully_evaluated(self) -> bool:
        """Whether the three evaluations and the whole learning curve are cached or cheap."""
        return self.has_evaluations and all(
            self._has_metrics_ready(end.result_model) for end in self.epoch_ends
        )

    def evaluate_pending(self) -> None:
        """Cache the three evaluations, or the learning curve if they were ready already."""
        if self.has_evaluations:
            self.compute_learning_curve()
        for evaluator, model in self._list_evaluation_jobs():
            _ = evaluator.evaluate_model(model).confusion_matrix

    def _has_metrics_ready(self, model: Model) -> bool:
        """Return whether the training and test metrics of `model` are cached or cheap."""
        test = self.problem.test_evaluator
        return self.problem.evaluator.has_metrics_ready(model) and (not test or test.has_metrics_ready(model))

    def _list_evaluation_jobs(self) -> list[tuple[Evaluator, Model]]:
        """Return the evaluator and the model of the current, result and test evaluations."""
        jobs = [(self.problem.evaluator, self.model), (self.problem.evaluator, self.result_model)]
        if self.problem.test_evaluator:
            jobs.append((self.problem.test_evaluator, self.result_model))
        return jobs
