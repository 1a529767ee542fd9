from rich.text import Text

from tui.rendering.rich_text import highlight_keys, iterate_runs, measure_line, wrap_line


def test_inner_spans_override_the_styles_around_them():
    line = Text.assemble("a", Text.assemble("b", ("c", "key"), "d", style="dim"))
    assert list(iterate_runs(line)) == [("a", "text"), ("b", "dim"), ("c", "key"), ("d", "dim")]


def test_wrapping_keeps_styles_and_does_not_break_before_punctuation():
    first, second = wrap_line(highlight_keys("press `tab`, then"), 9)
    assert first.plain.rstrip() == "press"
    assert list(iterate_runs(second))[:2] == [("tab", "key"), (", then", "text")]


def test_wrapping_treats_markup_as_text_and_fits_wide_characters():
    text = "[bold]密度[/bold] :smile: 👩\u200d🔬👩\u200d🔬👩\u200d🔬"
    lines = wrap_line(Text(text), 8)
    assert max(map(measure_line, lines)) <= 8
    assert "".join(line.plain.strip() for line in lines) == text.replace(" ", "").replace("\u200d", "")
