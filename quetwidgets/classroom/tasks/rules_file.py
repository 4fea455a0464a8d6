"""A file of the teacher's rules: a formula on each line, with a label if one is wanted."""

import csv
import re
from collections.abc import Callable

from quetwidgets.classroom.names import LONGEST, tidy
from quetwidgets.errors import FileError, FormulaError, RuleError, warn
from quetwidgets.files.disk import PathLike, as_path, decoded, read_bytes
from quetwidgets.rules.pools import MOST_RULES
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.words import listing, quote

_MOST_MEGABYTES = 1
_COMPARES = re.compile(r"[=<>≤≥≡≠^]")
_BULLET = re.compile(r"\d+[.)] |[•·*] ?")


def read_rules_file(path: PathLike, game: str, trial: Callable[[Rule], object]) -> list[Rule]:
    """Read a rule from each line. `trial` raises for one that can be read but not used."""
    file = as_path(path)
    text, is_guess = decoded(read_bytes(file, _MOST_MEGABYTES))
    if re.search(r"[\0-\x08]|^\{\\rtf|^%PDF-", text):
        raise FileError(f"{file} is not plain text. Save it as text, with a formula on each line.")
    numbered = enumerate((tidy(line.strip().replace("\t", ": ")) for line in text.splitlines()), 1)
    lines = {number: line for number, line in numbered if line and not line.startswith("#")}
    if not lines:
        raise FileError(f"{file} holds no rules. Write a formula on each line.")
    if len(lines) > MOST_RULES:
        raise FileError(f"{file} is past the limit of {MOST_RULES} rules. Shorten it.")
    if is_guess:
        unsure = listing((quote(line) for line in lines.values() if not line.isascii()), most=3)
        warn(
            f"{file} is not Unicode. Read as Western European, it has {unsure}. If that is "
            "garbled, save it as UTF-8."
        )
    rules = []
    for number, line in lines.items():
        try:
            rules.append(_rule(_bare(line), game))
            trial(rules[-1])
        except RuleError as error:
            error.args = (f"{file}, line {number}: {error.args[0]}",)
            raise
    return rules


def _bare(line: str) -> str:
    """A line without what a word processor's list or a spreadsheet's cells add to it."""
    if re.match("[-–] ", line):
        raise RuleError("Its dash could be a bullet or a minus. Remove it, or the space after it.")
    line = line[found.end() :] if (found := _BULLET.match(line)) else line
    if cut := re.search(r'^"|[,;]"|^[^:#=<>≤≥≡≠]*;[^:#]*$', line):
        cells = next(csv.reader([line], delimiter=";" if ";" in cut[0] or '";' in line else ","))
        return ": ".join(filter(None, cells))
    return line


def _rule(line: str, game: str) -> Rule:
    """Read "Label: formula" or "formula # Label". A colon may also be part of the formula."""
    body, _, comment = line.partition("#")
    # The last colon that is not a lambda's.
    first, *rest = re.split(r":(?!.*:)|:(?= ?lambda\b)", body, maxsplit=1)
    try:
        return _labelled(body, comment, game)
    except FormulaError:
        if not rest:
            raise
    formula = rest[0].strip()
    if _COMPARES.search(first) and not re.search(r"\b[kmnxj]\b|\d[kmnxj]\b", formula):
        raise RuleError(f"The label comes first, as in “{formula}: {first.strip()}”.")
    return _labelled(formula, first.strip(": "), game)


def _labelled(formula: str, label: str, game: str) -> Rule:
    if len(label) > LONGEST:
        raise RuleError(f"A label can have at most {LONGEST} characters.")
    rule = as_rule(formula.strip(), game)
    return Rule(rule, label) if label.strip() else rule
