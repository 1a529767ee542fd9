"""The diagram of a network, its phases and its selection, against the model's own numbers."""

import re

import pytest

from perceptron.number_format import format_compact
from tests.tui.driver import run_app

# On x = (1, 0), both hidden units and the output have a weighted sum of 0.
BY_HAND = {
    "learner": "network",
    "hidden": 2,
    "activation": "sigmoid",
    "loss": "squared",
    "weights": "1,-1;2,1;4,-2",
    "bias": "-1;-2;-1",
    "rate": 1,
    "order": "3,1,2,4",
}


def find_styles(pane, predicate):
    return [
        (x, y, style)
        for y, (characters, styles) in enumerate(zip(pane.buffer.characters, pane.buffer.styles, strict=True))
        for x, (character, style) in enumerate(zip(characters, styles, strict=True))
        if predicate(character)
    ]


async def test_the_phases_reveal_one_step_and_only_the_last_takes_it():
    async with run_app("xor", **BY_HAND) as driver:
        expected_lines = [
            "z = 1×1 + (-1)×0 + (-1) = 0; h1 = sigmoid(z) = 0.5",
            "z = 4×0.5 + (-2)×0.5 + (-1) = 0; out = sigmoid(z) = 0.5",
            "loss = error² / 2 = 0.5² / 2 = 0.125",
            "δ(out) = 0.5 × 0.5 × (1 - 0.5) = 0.125",
            "δ(h2) = 0.125×(-2) × 0.5 × (1 - 0.5) = -0.0625",
            "w(h1→out) = 4 + 1×0.125×0.5 = 4.0625",
        ]
        progress = []
        for line in expected_lines:
            await driver.press("S")
            diagram = driver.get_pane_text("neuron")
            assert line in driver.get_pane_text("step")
            progress.append((driver.snapshot.step, "out 0.5" in diagram, diagram.count("δ ")))
        assert progress == [
            (0, False, 0),
            (0, True, 0),
            (0, True, 0),
            (0, True, 1),
            (0, True, 3),
            (1, True, 3),
        ]
        assert ("Backward: hidden layer" in await driver.press("B"), driver.snapshot.step) == (True, 0)
        assert ("phase 1 of 6" in await driver.press("S S"), driver.snapshot.step) == (True, 1)
        assert ("phase 1 of 6" in await driver.press("s"), driver.snapshot.step) == (False, 2)


async def test_two_hidden_units_fit_with_the_numbers_of_the_explained_step():
    async with run_app("xor", learner="network", hidden=2) as driver:
        await driver.press("v v s s")
        step, words = driver.snapshot.last_step, re.findall(r"-?[\d.]+", driver.get_pane_text("neuron"))
        values = (*step.before.values, *step.prediction.mapped_inputs, step.prediction.probability)
        assert [value for value in values if format_compact(value, 5) not in words] == []


async def test_thumbnails_and_edges_have_the_colors_of_the_model():
    options = {"hidden": 2, "activation": "step", "output": "step", "weights": "1,0;0,1;1,-1", "bias": "-0.5"}
    async with run_app("xor", learner="network", **options) as driver:
        await driver.press("v v")
        pane = driver.app.main_screen.panes["neuron"]
        pixels = [
            (x, y, "-" not in style) for x, y, style in find_styles(pane, " ".__eq__) if "/weight" in style
        ]
        left, top = min(x for x, _, _ in pixels), min(y for _, y, _ in pixels)
        first_thumbnail = {(x - left, is_on) for x, y, is_on in pixels if x < left + 10 and y < top + 4}
        assert first_thumbnail == {(x, x >= 5) for x in range(10)}  # h1 is on where x1 is above 0.5
        edges = find_styles(pane, lambda character: "\u2800" < character <= "\u28ff")
        lines = {
            style: [y for x, y, other in edges if other == style and x > left]
            for style in ("weight4", "weight-4")
        }
        assert max(lines["weight4"]) < min(lines["weight-4"])  # from h1 with +1, and from h2 with -1


async def test_a_selected_weight_shows_its_chain_rule_and_its_units_line():
    async with run_app("xor", **BY_HAND) as driver:
        await driver.press("s")
        assert "h2" not in driver.get_pane_text("boundary")
        await driver.press("v v down down down down")
        step_pane = driver.get_pane_text("step")
        assert "Chain rule: w(x1→h2)" in step_pane and "2 - 1 × 0.0625 = 1.9375" in step_pane
        assert "(-0.5) × 0.25 × (-2) × 0.25 × 1 = 0.0625" in step_pane
        await driver.press("V V")
        assert "h2" in driver.get_pane_text("boundary")
        await driver.press("escape")
        assert "h2" not in driver.get_pane_text("boundary")


async def test_a_click_selects_the_nearest_unit():
    async with run_app("xor", **BY_HAND) as driver:
        await driver.press("v v")
        assert "w(x1→h2) = 2" in await driver.click("h2 0")


@pytest.mark.parametrize(("name", "options"), [("iris", {"hidden": "64,3"}), ("letters", {"hidden": "16"})])
async def test_a_large_network_counts_what_it_leaves_out_and_follows_the_selection(name, options):
    async with run_app(name, learner="network", **options) as driver:
        state, unit_count = driver.app.state, int(options["hidden"].split(",")[0])
        last_weight = state.problem.parameter_names.index(f"bias→h{unit_count}")
        await driver.run_action(lambda state: state.update_view(view="neuron"))
        shown_units = set(re.findall(r"h(\d+) ", driver.get_pane_text("neuron")))
        omitted_count = unit_count - sum(int(number) <= unit_count for number in shown_units)
        assert f"+{omitted_count}" in driver.get_pane_text("neuron")
        await driver.run_action(
            lambda state: state.update_view(selected_weight=last_weight, has_weight_selection=True)
        )
        assert f"h{unit_count} " in driver.get_pane_text("neuron")


async def test_the_hidden_space_puts_xors_true_rows_on_one_point():
    options = {"hidden": 2, "activation": "step", "output": "step", "weights": "1,1;1,1;1,-1"}
    async with run_app("xor", learner="network", bias="-0.5;-1.5;-0.5", **options) as driver:
        await driver.press("v v v")
        pane = driver.app.main_screen.panes["hidden"]
        markers = [(x, y, style) for x, y, style in find_styles(pane, "○●".__contains__) if "/" in style]
        assert sorted(style for _, _, style in markers) == ["one/t4", "zero/t1", "zero/t1"]
        assert "rows 2,3" in driver.get_pane_text("hidden")


async def test_the_phase_keys_exist_only_for_a_network():
    async with run_app() as driver:
        assert "phase" not in driver.text
        assert "Caps Lock" in await driver.press("S")
