"""Practice on the torus: the pupil finds each value and each square, and slips earn help."""

import contextlib
import json
import random
import re

import pytest

import quetwidgets as qw
from quetwidgets import alter
from quetwidgets.alterations.slips import Evaluation, Landing
from quetwidgets.boards.seat import Seat
from quetwidgets.core.grid import squares
from tests.support.hands import Hands
from tests.support.paths import ROOT
from tests.support.rule_warnings import may_warn, warns


def torus(row, m=12, column="m + 101", n=6, **options):
    start = [("B2", m), ("E5" if n > 4 else "C3", 2)]
    return qw.Alterations([row] * n, [column] * n, start=start, first=1, **options)


def chosen(row, m=12, **options):
    return Hands(torus(row, m, **options), practice=True).do("only", line="row")


def words(hands):
    """All the text of a view that a person or a screen reader meets."""
    view = hands.view
    texts = [view["status"], hands.notice, *(s["label"] for s in view["scene"]["squares"])]
    texts += [shape[4] for shape in view["scene"]["shapes"]]
    for section in view["sections"]:
        texts += [section["heading"], json.dumps(section.get("table", ""))]
        texts += [f"{item['text']} {item.get('detail', '')}" for item in section["items"]]
    return " ".join(texts)


def mentions(text, value):
    return re.search(rf"(?<![\dA-Z]){abs(value)}(?!\d)", text) is not None


@pytest.mark.parametrize(
    ("rule", "m", "answer", "nudge"),
    [
        (alter.divisor_count, 12, 28, "Did you work out σ? You need d"),
        (alter.divisor_count, 12, 5, "Which are its smallest and its largest divisors?"),
        (alter.divisor_count, 36, 10, "all different?"),
        (alter.divisor_count, 12, 7, "Can you write your working down"),
        (alter.sigma, 12, 6, "Did you work out d? You need σ"),
        (alter.sigma, 12, 16, "largest divisors?"),
        (alter.phi, 15, 14, "for a prime?"),
        (alter.plus(3), 7, 8, "Not 8. Can you work backwards"),
        ("phi(m) + 1", 15, 8, "Did you stop at φ(m)?"),
        (lambda m: 3 * m + 1, 7, 24, "Which operation comes first?"),
        ("m^2", 7, 14, "by the exponent?"),
        ("m^2", -7, -49, "signs?"),
        ("m + 3 if m is prime, else m^2", 7, 49, "Which case holds for"),
        (alter.divided_by(2), 7, 3, "Which way does the rule round?"),
        (alter.power_mod(3, 17), 5, 125, "take the remainder?"),
        ("m mod 7", -9, -2, "Can a remainder be negative?"),
        (alter.order_mod(17), 4, 16, "smaller exponents?"),
        (alter.digit_sum, 47, 148, "Did you use the rule of row B?"),
        (lambda m: len(str(m)) + 20, 47, 4, "take off the laps?"),
    ],
)
def test_a_wrong_value_gets_the_nudge_that_fits(rule, m, answer, nudge):
    assert nudge in chosen(rule, m).do("answer", value=answer).notice


def test_help_comes_in_three_stages_and_outlasts_a_restart(tmp_path):
    hands = chosen(alter.sigma, 12)
    assert "pairs" not in words(hands.do("answer", value=1))
    assert "12 = 1·12 = 2·6 = 3·4" in words(hands.do("answer", value=2))
    assert not mentions(words(hands), 28)
    qw.save(hands.game, tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text())["version"] == 2
    hands = Hands(qw.load(tmp_path / "game.json"), practice=True).do("only", line="row")
    assert "1 + 2 + 3 + 4 + 6 + 12 = 28" in words(hands.do("answer", value=3))
    assert hands.do("click", square="B6").game.history == ()
    hands.do("answer", value=" 28 ").do("click", square="B6")
    assert hands.game.pawns[1] == ("B6", 28)
    assert hands.game.record.concepts == {
        "σ(|m|)": (0, 1),
        "counting round the torus, mod 6": (1, 0),
    }
    assert hands.do("undo").game.record.wrong == 1


@pytest.mark.parametrize("text", ["", "twelve", "6·2", "1.5", "1e1", "9" * 400])
def test_what_is_no_integer_is_no_slip(text):
    hands = chosen(alter.sigma).do("answer", value=text)
    assert "Type one integer" in hands.notice
    assert not hands.game.record


@pytest.mark.parametrize(
    ("square", "nudge"),
    [("C3", "not in line"), ("B2", "You stand on"), ("B3", "again"), ("B5", "again")],
)
def test_a_wrong_square_gets_the_nudge_that_fits(square, nudge):
    hands = chosen("m + 2").do("answer", value=14)
    assert nudge in hands.do("click", square=square).notice
    assert hands.game.record.wrong == 1


