"""The DAIDE and DipGame codecs, DAIDE's framing and maps, and fuzzing of them all."""

import asyncio
import random
from contextlib import suppress

import pytest
from diplomacy import Game
from diplomacy.daide import responses
from diplomacy.daide.utils import str_to_bytes
from hypothesis import given
from hypothesis import strategies as st

from bots.engines.daide.framing import MAX_DEPTH, Frame, Lexicon, pack, read_frame
from bots.engines.daide.maps import board_of
from negotiation import l1
from negotiation.daide.expressions import parse, quote, render
from negotiation.daide.press import Daide
from negotiation.daide.spelling import spelling_of
from negotiation.dialect import L1, DialectError, Letter, terms_of
from negotiation.dipgame import DipGame
from negotiation.meaning import constraints
from negotiation.messages import Act, Commit, Do, Message, all_of
from negotiation.protocol import ProtocolError, Talks
from planner import Position
from planner.board import load_board
from planner.errors import InputError, MapError
from planner.reading import read_order
from tests.helpers import crowded_game, game_with

load_board("standard")
OPENING = Talks(Position.of(Game()), witness="ENGLAND")
BOTH = "[ENGLAND, FRANCE]"


def read(dialect, text, talks=OPENING, sender="FRANCE", recipient="ENGLAND"):
    return dialect.read(Letter(sender, (recipient,), text), talks)


@pytest.mark.parametrize(
    ("offer", "formula"),
    [
        ("PCE ( ENG FRA )", f"peace({BOTH})"),
        ("ALY ( ENG FRA ) VSS ( GER )", f"alliance({BOTH}, [GERMANY])"),
        ("DMZ ( ENG FRA ) ( ECH GOL )", f"dmz({BOTH}, [ENG, LYO], until F1901M)"),
        ("NOT ( XDO ( ( ENG FLT LON ) MTO ECH ) )", "not Do(ENGLAND, F LON - ENG)"),
        (
            "AND ( XDO ( ( FRA AMY PAR ) SUP ( FRA FLT BRE ) ) ) ( PCE ( ENG FRA ) )",
            f"Do(FRANCE, A PAR S F BRE) and peace({BOTH})",
        ),
    ],
)
def test_daide_offers_mean_what_l1_says(offer, formula):
    message = read(Daide(), f"PRP ( {offer} )").message
    assert l1.render(message) == f"propose(FRANCE, [ENGLAND], Agree({BOTH}, {formula}))"
    assert Daide().write(message, OPENING) == [f"PRP ( {offer} )"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (
            "propose(agree(alliance([ger tur ], [eng ]),[ger tur ]),ger,[tur ])",
            "propose(GERMANY, TURKEY, "
            "Agree([GERMANY, TURKEY], alliance([GERMANY, TURKEY], ENGLAND)))",
        ),
        (
            "propose([commit(do(move(unit(fra, region(par, inland)),region(bur, inland))),"
            "fra,[eng ])],fra,[eng ])",
            "propose(FRANCE, ENGLAND, Commit(FRANCE, ENGLAND, Do(FRANCE, A PAR - BUR)))",
        ),
        (
            "reject([commit(not(do(move(unit(rus, region(stp, south)),region(gob, coast)))),"
            "rus,[eng ])],eng,[rus ])",
            "reject(ENGLAND, RUSSIA, Commit(RUSSIA, ENGLAND, not Do(RUSSIA, F STP/SC - BOT)))",
        ),
        ("withdraw(fra,[eng ])", "withdraw(FRANCE, ENGLAND)"),
    ],
)
def test_dipgame_text_means_what_l1_says(text, meaning):
    message = read(DipGame(), text).message
    assert message == l1.parse(meaning, OPENING.position)
    assert DipGame().write(message, OPENING) == [text]


@pytest.mark.parametrize("seed", range(12))
def test_every_legal_order_survives_daide_and_its_wire(seed):
    position = Position.of(crowded_game("standard", random.Random(seed)))
    spelling, lexicon = spelling_of(position.board), Lexicon()
    for power, orders in position.legal_orders.items():
        for order in orders:
            wire = lexicon.encode(spelling.write_order(position, power, order))
            owner, text = spelling.read_order(lexicon.decode(wire))
            assert (owner, read_order(position, power, text)) == (power, order)


