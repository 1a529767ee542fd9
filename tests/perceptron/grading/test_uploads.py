import os
import zipfile
from pathlib import Path

import pytest

from perceptron.errors import InputError
from perceptron.grading import uploads
from perceptron.grading.uploads import iter_uploads


def write_zip(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("in.zip", "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return "in.zip"


def read_uploads(path):
    contents = {}
    for upload in iter_uploads([path]):
        try:
            contents[upload.path] = upload.read().data
        except InputError as error:
            contents[upload.path] = str(error)
    return contents


def test_an_archive_is_read_in_memory_without_its_hidden_files():
    path = write_zip(
        {"a/x.csv": "1", "../../up.csv": "2", "__MACOSX/a/x.csv": "3", "a/.DS_Store": "4", "b/": ""}
    )
    assert read_uploads(path) == {"in.zip/a/x.csv": b"1", "in.zip/up.csv": b"2"}
    assert os.listdir() == ["in.zip"]


def test_an_oversized_member_is_refused_alone(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_FILE_BYTES", 10**6)
    contents = read_uploads(write_zip({"big.csv": "0" * (10**6 + 1), "small.csv": "1"}))
    assert contents == {"in.zip/big.csv": "big.csv is over the limit of 1 MB", "in.zip/small.csv": b"1"}


@pytest.mark.parametrize(("limit", "value"), [("MAX_ARCHIVE_MEMBERS", 2), ("MAX_ARCHIVE_BYTES", 20_000)])
def test_an_archive_over_a_limit_is_refused_whole(monkeypatch, limit, value):
    monkeypatch.setattr(uploads, limit, value)
    with pytest.raises(InputError, match="over the limit"):
        read_uploads(write_zip({f"{index}.csv": "0" * 10_000 for index in range(3)}))


def test_damage_is_reported():
    data = Path(write_zip({"a.csv": "first", "b.csv": "second"}, zipfile.ZIP_STORED)).read_bytes()
    Path("in.zip").write_bytes(data.replace(b"first", b"FIRST"))
    assert read_uploads("in.zip") == {
        "in.zip/a.csv": "it can't be unpacked: it is damaged or needs a password",
        "in.zip/b.csv": b"second",
    }
    Path("in.zip").write_bytes(data[:40])
    with pytest.raises(InputError, match="as a zip archive"):
        read_uploads("in.zip")
