"""The manual as a reader uses it: an example is a cell, and the text block under it its output."""

import ast
import contextlib
import io
import linecache
import re

from tests.support.paths import ROOT

PAGES = [ROOT / f"{name}.md" for name in ("README", "CHANGELOG", "CONTRIBUTING")]
PAGES += sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("docs/guides/*.md")])
_EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.S | re.M)


def examples(page):
    """Each example's code, and the output that the page shows for it, or ""."""
    return _EXAMPLE.findall(page.read_text("utf-8"))


def run_cell(code, names):
    """What the cell prints, and the value of its last line."""
    tree, value, name = ast.parse(code), None, f"example-{hash(code)}"
    linecache.cache[name] = len(code), None, code.splitlines(True), name  # A lambda's text.
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(tree, name, "exec"), names)
        if last:
            value = eval(compile(ast.Expression(last.value), name, "eval"), names)
    return printed.getvalue(), value


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
