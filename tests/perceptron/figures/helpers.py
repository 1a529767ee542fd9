from xml.etree import ElementTree

import numpy as np
from matplotlib.patches import FancyArrowPatch

from perceptron.figures import FigureData, FigureOptions, create_figure


def list_svg_texts(path):
    return [element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def draw_artists(snapshot, view, **options):
    """Return the first axes of the figure of `view`, and its artists by legend label."""
    axes = create_figure(FigureData(snapshot, options=FigureOptions(**options)), view).axes[0]
    return axes, {str(artist.get_label()): artist for artist in axes.get_children()}


def list_arrows(axes):
    """Return the tail and the tip of each arrow on `axes`, in data coordinates."""
    return np.array([patch._posA_posB for patch in axes.patches if isinstance(patch, FancyArrowPatch)])
