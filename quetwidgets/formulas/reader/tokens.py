"""Text as tokens: numbers, letters, words and signs, however they were typed."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from quetwidgets.errors import FormulaError
from quetwidgets.formulas.reader.meanings.common import SUBJECT
from quetwidgets.formulas.terms import DEEPEST, LETTERS, Term, Whereabouts, make


class Token(NamedTuple):
    """`keys` are all that the grammar may take it for: "primes" is also "prime"."""

    keys: frozenset[str]
    place: Whereabouts
    word: str
    value: Term | None = None

    def fault(self, problem: str) -> FormulaError:
        return FormulaError(problem, self.place)


def _table(rows: str) -> dict[str, str]:
    """In each row, the first entry is the grammar's name for the others."""
    return {other: row[0] for row in map(str.split, rows.split(" ; ")) for other in row[1:]}


_LOOKALIKES = _table(
    "- − – — ‐ ‑ ‒ ― ; * × · ⋅ ∗ ∙ • ✕ ✖ ⨯ ; / ÷ ∕ ⁄ ➗ ; + ➕ ; ^ ˆ ˄ ↑ ; ' ’ ‘ ` ´ ; ∣ | │ ¦ ; "
    '" “ ” „ ; ≤ ⩽ ≦ ; ≥ ⩾ ≧ ; ± ∓ ; → ↦ ⟶ ⇒ ➜ ; ∑ Σ ; ∏ Π ; φ ϕ ; ∈ ∊ ϵ'
)
_SIGNS = _table(
    "^ ** ; = == := ; ≤ <= =< ; ≥ >= ; ≠ != <> /= =/= ; ≡ === ; ± +/- +- ; .. ... … ; "
    "→ -> --> => ; and & && ∧ ; or ∨ ; not ¬ ~ ; sub _ ; in ∈ ; prime ℙ ; natural ℕ ; "
    r"integer ℤ ; ; \\ ; { \{ ; } \} ; % \% ; number \# # №"
)
_COMMANDS = _table(
    "* cdot times ast ; / div ; ± pm mp ; ≤ le leq leqslant ; ≥ ge geq geqslant ; ≠ ne neq ; "
    "< lt ; > gt ; ≡ equiv cong ; ∣ mid vert lvert rvert ; ∤ nmid ; ∉ notin ; ⌊ lfloor ; "
    "⌋ rfloor ; ⌈ lceil ; ⌉ rceil ; { lbrace ; } rbrace ; .. ldots dots cdots ; → to mapsto "
    "rightarrow ; and land wedge cap ; or lor vee cup ; not neg lnot ; frac dfrac tfrac ; "
    "binom dbinom tbinom ; mod bmod ; φ varphi ; Ω Omega ; ∑ sum ; ∏ prod ; : colon ; "
    "prime mathbb{P} ; natural mathbb{N} ; integer mathbb{Z}"
)
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵐᵏⁿˣʲⁱ", "0123456789+-mknxji", strict=True))
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_SMALL.split())} | {"nought": 0, "dozen": 12}
_NUMBERS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_NUMBERS |= {"hundred": 100, "thousand": 1000, "million": 10**6}
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth"
_ORDINALS = {word: n for n, word in enumerate(_PLACES.split(), 1)}
_IDLE = re.compile("the|exactly|precisely|evenly|please|you|simply|still")
# After one of these, "a" is a letter and no article.
_LINKS = re.compile(
    r"is|and|or|divides|does|mod|plus|minus|times|squared|cubed|equals|coprime|relatively|if|else"
)

