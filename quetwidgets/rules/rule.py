"""Rule: any callable, with a label, a memory of its answers and the guard around it."""

import linecache
import sys
from collections.abc import Callable
from functools import partial
from html import escape
from types import FunctionType
from typing import Any, NamedTuple, Self

from quetwidgets.errors import FormulaError, RuleError
from quetwidgets.rules.at import Site
from quetwidgets.rules.call import Code, Way, altering, explaining, testing
from quetwidgets.rules.combining import Combining, formulas
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.guard.harmless import is_small
from quetwidgets.rules.guard.parcel import Parcel
from quetwidgets.rules.guard.process import Crowded, Stopped
from quetwidgets.rules.guard.stops import Stops
from quetwidgets.rules.memory import Memory
from quetwidgets.rules.parameters import is_set, read_set, takes_at
from quetwidgets.rules.report import Report, report_alone
from quetwidgets.rules.results import Answer
from quetwidgets.rules.slips import find_slips, mistaken_board
from quetwidgets.rules.source import find_source, label_of, lambda_in
from quetwidgets.words import quote

Recipe = tuple[Any, ...]
"""How a file names a rule of ours: a name, then integers, texts or other recipes."""

# The share of the guard's time that a brief question gets.
BRIEF = 0.2


class Pair(NamedTuple):
    """How a pairwise rule is shown, and the number that one share of it takes for a."""

    label: str
    latex: str
    spoken: str
    number: int = 0


