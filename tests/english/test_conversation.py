import pytest

from negotiation import l1
from negotiation.english import replies
from negotiation.english.conversation import MAX_HINTS
from negotiation.messages import Act, Reason
from tests.english.talking import WEST, Chat, terms

BOTH = "[FRANCE, GERMANY]"
ZONE = f"Agree({BOTH}, dmz({BOTH}, [BUR]))"
PEACE = f"Agree({BOTH}, peace({BOTH}))"


def offered(*deals):
    chat = Chat()
    for deal in deals:
        chat.say(f"propose(GERMANY, FRANCE, {deal})")
    return chat


def meant(text):
    return l1.parse(text, WEST)


@pytest.mark.parametrize(
    "text",
    [
        "sure",
        "OK, deal!",
        "Sounds good to me, thanks",
        "I accept",
        "Definitely.",
        "\U0001f44d",
        "Yes, let's DMZ Bur",
    ],
)
def test_assent_signs_the_one_open_offer(text):
    chat = offered(ZONE)
    assert chat.hear(text).message == meant(f"accept(FRANCE, GERMANY, {ZONE})")
    assert len(chat.talks.agreements) == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("no thanks", None),
        ("Absolutely not", None),
        ("Nah, I don't trust you", Reason.DISTRUST),
        ("I can't, sorry", None),
    ],
)
def test_dissent_rejects_it(text, reason):
    message = offered(ZONE).hear(text).message
    assert (message.act, message.point) == (Act.REJECT, reason)


@pytest.mark.parametrize(
    "text",
    [
        "sure, but only if England agrees",
        "Yes, Italy is a menace",
        "ok?",
        "not sure",
        "yes and no",
        "ok but I want Belgium",
    ],
)
def test_a_qualified_yes_signs_nothing(text):
    chat = offered(ZONE)
    chat.hear(text)
    assert not chat.talks.agreements


def test_asking_for_a_part_of_an_offer_does_not_sign_the_whole():
    chat = offered(PEACE)
    assert chat.hear("ok, don't attack me").message is None
    assert chat.hear("please don't attack me").message.act is Act.PROPOSE
    assert not chat.talks.agreements


def test_with_two_offers_open_a_yes_is_asked_about():
    chat = offered(ZONE, PEACE)
    assert "(2) You agree that we both keep the peace." in chat.hear("sure").replies[0]
    assert chat.hear("yes").message is None
    assert chat.hear("the second one").message == meant(f"accept(FRANCE, GERMANY, {PEACE})")


def test_an_ok_after_other_talk_is_checked():
    chat = offered(ZONE)
    chat.hear("can you support me into Belgium?")
    assert chat.hear("ok").message is None
    assert chat.hear("yes").message.act is Act.ACCEPT


def test_a_yes_that_may_be_for_a_withdrawn_offer_is_checked():
    chat = offered(ZONE)
    chat.say("withdraw(GERMANY, FRANCE)")
    chat.say(f"propose(GERMANY, FRANCE, {PEACE})")
    assert chat.hear("sure").message is None


def test_a_yes_after_a_question_and_a_new_offer_is_asked_about():
    chat = Chat()
    chat.hear("Want an alliance?")
    chat.say(f"propose(GERMANY, FRANCE, {ZONE})")
    assert chat.hear("yes").message is None
    assert [each.act for each in chat.awaiting] == [Act.PROPOSE, Act.ACCEPT]


def test_a_unit_can_be_chosen_by_its_province():
    chat = Chat()
    chat.hear("can you support me into Burgundy?")
    assert "A MAR - BUR" in terms(chat.hear("from Marseilles").message)


@pytest.mark.parametrize("interruption", ["no", "how is the weather?", None])
def test_a_guess_that_is_not_confirmed_at_once_is_dropped(interruption):
    chat = Chat()
    chat.hear("I might support Holland into Belgium")
    if interruption:
        chat.hear(interruption)
    else:
        chat.english.lose_thread("GERMANY", "FRANCE", chat.talks)
    assert chat.hear("yes").message is None


def test_withdrawal_and_notice():
    chat = Chat()
    chat.hear("DMZ in Burgundy?")
    assert chat.hear("never mind").message.act is Act.WITHDRAW
    chat.hear("peace?")
    chat.say(f"accept(GERMANY, FRANCE, {PEACE})")
    assert chat.hear("Is our deal over?").message is None
    assert "give notice" in chat.hear("Our deal is off.").replies[0]
    assert chat.talks.agreements[0].notice == WEST.phase


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("Italy is coming for you", "inform(FRANCE, GERMANY, attacks(ITALY, GERMANY))"),
        ("Watch out, England will stab you!", "inform(FRANCE, GERMANY, attacks(ENGLAND, GERMANY))"),
        ("I won't attack you", "inform(FRANCE, GERMANY, not attacks(FRANCE, GERMANY))"),
        ("are you going to attack me?", "question(FRANCE, GERMANY, attacks(GERMANY, FRANCE))"),
        ("Do you want Belgium?", "question(FRANCE, GERMANY, wants(GERMANY, BEL))"),
        ("I'll owe you one", "inform(FRANCE, GERMANY, owes(FRANCE, GERMANY))"),
        ("Italy lied to me", "inform(FRANCE, GERMANY, betrayed(ITALY, FRANCE))"),
        ("England is about to solo", "inform(FRANCE, GERMANY, leads(ENGLAND))"),
    ],
)
def test_claims_and_questions(text, remark):
    assert Chat().hear(text).message == meant(remark)


@pytest.mark.parametrize(
    "text", ["I think Italy is coming for you", "I won't attack you unless you move to Burgundy"]
)
def test_a_hedged_claim_is_not_held_against_its_speaker(text):
    chat = offered(ZONE)
    chat.hear(text)
    chat.hear(f"No. {text}")
    assert not chat.talks.stores.assertions


def test_challenge_retraction_and_why():
    chat = Chat()
    claim = chat.say("inform(GERMANY, FRANCE, attacks(ITALY, FRANCE))").point
    challenge = chat.hear("says who?").message
    assert (challenge.act, challenge.point) == (Act.CHALLENGE, claim)
    chat.hear("England is coming for you")
    assert chat.hear("I take that back").message.act is Act.RETRACT
    assert not chat.talks.stores.of("FRANCE", "GERMANY")
    chat.say(f"propose(GERMANY, FRANCE, {ZONE})")
    assert chat.hear("why?").message == meant(f"why(FRANCE, GERMANY, {ZONE})")
    assert chat.hear("fine").message.act is Act.ACCEPT


def test_no_answers_the_bots_question():
    chat = Chat()
    chat.say("question(GERMANY, FRANCE, attacks(FRANCE, GERMANY))")
    denial = meant("inform(FRANCE, GERMANY, not attacks(FRANCE, GERMANY))")
    assert chat.hear("no").message == denial


@pytest.mark.parametrize("text", ["draw?", "Shall we call it a draw?", "I propose a draw."])
def test_draw_offers(text):
    assert Chat().hear(text).offers_draw


def test_small_talk_gets_a_few_hints_and_thanks_get_none():
    chat = Chat()
    assert chat.hear("thanks!").replies == ()
    answers = [chat.hear("lovely weather").replies for _ in range(MAX_HINTS + 1)]
    assert answers == [(replies.HINT,)] * MAX_HINTS + [()]
