"""Plug-ins whose every move is known beforehand."""

from gbdi_agent import Player
from negotiation.messages import Act

INVASION = {
    "S1901M": ["A MUN - RUH", "A BER - MUN"],
    "F1901M": ["A MUN - BUR", "A RUH S A MUN - BUR"],
    "S1902M": ["A BUR - PAR"],
}
SUPPORT = "A MUN S A PAR - BUR"


def invader(game, power):
    """As Germany, it dislodges whatever stands in Burgundy, and then takes Paris."""
    return INVASION.get(game.current_short_phase, [])


class Suitor(Player):
    """As Germany, it offers France a support, and takes any offer."""

    def observe(self, turn):
        self.seat.submit([SUPPORT] if str(turn.position.phase) == "S1901M" else [])
        if str(turn.position.phase) == "S1901M" and not turn.talks.agreements:
            self.seat.say(
                f"propose(GERMANY, FRANCE, Commit(GERMANY, FRANCE, Do(GERMANY, {SUPPORT})) "
                "Commit(FRANCE, GERMANY, Do(FRANCE, A PAR - BUR)))"
            )

    def listen(self, message):
        if message.act is Act.PROPOSE:
            self.seat.say(message.answer(Act.ACCEPT, self.seat.power))


class Pest(Player):
    """It offers France eight zones at once."""

    def observe(self, turn):
        self.seat.submit([])
        both = f"[FRANCE, {self.seat.power}]"
        for sea in ["ADR", "AEG", "BAL", "BAR", "BLA", "BOT", "EAS", "ION"]:
            self.seat.say(f"propose({self.seat.power}, FRANCE, Agree({both}, dmz({both}, {sea})))")


class Worrier(Player):
    """As Italy, it asks France what it means to do."""

    def observe(self, turn):
        self.seat.submit([])
        self.seat.say("question(ITALY, FRANCE, attacks(FRANCE, ITALY))")
