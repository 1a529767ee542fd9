"""The settings of a run. Each is declared once, for flags, the form, lessons, saved runs and Python."""

# `_declare_setting` returns a dataclass field, not a shared default.
# ruff: noqa: RUF009

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from perceptron.settings.initial_weights import InitialWeights
from perceptron.settings.options import (
    RENAMED_ATTRIBUTES,
    SWITCH_CHOICES,
    OptionSpec,
    format_option_value,
    make_integer_parser,
    make_number_parser,
    parse_non_negative,
    parse_options,
    parse_positive,
    parse_proportion,
)
from perceptron.settings.values import ORDER_NAMES as ORDER_NAMES
from perceptron.settings.values import (
    Biases,
    format_biases,
    format_image_size,
    format_layer_sizes,
    format_row_order,
    parse_biases,
    parse_image_size,
    parse_layer_sizes,
    parse_rate,
    parse_row_order,
)

T = TypeVar("T")
HIDDEN_ACTIVATIONS = ("tanh", "sigmoid", "relu", "step")
OUTPUT_ACTIVATIONS = ("auto", "sigmoid", "softmax", "linear", "relu", "step")
# The values that `like` sets, by option name.
COURSE_PRESETS: dict[str, dict[str, Any]] = {
    "mit": {"tie": "mistake", "rate": Fraction(1), "notation": "bipolar"},
    "li-hang": {"tie": "mistake", "rate": Fraction(1), "notation": "bipolar"},
    "cs188": {"tie": "positive", "rate": Fraction(1), "notation": "bipolar"},
    "ntu": {"tie": "negative", "rate": Fraction(1), "notation": "bipolar"},
    "hagan": {"tie": "positive", "rate": Fraction(1)},
    "sklearn": {"tie": "mistake", "rate": Fraction(1), "float": True},
}
# The headings of the help and the form.
LEARNING = "learning"
CONVENTIONS = "conventions"
START_AND_STOP = "start and stop"
INPUTS = "inputs"
DISPLAY = "showing"


