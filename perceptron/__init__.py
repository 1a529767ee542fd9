"""A perceptron in exact arithmetic: `train`, `repeat`, `check` and `load`. docs/python.md describes them.

To see how it works, start with `rule.py`. This package has no user interface; that is in `tui`.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from perceptron.api import Proof, TrainedRun, check, load, repeat, train

__all__ = ["Proof", "TrainedRun", "check", "load", "repeat", "train"]
__version__ = "0.4.0"


def __getattr__(name: str) -> Any:
    """Return the public name `name`. The API is imported lazily, so that importing a submodule stays fast."""
    if name not in __all__:
        raise AttributeError(f"module 'perceptron' has no attribute {name!r}")
    from perceptron import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
