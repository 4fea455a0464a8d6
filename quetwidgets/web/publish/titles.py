"""A heading in Markdown and LaTeX as plain text, for a browser's tab."""

import re
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

_FORMULA = re.compile(r"(?<!\\)\$\$?(.+?)(?<!\\)\$\$?|\\\\?\((.+?)\\\\?\)")
_RAISED = str.maketrans("0123456789+−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ")
_LOWERED = str.maketrans("0123456789+−n", "₀₁₂₃₄₅₆₇₈₉₊₋ₙ")
_SPACED = {*"=+<>≤≥≠≡∣→↦∈", "mod"}


def plain_title(heading: str) -> str:
    r"""The heading with no marks.

    >>> plain_title(r"**Euler's** $\varphi(n^2) \le \frac{n+1}{2}$ for \$5")
    "Euler's φ(n²) ≤ (n + 1)/2 for $5"
    """
    text = _FORMULA.sub(lambda found: _formula(found[1] or found[2]), heading)
    text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", text)
    return " ".join(re.sub(r"[*`]|\\(?=\$)", "", text).split())


def _formula(latex: str) -> str:
    try:
        text = _plain(convert_to_element(latex))
    except Exception:  # Bad LaTeX raises errors of many kinds.
        text = latex
    return re.sub(r"[\\{}]", "", text) if "\\" in text else text


def _plain(element: Element) -> str:
    parts = [*map(_plain, element)]
    grouped = [part if part.isalnum() or len(part) < 2 else f"({part})" for part in parts]
    match element.tag:
        case "mfrac":
            return "/".join(grouped)
        case "msqrt":
            return f"√{''.join(grouped)}"
        case "msup" | "msub":
            table, sign = (_RAISED, "^") if element.tag == "msup" else (_LOWERED, "_")
            is_small = all(ord(letter) in table for letter in parts[1])
            return parts[0] + (parts[1].translate(table) if is_small else sign + grouped[1])
        case "mspace":
            return " "
    text = unescape(element.text or "")
    return (f" {text} " if text in _SPACED else text) + "".join(parts)
