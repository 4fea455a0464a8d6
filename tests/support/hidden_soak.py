"""Random lessons on boards that hide something. Two oracles, neither of which asks the panel:

- Twins. Two games differ only in what is hidden and get the same actions, so they must look alike.
- A record, kept here, of what was revealed. Nothing else may be drawn or named.
"""

import contextlib
import itertools
import json
import random
import re
from collections import Counter

import quetwidgets as qw
from quetwidgets.arranging import Give, Submit
from quetwidgets.boards.seat import Seat
from quetwidgets.core.grid import index_of, rows_of, squares
from quetwidgets.files.gate import Exit, outgoing
from tests.support.hands import Hands
from tests.support.rule_warnings import may_warn

FEEDBACK = ["live", "on request", "strict"]
SHAPES = [
    *(qw.Grid(3, 3), qw.Grid(3, 3), qw.Grid(2, 4, wrap=True), qw.Grid(2, 3, diagonals=True)),
    *(qw.Grid(1, 7, wrap=True), qw.Grid(6, 1)),
]
# They judge or advise, as the teacher asks, so their answers differ between twins.
VERDICTS = {"check", "submit", "hint", "explain"}


def looks(hands):
    """All that leaves a board: its view, and its picture."""
    return hands.view, hands.channel.still()


def text_of(hands):
    return json.dumps(hands.view, ensure_ascii=False) + repr(hands.channel.still())


def difference(one, other):
    """The first place where two things differ, for the message."""
    one, other = repr(one), repr(other)
    at = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)
    return [text[max(0, at - 150) : at + 150] for text in (one, other)]


class Lesson:
    """A board for each twin. `log` tells how a failure came about."""

    def __init__(self, chance, made, games, **options):
        self.chance, self.made, self.log = chance, made, [options]
        self.boards = [Hands(game, **options) for game in games]
        self.hands, self.game = self.boards[0], games[0]

    def send(self, intent, wait=True):
        self.log.append(intent)
        self.made[intent["do"]] += 1
        for hands in self.boards:
            hands.send(intent, wait)

    def in_a_cell(self, name, deed):
        """The deed is given a game, and which twin it is."""
        self.log.append(name)
        self.made["cell"] += 1
        for twin, hands in enumerate(self.boards):
            with contextlib.suppress(qw.QuetError):
                deed(hands.game, twin)

    def on_a_second_board(self, *intents):
        def use(game, twin):
            second = Hands(game)
            for intent in intents:
                second.send(intent)
            second.channel.close()

        self.in_a_cell(("second board", intents), use)

    def any_intent(self):
        """Mostly a button that is on offer; else any verb at all, with any fields."""
        chance, view, shape = self.chance, self.hands.view, self.game.shape
        fields = {
            "square": chance.choice(shape.squares),
            "to": chance.choice(shape.squares),
            "number": str(chance.randint(1, shape.top)),
            "key": str(chance.randint(1, shape.n if hasattr(self.game, "limit") else shape.top)),
            "line": chance.choice(["row", "column"]),
            "text": chance.choice(["row_rule(m)", "m + 1", "k < 4", "k > 0", "prime", ""]),
            "index": "0",
            "by": "1",
            "at": "99",
        }
        items = [item for part in view["sections"] for item in part["items"]]
        items = view["tools"] + chance.sample(items, min(3, len(items)))
        items += (self.hands.section("confirm") or {"items": []})["items"] * 9
        buttons = [item["intent"] for item in items if "intent" in item]
        verbs = [name[3:] for name in dir(self.hands.panel) if name.startswith("do_")]
        usual = ["click", "place", "select", "rule", "undo", "redo"]
        pool = chance.choice([buttons or usual, buttons or usual, usual, verbs])
        found = chance.choice(pool)
        return found if isinstance(found, dict) else fields | {"do": found}

    def compare(self, outward=looks):
        if len(self.boards) == 2:
            one, other = map(outward, self.boards)
            assert one == other, (difference(one, other), self.log)
            self.made["compared"] += 1

    def part(self):
        """The twins differ by right from here on, so only the record is left to judge."""
        del self.boards[1:]


