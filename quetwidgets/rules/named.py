"""NamedRule: a rule of the catalogs. It is a thin cover over its record."""

from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any, Generic, Self, cast

from quetwidgets.formulas.recipes import R, Recipe
from quetwidgets.rules.bodies import Named, record_of
from quetwidgets.rules.rule import Rule


class NamedRule(Rule, Generic[R]):
    SHOWN: tuple[str, ...] = (*Rule.SHOWN, "name", "definition", "oeis")
    _HOME: str
    recipe: Recipe

    def __init__(self, record: R) -> None:
        self.record = record
        self._take(Named(record), record.label)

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
    def makers(cls, families: Mapping[str, Callable[..., R]]) -> dict[str, Callable[..., Self]]:
        """For each function that makes a record, one that makes a rule, and takes rules too."""

        def maker(family: Callable[..., R]) -> Callable[..., Self]:
            @wraps(family, ("__name__", "__doc__"))
            def make(*arguments: Any, **options: Any) -> Any:
                parts = (getattr(getattr(a, "body", None), "record", a) for a in arguments)
                return cls.of_record(family(*parts, **options))

            # Where pickle and a reader would look for it.

            make.__module__, make.__qualname__ = cls._HOME, family.__name__
            return make

        return {name: maker(family) for name, family in families.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_recipe, (self.record.recipe,)


@cache
def _only(kind: Any, record: object) -> Any:
    return kind(record)
