import nturl2path
from types import SimpleNamespace

import pytest

from tui.state import paths


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("file:///Z:/my%20data/t.csv", r"Z:\my data\t.csv"),
        ("file://localhost/Z:/t.csv", r"Z:\t.csv"),
        ("file://server/share/t.csv", r"\\server\share\t.csv"),
    ],
)
def test_file_url_on_windows(monkeypatch, url, expected):
    monkeypatch.setattr("urllib.request.url2pathname", nturl2path.url2pathname)
    monkeypatch.setattr(paths, "os", SimpleNamespace(name="nt"))
    assert paths.convert_file_url(url) == expected


def test_file_url_on_this_platform(tmp_path):
    path = tmp_path / "my table.csv"
    path.touch()
    assert paths.parse_path(path.as_uri()) == path
