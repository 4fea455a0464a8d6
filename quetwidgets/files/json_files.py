"""JSON files that people can read, and errors that say why one can't be."""

import json
from pathlib import Path
from typing import Any

from quetwidgets.core.stored import DEEPEST, Damaged, Stored, depth_of
from quetwidgets.errors import FileError
from quetwidgets.files.disk import read_text, write_atomically
from quetwidgets.words import quote

MOST_MEGABYTES = 20


def _layout(value: Any, indent: str) -> str:
    """One line for each rule, row or step."""
    inner = indent + " "
    if isinstance(value, dict) and (not indent or {"history", "grid", "rows"} & set(value)):
        lines = [f"{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        lines = [_layout(item, inner) if isinstance(item, dict) else _line(item) for item in value]
    else:
        return _line(value)
    first, last = "{}" if isinstance(value, dict) else "[]"
    return f"{first}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{last}"


def _line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def write_document(path: Path, document: dict[str, Any]) -> None:
    write_atomically(path, document_bytes(path, document))


def document_bytes(path: Path, document: dict[str, Any]) -> bytes:
    data = (_layout(document, "") + "\n").encode("utf-8", "backslashreplace")
    if len(data) > MOST_MEGABYTES * 10**6:
        raise FileError(f"{path} was not written: it would pass the limit of {MOST_MEGABYTES} MB.")
    return data


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise Damaged("an object in it has one key twice")
    return found


def parse(text: str) -> Any:
    """The value of JSON text from a stranger. Raises JSONDecodeError, or Damaged past a limit."""
    too_deep = Damaged(f"it is nested over {DEEPEST} levels deep, which is past the limit")
    try:
        value = json.loads(text, object_pairs_hook=_unique)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise Damaged("a number in it is too long") from None
    if depth_of(value) > DEEPEST:
        raise too_deep
    return value


def read_document(path: Path, format_name: str, version: int, what: str) -> Stored:
    """A document of this format and no later version. `what` names it, as in "a saved game"."""
    text = read_text(path, MOST_MEGABYTES)
    if not text.strip():
        raise FileError(f"{path} is empty.")
    try:
        value = parse(text)
    except json.JSONDecodeError as error:
        verdict = "is damaged or cut short" if f'"{format_name}"' in text else f"is not {what}"
        raise FileError(f"{path} {verdict}: line {error.lineno} is not valid JSON.") from None
    except Damaged as damage:
        raise FileError(f"{path} is damaged: {damage}.") from None
    if not isinstance(value, dict) or value.get("format") != format_name:
        raise FileError(f'{path} is not {what}: it does not say "format": "{format_name}".')
    found = value.get("version")
    if type(found) is not int or found < 1:
        raise FileError(f"{path} is damaged: its version is {quote(found)}.")
    if found > version:
        raise FileError(
            f"{path} is in format version {quote(found)}, newer than the version {version} that "
            "this quetwidgets reads. Upgrade quetwidgets to open it."
        )
    return Stored(value)