class GridLesson(Lesson):
    """A Puzzle or an Arrangement, with Hide numbers, Hide rules or both."""

    def __init__(self, chance, made):
        self.chance, self.serial = chance, itertools.count(100)
        self.shape = shape = chance.choice(SHAPES)
        self.hiding = chance.choice([["numbers"], ["numbers"], ["rules"], ["numbers", "rules"]])
        self.numbers = numbers = list(range(1, shape.top + 1))
        # Where one twin has k, the other has `self.twin[k]`.
        moved = chance.sample(numbers, shape.top - 2) if "numbers" in self.hiding else []
        self.twin = {k: k for k in numbers} | dict(zip(moved, moved[1:] + moved[:1], strict=True))
        self.is_puzzle, is_pairwise = chance.random() < 0.65, chance.random() < 0.25
        books = self.new_pair() if is_pairwise else zip(*map(self.new_rule, numbers), strict=True)
        games, cells = [], chance.sample(numbers, shape.top)
        givens = chance.sample(range(shape.top), chance.choice([0, 1, 2]))
        for twin, rules in enumerate(books):
            rules = rules if is_pairwise else list(rules)
            game = qw.Arrangement(self.rows(cells, twin), rules, shape=shape)
            given = {shape.squares[s]: game.position.cells[s] for s in givens}
            games.append(game.puzzle(given) if self.is_puzzle else game)
        options = {
            "feedback": chance.choice(["live", *FEEDBACK]),
            "practice": chance.random() < 0.3,
        }
        super().__init__(chance, made, games, projector=True, **options)
        self.asks_advice, self.confirmed = chance.random() < 0.5, False
        self.shown, self.read, self.named = set(), set(), set()

    def rows(self, cells, twin):
        return rows_of([self.twin.get(k) if twin else k for k in cells], self.shape)

    def _versions(self, make):
        differ = "rules" in self.hiding and self.chance.random() < 0.7
        first = make(f"secret{next(self.serial)}")
        return first, make(f"secret{next(self.serial)}") if differ else first

    def new_rule(self, number):
        texts = ["k > 0", "k > 0", "k != 2", "k mod 4 != 1", "k != number + 1"]
        return self._versions(lambda label: qw.Rule(self.chance.choice(texts), label))

    def new_pair(self):
        texts = ["a + b != 7", "|a - b| != 2", "a + b != 5"]
        return self._versions(lambda label: qw.pairwise(self.chance.choice(texts), label))

    def run(self, actions):
        for _ in range(self.chance.choice([0, 4, 10])):
            self.act(before_hiding=True)
        self.send({"do": "resume"}, wait=False)  # A replay has no Hide buttons.
        for what in self.hiding:
            self.send({"do": f"hide_{what}"})
        for _ in range(actions):
            self.check()
            self.act()

    def act(self, before_hiding=False):
        if self.chance.random() < 0.25:
            self.change_elsewhere()
            return
        intent = self.any_intent()
        do = intent["do"]
        if do.startswith("hide") or (do in VERDICTS and not self.asks_advice):
            return
        if do in VERDICTS or (not before_hiding and self._reveals_a_difference(intent)):
            if not self.asks_advice:
                return
            self.part()
        before, could_swap = self.game.position, {k for _, k in self.shown}
        tells = do == "hint" and "Hint" not in [tool["text"] for tool in self.hands.view["tools"]]
        self.send(intent, wait=not before_hiding or self.chance.random() < 0.5)
        if before_hiding:
            return
        after, in_replay = self.game.position, self.hands.view["replay"]
        self.confirmed = in_replay and (self.confirmed or do == "confirm")
        written = self.contents(after) - self.contents(before)
        if do == "click" and not in_replay:
            self.shown |= {(s, k) for s, k in self.contents(before) if s == intent["square"]}
            assert "hidden" not in self.hands.label(intent["square"]), self.log
            could_swap |= {k for _, k in self.shown}
        if do in {"place", "click", "number", "drag", "hint"}:
            self.shown |= {(s, k) for s, k in written if self.is_puzzle or k in could_swap}
        if do == "rule" and not in_replay and (rule := after.rules[int(intent["key"]) - 1]):
            self.read |= set(re.findall(r"secret\d+", rule.label))
        self.named |= {int(intent[key]) for key in ("number", "key") if key in intent}
        if tells:
            self.named |= {int(k) for k in re.findall(r"(\d+) goes on", self.hands.notice)}

    def _reveals_a_difference(self, intent):
        def under(position):
            if intent["do"] == "rule":
                return position.rules[int(intent["key"]) - 1].label
            square = index_of(intent["square"], self.shape)
            return position.cells[square] or position.marks_on(square)

        is_click = intent["do"] in {"click", "rule"}
        return is_click and len({under(hands.game.position) for hands in self.boards}) > 1

    def change_elsewhere(self):
        chance, names = self.chance, self.shape.squares
        (square, other), k = chance.sample(names, 2), chance.choice(self.numbers)
        cells, rules = chance.sample(self.numbers, len(names)), self.new_rule(k)
        pair = self.new_pair() if self.game.position.pair and chance.random() < 0.7 else None

        def number(twin):
            return self.twin[k] if twin else k

        def assign(game, twin):
            game.rules.update(pair[twin] if pair else {k: rules[twin]})

        def fill(game, twin):
            written = self.rows(cells, twin)
            flat = zip(game.position.givens, itertools.chain(*written), strict=True)
            game.fill(rows_of([given or k for given, k in flat], self.shape))

        def mark(game, twin):
            second = Hands(game).do("pencil").do("place", square=square, number=number(twin))
            second.channel.close()

        deeds = {"undo": lambda game, _: game.undo(), "redo": lambda game, _: game.redo()}
        deeds["rule"] = assign
        if self.is_puzzle:
            deeds["place"] = lambda game, twin: game.place(square, number(twin))
            deeds["erase"] = lambda game, _: game.erase(square)
            deeds |= {"fill": fill, "mark": mark, "clear": lambda game, _: game.clear()}
        else:
            deeds["swap"] = lambda game, _: game.swap(square, other)
        name = chance.choice([*deeds, "second"])
        if name != "second":
            self.in_a_cell((name, square, other, k), deeds[name])
        elif self.is_puzzle:
            self.on_a_second_board({"do": chance.choice(["solve", "restart"])})
        else:
            self.on_a_second_board({"do": "drag", "square": square, "to": other})

    def contents(self, position):
        """Each number and each pencil mark that an open board would show, with its square."""
        return {
            (name, k)
            for square, name in enumerate(self.shape.squares)
            for k in (
                [position.cells[square]] if position.cells[square] else position.marks_on(square)
            )
        }

    def outline(self, game):
        """What the class may know: which squares are in use, and what was revealed."""
        at = game.position
        is_open = "numbers" not in self.hiding
        known = {found for found in self.contents(at) if is_open or found in self.shown}
        used = [(k is None, bool(at.marks_on(s))) for s, k in enumerate(at.cells)]
        steps = [*map(type, game.history)], [*map(type, game.undone)]
        return known, used, steps

    def check(self):
        hands = self.hands
        assert hands.panel.hides and hands.channel.for_readers() is None, self.log
        # Solve fills other squares in each twin, or a number is written over its equal in one.
        if self.outline(self.game) != self.outline(self.boards[-1].game):
            self.part()
        if self.has_cover():
            # The revision also counts the entries of the practice record.
            self.compare(lambda hands: (hands.view | {"rev": 0}, hands.channel.still()))
        elif self.game.position != self.boards[-1].game.position:
            self.part()
        if "rules" in self.hiding:
            told = set(re.findall(r"secret\d+", text_of(hands)))
            assert told <= self.read, (told - self.read, self.log)
        if "numbers" in self.hiding:
            self.check_numbers()
        self.made["checked"] += 1

    def has_cover(self):
        at = self.game.position
        numbers = "numbers" in self.hiding and self.contents(at) - self.shown
        labels = {word for rule in at.rules for word in re.findall(r"secret\d+", rule.label)}
        return numbers or ("rules" in self.hiding and labels - self.read)

    def check_numbers(self):
        view, still = looks(self.hands)
        labels = [spot["label"] for spot in view["scene"]["squares"]]
        if view["replay"]:  # Step through has asked, and shows all but the givens.
            assert self.confirmed, self.log
            labels = [label for label in labels if "given" in label]
        for label in labels + [spot.label for spot in still.scene.squares]:
            name, said = label.split(": ")
            drawn = {(name, int(k)) for k in re.findall(r"(?<!rule )(?<!touch )\b\d+", said)}
            assert drawn <= self.shown, (label, self.log)
        if view["replay"]:
            return
        hidden = set(self.game.position.cells) - {k for _, k in self.shown} - self.named
        said = f"{view['status']} {self.hands.notice}"
        said = re.sub(r"\d+ (of|to) \d+|scores?,? (of |more than )?\d+|Next to.*", "", said)
        assert not hidden & {int(k) for k in re.findall(r"\b\d+\b", said)}, (said, self.log)
        tray = (self.hands.section("tray") or {"items": []})["items"]
        lit = [item for part in view["sections"] for item in part["items"] if item.get("pressed")]
        marked = {item["key"] for item in lit + [item for item in tray if item.get("disabled")]}
        assert not marked & set(map(str, hidden)), (marked, self.log)


