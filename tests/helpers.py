"""Builders, Hypothesis strategies, and a reference perceptron that shares no code with the product."""

from fractions import Fraction
from pathlib import Path

from hypothesis import strategies as st

from perceptron.data.dataset import Dataset, Schema, TableOptions
from perceptron.io.tables.reader import read_dataset
from perceptron.io.tables.source import TableSource
from perceptron.loading import RunOptions, create_run
from perceptron.settings.schema import Settings

FIXTURES_DIRECTORY = Path(__file__).with_name("fixtures")


def make_settings(**options):
    """Return the Settings for `options`: text or Python values, named as Python keywords."""
    return Settings().with_options({name.replace("_", "-"): value for name, value in options.items()})


def make_dataset(rows):
    """Return an exact Dataset with features x1, x2, ... from `rows`, each of which ends in its label."""
    feature_names = [f"x{number}" for number in range(1, len(rows[0]))]
    exact_rows = [[Fraction(str(cell)) for cell in row] for row in rows]
    return Dataset.from_rows("rows", Schema.from_feature_names(feature_names), exact_rows)


def load_dataset(name, **options):
    """Return the built-in dataset `name`, with generator and column `options`."""
    return RunOptions.parse(options).load_built_in_dataset(name)


def make_run(data, shape=None, **options):
    """Return a run at step 0 on `data`: a Dataset, a list of rows, or a built-in name.

    `shape` has the options of a generated dataset, and `options` the settings.
    """
    if isinstance(data, str):
        data = load_dataset(data, **(shape or {}))
    elif not isinstance(data, Dataset):
        data = make_dataset(data)
    return create_run(data, make_settings(**options))


def train_to_end(data, shape=None, **options):
    """Return the last snapshot of `make_run(data, shape, **options)`."""
    run = make_run(data, shape, **options)
    run.finish()
    return run.take_snapshot()


def read_table(content, **table_options):
    """Return the Dataset that the table reader makes of `content`, which is text or bytes."""
    data = content if isinstance(content, bytes) else content.encode()
    return read_dataset(TableSource("table.csv", data), TableOptions(**table_options))


def open_saved_run(path):
    """Return the run that is saved at `path`, at its saved step."""
    return RunOptions().open_run(str(path))


def load_exported_function(source):
    """Execute the exported Python `source`, and return the function that it defines."""
    namespace = {}
    exec(source, namespace)
    return namespace.get("should_go_outside") or namespace["predict"]


def get_rows(dataset):
    """Return each row of `dataset` as a tuple that ends in its label."""
    return [(*dataset.matrix.get_row(index), label) for index, label in enumerate(dataset.labels)]


def train_reference(rows, rate, start, tie="negative", epochs=1000, bias=True, stop_on_cycle=False):
    """Train a perceptron on `rows` in plain loops, from the weights and bias `start`.

    Return the outcome, the update count of each epoch, the weights after each step, and the first cycle as
    (start epoch, length) or None.
    """
    weights = list(start)
    update_counts, weight_history, first_epoch_by_weights, cycle = [], [], {}, None
    for epoch in range(1, epochs + 1):
        update_counts.append(0)
        for *inputs, target in rows:
            score = sum(w * x for w, x in zip(weights, inputs, strict=False)) + weights[-1]
            tie_prediction = {"negative": 0, "positive": 1, "mistake": 1 - target}[tie]
            prediction = int(score > 0) if score else tie_prediction
            if error := target - prediction:
                weights = [w + rate * error * x for w, x in zip(weights, [*inputs, int(bias)], strict=True)]
                update_counts[-1] += 1
            weight_history.append(tuple(weights))
        if not update_counts[-1]:
            return "converged", update_counts, weight_history, None
        first_epoch = first_epoch_by_weights.setdefault(tuple(weights), epoch)
        if first_epoch != epoch and not cycle:
            cycle = (first_epoch, epoch - first_epoch)
            if stop_on_cycle:
                break
    return "cycle" if cycle else "limit", update_counts, weight_history, cycle


decimals = st.builds(
    lambda digits, places: Fraction(digits, 10**places), st.integers(-20, 20), st.integers(0, 2)
)
rates = st.sampled_from(["0.1", "1", "0.03", "2.5"])
tie_rules = st.sampled_from(["negative", "positive", "mistake"])


@st.composite
def tables(draw, cells=decimals, max_rows=8):
    """Draw up to `max_rows` rows of one to four `cells` and a label."""
    feature_count = draw(st.integers(1, 4))
    row = st.tuples(*[cells] * feature_count, st.integers(0, 1))
    return draw(st.lists(row, min_size=1, max_size=max_rows))
