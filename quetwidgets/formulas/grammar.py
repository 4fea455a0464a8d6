"""The grammar of formulas. Lark parses the words, and `building` makes each rule's term."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from quetwidgets.errors import FormulaError
from quetwidgets.formulas.build import Builder
from quetwidgets.formulas.terms import Term
from quetwidgets.formulas.tokens import Word

# Loosest first. Where a rule could end or go on, it goes on: "one of" takes all the commas.
_GRAMMAR = """
?start: cases | cases FOR LETTER COMPARE sum     -> starting
?cases: either
    | either IF either ELSE cases                -> case_first
    | IF either THEN either ELSE cases           -> test_first
?either: both | either OR both                   -> joined
?both: denial | both AND denial                  -> joined
?denial: claim | NOT denial                      -> denied
?claim: chain
    | chain MOD_OPEN MOD sum CLOSE               -> modulo
    | quality                                    -> about
    | COMPARE span                               -> bare_comparison
    | IS quality                                 -> about
    | IS NOT quality                             -> about
    | span quality                               -> about
    | span IS quality                            -> about
    | span NOT quality                           -> about
    | span IS NOT quality                        -> about
    | span IS span                               -> being
    | span IS NOT span                           -> being
    | span IS NOT COMPARE span                   -> not_compared
?chain: span | chain COMPARE span                -> compared
quality: CLASS
    | CLASS (PLUS | MINUS | EITHER) NUMBER
    | CLASS quality
    | FAMILY atom
    | (RELATION | IN) span
    | BETWEEN sum AND sum
    | FROM sum TO sum
    | FORM sum
    | FORM sum FOR LETTER COMPARE sum
?span: sum | sum TO sum                          -> spanning
?sum: product | sum (PLUS | MINUS | EITHER) product    -> added
?product: signed | product (TIMES | OVER | MOD) signed -> multiplied
?signed: implied | (PLUS | MINUS | EITHER) signed      -> sign
?implied: power | implied power                  -> side_by_side
?power: after | after POWER exponent             -> raised
?exponent: power | (PLUS | MINUS) exponent       -> sign
?after: atom | after AFTER                       -> followed
?atom: (NUMBER | LETTER | READ | TOTAL)          -> leaf
    | OPEN items CLOSE                           -> bracketed
    | OPEN cases FOR LETTER (IN | FROM | COMPARE) span CLOSE -> each
    | BAR_OPEN cases BAR_CLOSE                   -> absolute
    | FUNCTION BELOW? atom                       -> called
    | ONE_OF options                             -> one_of
items: cases | items COMMA cases
options: span | options COMMA span

%declare NUMBER LETTER READ TOTAL FUNCTION BELOW CLASS FAMILY RELATION COMPARE
%declare PLUS MINUS EITHER TIMES OVER MOD POWER AFTER OPEN CLOSE MOD_OPEN BAR_OPEN BAR_CLOSE
%declare AND OR NOT IF THEN ELSE IS IN BETWEEN FROM TO FORM FOR ONE_OF COMMA
"""


class _Words(Lexer):
    def __init__(self, settings: object) -> None:
        pass

    def lex(self, words: Any) -> Iterator[Token]:  # type: ignore[override]
        for word in words:
            token = Token(word.kind, word.text)
            token.value = word
            yield token


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer=_Words, transformer=Builder())


def parse(words: list[Word]) -> Term:
    source: Any = words
    try:
        piece: Any = _parser().parse(source)
    except UnexpectedToken as error:
        if error.token.type != "$END":
            word = error.token.value
            raise word.fault(f"“{word.text}” can't stand here.") from None
        end = words[-1].place[1]
        unpaired = sum((word.kind == "IF") - (word.kind == "ELSE") for word in words) > 0
        due = "an “else”, for when the “if” fails" if unpaired else f"more after “{words[-1].text}”"
        raise FormulaError(f"The formula needs {due}.", place=(end, end)) from None
    term: Term = piece.term
    return term