_GROUPED = re.compile(r"(?<![\d,{(])\d{1,3}(,\d{3})+(?![,\d])")
_NAME = re.compile(r"(?P<word>[a-zA-Z]{2,}(?:_[a-zA-Z0-9]+)+|d_\w+)")
_TOKEN = re.compile(
    r"""(?P<idle>[\s$"\u200b-\u200d\u2060\ufe0f\ufeff]+ | (?<=\#)s\b
        | (?:math|sympy|at)\.(?=[a-z]{2})
        | \\(?:(?:left|right)\b\.? | [bB]igg?[lr]?\b | q?quad | displaystyle | limits
            | (?:begin|end)\{cases\} | [][(),;:!\ ]) | (?<![\w)])' | '(?!s\b))
    | (?P<wrapper>\\(?:text(?:rm|it|bf)?|math(?:rm|it|bf)|mbox|operatorname)\s*\{)
    | \\(?P<command>mathbb\{[A-Z]\}|[a-zA-Z]+)
    | (?P<ordinal>[0-9]+)(?:st|nd|rd|th)\b
    | (?P<number>(?<=frac)[0-9] | [0-9]*[½⅓⅔¼¾] | [0-9]+(?:\.[0-9]+)? | (?<![\w.])\.[0-9]+)
    | (?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵐᵏⁿˣʲⁱ]+) | (?P<lowered>[₀-₉]+)
    | (?P<denial>(?i:(?:is|are|does|do|ca|has|have|must|should|wo)n'?t|cannot)\b)
    | (?P<word>(?a:(?:log(?:2|10)\b|[a-zA-Z]+|'s\b)))
    | (?P<joiner>(?<=[a-zA-Z]{2})_(?=[a-zA-Z]) | (?<=[a-zA-Z])\\?_(?=[a-zA-Z]{2}))
    | (?P<sign>=/=|===|-->|\+/-|\+-(?=\s)|\.\.\.?|[<>=!/:]=|=[<>]|<>|->|\*\*|&&|//
        | \\[\\{}%\#] | .)""",
    re.VERBOSE | re.DOTALL,
)


def _plain(c: str) -> str:
    """One character for one, so that places stay true: dashes as minus, 𝑚 as m."""
    usual = unicodedata.normalize("NFKC", c)
    keeps = c in _LOOKALIKES or c in _RAISED or c in _SIGNS or len(usual) != 1 or "₀" <= c <= "₉"
    return _LOOKALIKES.get(c if keeps else usual, c if keeps else usual)


def _word(word: str, place: Whereabouts, *keys: str) -> Token:
    return Token(frozenset({word, *keys}), place, word)


def _number(value: int | Fraction, word: str, place: Whereabouts, *keys: str) -> Token:
    if value.denominator > 1:
        term = make("/", value.numerator, value.denominator, place=place)
        return Token(frozenset({"<number>"}), place, word, term)
    # "Tens" and "threes" are no numbers to work with.
    names = {"<whole>", *(keys or ("<number>", str(value)))}
    names |= {"<spelled>"} if word.isalpha() else set()
    names |= {word} if _NUMBERS.get(word, value) == value else set()
    if word[0] == "0" and word[1:2].isdigit():
        names = {word}  # It can only be the end of 1,000.
    return Token(frozenset(names), place, word, make("number", value=int(value), place=place))


def _letter(name: str, place: Whereabouts) -> Token:
    if name in "PQR":
        return Token(frozenset({"<slot>"}), place, name, make("slot", SUBJECT, value=name))
    # Any other letter is more likely the name of a function, as d and H are.
    keys = {name, "<letter>" if name in LETTERS or name.isupper() else "<stranger>"}
    return Token(frozenset(keys), place, name, make("letter", value=name, place=place))


def _words(word: str, place: Whereabouts, known: Container[str]) -> Iterator[Token]:
    start, end = place
    is_plural = word[2:].endswith("s") and word != "its"
    stems = [
        word,
        *([word[:-1], re.sub("es$", "", re.sub("ies$", "y", word))] if is_plural else []),
    ]
    stem = next((stem for stem in stems if stem in _NUMBERS or stem in _ORDINALS), "")
    if len(word) == 1:
        yield _letter(word, place)
    elif stem in _ORDINALS:
        yield _word(word, place, "<ordinal>")._replace(value=make("number", value=_ORDINALS[stem]))
    elif stem:
        yield _number(_NUMBERS[stem], word, place, *(["<plural>"] if stem != word else []))
    elif word != "nth" and (named := [stem for stem in stems if stem in known or stem == "an"]):
        yield _word(word, place, *named, *(["<plural>"] if {*named} != {word} else []))
    elif word[1:] == "th" or (word[:2] == "is" and word[2:] in known):
        cut = 1 if word[1:] == "th" else 2
        yield from _words(word[:cut], (start, start + cut), known)
        yield from _words(word[cut:], (start + cut, end), known)
    elif len(word) <= 3 and all(c in LETTERS for c in word) and (not word[2:] or word[1] == "x"):
        yield from (_letter(c, (i, i + 1)) for i, c in enumerate(word, start))
    else:
        yield _word(word, place)


