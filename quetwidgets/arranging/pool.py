"""A pool: the user's own rules to make puzzles from, and what can be made by joining them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations, permutations
from typing import Any, Literal, NamedTuple

from quetwidgets.arranging.judge import Rules
from quetwidgets.arranging.search.table import bits
from quetwidgets.classes import NumberClass, members
from quetwidgets.errors import RuleError, Uncomputable, warn
from quetwidgets.rules.number_class import joined, negated
from quetwidgets.rules.pools import title_of
from quetwidgets.rules.rule import Rule, as_rule, combined
from quetwidgets.words import counted, listing

# Only so many of a pool's rules are joined in pairs.
MOST_JOINED = 16


class Join(NamedTuple):
    """Rules joined by a word, of which "but" stands for "and not"."""

    joint: Literal["not", "and", "or", "but"]
    parts: tuple[Rule, ...]

    def rule(self, top: int) -> Rule:
        """The joined rule: a class or a formula if its parts are, else their numbers. No code."""
        in_words = self._of([_as_named(part, top) for part in self.parts], _joined_classes)
        is_plain = all(part.is_typed or part.recipe for part in self.parts)
        if not (is_plain and any(part.is_typed for part in self.parts)):
            return in_words
        formula = self._of(self.parts, combined)
        is_labelled = any(part.is_labelled for part in self.parts)
        return as_rule(Rule(formula, in_words.label) if is_labelled else formula, "arranging")

    def _of(self, parts: Sequence[Rule], join: Callable[..., Any]) -> Rule:
        if self.joint == "but":
            parts = [parts[0], join("not", parts[1])]
        found: Rule = join(self.joint.replace("but", "and"), *parts)
        return found


def _as_named(rule: Rule, top: int) -> Rule:
    if isinstance(rule, NumberClass):
        return rule
    return Rule({*bits(members(rule, top))}, title_of(rule))


def _joined_classes(joint: str, *parts: Rule) -> Rule:
    return negated(*parts) if joint == "not" else joined(joint, *parts)


def accepted(rule: Rule, n: int) -> int:
    """A rule's members as a mask. Raises unless it has an answer for every number."""
    try:
        return members(rule, n * n)
    except Uncomputable:
        raise
    except RuleError as error:
        k = next(k for k in range(1, n * n + 1) if rule.test(k).problem)
        start = f"“k ≠ {k} and …”" if rule.is_typed else f"“k != {k} and …”"
        raise RuleError(
            f"{error} It must say yes or no for each number up to {n * n}: begin it with {start}."
        ) from None


