"""When Numba is loaded, and the fallbacks when it fails."""

import os
import subprocess
import sys

import pytest

from perceptron.training.acceleration.jit_policy import JitPolicy

pytest.importorskip("numba", reason="Numba has no wheel for this system")


@pytest.mark.parametrize("is_jit_disabled", [True, False], ids=["disabled", "corrupt cache"])
def test_disabled_jit_or_corrupt_cache_changes_no_result(tmp_path, is_jit_disabled):
    code = (
        "from perceptron.training.acceleration import jit_policy; jit_policy.JIT_LOAD_SECONDS = 0; "
        "from tui.cli.main import main; main()"
    )
    environment = os.environ | {
        "NUMBA_CACHE_DIR": str(tmp_path),
        "NUMBA_OPT": "0",  # it compiles twice
        "NUMBA_DISABLE_JIT": str(int(is_jit_disabled)),
    }
    for _ in range(1 if is_jit_disabled else 2):
        for path in tmp_path.rglob("*.nb?"):
            path.write_bytes(b"")
        process = subprocess.run(
            [sys.executable, "-c", code, "train", "and"], env=environment, capture_output=True, text=True
        )
        assert (process.stderr, "6 epochs and 12 updates" in process.stdout) == ("", True)
    assert all(path.stat().st_size for path in tmp_path.rglob("*.nb?"))


def test_short_job_imports_no_slow_library():
    code = "import sys; from tui.cli.main import run_cli; run_cli(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code, "train", "and", "--epochs", "1e6"],
        capture_output=True,
        text=True,
        check=True,
    ).stdout.split()
    assert "converged" in loaded
    assert not {"numba", "textual", "plotext"} & set(loaded)


def test_short_jobs_add_up_to_loading_the_compiled_loop():
    loaders = []
    policy = JitPolicy(run_loader=loaders.append)
    load_counts = []
    for _ in range(5):
        policy.start_job()
        policy.add_interpreted_time(0.3 * policy.jit_threshold_seconds)
        policy.set_remaining_time(0.01 * policy.jit_threshold_seconds)
        policy.get_compiled_loop(min, max, sign_only=False, dtype=float, build_warm_up_arguments=tuple)
        load_counts.append(len(loaders))
    assert load_counts == [0, 0, 0, 0, 1]
