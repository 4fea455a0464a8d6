"""A pack: all that a page needs to open one board. It is a saved game and the author's own rules.

In a pack's game, a rule that goes as source has a `mark`, which names it among the pack's `own`.
A link holds only marks, and so can use the rules of the page that it opens, but bring none.
"""

import json
from dataclasses import asdict
from hashlib import blake2s
from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.core.grid import Grid
from quetwidgets.core.stored import Json
from quetwidgets.drawing.annotations import Annotations
from quetwidgets.files.documents import shelved
from quetwidgets.files.rules_in_play import is_caption, placed_rules
from quetwidgets.files.stored_rules import needs_records
from quetwidgets.games import kind_of
from quetwidgets.rules.bodies import Function
from quetwidgets.rules.failures import without_details
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.rule import Rule
from quetwidgets.rules.table import Table
from quetwidgets.web.play import questions
from quetwidgets.web.play.sources import Homebound, frozen_function, source_of
from quetwidgets.words import capital

MOST_TOLD = 3


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def digest(value: object) -> str:
    return blake2s(compact(value).encode(), digest_size=6).hexdigest()


def mark_for(source: Json) -> str:
    return digest([source["label"], source["texts"], source["ties"]])


def likeness(document: Json) -> str:
    """The same for all positions of one kind of game under the same rules."""
    labels = sorted({rule["label"] for rule in document["rules"]})
    return digest([document["game"], document.get("n") or document["shape"], labels])


def settings_of(game: Game[Any], feedback: str, practice: bool, drawn: Annotations | None) -> Json:
    """What a pack keeps of a board, apart from its game."""
    settings = {"feedback": feedback, "practice": bool(practice), "seconds": guard.seconds}
    return settings | ({"drawn": drawn.as_json(game)} if drawn else {})


def pack(
    game: Game[Any],
    feedback: str = "live",
    practice: bool = False,
    drawn: Annotations | None = None,
) -> Json:
    """`problems` has a sentence for each rule that can't go along."""
    document, shelf = shelved(game)
    own, problems, rules_for = {}, [], kind_of(game).codec.rules_for
    in_play = {rule.recipe or rule.memory: name for name, rule in placed_rules(game)[::-1]}
    for rule, entry in zip(shelf, document["rules"], strict=True):
        for answer in entry.get("answers", ()):
            for kind in answer.keys() & {"error", "unknown"}:
                answer[kind] = without_details(answer[kind])
        name = in_play.get(rule.recipe or rule.memory)
        try:
            found = name and _own(rule, rules_for, game.shape, "lambda" in entry)
        except Homebound as reason:
            problems.append(f"{named(name or '', rule.label)} {reason}.")
            continue
        if found:
            entry["mark"] = mark_for(found)
            own[entry["mark"]] = found | {"name": named(name or "", rule.label)}
    return {"game": document, "own": own, "problems": problems} | settings_of(
        game, feedback, practice, drawn
    )


def needs_sympy(packed: Json) -> bool:
    return any(rule["sympy"] for rule in packed["own"].values())


def named(name: str, label: str) -> str:
    """A rule, as the subject of a sentence."""
    shown = label if len(label) <= 60 else f"{label[:59]}…"
    return f"{capital(name)}, “{shown}”,"


def _own(rule: Rule, game: str, shape: Grid, is_plain: bool) -> Json | None:
    # A picture is painted after every move, and its rules seldom change.
    known, key = rule.memory.packed, (game, shape, rule.label, rule.own_why)
    if key not in known:
        known[key] = _as_source(rule, game, shape, is_plain)
    return known[key]


def _as_source(rule: Rule, game: str, shape: Grid, is_plain: bool) -> Json | None:
    """None where the saved game says all: of a named rule, a formula, or a table of its answers."""
    if is_caption(rule):
        raise Homebound("came back from a file as its caption only. Assign the rule again")
    why, needs_code = rule.own_why, needs_records(rule, game) and not isinstance(rule.body, Table)
    function = frozen_function(rule) if needs_code else None
    if needs_code and is_plain and not _is_light(function):
        function = None  # The formula that it plainly is does as well.
    if not needs_code and why is None:
        return None
    tuning = dict(rule.body.parcel.settings) if isinstance(rule.body, Function) else {}
    tuning.pop("numpy", None)
    source = source_of((function, why and frozen_function(why), tuning))
    source |= {"answers": list(questions.answers(rule, game, shape, brief=True))}
    return source | {
        "label": rule.label,
        "line": rule.body.source,
        "game": game,
        "shape": asdict(shape),
    }


def _is_light(function: object) -> bool:
    try:
        return not source_of(function)["sympy"]
    except Homebound:
        return False
