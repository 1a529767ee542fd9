"""A temporary OpenSSH server on loopback, configured by the commands in docs/ssh.md."""

import getpass
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tests.tui.terminal.harness import COMMAND

SSH_DOCS_PATH = Path(__file__).parents[3] / "docs" / "ssh.md"
SSHD = shutil.which("sshd") or shutil.which("/usr/sbin/sshd")
DOCUMENTED_COMMAND = "/opt/perceptron-tui/bin/perceptron-tui"


def read_documented_block(prefix, replacements):
    """Return the one code block in docs/ssh.md that starts with `prefix`, with `replacements` applied."""
    blocks = re.findall(r"^```\n(.*?)^```", SSH_DOCS_PATH.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    (block,) = (block for block in blocks if block.startswith(prefix))
    replacements = {DOCUMENTED_COMMAND: COMMAND} | replacements
    return re.sub("|".join(map(re.escape, replacements)), lambda match: str(replacements[match[0]]), block)


def read_guest_config():
    return read_documented_block("Match User guest", {"guest": getpass.getuser()})


@contextmanager
def start_sshd(directory, extra_config=""):
    """Run sshd with `extra_config` and its files in `directory`. Yield an `ssh` command for it."""
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", directory / name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (directory / "known").write_text(f"[127.0.0.1]:{port} {(directory / 'host.pub').read_text()}")
    (directory / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {directory}/host\nAuthorizedKeysFile {directory}/user.pub\n"
        f"PidFile none\nStrictModes no\nPasswordAuthentication no\n"
        f"AcceptEnv LANG XDG_STATE_HOME\n{extra_config}"
    )
    replacements = {
        "/etc/ssh/sshd_config": directory / "config",
        "/usr/sbin/sshd": f"{SSHD} -f {directory}/config",
        "192.0.2.0/24": "127.0.0.1",
    }
    subprocess.run(["sh", "-ec", read_documented_block("sed -i", replacements)], check=True)
    with subprocess.Popen([SSHD, "-D", "-f", directory / "config", "-E", directory / "log"]) as daemon:
        try:
            deadline = time.monotonic() + 10
            while "listening" not in (
                log := (directory / "log").read_text() if (directory / "log").exists() else ""
            ):
                assert daemon.poll() is None and time.monotonic() < deadline, log
                time.sleep(0.02)
            options = [
                f"UserKnownHostsFile={directory}/known",
                "BatchMode=yes",
                "SendEnv=LANG XDG_STATE_HOME",
            ]
            yield [
                "ssh",
                "-F",
                "none",
                "-i",
                directory / "user",
                "-p",
                str(port),
                *(f"-o{option}" for option in options),
                "127.0.0.1",
            ]
        finally:
            daemon.terminate()
