"""Querying a terminal for truecolor support, since SSH doesn't forward COLORTERM.

There are two queries, as few terminals implement both. DECRQSS reads back an RGB background that was just
set, and XTGETTCAP requests the terminfo capability `Tc`, whose name is 5463 in hexadecimal.
"""

import re

from textual.message import Message

# A terminal that doesn't parse device control strings prints their content. The queries are therefore
# concealed, on the first line of the empty alternate screen, and that line is erased in the same write.
TRUECOLOR_QUERY = "\x1b[H\x1b[48;2;18;22;31m\x1b[8m\x1bP$qm\x1b\\\x1bP+q5463\x1b\\\x1b[m\x1b[H\x1b[2K"
# Terminals separate the SGR parameters with colons or semicolons, and some add a color space identifier.
TRUECOLOR_REPLY = re.compile(
    r"\x1bP1(\$r([\d:;]*;)?48[:;]2[:;](\d*[:;])?18[:;]22[:;]31[;m]|\+r5463[=\x1b]).*", re.DOTALL
)
# The start of a positive or negative reply to either query.
PARTIAL_REPLY = re.compile(r"\x1bP([01]([$+](r[\dA-Fa-f:;=m]*\x1b?)?)?)?")


class TruecolorDetected(Message):
    """The terminal's reply to `TRUECOLOR_QUERY` shows that it supports truecolor."""
