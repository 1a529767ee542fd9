"""Opening built-in datasets, files and blank tables."""

import shlex
from pathlib import Path

import pytest

from tests.tui.driver import run_app


async def test_keys_switch_datasets():
    async with run_app() as driver:
        for keys, name in [
            ("1", "and"),
            ("3", "xor"),
            ("2", "walk"),
            ("d n o r enter", "nor"),
            ("d m o o enter enter", "moons"),
        ]:
            await driver.press(keys)
            assert driver.snapshot.problem.dataset.name == name


async def test_blank_table_is_filled_from_the_plot():
    async with run_app() as driver:
        await driver.press("N")
        await driver.paste_text("height, weight")
        await driver.press("s G m tab tab tab up enter left left left 0 G")
        assert (driver.snapshot.problem.input_names, [row[-1] for row in driver.rows]) == (
            ("height", "weight"),
            [1, 0],
        )
        assert driver.snapshot.outcome == "converged"


async def test_test_file_is_evaluated_beside_the_training_rows():
    Path("later.csv").write_text("1,0,1\n1,1,1\n")
    async with run_app() as driver:
        await driver.press("G ctrl+p")
        await driver.paste_text("test file")
        await driver.paste_text("later.csv")
        assert "error 0% 50%" in driver.get_pane_prose("scores")
        assert "training 0% · test 50%" in driver.get_pane_text("step")


@pytest.mark.parametrize(
    "format_path", [str, shlex.quote, '"{}" '.format, lambda p: p.replace(" ", "\\ "), None]
)
@pytest.mark.parametrize("keys", ["", "d", "d o p e n enter"])
async def test_pasted_path_opens_the_file(format_path, keys):
    path = Path("my rows.csv").absolute()
    path.write_text("0,0\n1,1\n")
    async with run_app() as driver:
        await driver.press(keys)
        await driver.paste_text(
            format_path(str(path)) if format_path else path.as_uri(), "enter" if keys else ""
        )
        assert driver.snapshot.problem.dataset.name == "my rows.csv"
