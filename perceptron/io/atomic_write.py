"""Atomic file output that never replaces an input, and replaces another file only on request."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from perceptron.errors import InputError
from perceptron.messages import mention_option

FileStamp = tuple[int, ...]
# Aliases of open descriptors, and the namespace of Windows devices (NUL and CON expand to it).
_STREAM_PATH = re.compile(r"/dev/(stdout|stderr|fd/\d+)|\\\\\.\\([^\\:]+|pipe\\.+)")


def read_file_stamp(path: Path | None) -> FileStamp:
    """Return a value that changes when the file at `path` does, or () if there is no such file."""
    if path is None:
        return ()
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size


def is_same_file(first: Path, second: Path) -> bool:
    """Return whether `first` and `second` name one existing regular file, by any link or spelling."""
    try:
        return os.path.isfile(first) and os.path.samefile(first, second)
    except (OSError, ValueError):
        return False


def check_writable(path: Path, overwrite: bool, input_paths: Iterable[Path] = ()) -> None:
    """Raise InputError unless `path` can be written, so that a command can fail before a long run.

    An existing file needs `overwrite`. One of `input_paths` is refused even with `overwrite`.
    """
    if "\0" in str(path):
        raise InputError("a file name can't contain a null character")
    if any(is_same_file(path, input_path) for input_path in input_paths):
        raise InputError(f"{path.name} is an input of this run and is never replaced; name another file")
    if _is_stream(path):
        return
    directory = os.path.dirname(os.path.realpath(path))
    exists = os.path.exists(path)
    if os.path.isdir(path):
        raise InputError(f"{path} is a directory; name a file")
    if exists and not os.path.isfile(path):
        raise InputError(f"can't write {path}: it is not a regular file")
    if exists and not overwrite:
        raise InputError(f"{path} exists; " + mention_option("force", True) + " replaces it")
    if not exists and not os.path.isdir(directory):
        raise InputError(f"can't write {path}: there is no such directory")
    if not os.access(path if exists else directory, os.W_OK):
        raise InputError(f"can't write {path}: it is read-only")


def write_text(path: Path, chunks: Iterable[str], overwrite: bool, input_paths: Iterable[Path] = ()) -> None:
    """Write `chunks` to `path` as UTF-8, under the rules of `write_bytes`."""
    write_bytes(path, map(str.encode, chunks), overwrite, input_paths)


def write_bytes(
    path: Path, chunks: Iterable[bytes], overwrite: bool, input_paths: Iterable[Path] = ()
) -> None:
    """Write `chunks` to `path` atomically, if `check_writable` allows it with `overwrite` and `input_paths`.

    A device or a pipe is written in place.
    """
    check_writable(path, overwrite, input_paths)
    try:
        if _is_stream(path):
            # /dev/stdout may be redirected to a regular file, which must not be truncated.
            with open(path, "ab" if os.path.isfile(path) else "wb") as stream:
                stream.writelines(chunks)
        else:
            _replace_file(path, chunks, overwrite)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from None


def _is_stream(path: Path) -> bool:
    """Return whether `path` is a character device, a pipe or an alias of an open descriptor."""
    if _STREAM_PATH.fullmatch(os.path.abspath(path)):
        return True
    with suppress(OSError):
        return path.is_char_device() or path.is_fifo()
    return False


def _replace_file(path: Path, chunks: Iterable[bytes], overwrite: bool) -> None:
    """Write `chunks` to a temporary file beside `path`, then rename it to `path`."""
    target_path = Path(os.path.realpath(path))
    temporary_path = target_path.parent / f".{os.urandom(6).hex()}.part"
    try:
        with temporary_path.open("xb") as file:
            if target_path.exists():
                temporary_path.chmod(target_path.stat().st_mode)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        check_writable(path, overwrite)  # the file may have appeared during a long write
        temporary_path.replace(target_path)
    finally:
        temporary_path.unlink(missing_ok=True)
