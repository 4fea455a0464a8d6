"""Rules in a saved game: by name, as formulas, or as tables or captions. Never as code."""

from collections.abc import Iterable
from typing import Any

from quetwidgets.alter import Alteration
from quetwidgets.core.grid import Grid, GridLike, index_of, shape_of
from quetwidgets.core.roles import ALTERS, TESTS
from quetwidgets.core.stored import Damaged, Json, Stored, integer_json
from quetwidgets.errors import FormulaError
from quetwidgets.formulas.alterations import index as alterations
from quetwidgets.formulas.alterations.record import AlterationRecord
from quetwidgets.formulas.classes import index as classes
from quetwidgets.formulas.classes.record import ClassRecord, listed
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.recipes import Recipe, Record
from quetwidgets.formulas.stored import read_term, version_of
from quetwidgets.formulas.terms import MOST_VALUES
from quetwidgets.rules.at import Site
from quetwidgets.rules.bodies import Formula, Named
from quetwidgets.rules.number_class import NumberClass
from quetwidgets.rules.results import NO, YES, Answer
from quetwidgets.rules.rule import Pair, Rule, as_rule, check_label
from quetwidgets.rules.table import Precedent, Table

MOST_ENTRIES = 1_000_000
_NAMED_IN_2 = {"primitive_root", "with_order", "power_mod", "inverse_of"}
_NAMED_IN_2 |= {f"alter.{name}_mod" for name in ("power", "exponential", "inverse", "order")}


def version_for(rules: Iterable[Json]) -> int:
    """The oldest format that holds these rules."""
    found = 1
    for rule in rules:
        if {"formula", "pairwise"} & rule.keys() or _is_new(rule.get("named")):
            found = max(found, 2)
        found = max(found, *(version_of(rule.get(key)) for key in ("named", "formula", "lambda")))
    return found


def _is_new(recipe: Any) -> bool:
    return isinstance(recipe, list) and (recipe[0] in _NAMED_IN_2 or any(map(_is_new, recipe[1:])))


def needs_records(rule: Rule, game: str) -> bool:
    """Whether a file must keep the answers that the rule gave, to replay the game."""
    return (rule.reads_board or game == ALTERS) and not _says_all(rule.body.stored())


def _says_all(stored: Json) -> bool:
    return "named" in stored or "formula" in stored


def record(rule: Rule, m: int, site: Site, answer: Answer) -> Precedent:
    if not rule.reads_board:
        return Precedent(m, answer)
    reads = tuple(square for square in answer.reads if square >= 0)
    return Precedent(
        m, answer._replace(reads=reads), site.square, tuple(site.cells[s] for s in reads)
    )


def rule_json(rule: Rule, game: str, shape: GridLike, records: Iterable[Precedent]) -> Json:
    entry: Json = {"label": rule.label}
    if not _says_all(stored := rule.body.stored()):
        entry |= _answers_json(rule, game, shape_of(shape), records)
    entry |= stored
    if rule.own_latex is not None or (rule.body.meaning and not rule.latex):
        entry["latex"] = rule.latex
    if pair := rule.pair:
        entry["pairwise"] = {"a": pair.number, "latex": pair.latex, "spoken": pair.spoken}
    return entry


def _answers_json(rule: Rule, game: str, shape: Grid, records: Iterable[Precedent]) -> Json:
    if needs_records(rule, game):
        # An unknown needs no record: a caption says as much of whatever it lacks.
        answers = [
            _record_json(found, shape) for found in records if found.answer.kind != "unknown"
        ]
        return {"reads_board": rule.reads_board, "answers": answers}
    table = {k: rule.test(k) for k in range(1, shape.top + 1)}
    troubles = [
        _record_json(Precedent(k, answer), shape) for k, answer in table.items() if answer.problem
    ]
    accepts = [k for k, answer in table.items() if answer.value]
    return {"accepts": accepts} | ({"answers": troubles} if troubles else {})


def _record_json(found: Precedent, shape: Grid) -> Json:
    answer, names = found.answer, shape.squares
    entry: Json = {"input": integer_json(found.m)}
    if found.square is not None:
        seen = zip(answer.reads, found.seen, strict=True)
        entry |= {
            "square": names[found.square],
            "read": {names[s]: integer_json(m) for s, m in seen},
        }
    if answer.kind != "value":
        return entry | {answer.kind: answer.problem}
    is_list = isinstance(answer.value, tuple)
    return entry | {"value": [*map(integer_json, answer.value)] if is_list else answer.value}


