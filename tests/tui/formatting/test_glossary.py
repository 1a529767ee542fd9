"""The textbook's terms, in the glossary and on the screen."""

import re

import pytest

from tests.tui.driver import run_app

INFORMAL_TERMS = re.compile(r"\b(wants?|wanted|says|said|wrong)\b", re.IGNORECASE)


async def test_palette_defines_the_terms_of_a_first_course():
    async with run_app() as driver:
        for term in (
            "target",
            "prediction",
            "activation",
            "sigmoid",
            "hyperplane",
            "gradient",
            "overfitting",
        ):
            await driver.press("ctrl+p")
            await driver.paste_text(f"Word: {term}")
            assert driver.state.message.plain.startswith(f"{term}: ")


@pytest.mark.parametrize(
    ("dataset", "learner"), [("xor", "pocket"), ("xor", "network"), ("letters", "multiclass")]
)
async def test_no_view_uses_an_informal_term(dataset, learner):
    async with run_app(dataset, (120, 35), learner=learner, epochs=2) as driver:
        await driver.press("s s")
        for _ in driver.state.build_render_state().tabs:
            assert not INFORMAL_TERMS.findall(await driver.press("v"))


@pytest.mark.parametrize(
    "command", ["train xor --learner pocket --steps", "train iris --split 0.5", "check xor"]
)
def test_no_report_uses_an_informal_term(cli, command):
    result = cli(command)
    assert result.out and not INFORMAL_TERMS.findall(result.out)
