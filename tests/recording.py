"""The README's picture: a real run on a pty, recorded as an animated SVG."""

import tempfile
from collections import defaultdict
from html import escape
from itertools import accumulate, groupby

from tests.tui.terminal.harness import COMMAND, PseudoTerminal

CELL_WIDTH, CELL_HEIGHT = 10, 20
# Strokes from a cell's middle, as box-drawing characters have them: fonts leave gaps between cells.
BOX_DIRECTIONS = {
    "─": "lr",
    "│": "ud",
    "╭": "rd",
    "╮": "ld",
    "╰": "ru",
    "╯": "lu",
    "└": "ru",
    "┬": "lrd",
    "┤": "udl",
}
PATH_BY_DIRECTION = {"l": "h-5", "r": "h5", "u": "v-10", "d": "v10"}
BRAILLE_DOTS = [
    (side, row, bit)
    for row, bits in enumerate(((1, 8), (2, 16), (4, 32), (64, 128)))
    for side, bit in enumerate(bits)
]
# The arguments, and then a caption, the keys for each frame and its seconds.
SCENES = [
    (
        "and",
        [
            ("s shows it one row, and every sum", ["", "s", "s"], 1.8),
            ("m goes from mistake to mistake", ["m"] * 10, 0.55),
            ("until no row is wrong", ["G"], 2),
        ],
    ),
    ("xor", [("XOR goes round in a cycle", ["G"], 2), ("P proves that no line can do it", ["P"], 2.5)]),
    (
        "xor --learner network --hidden 2 --rate 0.5",
        [
            ("A network can. S walks one step: forward, loss, backward, update", ["S"] * 6, 1.1),
            ("Each hidden unit learns a line, and the output combines them", ["e" * 8, "G"], 1.4),
            ("In the hidden space, one line is enough", ["v"], 2),
        ],
    ),
    (
        "moons --learner network",
        [
            ("Every unit is a picture of what it has learned", ["vve", "e" * 20, "G"], 1.1),
            ("and together they bend the boundary", ["VV"], 2),
        ],
    ),
    (
        "digits",
        [
            (
                "The weights are pictures, and each mistake adds one to another",
                ["m", "m", "m", "mmmmmm", "e"],
                1.2,
            )
        ],
    ),
]


def generate_fragments(screen):
    """Yield SVG for each half of each line of `screen`. Frames share most of these fragments."""
    for line in range(screen.lines):
        for columns in (range(36), range(36, screen.columns)):
            cells = [(x * CELL_WIDTH, screen.buffer[line][x]) for x in columns]
            yield "".join(generate_backgrounds(cells, line * CELL_HEIGHT)) + "".join(
                generate_glyphs(cells, line * CELL_HEIGHT)
            )


def generate_backgrounds(cells, y):
    for color, run in groupby(cells, lambda pair: pair[1].fg if pair[1].reverse else pair[1].bg):
        xs = [x for x, _ in run]
        yield f'<path d="M{xs[0]} {y}h{len(xs) * CELL_WIDTH}v{CELL_HEIGHT}H{xs[0]}" fill="#{color}"/>'


def generate_glyphs(cells, y):
    strokes, blocks, dots, texts = (defaultdict(list) for _ in range(4))
    for x, cell in cells:
        character, color = cell.data, cell.bg if cell.reverse else cell.fg
        if character in BOX_DIRECTIONS:
            strokes[color] += (
                [f"M{x} {y + 10}h10"]
                if character == "─"
                else [
                    f"M{x + 5} {y + 10}{PATH_BY_DIRECTION[direction]}"
                    for direction in BOX_DIRECTIONS[character]
                ]
            )
        elif "▀" <= character <= "█":
            eighths = ord(character) - 0x2580
            top, height = (
                (y + CELL_HEIGHT * (1 - eighths / 8), CELL_HEIGHT * eighths / 8) if eighths else (y, 10)
            )
            blocks[color].append(f"M{x} {top:g}h10v{height:g}h-10")
        elif "\u2800" <= character <= "\u28ff":
            dots[color] += [
                f"M{x + 2.5 + 5 * i} {y + 2.5 + 5 * j}h0"
                for i, j, bit in BRAILLE_DOTS
                if ord(character) & bit
            ]
        elif character.strip():
            texts[color, cell.bold].append((x, character))
    yield from (f'<path d="{"".join(path)}" fill="#{color}"/>' for color, path in blocks.items())
    yield from (f'<path d="{"".join(path)}" stroke="#{color}"/>' for color, path in strokes.items())
    yield from (f'<path class="d" d="{"".join(path)}" stroke="#{color}"/>' for color, path in dots.items())
    for (color, bold), positioned in texts.items():
        xs, text = (
            " ".join(str(x) for x, _ in positioned),
            escape("".join(character for _, character in positioned)),
        )
        yield f'<text x="{xs}" y="{y + 15}" fill="#{color}"' + ' class="b"' * bold + f">{text}</text>"


def record_frames():
    for arguments, segments in SCENES:
        with (
            tempfile.TemporaryDirectory() as state_directory,
            PseudoTerminal(
                COMMAND, *arguments.split(), COLORTERM="truecolor", XDG_STATE_HOME=state_directory
            ) as terminal,
        ):
            terminal.wait_for_text("q quit").wait_until_idle()
            for caption, key_groups, seconds in segments:
                caption_svg = (
                    f'<text x="400" y="505" text-anchor="middle" fill="#ffe066" class="b">{caption}</text>'
                )
                for keys in key_groups:
                    for key in keys:
                        terminal.send_keys(key)
                        terminal.wait_until_idle(0.6 if key == "G" else 0.1)
                    while "running" in terminal.text.splitlines()[0]:
                        terminal.wait_until_idle()
                    terminal.wait_until_idle(0.3)
                    yield {*generate_fragments(terminal.screen), caption_svg}, seconds


def generate_recording():
    """Record SCENES on a pty, and return them as an animated SVG."""
    frames, seconds = zip(*record_frames(), strict=True)
    starts, body = [0, *accumulate(seconds)], []
    fragments_by_visibility = defaultdict(list)
    for fragment in sorted(set().union(*frames)):
        fragments_by_visibility[tuple(fragment in frame for frame in frames)].append(fragment)
    for visibility, group in fragments_by_visibility.items():
        change_indices = [n for n in range(len(visibility)) if n == 0 or visibility[n] != visibility[n - 1]]
        values = ";".join("inline" if visibility[n] else "none" for n in change_indices)
        times = ";".join(f"{starts[n] / starts[-1]:.4f}" for n in change_indices)
        timing = f'values="{values}" keyTimes="{times}" dur="{starts[-1]:g}s" repeatCount="indefinite"'
        # Where nothing animates, the second frame stands alone.
        body += [
            f'<g display="{"inline" if visibility[1] else "none"}">',
            f'<animate attributeName="display" calcMode="discrete" {timing}/>',
            *group,
            "</g>",
        ]
    style = (
        "text{font:16px 'DejaVu Sans Mono',Menlo,Consolas,monospace}.b{font-weight:bold}"
        "path{shape-rendering:crispEdges}.d{stroke-width:3;stroke-linecap:round;shape-rendering:auto}"
    )
    head = ['<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 520">', f"<style>{style}</style>"]
    return "\n".join([*head, '<path d="M0 0h800v520H0" fill="#12161f"/>', *body, "</svg>", ""])
