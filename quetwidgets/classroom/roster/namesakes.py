"""What tells pupils of one name apart. The class sees it, so it is only a key's end."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from quetwidgets.classroom.names import numbered, spoken_key
from quetwidgets.classroom.roster.pupil import Pupil


def namesakes(pupils: Iterable[Pupil]) -> dict[Pupil, tuple[str, str]]:
    """For each pupil who shares a name: the name with its number, and a clue, if there is one."""
    groups, found = defaultdict(list), dict[Pupil, tuple[str, str]]()
    for pupil in pupils:
        groups[spoken_key(pupil.name)].append(pupil)
    for group in (group for group in groups.values() if len(group) > 1):
        telling = (some for some in _endings(group) if len(set(some)) == len(group))
        names = numbered([pupil.name for pupil in group])
        labels = zip(names, next(telling, [""] * len(group)), strict=True)
        found |= dict(zip(group, labels, strict=True))
    return found


def _endings(group: Sequence[Pupil]) -> Iterator[list[str]]:
    """Ever longer ends of the pupils' IDs, and of the parts of their emails before the @."""
    for length in range(2, 40):
        if all(pupil.ids for pupil in group):
            yield [f"ID ending in {pupil.ids[0][-length:]}" for pupil in group]
        if all(pupil.emails for pupil in group):
            users = (pupil.emails[0].partition("@")[0] for pupil in group)
            yield [f"Email …{user[-length:]}@…" for user in users]
