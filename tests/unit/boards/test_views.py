"""What boards show, and what their intents do."""

import json
import pickle
import queue

import pytest

import quetwidgets as qw
from quetwidgets.core.work import Job
from quetwidgets.jupyter import picture
from tests.support.games import BEST, SAMPLE, filled, match, played, question, still
from tests.support.hands import Hands
from tests.support.rule_warnings import warns


def test_selecting_a_number_lights_its_rule_neighbors_reads_and_tray():
    hands = Hands(qw.Arrangement.sample()).do("click", square="C3")
    assert hands.label("B3") == "B3: 8, neighbor of the selected number"
    assert hands.label("C1") == "C1: 5, read by the selected rule"
    assert [i["key"] for i in hands.section("rules")["items"] if i["pressed"]] == ["7"]
    ticked = [int(i["key"]) for i in hands.section("tray")["items"] if i.get("state") == "accepted"]
    assert ticked == list(range(2, 17, 2))


def test_three_ways_to_swap():
    hands = Hands(qw.Arrangement.sample())
    hands.do("drag", square="A1", to="A2").do("place", square="A3", number=16)
    hands.do("click", square="D1").do("swap").do("click", square="D4")
    assert (hands.game.grid[0], hands.game.grid[3]) == ([4, 1, 16, 9], [13, 11, 12, 10])


def test_a_rule_is_picked_from_suggestions_or_found_by_search():
    hands = Hands(qw.Arrangement(SAMPLE)).do("rule", key=3).pick("picker")
    assert hands.game.rules[3] == hands.game.suggest(3)[0]
    hands.do("search", text="power of 2").pick("picker")
    assert hands.game.rules[1].label == "Power of 2"
    assert "no longer on offer" in hands.do("pick", label="__import__('os')").notice
    assert hands.do("fill").do("confirm").game.check().ok


@pytest.mark.parametrize(
    ("feedback", "asks"), [("live", None), ("on request", "check"), ("strict", "submit")]
)
def test_faults_are_in_the_view_only_when_feedback_allows(feedback, asks):
    hands = Hands(question(), feedback=feedback).do("place", square="C1", number=5)
    if asks:
        assert "cannot touch" not in json.dumps(hands.view) + hands.panel.still().caption
        assert "broken" not in json.dumps(hands.view)
        hands.do(asks)
    assert hands.label("C1").endswith("breaks rule 3")
    assert ("hint" in hands.tools()) == (feedback != "strict")
    assert bool(hands.do("place", square="C1", number=9).section("Faults")) == (not asks)


def test_the_tray_replaces_only_a_number_that_is_shown_to_be_at_fault():
    hands = Hands(question()).do("place", square="C1", number=13).do("number", number=2)
    assert hands.game.grid[2][0] == 2 and hands.game.check().ok
    assert hands.do("number", number=13).game.grid[2][0] == 2


def test_a_number_may_be_taken_before_its_square_or_after():
    hands = Hands(question(), feedback="on request")
    hands.do("number", number=4).do("click", square="A1").do("number", number=1)
    hands.do("click", square="A2").do("click", square="A3").do("number", number=5)
    assert hands.do("number", number=2).game.grid[0] == [4, 1, 5, None]
    assert hands.do("click", square="A4").game.grid[0] == [4, 1, 5, 2]


def test_hints_nudge_then_tell_then_play_until_the_best_score():
    hands = Hands(question()).do("place", square="C1", number=5)
    nudge, told = hands.do("hint").notice, hands.do("hint").notice
    assert nudge != told and hands.game.score == 2
    for _ in range(100):
        hands.do("hint")
    assert (hands.game.score, hands.game.check().ok) == (15, True)


def test_solve_writes_a_best_grid_that_undo_takes_back():
    hands = Hands(question()).do("place", square="A1", number=9).do("solve")
    assert hands.game.score == 15
    assert hands.do("undo").game.score == 2


def test_a_solution_is_stepped_through_without_touching_the_puzzle():
    hands = Hands(question(), projector=True).do("explain").do("look", at=99)
    assert sum("empty" not in s["label"] for s in hands.view["scene"]["squares"]) == 15
    assert "replay" in hands.do("place", square="A1", number=1).notice
    assert hands.do("resume").game.history == ()


@pytest.mark.parametrize("change", [lambda p: p.place("A1", 9), lambda p: p.rules.update({3: {2}})])
def test_a_change_during_a_search_gets_no_stale_answer(change):
    hands = Hands(question()).do("solve", wait=False)
    assert "Solving" in hands.view["busy"]["text"]

    def overtaken():
        change(hands.game)
        return question().solve()
        yield

    hands.panel.job = Job(overtaken())
    hands.channel.advance()
    assert "busy" not in hands.view and hands.game.score <= 2


