from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from perceptron.errors import InputError
from perceptron.number_format import format_exact
from perceptron.settings.options import OptionSpec
from perceptron.settings.schema import Settings, get_adjacent_rate
from tests.helpers import make_settings


@pytest.mark.parametrize(
    ("name", "expected", "raw_values"),
    [
        ("rate", Fraction(1, 5), ["0.2", " 1/5 ", 0.2, Fraction(1, 5), np.float32(0.2), np.array(0.2)]),
        ("epochs", 1000, ["1e3", 1000, 1e3, np.int64(1000)]),
        ("batch", True, ["on", "ON", True, np.True_]),
        ("tie", "mistake", ["mistake", "Mistake"]),
        ("order", (2, 3, 1), ["2,3,1", "2 3; 1", [2, 3, 1], np.array([2, 3, 1])]),
        ("order", (1, 2), [range(1, 3)]),
        ("image", (5, 7), ["5x7", "5 × 7", (5, 7)]),
        ("bias", (Fraction(1, 2),), ["0,5", 0.5, [0.5]]),
        ("bias", (1, -2), ["1;-2", "[1, -2]", np.array([1, -2])]),
    ],
)
def test_text_and_python_values_parse_to_one_typed_value(name, expected, raw_values):
    for raw_value in raw_values:
        value = getattr(make_settings(**{name: raw_value}), name)
        assert (type(value), value) == (type(expected), expected)


@pytest.mark.parametrize(
    ("name", "raw_value"),
    [
        ("rate", True),
        ("rate", Fraction(-1, 3)),
        ("rate", "1/0"),
        ("hidden", [4, 0]),
        ("hidden", 65),
        ("hidden", "1,1,1,1,1"),
        ("momentum", 1),
        ("rate", [1, 2]),
        ("epochs", 1.5),
        ("batch", 2),
        ("order", [0, 1]),
        ("order", [1.5]),
        ("image", (8,)),
        ("bias", ";"),
        ("weights", "[]"),
        ("weights", [1, None]),
        ("weights", {"a": 1}),
    ],
)
def test_invalid_value_names_its_option(name, raw_value):
    with pytest.raises(InputError, match=f"^{name}= is invalid: ") as error_info:
        make_settings(**{name: raw_value})
    assert error_info.value.field == name
    assert str(error_info.value) == f"{name}= is invalid: {error_info.value.reason}"


def test_formatted_options_parse_to_equal_settings():
    settings = make_settings(
        like="sklearn", rate=0.3, weights=[[0, 5], [1, 0.05]], bias=[1, -0.5], order=[2, 1], image=(2, 1)
    )
    assert Settings().with_options(settings.format_options()) == settings


def test_copying_settings_parses_nothing(monkeypatch):
    settings = make_settings(rate=2, weights="1,2", order="2,1")
    monkeypatch.delattr(OptionSpec, "parse_value")
    assert replace(settings, seed=3).with_values({"like": "mit"}).reset_options(["weights"]).order == (2, 1)


def test_course_preset_replaces_the_previous_one_and_yields_to_explicit_values():
    settings = make_settings(like="sklearn").with_options({"like": "hagan", "rate": "2"})
    assert (settings.floats, settings.tie, settings.rate) == (False, "positive", 2)
    assert settings.get_overrides() == {"rate": "2", "like": "hagan"}


def test_only_limits_and_display_settings_keep_the_same_steps():
    assert make_settings(epochs=3, threshold=0.7, mistakes_only=True).has_same_steps(Settings())
    assert not make_settings(seed=1).has_same_steps(Settings())


@pytest.mark.parametrize(
    ("rate", "direction", "expected"),
    [
        ("0.1", 1, "0.2"),
        ("0.2", 1, "0.5"),
        ("0.5", 1, "1"),
        ("0.37", 1, "0.5"),
        ("0.1", -1, "0.05"),
        ("0.37", -1, "0.2"),
        ("1e-6", -1, "0.000001"),
    ],
)
def test_get_adjacent_rate(rate, direction, expected):
    assert format_exact(get_adjacent_rate(Fraction(rate), direction)) == expected
