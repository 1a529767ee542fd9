"""The text that explains a learner's rule in the step panel, the quiz, worksheets and grading."""

from typing import NamedTuple

from perceptron.number_format import Number


class RuleDescription(NamedTuple):
    """A rule's formulas and explanations. The defaults are the perceptron's.

    In `score` and `notes`, "{bias}" stands for the bias term, which is empty for a model with no bias.
    """

    score: str = "weights · inputs{bias}"
    error: str = "target - prediction"
    error_name: str = "error"
    update: str = "weight + rate × error × input"
    notes: tuple[str, ...] = ()
    convergence_condition: str = "a whole pass changed nothing"  # empty if the rule never converges
    mistake_condition: str = ""  # set if some correctly classified rows also count as mistakes
    uses_signed_labels: bool = False  # the error is computed from y = ±1, even with labels of 0 and 1
    weights_title: str = "Weights"
    input_template: str = "{}"  # formats a weight's name as the name of its input
    score_explanation: str = "Multiply each weight by its input: an input of 0 adds nothing."
    changed_weight_explanation: str = "Its input took part, so it moves."
    unchanged_weight_explanation: str = "Its input was 0, so it took no part and doesn't move."
    correct_row_explanation: str = "Correct, but the weights still move."
    mistake_explanation: str = ""  # set if a mistake does more than shift the score

    def to_bipolar_notation(self, error: str, error_name: str = "error") -> "RuleDescription":
        """Return a copy in the symbols of textbooks with ±1 labels, where `error_name` equals `error`."""
        update = f"w + η·{error_name}·x"
        return self._replace(score="w·x{bias}", error=error, error_name=error_name, update=update)


class UnitUpdate(NamedTuple):
    """The update of one unit in a step: each weight changes by rate × `error` × its input."""

    unit_index: int
    error: Number
    inputs: tuple[Number, ...]
