"""The widget's own script over a real panel, with no Jupyter between them: quick to open."""

import json
from pathlib import Path

import quetwidgets as qw
from quetwidgets.drawing.bundle import styles
from quetwidgets.drawing.glyphs import glyphs_in
from tests.browser.servers import LiveBoard
from tests.support.hands import Hands

WIDGET = Path(qw.__file__).parent / "static/widget.js"
_PAGE = """<!doctype html><html lang="en"><title>A board</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<body style="margin: 4px"><main id="host"></main>"""
_MOUNT = """async ([script, state, shadow]) => {
    const widget = await import(URL.createObjectURL(new Blob([script], {type: "text/javascript"})));
    const home = shadow ? host.attachShadow({mode: "open"}) : host, heard = {};
    window.unanswered = 0;
    window.send = async (ticket) => {
        if (!ticket.do) return;
        unanswered++;
        Object.assign(state, await window[state.door](ticket));
        heard["change:glyphs"](), heard["change:view"](), heard["msg:custom"]({ack: ticket.id});
        unanswered--;
    };
    const model = {get: (name) => state[name], on: (name, f) => { heard[name] = f }, send};
    widget.default.render({model, el: home.appendChild(document.createElement("div"))});
}"""


class Stage(LiveBoard):
    def __init__(self, page, game, shadow=False, **options):
        self.hands = Hands(game, **options)
        door = f"door{id(self)}"
        page.expose_function(door, self._answer)
        page.goto("about:blank")
        page.set_content(_PAGE)
        state = self._answer({"do": "hello"}) | {"door": door}
        page.evaluate(
            _MOUNT,
            [f"const STYLES={json.dumps(styles())};{WIDGET.read_text('utf-8')}", state, shadow],
        )
        super().__init__(page.locator(".qw"))
        self.settle()

    def _answer(self, ticket):
        if ticket["do"] != "hello":
            self.hands.send(ticket)
        view = json.dumps(self.hands.view)
        return {"view": view, "glyphs": glyphs_in(view)}

    def send(self, intent):
        self.page.evaluate("intent => send(intent)", intent)
        self.settle()

    def settle(self):
        """Wait until every intent is answered and painted."""
        self.page.wait_for_function("!unanswered")
        self.page.evaluate(
            "new Promise(f => requestAnimationFrame(() => requestAnimationFrame(f)))"
        )
