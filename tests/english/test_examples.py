"""The page's examples are true, and so is its figure for the development games."""

from collections import Counter

from tests.english import evaluation
from tests.english.talking import OPENING, Chat
from tests.test_docs import blocks


def test_the_pages_conversation_and_code():
    (_, conversation), (_, code), _ = blocks("english.md")
    lines = [line.partition(":")[2].strip() for line in conversation.splitlines()]
    chat = Chat(position=OPENING)
    assert [reply for text in lines[::2] for reply in chat.hear(text).replies] == lines[1::2]
    exec(code, {})


def test_the_development_games_offers_are_read_and_no_wrong_deal_is_acted_on():
    letters = evaluation.letters_of("development")
    ids, labels = evaluation.press_ids(letters), evaluation.labels_of("development")
    counts = Counter(outcome[1:] for outcome in evaluation.outcomes(ids, letters, labels))
    assert {verdict for kind, verdict, _ in counts if kind == "offer"} == {"right"}
    assert not counts["other", "wrong", "direct"]
