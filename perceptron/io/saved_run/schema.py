"""The structure of a saved run, for both reading and writing.

A key in the file is its attribute's name with hyphens, unless `field(name=...)` gives it. Keys never change.
"""

from fractions import Fraction
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

NonNegativeInt = Annotated[int, Meta(ge=0)]


class Section(Struct, rename="kebab", forbid_unknown_fields=True, omit_defaults=True):
    """The base of every TOML table in a saved run."""


class FeatureEntry(Section):
    """A feature that is more than a plain numeric column."""

    column: str
    category: str = field(default="", name="word")  # if set, the feature is 1 where the column has this value
    unit: str = ""
    fill_value: Fraction | None = field(default=None, name="fill")


class Format1ColumnChoice(Section):
    """The column options with which a format 1 run read the table that it refers to."""

    label: str = ""
    positive: str = ""
    features: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    header: str = ""


class TableSection(Section, kw_only=True):
    """`[test]`, and the keys that `[data]` shares with it."""

    name: str
    row_count: NonNegativeInt | None = field(default=None, name="rows")
    uses_floats: bool = field(default=False, name="doubles")
    # Format 1 referred to a long table instead of holding it.
    path: str = ""
    sha256: str = ""
    column_choice: Format1ColumnChoice | None = field(default=None, name="choice")
    dropped_row_count: NonNegativeInt = field(default=0, name="rows-left-out")


class DataSection(TableSection, kw_only=True):
    """`[data]`: everything about the training table but its rows."""

    description: str = field(default="", name="about")
    features: Annotated[list[str | FeatureEntry], Meta(min_length=1)]
    label: str
    target_columns: tuple[str, ...] = field(default=(), name="targets")
    positive: str = "1"
    negatives: Annotated[tuple[str, ...], Meta(min_length=1)] = ("0",)
    multiclass_names: tuple[str, ...] = field(default=(), name="classes")
    is_class_subset: bool = field(default=False, name="other-classes-set-aside")
    columns: tuple[str, ...]
    initial_bias: Fraction | None = field(default=None, name="start-bias")
    true_weights: tuple[Fraction, ...] = field(default=(), name="hidden-rule")
    image_size: Annotated[str, Meta(pattern=r"^([1-9]\d{0,3}x[1-9]\d{0,3})?$")] = field(
        default="", name="image"
    )
    incomplete_columns: tuple[str, ...] = field(default=(), name="columns-to-blame")


class StandardizeSection(Section):
    """`[standardize]`: the mean and standard deviation of each input."""

    means: tuple[Fraction, ...]
    deviations: tuple[Fraction, ...]


class ChangeSection(Section, kw_only=True):
    """`[[change]]`: a rate, weights or next row that the user set after `step`."""

    step: NonNegativeInt
    rate: Fraction | None = None
    values: tuple[Fraction, ...] | None = None
    row_number: Annotated[int, Meta(ge=1)] | None = field(default=None, name="row")


class PositionSection(Section, kw_only=True):
    """`[position]`: the saved step, and the weights and biases of the result at that step."""

    step: NonNegativeInt
    names: tuple[str, ...] = ()
    values: tuple[Fraction, ...]


class PackedRows(Section):
    """A large table: its cells as little-endian numbers, then its labels as bytes, in zlib and Base64."""

    cell_type: Literal["i4", "i8", "f8"] = field(name="type")
    scale: Annotated[str, Meta(pattern=r"^([1-9]\d{0,400})?$")]  # the divisor of integer cells
    payload: str = field(name="bytes")


class RowsSection(Section):
    """`[rows]`: the rows of the training and test tables, and any numeric targets."""

    data: str | PackedRows | None = None
    test: str | PackedRows | None = None
    data_targets: str = ""
    test_targets: str = ""


class SavedRunDocument(Section, kw_only=True):
    """The whole file."""

    format_version: int = field(name="format")
    data: DataSection
    test: TableSection | None = None
    settings: dict[str, Any] = {}  # keyed by option name
    standardize: StandardizeSection | None = None
    changes: tuple[ChangeSection, ...] = field(default=(), name="change")
    position: PositionSection | None = None
    rows: RowsSection | None = None
