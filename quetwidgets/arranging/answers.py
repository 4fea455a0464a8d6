"""Answer codes: a filled grid in a few characters that survive being copied by hand.

js/offline/code.ts writes the same codes. docs/file-format.md gives their layout.
"""

import hashlib
import json
import re
from dataclasses import astuple
from typing import Any

from quetwidgets.arranging.position import Position
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.core.grid import LARGEST, SMALLEST, Cells, Grid, Rows, rows_of
from quetwidgets.errors import CodeError, InputError
from quetwidgets.words import quote

# Crockford's base 32 has no I, L, O or U, which are read as 1, 1, 0 and V.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("ILOU", "110V")
_DIGITS = str.maketrans(ALPHABET, "0123456789ABCDEFGHIJKLMNOPQRSTUV")
_PREFIX, _OTHER_SHAPE = "Q", "1"
# The largest prime that fits four characters: no one slip or swap keeps the remainder.
_MODULUS = 1_048_573
_SHORTEST, _LONGEST = 11, 5000


def encode(number: int, length: int) -> str:
    return "".join(ALPHABET[number >> 5 * place & 31] for place in reversed(range(length)))


def decode(text: str) -> int:
    return int("0" + text.translate(_DIGITS), 32)


def _grid_length(top: int) -> int:
    grids: int = (top + 1) ** top
    return ((grids - 1).bit_length() + 4) // 5


def code_length(n: int) -> int:
    return 10 + _grid_length(n * n)


def code_head(shape: Grid) -> str:
    """The character that gives a code's size. Any other shape is told by the fingerprint."""
    return ALPHABET[shape.n] if shape.is_plain else _OTHER_SHAPE


def plain_code(code: str) -> str:
    """A code without its dashes and spaces, in capitals, and with no lookalikes."""
    return re.sub(r"[\W_]", "", code).upper().translate(_LOOKALIKES)


def fingerprint(position: Position) -> str:
    """Four characters that stand for a puzzle: its givens and what its rules accept."""
    numbers = range(1, position.shape.top + 1)
    tables: dict[object, object] = {}
    for rule in filter(None, position.rules):
        if rule.memory not in tables:
            accepts = None if rule.reads_board else [k for k in numbers if rule.test(k).value]
            tables[rule.memory] = accepts
    rules = [tables[rule.memory] for rule in filter(None, position.rules)]
    shape = [] if position.shape.is_plain else [astuple(position.shape)]
    return digest([position.givens, rules, *shape])


def digest(data: object) -> str:
    """Four characters that stand for anything that JSON can hold."""
    hashed = hashlib.sha256(json.dumps(data).encode()).digest()
    return encode(int.from_bytes(hashed[:3], "big") >> 4, 4)


def sealed(body: str) -> str:
    """The whole code: its first letter, this body and its check, in groups of four."""
    return "-".join(re.findall(".{1,4}", _PREFIX + body + encode(decode(body) % _MODULUS, 4)))


def unsealed(text: str, length: int) -> str:
    """The body of a plain code that should have so many characters."""
    if len(text) != length:
        raise CodeError(f"The code is mistyped: it has {len(text)} characters, not {length}.")
    if text.strip(ALPHABET) or decode(text[1:-4]) % _MODULUS != decode(text[-4:]):
        raise CodeError("The code is mistyped: at least one character is wrong. Copy it again.")
    return text[1:-4]


def _check_puzzle(puzzle: object) -> Position:
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"Answer codes belong to a Puzzle, not to {quote(puzzle)}.")
    return puzzle.position


def answer_code(puzzle: Puzzle) -> str:
    """Give the answer code of a puzzle's present grid, as its offline page would show it.

    It also takes any game from the `puzzles` of a `Homework`.

    >>> import quetwidgets as qw
    >>> qw.answer_code(qw.Puzzle(2, "k < 4", {"A1": 1}))
    'Q2G2-3M3X-3VM3'
    """
    if coder := getattr(puzzle, "answer_coder", None):
        return str(coder(puzzle))
    position, number = _check_puzzle(puzzle), 0
    for k in position.cells:
        number = number * (position.shape.top + 1) + (k or 0)
    grid = encode(number, _grid_length(position.shape.top))
    return sealed(code_head(position.shape) + fingerprint(position) + grid)


def _body(code: Any) -> str:
    """Check a grid's code and return its body. Case, spaces, dashes and lookalikes don't matter."""
    if not isinstance(code, str) or len(code) > _LONGEST:
        raise CodeError(f"{quote(code)} is not an answer code, which looks like Q4AB-CDEF-….")
    text = plain_code(code)
    n, is_other = ALPHABET.find(text[1:2] or "?"), text[1:2] == _OTHER_SHAPE
    if text[:1] != _PREFIX or not (is_other or SMALLEST <= n <= LARGEST) or text.strip(ALPHABET):
        raise CodeError(f"The code {quote(code)} is mistyped: a code looks like Q4AB-CDEF-….")
    return unsealed(text, max(len(text), _SHORTEST) if is_other else code_length(n))


def _cells(body: str, top: int) -> Cells:
    number, cells = decode(body[5:]), []
    for _ in range(top):
        number, k = divmod(number, top + 1)
        cells.append(k or None)
    return tuple(reversed(cells))


def parse_code(code: Any) -> tuple[int, str, Cells]:
    """The size, fingerprint and cells of a square grid's code."""
    body = _body(code)
    n = ALPHABET.index(body[0])
    return n, body[1:5], _cells(body, n * n)


def read_answer(puzzle: Puzzle, code: str) -> Rows:
    """Give the rows that an answer code stands for, ready for `puzzle.check(rows)`.

    Case, spaces and dashes don't matter. A code that is mistyped, or is for another puzzle, raises
    CodeError.

    >>> import quetwidgets as qw
    >>> p = qw.Puzzle(2, "k < 4", {"A1": 1})
    >>> qw.read_answer(p, qw.answer_code(p).lower())
    [[1, None], [None, None]]
    """
    position, body = _check_puzzle(puzzle), _body(code)
    head, top = code_head(position.shape) + fingerprint(position), position.shape.top
    if not body.startswith(head) or len(body) != len(head) + _grid_length(top):
        raise CodeError("The code is for another puzzle.")
    return rows_of(_cells(body, top), position.shape)
