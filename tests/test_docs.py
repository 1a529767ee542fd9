import doctest
import re
import shlex
from pathlib import Path

import pytest

from perceptron.datasets import BUILTIN_DATASETS
from perceptron.loading import ALL_OPTIONS
from tests.documents import DOCS_DIRECTORY, format_key_table
from tui.lessons.variables import VARIABLES

PAGES = [DOCS_DIRECTORY.parent / "README.md", *sorted(DOCS_DIRECTORY.glob("*.md"))]


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_reference_lists_every_key_setting_dataset_and_lesson_variable():
    usage, lessons = ((DOCS_DIRECTORY / name).read_text("utf-8") for name in ("usage.md", "lessons.md"))
    assert format_key_table() in usage, "run python -m tests.documents"
    assert [option.name for option in ALL_OPTIONS if f"--{option.name}" not in usage] == []
    assert [name for name in BUILTIN_DATASETS if f"`{name}`" not in usage] == []
    assert [name for name in VARIABLES if f"`{name}`" not in lessons] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve_and_example_commands_succeed(page, cli):
    text = page.read_text("utf-8")
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []
    for target, anchor in re.findall(r"\]\(([\w/.]*)#([^)]+)\)", text):
        assert anchor in list_anchors(page.parent / target if target else page), (target, anchor)
    for name, content in re.findall(r"`(\S+\.(?:csv|toml|txt))`:\n\n```\w*\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(content, "utf-8")
    for line in re.findall(r"^perceptron-tui (.*)", text, re.MULTILINE):
        command, *arguments = shlex.split(line, comments=True) or [""]
        result = cli(command, *arguments)
        assert result.status == 0 or "needs a terminal" in result.err, (line, result.err)


def test_python_examples_pass_as_doctests():
    results = doctest.testfile(str(DOCS_DIRECTORY / "python.md"), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 10) == (0, True)


def test_course_commands_run_with_no_flag_ignored(cli):
    commands = re.findall(
        r"\| `((?:train|check) .*)` \|", (DOCS_DIRECTORY / "teaching.md").read_text("utf-8")
    )
    assert len(commands) > 10
    for line in commands:
        result = cli(*shlex.split(re.sub(r"--repeat \d+", "--repeat 3", line)))
        assert (result.status, "no use" in result.err) == (0, False), line
