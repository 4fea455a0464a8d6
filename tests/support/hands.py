"""Using a board with no browser: intents in, views out."""

import json

from quetwidgets.players.channels import open_channel


class Hands:
    def __init__(self, game, **options):
        self.game, self.channel = game, open_channel(game, **options)
        self.panel = self.channel.panel

    @property
    def view(self):
        return json.loads(self.channel.view)

    @property
    def notice(self):
        return (self.view["notice"] or {}).get("text", "")

    def send(self, intent, wait=True):
        self.channel.receive({"id": "1", "rev": self.game.revision, **intent})
        while wait and self.panel.job:
            self.channel.advance(0.05)
        assert "Unexpected" not in self.notice
        return self

    def do(self, do, wait=True, **fields):
        return self.send({"do": do, **{name: str(value) for name, value in fields.items()}}, wait)

    def section(self, key):
        return next((part for part in self.view["sections"] if part["key"] == key), None)

    def tools(self):
        return [tool["key"] for tool in self.view["tools"]]

    def label(self, square):
        return next(s["label"] for s in self.view["scene"]["squares"] if s["name"] == square)

    def pick(self, section, index=0):
        return self.send(self.section(section)["items"][index]["intent"])


def walking(hands):
    """The board at each step of a hint's argument, from the present one to the last."""
    yield hands
    while (button := next(t for t in hands.view["tools"] if t["key"] == "hint"))["text"] == "Next":
        yield hands.send(button["intent"])
