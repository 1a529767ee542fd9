"""Reading the weights that a student's program printed.

A log does not always say which of its numbers are weights, so this module yields every plausible reading,
the likeliest first.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import inf, isfinite
from typing import Literal

from perceptron.grading.cell_values import parse_typed_number
from perceptron.grading.tolerance import REQUIRED_PLACES, compute_rounding_error
from perceptron.number_format import Number
from perceptron.training.problem import TrainingProblem

Cadence = Literal["step", "update", "epoch"]  # after each of which a program prints
CADENCES: tuple[Cadence, ...] = ("step", "update", "epoch")
MAX_OTHER_NUMBERS = 40  # in a record, beside the weights
FLOAT32_ERROR = 1e-6

_NUMBER = r"(?<![\w.])[-+−]?(?:(?:\d+(?:{0}\d*)?|\.\d+)(?:e[-+]?\d+)?(?:/\d+)?|(?:nan|inf)\b)"
_POINT_NUMBER = re.compile(_NUMBER.format(r"\."), re.IGNORECASE)
_COMMA_NUMBER = re.compile(_NUMBER.format(r",(?=\d)"), re.IGNORECASE)
_WEIGHT_LABEL = re.compile(r"\b(?:w_?\d*|weights?|theta|coef\w*)\b", re.IGNORECASE)
_BIAS_LABEL = re.compile(r"\b(?:b|bias|intercept_?)\b", re.IGNORECASE)
_SOURCE_CODE_LINE = re.compile(
    r"^[ \t]*(?:def \w+\(|class \w+.*[:{]|import \w|from [\w.]+ import |#include\b|function\b.*\(|return\b"
    r"|(?:for|while|if)\b.*[:{][ \t]*\r?$|for ?\(|print\w*\(|[\w\[\].]+ [-+*]= )",
    re.MULTILINE,
)


@dataclass(frozen=True)
class WeightLog:
    records: Sequence[Sequence[float]]  # the numbers in each line, or in each group of lines
    positions: dict[int, int]  # in a record, by weight index
    tolerance: float

    def __len__(self) -> int:
        return len(self.records)

    def get_weights(self, record_index: int) -> dict[int, float]:
        """Return the weights in one record, by weight index."""
        return {index: self.records[record_index][position] for index, position in self.positions.items()}

    def find_differences(self, record_index: int, expected: Sequence[Number]) -> list[int]:
        """Return the indices of the weights in one record that differ from `expected`."""
        return sorted(
            index
            for index, value in self.get_weights(record_index).items()
            if not isfinite(value)
            or not value - self.tolerance - FLOAT32_ERROR * abs(value)
            <= expected[index]
            <= value + self.tolerance + FLOAT32_ERROR * abs(value)
        )

    def count_distinct_weights(self) -> int:
        return len({tuple(self.get_weights(index).values()) for index in range(len(self))})


def is_source_code(text: str) -> bool:
    """Return whether `text` has two lines or more that only a program's source would have."""
    return "Traceback (most recent" not in text and len(_SOURCE_CODE_LINE.findall(text[:100_000])) >= 2


def find_declared_cadence(text: str) -> Cadence | None:
    """Return the cadence whose counter, as in `epoch 3`, goes up by one throughout `text`, if any does."""
    for cadence in CADENCES:
        counters = list(
            map(int, re.findall(rf"\b{cadence}[ \t:=#]{{0,3}}(\d{{1,9}})\b", text, re.IGNORECASE))
        )
        if len(counters) > 1 and all(later == earlier + 1 for earlier, later in pairwise(counters)):
            return cadence
    return None


def iter_weight_logs(text: str, problem: TrainingProblem) -> Iterator[WeightLog]:
    """Yield the plausible readings of `text` as weights of `problem`, the likeliest first."""
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"\b(w|weights?)\[(\d+)\]", r"w\2", text)
    text = re.sub(r"Fraction\((-?\d+), (\d+)\)", r"\1/\2", text)
    has_decimal_commas = re.search(r"\d,\d", text) and not re.search(r"\d\.\d", text)
    for pattern in (_POINT_NUMBER, _COMMA_NUMBER) if has_decimal_commas else (_POINT_NUMBER,):
        lines = [line for line in text.splitlines() if pattern.search(line)]
        groupings = [_group_lines(lines, pattern, problem), _select_lines(lines, pattern, problem)]
        for records in groupings:
            trimmed = _drop_title_and_summary(records, pattern)
            for selection in [records, trimmed] if trimmed != records else [records]:
                if selection:
                    yield from _iter_column_choices(selection, pattern, problem)


def _get_shape(line: str, pattern: re.Pattern[str]) -> str:
    """Return the words of `line`, with # for each number."""
    return "".join(re.findall(r"[\w#]", pattern.sub("#", line)))


