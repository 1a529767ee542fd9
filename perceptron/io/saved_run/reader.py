"""Reading a saved run: its model alone, or the whole run by replaying it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import isclose, prod

from perceptron.data.dataset import ClassLabels, Dataset, Feature, Schema
from perceptron.data.matrix import Array, Matrix
from perceptron.data.preprocessing import FeatureTransform
from perceptron.errors import InputError
from perceptron.io.saved_run import FORMAT_VERSION, format_1, format_2
from perceptron.io.saved_run.row_codec import decode_rows, decode_targets
from perceptron.io.saved_run.schema import (
    ChangeSection,
    FeatureEntry,
    PackedRows,
    RowsSection,
    SavedRunDocument,
    TableSection,
)
from perceptron.io.tables.source import TableSource
from perceptron.io.toml import convert_document, parse_toml
from perceptron.learners import get_learner_class
from perceptron.messages import format_as_toml_key, render_message
from perceptron.models.model import Model
from perceptron.number_format import find_max_abs
from perceptron.settings.schema import Settings
from perceptron.text_format import sanitize_text
from perceptron.training.history import ManualChange
from perceptron.training.problem import TrainingProblem, build_transform, filter_supported_settings
from perceptron.training.run import Run

ReadProgressCallback = Callable[[float], None]


@dataclass(frozen=True)
class SavedRun:
    """A saved run whose structure is valid. Its contents are checked as each part is used."""

    source: TableSource
    document: SavedRunDocument

    @classmethod
    def from_source(cls, source: TableSource) -> SavedRun:
        """Parse `source`, in any released format. Raises InputError if it is invalid or of a newer format."""
        file_name = sanitize_text(source.name)
        toml_document = parse_toml(source.decode_text(), file_name)
        version = toml_document.get("format")
        if not isinstance(version, int) or version < 1:
            raise InputError(f"{file_name} is not a saved run: it has no 'format' key with a version number")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{file_name} has format {version}, newer than this version reads; upgrade perceptron-tui"
            )
        document = convert_document(toml_document, SavedRunDocument, file_name)
        if version == 1:
            document.settings = format_1.migrate_settings(document.settings)
        if version <= 2:
            document.settings = format_2.migrate_settings(document.settings)
        return cls(source, document)

    @cached_property
    def settings(self) -> Settings:
        """The run's settings."""
        with self._locate_errors("settings"):
            settings = Settings().with_options(self.document.settings)
            get_learner_class(settings)  # raises InputError for an unknown learner
        return settings

    @cached_property
    def schema(self) -> Schema:
        """The features, label and classes of the run's table."""
        data = self.document.data
        with self._locate_errors("data"):
            features = tuple(map(_decode_feature, data.features))
        classes = ClassLabels(
            positive=sanitize_text(data.positive),
            negatives=_sanitize_names(data.negatives),
            multiclass_names=_sanitize_names(data.multiclass_names),
            is_subset=data.is_class_subset,
        )
        return Schema(
            features=features,
            label=sanitize_text(data.label),
            classes=classes,
            columns=_sanitize_names(data.columns),
            target_columns=_sanitize_names(data.target_columns),
        )

    @cached_property
    def problem_and_model(self) -> tuple[TrainingProblem, Model]:
        """The model at the saved step, and a problem to predict with.

        Nothing is replayed, and the problem has no rows unless the learner needs them to predict.
        """
        position = self.document.position
        if position is None:
            file_name = sanitize_text(self.source.name)
            raise InputError(
                f"{file_name} has no [position], so it has no weights; train it and save it again"
            )
        if get_learner_class(self.settings).needs_training_rows:
            problem = self._build_problem(on_read=None)
        else:
            problem = self._build_problem_without_rows()
        with self._locate_errors("position"):
            _check_parameter_values(position.values, problem)
            return problem, problem.learner.build_model(position.values)

    def replay_run(self, on_read: ReadProgressCallback | None, on_replay: Callable[[Run], None]) -> Run:
        """Return the run, replayed to the saved step. `on_read` and `on_replay` report progress.

        Raises InputError if the replay doesn't reach the saved weights.
        """
        problem = self._build_problem(on_read)
        with self._locate_errors("change"):
            changes = {section.step: _decode_change(section, problem) for section in self.document.changes}
            run = Run(problem, changes)
        position = self.document.position
        if position is None:
            return run
        with self._locate_errors("position"):
            _check_parameter_values(position.values, problem)
            run.finish(on_replay, position.step)
            if run.step < position.step and run.state.epoch_unchanged and problem.learner.has_float_errors:
                # Earlier releases trained on after an epoch that changed no weight.
                run.extend_to(position.step)
                run.finish(on_replay, position.step)
            if run.step != position.step or not _reconcile_weights(run, position.values):
                raise InputError(
                    "the data and settings don't lead to these weights at this step: "
                    "the file was damaged or edited. Remove [position] to open it at the start"
                )
        return run

    @contextmanager
    def _locate_errors(self, section_name: str) -> Iterator[None]:
        """Prefix an InputError with the file name and `section_name`, and word its options as TOML keys."""
        try:
            yield
        except InputError as error:
            file_name = sanitize_text(self.source.name)
            if error.message.startswith(f"{file_name}, ["):  # an inner section has located it
                raise
            reason = render_message(error.message, format_as_toml_key)
            raise InputError(f"{file_name}, [{section_name}]: {reason}") from None

    def _build_problem(self, on_read: ReadProgressCallback | None) -> TrainingProblem:
        data, test = self.document.data, self.document.test
        rows = self.document.rows or RowsSection()
        with self._locate_errors("test"):
            test_dataset = (
                None if test is None else self._build_dataset(test, rows.test, rows.test_targets, on_read)
            )
        with self._locate_errors("data"):
            dataset = self._build_dataset(data, rows.data, rows.data_targets, on_read)
            feature_count = dataset.matrix.column_count
            if len(data.true_weights) not in (0, feature_count + 1):
                raise InputError(
                    f"'hidden-rule' must have {feature_count + 1} numbers, not {len(data.true_weights)}"
                )
            if data.image_size and prod(map(int, data.image_size.split("x"))) != feature_count:
                raise InputError(f"'image' is {data.image_size}, but there are {feature_count:,} features")
            initial_bias = data.initial_bias or Fraction(0)
            _check_float_range([*data.true_weights, initial_bias])
        dataset = replace(
            dataset,
            description=sanitize_text(data.description),
            initial_bias=initial_bias,
            true_weights=data.true_weights,
            image_size=data.image_size,
            incomplete_columns=_sanitize_names(data.incomplete_columns),
        )
        with self._locate_errors("settings"):
            transform = self._build_transform()
            problem = TrainingProblem.from_dataset(dataset, self.settings, test_dataset, transform)
            if self.document.format_version > 2:
                return problem
            settings = format_2.restore_network_start(problem)
            if settings is problem.settings:
                return problem
            return TrainingProblem.from_dataset(dataset, settings, test_dataset, transform)

    def _build_problem_without_rows(self) -> TrainingProblem:
        matrix = Matrix.from_rows([], len(self.schema.features))
        dataset = Dataset(
            "", self.schema, matrix.float_matrix if self.document.data.uses_floats else matrix, b""
        )
        dataset = replace(dataset, target_values=self._decode_targets("", 0))
        settings = replace(self.settings, split=None, order=Settings.order)  # both refer to rows
        with self._locate_errors("settings"):
            return TrainingProblem.from_dataset(dataset, settings, None, self._build_transform())

    def _build_transform(self) -> FeatureTransform | None:
        """Return the transform with the stored means and deviations, or None if the run has none."""
        section = self.document.standardize
        if section is None or not self.settings.standardize:
            return None
        feature_count = len(self.schema.features)
        with self._locate_errors("standardize"):
            transform = build_transform(
                filter_supported_settings(self.settings), feature_count, has_float_cells=True
            )
            input_count = feature_count + len(transform.products)
            _check_float_range([*section.means, *section.deviations])
            means, deviations = tuple(map(float, section.means)), tuple(map(float, section.deviations))
            if len(means) != input_count or len(deviations) != input_count or min(deviations) <= 0:
                raise InputError(f"it must have {input_count} means, and {input_count} deviations above 0")
        return replace(transform, means=means, deviations=deviations)

    def _build_dataset(
        self,
        section: TableSection,
        encoded_rows: str | PackedRows | None,
        encoded_targets: str,
        on_read: ReadProgressCallback | None,
    ) -> Dataset:
        """Return the table that `section` describes, from `encoded_rows` and `encoded_targets` or a file."""
        if section.path:
            dataset = format_1.read_referenced_table(section, self.schema, self.source.path, on_read)
        elif encoded_rows is None:
            raise InputError("its rows are missing from [rows]")
        else:
            dataset = decode_rows(
                encoded_rows, self.schema, section.row_count or 0, uses_floats=section.uses_floats
            )
        if section.row_count not in (None, len(dataset)):
            raise InputError(f"'rows' is {section.row_count}, but there are {len(dataset):,}")
        return replace(
            dataset,
            name=sanitize_text(section.name),
            schema=self.schema,
            notes=(),
            dropped_row_count=section.dropped_row_count,
            target_values=self._decode_targets(encoded_targets, len(dataset)),
        )

    def _decode_targets(self, text: str, row_count: int) -> Array | None:
        """Return the `row_count` rows of numeric targets in `text`, or None if the run has classes."""
        target_count = len(self.schema.target_columns)
        return decode_targets(text, row_count, target_count) if target_count else None


