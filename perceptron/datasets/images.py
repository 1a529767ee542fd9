"""Image datasets, with one feature per pixel: noisy bitmap letters and handwritten digits."""

from pathlib import Path

from perceptron.datasets.synthetic import GeneratorOptions
from perceptron.datasets.truth_tables import TableRows

LETTERS = "AEHOTX"
LETTER_BITMAPS = """
.###.  #####  #...#  .###.  #####  #...#
#...#  #....  #...#  #...#  ..#..  #...#
#...#  #....  #...#  #...#  ..#..  .#.#.
#####  ####.  #####  #...#  ..#..  ..#..
#...#  #....  #...#  #...#  ..#..  .#.#.
#...#  #....  #...#  #...#  ..#..  #...#
#...#  #####  #...#  .###.  ..#..  #...#
"""


def generate_letter_rows(options: GeneratorOptions) -> TableRows:
    """Yield a header, then `options.size` letters in turn. `options.noise` is a pixel's flip probability."""
    yield _build_header(width=5, height=7, label_name="letter")
    sample_uniform, flip_probability = options.create_sampler(), float(options.noise)
    bitmaps = ["".join(LETTER_BITMAPS.split()[index :: len(LETTERS)]) for index in range(len(LETTERS))]
    for row_index in range(options.size):
        index = row_index % len(LETTERS)
        pixels = [int((pixel == "#") != (sample_uniform() < flip_probability)) for pixel in bitmaps[index]]
        yield *pixels, LETTERS[index]


def read_digit_rows(_: GeneratorOptions) -> TableRows:
    """Yield a header, then the handwritten digits. A pixel, from 0 to 16, is one base-17 character."""
    yield _build_header(width=8, height=8, label_name="digit")
    for line in Path(__file__).with_name("digits.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            pixels, label = line.split()
            yield *(int(pixel, 17) for pixel in pixels), label


def _build_header(width: int, height: int, label_name: str) -> tuple[str, ...]:
    """Return the pixel names r1c1, r1c2, ... of a `width` by `height` image, followed by `label_name`."""
    pixel_names = (f"r{row}c{column}" for row in range(1, height + 1) for column in range(1, width + 1))
    return (*pixel_names, label_name)
