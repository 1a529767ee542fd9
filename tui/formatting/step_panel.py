"""The contents of the step panel, which depend on the mode and on the state of the run."""

from collections.abc import Sequence

from rich.text import Text

from perceptron.data.dataset import Dataset
from perceptron.learners.mlp import Network
from perceptron.messages import render_message
from perceptron.models.prediction import Prediction
from perceptron.number_format import Number, format_compact
from perceptron.text_format import format_list
from perceptron.text_width import truncate_name
from perceptron.training.snapshot import RunSnapshot
from tui.formatting import proof, step_equations
from tui.formatting.options import format_for_dataset_note
from tui.formatting.outcome import (
    compare_with_baseline,
    describe_ignored_settings,
    describe_loss,
    describe_outcome,
    describe_separability,
    format_recommendation,
    needs_separability_check,
)
from tui.rendering.rich_text import fit_sentences, highlight_keys, wrap_lines
from tui.state.render_state import RenderState

INTRODUCTION = "A perceptron weighs its inputs to predict 0 or 1, and learns from mistakes."
MORE_DETAILS_HINT = highlight_keys(" `i` has more.", "dim")
MAX_LISTED_FEATURES = 4


def format_step_panel(state: RenderState, width: int, height: int) -> tuple[str, list[Text]]:
    """Return the panel's title for `state`, and lines that are chosen to wrap into `width` × `height`."""
    snapshot = state.snapshot
    if state.lesson and state.lesson.hides_scores:
        return "This step", [Text("This page hides the scores, so that you can work them out.", "dim")]
    if (prediction := state.predict_probe()) and (features := state.probe_features):
        return "What if?", _format_probe(snapshot, features, prediction, width)
    if state.view_state.is_tuning:
        return "Tuning by hand", _format_tuning(state)
    if state.view_state.show_proof_overlay:
        return "Proof", _format_proof(state, width, height)
    if not len(snapshot.problem.dataset):
        hint = "`a` adds a row. Or `tab` to the plot and move its cursor: `enter` and `0` drop points."
        return "An empty table", [highlight_keys(hint)]
    is_network = isinstance(snapshot.problem.learner, Network)
    if is_network and (panel := _format_network_selection(state, width, height)):
        return panel
    if snapshot.outcome == "limit" and not snapshot.step:
        return "No training", _format_untrained(state)
    if snapshot.has_manual_weights and not snapshot.outcome:
        if state.lesson:  # the lesson may have set the weights itself, and may block the `s` key
            return "This step", [Text("These weights did not come from the perceptron's own rule.")]
        hint = "These weights were set by hand. `s` lets the rule carry on from them."
        return "This step", [highlight_keys(hint)]
    step = snapshot.last_step
    if step is None:
        return "Start", _format_introduction(state, width, height)

    if snapshot.outcome:
        explanation = _format_outcome(state, width, height)
    elif is_network:
        explanation = []
    else:
        explanation = [step_equations.explain_step(step, snapshot.problem, width)]
    available_height = height - len(wrap_lines(explanation, width))
    if available_height < 1:
        return "Outcome", explanation
    if is_network:
        from tui.formatting.network_step import format_step_summary

        equations = format_step_summary(step, width, available_height)
    else:
        equations = step_equations.format_step_lines(step, snapshot.problem, width, available_height)
    if snapshot.outcome and not _can_fit(equations, width, available_height):
        return "Outcome", explanation
    return "This step", [*equations, *explanation]


def _format_network_selection(state: RenderState, width: int, height: int) -> tuple[str, list[Text]] | None:
    """Return the panel for the selected weight or else the current phase of a network, if there is one."""
    from tui.formatting.network_step import format_chain_rule, format_phase
    from tui.state.network_display import build_network_display

    problem, walk = state.snapshot.problem, state.walk
    can_show_gradient = not (problem.learner.untrainable_reason or state.view_state.is_quiz_active)
    is_before_gradient = walk is not None and walk.phase.name in ("forward", "loss")
    if state.selected_parameter is not None and can_show_gradient and not is_before_gradient:
        return format_chain_rule(build_network_display(state), problem, width, height)
    return format_phase(build_network_display(state), walk, width, height) if walk else None


def _can_fit(lines: Sequence[Text], width: int, height: int) -> bool:
    """Return whether `lines`, wrapped to `width` cells, take at most `height` lines."""
    return len(wrap_lines(lines, width)) <= height