class Rule(Combining):
    """A formula, or a function of a number or of a number and `at`, with a label.

    `why` is a function that gives its working or its reason as text, and `latex` is how to set it.

    >>> odd = Rule(lambda k: k % 2 == 1, "Odd")
    >>> odd(7), odd.label
    (True, 'Odd')
    >>> Rule({5, 2, 9}).label
    'One of 2, 5 and 9'
    """

    label: str
    source = ""
    slips: tuple[str, ...] = ()
    recipe: Recipe | None = None
    """Set for our own rules, which hold no code of the user's and so need no guard."""
    game: str | None = None
    """"arranging" or "alterations", where only one of them can use the rule."""
    in_prose = False
    """Whether its reasons may begin with a word, which takes a capital. Mathematics never does."""
    _reporter: Callable[[], Report] | None = None
    _inner: "Rule | None" = None
    _in_game = False
    _meaning: Any = None
    """Its formula, or the one that its function plainly is."""
    _is_formula = False
    """Whether `_meaning` is its very code, which needs no guard."""
    _why: "Rule | None" = None
    _latex: str | None = None
    _labelled = False
    pair: "Pair | None" = None
    """Set where it is one number's share of a pairwise rule."""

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
        self._why, self._latex = None if why is None else Rule(why), latex
        self._labelled = label is not None
        if label is not None and not (isinstance(label, str) and label.strip()):
            raise RuleError(f"A rule's label is a few words of text, not {quote(label)}.")
        if isinstance(function, Rule):
            self._inner, self.game = function, function.game
            self.code: Code = function.code
            self.source, self.slips, own = function.source, function.slips, function.label
            self.recipe, self.in_prose = function.recipe, function.in_prose
            self._meaning, self._is_formula = function._meaning, function._is_formula
        elif found := _formula_in(function):
            self._mean(found[0])
            own = found[1]
        elif is_set(function):
            members, own, self.recipe = read_set(function)
            self.code, self.game = Code(members.__contains__, False), "arranging"
        else:
            self.code = Code(function, takes_at(function))
            source = find_source(function)
            self.source = source.text if source else ""
            self.slips, own = find_slips(function, source), label_of(function, source)
            self.slips += mistaken_board(function) if self.reads_board else ()
        self.label = " ".join((label or own).split())
        if label and self.recipe:
            self.recipe = ("labelled", self.label, self.recipe)
        self.forget()

    def _mean(self, meaning: Any) -> None:
        self._meaning, self._is_formula, self._inner = meaning, True, None
        self.code = Code(meaning, meaning.reads_board)
        self.game = formulas().game_of(meaning)

    def _read_for(self, game: str) -> None:
        """In Arranging, a formula that makes numbers accepts the numbers that it makes."""
        meaning = formulas().written(self._meaning, game)[0]
        if meaning != self._meaning:
            self._why, self._latex = self._own_why, self._own_latex
            self._labelled = self._mathematics() is None
            self._mean(meaning)
            self.forget()

    def _name(self, code: Code, label: str, recipe: Recipe, game: str) -> None:
        """Set up one of our own rules, in place of `__init__`."""
        self.code, self.label, self.recipe, self.game = code, label, recipe, game
        self.forget()

    @property
    def reads_board(self) -> bool:
        return self.code.reads_board

    @property
    def wants(self) -> str:
        """What follows "rule 16 wants"."""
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

    @property
    def caveat(self) -> str:
        """A promise that can't be kept for it, if any, as a phrase that follows its name."""
        return self._parcel.caveat if self._parcel and not self._is_formula else ""

    def why(self, m: int, at: Any = None) -> str:
        """The reason for its answer about m, where the rule knows one."""
        if (why := self._own_why) and (at is not None or not why.reads_board):
            site = at._site if why.reads_board else None
            try:
                answer = why._compute(m, site, explaining, brief=True)
            except Stopped as stop:
                return f"its why= {stop}"
            return f"its why= {answer.problem}" if answer.problem else answer.value or ""
        teller = self._meaning or (self._inner if self.recipe else None)
        return teller.why(m, at) if teller else ""

    def _mathematics(self) -> Any:
        if self._labelled:
            return None
        if self._inner:  # Its constants may have changed since the inner rule took them.
            inner = self._inner._mathematics()
            return inner if self.recipe else inner and self._meaning
        return formulas().named(self.recipe) if self.recipe else self._meaning

    @property
    def _own_latex(self) -> str | None:
        """What `latex=` gave it."""
        return self._inner._own_latex if self._latex is None and self._inner else self._latex

    @property
    def _own_why(self) -> "Rule | None":
        return self._why or (self._inner._own_why if self._inner else None)

    @property
    def latex(self) -> str:
        """How to typeset it. Empty where its label is all there is to show."""
        if (own := self._own_latex) is not None:
            return own
        return found.latex if (found := self._mathematics()) else ""

    @property
    def spoken(self) -> str:
        """How to read it aloud."""
        return found.spoken if (found := self._mathematics()) else self.label

    def to_sympy(self) -> Any:
        """Its formula as a sympy expression, relation or set."""
        return formulas().to_sympy(self)

    @property
    def _sympy_(self) -> Callable[[], Any]:
        """sympy's hook. Other rules lack it, so that sympy leaves their operators to them."""
        if not self._is_formula:
            raise AttributeError("_sympy_")
        return self.to_sympy

    @property
    def _is_typed(self) -> bool:
        """Whether it was written as a formula, and not in Python."""
        return self._is_formula and not self._meaning.python

    @property
    def _is_direct(self) -> bool:
        """Whether calling it can run no code of the user's, not even a crossing rule."""
        return bool(self.recipe) or (self._is_formula and not self._meaning.crosses)

    def __call__(self, m: int, at: Any = None) -> Any:
        """Call the function as it was assigned, with no guard and no memory."""
        if self.reads_board and at is None:
            raise RuleError(f"The rule {self.wants} reads the board, so only a game can call it.")
        is_own = self.recipe or self._is_formula
        return (self.code if is_own or not self._parcel else self._parcel.code)(m, at)

    def forget(self) -> None:
        """Drop all past answers, and take the user's helpers and globals as they are now."""
        self.memory = Memory()
        self._stops = Stops()
        self._parcel: Parcel | None = None
        if self.recipe or self._is_formula:
            return
        if isinstance(self.code.function, FunctionType | partial):
            self._meaning = formulas().recognized(self.code.function) if self.source else None
        self._parcel = Parcel(self.code, self._meaning)
        if (why := self._own_why) and type(why) is Rule and why._parcel:
            self._why = Rule(why)

    def test(self, k: int, site: Site | None = None, brief: bool = False) -> Answer:
        """Ask an Arranging rule whether it accepts k. One that has run away gets little time."""
        if self._stops and not brief:
            brief = bool(self._stops.at(guard.seconds))
        return self._ask(k, site, testing, brief)

    def alter(self, m: int, site: Site | None = None, brief: bool = False) -> Answer:
        """Ask an alteration for its values. `brief` is for looking ahead: it gives up early."""
        return self._ask(m, site, altering, brief)

    def _ask(self, m: int, site: Site | None, way: Way, brief: bool) -> Answer:
        if not self.code.reads_board:
            site = None
        key = (way, m, site.shape, site.square) if site else (way, m)
        answer = self.memory.recall(key, site)
        if answer is not None:
            return answer
        try:
            answer = self._compute(m, site, way, brief)
        except Stopped as stop:
            return Answer("unknown", problem=str(stop))
        self.memory.keep(key, m, site, answer)
        return answer

    def _compute(
        self, m: int, site: Site | None, way: Way, brief: bool, extra_seconds: float = 0
    ) -> Answer:
        """A way that makes many calls has `extra_seconds`, and its stop is held against none."""
        crossing = site.rules if site else ()
        if self._is_direct:
            return way(self.code, m, site)
        if self._is_formula and all(rule.recipe or rule._is_formula for rule in crossing):
            return way(self.code, m, site)
        if (parcel := self._packed()).harmless and is_small(m, site):  # Nor does a harmless one.
            return self._with_line(way(parcel.code, m, site))
        seconds = guard.seconds * (BRIEF if brief else 1) + extra_seconds
        # A stopped rule never told us what it read, so the whole board is part of the question.
        question = (m, site and (site.square, *site.cells, *(rule.memory for rule in crossing)))
        self._stops.check(question, seconds, brief)
        site = site and site._replace(rules=tuple(rule._packed() for rule in crossing))
        try:
            answer = guard._call(parcel, m, site, way, seconds)
        except Stopped as stop:
            if not (extra_seconds or isinstance(stop, Crowded)):
                self._stops.keep(question, seconds, stop)
            raise
        return self._with_line(answer)

    def _with_line(self, answer: Answer) -> Answer:
        """Add the user's own line to an error. Only the kernel knows the text of its cells."""
        line = linecache.getline(*answer.line).strip() if answer.line else ""
        shown = self.source if self.source and self.source in line else line
        return answer._replace(problem=f"{answer.problem}, in `{shown}`") if shown else answer

    def _packed(self) -> Parcel:
        if self._parcel is None:
            self._parcel = Parcel(self.code)
        return self._parcel

    def report(self) -> Report:
        """What the rule does; taken from a game, what it does there."""
        return self._reporter() if self._reporter else report_alone(self)

    def reporting(self, reporter: Callable[[], Report] | None) -> Self:
        """The same rule, memory and all, reporting on its place in a game."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _reporter=reporter)
        return twin

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> object:
        if self._is_formula:
            return self._meaning, self.label
        return self.recipe or (id(self.code.function), self.label)

    def __copy__(self) -> Self:
        return self.reporting(None)

    def __deepcopy__(self, memo: object) -> Self:
        return self.reporting(None)

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.recipe and self._inner and type(self) is Rule:
            label = None if self.recipe == self._inner.recipe else self.label
            return Rule, (self._inner, label), {"_why": self._why, "_latex": self._latex}
        return super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, Any]:
        """It travels as it was assigned, whatever has become of its globals since."""
        parcel = None if self._is_formula else self._parcel
        code = self.code._replace(function=parcel) if parcel else self.code
        fresh = {"memory": Memory(), "_stops": Stops(), "_reporter": None}
        return {**vars(self), "code": code, "_parcel": parcel, **fresh}

    def __repr__(self) -> str:
        return f"<Rule: {self.label}>"

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        report = self.report()
        shown = {"text/plain": str(report), "text/html": report._repr_html_()}
        if not (self.latex and (self._is_formula or self._own_latex)):
            return shown
        # Hosts set the mathematics that they find in HTML, which they prefer to bare LaTeX.
        latex = f"$\\displaystyle {self.latex}$"
        html = f"<p>{escape(latex)}</p>{shown['text/html']}"
        return shown | {"text/html": html, "text/latex": latex}


def as_rule(thing: Any, game: str, afresh: bool = False) -> Rule:
    """A rule for this game, as its function is now. One from a game stays unless `afresh`."""
    if found := _formula_in(thing, game):
        rule = Rule(found[0])
        rule.label = " ".join(found[1].split())
    else:
        rule = thing.reporting(None) if isinstance(thing, Rule) else Rule(thing)
        if rule._is_typed and rule.game in {None, game}:
            rule._read_for(game)
    if rule.game not in {None, game}:
        raise RuleError(
            f"“{rule.label}” "
            + (
                "makes a number, but an Arranging rule says yes or no, as lambda k: k > 3 does."
                if game == "arranging"
                else "says yes or no, but an alteration makes a number, as lambda m: m + 1 does."
            )
        )
    if isinstance(thing, Rule) and not rule.recipe and (afresh or is_new(thing)):
        rule.forget()
    rule._in_game = True
    return rule


def is_written(thing: Any) -> bool:
    """Whether this is text or an object of sympy's, which is not imported just to ask."""
    return isinstance(thing, (str, getattr(sys.modules.get("sympy"), "Basic", str)))


def _formula_in(thing: Any, game: str | None = None) -> tuple[Any, str] | None:
    """The meaning and the label of what is written as mathematics."""
    if not (is_written(thing) or getattr(type(thing), "is_meaning", False)):
        return None
    try:
        found: tuple[Any, str] = formulas().written(thing, game)
    except FormulaError:
        if type(thing).__name__ != "Lambda":
            raise
        return None  # It can still be called, as any function can.
    return found


def is_new(thing: Any) -> bool:
    """Whether this has yet to be put in any game."""
    return not (isinstance(thing, Rule) and thing._in_game)
