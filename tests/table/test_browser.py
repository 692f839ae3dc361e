"""People at the table, in Chromium."""

import json
import re

from diplomacy.utils.export import from_saved_game_format
from playwright.sync_api import expect

from tests.table.harness import GOOD_OFFER, PATIENCE, Client, finish_phase
from tests.table.players import SUPPORT

expect.set_options(timeout=1000 * PATIENCE)
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}

_SPOT_ON_SCREEN = """async (place) => {
    const [x, y] = (await import("/state.js")).game.chart.spots[place];
    const point = new DOMPoint(x, y).matrixTransform(document.querySelector("svg").getScreenCTM());
    return [point.x, point.y];
}"""


class Person:
    def __init__(self, page, link=None):
        self.page = page
        if link:
            page.goto(link)
        page.locator("[data-unit]").first.wait_for()

    def press(self, name):
        """A button, whatever badge follows its name."""
        self.page.get_by_role(
            "button", name=re.compile(rf"^{re.escape(name)}\s*(\d*|!|offer)$")
        ).click()

    def click(self, *steps):
        """Each step is a province on the map, or else a button."""
        for step in steps:
            if re.fullmatch("[A-Z/]+", step):
                self.page.mouse.click(*self.page.evaluate(_SPOT_ON_SCREEN, step))
            else:
                self.press(step)

    def order(self, order, *steps):
        self.click(*steps)
        expect(self.page.locator(f'.orders [data-order="{order}"]')).to_be_attached()

    def finish(self, then):
        """Press Ready, look at the results, and go on to the phase called `then`."""
        self.press("Ready")
        if self.page.get_by_role("button", name="Confirm").count():
            self.press("Confirm")
        expect(self.page.locator("#phase")).to_contain_text("results")
        results = self.page.inner_text("#orders")
        self.press("Continue")
        expect(self.page.locator("#phase")).to_contain_text(then)
        return results

    def say(self, power, text):
        self.click("Talk", power)
        self.page.get_by_label("Message").fill(text)
        self.page.keyboard.press("Enter")

    def sees(self, selector, text):
        expect(self.page.locator(selector).filter(has_text=text).first).to_be_visible()

    def outlined(self):
        outlines = self.page.locator(".highlights [data-outline]").all()
        return {each.get_attribute("data-outline") for each in outlines}


def sit(server, new_page, *arguments, device=None, **named):
    tokens = server.create(*arguments, **named)["tokens"]
    links = [f"{server.url}/seat#{tokens[power]}" for power in sorted(tokens)]
    return [Person(new_page(**device or {}), link) for link in links]


def test_a_person_makes_a_game_and_plays_two_years_by_clicking(server, page):
    hosts = set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    page.goto(server.url)
    for power in "Austria", "England", "Italy", "Russia", "Turkey":
        page.get_by_label(f"Player of {power}").select_option("hold")
    page.get_by_label("Player of Germany").select_option("players.py:invader")
    page.get_by_label("Last year").fill("1902")
    page.get_by_role("button", name="Create game").click()
    france = Person(page)

    france.click("PAR")
    assert france.outlined() == {"PAR", "BRE", "BUR", "GAS", "PIC"}
    france.order("A PAR - BUR", "BUR")
    france.order("A MAR S A PAR - BUR", "MAR", "Support", "PAR", "BUR")
    france.order("F BRE - MAO", "BRE", "MAO")
    assert "Army Munich → Ruhr" in france.finish("Fall 1901")

    france.order("F MAO - SPA/SC", "MAO", "SPA", "Spain (south coast)")
    france.order("A BUR H", "BUR", "BUR")
    france.order("A MAR H", "MAR", "Hold")
    assert "Army Burgundy holds dislodged" in france.finish("Fall 1901 retreats")

    page.locator('[data-unit="*A BUR"]').click()
    assert france.outlined() == {"BUR", "BEL", "GAS", "PAR", "PIC"}
    france.order("A BUR R PIC", "PIC")
    france.finish("Winter 1901")

    assert france.outlined() == {"BRE", "PAR"}
    france.order("F BRE B", "BRE", "Fleet Brest")
    france.finish("Spring 1902")

    france.order("F BRE - ENG", "BRE", "ENG")
    france.order("A MAR S F SPA/SC", "MAR", "Support", "SPA/SC", "SPA")
    france.finish("Fall 1902")

    france.order("F ENG C A PIC - WAL", "ENG", "Convoy", "PIC", "WAL")
    france.sees(".order", "Army Picardy is not ordered to Wales")
    france.order("A PIC - WAL VIA", "PIC", "WAL")
    france.finish("Winter 1902")

    france.order("A MAR D", "MAR", "Disband")
    france.finish("Game over")
    with page.expect_download() as download:
        france.press("Download the record")
    game = from_saved_game_format(json.loads(download.value.path().read_text()))
    assert sorted(game.get_units("FRANCE")) == ["A WAL", "F ENG", "F SPA/SC"]

    france.click("Powers")
    france.sees("tr", re.compile("Germany.*43"))
    for _ in range(7):
        france.press("Earlier phase")
    france.sees("#phase", "Spring 1901")
    france.sees("tr", re.compile("Germany.*33"))
    assert hosts == {server.url.split("/")[2]}


