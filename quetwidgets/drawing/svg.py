"""The SVG painter. A live board gets these same elements, and patches them by key."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from quetwidgets.drawing.glyphs import EM
from quetwidgets.drawing.scene import Box, Math, Path, Scene, Shape
from quetwidgets.drawing.theme import FONTS, palette, style_of, svg_style

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def element(shape: Shape) -> tuple[str, str, str, dict[str, Any], str]:
    """A shape's key, role, tag, attributes and text. The `d` of a path is a run of glyphs."""
    if isinstance(shape, Box):
        sizes = zip(("x", "y", "width", "height", "rx"), shape[2:7], strict=True)
        return shape.key, shape.role, "rect", {k: round(v, 1) for k, v in sizes if v}, ""
    if isinstance(shape, Path):
        points = " ".join(f"{x:g},{y:g}" for x, y in shape.points)
        tag = "polygon" if shape.closed else "polyline"
        return shape.key, shape.role, tag, {"points": points}, ""
    if isinstance(shape, Math):
        x, y = (round(length, 1) for length in shape.origin)
        turn = " rotate(-90)" if shape.upright else ""
        transform = f"translate({x:g} {y:g}){turn} scale({shape.size / EM:.4g})"
        return shape.key, shape.role, "path", {"d": shape.outline.run, "transform": transform}, ""
    x, y = (round(length, 1) for length in shape.baseline)
    attributes: dict[str, Any] = {"x": x, "y": y, "font-size": round(shape.size, 1)}
    attributes["text-anchor"] = shape.anchor
    if shape.upright:
        attributes["transform"] = f"rotate(-90 {x} {y})"
    return shape.key, shape.role, "text", attributes, shape.text


def paint(scene: Scene, theme: str = "light") -> str:
    """A whole SVG document."""
    colors, width, height = palette(theme), f"{scene.width:g}", f"{scene.height:g}"
    root = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"0 0 {width} {height}",
            "width": width,
            "height": height,
            "role": "img",
            "font-family": FONTS,
            "stroke-linecap": "round",
            "stroke-linejoin": "round",
        },
    )
    SubElement(root, "title").text = scene.label
    if scene.spoken:
        SubElement(root, "desc").text = scene.spoken
    for shape in (Box("back", "back", 0, 0, scene.width, scene.height), *scene.shapes):
        _, _, tag, attributes, text = element(shape)
        written = {name: str(value) for name, value in attributes.items()}
        written |= {"d": shape.outline.path} if isinstance(shape, Math) else {}
        SubElement(root, tag, written | svg_style(style_of(shape), colors)).text = text
    return _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode"))
