"""Parsing terminal input into Textual events.

Textual's parser reports an unknown escape sequence character by character, so `ESC [ 2 ; 5 ~` would press
the key 2. This module splits the input into complete sequences, and passes on only those that Textual knows.
"""

import re
from collections.abc import Iterator

from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._xterm_parser import XTermParser
from textual.events import Key, Paste
from textual.message import Message

from tui.terminal.color_query import TRUECOLOR_REPLY, TruecolorDetected

ESC, PASTE_START, PASTE_END = "\x1b", "\x1b[200~", "\x1b[201~"
MAX_PASTE_LENGTH = 20_000  # characters; enough for a thousand weights
# Some terminals put a second ESC before a key that is pressed with Alt.
COMPLETE_SEQUENCE = re.compile(
    r"\x1b(?:\x1b(?!\[<|\[200~|P))?(\[M...|\[\[.|\[\d+\$|\[(?!M|\[)[0-?]*[ -/]*[@-~]|O[\d;]*[@-~]"
    r"|(\]\d|P[\d>!]).*?(\a|\x1b\\))",
    re.DOTALL,
)
PARTIAL_SEQUENCE = re.compile(
    r"\x1b(?:\x1b(?!P))?(\[M.{0,2}|\[\[|\[[ -?]*|O[\d;]*|P|(\]\d|P[\d>!])[^\a]{0,999})?", re.DOTALL
)
MOUSE_SEQUENCE = re.compile(r"\x1b\[<\d{1,3};\d{1,5};\d{1,5}[mM]")
# In application mode the keypad sends ESC O and a letter, 64 code points above the key's character.
KEYPAD_SEQUENCE = re.compile(r"\x1bO[j-yM]")
MODIFIED_KEY_SEQUENCE = re.compile(r"\x1b\[\d\d?;\d[A-DFH~]")
MACOS_WORD_KEYS = ("\x1bb", "\x1bf", "\x1b\x7f")  # Option with Left, Right and Backspace
REPLACEMENT_CHARACTER = "\ufffd"  # stands for invalid UTF-8


class InputParser:
    """An incremental parser: a sequence or a paste may be split across any number of calls."""

    def __init__(self) -> None:
        self._parser = XTermParser()
        self._paste_buffer: str | None = None
        self.pending_text = ""  # an incomplete sequence, or an ESC that may begin one

    @property
    def is_pasting(self) -> bool:
        """Whether a bracketed paste has started and not yet ended."""
        return self._paste_buffer is not None

    def parse_text(self, text: str) -> Iterator[Message]:
        """Yield the events in `text`, and keep an incomplete sequence at its end for the next call."""
        text = self.pending_text + text
        self.pending_text = ""
        index = 0
        while index < len(text):
            if self._paste_buffer is not None:
                pasted, end_marker, text = (self._paste_buffer + text[index:]).partition(PASTE_END)
                index = 0
                # Past the limit, keep only enough to recognize an end marker that is split across calls.
                overflow = pasted[MAX_PASTE_LENGTH:]
                self._paste_buffer = pasted[:MAX_PASTE_LENGTH] + overflow[-len(PASTE_END) :]
                if end_marker:
                    yield from self.flush_pending()
            elif text[index] != ESC:
                if text[index] != REPLACEMENT_CHARACTER:
                    yield from self._parser.feed(text[index])
                index += 1
            elif match := COMPLETE_SEQUENCE.match(text, index):
                yield from self._parse_sequence(match[0])
                index = match.end()
            elif PARTIAL_SEQUENCE.fullmatch(text, index):
                self.pending_text = text[index:]
                return
            elif text.startswith(MACOS_WORD_KEYS, index):
                yield from self._parse_sequence(text[index : index + 2])
                index += 2
            else:  # the Escape key and the next key arrived in one read
                yield Key("escape", ESC)
                index += 1

    def flush_pending(self) -> Iterator[Message]:
        """Yield the buffered paste, or an Escape key for each lone ESC. Discard an incomplete sequence."""
        if self._paste_buffer is not None:
            yield Paste(self._paste_buffer[:MAX_PASTE_LENGTH])
        elif (remainder := self.pending_text.lstrip(ESC)) in ("", "P"):  # ESC P may also begin a reply
            yield from (Key("escape", ESC) for _ in range(self.pending_text.count(ESC)))
            if remainder:
                yield from self._parser.feed(remainder)
        self.pending_text = ""
        self._paste_buffer = None

    def _parse_sequence(self, sequence: str) -> Iterator[Message]:
        """Yield the event for the complete escape `sequence`, or nothing if it is unknown."""
        if sequence == PASTE_START:
            self._paste_buffer = ""
        elif TRUECOLOR_REPLY.fullmatch(sequence):
            yield TruecolorDetected()
        elif KEYPAD_SEQUENCE.fullmatch(sequence):
            yield from self._parser.feed(chr(ord(sequence[2]) - 64))
        elif MODIFIED_KEY_SEQUENCE.fullmatch(sequence):
            # Textual's lookup table would report Alt+Left as Escape followed by Left.
            yield from (key.copy() for key in self._parser._parse_extended_key(sequence) or ())
        elif sequence in ANSI_SEQUENCES_KEYS or MOUSE_SEQUENCE.fullmatch(sequence):
            messages = list(self._parser.feed(sequence))
            if len(messages) == 1:
                yield messages[0]
