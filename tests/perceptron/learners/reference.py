"""Building blocks for the reference loops that the learners are compared with."""

from fractions import Fraction

LI_HANG_ROWS = [(3, 3, 1), (4, 3, 1), (1, 1, 0)]
TENTH = Fraction(1, 10)


def compute_dot(first, second):
    """Return the dot product of `first` and `second`."""
    return sum(a * b for a, b in zip(first, second, strict=True))


def to_signed_examples(rows):
    """Return each of `rows` as (its inputs and a bias input of 1, its label as ±1)."""
    return [((*row[:-1], 1), 2 * row[-1] - 1) for row in rows]


def add_scaled(weights, factor, inputs):
    """Return `weights` + `factor` × `inputs`."""
    return [w + factor * x for w, x in zip(weights, inputs, strict=True)]
