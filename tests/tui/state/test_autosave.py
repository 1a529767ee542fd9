"""Edits and hand-set weights survive a killed process, and a failed autosave is reported."""

import time
from pathlib import Path

import pytest

from tests.helpers import make_run
from tests.tui.driver import run_app
from tests.tui.terminal.harness import COMMAND, PseudoTerminal
from tui.actions.saving import quit_app
from tui.app_state import AppState
from tui.rendering.theme import DisplayTheme
from tui.state import storage


def list_autosave_files():
    return list(Path(".state").rglob("*.toml"))


def create_state_with_manual_weights(is_kiosk=False):
    state = AppState(make_run("walk"), DisplayTheme(), is_kiosk)
    state.run.set_values((7, 8, 9))
    return state


def test_an_edit_survives_sigkill_and_is_not_offered_while_its_process_runs():
    with PseudoTerminal(COMMAND) as terminal:
        terminal.wait_for_text("q quit").send_keys("jf")
        deadline = time.monotonic() + 20
        while not list_autosave_files():
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert storage.list_autosaves() == []
        terminal.process.kill()
        terminal.process.wait()
    assert len(storage.list_autosaves()) == 1


async def test_manual_weights_are_autosaved_and_kept_on_quit(cli):
    state = create_state_with_manual_weights()
    await quit_app(state)
    (path,) = list_autosave_files()
    assert state.exit_requested and "values = [\n    7,\n    8,\n    9,\n]" in path.read_text()
    assert cli("train", path).status == 0


def test_the_autosave_file_is_deleted_once_nothing_is_unsaved():
    state = create_state_with_manual_weights()
    assert state.flush_autosave() == "" and len(list_autosave_files()) == 1
    state.run.set_values(state.problem.initial_model.values)
    assert state.autosaver.is_outdated(state.run_to_autosave)
    assert state.flush_autosave() == "" and not list(Path(".state").rglob("unsaved/*"))


def test_a_kiosk_writes_no_autosave():
    assert create_state_with_manual_weights(is_kiosk=True).flush_autosave() == ""
    assert not Path(".state").exists()


async def test_a_failed_autosave_of_manual_weights_is_reported_before_quitting():
    Path(".state").write_text("a file in place of the state directory")
    async with run_app() as driver:
        driver.state.run.set_values((7, 8, 9))
        assert "Autosave failed" in await driver.press("q")
        assert not driver.state.exit_requested


@pytest.mark.parametrize(("key", "expected_status"), [("\x03", 1), ("d", 0)])
def test_quitting_after_a_failed_autosave_exits_non_zero_unless_discarded(key, expected_status):
    Path(".state").write_text("a file in place of the state directory")
    with PseudoTerminal(COMMAND) as terminal:
        terminal.wait_for_text("q quit").send_keys("jf")
        terminal.wait_for_text("Autosave failed").send_keys("q")
        terminal.wait_for_text("Unsaved edits", "Autosave failed").send_keys(key)
        assert terminal.wait_for_exit() == expected_status
        assert (b"could not be kept" in terminal.output) == bool(expected_status)
