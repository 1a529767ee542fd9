"""The limits of a kiosk, as the screen enforces them."""

from pathlib import Path

from tests.tui.driver import run_app
from tui import kiosk
from tui.dialogs.progress import run_job


async def test_kiosk_accesses_no_files_and_limits_its_runs():
    Path("secret.csv").write_text("1,0\n")
    async with run_app(kiosk=True) as driver:
        assert "kiosk" in await driver.press("ctrl+s")
        assert "worksheet" not in await driver.press("ctrl+e")
        await driver.press("escape d")
        assert "Nothing matches" in await driver.paste_text("secret.csv")
        await driver.press("escape ctrl+p")
        assert [item.name for item in driver.app.dialog.options if " file" in item.name] == [
            "All datasets, or a file"
        ]
        assert "2,000 rows" in await driver.press("escape d b l o b s enter 9 9 9 9 enter")
        assert "a kiosk allows" in await driver.press("escape o") + await driver.fill_field(
            "epochs", "1e9", "enter"
        )
        await driver.press("escape L 1 enter - . 5 enter s enter")
        assert driver.state.lesson_controller.page_index == 2
    assert [path.name for path in Path().iterdir()] == ["secret.csv"]


async def test_kiosk_limits_the_undo_depth():
    async with run_app(kiosk=True) as driver:
        await driver.press("down " + "f " * 30)
        assert len(driver.state.undo_stack.entries) == kiosk.MAX_UNDO_DEPTH


async def test_kiosk_rejects_settings_that_expand_the_table():
    async with run_app("blobs", kiosk=True, shape={"size": "1000"}) as driver:
        await driver.press("ctrl+p")
        assert "a kiosk's limit" in await driver.paste_text("learner: kernel")


async def test_kiosk_checks_its_limits_before_building_a_problem(monkeypatch):
    async with run_app("blobs", kiosk=True, shape={"size": "1000"}) as driver:
        monkeypatch.setattr(type(driver.state.problem), "replace_settings", None)  # calling it would fail
        await driver.press("ctrl+p")
        assert "a kiosk's limit" in await driver.paste_text("learner: kernel")
        await driver.press("o")
        assert "a kiosk's limit" in await driver.fill_field("learner", "kernel", "enter")


async def test_memory_error_in_a_job_is_shown_as_a_message():
    def exhaust_memory(report_progress):
        raise MemoryError

    async with run_app(kiosk=True) as driver:
        text = await driver.run_action(lambda state: run_job(state, "Working", exhaust_memory))
        assert "out of memory" in text
