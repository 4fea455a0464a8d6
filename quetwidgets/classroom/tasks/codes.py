"""Answer codes of any task: a grid's, or a long one of bytes, as js/tasks/task.ts writes."""

from typing import NamedTuple

from quetwidgets.arranging.answers import (
    ALPHABET,
    code_length,
    decode,
    encode,
    parse_code,
    plain_code,
    sealed,
    unsealed,
)
from quetwidgets.core.grid import Cells

LONG = "Z"
"""It stands where a grid's code has its size."""
_HEAD, _CHECK = 8, 4


class AnswerCode(NamedTuple):
    """What a code holds: a grid's `cells`, or a long one's `data`, perhaps padded with zeros."""

    form: str
    fingerprint: str
    cells: Cells = ()
    data: bytes = b""


def long_code(fingerprint: str, data: bytes) -> str:
    """The answer code that holds these bytes.

    >>> code = long_code("ABCD", b"odd")
    >>> code, read_code(code).data
    ('QZAB-CD02-DXJ6-8000-VVEW', b'odd\\x00\\x00')
    """
    groups = -(-8 * len(data) // 20)
    number = int.from_bytes(data, "big") << 20 * groups - 8 * len(data)
    return sealed(LONG + fingerprint + encode(groups, 2) + encode(number, 4 * groups))


def due_length(text: str, start: int = 0) -> int:
    """How many characters the code that starts here says it has."""
    head = plain_code(text[start : start + 4 * _HEAD])[:_HEAD]
    if head[1:2] != LONG:
        return code_length(max(2, ALPHABET.find(head[1:2])))
    groups = 0 if len(head) < _HEAD or head.strip(ALPHABET) else decode(head[-2:])
    return _HEAD + 4 * groups + _CHECK


def read_code(code: str) -> AnswerCode:
    """Read a code of either form. Raises CodeError if it is mistyped."""
    if not plain_code(code[:_HEAD]).startswith("Q" + LONG):
        n, fingerprint, cells = parse_code(code)
        return AnswerCode(ALPHABET[n], fingerprint, cells)
    body = unsealed(plain_code(code), due_length(code))
    count, spare = divmod(5 * len(body[_HEAD - 1 :]), 8)
    data = (decode(body[_HEAD - 1 :]) >> spare).to_bytes(count, "big")
    return AnswerCode(LONG, body[1:5], data=data)
