from tests.perceptron.figures.helpers import list_svg_texts
from tests.tui.driver import run_app


async def test_figure_shows_the_current_step_and_the_pinned_runs():
    async with run_app("and") as driver:
        await driver.press("G c s s ctrl+e f b")
        assert "must end in .svg, .png or .pdf" in await driver.paste_text("plot.jpg")
        await driver.press("escape ctrl+e f b enter")
        assert "Wrote and-boundary.svg" in driver.text
        assert {"and: perceptron, after 2 steps", "pinned A"} <= set(list_svg_texts("and-boundary.svg"))


async def test_kiosk_offers_no_figure():
    async with run_app(kiosk=True) as driver:
        await driver.press("ctrl+e")
        assert "figure" not in driver.text and "Python function" in driver.text


async def test_the_form_sets_the_title_and_the_weight_vector():
    async with run_app("and") as driver:
        await driver.press("G ctrl+e f b")
        await driver.fill_field("title", "[b]$AND$")
        await driver.press("down space enter")
        await driver.wait_until(lambda: "Wrote" in driver.text)
    assert {"[b]$AND$", "w = (0.1, 0.2)"} <= set(list_svg_texts("and-boundary.svg"))