def _scan(text: str, known: Container[str], slots: bool) -> Iterator[Token]:
    wrappers: list[bool] = []  # For each open brace, whether it only holds LaTeX's text.
    end = 0
    while end < len(text):
        name = _NAME.match(text, end)
        found = (
            name if name and name[0].replace("_", "").lower() in known else _TOKEN.match(text, end)
        )
        assert found and found.lastgroup
        kind, place, end = found.lastgroup, found.span(), found.end()
        word = found[kind].replace("_", "") if found is name else found[kind]
        if kind == "wrapper" or word == "{":
            wrappers.append(kind == "wrapper")
        if kind in {"idle", "wrapper", "joiner"} or (word == "}" and wrappers and wrappers.pop()):
            continue
        if kind == "number":
            part = unicodedata.normalize("NFKC", word[-1]).replace("⁄", "/")
            value = Fraction(word) if word.isascii() else int(word[:-1] or 0) + Fraction(part)
            yield _number(value, word, place)
        elif kind == "ordinal":
            yield _word("th", place)._replace(
                keys=frozenset({"<ordinal>"}), value=make("number", value=int(word))
            )
        elif kind in {"raised", "lowered"}:
            inner = "".join(_RAISED.get(c) or unicodedata.normalize("NFKC", c) for c in word)
            spelled = f"^({inner})" if kind == "raised" else f"_({inner})"
            yield from (token._replace(place=place) for token in _scan(spelled, known, slots))
        elif kind == "denial":
            yield _word("not", place)
        elif kind == "word" or (kind == "command" and word not in _COMMANDS):
            yield from _words(word if slots else word.lower(), place, known)
        elif word == "&" and r"\begin{cases}" in text:
            if not re.match(r"\W*(text\W*)?(if|other|else|when|for)", text[end:]):
                yield _word("if", place)
        else:
            sign = _COMMANDS[word] if kind == "command" else _SIGNS.get(word, word)
            yield _word(sign, place, *(["≥"] if word == "=>" else []))


def _joined(first: Token, second: Token, known: Container[str]) -> Token | None:
    """Two words as one: "twenty one", "two hundred", "square free" and "semi prime"."""
    place = first.place[0], second.place[1]
    if (
        first.value
        and second.value
        and second.word.isalpha()
        and "<number>" in first.keys & second.keys
    ):
        a, b = first.value.value, second.value.value
        if second.word in {"hundred", "thousand", "million"}:
            return _number(a * b, second.word, place)
        if (first.word in _TENS.split() and 0 < b < 10) or (first.word == "hundred" and b < 100):
            return _number(a + b, second.word, place)
    words = [token for token in (first, second) if token.word[1:].isalpha()]
    is_part = words[1:] and any(
        not _is_known(w, known) and not _IDLE.fullmatch(w.word) for w in words
    )
    whole = [*_words(first.word + second.word, place, known)] if is_part else []
    return whole[0] if len(whole) == 1 and _is_known(whole[0], known) else None


def _is_known(token: Token, known: Container[str]) -> bool:
    return any(key in known for key in token.keys)


def _is_article(token: Token, following: list[Token]) -> bool:
    if token.word not in {"a", "an"} or not following:
        return False
    word = following[0].word
    is_call = any(
        later.word == "(" and later.place[0] == following[0].place[1] for later in following
    )
    is_table = [later.word[:5] for later in following] == ["times", "table"]
    return is_table or (
        following[0].place[0] > token.place[1]
        and (word.isdigit() or (word[1:].isalnum() and not _LINKS.fullmatch(word) and not is_call))
    )


