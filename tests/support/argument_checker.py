"""Follows a hint's steps as a pupil would, from the game's definition and no code of the package.

A step may use only the rules that it names. `holes` is how many squares a best grid leaves empty.
"""

import re
from itertools import combinations, product

from tests.support.arranging_oracle import View, accepts


class Game:
    """`rules` has a set or a plain function for each number; or it is one function of a pair."""

    def __init__(self, rules, rows, columns=None, wrap=False, diagonals=False):
        columns = columns or rows
        self.rules, self.side, self.top = rules, rows, rows * columns
        spots = list(product(range(rows), range(columns)))
        self.names = [f"{chr(65 + r)}{c + 1}" for r, c in spots]

        def gap(a, b, size):
            return min(abs(a - b), size - abs(a - b)) if wrap else abs(a - b)

        ways = {(0, 1), (1, 0), *([(1, 1)] * diagonals)}
        self.around = {
            name: [
                other
                for other, (i, j) in zip(self.names, spots, strict=True)
                if (gap(r, i, rows), gap(c, j, columns)) in ways
            ]
            for name, (r, c) in zip(self.names, spots, strict=True)
        }

    def grid(self, cells):
        return {name: k for name, k in zip(self.names, cells, strict=True) if k}

    def unused(self, grid):
        return set(range(1, self.top + 1)) - {*grid.values()}

    def empty(self, grid):
        return set(self.names) - {*grid}

    def refuses(self, grid, home, k):
        j = grid[home]
        if callable(self.rules):
            return not (self.rules(j, k) and self.rules(k, j))
        view = View(self.side, self.names.index(home), [grid.get(name) for name in self.names])
        return accepts(self.rules[j - 1], k, view) is False

    def breaks(self, grid, rules):
        homes = [home for home, j in grid.items() if j in rules]
        pairs = ((home, grid[s]) for home in homes for s in self.around[home] if s in grid)
        return any(self.refuses(grid, home, k) for home, k in pairs)

    def numbers_left(self, grid, squares, rules, among):
        return {k for k in among if any(not self.breaks(grid | {s: k}, rules) for s in squares)}

    def squares_left(self, grid, k, rules, among):
        return {s for s in among if not self.breaks(grid | {s: k}, rules)}

    def leaves_at_most(self, most, grid, count):
        """Whether so many rules leave a square so few ways, or one fewer do so for a number."""
        unused, empty, numbers = self.unused(grid), self.empty(grid), range(1, self.top + 1)
        return any(
            len(self.numbers_left(grid, [s], rules, unused)) <= most
            for s in empty
            for rules in combinations(
                [*unused, *filter(None, map(grid.get, self.around[s]))], count
            )
        ) or any(
            len(self.squares_left(grid, k, rules, empty)) <= most
            for rules in (combinations(numbers, count - 1) if count else ())
            for k in unused
        )


def length(steps):
    """Rules looked up, numbers tried, and looks over the whole grid."""
    looks = {(step.trial, step.numbers) for step in steps if step.kind == "number"}
    return sum(len(step.rules) + (step.kind in {"try", "forced"}) for step in steps) + len(looks)


def numbers_in(text):
    return {int(k) for k in re.findall(r"\b\d+\b", text)}


def squares_in(text):
    return set(re.findall(r"\b[A-Z]\d+\b", text))


