"""Calling a rule's function once, here and now, and turning whatever happens into an Answer."""

import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

from quetwidgets.arithmetic.digits import quote
from quetwidgets.arithmetic.integers import whole
from quetwidgets.errors import Uncomputable, is_users_file
from quetwidgets.rules.at import EmptySquare, PlaneAt, Site, TorusAt
from quetwidgets.rules.results import Answer, Refused, as_values, as_yes_or_no

DEEPEST_CROSSING = 150


class Code(NamedTuple):
    """A rule's function, and whether it takes `at`."""

    function: Callable[..., Any]
    reads_board: bool

    def __call__(self, m: int, at: object) -> Any:
        return self.function(m, at) if self.reads_board else self.function(m)


class Abort(BaseException):
    """Leaves a rule for a reason that is not the rule's own, past any `except Exception`."""


class _Endless(BaseException):
    pass


Way = Callable[[Code, int, Site | None], Answer]
"""A way of asking a rule about an integer, such as `testing` or `altering`."""


def testing(code: Code, m: int, site: Site | None) -> Answer:
    return testing_at(code, m, PlaneAt(site) if site else None)


def testing_at(code: Code, m: int, at: PlaneAt | None) -> Answer:
    answer = _attempt(lambda: as_yes_or_no(code(m, at)))
    if at is None:
        return answer
    return (Answer("pending") if at._waiting else answer)._replace(reads=tuple(at._reads))


def altering(code: Code, m: int, site: Site | None) -> Answer:
    """In `site.rules`, the crossing rules are Code too."""
    depth = 0
    declined: list[Uncomputable] = []

    def cross(slot: int, m: int) -> int | tuple[int, ...]:
        nonlocal depth
        assert site is not None
        depth += 1
        try:
            if depth > DEEPEST_CROSSING:
                raise _Endless
            return as_values(site.rules[slot](whole(m, "The crossing rule's input"), at))
        except Uncomputable as error:
            declined.append(error)
            raise
        except RecursionError:
            if depth > DEEPEST_CROSSING // 5:
                raise _Endless from None
            raise
        finally:
            depth -= 1

    def values() -> Answer:
        found = as_values(code(m, at))
        if declined:  # The rule caught the refusal, so its value rests on one we don't have.
            raise declined[0]
        return Answer("value", (found,) if isinstance(found, int) else found)

    at = TorusAt(site, cross) if site else None
    answer = _attempt(values)
    return answer if at is None else answer._replace(reads=tuple(at._reads))


def _attempt(action: Callable[[], Answer]) -> Answer:
    try:
        return action()
    except EmptySquare:
        return Answer("pending")
    except _Endless:
        return Answer("error", problem="and the crossing rule call each other without end")
    except Refused as refusal:
        return Answer("error", problem=str(refusal))
    except Uncomputable as error:
        return Answer("unknown", problem=f"can't be computed: {str(error).rstrip('.')}")
    except MemoryError:
        return Answer("unknown", problem="ran out of memory")
    except RecursionError:
        return Answer("unknown", problem="called itself too deeply")
    except (Abort, KeyboardInterrupt):
        raise
    except BaseException as error:
        return Answer("error", problem=f"raised {describe_error(error)}", line=_users_line(error))


def describe_error(error: BaseException) -> str:
    try:
        text = " ".join(str(error).split())
    except Exception:  # It may hold an integer too long to print.
        text = ", ".join(map(quote, error.args))
    name = type(error).__name__
    return f"{name}: {text[:200].rstrip('.')}" if text else name


def _users_line(error: BaseException) -> tuple[str, int] | None:
    places = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    return next((place for place in reversed(places) if is_users_file(place[0])), None)
