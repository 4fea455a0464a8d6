"""Parcel: a rule's code as it was when assigned. It gives the same answers wherever it runs."""

import pickle
import sys
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from quetwidgets.errors import Uncomputable, is_users_module
from quetwidgets.rules.call import Code
from quetwidgets.rules.guard import settings
from quetwidgets.rules.guard.rounding import Watch
from quetwidgets.rules.guard.snapshot import PYTHON, Modules, tokens
from quetwidgets.rules.results import read_ahead

_UNGUARDED = "so it runs in the kernel, where the guard can stop only a loop of Python's"


class Thawed:
    """An unpacked function. Each call has the settings and modules that it was packed with."""

    name = "rule"
    """What a page knows it by, from one of its workers to the next."""

    def __init__(self, function: Callable[..., Any], modules: Modules, chosen: settings.Tuning):
        self.function, self._modules, self._settings = function, modules, chosen

    def __call__(self, *arguments: Any) -> Any:
        displaced = {name: sys.modules.get(name) for name in self._modules}
        sys.modules.update(self._modules)
        count = len(sys.modules)
        try:
            with settings.using(self._settings):
                try:
                    return read_ahead(self.function(*arguments))
                finally:
                    if len(sys.modules) > count:
                        self._adopt(list(sys.modules)[count:])
        finally:
            for name, module in displaced.items():
                if module is None:
                    sys.modules.pop(name, None)
                else:
                    sys.modules[name] = module

    def _adopt(self, imported: list[str]) -> None:
        """Keep the user's files to this rule, as they may be edited before the next is assigned."""
        for name in imported:
            if is_users_module(sys.modules[name]):
                self._modules[name] = sys.modules.pop(name)
                self._settings = settings.current()  # Its first lines may set a precision.


class Parcel:
    """`caveat` says what promise can't be kept for it, as a phrase that follows the rule's name."""

    def __init__(self, code: Code, meaning: Any = None) -> None:
        """`meaning` is the formula that the function plainly is, if any."""
        from quetwidgets.rules.guard.freeze import frozen

        self._original: Callable[..., Any] | None = code.function
        self.reads_board, self.sendable, self.caveat = code.reads_board, True, ""
        self.token, self.settings = next(tokens), settings.current()
        self.snapshot, self._originals, self.readings = frozen(code.function)
        if self.snapshot.watch and self.snapshot.watch.numpy:
            self.settings = settings.raising_on_overflow(self.settings)
        if meaning and meaning.trusted is not None:
            self.snapshot = self.snapshot._replace(watch=Watch(meaning))
        if self.snapshot.live:
            kind = type(self.snapshot.live[0]).__name__
            self.keep_here(f"uses something that can't be copied ({kind})")
            self.caveat += ". It sees later changes to that thing, but not for a number it has met"

    @cached_property
    def code(self) -> Code:
        """The rule, to be run in this process."""
        watch = self.snapshot.watch
        try:
            plain = self.snapshot.thaw()
            watched = self.snapshot.thaw(watch.load) if watch and watch.codes else plain
        except Exception as error:
            if self._original is None:
                return Code(_refusing(str(error)), self.reads_board)
            plain = watched = self._original, {}
            self.caveat = f"can't be copied ({error}), {_UNGUARDED} and sees later changes"
        first, second = (Thawed(*part, self.settings) for part in (plain, watched))
        return exact_code(second, self.reads_board, watch)._replace(function=first)

    def reopened(self) -> Callable[..., Any]:
        """The function with its variables as they were, but with the widgets themselves."""
        function: Callable[..., Any] = self.snapshot.thaw(originals=self._originals)[0]
        return function

    def keep_here(self, cause: str) -> None:
        self.sendable, self.caveat = False, f"{cause}, {_UNGUARDED}"

    def __call__(self, *arguments: Any) -> Any:
        return self.code(arguments[0], arguments[-1])

    def __getstate__(self) -> dict[str, Any]:
        if self.snapshot.live:
            kind = type(self.snapshot.live[0]).__name__
            raise pickle.PicklingError(f"A rule uses something that can't be copied ({kind}).")
        state = {name: value for name, value in vars(self).items() if name != "code"}
        return state | {"_original": None, "_originals": (), "readings": ()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, token=next(tokens))
        self.sendable &= self.snapshot.python == PYTHON


def exact_code(function: Callable[..., Any], reads_board: bool, watch: Watch | None) -> Code:
    if watch is None:
        return Code(function, reads_board)
    trusted = watch.meaning.trusted if watch.meaning else -1
    return Code(function, reads_board, partial(watch.call, function), trusted)


def _refusing(reason: str) -> Callable[..., Any]:
    def refuse(*arguments: Any) -> Any:
        raise Uncomputable(f"{reason}: assign the rule again")

    return refuse
