"""Parsing and grading numeric answers."""

from fractions import Fraction

import pytest

from perceptron.errors import InputError
from tui.lessons.numeric_answer import NumericAnswer, VectorAnswer


def test_accepted_notations_for_a_fraction():
    answer = NumericAnswer("test-error", Fraction(0))
    for text in ("10%", "10 %", "10", "0,1", "9.957%", "161/1617", "0.09957"):
        assert answer.is_correct(161 / 1617, answer.parse_input(text)), text
    assert not any(answer.is_correct(161 / 1617, answer.parse_input(text)) for text in ("0.1%", "1", "11%"))
    assert [NumericAnswer(Fraction(expected), 0).parse_input("25%") for expected in ("1/4", 25)] == [
        Fraction(1, 4),
        25,
    ]


def test_accepted_notations_for_a_vector():
    answer = VectorAnswer((Fraction(-2), Fraction(5, 2)), Fraction(1, 100))
    for text in ("-2, 2.5", "-2,2.5", "-2 5/2", "(-2, 2.5)", "[-2 2.51]", "-2; 2,5"):
        assert answer.grade_input(text, None, None), text
    assert not any(answer.grade_input(text, None, None) for text in ("2.5, -2", "-2, 2.52", "2, 2.5"))
    for text, message in (("-2, 2,5", "expected 2 numbers, got 3"), ("", "got 0"), ("7, x", "not a number")):
        with pytest.raises(InputError, match=message):
            answer.grade_input(text, None, None)
