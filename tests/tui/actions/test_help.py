"""The help and the glossary."""

from tests.tui.driver import run_app
from tui.formatting.glossary import GLOSSARY


async def test_help_and_palette_open_and_close():
    async with run_app() as driver:
        for key in ("?", "f1"):
            assert "Step one row forward" in await driver.press(key)
            assert "Truth table" in await driver.press("escape escape")
        await driver.press("ctrl+p")
        await driver.paste_text("to the end")
        assert driver.snapshot.outcome == "converged"
        assert not driver.state.exit_requested


async def test_glossary_terms_are_in_the_help_and_the_palette():
    async with run_app() as driver:
        assert {"epoch", "loss", "bias", "exact", "log-loss"} <= set(GLOSSARY)
        assert GLOSSARY["weight space"][:30] in await driver.press("? end")
        assert GLOSSARY["loss"][:30] in await driver.press("escape ctrl+p l o s s enter")
