"""The pages, opened in Chromium. A script's error fails the test."""

import pytest
from diplomacy import Game
from playwright.sync_api import expect

from planner.board import load_board
from tests.analysis.support import SIGNING, gbdi, saved_as, scripted

MARKUP = '</script><img src=x onerror="document.title=1"><b>bold</b> &amp; {{ 1 + 1 }}'


@pytest.fixture
def opened(page, tmp_path):
    """Runs a command, and opens the page that it writes. The page may fetch nothing."""
    path, fetched = tmp_path / "page.html", []

    def open_page(*arguments):
        assert gbdi(*arguments, "--out", path).exit_code == 0
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_selector(".card")
        return page

    yield open_page
    assert [url for url in fetched if not url.startswith("data:")] == [path.as_uri()]


def show(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def test_the_report_on_a_record_shows_every_part(opened, played, document):
    page, first = opened("analyse", played), document["phases"][0]
    expect(page.get_by_role("img", name="over time")).to_have_count(2)

    show(page, "Replay")
    expect(page.locator("[data-order]")).to_have_count(22)
    expect(page.locator("[data-message]").last).to_contain_text("→")
    show(page, "France")
    for part in "Beliefs", "Desires and intentions", "Best plans", "convergence and diversity":
        expect(page.get_by_role("heading", name=part)).to_be_visible()
    expect(page.locator("[data-order]").first).to_have_attribute(
        "data-order", first["orders"]["AUSTRIA"][0]
    )
    page.keyboard.press("ArrowRight")
    expect(page.locator("#thinking")).to_have_text("What France thought in F1901M")

    show(page, "Negotiations")
    expect(page.locator(".bid").first).to_be_visible()
    show(page, "Comparison")
    expect(page.get_by_role("rowheader", name="cautious", exact=True)).to_be_visible()
    show(page, "Audit")
    expect(page.locator(".verdict")).to_have_text("The audit passes.")


def test_a_failed_property_leads_to_its_messages_and_the_breach(opened, tmp_path):
    spring = {"FRANCE": ["A PAR - BUR"]}, [("ITALY", "TURKEY", "Hello"), *SIGNING]
    game = scripted(spring, ({"FRANCE": ["A BUR - MUN"]}, []))
    page = opened("analyse", saved_as(tmp_path / "game.json", game))
    show(page, "Properties")
    page.locator("[data-property=agreements_kept] summary").click()
    show(page, "S1901M, messages 2, 3")
    expect(page.locator(".marked .tag")).to_have_text(["proposes", "signs"])
    page.get_by_label("The next phase").click()
    expect(page.locator("p.bad")).to_have_text("France ordered A BUR - MUN.")


def test_markup_in_a_file_stays_text(opened, tmp_path):
    game = scripted(({}, [(MARKUP, "GLOBAL", MARKUP)]))
    game["gbdi"] = {"format": 1, "seats": {"FRANCE": MARKUP}}
    page = opened("analyse", saved_as(tmp_path / "<b>.json", game))
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    expect(page.locator("nav a")).to_have_text(["Overview", "Replay", "Audit"])
    show(page, "Replay")
    expect(page.locator(".words")).to_have_text(MARKUP)
    expect(page.locator("img, b")).to_have_count(0)
    assert page.title().endswith("<b>.json")


def test_several_games_and_a_map_with_no_picture(opened, tmp_path):
    islands = Game(map_name=load_board("tests/planner/islands.map").name)
    first = saved_as(tmp_path / "first.json", scripted(({}, [])))
    second = saved_as(tmp_path / "second.json", scripted(({}, []), game=islands))
    page = opened("analyse", first, second)
    show(page, str(second))
    show(page, "Replay")
    expect(page.get_by_text("This map has no picture.")).to_be_visible()
    page.get_by_label("Game").select_option(str(first))
    expect(page.locator("[data-unit]")).to_have_count(22)


def test_advice_is_drawn_on_a_map(opened):
    position = "F1901M; France: A Burgundy, F Brest; Germany: A Munich"
    offer = "Commit(GERMANY, FRANCE, Do(GERMANY, A MUN - SIL))"
    page = opened("advise", position, "--power", "france", "--effort", "quick", "--deal", offer)
    expect(page.locator("[data-unit]")).to_have_count(3)
    expect(page.locator("[data-order]")).to_have_count(2)
    page.get_by_text("If kept").hover()
    expect(page.locator("[data-order='A MUN - SIL']")).to_have_count(1)
