"""Displayable: where the top of the package attaches the hooks that show a game in a cell."""


class Displayable:
    """The base of all games. It stands alone, so that attaching the hooks loads no game."""
