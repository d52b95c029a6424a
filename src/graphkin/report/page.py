"""A page of drawings with a list that points into them, and its two forms: one SVG picture, or interactive HTML."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from typing import NamedTuple

from graphkin.report.drawing.painting import Drawing, badge, element
from graphkin.report.drawing.planning import text_width
from graphkin.report.text import printable, tail

_CONTEXT_COLUMNS = 38
_INSET = 20
_HEADING_HEIGHT = 58
_CAPTION_HEIGHT = 26
_LEGEND_HEIGHT = 32


class Pane(NamedTuple):
    caption: str
    drawing: Drawing


View = list[Pane]
"""Drawings that are seen side by side."""


class Entry(NamedTuple):
    """A row of the list. Choosing it opens its view and finds the elements that have its key."""

    title: str
    detail: str = ""
    view: int = 0
    key: str = ""
    sign: str = ""
    mark: str = ""
    context: str = ""
    """Where the thing is; shown small, above the title."""
    indent: int = 0


class Symbol(NamedTuple):
    """An item of the legend."""

    sign: str
    mark: str
    meaning: str


class Page(NamedTuple):
    """All text is users' text as it is; it is escaped here."""

    title: str
    summary: str
    views: list[View]
    entries: Sequence[Entry] = ()
    legend: Sequence[Symbol] = ()
    svg_views: int | None = None
    """How many of the views the SVG shows, if not all."""

    def svg(self) -> str:
        """One picture: the heading, every view from top to bottom, and the legend."""
        parts = [_text(self.title, "heading", _INSET, 30), _text(self.summary, "summary", _INSET, 49)]
        width = max(text_width(self.title, 17), text_width(self.summary, 12)) + 2 * _INSET
        y: float = _HEADING_HEIGHT
        for view in self.views[: self.svg_views]:
            x, top = 0.0, y + _CAPTION_HEIGHT * any(pane.caption for pane in view)
            for caption, drawing in view:
                parts.append(_text(caption, "summary strong", x + _INSET, top - 6))
                parts.append(element("g", drawing.elements, transform=f"translate({x:.0f} {top:.0f})"))
                x += max(drawing.width, text_width(caption, 13) + 2 * _INSET)
                y = max(y, top + drawing.height)
            width = max(width, x)
        if self.legend:
            legend = _legend(self.legend)
            parts.append(element("g", legend.elements, transform=f"translate({_INSET} {y:.0f})"))
            width, y = max(width, legend.width + 2 * _INSET), y + legend.height
        paper = element("rect", width="100%", height="100%", class_="paper")
        return _svg(Drawing(width, y, "\n".join([element("style", _asset("picture.css")), paper, *parts]))) + "\n"

    def html(self) -> str:
        """One file that loads nothing else. Its security policy lets only its own script run."""
        script = _asset("page.js")
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
        heading = element("div", element("h1", _safe(self.title)) + element("p", _safe(self.summary)))
        lines = [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            element("title", _safe(self.title)),
            element("style", _asset("picture.css") + _asset("page.css")),
            element("header", heading + (_svg(_legend(self.legend)) if self.legend else "")),
            element("nav", "\n".join(map(_entry, self.entries))) if self.entries else "",
            element("main", "\n".join(_sections(self.views))),
            element("script", script),
            "</html>\n",
        ]
        return "\n".join(lines)


def _asset(name: str) -> str:
    return (files("graphkin.report") / "assets" / name).read_text(encoding="utf-8")


def _safe(text: str) -> str:
    return escape(printable(text))


def _text(text: str, style: str, x: float, y: float) -> str:
    return element("text", _safe(text), x=x, y=y, class_=style) if text else ""


def _svg(drawing: Drawing) -> str:
    width, height = round(drawing.width), round(drawing.height)
    size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    return element("svg", drawing.elements, xmlns="http://www.w3.org/2000/svg", class_="graphkin", **size)


def _legend(symbols: Sequence[Symbol]) -> Drawing:
    parts, x = [], 0.0
    for sign, mark, meaning in symbols:
        parts += [badge(sign, x + 13, 14, mark), _text(meaning, "summary", x + 30, 18)]
        x += text_width(meaning, 12) + 46
    return Drawing(x, _LEGEND_HEIGHT, "".join(parts))


def _entry(entry: Entry) -> str:
    rows = [("small", tail(entry.context, _CONTEXT_COLUMNS)), ("b", entry.title), ("span", entry.detail)]
    indent = f"margin-left: {min(entry.indent, 12) * 12}px" if entry.indent else ""
    text = element("div", "".join(element(tag, _safe(row)) for tag, row in rows if row), style=indent)
    sign = element("i", _safe(entry.sign)) if entry.sign else ""
    return element("button", sign + text, class_=entry.mark, data_view=entry.view, data_key=entry.key)


def _sections(views: list[View]) -> Iterator[str]:
    buttons = [("+", "in", "Zoom in"), ("−", "out", "Zoom out"), ("Fit", "fit", "Show everything")]
    tools = element("menu", "".join(element("button", text, data_zoom=zoom, title=tip) for text, zoom, tip in buttons))
    for number, view in enumerate(views):
        figures = [
            element("figure", (element("figcaption", _safe(caption)) if caption else "") + _svg(drawing) + tools)
            for caption, drawing in view
        ]
        yield element("section", "".join(figures), class_="" if number else "open")
