"""Sealed grids: how one player hands in a grid by link, without showing it to the other.

The link holds only a digest of the grid and a random salt. The grid follows once the other player
has submitted too, and the digest shows that it was not changed meanwhile.
"""

import hashlib
import json
import secrets
from dataclasses import dataclass
from typing import Any, Self

from quetwidgets.core.game import Step


@dataclass(frozen=True)
class Submit(Step):
    """A move for `Arranging.play`: `player` hands in these `cells`, row after row, None if empty.

    >>> from quetwidgets.arranging import Submit
    >>> print(Submit(1, (1, 2, None, 3)))
    player 1's grid submitted
    """

    player: int
    cells: tuple[Any, ...]

    def __str__(self) -> str:
        return f"player {self.player}'s grid submitted"


@dataclass(frozen=True)
class Seal(Step):
    player: int
    digest: str
    since = 3

    def __str__(self) -> str:
        return f"player {self.player}'s grid sealed"


@dataclass(frozen=True)
class Unseal(Submit):
    salt: str
    since = 3

    @classmethod
    def of(cls, step: Submit) -> Self:
        return cls(step.player, step.cells, secrets.token_hex(16))

    @classmethod
    def read(cls, text: str) -> Self:
        player, cells, salt = json.loads(text)
        return cls(player, tuple(int(k[0], 16) if type(k) is list else k for k in cells), salt)

    @property
    def text(self) -> str:
        """What its player keeps until the seal may be broken."""
        cells = [[hex(k)] if type(k) is int else k for k in self.cells]
        return json.dumps([self.player, cells, self.salt])

    @property
    def seal(self) -> Seal:
        return Seal(self.player, hashlib.sha256(self.text.encode()).hexdigest())
