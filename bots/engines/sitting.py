"""One player in its seat: what it is told, and what the server has still to hear from it."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from bots.engines.chronicle import Chronicle, Outcome
from bots.engines.engine import Ended, Engine, LostError, Press, Stage
from bots.engines.ordering import Ordering
from bots.engines.press import Correspondence
from bots.engines.saving import Folder, SeatState, StoredTalks
from bots.local.referee import Entrant, GameResult, News, seed_for
from gbdi_agent.drivers import Threaded, describe
from gbdi_agent.seat import Echo, Fault, Noted, Output, Said, Seat, Trouble, Turn
from negotiation import meaning
from negotiation.dialect import DialectError, Letter
from negotiation.meaning import Agreement
from negotiation.messages import Act, Message, predicates
from negotiation.protocol import MAX_MESSAGES, Effect, ProtocolError, Talks
from planner.errors import InputError
from planner.orders import Phase

_MARGIN, _LONGEST_MARGIN = 0.1, 30.0
"""The part of a phase, and the most seconds, kept from the player for the way to the server."""


class Terms(NamedTuple):
    address: str
    entrant: Entrant
    effort: str
    seed: int
    until: int | None
    retry_seconds: float


@dataclass
class _Pending:
    """The press and the vote of one phase, which are dropped with it."""

    said: deque[Message] = field(default_factory=deque)
    letters: deque[Letter] = field(default_factory=deque)
    heard: set[str] = field(default_factory=set)
    has_voted: bool = False


class Sitting:
    driver: Threaded

    def __init__(
        self,
        engine: Engine,
        terms: Terms,
        folder: Folder,
        tell: Callable[[News | str], None],
        post: Callable[[Output | None], None],
    ) -> None:
        self._engine, self._terms, self._folder, self._tell = engine, terms, folder, tell
        self._power = power = engine.power
        seed = seed_for(power, terms.seed)
        seat = Seat(power, seed, terms.effort, time.monotonic, post, is_traced=True)
        self._player = terms.entrant.factory(seat)
        self.driver = Threaded(self._player, on_ready=lambda: post(None))
        self._correspondence = Correspondence(engine)
        self._pending = _Pending()
        self._expired: list[Agreement] = []
        self._votes_draw = False
        self._is_saved = True

    @property
    def phase(self) -> Phase:
        return self._talks.position.phase

    @property
    def seconds_left(self) -> float:
        deadline = self._turn.deadline
        return math.inf if deadline is None else deadline - time.monotonic()

    def open(self, saved: SeatState | None, stage: Stage | None) -> None:
        """Start in the saved phase if there is one, so that what came of it can be judged."""
        terms, power, wanted = self._terms, self._power, self._engine.wanted_power
        instead = (
            f", as the server did not give {wanted}" if not power.startswith(wanted or "") else ""
        )
        self._tell(f"{'Resuming' if saved else 'Playing'} {power}{instead}: {self._folder.record}")
        about = {"seats": {power: terms.entrant.name}, "effort": terms.effort, "until": terms.until}
        about |= {"seed": saved.seed if saved else terms.seed, "server": terms.address}
        self._seed = saved.seed if saved else terms.seed
        try:
            if saved:
                talks = saved.talks.restore(power)
                self._player.recall(saved.memory)
                self._correspondence.load(saved.spoken, saved.understood)
            else:
                assert stage
                talks = Talks(stage.position, witness=power)
            self._chronicle = Chronicle(talks.position, about, self._folder.record, self._tell)
            self._chronicle.record.resume(talks.position.phase)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"cannot resume from {self._folder.path}: {error}") from None
        if stage is None or stage.position.phase != talks.position.phase:
            stage = Stage(talks.position, 0.0, {})
        self._begin(replace(talks, position=stage.position), stage)
        if saved:
            self._pending.heard, self._ordering.has_ordered = saved.heard, saved.has_ordered
            self._votes_draw = True  # It may have, and on some servers a vote stands.

    def advance(self, stage: Stage) -> GameResult | None:
        position, until = stage.position, self._terms.until
        outcome = None
        if position.phase > self.phase:
            outcome = self._chronicle.settle(
                self._talks, self._ordering.completed(stage.orders), position.phase
            )
            self._ordering.check(outcome.orders[self._power])
        if until is not None and position.phase.year > until:
            self._chronicle.show_final(position)
            return self._chronicle.finish({p: len(c) for p, c in position.centres.items()}, None)
        if outcome:
            talks = self._talks.advance(position, outcome.verdicts)
            self._expired += [
                each
                for each in self._talks.agreements
                if not each.lasts_into(position.phase) and _has_dated_term(each)
            ]
            self._begin(talks, stage, outcome)
        return None

    def end(self, ended: Ended) -> GameResult:
        if self.phase in ended.orders:
            self._chronicle.settle(self._talks, self._ordering.completed(ended.orders), None)
        return self._chronicle.finish(ended.centres, ended.winner)

    def close(self) -> None:
        self.driver.close()

    def distrust_server(self) -> None:
        """After a lost connection, nothing is known about what the server holds."""
        self._ordering.distrust_server()
        self._pending.has_voted = False

    def take(self, output: Output) -> None:
        if isinstance(output, Fault):
            self._chronicle.report(*output)
        elif isinstance(output, Noted):
            self._chronicle.record.add_note(output)
        elif not isinstance(output, Said):
            if output.phase == self.phase:
                self._ordering.take(output.orders)
        elif output.message.phase == self.phase and len(self._pending.said) < MAX_MESSAGES:
            self._pending.said.append(output.message)
        else:
            self.driver.deliver(Echo(output.message, False))

    def hear(self, press: Press) -> None:
        pending, sender, office = self._pending, press.letter.sender, self._correspondence
        is_partner = sender != self._power and sender in self._talks.position.units
        if not is_partner or office.is_flooding(sender):
            return
        if press.phase not in (None, self.phase) or press.key in pending.heard:
            return
        pending.heard |= {press.key} - {""}
        if press.has_crossed or any(sender in each.recipients for each in pending.letters):
            office.lose_thread(sender, self._talks)
        try:
            self._read(press.letter)
        except InputError as error:
            self._chronicle.report(sender, Trouble.VIOLATION, str(error))
        except Exception as error:
            # Whatever another player writes, the seat plays on.
            self._chronicle.report(self._power, Trouble.CRASH, describe(error))

    def _read(self, letter: Letter) -> None:
        pending, sender, office = self._pending, letter.sender, self._correspondence
        fluency = office.fluency(sender)
        reading = office.read(letter, self._talks)
        if office.fluency(sender) != fluency:
            self.driver.deliver(office.fluency(sender))
        replies = list(reading.replies)
        if reading.offers_draw:
            act = Act.ACCEPT if self._player.wants_draw() else Act.REJECT
            replies += office.dialect_of(sender).write_draw(act)
        pending.letters += office.replies(sender, replies, self._talks)
        if reading.message:
            self._admit(reading.message)

    async def push_orders(self, is_ready: bool) -> bool:
        """Bring the server's copy of the orders up to date, if that is due."""
        pending = self._pending
        is_done = pending.has_voted and not (pending.said or pending.letters)
        is_ready = is_ready and is_done and self.driver.is_ready
        if is_ready and not self._is_saved:
            self._save()
        if is_due := self._ordering.until_due(is_ready) == 0:
            await self._submit(is_ready)
        return is_due

    async def push_press(self) -> bool:
        """Send one message, letter or vote, if there is one to send."""
        pending = self._pending
        if pending.letters:
            await self._engine.send(self.phase, *pending.letters[0][1:])
            pending.letters.popleft()
        elif pending.said:
            # What is signed changes the orders, so the phase must not end in between.
            if self._ordering.is_ready and pending.said[0].act in _BINDING:
                await self._submit(is_ready=False)
            await self._say(pending.said.popleft())
        elif not pending.has_voted and self.driver.observed is self._turn:
            await self._vote()
        else:
            return False
        return True

    def until_due(self) -> float | None:
        """Seconds until a draft that was held back may go."""
        return self._ordering.until_due(is_ready=False)

    def _begin(self, talks: Talks, stage: Stage, outcome: Outcome | None = None) -> None:
        position, now = talks.position, time.monotonic()
        orders, results, unseen, verdicts = outcome or Outcome({}, {}, frozenset())
        deadline, closing = (
            None if left is None else now + left - min(_MARGIN * left, _LONGEST_MARGIN)
            for left in (stage.seconds, stage.press_seconds)
        )
        self._turn = Turn(
            position, now, deadline, orders, results, unseen, talks, verdicts, closing
        )
        self._talks, self._pending, self._is_saved = talks, _Pending(), False
        report = partial(self._chronicle.report, self._power)
        self._ordering = Ordering(self._engine, self._turn, report)
        self._correspondence.begin(talks)
        self.driver.deliver(self._turn)
        for other in position.board.powers:
            if other != self._power:
                self.driver.deliver(self._correspondence.fluency(other))
        while self._expired and position.phase.is_movement:
            self._pending.letters += self._correspondence.expiries(self._expired.pop(), talks)
        self._chronicle.begin(talks)

    async def _submit(self, is_ready: bool) -> None:
        talks, had_ordered = self._talks, self._ordering.has_ordered
        promised = meaning.constraints(talks.agreements, talks.position, self._power).required
        await self._ordering.submit(is_ready, promised)
        if not (had_ordered and self._is_saved):
            self._save()

    def _admit(self, message: Message) -> None:
        if any(message == each.message for each in self._talks.open):
            return
        try:
            talks, effect = self._talks.after(message)
        except ProtocolError as error:
            # Answers to nothing are natural here: they cross with withdrawals and deadlines.
            if message.act is Act.PROPOSE:
                self._pending.letters += self._correspondence.refusal(message, self._talks)
                if self.phase.is_movement:
                    self._chronicle.report(message.sender, Trouble.VIOLATION, str(error))
            return
        self._note(message, talks)
        self.driver.deliver(message)
        if effect in (Effect.SIGNED, Effect.NOTICE):
            self._save()

    async def _say(self, message: Message) -> None:
        before = self._talks
        try:
            if message.sender != self._power:
                raise ProtocolError(f"it cannot speak as {message.sender}")
            talks, effect = before.after(message)
            letters = self._correspondence.write(message, before)
        except (ProtocolError, DialectError) as error:
            self._chronicle.report(self._power, Trouble.VIOLATION, str(error))
            effect = Effect.VOID
        if effect is Effect.VOID:
            return self._echo(message, None)
        # Should the process or the connection die now, the promise may or may not have been made.
        unsure = talks.doubting(talks.agreements[len(before.agreements) :])
        if message.act in _BINDING:
            self._save(unsure)
        is_taken = True
        try:
            while letters:
                is_taken &= await self._engine.send(message.phase, *letters[0][1:])
                letters.pop(0)
        except LostError:
            self._pending.letters += letters
            self._echo(message, unsure)
            raise
        return self._echo(message, talks if is_taken or message.act not in _BINDING else None)

    def _echo(self, message: Message, talks: Talks | None) -> None:
        """`talks` are as the message leaves them, if it was delivered."""
        if talks:
            self._note(message, talks)
        else:
            self._talks = self._talks.unsent(message)
        self.driver.deliver(Echo(message, talks is not None))
        if message.act is Act.ACCEPT:
            self._save()

    def _note(self, message: Message, talks: Talks) -> None:
        self._chronicle.add_message(message, self._talks, talks)
        self._talks, self._is_saved = talks, False

    async def _vote(self) -> None:
        position, power = self._talks.position, self._power
        draw = position.is_alive(power) and self._player.wants_draw()
        if draw or self._votes_draw:
            await self._engine.vote(position.phase, draw)
        if draw and not self._votes_draw:
            self._tell("The game has stalled; voting for a draw")
            office = self._correspondence
            for other in filter(position.is_alive, position.board.powers):
                if other != power and office.fluency(other).terms:
                    offer = office.dialect_of(other).write_draw(Act.PROPOSE)
                    self._pending.letters += office.courtesies(other, offer)
        self._votes_draw, self._pending.has_voted = draw, True

    def _save(self, talks: Talks | None = None) -> None:
        # Until the player has learnt from the last phase, the older state is the one to resume.
        if self.driver.observed is not self._turn:
            return
        state = SeatState(
            address=self._terms.address,
            power=self._power,
            seed=self._seed,
            ticket=self._engine.ticket,
            talks=StoredTalks.of(talks or self._talks),
            has_ordered=self._ordering.has_ordered,
            heard=self._pending.heard,
            memory=self._player.memory(),
            **self._correspondence.dump(),
        )
        self._folder.save(state)
        self._chronicle.save()
        self._is_saved = talks is None


_BINDING = Act.PROPOSE, Act.ACCEPT


def _has_dated_term(agreement: Agreement) -> bool:
    return any(term.until or not term.lasts_until_notice for term in predicates(agreement.deal))