def _sanitize_names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(sanitize_text, names))


def _decode_feature(entry: str | FeatureEntry) -> Feature:
    if isinstance(entry, str):
        return Feature(sanitize_text(entry))
    _check_float_range([entry.fill_value or Fraction(0)])
    return Feature(sanitize_text(entry.column), sanitize_text(entry.category), entry.unit, entry.fill_value)


def _decode_change(section: ChangeSection, problem: TrainingProblem) -> ManualChange:
    """Return the change that `section` describes, after checking that it fits `problem`."""
    rate = problem.settings.rate if section.rate is None else section.rate
    if rate <= 0:
        raise InputError("'rate' must be above 0")
    _check_float_range([rate])
    if section.row_number and section.row_number > len(problem.dataset):
        raise InputError(f"'row' is {section.row_number:,}, but there are {len(problem.dataset):,} rows")
    if section.values is not None:
        _check_parameter_values(section.values, problem)
    problem.check_float_range(rate, section.values or ())
    row_index = None if section.row_number is None else section.row_number - 1
    return ManualChange(section.rate, section.values, row_index)


def _check_parameter_values(values: tuple[Fraction, ...], problem: TrainingProblem) -> None:
    """Raise InputError unless `values` can be the weights and biases of a model for `problem`."""
    if len(values) != len(problem.parameter_names):
        raise InputError(f"'values' must have {len(problem.parameter_names)} numbers, not {len(values)}")
    if not problem.is_exact:
        _check_float_range(values)


def _check_float_range(values: Iterable[Fraction]) -> None:
    """Raise InputError if one of `values` is too large for float64."""
    if find_max_abs(*values) > sys.float_info.max:
        raise InputError(f"a number is out of range: the largest float64 is {sys.float_info.max:.1e}")


def _reconcile_weights(run: Run, saved_values: tuple[Fraction, ...]) -> bool:
    """Return whether the replayed `run` can stand for the one that had `saved_values`.

    exp and tanh differ in their last digit between systems, and training can magnify that. So a learner that
    needs floats always passes: if it has drifted, `saved_values` are applied as a manual change.
    """
    replayed_values, learner = run.result_model.values, run.problem.learner
    if run.problem.is_exact:
        return replayed_values == saved_values
    if not learner.requires_floats(learner.settings):
        return replayed_values == tuple(map(float, saved_values))
    pairs = zip(replayed_values, saved_values, strict=True)
    if not all(isclose(replayed, saved, rel_tol=1e-9, abs_tol=1e-12) for replayed, saved in pairs):
        run.set_values(saved_values)
    return True
