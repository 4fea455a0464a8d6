"""What a term gives: a number, a yes or no, a list or a choice. One that is none is refused."""

from quetwidgets.formulas.operations import OPERATIONS, Operation
from quetwidgets.formulas.python import PYTHON
from quetwidgets.formulas.terms import Term

NUMBER, TRUTH, LIST, CHOICE = "ntlc"
MANY = (LIST, CHOICE)


def operation_of(term: Term, python: bool = False) -> Operation:
    found = (PYTHON if python else OPERATIONS).get(term.op)
    if found is None or (term.op == "float" and not python):
        raise term.fault(f"There is no operation {term.op[:40]!r}.")
    count = len(term.args)
    if not count if found.takes == "*" else count != len(found.takes):
        due = "1 or more" if found.takes == "*" else len(found.takes)
        raise term.fault(f"{term.op} takes {due} in its brackets, not {count}.")
    return found


def kind_of(term: Term, python: bool = False) -> str:
    operation = operation_of(term, python)
    kinds = [kind_of(arg, python) for arg in term.args]
    takes = operation.takes * len(kinds) if operation.takes == "*" else operation.takes
    if python:
        return _python_kind(term, operation, takes, kinds)
    chooses = False
    for arg, due, kind in zip(term.args, takes, kinds, strict=True):
        if due == TRUTH and kind != TRUTH:
            raise arg.fault("A yes or no is due here, not a number. Compare it, as in k mod 2 = 1.")
        if due not in "t?" and kind == TRUTH:
            raise arg.fault("A number is due here, not a yes or no.")
        if due == LIST and kind == NUMBER:
            raise arg.fault("A list is due here, such as row, 1..5 or {2, 3}.")
        if due in "ni?" and kind == LIST:
            raise arg.fault(
                "This is a list of numbers. Do you mean its sum, its count, or one of them? "
                "Write sum(...), count(...) or one of ..."
            )
        if kind == CHOICE and due == "*" and len(kinds) > 1 and term.op != "choice":
            raise arg.fault(
                f"Make the choice outside {term.op}(...), as in gcd(m, 4) or gcd(m, 6)."
            )
        chooses |= due in "ni?" and kind == CHOICE
    if term.op == "if":
        if (kinds[1] == TRUTH) != (kinds[2] == TRUTH):
            raise term.fault("One case gives a number, and the other a yes or no.")
        return CHOICE if chooses else kinds[1]
    if chooses and operation.gives == LIST:
        raise term.fault("A list can't be made from a choice.")
    return CHOICE if chooses and operation.gives == NUMBER else operation.gives


def _python_kind(term: Term, operation: Operation, takes: str, kinds: list[str]) -> str:
    """The kind in a lambda, where truths and numbers mix, but `[0] * m` is still refused."""
    for due, kind in zip(takes, kinds, strict=True):
        gathers = due == "*" and len(kinds) == 1 and term.op != "choice"
        if kind in MANY and not (gathers or due in "l?"):
            raise term.fault("A list can't stand here.")
    if term.op == "if":
        return CHOICE if {*kinds[1:]} & {*MANY} else kinds[1]
    return operation.gives
