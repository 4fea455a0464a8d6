"""The teacher's rules as data: what a folder stores, and what an executor's workers are sent."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from quetwidgets.arranging.pool import Pool, accepted, check_pool
from quetwidgets.classroom.tasks.rules_file import Trial, read_rules_file
from quetwidgets.core.stored import Json, Stored
from quetwidgets.errors import FileError, RuleError, warn
from quetwidgets.files.stored_rules import needs_records, read_rule, rule_json
from quetwidgets.rules.bodies import Body
from quetwidgets.rules.call import Code, explaining
from quetwidgets.rules.guard.stops import Stopped
from quetwidgets.rules.pools import MOST_RULES, read_listed
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.rules.table import Precedent
from quetwidgets.words import show


@dataclass(frozen=True)
class OwnRules:
    """`text` is a list of rules in the JSON of a saved game. It is false if there are none."""

    text: str = ""
    game: str = ""
    n: int = 0

    def __bool__(self) -> bool:
        return bool(self.text)

    def __repr__(self) -> str:
        return repr(self.rules)

    def as_json(self) -> Any:
        return json.loads(self.text or "null")

    @property
    def rules(self) -> list[Rule]:
        return _thawed(self) if self else []

    @property
    def pool(self) -> Pool | None:
        """For Arranging."""
        return _pool(self) if self else None


@lru_cache(maxsize=8)
def _thawed(own: OwnRules) -> list[Rule]:
    return [_thaw(entry, own) for entry in Stored(own.as_json(), "rules").each(MOST_RULES)]


class _Reasons(Body):
    """What the teacher's `why=` said. Pupils are to read that, and its code can't be kept."""

    def __init__(self, said: dict[str, str]) -> None:
        super().__init__(Code(partial(_said_of, said), False))


def _said_of(said: dict[str, str], m: int) -> str:
    return said.get(show(m), "")


def _thaw(entry: Stored, own: OwnRules) -> Rule:
    rule = as_rule(read_rule(entry, own.game, own.n), own.game)
    if "reasons" in entry:
        reasons = _Reasons({m: said.text() for m, said in entry["reasons"].items()})
        rule.own_why = Rule.of(reasons, "why")
    return rule


@lru_cache(maxsize=8)
def _pool(own: OwnRules) -> Pool:
    return Pool(own.rules, own.n)


def read_own_rules(stored: Stored, game: str, n: int) -> OwnRules:
    if stored.value is None:
        return OwnRules()
    own = OwnRules(json.dumps(stored.value), game, n)
    if not own.rules:
        raise stored.wrong("one or more rules")
    return own


def given_rules(rules: Any, game: str, trial: Trial) -> tuple[list[Rule], list[Rule]]:
    """The rules of a list, or of the file of this name; and those of them that can serve.

    A note names each that can't.
    """
    if isinstance(rules, str) and not os.path.lexists(os.path.expanduser(rules)):
        raise FileError(
            f'There is no file {rules}. The rules are a file\'s name, or a list such as ["k > 9"].'
        )
    lines = read_rules_file(rules, game, trial) if isinstance(rules, str | os.PathLike) else {}
    found = read_listed([*lines.values()] or rules, game)
    for rule in found:
        if rule.reads_board and needs_records(rule, game) and not rule.body.meaning:
            raise RuleError(
                f"“{rule.label}” is a function that reads the board, and a homework's folder holds "
                "no code. Write it as a formula, such as k < max(row), or leave it out."
            )
    names = {rule: f"Line {number}, “{rule.label}”," for number, rule in lines.items()}
    faults = [trial(rule) for rule in found]
    serving = [rule for rule, fault in zip(found, faults, strict=True) if not fault]
    said = [
        f"{names.get(rule) or f'“{rule.label}”'} {fault}."
        for rule, fault in zip(found, faults, strict=True)
        if fault
    ]
    if not serving:
        raise RuleError("\n".join(["None of these rules can serve for this task.", *said]))
    if said:
        warn(
            "\n".join([f"{len(said)} of your {len(found)} rules can't serve for this task.", *said])
        )
    return found, serving


def frozen(
    rules: Sequence[Rule],
    game: str,
    n: int,
    inputs: Sequence[int],
    records: Callable[[Rule], Iterable[Precedent]] = lambda _: (),
) -> OwnRules:
    """`inputs` has all that may be put to a rule, the likeliest first."""
    entries = [rule_json(rule, game, n, records(rule)) | _reasons(rule, inputs) for rule in rules]
    return OwnRules(json.dumps(entries), game, n)


def _reasons(rule: Rule, inputs: Sequence[int]) -> Json:
    if not (why := rule.own_why) or why.reads_board:
        return {}
    said = {}
    with suppress(Stopped):
        for m in inputs:
            said[show(m)] = why.body.answer(m, None, explaining, brief=True).value
    return {"reasons": {m: reason for m, reason in said.items() if reason}}


def arranging_rules(rules: Any, n: int, trial: Trial | None = None) -> OwnRules:
    """`trial` is for a task that asks more of a rule than a puzzle does."""
    found, serving = given_rules(rules, "arranging", trial or partial(_idle_in_a_puzzle, n))
    check_pool(serving, n)
    return frozen(found, "arranging", n, range(1, n * n + 1))


def _idle_in_a_puzzle(n: int, rule: Rule) -> str:
    count = 2 if rule.reads_board else accepted(rule, n).bit_count()
    if count < 2:
        return f"accepts {count} of the numbers 1 to {n * n}, and every square has two neighbors"
    return f"accepts all the numbers 1 to {n * n}, so it decides nothing" if count == n * n else ""
