"""Grouped bars as SVG, with nothing to install on the machine that measures."""

from html import escape

# By group and then by series. None stands for a setting without a result.
Groups = dict[str, dict[str, float | None]]

COLOURS = ["#e69f00", "#0072b2", "#009e73", "#cc79a7", "#999999"]
WIDTH, LEFT, RIGHT, BAR, GAP = 760, 230, 60, 15, 9


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{BAR - 2}" fill="{colour}"/>'


def bar_chart(title: str, groups: Groups) -> str:
    series = list(dict.fromkeys(name for bars in groups.values() for name in bars))
    colours = dict(zip(series, COLOURS, strict=False))
    longest = max(value or 0 for bars in groups.values() for value in bars.values()) or 1
    parts = [text(10, 20, title, ' font-size="14" font-weight="bold"')]
    x = 10
    for name in series:
        parts += [box(x, 32, BAR - 2, colours[name]), text(x + BAR + 2, 43, name)]
        x += 40 + 7 * len(name)
    y = 60
    for group, bars in groups.items():
        parts.append(text(LEFT - 8, y + BAR * len(bars) / 2 + 3, group, ' text-anchor="end"'))
        for name, value in bars.items():
            length = (WIDTH - LEFT - RIGHT) * (value or 0) / longest
            label = "no result" if value is None else f"{value:.3g}"
            parts += [box(LEFT, y, length, colours[name]), text(LEFT + length + 4, y + 11, label)]
            y += BAR
        y += GAP
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" '
        'font-family="sans-serif" font-size="12">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
