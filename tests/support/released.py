"""Describes what a release promises.

`python -m tests.support.released N` writes that down for release N.

The names are those that the manual has. A file, once written, is never changed.
"""

import argparse
import importlib
import inspect
import json
import re
import sys

import quetwidgets as qw
from quetwidgets import cli
from tests.support.paths import ROOT

FIXTURES = ROOT / "tests/fixtures"
MODULES = ["", ".classes", ".alter", ".plots", ".arranging", ".alterations"]
PRESETS = ["tiny", "adding", "arithmetic", "digits", "choices", "primes", "divisors", "neighbors"]
POOL = ["k is prime", "k is a square", "k is odd", "k is even", "3 divides k", "k divides 24"]
POOL += ["k divides 30", "k mod 4 = 1"]

# Names are picked by the manual's words, whatever their owner, and so these would be, which no
# manual shows as ours. Take one out when the manual comes to show it.
_OF_ANY_RULE = "alter code game pair reads_board slips test"
UNSHOWN = {
    "qw.classes": "NumberClass Pooled",
    "qw.alter": "Alteration",
    **dict.fromkeys(["arrangement", "puzzle", "arranging", "alterations"], "parts"),
    **dict.fromkeys(["rules", "rows"], "game"),
    **dict.fromkeys(["rule", "formula", "alteration"], f"{_OF_ANY_RULE} wants"),
    "class": f"{_OF_ANY_RULE} words",
    "rule's report": "entries table title warnings",
    "verdict": "top",
    "puzzle's solution": "cells n shape",
    "givens' scores": "n shape",
    "grid's position": "cells check givens marks n pair rules shape",
    "match's position": "cells givens n outcome phase puzzle rules shape turn",
    "torus's position": (
        "cells columns limit mover n options outcome pawns phase rows rules site turn"
    ),
    "option": "name rule",
    **dict.fromkeys(["game's solution", "losing move"], "sentence"),
    "tournament": "names",
    "shape": "turns",
    "dynamics": "label",
    "winners": "n rows",
    **dict.fromkeys(["pawn", "standing"], "fields"),
    "record": "fields side under",
    "move": "since",
    "marks": "table",
    "mark": "pupil",
    "board": "observe",
}


def is_shown(name):
    owner, member = re.fullmatch(r"(.+)(?:\.|: (?:\d+ )?)(\w+)", name).groups()
    return member not in UNSHOWN.get(owner, "").split()


def specimens():
    """One of each thing that the API hands out, by a name that does not depend on its class."""
    a, g = qw.Arrangement.sample(), qw.Alterations.preset("tiny", seed=1)
    p, over = a.puzzle({"D1": 3}), g.copy()
    while over.moves():
        over.play(over.moves()[0])
    homework = qw.Homework(["Pupil One"], seed=1, progress=False)
    marks = homework.mark(f"Pupil One,{qw.answer_code(homework.puzzles['Pupil One'])}\n")
    tournament = qw.tournament([qw.random_player, qw.Computer("easy")], g, 1, progress=False)
    exercise = qw.exercise("even")
    small = qw.Puzzle(2, [{2}, {1, 3}, {2}, set()], {"A1": 1})
    return {
        "arrangement": a,
        "puzzle": p,
        "arranging": qw.Arranging(),
        "alterations": g,
        "rules": a.rules,
        "rows": g.rows,
        "class": a.rules[1],
        "alteration": g.rows["A"],
        "rule": qw.Rule(abs),
        "rule's report": a.rules[1].report(),
        "verdict": p.check(),
        "fault": p.check([[1] * 4] * 4).faults[0],
        "puzzle's solution": p.solve(),
        "puzzle's hint": p.hint(),
        "hint's step": p.hint().steps[0],
        "givens' scores": small.rate_givens(),
        "rules' ratings": small.rate_rules(),
        "board": qw.Board(a),
        "grid's position": p.position,
        "match's position": qw.Arranging().position,
        "torus's position": g.position,
        "option": g.options().row,
        "move": g.moves()[0],
        "pawn": g.pawns[1],
        "square": g.pawns[1].square,
        "outcome": over.outcome,
        "game's solution": g.solve(),
        "game's hint": g.hint(),
        "losing move": over.losing_move(),
        "computer": qw.Computer(),
        "tournament": tournament,
        "record": tournament.records[0],
        "standing": tournament.standings[0],
        "survey": qw.survey(g, deals=1, progress=False),
        "homework": homework,
        "marks": marks,
        "mark": marks["Pupil One"],
        "exercise": exercise,
        "exercise's result": exercise.check(lambda k: k % 2 == 0),
        "guard": qw.guard,
        "formula": qw.formula("3m + 1"),
        "shape": qw.Grid(2, 3),
        "record of practice": p.record,
        "orbit": qw.orbit("m^2", 2, 7),
        "dynamics": qw.dynamics("m^2", 7),
        "winners": qw.winners(qw.Alterations(["m + 1"] * 2, ["m + 3"] * 2), progress=False),
    }


