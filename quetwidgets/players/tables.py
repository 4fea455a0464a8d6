"""Rows of results, printed as text or as HTML, and ready for pandas."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any, Self

from quetwidgets.words import listing, quote


def as_text(rows: Sequence[Sequence[str]], notes: Iterable[str], words: int = 1) -> str:
    """The first row heads the columns, and the first `words` of those are set to the left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    signs = "<" * words + ">" * len(widths)
    lines = ("  ".join(map("{:{}{}}".format, row, signs, widths)) for row in rows)
    return "\n".join([*lines, *notes])


def as_html(rows: Sequence[Sequence[str]], notes: Iterable[str]) -> str:
    lines = "".join(
        f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in row)}</tr>"
        for tag, row in zip(["th", *["td"] * len(rows)], rows, strict=False)
    )
    return (lines and f"<table>{lines}</table>") + "".join(f"<p>{escape(n)}</p>" for n in notes)


class Table(tuple[Any, ...]):
    """Named tuples, of which each says how it is `_shown`. Its first item finds a row too."""

    notes: Sequence[str]
    _words: int

    def __new__(cls, rows: Iterable[Any] = (), notes: Sequence[str] = (), words: int = 1) -> Self:
        table = super().__new__(cls, rows)
        table.notes, table._words = notes, words
        return table

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        for row in self:
            if row[0].lower() == key.lower():
                return row
        names = listing((repr(row[0]) for row in self), "or")
        raise KeyError(f"This table has a row for {names or 'nothing'}, not for {quote(key)}.")

    def _cells(self) -> list[list[str]]:
        shown = [row._shown() for row in self]
        return [*map(list, shown[:1]), *(list(row.values()) for row in shown)]

    def __repr__(self) -> str:
        return as_text(self._cells(), self.notes, self._words)

    def _repr_html_(self) -> str:
        return as_html(self._cells(), self.notes)
