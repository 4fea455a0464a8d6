"""What a cell looks like: a name, an address, an ID or a title."""

import re

from quetwidgets.classroom.names import unnumbered

EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*")
DAYS = r"[45]\d{4}[.,]\d+"
TITLE = re.compile(
    r":$|\b(class|classe|klasse|form|grade|group|homework|list|maths?|mathematics|period|pupils"
    r"|register|roster|school|students|term|week|year)\b",
    re.IGNORECASE,
)


def is_name(cell: str) -> bool:
    """Whether this could be a name, rather than a number, a date, a class or an address."""
    return any(map(str.isalpha, cell)) and not re.search(r"[\d@:]", unnumbered(cell))


def is_email(cell: str) -> bool:
    return bool(EMAIL.fullmatch(cell))


def is_id(cell: str) -> bool:
    """Whether this is an ID by its looks alone: a mark is shorter, and a date has more parts.

    >>> [is_id(cell) for cell in ("20417", "S-204", "ab12cd", "100", "7B", "2026-09-01")]
    [True, True, True, False, False, False]
    """
    return len(cell) > 3 and bool(re.fullmatch(r"(?:[A-Za-z]+[-_]?)?\d[A-Za-z\d]*", cell))


def is_stamp(cell: str) -> bool:
    """Whether this looks like a date and a time, or a spreadsheet's count of days for them."""
    return len(cell) < 60 and bool(re.match(rf".*\d\D+\d.*[ T]\d\d?[:.]\d\d|{DAYS}$", cell))


def unlisted(cell: str) -> str:
    """A cell without the number or bullet of a list.

    >>> unlisted("12. Ada"), unlisted("• Ada")
    ('Ada', 'Ada')
    """
    return re.sub(r"^(\d{1,4}[.)] ?(?=[^\W\d])|[-–*•·] )", "", cell)