def parameters(thing):
    """Each parameter's name, kind and default; None for what can't be called."""
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found]


def members(thing):
    builtin = {name for base in (str, tuple) if isinstance(thing, base) for name in dir(base)}
    for name in dir(thing):
        if not name.startswith("_") and name not in builtin:
            member = inspect.getattr_static(thing, name)
            is_method = isinstance(member, classmethod) or inspect.isfunction(member)
            yield name, parameters(getattr(thing, name)) if is_method else None


def names():
    found = {}
    for path in MODULES:
        module = importlib.import_module(f"quetwidgets{path}")
        for name in module.__all__:
            found[f"qw{path}.{name}"] = parameters(getattr(module, name))
    for owner, thing in specimens().items():
        found |= {f"{owner}: {name}": signature for name, signature in members(thing)}
    return found


def flags(parser=None):
    found = {}
    for action in (parser or cli._parser())._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command, inner in action.choices.items():
                found |= {f"{command} {flag}": what for flag, what in flags(inner).items()}
        for flag in action.option_strings or [action.metavar]:
            choices = None if action.choices is None else list(action.choices)
            found[flag] = {"default": action.default, "required": action.required}
            found[flag] |= {"choices": choices, "takes a value": action.nargs != 0}
    return found


def seeded():
    found = {}
    for n, level, topic in [(4, "easy", None), (4, "hard", None), (5, "medium", "primes")]:
        for seed in (1, "week 3"):
            p = qw.Puzzle.generate(n, level, seed, topic)
            labels = [rule.label for rule in p.rules.values()]
            found[f"puzzle {n} {level} {topic} {seed}"] = [p.givens, labels, qw.answer_code(p)]
    for level, rules in [("starter", None), ("easy", POOL)]:
        p = qw.Puzzle.generate(4, level, 1, rules=rules)
        found[f"puzzle {level} {bool(rules)}"] = [p.givens, qw.answer_code(p)]
    found["made puzzle"] = qw.Arrangement.sample().make_puzzle("easy", seed=1).givens
    for task in ("invent", "torus"):
        homework = qw.Homework(["Pupil One"], seed=1, task=task, progress=False)
        found[f"task {task}"] = repr(homework.puzzles["Pupil One"].position)
    for seed in (0, 1, 2, "week 3"):
        for name in [*PRESETS, "quet"]:
            g = qw.Alterations.preset(name, seed=seed)
            found[f"deal {name} {seed}"] = [repr(g.pawns), g.turn, repr(qw.random_player(g))]
            found[f"computer {name} {seed}"] = repr(qw.Computer("hard", nodes=300)(g))
        g, a = qw.Alterations(n=5, seed=seed), qw.Arrangement.random(4, seed)
        g.fill_rules(), a.fill_rules(seed)
        m = qw.Arranging(3)
        while m.phase != "over":
            m.play(qw.Computer("medium", seed=seed)(m))
        found[f"filled {seed}"] = [repr(g.position), repr(a.position), list(map(str, m.history))]
        homework = qw.Homework(["Pupil One", "Élève Deux"], seed=seed, progress=False)
        found[f"homework {seed}"] = [qw.answer_code(p) for p in homework.puzzles.values()]
    return found


if __name__ == "__main__":
    manual = " ".join(page.read_text() for page in (FIXTURES.parents[1] / "docs").glob("*.md"))
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", manual))))
    told = {k: v for k, v in names().items() if k.startswith("qw") or k.split()[-1] in words}
    told = {name: signature for name, signature in told.items() if is_shown(name)}
    parts = {"names": told, "flags": flags(), "seeded": seeded()}
    blocks = [
        f'"{title}": {{\n'
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in part.items())
        for title, part in parts.items()
    ]
    with (FIXTURES / f"release-{sys.argv[1]}.json").open("x") as file:
        file.write("{" + "\n},\n".join(blocks) + "\n}}\n")
