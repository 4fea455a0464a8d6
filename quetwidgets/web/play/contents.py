"""Which modules a page's Python has."""

import sys

LIBRARIES = {
    "mpmath": ("mpmath",),
    "ziamath": ("ziamath", "ziafont", "latex2mathml"),
    "sympy": ("sympy",),
}
"""Each group is unpacked when one of it is first imported. sympy comes only if a rule needs it."""

_SPARE = """
    _pydatetime _pyio _pyrepl antigravity bdb cProfile cmd code compileall configparser ctypes
    doctest filecmp fileinput ftplib imaplib mailbox mimetypes modulefinder
    multiprocessing netrc optparse pdb pickletools plistlib poplib profile pstats pty py_compile
    pyclbr pydoc rlcompleter sched shelve smtplib socketserver sqlite3 symtable tabnanny tarfile
    tomllib trace tracemalloc unittest wave webbrowser wsgiref xmlrpc zipapp zoneinfo
    curses dbm ensurepip idlelib pydoc_data test tkinter turtle turtledemo venv
"""
SPARE = frozenset(_SPARE.split())
"""No game needs these of the standard library. They come only with sympy, which imports some."""

_OUTSIDE = """
    _io _socket glob io nt ntpath os pathlib posix posixpath genericpath shutil socket ssl
    getpass http subprocess tempfile threading urllib
"""
OUTSIDE = frozenset(_OUTSIDE.split())
"""These reach the author's files or network, which a reader does not have."""

KEPT_HOME = ("cells", "classroom", "cli", "jupyter", "notebooks", "plots", "static")
"""Of this package. The classroom holds the answers to exercises."""
_MARKING = """
    __init__ names tasks/__init__ tasks/invent_host tasks/invent_scheme tasks/own_rules
    tasks/rules_file
"""
MARKING = tuple(f"classroom/{name}.py" for name in _MARKING.split())
"""These go along all the same, so that a page marks an invented rule as the teacher will."""
FOR_CELLS = ("cells/", "classroom/exercises/", "jupyter/__init__.py", "jupyter/traits.py")
"""And these go to a published notebook, whose cells may use them."""


def has_module(name: str) -> bool:
    top, _, rest = name.partition(".")
    if top == "quetwidgets":
        return rest.partition(".")[0] not in KEPT_HOME
    return top in {"mpmath", "sympy"} or top in sys.stdlib_module_names - SPARE - OUTSIDE
