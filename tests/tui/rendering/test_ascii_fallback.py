"""Every character that the program prints has an ASCII form."""

import ast
from pathlib import Path

import pytest

import tui
from tests.tui.driver import run_app
from tui.rendering.ascii_fallback import ASCII_TABLE, expand_symbols
from tui.rendering.theme import DisplayTheme

PROJECT_ROOT = Path(tui.__file__).parent.parent
# The non-ASCII literals in these modules are patterns for input or for character widths.
PATTERN_MODULES = {"roster", "cell_values", "submitted_table", "input_parser", "text_grid", "cell_buffer"}


def list_string_literals(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    return [value for value in constants if isinstance(value, str)]


def test_every_character_in_the_source_and_the_lessons_has_an_ascii_form():
    texts = {path: path.read_text("utf-8") for path in (PROJECT_ROOT / "tui").rglob("*.toml")}
    for package in ("perceptron", "tui"):
        for path in (PROJECT_ROOT / package).rglob("*.py"):
            if path.parent.name != "tables" and path.stem not in PATTERN_MODULES:
                texts[path] = "".join(list_string_literals(path))
    assert "α" in "".join(texts.values())
    missing = {
        (path.name, character)
        for path, text in texts.items()
        for character in set(text) - {"?"}
        if "?" in character.translate(ASCII_TABLE)
    }
    assert missing == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("α ≤ η", "alpha <= eta"),
        ("x¹⁰ y³", "x^10 y^3"),
        ("R√k long", "R sqrt(k) long"),
        ("-∞", "-inf"),
        ("4·x1", "4*x1"),
        ("w ← w + η(y − ŷ)x", "w <- w + eta(y − y_hat)x"),
        ("ηyx ≥ kγ", "eta yx >= k gamma"),
    ],
)
def test_symbols_are_spelled_out_in_prose(text, expected):
    assert expand_symbols(text) == expected


async def test_the_alpha_column_has_an_ascii_heading():
    async with run_app("xor", theme=DisplayTheme(ascii=True), learner="kernel") as driver:
        await driver.press("s s")
        assert " a target" in driver.get_pane_text("table") and "alpha" in driver.get_pane_text("step")
