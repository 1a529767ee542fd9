import os
import stat
import sys
from pathlib import Path

import pytest

from tests.classroom import create_homework, export_answers, grade_json, read_csv, read_files, write_csv


def test_names_stay_text_and_inside_the_directory(cli):
    names = [
        "Ann",
        "ann",
        "Ann-2",
        "=cmd|'/c calc'!A1",
        "../x",
        "CON",
        "张伟",
        "a/b",
        "J. R.",
        "é" * 300,
        "*b*",
    ]
    create_homework(cli, roster="\ufeffName\r\n" + "\r\n\r\n".join(names))
    assert sorted(os.listdir()) == ["hw", "roster.txt"]
    stems = {path.stem for path in Path("hw/keys").iterdir()}
    assert len({stem.lower() for stem in stems}) == len(names)
    assert {"Ann", "ann-3", "Ann-2", "_CON", "张伟", "a_b", "J. R."} < stems
    assert [stem for stem in stems if stem[0] in ".=" or len(stem.encode()) > 110] == []
    for stem in stems:
        write_csv(f"in/{stem}.csv", export_answers(cli, stem))
    assert sorted(
        record["name"] for record in grade_json(cli, "hw", "in") if record["right"] == 100
    ) == sorted(names)
    gradebook_names = [row[0] for row in read_csv("hw/marks/gradebook.csv")[1:]]
    assert gradebook_names == [f"'{name}" if name[0] == "=" else name for name in names]


def test_a_directory_with_files_needs_force(cli):
    create_homework(cli, names=["Ann"])
    before = read_files("hw")
    assert "--force" in cli("homework or --roster roster.txt -o hw").err
    assert read_files("hw") == before


@pytest.mark.parametrize("is_generated", [False, True])
def test_force_never_replaces_the_roster_that_was_given(cli, is_generated):
    if is_generated:
        create_homework(cli, names=["Ann"])
    else:
        write_csv("hw/roster.csv", [["Name", "Email"], ["Ann", "ann@example.org"]])
    before = read_files("hw")
    result = cli("homework and --roster hw/roster.csv -o hw --force")
    assert (result.status, read_files("hw")) == (2, before)
    assert "is an input of this command" in result.err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has access lists, not modes")
def test_only_the_owner_can_read_the_keys(cli):
    old_umask = os.umask(0o022)
    try:
        create_homework(cli, names=["Ann"])
    finally:
        os.umask(old_umask)
    paths = ["keys", "keys/Ann.toml", "key.md", "sheets", "sheets/Ann.md"]
    assert [stat.S_IMODE(Path("hw", path).stat().st_mode) for path in paths] == [
        0o700,
        0o600,
        0o600,
        0o755,
        0o644,
    ]


def test_an_oversized_roster_is_refused_without_being_read(cli, monkeypatch):
    with open("huge.csv", "wb") as file:
        file.truncate(6_000_000)
    monkeypatch.delattr("perceptron.io.tables.source.TableSource.from_path")
    assert "huge.csv is over the limit of 5 MB" in cli("homework and --roster huge.csv -o hw").err


def test_a_name_that_no_font_covers_is_pointed_out(cli):
    result = create_homework(cli, names=["Núñez", "Иван", "\U00016fe1\U00018cd5"])
    (notice,) = [line for line in result.err.splitlines() if "font" in line]
    assert ("\U00016fe1" in notice, "Núñez" in notice, "Иван" in notice) == (True, False, False)
