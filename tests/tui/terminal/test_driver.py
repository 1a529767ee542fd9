"""Keys, mouse reports and suspension on a real pty."""

import os
import re
import signal
import time

from tests.tui.terminal.harness import COMMAND, FIRST_SCREEN_TEXTS, PseudoTerminal, build_patched_command


def test_invalid_bytes_split_sequences_type_ahead_and_the_keypad():
    with PseudoTerminal(COMMAND, replies_to_queries=False) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys(b"\xe9s\xff\xfes")
        terminal.wait_for_text("row 2 of 4").send_keys("\x1bOk")  # + on the keypad
        terminal.wait_for_text("rate 0.2").send_keys("\x1bOq")  # and 1
        terminal.wait_for_text(" and ·").send_keys("o0.37\rt\x1b")
        time.sleep(0.05)
        terminal.send_keys("[C")
        terminal.wait_for_text("rate 0.37", "w(x1)  0.37")


def test_low_latency_escape_is_immediate_and_a_late_sequence_tail_is_not_keys():
    # Every timeout is lengthened, including Textual's ESCDELAY, so that a busy machine changes nothing.
    command = build_patched_command(
        {
            "tui.terminal.driver.SEQUENCE_TIMEOUT_SECONDS": "100",
            "tui.terminal.flow_control.LOW_LATENCY_SECONDS": "100",
        }
    )
    with PseudoTerminal(*command, ESCDELAY="100000") as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).wait_until_idle()
        terminal.send_keys("?")
        terminal.wait_for_text("Help").wait_until_idle()
        terminal.send_keys("\x1b\x1b[0n")  # a status reply can arrive at any point
        terminal.wait_for_text("Decision boundary", "misclassified")
        terminal.send_keys("\x1b[0n[<0;3;1Ms")  # the rest of a click; as a key, its 3 would open XOR
        terminal.wait_for_text("walk · epoch 1, row 1")


def test_screen_is_redrawn_after_a_suspend():
    with PseudoTerminal(COMMAND) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).process.send_signal(signal.SIGTSTP)
        os.waitid(os.P_PID, terminal.process.pid, os.WSTOPPED)
        terminal.wait_until_idle()
        assert terminal.is_restored
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys("G")
        terminal.wait_for_text("converged")


def test_unknown_sequences_are_ignored_and_ctrl_l_redraws():
    with PseudoTerminal(COMMAND, "and") as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys("s\x1b[2;5~\x1b[15;3~o\x1b[1;3D2\r")
        terminal.wait_for_text("and · epoch 1, row 1", "rate 0.21").wait_until_idle()
        screen_text = terminal.text
        terminal.screen.reset()
        terminal.send_keys("\x0c")
        terminal.wait_for_text(screen_text)
        assert not re.search(rb"\?100[234]h", terminal.output)


def test_drag_reports_are_enabled_only_in_the_image_editor():
    with PseudoTerminal(COMMAND, "letters") as terminal:
        terminal.wait_for_text("Pictures", "q quit").send_keys("D")
        y, line = next(
            (y, line)
            for y, line in enumerate(terminal.wait_for_text("your drawing").screen.display)
            if "your" in line
        )
        terminal.wait_until_idle()
        before = terminal.text
        terminal.send_keys(f"\x1b[<32;{line.index('your') + 1};{y + 2}M")
        assert terminal.wait_until_idle() and terminal.text != before and b"?1002h" in terminal.output
        terminal.send_keys("v")
        assert terminal.wait_for_text("training:").output.rfind(b"?1002l") > terminal.output.rfind(b"?1002h")
        terminal.send_keys("Vq")
        assert terminal.wait_for_exit() == 0 and terminal.is_restored
