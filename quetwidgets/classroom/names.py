"""Pupils' names: as shown, as compared, and as the names of files."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NoReturn, TypeVar

from quetwidgets.errors import InputError, NotFound
from quetwidgets.words import listing, quote

T = TypeVar("T")

LONGEST = 200
_STEM_BYTES = 80
_MARKS = str.maketrans("’‘`ʼ‐‑–—,", "''''---- ")
# Unicode does not part these letters from their strokes, as it does others from their accents.
_STROKED = str.maketrans("łøđħ", "lodh")
# These two change how Persian and Indic letters join, so a name keeps them.
_JOINERS = "\u200c\u200d"
_DEVICES = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def tidy(text: str) -> str:
    """Text without stray spaces or invisible characters.

    >>> tidy(" Ada\\u00a0 \\u200bLovelace\\n")
    'Ada Lovelace'
    """
    text = " ".join(text.split())
    if not text.isprintable():
        hidden = {"Cc", "Cf", "Cs"}
        kept = (c for c in text if c in _JOINERS or unicodedata.category(c) not in hidden)
        # These two are no characters, and XML refuses them.
        text = " ".join(re.sub("[\ufffe\uffff]", "", "".join(kept)).split())
    return unicodedata.normalize("NFC", text).strip(_JOINERS + " ")


def checked_title(title: object) -> str:
    if not isinstance(title, str) or not 0 < len(tidy(title)) <= LONGEST:
        raise InputError(f"A title is text of up to {LONGEST} characters, not {quote(title)}.")
    return tidy(title)


def name_key(name: str) -> str:
    """What two spellings of one name have in common. A pupil's puzzle depends on it.

    >>> name_key("SEÁN  O’BRIEN") == name_key("Seán O'Brien") != name_key("Sean O'Brien")
    True
    """
    # Going by way of capitals, and dropping the dot, makes one letter of Turkish's four i's.
    folded = unicodedata.normalize("NFKC", name).upper().casefold().replace("i\u0307", "i")
    return " ".join(unicodedata.normalize("NFKC", folded).translate(_MARKS).split())


def loose_key(name: str) -> str:
    """The same for a name as a pupil may type it: in any order, without accents or its number.

    >>> loose_key("O'Brien, Seán (2)")
    'obrien sean'
    """
    return " ".join(sorted(bare_words(name)))


def bare_words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", unnumbered(name_key(name)).replace("'", ""))
    bare = "".join(c for c in letters.translate(_STROKED) if not unicodedata.combining(c))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()


def spoken_key(name: str) -> str:
    """Like `name_key`, but without a namesake's number, and with the surname last.

    >>> spoken_key("Lee, Kim") == spoken_key("Kim Lee (2)") != spoken_key("Lee Kim")
    True
    """
    last, _, first = unnumbered(name).partition(",")
    return name_key(f"{first} {last}")


def told_apart(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Number the names that come again, or are taken.

    >>> told_apart(["Sam", "Kim", "sam"], taken=["Kim"])
    ['Sam', 'Kim (2)', 'sam (2)']
    """
    names, found, used = list(names), [], set(map(name_key, taken))
    listed, counts = used | set(map(name_key, names)), dict[str, int]()
    for name in names:
        if name_key(name) in used:
            base = name_key(unnumbered(name))
            count = counts.get(base, 1) + 1
            while f"{base} ({count})" in listed:
                count += 1
            name, counts[base] = f"{unnumbered(name)} ({count})", count
        used.add(name_key(name))
        found.append(name)
    return found


def numbered(names: Iterable[str]) -> list[str]:
    """These names, with a number also for the first of those that `told_apart` has numbered.

    >>> numbered(["Sam", "Kim", "sam (2)"])
    ['Sam (1)', 'Kim', 'sam (2)']
    """
    names = list(names)
    keys = set(map(name_key, names))
    shared = {unnumbered(key) for key in keys if unnumbered(key) != key}
    firsts = {key for key in shared if f"{key} (1)" not in keys}
    return [f"{name} (1)" if name_key(name) in firsts else name for name in names]


def unnumbered(name: str) -> str:
    """A name without the number that `told_apart` may have added."""
    return re.sub(r" \(\d+\)$", "", name)


def list_names(names: Iterable[str], last: str = "and", most: int = 8) -> str:
    """
    >>> list_names(["Lee, Sam", "Ada"])
    '“Lee, Sam” and Ada'
    """
    return listing((f"“{name}”" if "," in name else name for name in names), last, most)


def is_plain(stem: str) -> bool:
    """Whether every system takes this, with an ending, as the name of an ordinary file."""
    return (
        stem[:1].isalnum()
        and all(_is_safe(letter) or letter == "~" for letter in stem)
        and not _DEVICES.match(stem)
    )


def _is_safe(letter: str) -> bool:
    return letter in " '’(),.-_" or unicodedata.category(letter)[0] in "LMN"


def file_stem(name: str) -> str:
    """A file name that depends on no other pupil. One that had to be changed ends in a tag.

    >>> file_stem("Zoë O'Neill"), file_stem("../Zoë")
    ("Zoë O'Neill", 'Zoë ~eb89900bcb')
    """
    safe = " ".join("".join(c if _is_safe(c) else " " for c in name).split())
    stem = safe.encode()[:_STEM_BYTES].decode(errors="ignore").lstrip(" '’(),.-_")
    if stem == name and is_plain(stem):
        return stem
    tag = hashlib.sha256(name_key(name).encode()).hexdigest()[:10]
    tagged = f"{stem.rstrip(' .')} ~{tag}"
    return tagged if is_plain(tagged) else f"pupil ~{tag}"


class ByName(dict[str, T]):
    """Finds a pupil whatever the letter case and the spacing. It is for looking up only."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise InputError(
            "A homework's puzzles can't be replaced or deleted, since its pages, key and marks "
            "rest on them. Change the class with add and remove, or hand out a puzzle of your own "
            "with qw.export."
        )

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def _known(self, name: object) -> str | None:
        key = name_key(tidy(name)) if isinstance(name, str) else None
        spellings = (zip(self, names, strict=True) for names in (self, numbered(self)))
        return next((k for pairs in spellings for k, said in pairs if name_key(said) == key), None)

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or self._known(name) is not None

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def __missing__(self, name: object) -> T:
        if (known := self._known(name)) is None:
            raise NotFound(f"No pupil is called {quote(name)}. Give a name from the class list.")
        return self[known]