@pytest.mark.parametrize("dialect", [L1(), Daide(), DipGame()], ids=lambda dialect: dialect.name)
@given(rng=st.randoms(use_true_random=True))
def test_an_acceptance_signs_the_deal_that_was_proposed(dialect, rng):
    position = Position.of(crowded_game("standard", rng))
    present = [power for power, units in position.units.items() if units]
    first, second = rng.sample(present, 2) if len(present) > 1 else (None, None)
    if not first:
        return

    def promise(debtor, creditor):
        legal = rng.sample(
            position.legal_orders[debtor], min(4, len(position.legal_orders[debtor]))
        )
        orders = {order.unit: Do(debtor, order) for order in legal}
        return Commit(debtor, (creditor,), all_of(*orders.values()))

    deal = promise(first, second), promise(second, first)
    proposal = Message(Act.PROPOSE, first, (second,), position.phase, deal)
    ours, theirs = Talks(position, witness=first), Talks(position, witness=second)
    if not terms_of(deal) <= dialect.terms:
        with pytest.raises(DialectError, match="no convoys"):
            dialect.write(proposal, ours)
        return
    (text,) = dialect.write(proposal, ours)
    heard = read(dialect, text, theirs, first, second).message
    ours, theirs = ours.after(proposal)[0], theirs.after(heard)[0]
    (reply,) = dialect.answer(acceptance := heard.answer(Act.ACCEPT, second), theirs, text)
    ours = ours.after(read(dialect, reply, ours, second, first).message)[0]
    theirs = theirs.after(acceptance)[0]
    assert ours.agreements[0].deal == deal
    needs = [constraints(talks.agreements, position, first) for talks in (ours, theirs)]
    assert needs[0] == needs[1]


def test_a_convoy_takes_the_route_whose_fleets_are_convoying():
    position = Position.of(game_with({"ENGLAND": ["A LON", "F NTH", "F ENG"]}))
    for sea, token in ("NTH", "NTH"), ("ENG", "ECH"):
        move, convoy = (read_order(position, "ENGLAND", t) for t in ("LON-BEL", f"{sea} C LON-BEL"))
        assert spelling_of(position.board).write_order(position, "ENGLAND", move, [convoy])[-1] == (
            token,
        )


@pytest.mark.parametrize(
    ("text", "replies"),
    [
        ("PRP ( SLO ( FRA ) )", ["HUH ( PRP ( ERR SLO ( FRA ) ) )", "TRY"]),
        ("FCT ( PCE ( ENG FRA ) )", ["HUH ( ERR FCT ( PCE ( ENG FRA ) ) )", "TRY"]),
        (
            "PRP ( XDO ( ( ENG FLT LON ) MTO MOS ) )",
            ["REJ ( PRP ( XDO ( ( ENG FLT LON ) MTO MOS ) ) )"],
        ),
        ("HUH ( ERR FCT ( DRW ) )", []),
        ("TRY ( FCT )", []),
    ],
)
def test_daide_manners(text, replies):
    reading = read(Daide(10), text)
    able = "TRY ( PRP YES REJ BWX VSS DRW PCE ALY NOT )"
    assert reading.message is None
    assert list(reading.replies) == [able if reply == "TRY" else reply for reply in replies]


def test_bwx_is_a_refusal_and_ccl_a_withdrawal_or_notice():
    offer = "PRP ( PCE ( ENG FRA ) )"
    proposed, _ = OPENING.after(proposal := read(Daide(), offer).message)
    signed, _ = proposed.after(proposal.answer(Act.ACCEPT, "ENGLAND"))
    refusal = read(Daide(), f"BWX ( {offer} )", proposed, "ENGLAND", "FRANCE").message
    assert refusal == proposal.answer(Act.REJECT, "ENGLAND")
    assert read(Daide(), f"CCL ( {offer} )", proposed).message.act is Act.WITHDRAW
    assert signed.after(read(Daide(), f"CCL ( {offer} )", signed).message)[0].agreements[0].notice
    assert read(Daide(), f"CCL ( {offer} )").message is None


SAMPLES = {
    Daide(): "PRP ( AND ( XDO ( ( ENG FLT LON ) SUP ( FRA FLT BRE ) MTO ECH ) ) "
    "( NOT ( DMZ ( ENG FRA ) ( ( SPA NCS ) ) ) ) ( ALY ( ENG FRA ) VSS ( GER ) ) )",
    DipGame(): "propose ( [ commit ( and ( do ( hold ( unit ( fra , region ( bre , coast ) ) ) ) , "
    "demilitarised ( [ fra ] , [ ech ] ) ) , fra , [ eng ] ) ] , fra , [ eng ] )",
}
STRAYS = [
    "(",
    ")",
    "[",
    "]",
    "YES",
    "HUH",
    "ERR",
    "CCL",
    "TRY",
    "CTO",
    "VIA",
    "-7",
    "'a",
    "é",
    "north",
]


