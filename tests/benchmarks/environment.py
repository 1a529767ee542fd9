"""Installed copies of each side of a benchmark, and the generated tables that they read."""

import subprocess
import sys
from functools import cached_property
from pathlib import Path

import numpy as np

PROJECT_DIRECTORY = Path(__file__).parents[2]


class BenchmarkEnvironment:
    """Creates virtual environments and tables in `directory` on first use.

    `data_directory` holds optional public datasets, or is None.
    """

    def __init__(self, directory, data_directory):
        self.directory = directory
        self.data_directory = data_directory
        directory.mkdir(exist_ok=True)

    def create_virtual_environment(self, name, *requirements):
        """Install `requirements` with compiled bytecode, as a user would. Return the interpreter."""
        python = self.directory / name / "bin" / "python"
        subprocess.run([sys.executable, "-m", "venv", self.directory / name], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *requirements], check=True, capture_output=True)
        return python

    @cached_property
    def command(self):
        return self.create_virtual_environment("product", PROJECT_DIRECTORY).with_name("perceptron-tui")

    @cached_property
    def sklearn_python(self):
        return self.create_virtual_environment("sklearn", "pandas", "scikit-learn")

    @cached_property
    def mlpack_python(self):
        return self.create_virtual_environment("mlpack", "mlpack")

    def find_public_dataset(self, name):
        """Return the path of `name` in `data_directory`, or None if it is absent."""
        if self.data_directory and (self.data_directory / name).exists():
            return self.data_directory / name
        return None

    def write_array(self, name, array):
        """Write `array` as the CSV file `name`, and return its path."""
        np.savetxt(self.directory / name, array, fmt="%g", delimiter=",")
        return self.directory / name

    def write_image_table(self):
        """Return the path of a table of MNIST's shape, in which each class has its own likely pixels."""
        path = self.directory / "images.csv"
        if not path.exists():
            rng = np.random.default_rng(28)
            labels = rng.integers(10, size=60_000)
            probabilities = rng.choice([0.08, 0.8], (10, 784), p=[0.8, 0.2]).astype(np.float32)
            is_nonzero = rng.random((60_000, 784), np.float32) < probabilities[labels]
            pixels = np.where(is_nonzero, rng.integers(1, 256, is_nonzero.shape, np.uint8), 0)
            np.savetxt(path, np.column_stack([pixels, labels]), fmt="%d", delimiter=",")
        return path

    def write_table(self, row_count, feature_count, *, label_noise=0.1, delimiter=",", suffix="csv"):
        """Return the path of a file that holds the rows of `generate_table`."""
        path = self.directory / f"{row_count}x{feature_count}-{label_noise}.{suffix}"
        if not path.exists():
            table = generate_table(row_count, feature_count, label_noise=label_noise)
            np.savetxt(path, table, fmt=["%.3f"] * feature_count + ["%d"], delimiter=delimiter)
        return path


def generate_table(row_count, feature_count, *, label_noise=0.1):
    """Return seeded Gaussian rows labelled by a hyperplane; `label_noise` is the fraction flipped."""
    rng = np.random.default_rng(row_count + feature_count)
    inputs = rng.normal(size=(row_count, feature_count)).round(3)
    labels = inputs @ rng.normal(size=feature_count) > 0
    return np.column_stack([inputs, labels ^ (rng.random(row_count) < label_noise)])