def _format_probe(
    snapshot: RunSnapshot, features: Sequence[Number], prediction: Prediction, width: int
) -> list[Text]:
    """Return the what-if input `features`, and the calculation of their `prediction` in `width` cells."""
    names = snapshot.problem.dataset.feature_names
    inputs = "these inputs"
    if len(features) <= MAX_LISTED_FEATURES:
        pairs = zip(names, features, strict=False)
        inputs = format_list(
            [f"{truncate_name(name, 14, names)} = {format_compact(value)}" for name, value in pairs]
        )
    calculation = step_equations.format_prediction_line(prediction, snapshot.model, snapshot.problem, width)
    return [Text(f"With {inputs}:"), calculation]


def _format_tuning(state: RenderState) -> list[Text]:
    """Return the keys for setting weights by hand, with the current error count and loss in `state`."""
    snapshot = state.snapshot
    keys = f"`↑` `↓` choose a weight, `←` `→` turn it by {format_compact(snapshot.rate)} (the rate)"
    if not state.lesson:
        keys += ", `enter` types a value"
    exit_hint = "`t` stops tuning; `s` or `space` lets the rule carry on from here."
    if snapshot.outcome == "limit" and not snapshot.step:
        exit_hint = "`t` stops tuning."
    return [highlight_keys(f"{keys}."), _format_current_metrics(snapshot), highlight_keys(exit_hint, "dim")]


def _format_current_metrics(snapshot: RunSnapshot) -> Text:
    """Return a sentence with the loss of `snapshot` and, if it has classes, its misclassified rows."""
    if not snapshot.has_evaluations:
        return Text("Counting…", "dim")
    evaluation = snapshot.current_evaluation
    loss = describe_loss(snapshot.problem, evaluation)
    if not snapshot.problem.has_classes:
        return Text(f"{loss.capitalize()}.", "title")
    errors = f"Misclassified now: {evaluation.error_count:,} of {len(evaluation):,}"
    return Text(f"{errors}; {loss}." if loss else f"{errors}.", "title" if evaluation.error_count else "good")


def _format_untrained(state: RenderState) -> list[Text]:
    """Return why the run in `state` takes no step, its metrics, and the keys that still apply."""
    has_step_units = state.snapshot.problem.learner.untrainable_reason
    cause = "A step unit has no gradient" if has_step_units else "The limit is 0 epochs"
    return [
        Text(f"{cause}, so these weights are run as they are."),
        _format_current_metrics(state.snapshot),
        highlight_keys("" if state.lesson else "`t` sets the weights by hand; `w` tries any input.", "dim"),
    ]


def _format_introduction(state: RenderState, width: int, height: int) -> list[Text]:
    """Return the text before the first step: the dataset's notes, then as much introduction as fits."""
    problem = state.snapshot.problem
    dataset = problem.dataset
    lines: list[Text] = []
    if dataset.description and not state.lesson:  # it could reveal a lesson's answer
        prefix = "" if dataset.description[0].isupper() else f"{dataset.name}: "
        lines.append(Text(f"{prefix}{dataset.description}."))
    notes = [*format_dataset_notes(dataset), describe_ignored_settings(problem, as_flags=False)]
    if any(notes):
        lines.append(Text(" ".join(note for note in notes if note)))
    available_height = height - 1  # the last line names the keys
    if not _can_fit(lines, width, available_height):
        hint = highlight_keys("`i` shows all of these notes; `s` starts.", "dim")
        return [*fit_sentences(lines, width, available_height), hint]
    is_default_learner = "learner" not in problem.settings.get_overrides()
    heading = Text(INTRODUCTION if is_default_learner else problem.learner.description, "title")
    if _can_fit([heading, *lines], width, available_height):
        lines.insert(0, heading)
    if _can_fit(lines, width, available_height - 1):
        lines.append(Text("Nobody writes the rule: examples go in, and weights come out."))
    hint = highlight_keys("Press `s` to show it one row, or `space` to let it run. `?` explains the words.")
    return [*lines, hint]


def format_dataset_notes(dataset: Dataset) -> list[str]:
    """Return the reader's notes on `dataset`, with their option references worded for the screen."""
    return [render_message(note, format_for_dataset_note) for note in dataset.notes]


def format_full_outcome(state: RenderState) -> list[Text]:
    """Return the unabridged outcome of the run in `state`, or [] if it hasn't ended."""
    return _format_outcome(state, width=80, height=1000) if state.snapshot.outcome else []


