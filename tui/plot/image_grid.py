"""The scale, layout and shades of the images in the pictures view."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from perceptron.data.matrix import Array, Matrix
from perceptron.formatting.palette import MAX_SHADE
from perceptron.training.presentation import get_image_size
from perceptron.training.problem import TrainingProblem

# The candidate (cells_per_pixel, downsampling) pairs, from the largest image to the smallest.
SCALES = ((8, 1), (6, 1), (4, 1), (3, 1), (2, 1), (1, 1), (1, 2), (1, 4), (1, 8), (1, 32))
CAPTION_WIDTH = 16
INPUT_GAP = 2  # columns between the input image and the weight images


def has_images(problem: TrainingProblem) -> bool:
    """Return whether `problem` has rows that are images, and a learner with a weight for each pixel."""
    return bool(get_image_size(problem) and len(problem.dataset) and problem.has_input_weights)


def count_weight_images(problem: TrainingProblem) -> int:
    """Return how many weight images `problem` shows: one per unit, or before and after for a single unit."""
    model = problem.initial_model
    return max(2, model.first_layer_size)


def compute_intensity_range(matrix: Matrix) -> tuple[float, float]:
    """Return the lowest and the highest pixel value in `matrix`. The second is always greater."""
    minimums, maximums = zip(*matrix.column_min_max, strict=True)
    low, high = min(minimums) / matrix.scaled_one, max(maximums) / matrix.scaled_one
    return low, max(high, low + 1e-9)


def compute_saturation_weight(images: Array) -> float:
    """Return the magnitude that gets the strongest shade: the 95th percentile of non-zero `images` pixels."""
    magnitudes = abs(images[images != 0])
    return float(np.quantile(magnitudes, 0.95)) if len(magnitudes) else 1.0


class ImageScale(NamedTuple):
    """How pixels map to dots, where a dot is a cell, or half a cell if `uses_half_blocks`."""

    cells_per_pixel: int  # horizontally
    downsampling: int  # the side of the square of pixels that is averaged into one
    uses_half_blocks: bool

    def measure_dots(self, width: int, height: int) -> tuple[int, int]:
        """Return the columns and rows of dots in an image of `width` × `height` pixels."""
        rows_per_pixel = self.cells_per_pixel if self.uses_half_blocks else ceil(self.cells_per_pixel / 2)
        width, height = ceil(width / self.downsampling), ceil(height / self.downsampling)
        return width * self.cells_per_pixel, height * rows_per_pixel

    def measure_cells(self, width: int, height: int) -> tuple[int, int]:
        """Return the columns and lines of cells in an image of `width` × `height` pixels."""
        columns, rows = self.measure_dots(width, height)
        return columns, ceil(rows / 2) if self.uses_half_blocks else rows

    def quantize_image(self, image: Array) -> Array:
        """Return the shade of each dot of `image`, mapping -1 to -MAX_SHADE and 1 to MAX_SHADE."""
        height, width = image.shape
        factor = self.downsampling
        padded = np.pad(image, ((0, -height % factor), (0, -width % factor)))
        means = padded.reshape(len(padded) // factor, factor, -1, factor).mean((1, 3))
        shades = np.rint(np.clip(means, -1, 1) * MAX_SHADE).astype(int)
        columns, rows = self.measure_dots(width, height)
        return np.asarray(shades.repeat(rows // len(means), axis=0).repeat(columns // means.shape[1], axis=1))


class ImageGridLayout(NamedTuple):
    """The input image on the left, with two caption lines, and a grid of weight images with one each."""

    input_scale: ImageScale
    weight_scale: ImageScale
    column_count: int
    column_pitch: int  # cells from the left of one weight image to the left of the next
    weights_left: int  # cells from the left of the input image to the first weight image


@lru_cache(maxsize=32)
def choose_image_layout(
    image_size: tuple[int, int], image_count: int, width: int, height: int, *, uses_half_blocks: bool
) -> ImageGridLayout | None:
    """Return the layout of `image_count` weight images and one input, each of `image_size`, in `width` ×
    `height` cells. It maximizes the weight images, and then the input. Return None if none fits."""
    scales = [
        ImageScale(cells_per_pixel, downsampling, uses_half_blocks)
        for cells_per_pixel, downsampling in SCALES
        if uses_half_blocks or cells_per_pixel != 3  # 3 × 1.5 cells would need half blocks
    ]
    for weight_scale in scales:
        weight_width, weight_height = weight_scale.measure_cells(*image_size)
        for input_scale in scales:
            ratio = input_scale.cells_per_pixel / weight_scale.cells_per_pixel
            if not 1 <= ratio <= 2 or input_scale.downsampling > weight_scale.downsampling:
                continue
            input_width, input_height = input_scale.measure_cells(*image_size)
            weights_left = max(input_width, min(CAPTION_WIDTH, width // 4)) + INPUT_GAP
            grid_width = width - weights_left + 1
            max_columns = min(image_count, grid_width // (max(weight_width, 3) + 1))
            if max_columns <= 0:
                continue
            row_count = ceil(image_count / max_columns)
            if max(input_height + 2, row_count * (weight_height + 1)) <= height:
                column_count = ceil(image_count / row_count)
                pitch = min(grid_width // column_count, max(weight_width + 4, CAPTION_WIDTH))
                return ImageGridLayout(input_scale, weight_scale, column_count, pitch, weights_left)
    return None


def choose_pane_layout(
    problem: TrainingProblem, width: int, height: int, *, uses_half_blocks: bool
) -> ImageGridLayout | None:
    """Return the layout of the images of `problem` in a bordered pane of `width` × `height`, if any fits."""
    image_size = get_image_size(problem)
    if not image_size:
        return None
    image_count = count_weight_images(problem)
    return choose_image_layout(
        image_size, image_count, width - 4, height - 2, uses_half_blocks=uses_half_blocks
    )


def compute_image_resolution(
    problem: TrainingProblem, width: int, height: int, *, uses_half_blocks: bool
) -> float:
    """Return the fraction of full resolution at which a `width` × `height` pane shows the weights, or 0."""
    layout = choose_pane_layout(problem, width, height, uses_half_blocks=uses_half_blocks)
    return 1 / layout.weight_scale.downsampling if layout else 0
