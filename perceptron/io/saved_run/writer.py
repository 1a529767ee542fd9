"""Writing a saved run, which holds everything needed to open it again."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from perceptron.data.dataset import Dataset, Feature
from perceptron.io.atomic_write import write_text
from perceptron.io.input_paths import get_input_paths
from perceptron.io.saved_run import FORMAT_VERSION
from perceptron.io.saved_run.row_codec import encode_rows, encode_targets
from perceptron.io.saved_run.schema import (
    ChangeSection,
    DataSection,
    FeatureEntry,
    PositionSection,
    SavedRunDocument,
    StandardizeSection,
    TableSection,
)
from perceptron.io.tables.limits import SAVED_RUN_MARKER
from perceptron.number_format import Number, count_decimal_places, format_exact, to_fraction
from perceptron.settings.schema import SETTING_OPTIONS, Settings
from perceptron.training.history import ManualChange
from perceptron.training.problem import relabel_for_learner
from perceptron.training.snapshot import RunSnapshot

TOML_INTEGER_LIMIT = 2**63


def save_run(snapshot: RunSnapshot, changes: Mapping[int, ManualChange], path: Path, overwrite: bool) -> None:
    """Write the run at `snapshot`, with its manual `changes` by step, to `path`.

    An existing file needs `overwrite`. The run's training and test tables are never replaced.
    """
    write_text(path, serialize_run(snapshot, changes), overwrite, get_input_paths(snapshot.problem))


def serialize_run(snapshot: RunSnapshot, changes: Mapping[int, ManualChange]) -> Iterator[str]:
    """Yield, in chunks, the TOML text of the run at `snapshot` with its manual `changes` by step."""
    problem = snapshot.problem
    dataset = relabel_for_learner(problem.source_dataset, problem.settings)
    # Rows that `split` holds out are part of `dataset`, and are not saved twice.
    test_dataset = None if problem.source_test_dataset is None else problem.test_dataset
    document = SavedRunDocument(
        format_version=FORMAT_VERSION,
        data=_encode_data_section(dataset),
        test=None if test_dataset is None else _encode_test_section(test_dataset),
        settings=_encode_settings(problem.settings),
        changes=tuple(_encode_change(step, change) for step, change in sorted(changes.items())),
        position=PositionSection(
            step=snapshot.step,
            names=problem.parameter_names,
            values=_to_fractions(snapshot.result_model.values),
        ),
    )
    if problem.transform.means:
        document.standardize = StandardizeSection(
            means=_to_fractions(problem.transform.means),
            deviations=_to_fractions(problem.transform.deviations),
        )
    yield f"{SAVED_RUN_MARKER} Open it with: perceptron-tui FILE\n"
    yield tomli_w.dumps(msgspec.to_builtins(document, enc_hook=_encode_fraction, builtin_types=(Decimal,)))
    # The rows bypass tomli_w, which is slow on long strings. They hold no character that needs escaping.
    yield "\n# Each row: the features in order, then the number of its class, from 0.\n[rows]\n"
    for key, table in (("data", dataset), ("test", test_dataset)):
        if table is not None:
            yield _format_rows_entry(key, table)
        if table is not None and table.target_values is not None:
            yield f"{key}-targets = '''\n{encode_targets(table.target_values)}'''\n"


def _encode_data_section(dataset: Dataset) -> DataSection:
    schema = dataset.schema
    return DataSection(
        name=dataset.name,
        row_count=len(dataset),
        uses_floats=dataset.matrix.scale is None,
        dropped_row_count=dataset.dropped_row_count,
        description=dataset.description,
        features=list(map(_encode_feature, schema.features)),
        label=schema.label,
        target_columns=schema.target_columns,
        positive=schema.classes.positive,
        negatives=schema.classes.negatives,
        multiclass_names=schema.classes.multiclass_names,
        is_class_subset=schema.classes.is_subset,
        columns=schema.columns,
        initial_bias=dataset.initial_bias or None,
        true_weights=dataset.true_weights,
        image_size=dataset.image_size,
        incomplete_columns=dataset.incomplete_columns,
    )


def _encode_test_section(dataset: Dataset) -> TableSection:
    return TableSection(
        name=dataset.name,
        row_count=len(dataset),
        uses_floats=dataset.matrix.scale is None,
        dropped_row_count=dataset.dropped_row_count,
    )


def _encode_feature(feature: Feature) -> str | FeatureEntry:
    """Return the column name of a plain numeric `feature`, and a full entry for any other."""
    if feature == Feature(feature.column):
        return feature.column
    fill_value = None if feature.fill_value is None else to_fraction(feature.fill_value)
    return FeatureEntry(feature.column, feature.category, feature.unit, fill_value)


def _encode_settings(settings: Settings) -> dict[str, Any]:
    """Return the values of `settings` that are set: numbers and booleans as they are, the rest as text."""
    encoded = {}
    for option in SETTING_OPTIONS:
        value = getattr(settings, option.attribute)
        if value is not None:
            encoded[option.name] = value if isinstance(value, int | Fraction) else option.format_value(value)
    return encoded


def _encode_change(step: int, change: ManualChange) -> ChangeSection:
    return ChangeSection(
        step=step,
        rate=change.rate,
        values=_to_fractions(change.values) if change.values else None,
        row_number=None if change.row is None else change.row + 1,
    )


def _format_rows_entry(key: str, dataset: Dataset) -> str:
    """Return the TOML line that assigns the rows of `dataset` to `key`."""
    rows = encode_rows(dataset)
    if isinstance(rows, str):
        return f"{key} = '''\n{rows}'''\n"
    return f"{key} = {{ type = '{rows.cell_type}', scale = '{rows.scale}', bytes = '{rows.payload}' }}\n"


def _to_fractions(values: Sequence[Number]) -> tuple[Fraction, ...]:
    return tuple(map(to_fraction, values))


def _encode_fraction(value: Fraction) -> int | Decimal | str:
    """Return `value` as a TOML integer or decimal, or as a ratio such as "31/18" if it has no decimal."""
    if count_decimal_places(value) is None:
        return format_exact(value, ratio=True)
    if value.denominator == 1 and abs(value) < TOML_INTEGER_LIMIT:
        return int(value)
    return Decimal(format_exact(value))
