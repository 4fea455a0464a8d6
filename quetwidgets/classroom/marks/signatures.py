"""What in a row of answers says who sent it."""

import re
from collections.abc import Sequence

from quetwidgets.classroom.roster.cells import EMAIL, is_id, is_name, is_stamp, unlisted
from quetwidgets.classroom.roster.headers import NAMES, Header, Role, full_name
from quetwidgets.classroom.roster.register import Register
from quetwidgets.classroom.tables.table import Row

_LABELS = re.compile(r"\b(name|(my )?(answer )?code)( is\b|\s*:|\s*$)|^anonymous$", re.IGNORECASE)
# A line from a chat starts with its time, and may have words between the name and the code.
_BREAKS = re.compile(r"^(?=[^\]]*\d)[^\]]*\]|:(?: |$)| [-–] ")
_PUNCTUATION = " :;,=-–—<>|*_\"'“”"


def loose_signatures(texts: Sequence[str], register: Register) -> tuple[str, ...]:
    """The signatures in text with no header. The first is the likeliest to be the name."""
    emails = [email for text in texts for email in EMAIL.findall(text)]
    bare = (
        _LABELS.sub(" ", EMAIL.sub(" ", unlisted(text))) for text in texts if not is_stamp(text)
    )
    parts = [
        [p for part in _BREAKS.split(text) if (p := part.strip(_PUNCTUATION))] for text in bare
    ]
    pieces = [piece for some in parts for piece in some if any(map(str.isalnum, piece))]
    words = [piece for piece in pieces if is_name(piece)]
    ids = [piece for piece in pieces if register.keyed(piece) and (is_id(piece) or not words)]
    joined = (" ".join(words), " ".join(words[:2]))
    names = [name for name in joined if register.exactly(name)][:1]
    names = names or [
        p for p in pieces if register.exactly(p) and (p in words or not register.keyed(p))
    ]
    if not names:
        near = (name for name in (*joined, *pieces) if name and register.resembling(name))
        others = [" ".join(words or (piece for piece in pieces if re.search(r"[^\W\d]{2}", piece)))]
        names = [next(near, None) or others[0] or ("" if emails else " ".join(pieces))]
    return tuple(dict.fromkeys(filter(None, (*names, *emails, *ids))))


def id_columns(header: Header, rows: Sequence[Row]) -> list[int]:
    """The columns of pupils' IDs, without a first one in which a form numbers its answers."""
    numbers = [int(row.cell(0)) for row in rows if re.fullmatch(r"[0-9]{1,4}", row.cell(0))]
    counts_up = numbers == sorted(set(numbers)) and numbers[:1] < [100]
    has_names = header.columns(*NAMES) or len(header.columns(Role.ID)) > 1
    return [c for c in header.columns(Role.ID) if c or not (counts_up and has_names)]


def headed_signatures(
    row: Row, header: Header, ids: Sequence[int], register: Register
) -> tuple[str, ...]:
    """The signatures in a form's row, out of which the codes have been taken."""
    names = _names(row, header, plain=True) or _names(row, header, plain=False)
    keys = [row.cell(c) for c in ids if register.keyed(row.cell(c))]
    others = [cell for c, cell in enumerate(row.cells) if c not in header.columns(Role.ID)]
    if names:
        keys += [cell for cell in others if is_id(cell) and register.keyed(cell)]
    else:
        names = list(loose_signatures([c for c in others if not c.isdigit() or is_id(c)], register))
    emails = [email for cell in row.cells for email in EMAIL.findall(cell)]
    unknown = [] if names or emails else [row.cell(c) for c in ids]
    return tuple(dict.fromkeys(filter(None, (*names, *keys, *emails, *unknown))))


def _names(row: Row, header: Header, plain: bool) -> list[str]:
    wholes, firsts, lasts = (
        [cell for c in header.columns(kind, plain=plain) if (cell := row.cell(c).strip(" :"))]
        for kind in NAMES
    )
    first, last = "".join(firsts[:1]), "".join(lasts[:1])
    names = [full_name(first, name, last) for name in wholes or [""]]
    return list(filter(None, names + wholes if first and last else names))