def test_a_rule_with_no_value_or_no_open_square_leaves_the_other():
    hands = chosen(alter.inverse_mod(15))
    assert "share the factor 3" not in words(hands)
    assert "share the factor 3" in hands.do("none").notice
    assert "does have a value" in hands.do("only", line="column").do("none").notice
    assert "There is an open" in hands.do("answer", value=113).do("blocked").notice
    hands = chosen("m + 6").do("answer", value=18)
    assert "right distance. You stand on B2" in hands.do("click", square="B2").notice
    assert hands.do("blocked").section("options")["items"][0]["state"] == "no move"
    assert (hands.game.record.right, hands.game.record.wrong) == (2, 0)


@pytest.mark.parametrize(
    ("rule", "m"),
    [(alter.secant, 3), (alter.phi, 10_403), (alter.power_of_2_minus_m, 50_000), (alter.prime, 99)],
)
def test_what_is_too_large_for_a_person_is_given(rule, m):
    hands = chosen(rule, m)
    value = hands.game.options().row.values[0]
    assert hands.section("landing")
    assert ("mod 6 =" in words(hands)) == (value > 10**7)
    assert not hands.game.record


@pytest.mark.parametrize("row", ["column_rule(m) + 1", lambda m, at: at.column_rule(m) + 1])
@pytest.mark.parametrize(
    ("column", "is_asked", "working"),
    [
        ("2m", True, "= 24 + 1 = 25"),
        (lambda m: len(str(m)) * m, True, "= 24 + 1 = 25"),
        (lambda m: {m, 2 * m}, True, "12 becomes 13 or 25"),
        (alter.secant, False, ""),
        ("row_rule(m) + 1", False, ""),
    ],
)
def test_a_rule_that_uses_the_crossing_rule_is_practised_too(row, column, is_asked, working):
    with warns("without end", when=column == "row_rule(m) + 1"):
        hands = chosen(row, column=column)
    assert Evaluation(hands.game.position, "row").is_given != is_asked
    for wrong in (1000, 1001, 1002) if is_asked else ():
        hands.do("answer", value=wrong)
    assert working in words(hands)


def test_a_sum_is_asked_while_it_is_short():
    short, long = (Evaluation(torus("sum(phi(j), j = 1..m)", m).position, "row") for m in (20, 21))
    assert (short.is_given, long.is_given) == (False, True)
    assert "1..20" in short.part and not mentions(short.part, 128)


def test_every_formula_in_the_manual_can_be_practised():
    manual = (ROOT / "docs/formulas.md").read_text("utf-8")
    games = []
    for text in sorted({*re.findall(r"`([^`\n]+)`", manual.replace("\\|", "|"))}):
        with contextlib.suppress(qw.RuleError), may_warn():
            games += [torus(text, m, n=3) for m in (-7, 12)]
    assert len(games) > 150
    for game in games:
        evaluation = Evaluation(game.position, "row")
        assert evaluation.is_given or all(
            [evaluation.part, evaluation.whole, evaluation.nudge(9999)]
        )


def test_the_limit_is_applied_for_the_pupil():
    hands = chosen("m^2", 11, limit=100).do("answer", value=121)
    assert "turns it into 25" in hands.notice
    assert hands.do("click", square="B3").game.pawns[1] == ("B3", 25)


@pytest.mark.parametrize("rule", [r for r in alter.catalog if not r.reads_board], ids=repr)
def test_no_nudge_or_part_holds_the_value_and_none_blames_a_right_one(rule):
    for m in (-9, 14, 23, 45):
        evaluation = Evaluation(torus(rule, m).position, "row")
        assert not set(evaluation.nudges) & set(evaluation.option.raw)
        # A small value may be met by chance, as a divisor or in the rule itself.
        large = [value for value in evaluation.option.raw if abs(value) > max(abs(m), 17)]
        for text in [] if evaluation.is_given else [evaluation.part, *evaluation.nudges.values()]:
            assert not any(mentions(text, value) for value in large)


@pytest.mark.parametrize("n", [3, 4, 6, 7])
def test_a_square_is_counted_right_just_when_walking_reaches_it(n):
    position = torus("m + 1", n=n).position
    for value in range(-2 * n, 3 * n):
        landing, names = Landing(position, value), squares(n)
        ends = set()
        for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            row = column = 1
            for _ in range(abs(value)):
                row, column = (row + down) % n, (column + right) % n
            ends.add(names[row * n + column])
        assert set(filter(landing.is_counted_right, names)) == ends


def secret(offset):
    return qw.Rule(lambda m: int(str(m)) + offset, "A secret")


