"""Score: what a pupil's work earns."""

from typing import NamedTuple

from quetwidgets.rules.rule import Rule


class Invention(NamedTuple):
    """A rule that a pupil wrote for a number.

    `rule` is None if the text can't be read, and `is_expected` says that it is the key's or one
    of the teacher's.
    """

    number: int
    text: str
    rule: Rule | None
    points: int
    comment: str
    is_expected: bool = False


class Score(NamedTuple):
    """What a pupil's work earns.

    result    such as "solved", "forfeit" or "missing"
    score     the points, out of `best`; None if there was no work to judge
    fault     the first thing that is wrong, as a sentence
    broken    the labels of the rules that the grid breaks
    concepts  each that the work put to the test, and whether the pupil got it right
    scores    the points by each way to score, where the task has more than one
    doubt     why the teacher should look at the work, if they should
    """

    result: str
    score: int | None = None
    best: int | None = None
    fault: str = ""
    broken: tuple[str, ...] = ()
    concepts: tuple[tuple[str, bool], ...] = ()
    scores: tuple[tuple[str, int], ...] = ()
    inventions: tuple[Invention, ...] = ()
    doubt: str = ""
