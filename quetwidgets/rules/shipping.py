"""Packing functions from a notebook so that another process can run them."""

import functools
import io
import marshal
import random
import sys
import threading
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from quetwidgets.errors import is_users_file

_CACHED = type(functools.cache(abs))
# cloudpickle keeps its list of modules to send whole in a global.
_lock = threading.RLock()


def _users_module(name: object) -> ModuleType | None:
    module = sys.modules.get(name) if isinstance(name, str) else None
    file = getattr(module, "__file__", None)
    return module if name == "__main__" or (file and is_users_file(file)) else None


def _cache_again(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends the user's functions as they are now, where pickle would send only their names."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):
            # cloudpickle drops the file name, which an error needs to find the user's line.
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, _CACHED) and _users_module(thing.__module__):
            return _cache_again, (thing.__wrapped__, thing.cache_parameters())
        if thing is vars(random)["_inst"]:  # `from random import choice` must heed `random.seed`.
            return getattr, (random, "_inst")
        if isinstance(thing, FunctionType | ModuleType):
            module = _users_module(getattr(thing, "__module__", thing.__name__))
            whole = cloudpickle.list_registry_pickle_by_value()
            # A package may be large, or hold C code; a lone helpers.py is neither.
            if module and not hasattr(module, "__path__") and module.__name__ not in whole:
                cloudpickle.register_pickle_by_value(module)
                self.registered.append(module)
        return super().reducer_override(thing)


def pack(thing: object) -> bytes:
    """Bytes for `pickle.loads`. Raises whatever pickling raises, if it can't be done."""
    with _lock:
        file = io.BytesIO()
        packer = _Packer(file)
        try:
            packer.dump(thing)
            return file.getvalue()
        except Exception:
            pass  # Perhaps it works with the user's modules sent by name.
        finally:
            for module in packer.registered:
                cloudpickle.unregister_pickle_by_value(module)
        return bytes(cloudpickle.dumps(thing))
