"""The screen beside a stock-widget app, at 160×45, stepping to each next misclassified row."""

from pathlib import Path
from statistics import mean, median

from tests.benchmarks.measurement import TimingTerminal

METRIC_NAMES = ("first screen, ms", "key to paint, ms", "bytes per key")
KEY_PRESS_COUNT = 10
ROUND_COUNT = 3


def measure_screen(*arguments):
    """Run the command `arguments` on a pty, and return its value for each of `METRIC_NAMES`."""
    with TimingTerminal(*arguments, size=(160, 45)) as terminal:
        first_screen_seconds = terminal.measure_first_screen()
        bursts = []
        for _ in range(KEY_PRESS_COUNT):
            terminal.send_keys("m")
            if burst := terminal.measure_burst(idle_seconds=0.3, timeout=2):
                bursts.append(burst)
    return (
        first_screen_seconds * 1e3,
        median(burst.last_byte_seconds for burst in bursts) * 1e3,
        mean(burst.byte_count for burst in bursts),
    )


def benchmark_screen(environment):
    stock_python = environment.create_virtual_environment("stock", "textual", "textual-plotext")
    stock_script = Path(__file__).with_name("stock_app.py")
    paths = {
        4: environment.write_array("xor.csv", [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]),
        200: environment.write_table(200, 2),
        10_000: environment.write_table(10_000, 2),
    }
    yield "Rows", "Metric", "Ours", "Stock widgets", "Ratio"
    for row_count, path in paths.items():
        results, baseline_results = [], []
        for _ in range(ROUND_COUNT):
            results.append(measure_screen(environment.command, path, "--epochs", 99))
            baseline_results.append(measure_screen(stock_python, stock_script, path))
        for index, name in enumerate(METRIC_NAMES):
            value = median(result[index] for result in results)
            baseline = median(result[index] for result in baseline_results)
            yield f"{row_count:,}", name, f"{value:,.0f}", f"{baseline:,.0f}", f"{baseline / value:.2f}×"
