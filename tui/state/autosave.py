"""A recovery file that mirrors the unsaved edits and hand-set weights of the open run."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from perceptron.training.history import ManualChange
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run
from perceptron.training.snapshot import RunSnapshot
from tui.state import storage

if TYPE_CHECKING:
    from filelock import BaseFileLock

AUTOSAVE_DELAY_SECONDS = 1.0  # changes within this interval share one write


@dataclass(frozen=True)
class _AutosaveContent:
    """What to write. Equality compares `problem` and `changes` only."""

    problem: TrainingProblem
    changes: dict[int, ManualChange]
    snapshot: RunSnapshot = field(compare=False)
    restored_path: Path | None = field(compare=False)  # an earlier autosave that this one supersedes


class Autosaver:
    """Keeps one autosave file for this process. `stage_run` is for the UI thread, `write_staged` for any."""

    def __init__(self) -> None:
        self.error_message = ""  # why the last write failed; empty if it succeeded
        self._staged: _AutosaveContent | None = None
        self._written: _AutosaveContent | None = None
        self._path: Path | None = None
        self._write_lock = Lock()
        self._file_lock: BaseFileLock | None = None

    def is_outdated(self, run: Run | None) -> bool:
        """Return whether `run`, which is None if nothing is unsaved, differs from the staged content."""
        if run is None or self._staged is None:
            return run is not None or self._staged is not None
        return run.problem is not self._staged.problem or run.history.changes != self._staged.changes

    def stage_run(self, run: Run | None, restored_path: Path | None) -> None:
        """Snapshot `run` for the next write. `restored_path` is deleted once that write succeeds."""
        if run is None:
            self._staged = None
        else:
            self._staged = _AutosaveContent(
                run.problem, dict(run.history.changes), run.take_snapshot(), restored_path
            )

    def write_staged(self) -> None:
        """Write the staged content, or delete the file if there is none. A failure sets `error_message`."""
        with self._write_lock:
            content = self._staged
            try:
                if content is None:
                    self._delete_file()
                elif not self._is_written(content):
                    self._write_file(content)
            except Exception as error:  # no failure here may end the program or prevent its exit
                self.error_message = str(error) or type(error).__name__
            else:
                self.error_message, self._written = "", content

    def _is_written(self, content: _AutosaveContent) -> bool:
        written = self._written
        if written is None or self._path is None or not self._path.exists():
            return False
        return written == content and written.snapshot.step == content.snapshot.step

    def _write_file(self, content: _AutosaveContent) -> None:
        if self._path is None:
            path = storage.create_autosave_path()
            self._file_lock, self._path = storage.lock_autosave(path), path
        storage.write_autosave(content.snapshot, content.changes, self._path)
        storage.delete_autosave(content.restored_path)

    def _delete_file(self) -> None:
        if self._file_lock:
            self._file_lock.release()
        storage.delete_autosave(self._path)
        self._file_lock = self._path = None
