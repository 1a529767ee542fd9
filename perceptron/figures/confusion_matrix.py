"""The confusion matrix as a figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from perceptron.figures.data import FigureData
from perceptron.figures.style import BACKGROUND_COLORS, format_label
from perceptron.formatting.class_labels import format_class_label
from perceptron.models.metrics import Evaluation

MAX_NUMBERED_CLASSES = 26  # a larger matrix has no room for its counts
COLOR_MAP = LinearSegmentedColormap.from_list("counts", ["white", BACKGROUND_COLORS["loss0"]])


def draw_confusion_matrices(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the confusion matrix of the result in `data`, and that of any test rows."""
    snapshot, problem = data.snapshot, data.snapshot.problem
    names = [
        format_label(format_class_label(problem, label), 14) for label in range(len(problem.class_names))
    ]
    evaluations = {"training rows": snapshot.result_evaluation}
    if snapshot.test_evaluation:
        evaluations["test rows"] = snapshot.test_evaluation
    for number, (row_kind, evaluation) in enumerate(evaluations.items(), 1):
        axes = figure.add_subplot(1, len(evaluations), number)
        _draw_matrix(axes, evaluation, names, font_size=min(18, 150 / len(names) / len(evaluations) ** 0.7))
        notes = [f"{row_kind}: {evaluation.error_count:,} of {len(evaluation):,} misclassified"]
        if evaluation.matching_tie_count:
            notes.append(f"including {evaluation.matching_tie_count:,} on the diagonal that tie")
        axes.set_title("\n".join(notes), fontsize=11)


def _draw_matrix(axes: Axes, evaluation: Evaluation, class_names: list[str], font_size: float) -> None:
    """Draw the counts of `evaluation` on `axes` in `font_size`, with targets down and predictions across."""
    counts, positions = np.array(evaluation.confusion_matrix), range(len(class_names))
    axes.imshow(counts, cmap=COLOR_MAP, vmin=0, vmax=max(1, counts.max()))
    if len(class_names) <= MAX_NUMBERED_CLASSES:
        for (target, prediction), count in np.ndenumerate(counts):
            color = "black" if count else "darkgray"
            axes.text(prediction, target, f"{count:,}", ha="center", va="center", size=font_size, color=color)
    rotation = 90 if sum(map(len, class_names)) > 28 else 0
    axes.set_xticks(positions, class_names, rotation=rotation, size=min(12, font_size + 1))
    axes.set_yticks(positions, class_names, size=min(12, font_size + 1))
    axes.set(xlabel="prediction", ylabel="target")
