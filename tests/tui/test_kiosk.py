"""The kiosk's limits, which are computed before any large table is built."""

import subprocess
import sys

import pytest

from perceptron.datasets import BuiltinDataset
from perceptron.errors import InputError
from perceptron.learners.kernel import Kernel
from perceptron.loading import RunOptions
from perceptron.models.table_size import TableSize
from perceptron.training.problem import estimate_training_size
from tests.helpers import make_dataset, make_run, make_settings
from tests.tui.driver import run_app
from tui import kiosk
from tui.state.document import Document, UndoStack


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"product": "on"},
        {"degree": 5},
        {"degree": 3, "standardize": "on"},
        {"learner": "kernel", "degree": 12},
        {"learner": "kernel", "kernel": "rbf"},
    ],
)
def test_estimated_size_bounds_the_built_matrix(options):
    problem = make_run("moons", **options).problem
    estimated = estimate_training_size(TableSize.from_matrix(problem.source_dataset.matrix), problem.settings)
    actual = TableSize.from_matrix(problem.learner.training_matrix)
    assert estimated.cell_count == actual.cell_count
    assert actual.digit_count - 1e-9 <= estimated.digit_count <= 1.2 * actual.digit_count


def test_long_exact_numbers_are_rejected():
    dataset = make_dataset([("1e-100", 1, 0), (1, 1, 1)])
    with pytest.raises(InputError, match="80 digits"):
        kiosk.check_dataset(dataset, make_settings())


@pytest.mark.parametrize("options", [{}, {"epochs": 1000}, {"updates": 1000}])
def test_a_long_order_counts_towards_the_step_limit(options):
    dataset = make_dataset([(0, 0), (1, 1)])
    kiosk.check_dataset(dataset, make_settings(order="1,2", **options))
    with pytest.raises(InputError, match="a kiosk allows up to 500 "):
        kiosk.check_dataset(dataset, make_settings(order=",".join(["1", "2"] * 5000), **options))


@pytest.mark.parametrize(
    ("options", "expected_message"), [({"degree": "12"}, "90 inputs"), ({"learner": "kernel"}, "2,000 rows")]
)
def test_oversized_generated_data_is_rejected_before_it_is_generated(monkeypatch, options, expected_message):
    build_dataset = BuiltinDataset.build_dataset

    def build_small_dataset(*arguments, **keywords):
        dataset = build_dataset(*arguments, **keywords)
        assert len(dataset) < 1000
        return dataset

    monkeypatch.setattr(BuiltinDataset, "build_dataset", build_small_dataset)
    with pytest.raises(InputError, match=expected_message):
        RunOptions.parse({"size": "1000000", **options}).open_run("moons")


def test_undo_counts_the_bytes_of_a_gram_matrix():
    run = make_run("moons", learner="kernel", degree=12)
    undo_stack = UndoStack(10, max_bytes=500_000)
    for _ in range(10):
        undo_stack.push(run, Document())
    assert len(undo_stack.entries) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_the_address_space_is_limited():
    code = (
        "import numpy; from tui import kiosk; kiosk.limit_address_space(); "
        "numpy.empty(10**8, 'u1'); print('allocated'); numpy.empty(10**9, 'u1')"
    )
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.stdout == "allocated\n"
    assert "MemoryError" in process.stderr


@pytest.fixture
def forbid_gram_matrix(monkeypatch):
    monkeypatch.setattr(Kernel, "compute_values", lambda *_: pytest.fail("a Gram matrix was built"))


def test_kernel_flags_are_rejected_before_the_gram_matrix_is_built(cli, forbid_gram_matrix):
    assert "a kiosk's limit" in cli("moons --size 2000 --learner kernel --degree 12 --kiosk").err


async def test_switching_to_a_kernel_is_rejected_before_the_gram_matrix_is_built(forbid_gram_matrix):
    async with run_app("moons", kiosk=True, shape={"size": "2000"}) as driver:
        await driver.press("o")
        assert "a kiosk's limit" in await driver.fill_field("learner", "kernel", "enter")


async def test_adding_a_row_with_a_tiny_number_is_rejected():
    async with run_app("and", kiosk=True) as driver:
        await driver.press("down enter")
        assert "80 digits" in await driver.fill_field("x0", "1e-100", "enter")
        assert not driver.state.undo_stack
