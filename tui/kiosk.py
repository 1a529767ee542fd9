"""Resource limits for a guest on a shared account."""

import sys
from pathlib import Path

from perceptron.data.dataset import Dataset
from perceptron.errors import InputError
from perceptron.learners import get_learner_class
from perceptron.learners.mlp_architecture import count_parameters
from perceptron.models.table_size import TableSize
from perceptron.settings.schema import Settings
from perceptron.training.problem import TrainingProblem, estimate_training_size

MAX_ROWS = 2_000
MAX_CELLS = 120_000  # the digits dataset fits
MAX_EXPANDED_CELLS = 250_000  # after products or a kernel have widened the rows
MAX_DIGITS = 80  # of an exact cell, which bounds the memory of one table to 20 MB
SLICE_PAUSE_SECONDS = 0.016  # between slices of 4 ms: a run gets a fifth of one core
FRAME_INTERVAL_SECONDS = 0.1
PROOF_TIMEOUT_SECONDS = 2
MAX_NETWORK_WEIGHTS = 2_500  # counted with one output unit; --hidden 16,16 on digits has 1,329
MAX_STEPS = 5_000_000
MAX_UNDO_DEPTH = 10
MAX_UNDO_BYTES = 32_000_000
MAX_ADDRESS_SPACE_GROWTH = 768 * 2**20  # bytes; thread stacks and allocator arenas reserve most of it
MAX_WINDOW_SIZE = (250, 80)


def check_size(row_count: int, feature_count: int) -> None:
    """Raise InputError if a dataset of `row_count` rows and `feature_count` features is too large."""
    if row_count > MAX_ROWS or row_count * feature_count > MAX_CELLS:
        raise InputError(f"a kiosk takes up to {MAX_ROWS:,} rows and {MAX_CELLS:,} cells", "size")


def check_limits(dataset_size: TableSize, settings: Settings) -> None:
    """Raise InputError if training on data of `dataset_size` under `settings` would exceed a kiosk limit.

    No table is built, so call this before constructing the training problem.
    """
    check_size(dataset_size.row_count, dataset_size.column_count)
    _check_step_limit(dataset_size.row_count, settings)
    training_size = estimate_training_size(dataset_size, settings)
    if training_size.cell_count > MAX_EXPANDED_CELLS:
        raise InputError(
            f"these settings make over {MAX_EXPANDED_CELLS:,} cells of this data, a kiosk's limit"
        )
    if "hidden" in get_learner_class(settings).supported_settings:
        weight_count = count_parameters(training_size.column_count, (*settings.hidden, 1))
        if weight_count > MAX_NETWORK_WEIGHTS:
            raise InputError(
                f"this network has over {MAX_NETWORK_WEIGHTS:,} weights, a kiosk's limit", "hidden"
            )
    if max(dataset_size.digit_count, training_size.digit_count) > MAX_DIGITS:
        raise InputError(f"exact arithmetic on this data needs over {MAX_DIGITS} digits, a kiosk's limit")


def check_dataset(dataset: Dataset, settings: Settings) -> None:
    """Raise InputError if training on `dataset` under `settings` would exceed a kiosk limit."""
    check_limits(TableSize.from_matrix(dataset.matrix), settings)


def check_problem(problem: TrainingProblem) -> None:
    """Raise InputError if `problem`, which has already been built, exceeds a kiosk limit."""
    check_dataset(problem.source_dataset, problem.settings)


def _check_step_limit(row_count: int, settings: Settings) -> None:
    """Raise InputError if a run on `row_count` rows under `settings` could exceed the step limit."""
    if settings.epochs == 0:
        return
    max_epochs = MAX_STEPS // max(100, settings.get_epoch_length(row_count))
    # Every epoch but the last makes an update, so either limit bounds the number of epochs.
    epoch_limit = settings.epochs or settings.updates or get_learner_class(settings).default_epochs
    if epoch_limit > max_epochs:
        field = "updates" if settings.updates and not settings.epochs else "epochs"
        cause = "with an order this long" if settings.explicit_row_indices else "on this data"
        raise InputError(f"a kiosk allows up to {max_epochs:,} {field} {cause}", field)


def limit_address_space() -> None:
    """On Linux, let this process's address space grow by at most MAX_ADDRESS_SPACE_GROWTH bytes."""
    if sys.platform != "linux":
        return
    import resource

    page_count = int(Path("/proc/self/statm").read_text("ascii").split()[0])
    limit = page_count * resource.getpagesize() + MAX_ADDRESS_SPACE_GROWTH
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
    if soft_limit == resource.RLIM_INFINITY or limit < soft_limit:
        resource.setrlimit(resource.RLIMIT_AS, (limit, hard_limit))
