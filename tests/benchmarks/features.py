"""Every feature, on small and large tables, through the command line and the screen."""

import gzip
import time

import numpy as np
import pandas as pd

from tests.benchmarks.environment import generate_table
from tests.benchmarks.measurement import TimingTerminal, measure_peak_megabytes, measure_process_seconds

ROW_COUNTS = (10_000, 100_000)
FEATURE_COUNT = 10
ARFF_HEADER = (
    "@relation r\n"
    + "".join(f"@attribute x{index} real\n" for index in range(FEATURE_COUNT))
    + "@attribute y {0,1}\n@data\n"
)


def convert_to_libsvm(csv_text):
    lines = []
    for line in csv_text.split():
        *values, label = line.split(",")
        lines.append(" ".join([label, *(f"{index}:{value}" for index, value in enumerate(values, 1))]))
    return "\n".join(lines)


CSV_CONVERSIONS = {
    "CSV, one epoch": lambda text: text,
    "blank-separated": lambda text: text.replace(",", " "),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "text labels": lambda text: text.replace(",1\n", ",a\n").replace(",0\n", ",b\n"),
    "missing values": lambda text: text.replace(",0.123,", ",NA,"),
    "ARFF": lambda text: ARFF_HEADER + text,
    "libsvm": convert_to_libsvm,
    "units after the numbers": lambda text: text.replace(",", " cm,"),
}
TRAINING_FLAGS = {
    "shuffled, 100 epochs": "--order shuffle --epochs 100",
    "standardized product, 100 epochs": "--standardize --product --epochs 100",
    "pocket, 2,000 updates": "--learner pocket --updates 2000",
    **{
        f"{learner}, 100 epochs": f"--learner {learner} --epochs 100 --rate 0.001"
        for learner in ("logistic", "network", "adaline", "averaged", "multiclass")
    },
    "batches, 100 epochs": "--batch --epochs 100",
    "degree 2, a fifth held out, 100 epochs": "--degree 2 --split 0.2 --epochs 100",
    "100,000 random mistakes": "--order random-mistake --updates 100000",
    "`--repeat 50`, 5 epochs": "--repeat 50 --order shuffle-once --epochs 5",
}


def iter_file_formats(environment, row_count):
    """Yield each file format's name and the path of one table of `row_count` rows written in it."""
    csv_path = environment.write_table(row_count, FEATURE_COUNT)
    for name, convert in CSV_CONVERSIONS.items():
        converted_path = environment.directory / "converted.txt"
        converted_path.write_text(convert(csv_path.read_text()))
        yield name, converted_path

    workbook_path = environment.directory / f"{row_count}.xlsx"
    if not workbook_path.exists():
        pd.DataFrame(generate_table(row_count, FEATURE_COUNT)).add_prefix("c").to_excel(
            workbook_path, index=False
        )
    yield "xlsx", workbook_path

    gzip_path = environment.directory / f"{row_count}.csv.gz"
    gzip_path.write_bytes(gzip.compress(csv_path.read_bytes(), compresslevel=1))
    yield "gzip", gzip_path


