"""Parsing escape sequences and pastes."""

from random import Random

import pytest
from textual.events import Paste

from tui.screens.main import MainScreen
from tui.terminal.input_parser import MAX_PASTE_LENGTH, InputParser

# Each follows an ESC.
UNBOUND_SEQUENCES = [
    *("[2;5~", "[15;3~", "[1;3D", "\x1b[D", "[99;99;99x", "[?1;2c", "[>0;276;0c", "[2^", "[3$", "[M 12"),
    *("[27;5;49~", "[49;5u", "O3P", "]11;rgb:1/2/3\a", "P>|XTerm(321)\x1b\\", "[?2026;2$y", "[12;3R"),
]


def parse_chunks(*chunks):
    """Return the name of each key and the text of each paste in `chunks`."""
    parser = InputParser()
    events = [event for chunk in chunks for event in parser.parse_text(chunk)]
    events += parser.flush_pending()
    return [event.text if isinstance(event, Paste) else getattr(event, "key", event) for event in events]


@pytest.mark.parametrize("sequence_tail", UNBOUND_SEQUENCES)
def test_unbound_sequence_presses_no_key_wherever_it_is_split(sequence_tail):
    bound_keys = set(MainScreen._merged_bindings.key_to_bindings)
    text = f"s\x1b{sequence_tail}b"
    for split_index in range(len(text)):
        if text[:split_index] not in ("s\x1b]", "s\x1bP"):  # indistinguishable from Escape and a key
            assert [
                key for key in parse_chunks(text[:split_index], text[split_index:]) if key in bound_keys
            ] == ["s", "b"]


def test_known_keys_and_escape_followed_by_a_key():
    assert parse_chunks("\x1b[A\x1bOB\x1b[1;5D\x1b[1;3D\x1bs\x1bOk\x1b") == [
        *("up", "down", "ctrl+left", "alt+left", "escape", "s", "plus", "escape")
    ]
    assert parse_chunks("\x1b[1;") == []
    assert parse_chunks("\x1b\x1b[200~q\x1b[201~") == ["escape", "q"]
    assert isinstance(list(InputParser().parse_text("\x1b\x1b[200~q\x1b[201~"))[1], Paste)


def test_paste_is_one_event_however_long_or_split():
    generator, text = Random(0), "\x1b[200~q\x1b[A3" + "x" * 50_000 + "\x1b[201~s"
    split_indices = sorted([*generator.sample(range(len(text)), 30), len(text) - 4])
    pasted, key = parse_chunks(
        *(text[start:stop] for start, stop in zip([0, *split_indices], [*split_indices, None], strict=True))
    )
    assert (pasted[:6], len(pasted), key) == ("q\x1b[A3x", MAX_PASTE_LENGTH, "s")
