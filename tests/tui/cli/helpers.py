"""Helpers for testing the command line."""

import json
import subprocess
from decimal import Decimal

from tests.tui.terminal.harness import COMMAND


def parse_json_output(result):
    """Assert that the command in `result` succeeded, and return its JSON output with floats as Decimals."""
    assert result.status == 0, result.err
    return json.loads(result.out, parse_float=Decimal)


def start_endless_training(*extra_arguments):
    """Start a `train` process that never converges, with its output piped."""
    arguments = [COMMAND, "train", "xor", "--order", "shuffle", "--epochs", "1e11", *extra_arguments]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
