"""The built-in datasets. Each is a table, so the options for reading a file apply to it too."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from perceptron.data.dataset import Dataset, Schema, TableOptions
from perceptron.data.matrix import Matrix
from perceptron.datasets import images, synthetic, truth_tables
from perceptron.datasets.synthetic import GeneratorOptions
from perceptron.datasets.truth_tables import TableRows
from perceptron.io.tables.reader import parse_dataset
from perceptron.io.tables.source import TableText


@dataclass(frozen=True)
class BuiltinDataset:
    """The definition of a built-in dataset. The last four attributes are those of `Dataset`.

    Attributes:
        generate_rows: Returns a header and rows, or a list of labelled points in the plane.
        generator_defaults: The default options if the dataset is generated; None if it is fixed.
    """

    name: str
    description: str
    generate_rows: Callable[[GeneratorOptions], TableRows | list[synthetic.LabelledPoint]]
    generator_defaults: GeneratorOptions | None = None
    initial_bias: Fraction = Fraction(0)
    true_weights: tuple[Fraction, ...] = ()
    default_positive: str = ""
    image_size: str = ""

    def build_dataset(
        self, table_options: TableOptions | None = None, generator_options: GeneratorOptions | None = None
    ) -> Dataset:
        """Return the rows for `generator_options`, with the columns and classes of `table_options`."""
        options = table_options or TableOptions()
        is_unmodified = replace(options, multiclass=False) == TableOptions()
        rows = self.generate_rows(generator_options or self.generator_defaults or GeneratorOptions())
        if isinstance(rows, list) and is_unmodified:
            return self._build_point_dataset(rows)
        table_rows = [("x1", "x2", "y"), *rows] if isinstance(rows, list) else rows
        text = "".join(",".join(map(str, row)) + "\n" for row in table_rows)
        default_positive = (
            ""
            if options.label or options.target or options.positive or options.classes
            else self.default_positive
        )
        dataset = parse_dataset(
            self.name,
            TableText(text.encode(), delimiter=","),
            replace(options, multiclass=options.multiclass or bool(default_positive)),
        )
        dataset = replace(
            dataset,
            initial_bias=self.initial_bias,
            default_positive=default_positive,
            image_size=""
            if options.features or options.ignore or options.label or options.target
            else self.image_size,
        )
        if is_unmodified:
            return replace(dataset, description=self.description, true_weights=self.true_weights, notes=())
        return dataset

    def _build_point_dataset(self, points: list[synthetic.LabelledPoint]) -> Dataset:
        """Return the dataset of `points`, with the features x1 and x2."""
        array = np.array(points)
        matrix = Matrix(array[:, :2], None).exact_matrix
        labels = array[:, 2].astype(np.uint8).tobytes()
        return Dataset(self.name, Schema.from_feature_names(("x1", "x2")), matrix, labels, self.description)


def _define_gate(name: str) -> BuiltinDataset:
    """Return the definition of the logic gate `name`."""
    _, description = truth_tables.GATES[name]
    return BuiltinDataset(name, description, lambda _: truth_tables.generate_gate_rows(name))


def _define_point_cloud(
    name: str,
    description: str,
    sample_point: synthetic.PointSampler,
    *,
    label_noise: synthetic.LabelNoise = None,
    **generator_defaults: str,
) -> BuiltinDataset:
    """Return the definition of a dataset that `generate_point_cloud` draws from `sample_point`."""
    return BuiltinDataset(
        name,
        description,
        lambda options: synthetic.generate_point_cloud(sample_point, options, label_noise),
        GeneratorOptions().with_options(generator_defaults),
    )


def _read_iris_rows(_: GeneratorOptions) -> TableRows:
    """Yield the header and the rows of the iris dataset."""
    for line in Path(__file__).with_name("iris.csv").read_text("utf-8").splitlines():
        yield tuple(line.split(","))


_DEFINITIONS = (
    _define_gate("and"),
    BuiltinDataset(
        "walk",
        "Shall I go for a walk? Sun is for it, rain against; the bias is laziness",
        lambda _: truth_tables.generate_walk_rows(),
        initial_bias=Fraction(-1, 2),
    ),
    _define_gate("xor"),
    BuiltinDataset(
        "walk10",
        "ten factors and a hidden rule to compare the learned weights with",
        lambda _: truth_tables.generate_ten_factor_rows(),
        true_weights=(*map(Fraction, truth_tables.TEN_FACTOR_WEIGHTS.values()), truth_tables.TEN_FACTOR_BIAS),
    ),
    BuiltinDataset(
        "brackets",
        "sun OR (rain AND meeting): said to be impossible, yet 2×sun + rain + meeting > 1.5 does it",
        lambda _: truth_tables.generate_formula_rows(lambda sun, rain, meeting: sun or (rain and meeting)),
    ),
    BuiltinDataset(
        "brackets-hard",
        "(sun AND NOT rain) OR (rain AND meeting): this one really is impossible",
        lambda _: truth_tables.generate_formula_rows(
            lambda sun, rain, meeting: (sun and not rain) or (rain and meeting)
        ),
    ),
    _define_point_cloud(
        "blobs", "two clouds; raise the noise and they overlap", synthetic.sample_blob_point, noise="0.2"
    ),
    _define_point_cloud(
        "margin",
        "a narrow gap between the classes takes many updates",
        synthetic.sample_margin_point,
        noise="0",
    ),
    _define_point_cloud(
        "flipped",
        "some labels are wrong, so the line never settles",
        synthetic.sample_blob_point,
        label_noise="flipped",
    ),
    _define_point_cloud(
        "imbalance",
        "class 1 is rare: always saying 0 looks good",
        synthetic.sample_blob_point,
        size="100",
        noise="0.7",
        balance="0.1",
        seed="2",
    ),
    _define_point_cloud(
        "contradictions",
        "some points come twice, with both labels",
        synthetic.sample_blob_point,
        label_noise="repeated",
    ),
    _define_point_cloud(
        "circle", "one class inside the other: it takes a network", synthetic.sample_circle_point
    ),
    _define_point_cloud(
        "moons", "two crescents that interlock: a line comes close", synthetic.sample_moon_point
    ),
    _define_point_cloud(
        "spirals",
        "two interleaved spirals: it takes a deeper network",
        synthetic.sample_spiral_point,
        size="200",
        noise="0.03",
    ),
    BuiltinDataset(
        "line",
        "random points, labelled by a random line",
        synthetic.generate_random_line_points,
        GeneratorOptions(size=20, noise=Fraction(0)),
    ),
    BuiltinDataset(
        "letters",
        "noisy 5×7 pictures of six letters",
        images.generate_letter_rows,
        GeneratorOptions(size=120),
        default_positive="A",
        image_size="5x7",
    ),
    BuiltinDataset(
        "digits",
        "1,797 handwritten 8×8 digits, collected by Alpaydin and Kaynak",
        images.read_digit_rows,
        default_positive="0",
        image_size="8x8",
    ),
    BuiltinDataset(
        "iris",
        "three species of flower; measured by Anderson, published by Fisher (1936)",
        _read_iris_rows,
        default_positive="setosa",
    ),
    *(_define_gate(name) for name in truth_tables.GATES if name not in ("and", "xor")),
)
BUILTIN_DATASETS = {definition.name: definition for definition in _DEFINITIONS}
