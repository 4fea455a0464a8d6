"""A pupil, as the class list gave them."""

from dataclasses import dataclass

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


def key_of(id_or_email: str) -> str:
    """An ID or email as it is compared: without case, or the first zeros that spreadsheets drop."""
    return id_or_email.casefold().lstrip("0") or id_or_email


def check_count(count: int) -> None:
    if count > MOST_PUPILS:
        raise InputError(f"The class is past the limit of {MOST_PUPILS:,} pupils. Split the list.")