def test_stop_gives_the_best_so_far():
    a = qw.Arrangement.random(9, seed=1)
    a.fill_rules()
    hands = Hands(a.puzzle({"A1": 1})).do("solve", wait=False)
    while hands.panel.job.answer is None or hands.panel.job.answer.score < 5:
        hands.channel.advance(0.01)
    hands.do("stop")
    assert hands.game.score >= 5 and hands.game.check().ok


@pytest.mark.parametrize("change", [lambda p: p.erase("A1"), lambda p: p.rules.update({3: {2}})])
def test_a_move_made_before_a_cells_change_arrived_is_played_after_it(change):
    p = question()
    hands, old = Hands(p), {"do": "place", "rev": p.revision}
    hands.send(old | {"square": "A1", "number": "4"})
    change(p)
    hands.send(old | {"square": "A2", "number": "1"}).send(old | {"square": "A3", "number": "2"})
    hands.send(old | {"do": "undo"})
    assert p.grid[0][1:] == [1, None, None]


def test_a_late_undo_does_not_take_back_a_move_that_its_sender_never_saw():
    p = question()
    hands, rev = Hands(p), p.revision
    p.place("A1", 4)
    assert "not played" in hands.send({"do": "undo", "rev": rev}).notice
    assert p.grid[0][0] == 4


def test_between_two_players_a_late_move_survives_a_new_rule_but_not_another_move():
    g = torus(qw.alter.plus(1), qw.alter.times(2))
    hands, late = Hands(g), {"do": "click", "square": "B1", "rev": g.revision}
    g.rows["D"] = qw.alter.plus(2)
    assert hands.send(late).game.pawns[1].square == "B1"
    m = qw.Arranging(3)
    hands, late = Hands(m), {"do": "click", "square": "B1", "rev": m.revision}
    m.place("A1")
    assert "not played" in hands.send(late).notice and len(m.history) == 1


def ruled_but_one():
    m = match("ruling")
    m.rules.update(dict.fromkeys(range(1, 16), qw.classes.anything))
    return Hands(m)


def giving_to_the_computer():
    m = match("giving")
    m.seat(qw.Computer("easy", nodes=50))
    return Hands(m)


def undecided_for_the_computer():
    g = qw.Alterations.sample(start=[("A1", 1), ("E4", 10**30)], first=2)
    g.seat(qw.Computer("easy", nodes=50))
    return Hands(g)


def changing(game, key):
    return Hands(game).do("rule", key=key).do("change")


WRITINGS = {
    "fill an arrangement": (lambda: Hands(qw.Arrangement(SAMPLE)), lambda h: h.do("fill")),
    "fill a torus": (lambda: Hands(qw.Alterations(n=3, seed=1)), lambda h: h.do("fill")),
    "a first rule": (lambda: Hands(qw.Alterations(n=3)), lambda h: h.pick("picker")),
    "a number's": (lambda: changing(qw.Arrangement.sample(), 3), lambda h: h.pick("picker", 1)),
    "a row's": (
        lambda: changing(qw.Alterations.sample(seed=1), "A"),
        lambda h: h.pick("picker", 1),
    ),
}


@pytest.mark.parametrize("name", WRITINGS)
def test_a_rule_written_on_a_board_is_one_step_of_undo_but_not_for_whoever_is_sent_the_game(name):
    make, write = WRITINGS[name]
    hands = make()
    before = hands.game.position
    after = write(hands).game.position
    assert after != before and not pickle.loads(pickle.dumps(hands.game)).can_undo
    assert hands.do("undo").game.position == before and not hands.game.can_undo
    assert hands.do("redo").game.position == after and not hands.game.can_redo


def test_undoing_the_last_rule_takes_back_the_deal_and_leaves_a_rule_that_a_cell_assigned():
    g = qw.Alterations(["m + 1"] * 2, {1: "m + 2"}, seed=1)
    hands = Hands(g).do("pick", text="m + 3", slot="column/1")
    g.rows["A"] = "m + 5"
    assert g.phase == "playing"
    hands.do("undo")
    assert (g.phase, g.pawns, g.rows["A"].label, g.columns.missing) == ("ruling", {}, "m + 5", [2])


