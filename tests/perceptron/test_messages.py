import pickle

import pytest

from perceptron.errors import InputError
from perceptron.messages import (
    format_as_keyword,
    format_as_toml_key,
    join_messages,
    mention_option,
    render_message,
)
from tui.formatting.options import format_as_flag, format_as_label

REFERENCES = [mention_option("positive"), mention_option("missing", "fill"), mention_option("no-bias", True)]
MESSAGE = "try " + join_messages(REFERENCES, ", ", " or ") + "."


@pytest.mark.parametrize(
    ("format_option", "expected"),
    [
        (format_as_flag, "try --positive, --missing fill or --no-bias."),
        (format_as_keyword, "try positive=, missing='fill' or no_bias=True."),
        (format_as_label, "try 'positive', 'missing: fill' or 'no-bias'."),
        (format_as_toml_key, "try 'positive', missing = \"fill\" or no-bias = true."),
    ],
)
def test_each_interface_words_option_references(format_option, expected):
    assert render_message(MESSAGE, format_option) == expected


def test_user_text_that_resembles_an_option_is_unchanged():
    text = "'--ignore {label} positive='"
    assert render_message(text + mention_option("label"), format_as_flag) == f"{text}--label"


def test_input_error_keeps_references_when_prefixed_and_pickled():
    error = pickle.loads(pickle.dumps(InputError("t.csv: " + InputError(MESSAGE).message, "positive")))
    assert str(error) == "t.csv: try positive=, missing='fill' or no_bias=True."
    assert render_message(error.message, format_as_flag).startswith("t.csv: try --positive,")
    assert error.field == "positive"
