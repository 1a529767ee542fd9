from fractions import Fraction

import pytest

from perceptron.errors import InputError
from perceptron.loading import RunOptions
from tests.helpers import FIXTURES_DIRECTORY, get_rows, load_dataset, make_settings


def test_inherited_settings_carry_over_except_those_of_the_previous_dataset():
    inherited = make_settings(rate=2, learner="pocket", weights="1,2", order="2,1", split=0.5)
    run = RunOptions(inherited_settings=inherited).open_run("xor")
    assert run.problem.settings == make_settings(rate=2, learner="pocket")


def test_saved_run_ignores_inherited_settings():
    options = RunOptions(inherited_settings=make_settings(rate=2))
    run = options.open_run(str(FIXTURES_DIRECTORY / "format-2.toml"))
    assert (run.step, run.problem.settings.rate) == (11, Fraction(1, 10))


def test_generated_dataset_keeps_its_default_seed_unless_one_is_given():
    default_rows = get_rows(load_dataset("imbalance"))
    assert default_rows == get_rows(load_dataset("imbalance", seed=2))
    assert default_rows != get_rows(load_dataset("imbalance", seed=0))


@pytest.mark.parametrize(
    ("data", "raw_values", "expected"),
    [
        ("xor", {"size": 10}, "size= applies only to generated data"),
        ("line", {"balance": 0.2}, "balance= doesn't apply to line"),
        (str(FIXTURES_DIRECTORY / "format-2.toml"), {"label": "sky"}, "label= doesn't apply to a saved run"),
    ],
)
def test_option_that_does_not_apply_to_the_data_is_rejected(data, raw_values, expected):
    with pytest.raises(InputError, match=expected):
        RunOptions.parse(raw_values).open_run(data)


def test_column_names_in_a_list_may_contain_commas():
    columns = RunOptions.parse({"features": ["a,b", 3], "ignore": "c, d"}).columns
    assert (columns.features, columns.ignore) == (("a,b", "3"), ("c", "d"))
