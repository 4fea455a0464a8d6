"""The TikZ painter. Its file can be compiled as it is, or put into a handout with \\input."""

from collections.abc import Iterator

from quetwidgets.drawing.scene import Box, Math, Path, Point, Scene, Shape, Text
from quetwidgets.drawing.tex import FOREIGN, escaped, is_portable
from quetwidgets.drawing.theme import STYLES, Style, palette, style_of

_POINTS = 0.75  # In a scene's unit.
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
# TeX's formulas run wider than those that the scene left room for.
_NARROWER = 0.92

# LaTeX gives these two commands one meaning once a document has begun.
_FILE = r"""%% Compile this file, or \input it in a document that uses tikz, amsmath and amssymb.
\ifx\documentclass\usepackage
  \def\qwend{}
\else
  \documentclass{article}
  \usepackage{tikz,amsmath,amssymb}
  \usepackage[papersize={%(width)gbp,%(height)gbp},margin=4bp]{geometry}
  \pagestyle{empty}
  \def\qwend{\end{document}}
  \begin{document}
\fi
\begingroup
%(definitions)s
\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tikzpicture}[x=%(unit)gbp, y=-%(unit)gbp, line cap=round, line join=round,
  every node/.style={inner sep=0, outer sep=0, font=\fontsize{10}{12}\selectfont}]
\useasboundingbox (0,0) rectangle %(corner)s;
%(shapes)s
\end{tikzpicture}}%%
\endgroup
\qwend
"""


def paint(scene: Scene, theme: str = "light") -> str:
    known = palette(theme)
    colors = [
        rf"\definecolor{{{_named(name)}}}{{HTML}}{{{known[name][1:].upper()}}}%"
        for name in dict.fromkeys([*known, *(style_of(shape).fill for shape in scene.shapes)])
        if name
    ]
    back = Box("back", "back", 0, 0, scene.width, scene.height)
    return _FILE % {
        "width": round(scene.width * _POINTS) + 10,
        "height": round(scene.height * _POINTS) + 12,
        "definitions": "\n".join([f"{FOREIGN}%", *colors]),
        "unit": _POINTS,
        "corner": _at((scene.width, scene.height)),
        "shapes": "\n".join(map(_command, (back, *scene.shapes))),
    }


def _named(color: str) -> str:
    return "qw-" + color.strip("#").replace("/", "-")


def _at(point: Point) -> str:
    return f"({round(point[0], 2):g},{round(point[1], 2):g})"


def _length(units: float) -> str:
    return f"{round(units * _POINTS, 2):g}bp"


def _command(shape: Shape) -> str:
    style = style_of(shape)
    options = _options(style)
    if isinstance(shape, Text):
        words = rf"\textbf{{{escaped(shape.text)}}}" if style.bold else escaped(shape.text)
        return _node(shape, shape.baseline, shape.size, words)
    if isinstance(shape, Math) and is_portable(shape.outline.latex):
        formula = rf"$\displaystyle {shape.outline.latex}$"
        return _node(shape, (shape.x, shape.y), shape.size * _NARROWER, formula)
    if isinstance(shape, Math):
        course = " ".join(_traced(shape))
    elif isinstance(shape, Path):
        course = " -- ".join(map(_at, shape.points)) + (" -- cycle" if shape.closed else "")
    else:
        far = shape.x + shape.width, shape.y + shape.height
        course = f"{_at((shape.x, shape.y))} rectangle {_at(far)}"
        options += [f"rounded corners={_length(shape.radius)}"] if shape.radius else []
    return rf"\path[{', '.join(options)}] {course};"


def _options(style: Style) -> list[str]:
    options = [f"fill={_named(style.fill)}"] if style.fill else []
    if style.stroke:
        options += [f"draw=qw-{style.stroke}", f"line width={_length(style.width)}"]
    if style.dash:
        options.append("dash pattern=on {} off {}".format(*map(_length, style.dash)))
    return options


def _node(shape: Text | Math, place: Point, size: float, content: str) -> str:
    options = [f"text=qw-{STYLES[shape.role].fill}", f"anchor={_ANCHORS[shape.anchor]}"]
    options.append(f"scale={size * _POINTS / 10:.3g}")
    if shape.upright:
        options.append("rotate=90")
    return rf"\node[{', '.join(options)}] at {_at(place)} {{{content}}};"


def _traced(shape: Math) -> Iterator[str]:
    """A formula's outline as a TikZ path, for LaTeX that TeX might not take."""
    pen = (0.0, 0.0)
    for name, points in shape.strokes():
        if name == "Z":
            yield "-- cycle\n"
            continue
        *controls, end = points
        if name == "Q":
            ((x, y),) = controls
            controls = [((a + 2 * x) / 3, (b + 2 * y) / 3) for a, b in (pen, end)]
        curve = f".. controls {' and '.join(map(_at, controls))} .. "
        yield {"M": "", "L": "-- "}.get(name, curve) + _at(end)
        pen = end
