"""The files in the user's state directory: lesson progress and autosaves."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_state_path

from perceptron.errors import InputError
from perceptron.io.atomic_write import write_text
from perceptron.training.history import ManualChange
from perceptron.training.snapshot import RunSnapshot

if TYPE_CHECKING:
    from filelock import BaseFileLock


def _get_state_directory() -> Path:
    return user_state_path("perceptron-tui", appauthor=False)


def _ensure_directory(directory: Path) -> Path:
    """Create the private state directory and `directory` within it, and return `directory`."""
    try:
        _get_state_directory().mkdir(0o700, parents=True, exist_ok=True)
        directory.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"can't write {directory}: {error.strerror}") from None
    return directory


def read_progress() -> dict[str, object]:
    """Return the stored lesson progress, or {} if the file is missing or invalid."""
    with suppress(OSError, ValueError, TypeError, RecursionError):
        return {**json.loads((_get_state_directory() / "lessons.json").read_bytes())}
    return {}


def write_progress(progress: Mapping[str, object]) -> None:
    """Replace the stored lesson progress with `progress`."""
    path = _ensure_directory(_get_state_directory()) / "lessons.json"
    write_text(path, [json.dumps(progress, indent=1)], overwrite=True)


def list_autosaves() -> list[Path]:
    """Return the autosave files that no running process has locked, newest first."""
    with suppress(OSError):
        paths = sorted((_get_state_directory() / "unsaved").glob("*.toml"), reverse=True)
        return [path for path in paths if not _is_locked(path)]
    return []


def create_autosave_path() -> Path:
    """Create the autosave directory, and return a path in it that is unique to this process."""
    directory = _ensure_directory(_get_state_directory() / "unsaved")
    return directory / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}.toml"


def lock_autosave(path: Path) -> BaseFileLock:
    """Mark `path` as in use until the returned lock is released or the process ends.

    Raises TimeoutError if it is already locked.
    """
    from filelock import FileLock

    lock = FileLock(path.with_suffix(".lock"), thread_local=False)
    lock.acquire(blocking=False)
    return lock


def _is_locked(path: Path) -> bool:
    try:
        if path.with_suffix(".lock").exists():
            lock_autosave(path).release()
    except OSError as error:
        return isinstance(error, TimeoutError)
    return False


def write_autosave(snapshot: RunSnapshot, changes: dict[int, ManualChange], path: Path) -> None:
    """Write the run at `snapshot`, with its manual `changes`, to the autosave file `path`."""
    from perceptron.io.saved_run.writer import save_run

    _ensure_directory(path.parent)
    save_run(snapshot, changes, path, overwrite=True)


def delete_autosave(path: Path | None) -> None:
    """Delete the autosave file `path` and its lock file, if they exist."""
    if path:
        for file_path in (path, path.with_suffix(".lock")):
            with suppress(OSError):
                file_path.unlink()