def _select_lines(lines: list[str], pattern: re.Pattern[str], problem: TrainingProblem) -> list[str]:
    """Return the lines with the commonest count of numbers, among counts that could hold the weights."""
    weight_count = len(problem.parameter_names)
    min_count = weight_count - len(problem.learner.unit_sizes)
    counts = [len(pattern.findall(line)) for line in lines]
    frequencies = Counter(count for count in counts if 0 <= count - min_count <= MAX_OTHER_NUMBERS)

    def rank_count(count: int) -> tuple[bool, int]:
        includes_biases = count >= weight_count and 3 * frequencies[count] > frequencies.total()
        return includes_biases, frequencies[count]

    best_count = max(frequencies, key=rank_count, default=0)
    if 8 * frequencies[best_count] < len(lines):
        return []
    return [line for line, count in zip(lines, counts, strict=True) if count == best_count]


def _group_lines(lines: list[str], pattern: re.Pattern[str], problem: TrainingProblem) -> list[str]:
    """Return `lines` joined into records, if the weights are spread over a repeating group of lines."""
    weight_count = len(problem.parameter_names)
    lines = _drop_title_and_summary(lines, pattern)
    shapes = [_get_shape(line, pattern) for line in lines]
    if any(
        shape.count("#") >= weight_count and _BIAS_LABEL.search(line)
        for shape, line in zip(shapes, lines, strict=True)
    ):
        return []
    if all(shape.count("#") >= weight_count for shape in shapes):
        return []
    for period in range(2, min(len(lines), weight_count + MAX_OTHER_NUMBERS) + 1):
        if "".join(shapes[:period]).count("#") >= weight_count and shapes[period:] == shapes[:-period]:
            starts = range(0, len(lines) - period + 1, period)
            return [" ".join(lines[start : start + period]) for start in starts]
    return []


def _drop_title_and_summary(lines: list[str], pattern: re.Pattern[str]) -> list[str]:
    """Return `lines` without those at either end whose words occur only once, if most lines remain."""
    shapes = [_get_shape(line, pattern) for line in lines]
    frequencies = Counter(shapes)
    repeated = [index for index, shape in enumerate(shapes) if frequencies[shape] > 1]
    return lines[repeated[0] : repeated[-1] + 1] if 2 * len(repeated) > len(lines) else lines


def _iter_column_choices(
    lines: list[str], pattern: re.Pattern[str], problem: TrainingProblem
) -> Iterator[WeightLog]:
    """Yield a log for the labelled numbers, then for each run of numbers that could be the weights."""
    cells = [pattern.findall(line) for line in lines]
    records = [list(map(_parse_float, record)) for record in cells]
    decimals = (match for record in cells for cell in record for match in re.findall(r"[.,](\d+)", cell))
    places = max(map(len, decimals), default=0)
    tolerance = max(compute_rounding_error(max(REQUIRED_PLACES, places)), FLOAT32_ERROR)

    if positions := _find_labelled_positions(lines[-1], pattern, problem):
        yield WeightLog(records, positions, tolerance)
    unit_ends = list(accumulate(problem.learner.unit_sizes))
    weight_count, record_length = unit_ends[-1], len(records[0])
    biases = [end - 1 for end in unit_ends]
    weights = [index for index in range(weight_count) if index not in biases]
    bias_first = [
        index for start, end in pairwise([0, *unit_ends]) for index in (end - 1, *range(start, end - 1))
    ]
    orders = [range(weight_count), bias_first, weights + biases]
    has_counter = len(records) > 1 and all(
        earlier[0].is_integer() and 0 <= earlier[0] < later[0] for earlier, later in pairwise(records)
    )
    if problem.fixed_bias_indices or record_length - has_counter < weight_count:
        orders.append(weights)
    for order in dict.fromkeys(map(tuple, orders)):
        for start in reversed(range(record_length - len(order) + 1)):
            yield WeightLog(records, {index: start + offset for offset, index in enumerate(order)}, tolerance)


def _find_labelled_positions(line: str, pattern: re.Pattern[str], problem: TrainingProblem) -> dict[int, int]:
    """Return the positions of one unit's weights and bias, if `line` labels both: `w = … b = …`."""
    weight_label, bias_label = _WEIGHT_LABEL.search(line), _BIAS_LABEL.search(line)
    if not (weight_label and bias_label and len(problem.learner.unit_sizes) == 1):
        return {}
    first_weight, bias = (len(pattern.findall(line[: label.end()])) for label in (weight_label, bias_label))
    positions = [*range(first_weight, first_weight + len(problem.parameter_names) - 1), bias]
    is_valid = len(set(positions)) == len(positions) and max(positions) < len(pattern.findall(line))
    return dict(enumerate(positions)) if is_valid else {}


def _parse_float(cell: str) -> float:
    number = parse_typed_number(cell)
    return inf if number is None else float(number)
