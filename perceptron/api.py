"""The public Python interface. It opens runs as the command line does, so it gives the same numbers."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from perceptron.data.matrix import Array, Matrix
from perceptron.errors import InputError
from perceptron.io.atomic_write import FileStamp, read_file_stamp
from perceptron.io.saved_run import is_saved_run
from perceptron.io.tables.arrays import InMemoryTable, approximate_rows, encode_rows, format_cell, parse_label
from perceptron.io.tables.reader import read_inference_rows
from perceptron.io.tables.source import TableSource
from perceptron.keywords import RunKeywords, expand_signature
from perceptron.loading import RunOptions, find_source, is_built_in
from perceptron.messages import format_as_keyword, mention_option, render_message
from perceptron.models.metrics import Evaluation
from perceptron.models.model import Unit
from perceptron.models.network import NetworkModel
from perceptron.number_format import Number
from perceptron.settings.options import is_sequence
from perceptron.settings.schema import TIMEOUT_OPTION
from perceptron.text_format import format_count
from perceptron.training.problem import list_ignored_settings
from perceptron.training.run import Run
from perceptron.training.snapshot import RunSnapshot
from perceptron.training.trials import TRIAL_COUNT_OPTION, Trial, run_trials

if TYPE_CHECKING:
    from perceptron.figures.export import StyledFigure

DataInput = Any  # a built-in name, a path, (rows, labels) as lists or arrays, or a DataFrame
WeightValues = list[Number] | list[list[Number]]  # for the multiclass learner, one list for each class


@dataclass(frozen=True, kw_only=True)
class TrainingStep:
    """One step of training, on one row.

    Attributes:
        number: The step, from 1.
        epoch: The epoch, from 1.
        row: The row, from 1.
        inputs: The row's inputs, after any products and standardizing.
        wanted: The target, as an index into the run's `classes`; or the numeric target, or a list of them.
        score: The weighted sum, with the weights before the step.
        said: The prediction, as an index into `classes`; None for a tie under `tie="mistake"`. With
            numeric targets, the output, or a list of the outputs.
        error: The error that the update rule uses.
        updated: Whether the step made an update.
        weights: The weights after the step.
        bias: The bias after the step.
    """

    number: int
    epoch: int
    row: int
    inputs: list[Number]
    wanted: int | float | list[float]
    score: Number
    said: int | float | list[float] | None
    error: Number
    updated: bool
    weights: WeightValues
    bias: Number | list[Number]


@dataclass(frozen=True)
class Proof:
    """Whether the data is linearly separable, with an exact certificate. Rows are numbered from 1.

    Attributes:
        separable: True or False, or None if it was not decided in time.
        rows: The number of rows.
        features: The names of the inputs.
        rows_left_out: The number of rows that were dropped while reading.
        weights: If separable, the weights of a separating hyperplane.
        bias: Its bias.
        margin: The margin γ of the convergence theorem.
        margin_units: "standardized" if the margins are in standardized units.
        geometric_margin: The distance from the maximum-margin hyperplane to the nearest row.
        widest_weights: The weights of the maximum-margin hyperplane.
        widest_bias: Its bias.
        nearest_rows: Its support vectors.
        radius: The length R of the longest input vector, where the convergence theorem applies.
        mistake_bound: The theorem's bound (R/γ)² on the number of updates.
        conflict: If not separable, rows that no hyperplane can all classify correctly.
        multipliers: For each of those rows, its coefficient in the sum of inequalities that is contradictory.
        origin_multiplier: The coefficient of the origin, which a fixed bias makes one more row.
        measured_from: The means that the inputs were centred on, if the conflict depends on them.
        lines: The line in the file of each of `nearest_rows` or `conflict`.
    """

    separable: bool | None
    rows: int
    features: Sequence[str]
    rows_left_out: int = 0
    weights: Sequence[Fraction] | None = None
    bias: Fraction | None = None
    margin: float | None = None
    margin_units: str | None = None
    geometric_margin: float | None = None
    widest_weights: Sequence[Fraction] | None = None
    widest_bias: Fraction | None = None
    nearest_rows: Sequence[int] | None = None
    radius: float | None = None
    mistake_bound: int | None = None
    conflict: Sequence[int] | None = None
    multipliers: Sequence[int] | None = None
    origin_multiplier: int | None = None
    measured_from: Sequence[float] | None = None
    lines: Sequence[int] | None = None


class TrainedRun:
    """A run at its end, or at the step where it was saved. `train` and `load` return one.

    The results that need a pass over the rows are computed when they are first read. A run can be pickled.

    Attributes:
        weights: The resulting weights: Fractions if the run is exact, and otherwise floats. For the
            multiclass learner, one list for each class; for a network, those of the output unit.
        bias: The resulting bias, or one for each class.
        hidden: A network's hidden units, each with its `weights` and `bias`.
        layers: A network's layers, the output last: for each unit, `[*weights, bias]`. Otherwise empty.
        outcome: "converged", "cycle", "limit" or "diverged"; None if the run was saved before its end.
        epochs: The number of epochs.
        updates: The number of updates.
        wrong: The number of training rows that the result misclassifies; None with numeric targets.
        loss: The learner's loss on the training rows.
        test_error: The fraction of test rows that are misclassified, or None if there are none.
        test_loss: The loss on the test rows, or None if there are none.
        updates_per_epoch: The number of updates in each epoch.
        updates_per_row: The number of updates that each row caused, for up to 10,000 rows.
        features: The names of the inputs.
        classes: The labels, class 0 first; empty with numeric targets.
        targets: The names of the numeric targets, if there are any.
        rows_left_out: The number of rows that were dropped while reading.
        notes: Notices about how the data was read, and about ignored settings.
    """

    def __init__(self, run: Run, original_labels: Mapping[str, Any], own_file_stamp: FileStamp = ()) -> None:
        """Capture `run` at its current step.

        `original_labels` maps class names to the caller's own values. `own_file_stamp` identifies the file
        that the run was opened from.
        """
        problem = run.problem
        self._run = run
        self._problem = problem
        self._model = run.result_model
        self._step_count = run.step
        self._changes = run.history.changes
        self._own_file_stamps = {own_file_stamp}

        self.weights, self.bias = self._model.get_weights_and_bias()
        self.outcome: str | None = run.outcome
        self.epochs = -(-run.step // max(1, run.epoch_length))  # rounded up
        self.updates = run.state.updates
        self.features = list(problem.input_names)
        class_names = problem.class_names if problem.has_classes else ()
        self.classes = [
            original_labels[name] if name in original_labels else parse_label(name) for name in class_names
        ]
        self.targets = list(problem.examples.target_names)
        self.rows_left_out = problem.source_dataset.dropped_row_count

    @cached_property
    def hidden(self) -> list[Unit]:
        return list(self._model.hidden_units)

    @cached_property
    def layers(self) -> list[list[list[float]]]:
        model = self._model
        return (
            [weights.tolist() for weights in model.layer_weights] if isinstance(model, NetworkModel) else []
        )

    @property
    def wrong(self) -> int | None:
        return self._training_evaluation.error_count if self._problem.has_classes else None

    @property
    def loss(self) -> float:
        return self._training_evaluation.loss

    @property
    def test_error(self) -> float | None:
        evaluation = self._test_evaluation
        return evaluation.error_rate if evaluation and self._problem.has_classes else None

    @property
    def test_loss(self) -> float | None:
        return self._test_evaluation.loss if self._test_evaluation else None

    @cached_property
    def updates_per_epoch(self) -> list[int]:
        return list(self._snapshot.updates_per_epoch)

    @cached_property
    def updates_per_row(self) -> list[int]:
        return list(self._snapshot.updates_per_row.tolist())

    @cached_property
    def notes(self) -> list[str]:
        notes = [render_message(note, format_as_keyword) for note in self._problem.source_dataset.notes]
        ignored_names = list_ignored_settings(self._problem.settings)
        return notes + [f"This learner ignores {name}." for name in ignored_names]

    @property
    def _training_evaluation(self) -> Evaluation:
        return self._problem.evaluator.evaluate_model(self._model)

    @property
    def _test_evaluation(self) -> Evaluation | None:
        evaluator = self._problem.test_evaluator
        return evaluator.evaluate_model(self._model) if evaluator else None

    @cached_property
    def _snapshot(self) -> RunSnapshot:
        """Lazy, since taking a snapshot replays the last segment of training."""
        return self._run.take_snapshot()

    def __getstate__(self) -> dict[str, Any]:
        """Return the state to pickle, with the snapshot in place of the run's buffers and compiled code."""
        state = {**vars(self), "_snapshot": self._snapshot}
        state.pop("_run", None)
        return state

    def __repr__(self) -> str:
        problem = self._problem
        counts = f"{format_count(self.epochs, 'epoch')} and {format_count(self.updates, 'update')}"
        if self.wrong is None:
            result = f"loss {self.loss:.4g}"
        else:
            result = f"{self.wrong:,} of {format_count(len(problem.dataset), 'row')} misclassified"
        if self.test_error is not None:
            result += f", test error {self.test_error:.3g}"
        subject = f"{problem.settings.learner} on {problem.source_dataset.name}"
        return f"<{subject}: {self.outcome or 'unfinished'} after {counts}, {result}>"

    def steps(self) -> Iterator[TrainingStep]:
        """Replay the run, yielding every step or, with `mistakes_only`, those that update."""
        from perceptron.io.export.step_table import iter_listed_steps
        from perceptron.training.network_trace import trace_step

        for step in iter_listed_steps(Run(self._problem, self._changes), self._step_count):
            weights, bias = step.after.get_weights_and_bias()
            target: Any = step.target
            prediction: Any = step.prediction.label
            if self.targets:
                trace = trace_step(step)
                targets, outputs = list(trace.targets), list(trace.outputs)
                target, prediction = (targets, outputs) if len(targets) > 1 else (targets[0], outputs[0])
            yield TrainingStep(
                number=step.number,
                epoch=step.epoch,
                row=step.row + 1,
                inputs=list(step.prediction.inputs),
                wanted=target,
                score=step.prediction.score,
                said=prediction,
                error=step.error,
                updated=step.updated,
                weights=weights,
                bias=bias,
            )

    def to_frame(self) -> Any:
        """Return the steps of `steps()` as a pandas DataFrame of floats. Raises ImportError without pandas.

        The columns are `step`, `epoch`, `row`, `x(name)` for each input, `rate`, `score`, `target`,
        `prediction`, `error`, `updated`, and the weights after the step: `w(name)` for each, and `bias`.
        """
        from perceptron.io.export.step_frame import build_step_frame

        return build_step_frame(Run(self._problem, self._changes), self._step_count, self.updates)

    def plot(
        self,
        view: str | None = None,
        *,
        title: str | None = None,
        weight_vector: bool = False,
        previous_line: bool = False,
    ) -> StyledFigure:
        """Return the matplotlib figure that `export --view` draws. A notebook displays it.

        Args:
            view: "boundary" (the default), "curve" (the default with numeric targets), "network", "hidden",
                "space", "geometry", "theorem", "surface", "pictures", "scores" or "proof".
            title: Plain text in place of the default title; "" leaves it out.
            weight_vector: Draw the weights as an arrow from the boundary.
            previous_line: Draw the boundary from before the latest update too.
        """
        from perceptron.figures import FigureData, FigureOptions, create_figure
        from perceptron.figures.views import get_default_view

        options = FigureOptions(None if title is None else str(title), weight_vector, previous_line or None)
        view = get_default_view(self._problem) if view is None else str(view)
        return create_figure(FigureData(self._snapshot, options=options), view)

    def predict(self, rows: DataInput) -> list[Any]:
        """Return one of `classes` for each of `rows`: lists, an array, a DataFrame or the path of a table.

        With numeric targets, a row gets a number, or a list with one for each target.
        A row with a missing value that can't be filled, or with an invalid cell, gets None.
        """
        problem, model, schema = self._problem, self._model, self._problem.dataset.schema
        is_sized = isinstance(rows, list | tuple) or getattr(rows, "ndim", 0) > 0
        if is_sized and len(rows) == 0:
            return []
        usable_mask: list[bool] | None
        if isinstance(rows, str | os.PathLike):
            file_rows = read_inference_rows(find_source(_decode_path(rows)), schema)
            matrix, usable_mask = file_rows.matrix, file_rows.usable_mask
        elif self._is_linear_in_features and (approximation := approximate_rows(rows, schema)):
            class_indices, is_uncertain = problem.decision_rule.estimate_labels(model, *approximation)
            if is_uncertain.any():
                matrix, _ = encode_rows(np.asarray(rows)[is_uncertain], schema)
                class_indices[is_uncertain] = self._predict_class_indices(matrix)
            return self._list_classes(class_indices)
        else:
            matrix, usable_mask = encode_rows(rows, schema)
        if isinstance(model, NetworkModel) and self.targets:
            outputs = model.compute_outputs(problem.transform.apply(matrix))
            predictions: list[Any] = (outputs if len(self.targets) > 1 else outputs[:, 0]).tolist()
        else:
            predictions = self._list_classes(self._predict_class_indices(matrix))
        if usable_mask is None:
            return predictions
        remaining = iter(predictions)
        return [next(remaining) if is_usable else None for is_usable in usable_mask]

    @cached_property
    def _is_linear_in_features(self) -> bool:
        """Whether the model is a classifier whose scores are weighted sums of the untransformed features."""
        problem = self._problem
        is_transformed = problem.transform.products or problem.transform.means
        return problem.has_classes and problem.is_linear and not is_transformed

    def _predict_class_indices(self, features: Matrix) -> Array:
        """Return an index into `classes` for each row of `features`."""
        problem, model = self._problem, self._model
        decision_rule = problem.decision_rule
        if not (problem.is_exact and self._is_linear_in_features and features.scale is None):
            return decision_rule.predict_labels(model, problem.transform.apply(features))
        # Converting floats to decimals is slow, so only the rows near a tie are converted.
        class_indices, is_uncertain = decision_rule.estimate_labels(model, features)
        if is_uncertain.any():
            uncertain_rows = features.select_rows(is_uncertain).exact_matrix
            class_indices[is_uncertain] = decision_rule.predict_labels(model, uncertain_rows)
        return class_indices

    def _list_classes(self, class_indices: Array) -> list[Any]:
        """Return the element of `classes` at each of `class_indices`."""
        # An array of small integers becomes a list several times faster than one of objects.
        are_bytes = all(type(label) is int and -128 <= label < 128 for label in self.classes)
        classes: Array = np.fromiter(self.classes, np.int8 if are_bytes else object)
        labels: list[Any] = classes.take(class_indices).tolist()
        return labels

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write the run to `path`, as a file that `load` and the simulator open.

        Without `force`, only this run's own file is replaced: one that it was loaded from or saved to, and
        that has not changed since. The tables that it was trained and tested on are never replaced.
        """
        from perceptron.io.saved_run.writer import save_run

        path = _expand_path(path)
        stamp = read_file_stamp(path)
        is_own_file = bool(stamp) and stamp in self._own_file_stamps
        save_run(self._snapshot, self._changes, path, overwrite=force or is_own_file)
        self._own_file_stamps.add(read_file_stamp(path))


@expand_signature(RunKeywords)
def train(
    data: DataInput, labels: Any = None, *, test: DataInput = None, **settings: Unpack[RunKeywords]
) -> TrainedRun:
    """Train on `data` until the run converges, cycles or reaches its limit, and return the run.

    A setting takes a Python value, or the text that its flag takes; None selects its default. A float
    stands for the decimal that it prints as, so 0.1 is exactly a tenth.

    Args:
        data: A built-in name such as "xor", the path of a table or a saved run, `(rows, labels)` as lists
            or arrays, or a DataFrame. With `labels`, it is only the rows, as in `train(X, y)`.
        labels: The label of each row of `data`.
        test: Held-out rows to evaluate on, as a path, `(rows, labels)` or a DataFrame.

    Learning:
        rate: The learning rate, above 0. Default 0.1.
        learner: "perceptron" (the default), "pocket", "logistic", "network", "adaline", "averaged",
            "kernel", "multiclass" or "hebb". A setting that the learner doesn't use is listed in `notes`.
        hidden: The size of each of the network's hidden layers, such as [4, 3]: up to 4 layers of up to 64
            units. 0 is no hidden layer. Default 5.
        activation: Of the hidden units: "tanh" (the default), "sigmoid", "relu" or "step".
        output: The output units' activation: "sigmoid", "softmax", "linear", "relu" or "step". Default:
            sigmoid for two classes, softmax for more, and linear with `target`.
        loss: "log" or "squared". Default: log for class labels under sigmoid or softmax, otherwise squared.
        momentum: The fraction of a weight's previous change that the network adds to its next. Default 0.
        threshold: The probability above which logistic and network predict class 1. Default 0.5.
        kernel: "poly" (the default), which is (1 + x·z)^degree, or "rbf", which is e^(-gamma·|x - z|²).
        gamma: The coefficient of the rbf kernel, above 0. Default 1.
        margin: Update whenever y × score ≤ `margin`, and not only on a mistake.
        batch: If True, make one update for each epoch: the sum of its rows' updates.
        ease: Decay the rate after every `ease` steps, to a half, a third, a quarter and so on.
        close_enough: Make no update for a row whose error is within ±`close_enough`.

    Conventions:
        like: A course's preset, which other settings override: "mit", "li-hang", "cs188", "ntu", "hagan",
            "sklearn" or "none" (the default).
        notation: How the rule is shown: "binary" (0 and 1), "bipolar" (±1) or "auto" (the default).
        tie: What a score of exactly 0 predicts: "negative" (the default), "positive" or "mistake".
        no_bias: If True, the bias stays 0.
        fixed_bias: If True, the bias keeps its initial value.
        float: If True, compute in float64 instead of exactly.

    Start and stop:
        weights: The initial weights: a sequence, or one sequence for each unit. Default 0.
        bias: The initial bias: a number, or one for each unit. Default 0, but -0.5 for "walk".
        start: "zero" (the default), or "random" for tenths from -1 to 1 where no value is given.
        seed: The seed for random starts, orders, splits and generated data. Default 0.
        order: "given" (the default), "shuffle-once", "shuffle", "random-mistake", or the numbers, from 1,
            of the rows that an epoch visits, such as [2, 3, 1].
        epochs: Stop after this many epochs, and not on a cycle. By default the limit is 1,000.
            With 0, the starting weights are the result.
        updates: Stop after this many updates, and not on a cycle.

    Inputs:
        product: If True, add the product of the first two features.
        degree: Add all powers and products up to this degree, at most 12. The poly kernel's default is 2.
        standardize: If True, rescale each input to mean 0 and standard deviation 1.
        split: The fraction of the rows to hold out for testing.
        fresh: If True, each run of `repeat` generates new rows. It does nothing in `train`.

    Display:
        image: The (width, height) of the image that the features are the pixels of, row by row.
        mistakes_only: If True, `steps()` yields only the steps that update.

    Tables (a column is a name, or a number from 1):
        label: The column to learn. Default: the last.
        target: Columns for the network to learn as numbers, with one output unit each. With
            `(rows, labels)`, these are names for the columns of `labels`, such as "y".
        positive: The label that is class 1.
        classes: Keep only the rows with these labels.
        features: The columns to learn from. Default: all but the label.
        ignore: Columns to leave out.
        words: Columns that are categorical even if they hold numbers.
        missing: "drop" the rows that have a missing value, however many, or "fill" it with the mean.
        header: "yes" or "no": whether the first row of a file holds the column names.
        sheet: The sheet of a workbook to read.
        encoding: The encoding of a file, such as "cp1252".

    Generated data:
        size: The number of rows.
        noise: From 0 to 1: how scattered or mislabelled the rows are.
        balance: The fraction of the rows that are in class 1.

    Raises:
        InputError: A ValueError, if the data or a setting is invalid.
    """
    # The stamp is taken before reading. If `data` is a table, `save` refuses it as an input all the same.
    is_file = isinstance(data, os.PathLike) or (isinstance(data, str) and not is_built_in(data))
    stamp = read_file_stamp(_expand_path(data)) if is_file else ()
    run, original_labels = _open_run(data, labels, test, parse_keywords(settings))
    return train_run(run, original_labels, stamp)


@expand_signature(RunKeywords)
def repeat(
    data: DataInput, labels: Any = None, *, runs: int, test: DataInput = None, **settings: Unpack[RunKeywords]
) -> list[Trial]:
    """Train `runs` times, with the seeds that count up from `seed`, and return a summary of each run.

    A summary is a named tuple of `outcome`, `epochs`, `updates`, `wrong` and `test_error`, and with numeric
    targets `loss` and `test_loss`, so `pandas.DataFrame` takes the list. The other parameters are those of
    `train`. Raises InputError, a ValueError, if one is invalid.
    """
    trial_count = TRIAL_COUNT_OPTION.parse_value(runs)
    options = parse_keywords(settings)
    run, _ = _open_run(data, labels, test, options)
    problem = run.problem
    problem.check_trainable()
    generate_datasets = None
    if problem.settings.fresh:
        generate_datasets = options.make_dataset_generator(data if isinstance(data, str) else "")
        if problem.test_examples:
            conflicts = mention_option("test") + " and " + mention_option("split") + " don't apply"
            raise InputError(mention_option("fresh") + " generates its own test rows, so " + conflicts)
    run.trainer.share_jit_policy()
    return list(run_trials(problem, trial_count, lambda run: None, generate_datasets, run.trainer.jit_policy))


@expand_signature(RunKeywords)
def check(
    data: DataInput, labels: Any = None, *, seconds: int = 30, **settings: Unpack[RunKeywords]
) -> Proof:
    """Decide whether `data` is linearly separable, in at most `seconds`, and return the proof.

    The other parameters are those of `train`. Raises InputError, a ValueError, if one is invalid.
    """
    from perceptron.analysis.separability.constraint_generation import decide_separability
    from perceptron.analysis.separability.result import to_json_fields

    timeout = TIMEOUT_OPTION.parse_value(seconds)
    run, _ = _open_run(data, labels, None, parse_keywords(settings))
    return Proof(**to_json_fields(decide_separability(run.problem, timeout), run.problem))


def load(path: str | os.PathLike[str]) -> TrainedRun:
    """Return the run that is saved at `path`, at its saved step. Raises InputError if it is not valid."""
    source = TableSource.from_path(_decode_path(path))
    if not is_saved_run(source):
        raise InputError(f"{source.name} is not a saved run")
    stamp = read_file_stamp(source.path)
    return TrainedRun(RunOptions().open_run(source), {}, stamp)


def train_run(run: Run, original_labels: Mapping[str, Any], own_file_stamp: FileStamp = ()) -> TrainedRun:
    """Train `run` to its end, and return it as a `TrainedRun` with `original_labels` and `own_file_stamp`."""
    run.problem.check_trainable()
    run.trainer.share_jit_policy()
    run.finish()
    return TrainedRun(run, original_labels, own_file_stamp)


def parse_keywords(keywords: Mapping[str, Any]) -> RunOptions:
    """Return the options for the keyword arguments `keywords` of `train` or `check`."""
    raw_values = {name.replace("_", "-"): value for name, value in keywords.items() if value is not None}
    # Labels are named as the table's own cells are, so that True and 1.0 match.
    if "positive" in raw_values:
        raw_values["positive"] = format_cell(raw_values["positive"])
    if is_sequence(classes := raw_values.get("classes")):
        raw_values["classes"] = list(map(format_cell, classes))
    return RunOptions.parse(raw_values)


def _open_run(
    data: DataInput, labels: Any, test: DataInput, options: RunOptions
) -> tuple[Run, dict[str, Any]]:
    """Return a run on `data`, any separate `labels` and `test`, and the caller's own class labels."""
    if labels is not None:
        if isinstance(data, str | os.PathLike):
            raise InputError("a dataset or a file has its own labels; choose their column with label=")
        data = (data, labels)
    original_labels: dict[str, Any] = {}
    if isinstance(data, str):
        run = options.open_run(data)
    elif isinstance(data, os.PathLike):  # never a built-in name
        run = options.open_run(TableSource.from_path(_decode_path(data)))
    else:
        table = InMemoryTable.from_data(data, options.columns.target)
        dataset = table.to_dataset(options.columns)
        original_labels = table.get_original_labels(dataset.schema)
        run = options.open_run(dataset)

    if isinstance(test, str | os.PathLike):
        run.replace_problem(options.read_test_set(run.problem, TableSource.from_path(_decode_path(test))))
    elif test is not None:
        test_dataset = InMemoryTable.from_data(test, run.problem.examples.target_names).to_test_dataset(
            run.problem.source_dataset.schema, allow_mostly_dropped=bool(options.columns.missing)
        )
        run.replace_problem(run.problem.attach_test_dataset(test_dataset))
    if not len(run.problem.dataset):
        raise InputError(f"{run.problem.dataset.name} has no rows yet")
    return run, original_labels


def _decode_path(path: object) -> str:
    """Return `path` as text. Raises InputError if it is not a path."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a path is text or a Path, not {type(path).__name__}")
    return os.fsdecode(path)


def _expand_path(path: object) -> Path:
    """Return `path` as a Path, with a leading ~ expanded."""
    return Path(os.path.expanduser(_decode_path(path)))
