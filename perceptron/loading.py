"""The one route from data and options to a run, for the command line, the screen, lessons and Python."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from perceptron.data.dataset import Dataset, TableOptions
from perceptron.datasets import BUILTIN_DATASETS, BuiltinDataset
from perceptron.datasets.synthetic import GENERATOR_OPTIONS, GeneratorOptions
from perceptron.errors import InputError
from perceptron.io.saved_run import is_saved_run
from perceptron.io.tables.reader import read_dataset, read_test_dataset
from perceptron.io.tables.source import TableSource
from perceptron.learners import MULTICLASS_LEARNER_NAME, NETWORK_LEARNER_NAME, OPTIONS, get_learner_class
from perceptron.messages import mention_option
from perceptron.models.table_size import TableSize
from perceptron.settings.options import OptionSpec, parse_options
from perceptron.settings.schema import SEED_OPTION, Settings
from perceptron.settings.values import parse_names
from perceptron.text_format import format_list, quote_text
from perceptron.training.problem import TrainingProblem, estimate_training_size
from perceptron.training.run import Run

ReadProgressCallback = Callable[[float], None]  # receives the fraction of the file that has been read
ReplayProgressCallback = Callable[[Run], None]  # receives a saved run at intervals while it is replayed
GENERATED_DATASET_NAMES = [name for name, built_in in BUILTIN_DATASETS.items() if built_in.generator_defaults]
FIXED_BALANCE_DATASET_NAMES = ("line", "letters")
FRESH_TEST_ROW_COUNT = 1000
MAX_UNCHECKED_GENERATED_ROWS = 10_000  # this many take a few milliseconds to generate
MAX_QUOTED_PATH_LENGTH = 200
COLUMN_OPTIONS = (
    OptionSpec("label", "the column to learn, by name or number (default: the last)", str, "COL"),
    OptionSpec("target", "columns for a network to learn as numbers", parse_names, "COLS"),
    OptionSpec("positive", "the label that is class 1", str, "VALUE"),
    OptionSpec("classes", "keep only the rows with these labels", parse_names, "A,B,..."),
    OptionSpec("features", "the columns to learn from (default: all others)", parse_names, "COLS"),
    OptionSpec("ignore", "columns to leave out", parse_names, "COLS"),
    OptionSpec("words", "columns of categories, even if they look like numbers", parse_names, "COLS"),
    OptionSpec("missing", "leave out rows with a gap, or fill it with the mean", choices=("drop", "fill")),
    OptionSpec("header", "whether the first row is names", choices=("yes", "no")),
    OptionSpec("sheet", "the workbook's sheet to read", str, "NAME"),
    OptionSpec("encoding", "the file's encoding, such as cp1252", str, "NAME"),
)
ALL_OPTIONS = (*OPTIONS, *GENERATOR_OPTIONS, *COLUMN_OPTIONS)
_DEFAULT_SETTINGS = Settings()


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """The typed options for opening a run. Only those that the user gave are present."""

    settings: Mapping[str, Any] = field(default_factory=dict)  # keyed by the fields of Settings
    generator_values: Mapping[str, Any] = field(default_factory=dict)  # keyed by those of GeneratorOptions
    columns: TableOptions = field(default_factory=TableOptions)
    # The settings of the run that is open, which carry over to a new dataset but not to a saved run.
    inherited_settings: Settings | None = None
    # Called before any large table is built. It raises InputError if the run would be too large.
    check_limits: Callable[[TableSize, Settings], object] = estimate_training_size

    @classmethod
    def parse(cls, raw_values: Mapping[str, object]) -> RunOptions:
        """Parse `raw_values`: text or Python values, keyed by option name. Unset values are ignored.

        Each value is checked alone here; `open_run` checks them against the data.
        """
        values = parse_options(ALL_OPTIONS, raw_values)

        def select_values(*options: OptionSpec) -> dict[str, Any]:
            return {
                option.attribute: values[option.attribute] for option in options if option.attribute in values
            }

        settings = select_values(*OPTIONS)
        learner_class = get_learner_class(_DEFAULT_SETTINGS.with_values(settings))
        return cls(
            settings=settings,
            generator_values=select_values(*GENERATOR_OPTIONS, SEED_OPTION),
            columns=TableOptions(
                **select_values(*COLUMN_OPTIONS), multiclass=learner_class.accepts_many_classes
            ),
        )

    def open_run(
        self,
        data: str | TableSource | Dataset,
        test: TableSource | None = None,
        on_read: ReadProgressCallback | None = None,
        on_replay: ReplayProgressCallback = lambda run: None,
    ) -> Run:
        """Return a run on `data`: a built-in name, a file name, a table, a saved run or a Dataset.

        A saved run is at its saved step, unless these options change its steps. Any other run is at step 0.
        `test` holds the test rows. `on_read` and `on_replay` report progress, and may raise to cancel.
        """
        self.check_data_argument(data)
        if isinstance(data, str):
            data = self.load_built_in_dataset(data) if is_built_in(data) else find_source(data)
        if isinstance(data, Dataset):
            run = self._start_run(data)
        elif is_saved_run(data):
            run = self._open_saved_run(data, on_read, on_replay)
        else:
            run = self._start_run(read_dataset(data, self.columns, on_read))
        if test:
            run.replace_problem(self.read_test_set(run.problem, test, on_read))
        return run

    def check_data_argument(self, data: str | TableSource | Dataset) -> None:
        """Raise InputError if a generator option is set and `data` is not the name of a generated dataset."""
        if _find_generated_dataset(data):
            return
        for option in GENERATOR_OPTIONS:
            if option.attribute in self.generator_values:
                raise _create_not_generated_error(option.name)

    def load_built_in_dataset(self, name: str) -> Dataset:
        """Return the built-in dataset `name`, with these column and generator options."""
        built_in = BUILTIN_DATASETS[name.lower()]
        generator_options = None
        if built_in.generator_defaults:
            generator_options = replace(built_in.generator_defaults, **self.generator_values)
            self._check_generator_options(built_in, generator_options)
        return replace(built_in.build_dataset(self.columns, generator_options), line_numbers=None)

    def read_test_set(
        self, problem: TrainingProblem, source: TableSource, on_read: ReadProgressCallback | None = None
    ) -> TrainingProblem:
        """Return `problem` with the rows of `source` as its test set. `on_read` reports progress."""
        columns = TableOptions(missing=self.columns.missing, encoding=self.columns.encoding)
        test_dataset = read_test_dataset(source, problem.source_dataset.schema, on_read, columns)
        return problem.attach_test_dataset(test_dataset)

    def make_dataset_generator(self, name: str) -> Callable[[int], tuple[Dataset, Dataset]]:
        """Return a function from a seed to new training and test sets of the generated dataset `name`."""
        built_in = _find_generated_dataset(name)
        if built_in is None or built_in.generator_defaults is None:
            raise _create_not_generated_error("fresh")
        generator_options = replace(built_in.generator_defaults, **self.generator_values)

        def generate_datasets(seed: int) -> tuple[Dataset, Dataset]:
            training_options = replace(generator_options, seed=seed)
            test_options = replace(training_options, size=FRESH_TEST_ROW_COUNT, is_test_set=True)
            training_dataset = built_in.build_dataset(self.columns, training_options)
            return training_dataset, built_in.build_dataset(self.columns, test_options)

        return generate_datasets

    def _start_run(self, dataset: Dataset) -> Run:
        settings = self._resolve_settings(dataset)
        self.check_limits(TableSize.from_matrix(dataset.matrix), settings)
        return create_run(dataset, settings)

    def _resolve_settings(self, dataset: Dataset) -> Settings:
        """Return the settings for a new run on `dataset`: the user's, over the inherited or default ones."""
        if self.inherited_settings is not None:
            base_settings = adapt_settings_to_dataset(self.inherited_settings, dataset)
        elif dataset.target_values is not None:
            base_settings = Settings(learner=NETWORK_LEARNER_NAME)
        elif self.columns.multiclass or _is_multiclass_image_dataset(dataset):
            base_settings = Settings(learner=MULTICLASS_LEARNER_NAME)
        else:
            base_settings = _DEFAULT_SETTINGS
        return base_settings.with_values(self.settings)

    def _check_generator_options(self, built_in: BuiltinDataset, generator_options: GeneratorOptions) -> None:
        """Raise InputError, before any row is generated, if `generator_options` is invalid or too large."""
        if (
            built_in.name in FIXED_BALANCE_DATASET_NAMES
            and generator_options.balance != GeneratorOptions.balance
        ):
            message = (
                mention_option("balance") + f" doesn't apply to {built_in.name}, whose class balance is fixed"
            )
            raise InputError(message, "balance")
        if generator_options.size > MAX_UNCHECKED_GENERATED_ROWS and not self.columns.classes:
            preview = built_in.build_dataset(self.columns)  # it has the same columns, and few rows
            size = TableSize.from_matrix(preview.matrix)._replace(row_count=generator_options.size)
            self.check_limits(size, self._resolve_settings(preview))

    def _open_saved_run(
        self, source: TableSource, on_read: ReadProgressCallback | None, on_replay: ReplayProgressCallback
    ) -> Run:
        from perceptron.io.saved_run.reader import SavedRun

        for option in COLUMN_OPTIONS:
            if getattr(self.columns, option.attribute):
                reason = " doesn't apply to a saved run, whose rows and columns are fixed"
                raise InputError(mention_option(option.name) + reason)
        saved_run = SavedRun.from_source(source).replay_run(on_read, on_replay)
        saved_step = saved_run.step
        run = apply_settings(saved_run, saved_run.problem.settings.with_values(self.settings))
        if run is saved_run:
            run.finish(on_replay, saved_step)  # new limits rewind a run
        return run


