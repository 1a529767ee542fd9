"""From scores to predicted labels. Rows are scored in bulk, and near-ties are rescored as in training."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import log

import numpy as np

from perceptron import rule
from perceptron.backpropagation import sigmoid
from perceptron.data.matrix import BLOCK_CELL_COUNT, Array, Matrix
from perceptron.models.model import (
    Model,
    compute_error_bounds,
    compute_float_scores,
    compute_sequential_scores,
    normalize_weights,
)
from perceptron.models.network import MAX_MAPPED_ROWS, iter_row_blocks
from perceptron.number_format import Number

# For each tie rule, the prediction at a score of exactly 0 when the target is 0, and when it is 1.
TIE_LABELS = {"negative": (0, 0), "positive": (1, 1), "mistake": (1, 0)}
# For each tie rule, the least y × sign(score) that is correct when the target is 0, and when it is 1.
_REQUIRED_PRODUCTS = {tie: np.not_equal(labels, (0, 1)).view(np.int8) for tie, labels in TIE_LABELS.items()}
MAX_RESCORED_CELLS = 2**20  # in one batch


@dataclass
class Prediction:
    """A model's scores and predicted label for row `row` of `matrix`."""

    matrix: Matrix
    row: int
    mapped_row: Matrix
    scores: tuple[Number, ...]  # one per output unit
    label: int | None  # None for a tie under the tie rule "mistake"
    is_tie: bool
    probability: float | None

    @property
    def score(self) -> Number:
        """The highest of `scores`."""
        return max(self.scores)

    @cached_property
    def inputs(self) -> tuple[Number, ...]:
        return self.matrix.get_row(self.row)

    @cached_property
    def mapped_inputs(self) -> tuple[Number, ...]:
        """The output units' inputs: `inputs` themselves, hidden activations or kernel values."""
        return self.mapped_row.get_row(0)


