"""A page's tables answer as the rules that they were made from, on every square of every grid."""

from itertools import permutations, product

import pytest

import quetwidgets as qw
from quetwidgets.arranging.board.tables import PageTables
from quetwidgets.rules.at import Site

RULES = {
    "row": lambda k, at: k < at.row[0] + 1,
    "column": lambda k, at: k < at.column[0] + 1,
    "neighbors": lambda k, at: k < at.neighbors[0] + 1,
    "square": lambda k, at: k != at.square.row + at.square.column,
    "a named square": lambda k, at: k < at["B1"] + 1,
    "a numbered column": "k < sum(column(1)) - 1",
    "a lettered row": "k < sum(row A) - 1",
}


def accepts(tables, k, m, home, cells):
    entry = tables["rules"][k - 1][home][m - 1]
    while entry > 0:
        offset, *branches = tables["forks"][entry - 1]
        entry = branches[cells[home + offset] - 1 if offset else 0]
    return entry == 0


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_however_a_rule_finds_its_squares(rule):
    puzzle = qw.Puzzle(2, [rule] * 4)
    tables = PageTables(puzzle.position).as_json()
    for cells, home, m in product(permutations(range(1, 5)), range(4), range(1, 5)):
        due = puzzle.rules[cells[home]].test(m, Site(2, home, cells)).value
        assert accepts(tables, cells[home], m, home, cells) == due
