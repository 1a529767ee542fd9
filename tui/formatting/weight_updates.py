"""The weight updates of one step, abbreviated to fit the available lines."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from math import prod
from typing import Literal

from rich.text import Text

from perceptron.formatting.parameter_labels import format_parameter_label
from perceptron.number_format import Number, find_max_abs, format_compact, format_signed
from perceptron.training.snapshot import Step, WeightUpdate
from tui.rendering.rich_text import measure_line

MAX_LISTED_UPDATES = 40
MAX_LABEL_WIDTH = 26
ITEM_SEPARATOR = "  "
# "0.2 + 0.1×(-1)×3 = -0.1", "0.2 - 0.1×3 = -0.1" and "0.2 → -0.1".
DetailLevel = Literal["full", "short", "result"]


def format_factor(value: Number, width: int = 12) -> str:
    """Return `value` in at most `width` characters, in parentheses if it is negative."""
    return f"({format_compact(value, width)})" if value < 0 else format_compact(value, width)


def format_addend(value: Number, width: int = 12) -> str:
    """Return `value` as a term to append to a sum, such as " + 2" or " - 0.5"."""
    return f" {'-' if value < 0 else '+'} {format_compact(find_max_abs(value), width)}"


def format_update_product(
    step: Step,
    update: WeightUpdate,
    *,
    separator: str = "×",
    format_number: Callable[[Number], str] = format_compact,
) -> str:
    """Return the product that `update` of `step` adds to a weight, such as "0.1×(+1)×(-3)"."""
    factors = [
        f"({format_number(factor)})" if factor < 0 else format_number(factor)
        for factor in step.get_update_factors(update)
    ]
    error_index = 1 if len(factors) > 1 else 0  # the error follows the rate, if there is one
    factors[error_index] = f"({format_signed(update.error)})"
    return separator.join(factors)


def format_updates(step: Step, width: int, max_lines: int, prefix: Text | None = None) -> list[Text]:
    """Return the weight updates of `step` in at most `max_lines` lines of `width` cells, after `prefix`.

    The most detailed layout that fits is used. Return [] if `step` changed no weight.
    """
    if _applies_batch(step):
        batch_updates = list(_iter_batch_updates(step))
        updates, total_count = batch_updates[:MAX_LISTED_UPDATES], len(batch_updates)
    else:
        updates, total_count = list(islice(_iter_row_updates(step), MAX_LISTED_UPDATES)), _count_updates(step)
    if not updates or max_lines < 1:
        return []
    format_update = cache(partial(_format_update, step))  # the layouts share most of their items
    max_count = min(len(updates), 4 * max_lines + width * max_lines // 40)
    for levels in _iter_layouts(max_count, max_lines):
        shown_updates = updates[: len(levels)]
        if total_count <= len(updates):
            shown_updates[-1] = updates[-1]  # the last is the bias, which stays visible
        items = [prefix] if prefix else []
        items += map(format_update, shown_updates, levels)
        if len(levels) < total_count:
            items.append(Text.assemble((f"+{total_count - len(levels):,} more: ", "dim"), ("i", "key")))
        lines = _pack_items(items, width)
        if len(lines) <= max_lines and max(map(measure_line, items)) <= width:
            break
    return [Text(ITEM_SEPARATOR).join(line) for line in lines[:max_lines]]


def _applies_batch(step: Step) -> bool:
    """Return whether `step` ends an epoch in batch mode, and so applies the sum of the epoch's changes."""
    return step.problem.learner.settings.batch and step.after is not step.before


def _iter_batch_updates(step: Step) -> Iterator[WeightUpdate]:
    """Yield the change of each parameter at the end of a batch. `error` holds the whole change."""
    values = zip(step.problem.parameter_names, step.before.values, step.after.values, strict=True)
    for index, (name, old, new) in enumerate(values):
        if new != old:
            yield WeightUpdate(index=index, name=name, old=old, error=new - old, input=None, new=new)


def _iter_row_updates(step: Step) -> Iterator[WeightUpdate]:
    """Yield the changes that the row of `step` makes: to the weights, or in batch mode to their sums."""
    updates = chain.from_iterable(map(step.iter_weight_updates, step.unit_updates))
    if not step.problem.learner.settings.batch:
        yield from updates
        return
    pending_sums = list(chain.from_iterable(step.pending_deltas))
    for update in updates:
        old = step.before.to_value(pending_sums[update.index])
        yield update._replace(old=old, new=old + step.compute_delta(update))


def _count_updates(step: Step) -> int:
    """Return how many weights `step` changed: one for each nonzero input and each bias that isn't fixed."""
    problem = step.problem
    count = 0
    for unit_update in step.unit_updates:
        count += sum(1 for value in unit_update.inputs if value)
        bias_index = sum(problem.learner.unit_sizes[: unit_update.unit_index + 1]) - 1
        if bias_index not in problem.fixed_bias_indices:
            count += 1
    return count


def _iter_layouts(max_count: int, max_lines: int) -> Iterator[list[DetailLevel]]:
    """Yield the detail level of each update to show, for up to `max_count` updates, longest layout first."""
    yield ["full"] * max_count
    yield ["short"] * max_count
    if max_lines > 1:
        for count in range(max_count, 1, -1):
            yield ["full" if index == 0 else "result" for index in range(count)]
    for count in range(max_count, 0, -1):
        yield ["result"] * count


def _format_update(step: Step, update: WeightUpdate, level: DetailLevel) -> Text:
    """Return the name and new value of the weight in `update`, with as much calculation as `level` says."""
    calculation = format_compact(update.old)
    if level == "result":
        calculation += " → "
    elif _applies_batch(step):
        calculation += f"{format_addend(update.error)} = "
    elif level == "full":
        calculation += f" + {format_update_product(step, update)} = "
    else:
        factors = step.get_update_factors(update)
        input_factors = "".join(f"×{format_factor(factor)}" for factor in factors[2:])
        calculation += f"{format_addend(prod(factors[:2]))}{input_factors} = "
    label = format_parameter_label(step.problem, update.index, MAX_LABEL_WIDTH)
    if step.problem.learner.settings.batch and not _applies_batch(step):
        label = f"pending {label}"
    return Text.assemble((f"{label}: ", "dim"), calculation, (format_compact(update.new), "title"))


def _pack_items(items: Sequence[Text], width: int) -> list[list[Text]]:
    """Group `items`, in order, into lines that fit `width` cells when joined by `ITEM_SEPARATOR`."""
    lines: list[list[Text]] = []
    line_width = 0
    for item in items:
        item_width = measure_line(item)
        line_width += len(ITEM_SEPARATOR) + item_width
        if not lines or line_width > width:
            lines.append([])
            line_width = item_width
        lines[-1].append(item)
    return lines