def is_built_in(name: str) -> bool:
    """Return whether `name` is a built-in dataset. In another letter case, a file of that name wins."""
    return name in BUILTIN_DATASETS or (name.lower() in BUILTIN_DATASETS and not os.path.exists(name))


def find_source(name: str) -> TableSource:
    """Read the file `name`, or standard input for "-". If there is none, the error lists the datasets."""
    if name == "-" or os.path.exists(os.path.expanduser(name)):
        return TableSource.from_path(name)
    if "." in name or os.sep in name:
        raise InputError(f"there is no file {quote_text(name, MAX_QUOTED_PATH_LENGTH)}")
    dataset_names = format_list(list(BUILTIN_DATASETS), len(BUILTIN_DATASETS))
    raise InputError(
        f"there is no file or dataset {quote_text(name)}; the built-in datasets are {dataset_names}"
    )


def create_run(dataset: Dataset, settings: Settings, test: Dataset | None = None) -> Run:
    """Return a run at step 0 that trains on `dataset` with `settings`, and is evaluated on `test`."""
    return Run(TrainingProblem.from_dataset(dataset, settings, test))


def apply_settings(run: Run, settings: Settings) -> Run:
    """Give `run` these `settings` and return it, if they keep its steps. Otherwise return a new run."""
    problem = run.problem.replace_settings(settings)
    if not settings.has_same_steps(run.problem.settings):
        return Run(problem, jit_policy=run.trainer.jit_policy)
    run.replace_problem(problem)
    return run