def iter_commands(environment, row_count):
    """Yield each job's name and command-line arguments. A job may use the files of the job before it."""
    for name, converted_path in iter_file_formats(environment, row_count):
        yield name, ["train", converted_path, "--epochs", 1]

    table = generate_table(row_count, FEATURE_COUNT)
    table[:, :-1] /= 7
    for digit_count in (10, 17):
        long_values_path = environment.directory / "long-values.csv"
        np.savetxt(long_values_path, table, fmt=f"%.{digit_count}g", delimiter=",")
        yield f"{digit_count}-digit values, 100 epochs", ["train", long_values_path, "--epochs", 100]

    path = environment.write_table(row_count, FEATURE_COUNT)
    for name, flags in TRAINING_FLAGS.items():
        yield name, ["train", path, *flags.split()]

    yield "`check`, not separable", ["check", path]
    yield "`check`, separable", ["check", environment.write_table(row_count, FEATURE_COUNT, label_noise=0)]
    yield (
        "`check`, a tenth of the rows, 100 features",
        ["check", environment.write_table(row_count // 10, 100)],
    )
    yield "export the steps of one epoch", ["export", path, "--as", "csv", "--epochs", 1]
    figure_path = environment.directory / "figure.png"
    yield "export a figure", ["export", path, "--as", "png", "--epochs", 1, "-o", figure_path, "--force"]
    run_path = environment.directory / "run.toml"
    yield "save", ["train", path, "--epochs", 100, "--save", run_path, "--force"]
    yield "`predict`", ["predict", run_path, path]


def benchmark_commands(environment):
    results = {}
    for row_count in ROW_COUNTS:
        for name, arguments in iter_commands(environment, row_count):
            seconds = min(measure_process_seconds(environment.command, *arguments) for _ in range(2))
            results.setdefault(name, []).append(f"{seconds:.2f}")
    yield f"Command, {FEATURE_COUNT} features", *(f"{row_count:,} rows, s" for row_count in ROW_COUNTS)
    for name, cells in results.items():
        yield name, *cells


KEY_SEQUENCES = {
    "step, back, mistake, epoch": "ssbbmmmeE",
    "every view": "vm" * 8,
    "dialogs, and Escape": "?\x1bi\x1bw\x1b\x10\x1bo\r",
    "rate, reset, axes": "+r-xy",
    "set weights by hand": "tllt",
    "edit and undo": "sfu",
    "proof, product, standardize": "PP*m*zmz",
    "each learner": "nmmv" * 9,
}


def benchmark_keys(environment):
    """Yield, for each key sequence and table, the longest latency to the first byte of a response."""
    tables = {
        "walk": "walk",
        "10,000 × 2": environment.write_table(10_000, 2),
        "200 × 60": environment.write_table(200, 60),
        "100,000 × 20": environment.write_table(100_000, 20),
        "digits": "digits",
        "1,000,000 × 20": environment.write_table(1_000_000, 20),
    }
    columns = []
    for table in tables.values():
        arguments = (environment.command, table, "--order", "shuffle", "--epochs", 10**8)
        with TimingTerminal(*arguments, size=(160, 45)) as terminal:
            latencies = [terminal.measure_first_screen()]
            latencies += [measure_max_latency(terminal, keys) for keys in KEY_SEQUENCES.values()]
            terminal.send_keys(">" * 9 + " ")
            terminal.measure_burst(idle_seconds=0.5, timeout=3)
            latencies.append(max(measure_latency_during_run(terminal) for _ in range(10)))
            terminal.send_keys(" ")
            terminal.measure_burst(idle_seconds=0.3, timeout=1)
            latencies.append(measure_max_latency(terminal, "bbEE"))
        columns.append([f"{seconds * 1e3:,.0f}" for seconds in latencies])
    yield "Longest latency, ms", *tables
    row_names = ["first screen", *KEY_SEQUENCES, "the theme, at maximum speed", "back, late in the run"]
    yield from zip(row_names, *columns, strict=True)


def measure_max_latency(terminal, keys):
    """Press each of `keys`, and return the longest time to the first byte of a response."""
    latencies = [0]
    for key in keys:
        terminal.send_keys(key)
        if burst := terminal.measure_burst(idle_seconds=0.3, timeout=3):
            latencies.append(burst.first_byte_seconds)
    return max(latencies)


def measure_latency_during_run(terminal):
    """Time the theme key, whose response can be told from the run's own frames by its background colour."""
    terminal.measure_burst(idle_seconds=0.5, timeout=0.17)
    latencies = []
    for background in (b"48;5;231", b"48;5;233"):
        terminal.send_keys("T")
        start_time = time.perf_counter()
        while background not in (data := terminal.read_output(5)):
            assert data, f"no output has the background {background}"
            terminal.reply_to_queries(data)
        latencies.append(time.perf_counter() - start_time)
        terminal.reply_to_queries(data)
        terminal.measure_burst(idle_seconds=0.5, timeout=0.2)
    return max(latencies)


def benchmark_memory(environment):
    short_table = environment.write_table(1000, 10)
    long_job = [environment.write_table(1_000_000, 20), "--epochs", 5]
    image_job = [environment.write_image_table(), "--epochs", 5, "--learner", "multiclass"]
    jobs = {
        "10 million steps": [short_table, "--epochs", 10_000],
        "100 million steps": [short_table, "--epochs", 100_000],
        "1,000,000 × 20": long_job,
        "1,000,000 × 20, standardized": [*long_job, "--standardize"],
        "60,000 × 784, ten classes": image_job,
        "60,000 × 784, standardized": [*image_job, "--standardize"],
    }
    yield "Job", "Seconds", "Peak MB"
    for name, arguments in jobs.items():
        start_time = time.perf_counter()
        megabytes = measure_peak_megabytes(environment.command, "train", *arguments)
        yield name, f"{time.perf_counter() - start_time:.1f}", f"{megabytes:.0f}"
