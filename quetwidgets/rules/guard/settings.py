"""Settings of a whole process that change what a function returns, such as a precision."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

Tuning = dict[str, Any]
"""The value of each setting that is not as usual."""

USUAL_DEPTH = 3000  # IPython's, and the worker's.


class _Setting(NamedTuple):
    module: str
    usual: Any
    read: Callable[[Any], Any]
    write: Callable[[Any, Any], object]


@cache
def _usual_context(decimal: Any) -> Any:
    return decimal.Context(traps=[getattr(decimal, name) for name in _TRAPS])


def _read_decimal(decimal: Any) -> tuple[Any, ...]:
    now = decimal.getcontext()
    traps = _TRAPS
    if now.traps != _usual_context(decimal).traps:  # Comparing is far quicker than listing.
        traps = sorted(signal.__name__ for signal, trapped in now.traps.items() if trapped)
    return now.prec, now.rounding, now.Emin, now.Emax, now.capitals, now.clamp, traps


def _write_decimal(decimal: Any, value: tuple[Any, ...]) -> None:
    now, (*numbers, traps) = decimal.getcontext(), value
    now.prec, now.rounding, now.Emin, now.Emax, now.capitals, now.clamp = numbers
    now.traps = {signal: signal.__name__ in traps for signal in now.traps}


_TRAPS = ["DivisionByZero", "InvalidOperation", "Overflow"]
_SETTINGS = {
    "decimal": _Setting(
        "decimal",
        (28, "ROUND_HALF_EVEN", -999_999, 999_999, 1, 0, _TRAPS),
        _read_decimal,
        _write_decimal,
    ),
    "bits": _Setting("mpmath", 53, lambda m: m.mp.prec, lambda m, v: setattr(m.mp, "prec", v)),
    "interval": _Setting("mpmath", 53, lambda m: m.iv.prec, lambda m, v: setattr(m.iv, "prec", v)),
    "numpy": _Setting(
        "numpy",
        {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"},
        lambda numpy: numpy.geterr(),
        lambda numpy, value: numpy.seterr(**value),
    ),
    "digits": _Setting(
        "sys",
        sys.int_info.default_max_str_digits,
        lambda _: sys.get_int_max_str_digits(),
        lambda _, value: sys.set_int_max_str_digits(value),
    ),
    "depth": _Setting(
        "sys",
        USUAL_DEPTH,
        lambda _: max(USUAL_DEPTH, sys.getrecursionlimit()),
        lambda _, value: sys.setrecursionlimit(value),
    ),
}


def current() -> Tuning:
    """A library that is not imported is as usual, and is not imported to ask."""
    found = {}
    for name, setting in _SETTINGS.items():
        module = sys.modules.get(setting.module)
        # Another thread may be in the middle of importing it.
        if module is None or getattr(module.__spec__, "_initializing", False):
            continue
        if (value := setting.read(module)) != setting.usual:
            found[name] = value
    return found


def raising_on_overflow(settings: Tuning) -> Tuning:
    """Otherwise numpy would only warn, and go on with a wrong number."""
    return settings | {"numpy": settings.get("numpy", _SETTINGS["numpy"].usual) | {"over": "raise"}}


@contextmanager
def using(settings: Tuning) -> Iterator[None]:
    """Afterwards all is as before, even what the code inside has set for itself."""
    before = current()
    _change(before, settings)
    try:
        yield
    finally:
        _change(current(), before)


def _change(old: Tuning, new: Tuning) -> None:
    for name in old.keys() | new.keys() if old != new else ():
        if old.get(name) != new.get(name):
            setting = _SETTINGS[name]
            setting.write(import_module(setting.module), new.get(name, setting.usual))
