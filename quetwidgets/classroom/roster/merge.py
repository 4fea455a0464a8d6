"""A newer class list laid against the class: who is in it already, and who is new."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from quetwidgets.classroom.names import bare_words, loose_key, name_key, spoken_key, told_apart
from quetwidgets.classroom.roster.pupil import Pupil, key_of
from quetwidgets.classroom.roster.register import Register
from quetwidgets.errors import warn
from quetwidgets.words import listing, quote


def join(
    known: Sequence[Pupil], listed: Sequence[Pupil], present: int
) -> tuple[list[Pupil], list[Pupil], list[str]]:
    """The known pupils, with any IDs and emails that a list adds; its new pupils; each row's name.

    A pupil stands for one row, so a name that is listed once more is new. The known pupils
    after the first `present` have left.
    """
    pairs = pairs_of(known, listed, present)
    clashes = [i for i, k in pairs.items() if _clash(known[k], listed[i])]
    # When most IDs differ, the list comes from another system. When few do, those are namesakes.
    if len(clashes) < 2 or len(clashes) <= len(pairs) / 2:
        pairs = {i: k for i, k in pairs.items() if i not in clashes}
    rows = {k: listed[i] for i, k in pairs.items()}
    updated = [_merged(pupil, rows[k]) if k in rows else pupil for k, pupil in enumerate(known)]
    new = [pupil for i, pupil in enumerate(listed) if i not in pairs]
    names = told_apart((pupil.name for pupil in new), (pupil.name for pupil in known))
    new = [replace(pupil, name=name) for pupil, name in zip(new, names, strict=True)]
    guesses = [
        f"{quote(row.name)} for {known[k].name}"
        for k, row in rows.items()
        if spoken_key(known[k].name) != spoken_key(row.name) or _clash(known[k], row)
    ]
    if guesses:
        warn(
            f"Took {listing(guesses, most=5)}, though the name, ID or email differs. If these "
            "are two pupils, list both."
        )
    resembling = Register(
        pupil for k, pupil in enumerate(known[:present]) if k not in rows
    ).resembling
    if alike := [f"{p.name} is much like {name}" for p in new for name in resembling(p.name)]:
        warn(
            f"{listing(alike, most=5)}, and was added as a new pupil. If they are one pupil, use "
            "remove (--remove) on the new name."
        )
    fresh = iter(names)
    row_names = [known[pairs[i]].name if i in pairs else next(fresh) for i in range(len(listed))]
    return updated, new, row_names


def pairs_of(known: Sequence[Pupil], listed: Sequence[Pupil], present: int) -> dict[int, int]:
    """The place in the class of each listed pupil who is in it. The best evidence goes first."""
    evidence: list[Callable[[Pupil], Iterable[object]]] = [
        lambda pupil: [(key, loose_key(pupil.name)) for key in sorted(pupil.keys)],
        # An ID alone may be a row's number, so a word of the name must agree too.
        lambda pupil: [
            (key, word) for key in sorted(pupil.keys) for word in bare_words(pupil.name)
        ],
        lambda pupil: [name_key(pupil.name)] if "," not in pupil.name else [],
        lambda pupil: [spoken_key(pupil.name)],
        lambda pupil: filter(None, [loose_key(pupil.name)]),
    ]
    pairs: dict[int, int] = {}
    free = set(range(len(known)))
    # A name alone brings back a pupil who has left only if it can be nobody else's.
    rounds = [(one, len(known)) for one in evidence[:2]]
    rounds += [(one, end) for end in sorted({present, len(known)}) for one in evidence[2:]]
    for signs_of, end in rounds:
        places = defaultdict(list)
        for k in sorted(k for k in free if k < end):
            for sign in signs_of(known[k]):
                places[sign].append(k)
        for i, pupil in enumerate(listed):
            found = (k for sign in signs_of(pupil) for k in places[sign] if k in free)
            if i not in pairs and (place := next(found, None)) is not None:
                pairs[i] = place
                free.remove(place)
    return pairs


def _clash(one: Pupil, other: Pupil) -> bool:
    return not one.keys & other.keys and bool(
        (one.ids and other.ids) or (one.emails and other.emails)
    )


def _merged(old: Pupil, listed: Pupil) -> Pupil:
    def both(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
        return tuple({key_of(key): key for key in first + second}.values())

    if not listed.keys:
        return old
    # The newer list is the truer, but a school's column ID must not pass for Canvas's.
    lists = (listed, old) if old.is_from_canvas and not listed.is_from_canvas else (old, listed)
    columns = tuple(dict(lists[0].columns + lists[1].columns).items())
    return Pupil(old.name, both(old.ids, listed.ids), both(listed.emails, old.emails), columns)
