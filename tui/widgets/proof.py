"""The proof view: whether the rows are linearly separable, and the certificate."""

from collections.abc import Iterator

from rich.text import Text

from perceptron.analysis.separability.result import get_fixed_bias
from tui.formatting import proof
from tui.formatting.outcome import describe_separability
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import highlight_keys, wrap_prose
from tui.state.render_state import RenderState
from tui.widgets.base import ViewPane


class ProofView(ViewPane):
    """The separability result as scrolling text."""

    accepts_arrow_keys = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.top_index = 0
        self._lines: list[Text] = []

    def update_layout(self, state: RenderState, width: int, height: int) -> None:
        self._lines = wrap_prose(_generate_paragraphs(state), width - 4, state.theme)
        self.top_index = max(0, min(self.top_index, len(self._lines) - (height - 2)))

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        visible_count = buffer.height - 2
        buffer.write_lines(2, 1, self._lines[self.top_index : self.top_index + visible_count])
        footnote = None
        if len(self._lines) > visible_count:
            footnote = highlight_keys("`tab` here, then `↓` for more", "dim")
        elif state.separability and state.separability.separable is not None:
            footnote = Text("checked in exact arithmetic", "dim")
        self.draw_border(state, "Linearly separable?", footnote)

    def move_cursor(self, state: RenderState, dx: int, dy: int) -> None:
        self.top_index += dy


def _generate_paragraphs(state: RenderState) -> Iterator[Text]:
    """Yield the unwrapped paragraphs that present the separability result of `state`."""
    result, problem = state.separability, state.snapshot.problem
    if not len(problem.dataset):
        yield Text("There are no rows yet.", "dim")
        return
    if result is None:
        yield Text(describe_separability(None), "dim")
        return
    yield Text(proof.format_headline(result, problem), "title")
    if result.separable:
        yield Text(proof.format_decision_rule(result, problem, 8), "proof")
        yield Text(" ".join(proof.describe_max_margin(result, problem)))
        for sentence in proof.describe_mistake_bound(
            result, problem, state.snapshot, state.has_manual_changes
        ):
            yield Text(sentence)
        yield highlight_keys("`P` lays this line over the plot.", "dim")
    elif result.conflict:
        for sentence in proof.describe_conflict(result, problem):
            yield Text.assemble(("! ", "accent"), sentence) if sentence.startswith("row") else Text(sentence)
        bias_note = "" if get_fixed_bias(problem) == 0 else "; b is the bias"
        yield Text(f"w1, w2… are the weights{bias_note}.", "dim")
        for note in proof.format_conflict_notes(result, problem):
            yield Text(note, "dim")
