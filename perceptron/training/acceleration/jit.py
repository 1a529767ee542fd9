"""Compilation of the loop, a step function and the rule with Numba, from their unmodified Python source."""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from inspect import isfunction
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.extending import register_jitable

from perceptron import rule

Function = Callable[..., Any]
# The loops allocate nothing, and reference counting (`_nrt`) of each row would triple their time.
JIT_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}
IS_JIT_ENABLED = not numba.config.DISABLE_JIT


@register_jitable(fastmath={"reassoc"}, forceinline=True, **JIT_OPTIONS)  # type: ignore[untyped-decorator]
def _estimate_score(weights: Any, inputs: Any) -> tuple[float, float]:
    """Return the dot product of `weights` and `inputs` in float64, in any order, and its error bound."""
    score = magnitude = 0.0
    for j in range(len(inputs)):
        product = float(weights[j]) * float(inputs[j])
        score += product
        magnitude += abs(product)
    return score, magnitude * (len(inputs) + 2) * 2.0**-51


_compute_sequential_score = register_jitable(forceinline=True, **JIT_OPTIONS)(rule.compute_score)


@register_jitable(forceinline=True, **JIT_OPTIONS)  # type: ignore[untyped-decorator]
def _compute_score_sign(weights: Any, inputs: Any) -> float:
    """Return a float with the same sign as `rule.compute_score(weights, inputs)`.

    This is the float estimate if its sign is certain, and otherwise the rule's own sum. Integer partial
    sums may overflow int64, but a result this close to 0 is still correct modulo 2**64.
    """
    estimate, error_bound = _estimate_score(weights, inputs)
    return estimate if abs(estimate) > error_bound else float(_compute_sequential_score(weights, inputs))


def _call_loop(*arguments: Any) -> Any:
    """Call the loop with the step function and `arguments`. `compile_loop` supplies both globals."""
    return _loop(_step_function, *arguments)  # type: ignore[name-defined]  # noqa: F821


@cache
def compile_loop(loop: Function, step_function: Function, *, sign_only: bool, use_cache: bool) -> Any:
    """Return a Numba dispatcher that calls `loop(step_function, *arguments)`.

    `sign_only` replaces `rule.compute_score` with `_compute_score_sign`. `use_cache` enables the disk cache.
    """
    jitable_copies: dict[Function, Function] = {rule.compute_score: _compute_score_sign} if sign_only else {}

    def make_jitable(value: Any) -> Any:
        """Return `value`, or for this package's functions and `rule`, a copy that calls jitable copies."""
        if value is rule:
            module = ModuleType(rule.__name__)
            vars(module).update({name: make_jitable(member) for name, member in vars(rule).items()})
            return module
        if not (isfunction(value) and value.__module__.startswith("perceptron.")):
            return value
        if value not in jitable_copies:
            namespace = dict(value.__globals__)
            copy = FunctionType(value.__code__, namespace, value.__name__)
            # Registered first, since `co_names` also lists attributes and may name the function itself.
            jitable_copies[value] = register_jitable(forceinline=value is not loop, **JIT_OPTIONS)(copy)
            for name in namespace.keys() & value.__code__.co_names:
                namespace[name] = make_jitable(namespace[name])
        return jitable_copies[value]

    entry_point = FunctionType(
        _call_loop.__code__,
        {"__name__": __name__, "_loop": make_jitable(loop), "_step_function": make_jitable(step_function)},
    )
    # Numba keys its cache by this name, and by itself would notice changes to this file only.
    source_paths = sorted({function.__code__.co_filename for function in jitable_copies})
    digest = sha256(b"".join(Path(path).read_bytes() for path in source_paths)).hexdigest()[:12]
    module_name = step_function.__module__.rpartition(".")[2]
    entry_point.__qualname__ = f"{module_name}_{step_function.__name__}_{sign_only:d}_{digest}"
    dispatcher = numba.njit(entry_point, cache=use_cache, **JIT_OPTIONS)
    # Before reading its cache, Numba imports everything needed to compile: a third of the load time. No
    # public call skips that. If this private method is missing, loading is slower but otherwise the same.
    if load_overload := getattr(dispatcher._cache, "_load_overload", None):
        dispatcher._cache.load_overload = load_overload
    return dispatcher
