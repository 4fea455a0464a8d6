"""Rules in a saved game: by name, as formulas, or as tables or captions. Never as code."""

from collections.abc import Iterable, Mapping
from typing import Any

from quetwidgets import alter, classes
from quetwidgets.classes.number_class import as_class
from quetwidgets.core.grid import Grid, GridLike, index_of, shape_of
from quetwidgets.core.stored import DEEPEST, Damaged, Json, Stored, depth_of, integer_json
from quetwidgets.errors import FormulaError
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.stored import read_term, term_json
from quetwidgets.rules.at import Site
from quetwidgets.rules.recorded import Precedent, Recorded
from quetwidgets.rules.results import MOST_VALUES, NO, YES, Answer
from quetwidgets.rules.rule import Pair, Recipe, Rule, as_rule

MOST_ENTRIES = 1_000_000
_NAMED_IN_2 = {"primitive_root", "with_order", "power_mod", "inverse_of"}
_NAMED_IN_2 |= {f"alter.{name}_mod" for name in ("power", "exponential", "inverse", "order")}


def is_named(rule: Rule) -> bool:
    return rule.recipe is not None and depth_of(rule.recipe) < DEEPEST - 5


def _formula_json(rule: Rule) -> Any:
    """None if it has no formula, or one too deep for a file."""
    found = term_json(rule._meaning.term, _recipe_json) if rule._meaning else None
    return found if depth_of(found) < DEEPEST - 5 else None


def _is_typed(rule: Rule) -> bool:
    return rule._is_typed and _formula_json(rule) is not None


def version_for(rules: Iterable[Json]) -> int:
    """The oldest format that holds these rules."""
    new = ({"formula", "pairwise"} & rule.keys() or _is_new(rule.get("named")) for rule in rules)
    return 2 if any(new) else 1


def _is_new(recipe: Any) -> bool:
    return isinstance(recipe, list) and (recipe[0] in _NAMED_IN_2 or any(map(_is_new, recipe[1:])))


def needs_records(rule: Rule, game: str) -> bool:
    """Whether a file must keep the answers that the rule gave, to replay the game."""
    return not (is_named(rule) or _is_typed(rule)) and (rule.reads_board or game == "alterations")


def record(rule: Rule, m: int, site: Site, answer: Answer) -> Precedent:
    if not rule.reads_board:
        return Precedent(m, answer)
    reads = tuple(square for square in answer.reads if square >= 0)
    return Precedent(
        m, answer._replace(reads=reads), site.square, tuple(site.cells[s] for s in reads)
    )


def rule_json(rule: Rule, game: str, shape: GridLike, records: Iterable[Precedent]) -> Json:
    if _is_typed(rule):
        entry = {"label": rule.label, "formula": _formula_json(rule)}
    else:
        entry = _answering_json(rule, game, shape_of(shape), records)
        if rule._meaning and rule._meaning.python and _formula_json(rule) is not None:
            entry["lambda"] = _formula_json(rule)
    if rule._own_latex is not None or (rule._meaning and not rule.latex):
        entry["latex"] = rule.latex
    if pair := rule.pair:
        entry["pairwise"] = {"a": pair.number, "latex": pair.latex, "spoken": pair.spoken}
    return entry


def _answering_json(rule: Rule, game: str, shape: Grid, records: Iterable[Precedent]) -> Json:
    if rule.recipe and is_named(rule):
        return {"label": rule.label, "named": _recipe_json(rule.recipe)}
    if needs_records(rule, game):
        # An unknown needs no record: a caption says as much of whatever it lacks.
        answers = [
            _record_json(found, shape) for found in records if found.answer.kind != "unknown"
        ]
        return {"label": rule.label, "reads_board": rule.reads_board, "answers": answers}
    table = {k: rule.test(k) for k in range(1, shape.top + 1)}
    troubles = [
        _record_json(Precedent(k, answer), shape) for k, answer in table.items() if answer.problem
    ]
    accepts = [k for k, answer in table.items() if answer.value]
    return {"label": rule.label, "accepts": accepts} | ({"answers": troubles} if troubles else {})


def _recipe_json(recipe: Recipe) -> list[Any]:
    encoders: Mapping[type, Any] = {tuple: _recipe_json, int: integer_json, str: str}
    return [encoders[type(part)](part) for part in recipe]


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
        rule = as_rule(_read_formula(node["formula"], python=False), game)
        rule.label = label
    else:
        rule = _read_answering(node, label, game, shape_of(shape))
        if "lambda" in node and isinstance(rule, Recorded):
            meaning = _read_formula(node["lambda"], python=True)
            if meaning.reads_board and not rule.reads_board:
                raise node["lambda"].wrong("a formula that does not read the board")
            rule.revive(meaning)
    if "latex" in node:
        rule._latex = node["latex"].text()
        rule._labelled = rule._labelled or not rule._latex
    if "pairwise" in node:
        pair = node["pairwise"]
        if game != "arranging" or rule.reads_board or rule.recipe:
            raise pair.wrong("on a rule that can be one number's share")
        rule.pair = Pair(label, pair["latex"].text(), pair["spoken"].text(), pair["a"].integer())
    return rule


def _read_formula(node: Stored, python: bool) -> Meaning:
    def read_class(data: Any) -> Recipe:
        return as_class(_read_recipe(Stored(data, node.place))).recipe

    try:
        return Meaning(read_term(node.value, read_class), python)
    except FormulaError as error:
        raise Damaged(f"{node.place} is no formula. {error}") from None


def _read_answering(node: Stored, label: str, game: str, shape: Grid) -> Rule:
    if "named" in node:
        return as_rule(_read_recipe(node["named"]), game)
    reads_board, records = False, []
    if "accepts" in node and game == "arranging":
        accepts = {k.integer() for k in node["accepts"].each(shape.top)}
        records = [Precedent(k, YES if k in accepts else NO) for k in range(1, shape.top + 1)]
    else:
        reads_board = node["reads_board"].truth()
    if "answers" in node or not records:
        entries = node["answers"].each(MOST_ENTRIES)
        records += [_read_record(entry, game, shape, reads_board) for entry in entries]
    return Recorded(label, game, reads_board, records)


def _read_recipe(node: Stored) -> Rule:
    head, *rest = node.each(MOST_ENTRIES) or [node]
    name = head.text()
    if name == "labelled" and len(rest) == 2:
        return Rule(_read_recipe(rest[1]), rest[0].text())
    if name == "set":
        return Rule({part.integer() for part in rest})
    if name == "range" and len(rest) == 3 and rest[2].integer():
        return Rule(range(*(part.integer() for part in rest)))
    builder = classes.BUILDERS.get(name) or alter.BUILDERS.get(name)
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
    elif "pending" in node and game == "arranging" and seen[-1:] == (None,):
        answer = Answer("pending")
    elif game == "arranging":
        if None in seen:
            raise node["read"].wrong("filled squares")
        answer = YES if node["value"].truth() else NO
    else:
        values = {value.integer() for value in node["value"].each(MOST_VALUES)}
        answer = Answer("value", tuple(sorted(values)))
    return Precedent(node["input"].integer(), answer._replace(reads=reads), square, seen)