def read_rule(node: Stored, game: str, shape: GridLike) -> Rule:
    label = " ".join(node["label"].text().split())
    if not label:
        raise node["label"].wrong("a few words")
    if "formula" in node:
        rule = as_rule(Rule.of(Formula(read_formula(node["formula"], python=False)), label), game)
    elif "named" in node:
        rule = as_rule(named_rule(_read_recipe(node["named"])), game)
    else:
        rule = Rule.of(_read_table(node, label, game, shape_of(shape)), label)
    if "latex" in node:
        rule.own_latex = node["latex"].text()
        rule.is_labelled |= not rule.own_latex
    if "pairwise" in node:
        pair = node["pairwise"]
        if game != TESTS or rule.reads_board or rule.recipe:
            raise pair.wrong("on a rule that can be one number's share")
        rule.pair = Pair(label, pair["latex"].text(), pair["spoken"].text(), pair["a"].integer())
    return rule


def read_formula(node: Stored, python: bool) -> Meaning:
    def read_class(data: Any) -> Recipe:
        stored = Stored(data, node.place)
        if not isinstance(found := _read_recipe(stored), ClassRecord):
            raise stored.wrong("a class of numbers")
        return found.recipe

    try:
        return Meaning(read_term(node.value, read_class), python)
    except FormulaError as error:
        raise Damaged(f"{node.place} is no formula. {error}") from None


def named_rule(record: Record) -> Rule:
    if record.recipe[0] in {"labelled", "set", "range"}:
        rule = Rule.of(Named(record), record.label)
        rule.is_labelled = record.recipe[0] == "labelled"
        return rule
    if isinstance(record, AlterationRecord):
        return Alteration.of_record(record)
    assert isinstance(record, ClassRecord)
    return NumberClass.of_record(record)


def _read_table(node: Stored, label: str, game: str, shape: Grid) -> Table:
    reads_board, records = False, []
    if "accepts" in node and game == TESTS:
        accepts = {k.integer() for k in node["accepts"].each(shape.top)}
        records = [Precedent(k, YES if k in accepts else NO) for k in range(1, shape.top + 1)]
    else:
        reads_board = node["reads_board"].truth()
    if "answers" in node or not records:
        entries = node["answers"].each(MOST_ENTRIES)
        records += [_read_record(entry, game, shape, reads_board) for entry in entries]
    meaning = read_formula(node["lambda"], python=True) if "lambda" in node else None
    if meaning and meaning.reads_board and not reads_board:
        raise node["lambda"].wrong("a formula that does not read the board")
    return Table(label, game, reads_board, records, meaning)


def _read_recipe(node: Stored) -> Record:
    head, *rest = node.each(MOST_ENTRIES) or [node]
    name = head.text()
    if name == "labelled" and len(rest) == 2:
        check_label(label := " ".join(rest[0].text().split()))
        return _read_recipe(rest[1]).labelled(label)
    if name == "set":
        return listed(part.integer() for part in rest)
    if name == "range" and len(rest) == 3 and rest[2].integer():
        return listed(range(*(part.integer() for part in rest)))
    builder = classes.BUILDERS.get(name) or alterations.BUILDERS.get(name)
    if builder is None:
        raise head.wrong("the name of a rule that this quetwidgets knows")
    arguments = [_read_recipe(p) if isinstance(p.value, list) else p.integer() for p in rest]
    try:
        return builder(*arguments)
    except TypeError:
        raise Damaged(f"{node.place} gives the rule {name} the wrong arguments") from None


def _read_record(node: Stored, game: str, shape: Grid, reads_board: bool) -> Precedent:
    square = index_of(node["square"].text(), shape) if reads_board else None
    read = dict(node["read"].items()) if reads_board else {}
    reads = tuple(index_of(name, shape) for name in read)
    seen = tuple(content.maybe(Stored.integer) for content in read.values())
    if "error" in node or "unknown" in node:
        kind: Any = "error" if "error" in node else "unknown"
        answer = Answer(kind, problem=node[kind].text() or "failed")
    elif "pending" in node and game == TESTS and seen[-1:] == (None,):
        answer = Answer("pending")
    elif game == TESTS:
        if None in seen:
            raise node["read"].wrong("filled squares")
        answer = YES if node["value"].truth() else NO
    else:
        values = {value.integer() for value in node["value"].each(MOST_VALUES)}
        answer = Answer("value", tuple(sorted(values)))
    return Precedent(node["input"].integer(), answer._replace(reads=reads), square, seen)
