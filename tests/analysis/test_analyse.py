import gzip
import json

import pytest

from bots import saved
from bots.analysis.comparison import Comparison, by_player
from bots.analysis.study import Study
from tests.analysis.support import SIGNING, gbdi, saved_as, scripted

GAME = scripted(({"FRANCE": ["A PAR - BUR"]}, SIGNING))
TEXT = json.dumps(GAME)
PROPERTY = """
def quiet(talks):
    "Nobody bids."
    for bid in talks.bids:
        yield False, bid
"""


def analysed(*arguments):
    result = gbdi("analyse", *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_the_document_tells_of_bids_agreements_and_a_users_property(played, document, tmp_path):
    (own := tmp_path / "own.py").write_text(PROPERTY)
    report = analysed(played.parent, "--properties", own)
    [game] = report["games"]
    assert game["deals"] == document["gbdi"]["deals"]
    assert report["properties"]["quiet"] == "Nobody bids."
    bids = [
        {"phase": talks["phase"], "powers": talks["powers"], "messages": [move["message"]]}
        for talks in game["negotiations"]
        for move in talks["moves"]
        if move["act"] == "propose"
    ]
    assert bids
    assert game["properties"]["quiet"] == {"cases": len(bids), "failures": bids}
    players = report["comparison"]["players"]["negotiators"]
    assert players["cautious"]["bids"] + players["gbdi"]["bids"] == len(bids)


def test_the_better_negotiator_gains_more_from_most_deals():
    gift = "Commit(GERMANY, [FRANCE], Do(GERMANY, A MUN - SIL) and Do(GERMANY, F KIE - BAL)"
    gift += " and Do(GERMANY, A BER - PRU)) Commit(FRANCE, [GERMANY], Do(FRANCE, A BUR - MUN))"
    press = [f"propose(FRANCE, [GERMANY], {gift})", f"accept(GERMANY, [FRANCE], {gift})"]
    game = scripted(({"FRANCE": ["A PAR - BUR"]}, []), ({}, press))
    game["gbdi"] = {"format": 1, "seats": {"FRANCE": "shark", "GERMANY": "lamb"}}
    study, comparison = Study.of(saved.checked(game, ""), "", {}), Comparison(by_player)
    verdicts = []
    for _ in range(5):
        comparison.add(study)
        verdicts += [(pair["ahead"], pair["better"]) for pair in comparison.document()["pairs"]]
    assert verdicts[-2:] == [([0, 4], None), ([0, 5], "shark")]
    shark = comparison.document()["negotiators"]["shark"]
    assert (shark["games"], shark["accepted"], shark["kept"]) == (5, 1, 0)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("marked.json", b"\xef\xbb\xbf" + TEXT.encode()),
        (
            "spaced.json",
            ("\n" + json.dumps(GAME, indent=2) + "\n\n").replace("\n", "\r\n").encode(),
        ),
        ("PACKED.JSONL.GZ", gzip.compress(TEXT.encode())),
    ],
    ids=["byte-order mark", "indented", "gzipped"],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content)
    assert saved.read_game(path) == saved.checked(GAME, "")


def test_files_of_many_games_and_folders_of_matches(tmp_path):
    (tmp_path / "records").mkdir()
    (many := tmp_path / "records" / "game-00001.json").write_text(f"{TEXT}\n\n{TEXT}\n{TEXT}\n")
    assert len(analysed(tmp_path)["games"]) == 3
    assert len(analysed(many, tmp_path, "--games", 4)["games"]) == 4
    assert [game["source"] for game in analysed(many, "--game", 2)["games"]] == [f"{many}, game 2"]
    assert "choose one with --game" in gbdi("advise", many, "--power", "italy").stderr


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (TEXT[: len(TEXT) // 2], "is cut short"),
        (TEXT[: TEXT.index("}") + 1], "is cut short"),
        (json.dumps(GAME, indent=1)[:-40], "is cut short"),
        (TEXT.replace('"map":', '"map"', 1), "Expecting ':' delimiter at line 1"),
        ("", "holds no game"),
        ("power,centres\nFRANCE,3\n", "is not a saved game"),
        ('{"name": "left-pad"}', "it has no list of phases"),
        (b"\x89PNG\r\n", "it is not UTF-8 text"),
        (json.dumps(GAME | {"gbdi": {"format": 2}}), "format 2, and this version reads 1; upgrade"),
        (json.dumps(GAME | {"map": "narnia"}), "no map 'narnia'"),
        (json.dumps(GAME | {"phases": [{"name": "S1901M"}]}), "phases.0.state: Field required"),
        (json.dumps(GAME | {"phases": GAME["phases"][:1] * 1001}), "may have 1 to 1,000"),
        (TEXT.replace("A PAR", "A NTH"), "S1901M: 'A NTH' is not a possible unit"),
        (TEXT.replace("A PAR", "A MUN"), "MUN holds two units"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "{" not in value else "",
)
def test_an_unusable_file_is_explained(tmp_path, content, problem):
    path = tmp_path / "game.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    result = gbdi("analyse", path, "--out", tmp_path)
    assert result.exit_code == 2
    assert f"Error: {path}" in result.stderr
    assert problem in result.stderr
    assert not (tmp_path / "analysis.html").exists()


def test_an_unreadable_file_costs_the_others_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "MAX_GAME_CHARACTERS", len(TEXT))
    (cut := tmp_path / "cut.json.gz").write_bytes(gzip.compress(TEXT.encode())[:-20])
    (long := tmp_path / "long.json").write_text(json.dumps(GAME, indent=1))
    (empty := tmp_path / "empty").mkdir()
    good = saved_as(tmp_path / "good.json", GAME)
    result = gbdi("analyse", cut, long, tmp_path / "missing.json", good, empty, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, len(report["games"])) == (2, 1)
    causes = "holds no game.json", "is cut short", "over the limit", "No such file"
    assert all(cause in text for cause, text in zip(causes, report["unreadable"], strict=True))
