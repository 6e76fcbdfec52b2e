import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from graphspeak.server import limits
from tests.browser import download, scrolls_sideways
from tests.server.running import wait_until

pytestmark = pytest.mark.slow

expect.set_options(timeout=20_000)


def say(page, post):
    page.get_by_label("Your message").fill(post)
    page.keyboard.press("Enter")


def ask(page, question):
    page.get_by_label("Ask the literature").fill(question)
    page.keyboard.press("Enter")


def last_reply(page):
    return page.locator(".turn.assistant p").last


def test_a_pasted_abstract_is_drawn_and_nothing_comes_from_elsewhere(page, server):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.url)
    page.get_by_label("Paste an abstract").fill("Rapamycin inhibits VEGF-induced angiogenesis.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("img", name=re.compile("inhibits.*Cause Rapamycin"))).to_be_visible()
    assert "\tRapamycin\n" in download(page, ".ann")
    expect(page.get_by_role("tab")).to_have_text(["Events", "Chat"])
    assert all(url.startswith(server.url) for url in requests)


def test_failures_are_told_in_words(page, server):
    page.goto(server.url)
    page.get_by_label("Paste an abstract").fill("word " * (limits.TEXT_CHARACTERS // 5 + 1))
    page.get_by_role("button", name="Find events").click()
    expect(page.locator("#events-status")).to_contain_text("send it in parts")
    page.context.set_offline(True)
    page.get_by_role("button", name="Find events").click()
    expect(page.locator("#events-status")).to_contain_text("cannot be reached")


def test_a_reply_streams_in_and_then_its_paths_are_drawn(page, server, echo):
    page.goto(f"{server.url}/#chat")
    say(page, "<b>my</b> HOLD puppy")
    expect(last_reply(page)).to_have_text("<b>my</b>")
    expect(page.locator("#chat-status")).to_have_text("Replying…")
    echo.release()
    expect(last_reply(page)).to_have_text("<b>my</b> HOLD puppy leash")
    expect(page.locator(".node.post text")).to_have_text(["puppy"])
    expect(page.locator(".node.used text")).to_have_text(["leash"])
    expect(page.locator(".edge.used.mined title")).to_contain_text(["puppy DialogFlowTo walk"])
    expect(page.locator(".edge.used.base title")).to_have_text(["leash UsedFor walk"])

    say(page, "hello")
    expect(page.locator("#subgraph")).to_contain_text("No word of that message")
    assert [turn.role for turn in echo.calls[1][0].history] == ["user", "assistant"]
    page.get_by_role("button", name="Why: leash").click()
    expect(page.locator(".node.used text")).to_have_text(["leash"])

    page.get_by_role("button", name="New chat").click()
    say(page, "afresh")
    expect(last_reply(page)).to_have_text("afresh")
    assert echo.calls[2][0].history == ()


def test_escape_stops_the_model_and_a_failed_message_comes_back(page, server, echo):
    page.goto(f"{server.url}/#chat")
    say(page, "FOREVER")
    expect(last_reply(page)).to_contain_text("on on")
    page.keyboard.press("Escape")
    wait_until(lambda: echo.closed)
    expect(page.get_by_role("button", name="Send")).to_be_visible()
    say(page, "FAIL")
    expect(page.locator("#chat-status")).to_contain_text("the server failed")
    expect(page.get_by_label("Your message")).to_have_value("FAIL")
    expect(page.locator(".turn")).to_have_count(2)


def test_escape_works_outside_the_box_and_the_focus_stays_where_it_was_put(page, server, echo):
    page.goto(f"{server.url}/#chat")
    box, send = page.get_by_label("Your message"), page.get_by_role("button", name="Send")
    box.fill("FOREVER")
    send.click()
    expect(last_reply(page)).to_contain_text("on on")
    expect(box).to_be_focused()
    page.get_by_role("link", name="API").press("Escape")
    expect(send).to_be_visible()
    expect(page.get_by_role("link", name="API")).to_be_focused()
    say(page, "FOREVER")
    page.get_by_role("button", name="Stop").click()
    expect(box).to_be_focused()


def test_only_a_reply_that_is_cut_off_says_so(page, server, echo):
    echo.defaults = replace(echo.defaults, max_tokens=3)
    page.goto(f"{server.url}/#chat")
    say(page, "one two three four")
    expect(page.locator(".turn.assistant")).to_contain_text("Cut off")
    say(page, "one")
    expect(page.get_by_role("button", name="Subgraph")).to_have_count(2)
    expect(page.get_by_text("Cut off")).to_have_count(1)
    assert echo.calls[1][0].history[-1].text == "one two three"


def test_the_page_asks_for_the_key_until_it_is_right(page, start, store):
    page.goto(f"{start(store=store, api_key='sesame').url}/#chat")
    key = page.get_by_label("API key")
    key.fill("barley")
    key.press("Enter")
    expect(page.get_by_text("That key was not accepted.")).to_be_visible()
    key.fill("sesame")
    key.press("Enter")
    expect(page.get_by_role("tab", name="Literature")).to_be_visible()
    page.reload()
    say(page, "hello")
    expect(last_reply(page)).to_have_text("hello")


def test_an_edge_opens_its_sentences(page, start, store):
    page.goto(f"{start(store=store).url}/#literature")
    expect(page.locator("#network .edge.increases")).to_have_count(2)
    ask(page, "what inhibits angiogenesis?")
    expect(page.locator("#answer")).to_contain_text("Read as: what decreases angiogenesis")
    expect(page.locator("#answer")).to_contain_text("1 claim only in retracted papers")
    expect(page.locator("#network .edge")).to_have_class([re.compile("decreases")] * 2)
    opened = page.locator("details[open]")
    expect(opened.locator(".against p")).to_have_text("Endostatin induces angiogenesis.")

    page.locator("#network .edge").last.locator(".tip").click()
    expect(opened.locator("p")).to_have_text("In 🐁 <img src=x>, TSP1 inhibits angiogenesis.")
    expect(opened.locator("mark")).to_have_text(["TSP1", "inhibits", "angiogenesis"])
    expect(opened).to_contain_text("<b>p4</b> · 2020")
    expect(page.get_by_role("button", pressed=True)).to_contain_text("TSP1")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(opened.locator("summary")).to_contain_text("Endostatin")

    page.get_by_label("Include retracted papers").check()
    expect(page.locator("#network .edge")).to_have_count(3)
    assert "Notch\tdecreases\tangiogenesis" in download(page, ".sif")


def test_no_edge_passes_behind_a_node(page, server):
    pairs = [("a", "hub"), ("hub", "x"), *((cause, target) for cause in "abc" for target in "xyz")]
    claim = {"sign": "increases", "statement": "", "documents": ["1"]}
    network = {
        "nodes": [{"id": name, "kind": "gene"} for name in ("hub", *"abcxyz")],
        "edges": [{"source": source, "target": target, **claim} for source, target in pairs],
    }
    page.goto(server.url)
    page.evaluate(
        """async (network) => {
          const { drawNetwork } = await import("./static/network.js");
          document.body.replaceChildren(drawNetwork(network, 600, {}));
        }""",
        network,
    )
    hidden_points = page.locator(".course").evaluate_all(
        """(courses) => courses.map((course) => {
          const nodes = [...document.querySelectorAll(".node rect")];
          const step = course.getTotalLength() / 50;
          return Array.from({ length: 49 }, (_, i) => course.getPointAtLength(step * (i + 1)))
            .filter((point) => nodes.some((node) => node.isPointInFill(point))).length;
        })"""
    )
    assert hidden_points == [0] * len(pairs)


def test_a_misspelt_name_leads_to_the_right_one(page, start, store):
    page.goto(f"{start(store=store).url}/#literature")
    expect(page.locator("#network")).to_be_visible()
    ask(page, "what does endostatn do?")
    expect(page.locator("#answer")).to_contain_text("no name 'endostatn'")
    expect(page.locator("#findings")).to_be_hidden()
    page.locator("#answer").get_by_role("button", name="Endostatin").click()
    expect(page.locator("#network .node text")).to_have_text(["Endostatin", "angiogenesis"])


def test_every_tab_is_reached_by_keyboard_and_fits_a_phone(page, start, store):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(start(store=store).url)
    expect(page.get_by_role("tab")).to_have_count(3)
    page.get_by_role("button", name="Try an example").press("Enter")
    expect(page.locator(".box.event").first).to_be_visible()
    assert not scrolls_sideways(page)
    page.get_by_role("tab", name="Events").press("ArrowRight")
    expect(page.locator("#network .edge")).to_have_count(4)
    assert not scrolls_sideways(page)
    page.keyboard.press("ArrowRight")
    say(page, "my puppy " + "long" * 40)
    expect(page.locator(".node.used")).to_be_visible()
    assert not scrolls_sideways(page)


def test_the_theme_follows_the_system(page, server):
    def lightness(property):
        colour = page.evaluate("name => getComputedStyle(document.body)[name]", property)
        return sum(map(int, re.findall(r"\d+", colour)))

    page.goto(server.url)
    assert lightness("backgroundColor") > 600 > 150 > lightness("color")
    page.emulate_media(color_scheme="dark")
    assert lightness("color") > 600 > 150 > lightness("backgroundColor")


def test_the_api_is_documented_without_another_site(page, server):
    page.goto(f"{server.url}/docs")
    expect(page.get_by_role("heading", name="POST /v1/events")).to_be_visible()
    expect(page.get_by_role("row", name="max_completion_tokens")).to_contain_text("integer")
