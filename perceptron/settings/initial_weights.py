"""The value of the `weights` setting."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from perceptron.errors import InputError
from perceptron.number_format import format_exact, parse_number
from perceptron.settings.options import convert_number, is_sequence
from perceptron.text_format import quote_text

WeightGroup = tuple[Fraction, ...]


@dataclass(frozen=True)
class InitialWeights:
    """Starting weights, one group for each unit.

    Text with semicolons has two interpretations: "0,5;1,5" is the groups (0, 5) and (1, 5) for two units, and
    the weights 0.5 and 1.5 for one. Both are parsed here, since the unit count depends on the data.
    """

    groups: tuple[WeightGroup, ...]
    single_unit_weights: WeightGroup | None  # the interpretation for one unit, if there is one
    text: str = field(compare=False)  # for forms and saved runs; it parses to the same groups

    @classmethod
    def parse(cls, value: object) -> InitialWeights:
        """Return the weights in `value`: text, a number, a sequence of numbers, or one sequence per unit."""
        if isinstance(value, InitialWeights):
            return value
        if isinstance(value, str):
            return cls._parse_text(value)
        items = list(value) if is_sequence(value) else [value]
        if not any(map(is_sequence, items)):
            return cls.from_groups([map(convert_number, items)])
        return cls.from_groups(map(convert_number, item if is_sequence(item) else [item]) for item in items)

    @classmethod
    def from_groups(cls, groups: Iterable[Iterable[Fraction]]) -> InitialWeights:
        """Return the weights that give each unit one of `groups`."""
        unit_groups = tuple(map(tuple, groups))
        is_column_vector = all(len(group) == 1 for group in unit_groups)
        is_flat = len(unit_groups) == 1 or is_column_vector
        flat_weights = tuple(weight for group in unit_groups for weight in group) if is_flat else None
        text = ";".join(",".join(map(format_exact, group)) for group in unit_groups)
        return cls(unit_groups, flat_weights, text)

    @classmethod
    def _parse_text(cls, text: str) -> InitialWeights:
        text = " ".join(text.split()).replace(", ", ",")
        parts = re.sub(r"[][()]", "", text).split(";")
        groups = tuple(tuple(map(parse_number, part.replace(",", " ").split())) for part in parts)
        if not any(groups):
            raise InputError(f"{quote_text(text)} has no numbers")
        if len(groups) == 1:
            return cls(groups, groups[0], text)
        try:
            return cls(groups, tuple(map(parse_number, parts)), text)
        except InputError:
            return cls(groups, None, text)

    def split_by_unit(self, unit_count: int) -> tuple[WeightGroup, ...]:
        """Return the groups for a model of `unit_count` units. The caller checks that their sizes fit."""
        if unit_count == 1 and self.single_unit_weights is not None:
            return (self.single_unit_weights,)
        return self.groups

    def __str__(self) -> str:
        return self.text