def _offering(step, secret):
    """Both twins offer m + step. All but the rule's example also offer a value of their own."""
    return qw.Rule(lambda m: {m + step} | ({secret + m % 7} if m != 6 else set()), "A secret")


class TorusLesson(Lesson):
    def __init__(self, chance, made):
        n = chance.choice([3, 3, 4])
        self.rules = [[_offering(1, 7700 + t), _offering(2, 8800 + 2 * t)] for t in (0, 1)]
        start = list(zip(chance.sample(squares(n), 2), (11, 13), strict=True))
        games = [
            qw.Alterations([row] * n, [column] * n, start=start, first=1)
            for row, column in self.rules
        ]
        super().__init__(chance, made, games, projector=True, feedback=chance.choice(FEEDBACK))
        self.revealed = None

    def run(self, actions):
        for intent in self.chance.sample(["hint", "hint", "rate", "solve", "rule"], 2):
            self.send({"do": intent, "key": "A"}, wait=self.chance.random() < 0.7)
        self.send({"do": "hide"})
        for _ in range(actions):
            if len({hands.game.phase for hands in self.boards}) > 1:
                return  # The end of a game is announced.
            self.check()
            self.act()

    def shared_moves(self):
        return [move for move in self.game.moves() if move in self.boards[-1].game.moves()]

    def act(self):
        chance, shared = self.chance, self.shared_moves()
        if chance.random() < 0.25:
            move, row = shared and chance.choice(shared), chance.choice("ABC")
            name, deed = chance.choice(
                [
                    ("undo", lambda game, _: game.undo()),
                    ("redo", lambda game, _: game.redo()),
                    (move, lambda game, _: move and game.play(move)),
                    (move, lambda game, _: move and game.play(move)),
                    (row, lambda game, twin: game.rows.update({row: self.rules[twin][1]})),
                ]
            )
            self.in_a_cell(name, deed)
            return
        if chance.random() < 0.03:
            self.on_a_second_board({"do": "hide"}, {"do": "reveal"}, {"do": "undo"})
            return
        intent = self.any_intent()
        do, is_hidden = intent["do"], self.game.position is not self.revealed
        # A new deal is drawn afresh for each twin, and a computer would play each its own way.
        if do in {"hide", "rate", "deal", "opponent"} or not (is_hidden or do in {"undo", "redo"}):
            return
        if do == "click":
            reaching = [
                {move for move in hands.game.moves() if move.to == intent["square"]}
                for hands in self.boards
            ]
            if reaching[0] != reaching[-1]:
                return  # A right guess is a move.
        if do == "hint" and "Hint" not in [tool["text"] for tool in self.hands.view["tools"]]:
            return
        self.send(intent)
        if do == "reveal":
            self.revealed = self.game.position
            assert ("open by" in text_of(self.hands)) == bool(self.game.moves()), self.log
        elif do in {"hint", "solve"}:
            assert not re.search(r"\b[A-D]\d\b(?<!from ..)", self.hands.notice), self.log
            self.check_record()
            self.send({"do": "decline"})  # Advice differs between the twins.

    def check_record(self):
        text = text_of(self.hands)
        assert not re.search(r"open by|preview\"|look\d|\b(77|88)\d\d\b", text), self.log

    def check(self):
        if self.game.position is self.revealed:
            return
        self.revealed = None
        assert self.hands.panel.hides and self.hands.channel.for_readers() is None, self.log
        self.compare()
        self.check_record()
        self.made["checked"] += 1


