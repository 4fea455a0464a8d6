"""A file of the teacher's rules: a formula on each line, with a label if one is wanted."""

import csv
import re
from collections.abc import Callable
from contextlib import suppress

from quetwidgets.classroom.names import LONGEST, tidy
from quetwidgets.errors import FileError, FormulaError, RuleError, warn
from quetwidgets.files.disk import PathLike, as_path, decoded, read_bytes
from quetwidgets.rules.pools import MOST_RULES
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.words import listing, quote

_MOST_MEGABYTES = 1
_COMPARES = re.compile(r"[=<>≤≥≡≠^]")
_BULLET = re.compile(r"\d+[.)] |[•·] ?|\*(?! ?\d+$) ?")
_LABEL = re.compile(r"(?i)(?!lambda|one of|if)[a-z ]+")
_QUOTED_OR_CUT = re.compile(r'^"|[,;]"|^[^:#=<>≤≥≡≠]*;[^:#]*$')
# A spreadsheet quotes a cell with a comma. By hand, commas stand in brackets or between numbers.
_FIRST_CELL = re.compile(r"[^,:#(\[{]*,(?! *\d+\b(?! *[-+^*·]))")
# It may be a list's numbering, or "the number of".
_HARDLY_A_COMMENT = re.compile(r"#\d|# ?of\b")
_LETTER = re.compile(r"\b[kmnxj]\b|\d[kmnxj]\b")

Trial = Callable[[Rule], str]
"""Says why a rule can't serve, if it can't. It raises for one that is at fault."""


def read_rules_file(path: PathLike, game: str, trial: Trial) -> dict[int, Rule]:
    """Read a rule from each line, by the line's number."""
    file = as_path(path)
    text, is_guess = decoded(read_bytes(file, _MOST_MEGABYTES))
    if re.search(r"[\0-\x08]|^\{\\rtf|^%PDF-", text):
        raise FileError(f"{file} is not plain text. Save it as text, with a formula on each line.")
    # A spreadsheet's empty row is a line of separators.
    tidied = [tidy(line.strip().strip(",;").replace("\t", ": ")) for line in text.splitlines()]
    lines = {number: line for number, line in enumerate(tidied, 1) if line[:1] not in {"", "#"}}
    if unsure := [str(i) for i, line in enumerate(tidied, 1) if _HARDLY_A_COMMENT.match(line)]:
        warn(
            f"{file}: a line that begins with # is a comment, and is passed over. If you meant a "
            f"rule on line {listing(unsure, 'or', len(unsure))}, write it without the #."
        )
    if not lines:
        raise FileError(f"{file} holds no rules. Write a formula on each line.")
    if len(lines) > MOST_RULES:
        raise FileError(f"{file} is past the limit of {MOST_RULES} rules. Shorten it.")
    if is_guess:
        odd = listing((quote(line) for line in lines.values() if not line.isascii()), most=3)
        warn(
            f"{file} is not Unicode. Read as Western European, it has {odd}. If that is "
            "garbled, save it as UTF-8."
        )
    rules, firsts = {}, dict[object, int]()
    for number, line in lines.items():
        try:
            trial(rule := _rule(_bare(line, file.suffix.lower() == ".csv"), game))
        except RuleError as error:
            error.args = (f"{file}, line {number}: {error.args[0]}",)
            raise
        rules[number] = rule
        if (first := firsts.setdefault(rule.recipe or rule.body.meaning, number)) != number:
            warn(f"{file}, line {number}: it has the rule of line {first} again, and replaces it.")
            firsts[rule.recipe or rule.body.meaning] = number
    return rules


def _bare(line: str, is_table: bool) -> str:
    """A line without what a word processor's list or a spreadsheet's cells add to it."""
    if re.match("[-–] ", line):
        raise RuleError("Its dash could be a bullet or a minus. Remove it, or the space after it.")
    line = line[found.end() :] if (found := _BULLET.match(line)) else line
    if cut := _QUOTED_OR_CUT.search(line) or (is_table and _FIRST_CELL.match(line)):
        delimiter = ";" if ";" in cut[0] or '";' in line else ","
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        return ": ".join(filter(None, map(str.strip, cells)))
    return line


def _rule(line: str, game: str) -> Rule:
    """Read "Label: formula" or "formula # Label". A colon may also be part of the formula."""
    body, _, comment = line.partition("#")
    # The last colon that is not a lambda's.
    first, *rest = re.split(r":(?!.*:)|:(?= ?lambda\b)", body, maxsplit=1)
    # The reader would take "Even: halve it" for a case, but here a few words are a label.
    if rest and not comment and _LABEL.fullmatch(first):
        with suppress(FormulaError):
            return _labelled(rest[0], first, game)
    try:
        return _labelled(body, comment, game)
    except FormulaError:
        if not rest:
            raise
    formula = rest[0].strip()
    if _COMPARES.search(first) and not _LETTER.search(formula):
        raise RuleError(f"The label comes first, as in “{formula}: {first.strip()}”.")
    return _labelled(formula, first.strip(": "), game)


def _labelled(formula: str, label: str, game: str) -> Rule:
    if len(label) > LONGEST:
        raise RuleError(f"A label can have at most {LONGEST} characters.")
    rule = as_rule(formula.strip(), game)
    if _LETTER.search(label) and _differ(label, rule, game):
        raise RuleError(
            f"It has two different rules, “{label.strip()}” and “{rule.label}”. Give each its own "
            "line, or write the label in words."
        )
    return Rule(rule, label) if label.strip() else rule


def _differ(label: str, rule: Rule, game: str) -> bool:
    """Whether a label is itself a formula, with other answers than its rule's."""
    try:
        both = as_rule(label.strip(), game), rule
    except RuleError:
        return False
    if any(one.reads_board for one in both):
        return False
    first, second = (one.test if game == "arranging" else one.alter for one in both)
    return any(first(m).value != second(m).value for m in range(1, 17))
