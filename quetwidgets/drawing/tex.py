"""What may be written into a TeX file: any text, escaped, and mathematics that is known to be."""

import re
import unicodedata

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
_SYMBOLS = dict(zip("αβγδεζηθικλμνξπρστυϕχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK.split(), strict=True))
_SYMBOLS |= {"φ": "varphi", "·": "cdot", "×": "times", "÷": "div", "±": "pm", "√": "surd"}
_SYMBOLS |= {"≤": "le", "≥": "ge", "≠": "ne", "≡": "equiv", "≢": r"not\equiv", "≈": "approx"}
_SYMBOLS |= {"⌈": "lceil", "⌉": "rceil", "⌊": "lfloor", "⌋": "rfloor", "∈": "in", "∉": "notin"}
_SYMBOLS |= {"∣": "mid", "∤": "nmid", "∑": "sum", "∏": "prod", "∞": "infty", "→": "to"}
_SYMBOLS |= {"←": "gets", "✓": "checkmark", "✗": "times"}
# Commands of LaTeX, amsmath and amssymb that only set mathematics.
_OTHERS = """frac dfrac tfrac binom sqrt left right middle big Big bigg Bigg bigl bigr Bigl Bigr
biggl biggr text textrm textbf textit mathrm mathbf mathit mathsf mathtt mathbb mathcal mathfrak
operatorname bmod pmod mod gcd min max log ln exp sin cos tan sec csc cot lim det deg int leq geq
neq not lvert rvert vert langle rangle ldots cdots dots quad qquad mapsto rightarrow Rightarrow iff
implies land lor lnot neg wedge vee cup cap subset subseteq setminus emptyset forall exists circ mp
sim cong ast star prime ell perp overline underline hat bar tilde vec varepsilon vartheta colon
displaystyle textstyle limits"""
_COMMANDS = {*_SYMBOLS.values(), *_OTHERS.split(), *",;:! {}|%#&_$"}

_LETTERS = {letter: rf"\ensuremath{{\{name}}}" for letter, name in _SYMBOLS.items()}
_LETTERS |= {letter: f"\\{letter}" for letter in "#$%&_{}"}
_LETTERS |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LETTERS |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "-": "-{}"}
_LETTERS |= {'"': r"\texttt{\char34}", "`": r"\`{}", "'": "'{}", "−": r"\ensuremath{-}"}
_LETTERS |= {"‘": "{}`{}", "’": "'{}", "“": "{}``", "”": "''{}", "–": "--{}", "—": "---{}"}
_LETTERS |= {"…": r"\dots{}", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}"}
_LETTERS |= {"Æ": r"\AE{}", "œ": r"\oe{}", "ł": r"\l{}", "Ł": r"\L{}"}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0308\u030a\u030c\u0327", "`'^~=\"rvc", strict=True)
)

FOREIGN = r"\def\qwletter#1{\ifdefined\Umathchar#1\else?\fi}"
"""Defines what `escaped` writes for a letter that only XeLaTeX and LuaLaTeX can be given."""


def escaped(text: str) -> str:
    r"""Plain text as TeX.

    >>> print(escaped(r"50% é \x"))
    50\% \'{e} \textbackslash{}x
    """
    return "".join(map(_escape, unicodedata.normalize("NFC", text)))


def _escape(letter: str) -> str:
    if letter in _LETTERS:
        return _LETTERS[letter]
    if not letter.isprintable():
        return " "
    if letter.isascii():
        return letter
    if unicodedata.decomposition(letter).startswith("<super>"):
        return rf"\textsuperscript{{{escaped(unicodedata.normalize('NFKC', letter))}}}"
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return rf"\qwletter{{{letter}}}"


def is_portable(latex: str) -> bool:
    r"""Whether TeX will set it, and do nothing else. Our own typesetter forgives more.

    >>> is_portable(r"\frac{m}{2}"), is_portable(r"m % \input{x}"), is_portable(r"\text{a_b}")
    (True, False, False)
    """
    command = r"\\([a-zA-Z]+|.?)"
    bare = re.sub(command, "", latex)
    words = " ".join(re.findall(r"\\text[a-z]*\s*\{([^}]*)", latex))
    return (
        latex.isascii()
        and latex.isprintable()
        and set(re.findall(command, latex)) <= _COMMANDS
        and not re.search(r"[%#$&]|\^\^", bare)
        and not re.search(r"[_^{]|\\[a-zA-Z]", words.replace(r"\_", ""))
    )
