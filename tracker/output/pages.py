"""A report as one HTML page that needs no other file. It is built as a tree, so names stay text."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring


class Plot(NamedTuple):
    title: str
    svg: bytes


def document(title: str, sections: Mapping[str, Sequence[Element]]) -> str:
    """An empty section is left out."""
    anchors = {heading: heading.lower().replace(" ", "-") for heading, parts in sections.items() if parts}
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Followspot: {title}"),
        tag("style", Path(__file__).with_suffix(".css").read_text(encoding="utf-8")),
    )
    body = tag(
        "body",
        tag("h1", title),
        tag("nav", *(tag("a", heading, href=f"#{anchor}") for heading, anchor in anchors.items())),
        *(tag("section", tag("h2", one), *sections[one], id=anchor) for one, anchor in anchors.items()),
    )
    return "<!doctype html>\n" + tostring(tag("html", head, body, lang="en"), "unicode", method="html")


def gallery(plots: Iterable[Plot]) -> Element:
    pictures = (
        tag("img", alt=plot.title, src="data:image/svg+xml;base64," + base64.b64encode(plot.svg).decode())
        for plot in plots
    )
    return tag("div", *pictures, **{"class": "gallery"})


def tag(kind: str, /, *children: Element | str, **attributes: str) -> Element:
    element = Element(kind, attributes)
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif len(element):
            element[-1].tail = child
        else:
            element.text = child
    return element
