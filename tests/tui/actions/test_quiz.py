"""Quiz mode."""

from tests.tui.driver import run_app


async def test_quiz_names_errors_and_accepts_equivalent_numbers():
    async with run_app() as driver:
        assert "-0.5" not in (await driver.press("p")).split("Weights")[0]
        for answer in ("0", "-1", "0.1", ".1", "-0.5"):
            text = await driver.paste_text(answer)
        for feedback in ("forgot the bias: add", "Reversed sign", "✓", "input was 0", "moves on every error"):
            assert feedback in text
        assert driver.snapshot.step == 0
        await driver.press("enter")
        assert "score = 1×0 + 0×0 - 0.5 = -0.5" in driver.get_pane_prose("step")
        assert "new bias = -0.5 + 0.1×(+1) = -0.4" in driver.get_pane_prose("step")
        await driver.press("s")
        for answer in ("-3/10", "0", ".1", "0,0", "-0.40"):
            await driver.paste_text(answer)
        assert (driver.snapshot.step, driver.state.quiz_score) == (2, [1, 2])
        await driver.press("1 s")
        for answer in ("0", "0", "0", "0", "0"):
            text = await driver.paste_text(answer)
        assert "The tie" in text
