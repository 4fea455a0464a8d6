"""Opening packs in a fresh process, as a page will: to check their rules and draw their boards."""

import json
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from quetwidgets.core.grid import Grid
from quetwidgets.core.processes import python_command, running
from quetwidgets.core.stored import Damaged, Json, Stored
from quetwidgets.core.work import Progress, Work
from quetwidgets.drawing import typeset
from quetwidgets.drawing.glyphs import glyphs_in
from quetwidgets.errors import QuetError
from quetwidgets.files.stored_rules import read_rule
from quetwidgets.rules.failures import describe_error
from quetwidgets.rules.guard.guard import guard
from quetwidgets.web.play import questions
from quetwidgets.web.play.host import OpenBoard
from quetwidgets.web.play.notebook_packs import DAMAGED
from quetwidgets.web.play.page_rules import PageRules
from quetwidgets.web.play.rebuild import rebuild
from quetwidgets.web.play.variables import Spelling, private_variables
from quetwidgets.words import listing

_PACKS, _RESULTS = "packs.json", "results.json"
_CURE = (
    "Let it depend only on its arguments: not on chance, the time, a file, earlier calls, or "
    "variables that it reaches through eval or globals()"
)


class Consent(NamedTuple):
    """What the author has agreed to show: the `codes` of cells, and the variables so `named`.

    `how` is the way to name one more, which stands for its braces.
    """

    codes: Sequence[str] = ()
    named: Sequence[str] = ()
    how: str = "share=[{!r}]"


def verifying(packs: list[tuple[Json, Consent]]) -> Work[list[Json]]:
    """Each pack's first `view`, `glyphs` and `outlines`, or its `problems`. It runs their code."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / _PACKS).write_text(json.dumps(packs), "utf-8")
        command = python_command("from quetwidgets.web.play.verify import main; main()")
        step = Progress(0.02, "trying the rules in a fresh Python")
        yield from running(command, folder, step, "See whether a rule ends the process.")
        results: list[Json] = json.loads((folder / _RESULTS).read_bytes())
        return results


def main() -> None:
    warnings.simplefilter("ignore")
    packs = json.loads(Path(_PACKS).read_bytes())
    results = [verify(packed, Consent(*consent)) for packed, consent in packs]
    Path(_RESULTS).write_text(json.dumps(results), "utf-8")


def verify(packed: Json, consent: Consent) -> Json:
    """Open one pack in this process, and give what `verifying` does."""
    try:
        if problems := packed["problems"]:
            return {"problems": problems}
        guard.seconds, rules = packed["seconds"], PageRules(packed["own"])
        entries = {entry["mark"]: entry for entry in packed["game"]["rules"] if "mark" in entry}
        flaws = (_flaw(packed["own"][mark], rules, entries[mark], consent) for mark in entries)
        if problems := list(filter(None, flaws)):
            return {"problems": problems}
        typeset.known.clear()
        typeset.typeset.cache_clear()
        channel = OpenBoard(rules.read(Stored(packed["game"])), packed).channel
    except (Damaged, QuetError) as damage:
        return {"problems": [f"Its game does not replay: {str(damage).rstrip('.')}."]}
    except (LookupError, TypeError):
        return {"problems": [DAMAGED]}
    outlines = {latex: outline[1:] for latex, outline in typeset.known.items()}
    glyphs = channel.glyphs | glyphs_in(json.dumps(outlines))
    return {"view": channel.view, "glyphs": glyphs, "outlines": outlines}


def _flaw(source: Json, rules: PageRules, entry: Json, consent: Consent) -> str:
    name, stored = source["name"], read_rule(Stored(entry), source["game"], Grid(**source["shape"]))
    try:
        spelling = Spelling([*consent.codes, *source["texts"]])
        private = private_variables(rebuild(source)[:2], spelling, consent.named)
        rule = rules.rule(entry["mark"], stored)
    except Exception as error:  # It is the author's code, and may raise anything.
        return f"{name} can't be made again from its source ({describe_error(error)})."
    if private:
        each = "which holds" if len(private) == 1 else "each of which holds"
        unseen = " that no published cell spells out" if consent.codes else ""
        return (
            f"{name} uses {listing(f'`{k}`' for k in private)}, {each} text or an object{unseen}. "
            "Readers could read all of it. Put just the numbers that the rule needs in variables "
            f"of their own. Or, if it is no secret, add {consent.how.format(private[0])}."
        )
    if found := questions.difference(rule, source):
        m, due, now = found
        return (
            f"{name} gives {due} for {m} here, but {now or 'no answer'} in a fresh Python. {_CURE}."
        )
    return ""
