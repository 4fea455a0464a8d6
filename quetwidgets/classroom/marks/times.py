"""When each answer was handed in, by the form's timestamps, and whether that was in time."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from quetwidgets.classroom.marks.codes import has_code
from quetwidgets.classroom.roster.cells import DAYS, is_stamp
from quetwidgets.classroom.tables.table import Row, Table
from quetwidgets.errors import InputError, warn
from quetwidgets.words import quote

_YEAR_LAST = re.compile(r"^\D*(\d\d?)[-/.] ?(\d\d?)[-/.] ?\d\d")


class Time(NamedTuple):
    """A timestamp. It has no `readings` if it can't be read, and two if day and month may swap."""

    text: str = ""
    readings: tuple[datetime, ...] = ()
    is_late: bool | None = False  # None if there is a deadline, and no reading.

    def may_follow(self, other: "Time") -> bool:
        pairs = list(zip(self.readings, other.readings, strict=False))
        return not pairs or any(mine >= theirs for mine, theirs in pairs)


def read_deadline(deadline: object) -> datetime:
    """The last minute that is in time. A day alone lasts to its end."""
    text = str(deadline).strip()
    with suppress(ValueError):
        moment = datetime.fromisoformat(text if len(text) > 10 else f"{text} 23:59")
        if not moment.tzinfo:
            return moment
    raise InputError(
        f"A deadline is like '2026-03-02 17:00', on the form's own clock, not {quote(deadline)}."
    )


def read_times(table: Table, header: Row, deadline: Any, dates: Any) -> dict[int, Time]:
    """The time of each line. `dates` is "dmy" or "mdy", if the teacher has said."""
    if dates not in (None, "dmy", "mdy"):
        raise InputError(f"dates is 'dmy', for the day first, or 'mdy', not {quote(dates)}.")
    stamps = {
        (row.line, c): cell
        for row in table.rows
        for c, cell in enumerate(row.cells)
        if is_stamp(cell) and not has_code(cell)
        if not re.search(r"\b(due|deadline)", header.cell(c), re.IGNORECASE)
    }
    counts = Counter(c for _, c in stamps)
    # A form may say when an answer was begun, and then when it was sent.
    columns = sorted(c for c in counts if counts[c] > max(counts.values()) / 2)[:2]
    stamps = {place: cell for place, cell in stamps.items() if place[1] in columns}
    numbers = [found for cell in stamps.values() if (found := _YEAR_LAST.search(cell))]
    # One date such as 13/03 shows the order of them all.
    orders = [o for o, m in (("dmy", 2), ("mdy", 1)) if all(int(n[m]) <= 12 for n in numbers)]
    if dates and orders and dates not in orders:
        raise InputError(f"The dates of {table.source} can't be {dates}. Leave dates out.")
    orders = [dates] if dates else orders or ["dmy", "mdy"]
    times = {row.line: Time() for row in table.rows}
    for (line, _), cell in stamps.items():
        time = Time(cell, _readings(cell, orders))
        times[line] = max(time, times[line], key=lambda one: one.readings)
    return times if deadline is None else _against(read_deadline(deadline), times)


def _against(deadline: datetime, times: dict[int, Time]) -> dict[int, Time]:
    if len(times) > 1 and not any(time.readings for time in times.values()):
        raise InputError(
            "A deadline needs a column of timestamps, such as 2026-03-02 16:45. To drop this "
            "homework's deadline, give deadline='auto' (--deadline auto)."
        )
    if any(time.text.endswith(("Z", "UTC")) for time in times.values()):
        warn("The timestamps are in UTC, so the deadline was taken to be in UTC too.")
    for line, time in times.items():
        verdicts = {moment.replace(second=0, microsecond=0) > deadline for moment in time.readings}
        if len(verdicts) > 1:
            raise InputError(
                f"Line {line} is late or not, as {quote(time.text)} has its day or its month "
                "first. Say which with dates='dmy' or dates='mdy' (--dates)."
            )
        times[line] = time._replace(is_late=max(verdicts, default=None))
    return times


def _readings(cell: str, orders: list[str]) -> tuple[datetime, ...]:
    from dateutil.parser import parse

    if re.fullmatch(DAYS, cell):
        return (datetime(1899, 12, 30) + timedelta(float(cell.replace(",", "."))),) * len(orders)
    # Told that the day comes first, it would swap them in 2026/03/02 as well.
    firsts = (order == "dmy" and bool(_YEAR_LAST.search(cell)) for order in orders)
    with suppress(ValueError, OverflowError):
        found = tuple(parse(cell, dayfirst=d, ignoretz=True, default=datetime.min) for d in firsts)
        if ":" in cell and found[0].year > 1:  # It takes a guess at 9.30, and at a missing year.
            return found
    return ()
