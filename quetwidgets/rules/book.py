"""The rules of a game as a mapping: `a.rules`, `g.rows` and `g.columns`."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, TypeVar

from quetwidgets.arithmetic.integers import read_integer
from quetwidgets.core.game import Game
from quetwidgets.core.roles import TESTS
from quetwidgets.errors import NoSuchRule, RuleError, warn
from quetwidgets.rules.combine import is_written
from quetwidgets.rules.following import follow
from quetwidgets.rules.pairs import Pairwise, pair_warnings
from quetwidgets.rules.report import Report, slip_warnings
from quetwidgets.rules.rule import Rule, as_rule, is_new
from quetwidgets.rules.slips import mistaken_board
from quetwidgets.words import quote

K = TypeVar("K", int, str)

# Trying a rule costs a call for each number, so on a large grid only the first rules are tried.
_MOST_CALLS = 5000


def slot_of(key: object, keys: Sequence[K], noun: str) -> int:
    """Which of `keys` the user means: "f" will do for "F", and "3" or 3.0 for 3."""
    number = read_integer(key)
    wanted = key.strip().upper() if number is None and isinstance(key, str) else number
    if wanted not in keys:
        raise NoSuchRule(
            f"There is no {noun} {quote(key)}: they run from {keys[0]!r} to {keys[-1]!r}."
        )
    return keys.index(wanted)


def read_rules(
    rules: Any, keys: Sequence[K], noun: str, game: str, afresh: bool = False
) -> tuple[Rule | None, ...]:
    """A constructor's rules, as a dict, a list in order, or one for all. None is a missing one."""
    found: list[Rule | None] = [None] * len(keys)
    # One function under many keys is wrapped and sent to the worker once.
    wrapped: dict[int, Rule] = {}
    for slot, thing in _by_slot(rules, keys, noun, game).items():
        if id(thing) not in wrapped or isinstance(thing, Pairwise):
            try:
                wrapped[id(thing)] = rule_for(thing, slot + 1, game, afresh)
            except RuleError as error:
                error.args = (f"{noun.capitalize()} {keys[slot]}: {error.args[0]}",)
                raise
        found[slot] = wrapped[id(thing)]
    return tuple(found)


def rule_for(thing: Any, number: int, game: str, afresh: bool = False) -> Rule:
    """As `as_rule`, but that an Arranging number takes its share of a pairwise rule."""
    if isinstance(thing, Pairwise) and game == TESTS:
        share = thing.share(number)
        share.is_assigned = True
        return share
    return as_rule(thing, game, afresh)


def _by_slot(rules: Any, keys: Sequence[K], noun: str, game: str) -> dict[int, Any]:
    if rules is None:
        rules = {}
    if game == TESTS and (callable(rules) or is_written(rules) or isinstance(rules, Set)):
        # As the rule for all, it is surely meant for two neighbors, so a warning is too little.
        for slip in mistaken_board(rules):
            raise RuleError(f"This rule {slip}.")
        rules = dict.fromkeys(keys, rules)
    if isinstance(rules, Sequence) and not isinstance(rules, str):
        if len(rules) != len(keys):
            raise RuleError(
                f"A list needs one entry for each {noun}, {len(keys)} in all, and this one has "
                f"{len(rules)}. Write None for one that is still to come."
            )
        rules = dict(zip(keys, rules, strict=True))
    if not isinstance(rules, Mapping):
        raise RuleError(f"Give the rules as a list or a dict, not as {quote(rules)}.")
    slots = {slot_of(key, keys, noun): thing for key, thing in list(rules.items())}
    return {slot: thing for slot, thing in slots.items() if thing is not None}


def warn_of_new(book: "RuleBook[Any]", given: Any) -> None:
    """Take up a constructor's rules. Those from another game were warned of there."""
    slots = _by_slot(given, book._keys(), book.noun, book.game)
    book._welcome([slot for slot, thing in slots.items() if is_new(thing)])


