"""Codes on lines of their own, each given the name above it or below it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby


@dataclass(frozen=True)
class Entry:
    """What a line holds, or a part of one that has several pupils' answers.

    pupils     whom its signatures name or resemble
    is_closed  it has both a name and a code, or is a form's row, and needs no other line
    is_apart   an empty line precedes it
    rivals     the pupils on its other side, if its name might as well have been there
    """

    line: int
    signatures: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    pupils: tuple[str, ...] = ()
    is_closed: bool = False
    is_apart: bool = False
    rivals: tuple[str, ...] = ()


def paired(entries: Sequence[Entry], owners: Callable[[str], Sequence[str]]) -> Iterator[Entry]:
    """The entries that hold codes, in order."""
    for block in _blocks(entries):
        yield from block if block[0].is_closed else _signed(block, owners)


def _blocks(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Group lines by paragraph, unless empty lines part names from their codes."""
    for is_closed, run in groupby(entries, lambda entry: entry.is_closed):
        paragraphs: list[list[Entry]] = []
        for entry in run:
            if is_closed or entry.is_apart or not paragraphs:
                paragraphs.append([])
            paragraphs[-1].append(entry)
        kinds = {(any(e.codes for e in p), any(e.pupils for e in p)) for p in paragraphs}
        is_parted = (
            not is_closed and (True, False) in kinds and kinds & {(False, True), (False, False)}
        )
        yield from [[*chain(*paragraphs)]] if is_parted else paragraphs


def _nearest(lines: Sequence[Entry]) -> Entry:
    """The first line that names a pupil, past any greetings and thanks; else the first line."""
    return next((entry for entry in lines if entry.pupils), lines[0] if lines else Entry(0))


def _signed(block: list[Entry], owners: Callable[[str], Sequence[str]]) -> Iterator[Entry]:
    runs = [list(run) for _, run in groupby(block, lambda entry: bool(entry.codes))]
    padded: list[list[Entry]] = [[], *runs, []]
    sides = [
        (entry, _nearest(padded[i][::-1]), _nearest(padded[i + 2]))
        for i, run in enumerate(runs)
        for entry in run
        if entry.codes
    ]
    if not sides:
        return

    def owns(name: Entry, entry: Entry) -> bool:
        return any(owner in name.pupils for code in entry.codes for owner in owners(code))

    # The layout decides where it can, since a copied code points to the wrong name.
    starts, ends = bool(sides[0][1].pupils), bool(sides[-1][2].pupils)
    lead = sum(owns(above, entry) - owns(below, entry) for entry, above, below in sides)
    is_above = starts if starts != ends else lead >= 0
    choices = [(e, above, below) if is_above else (e, below, above) for e, above, below in sides]
    used = {name for _, name, _ in choices}
    answered = {name for entry, name, _ in choices if owns(name, entry)}
    for entry, name, other in choices:
        is_spare = other not in used
        if owns(name, entry):
            # Unless other names show the layout, a spare name on its other side may be a copier's.
            is_sure = starts != ends or not is_spare or len(answered) > 1
        elif is_spare and (owns(other, entry) or not name.signatures):
            is_sure, name, other = False, other, name
        else:
            is_sure = starts != ends
        if entry.signatures and not owns(name, entry) and (not name.pupils or name in answered):
            name = entry
        yield replace(entry, signatures=name.signatures, rivals=() if is_sure else other.pupils)
