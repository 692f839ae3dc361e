"""The record of a game: the engine's saved-game layout, with everything else under `gbdi`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from gbdi_agent.seat import Noted, Trouble
from gbdi_agent.trace import Grounds, Thought
from negotiation import l1
from negotiation.meaning import Agreement, Verdict
from negotiation.messages import Message
from planner.orders import Phase

FORMAT = 1
MAX_INCIDENTS = 20
"""Recorded for one seat in one phase."""


class Incident(NamedTuple):
    phase: str
    power: str
    trouble: Trouble
    detail: str


class Incidents(list[Incident]):
    """A game's faults, in order."""

    def count_for(self, phase: str, power: str) -> int:
        current = takewhile(lambda incident: incident.phase == phase, reversed(self))
        return sum(incident.power == power for incident in current)

    def admit(self, incident: Incident) -> bool:
        """Add it, unless its seat has had its share in this phase."""
        if has_room := self.count_for(incident.phase, incident.power) < MAX_INCIDENTS:
            self.append(incident)
        return has_room


@dataclass
class SignedDeal:
    phase: str
    parties: tuple[str, ...]
    deal: str
    verdicts: list[dict[str, Any]] = field(default_factory=list)
    """`phase`, `power` and `kept`, for each phase in which the deal asked something of a power."""
    notice: str | None = None
    """The phase in which notice was given, if that was before the record begins."""


class PhaseTrace(BaseModel):
    """What the seats told of their thinking in one phase."""

    thoughts: dict[str, Thought] = {}
    grounds: dict[int, Grounds] = {}
    """By the `time_sent` of the message that they explain."""


class Record:
    """Grows phase by phase. With a path, each phase replaces the file, whole or not at all."""

    def __init__(
        self, header: Mapping[str, Any], about: Mapping[str, Any], path: Path | None
    ) -> None:
        """`header` holds the engine's `id`, `map` and `rules`; `about` goes under `gbdi`."""
        self._header, self._about, self._path = header, about, path
        self._phases: list[str] = []
        self._press: list[dict[str, Any]] = []
        self._stamp = 0
        self._deals: dict[tuple[object, ...], SignedDeal] = {}
        self._traces: dict[str, PhaseTrace] = {}
        self._trace_texts: dict[str, str] = {}
        self._unsaid: dict[tuple[object, ...], Grounds] = {}
        self.incidents = Incidents()

    def resume(self, phase: Phase) -> None:
        """Take up the file as it stood before `phase` was played, with that phase's press."""
        if not self._path or not self._path.exists():
            return
        saved = json.loads(self._path.read_text(encoding="utf-8"))
        own = saved["gbdi"]
        if own["format"] != FORMAT:
            raise ValueError(f"it has format {own['format']}, and this version reads {FORMAT}")
        phases = {Phase.parse(each["name"]): each for each in saved["phases"]}
        self._phases = [json.dumps(each) for name, each in phases.items() if name < phase]
        self._press = phases[phase]["messages"] if phase in phases else []
        self._stamp = sum(len(each["messages"]) for each in phases.values())
        for stored in own["deals"]:
            verdicts = [v for v in stored["verdicts"] if Phase.parse(v["phase"]) < phase]
            deal = SignedDeal(stored["phase"], tuple(stored["parties"]), stored["deal"], verdicts)
            self._deals[deal.phase, deal.parties, deal.deal] = deal
        self._traces = {
            name: PhaseTrace.model_validate(each) for name, each in own.get("trace", {}).items()
        }
        self.incidents = Incidents(
            Incident(**each | {"trouble": Trouble(each["trouble"])}) for each in own["incidents"]
        )

    @property
    def deals(self) -> list[SignedDeal]:
        return list(self._deals.values())

    def add_note(self, noted: Noted) -> None:
        """Grounds wait for their message, and are dropped if it is never delivered."""
        power, phase, note, about = noted
        if isinstance(note, Thought):
            thoughts = self._trace(phase).thoughts
            thoughts[power] = thoughts.get(power, Thought()).then(note)
        elif about:
            self._unsaid[_gist(about)] = note

    def add_message(self, message: Message) -> None:
        if grounds := self._unsaid.pop(_gist(message), None):
            self._trace(message.phase).grounds[self._stamp + 1] = grounds
        for recipient in message.recipients if self._path else ():
            # A count rather than a time: it gives the order, and is the same in every replay.
            self._stamp += 1
            self._press.append(
                {
                    "time_sent": self._stamp,
                    "sender": message.sender,
                    "recipient": recipient,
                    "phase": str(message.phase),
                    "message": l1.render(message),
                }
            )

    def add_deal(self, agreement: Agreement) -> None:
        identity = _identity(agreement)
        notice = str(agreement.notice) if agreement.notice else None
        self._deals.setdefault(identity, SignedDeal(*identity, notice=notice))

    def add_verdicts(self, phase: Phase, verdicts: Sequence[Verdict]) -> None:
        for agreement, power, breaches in verdicts:
            entry = {"phase": str(phase), "power": power, "kept": not breaches}
            self._deals[_identity(agreement)].verdicts.append(entry)

    def add_phase(self, played: Any, current: Any) -> None:
        """Add a processed `GamePhaseData` with its press, and save with any `current` as last."""
        if self._path:
            self._phases.append(_phase_json(played, self._press))
            self._press = []
        if current:
            self.save(current)

    def save(self, current: Any, result: Mapping[str, Any] | None = None) -> None:
        if not self._path:
            return
        own = {
            "format": FORMAT,
            **self._about,
            "result": result,
            "deals": [vars(deal) for deal in self._deals.values()],
            "incidents": [incident._asdict() for incident in self.incidents],
        }
        # Past phases are kept as text, so that saving does not slow down as the game goes on.
        phases = ", ".join([*self._phases, _phase_json(current, self._press)])
        for name in self._traces.keys() - self._trace_texts.keys():
            self._trace_texts[name] = self._traces[name].model_dump_json(exclude_defaults=True)
        trace = ", ".join(f'"{name}": {self._trace_texts[name]}' for name in self._traces)
        head = json.dumps({**self._header, "gbdi": own})[:-2]
        draft = self._path.with_suffix(".tmp")
        draft.write_text(
            f'{head}, "trace": {{{trace}}}}}, "phases": [{phases}]}}\n', encoding="utf-8"
        )
        draft.replace(self._path)

    def _trace(self, phase: Phase) -> PhaseTrace:
        """For changing, so its text is no longer good."""
        self._trace_texts.pop(str(phase), None)
        return self._traces.setdefault(str(phase), PhaseTrace())


def _gist(message: Message) -> tuple[object, ...]:
    return message.phase, message.act, message.sender, message.recipients, message.deal


def _identity(agreement: Agreement) -> tuple[str, tuple[str, ...], str]:
    return str(agreement.signed), agreement.parties, l1.render_deal(agreement.deal)


def _phase_json(data: Any, press: list[dict[str, Any]]) -> str:
    phase = data.to_dict()
    return json.dumps(phase | {"state": phase["state"] | {"timestamp": 0}, "messages": press})
