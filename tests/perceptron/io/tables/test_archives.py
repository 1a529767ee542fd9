import bz2
import gzip
import lzma
import tarfile
import zipfile

import numpy as np
import pytest

from perceptron.errors import InputError
from perceptron.io.tables import limits
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import (
    INTEGER_CSV,
    INTEGER_ROWS,
    build_workbook,
    build_zip,
    capture_bytes,
)


def write_tar(output):
    with tarfile.open(fileobj=output, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("table.csv"))


@pytest.mark.parametrize(
    "members",
    [
        {"t.csv": INTEGER_CSV},
        {"d/": "", "d/t.csv": INTEGER_CSV, "__MACOSX/d/._t.csv": "x", "d/.DS_Store": "x", "d/README.md": "x"},
        {"t.csv.gz": gzip.compress(INTEGER_CSV.encode())},
        {"t.xlsx": build_workbook([list("aby"), *INTEGER_ROWS])},
    ],
    ids=["csv", "with metadata", "gzip", "xlsx"],
)
def test_zip_with_one_table(members):
    assert get_rows(read_table(build_zip(members))) == INTEGER_ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            build_zip({"train.csv": INTEGER_CSV, "test.csv": INTEGER_CSV}),
            "zip archive of 2 files.*'train.csv' and 'test.csv'",
        ),
        (build_zip({"README": "x"}), "no table"),
        (build_zip({}), "empty zip"),
        (build_zip({"inner.zip": build_zip({"t.csv": INTEGER_CSV})}), "nested zip"),
        (build_zip({"t.csv": INTEGER_CSV}, zipfile.ZIP_BZIP2), "compression method"),
        (
            build_zip({"t.csv": INTEGER_CSV}, zipfile.ZIP_STORED).replace(b"1,2,1", b"1,2,0"),
            "can't be unpacked",
        ),
        (build_zip({"[Content_Types].xml": "", "word/document.xml": ""}), r"\.docx"),
        (capture_bytes(lambda output: np.savez(output, x=np.ones(3))), r"\.npz"),
        (capture_bytes(lambda output: np.save(output, np.ones(3))), r"\.npy"),
        (capture_bytes(write_tar), "tar archive"),
        (b"MATLAB 5.0 MAT-file, Platform: posix".ljust(128), r"\.mat"),
        (bz2.compress(INTEGER_CSV.encode()), "bzip2"),
        (lzma.compress(INTEGER_CSV.encode()), "xz"),
    ],
    ids=range(13),
)
def test_unsupported_container_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read_table(content)


def test_zip_member_over_the_size_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(build_zip({"t.csv": "1,0\n" * 2000}))