class Pool:
    """The user's rules. `masks[i]` is what `rules[i]` accepts; `readers` have no fixed numbers."""

    def __init__(self, rules: Sequence[Rule], n: int) -> None:
        self.n, self.top, self.every = n, n * n, (2 << n * n) - 2
        self.readers = [rule for rule in rules if rule.reads_board]
        self.rules = [rule for rule in rules if not rule.reads_board]
        self.masks = [accepted(rule, n) for rule in self.rules]

    @cached_property
    def joins(self) -> dict[int, Join]:
        """Each "not", "and" and "or" that says something new, by the numbers that it accepts."""
        pairs = zip(self.rules, self.masks, strict=True)
        some = [(rule, mask) for rule, mask in pairs if 0 < mask < self.every][:MOST_JOINED]
        made = [(self.every ^ mask, Join("not", (rule,))) for rule, mask in some]
        for (a, in_a), (b, in_b) in combinations(some, 2):
            made += [(in_a & in_b, Join("and", (a, b))), (in_a | in_b, Join("or", (a, b)))]
        made += [(m & ~n, Join("but", (a, b))) for (a, m), (b, n) in permutations(some, 2)]
        found: dict[int, Join] = {}
        for mask, join in made:
            if 1 < mask.bit_count() < self.top and mask not in self.masks:
                found.setdefault(mask, join)
        return found

    def has(self, rule: Rule | None) -> bool:
        """Whether a rule is one of these, by its label, which it keeps through a file."""
        return any(rule and rule.label == own.label for own in self.rules + self.readers)

    def with_reasons(self, rule: Rule | None) -> Rule | None:
        """The pool's own rule if it has a `why=`, and this is what a saved game has kept of it."""
        if rule and not rule.reads_board:
            for own, mask in zip(self.rules, self.masks, strict=True):
                if own.own_why and own.label == rule.label and mask == members(rule, self.top):
                    return own
        return rule

    def parts(self, rule: Rule) -> tuple[Rule, ...]:
        """The pool's rules that a puzzle's rule is made of. One from the catalog has none."""
        if self.has(rule):
            return (rule,)
        join = self.joins.get(members(rule, self.top))
        return join.parts if join else ()

    def _origin(self, rule: Rule) -> str:
        return "own" if self.has(rule) else "joined" if self.parts(rule) else "catalog"

    def tell_of_help(self, puzzles: Sequence[Rules]) -> None:
        """Say so if these puzzles have rules that are not the pool's own."""
        origins = [(self._origin(rule), rule) for rules in puzzles for rule in rules if rule]
        counts = Counter(origin for origin, _ in origins)
        if counts["own"] == len(origins):
            return

        def named(wanted: str) -> str:
            labels = dict.fromkeys(rule.label for origin, rule in origins if origin == wanted)
            return listing(labels, most=3) if wanted == "catalog" else next(iter(labels))

        parts = []
        if count := counts["joined"]:
            verb = "combines" if count == 1 else "combine"
            parts.append(f"{count:,} {verb} yours, as in {named('joined')}")
        if count := counts["catalog"]:
            verb = "comes" if count == 1 else "come"
            parts.append(f"{count:,} {verb} from the catalog: {named('catalog')}")
        where = "the puzzle" if len(puzzles) == 1 else f"the {len(puzzles):,} puzzles"
        warn(
            f"Your rules alone were not enough. Of the {len(origins):,} rules in {where}, "
            f"{'; and '.join(parts)}. To need less help, {self._advice()}"
        )

    def _advice(self) -> str:
        covered = 0
        for mask in self.masks:
            covered |= mask if 1 < mask.bit_count() < self.top else 0
        size = f"about {self.top // 4} to {self.top // 2} of the numbers 1 to {self.top}"
        if missed := list(bits(self.every & ~covered)):
            return f"add rules that accept {size}, and among them {listing(missed)}."
        return f"add more rules that accept {size}."

    def diagnosis(self) -> str:
        sizes = [
            f"“{rule.label}” accepts {mask.bit_count() or 'none'}"
            for rule, mask in zip(self.rules, self.masks, strict=True)
        ]
        sizes += [f"“{rule.label}” reads the board" for rule in self.readers]
        return (
            "A rule must accept all 2 to 4 neighbors of its number, and refuse enough others to "
            f"decide something. Of {self.top} numbers, {listing(sizes, most=4)}. To mend that, "
            f"{self._advice()}"
        )

    def lack(self, level: str) -> str:
        """Why no puzzle was found, and what to add."""
        return (
            f"No {level} {self.n}×{self.n} puzzle was found in which at least half the rules come "
            f"from yours. {self.diagnosis()}"
        )


def check_pool(rules: Sequence[Rule], n: int) -> Pool:
    """Make a pool, asking each rule about each number. Warns of rules that are of no use."""
    pool = Pool(rules, n)
    numbers = f"the numbers 1 to {pool.top}"
    if not pool.readers and not any(1 < mask.bit_count() < pool.top for mask in pool.masks):
        raise RuleError(f"None of these rules could stand in a puzzle. {pool.diagnosis()}")
    pairs = list(zip(pool.rules, pool.masks, strict=True))
    if idle := [f"“{rule.label}”" for rule, mask in pairs if mask.bit_count() < 2]:
        warn(
            f"{counted(len(idle), 'rule')} can't stand alone in a puzzle: {listing(idle)}. Every "
            f"square has two neighbors or more, so a rule must accept at least two of {numbers}."
        )
    different = dict.fromkeys((rule.label, rule.latex, mask) for rule, mask in pairs)
    shown = Counter((label, latex) for label, latex, _ in different)
    if alike := [f"“{label}”" for (label, _), count in shown.items() if count > 1]:
        warn(
            f"Different rules are all shown as {listing(alike, 'or')}, so a player can't tell "
            'them apart. Give each a label, as in qw.Rule(f, "Order 4 mod 17").'
        )
    return pool
