import os
from pathlib import Path

import pytest

from perceptron.errors import InputError
from perceptron.io.atomic_write import write_text


def test_existing_file_is_replaced_only_with_force(cli):
    Path("mine").write_text("precious")
    assert "--force" in cli("train walk --save mine").err
    assert "--force" in cli("export walk --as csv -o mine").err
    assert Path("mine").read_text() == "precious"
    assert cli("train walk --save mine --force").status == 0
    assert cli("train mine --save mine").status == 0


def test_full_disk_leaves_the_old_file_and_no_temporary_file(monkeypatch):
    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    Path("run.toml").write_text("old")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(InputError, match="No space"):
        write_text(Path("run.toml"), ["new"], overwrite=True)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("run.toml", "old")]


@pytest.mark.parametrize("command", ["export walk --as csv -o", "train walk --save"])
def test_output_to_the_null_device(cli, command):
    assert cli(command, os.devnull).status == 0
    assert list(Path().iterdir()) == []


def test_windows_device_is_opened_in_place(monkeypatch):
    """On Windows NUL expands to a path that has no name and no parent directory for a temporary file."""
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "abspath", lambda _: r"\\.\NUL")
        patch.setattr(os.path, "realpath", lambda _, **__: "/")
        write_text(Path("NUL"), ["text"], overwrite=False)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("NUL", "text")]
