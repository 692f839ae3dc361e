from bots.analysis.storyboard import storyboard
from bots.analysis.study import Study
from bots.saved import checked
from tests.table.harness import Client, finish_phase


def test_downloads_pass_the_audit_and_show_what_people_wrote(server):
    seats = {"ENGLAND": "person", "FRANCE": "person", "GERMANY": "players.py:suitor"}
    game = server.create(**seats, until=1901)
    england, france = (Client(server, game["tokens"][power]) for power in ("ENGLAND", "FRANCE"))
    key = france.until(lambda: france.own["proposals"])[0]["key"]
    france.act("answer", key=key, act="accept")
    france.act("text", to="ENGLAND", text="Lovely weather")
    finish_phase(england, france)
    finish_phase(england, france)
    whole = server.http.get(f"/api/games/{game['number']}/record", headers=server.as_host)
    for download, deals in (whole, 1), (france.record(), 1), (england.record(), 0):
        study = Study.of(checked(download.json(), "download"), "download", {})
        assert (len(study.result.deals), study.audit.findings) == (deals, [])
        said = {"from": "FRANCE", "to": ["ENGLAND"], "text": "Lovely weather"}
        assert storyboard(study)[0]["chat"] == [said]