class Checker:
    def __init__(self, game, cells, hint, holes, wants):
        self.game, self.hint, self.holes, self.wants = game, hint, holes, wants
        self.written = game.grid(cells)
        self.start = {s: k for s, k in self.written.items() if s not in hint.take_back}
        self.left, self.spare = {}, set()
        self.forced, self.refuted, self.unargued = set(), set(), set()

    def check(self):
        """Returns whether the steps prove the move, with no appeal to a search."""
        hint, trial = self.hint, ()
        for step in hint.steps:
            grid = self.start | dict(step.trial)
            assert len(grid) == len(self.start) + len(step.trial)
            if step.kind not in {"try", "forced", "fault", "search", "lift"}:
                # Nothing is supposed in silence, and nothing is dropped before it has failed.
                assert step.trial == trial[: len(step.trial)]
                assert step.trial == trial or trial[: len(step.trial) + 1] in self.refuted
            assert not step.rules or step.kind in {"square", "number", "fault"}
            assert {*step.squares} <= {*step.looks}
            self.read(step, grid)
            getattr(self, step.kind.replace(" ", "_") + "_")(step, grid)
            trial = step.trial
        last = hint.steps[-1]
        if hint.square:
            assert (last.squares, last.numbers, last.trial) == ((hint.square,), (hint.number,), ())
            return last.kind == "place"
        mistakes = {((s, self.written[s]),) for s in hint.take_back}
        assert last.squares == hint.take_back and mistakes <= self.refuted | self.unargued
        return mistakes <= self.refuted

    def read(self, step, grid):
        """The sentence says what the data do, and names its rules."""
        text, is_pair = step.text, callable(self.game.rules)
        assert re.fullmatch(r"\S.*[.?]", text) and "  " not in text
        if step.kind in {"fault", "search"}:
            assert {*step.numbers} <= numbers_in(text) or " more" in text
            return
        for k in step.rules if is_pair or len(step.rules) == 1 else ():
            assert text.startswith(
                f"{'The rule' if is_pair else f'Rule {k}'} wants {self.wants[k]}"
            )
        for k in step.rules:
            text = text.replace(self.wants[k], "it")
        assert {*step.rules} <= numbers_in(text)
        if " more " in text:
            return
        if found := re.search(r"leaves (.+) (?:for|next to) (\w+)\.", text):
            said = numbers_in(found[0].split(" next")[0]), squares_in(found[0])
            if step.kind != "dead end":
                assert said == ({*step.numbers}, {*step.squares} if "for" in found[0] else set())
        elif step.kind in {"try", "forced", "place", "spare", "lift"} or "only " in text.lower():
            assert {*step.numbers} <= numbers_in(text) or step.kind == "number"
            assert {*step.squares} <= squares_in(text) or step.kind == "square"
        if found := re.search(r"so (\d+) can't touch ([^.]+)", text):
            pairs = product([int(found[1])], numbers_in(found[2]))
        elif found := re.search(r"Rules (.+) refuse (\d+)", text):
            pairs = product(numbers_in(found[1]), [int(found[2])])
        for j, k in pairs if found and "touch" in text and "leaves" not in found[0] else ():
            assert self.game.refuses({"A1": j}, "A1", k)

    def numbers_for(self, trial, squares, grid):
        """What earlier steps have left for these squares."""
        wider = (v for (at, some), v in self.left.items() if at == trial and {*squares} <= {*some})
        return self.game.unused(grid).intersection(*wider)

    def squares_for(self, trial, k, grid):
        return self.left.get((trial, (k,)), self.game.empty(grid))

    def square_(self, step, grid):
        assert {*step.squares} <= self.game.empty(grid)
        among = self.numbers_for(step.trial, step.squares, grid)
        left = self.game.numbers_left(grid, step.squares, step.rules, among)
        assert left == {*step.numbers} and (left < among or not step.rules)
        if found := re.search(r"\. Of (\d[^.]*), that leaves", step.text):
            assert numbers_in(found[1]) == among or "more" in found[1]
        assert "Of the unused" not in step.text or among == self.game.unused(grid)
        self.left[step.trial, step.squares] = left

    def number_(self, step, grid):
        (k,) = step.numbers
        among = self.squares_for(step.trial, k, grid)
        left = self.game.squares_left(grid, k, step.rules, among)
        assert k in self.game.unused(grid) and left == {*step.squares}
        assert left < among or not step.rules
        self.left[step.trial, (k,)] = left

    def spare_(self, step, grid):
        things = step.squares or step.numbers
        assert len({*things}) == self.holes and str(self.game.top - self.holes) in step.text
        assert all(self.left[step.trial, (thing,)] == set() for thing in things)
        self.spare.add((step.trial, things))

    def is_needed(self, trial, thing):
        """Whether a best grid has to fill this square, or to use this number."""
        return not self.holes or any(
            at == trial[: len(at)] and type(things[0]) is type(thing) and thing not in things
            for at, things in self.spare
        )

    def ways(self, trial, thing, grid):
        if isinstance(thing, int):
            ways = {(s, thing) for s in self.squares_for(trial, thing, grid)}
        else:
            ways = {(thing, k) for k in self.numbers_for(trial, [thing], grid)}
        return {way for way in ways if (*trial, way) not in self.refuted}

    def expect_only_way(self, trial, move):
        grid = self.start | dict(trial)
        assert any(self.is_needed(trial, x) and self.ways(trial, x, grid) == {move} for x in move)

    def try_(self, step, grid):
        assert step.trial[-1] == (*step.squares, *step.numbers)
        assert len({*grid.values()}) == len(grid)

    def forced_(self, step, grid):
        self.try_(step, grid)
        self.expect_only_way(step.trial[:-1], step.trial[-1])
        self.forced.add(step.trial)

    def place_(self, step, grid):
        self.expect_only_way((), (*step.squares, *step.numbers))

    def dead_end_(self, step, grid):
        trial, things = step.trial, step.squares or step.numbers
        assert all(self.is_needed(trial, thing) for thing in things)
        ways = {way for thing in things for way in self.ways(trial, thing, grid)}
        assert len({k for _, k in ways}) < len(things)
        assert not step.squares or {k for _, k in ways} == {*step.numbers}
        while trial in self.forced:
            trial = trial[:-1]
        assert re.search(rf"So {trial[-1][1]} can't (go|stay) on {trial[-1][0]}\.$", step.text)
        self.refuted.add(trial)

    def fault_(self, step, grid):
        if step.rules:
            assert self.game.breaks(grid, step.rules) and not self.game.breaks(
                self.start, step.rules
            )
            assert {*step.rules} <= numbers_in(step.text)
        else:
            assert len({grid[s] for s in step.looks}) == 1 < len(step.looks)
            assert {*step.looks} == squares_in(step.text) or " more" in step.text
        self.refuted.add(step.trial)

    def lift_(self, step, grid):
        assert step.squares == self.hint.take_back

    def search_(self, step, grid):
        if step.trial or self.hint.square:
            assert re.search("No short argument was found|No time was left", step.text)
        self.unargued.add(step.trial)


def proves(game, puzzle, hint, holes=0, cells=None):
    wants = {k: rule.wants for k, rule in enumerate(puzzle.position.rules, 1)}
    return Checker(game, cells or puzzle.position.cells, hint, holes, wants).check()
