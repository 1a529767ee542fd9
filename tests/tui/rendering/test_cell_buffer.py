from rich.cells import cell_len
from rich.text import Text

from tui.rendering.cell_buffer import SINGLE_WIDTH_PATTERN, split_into_cells
from tui.rendering.rich_text import measure_line


def test_joined_emoji_is_measured_as_it_is_drawn():
    emoji = "👩\u200d🔬"
    cells = split_into_cells(emoji)
    assert len(cells) == cell_len("".join(cells)) == measure_line(Text(emoji))


def test_single_width_pattern_matches_only_single_width_characters():
    characters = list(filter(SINGLE_WIDTH_PATTERN.fullmatch, map(chr, range(0x3000))))
    assert len(characters) > 1000 and set(map(cell_len, characters)) == {1}
