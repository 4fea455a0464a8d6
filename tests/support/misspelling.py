"""Made-up classes of any size, and their names with a slip in each."""

import random

_FIRST = (
    "Ada Alex Amir Anna Ben Carl Chen Daan Eli Emma Emmy Farah Hana Ines Ivan Jack Jamal Jo Kofi "
    "Lena Leo Liam Lucy Maria Mei Milo Mira Nia Noah Olga Omar Owen Priya Ravi Rosa Sam Sofia "
    "Tess Yara Zoe"
)
_STARTS = "Ash Black Brook Carr Dun Fair Gold Hart Kings Lang Mar North Oak Pem Red Stan Thorn Wake"
_ENDS = "bury by dale don field ford ham ley low man more ridge son ton well wick wood worth"


def class_of(count):
    names = [f"{a} {b}{c}" for a in _FIRST.split() for b in _STARTS.split() for c in _ENDS.split()]
    return random.Random(count).sample(names, count)


def misspelt(name):
    """The name with one letter dropped, doubled or changed."""
    chance = random.Random(name)
    place = chance.choice([i for i, letter in enumerate(name) if letter != " "])
    return name[:place] + chance.choice(["", name[place] * 2, "x"]) + name[place + 1 :]
