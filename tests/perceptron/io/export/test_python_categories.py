"""Exported Python matches categories as the table reader does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.io.export.python import CATEGORY_HELPER_SOURCE
from perceptron.io.tables.cell_parser import normalize_category


@given(st.text("aAßİé1.,0-e \u00ad\u200c\u200d\ufeff👩🔬２", max_size=6))
def test_exported_code_normalizes_categories_as_the_reader_does(text):
    namespace = {}
    imports = "from decimal import Decimal\nfrom re import *\nfrom unicodedata import normalize\n"
    exec(imports + CATEGORY_HELPER_SOURCE, namespace)
    normalized = normalize_category(text)
    if normalize_category(normalized) == normalized:
        assert namespace["word"](text) == namespace["word"](normalized)


@pytest.mark.parametrize("category", ["hy\u00adphen", "می\u200cخواهم", "👩\u200d🔬", "1.0"])
def test_exported_code_matches_categories_with_invisible_characters(cli, category):
    cli("train - --words w --save run.toml", stdin="w,y\n" + f"{category},1\nplain,0\n" * 2)
    namespace = {}
    exec(cli("export run.toml --as python").out, namespace)
    assert [namespace["predict"](value) for value in (category, "plain")] == [1, 0]