def adapt_settings_to_dataset(settings: Settings, dataset: Dataset) -> Settings:
    """Return `settings` without the values that belong to the previous dataset or don't fit `dataset`."""
    settings = replace(settings, weights=None, bias=None, image=None, split=None)
    if settings.explicit_row_indices:
        settings = replace(settings, order=Settings.order)
    if len(dataset.feature_names) < 2:
        settings = replace(settings, product=False)
    has_no_positive_class = dataset.schema.classes.multiclass_names and not dataset.default_positive
    if has_no_positive_class or _is_multiclass_image_dataset(dataset):
        settings = replace(settings, degree=None, product=False)
        if not get_learner_class(settings).accepts_many_classes:
            settings = replace(settings, learner=MULTICLASS_LEARNER_NAME)
    if dataset.target_values is not None:
        settings = replace(settings, learner=NETWORK_LEARNER_NAME)
    has_two_classes = dataset.target_values is None and not dataset.schema.classes.multiclass_names
    may_not_fit = not has_two_classes or settings.output_activation == "softmax"
    if settings.learner == NETWORK_LEARNER_NAME and may_not_fit:
        settings = settings.reset_options(("output", "loss", "threshold"))
    return settings


def warm_caches(run: Run) -> Run:
    """Compute the whole-table statistics that the first frame on screen needs, and return `run`."""
    run.take_snapshot().evaluate_pending()
    _ = run.problem.dataset.matrix.column_means, run.problem.dataset.matrix.column_max_abs
    return run


def _find_generated_dataset(data: str | TableSource | Dataset) -> BuiltinDataset | None:
    """Return the built-in dataset that `data` names, if it is a generated one."""
    if isinstance(data, str) and is_built_in(data) and data.lower() in GENERATED_DATASET_NAMES:
        return BUILTIN_DATASETS[data.lower()]
    return None


def _create_not_generated_error(option_name: str) -> InputError:
    dataset_names = format_list(GENERATED_DATASET_NAMES, len(GENERATED_DATASET_NAMES))
    return InputError(mention_option(option_name) + f" applies only to generated data ({dataset_names})")


def _is_multiclass_image_dataset(dataset: Dataset) -> bool:
    return bool(dataset.image_size and dataset.schema.classes.multiclass_names)
