"""The snapshot cases. To add one, add an entry and run `python -m tests.snapshots NAME`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from types import SimpleNamespace

from tui.actions.startup import offer_autosave
from tui.dialogs.progress import ProgressDialog
from tui.rendering.theme import DisplayTheme

MULTICLASS = {"learner": "multiclass"}
LIGHT_THEME = DisplayTheme(light=True)
PET_FILES = {"pets.csv": "legs,grams,kind\n4,4000,cat\n2,2000,hen\n0,9000,cod\n4,3000,cat\n"}
AUTOSAVE_FILES = {".state/perceptron-tui/unsaved/2020-01-02-030405-6.toml": ""}
PROGRESS = SimpleNamespace(text="Reading: 40%", elapsed_seconds=1.2)


@dataclass
class Case:
    data: str = "walk"
    keys: str = ""
    view: str = ""  # chosen after the keys
    size: tuple[int, int] = (80, 24)
    theme: DisplayTheme = field(default_factory=DisplayTheme)
    settings: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)  # written to the working directory first
    action: Callable | None = None  # run last, for a screen that no key opens


CASES = {
    "first": Case(),
    "first-step": Case(keys="s"),
    "first-light": Case(keys="e e s", theme=LIGHT_THEME),
    "first-256": Case(keys="e e s", theme=DisplayTheme("256")),
    "first-ascii": Case(keys="e e s", theme=DisplayTheme("none", ascii=True)),
    "first-120x35": Case(keys="e e s", size=(120, 35)),
    "first-160x45": Case("iris", "G", size=(160, 45)),
    "first-narrow": Case(keys="e e s", size=(50, 20)),
    "first-many-classes": Case("iris", "m m", settings={"learner": "multiclass"}),
    "first-unusual": Case("and", "s", settings={"like": "mit", "learner": "kernel", "order": "shuffle"}),
    "row-selected": Case(keys="s down down"),
    "tuning": Case("and", "t right down right"),
    "compare": Case(keys="G c + + + G"),
    "view-boundary": Case("blobs", "G"),
    "boundary-tie": Case(keys="G"),
    "boundary-off-the-plot": Case(settings={"weights": "1,1", "bias": "-15"}),
    "boundary-by-score": Case("iris", "m m m", theme=LIGHT_THEME),
    "boundary-slice": Case("iris", "G x", theme=DisplayTheme("256", light=True)),
    "boundary-zoomed": Case("blobs", "G tab tab tab right + +"),
    "boundary-kernel": Case("moons", "G", settings={"learner": "kernel", "kernel": "rbf", "split": "0.3"}),
    "boundary-strips": Case(
        "digits", "e", view="boundary", theme=DisplayTheme("256"), settings={"learner": "multiclass"}
    ),
    "boundary-regions": Case(
        "iris", "e e x", size=(160, 45), settings={"learner": "multiclass", "order": "shuffle"}
    ),
    "view-curve": Case("and", "G", "curve"),
    "view-neuron": Case(keys="G down home", view="neuron"),
    "view-neuron-step": Case("xor", "s s s s", "neuron"),
    "view-neuron-sigmoid": Case("and", "e e s", "neuron", settings={"learner": "logistic"}),
    "view-surface": Case("and", "G", "surface"),
    "view-surface-bowl": Case(
        "and", "G", "surface", settings={"learner": "adaline", "batch": "on", "epochs": "30"}
    ),
    "view-network": Case("xor", "e", "neuron", settings={"learner": "network"}),
    "view-network-chain-rule": Case("xor", "v v s s down", settings={"learner": "network", "hidden": 2}),
    "view-network-phase": Case("iris", "S S S S S", settings={"learner": "network", "hidden": "4,3"}),
    "view-hidden": Case("xor", "G", "hidden", settings={"learner": "network", "hidden": 2}),
    "view-space": Case("and", "G b", "space"),
    "view-scores": Case("flipped", "e", "scores"),
    "view-proof-margins": Case("and", "G", "proof"),
    "view-geometry": Case("and", "m m m m m m m", "geometry"),
    "view-geometry-160x45": Case("blobs", "m m m", "geometry", (160, 45), LIGHT_THEME),
    "view-geometry-256": Case("blobs", "G", "geometry", theme=DisplayTheme("256")),
    "view-geometry-ascii": Case("and", "m m m m m m m", "geometry", theme=DisplayTheme("none", ascii=True)),
    "view-theorem": Case("and", "G", "theorem"),
    "view-theorem-160x45": Case("iris", "G", "theorem", (160, 45), LIGHT_THEME),
    "view-theorem-ascii": Case("and", "G", "theorem", theme=DisplayTheme("none", ascii=True)),
    "view-theorem-not": Case("xor", "G", "theorem"),
    "view-curve-test": Case(
        "flipped", "e e e e e e e e", "curve", settings={"split": "0.3", "order": "shuffle"}
    ),
    "view-curve-diverged": Case("iris", "G", "curve", settings={"learner": "adaline", "batch": "on"}),
    "view-scores-many": Case("digits", "e", "scores", settings=MULTICLASS | {"split": "0.3"}),
    "pictures": Case("digits", "m m m", "pictures", settings=MULTICLASS),
    "pictures-wrong": Case(
        "digits", "e e ]", size=(160, 45), theme=DisplayTheme("256", light=True), settings=MULTICLASS
    ),
    "pictures-ascii": Case("digits", "e m", theme=DisplayTheme("none", ascii=True), settings=MULTICLASS),
    "pictures-drawn": Case("letters", "G D up up up space down down down", settings=MULTICLASS),
    "pictures-one-unit": Case("digits", "m m m"),
    "view-proof": Case("xor", "", "proof"),
    "lesson-first-page": Case(keys="L 1"),
    "lesson-choices": Case(keys="L 1 enter - . 5 enter s enter G enter 1"),
    "dialog-help": Case(keys="?"),
    "dialog-glossary": Case(keys="? end"),
    "dialog-settings": Case(keys="o"),
    "dialog-settings-light": Case(keys="o 0 enter", theme=LIGHT_THEME),
    "dialog-settings-16": Case(keys="o down", theme=DisplayTheme("16", ascii=True)),
    "dialog-palette": Case(keys="ctrl+p x o r"),
    "dialog-datasets": Case(keys="d down"),
    "dialog-datasets-light": Case(keys="d down", theme=LIGHT_THEME, size=(120, 35)),
    "dialog-shape": Case(keys="d m o o n s enter"),
    "dialog-files": Case(keys="d o p e n enter", files=PET_FILES),
    "dialog-columns": Case(keys="d p e t s . c s v enter", files=PET_FILES),
    "dialog-lessons": Case(keys="L"),
    "dialog-quiz": Case(keys="p 0 enter 1 enter . 1 enter 0 enter 0 enter"),
    "dialog-sums": Case("xor", "s i", settings={"learner": "network"}),
    "dialog-sums-end": Case("xor", "s s i end", settings={"learner": "network"}),
    "dialog-row": Case(keys="down enter"),
    "dialog-blank": Case(keys="N"),
    "dialog-what-if": Case(keys="w"),
    "dialog-weight": Case(keys="t enter"),
    "dialog-features": Case("iris", "X"),
    "dialog-unsaved": Case(keys="down f q"),
    "dialog-save": Case(keys="ctrl+s"),
    "dialog-replace": Case(keys="ctrl+s enter", files={"walk.toml": ""}),
    "dialog-teach": Case(keys="ctrl+t"),
    "dialog-class": Case("iris", "tab tab tab up enter", settings={"learner": "multiclass"}),
    "dialog-restore": Case(files=AUTOSAVE_FILES, action=offer_autosave),
    "dialog-busy": Case(action=lambda state: ProgressDialog(state, "Opening long.csv", PROGRESS).ask()),
    "dialog-export": Case(keys="ctrl+e"),
    "dialog-python": Case(keys="G ctrl+e s"),
}