def test_an_agent_honours_a_deal_and_resents_its_breach(server, new_page):
    (italy,) = sit(server, new_page, ITALY="person", AUSTRIA="gbdi")
    italy.say("Austria", GOOD_OFFER)
    italy.sees(".bubble.understood", "stay out of Tyrolia")
    italy.sees(".bubble.accept", "Agreed")
    italy.click("Deals")
    italy.sees(".deal", "stay out of Tyrolia")

    italy.click("Orders")
    italy.order("A VEN - TYR", "VEN", "TYR")
    italy.sees(".order.is-flagged", "This breaks your deal with Austria")
    italy.press("Ready")
    italy.sees("#toast", "Your orders break a deal")
    italy.press("Confirm")
    italy.sees(".verdict", "Austria kept it")
    italy.sees(".verdict", "You broke it")

    italy.say("Austria", "DMZ in Bohemia?")
    italy.sees(".bubble", "You have broken a deal with me")
    italy.sees(".bubble.reject", "I do not trust you enough")


def test_a_bots_offer_is_drawn_and_can_be_countered(server, new_page):
    (france,) = sit(server, new_page, FRANCE="person", GERMANY="players.py:suitor")
    page = france.page
    france.sees("#tabs .badge", "1")
    france.click("Talk")
    france.sees(".bubble.is-open", "my army in Munich supports your move from Paris to Burgundy")
    expect(page.locator(".sketch [data-order]")).to_have_count(2)
    expect(page.locator(f'.sketch [data-order="{SUPPORT}"]')).to_be_attached()

    france.click("Counter", "KIE", "DEN", "+ DMZ", "BEL", "Zone done", "Propose")
    france.sees(".bubble.reject.is-mine", "No")
    france.sees(".bubble.accept", re.compile("Kiel moves to Denmark.*Belgium|Belgium.*Denmark"))
    expect(page.locator('.zones [data-outline="BEL"]')).to_be_attached()

    france.click("Orders")
    france.sees(".order", "Army Paris → Burgundy")
    france.order("A PAR - GAS", "PAR", "GAS")
    france.sees(".order.is-flagged", "You promised Germany: Army Paris → Burgundy")
    france.order("A PAR - BUR", "Keep my word")
    results = france.finish("Fall 1901")
    assert "You kept it" in results and "Germany broke it" in results


def test_a_bots_question_is_answered_with_a_button(server, new_page):
    (france,) = sit(server, new_page, FRANCE="person", ITALY="players.py:worrier")
    france.click("Talk", "Italy")
    france.sees(".bubble.question", "Are you going to attack me?")
    france.press("No")
    france.sees(".bubble.understood", "you are not going to attack me")


