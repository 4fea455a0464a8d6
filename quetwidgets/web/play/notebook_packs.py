"""A board's pack in a saved notebook. The author's own rules stay behind, in the local store.

In the place of its `mark`, such a rule has the name under which it is `stored` there.
"""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.core.stored import Damaged, Json, Stored
from quetwidgets.drawing.annotations import Annotations
from quetwidgets.errors import QuetError
from quetwidgets.files import local_store
from quetwidgets.files.documents import read_shape
from quetwidgets.files.gate import Exit, outgoing
from quetwidgets.web.play.packs import MOST_TOLD, compact, mark_for, named, pack

VERSION = 2
MIME = "application/x-quetwidgets"
"""Its key among a picture's data, in hosts where it can't be in the metadata."""
MOST_CHARACTERS = 250_000
_ELSEWHERE = (
    "is code, which a notebook does not hold, and this computer has no copy of it. If you trust "
    "the notebook, add --execute to run it here."
)
_UNTRUSTED = (
    "is code in a notebook that Jupyter does not know as yours, so it was not run. If you trust "
    "the notebook, add --execute to run it here, or say so with `jupyter trust`."
)
DAMAGED = "What the notebook holds of its game is damaged. Run it again."


def for_notebook(
    game: Game[Any] | None, feedback: str, practice: bool, drawn: Annotations | None = None
) -> str:
    """A pack as text, or only the reason why there is none. No game stands for a hidden board."""
    try:
        if game is None:
            raise QuetError("Some of it is hidden, so its game is not in the notebook.")
        packed = pack(outgoing(game, Exit.READERS), feedback, practice, drawn)
        if packed["problems"]:
            raise QuetError(" ".join(packed["problems"][:MOST_TOLD]))
        own = packed.pop("own")
        for entry in packed["game"]["rules"]:
            if source := own.get(entry.pop("mark", None)):
                entry["stored"] = _stored(source)
        if len(text := compact(packed | {"version": VERSION})) > MOST_CHARACTERS:
            raise QuetError(
                f"Its game is over {MOST_CHARACTERS // 1000} kB, too much to keep in a notebook. "
                "Use qw.export with play=True."
            )
    except QuetError as error:
        return compact({"version": VERSION, "problems": [str(error)]})
    return text


def with_earlier(text: str, earlier: dict[Any, str]) -> str:
    """A pack that also has the board as it stood at earlier cells, by the showing's number."""
    return compact(json.loads(text) | {"earlier": earlier}) if earlier else text


def _stored(source: Json) -> str:
    try:
        return local_store.keep(compact(source))
    except QuetError:  # Its words have the folder's path.
        raise QuetError(
            "Its rules could not be kept for publishing, as your data folder can't be written. "
            "Free some space, and run the notebook again."
        ) from None


def from_notebook(text: object, is_trusted: Callable[[], bool], showing: object = None) -> Json:
    """The pack, with only such code as this user's kernel has run, or else its `problems`.

    A pack of version 1 has the code in it, which is used if the notebook `is_trusted`.
    """
    try:
        packed: Json = json.loads(text)  # type: ignore[arg-type]
        if packed["version"] > VERSION:
            return {"problems": ["It was saved by a newer quetwidgets. Upgrade this one."]}
        if own_text := packed.pop("earlier", {}).get(str(showing)):
            return from_notebook(own_text, is_trusted)
        if problems := packed["problems"]:
            return {"problems": [*map(str, problems)]}
        own = dict[str, Json]()
        if packed["version"] == 1 and packed["own"] and is_trusted():
            shape = asdict(read_shape(Stored(packed["game"])))
            own = {mark: source | {"shape": shape} for mark, source in packed["own"].items()}
        lacking = [entry for entry in packed["game"]["rules"] if not _restore(entry, own)]
        cause = _UNTRUSTED if packed["version"] == 1 else _ELSEWHERE
        for entry in lacking:
            if not {"lambda", "formula", "named", "accepts"} & entry.keys():
                return {"problems": [f"{named('the rule', entry['label'])} {cause}"]}
        # A plain lambda loses nothing. Any other rule that is data had code only for its reasons.
        plainer = [entry for entry in lacking if "accepts" in entry or "lambda" not in entry]
        notes = [f"{named('the why= of the rule', one['label'])} {cause}" for one in plainer[:1]]
    except (Damaged, QuetError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {"problems": [DAMAGED]}
    return packed | {"own": own, "notes": notes}


def _restore(entry: Json, own: dict[str, Json]) -> bool:
    """Bring a rule's code from the store into `own`. False if it has code that is not to be had."""
    name, mark = entry.pop("stored", None), entry.pop("mark", None)
    if name is not None and (found := local_store.fetch(name)):
        source = json.loads(found)
        own[mark := mark_for(source)] = source
    if mark in own:
        entry["mark"] = mark
    return mark in own or name is mark is None
