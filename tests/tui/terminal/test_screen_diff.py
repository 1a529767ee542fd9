from random import Random

import pyte
import pytest

from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.theme import DisplayTheme
from tui.terminal.screen_diff import ScreenBuffer, encode_diff

WIDTH, HEIGHT = 30, 4


def emulate_terminal(output):
    """Return the visible attributes of each cell after a terminal receives `output`."""
    screen = pyte.Screen(WIDTH, HEIGHT)
    pyte.Stream(screen).feed(output)
    cells = [screen.buffer[y][x] for y in range(HEIGHT) for x in range(WIDTH)]
    return [(cell.data, cell.bg, cell.reverse, cell.data != " " and (cell.fg, cell.bold)) for cell in cells]


@pytest.mark.parametrize("depth", ["truecolor", "none"])
def test_successive_diffs_give_the_same_screen_as_a_full_repaint(depth):
    random, theme = Random(0), DisplayTheme(depth)
    previous_screen, output = None, ""
    for _ in range(60):
        buffer = CellBuffer(WIDTH, HEIGHT, theme)
        for _ in range(8):
            text = "".join(random.choices("ab 密●", k=random.randrange(9)))
            x, y = random.randrange(-3, WIDTH), random.randrange(HEIGHT)
            buffer.write_text(x, y, text, random.choice(["one", "dim/t1", "title/pick"]))
        screen = ScreenBuffer(WIDTH, HEIGHT, theme)
        for y in range(HEIGHT):
            screen.write_segments(0, y, buffer.build_segments(y))
        output += encode_diff(previous_screen, screen)
        previous_screen = screen
        assert emulate_terminal(output) == emulate_terminal(encode_diff(None, screen))