FOR_GOOD = {
    "fill a match": lambda: Hands(match("ruling")).do("fill"),
    "deal": lambda: Hands(played(qw.Alterations.preset("tiny", seed=1))).do("deal"),
    "hide the grid": lambda: ruled_but_one().pick("picker"),
    "give to the computer": lambda: giving_to_the_computer().do("place", square="A1", number=1),
    "rewrite for the computer": lambda: undecided_for_the_computer().do("limit"),
    "submit": lambda: Hands(match("solving")).do("ready").do("submit"),
}


@pytest.mark.parametrize("deed", FOR_GOOD)
def test_what_cannot_be_undone_is_done_only_if_confirmed_at_once(deed):
    for between in (lambda h: h.do("decline"), lambda h: h.game._touch()):
        hands = FOR_GOOD[deed]()
        before = hands.game.position
        between(hands)
        assert hands.section("confirm") is None
        assert "nothing was done" in hands.do("confirm").notice
        assert hands.game.position is before
    hands = FOR_GOOD[deed]().do("hello")
    before = hands.game.position
    assert hands.pick("confirm").game.position is not before


def test_a_gift_is_taken_back_until_a_grid_is_shown():
    hands = Hands(match("giving")).do("place", square="A1", number=1)
    hands.do("place", square="B1", number=2).do("undo").do("undo")
    assert (hands.game.phase, hands.game.turn, hands.tools()) == ("giving", 1, ["opponents"])
    assert "hidden grid" in hands.do("undo").notice
    hands.do("place", square="A1", number=1).do("place", square="B1", number=2).do("ready")
    assert hands.do("undo").game.phase == "solving"


def test_a_choice_from_an_old_list_does_not_write_the_next_rule():
    hands = Hands(qw.Alterations(n=3, seed=1))
    first, second = (choice["intent"] for choice in hands.section("picker")["items"][:2])
    assert "no longer on offer" in hands.send(first).send(second).notice
    assert len(hands.game.history) == 1


@pytest.mark.parametrize("in_a_cell", [False, True])
def test_limit_puts_back_the_games_own_limit(in_a_cell):
    hands = Hands(qw.Alterations.sample(seed=1, limit=None if in_a_cell else 100))
    if in_a_cell:
        hands.game.limit = 100
    assert hands.do("limit").game.limit is None
    assert hands.do("deal").do("confirm").do("limit").game.limit == 100


def test_limit_says_what_it_rewrote_and_a_second_press_restores_it():
    g = qw.Alterations.sample(start=[("A1", 10_003), ("B2", 1)])
    hands = Hands(g, projector=True).do("limit")
    assert "now 10,000. That rewrote 1 number: 10003 as 7." in hands.notice
    assert "limit" in hands.tools()
    assert hands.do("limit").game.pawns[1].integer == 10_003


@warns("nearly always gives")
def test_an_undecided_game_is_replayed_or_dealt_again():
    g = torus(lambda m: 10**9 + 1, qw.alter.plus(1))
    for _ in range(2):
        g.play(g.moves()[0])
    g.rows, g.columns = [[qw.alter.power_of_2_minus_m] * 6] * 2
    hands = Hands(g)
    assert g.phase == "undecided" and {"replay", "deal"} <= set(hands.tools())
    assert "move 1 of" in hands.do("replay").do("step", by=1).view["title"]
    assert hands.do("resume").do("deal").do("confirm").game.history == ()


def test_against_the_computer_the_picture_shows_the_players_own_grid():
    hands = giving_to_the_computer().do("place", square="A1", number=1).do("confirm")
    square = next(name for name, _ in filled(SAMPLE) if "empty" in hands.label(name))
    hands.do("place", square=square, number=16)
    for drawn in (hands.panel.still(), still(hands.game)):
        shown = [spot.label for spot in drawn.scene.squares if "empty" not in spot.label]
        assert len(shown) == 2 and any(label.startswith(f"{square}: 16") for label in shown)


def test_hiding_keeps_numbers_and_rules_out_of_the_view_until_clicked():
    hands = Hands(qw.Arrangement.sample(), projector=True).do("hide_numbers").do("hide_rules")
    assert hands.label("A4") == "A4: hidden"
    assert "Prime" not in json.dumps(hands.view) + repr(hands.panel.still())
    hands.do("click", square="A4").do("rule", key=6)
    assert hands.label("A4") == "A4: 16"
    assert [i["key"] for i in hands.section("rules")["items"] if i["text"] != "hidden"] == ["6"]


def numbers_shown(hands):
    scenes = [hands.view["scene"] or {"squares": []}]
    return {
        s["label"].split(",")[0] for x in scenes for s in x["squares"] if "empty" not in s["label"]
    }


