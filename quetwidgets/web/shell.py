"""The HTML that is around every page."""

import json
from html import escape

STATIC = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
"""The policy of a page that fetches nothing and runs nothing."""
SCRIPTED = f"{STATIC}; script-src 'unsafe-inline'"
"""The policy of one that fetches nothing and runs its own script."""
WITH_PYTHON = f"{SCRIPTED} 'unsafe-eval' data:; worker-src data:"
"""That of one which holds Python. A worker takes it too, so no rule can make a request."""

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
{head}
</head>
<body{attributes}>
{body}
</body>
</html>
"""


def document(title: str, head: str, body: str, policy: str = "", body_class: str = "") -> str:
    """A whole page. The title is plain text, and `policy` its Content-Security-Policy."""
    if policy:
        head = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n{head}'
    attributes = f' class="{body_class}"' if body_class else ""
    return _PAGE.format(title=escape(title), head=head, attributes=attributes, body=body)


def json_element(value: object, name: str = "") -> str:
    """An element that holds data for the page's script, with `name` as its id."""
    # With no "<" in it, nothing in the data can end its element.
    text = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    attributes = f' id="{name}"' if name else ""
    return f'<script type="application/json"{attributes}>{text}</script>'
