import inspect
import pydoc
from typing import Literal, get_args, get_origin

import pytest

import perceptron
from perceptron.keywords import RunKeywords, SettingKeywords
from perceptron.learners import OPTIONS
from perceptron.loading import ALL_OPTIONS


def get_keyword(option):
    return option.name.replace("-", "_")


def test_keywords_are_the_declared_options():
    assert set(SettingKeywords.__annotations__) == set(map(get_keyword, OPTIONS))
    assert set(RunKeywords.__annotations__) == set(map(get_keyword, ALL_OPTIONS))


def test_literal_types_are_the_declared_choices():
    for option in ALL_OPTIONS:
        members = get_args(RunKeywords.__annotations__[get_keyword(option)])
        choices = [
            choice for member in members if get_origin(member) is Literal for choice in get_args(member)
        ]
        assert (bool in members) == option.is_switch, option.name
        assert set(choices) == set(() if option.is_switch else option.choices), option.name


@pytest.mark.parametrize("name", ["train", "check", "repeat"])
def test_help_shows_each_keyword_with_its_type(name):
    function = getattr(perceptron, name)
    assert set(inspect.signature(function).parameters) > set(RunKeywords.__annotations__)
    assert "no_bias: bool | None = None" in pydoc.render_doc(function, renderer=pydoc.plaintext)
