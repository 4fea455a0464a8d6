"""Text as the grammar's terminals. Signs with two uses, such as | and the comma, are settled."""

import difflib
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from quetwidgets.errors import FormulaError
from quetwidgets.formulas.terms import DEEPEST, LETTERS, Whereabouts
from quetwidgets.formulas.vocabulary import Sense, entries, key_of, spellings

_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵐᵏⁿˣʲⁱ", "0123456789+-mknxji", strict=True))
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+")
_WORD = re.compile(r"[a-z]+", re.I)
_FILLER = re.compile(
    r"[\s$\u200b\ufeff]+|(?:math|sympy|at)\.(?=[a-z]{2})|\(inclusive\)|\.\s*$"
    r"|for some [a-z]\s*$|(?:the|some)\b",
    re.I,
)
_ENDS_OPERAND = {"NUMBER", "LETTER", "CLOSE", "BAR_CLOSE", "AFTER", "READ", "TOTAL"}
_PARTS_CLAUSES = {"COMPARE", "RELATION", "IS", "AND", "OR", "IF", "THEN", "ELSE", "COMMA"}
_LONGEST_NAME = 40


@dataclass
class Word:
    kind: str
    value: Any
    place: Whereabouts
    text: str = ""

    def fault(self, problem: str, *suggestions: str) -> FormulaError:
        return FormulaError(problem, place=self.place, suggestions=suggestions)


def _plain(c: str) -> str:
    """One character for one, so that places stay true: dashes as minus, 𝑚 as m."""
    if c in "−–—‐‑":
        return "-"
    usual = unicodedata.normalize("NFKC", c)
    return c if c in _RAISED or len(usual) != 1 or "₀" <= c <= "₉" else usual.replace("’", "'")


def _phrase(text: str, start: int) -> tuple[list[Sense], int] | None:
    """The longest known phrase here that does not stop in the middle of a word."""
    for end in range(min(len(text), start + _LONGEST_NAME), start, -1):
        phrase = text[start:end]
        cut = _WORD.fullmatch(text[end - 1 : end + 1]) and end < len(text)
        if cut or (len(phrase) > 1 and phrase[0].isalpha() and not phrase[-1].isalnum()):
            continue
        if found := entries().get(key_of(phrase)):
            # "m in row" is not "min row", so a name may break only between its words.
            pieces = re.split(r"[\s_-]+", phrase)
            if (
                len(pieces) == 1
                or not phrase[0].isalpha()
                or (not re.search(r"\s-|-\s", phrase) and _is_spelled(pieces))
            ):
                return found, end
    return None


def _is_spelled(pieces: list[str]) -> bool:
    return " ".join(pieces).lower() in spellings() or min(map(len, pieces)) > 2


def _scan(text: str) -> list[Word]:
    words: list[Word] = []
    start = 0

    def add(kind: str, value: Any, end: int) -> int:
        words.append(Word(kind, value, (start, end), text[start:end]))
        return end

    while start < len(text):
        rest, last = text[start:], words[-1].kind if words else ""
        if filler := _FILLER.match(rest):
            start += filler.end()
        elif rest[0] in _RAISED:
            raised = "".join(_RAISED.get(c, " ") for c in rest).split()[0]
            end = start + len(raised)
            inner = [Word(w.kind, w.value, (start, end), w.text) for w in _scan(f"^({raised})")]
            words += inner
            start = end
        elif last == "FUNCTION" and (low := re.match(r"_([0-9]+)|_\{([0-9]+)\}|([₀-₉]+)", rest)):
            digits = unicodedata.normalize("NFKC", low[low.lastindex or 0])
            start = add("BELOW", int(digits), start + low.end())
        elif digits_found := _NUMBER.match(rest):
            start = add("NUMBER", digits_found[0], start + digits_found.end())
        elif last == "FUNCTION" and (of := re.match(r"of\b", rest, re.I)):
            start += of.end()
        elif last == "FUNCTION" and re.match(r"(?i)\s+numbers?\b", text[words[-1].place[1] :]):
            # "k is a Carmichael number" does not mean λ of the rule's own number.
            name = words[-1].text
            problem = f"There is no class of {name} numbers. As a function, {name} needs brackets."
            raise words[-1].fault(problem)
        elif last in {"IS", "NOT", "AND", "OR", ""} and _is_article(text, start):
            start = text.index(" ", start)
        elif last == "CLASS" and (noun := re.match(r"(number|integer)s?\b", rest, re.I)):
            start += noun.end()
        elif not re.match(r"(?i)is_", rest) and (found := _phrase(text, start)):
            start = add(*_chosen(found[0], text[found[1] :], last), found[1])
        else:
            start = _unknown(text, start, words)
    return words


def _is_article(text: str, start: int) -> bool:
    article = re.match(r"an? +(?!divides|does|coprime|relatively)(?=[a-z])", text[start:], re.I)
    found = article and _phrase(text, start + article.end())
    return bool(found and {"CLASS", "RELATION", "FAMILY", "FUNCTION"} & {e[0] for e in found[0]})


def _chosen(found: list[Sense], rest: str, last: str) -> Sense:
    """A name that is both a function and a class is the function only before a bracket."""
    called = rest.lstrip().startswith("(") and last != "IS"
    entry = min(found, key=lambda entry: (entry[0] == "FUNCTION") != called)
    if called and entry[0] in {"CLASS", "FAMILY"}:
        return ("FUNCTION" if entry[0] == "CLASS" else "FAMILY"), entry[1]
    if entry == ("READ", "column") and re.match(r"\s*[(0-9]", rest):
        return "FUNCTION", "column_at"
    return entry


