"""The evaluation of a model on a set of examples: error count, loss and confusion matrix."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import NamedTuple

import numpy as np

from perceptron.data.matrix import Array, Matrix
from perceptron.models.model import Model
from perceptron.models.prediction import DecisionRule

MAX_INLINE_MULTIPLICATIONS = 6_000_000  # a few milliseconds, so short enough for the event loop
TYPICAL_CURVE_POINTS = 30
EVALUATION_CACHE_SIZE = 12
METRICS_CACHE_SIZE = 600


class Examples(NamedTuple):
    """Preprocessed inputs, with the class index of each row, or with numeric targets."""

    inputs: Matrix
    labels: bytes  # all 0 if the targets are numeric
    class_names: tuple[str, ...] = ("0", "1")
    target_names: tuple[str, ...] = ()  # of the numeric targets, if there are any
    target_values: Array | None = None  # their values, with a column for each

    @property
    def targets(self) -> Array:
        """`labels` as an array."""
        return np.frombuffer(self.labels, np.uint8)


class Loss(NamedTuple):
    """A loss function, with the name and description that are shown for it."""

    name: str
    description: str
    # Takes (scores, targets); with several output units, `scores` has a row for each. None counts errors.
    function: Callable[[Array, Array], float] | None = None
    is_mean: bool = False  # over the rows; otherwise it is their sum


class BinaryConfusionMatrix(NamedTuple):
    """The counts for two classes. The field names are keys of the JSON report."""

    true_negative: int
    false_positive: int
    false_negative: int
    true_positive: int

    @property
    def precision(self) -> float | None:
        predicted_positives = self.true_positive + self.false_positive
        return self.true_positive / predicted_positives if predicted_positives else None

    @property
    def recall(self) -> float | None:
        actual_positives = self.true_positive + self.false_negative
        return self.true_positive / actual_positives if actual_positives else None


class Metrics(NamedTuple):
    """The scalar results of an evaluation."""

    error_count: int
    error_rate: float
    loss: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A model's result on every row of a set of examples."""

    targets: Array
    predictions: Array
    is_misclassified: Array  # under the tie rule "mistake", a tie is an error whatever its prediction
    class_count: int
    error_count: int
    loss: float

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def error_rate(self) -> float:
        return self.error_count / max(1, len(self))

    @cached_property
    def confusion_matrix(self) -> list[list[int]]:
        """Row counts, indexed by target and then by prediction."""
        cell_indices = self.targets.astype(np.intp) * self.class_count + self.predictions
        counts = np.bincount(cell_indices, minlength=self.class_count**2)
        return list(counts.reshape(self.class_count, -1).tolist())

    @property
    def binary_confusion(self) -> BinaryConfusionMatrix:
        """The confusion matrix of classes 0 and 1."""
        return BinaryConfusionMatrix(*self.confusion_matrix[0][:2], *self.confusion_matrix[1][:2])

    @property
    def matching_tie_count(self) -> int:
        """The number of ties that count as errors although their prediction equals their target."""
        matching_count = sum(row[index] for index, row in enumerate(self.confusion_matrix))
        return self.error_count - (len(self) - matching_count)


def evaluate_model(model: Model, examples: Examples, decision_rule: DecisionRule, loss: Loss) -> Evaluation:
    """Classify `examples` with `model` and `decision_rule`, and return the errors and the `loss`."""
    predictions, is_undecided, scores = decision_rule.classify_rows(model, examples.inputs)
    targets = examples.targets
    is_misclassified = (predictions != targets) | is_undecided
    error_count = int(np.count_nonzero(is_misclassified))
    loss_value: float = error_count
    if loss.function and len(targets):
        loss_targets = targets if examples.target_values is None else examples.target_values
        with np.errstate(over="ignore"):
            loss_value = loss.function(scores[0] if len(scores) == 1 else scores, loss_targets)
    return Evaluation(
        targets=targets,
        predictions=predictions,
        is_misclassified=is_misclassified,
        class_count=len(examples.class_names),
        error_count=error_count,
        loss=loss_value,
    )


class Evaluator:
    """Evaluates models on one set of examples, with thread-safe caches: most steps change no weight."""

    def __init__(self, examples: Examples, decision_rule: DecisionRule, loss: Loss, row_cost: int) -> None:
        """`row_cost` is the approximate number of multiplications needed to score one of `examples`."""
        self.examples = examples
        self._decision_rule = decision_rule
        self._loss = loss
        self._multiplication_count = len(examples.labels) * row_cost
        self._evaluation_cache: dict[Model, Evaluation] = {}
        self._metrics_cache: dict[Model, Metrics] = {}
        self._lock = Lock()

    def is_evaluation_ready(self, model: Model) -> bool:
        """Return whether `evaluate_model(model)` is cached, or cheap enough for the event loop."""
        return self._multiplication_count <= MAX_INLINE_MULTIPLICATIONS or model in self._evaluation_cache

    def has_metrics_ready(self, model: Model) -> bool:
        """Return whether `compute_metrics(model)` is cached, or cheap enough to repeat for a whole curve."""
        is_cheap = self._multiplication_count <= MAX_INLINE_MULTIPLICATIONS // TYPICAL_CURVE_POINTS
        return is_cheap or model in self._metrics_cache

    def evaluate_model(self, model: Model) -> Evaluation:
        """Return the evaluation of `model`, and store it as the most recently used cache entry."""
        evaluation = self._get_or_compute_evaluation(model)
        with self._lock:
            self._evaluation_cache[model] = self._evaluation_cache.pop(model, evaluation)
            if len(self._evaluation_cache) > EVALUATION_CACHE_SIZE:
                del self._evaluation_cache[next(iter(self._evaluation_cache))]
        return evaluation

    def compute_metrics(self, model: Model) -> Metrics:
        """Return the metrics of `model`, caching them without the per-row results."""
        metrics = self._metrics_cache.get(model)
        if metrics is None:
            evaluation = self._get_or_compute_evaluation(model)
            metrics = Metrics(evaluation.error_count, evaluation.error_rate, evaluation.loss)
            with self._lock:
                self._metrics_cache[model] = metrics
                if len(self._metrics_cache) > METRICS_CACHE_SIZE:
                    del self._metrics_cache[next(iter(self._metrics_cache))]
        return metrics

    def _get_or_compute_evaluation(self, model: Model) -> Evaluation:
        """Return the cached evaluation of `model`, or compute one without storing it."""
        evaluation = self._evaluation_cache.get(model)
        if evaluation is None:
            return evaluate_model(model, self.examples, self._decision_rule, self._loss)
        return evaluation