def _declare_setting(
    default: T,
    group: str,
    help: str,
    parse: Callable[[Any], Any] | None = None,
    metavar: str = "",
    *,
    choices: tuple[str, ...] = (),
    format_value: Callable[[Any], str] = format_option_value,
    accepts_empty_sequence: bool = False,
    affects_steps: bool = True,
) -> T:
    """Return a field of `Settings` with `default`. A boolean `default` makes it a switch.

    `affects_steps` is False for a setting that only says where a run stops or how it is shown. The other
    parameters are those of `OptionSpec`.
    """
    choices = SWITCH_CHOICES if isinstance(default, bool) else choices
    option = OptionSpec("", help, parse, metavar, choices, group, format_value, accepts_empty_sequence)
    return field(default=default, metadata={"option": option, "affects_steps": affects_steps})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The typed settings of a run, in the order of the help and the form.

    The constructor and `dataclasses.replace` take typed values, and check nothing. Input from a user goes
    through `with_options`.
    """

    rate: Fraction = _declare_setting(Fraction(1, 10), LEARNING, "learning rate, above 0", parse_rate, "R")
    # `perceptron.learners` adds the choices, from its registry.
    learner: str = _declare_setting("perceptron", LEARNING, "who learns", lambda name: str(name).lower())
    hidden: tuple[int, ...] = _declare_setting(
        (5,),
        LEARNING,
        "layer sizes, as 4,3; 0 for none",
        parse_layer_sizes,
        "N,...",
        format_value=format_layer_sizes,
        accepts_empty_sequence=True,
    )
    activation: str = _declare_setting("tanh", LEARNING, "of the hidden units", choices=HIDDEN_ACTIVATIONS)
    output_activation: str = _declare_setting(
        "auto", LEARNING, "the output units' activation", choices=OUTPUT_ACTIVATIONS
    )
    loss: str = _declare_setting(
        "auto", LEARNING, "log-loss, or ½ Σ (target - output)²", choices=("auto", "log", "squared")
    )
    momentum: Fraction = _declare_setting(
        Fraction(0),
        LEARNING,
        "add M × the previous change",
        make_number_parser("0 or above and below 1", lambda number: 0 <= number < 1),
        "M",
    )
    threshold: Fraction = _declare_setting(
        Fraction(1, 2),
        LEARNING,
        "predict 1 above this probability",
        parse_proportion,
        "P",
        affects_steps=False,
    )
    kernel: str = _declare_setting(
        "poly", LEARNING, "(1 + x·z)^degree, or e^(-gamma·|x - z|²)", choices=("poly", "rbf")
    )
    gamma: Fraction = _declare_setting(
        Fraction(1), LEARNING, "how narrow the rbf kernel is", parse_positive, "G"
    )
    margin: Fraction | None = _declare_setting(
        None, LEARNING, "update whenever y × score ≤ M", parse_non_negative, "M"
    )
    batch: bool = _declare_setting(False, LEARNING, "one update for each epoch: the sum of its rows'")
    ease: int | None = _declare_setting(
        None, LEARNING, "lower the rate after each N steps", make_integer_parser(1, 10**15), "N"
    )
    close_enough: Fraction | None = _declare_setting(
        None, LEARNING, "leave a row alone within X of its label", parse_non_negative, "X"
    )

    like: str = _declare_setting(
        "none", CONVENTIONS, "a course's conventions", choices=("none", *COURSE_PRESETS), affects_steps=False
    )
    notation: str = _declare_setting(
        "auto",
        CONVENTIONS,
        "show the rule with 0 and 1, or -1 and +1",
        choices=("auto", "binary", "bipolar"),
        affects_steps=False,
    )
    tie: str = _declare_setting(
        "negative",
        CONVENTIONS,
        "a score of 0 predicts 0 or 1, or is a mistake",
        choices=("negative", "positive", "mistake"),
    )
    no_bias: bool = _declare_setting(False, CONVENTIONS, "the line passes through the origin")
    fixed_bias: bool = _declare_setting(False, CONVENTIONS, "the bias keeps its starting value")
    floats: bool = _declare_setting(False, CONVENTIONS, "use doubles, as your own code would")

    weights: InitialWeights | None = _declare_setting(
        None, START_AND_STOP, "starting weights; a ; between units", InitialWeights.parse, "A,B,..."
    )
    bias: Biases | None = _declare_setting(
        None,
        START_AND_STOP,
        "starting bias (0, but -0.5 for walk)",
        parse_biases,
        "B",
        format_value=format_biases,
    )
    start: str = _declare_setting(
        "zero", START_AND_STOP, "random starts from short decimals", choices=("zero", "random")
    )
    seed: int = _declare_setting(
        0,
        START_AND_STOP,
        "for random starts, orders, splits and generated data",
        make_integer_parser(0, 10**18),
        "N",
    )
    # One of ORDER_NAMES, or the 1-based numbers of the rows that an epoch visits.
    order: str | tuple[int, ...] = _declare_setting(
        "given",
        START_AND_STOP,
        "of the rows; or their numbers, as 2,3,1",
        parse_row_order,
        "ORDER",
        choices=ORDER_NAMES,
        format_value=format_row_order,
    )
    epochs: int | None = _declare_setting(
        None,
        START_AND_STOP,
        "stop after N (else on a cycle, or at 1000)",
        make_integer_parser(0, 10**12),
        "N",
        affects_steps=False,
    )
    updates: int | None = _declare_setting(
        None, START_AND_STOP, "stop after N updates", make_integer_parser(1, 10**15), "N", affects_steps=False
    )

    product: bool = _declare_setting(False, INPUTS, "add the product of the first two features")
    degree: int | None = _declare_setting(
        None, INPUTS, "add powers and products up to N", make_integer_parser(1, 12), "N"
    )
    standardize: bool = _declare_setting(False, INPUTS, "rescale features to mean 0, deviation 1")
    split: Fraction | None = _declare_setting(
        None, INPUTS, "hold out this share of the rows to test on", parse_proportion, "P"
    )
    fresh: bool = _declare_setting(
        False, INPUTS, "in repeated runs: new generated rows for each", affects_steps=False
    )

    image: tuple[int, int] | None = _declare_setting(
        None,
        DISPLAY,
        "the features are pixels, row by row",
        parse_image_size,
        "WxH",
        format_value=format_image_size,
        affects_steps=False,
    )
    mistakes_only: bool = _declare_setting(
        False, DISPLAY, "tables of steps list only the updates", affects_steps=False
    )

    def with_options(self, raw_values: Mapping[str, object]) -> Settings:
        """Return a copy changed by `raw_values`: text or Python values from a user, keyed by option name.

        None or blank text selects the default. Raises InputError for an unknown name or an invalid value.
        """
        return self.with_values(parse_options(SETTING_OPTIONS, raw_values, defaults=Settings))

    def with_values(self, values: Mapping[str, Any]) -> Settings:
        """Return a copy changed by the typed `values`, keyed by field name.

        A new `like` replaces the old course's preset with its own, and the other `values` override that.
        """
        like = values.get("like", self.like)
        if like == self.like:
            return replace(self, **values)
        defaults = {name: getattr(Settings, name) for name in _get_preset_values(self.like)}
        return replace(self, **{**defaults, **_get_preset_values(like), **values})

    def reset_options(self, names: Iterable[str]) -> Settings:
        """Return a copy in which the options `names` have their defaults."""
        return self.with_options(dict.fromkeys(names))

    def has_same_steps(self, other: Settings) -> bool:
        """Return whether `other` differs from these settings only in where a run stops or how it is shown."""
        return all(getattr(self, name) == getattr(other, name) for name in _STEP_FIELDS)

    def format_options(self) -> dict[str, str]:
        """Return the text of every setting, keyed by option name; "" for one that is None."""
        return dict(self._option_texts)

    def get_overrides(self) -> dict[str, str]:
        """Return the text of each setting that differs from its default, or from the preset of `like`."""
        preset = _get_preset_values(self.like)
        return {
            option.name: self._option_texts[option.name]
            for option in SETTING_OPTIONS
            if getattr(self, option.attribute)
            != preset.get(option.attribute, getattr(Settings, option.attribute))
        }

    def get_epoch_length(self, row_count: int) -> int:
        """Return the number of steps in an epoch over a dataset of `row_count` rows."""
        return row_count if isinstance(self.order, str) else len(self.order)

    @property
    def has_explicit_limit(self) -> bool:
        """Whether `epochs` or `updates` is set."""
        return self.epochs is not None or self.updates is not None

    @property
    def explicit_row_indices(self) -> list[int]:
        """The 0-based rows of an `order` that lists them, or [] for a named order."""
        return [] if isinstance(self.order, str) else [number - 1 for number in self.order]

    @cached_property
    def _option_texts(self) -> dict[str, str]:
        """Cached, since the screen reads it several times per frame."""
        values = ((option, getattr(self, option.attribute)) for option in SETTING_OPTIONS)
        return {option.name: "" if value is None else option.format_value(value) for option, value in values}


def _get_option_name(field_name: str) -> str:
    """Return the option name for the field `field_name`: the inverse of `OptionSpec.attribute`."""
    option_names = {attribute: name for name, attribute in RENAMED_ATTRIBUTES.items()}
    return option_names.get(field_name) or field_name.replace("_", "-")


def _get_preset_values(like: str) -> dict[str, Any]:
    """Return the values that the course `like` sets, keyed by field name."""
    return {_OPTIONS_BY_NAME[name].attribute: value for name, value in COURSE_PRESETS.get(like, {}).items()}


SETTING_OPTIONS: tuple[OptionSpec, ...] = tuple(
    replace(setting.metadata["option"], name=_get_option_name(setting.name)) for setting in fields(Settings)
)
_OPTIONS_BY_NAME = {option.name: option for option in SETTING_OPTIONS}
_STEP_FIELDS = tuple(setting.name for setting in fields(Settings) if setting.metadata["affects_steps"])
SEED_OPTION = _OPTIONS_BY_NAME["seed"]
TIMEOUT_OPTION = OptionSpec(
    "seconds", "the time limit of a separability check", make_integer_parser(0, 10**6)
)


def get_adjacent_rate(rate: Fraction, direction: int) -> Fraction:
    """Return the next rate above `rate` (`direction` 1) or below it (-1) in the series 0.1, 0.2, 0.5, 1, ...

    Beyond either end of the series, return `rate`.
    """
    series = [digit * Fraction(10) ** power for power in range(-6, 4) for digit in (1, 2, 5)]
    if direction > 0:
        return min((candidate for candidate in series if candidate > rate), default=rate)
    return max((candidate for candidate in series if candidate < rate), default=rate)
