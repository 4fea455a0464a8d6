"""Doing a homework's task on a phone in a room, and on paper."""

import quetwidgets as qw
from quetwidgets.core.grid import squares


def task_of(homework, name):
    return next(one.task for one in homework.assignments if one.name == name)


def key_steps(task):
    """The key, as squares with their numbers, numbers with their rules, or moves."""
    key = task.solution
    if isinstance(key, dict):
        return list(key.items())
    if isinstance(task.game(), qw.Alterations):
        return key
    cells, givens = [k for row in key for k in row], task.game().givens
    return [(s, k) for s, k in zip(squares(len(key)), cells, strict=True) if s not in givens]


def on_phone(phone, step):
    if hasattr(step, "to"):
        phone.do("only", line=step.rule).do("answer", value=step.value).do("click", square=step.to)
    elif isinstance(step[0], int):
        phone.do("pick", slot=step[0], text=step[1])
    else:
        phone.do("place", square=step[0], number=step[1])


def code_of(task, steps):
    game = task.game()
    for step in steps:
        if hasattr(step, "to"):
            game.play(step)
        elif isinstance(step[0], int):
            game.rules[step[0]] = step[1]
        else:
            game.place(*step)
    return qw.answer_code(game)
