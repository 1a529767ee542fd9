"""The entry point: run a subcommand, and turn errors and signals into exit statuses."""

import gc
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

EXIT_BAD_INPUT = 2
EXIT_SIGNAL_BASE = 128  # shells report a signal as this plus its number


class _TerminatedBySignal(BaseException):
    """Raised by SIGTERM and SIGHUP, so that unwinding the stack removes a partly written file."""

    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number


def _raise_terminated(signal_number: int, _frame: object) -> NoReturn:
    raise _TerminatedBySignal(signal_number)


def main() -> NoReturn:
    """Run the command in `sys.argv`, and exit the process with its status."""
    # Imports allocate many objects and no garbage; collecting during them costs a tenth of start-up time.
    gc.set_threshold(50_000, 20, 100)
    sys.setswitchinterval(0.0002)  # a worker thread must release the GIL quickly for a key or ctrl+c
    # The matrix products are small, so extra BLAS threads would only slow start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
            signal.signal(getattr(signal, name), _raise_terminated)
    try:
        exit_status = run_cli(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        exit_status = EXIT_SIGNAL_BASE + signal.SIGINT
    except _TerminatedBySignal as termination:
        exit_status = EXIT_SIGNAL_BASE + termination.signal_number
    except OSError as error:
        from tui.cli.output import is_broken_pipe

        exit_status = 0 if is_broken_pipe(error) else _report_error(f"can't write: {error.strerror}")
    # All output is flushed. Skipping interpreter shutdown saves a tenth of a second with NumPy and Numba.
    os._exit(exit_status)


def run_cli(arguments: list[str]) -> int:
    """Parse `arguments`, run the subcommand that they name, and return its exit status."""
    from perceptron.errors import InputError
    from tui.cli.output import configure_streams
    from tui.cli.parser import parse_arguments

    configure_streams()
    try:
        options = parse_arguments(arguments)
        return int(import_module(f"tui.cli.{options.module}").run_command(options))
    except InputError as error:
        return _report_error(error.message)


def _report_error(message: str) -> int:
    """Print `message` to standard error, and return the exit status for bad input."""
    from tui.cli.output import print_notice

    print_notice("perceptron-tui: " + message)
    return EXIT_BAD_INPUT
