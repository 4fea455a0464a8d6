"""A pupil, as the class list gave them."""

import re
from dataclasses import dataclass

from quetwidgets.classroom.roster.headers import ANOTHERS
from quetwidgets.errors import InputError

MOST_PUPILS = 2000


@dataclass(frozen=True)
class Pupil:
    """A name and keys. `columns` has the headings and cells that a gradebook knows them by."""

    name: str
    ids: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()

    @property
    def keys(self) -> set[str]:
        return set(map(key_of, self.ids + self.emails))

    @property
    def is_from_canvas(self) -> bool:
        """Whether the column ID is Canvas's own number. A school's list may have one too."""
        return bool(self.under("id")) and bool(self.under("sis (user|login) id"))

    def under(self, pattern: str) -> list[str]:
        """The cells whose whole heading matches a pattern, in any letter case."""
        return [cell for title, cell in self.columns if re.fullmatch(pattern, title, re.IGNORECASE)]

    def own(self, keys: tuple[str, ...]) -> str:
        """The first of these keys that is not a parent's, as one in an older folder may be."""
        others = {cell for title, cell in self.columns if ANOTHERS.search(title)}
        return next((key for key in keys if key and key not in others), "")


def key_of(id_or_email: str) -> str:
    """An ID or email as it is compared: without case, or the first zeros that spreadsheets drop."""
    return id_or_email.casefold().lstrip("0") or id_or_email


def check_count(count: int) -> None:
    if count > MOST_PUPILS:
        raise InputError(f"The class is past the limit of {MOST_PUPILS:,} pupils. Split the list.")
