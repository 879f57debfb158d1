"""Draws a bar chart as SVG."""

import math
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

COLOURS = ["#2166ac", "#e08214"]
LEFT, TOP, BAR, GAP, DOUBLING = 140, 44, 14, 12, 110


def add(parent: Element, tag: str, text: str = "", **attributes: object) -> None:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    SubElement(parent, tag, named).text = text


def speedups(groups: Sequence[str], series: Mapping[str, Sequence[float]]) -> str:
    """A bar for each ratio, from 1, on a logarithmic axis."""
    doublings = math.ceil(math.log2(max(max(ratios) for ratios in series.values())))
    pitch = BAR * len(series) + GAP
    width, bottom = LEFT + doublings * DOUBLING + 50, TOP + len(groups) * pitch
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {bottom + 24}")
    svg.attrib |= {"width": str(width), "font-family": "sans-serif", "font-size": "12"}
    add(svg, "rect", width="100%", height="100%", fill="white")
    add(svg, "text", "Times faster than the compiler's own coroutines", x=10, y=20, font_size=14)
    for power in range(doublings + 1):
        x = LEFT + power * DOUBLING
        add(svg, "line", x1=x, x2=x, y1=TOP - 6, y2=bottom, stroke="#ddd" if power else "#333")
        add(svg, "text", f"{2**power}×", x=x, y=bottom + 16, text_anchor="middle")
    for row, group in enumerate(groups):
        add(svg, "text", group, x=LEFT - 16, y=TOP + row * pitch + BAR + 4, text_anchor="end")
    for place, (colour, (label, ratios)) in enumerate(zip(COLOURS, series.items())):
        add(svg, "rect", x=width - 180 + place * 85, y=10, width=12, height=12, fill=colour)
        add(svg, "text", label, x=width - 164 + place * 85, y=20)
        for row, ratio in enumerate(ratios):
            length, y = round(math.log2(ratio) * DOUBLING), TOP + row * pitch + place * BAR
            start = LEFT + min(length, 0)
            add(svg, "rect", x=start, y=y, width=abs(length), height=BAR - 1, fill=colour)
            add(svg, "text", f"{ratio:.1f}", x=LEFT + max(length, 0) + 4, y=y + BAR - 3)
    indent(svg)
    return tostring(svg, encoding="unicode") + "\n"
