"""Generating variants of a problem that all differ, and all take the same amount of work."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from hashlib import sha256
from math import ceil, floor, log10
from random import Random
from typing import NamedTuple

from perceptron.data.dataset import Dataset
from perceptron.data.matrix import Matrix
from perceptron.errors import InputError
from perceptron.homework.gradability import check_gradable
from perceptron.io.export.worksheet import MAX_WORKSHEET_STEPS
from perceptron.messages import join_messages, mention_option
from perceptron.number_format import find_max_abs, format_exact, to_fraction
from perceptron.settings.schema import Settings
from perceptron.text_format import format_count
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run

MIN_UPDATES = 3
DEFAULT_STEP_COUNT = 12
DEFAULT_UPDATE_COUNT = 5  # for a sheet that lists only updates
MAX_WHOLE_TABLE_ROWS = 12
SAMPLED_ROW_COUNT = 6  # for each sheet, from a longer table
MAX_PARAMETERS = 24
MAX_WEIGHT_MAGNITUDE = 100  # for a learner that may diverge
MIN_SEARCH_ROUNDS, MAX_SEARCH_ROUNDS = 3, 10
UNSUPPORTED_SETTINGS = {
    "standardize": "its long decimals don't suit pencil and paper",
    "split": "a sheet has no test rows",
    "fresh": "a sheet has no test rows",
}


class Workload(NamedTuple):
    """The amount of work in a sheet. It is the same for every student."""

    step_count: int
    update_count: int
    contributing_step_count: int  # greater than `update_count` in batch mode
    listed_step_count: int


class Variant(NamedTuple):
    run: Run  # at its last step
    workload: Workload
    weight_change_count: int  # less than the updates if one has no effect, as on a zero row with no bias
    signature: Hashable  # equal for sheets that have the same answers after their first line

    @classmethod
    def from_problem(cls, problem: TrainingProblem) -> "Variant":
        """Train on `problem` for the length of a sheet, and return the variant."""
        run = Run(problem, record_curve=False)
        steps = list(run.iter_steps(MAX_WORKSHEET_STEPS + 1))
        listed = [step for step in steps if step.is_listed]
        workload = Workload(len(steps), run.state.updates, sum(step.updated for step in steps), len(listed))
        examples = tuple((problem.inputs.get_row(step.row), step.target) for step in listed)
        weight_change_count = sum(step.after.values != step.before.values for step in steps)
        return cls(run, workload, weight_change_count, (examples, listed[0].after.values if listed else ()))

    @property
    def is_usable(self) -> bool:
        """Whether it has enough updates, ends with moderate nonzero weights, and runs to its limit."""
        run, workload = self.run, self.workload
        settings, model = run.problem.settings, run.state.model
        # A sheet that stopped before its limit would reveal that it had converged.
        reaches_limit = (
            workload.update_count == settings.updates
            or workload.step_count == (settings.epochs or 0) * run.epoch_length
        )
        has_diverged = run.problem.learner.may_diverge and find_max_abs(*model.values) >= MAX_WEIGHT_MAGNITUDE
        return (
            reaches_limit
            and not has_diverged
            and any(model.output_unit.weights)
            and workload.update_count >= MIN_UPDATES
            and workload.step_count <= MAX_WORKSHEET_STEPS
        )


class VariantGenerator:
    """Varies the initial weights of a problem and, if that gives too few variants, the row order."""

    def __init__(
        self, problem: TrainingProblem, explicit_settings: Collection[str], *, has_synthetic_data: bool
    ) -> None:
        """`explicit_settings` names the settings that the teacher gave, which are never varied.

        Raises InputError if `problem` is unsuitable for working by hand.
        """
        settings, dataset = problem.settings, problem.dataset
        for name in settings.get_overrides():
            if name in UNSUPPORTED_SETTINGS:
                reason = UNSUPPORTED_SETTINGS[name]
                raise InputError("homework can't use " + mention_option(name) + f", since {reason}", name)
        check_gradable(problem)
        self._problem = problem
        self._pinned_settings = [name for name in ("weights", "order") if name in explicit_settings]
        if "start" in explicit_settings and settings.start == "zero":
            self._pinned_settings.append("start")
        self._varies_weights = (
            "weights" in problem.learner.supported_settings
            and not settings.weights
            and "start" not in self._pinned_settings
        )
        self._varies_order = "order" not in explicit_settings and settings.order == "given"
        self._samples_rows = len(dataset) > MAX_WHOLE_TABLE_ROWS and not settings.explicit_row_indices
        self._row_count = len(dataset)
        if self._samples_rows:
            self._row_count = min(len(dataset), max(SAMPLED_ROW_COUNT, len(problem.class_names)))
        self._rounds_inputs = has_synthetic_data or self._row_count < len(dataset)
        self._check_parameter_count()
        self._settings = self._limit_sheet_length(settings)

    @property
    def notes(self) -> list[str]:
        """How the sheets' data differs from the table's."""
        dataset, notes = self._problem.dataset, []
        if self._row_count < len(dataset):
            notes.append(f"Each sheet has {self._row_count} of the table's {len(dataset):,} rows.")
        if any(self._round_row(index) != self._get_row(index) for index in range(min(50, len(dataset)))):
            notes.append("The inputs are rounded, to keep the arithmetic short.")
        return notes

    def compute_fingerprint(self) -> str:
        """Return a hash of the data and settings that the variants are generated from."""
        dataset = self._problem.dataset
        sampled_indices = range(0, len(dataset), len(dataset) // 1000 + 1)
        parts = (
            sorted(self._problem.settings.get_overrides().items()),
            self._pinned_settings,
            [*dataset.feature_names, *self._problem.class_names],
            [list(map(format_exact, self._round_row(index))) for index in sampled_indices],
            dataset.labels.hex(),
        )
        return sha256(ascii(parts).encode()).hexdigest()

    def generate_variants(
        self, count: int, existing: Sequence[Variant] = (), *, min_weight_changes: int = MIN_UPDATES
    ) -> list[Variant]:
        """Return `count` distinct variants of equal workload, which also differ from those in `existing`.

        With `existing`, the workload is theirs. In each variant the weights change at `min_weight_changes`
        steps or more, unless they don't in `existing`. Raises InputError if too few are found.
        """
        if not count:
            return []
        total_count = count + len(existing)
        by_workload: dict[Workload, dict[Hashable, Variant]] = defaultdict(dict)
        for variant in existing:
            min_weight_changes = min(min_weight_changes, variant.weight_change_count)
            by_workload[variant.workload][variant.signature] = variant

        def count_largest_group() -> int:
            return max(map(len, by_workload.values()), default=0)

        for problem in self._iter_candidates(total_count, lambda: 3 * count_largest_group() > total_count):
            variant = Variant.from_problem(problem)
            is_usable = variant.is_usable and variant.weight_change_count >= min_weight_changes
            if is_usable and (not existing or variant.workload == existing[0].workload):
                group = by_workload[variant.workload]
                group.setdefault(variant.signature, variant)
                if len(group) == total_count:
                    return list(group.values())[-count:]
        raise InputError(
            f"found only {format_count(count_largest_group(), 'different sheet')} with the same steps and "
            f"the same updates ({MIN_UPDATES} or more), and the roster needs {total_count:,}; try "
            + join_messages(self._list_remedies(), ", ", " or ")
        )

    def _check_parameter_count(self) -> None:
        dataset = self._build_dataset(tuple(range(self._row_count)))
        parameter_count = len(TrainingProblem.from_dataset(dataset, self._problem.settings).parameter_names)
        if parameter_count > MAX_PARAMETERS:
            raise InputError(
                f"{parameter_count:,} weights are too many to work by hand, where the limit is "
                f"{MAX_PARAMETERS}; choose a smaller model, or a few columns with "
                + mention_option("features")
            )

    def _limit_sheet_length(self, settings: Settings) -> Settings:
        """Return `settings` with a limit on epochs or updates, which is the default one if it has neither."""
        learner, epoch_length = self._problem.learner, settings.get_epoch_length(self._row_count)
        if (settings.epochs or 0) * epoch_length > MAX_WORKSHEET_STEPS and not settings.updates:
            raise InputError(
                mention_option("epochs", settings.epochs)
                + f" makes sheets of over {MAX_WORKSHEET_STEPS} steps, which is the limit",
                "epochs",
            )
        if settings.updates and settings.updates < MIN_UPDATES:
            raise InputError(mention_option("updates") + f" must be at least {MIN_UPDATES}", "updates")
        if settings.epochs or settings.updates:
            return settings
        if settings.order == "random-mistake" or (settings.mistakes_only and not learner.settings.batch):
            return replace(settings, updates=DEFAULT_UPDATE_COUNT)
        if learner.settings.batch:
            return replace(settings, epochs=MIN_UPDATES)
        # A learner that updates on every row gets a shorter sheet.
        step_count = DEFAULT_STEP_COUNT if learner.is_mistake_driven else DEFAULT_STEP_COUNT * 2 // 3
        epochs = min(learner.default_epochs, round(step_count / epoch_length))
        return replace(settings, epochs=max(epochs, ceil(MIN_UPDATES / epoch_length)))

    def _iter_candidates(self, count: int, should_continue: Callable[[], bool]) -> Iterator[TrainingProblem]:
        """Yield distinct random problems, in rounds that are sized for `count` variants.

        The first round varies the initial weights, the second the row order too, and later ones draw
        larger weights. After `MIN_SEARCH_ROUNDS`, a round starts only if `should_continue()`.
        """
        random = Random(f"homework {self._settings.seed}")
        shuffles = self._settings.order != "given" and not self._settings.explicit_row_indices
        min_class_count = min(3, len(self._problem.class_names))
        seen = set()
        for round_index in range(MAX_SEARCH_ROUNDS):
            if round_index >= MIN_SEARCH_ROUNDS and not should_continue():
                return
            for _ in range(150 + 12 * count):
                rows = self._draw_rows(random, reorder=self._varies_order and round_index > 0)
                options = self._draw_initial_weights(random, max_multiple=5 if round_index < 2 else 9)
                options["seed"] = str(int(random.random() * 10**6)) if shuffles else "0"
                if (rows, *options.values()) in seen:
                    continue
                seen.add((rows, *options.values()))
                dataset = self._build_dataset(rows)
                if not self._samples_rows or len(set(dataset.labels)) >= min_class_count:
                    yield TrainingProblem.from_dataset(dataset, self._settings.with_options(options))

    def _list_remedies(self) -> list[str]:
        """Return the changes to the settings that might give more variants."""
        remedies: list[str] = ["leaving out " + mention_option(name) for name in self._pinned_settings]
        if self._problem.learner.may_diverge:
            remedies.append("a lower " + mention_option("rate"))
        if self._varies_order and not self._varies_weights:
            remedies.append(mention_option("order", "shuffle"))
        limit_name = "updates" if self._problem.settings.updates else "epochs"
        return [*remedies, "other " + mention_option(limit_name), "a table with more rows"]

    def _draw_rows(self, random: Random, *, reorder: bool) -> tuple[int, ...]:
        """Return the row indices of one sheet, in order."""
        table_length = len(self._problem.dataset)
        if self._row_count == table_length and not reorder:
            return tuple(range(table_length))
        # `random()` is the only method whose sequence Python guarantees across versions.
        rows: dict[int, None] = {}
        while len(rows) < self._row_count:
            rows[int(random.random() * table_length)] = None
        return tuple(rows)

    def _draw_initial_weights(self, random: Random, max_multiple: int) -> dict[str, str]:
        """Return options that set each initial weight to at most `max_multiple` updates from zero."""
        if not self._varies_weights:
            return {}
        learner = self._problem.learner
        quantum = Fraction(1, 10) if learner.has_float_errors else self._settings.rate

        def draw_values(count: int) -> str:
            multiples = (int(random.random() * (2 * max_multiple + 1)) - max_multiple for _ in range(count))
            return ",".join(format_exact(quantum * multiple) for multiple in multiples)

        options = {"weights": ";".join(draw_values(size - 1) for size in learner.unit_sizes), "start": "zero"}
        if learner.has_bias and self._settings.bias is None:
            options["bias"] = ";".join(draw_values(1) for _ in learner.unit_sizes)
        return options

    def _build_dataset(self, rows: tuple[int, ...]) -> Dataset:
        dataset = self._problem.dataset
        if not self._rounds_inputs and rows == tuple(range(len(dataset))):
            return dataset
        matrix = Matrix.from_rows(map(self._round_row, rows), dataset.matrix.column_count)
        labels = bytes(dataset.labels[row] for row in rows)
        return Dataset(dataset.name, dataset.schema, matrix, labels, initial_bias=dataset.initial_bias)

    def _get_row(self, index: int) -> list[Fraction]:
        return list(map(to_fraction, self._problem.dataset.matrix.get_row(index)))

    def _round_row(self, index: int) -> list[Fraction]:
        """Return row `index` as a sheet has it: if rounded, to about two digits of each column's maximum."""
        if not self._rounds_inputs:
            return self._get_row(index)
        matrix = self._problem.dataset.matrix
        maxima = (maximum / matrix.scaled_one for maximum in matrix.column_max_abs)
        decimal_places = (
            1 if 0.5 < maximum < 10 else max(0, 1 - floor(log10(maximum or 1))) for maximum in maxima
        )
        return list(map(round, self._get_row(index), decimal_places))
