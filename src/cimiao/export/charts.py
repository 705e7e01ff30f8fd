"""Draw small bar charts, one for each word, as an SVG picture with no script and no outside file."""

import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

COLUMNS = 3
WIDTH, HEIGHT = 310, 150  # Of a panel with its margins.
LEFT, RIGHT, TOP, BOTTOM = 50, 294, 38, 116  # Of its plot.
HEADING = 56
FEW = 3  # With no more bars than this, each is labelled, and the panels share a scale.
LONGEST_NAME = 10  # Characters that fit at full size.
NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
STYLE = """
.paper { fill: #fff } .name { fill: #1f2328 } .note { fill: #59636e }
.rule { stroke: #d1d9e0 } .bar { fill: #a9b7c6 } .marked { fill: #c2410c }
@media (prefers-color-scheme: dark) {
  .paper { fill: #14181d } .name { fill: #e6edf3 } .note { fill: #9da7b3 }
  .rule { stroke: #39424d } .bar { fill: #5b6b7d } .marked { fill: #fb923c }
}
"""
FONTS = "system-ui, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"


class Panel(NamedTuple):
    name: str
    note: str
    values: Sequence[float]
    marked: Sequence[bool]  # The bars to pick out.


def plain(text: str) -> str:
    return escape(NOT_XML.sub(" ", text))


def label(text: str, x: float, y: float, anchor: str = "start", style: str = "note", size: float = 11) -> str:
    return (
        f'<text class="{style}" x="{x:.1f}" y="{y}" text-anchor="{anchor}" font-size="{size:.1f}">{plain(text)}</text>'
    )


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def draw_panel(panel: Panel, periods: Sequence[str], peak: float) -> list[str]:
    step = (RIGHT - LEFT) / len(periods)
    width = min(step * 0.8, 56) if step > 3 else max(step, 0.75)
    shapes = [
        label(panel.name, 16, 22, style="name", size=15 * min(1, LONGEST_NAME / len(panel.name))),
        label(panel.note, RIGHT, 22, "end"),
        *(f'<path class="rule" d="M{LEFT} {y}H{RIGHT}"/>' for y in (TOP, BOTTOM)),
        label(figure(peak), LEFT - 5, TOP + 4, "end"),
        label("0", LEFT - 5, BOTTOM + 4, "end"),
    ]
    for number, (period, value, marked) in enumerate(zip(periods, panel.values, panel.marked, strict=True)):
        if value:
            height, style = max((BOTTOM - TOP) * value / peak, 1), "marked" if marked else "bar"
            shapes.append(
                f'<rect class="{style}" x="{LEFT + (number + 0.5) * step - width / 2:.1f}" y="{BOTTOM - height:.1f}" '
                f'width="{width:.2f}" height="{height:.1f}"><title>{plain(period)}: {figure(value)}</title></rect>'
            )
            if len(periods) <= FEW:
                shapes.append(label(figure(value), LEFT + (number + 0.5) * step, round(BOTTOM - height - 3), "middle"))
    last = len(periods) - 1
    if last < FEW:
        return shapes + [
            label(name, LEFT + (at + 0.5) * step, BOTTOM + 16, "middle") for at, name in enumerate(periods)
        ]
    ticks = [(0, LEFT, "start"), (last, RIGHT, "end")]
    if last > 5:
        ticks.append((last // 2, round(LEFT + (last // 2 + 0.5) * step), "middle"))
    return shapes + [label(periods[at], x, BOTTOM + 16, anchor) for at, x, anchor in ticks]


def draw_panels(title: str, periods: Sequence[str], panels: Sequence[Panel]) -> str:
    width, height = COLUMNS * WIDTH, HEADING + -(-len(panels) // COLUMNS) * HEIGHT
    shared = max((max(panel.values) for panel in panels), default=0) * (len(periods) <= FEW)
    legend = "Each word has its own scale. " * (not shared) + "Orange marks where a word rose."
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'xml:lang="zh" role="img" font-family="{FONTS}">',
        f"<title>{plain(title)}</title><style>{STYLE}</style>",
        '<rect class="paper" width="100%" height="100%"/>',
        label(title, 16, 26, style="name", size=16),
        label(legend if panels else "There are none.", 16, 44),
    ]
    for number, panel in enumerate(panels):
        shift = f"{number % COLUMNS * WIDTH} {HEADING + number // COLUMNS * HEIGHT}"
        shapes += [
            f'<g transform="translate({shift})">',
            *draw_panel(panel, periods, shared or max(panel.values) or 1),
            "</g>",
        ]
    return "\n".join([*shapes, "</svg>\n"])
