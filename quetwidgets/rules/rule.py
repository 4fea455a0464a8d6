"""Rule: a label and a body, with a memory of its answers."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any, NamedTuple, Self

from quetwidgets.arithmetic.integers import as_integer
from quetwidgets.core.roles import ALTERS, TESTS
from quetwidgets.errors import NoValue, QuetError, RuleError
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.recipes import Recipe
from quetwidgets.formulas.terms import Term, number
from quetwidgets.formulas.text import for_game
from quetwidgets.rules import combine
from quetwidgets.rules.at import Site, site_of
from quetwidgets.rules.bodies import Body, Formula, Function, Named
from quetwidgets.rules.call import Code, Way, altering, explaining, testing
from quetwidgets.rules.combine import body_of, is_written
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.guard.stops import Stopped
from quetwidgets.rules.memory import Memory
from quetwidgets.rules.report import Report, report_alone
from quetwidgets.rules.results import Answer
from quetwidgets.rules.source import lambda_in
from quetwidgets.rules.widgets import Reading, readings_of, values_of, watch
from quetwidgets.words import quote


class Pair(NamedTuple):
    """How a pairwise rule is shown, and the number that one share of it takes for a."""

    label: str
    latex: str
    spoken: str
    number: int = 0


class Live(NamedTuple):
    """What a rule has read from widgets, and how to make it `again` for a game as they are now."""

    readings: tuple[Reading, ...]
    again: Callable[[str | None], "Rule"]


def _operators(op: str) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """The method for an operation, and the one for a rule on its right."""
    return lambda *things: combined(op, *things), lambda *things: combined(op, *things[::-1])


class Rule:
    """A rule with a label of your own, and perhaps its reasons and its look.

        function  a function of a number, or of a number and `at`; or a formula, set, range or rule
        label     a few words to show in its place; without them, a lambda shows its own text
        why       a function that gives the working or the reason for a number, as text
        latex     how to typeset it

    A game takes a bare function or formula too, and makes a `Rule` of it. In Arranging a rule says
    yes or no. In Alterations it gives an integer, or a collection of up to 1,000 to choose from.
    Its answers are remembered, so it must be pure. It keeps its variables as they were when it was
    assigned, but follows a slider that it reads.

    Call it for its answer. `spoken` is how to read it aloud. Formulas and named rules combine:
    alterations by `+ - * / // % **` and `abs`, and Arranging rules by `&`, `|` and `~`.

    >>> import quetwidgets as qw
    >>> odd = qw.Rule(lambda k: k % 2 == 1, "Odd", why=lambda k: f"{k} leaves {k % 2}")
    >>> odd(7), odd.label
    (True, 'Odd')
    >>> qw.Rule({5, 2, 9}).label
    'One of 2, 5 and 9'
    """

    SHOWN: tuple[str, ...] = ("label", "latex", "report", "spoken", "to_sympy", "why")
    """What tab completion offers. The other members are for the rest of the package."""

    label: str
    body: Body
    is_labelled = False
    """Whether the label is the user's, and so is shown in place of any mathematics."""
    own_why: "Rule | None" = None
    own_latex: str | None = None
    pair: Pair | None = None
    """Set where it is one number's share of a pairwise rule."""
    mark = ""
    """In a page that plays, the name of the author's code for it."""
    is_assigned = False
    """Whether it has been in a game, and so keeps the variables that it had then."""
    live: Live | None = None
    """Set where it has parameters, or reads a widget."""
    _reporter: Callable[[], Report] | None = None

    def __init__(
        self,
        function: Any,
        label: str | None = None,
        *,
        why: Callable[..., str] | None = None,
        latex: str | None = None,
    ) -> None:
        if latex is not None and not isinstance(latex, str):
            raise RuleError(f'latex is text such as r"2^{{m}}", not {quote(latex)}.')
        if why is not None and not callable(why):
            raise RuleError(f"why is a function from a number to a reason, not {quote(why)}.")
        check_label(label)
        self.is_labelled, self.own_latex = label is not None, latex
        self.own_why = None if why is None else Rule(why)
        if isinstance(function, Rule):
            function = function.now()
            body, own = function.body.afresh(), function.label
            self.is_labelled |= function.is_labelled
            self.own_why = self.own_why or (function.own_why and Rule(function.own_why))
            self.own_latex = function.own_latex if latex is None else latex
        else:
            body, own = body_of(function, None)
        if label and body.record:
            body = Named(body.record.labelled(" ".join(label.split())))
        self._take(body, label or own)
        self.live = self.live or (function.live if isinstance(function, Rule) else None)
        self.following()

    def _take(self, body: Body, label: str) -> None:
        if isinstance(body, Function) and body.readings:
            self.live = Live(
                body.readings, lambda _: Rule.of(body.afresh(body.parcel.reopened()), label)
            )
        self.body, self.label, self.memory = body, " ".join(label.split()), Memory()
        self.reads_board = body.code.reads_board
        self.recipe: Recipe | None = body.record.recipe if body.record else None

    @staticmethod
    def of(body: Body, label: str) -> "Rule":
        rule = object.__new__(Rule)
        rule._take(body, label)
        return rule

    @property
    def is_stale(self) -> bool:
        return bool(self.live and any(reading.is_stale for reading in self.live.readings))

    def now(self, game: str | None = None) -> Self:
        """The same rule with its widgets as they stand, and all its other variables as before."""
        if self.live is None:
            return self
        twin, (readings, again) = self.reporting(None), self.live
        try:
            found = again(game)
        except QuetError as error:  # A slider may pass through a value that makes no sense.
            found = Rule.of(Function(Code(partial(_fail, str(error)), False)), self.label)
            found.live = Live(tuple(Reading.of(*one[:2]) for one in readings), again)
        twin._take(found.body, self.label if self.is_labelled else found.label)
        twin.live, twin.pair = found.live, found.pair or self.pair
        twin.own_why = self.own_why and self.own_why.now()
        return twin

    def following(self) -> Self:
        """Let this very object, which is in no game, change with its widgets."""
        if self.live:
            watch(self, self.live.readings, lambda rule, _: vars(rule).update(vars(rule.now())))
        return self

    def without_widgets(self) -> Self:
        twin = self.reporting(None)
        twin.live = None
        return twin

    @property
    def wants(self) -> str:
        """The words that follow "rule 16 wants" in a fault."""
        return f"“{self.caption if self.pair else self.label}”"

    @property
    def is_code(self) -> bool:
        """Whether its label is a lambda, to be set as code."""
        return lambda_in(self.label) is not None

    @property
    def caption(self) -> str:
        """Its label for little room: of a lambda in m, or in a and b, just the body."""
        parameters, body = lambda_in(self.label) or ((), "")
        usual = {("a", "b")} if self.pair else {("m",), ("m", "at")}
        return body if parameters in usual else self.label

    def why(self, m: int, at: Any = None) -> str:
        """Give the working or the reason for its answer about m. Empty if the rule knows none.

        `at` is the board, which a game passes to a rule that reads it.

        >>> import quetwidgets as qw
        >>> qw.formula("phi(m) + 1").why(9)
        'φ(9) + 1 = 6 + 1 = 7'
        """
        why = self.own_why
        if why is None or (at is None and why.reads_board):
            return self.body.why(m, at)
        try:
            answer = why.body.answer(m, site_of(at) if why.reads_board else None, explaining, True)
        except Stopped as stop:
            return f"its why= {stop}"
        return f"its why= {answer.problem}" if answer.problem else answer.value or ""

    @property
    def mathematics(self) -> Meaning | None:
        """The formula that is shown for it, if any."""
        return None if self.is_labelled else self.body.shown

    @property
    def latex(self) -> str:
        """How to typeset it. Empty where its label is all there is to show."""
        if self.own_latex is not None:
            return self.own_latex
        return found.latex if (found := self.mathematics) else ""

    @property
    def spoken(self) -> str:
        """How to read it aloud."""
        return found.spoken if (found := self.mathematics) else self.label

    def to_sympy(self) -> Any:
        """Give its formula as a sympy expression, relation or set. Without one, raise `RuleError`.

        >>> import quetwidgets as qw
        >>> qw.formula("3m + 1").to_sympy()
        3*m + 1
        """
        from quetwidgets.formulas.symbolic import to_sympy

        if meaning := self.body.shown:
            return to_sympy(meaning.term, meaning.python)
        if term := self.body.term:
            return to_sympy(term)
        raise RuleError(f"{self.wants} is no formula, so sympy can't take it.")

    @property
    def _sympy_(self) -> Callable[[], Any]:
        """sympy's hook. Other rules lack it, so that sympy leaves their operators to them."""
        if not self.is_typed:
            raise AttributeError("_sympy_")
        return self.to_sympy

    @property
    def is_typed(self) -> bool:
        """Whether it was written as a formula, and not in Python."""
        return isinstance(self.body, Formula)

    def __call__(self, m: int, at: Any = None) -> Any:
        """Call the function as it was assigned, with no guard and no memory."""
        if self.reads_board and at is None:
            raise RuleError(f"The rule {self.wants} reads the board, so only a game can call it.")
        return self.body.call(m, at)

    def forget(self) -> None:
        """Drop all past answers, and take the user's helpers and variables as they are now."""
        self._take(self.body.afresh(), self.label)
        self.own_why = self.own_why and Rule(self.own_why).reporting(None)

    def test(self, k: int, site: Site | None = None, brief: bool = False) -> Answer:
        """Ask an Arranging rule whether it accepts k."""
        return self.ask(k, site, testing, brief)

    def alter(self, m: int, site: Site | None = None, brief: bool = False) -> Answer:
        """Ask an alteration for its values. `brief` is for looking ahead: it gives up early."""
        return self.ask(m, site, altering, brief)

    def ask(self, m: int, site: Site | None, way: Way, brief: bool = False) -> Answer:
        if not self.reads_board:
            site = None
        key = (way, m, site.shape, site.square) if site else (way, m)
        answer = self.memory.recall(key, site)
        if answer is not None:
            return answer
        # A test is asked about many numbers, so one that has run away gets little time.
        if way is testing and self.body.stops and not brief:
            brief = bool(self.body.stops.at(guard.seconds, guard.megabytes))
        try:
            answer = self.body.answer(m, site, way, brief)
        except Stopped as stop:
            return Answer("unknown", problem=str(stop))
        self.memory.keep(key, m, site, answer)
        return answer

    def report(self) -> Report:
        """Show what the rule accepts or gives, with any warnings. A cell shows this for a rule.

        For a rule that is taken from a game, as `a.rules[3]` is, it tells what it does there.

        >>> import quetwidgets as qw
        >>> qw.formula("3m + 1").report()
        3m + 1
            m  1  2   3   4   5   6   7   8   9  10  11  12
        gives  4  7  10  13  16  19  22  25  28  31  34  37
        """
        return self._reporter() if self._reporter else report_alone(self)

    def reporting(self, reporter: Callable[[], Report] | None) -> Self:
        """The same rule, memory and all, reporting on its place in a game."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _reporter=reporter)
        return twin

    __add__, __radd__ = _operators("+")
    __sub__, __rsub__ = _operators("-")
    __mul__, __rmul__ = _operators("*")
    __truediv__, __rtruediv__ = _operators("/")
    __floordiv__, __rfloordiv__ = _operators("//")
    __mod__, __rmod__ = _operators("mod")
    __pow__, __rpow__ = _operators("^")
    __and__, __rand__ = _operators("and")
    __or__, __ror__ = _operators("or")
    __neg__, __abs__, __invert__ = (_operators(op)[0] for op in ("neg", "abs", "not"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> object:
        return self.recipe or (self.body.identity, self.label)

    def __copy__(self, memo: object = None) -> Self:
        return self.reporting(None)

    __deepcopy__ = __copy__

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"memory": Memory(), "_reporter": None, "live": None}

    def __dir__(self) -> tuple[str, ...]:
        return self.SHOWN

    def __repr__(self) -> str:
        return f"<Rule: {self.label}>"

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        report = self.report()
        shown = {"text/plain": str(report), "text/html": report._repr_html_()}
        if not (self.latex and (self.is_typed or self.own_latex)):
            return shown
        # Hosts set the mathematics that they find in HTML, which they prefer to bare LaTeX.
        latex = f"$\\displaystyle {self.latex}$"
        html = f"<p>{escape(latex)}</p>{shown['text/html']}"
        return shown | {"text/html": html, "text/latex": latex}


def _fail(problem: str, m: int) -> None:
    raise NoValue(problem)


def check_label(label: object) -> None:
    if label is not None and not (isinstance(label, str) and label.strip()):
        raise RuleError(f"A rule's label is a few words of text, not {quote(label)}.")


def formula(text: Any, **parameters: Any) -> Rule:
    """Make a rule of a formula, written as on paper or in words. It is never run as Python.

        text        such as "3m + 1", "k mod 4 = 3" or "one more than a prime"; or a sympy object
        parameters  its other letters, each an integer, or a slider that the rule then follows

    Call the number m, k, n or x. Values are exact. Text that can't be read, or can be read in two
    ways, raises `FormulaError`. A game takes the bare text too.

    >>> import quetwidgets as qw
    >>> rule = qw.formula("3m + 1")
    >>> rule(7), rule.why(7), rule.latex
    (22, '3·7 + 1 = 22', '3m + 1')
    >>> qw.formula("k mod p = 1", p=5)
    <Rule: k mod 5 = 1>
    """
    if not is_written(text):
        raise RuleError(f'A formula is text such as "3m + 1", or sympy\'s, not {quote(text)}.')

    def make(game: str | None) -> Rule:
        readings = readings_of(parameters)
        rule = Rule.of(*combine.written(text, game, values_of(parameters)))
        rule.live = Live(readings, make) if parameters else None
        return rule

    return make(None).following()


def as_rule(thing: Any, game: str, afresh: bool = False) -> Rule:
    """A rule for this game, as its function is now. One from a game stays unless `afresh`."""
    rule = thing.reporting(None) if isinstance(thing, Rule) else Rule.of(*body_of(thing, game))
    if rule.is_assigned and not afresh:
        rule.live = None
    if isinstance(thing, Rule) and rule.live:
        rule = rule.now(game)
    elif isinstance(thing, Rule) and isinstance(body := rule.body, Formula):
        text = body.text
        read = combine.written(text, game)[0] if text else combine.formula_for(body.term, game)
        if read.meaning != body.meaning:
            rule._take(read, rule.label)
    if rule.body.game not in {None, game}:
        raise RuleError(
            f"“{rule.label}” "
            + (
                "makes a number, but an Arranging rule says yes or no, as lambda k: k > 3 does."
                if game == TESTS
                else "says yes or no, but an alteration makes a number, as lambda m: m + 1 does."
            )
        )
    if isinstance(thing, Rule) and not rule.recipe and (afresh or not thing.is_assigned):
        rule.forget()
    rule.is_assigned = True
    return rule


def is_new(thing: Any) -> bool:
    """Whether this has yet to be put in any game."""
    return not (isinstance(thing, Rule) and thing.is_assigned)


def combined(op: str, *things: Any) -> Any:
    """The rule that joins named rules, formulas and integers by an operation, or NotImplemented."""

    def make(game: str | None) -> Any:
        parts = [thing.now() if isinstance(thing, Rule) else thing for thing in things]
        lives = [part.live for part in parts if isinstance(part, Rule) and part.live]
        rule = _combined(op, parts)
        if lives and isinstance(rule, Rule):
            rule = as_rule(rule.without_widgets(), game) if game else rule
            rule.live = Live(tuple(one for live in lives for one in live.readings), make)
        return rule

    return rule.following() if isinstance(rule := make(None), Rule) else rule


def _combined(op: str, things: list[Any]) -> Any:
    if op in {"and", "or"}:
        rules = [as_rule(thing, TESTS) for thing in things]
        return Rule.of(*combine.joined(op, *((rule.body, rule.label) for rule in rules)))
    game = TESTS if op == "not" else ALTERS
    terms = [term for thing in things if (term := _operand(thing, game))]
    if len(terms) == len(things):
        return Rule.of(*combine.merged(op, terms))
    if len(things) == 1:
        raise TypeError(f"Your own function can't take “{op}”: write that inside it.")
    return NotImplemented


def _operand(thing: Any, game: str) -> Term | None:
    if (m := as_integer(thing)) is not None:
        return number(m)
    if is_written(thing):
        return combine.written(thing, game)[0].term
    if not (isinstance(thing, Rule) and (term := thing.body.term)):
        return None
    if thing.is_typed and game == TESTS:
        return as_rule(thing, game).body.term
    return for_game(term, game) if thing.is_typed else term