class RuleBook(Mapping[K, Rule]):
    """A game's rules, as a mapping. Assign to it, and every board of the game is judged again.

    A rule is a function, a formula, a named rule or a `Rule`; in Arranging, a set or a range too.
    `missing` lists the keys that have no rule yet.

    >>> import quetwidgets as qw
    >>> a = qw.Arrangement([[1, 2], [3, 4]])
    >>> a.rules[1] = qw.classes.prime
    >>> a.rules[1].label, a.rules.missing
    ('Prime', [2, 3, 4])
    """

    game: str
    noun: str
    owner: Game[Any]

    def _keys(self) -> Sequence[K]:
        raise NotImplementedError

    def _rules(self) -> Sequence[Rule | None]:
        raise NotImplementedError

    def _assign(self, rules: Mapping[int, Rule]) -> None:
        """Set these rules by their slots: all of them, or none."""
        raise NotImplementedError

    def _report(self, slot: int) -> Report:
        raise NotImplementedError

    @property
    def missing(self) -> list[K]:
        """The keys that have no rule yet."""
        return [key for key, rule in zip(self._keys(), self._rules(), strict=True) if rule is None]

    def __getitem__(self, key: K) -> Rule:
        slot = slot_of(key, self._keys(), self.noun)
        rule = self._rules()[slot]
        if rule is None:
            raise NoSuchRule(f"Nothing is written for {self.noun} {key} yet: assign it a rule.")
        return rule.reporting(lambda: self._report(slot))

    def __setitem__(self, key: K, thing: Any) -> None:
        slot = slot_of(key, self._keys(), self.noun)
        self._assign({slot: rule_for(thing, slot + 1, self.game, afresh=True)})
        self._welcome([slot])

    def __delitem__(self, key: K) -> None:
        raise RuleError("A rule can't be removed. Assign another in its place.")

    def update(self, rules: Any) -> None:
        """Assign many `rules`: a dict, a full list, or in Arranging one rule for all the numbers.

        If one is refused, none is set.

        >>> import quetwidgets as qw
        >>> a = qw.Arrangement([[1, 2], [3, 4]])
        >>> a.rules.update({1: "k is prime", 4: {2, 3}})
        >>> a.rules.missing
        [2, 3]
        """
        found = read_rules(rules, self._keys(), self.noun, self.game, afresh=True)
        changed: dict[int, Rule] = {
            slot: rule for slot, rule in enumerate(found) if rule is not None
        }
        self._assign(changed)
        self._welcome([*changed])

    def _welcome(self, slots: list[int]) -> None:
        """Let these new rules follow their sliders, and warn of their slips."""
        keys, rules, seen = self._keys(), self._rules(), set()
        follow(self.owner, self.game)
        shares = {slot + 1: rule for slot in slots if (rule := rules[slot]) and rule.pair}
        for warning in pair_warnings(shares, len(keys)) if shares else ():
            warn(warning)
        for slot in slots:
            rule = rules[slot]
            if rule is None or rule.recipe or rule.pair or rule.memory in seen:
                continue
            seen.add(rule.memory)
            if len(seen) * len(keys) <= _MOST_CALLS:
                warnings = list(self._report(slot).warnings)
            else:
                warnings = slip_warnings(rule, f"{self.noun} {keys[slot]}")
            for warning in warnings:
                warn(warning)

    def __iter__(self) -> Iterator[K]:
        pairs = zip(self._keys(), self._rules(), strict=True)
        return (key for key, rule in pairs if rule is not None)

    def __dir__(self) -> list[str]:
        return ["get", "items", "keys", "missing", "update", "values"]

    def __len__(self) -> int:
        return sum(rule is not None for rule in self._rules())

    def __repr__(self) -> str:
        width = len(str(self._keys()[-1]))
        return "\n".join(
            f"{key!s:>{width}}: {rule.label if rule else '(no rule yet)'}"
            for key, rule in zip(self._keys(), self._rules(), strict=True)
        )


def carry_over(book: RuleBook[K], key: K, rule: Rule) -> None:
    """Assign a rule from another game as it is: already frozen, and already warned of."""
    book._assign({slot_of(key, book._keys(), book.noun): rule})
