"""link: a position in an address, after its #, which a browser never sends to a server."""

import base64
import re
import zlib
from typing import Any
from urllib.parse import urlsplit

from quetwidgets.core.game import Game
from quetwidgets.core.stored import Damaged, Json, Stored
from quetwidgets.core.versus import Versus
from quetwidgets.errors import InputError, warn
from quetwidgets.files.documents import FORMAT, VERSION
from quetwidgets.files.gate import Exit, outgoing
from quetwidgets.files.json_files import parse
from quetwidgets.games import check_game
from quetwidgets.web.play.packs import compact, digest, likeness, pack
from quetwidgets.words import quote

LONGEST = 32_000
"""In characters. js/play/links.ts has the same limit."""
MOST_BYTES = 1_000_000
_CUT = "a part of it is missing or has been changed"


def link(game: Game[Any], address: str) -> str:
    """Return a web address that opens a published page at this game's position.

        game     any of the four games; undone moves and a hidden grid are left out
        address  of a page made by `quetwidgets publish`, or by `export` with `play=True`

    The game goes after the #, which browsers do not send to a server, in up to 32,000 characters.
    A link holds no code, so a function of yours plays only if the page has that very function.

    >>> import quetwidgets as qw
    >>> qw.link(qw.Alterations.sample(seed=1), "https://example.org/games/")[:32]
    'https://example.org/games/#game='
    """
    game = check_game(game)
    page = _page_at(address)
    packed = pack(outgoing(game, Exit.FRIEND))
    for problem in packed["problems"]:
        warn(f"The link's game can be looked at, but no page can play on with it. {problem}")
    luck = isinstance(game, Versus) and game.luck
    document = packed["game"] | ({"thread": digest(luck)} if luck else {})
    return f"{page}#{fragment(document, likeness(document))}"


def _page_at(address: object) -> str:
    try:
        parts = urlsplit(address.strip()) if isinstance(address, str) else None
    except ValueError:
        parts = None
    if parts and ((parts.scheme in {"http", "https"} and parts.netloc) or parts.scheme == "file"):
        return parts._replace(fragment="").geturl().replace(" ", "%20")
    raise InputError(
        "A link needs the whole address of a published page, such as "
        f"'https://example.org/games/', not {quote(address)}."
    )


def fragment(document: Json, board: str) -> str:
    """What follows a link's #. `board` tells the page which board to open the game on."""
    data = compact(document).encode()
    text = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    found = f"game={board}.{text}"
    if len(found) > LONGEST or len(data) > MOST_BYTES:
        raise InputError(
            f"This game is too long for a link, which holds {LONGEST:,} characters. "
            "Send it as a saved game."
        )
    return found


def read_link(text: str) -> Stored:
    """The document in what follows a fragment's dot. Raises Damaged."""
    unpacker = zlib.decompressobj()
    try:
        if not re.fullmatch(r"[\w-]+", text, re.ASCII):
            raise Damaged(_CUT)
        data = unpacker.decompress(base64.urlsafe_b64decode(f"{text}=="), MOST_BYTES)
        if unpacker.unconsumed_tail:
            raise Damaged("it is too long")
        if not unpacker.eof:
            raise Damaged(_CUT)
        value = parse(data.decode())
    except (ValueError, zlib.error):
        raise Damaged(_CUT) from None
    document = Stored(value)
    if not isinstance(value, dict) or value.get("format") != FORMAT:
        raise Damaged("it holds no game")
    if document["version"].integer() > VERSION:
        raise Damaged("it was made by a newer quetwidgets than this page was")
    return document
