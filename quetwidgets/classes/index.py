"""The named classes as rules. There is one for each record."""

from types import SimpleNamespace
from typing import Any

from quetwidgets.formulas.classes import index, modular
from quetwidgets.rules.number_class import NumberClass

NAMED = tuple(map(NumberClass.of_record, index.NAMED))
catalog = tuple(map(NumberClass.of_record, index.CATALOG))
"""Every named class, then a few members of each family."""
MODULAR = tuple(map(NumberClass.of_record, modular.SAMPLES))
"""A search shows these beside the catalog, which seeded puzzles draw on and so can't grow."""

named: Any = SimpleNamespace(
    **{record.words.name: NumberClass.of_record(record) for record in index.DEFINED},
    **NumberClass.makers(index.FAMILIES, catalog + MODULAR),
)
BUILDERS = NumberClass.makers(index.BUILDERS)
"""`BUILDERS[name](*args)` rebuilds the recipe `(name, *args)`, once inner recipes are built."""
