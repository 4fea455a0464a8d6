"""`?` in a notebook is enough: each public name and offered member has a docstring with an example.

pytest runs those examples as doctests, but for the catalogs' own, which are run here.
"""

import doctest
import importlib
import inspect
import re
from ast import literal_eval

import pytest

import quetwidgets as qw
from quetwidgets.rules.at import PlaneAt, Site, TorusAt
from quetwidgets.rules.named import NamedRule
from tests.support.released import MODULES
from tests.unit.alter import test_alter
from tests.unit.classes import test_catalog

PUBLIC = [importlib.import_module(f"quetwidgets{path}") for path in MODULES]
SITE = Site(2, 0, (1, 2, 3, 4))
OWNERS = {
    "Arrangement": qw.Arrangement.sample,
    "Puzzle": lambda: qw.Arrangement.sample().puzzle(),
    "Arranging": qw.Arranging,
    "Alterations": lambda: qw.Alterations.preset("tiny"),
    "rules": lambda: qw.Arrangement.sample().rules,
    "rows": lambda: qw.Alterations.preset("tiny").rows,
    "Board": lambda: qw.Board(qw.Arrangement.sample()),
    "Grid": lambda: qw.Grid(2),
    "Rule": lambda: qw.Rule(abs),
    "class": lambda: qw.classes.prime,
    "alteration": lambda: qw.alter.phi,
    "pairwise": lambda: qw.pairwise("a + b is prime"),
    "at in Arranging": lambda: PlaneAt(SITE),
    "at in Alterations": lambda: TorusAt(SITE),
    "guard": lambda: qw.guard,
    "Computer": qw.Computer,
    "exercise": lambda: qw.exercise("even"),
    # These take long to make, and their classes show what they offer.
    "Homework": lambda: object.__new__(qw.Homework),
    "Room": lambda: object.__new__(qw.Room),
}


def has_example(thing):
    return ">>> " in (inspect.getdoc(thing) or "")


def is_ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith("quetwidgets")


def is_named_by(owner, name):
    return has_example(owner) and bool(re.search(rf"\b{name}\b", inspect.getdoc(owner)))


def undocumented_names(module):
    """Plain data can't have a docstring, so its module's has to name it."""

    def is_covered(name):
        thing = getattr(module, name)
        is_data = isinstance(thing, str | tuple | dict)
        return is_named_by(module, name) if is_data else has_example(thing)

    return [name for name in module.__all__ if not is_covered(name)]


def undocumented_members(thing):
    """A method of ours needs its own example. For anything else, a class may name it."""
    ours = [base for base in type(thing).__mro__ if is_ours(base)]

    def is_covered(name):
        member = getattr(type(thing), name, None)
        if getattr(member, "__module__", None) == "collections.abc":
            return True
        if inspect.isroutine(member) and callable(member) and is_ours(member):
            return has_example(member)
        has_own = isinstance(member, property) and has_example(member)
        return has_own or any(is_named_by(base, name) for base in ours)

    return [name for name in dir(thing) if not name.startswith("_") and not is_covered(name)]


@pytest.mark.parametrize("module", PUBLIC, ids=lambda module: module.__name__)
def test_every_public_name_has_an_example(module):
    assert undocumented_names(module) == []


@pytest.mark.parametrize("owner", OWNERS)
def test_every_offered_member_has_an_example(owner):
    assert undocumented_members(OWNERS[owner]()) == []


def test_the_check_can_fail():
    class Thing:
        """It has a `size`, and can `grow`.

        >>> Thing().size
        """

        __module__, size, weight = "quetwidgets", 1, 2

        def grow(self):
            """Get larger."""

        grow.__module__ = "quetwidgets"

    assert undocumented_members(Thing()) == ["grow", "weight"]


ENTRIES = {
    f"{module.__name__.removeprefix('quetwidgets.')}.{name}": thing
    for module in (qw.classes, qw.alter)
    for name in module.__all__
    if isinstance(thing := getattr(module, name), NamedRule) or hasattr(thing, "__wrapped__")
}


def by_definition(rule, numbers):
    """What an example should show, by the definitions that the catalogs' own tests hold."""
    if rule.recipe[0].startswith("alter."):
        return [test_alter.DEFINITIONS[rule.name](m) for m in numbers]
    name, *arguments = rule.recipe
    if name in test_catalog.DEFINITIONS:
        return sorted({*test_catalog.DEFINITIONS[name]()} & {*numbers})
    return [k for k in numbers if (MODULAR.get(name) or FAMILIES[name][0])(k, *arguments)]


FAMILIES = test_catalog.FAMILIES
MODULAR = {
    "primitive_root": lambda k, p: {k**e % p for e in range(p)} == {*range(1, p)},
    "with_order": lambda k, e, n: [j for j in range(1, e + 1) if k**j % n == 1] == [e],
    "power_mod": lambda k, base, n: any((base**e - k) % n == 0 for e in range(n)),
    "inverse_of": lambda k, a, n: a * k % n == 1,
}


@pytest.mark.parametrize("name", ENTRIES)
def test_a_catalog_entry_shows_its_own_true_example(name):
    text = inspect.getdoc(ENTRIES[name])
    assert f">>> rule = qw.{name}" in text
    test = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
    rule = test.globs["rule"]
    if rule is ENTRIES[name]:
        assert " ".join(text.replace("∣", "|").split()).startswith(rule.definition)
    if not rule.reads_board:  # One that does has just been held to a real game.
        listing = test.examples[2]
        numbers = eval(re.search(r" in (range\(.*?\)|\[.*?\])", listing.source)[1])
        assert literal_eval(listing.want) == by_definition(rule, numbers) != []


def test_a_combination_has_the_general_docstring():
    assert (qw.classes.prime + 1).__doc__ == type(qw.classes.prime).__doc__
    assert "remainder 2 when divided by 5" in qw.classes.residue(2, 5).__doc__


@pytest.mark.parametrize("module", [qw.classes, qw.alter, qw.plots])
def test_tab_completion_offers_only_public_names(module):
    assert dir(module) == sorted(module.__all__)