def test_the_hand_over_screen_keeps_each_grid_from_the_other_player():
    hands = Hands(match("giving"))
    assert not numbers_shown(hands)
    assert "hidden grid" in hands.do("undo").notice
    hands.do("place", square="A1", number=1).do("click", square="D1").do("number", number=3)
    assert hands.view["scene"] is None
    assert "First say" in hands.do("place", square="B1", number=2).notice
    hands.do("ready")
    for square, k in filled(BEST):
        hands.do("place", square=square, number=k)
    assert len(numbers_shown(hands)) == 15
    assert all("empty" in spot.label for spot in hands.panel.still().scene.squares)
    assert hands.do("submit").do("confirm").view["scene"] is None
    assert numbers_shown(hands.do("ready")) == {"A1: 1"}
    assert hands.do("submit").do("confirm").view["status"] == "Player 1 wins, 15 squares to 1."


def test_on_the_board_only_its_owner_writes_a_rule():
    hands = Hands(match("ruling"))
    offered = hands.section("picker")["items"][0]["intent"]
    assert "player 2's to write" in hands.do("rule", key=2).send(offered).notice


def torus(row, column):
    return qw.Alterations([row] * 6, [column] * 6, [("B3", 3), ("F6", 1)])


def test_cards_show_their_working_and_destinations_their_preview():
    hands = Hands(torus(qw.alter.times(2), qw.alter.plus(4)))
    row, column = (card["detail"] for card in hands.section("options")["items"])
    assert row == "2·3 = 6.\n6 mod 6 = 0 goes nowhere."
    assert column.endswith("7 mod 6 = 1, which reaches A3, B2, B4 or C3.")
    open_squares = {
        s["name"]: s["preview"] for s in hands.view["scene"]["squares"] if "preview" in s
    }
    assert list(open_squares) == ["A3", "B2", "B4", "C3"]
    assert "7" in [shape[4] for shape in open_squares["B2"]]


def test_a_square_that_two_values_reach_asks_which():
    hands = Hands(torus(qw.alter.plus(-2), qw.alter.plus(4))).do("click", square="B4")
    assert not hands.game.history
    assert hands.pick("doubt", 1).game.grid[1][2] == 7


def test_an_undecided_game_offers_a_limit_and_names_the_rule():
    g = qw.Alterations(
        [qw.alter.power_of_2_minus_m] * 3, [qw.alter.times(3)] * 3, [("A1", 10**9), ("B2", 1)]
    )
    hands = Hands(g)
    assert "Undo, set a limit, or deal again" in hands.view["status"]
    assert "For 1000000000, row A" in hands.section("options")["items"][0]["detail"]
    assert hands.do("limit").game.limit == 10_000


def test_the_computer_is_seated_from_the_board_and_answers():
    hands = (
        Hands(qw.Alterations.sample(seed=1, first=1, limit=100))
        .do("opponents")
        .pick("opponents", 1)
    )
    hands.do("click", square=hands.game.moves()[0].to)
    if hands.section("doubt"):
        hands.pick("doubt")
    assert hands.game.turn == 1 and hands.notice.startswith("Player 2 turns")


def test_winning_moves_the_losing_move_and_the_replay():
    g = qw.Alterations([qw.alter.plus(1)] * 3, [qw.alter.times(2)] * 3, seed=2)
    hands, wins = Hands(g).do("rate"), g.winning_moves()
    marked = {s["name"] for s in hands.view["scene"]["squares"] if s["label"].endswith("wins")}
    assert marked == {move.to for move in wins if not isinstance(wins, dict) or wins[move]}
    played(g)
    hands.do("blunder")
    assert str(g.losing_move()) in (hands.view["status"], hands.notice)
    hands.do("resume").do("replay").do("step", by=1)
    assert hands.view["title"].endswith(f"move 1 of {len(g.history)}")


def test_an_opponent_that_fails_is_reported_on_the_board():
    g = torus(qw.alter.plus(1), qw.alter.times(2))
    g.opponent = lambda game: 1 // 0
    hands = Hands(g).do("click", wait=False, square="B1")
    hands.channel.advance(1)
    assert "ZeroDivisionError" in hands.notice and "reply" in hands.tools()


