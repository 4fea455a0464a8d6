"""Label: how a rule is shown, wherever that is."""

from typing import NamedTuple

from quetwidgets.rules.number_class import NumberClass
from quetwidgets.rules.rule import Rule

# The labels of other classes are words, and "Multiple of 3" says more to a pupil than "3 | k".
_SYMBOLIC = {"residue", "with_order"}


class Label(NamedTuple):
    """How a rule is shown. `latex` is typeset in place of `text`, if it can be."""

    text: str
    latex: str = ""
    spoken: str = ""
    is_code: bool = False


def label_of(rule: Rule) -> Label:
    is_words = isinstance(rule, NumberClass) and rule.recipe[0] not in _SYMBOLIC
    if is_words or not (latex := rule.latex):
        return Label(rule.label, "", rule.label, rule.is_code)
    return Label(rule.label, latex, rule.spoken, rule.is_code)