@pytest.mark.sampled(3)
@pytest.mark.parametrize("seed", range(8))
def test_no_view_depends_on_an_answer_before_it_is_earned(seed):
    """Two games differ only in what their rules give, and so must look the same."""
    chance = random.Random(seed)
    twins = [
        Hands(torus(secret(k), column=secret(k + 1)), practice=True, projector=seed % 2)
        for k in (1001, 2002)
    ]
    deeds = [{"do": do} for do in ("rate", "solve", "reveal", "hide", "replay", "change", "fill")]
    deeds += [{"do": do} for do in ("blunder", "undo", "redo", "blocked", "opponents")]
    deeds += [{"do": "only", "line": line} for line in ("row", "column")]
    deeds += [{"do": "click", "square": square} for square in ("B3", "B4", "D2", "A1")]
    deeds += [{"do": "choose", "index": "0"}, {"do": "select", "square": "B3"}]
    slips = [{"do": "answer", "value": "77"}, {"do": "none"}]
    for deed in chance.sample(deeds * 2 + slips, 2 * len(deeds) + len(slips)):
        one, other = (hands.send(deed) for hands in twins)
        assert one.view == other.view
        assert one.channel.still() == other.channel.still()


def test_a_rules_example_is_for_another_number():
    hands = Hands(torus(alter.sigma, 6), practice=True).do("rule", key="B")
    assert "σ(10)" in words(hands)
    assert not mentions(words(hands), 12)


def test_hints_are_counted_and_copying_is_no_first_try():
    hands = Hands(torus(alter.sigma), practice=True).do("hint")
    assert not mentions(words(hands), 28)
    hands.do("only", line="row").do("hint")
    assert (hands.game.record.hints, hands.game.record.wrong) == (2, 0)
    assert mentions(words(hands.do("hint").do("hint")), 28)
    assert (hands.do("answer", value=28).game.record.hints, hands.game.record.wrong) == (3, 1)


@pytest.mark.parametrize("seed", range(8))
def test_following_every_hint_keeps_a_win(seed):
    game = qw.Alterations.preset("tiny", seed=seed)
    while game.phase == "playing":
        winning, move = game.winning_moves(), game.hint().move
        hands = Hands(game, practice=True).do("hint").do("only", line=move.rule)
        hands.do("answer", value=move.value).do("hint").do("hint")
        end = re.search(r"→ (\w\d)\.$", hands.notice)[1]
        assert not winning or end in [one.to for one in winning if one.rule == move.rule]
        hands.do("click", square=end)


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_game_against_the_computer_ends_in_a_summary(seed):
    game = qw.Alterations.sample(seed=seed, limit=1000, opponent=qw.Computer("easy", seed=1))
    hands, tried = Hands(game, practice=True), 0
    while game.phase == "playing":
        move = game.moves()[0]
        hands.do("only", line=move.rule)
        if hands.section("values"):
            hands.do("choose", index=getattr(game.options(), move.rule).values.index(move.value))
        elif not hands.section("landing"):
            tried += 1
            hands.do("answer", value=move.value)
        hands.do("click", square=move.to)
        tried += 1
        if game.phase == "playing":
            assert Evaluation(game.positions[-2], game.history[-1].rule).whole in hands.notice
    assert (game.record.right, game.record.wrong) == (tried, 0)
    assert hands.section("record Player 1's practice")["items"][0]["text"] == repr(game.record)


def test_a_new_deal_has_a_record_of_its_own():
    hands = chosen(alter.sigma).do("answer", value=1).do("hint")
    assert (hands.game.record.wrong, hands.game.record.hints) == (1, 1)
    assert not hands.do("deal").do("confirm").game.record


def test_only_the_mover_can_try():
    game = torus(alter.sigma)
    hands = Hands(game, practice=True, seat=Seat.TWO)
    hands.do("only", line="row").do("answer", value=1).do("hint")
    assert not game.record


def test_a_projector_that_hides_the_moves_keeps_them_after_a_wrong_guess():
    hands = Hands(torus("m + 2", 1), projector=True).do("hide")
    before = words(hands)
    assert words(hands.do("click", square="C3")).count("B5") == before.count("B5")
    assert "table" not in hands.do("rule", key="B").section("report")


def test_a_stored_record_opens_whole_and_a_damaged_one_is_named(tmp_path):
    file = ROOT / "tests/fixtures/format-2/practice.json"
    record = qw.load(file).record
    assert record.concepts == {"σ(|m|)": (0, 1), "counting round the torus, mod 6": (1, 0)}
    assert (record.hints, record.of(2).hints) == (1, 0)
    (tmp_path / "bad.json").write_bytes(file.read_bytes().replace(b'"slips": 1', b'"slips": -1'))
    with pytest.raises(qw.FileError, match=r"record\.challenges\[0\]\.slips"):
        qw.load(tmp_path / "bad.json")
