"""The color of each foreground role and each background.

Orange and blue remain distinct under every common color blindness, and shapes repeat what colors encode.
The 256- and 16-color values are chosen individually, because rounding turns faint tints into grays.
"""

# Each value is the truecolor, 256-color and 16-color form for the dark theme, and then for the light one.
# fmt: off
FOREGROUNDS = {
    "text":   ("#d8dee9", 253, 7,   "#1f2430", 234, 0),
    "dim":    ("#8f9bb0", 246, 7,   "#5a6473", 241, 0),
    "faint":  ("#66738c", 243, 8,   "#8d96a5", 246, 8),
    "edge":   ("#414c61", 239, 8,   "#b4bcc9", 249, 8),
    "title":  ("#eceff4", 255, 15,  "#11151c", 232, 0),
    "accent": ("#ffe066", 227, 15,  "#7a2fc0", 91,  5),
    "key":    ("#7fd6c8", 116, 10,  "#00695f", 23,  5),
    "one":    ("#ffa94d", 215, 11,  "#b85400", 130, 1),
    "zero":   ("#6cb6ff", 111, 14,  "#0b5cc4", 26,  4),
    "bad":    ("#ff8ac2", 212, 13,  "#b8145e", 161, 1),
    "good":   ("#7fd6c8", 116, 10,  "#00695f", 23,  2),
    "line":   ("#ffffff", 231, 15,  "#000000", 16,  0),
    "proof":  ("#5fe0b0", 85,  10,  "#007a55", 29,  2),
    "pinned": ("#c9a7ff", 183, 13,  "#7a2fc0", 91,  5),
    "pinA":   ("#c9a7ff", 183, 13,  "#6a3fd0", 56,  5),
    "pinB":   ("#b5e06a", 149, 10,  "#4d7a00", 64,  2),
    "pinC":   ("#6fe3f0", 87,  14,  "#00788a", 30,  6),
    "wrong":  ("#ff8ac2", 212, 13,  "#b8145e", 161, 1),  # in reverse video, which needs no color
    # For three or more classes. Above ten classes the colors repeat, and the markers distinguish them.
    "class0": ("#6cb6ff", 111, 12,  "#0b5cc4", 26,  4),
    "class1": ("#ffa94d", 215, 11,  "#b85400", 130, 1),
    "class2": ("#6fdc8c", 114, 10,  "#13753a", 28,  2),
    "class3": ("#c9a7ff", 183, 13,  "#7038c8", 92,  5),
    "class4": ("#ece070", 227, 3,   "#756a00", 58,  3),
    "class5": ("#62dde6", 80,  14,  "#00727f", 30,  6),
    "class6": ("#ff8a7a", 210, 9,   "#c02a1c", 160, 9),
    "class7": ("#cfd6e2", 252, 15,  "#454d5c", 239, 0),
    "class8": ("#e69cf0", 219, 5,   "#9c2a9c", 127, 13),
    "class9": ("#b5e06a", 149, 2,   "#4d7000", 64,  8),
    # For shading with characters, on terminals that have no faint backgrounds.
    "stipple":("#a8641c", 94,  3,   "#e8b070", 215, 3),
}
BACKGROUNDS = {
    "":       ("#12161f", 233, 0,   "#fdfdfb", 231, 15),
    "bar":    ("#1e2533", 235, 0,   "#e9ecf1", 254, 15),
    "row":    ("#272f40", 236, 0,   "#efe9f8", 255, 15),
    "pick":   ("#3a4660", 239, 0,   "#d3dcec", 252, 15),
    "region": ("#17463c", 23,  0,   "#c4ecdc", 158, 15),
    # The two-class shades, from surely class 0 to surely class 1.
    "t0":     ("#173961", 235, 0,   "#bcd8f7", 231, 15),
    "t1":     ("#152b47", 234, 0,   "#dbeafb", 231, 15),
    "t2":     ("#141f31", 233, 0,   "#eff5fd", 231, 15),
    "t3":     ("#261e19", 234, 0,   "#fef6ea", 231, 15),
    "t4":     ("#3d2a17", 235, 0,   "#fde8cd", 231, 15),
    "t5":     ("#573715", 236, 0,   "#fad3a2", 231, 15),
    # The regions of three or more classes.
    "c0":     ("#152b47", 234, 0,   "#dbeafb", 231, 15),
    "c1":     ("#3d2a17", 234, 0,   "#fde8cd", 231, 15),
    "c2":     ("#15351f", 234, 0,   "#d9f2dc", 231, 15),
    "c3":     ("#2d2149", 234, 0,   "#eadffb", 231, 15),
    "c4":     ("#353316", 234, 0,   "#f7f3c4", 231, 15),
    "c5":     ("#113539", 234, 0,   "#d2f1f4", 231, 15),
    "c6":     ("#411d1d", 234, 0,   "#fcdedb", 231, 15),
    "c7":     ("#2a2f39", 234, 0,   "#e6e8ec", 231, 15),
    "c8":     ("#3a1d3d", 234, 0,   "#f8dff6", 231, 15),
    "c9":     ("#263414", 234, 0,   "#e6f3cb", 231, 15),
}
# The 256-color palette has no faint tints: its darkest blue and red are saturated navy and maroon. At that
# depth a region's background is neutral, and its blank cells hold a 25% shade character, which blends with
# the background to about the truecolor tint. Each value is that character's color in the dark and the
# light theme.
FILL_COLORS = {
    "t0": (32, 33),  "t1": (25, 75),   "t2": (24, 117), "t3": (94, 222), "t4": (130, 215), "t5": (172, 208),
    "c0": (25, 75),  "c1": (130, 215), "c2": (28, 77),  "c3": (92, 141), "c4": (142, 184),
    "c5": (30, 44),  "c6": (124, 210), "c7": (244, 247), "c8": (133, 213), "c9": (64, 148),
}
# The shades of an image. Each is both a foreground and a background, for the two halves of a cell.
_PIXEL_COLORS = {
    "weight-4": ("#6cb6ff", 111, 0,   "#0b5cc4", 26,  15),
    "weight-3": ("#4f8ccb", 68,  0,   "#4a8ada", 69,  15),
    "weight-2": ("#376296", 25,  0,   "#86b4e8", 111, 15),
    "weight-1": ("#273f60", 17,  0,   "#bcd6f3", 153, 15),
    "weight0":  ("#1e2533", 235, 0,   "#e9ecf1", 254, 15),
    "weight1":  ("#56402a", 94,  0,   "#f5d9b5", 223, 15),
    "weight2":  ("#8f6029", 130, 0,   "#efb56f", 216, 15),
    "weight3":  ("#c98436", 172, 0,   "#dd8429", 208, 15),
    "weight4":  ("#ffa94d", 215, 0,   "#b85400", 130, 15),
    "gray0":    ("#1e2533", 235, 0,   "#e9ecf1", 254, 15),
    "gray1":    ("#4b5464", 239, 0,   "#b8bec9", 250, 15),
    "gray2":    ("#7d8696", 244, 0,   "#868e9c", 245, 15),
    "gray3":    ("#b3bac6", 249, 0,   "#4f5765", 240, 15),
    "gray4":    ("#eceff4", 255, 0,   "#11151c", 232, 15),
    # The bands of the loss surface, from the lowest loss to the highest.
    "loss0":    ("#2f7d72", 23,  0,   "#7fcdbb", 109, 15),
    "loss1":    ("#296b6c", 239, 0,   "#96d5c9", 250, 15),
    "loss2":    ("#255963", 238, 0,   "#addcd8", 251, 15),
    "loss3":    ("#224957", 237, 0,   "#c1e2e4", 252, 15),
    "loss4":    ("#1f3a4a", 236, 0,   "#d3e8ee", 253, 15),
    "loss5":    ("#1b2c3b", 235, 0,   "#e3eef5", 254, 15),
    "loss6":    ("#17202d", 234, 0,   "#f1f5fa", 255, 15),
}
# fmt: on
FOREGROUNDS |= _PIXEL_COLORS
BACKGROUNDS |= _PIXEL_COLORS
DARK_THEME_OFFSET, LIGHT_THEME_OFFSET = 0, 3  # the index of each theme's truecolor form
CLASS_COLOR_COUNT = 10
MAX_SHADE = 4  # of an image's pixels
LOSS_SHADE_COUNT = 7


def get_class_role(label: int, class_count: int) -> str:
    """Return the foreground role of class `label` among `class_count` classes."""
    if class_count > 2:
        return f"class{label % CLASS_COLOR_COUNT}"
    return "one" if label else "zero"


def get_region_background(shade: int, class_count: int) -> str:
    """Return the background of a region with `shade`, which is its class if `class_count` is over 2."""
    return f"c{shade % CLASS_COLOR_COUNT}" if class_count > 2 else f"t{shade}"


def get_hex_colors(light: bool) -> tuple[dict[str, str], dict[str, str]]:
    """Return the hex color of each foreground role and of each background, in the dark or `light` theme."""
    index = LIGHT_THEME_OFFSET if light else DARK_THEME_OFFSET
    foregrounds = {role: str(colors[index]) for role, colors in FOREGROUNDS.items()}
    backgrounds = {name: str(colors[index]) for name, colors in BACKGROUNDS.items()}
    return foregrounds, backgrounds
