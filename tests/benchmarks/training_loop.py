"""The training loop alone, beside scikit-learn's, in nanoseconds for each row visited."""

import time
import warnings

import numpy as np
from sklearn.linear_model import Perceptron

from perceptron.data.dataset import Dataset, Schema
from perceptron.data.matrix import Matrix
from perceptron.loading import warm_caches
from tests.benchmarks.environment import generate_table
from tests.helpers import make_run

ROUND_COUNT = 5


def benchmark_training_loop(environment):
    warnings.simplefilter("ignore")
    yield (
        "Features",
        "Label noise",
        "scikit-learn",
        "Exact",
        "Ratio",
        "Floats",
        "Ratio",
        "Exact, without Numba",
    )
    for feature_count in (2, 5, 10, 20, 60):
        for label_noise in (0, 0.1):
            tables = [
                generate_table(row_count, feature_count, label_noise=label_noise)
                for row_count in (10_000, 30_000, 60_000)
            ]
            rounds = [sum(map(measure_compiled_loops, tables)) for _ in range(1 + ROUND_COUNT)]
            step_seconds = [seconds / step_counts for seconds, step_counts in rounds[1:]]
            baseline, exact, floats = np.median(step_seconds, axis=0) * 1e9
            yield (
                feature_count,
                f"{label_noise:.0%}",
                f"{baseline:.0f}",
                f"{exact:.1f}",
                f"{baseline / exact:.1f}×",
                f"{floats:.1f}",
                f"{baseline / floats:.1f}×",
                f"{measure_interpreted_step(tables[0]) * 1e9:,.0f}",
            )


def build_dataset(table):
    """Return an exact dataset of `table`, whose values have three decimal places."""
    schema = Schema.from_feature_names([f"x{index}" for index in range(table.shape[1] - 1)])
    matrix = Matrix.from_array(np.rint(table[:, :-1] * 1000), 1000)
    return Dataset("", schema, matrix, table[:, -1].astype(np.uint8).tobytes())


def measure_compiled_loops(table):
    """Return a row of seconds and a row of step counts, for scikit-learn, exact and float arithmetic."""
    dataset = build_dataset(table)
    results = []
    for uses_floats in (False, True):
        run = warm_caches(make_run(dataset, tie="mistake", rate=1, epochs=200, float=uses_floats))
        run.trainer.jit_policy.jit_threshold_seconds = 0
        start_time = time.perf_counter()
        run.finish()
        results.append((time.perf_counter() - start_time, run.step))
    # A noise-free run may converge early, so the baseline is given the same number of epochs.
    model = Perceptron(max_iter=run.step // len(table), tol=None, shuffle=False)
    inputs, labels = np.ascontiguousarray(table[:, :-1]), table[:, -1].astype(np.uint8)
    start_time = time.perf_counter()
    model.fit(inputs, labels)
    return np.array([(time.perf_counter() - start_time, run.step), *results]).T


def measure_interpreted_step(table):
    """Return the seconds for each step on `table` with compilation disabled."""
    run = make_run(build_dataset(table), tie="mistake", rate=1, epochs=3)
    run.trainer.jit_policy.enabled = False
    start_time = time.perf_counter()
    run.finish()
    return (time.perf_counter() - start_time) / run.step
