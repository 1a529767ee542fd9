import os
import stat
import sys
from pathlib import Path

import pytest

from perceptron.errors import InputError
from perceptron.homework.output_directory import OutputDirectory
from tests.classroom import read_files

MANIFEST_NAME = ".test-files.json"
OLD_FILES = {"a.txt": b"old a", "keys/b.txt": b"old b", "obsolete.txt": b"old"}
NEW_FILES = {"a.txt": b"new a", "keys/b.txt": b"new b", "more/c.txt": b"new c"}


def replace_files(files, path="out", **options):
    OutputDirectory(Path(path), "test", lambda directory: []).replace_files(files, **options)


def test_generated_files_are_replaced_and_others_stay():
    replace_files(OLD_FILES | {"edited.txt": b"old"})
    Path("out/notes.txt").write_bytes(b"mine")
    Path("out/edited.txt").write_bytes(b"edited")
    replace_files(NEW_FILES)
    files = read_files("out")
    del files[MANIFEST_NAME]
    assert files == NEW_FILES | {"notes.txt": b"mine", "edited.txt": b"edited"}


@pytest.mark.parametrize("name", ["a.txt", "more/c.txt"])
def test_an_edited_or_foreign_file_stops_the_whole_replacement(name):
    replace_files(OLD_FILES)
    Path("out/more").mkdir()
    Path("out", name).write_bytes(b"mine")
    before = read_files("out")
    with pytest.raises(InputError, match=f"{name}, which this program did not write"):
        replace_files(NEW_FILES)
    assert read_files("out") == before


def test_an_input_is_neither_replaced_nor_deleted():
    replace_files(OLD_FILES)
    with pytest.raises(InputError, match="is an input of this command"):
        replace_files(NEW_FILES, input_paths=[Path("out/keys/../a.txt")])
    replace_files(NEW_FILES, input_paths=[Path("out/obsolete.txt")])
    assert Path("out/obsolete.txt").exists()


@pytest.mark.parametrize("failure", [PermissionError(13, "The file is in use"), KeyboardInterrupt()])
@pytest.mark.parametrize("failing_rename", range(8))
def test_a_failure_at_any_rename_leaves_the_directory_as_it_was(monkeypatch, failure, failing_rename):
    """Windows refuses to rename a file that another program has open."""
    replace_files(OLD_FILES)
    before, calls, real_replace = (read_files("out"), sorted(os.listdir("out"))), [], os.replace

    def replace_or_fail(source, destination):
        calls.append(source)
        if len(calls) == failing_rename + 1:
            raise failure
        real_replace(source, destination)

    monkeypatch.setattr(os, "replace", replace_or_fail)
    with pytest.raises((InputError, KeyboardInterrupt)):
        replace_files(NEW_FILES)
    assert (read_files("out"), sorted(os.listdir("out"))) == before


def test_a_failure_leaves_no_new_directory():
    with pytest.raises(InputError, match="can't write"):
        replace_files({"a.txt": b"", "x" * 300: b""}, "new/out")
    assert os.listdir() == []


def test_a_manifest_cannot_name_a_file_outside_its_directory():
    replace_files(OLD_FILES)
    Path("outside.txt").write_bytes(OLD_FILES["obsolete.txt"])
    manifest = Path("out", MANIFEST_NAME)
    manifest.write_text(manifest.read_text().replace("obsolete.txt", "../outside.txt"))
    replace_files(NEW_FILES)
    assert Path("outside.txt").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has access lists, not modes")
def test_private_files_are_owner_only_even_if_unchanged():
    replace_files(OLD_FILES)
    replace_files(OLD_FILES | {"key.md": b"answers"}, private_names=["keys", "key.md"])
    modes = [stat.S_IMODE(Path("out", name).stat().st_mode) for name in ("keys", "keys/b.txt", "key.md")]
    assert modes == [0o700, 0o600, 0o600]
