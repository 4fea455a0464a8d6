"""Record: a named rule as data and plain functions, and making one again from its recipe."""

import copy
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Self, TypeVar

from quetwidgets.errors import InputError, RuleError
from quetwidgets.formulas.terms import Term
from quetwidgets.words import counted

Recipe = tuple[Any, ...]
"""How a file names a rule of ours: a name, then integers, texts or other recipes."""


class Record:
    """A named rule, which needs no guard. `function` takes a number, and `at` if it reads that."""

    game: ClassVar[str]
    recipe: Recipe
    label: str
    function: Callable[..., Any]
    reads_board: bool
    in_prose = False
    """Whether its reasons may begin with a word, which takes a capital. Mathematics never does."""

    @property
    def term(self) -> Term:
        """A term with its values, by which it joins others in a formula."""
        raise NotImplementedError

    def shown(self) -> Term | None:
        """The term to typeset for it; None if its label is plain words."""
        raise NotImplementedError

    def why(self, m: int, at: Any = None) -> str:
        raise NotImplementedError

    def labelled(self, label: str) -> Self:
        """The same rule under a label of the user's."""
        found = copy.copy(self)
        found.label, found.recipe = label, ("labelled", label, self.recipe)
        return found


R = TypeVar("R", bound=Record)


class _WrongCount(InputError, RuleError):
    pass


def recipe_builders(
    records: Iterable[R], families: Mapping[str, Callable[..., R]]
) -> dict[str, Callable[..., R]]:
    """A builder for each of the records that takes no arguments, and for each family."""

    def checked(name: str, build: Callable[..., R]) -> Callable[..., R]:
        def builder(*arguments: object) -> R:
            if len(arguments) != (due := len(inspect.signature(build).parameters)):
                raise _WrongCount(
                    f"“{name}” takes {counted(due, 'argument')}, not {len(arguments)}."
                )
            return build(*arguments)

        return builder

    def itself(record: R) -> Callable[[], R]:
        return lambda: record

    found = {record.recipe[0]: itself(record) for record in records if not record.recipe[1:]}
    return {name: checked(name, build) for name, build in {**found, **families}.items()}


def rebuild(recipe: Recipe, builders: Mapping[str, Callable[..., R]]) -> R:
    name, *parts = recipe
    parts = [rebuild(part, builders) if isinstance(part, tuple) else part for part in parts]
    found: R = parts[1].labelled(parts[0]) if name == "labelled" else builders[name](*parts)
    return found
