"""The training loss as a function of two weights, while every other weight is held fixed."""

import numpy as np

from perceptron.data.matrix import Array
from perceptron.models.model import Model, compute_float_scores
from perceptron.models.prediction import TIE_LABELS
from perceptron.training.problem import TrainingProblem

SAMPLE_SEED = 0


class LossSlice:
    """The learner's own loss over two parameters of the first output unit of a model.

    A table of over `max_row_count` rows is represented by a random sample of that many, and a loss that is
    a sum is scaled up to the whole table.
    """

    def __init__(self, problem: TrainingProblem, offsets: tuple[int, int], max_row_count: int) -> None:
        """`offsets` are the positions of the two parameters within their unit, whose last is the bias."""
        self._problem, self._offsets = problem, list(offsets)
        examples, row_count = problem.examples, len(problem.inputs)
        rows: slice | Array = slice(None)
        if row_count > max_row_count:
            rows = np.random.default_rng(SAMPLE_SEED).choice(row_count, max_row_count, replace=False)
        self._inputs = examples.inputs.select_rows(rows).float_matrix
        self._targets = (examples.targets if examples.target_values is None else examples.target_values)[rows]
        self.row_count = len(self._inputs)
        self._loss_scale = 1 if problem.learner.loss.is_mean else row_count / self.row_count

    def get_coordinates(self, model: Model) -> tuple[float, float]:
        """Return the values of the two parameters in `model`."""
        unit = model.scaled_weights[model.hidden_count]
        x, y = (float(model.to_value(unit[offset])) for offset in self._offsets)
        return x, y

    def compute_loss(self, model: Model) -> float:
        """Return the loss of `model` itself."""
        x, y = self.get_coordinates(model)
        return float(self.compute_grid(model, np.array([x]), np.array([y]))[0, 0])

    def compute_grid(self, model: Model, xs: Array, ys: Array) -> Array:
        """Return the loss of `model`, indexed [y, x], with its two parameters set to `xs` and `ys`."""
        features = model.map_features(self._inputs)
        weights = np.array([[*unit.weights, unit.bias] for unit in model.output_units], float)
        weights[0, self._offsets] = 0
        x_inputs, y_inputs = (
            features.array[:, offset] if offset < features.column_count else np.ones(self.row_count)
            for offset in self._offsets
        )
        with np.errstate(over="ignore", invalid="ignore"):
            held_scores, x_terms = compute_float_scores(weights, features), np.outer(xs, x_inputs)
            compute_line = self._compute_losses if self._problem.learner.loss.function else self._count_errors
            lines = [compute_line(x_terms + (held_scores[0] + y * y_inputs), held_scores[1:]) for y in ys]
        return np.asarray(np.array(lines, float) * self._loss_scale)

    def _compute_losses(self, varied_scores: Array, other_scores: Array) -> Array:
        """Return the loss for each row of `varied_scores`. The other output units have `other_scores`."""
        loss_function = self._problem.learner.loss.function
        assert loss_function
        all_scores = (np.vstack([scores, other_scores]) for scores in varied_scores)
        scores_by_point = all_scores if len(other_scores) else varied_scores
        return np.array([loss_function(scores, self._targets) for scores in scores_by_point])

    def _count_errors(self, varied_scores: Array, other_scores: Array) -> Array:
        """Return the misclassified count for each row of `varied_scores`, beside `other_scores`."""
        targets, decision_rule = self._targets, self._problem.decision_rule
        if len(other_scores):  # the varied unit is the first class's, which wins a tie
            runner_up_labels = other_scores.argmax(axis=0) + 1
            is_first_class = varied_scores >= other_scores.max(axis=0)
            is_error = np.where(is_first_class, targets != 0, targets != runner_up_labels)
        else:
            margins = (varied_scores - decision_rule.score_threshold) * (2.0 * targets - 1)
            is_tie_error = np.take(TIE_LABELS[decision_rule.tie], targets) != targets
            is_error = (margins < 0) | ((margins == 0) & is_tie_error)
        return np.asarray(np.count_nonzero(is_error, axis=1))
