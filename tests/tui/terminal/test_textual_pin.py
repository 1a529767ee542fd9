import tomllib
from importlib.metadata import version
from pathlib import Path


def test_the_tested_textual_version_is_pinned_because_private_parts_are_used():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))["project"]
    assert f"textual=={version('textual')}" in project["dependencies"]