@dataclass(frozen=True)
class DecisionRule:
    """The mapping from scores to labels."""

    tie: str = "negative"  # a key of TIE_LABELS
    threshold: Number | None = None  # a probability, for the learners that predict one
    cutoff: float = 0  # the score at which the prediction changes, if there is no `threshold`
    has_classes: bool = True  # if False, the targets are numeric, and every label is 0

    @cached_property
    def score_threshold(self) -> float:
        """The score at which the prediction changes: `cutoff`, or the logit of `threshold`."""
        return self.cutoff if self.threshold is None else log(self.threshold / (1 - self.threshold))

    @property
    def tie_label(self) -> int | None:
        """The prediction for a tie, or None if every tie counts as a mistake."""
        label_for_0, label_for_1 = TIE_LABELS[self.tie]
        return label_for_0 if label_for_0 == label_for_1 else None

    def classify_scores(self, scores: Sequence[Number]) -> tuple[int | None, bool]:
        """Return the label for one row's `scores`, and whether it tied. The first top class wins a tie."""
        if not self.has_classes:
            return 0, False
        if len(scores) > 1:
            top_score = max(scores)
            return scores.index(top_score), scores.count(top_score) > 1
        score = scores[0]
        # Only the sign matters, and a fraction's numerator is far quicker to compare.
        offset = score.numerator if isinstance(score, Fraction) else score - self.score_threshold
        if not offset:
            return self.tie_label, True
        return rule.predict_label(offset, tie_label=0), False

    def predict_row(self, model: Model, inputs: Matrix, row_index: int) -> Prediction:
        """Return the prediction of `model` for row `row_index` of `inputs`, with its intermediate values."""
        mapped_row = model.map_row(inputs, row_index)
        scores = model.compute_scores(mapped_row)
        label, is_tie = self.classify_scores(scores)
        return Prediction(
            matrix=inputs,
            row=row_index,
            mapped_row=mapped_row,
            scores=scores,
            label=label,
            is_tie=is_tie,
            probability=None if self.threshold is None else sigmoid(float(scores[0])),
        )

    def predict_labels(self, model: Model, inputs: Matrix) -> Array:
        """Return the label that `model` predicts for each row of `inputs`. An undecided tie gives 0."""
        labels, _, _ = self.classify_rows(model, inputs)
        return labels

    def estimate_labels(
        self, model: Model, inputs: Matrix, relative_input_error: float = 0
    ) -> tuple[Array, Array]:
        """Return the labels that the linear `model` gives the float `inputs`, and a mask of uncertain ones.

        The others stay the same if each input changes by float64 rounding, or by `relative_input_error` times
        its column's bound in `inputs.augmented_max_abs`.
        """
        scores = compute_float_scores(model.normalized_weights, inputs)
        if len(scores) == 1:
            offsets = scores[0] - self.score_threshold
            labels, distances = (offsets > 0).astype(np.uint8), abs(offsets)
        else:
            runner_up_scores, top_scores = np.partition(scores, -2, axis=0)[-2:]
            labels, distances = scores.argmax(axis=0), top_scores - runner_up_scores
        error_bounds = compute_error_bounds(model.normalized_weights, inputs, relative_input_error)
        return labels, distances <= 2 * error_bounds.max()

    def predict_probabilities(self, model: Model, inputs: Matrix) -> list[float]:
        """Return the probability of class 1 that `model` gives each row of `inputs`."""
        return list(map(sigmoid, model.compute_float_scores(inputs)[0].tolist()))

    def classify_rows(self, model: Model, inputs: Matrix) -> tuple[Array, Array, Array]:
        """Return the labels that `model` gives `inputs`, a mask of undecided ties, and the float scores."""
        if not self.has_classes:
            return (
                np.zeros(len(inputs), np.uint8),
                np.zeros(len(inputs), bool),
                model.compute_float_scores(inputs),
            )
        if model.hidden_count and len(inputs) > MAX_MAPPED_ROWS:
            results = [self.classify_rows(model, block) for block in iter_row_blocks(inputs)]
            labels, is_undecided, scores = map(np.hstack, zip(*results, strict=True))
            return labels, is_undecided, scores
        features = model.map_features_for_threshold(inputs, self.score_threshold)
        scores = compute_float_scores(model.normalized_weights, features)
        if len(scores) > 1:
            return _find_top_classes(model, features, scores), np.zeros(len(features), bool), scores
        (signs,) = self._compute_signs(
            model.scaled_output_weights, model.normalized_weights, features, scores
        )
        is_undecided = (signs == 0) & (self.tie_label is None)
        # Translating bytes is several times quicker than indexing an array.
        labels = np.frombuffer(bytearray(signs.tobytes()).translate(self._label_by_sign), np.uint8)
        return labels, is_undecided, scores

    @cached_property
    def _label_by_sign(self) -> bytes:
        """A translation table from the sign of a score, as a signed byte, to the label."""
        labels = bytes(rule.predict_label(sign, self.tie_label or 0) for sign in (0, 1, -1))
        return bytes.maketrans(np.array([0, 1, -1], np.int8).tobytes(), labels)

    def count_errors(self, scaled_weights: Array, inputs: Matrix, targets: Array) -> Array:
        """Return, for each row of `scaled_weights` as one unit, how many `inputs` don't get `targets`."""
        is_unbounded = scaled_weights.dtype == object
        weights = normalize_weights(scaled_weights) if is_unbounded else scaled_weights.astype(float)
        if inputs.array.size <= BLOCK_CELL_COUNT:
            scores = weights @ inputs.augmented_columns
        else:
            scores = compute_float_scores(weights, inputs)
        signs = self._compute_signs(scaled_weights, weights, inputs, scores)
        signed_targets = 2 * targets.view(np.int8) - 1
        required_products = _REQUIRED_PRODUCTS[self.tie].take(targets)
        is_misclassified = signs * signed_targets < required_products
        # Counting packed bits is quicker than summing booleans.
        return np.asarray(np.bitwise_count(np.packbits(is_misclassified, axis=1)).sum(axis=1, dtype=np.int64))

    def _compute_signs(
        self, scaled_weights: Array, normalized_weights: Array, inputs: Matrix, float_scores: Array
    ) -> Array:
        """Return the sign of score - `score_threshold` for each unit and each row of `inputs`.

        `float_scores` come from `normalized_weights`. Those within rounding error of the threshold are
        recomputed from `scaled_weights`.
        """
        threshold = self.score_threshold
        error_bound = compute_error_bounds(normalized_weights, inputs).max(initial=0)
        is_above = float_scores > threshold + error_bound
        is_below = float_scores < threshold - error_bound
        signs = is_above.view(np.int8) - is_below.view(np.int8)
        if np.count_nonzero(signs) < signs.size:
            for unit_index in np.flatnonzero(~signs.all(axis=1)):
                row_indices = np.flatnonzero(signs[unit_index] == 0)
                scores = compute_sequential_scores(scaled_weights[unit_index], inputs, row_indices)
                signs[unit_index, row_indices] = np.sign(scores - threshold)
        return np.asarray(signs)


def _find_top_classes(model: Model, features: Matrix, float_scores: Array) -> Array:
    """Return the first top-scoring class of each row of `features`, rescoring near-ties with `model`."""
    labels = float_scores.argmax(axis=0)
    error_bound = compute_error_bounds(model.normalized_weights, features).max()
    is_contender = float_scores >= float_scores.max(axis=0) - error_bound
    uncertain_rows = np.flatnonzero(is_contender.sum(axis=0) > 1)
    batch_size = MAX_RESCORED_CELLS // features.column_count + 1
    for start in range(0, len(uncertain_rows), batch_size):
        batch = uncertain_rows[start : start + batch_size]
        scores = [compute_sequential_scores(unit, features, batch) for unit in model.scaled_output_weights]
        labels[batch] = np.argmax(scores, axis=0)
    return np.asarray(labels, np.uint8)
