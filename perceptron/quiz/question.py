"""One question of the quiz, and the checking of its answer."""

from dataclasses import dataclass

from perceptron.number_format import Number
from perceptron.quiz.error_patterns import ErrorPattern

TWO_PLACE_TOLERANCE = 0.0051
CALCULATOR_TOLERANCE = 1e-13


@dataclass(frozen=True)
class Question:
    name: str  # such as "score", "error", or "w" and the weight's index among the model's values
    label: str
    expected: Number
    error_patterns: list[ErrorPattern]
    method: str  # how to work it out
    is_exact: bool
    weight_index: int | None = None  # within its unit; None for a bias, and for any other question
    hint: str = ""  # shown beside the question in place of `method`
    tolerance_scale: float = 1  # 0.1 asks for three decimal places in float arithmetic
    solution: str = ""  # the arithmetic that answers it, if the step pane's formulas don't

    def check_answer(self, answer: Number) -> str:
        """Return "" if `answer` is right, and otherwise a hint."""
        if self._is_close(answer, self.expected):
            return ""
        hints = (pattern.hint for pattern in self.error_patterns if self._is_close(answer, pattern.value))
        return next(hints, f"Not quite: {self.method}")

    def _is_close(self, answer: Number, value: Number) -> bool:
        """Return whether `answer` is `value`: exactly, or in floats to two places or three digits."""
        if answer == value:
            return True
        magnitude = abs(float(value))
        if self.is_exact:
            tolerance = CALCULATOR_TOLERANCE * max(1, magnitude)
        else:
            tolerance = TWO_PLACE_TOLERANCE * self.tolerance_scale * max(1, magnitude / 2)
        return abs(float(answer - value)) <= tolerance
