"""The weights of a model as images, for a dataset whose features are pixels."""

import numpy as np

from perceptron.data.matrix import Array
from perceptron.models.model import Model, normalize_weights
from perceptron.training.presentation import get_image_size
from perceptron.training.problem import TrainingProblem


def compute_weight_images(problem: TrainingProblem, *models: Model) -> Array:
    """Return an image for each first-layer unit of each of `models`, indexed [image, y, x].

    The images are normalized together, so only the ratios between weights are preserved.
    """
    width, height = get_image_size(problem) or (1, 1)
    pixel_weights, scales = [], []
    for model in models:
        for unit in model.scaled_weights[: model.first_layer_size]:
            pixel_weights.append(unit[: width * height])
            scales.append(model.weight_scale)
    weights = np.array(pixel_weights, object if models[0].weight_scale else float)
    if len(set(scales)) > 1:
        weights = weights * np.array(scales)[:, None]
    return normalize_weights(weights).reshape(-1, height, width)
