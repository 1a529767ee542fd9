"""Listing and reading submitted files: given singly, in a directory, or in an LMS's zip archive."""

import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from perceptron.errors import InputError
from perceptron.homework.directory import CLASS_KEY_FILE, KEYS_DIRECTORY, PDF_FILE, ROSTER_FILE
from perceptron.io.tables.source import TableSource

GRADEBOOK_FILE, CANVAS_FILE, FEEDBACK_DIRECTORY = "gradebook.csv", "canvas.csv", "feedback"
MAX_FILE_BYTES = 20_000_000
MAX_ARCHIVE_BYTES = 500_000_000  # packed, and also unpacked
MAX_ARCHIVE_MEMBERS = 5000
_HIDDEN_PREFIXES = (".", "~$", "__MACOSX")
_ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)


class Upload(NamedTuple):
    path: str  # as it is shown to the teacher
    directories: tuple[str, ...]  # between the directory or archive that was given and the file
    read: Callable[[], TableSource]  # raises InputError; valid only until the next upload is requested

    @property
    def file_name(self) -> str:
        return PurePath(self.path).name


def iter_uploads(paths: Iterable[str]) -> Iterator[Upload]:
    """Yield the files at `paths`, searching directories and zip archives. Nothing is unpacked to disk."""
    for path in paths:
        if os.path.isdir(path):
            yield from _iter_directory(path)
        elif is_archive(path):
            yield from _iter_archive(path)
        else:
            yield Upload(path, (), partial(read_file, path, MAX_FILE_BYTES))


def is_archive(path: str) -> bool:
    return path.lower().endswith(".zip") and os.path.isfile(path)


def read_file(path: str, max_bytes: int) -> TableSource:
    """Return the file at `path`. Raises InputError, without reading it, if it is over `max_bytes`."""
    if os.path.isfile(path):
        _check_size(os.path.getsize(path), max_bytes, PurePath(path).name)
    return TableSource.from_path(path)


def _check_size(byte_count: int, max_bytes: int, name: str) -> None:
    if byte_count > max_bytes:
        raise InputError(f"{name} is over the limit of {max_bytes // 10**6} MB")


def _iter_directory(root: str) -> Iterator[Upload]:
    """Yield the files under `root`, except hidden ones and those that `homework` or `grade` wrote."""
    for directory, subdirectories, file_names in os.walk(root):
        generated: set[str] = set()
        if {CLASS_KEY_FILE, ROSTER_FILE} <= set(file_names):
            generated |= {KEYS_DIRECTORY, CLASS_KEY_FILE, ROSTER_FILE, PDF_FILE}
        if GRADEBOOK_FILE in file_names:
            generated |= {GRADEBOOK_FILE, CANVAS_FILE, FEEDBACK_DIRECTORY}
        subdirectories[:], file_names = (
            sorted(name for name in names if name not in generated and not name.startswith(_HIDDEN_PREFIXES))
            for names in (subdirectories, file_names)
        )
        for path in filter(os.path.isfile, (os.path.join(directory, name) for name in file_names)):
            yield Upload(
                path, Path(directory).relative_to(root).parts, partial(read_file, path, MAX_FILE_BYTES)
            )


def _iter_archive(path: str) -> Iterator[Upload]:
    """Yield the members of the zip archive at `path`. Raises InputError if it is damaged or too large."""
    _check_size(os.path.getsize(path), MAX_ARCHIVE_BYTES, path)
    try:
        archive = zipfile.ZipFile(path)
    except _ARCHIVE_ERRORS as error:
        raise InputError(f"can't read {path} as a zip archive: {error}") from None
    with archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) > MAX_ARCHIVE_MEMBERS:
            raise InputError(f"{path} is over the limit of {MAX_ARCHIVE_MEMBERS:,} files")
        readable_size = sum(member.file_size for member in members if member.file_size <= MAX_FILE_BYTES)
        _check_size(readable_size, MAX_ARCHIVE_BYTES, f"unpacked, {path}")
        for member in sorted(members, key=lambda member: member.filename):
            parts = [
                part
                for part in PurePosixPath(member.filename.replace("\\", "/")).parts
                if part not in ("/", "..")
            ]
            if parts and not any(part.startswith(_HIDDEN_PREFIXES) for part in parts):
                read = partial(_read_member, archive, member, parts[-1])
                yield Upload("/".join([path, *parts]), tuple(parts[:-1]), read)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> TableSource:
    _check_size(member.file_size, MAX_FILE_BYTES, name)
    # Only for deflate does `zipfile` limit how much it decompresses at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is packed with a method other than deflate")
    try:
        with archive.open(member) as file:
            return TableSource(name, file.read(MAX_FILE_BYTES))
    except _ARCHIVE_ERRORS:
        raise InputError("it can't be unpacked: it is damaged or needs a password") from None
