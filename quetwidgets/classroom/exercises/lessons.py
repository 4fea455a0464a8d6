"""The exercises that have names, and `exercise`, which finds one or makes one."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple

from quetwidgets import alter, classes
from quetwidgets.classroom.exercises.exercise import Exercise
from quetwidgets.classroom.exercises.values import read_inputs
from quetwidgets.errors import FormulaError, InputError
from quetwidgets.rules.rule import Rule
from quetwidgets.words import quote, superscript

_RESIDUES = range(1, 17)


def _column_after(steps: int) -> int:
    return (3 + steps - 1) % 6 + 1


def _walk(m: int, way: int) -> str:
    laps, steps = divmod(m, 6)
    columns = " → ".join(str(_column_after(way * step)) for step in range(steps + 1))
    walk = f"the columns go {columns}" if steps else "you are back in column 3"
    return f"{m} = 6·{laps} + {steps}, and whole laps change nothing, so {walk}" if laps else walk


def _squared(k: int) -> str:
    roots = (f"{j}² mod 17 = {k}" for j in _RESIDUES if j * j % 17 == k)
    return next(roots, f"none of 1², 2², …, 16² leaves {k}")


def _exponent(m: int) -> int:
    return next(j for j in _RESIDUES if pow(3, j, 17) == m)


class _Ready(NamedTuple):
    answer: Any
    task: str | None = None
    inputs: Iterable[int] = range(1, 201)
    why: Callable[[int], str] | None = None
    is_riddle: bool = False
    """It asks in other words, so to see which ready-made rule it is earns the answer."""


# What the lessons ask for, beside the classes and alterations that have names of their own.
_LESSONS: dict[str, _Ready] = {
    "multiple_of_3": _Ready(classes.multiple_of(3)),
    "divisor_of_24": _Ready(classes.divisor_of(24)),
    "coprime_to_12": _Ready(classes.coprime_to(12)),
    "power_of_2": _Ready(classes.power_of(2)),
    "goes_nowhere": _Ready(
        classes.multiple_of(6),
        "Say whether a move of m squares on the 6×6 torus ends where it began.",
        range(-60, 61),
        is_riddle=True,
    ),
    "doubling_goes_nowhere": _Ready(
        classes.multiple_of(3),
        "Say whether doubling m gives a move that goes nowhere on the 6×6 torus.",
        why=lambda m: f"2·{m} = {2 * m}, and {2 * m} mod 6 = {2 * m % 6}",
        is_riddle=True,
    ),
    "right_from_column_3": _Ready(
        _column_after,
        "Give the column that is m squares to the right of column 3 on the 6×6 torus.",
        why=lambda m: _walk(m, 1),
    ),
    "left_from_column_3": _Ready(
        lambda m: _column_after(-m),
        "Give the column that is m squares to the left of column 3 on the 6×6 torus.",
        why=lambda m: _walk(m, -1),
    ),
    "shortest_way": _Ready(
        lambda m: min(m % 6, -m % 6),
        "Give the fewest steps, left or right, that end where m steps to the right do.",
        why=lambda m: f"that square is {m % 6} to the right, or {-m % 6} to the left",
    ),
    "odd_divisor_count": _Ready(
        classes.square,
        "Say whether k has an odd number of divisors.",
        why=alter.divisor_count.why,
        is_riddle=True,
    ),
    "perfect": _Ready(classes.perfect, inputs=range(1, 501)),
    "square_mod_17": _Ready(
        classes.quadratic_residue(17), "Say whether k is a square mod 17.", _RESIDUES, _squared
    ),
    "inverse_mod_17": _Ready(alter.inverse_mod(17), "Give the inverse of m mod 17.", _RESIDUES),
    "order_mod_17": _Ready(alter.order_mod(17), "Give the order of m mod 17.", _RESIDUES),
    "primitive_root_17": _Ready(classes.primitive_root(17), inputs=_RESIDUES),
    "exponent_of_3_mod_17": _Ready(
        _exponent,
        "Give the exponent from 1 to 16 whose power of 3 leaves m mod 17.",
        _RESIDUES,
        lambda m: f"3{superscript(_exponent(m))} mod 17 = {m}",
    ),
}


def _named(name: str) -> _Ready:
    known = {
        key: _Ready(rule)
        for module in (alter, classes)  # "prime" and "fibonacci" are in both, and mean the class.
        for key, rule in vars(module).items()
        if isinstance(rule, Rule) and not rule.reads_board
    }
    known |= _LESSONS
    key = "_".join(name.lower().split())
    if key in known:
        return known[key]
    near = get_close_matches(key[:60], known, 1)
    try:
        if key and not (name.isidentifier() and name[1:]):
            return _Ready(Rule(name))
    except FormulaError:
        if not (near and key.isidentifier()):
            raise
    raise InputError(
        f"There is no exercise {quote(name)}. "
        + (f"Did you mean {near[0]!r}?" if near else "Name one of qw.classes or qw.alter.")
    )


def exercise(
    answer: Any = None,
    *,
    task: str | None = None,
    inputs: Iterable[Any] | None = None,
    why: Callable[..., str] | None = None,
    accept: Callable[..., Any] | None = None,
) -> Exercise:
    """Make an exercise that checks a pupil's rule, and answers with the smallest counterexample.

        answer  a name such as "prime" or "phi"; or any class, alteration, function or formula
        task    the question in words; a class or an alteration has its own
        inputs  up to 10,000 integers, or tuples of arguments, to check on; by default 1 to 200
        why     a function from an input to the reason for its answer
        accept  where many values are right: a function of an input and a value that says yes or no

    A name is that of a rule in `qw.classes` or `qw.alter` that does not read the board, or of a
    lesson's exercise. It asks the pupil to write that rule, so a reply that uses the ready-made
    one, in Python or in a formula such as "k is prime", is wrong.

    An answer gives integers, yes or no, or lists, tuples, sets and dicts of them. Order counts in
    a list or a tuple, and not in a set. Returns an `Exercise`, whose `check` tries a reply.

    >>> import quetwidgets as qw
    >>> qw.exercise("prime").check(lambda k: all(k % d for d in range(2, k)))
    ✗ Not yet. Your rule says yes to 1, but the answer is no: 1 has only one divisor.
    It is right for the other 199 numbers.
    >>> qw.exercise("lcm(a, b)", inputs=[(4, 6), (9, 12)]).check("ab / gcd(a, b)")
    ✓ Right! Your rule holds for (4, 6) and (9, 12).
    >>> qw.exercise(accept=lambda m, j: j * j > m, inputs=range(10)).check(lambda m: m + 1)
    ✓ Right! Your rule holds for every number from 0 to 9.
    """
    calls = None if inputs is None else read_inputs(inputs)
    is_name = isinstance(answer, str) and not (calls and calls[0][1:])
    ready = _named(answer) if is_name else _Ready(answer)
    calls = calls or read_inputs(ready.inputs)
    is_barred = is_name and not ready.is_riddle and getattr(ready.answer, "recipe", None)
    barred = ready.answer if is_barred else None
    return Exercise(ready.answer, task or ready.task, calls, why or ready.why, accept, barred)
