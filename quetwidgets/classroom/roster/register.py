"""The class, to be looked up by whatever a pupil may write for a name."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from enum import IntEnum

from quetwidgets.classroom.names import (
    LONGEST,
    bare_words,
    loose_key,
    name_key,
    spoken_key,
    tidy,
    unnumbered,
)
from quetwidgets.classroom.roster.cells import is_email
from quetwidgets.classroom.roster.pupil import Pupil, key_of
from quetwidgets.errors import InputError, NotFound
from quetwidgets.words import listing, quote

_NEARLY = 0.82


class Likeness(IntEnum):
    """How much a signature that is not exact has of a name, such as Thomas Pellucid."""

    NONE = 0
    INITIAL = 1  # Tom
    PART = 2  # Thomas, or T. P.
    NEARLY = 3  # Tomas Pellucid, or Thomas P


def likeness(signature: str, name: str) -> Likeness:
    """How much a signature has of a name.

    >>> [likeness(s, "Thomas Pellucid").name for s in ("Zed", "Tom", "TP", "Tom Pellucid")]
    ['NONE', 'INITIAL', 'PART', 'NEARLY']
    """
    return _likeness(_signed_words(signature), bare_words(name))


def _signed_words(signature: str) -> list[str]:
    words = bare_words(signature[:LONGEST].partition("@")[0])
    return [bare for word in words if (bare := word.strip("0123456789"))] or words


def _likeness(signed: list[str], words: list[str]) -> Likeness:
    if not {word[0] for word in signed} & {word[0] for word in words}:
        return Likeness.NONE
    shared = set(signed) & set(words)
    starts = all(any(word.startswith(start) for word in words) for start in signed)
    initials = all(any(word[0] == start[0] for word in words) for start in signed)
    if (len(signed) > 1 and initials and shared) or len(shared) > 1 or shared == set(words):
        return Likeness.NEARLY
    if _is_near("".join(sorted(signed)), "".join(sorted(words))) or _is_near(
        "".join(signed), "".join(words)
    ):
        return Likeness.NEARLY
    is_monogram = signed == ["".join(word[0] for word in words)]
    is_stem = len(signed) == 1 and any(word[:3] == signed[0][:3] for word in words)
    return Likeness.PART if starts or is_monogram or is_stem else Likeness.INITIAL


def _is_near(one: str, other: str) -> bool:
    if sum(letter in other for letter in one) < _NEARLY * (len(one) + len(other)) / 2:
        return False  # The measure below is slow, and can't be higher than this.
    return SequenceMatcher(None, one, other).ratio() >= _NEARLY


class Register:
    def __init__(self, pupils: Iterable[Pupil]) -> None:
        self._words: dict[str, list[str]] = {}
        self._by_key: dict[str, list[str]] = defaultdict(list)
        self._by_spelling: dict[str, list[str]] = defaultdict(list)
        self._by_words: dict[str, list[str]] = defaultdict(list)
        self._resembling: dict[str, dict[str, Likeness]] = {}
        for pupil in pupils:
            name = pupil.name
            self._words[name] = bare_words(name)
            for key in pupil.keys:
                self._by_key[key].append(name)
            for key in {spoken_key(name), _numbered(name)}:
                self._by_spelling[key].append(name)
            self._by_words[loose_key(name)].append(name)
        self._by_words.pop("", None)

    def keyed(self, text: str) -> list[str]:
        """The pupils whose ID or email this is."""
        return self._by_key.get(key_of(text), [])

    def exactly(self, signature: str) -> list[str]:
        """The pupils whose name, ID or email this is, apart from case, accents and word order."""
        if len(signature) > 2 * LONGEST:
            return []
        # Schools' addresses are often made of names, as in ann.lee@ the school.
        name = signature.partition("@")[0] if is_email(signature) else signature
        return (
            self.keyed(signature)
            or self._by_spelling.get(_numbered(signature))
            or self._by_words.get(loose_key(name), [])
        )

    def one(self, who: object) -> str:
        """The pupil whom the teacher means by a name, an ID or an email."""
        text = tidy(who) if isinstance(who, str) else quote(who)
        spelt = [name for name in self._words if name_key(name) == name_key(text)]
        found = spelt or self.exactly(text)
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{quote(who)} may be {listing(found, 'or')}. Give one of these.")
        near = listing(self.resembling(text), "or", most=3)
        cure = f"Did you mean {near}?" if near else "Give a name from the class list."
        raise NotFound(f"No pupil is called {quote(who)}. {cure}")

    def resembling(self, signature: str) -> dict[str, Likeness]:
        """The pupils who are most like this signature, if it has more of them than an initial."""
        if signature not in self._resembling:
            signed = _signed_words(signature)
            found = {name: _likeness(signed, words) for name, words in self._words.items()}
            best = max([Likeness.PART, *found.values()])
            self._resembling[signature] = {name: best for name in found if found[name] == best}
        return self._resembling[signature]


def _numbered(name: str) -> str:
    """A name's spoken key with its number, so that "Sam Lee (2)" means that namesake alone."""
    return spoken_key(name) + name_key(name[len(unnumbered(name)) :])
