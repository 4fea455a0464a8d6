"""NamedRule: a rule of the catalogs. It is a thin cover over its record."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping
from functools import cache, wraps
from typing import Any, Generic, Self, cast

from quetwidgets.formulas.recipes import R, Recipe
from quetwidgets.rules.bodies import Named, record_of
from quetwidgets.rules.rule import Rule


class _Docstring:
    """A `__doc__` that gives each rule of a catalog its own, written when it is asked for."""

    def __init__(self, general: str | None) -> None:
        self._general = general

    def __get__(self, rule: "NamedRule[Any] | None", owner: type) -> str | None:
        if rule is None or not re.fullmatch(r"(?!range)\w+(\([-\d, ]+\))?", rule.name):
            return self._general
        notes = [rule.definition, rule.oeis and f"It is {rule.oeis} in the OEIS.", rule._limit()]
        return rule._docstring(" ".join(filter(None, notes)), rule.name)


class NamedRule(Rule, Generic[R]):
    SHOWN: tuple[str, ...] = (*Rule.SHOWN, "name", "definition", "oeis")
    _HOME: str
    recipe: Recipe
    name: str
    oeis: str | None

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cast(str, _Docstring(cls.__doc__))

    def __init__(self, record: R) -> None:
        self.record = record
        self._take(Named(record), record.label)

    @property
    def definition(self) -> str:
        raise NotImplementedError

    def _limit(self) -> str:
        """A sentence on the largest input that it takes, if it has a bound of its own."""
        raise NotImplementedError

    def _examples(self) -> dict[str, object]:
        """Lines of Python that use it as `rule`, each with its result."""
        raise NotImplementedError

    def _docstring(self, about: str, written: str) -> str:
        # In reStructuredText, plain bars would mark a substitution.
        lines = [textwrap.fill(about.replace("|", "∣"), 88), "", ">>> import quetwidgets as qw"]
        lines.append(f">>> rule = {self._HOME.replace('quetwidgets', 'qw')}.{written}")
        for line, result in self._examples().items():
            lines += [f">>> {line}"] if result is None else [f">>> {line}", repr(result)]
        return "\n".join(lines)

    @classmethod
    def of_record(cls, record: R) -> Self:
        """Its rule. A record with no arguments always gives the same one."""
        found: Self = cls(record) if record.recipe[1:] else _only(cast(Any, cls), record)
        return found

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self:
        record: Any = record_of(recipe)
        return cls.of_record(record)

    @classmethod
    def makers(
        cls, families: Mapping[str, Callable[..., R]], samples: Iterable["NamedRule[R]"] = ()
    ) -> dict[str, Callable[..., Self]]:
        """For each function that makes a record, one that makes a rule, and takes rules too.

        Its docstring gains an example: the first of the `samples` that is of its family.
        """
        usual = {rule.name.partition("(")[0]: rule.recipe[1:] for rule in [*samples][::-1]}

        def maker(family: Callable[..., R]) -> Callable[..., Self]:
            @wraps(family, ("__name__", "__doc__"))
            def make(*arguments: Any, **options: Any) -> Any:
                parts = (getattr(getattr(a, "body", None), "record", a) for a in arguments)
                return cls.of_record(family(*parts, **options))

            # Where pickle and a reader would look for it.
            make.__module__, make.__qualname__ = cls._HOME, family.__name__
            if family.__doc__:
                given = usual.get(family.__name__, (1,))
                written = f"{family.__name__}({', '.join(map(str, given))})"
                make.__doc__ = make(*given)._docstring(" ".join(family.__doc__.split()), written)
                signature = inspect.signature(family)
                vars(make)["__signature__"] = signature.replace(return_annotation=cls.__name__)
            return make

        return {name: maker(family) for name, family in families.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_recipe, (self.record.recipe,)


@cache
def _only(kind: Any, record: object) -> Any:
    return kind(record)