def _format_outcome(state: RenderState, width: int, height: int) -> list[Text]:
    """Return the longest description of the outcome in `state` that fits `width` × `height`.

    A recommendation is dropped last, because it says what to do next.
    """
    snapshot = state.snapshot
    headline = Text(describe_outcome(snapshot), "good" if snapshot.outcome == "converged" else "accent")
    lines = [headline]
    if needs_separability_check(snapshot):
        lines.append(Text(describe_separability(state.separability, snapshot, state.has_manual_changes)))
    if state.lesson:
        candidates = [lines]
    elif state.recommendation:
        recommendation = Text(format_recommendation(state.recommendation, snapshot, as_flags=False), "title")
        with_settings_hint = Text.assemble(recommendation, highlight_keys(" `o` has the settings.", "dim"))
        with_details_hint = Text.assemble(recommendation, MORE_DETAILS_HINT)
        baseline = [Text(sentence) for sentence in compare_with_baseline(snapshot)]
        candidates = [
            [*lines, *baseline, with_settings_hint],
            [*lines, with_details_hint],
            [headline, *baseline, with_details_hint],
            [headline, with_details_hint],
            [
                headline,
                highlight_keys("Other settings fit these rows better: `i` lists them.", "title"),
            ],
        ]
    else:
        candidates = [[*lines, highlight_keys(_suggest_next_actions(state), "dim")]]
    lines = next(
        (candidate for candidate in candidates if _can_fit(candidate, width, height)), candidates[-1]
    )
    return fit_sentences(lines, width, height, MORE_DETAILS_HINT)


def _suggest_next_actions(state: RenderState) -> str:
    """Return a sentence, with key names in backquotes, on what to try after the outcome in `state`."""
    problem = state.snapshot.problem
    if state.snapshot.outcome == "converged":
        if problem.dataset.name in ("and", "walk"):
            return "Next: `b` rewinds, `+` then `r` tries another rate, `3` tries XOR."
        return "Next: `w` asks what if, `c` pins this run to compare, `ctrl+e` exports it."
    standardize = [] if problem.settings.standardize else ["`z` standardizes"]
    if state.snapshot.outcome == "diverged":
        actions = ["`-` lowers the rate", "`r` starts again", *standardize]
    elif not problem.has_classes:
        actions = ["`o` allows more epochs", *standardize, "`w` asks what if"]
    elif problem.learner.predicts_probabilities:
        actions = ["`,` `.` move the threshold", *standardize, "`o` allows more epochs"]
    elif len(problem.class_names) > 2:
        actions = ["`o` allows more epochs or changes the order", *standardize]
    elif state.separability and state.separability.separable:
        actions = ["`o` allows more epochs", *standardize, "`P` shows a line that works"]
    else:
        can_add_product = len(problem.dataset.feature_names) > 1 and not problem.settings.product
        product = ["`*` adds a feature"] if can_add_product else []
        actions = ["`P` asks for proof", *product, "`n` tries another learner"]
    return f"Next: {', '.join(actions)}."


def _format_proof(state: RenderState, width: int, height: int) -> list[Text]:
    """Return the separability result in `state` with its proof, or a summary if that wouldn't fit."""
    result = state.separability
    problem = state.snapshot.problem
    if not problem.has_classes:
        return [Text("The proof is for two classes, and these targets are numbers.", "dim")]
    if len(problem.class_names) > 2:
        return [Text("The proof is for two classes: one line can't separate more.", "dim")]
    if result is None:
        return [
            Text(describe_separability(None) if len(problem.dataset) else "There are no rows yet.", "dim")
        ]
    headline = Text(proof.format_headline(result, problem), "proof" if result.separable else "accent")
    if result.separable:
        decision_rule = proof.format_decision_rule(result, problem, number_width=8, max_terms=4)
        lines = [headline, Text(f"{decision_rule} (dashed on the plot).")]
        bound = proof.describe_mistake_bound(result, problem, state.snapshot, state.has_manual_changes)
        full_lines = [*lines, Text(" ".join(bound))]
        if _can_fit(full_lines, width, height):
            return full_lines
        return [*lines, highlight_keys("`V` shows the proof view, with the margins.", "dim")]
    if not result.conflict:
        return [headline]
    sentences = list(proof.describe_conflict(result, problem))
    inequality_count = len(result.conflict) + (1 if result.origin_multiplier else 0)
    inequalities = "; ".join(sentences[:inequality_count]).replace(" needs", ":")
    full_lines = [headline, Text(f"{inequalities}. {' '.join(sentences[inequality_count:])}")]
    if _can_fit(full_lines, width, height):
        return full_lines
    row_numbers = format_list([row_index + 1 for row_index, _ in result.conflict])
    hint = highlight_keys("`V` shows the proof view, which says why. `P` hides the marks.", "dim")
    return [headline, Text(f"Rows {row_numbers} conflict; they are marked !."), hint]
