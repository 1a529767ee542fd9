"""The words and the shades of the loss surface."""

from collections.abc import Sequence
from itertools import pairwise

from perceptron.formatting.palette import LOSS_SHADE_COUNT
from perceptron.geometry.loss_surface import LossSurface


def get_loss_name(surface: LossSurface) -> str:
    """Return what the bands of `surface` measure."""
    return "misclassified" if surface.counts_errors else surface.problem.learner.loss.name


def describe_sample(surface: LossSurface) -> str:
    """Return a note that `surface` is estimated from a sample of the rows, or "" if it uses them all."""
    sample_size, row_count = surface.loss_slice.row_count, len(surface.problem.dataset)
    return f"estimated from {sample_size:,} of {row_count:,} rows" if sample_size < row_count else ""


def list_band_shades(levels: Sequence[float]) -> list[str]:
    """Return the palette's shade for each band between `levels`, from the lowest loss to the highest."""
    last_shade = LOSS_SHADE_COUNT - 1
    return [f"loss{round(band * last_shade / len(levels))}" for band in range(len(levels) + 1)]


def list_band_labels(surface: LossSurface) -> list[str]:
    """Return a label for each band of `surface`: its one count, or else its limit, as in "<8" and "8+"."""
    levels = surface.levels
    labels = [f"<{format_level(levels[0])}", *(f"{format_level(level)}+" for level in levels)]
    if surface.counts_errors:
        limits = [0, *levels, len(surface.problem.dataset) + 1]
        for band, (low, high) in enumerate(pairwise(limits)):
            if high - low == 1:
                labels[band] = f"{low:.0f}"
    return labels


def format_level(level: float) -> str:
    """Return the round loss `level` with no needless digits."""
    return f"{level:.0f}" if level.is_integer() and level < 1e5 else f"{level:.4g}".replace("e+0", "e")
