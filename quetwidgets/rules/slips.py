"""Slips that can be seen in a rule's code without running it."""

import ast
import inspect
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import CodeType
from typing import Any

from quetwidgets.errors import is_users_file
from quetwidgets.rules.at import OFFERED
from quetwidgets.rules.parameters import required_names
from quetwidgets.rules.source import Source, code_of, instructions

_FOR_THE_BOARD = ("at", "board", "grid")


def find_slips(function: Callable[..., Any], source: Source | None) -> tuple[str, ...]:
    """Phrases that follow the rule's name in a sentence."""
    code = code_of(function)
    if code is None or not is_users_file(code.co_filename):
        return ()
    slips, outside = [], _outside_names(code)
    if _uses_caret(code):
        slips.append("uses ^, which in Python is XOR. For a power write **, as in m**2")
    if _joins_comparisons_by_bits(code, source):
        slips.append(
            "uses & or | beside a comparison, and Python works those out first, bit by bit. "
            "Write `and` or `or`, as in k > 2 and k < 9"
        )
    if names := sorted(outside & {"eval", "exec", "globals"}):
        slips.append(
            f"uses {names[0]}, which hides the variables that it reads, so they can't be taken "
            "along with it. Name them in the rule itself"
        )
    slips += [
        f"uses the loop variable {name}, and Python gives every function made in a loop its last "
        f"value. Bind it with a default, as in `lambda m, {name}={name}: ...`"
        for name in sorted({*_loop_variables(source)} & outside)
    ]
    slips += [
        f"names {name} without calling it, which always counts as yes. Write {name}(k)"
        for name in _uncalled(function, outside, source)
    ]
    if any(map(_compares_quotient_with_0, _nodes(source))):
        slips.append("compares a quotient with 0, but `/` divides: for the remainder write %")
    return tuple(slips)


def mistaken_board(function: Any) -> tuple[str, ...]:
    """The slip of a function that requires a second parameter, and seems to want a number there."""
    names = required_names(function)
    if len(names) != 2 or names[1] in _FOR_THE_BOARD:
        return ()
    code = code_of(function)
    if not (inspect.isbuiltin(function) or (code and _is_used_bare(names[1], code))):
        return ()
    return (
        f"takes {names[1]} for a number, it seems, but a second parameter is the board, and is "
        "best called `at`. For a rule about two neighbors, write qw.pairwise(lambda a, b: ...)",
    )


def _is_used_bare(name: str, code: CodeType) -> bool:
    """Whether a variable is used, but never as in `name.row` or `name["A1"]`."""
    uses = [
        then
        for step, then in pairwise(instructions(code))
        if step.opname.startswith(("LOAD_FAST", "LOAD_DEREF")) and name in step.argrepr.split(", ")
    ]
    return bool(uses) and not any(
        (then.opname in {"LOAD_ATTR", "LOAD_METHOD"} and then.argval in OFFERED)
        or (then.opname == "LOAD_CONST" and isinstance(then.argval, str))
        for then in uses
    )


def _uses_caret(code: CodeType) -> bool:
    # After a comparison or another bit operation, XOR is surely meant.
    return any(
        step.opname == "BINARY_OP"
        and step.argrepr in {"^", "^="}
        and before.opname not in {"COMPARE_OP", "CONTAINS_OP", "UNARY_NOT"}
        and before.argrepr not in {">>", "<<", "&", "|"}
        for before, step in pairwise(instructions(code))
    )


def _joins_comparisons_by_bits(code: CodeType, source: Source | None) -> bool:
    """`k > 2 & k < 9` is the chain `k > (2 & k) < 9`. `k & 1 == 1` is surely meant."""
    if source is None:  # A chain swaps its middle term out of the way before it compares.
        pairs = pairwise(instructions(code))
        return any(step.argrepr in {"&", "|"} and then.opname == "SWAP" for step, then in pairs)
    written = "".join(source.text.split())
    for node in _nodes(source):
        terms = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
        for place, term in enumerate(terms):
            if not (isinstance(term, ast.BinOp) and isinstance(term.op, ast.BitAnd | ast.BitOr)):
                continue
            joins = 0 < place < len(terms) - 1 or any(map(_says_yes_or_no, (term.left, term.right)))
            if joins and f"({''.join(ast.unparse(term).split())})" not in written:
                return True
    return False


def _says_yes_or_no(node: ast.expr) -> bool:
    name = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
    return isinstance(node, ast.Compare) or (name.startswith("is") and name != "isqrt")


def _nodes(source: Source | None) -> Iterator[ast.AST]:
    return ast.walk(source.node) if source else iter(())


def _compares_quotient_with_0(node: ast.AST) -> bool:
    match node:
        case ast.Compare(ast.BinOp(op=ast.Div()), [ast.Eq() | ast.NotEq()], [ast.Constant(0)]):
            return True
    return False


def _tested_names(node: ast.AST) -> list[str]:
    """The bare names that this node takes as a yes or no."""
    match node:
        case ast.BoolOp(values=tested):
            pass
        case ast.UnaryOp(ast.Not(), test) | ast.IfExp(test) | ast.If(test):
            tested = [test]
        case _:
            tested = []
    return [part.id for part in tested if isinstance(part, ast.Name)]


def _uncalled(function: Any, outside: set[str], source: Source | None) -> list[str]:
    names = {name for node in _nodes(source) for name in _tested_names(node)}
    known = getattr(function, "__globals__", {})
    return sorted(name for name in names & outside if callable(known.get(name)))


def _outside_names(code: CodeType) -> set[str]:
    loaded = (step.argval for step in instructions(code) if step.opname == "LOAD_GLOBAL")
    return {*code.co_freevars, *loaded}


def _loop_variables(source: Source | None) -> Iterator[str]:
    for node in source.ancestors if source else ():
        if isinstance(node, ast.Lambda | ast.FunctionDef):
            return
        for loop in [node] if isinstance(node, ast.For) else getattr(node, "generators", []):
            yield from (name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name))
