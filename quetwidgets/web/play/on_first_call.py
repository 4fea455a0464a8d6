"""Run in a page, as a module by itself: gives each of the `stubs` its code when it is called."""

import sys
import zipimport

TYPE_CHECKING = False  # Any module that is written in Python has stubs, and would import this one.
if TYPE_CHECKING:
    from types import CodeType, FunctionType

# By identity, since two modules may have equal code.
_functions: "dict[int, tuple[FunctionType, CodeType]]" = {}


def stub(function: "FunctionType") -> "FunctionType":
    _functions[id(function.__code__)] = function, function.__code__
    return function


def compiled(text: str) -> "FunctionType":
    """The function whose stub is calling. `text` defines it, within its class if it has one."""
    function, old = _functions[id(sys._getframe(1).f_code)]
    if function.__code__ is old:
        code = compile(text, old.co_filename, "exec", dont_inherit=True)
        for name in old.co_qualname.split("."):
            parts = (part for part in code.co_consts if isinstance(part, type(old)))
            code = next(part for part in parts if part.co_name == name)
        function.__code__ = code
    return function


def _compile_once(path: str, source: bytes) -> "CodeType":
    """Importing from a zip compiles a module twice: first only to learn the name of its file."""
    if path in _last:
        return _last.pop(path)
    _last.clear()
    return _last.setdefault(path, _compile_source(path, source))


_last: "dict[str, CodeType]" = {}
_compile_source = vars(zipimport).get("_compile_source", compile)
if sys.platform == "emscripten":
    vars(zipimport)["_compile_source"] = _compile_once
