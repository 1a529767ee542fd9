"""Hypothesis settings, and the fixtures that every test can use."""

import gc
import io
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from perceptron.training.acceleration.jit_policy import get_shared_policy
from tui.cli.main import run_cli

gc.set_threshold(50_000, 20, 100)  # the same as in the command
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolate_directories(tmp_path, monkeypatch):
    """Give each test its own working directory and state directory."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def isolate_jit_policies():
    """Keep the short fits of different tests from adding up to a compilation."""
    get_shared_policy.cache_clear()


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """A function that runs the command line in this process. Its first argument is split at spaces."""

    def run_command(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        argv = arguments[0].split() + [str(argument) for argument in arguments[1:]]
        return CommandResult(run_cli(argv), *capsys.readouterr())

    return run_command