def test_a_second_person_sees_nothing_of_the_firsts_press(server, new_page):
    tokens = server.create(ENGLAND="person", FRANCE="person", GERMANY="players.py:suitor")["tokens"]
    received, other = [], new_page()
    other.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    england = Person(other, f"{server.url}/seat#{tokens['ENGLAND']}")
    france = Person(new_page(), f"{server.url}/seat#{tokens['FRANCE']}")
    france.say("Germany", "Perfidious Albion")
    france.press("Accept")
    france.sees(".bubble.accept", "Agreed")

    markup = '<img src="x" onerror="document.title = 1"> &amp;'
    france.say("England", markup)
    england.click("Talk", "France")
    expect(other.locator(".bubble")).to_have_text([markup])
    england.click("Germany")
    expect(other.locator(".bubble")).to_have_count(0)
    assert received and not re.search("Perfidious|Munich", "".join(received))

    france.say("England", "DMZ in the Channel?")
    france.press("Propose")
    england.click("France", "Accept")
    france.sees(".bubble.accept", "English Channel")


def test_a_turn_by_keyboard(server, new_page):
    (france,) = sit(server, new_page, FRANCE="person")
    page, keys = france.page, france.page.keyboard

    def reach(text):
        for _ in range(40):
            if page.evaluate("document.activeElement.innerText").startswith(text):
                return keys.press("Enter")
            keys.press("Tab")
        raise AssertionError(f"Tab never reaches {text}")

    keys.press("Tab")
    for step in "Army Paris", "Burgundy", "Army Marseilles":
        reach(step)
    keys.press("s")
    for step in "Paris", "Burgundy":
        reach(step)
    page.get_by_label("Type orders").focus()
    keys.type("fleet BREST to mid-atlantic ocean; paris to moscow\n")
    france.sees("[role=alert]", "paris to moscow")
    expect(page.get_by_label("Type orders")).to_have_value("paris to moscow")
    expect(page.locator(".orders [data-order]")).to_have_count(3)
    reach("Ready")
    france.sees(".results", "Army Marseilles supports Paris → Burgundy")
    keys.press("ArrowRight")
    france.sees("#phase", "Fall 1901")


def test_a_turn_on_a_phone(server, new_page):
    (turkey,) = sit(server, new_page, TURKEY="person", phase_seconds=3600, device=PHONE)
    page = turkey.page
    for place in "ANK", "BLA":
        page.touchscreen.tap(*page.evaluate(_SPOT_ON_SCREEN, place))
    turkey.sees(".order", "Fleet Ankara → Black Sea")
    turkey.sees("#clock", "59:")
    assert "Fleet Ankara → Black Sea" in turkey.finish("Fall 1901")
    assert (
        page.evaluate("document.getElementById('header').scrollWidth") == PHONE["viewport"]["width"]
    )
    for tab in "Talk", "Deals", "Powers":
        turkey.click(tab)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_a_person_who_comes_back_sees_the_results_that_they_missed(server, page):
    token = server.create(FRANCE="person")["tokens"]["FRANCE"]
    Person(page, f"{server.url}/seat#{token}")
    page.goto("about:blank")
    finish_phase(Client(server, token))
    Person(page, f"{server.url}/seat#{token}").sees("#phase", "Spring 1901 moves: results")


def test_the_hosts_page_hands_out_links_and_deletes_games(server, page):
    page.goto(f"{server.url}/#{server.secret}")
    page.get_by_label("Map").select_option("standard_france_austria")
    page.get_by_label("Player of Austria").select_option("person")
    page.get_by_role("button", name="Create game").click()
    link = page.get_by_label("Austria's link").input_value()
    assert link != page.get_by_label("France's link").input_value()
    assert server.secret not in page.url
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("article")).to_have_count(0)
    page.goto(link)
    expect(page.locator("#notice")).to_contain_text("This link leads to no seat")
