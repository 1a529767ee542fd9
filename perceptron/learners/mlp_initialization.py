"""The seeded initial weights of a network. They are short decimals, so that a step can be done by hand."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import cos, hypot, pi, sin, sqrt
from random import Random

from perceptron.data.matrix import Matrix
from perceptron.number_format import Number

INITIAL_SCORE_RANGE = 3  # how much a first-layer unit's initial weighted sum varies across the data

UniformSource = Callable[[], float]  # returns a number from 0 to 1
UnitValues = list[list[Number]]  # each unit's weights, and then its bias


def iter_initial_units(
    inputs: Matrix, layer_sizes: tuple[int, ...], seed: int, *, allow_stripe: bool = True
) -> Iterator[UnitValues]:
    """Yield, without end, initial units for `inputs` and `layer_sizes` that differ only in the output layer.

    Saved runs are replayed from these values, so the sequence for a `seed` must never change. Formats 1
    and 2 need `allow_stripe` to be False.
    """
    draw_uniform = Random(seed).random  # the only method whose sequence Python keeps stable
    *hidden_sizes, output_count = layer_sizes
    if allow_stripe and hidden_sizes == [2] and inputs.column_count == 2:
        hidden_units = _draw_stripe(inputs, draw_uniform)
    else:
        hidden_units = _draw_first_layer(inputs, hidden_sizes[0], draw_uniform) if hidden_sizes else []
    for input_count, unit_count in pairwise(hidden_sizes):
        glorot_limit = sqrt(6 / (input_count + unit_count))
        hidden_units += _draw_uniform_layer(input_count, unit_count, glorot_limit, draw_uniform)
    input_count = hidden_sizes[-1] if hidden_sizes else inputs.column_count
    while True:
        yield hidden_units + _draw_uniform_layer(input_count, output_count, 1, draw_uniform)


def _draw_first_layer(inputs: Matrix, unit_count: int, draw_uniform: UniformSource) -> UnitValues:
    """Return `unit_count` units whose boundaries cross the range of `inputs` at evenly spaced angles.

    From zero weights, the units would all stay alike.
    """
    ranges = [inputs.get_column_range(column) for column in range(inputs.column_count)]
    first_angle = draw_uniform() * pi
    units = []
    for unit_index in range(unit_count):
        angle = first_angle + unit_index * pi / unit_count
        direction = [cos(angle), sin(angle), *(2 * draw_uniform() - 1 for _ in ranges[2:])][: len(ranges)]
        units.append(_create_unit(direction, ranges, [draw_uniform() for _ in ranges]))
    return units


def _draw_stripe(inputs: Matrix, draw_uniform: UniformSource) -> UnitValues:
    """Return two units with parallel, diagonal boundaries: one through each half of the two `inputs`.

    Evenly spaced, two boundaries would be perpendicular, and from there XOR is seldom learned.
    """
    ranges = [inputs.get_column_range(column) for column in range(2)]
    angle = (0.5 + draw_uniform()) * pi / 4
    return [
        _create_unit([cos(angle), sin(angle)], ranges, [(half + draw_uniform()) / 2 for _ in ranges])
        for half in range(2)
    ]


def _create_unit(
    direction: list[float], ranges: list[tuple[float, float]], fractions: list[float]
) -> list[Number]:
    """Return a unit that rises along `direction`, and is 0 at `fractions` of the way through `ranges`."""
    norm, bias = hypot(*direction), 0.0
    weights: list[Number] = []
    for component, (low, high), fraction in zip(direction, ranges, fractions, strict=True):
        column_width = high - low or abs(high) or 1
        weight = float(f"{INITIAL_SCORE_RANGE * component / norm / column_width:.2g}")
        weights.append(weight)
        bias -= weight * (low + fraction * (high - low))
    return [*weights, round(bias, 2)]


def _draw_uniform_layer(
    input_count: int, unit_count: int, limit: float, draw_uniform: UniformSource
) -> UnitValues:
    """Return `unit_count` units, each with `input_count` weights within ±`limit` and a bias of 0."""
    return [
        [*(round(limit * (2 * draw_uniform() - 1), 2) for _ in range(input_count)), 0.0]
        for _ in range(unit_count)
    ]