def test_a_board_that_cannot_be_drawn_says_so(monkeypatch):
    hands = Hands(question())
    monkeypatch.setattr(hands.panel, "screen", lambda: 1 // 0)
    hands.channel.receive({"do": "hello"})
    assert "ZeroDivisionError" in hands.notice and hands.tools() == ["undo"]


@warns("nearly always gives")
def test_a_huge_integer_travels_as_short_text():
    g = torus(lambda m: 10**5000 + 1, qw.alter.plus(1))
    g.play(g.moves()[0])
    assert "5,001 digits" in Hands(g).label("B3")
    assert len(json.dumps(Hands(g).view)) < 30_000


def test_boards_stay_in_step_and_never_read_their_view_back():
    p = question()
    first, second = qw.Board(p), qw.Board(p)
    first.view = '{"rev": 99}'
    first._receive(None, {"id": "1", "rev": 0, "do": "place", "square": "A1", "number": "4"})
    assert all("A1: 4" in board.view for board in (first, second))
    first.close(), second.close()
    assert not p._observers


@pytest.mark.parametrize(("thing", "options"), [(3, {}), (question(), {"feedback": "loud"})])
def test_a_board_refuses_what_it_cannot_show(thing, options):
    with pytest.raises(qw.InputError):
        qw.Board(thing, **options)


def offers(hands, text):
    return hands.do("search", text=text).section("picker")


@pytest.mark.parametrize(
    ("text", "first", "detail"),
    [
        ("k^2+1", "k^2+1", "1 → 2;  2 → 5;  3 → 10"),
        ("m/2", "m/2", "1 → none;  2 → 1"),
        ("m + 5", "m + 5", "Add 5."),
        ("9^9^9", "9^9^9", "can't be computed"),
        ("totient", "φ(|m|)", ""),
    ],
)
def test_the_rule_box_shows_what_an_alteration_gives(text, first, detail):
    found = offers(Hands(qw.Alterations(n=3)), text)
    assert found["items"][0]["text"] == first and detail in found["items"][0]["detail"]
    assert "problem" not in found["search"]


@pytest.mark.parametrize(
    "text", ["k mod 2 = 0", "2^j + 2j", "k > 3", "k divides sum(row)", "1/k = 0"]
)
def test_the_rule_box_says_that_a_rule_fits_just_when_the_judge_does(text):
    a = qw.Arrangement.sample()
    hands = Hands(a).do("click", square="B2").do("change")
    fits = offers(hands, text)["items"][0].get("tone") != "bad"
    hands.do("pick", text=text, slot=3)
    assert a.history and a.check().ok == fits


def test_enter_takes_no_reading_of_a_doubtful_formula_and_none_meant_for_another_rule():
    hands = Hands(qw.Alterations(n=3))
    assert len(offers(hands, "1/2m")["items"]) >= 2
    assert "not a rule yet" in hands.do("pick", text="1/2m", slot="row/0").notice
    hands.do("pick", text="3m + 1", slot="row/0").do("pick", text="3m + 1", slot="row/0")
    assert (len(hands.game.rows), len(hands.game.columns)) == (1, 0)


def test_the_picture_of_a_grid_that_has_just_been_hidden_waits_for_no_pause(monkeypatch):
    game, published = match("ruling"), queue.Queue()
    monkeypatch.setattr(picture, "_PAUSE_SECONDS", 1000)
    monkeypatch.setattr(
        picture.Picture, "_publish", lambda self, how: published.put(self._shown[0])
    )
    board = qw.Board(game)
    board._picture = picture.Picture(board.channel, print)
    game.fill_rules()
    assert all(spot.empty for spot in published.get(timeout=60).scene.squares)
    board.close()


def test_nor_does_the_picture_wait_when_more_is_hidden(monkeypatch):
    published = queue.Queue()
    monkeypatch.setattr(picture, "_PAUSE_SECONDS", 1000)
    monkeypatch.setattr(
        picture.Picture, "_publish", lambda self, how: published.put(self._shown[0])
    )
    board = qw.Board(qw.Arrangement.sample(), projector=True)
    board._picture = picture.Picture(board.channel, print)
    for do in ("hide_numbers", "hide_rules"):
        board._receive(None, {"do": do, "to": "hide", "rev": board.game.revision})
        still = published.get(timeout=60)
    assert {shown.text for _, shown in still.rules} == {"hidden"}
    board.close()


def test_a_told_hint_lights_the_numbers_whose_rules_it_uses():
    p = qw.Puzzle.generate(4, "starter", 1)
    hint, hands = p.hint(), Hands(p).do("hint").do("hint")
    (rule,) = hint.rules
    home = next(square for square, k in p.givens.items() if k == rule)
    assert f"Rule {rule} wants" in hands.notice and "look here" in hands.label(home)