def _computer(game):
    return Give("A1", 1) if game.phase == "giving" else Submit(2, game.position.givens[1])


class MatchLesson(Lesson):
    """The twins have other hidden grids, and the rival has written other numbers, and more."""

    def __init__(self, chance, made, seat):
        games = [qw.Arranging(3), qw.Arranging(3)]
        against_computer = seat is Seat.BOTH and chance.random() < 0.3
        for game in games:
            for k, square in enumerate(chance.sample(squares(3), 9), 1):
                game.place(square, k)
            game.rules = ["k != number"] * 9
            game.seat(_computer if against_computer else None)
        options = {"practice": chance.random() < 0.3, "projector": chance.random() < 0.3}
        super().__init__(
            chance, made, games, seat=seat, feedback=chance.choice(FEEDBACK), **options
        )
        self.seat = seat

    def rivals(self):
        """At one screen, the rival is whoever's turn it is not."""
        return {3 - self.game.turn} if self.seat is Seat.BOTH else {1, 2} - set(self.seat.value)

    def run(self, actions):
        for _ in range(actions):
            if self.game.phase == "over":
                return
            assert self.hands.panel.hides, self.log
            self.compare(self.outward)
            self.made[self.game.phase] += 1
            self.act()

    def outward(self, hands):
        readers = hands.channel.for_readers()
        readers = readers and outgoing(readers, Exit.READERS)
        past = readers and [(part.positions, part.undone) for part in readers.parts.values()]
        cells = readers and [(at.cells, at.submitted) for at in readers.positions]
        view = hands.view | {"rev": 0}  # It counts the rival's moves.
        return view, hands.channel.still(), hands.channel.still(lasting=True), repr(past), cells

    def act(self):
        chance, game = self.chance, self.game
        square, k = chance.choice(squares(3)), chance.randint(1, 9)
        if chance.random() > 0.25:
            if (intent := self.any_intent())["do"] != "opponent":
                self.send(intent)
        elif game.phase == "giving":
            self.in_a_cell(("give", square, k), lambda game, _: game.give(square, k))
        elif self.seat is Seat.BOTH and game.turn == 1 and not game.opponent:
            # Player 2 will see their own grid, so the twins differ in player 1's.
            rows = [rows_of([k, twin + 1, *[None] * 7], 3) for twin in (0, 1)]
            self.in_a_cell(("submit", k), lambda game, twin: game.submit(1, rows[twin]))
        elif game.awaits_reply:
            self.send({"do": "reply"})
        elif chance.random() < 0.1:
            rival = chance.choice(sorted(self.rivals()))
            self.in_a_cell(("submit", rival), lambda game, _: game.submit(rival))
        else:
            rival = chance.choice(sorted(self.rivals()))

            def work(game, twin):
                for name in (square, "B2")[: twin + 1]:
                    game.puzzles[rival].place(name, k % 8 + twin + 1)

            self.in_a_cell(("work", rival, square, k), work)
            self.send(
                {"do": "decline"}
            )  # Any move drops a notice, and one twin may have made none.


def soak_hidden(lesson, lessons, actions, seed, **options):
    """Returns how many of each action were made, and how many views each oracle judged."""
    made = Counter()
    for i in range(lessons):
        with may_warn("accepts (every|no) number"):
            lesson(random.Random(f"{seed} {i}"), made, **options).run(actions)
    return made
