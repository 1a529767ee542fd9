"""Run the selected benchmarks and print each one's results as a Markdown table."""

import argparse
import os
import tempfile
from pathlib import Path

from tests.benchmarks import courses, features, python_api, screen, ssh, training_loop
from tests.benchmarks.environment import BenchmarkEnvironment

# Each benchmark takes a BenchmarkEnvironment, and yields a header row and then its result rows.
BENCHMARKS = {
    "screen": screen.benchmark_screen,
    "process": courses.benchmark_course_jobs,
    "python": python_api.benchmark_python_api,
    "loop": training_loop.benchmark_training_loop,
    "commands": features.benchmark_commands,
    "keys": features.benchmark_keys,
    "memory": features.benchmark_memory,
    "link": ssh.benchmark_slow_link,
    "kiosk": ssh.benchmark_kiosks,
}


def parse_arguments():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all)"
    )
    parser.add_argument("--data", type=Path, help="a directory with UCI's sonar.csv and spambase.data")
    parser.add_argument("--keep", type=Path, help="a directory in which to keep the environments and tables")
    return parser.parse_args()


def print_markdown_table(rows):
    for row_index, cells in enumerate(rows):
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
        if row_index == 0:
            print("|" + "---|" * len(cells))


def main():
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as temporary_directory:
        os.environ["XDG_STATE_HOME"] = temporary_directory
        work_directory = (arguments.keep or Path(temporary_directory)).resolve()
        environment = BenchmarkEnvironment(work_directory, arguments.data)
        for name in arguments.names or BENCHMARKS:
            print(f"\n## {name}\n", flush=True)
            print_markdown_table(BENCHMARKS[name](environment))


main()
