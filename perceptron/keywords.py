"""The types of the options as Python keyword arguments, for editors, type checkers and `help`."""

import inspect
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, Literal, TypedDict, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
# Every option also takes the text of its flag. None selects the default.
Real = float | Fraction | str | None
Integer = int | str | None
Switch = bool | None
Columns = str | int | Iterable[str | int] | None
LearnerName = Literal[
    "perceptron", "pocket", "logistic", "network", "adaline", "averaged", "kernel", "multiclass", "hebb"
]


class SettingKeywords(TypedDict, total=False):
    """The settings of a run. `perceptron.train` describes them."""

    rate: Real
    learner: LearnerName | None
    hidden: Integer | Iterable[int]
    activation: Literal["tanh", "sigmoid", "relu", "step"] | None
    output: Literal["auto", "sigmoid", "softmax", "linear", "relu", "step"] | None
    loss: Literal["auto", "log", "squared"] | None
    momentum: Real
    threshold: Real
    kernel: Literal["poly", "rbf"] | None
    gamma: Real
    margin: Real
    batch: Switch
    ease: Integer
    close_enough: Real
    like: Literal["none", "mit", "li-hang", "cs188", "ntu", "hagan", "sklearn"] | None
    notation: Literal["auto", "binary", "bipolar"] | None
    tie: Literal["negative", "positive", "mistake"] | None
    no_bias: Switch
    fixed_bias: Switch
    float: Switch
    weights: str | Iterable[Any] | None
    bias: Real | Iterable[Real]
    start: Literal["zero", "random"] | None
    seed: Integer
    order: Literal["given", "shuffle-once", "shuffle", "random-mistake"] | str | Iterable[int] | None
    epochs: Integer
    updates: Integer
    product: Switch
    degree: Integer
    standardize: Switch
    split: Real
    fresh: Switch
    image: str | tuple[int, int] | None
    mistakes_only: Switch


class RunKeywords(SettingKeywords, total=False):
    """The settings, and the options for generating data and for reading a table."""

    size: Integer
    noise: Real
    balance: Real
    label: str | int | None
    target: Columns
    positive: object
    classes: Iterable[object] | None
    features: Columns
    ignore: Columns
    words: Columns
    missing: Literal["drop", "fill"] | None
    header: Literal["yes", "no"] | None
    sheet: str | None
    encoding: str | None


def expand_signature(keywords: type) -> Callable[[F], F]:
    """Return a decorator that replaces `**settings` in a signature with the fields of `keywords`.

    Editors read `Unpack[keywords]` in the source, but `help` and scikit-learn read the runtime signature.
    """

    def decorate(function: F) -> F:
        signature = inspect.signature(function)
        *parameters, _ = signature.parameters.values()
        parameters += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in keywords.__annotations__.items()
        ]
        function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        return function

    return decorate