def _unknown(text: str, start: int, words: list[Word]) -> int:
    """Add letters, or a test such as isprime, and give the place after them."""
    found = re.compile(r"[a-z]+(?:_[a-z]+)*", re.I).match(text, start)
    if not found:
        sign = text[start] if text[start].isprintable() else ascii(text[start])
        raise FormulaError(f"A formula can't have the sign {sign}.", place=(start, start + 1))
    name, end = found[0].lower(), found.end()
    tests = [e for e in entries().get(key_of(name)[2:], []) if e[0] == "CLASS"]
    if name.startswith("is") and tests:
        words.append(Word("FUNCTION", tests[0][1], found.span(), found[0]))
        return end
    if len(name) <= 2 and all(c in LETTERS for c in name) and not text[end:].startswith("."):
        words += [Word("LETTER", c, (i, i + 1), c) for i, c in enumerate(name, start)]
        return end
    if len(name) == 1 and name in LETTERS:
        words.append(Word("LETTER", name, found.span(), name))
        return end
    if name.startswith("cross"):
        lines = ("row_rule", "column_rule")
        raise FormulaError("Say which line crosses this one.", found.span(), lines)
    known = [phrase for phrase in spellings() if phrase.isascii() and phrase[0].isalpha()]
    near = difflib.get_close_matches(name.replace("_", " "), known, 1) if name[1:] else ["m", "k"]
    raise FormulaError(
        f"“{found[0][:40]}” is not a known name.", place=found.span(), suggestions=near
    )


@dataclass
class _Bracket:
    """What has been begun and not ended, inside one pair of brackets."""

    opener: Word | None = None
    ifs: int = 0
    listing: bool = False


def _opens(words: list[Word], i: int) -> bool:
    """Whether this bar has a partner before its clause ends, as in 2|m| and not in 2|m."""
    bars = depth = 0
    for word in words[i + 1 :]:
        depth += (word.kind == "OPEN") - (word.kind == "CLOSE")
        if depth < 0 or (not depth and word.kind in _PARTS_CLAUSES):
            break
        bars += not depth and word.kind == "BAR"
    return bars % 2 == 1


def _is_idle(word: Word, then: str) -> bool:
    """The last word of "m² otherwise", and the first of "is at least"."""
    if word.text.lower() == "otherwise":
        return then in {"END", "CLOSE"}
    return word.kind == "IS" and then == "COMPARE"


def _settle(words: list[Word]) -> list[Word]:
    done: list[Word] = []
    stack = [_Bracket()]
    for i, word in enumerate(words):
        here, last = stack[-1], done[-1].kind if done else ""
        then, beyond = [*(w.kind for w in words[i + 1 : i + 3]), "END", "END"][:2]
        if word.kind == "BAR":
            if last in _ENDS_OPERAND and here.opener and here.opener.kind == "BAR_OPEN":
                word.kind = "BAR_CLOSE"
            elif last in _ENDS_OPERAND and not _opens(words, i):
                word.kind, word.value = "RELATION", "divides"
            else:
                word.kind = "BAR_OPEN"
        elif word.kind == "OPEN" and then == "MOD":
            word.kind = "MOD_OPEN"
        elif word.kind == "COMMA":
            if then in {"ELSE", "THEN", "IF", "AND", "OR", "FOR"}:
                continue
            if then == "LETTER" and beyond == "COMPARE" and not here.ifs:
                word.kind = "FOR"
            elif here.ifs and (word.text == ";" or not here.listing):
                word.kind = "ELSE"
        elif word.kind in {"AND", "OR"} and here.listing and then == "NUMBER":
            if beyond in {"END", "CLOSE", "AND", "OR", "ELSE", "COMMA"}:
                word.kind = "COMMA"
        elif _is_idle(word, then):
            continue
        if word.kind in {"OPEN", "BAR_OPEN", "MOD_OPEN"}:
            stack.append(_Bracket(word))
            if len(stack) > DEEPEST:
                raise word.fault(f"A formula can be at most {DEEPEST} brackets deep.")
        elif word.kind in {"CLOSE", "BAR_CLOSE"} and stack.pop().opener is None:
            raise word.fault(f"This {word.text} closes no bracket.")
        here.ifs = max(0, here.ifs + (word.kind == "IF") - (word.kind == "ELSE"))
        if word.kind in _PARTS_CLAUSES - {"COMMA"} or word.kind == "ONE_OF":
            here.listing = word.kind == "ONE_OF"
        done.append(word)
    if opener := stack[-1].opener:
        raise opener.fault(f"This {opener.text} is never closed.")
    return done


def _without_new_m(words: list[Word]) -> list[Word]:
    """The post writes "m = m + 1" for the rule m + 1, at the start of each case."""
    starts = [
        i
        for i, word in enumerate(words[:-2])
        if (word.value, words[i + 1].text) == ("m", "=")
        and (not i or words[i - 1].kind in {"ELSE", "THEN"})
    ]
    return [word for i, word in enumerate(words) if i not in starts and i - 1 not in starts]


def words_of(text: str, game: str | None) -> list[Word]:
    text = "".join(map(_plain, text))
    head = re.match(
        r"\s*(lambda +[a-z]( *, *(at|b))? *:|[a-z] *(->|→|↦)|f\([a-z]\) *=)", text, re.I
    )
    text = " " * head.end() + text[head.end() :] if head else text
    text = re.sub(r"(?i)(one of|integers):", r"\1 ", text)
    text = re.sub(r"(?i)\b([0-9]+)[- ](smooth)", r"\2 \1", text)
    words = _settle(_scan(text))
    assigns = game == "alterations" or sum(word.value == "m" for word in words) > 1
    return _without_new_m(words) if assigns and game != "arranging" else words
