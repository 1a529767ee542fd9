from itertools import product
from math import cos, pi, sin

import numpy as np
import pytest

from perceptron.data.matrix import Matrix
from perceptron.geometry.decision_surface import DecisionSurface
from perceptron.geometry.viewport import Viewport
from tests.helpers import make_run
from tests.perceptron.geometry.helpers import build_geometry, generate_dataset
from tui.plot.axes import NON_BLANK_PATTERN
from tui.plot.contours import render_boundary

WIDTH, HEIGHT = 36, 12
WEIGHT_PAIRS = [(f"{cos(index * pi / 12):.6f}", f"{sin(index * pi / 12):.6f}") for index in range(24)]
WEIGHT_PAIRS += [("1", "1e-90"), ("1e-90", "1"), ("-1e90", "1"), ("1", "1e-9")]


def compute_corner_scores(model, viewport, column, line):
    """Return the scores of `model` slightly outside the four corners of cell (`column`, `line`)."""
    *weights, bias = map(float, model.values)
    scores = []
    for dx, dy in product((-0.3, 1.3), repeat=2):
        x = viewport.x_range.interpolate_value((column + dx) / WIDTH)
        y = viewport.y_range.interpolate_value(1 - (line + dy) / HEIGHT)
        scores.append(
            sum(weight * value for weight, value in zip(weights, (x, y, x * y), strict=False)) + bias
        )
    return scores


@pytest.mark.parametrize(
    "options",
    [
        *({"weights": f"{a},{b}", "bias": f"{-0.45 * (float(a) + float(b)):.6g}"} for a, b in WEIGHT_PAIRS),
        {"weights": "1,1,-2.5", "bias": "-0.3", "product": "on"},
    ],
)
def test_boundary_and_shades_match_the_scores_at_every_slope(options):
    snapshot = make_run("xor", **options).take_snapshot()
    viewport = Viewport.from_features(snapshot.problem.dataset)
    surface = DecisionSurface(snapshot.problem, snapshot.model, viewport)
    boundary_cells = {
        (match.start(), line)
        for line, text in enumerate(render_boundary(surface, WIDTH, HEIGHT))
        for match in NON_BLANK_PATTERN.finditer(text)
    }
    assert len(boundary_cells) >= HEIGHT
    for (line, column), shade in np.ndenumerate(surface.sample_shades(WIDTH, HEIGHT)[1]):
        scores = compute_corner_scores(snapshot.model, viewport, column, line)
        if min(scores) > 0 or max(scores) < 0:
            assert (shade > 2) == (scores[0] > 0)
            assert (column, line) not in boundary_cells


@pytest.mark.parametrize(
    ("class_count", "options"),
    [
        (2, {"learner": "kernel", "kernel": "rbf"}),
        (2, {"learner": "network", "hidden": "6,4", "activation": "relu", "rate": "0.1"}),
        (3, {"learner": "network"}),
        (3, {"learner": "multiclass"}),
        (7, {"learner": "multiclass"}),
    ],
)
def test_curved_and_multiclass_boundaries_are_drawn_where_the_prediction_changes(class_count, options):
    run = make_run(generate_dataset(2, class_count), **options)
    run.seek(200)
    geometry = build_geometry(run)
    viewport, model, problem = geometry.visible_viewport, geometry.snapshot.model, run.problem
    xs = viewport.x_range.interpolate_value((np.arange(4 * WIDTH) + 0.5) / (4 * WIDTH))
    ys = viewport.y_range.interpolate_value(1 - (np.arange(8 * HEIGHT) + 0.5) / (8 * HEIGHT))
    inputs = Matrix(np.array([(x, y) for y in ys for x in xs]), None)
    scores = model.compute_float_scores(inputs)
    labels = scores.argmax(axis=0) if class_count > 2 else scores[0] > problem.decision_rule.score_threshold
    labels = labels.reshape(8 * HEIGHT, 4 * WIDTH)
    layer = render_boundary(geometry.surface, WIDTH, HEIGHT)
    is_drawn = np.array([[bool(NON_BLANK_PATTERN.match(cell)) for cell in text] for text in layer])
    assert is_drawn.sum() >= HEIGHT // 2
    for line, column in np.ndindex(HEIGHT, WIDTH):
        top, left = max(0, line - 1), max(0, column - 1)
        if is_drawn[line, column]:
            assert len(np.unique(labels[8 * top : 8 * line + 16, 4 * left : 4 * column + 8])) > 1
        if column and labels[8 * line + 4, 4 * column + 2] != labels[8 * line + 4, 4 * column - 2]:
            assert is_drawn[top : line + 2, left : column + 2].any()
