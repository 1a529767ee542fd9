"""The columns that a network adds to the table of steps, between a row's inputs and the new weights."""

from collections.abc import Callable, Iterator

from perceptron.learners.mlp import Network
from perceptron.number_format import Number
from perceptron.training.network_trace import trace_step
from perceptron.training.snapshot import Step


class NetworkColumns:
    """The forward pass, the prediction, the errors and the backward pass, in the order of calculation."""

    def __init__(self, learner: Network, prediction_heading: str, *, shows_every_unit: bool) -> None:
        """Lay out the columns for `learner`. Unless `shows_every_unit`, hidden units and δ are omitted."""
        self._learner = learner
        self._shows_every_unit = shows_every_unit
        self._has_classes = learner.examples.target_values is None
        self.headings = list(self._iter_headings(prediction_heading))

    def list_output_headings(self, quantity: str) -> list[str]:
        """Return the heading of `quantity` for each output unit, naming the unit if there are several."""
        names = self._learner.layer_unit_names[-1]
        return [f"{quantity}({name})" for name in names] if len(names) > 1 else [quantity]

    def _iter_headings(self, prediction_heading: str) -> Iterator[str]:
        layer_names = self._learner.layer_unit_names
        for names in layer_names[:-1] if self._shows_every_unit else ():
            for name in names:
                yield from (f"z({name})", name)
        yield from self.list_output_headings("score")
        yield from self.list_output_headings(
            "probability" if self._learner.predicts_probabilities else "output"
        )
        if self._has_classes:
            yield prediction_heading
        yield from self.list_output_headings("error")
        for names in reversed(layer_names) if self._shows_every_unit else ():
            yield from (f"δ({name})" for name in names)

    def iter_cells(
        self, step: Step, format_number: Callable[[Number], str], label_cell: str
    ) -> Iterator[str]:
        """Yield the cells of `step` under `headings`, by `format_number`. `label_cell` is its prediction."""
        layers = trace_step(step).layers
        for layer in layers[:-1] if self._shows_every_unit else ():
            for values in zip(layer.weighted_sums, layer.activations, strict=True):
                yield from map(format_number, values)
        yield from map(format_number, (*layers[-1].weighted_sums, *layers[-1].activations))
        if self._has_classes:
            yield label_cell
        yield from map(format_number, layers[-1].errors)
        for layer in reversed(layers) if self._shows_every_unit else ():
            yield from map(format_number, layer.deltas)
