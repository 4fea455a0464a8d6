"""The class, to be looked up by whatever a pupil may write for a name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache

from quetwidgets.classroom.names import (
    LONGEST,
    bare_words,
    loose_key,
    name_key,
    numbered,
    spoken_key,
    tidy,
    unnumbered,
)
from quetwidgets.classroom.roster.cells import is_email
from quetwidgets.classroom.roster.pupil import Pupil, key_of
from quetwidgets.errors import InputError, NotFound
from quetwidgets.words import listing, quote

_NEARLY = 0.82
_words = lru_cache(4096)(bare_words)


class Likeness(IntEnum):
    """How much a signature that is not exact has of a name, such as Thomas Pellucid."""

    NONE = 0
    INITIAL = 1  # Tom
    PART = 2  # Thomas, T. P., or Tom P
    NEARLY = 3  # Tomas Pellucid, or Thom P


def likeness(signature: str, name: str) -> Likeness:
    """How much a signature has of a name.

    >>> [likeness(s, "Thomas Pellucid").name for s in ("Zed", "Tom", "TP", "Tom Pellucid")]
    ['NONE', 'INITIAL', 'PART', 'NEARLY']
    """
    signed, words = _signed_words(signature), _words(name)
    if not {word[0] for word in signed} & {word[0] for word in words}:
        return Likeness.NONE
    shared = set(signed) & set(words)
    initials, due = [word[0] for word in signed], [word[0] for word in words]
    stems = all(any(word.startswith(start[:3]) for word in words) for start in signed)
    is_clipped = all(any(word.startswith(start) for word in words) for start in signed)
    has_word = shared or (is_clipped and max(map(len, signed)) > 2)
    fits = len(signed) > 1 and Counter(initials) <= Counter(due)
    if (fits and has_word) or len(shared) > 1 or shared == set(words):
        return Likeness.NEARLY
    if any(_is_near("".join(order(signed)), "".join(order(words))) for order in (sorted, list)):
        return Likeness.NEARLY
    is_monogram = signed == ["".join(due)] or (initials == due and min(map(len, signed)) == 1)
    return Likeness.PART if stems or is_monogram else Likeness.INITIAL


@lru_cache(4096)
def _signed_words(signature: str) -> list[str]:
    words = bare_words(signature[:LONGEST].partition("@")[0])
    return [bare for word in words if (bare := word.strip("0123456789"))] or words


def _clues(words: list[str]) -> set[str]:
    """The ends of words, and the initials. A signature has one of a name's, if it resembles it."""
    ends = {end for word in words if len(word) > 1 for end in (word[:3], f"-{word[-3:]}")}
    return {*(ends or words), "".join(word[0] for word in words)}


def _is_near(one: str, other: str) -> bool:
    if sum(letter in other for letter in one) < _NEARLY * (len(one) + len(other)) / 2:
        return False  # The measure below is slow, and can't be higher than this.
    return SequenceMatcher(None, one, other).ratio() >= _NEARLY


class Register:
    def __init__(self, pupils: Iterable[Pupil]) -> None:
        self._pupils = {pupil.name: pupil for pupil in pupils}
        self._labels = dict(zip(self._pupils, numbered(self._pupils), strict=True))
        self._index: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._resembling: dict[str, dict[str, Likeness]] = {}
        for name, pupil in self._pupils.items():
            words = _words(name)
            entries = {
                "key": pupil.keys,
                "spelling": {spoken_key(name), _numbered(self._labels[name])},
                "words": {loose_key(name)} - {""},
                "clue": _clues(words) | {word[:count] for word in words for count in (1, 2)},
            }
            for entry in ((kind, key) for kind, keys in entries.items() for key in keys):
                self._index[entry].append(name)

    def keyed(self, text: str) -> list[str]:
        """The pupils whose ID or email this is."""
        return self._index["key", key_of(text)]

    def exactly(self, signature: str) -> list[str]:
        """The pupils whose name, ID or email this is, apart from case, accents and word order."""
        if len(signature) > 2 * LONGEST:
            return []
        # Schools' addresses are often made of names, as in ann.lee@ the school.
        name = signature.partition("@")[0] if is_email(signature) else signature
        spelt = self._index["spelling", _numbered(signature)]
        return self.keyed(signature) or spelt or self._index["words", loose_key(name)]

    def one(self, who: object) -> str:
        """The pupil whom the teacher means by a name, an ID or an email."""
        text = _text(who)
        spelt = [name for name in self._pupils if name_key(name) == name_key(text)]
        found = spelt or self.exactly(text)
        if len(found) == 1:
            return found[0]
        if found:
            raise self._which(who, found)
        near = listing(self.resembling(text), "or", most=3)
        cure = f"Did you mean {near}?" if near else "Give a name from the class list."
        raise NotFound(f"No pupil is called {quote(who)}. {cure}")

    def each(self, named: Iterable[object]) -> list[str]:
        """The pupil for each of these. A name that pupils share serves only if all are named."""
        found = [(who, self.one(who)) for who in named]
        names = [name for _, name in found]
        for who, name in found:
            if name_key(_text(who)) == name_key(name) != name_key(self._labels[name]):
                sharing = self._index["spelling", spoken_key(name)]
                if not set(sharing) <= set(names):
                    raise self._which(who, sharing)
        return names

    def _which(self, who: object, names: list[str]) -> InputError:
        keys = ((*self._pupils[name].ids, *self._pupils[name].emails)[:1] for name in names)
        choices = (
            " or ".join([f"“{self._labels[name]}”", *key])
            for name, key in zip(names, keys, strict=True)
        )
        return InputError(f"Which pupil is {quote(who)}? Give one of these: {'; '.join(choices)}.")

    def resembling(self, signature: str) -> dict[str, Likeness]:
        """The pupils who are most like this signature, if it has more of them than an initial."""
        if signature not in self._resembling:
            clues = _clues(_signed_words(signature))
            hits = Counter(name for clue in clues for name in self._index["clue", clue])
            # Those with few of the clues are many, and matter only if no other is nearly right.
            for least in (min(3, len(clues) - 1), 1):
                found = {n: likeness(signature, n) for n in sorted(hits) if hits[n] >= least}
                if Likeness.NEARLY in found.values():
                    break
            best = max([Likeness.PART, *found.values()])
            self._resembling[signature] = {name: best for name in found if found[name] == best}
        return self._resembling[signature]


def _text(who: object) -> str:
    return tidy(who) if isinstance(who, str) else quote(who)


def _numbered(name: str) -> str:
    """A name's spoken key with its number, so that "Sam Lee (2)" means that namesake alone."""
    return spoken_key(name) + name_key(name[len(unnumbered(name)) :])
