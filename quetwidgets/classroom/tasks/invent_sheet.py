"""The sheet of a grid to invent rules for, its key, and the words that its page shares."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from quetwidgets.arranging.board.meanings import parts_of, terms_in
from quetwidgets.arranging.board.scene import Overlay, grid_scene
from quetwidgets.arranging.position import Position
from quetwidgets.classes import NumberClass
from quetwidgets.classroom.tasks.invent_scheme import FULL, STATED, Request, scale
from quetwidgets.classroom.tasks.print_page import BOLD, MARGIN, Area, PrintPage
from quetwidgets.drawing.labels import Label
from quetwidgets.drawing.scene import Box, Scene, wrap
from quetwidgets.rules.pools import title_of
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing

HOW_TO_PLAY = (
    "Write a rule for each shaded number. It fits if it accepts all of that number's neighbors: "
    "above, below, left and right. The fewer of the numbers 1 to {top} it accepts, the better. "
    "Say what the neighbors have in common, and call the number k."
)
# Their numbers are ones that the catalog seldom uses, so that they give no answer away.
WAYS = {
    "k is a cube": "or prime, square, even, …",
    "k + 3 is a square": "3 less than a square",
    "k is a multiple of 11": "11, 22, 33, …",
    "k divides 50": "a divisor of 50",
    "k mod 10 = 3": "it leaves the remainder 3",
    "k is coprime to 21": "no factor in common with 21",
    "3^j + 2": "of this form, for j = 0, 1, 2, …",
    "k is odd and k > 9": "join with and, or, not",
}
_HEADINGS = {
    "offered": "Rules to try: write one as it stands, or do better",
    "words": "Words you can use",
}
# As many as a sheet has room for.
MOST_OFFERED, _MOST_WORDS = 9, 13


class Word(NamedTuple):
    """A word to use, and its meaning. `rule` is None for a function, which accepts nothing."""

    text: str
    meaning: str
    rule: Rule | None


class WordList(NamedTuple):
    key: str
    heading: str
    words: list[Word]


def word_lists(
    offered: Sequence[Rule], needed: Sequence[Rule], others: Sequence[Rule]
) -> list[WordList]:
    """What a pupil is given to think with: the teacher's rules, and the words for ours."""
    meanings = {term.text: meaning for term, meaning in terms_in(offered).items()}
    own = [Word(title_of(rule), meanings.pop(rule.label, ""), rule) for rule in offered]
    kept = [*dict.fromkeys([*_named_in(needed), *_named_in(others)])]
    kept = kept[: max(len(_named_in(needed)), _MOST_WORDS - len(own) - len(meanings))]
    ours = [Word(part.label, part.definition, part) for part in _named_in(kept)]
    rest = [Word(text, meaning, None) for text, meaning in meanings.items()]
    ours += [word for word in rest if word.text not in {one.text for one in ours}]
    ours = [word for word in ours if word.text.casefold() not in {o.text.casefold() for o in own}]
    lists = {"offered": own, "words": ours[: _MOST_WORDS + 2 - len(own)]}
    return [WordList(key, _HEADINGS[key], words) for key, words in lists.items() if words]


def _named_in(rules: Sequence[Rule]) -> list[NumberClass]:
    """The classes with names of their own that these are made of, the most familiar first."""
    parts = {part for rule in rules for part in parts_of(rule.recipe) if len(part.recipe) == 1}
    defined = (part for part in parts if part.recipe[0] not in {"even", "odd"})
    return sorted(defined, key=lambda part: (part.rarity, part.label))


def shaded(position: Position, requests: Sequence[Request], number: int | None = None) -> Scene:
    """The grid with the numbers that are asked about shaded, and one of them perhaps lit."""
    asked = {request.number for request in requests}
    marked = replace(position, givens=tuple(k if k in asked else None for k in position.cells))
    scene = grid_scene(marked, Overlay(number=number))
    spots = (
        spot._replace(label=f"{spot.name}: {k}, needs a rule") if k else spot
        for spot, k in zip(scene.squares, marked.givens, strict=True)
    )
    return replace(scene, squares=tuple(spots))


