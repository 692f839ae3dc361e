import pytest

from negotiation.argument import Assertion, accepted
from negotiation.messages import Claim, Topic
from negotiation.protocol import ProtocolError
from tests.negotiation.test_protocol import PEACE, PROPOSE, say

CLAIM = Claim(Topic.ATTACKS, "GERMANY", "ITALY")
INFORM, RETRACT = (
    f"{act}(FRANCE, ITALY, attacks(GERMANY, ITALY))" for act in ("inform", "retract")
)
CHALLENGE = "challenge(ITALY, FRANCE, attacks(GERMANY, ITALY))"


@pytest.mark.parametrize(
    ("texts", "stands"),
    [
        ([INFORM], [CLAIM]),
        ([f"{PROPOSE} because attacks(GERMANY, ITALY)"], [CLAIM]),
        ([INFORM, RETRACT], []),
        ([INFORM.replace("FRANCE, ITALY", "FRANCE, [ITALY, RUSSIA]"), RETRACT], []),
        ([INFORM, CHALLENGE], []),
        ([INFORM, CHALLENGE, INFORM], [CLAIM]),
        ([INFORM, RETRACT, CHALLENGE], []),
        ([INFORM, "inform(FRANCE, ITALY, not attacks(GERMANY, ITALY))"], [CLAIM.denial]),
        (["question(FRANCE, ITALY, attacks(GERMANY, ITALY))"], []),
    ],
)
def test_the_stores_record_what_stands_asserted(texts, stands):
    assert [each.claim for each in say(*texts)[0].stores.standing()] == stands


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (CHALLENGE, "not asserted"),
        (RETRACT, "not asserted"),
        (f"why(ITALY, FRANCE, {PEACE})", "about nothing"),
        (f"{PROPOSE} because costly", "cannot be said"),
        ("inform(FRANCE, ITALY, attacks(NARNIA, ITALY))", "not a power"),
        ("inform(FRANCE, ITALY, wants(FRANCE, ITALY))", "a province"),
    ],
)
def test_the_governor_stops_a_senseless_argument(text, problem):
    with pytest.raises(ProtocolError, match=problem):
        say(text)


def by(speaker, claim):
    return Assertion(speaker, ("ITALY",), claim)


def test_the_more_reliable_source_wins_and_equals_cancel():
    says, denies = by("FRANCE", CLAIM), by("RUSSIA", CLAIM.denial)
    assert accepted({says: 0.9, denies: 0.6}) == [says]
    assert accepted({says: 0.6, denies: 0.9}) == [denies]
    assert accepted({says: 0.9, denies: 0.9}) == []


def test_discrediting_a_witness_reinstates_what_it_denied():
    says, denies = by("FRANCE", CLAIM), by("RUSSIA", CLAIM.denial)
    discredits = by("TURKEY", Claim(Topic.BETRAYED, "RUSSIA", "TURKEY"))
    assert accepted({says: 0.6, denies: 0.8, discredits: 0.9}) == [says, discredits]
