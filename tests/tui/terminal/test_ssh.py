"""The setups in docs/ssh.md, run against a temporary OpenSSH server on loopback."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pyte
import pytest

from tests.tui.terminal.harness import COMMAND, PseudoTerminal
from tests.tui.terminal.sshd import SSHD, read_documented_block, read_guest_config, start_sshd

pytestmark = pytest.mark.skipif(
    not SSHD or (os.geteuid() == 0 and not Path("/run/sshd").is_dir()),
    reason="needs openssh-server, and /run/sshd when run as root",
)
TMUX_PREFIX = "\x02"
MOUSE_EVENTS = "".join(f"\x1b[<{button};9;6M\x1b[<{button};9;6m" for button in (0, 0, 1, 2, 32, 64, 65))
BRACKETED_PASTE = "\x1b[200~3q\x1b[201~"
# Copy mode, other sessions, lists of them, the prompt, the clock, new panes, the end of this one, suspension.
TMUX_KEYS = ["[", "\x1b[5~", ")", "L", "s", "w", "D", ":", "t", "c", "%", "x", "\x1a", TMUX_PREFIX]


def run_process(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, input="", timeout=20, **options)


def get_port(ssh):
    return int(ssh[ssh.index("-p") + 1])


def test_training_works_over_ssh_and_a_disconnect_autosaves(tmp_path):
    with start_sshd(tmp_path) as ssh, PseudoTerminal(*ssh, "-t", "-C", COMMAND) as terminal:
        terminal.wait_for_text("Weights").send_keys("G")
        terminal.wait_for_text("converged", "w(sun)    0.3", "w(rain)  -0.1", "bias     -0.2").send_keys("jf")
        terminal.wait_for_text("(edited)").process.kill()
        deadline = time.monotonic() + 10
        while (
            not (autosaves := list(tmp_path.rglob("unsaved/*.toml")))
            or Path(f"/proc/{autosaves[0].stem.split('-')[-1]}/exe").exists()
        ):
            assert time.monotonic() < deadline, "the process did not autosave and exit"
            time.sleep(0.05)


def test_guest_account_can_run_only_the_kiosk(tmp_path):
    with start_sshd(tmp_path, read_guest_config()) as ssh:
        with PseudoTerminal(*ssh, "-t", "-C", f"touch {tmp_path}/ran") as terminal:
            terminal.wait_for_text("Weights").send_keys("G\x13")
            terminal.wait_for_text("converged", "kiosk").send_keys("q")
            assert terminal.wait_for_exit() == 0
        assert not (tmp_path / "ran").exists()


def list_granted_forwardings(directory, match_block):
    """Request every kind of forwarding from a server with `match_block`, and return the kinds granted."""
    # `true` stands in for xauth, which would write in the user's home.
    xauth = f"XAuthLocation {shutil.which('true')}"
    with (
        start_sshd(directory, f"X11Forwarding yes\n{xauth}\n{match_block}") as ssh,
        subprocess.Popen(["ssh-agent", "-D", "-a", "agent"], stdout=subprocess.PIPE) as agent,
    ):
        try:
            agent.stdout.readline()
            server_address = f"127.0.0.1:{get_port(ssh)}"
            forwarding_flags = [
                "-A",
                "-Y",
                "-o",
                xauth,
                "-R",
                f"0:{server_address}",
                "-R",
                f"{directory}/back:{server_address}",
            ]
            session = run_process(
                *ssh,
                *forwarding_flags,
                "env",
                env=os.environ | {"SSH_AUTH_SOCK": "agent", "DISPLAY": f"{directory}/x:0"},
            )
            assert "SSH_CONNECTION=" in session.stdout, session.stderr
            is_granted = {
                "X11": "DISPLAY=" in session.stdout,
                "agent": "SSH_AUTH_SOCK=" in session.stdout,
                "remote port": "Allocated port" in session.stderr,
                "remote socket": (directory / "back").exists(),
                "local port": "administratively prohibited"
                not in run_process(*ssh, "-W", server_address).stderr,
            }
        finally:
            agent.terminate()
    return [kind for kind in is_granted if is_granted[kind]]


def test_forwarding_is_detected_where_it_is_allowed(tmp_path):
    assert list_granted_forwardings(tmp_path, "") == [
        "X11",
        "agent",
        "remote port",
        "remote socket",
        "local port",
    ]


@pytest.mark.parametrize("account", ["guest", "watcher"])
def test_nothing_is_forwarded_even_without_disable_forwarding(tmp_path, account):
    replacements = {
        account: getpass.getuser(),
        "ForceCommand": "ForceCommand env; :",
        "DisableForwarding yes": "",
    }
    assert (
        list_granted_forwardings(tmp_path, read_documented_block(f"Match User {account}", replacements)) == []
    )


def test_many_clients_at_one_address_connect_despite_failed_logins(tmp_path):
    with start_sshd(tmp_path) as ssh, ExitStack() as connections:
        wrong_key = [tmp_path / "host" if argument == tmp_path / "user" else argument for argument in ssh]
        for _ in range(5):
            assert "Permission denied" in run_process(*wrong_key, "true").stderr
        for _ in range(30):
            student = connections.enter_context(socket.create_connection(("127.0.0.1", get_port(ssh)), 10))
            assert student.recv(4) == b"SSH-"
        assert run_process(*ssh, "echo in").stdout == "in\n"


@pytest.fixture
def watcher():
    if os.geteuid() != 0 or os.environ.get("PERCEPTRON_TEST_ACCOUNTS") != "1" or not shutil.which("tmux"):
        pytest.skip("makes an account: needs root, PERCEPTRON_TEST_ACCOUNTS=1 and tmux")
    name = f"watcher{os.getpid()}"
    # `*` matches no password, but unlike the default doesn't lock the account against keys.
    run_process("useradd", "-U", "-M", "-d", "/", "-s", "/bin/sh", "-p", "*", name, check=True)
    yield name
    run_process("userdel", "--force", name, check=True)


@pytest.fixture
def classroom(watcher, monkeypatch):
    """The documented setup for watching: the teacher's command, a watcher's, and a tmux runner."""
    # Newer tmux asks for the terminal's theme, a query on which pyte raises.
    monkeypatch.setattr(pyte.Screen, "report_device_status", lambda *_, **__: None)
    # Not tmp_path, which other accounts can't enter.
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        directory.chmod(0o755)
        replacements = {
            "/srv": directory,
            "teacher": getpass.getuser(),
            "watcher": watcher,
            "tmux -u": f"{shutil.which('tmux')} -u",
        }

        def run_tmux(*arguments):
            return run_process("tmux", "-S", directory / "class" / "socket", *arguments).stdout

        run_process("sh", "-ec", read_documented_block("install -d", replacements), check=True)
        with start_sshd(directory, read_documented_block("Match User watcher", replacements)) as ssh:
            try:
                yield (
                    shlex.split(read_documented_block("tmux", replacements)),
                    [*ssh, "-l", watcher, "-t", "-C"],
                    run_tmux,
                )
            finally:
                run_tmux("kill-server")


def test_watchers_see_the_session_but_cannot_change_it(classroom):
    teacher_command, watcher_command, run_tmux = classroom

    def capture_session_state():
        pane = "#{session_name} #{pane_width}x#{pane_height} #{pane_mode}"
        return run_tmux("list-panes", "-a", "-F", pane), run_tmux("capture-pane", "-p", "-t", "class")

    with PseudoTerminal(*watcher_command) as early_watcher:
        assert early_watcher.wait_for_exit() != 0
    # pyte replies incorrectly to one of tmux's queries, and newer tmux forwards that reply as keys.
    with PseudoTerminal(*teacher_command, replies_to_queries=False) as teacher:
        teacher.wait_for_text("Weights").wait_until_idle(0.3)
        run_tmux("new", "-d", "-s", "marks", "echo private; cat")
        before = capture_session_state()
        assert "class 80x24 \n" in before[0] and "marks" in before[0]
        with PseudoTerminal(*watcher_command, size=(100, 30)) as student:
            student.wait_for_text("Weights").resize(50, 12)
            for keys in [
                "G",
                "q",
                "\x03",
                MOUSE_EVENTS,
                BRACKETED_PASTE,
                *(TMUX_PREFIX + key for key in TMUX_KEYS),
            ]:
                student.send_keys(keys)
                # Keys that come all at once are taken for a paste, which skips the bindings.
                student.wait_until_idle(0.03)
                assert capture_session_state() == before, repr(keys)
            student.resize(100, 30)
            teacher.send_keys("G")
            student.wait_for_text("converged").send_keys(TMUX_PREFIX + "d")
            assert student.wait_for_exit() == 0
            assert b"private" not in student.output and b"marks" not in student.output
        with PseudoTerminal(*watcher_command) as student:
            student.wait_for_text("converged")
            teacher.wait_for_text("converged").send_keys("q")
            student.wait_for_exit()
            assert b"private" not in student.output
