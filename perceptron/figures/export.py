"""A figure as the content of a file, independent of the user's matplotlib settings."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any

# matplotlib logs from the moment it is imported, about its font cache for example, over the terminal UI.
logging.getLogger("matplotlib").setLevel(logging.ERROR)

from matplotlib import font_manager, style  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402
from matplotlib.text import Text  # noqa: E402

from perceptron.figures import (  # noqa: E402
    boundary,
    confusion_matrix,
    curve,
    hidden_space,
    images,
    loss_surface,
    network,
    proof,
    theorem,
    vectors,
    weight_space,
)
from perceptron.figures.data import FigureData  # noqa: E402
from perceptron.figures.style import format_figure_title, wrap_label  # noqa: E402
from perceptron.figures.views import check_figure  # noqa: E402

DRAW_FUNCTIONS = {
    "boundary": boundary.draw_boundary,
    "curve": curve.draw_learning_curve,
    "network": network.draw_network,
    "hidden": hidden_space.draw_hidden_space,
    "space": weight_space.draw_weight_space,
    "geometry": vectors.draw_vectors,
    "theorem": theorem.draw_theorem,
    "surface": loss_surface.draw_loss_surface,
    "pictures": images.draw_weight_images,
    "scores": confusion_matrix.draw_confusion_matrices,
    "proof": proof.draw_proof,
}
FIGURE_SIZE = (8, 5.5)  # inches
TITLE_WIDTH = 64  # characters
NOTEBOOK_DPI = 100
DEFAULT_FONT = "DejaVu Sans"  # bundled with matplotlib
RC_PARAMETERS = {
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "svg.fonttype": "none",
    "svg.hashsalt": "perceptron-tui",
    "pdf.fonttype": 42,
    "font.family": DEFAULT_FONT,
    "font.size": 12,
    "axes.titlesize": 13,
    "legend.frameon": False,
    "legend.fontsize": 11,
    "savefig.dpi": 200,
}
# Without a date, the same figure always has the same bytes.
METADATA_BY_FORMAT = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


class StyledFigure(Figure):
    """A figure that is saved with RC_PARAMETERS, and that a notebook can display without pyplot."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with _use_figure_style():
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        content = BytesIO()
        self.savefig(content, format="png", dpi=NOTEBOOK_DPI)
        return content.getvalue()


@contextmanager
def _use_figure_style() -> Iterator[None]:
    """Replace the user's matplotlib settings with RC_PARAMETERS, and silence matplotlib's warnings."""
    with style.context(["default", RC_PARAMETERS]), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # matplotlib warns of each missing glyph, and of a tight layout
        yield


def draw_figure(data: FigureData, view: str) -> tuple[StyledFigure, set[str]]:
    """Return `view` of `data`, and those of its characters that no installed font has."""
    check_figure(view, data.snapshot.problem, data.options)
    with _use_figure_style():
        figure = StyledFigure(FIGURE_SIZE, layout="compressed")
        DRAW_FUNCTIONS[view](figure, data)
        title = data.options.title
        if title is None:
            title = (
                data.snapshot.problem.dataset.name if view == "proof" else format_figure_title(data.snapshot)
            )
        if title:
            figure.suptitle(wrap_label(title, TITLE_WIDTH))
        missing_characters = _assign_fonts(figure)
        # With a fixed aspect, the one layout pass of saving can leave a label partly off the page.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        return figure, missing_characters


def export_figure(data: FigureData, view: str, file_format: str) -> tuple[bytes, str]:
    """Return `view` of `data` in `file_format`, and a warning if no installed font has some character."""
    figure, missing_characters = draw_figure(data, view)
    content = BytesIO()
    figure.savefig(content, format=file_format, metadata=METADATA_BY_FORMAT[file_format])
    if not missing_characters or file_format == "svg":
        return content.getvalue(), ""
    examples = "".join(sorted(missing_characters)[:8])
    return (
        content.getvalue(),
        f"No installed font has {examples}, which appear as boxes; svg keeps them as text.",
    )


def _assign_fonts(figure: Figure) -> set[str]:
    """Give the text of `figure` enough installed fonts to cover it. Return the characters that none has."""
    texts = figure.findobj(Text)
    missing = {character for text in texts for character in text.get_text() if not character.isspace()}
    fonts = [
        font
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and not font.name.startswith("Last Resort")
    ]
    families = []
    for font in sorted(fonts, key=lambda font: (font.name != DEFAULT_FONT, font.weight != 400, font.name)):
        if not missing:
            break
        with suppress(OSError, RuntimeError):  # the font was removed after being listed, or is not scalable
            face = font_manager.get_font(font.fname)
            if covered := {character for character in missing if face.get_char_index(ord(character))}:
                families.append(font.name)
                missing -= covered
    for text in texts:
        text.set_fontfamily([*families, "sans-serif"])
    return missing
