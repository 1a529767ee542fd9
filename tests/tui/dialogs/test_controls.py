"""The text input of the dialogs."""

from tests.tui.driver import run_app


async def test_input_supports_word_keys_and_selection():
    async with run_app() as driver:
        await driver.press("N")
        await driver.paste_text("one two three", "ctrl+w alt+left shift+end a enter")
        assert driver.snapshot.problem.input_names == ("one a",)
