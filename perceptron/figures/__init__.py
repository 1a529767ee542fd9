"""Figures for slides and worksheets, from the same geometry as the terminal's plots.

Importing this package does not import matplotlib; `create_figure` and `render_figure` do.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from perceptron.figures.data import FigureData, FigureOptions

if TYPE_CHECKING:
    from perceptron.figures.export import StyledFigure

__all__ = [
    "FIGURE_FORMATS",
    "FigureData",
    "FigureOptions",
    "create_figure",
    "get_figure_format",
    "render_figure",
]

FIGURE_FORMATS = ("svg", "png", "pdf")


def get_figure_format(path: Path) -> str:
    """Return the figure format that the extension of `path` names, or "" if it names none."""
    extension = path.suffix[1:].lower()
    return extension if extension in FIGURE_FORMATS else ""


def create_figure(data: FigureData, view: str) -> StyledFigure:
    """Return `view` of `data` as a matplotlib figure. Raises InputError if it can't be drawn."""
    from perceptron.figures.export import draw_figure

    return draw_figure(data, view)[0]


def render_figure(data: FigureData, view: str, file_format: str) -> tuple[bytes, str]:
    """Return `view` of `data` as the content of a `file_format` file, and a missing-font warning or ""."""
    from perceptron.figures.export import export_figure

    return export_figure(data, view, file_format)
