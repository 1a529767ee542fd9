"""Seeded generators of labelled points in the plane."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import cos, log, pi, sin, sqrt
from random import Random
from typing import Literal

from perceptron.io.tables.limits import MAX_ROWS
from perceptron.settings.options import (
    OptionSpec,
    make_integer_parser,
    make_number_parser,
    parse_options,
    parse_proportion,
)
from perceptron.settings.schema import SEED_OPTION

UniformSampler = Callable[[], float]  # returns a random number in [0, 1)
Point2D = tuple[float, float]
LabelledPoint = tuple[float, float, int]
PointSampler = Callable[[UniformSampler, int, float], Point2D]  # takes a label and the noise
LabelNoise = Literal["flipped", "repeated"] | None
SPIRAL_RADIUS = 2
SPIRAL_TURNS = 1.5


@dataclass(frozen=True)
class GeneratorOptions:
    """The parameters of a generated dataset. `GENERATOR_OPTIONS` describes them."""

    size: int = 60
    noise: Fraction = Fraction(1, 10)
    balance: Fraction = Fraction(1, 2)
    seed: int = 0
    is_test_set: bool = False  # if True, the rows are different ones from the same distribution

    def create_sampler(self) -> UniformSampler:
        """Return a new random number generator, seeded by `seed` and `is_test_set`."""
        return Random(f"test {self.seed}" if self.is_test_set else self.seed).random

    def with_options(self, raw_values: Mapping[str, object]) -> GeneratorOptions:
        """Return a copy with `raw_values`, which are keyed by option name, parsed and applied."""
        return replace(self, **parse_options((*GENERATOR_OPTIONS, SEED_OPTION), raw_values, self))


GENERATOR_OPTIONS = (
    OptionSpec("size", "rows to generate", make_integer_parser(2, MAX_ROWS), "N"),
    OptionSpec(
        "noise",
        "from 0 to 1: how scattered or mislabelled they are",
        make_number_parser("from 0 to 1", lambda noise: 0 <= noise <= 1),
        "X",
    ),
    OptionSpec("balance", "the share of rows in class 1", parse_proportion, "P"),
)


def sample_blob_point(sample_uniform: UniformSampler, label: int, noise: float) -> Point2D:
    """Return a point from the Gaussian cluster of class `label`, whose spread grows with `noise`."""
    centre = (1, 0.75) if label else (-1, -0.75)
    return _sample_gaussian(sample_uniform, centre, 0.2 + 1.2 * noise)


def sample_margin_point(sample_uniform: UniformSampler, label: int, noise: float) -> Point2D:
    """Return a point on the side of a fixed line that `label` selects, often close to it, plus `noise`."""
    position = 4 * sample_uniform() - 2
    distance = (0.04 + 1.2 * sample_uniform() ** 2) * (1 if label else -1)
    centre = (0.8 * position + 0.6 * distance + 1, 0.8 * distance - 0.6 * position + 1)
    return _sample_gaussian(sample_uniform, centre, noise)


def sample_circle_point(sample_uniform: UniformSampler, label: int, noise: float) -> Point2D:
    """Return a point in the inner disc if `label` is 1, or else in the outer ring, plus `noise`."""
    radius = 0.8 * sqrt(sample_uniform()) if label else 1.4 + 0.6 * sample_uniform()
    angle = 2 * pi * sample_uniform()
    return _sample_gaussian(sample_uniform, (radius * cos(angle), radius * sin(angle)), noise)


def sample_moon_point(sample_uniform: UniformSampler, label: int, noise: float) -> Point2D:
    """Return a point on the half circle of class `label`, plus `noise`."""
    angle = pi * sample_uniform()
    centre = (1 - cos(angle), 0.5 - sin(angle)) if label else (cos(angle), sin(angle))
    return _sample_gaussian(sample_uniform, centre, noise)


def sample_spiral_point(sample_uniform: UniformSampler, label: int, noise: float) -> Point2D:
    """Return a point on the spiral of class `label`, plus `noise`. The two differ by half a turn."""
    position = sqrt(0.01 + 0.99 * sample_uniform())  # the root spreads points evenly along the curve
    radius, angle = SPIRAL_RADIUS * position, 2 * pi * SPIRAL_TURNS * position + pi * label
    return _sample_gaussian(sample_uniform, (radius * cos(angle), radius * sin(angle)), noise)


def generate_point_cloud(
    sample_point: PointSampler, options: GeneratorOptions, label_noise: LabelNoise = None
) -> list[LabelledPoint]:
    """Return `options.size` labelled points from `sample_point`, in random order and to two decimals.

    With `label_noise`, `options.noise` is not the spread of the points. It is the fraction of rows whose
    label is "flipped", or that are "repeated" with the opposite label.
    """
    sample_uniform = options.create_sampler()
    noisy_count, point_count = 0, options.size
    if label_noise == "flipped":
        noisy_count = round(options.size * options.noise)
    elif label_noise == "repeated":
        noisy_count = round(options.size * options.noise / 2)
        point_count -= noisy_count
    positive_count = min(point_count - 1, max(1, round(point_count * options.balance)))
    labels = sorted(
        [1] * positive_count + [0] * (point_count - positive_count), key=lambda _: sample_uniform()
    )
    spread = 0.2 if label_noise else float(options.noise)
    points = [(*sample_point(sample_uniform, label, spread), label) for label in labels]
    if label_noise:
        mislabelled_points = [(x, y, 1 - label) for x, y, label in points[:noisy_count]]
        correct_points = points[noisy_count:] if label_noise == "flipped" else points
        points = sorted(mislabelled_points + correct_points, key=lambda _: sample_uniform())
    return [(round(x, 2), round(y, 2), label) for x, y, label in points]


def generate_random_line_points(options: GeneratorOptions) -> list[LabelledPoint]:
    """Return points in the square from -1 to 1, to three decimals, labelled by their side of a random line.

    `options.noise` is the probability that a label is flipped. A test set shares its seed's line.
    """
    line_generator = Random(f"line {options.seed}")
    x1, y1, x2, y2 = (2 * line_generator.random() - 1 for _ in range(4))
    # The coordinates below are in thousandths.
    x_weight, y_weight, bias = y1 - y2, x2 - x1, 1000 * (x1 * y2 - y1 * x2)
    sample_uniform, flip_probability = options.create_sampler(), float(options.noise)
    coordinates = [
        (int(2001 * sample_uniform()) - 1000, int(2001 * sample_uniform()) - 1000)
        for _ in range(options.size)
    ]
    points = []
    for x, y in coordinates:
        is_positive = x_weight * x + y_weight * y + bias > 0
        is_flipped = flip_probability > 0 and sample_uniform() < flip_probability
        points.append((x / 1000, y / 1000, int(is_positive != is_flipped)))
    return points


def _sample_gaussian(sample_uniform: UniformSampler, centre: Point2D, deviation: float) -> Point2D:
    """Return a point from the normal distribution at `centre` with the standard deviation `deviation`."""
    # Box–Muller, because random() is the only method whose sequence Python guarantees across versions.
    radius = deviation * sqrt(-2 * log(1 - sample_uniform()))
    angle = 2 * pi * sample_uniform()
    return centre[0] + radius * cos(angle), centre[1] + radius * sin(angle)
