"""Jobs that courses assign, timed as whole processes beside the script that a student would write."""

from statistics import median
from typing import NamedTuple

import numpy as np
from sklearn.datasets import load_digits

from tests.benchmarks.environment import generate_table
from tests.benchmarks.measurement import measure_process_seconds

SKLEARN_FIT_SCRIPT = """
import sys, pandas
from sklearn.linear_model import Perceptron
table = pandas.read_csv(sys.argv[1], header=None, skiprows=int(sys.argv[3]))
model = Perceptron(max_iter=int(sys.argv[2]), tol=None, shuffle=False)
print(model.fit(table.iloc[:, :-1], table.iloc[:, -1]).coef_)
"""
MLPACK_FIT_SCRIPT = """
import sys, mlpack, numpy
table = numpy.loadtxt(sys.argv[1], delimiter=",")
mlpack.perceptron(training=table[:, :-1], labels=table[:, -1].astype(int), max_iterations=int(sys.argv[2]))
"""
SHUFFLED_RUNS_SCRIPT = """
import sys, numpy
from sklearn.linear_model import Perceptron
table = numpy.loadtxt(sys.argv[1], delimiter=",")
for seed in range(2000):
    rows = table[numpy.random.default_rng(seed).permutation(len(table))]
    Perceptron(max_iter=int(sys.argv[2]), tol=None, shuffle=False).fit(rows[:, :-1], rows[:, -1])
"""
POCKET_RUNS_SCRIPT = """
import sys, numpy
def load_signed_rows(path):
    table = numpy.loadtxt(path, delimiter=",")
    signs, table[:, -1] = 2 * table[:, -1:] - 1, 1
    return table * signs
rows, test_rows = map(load_signed_rows, sys.argv[1:])
rng, total_error = numpy.random.default_rng(0), 0
for run in range(2000):
    weights = pocket = 0 * rows[0]
    misclassified, min_errors = numpy.arange(len(rows)), len(rows)
    for update in range(50):
        weights = weights + rows[misclassified[rng.integers(len(misclassified))]]
        misclassified = (rows @ weights <= 0).nonzero()[0]
        if len(misclassified) < min_errors:
            pocket, min_errors = weights, len(misclassified)
    total_error += (test_rows @ pocket <= 0).mean()
print(total_error / 2000)
"""
ROUND_COUNT = 3


class CourseJob(NamedTuple):
    name: str
    train_arguments: list
    baseline_name: str
    baseline_command: list


def create_fit_job(environment, name, path, epochs, *, flags=(), header_lines=0):
    """Return a job that trains on `path` for `epochs` epochs, with scikit-learn's tie rule and rate."""
    return CourseJob(
        name,
        [path, "--epochs", epochs, "--tie", "mistake", "--rate", 1, *flags],
        "scikit-learn",
        [environment.sklearn_python, "-c", SKLEARN_FIT_SCRIPT, path, epochs, header_lines],
    )


def iter_repeated_jobs(environment):
    """Yield the jobs that average 2,000 short runs."""
    points = generate_table(600, 4, label_noise=0)
    normal = np.linalg.lstsq(points[:, :-1], points[:, -1] - 0.5)[0]
    margin_ranks = np.argsort(np.argsort(-abs(points[:, :-1] @ normal)))
    separable_path = environment.write_array("separable.csv", points[margin_ranks < 400])
    repeat_flags = ["--rate", 1, "--repeat", 2000]
    yield CourseJob(
        "2,000 shuffled runs on 400 rows",
        [separable_path, *repeat_flags, "--order", "shuffle-once"],
        "scikit-learn",
        [environment.sklearn_python, "-c", SHUFFLED_RUNS_SCRIPT, separable_path, 4],
    )

    training_rows, test_rows = np.split(generate_table(1000, 4), 2)
    training_path = environment.write_array("training.csv", training_rows)
    test_path = environment.write_array("test.csv", test_rows)
    pocket_flags = ["--learner", "pocket", "--order", "shuffle", "--updates", 50]
    yield CourseJob(
        "2,000 pocket runs of 50 updates",
        [training_path, *repeat_flags, *pocket_flags, "--test", test_path],
        "NumPy",
        [environment.sklearn_python, "-c", POCKET_RUNS_SCRIPT, training_path, test_path],
    )


def iter_course_jobs(environment):
    and_path = environment.write_array("and.csv", [[1, 1, 1], [1, 0, 0], [0, 1, 0], [0, 0, 0]])
    yield create_fit_job(environment, "`train and`", and_path, 6)._replace(train_arguments=["and"])
    yield from iter_repeated_jobs(environment)
    if spambase_path := environment.find_public_dataset("spambase.data"):
        yield create_fit_job(environment, "spambase, 1,000 epochs", spambase_path, 1000, header_lines=1)
    if sonar_path := environment.find_public_dataset("sonar.csv"):
        yield create_fit_job(environment, "sonar to convergence", sonar_path, 275_227)

    multiclass_flags = ["--learner", "multiclass"]
    digits_path = environment.write_array("digits.csv", np.column_stack(load_digits(return_X_y=True)))
    yield create_fit_job(environment, "ten digits, 1,000 epochs", digits_path, 1000, flags=multiclass_flags)
    yield CourseJob(
        "ten digits, 1,000 epochs",
        [digits_path, "--epochs", 1000, "--rate", 1, *multiclass_flags],
        "mlpack",
        [environment.mlpack_python, "-c", MLPACK_FIT_SCRIPT, digits_path, 1000],
    )
    yield create_fit_job(
        environment, "100,000 × 20, noisy, 100 epochs", environment.write_table(100_000, 20), 100
    )
    images_path = environment.write_image_table()
    yield create_fit_job(
        environment, "60,000 × 784, ten classes, 5 epochs", images_path, 5, flags=multiclass_flags
    )


def benchmark_course_jobs(environment):
    yield "Job", "Baseline", "Ours, s", "Baseline, s", "Ratio"
    for job in iter_course_jobs(environment):
        rounds = [
            (
                measure_process_seconds(environment.command, "train", *job.train_arguments),
                measure_process_seconds(*job.baseline_command),
            )
            for _ in range(1 + ROUND_COUNT)
        ]
        # The first round only fills Numba's cache and the disk cache.
        seconds, baseline_seconds = map(median, zip(*rounds[1:], strict=True))
        ratio = baseline_seconds / seconds
        yield job.name, job.baseline_name, f"{seconds:.2f}", f"{baseline_seconds:.2f}", f"{ratio:.1f}×"
