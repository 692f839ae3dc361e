"""Taking a saved game up at one of its phases."""

from dataclasses import dataclass
from pathlib import Path

from bots.replay import Episode, replay_to, turns_of
from bots.saved import SavedGame, read_game
from gbdi_agent.drivers import Driver
from gbdi_agent.seat import Player, Turn
from negotiation.protocol import Talks


@dataclass(frozen=True)
class Past:
    """A game up to the start of the phase from which it is played again."""

    source: str
    game: SavedGame
    episodes: list[Episode]

    @classmethod
    def read(
        cls, path: Path, number: int | None, phase: str | None, viewer: str | None = None
    ) -> Past:
        game = read_game(path, number)
        return cls(str(path), game, replay_to(game, phase, viewer))

    @property
    def talks(self) -> Talks:
        opening = self.episodes[-1].opening
        return Talks(opening.position, opening.agreements)

    def brief(self, player: Player) -> Turn:
        """Show the player each earlier phase, with no time to plan. Returns the turn to play."""
        *earlier, present = turns_of(self.episodes, player.seat.power)
        driver = Driver(player)
        for turn in earlier:
            driver.deliver(turn)
        return present
