"""Running given weights forward over a table, with no training."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron.data.dataset import ClassLabels, Dataset
from perceptron.errors import InputError
from perceptron.io.saved_run import is_saved_run
from perceptron.io.tables.reader import read_dataset
from perceptron.io.tables.source import TableSource
from perceptron.learners import get_learner_class
from perceptron.learners.adaline import Adaline
from perceptron.learners.mlp import Network
from perceptron.loading import ReadProgressCallback, RunOptions
from perceptron.messages import mention_option
from perceptron.models.model import Model
from perceptron.models.network import NetworkModel
from perceptron.number_format import Number
from perceptron.settings.schema import Settings
from perceptron.text_format import format_count
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run


class UnitValues(NamedTuple):
    """The weighted sum and the activation of every unit for one row, the output units last."""

    weighted_sums: tuple[Number, ...]
    activations: tuple[Number, ...]


def open_evaluation_run(
    options: RunOptions, data: str | TableSource, on_read: ReadProgressCallback | None = None
) -> Run:
    """Return a run whose result is the model to evaluate: that of a saved run, or the `weights` in `options`.

    `data` is a built-in name, a saved run or a table. Every column of a table is an input, unless `options`
    names it as the label or a target. `on_read` reports progress.
    """
    if isinstance(data, TableSource) and is_saved_run(data):
        return options.open_run(data, on_read=on_read)
    settings = Settings().with_values(options.settings)
    if "weights" not in get_learner_class(settings).supported_settings:
        raise InputError(f"the {settings.learner} learner takes no " + mention_option("weights"), "learner")
    if settings.weights is None:
        raise InputError("there are no weights to evaluate: give " + mention_option("weights"), "weights")
    if settings.split:
        raise InputError(mention_option("split") + " doesn't apply, since every row is evaluated", "split")
    if isinstance(data, str) or options.columns.label or options.columns.target:
        return options.open_run(data, on_read=on_read)
    options.check_data_argument(data)
    dataset = read_dataset(data, replace(options.columns, unlabelled=True), on_read)
    dataset, settings = _add_output_units(dataset, settings, len(settings.weights.groups))
    return Run(TrainingProblem.from_dataset(dataset, settings))


def _add_output_units(dataset: Dataset, settings: Settings, unit_count: int) -> tuple[Dataset, Settings]:
    """Return the unlabelled `dataset` with placeholder targets for the output units, and `settings` to match.

    The outputs are those of the `unit_count` units that are not hidden.
    """
    learner_class = get_learner_class(settings)
    if not learner_class.accepts_many_classes:
        return dataset, settings
    hidden_count = sum(settings.hidden) if learner_class is Network else 0
    if unit_count <= hidden_count:
        mismatch = f" has {format_count(unit_count, 'group')}, but needs one for each of the "
        units = f"{format_count(hidden_count, 'hidden unit')} of " + mention_option("hidden")
        raise InputError(mention_option("weights") + mismatch + units + ", and then the outputs", "weights")
    names = tuple(f"out{number}" for number in range(1, unit_count - hidden_count + 1))
    if learner_class is not Network:
        classes = ClassLabels(multiclass_names=names if len(names) > 1 else (*names, "out2"))
        return replace(dataset, schema=replace(dataset.schema, classes=classes)), settings
    if len(names) == 1:
        return dataset, settings
    output = "sigmoid" if settings.output_activation == "auto" else settings.output_activation
    dataset = replace(
        dataset,
        schema=replace(dataset.schema, target_columns=names),
        target_values=np.zeros((len(dataset), len(names))),
    )
    return dataset, replace(settings, output_activation=output, loss="auto")


def iter_unit_values(problem: TrainingProblem, model: Model) -> Iterator[UnitValues]:
    """Yield the values of the units of `model` for each training row of `problem`.

    Outside a network, an activation is the probability for logistic regression, the weighted sum for Adaline,
    1 for the top class of a multiclass perceptron and 0 for the rest, and otherwise the predicted label.
    """
    for row_index in range(len(problem.dataset)):
        if isinstance(model, NetworkModel):
            layers = model.propagate_row(problem.inputs[row_index][:-1])
            yield UnitValues(tuple(layers.weighted_sums), tuple(layers.activations))
            continue
        prediction = problem.decision_rule.predict_row(model, problem.inputs, row_index)
        activations: tuple[Number, ...]
        if prediction.probability is not None:
            activations = (prediction.probability,)
        elif isinstance(problem.learner, Adaline):
            activations = prediction.scores
        elif problem.learner.is_multiclass:
            activations = tuple(int(index == prediction.label) for index in range(len(prediction.scores)))
        else:
            activations = (prediction.label or 0,)
        yield UnitValues(prediction.scores, activations)