def tokens_of(text: str, known: Container[str], slots: bool = False) -> list[Token]:
    """The tokens that matter. `known` has the grammar's words, and `slots` keeps capitals apart.

    >>> [token.word for token in tokens_of(r"The k isn't \\le 3²", ())]
    ['k', 'not', '≤', '3', '^', '(', '2', ')']
    """
    found: list[Token] = []
    for token in _scan("".join(map(_plain, text)), known, slots):
        is_hundred_and = found[1:] and (found[-2].word, found[-1].word) == ("hundred", "and")
        back = 2 if is_hundred_and or (found[1:] and found[-1].word == "-") else 1
        if found and (whole := _joined(found[-back], token, known)):
            found[-back:] = [whole]
        else:
            found.append(token)
    if found[1:] and found[-2].word[1:].isalpha() and found[-1].word in {"a", "an"}:
        found[-1:] = found[-1:] if "b" in (token.word for token in found) else []  # "Prime or a"
    kept = [
        token for i, word in enumerate(found) for token in _unless_idle(word, found[i + 1 : i + 3])
    ]
    return [
        token._replace(keys=token.keys | {*_marks(text, kept, i)}) for i, token in enumerate(kept)
    ]


def with_values(tokens: list[Token], text: str, values: Mapping[str, int]) -> list[Token]:
    """A parameter stands wherever a number can, but p-1 is no range, and 2p is a product."""
    found: list[Token] = []
    for token in tokens:
        typed = text[slice(*token.place)]
        if typed in values or token.word in values:
            value = make("number", value=values.get(typed, values.get(token.word)))
            keys = token.keys & {"<apart>", "<singular>"} | {"<given>", "<whole>", "<spelled>"}
            if found[1:] and found[-1].word == "a" and found[-2].word[1:].isalpha():
                keys |= {"<indefinite>"}  # "Ends in a p"
                found.pop()
            found.append(Token(keys, token.place, "#" + token.word, value.at(token.place)))
        elif len(typed) == 2 and {*typed} & values.keys() and {*typed} <= {*values, *LETTERS}:
            letters = [_letter(c, (at, at + 1)) for at, c in enumerate(typed, token.place[0])]
            found += with_values(letters, text, values)
        else:
            found.append(token)
    return found


def _unless_idle(token: Token, following: list[Token]) -> list[Token]:
    ahead = " ".join(later.word for later in following)
    if token.word == "the" and re.fullmatch(
        r"(square|cube|double|factorial)( (?!of|root|num|one).*)?", ahead
    ):
        return [_word("its", token.place)]  # "Twice the square" has no second order in it.
    is_just = token.word == "just" and not any(later.value for later in following[:1])
    if is_just or _IDLE.fullmatch(token.word) or _is_article(token, following):
        return []
    if token.word == "an":
        return [_letter(c, (at, at + 1)) for at, c in enumerate("an", token.place[0])]
    return [token]


def _marks(text: str, tokens: list[Token], i: int) -> Iterator[str]:
    """Keys that tell of a token's surroundings, for a pattern to look ahead at."""
    token, start, grouped = tokens[i], tokens[i].place[0], _GROUPED.finditer(text)
    gap = text[tokens[i - 1].place[1] if i else 0 : start]
    if gap or not i:
        yield "<apart>"
    if re.search(r"(?i)\ban?\b", gap):
        yield "<indefinite>"
    if "<plural>" not in token.keys:
        yield "<singular>"
    if token.value and any(found.start() < start < found.end() for found in grouped):
        yield "<thousands>"
    ahead = "".join(
        "9" if "<whole>" in t.keys else "," if t.word in {",", "or"} else "?"
        for t in tokens[i : i + 4]
    )
    if ahead.startswith((",9,9", "99")):
        yield "<amid>"  # Of a long list, which can't end here.


def check_tokens(tokens: list[Token], text: str, known: Container[str]) -> None:
    """Refuse what no reading could mend: a strange word or sign, or a bracket with no partner."""
    opened: list[Token] = []
    for token in tokens:
        typed = text[slice(*token.place)]
        if not _is_known(token, known):
            if typed[0].isdigit():
                raise token.fault("A number can't start with 0.")
            if typed[1:] or typed.isalpha():
                raise token.fault(f"“{typed[:40]}” is not a known word.")
            sign = typed if typed.isprintable() else ascii(typed)
            raise token.fault(f"A formula can't have the sign {sign}.")
        if token.word in {*"([{⌊⌈"}:
            opened.append(token)
            if len(opened) > DEEPEST:
                raise token.fault(f"A formula can be at most {DEEPEST} brackets deep.")
        elif token.word in {*")]}⌋⌉"}:
            if not opened:
                raise token.fault(f"This {typed} closes no bracket.")
            opened.pop()
    for token in opened[-1:]:
        raise token.fault(f"This {text[slice(*token.place)]} is never closed.")
