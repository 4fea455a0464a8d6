"""What a match needs when two friends play it by sending links."""

from typing import Any

from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.phases import Give, WriteRule
from quetwidgets.arranging.position import Place
from quetwidgets.arranging.seals import Seal, Submit
from quetwidgets.core.game import Game, Step


def news(step: Step, is_overtaken: bool) -> str | None:
    match step:
        case Seal():
            return "Your friend has submitted a grid, which is sealed."
        case Submit():
            return "Your friend has submitted a grid."
        case _ if is_overtaken:
            return ""
        case Give():
            return "Your friend gave you a number."
        case Place(square, number):
            return f"Your friend put {number} on {square}."
        case WriteRule(number, rule):
            return f"Your friend wrote rule {number}: “{rule.label}”."
    return None


def _handed_in(game: Game[Any], player: int) -> Submit | Seal | None:
    steps = (step for step in game.history if isinstance(step, Submit | Seal))
    return next((step for step in steps if step.player == player), None)


def with_own_work(game: Arranging, earlier: Game[Any], player: int) -> Arranging:
    """A link's game, with what the player did on their own grid while that link was on its way."""
    own = earlier.parts.get(player)
    if not (game.phase == "solving" and own):
        return game
    tasks = own.position, game.parts[player].position
    if len({(task.givens, *(r and r.label for r in task.rules)) for task in tasks}) > 1:
        return game
    puzzles: dict[int, Any] = {**game.copy().parts, player: own.copy()}
    joined = Arranging.restored(game.positions[0], game.history, puzzles=puzzles)
    joined.update_record(lambda _: earlier.record)
    if player in game.position.at_work and (step := _handed_in(earlier, player)):
        joined.apply(step)
    return joined


def keep_seal(game: Game[Any], sent: Game[Any], player: int) -> None:
    """Put the seal that was sent in the place of its grid, so that every link has the same one."""
    seal = _handed_in(sent, player)
    if isinstance(seal, Seal) and type(_handed_in(game, player)) is Submit:
        game.undo()
        game.apply(seal)
