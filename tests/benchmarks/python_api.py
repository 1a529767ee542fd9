"""The Python interface beside scikit-learn's, in one warm process, as a notebook uses them."""

import time
import warnings
from statistics import median

import pandas as pd
from sklearn.datasets import load_digits, load_wine
from sklearn.linear_model import Perceptron
from sklearn.model_selection import cross_val_score
from sklearn.neural_network import MLPClassifier

import perceptron
from tests.benchmarks.environment import generate_table

WARM_UP_SECONDS = 1
ROUND_COUNT = 7


def generate_inputs_and_labels(row_count, feature_count):
    """Return noisy rows whose values use all of a float64's digits, and their labels."""
    table = generate_table(row_count, feature_count)
    return table[:, :-1] / 7, table[:, -1].astype(int)


def create_baseline(epochs):
    return Perceptron(shuffle=False, tol=None, max_iter=epochs)


def create_fit_job(name, inputs, labels, epochs):
    return (
        f"fit {name}, {epochs} epochs",
        lambda: perceptron.train(inputs, labels, like="sklearn", epochs=epochs).weights,
        lambda: create_baseline(epochs).fit(inputs, labels),
    )


def iter_python_jobs():
    """Yield each job's name, the call to this package, and the equivalent call to scikit-learn."""
    from perceptron.estimators import PerceptronClassifier

    wine_inputs, cultivars = load_wine(return_X_y=True)
    yield create_fit_job("178 × 13", wine_inputs, (cultivars == 1).astype(int), 20)
    small_inputs, small_labels = generate_inputs_and_labels(1000, 10)
    yield create_fit_job("1,000 × 10", small_inputs, small_labels, 100)
    inputs, labels = generate_inputs_and_labels(200_000, 12)
    yield create_fit_job("200,000 × 12", inputs, labels, 20)
    yield create_fit_job("200,000 × 12 as a DataFrame", pd.DataFrame(inputs).add_prefix("x"), labels, 20)

    run = perceptron.train(inputs, labels, like="sklearn", epochs=2)
    fitted_baseline = create_baseline(2).fit(inputs, labels)
    for rows in (inputs[:300], inputs):
        yield (
            f"predict {len(rows):,} rows",
            lambda rows=rows: run.predict(rows),
            lambda rows=rows: fitted_baseline.predict(rows).tolist(),
        )

    yield (
        "5-fold cross-validation, 1,000 × 10",
        lambda: cross_val_score(PerceptronClassifier(like="sklearn", epochs=100), small_inputs, small_labels),
        lambda: cross_val_score(create_baseline(100), small_inputs, small_labels),
    )

    pixels, digits = load_digits(return_X_y=True)
    pixels /= 16
    # Ours updates after each row. scikit-learn's updates after each 32 rows, which is less work.
    network = MLPClassifier(
        (16, 16), activation="tanh", solver="sgd", batch_size=32, max_iter=20, n_iter_no_change=20
    )
    yield (
        "64-16-16-10 network, 20 epochs",
        lambda: (
            perceptron.train(
                pixels, digits, learner="network", hidden=(16, 16), rate=0.001, epochs=20
            ).weights
        ),
        lambda: network.fit(pixels, digits),
    )


def measure_call_seconds(function):
    start_time = time.perf_counter()
    function()
    return time.perf_counter() - start_time


def benchmark_python_api(environment):
    warnings.simplefilter("ignore")
    yield "Job", "Ours, ms", "scikit-learn, ms", "Ratio"
    for name, *calls in iter_python_jobs():
        for call in calls:
            elapsed_seconds = 0
            while elapsed_seconds < WARM_UP_SECONDS:
                elapsed_seconds += measure_call_seconds(call)
        rounds = [list(map(measure_call_seconds, calls)) for _ in range(ROUND_COUNT)]
        seconds, baseline_seconds = map(median, zip(*rounds, strict=True))
        yield (
            name,
            f"{seconds * 1e3:.2f}",
            f"{baseline_seconds * 1e3:.2f}",
            f"{baseline_seconds / seconds:.1f}×",
        )
