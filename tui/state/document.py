"""Where the open data came from and whether it is saved, and the undo stack."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from perceptron.data.dataset import Dataset, TableOptions
from perceptron.io.atomic_write import FileStamp, read_file_stamp
from perceptron.io.saved_run import is_saved_run
from perceptron.io.tables.source import TableSource
from perceptron.models.table_size import TableSize
from perceptron.number_format import Number
from perceptron.training.run import Run
from perceptron.training.snapshot import RunSnapshot

MAX_UNDO_LEVELS = 200
MAX_UNDO_BYTES = 400_000_000

ManualWeights = dict[int, tuple[Number, ...]]  # by step


def get_manual_weights(run: Run) -> ManualWeights:
    """Return the weights that the user has set by hand in `run`, keyed by step."""
    return {step: change.values for step, change in run.history.changes.items() if change.values}


@dataclass
class Document:
    """What belongs to one open dataset, across the runs on it."""

    source: TableSource | None = None  # the table file, if the data came from one
    columns: TableOptions = field(default_factory=TableOptions)  # how `source` was read
    saved_path: Path | None = None  # the saved run that was last read or written
    file_stamp: FileStamp = ()  # of `saved_path` at that time
    autosave_path: Path | None = None  # the autosave file that the data was restored from
    saved_dataset: Dataset | None = None  # as it was opened or last saved
    saved_weights: ManualWeights = field(default_factory=dict)  # likewise
    pinned_snapshots: tuple[RunSnapshot, ...] = ()

    @classmethod
    def from_source(cls, source: TableSource | None, columns: TableOptions) -> Document:
        """Return the document of `source`: a saved run, a table read with `columns`, or None if built in."""
        if source and is_saved_run(source):
            return cls(saved_path=source.path, file_stamp=read_file_stamp(source.path))
        return cls(source, columns)

    def set_saved_path(self, path: Path) -> None:
        """Record that the run has just been written to `path`."""
        self.saved_path = path.absolute()
        self.file_stamp = read_file_stamp(path)

    def mark_unmodified(self, run: Run) -> None:
        """Treat the dataset and the hand-set weights of `run` as saved."""
        self.saved_dataset = run.problem.source_dataset
        self.saved_weights = get_manual_weights(run)

    def owns_file(self, path: Path) -> bool:
        """Return whether `path` is this document's saved run, unchanged since it was read or written."""
        return bool(self.file_stamp) and read_file_stamp(path) == self.file_stamp


class UndoEntry(NamedTuple):
    run: Run
    document: Document
    pinned_snapshots: tuple[RunSnapshot, ...]


class UndoStack:
    """The runs before each edit or change of dataset. The oldest are dropped past either limit."""

    def __init__(self, max_levels: int = MAX_UNDO_LEVELS, max_bytes: int = MAX_UNDO_BYTES) -> None:
        self._max_levels = max_levels
        self._max_bytes = max_bytes
        self.entries: list[UndoEntry] = []

    def __bool__(self) -> bool:
        return bool(self.entries)

    def push(self, run: Run, document: Document) -> None:
        """Add `run` with `document` and its pinned runs. The newest entry is kept whatever its size."""
        self.entries.append(UndoEntry(run, document, document.pinned_snapshots))
        del self.entries[: -self._max_levels]
        total_bytes = sum(_estimate_bytes(entry.run) for entry in self.entries)
        while len(self.entries) > 1 and total_bytes > self._max_bytes:
            total_bytes -= _estimate_bytes(self.entries.pop(0).run)

    def pop(self) -> tuple[Run, Document]:
        """Remove the newest entry, and return its run and its document with the pinned runs restored."""
        run, document, pinned_snapshots = self.entries.pop()
        document.pinned_snapshots = pinned_snapshots
        return run, document


def _estimate_bytes(run: Run) -> int:
    """Return the approximate memory of the dataset, the inputs and any Gram matrix that `run` holds."""
    matrices = {run.problem.source_dataset.matrix, run.problem.inputs, run.problem.learner.training_matrix}
    return sum(TableSize.from_matrix(matrix).byte_count for matrix in matrices)
