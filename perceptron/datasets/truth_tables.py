"""Truth tables: the sixteen two-input gates, the walk examples, and formulas of three inputs."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from random import Random

from perceptron.rule import compute_score, predict_label

TableRows = Iterator[tuple[object, ...]]  # the header, then the rows

# By name: the outputs for the inputs 00, 01, 10 and 11, and a description.
GATES = {
    "and": ("0001", "1 only when both inputs are 1"),
    "xor": ("0110", "1 when the inputs differ: no line can do it"),
    "or": ("0111", "1 when either input is 1"),
    "nand": ("1110", "0 only when both inputs are 1"),
    "nor": ("1000", "1 only when both inputs are 0"),
    "xnor": ("1001", "1 when the inputs agree: no line can do it"),
    "implies": ("1101", "0 only when x1 is 1 and x2 is 0"),
    "implied-by": ("1011", "0 only when x2 is 1 and x1 is 0"),
    "x1-not-x2": ("0010", "1 only when x1 is 1 and x2 is 0"),
    "x2-not-x1": ("0100", "1 only when x2 is 1 and x1 is 0"),
    "x1": ("0011", "copies x1, whatever x2 is"),
    "x2": ("0101", "copies x2, whatever x1 is"),
    "not-x1": ("1100", "the opposite of x1"),
    "not-x2": ("1010", "the opposite of x2"),
    "true": ("1111", "always 1: the bias alone can do it"),
    "false": ("0000", "always 0: nothing to learn from a zero start"),
}

# The perceptron that labels the ten-factor walk.
TEN_FACTOR_WEIGHTS = {
    "good weather": 3,
    "meeting": -4,
    "sick": -6,
    "dog": 5,
    "step goal": 2,
    "rain": -3,
    "sun": 2,
    "walked yesterday": -1,
    "walked a lot": -2,
    "losing weight": 3,
}
TEN_FACTOR_BIAS = Fraction(-1, 2)


def generate_gate_rows(name: str) -> TableRows:
    """Yield the truth table of the gate `name`, from 00 to 11; for AND, from 11 to 00."""
    yield "x1", "x2", "y"
    outputs, _ = GATES[name]
    rows = [(x1, x2, outputs[2 * x1 + x2]) for x1, x2 in product((0, 1), repeat=2)]
    yield from reversed(rows) if name == "and" else rows


def generate_walk_rows() -> TableRows:
    """Yield the truth table of sun AND NOT rain."""
    yield from [("sun", "rain", "walk"), (1, 0, 1), (1, 1, 0), (0, 1, 0), (0, 0, 0)]


def generate_ten_factor_rows() -> TableRows:
    """Yield a fixed sample of 200 of the 1,024 combinations of the factors in `TEN_FACTOR_WEIGHTS`."""
    yield *TEN_FACTOR_WEIGHTS, "walk"
    weights = [*TEN_FACTOR_WEIGHTS.values(), float(TEN_FACTOR_BIAS)]
    generator = Random(1957)
    combinations = sorted(product((0, 1), repeat=len(TEN_FACTOR_WEIGHTS)), key=lambda _: generator.random())
    for factors in combinations[:200]:
        yield *factors, predict_label(compute_score(weights, [*factors, 1]), 0)


def generate_formula_rows(formula: Callable[[int, int, int], object]) -> TableRows:
    """Yield the truth table of `formula`, a Boolean function of sun, rain and meeting."""
    yield "sun", "rain", "meeting", "walk"
    for sun, rain, meeting in product((0, 1), repeat=3):
        yield sun, rain, meeting, int(bool(formula(sun, rain, meeting)))
