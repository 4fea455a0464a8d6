"""The class's most original rules: good ones that rest on an idea which few others had."""

from collections import Counter
from collections.abc import Sequence

from quetwidgets.classroom.tasks.invent_scheme import GOOD
from quetwidgets.core.score import Invention
from quetwidgets.formulas.terms import Term

MOST_SHOWN = 5
# These only hold ideas together. Else the longest rule would be the most original.
_GLUE = {"input", "number", "letter", "and", "or", "not", "if", "in", "choice", "listed", ".."}
_GLUE |= {"=", "≠", "<", ">", "≤", "≥", "+", "-", "*", "neg"}
_SAME = {"≡": "mod", "power_of": "^", "form": "^"}


def _ideas(term: Term) -> set[str]:
    """A formula's functions, relations and classes."""
    names = (part.value[0] if part.op == "is" else part.op for part in term.walk())
    return {_SAME.get(name, name) for name in names if name not in _GLUE}


def most_original(written: Sequence[tuple[str, Invention]]) -> list[tuple[str, Invention]]:
    """Rank good rules: the unexpected first, then by their rarest idea. No idea comes twice."""
    terms = [
        (name, one, one.rule.body.meaning.term)
        for name, one in written
        if one.rule and one.rule.body.meaning
    ]
    users = Counter(idea for idea, _ in {(i, name) for name, _, t in terms for i in _ideas(t)})
    ranked = sorted(
        (
            ((one.is_expected, users[idea], -one.points, term.size, idea), name, one)
            for name, one, term in terms
            if one.points >= GOOD and (ideas := sorted(_ideas(term)))
            for idea in [min(ideas, key=users.__getitem__)]
        ),
        key=lambda entry: entry[0],
    )
    firsts: dict[str, tuple[str, Invention]] = {}
    for (*_, idea), name, one in ranked:
        firsts.setdefault(idea, (name, one))
    return list(firsts.values())[:MOST_SHOWN]