def draw(
    page: PrintPage,
    top: float,
    position: Position,
    requests: Sequence[Request],
    lists: Sequence[WordList],
) -> None:
    side, count = 310, position.n**2
    end = page.picture(shaded(position, requests), MARGIN - 10, top - 6, side)
    x = MARGIN + side + 14
    y = page.paragraphs(
        x, page.heading(x, top + 2, "What to do"), [HOW_TO_PLAY.format(top=count)], 12.5
    )
    y = page.paragraphs(x, page.heading(x, y + 4, "Marks"), [STATED], 12.5)
    y, start = max(y, end) + 14, len(page.shapes)
    for step, size in [(52, 12), (46, 11.5), (40, 11), (36, 10), (32, 9.5), (28, 9.5), (26, 9)]:
        del page.shapes[start:]
        end = _ways(page, _answer_lines(page, y, requests, step) + 16, size)
        for _, heading, words in lists:
            terms = {Label(word.text): word.meaning for word in words}
            end = page.glossary(heading, terms, end, size)
        if end <= page.bottom:
            break


def _answer_lines(page: PrintPage, y: float, requests: Sequence[Request], step: float) -> float:
    columns = [page.right - 190, page.right - 130, page.right - 58]
    for x, heading in zip(columns, ("Aim", "Accepts", "Points"), strict=True):
        page.text("aside", x, y + 8, heading, 11)
    y = page.heading(MARGIN, y, "Your rules") - 7
    for request in requests:
        y += step
        page.shapes.append(Box(f"asked{request.number}", "shaded", MARGIN, y - 25, 34, 26, 5))
        page.text("title", MARGIN + 17, y - 12, str(request.number), 16, "middle")
        page.stroke("line", MARGIN + 44, columns[0] - 18, y)
        page.text("words", columns[0], y - 9, str(request.aim), 14)
        page.stroke("line", columns[1], columns[1] + 46, y)
        page.stroke("line", columns[2], columns[2] + 32, y)
        page.text("words", page.right, y - 9, f"/ {FULL}", 12, "end")
    return y


def _ways(page: PrintPage, y: float, size: float) -> float:
    y, rows = page.heading(MARGIN, y, "Ways to write a rule"), len(WAYS) // 2
    for i, (formula, meaning) in enumerate(WAYS.items()):
        x, level = MARGIN + i // rows * page.inner / 2, y + (i % rows + 0.5) * 1.5 * size
        page.text("title", x, level, formula, 0.94 * size)
        page.text("words", x + 148, level, meaning, 0.94 * size)
    return y + rows * 1.5 * size


def _limits(position: Position, request: Request) -> dict[int, int]:
    """The most numbers that a fitting rule may accept, for each score above 1."""
    points = list(enumerate(scale(request.aim, position.n**2)))
    return {due: max(size for size, p in points if p >= due) for due in range(FULL, 1, -1)}


def _must_accept(position: Position, request: Request) -> str:
    return f"Must accept {listing(sorted(position.neighbors_of(request.number)))}."


def key_line(position: Position, request: Request) -> str:
    """The rule, and how to mark any other."""
    steps = ", ".join(f"{due} up to {most}" for due, most in _limits(position, request).items())
    return f"{request.number}: {request.key}. {_must_accept(position, request)} Points: {steps}."


def draw_key(page: PrintPage, area: Area, position: Position, requests: Sequence[Request]) -> None:
    x, y, right = area.x + 13, area.y + 4, area.x + area.width
    columns = {due: right - 10 - 24 * (due - 2) for due in range(FULL, 1, -1)}
    page.text("aside", columns[FULL] - 16, y - 10, "Points", 9, "end")
    for due, middle in columns.items():
        page.text("title", middle, y - 10, str(due), 10, "middle")
    for request in requests:
        page.stroke("line", x, right, y)
        page.text("title", x + 16, y + 11, str(request.number), 11, "end")
        rule = wrap(request.key, (area.width - 40) / BOLD, 10.5, 1)
        page.lines("title", x + 26, y + 3.6, rule, 10.5)
        page.text("words", x + 26, y + 26, _must_accept(position, request), 10)
        for due, most in _limits(position, request).items():
            page.text("words", columns[due], y + 26, str(most), 10, "middle")
        y += 36