@pytest.mark.parametrize("dialect", SAMPLES, ids=lambda dialect: dialect.name)
def test_mutated_press_is_read_or_refused(dialect):
    rng, words, outcomes = random.Random(0), SAMPLES[dialect].split(), set()
    for _ in range(3000):
        mutant = list(words)
        for _ in range(rng.randint(0, 3)):
            at = rng.randrange(len(mutant))
            mutant[at : at + rng.randint(0, 3)] = rng.choices(words + STRAYS, k=rng.randint(0, 2))
        text = rng.choice(["{}", "{}", "YES ( {} )", "HUH ( {} )", "CCL ( {} )"]).format(
            " ".join(mutant)
        )
        try:
            message = read(dialect, text).message
        except InputError:
            outcomes.add("refused")
            continue
        with suppress(ProtocolError):
            outcomes.add(message and OPENING.after(message)[1].name)
    assert {"refused", "PROPOSED"} <= outcomes


@pytest.mark.parametrize("dialect", SAMPLES, ids=lambda dialect: dialect.name)
@pytest.mark.parametrize(
    ("text", "limit"), [("(" * 999 + ")" * 999, "24"), ("a " * 10**6, "4000")], ids=["deep", "long"]
)
def test_press_past_a_limit_is_refused(dialect, text, limit):
    with pytest.raises(DialectError, match=f"limit of {limit}"):
        read(dialect, text)


def frames_of(data):
    async def read_all():
        reader = asyncio.StreamReader()
        reader.feed_data(data)
        reader.feed_eof()
        frames = []
        with suppress(EOFError, DialectError):
            while True:
                frames.append(await read_frame(reader))
        return frames

    return asyncio.run(read_all())


@given(st.lists(st.tuples(st.sampled_from(Frame), st.binary(max_size=30))), st.binary(max_size=9))
def test_frames_are_read_whole_whatever_follows_them(frames, junk):
    assert frames_of(b"".join(pack(*frame) for frame in frames) + junk)[: len(frames)] == frames


TOKENS = st.one_of(
    st.sampled_from([b"@\x00", b"@\x01", b"K'", b"K("]), st.binary(min_size=1, max_size=2)
)


@given(st.lists(TOKENS, max_size=12).map(b"".join))
def test_any_bytes_are_refused_or_encode_back(body):
    with suppress(DialectError):
        expression = Lexicon().decode(body)
        assert Lexicon().encode(expression) == body


def test_a_server_may_nest_up_to_the_limit():
    deepest = b"@\x00" * MAX_DEPTH + b"@\x01" * MAX_DEPTH
    assert Lexicon().encode(Lexicon().decode(deepest)) == deepest
    with pytest.raises(DialectError, match=f"limit of {MAX_DEPTH}"):
        Lexicon().decode(b"@\x00" + deepest + b"@\x01")


def test_tokens_have_the_numbers_that_the_engine_gives_them():
    text = "SND ( SPR 1901 ) ( FRA ) ( PRP ( DMZ ( ENG ) ( ECH ) ) )"
    assert Lexicon().encode(parse(text)) == str_to_bytes(text.replace("1901", "#1901"))
    assert parse(render((quote("it's ( 1"), -3))) == (quote("it's ( 1"), -3)


def test_a_representation_message_replaces_powers_and_provinces():
    lexicon = Lexicon(b"\x41\x00ROM\x00\x50\x00ALP\x00")
    assert lexicon.decode(b"\x41\x00\x50\x00\x41\x01") == ("ROM", "ALP", "#4101")
    with pytest.raises(DialectError, match="cut short"):
        Lexicon(b"\x41\x00RO")


def test_the_map_is_read_from_its_definition(tmp_path):
    definition = Lexicon().decode(bytes(responses.MDF("standard")))[1:]
    standard, spelling = load_board("standard"), spelling_of(load_board("standard"))
    assert board_of("standard", definition, tmp_path) is standard

    def renamed(place):
        return spelling.read_place(place[:3]) + place[3:]

    board = board_of("europe", definition, tmp_path)
    steps = {f"{n[0]} {renamed(n[2:])}": sorted(map(renamed, to)) for n, to in board.steps.items()}
    assert steps == {node: sorted(to) for node, to in standard.steps.items()}
    assert sorted(map(renamed, board.seas)) == sorted(standard.seas)
    assert (board.centres, board.engine_map.homes["RUSPOWER"]) == (
        standard.centres,
        ["MOS", "SEV", "STP", "WAR"],
    )

    altered = parse(render(definition[:2]).replace("TUN", "NAF", 1)) + definition[2:]
    assert "NAF" in board_of("standard", altered, tmp_path).centres
    with pytest.raises(MapError, match="unreadable"):
        board_of("standard", definition[:2], tmp_path)
