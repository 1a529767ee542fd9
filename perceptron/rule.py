"""The perceptron learning rule. This is the code that runs, stepped on screen or compiled for a long run.

The bias needs no code of its own: it is the last weight, and its input is always 1.
The numbers are floats or, for exact arithmetic, decimals scaled up to integers.
"""

from collections.abc import MutableSequence, Sequence


def compute_score(weights: Sequence[float], inputs: Sequence[float]) -> float:
    """Return the weighted sum w · x of `inputs` and `weights`, added from left to right."""
    score: float = 0
    for j in range(len(inputs)):
        score += weights[j] * inputs[j]
    return score


def predict_label(score: float, tie_label: int) -> int:
    """Apply the step activation: 1 if `score` > 0, 0 if `score` < 0, and `tie_label` if it is exactly 0."""
    if score == 0:
        return tie_label
    return 1 if score > 0 else 0


def compute_error(target: float, prediction: float) -> float:
    """Return y − ŷ: positive if `prediction` is below `target`, and negative if it is above."""
    return target - prediction


def update_weights(
    weights: MutableSequence[float], inputs: Sequence[float], rate: float, error: float
) -> None:
    """Apply w ← w + η(y − ŷ)x to `weights`, where η is the learning `rate` and y − ŷ is `error`."""
    for j in range(len(inputs)):
        weights[j] += rate * error * inputs[j]


def train_step(
    weights: MutableSequence[float], inputs: Sequence[float], target: int, rate: float, tie_label: int
) -> float:
    """Classify `inputs`, update `weights` if the prediction is not `target`, and return the error."""
    prediction = predict_label(compute_score(weights, inputs), tie_label)
    error = compute_error(target, prediction)
    if error != 0:
        update_weights(weights, inputs, rate, error)
    return error
