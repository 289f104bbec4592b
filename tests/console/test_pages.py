"""The console's pages in Chromium, against the real service."""

import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from playtell import Client
from playtell.v1.access_pb2 import CreateKeyRequest, RevokeKeyRequest
from tests.explanation import raiders
from tests.stack.calls import send

GAME, PLAYER = "console.raid", "steam:76561198000000001"
MARKUP = '<img src=x onerror="throw 1">&amp;#?/%'


def route(page, **parameters):
    return f"#/{page}?{urlencode(parameters)}"


@pytest.fixture(scope="module")
def client(service):
    with Client(service.address, timeout=60) as client:
        client.apply_game(json.dumps(raiders.spec(GAME) | {"factors": {"danger": {"traits": {"risk_appetite": 1}}}}))
        crowd = [row for n in range(70) for row in raiders.decisions(f"guest-{n}", 2, seed=n)]
        send(client, GAME, [*crowd, *raiders.decisions(PLAYER, 500)])
        yield client


def test_a_game_shows_its_accuracy_and_keeps_up_with_new_decisions(service, client, visit):
    page = visit(service)
    tile = page.locator(".tile", has_text=GAME)
    expect(tile).to_contain_text(re.compile(r"Playtell[\d.]+%Population alone[\d.]+%Most frequent action[\d.]+%"))
    tile.get_by_role("link").press("Enter")
    expect(page.get_by_text("No notices")).to_be_visible()
    send(client, GAME, [{"player": "guest-0", "action": "flee", "features": {"health": 130}}])
    expect(page.get_by_role("row", name="health")).to_contain_text("clamped")


@pytest.mark.usefixtures("client")
def test_a_player_is_found_by_keyboard_and_their_rules_are_shown(service, visit):
    page = visit(service, route("players", game=GAME))
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("nobody")
    expect(page.get_by_text("No player found")).to_be_visible()
    page.keyboard.press("Control+a")
    page.keyboard.type("7656119")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(PLAYER)
    expect(page.locator(".rules li").first).to_contain_text("Chooses flee when health is under 30 and not in cover")
    expect(page.locator(".trait")).to_contain_text("Risk appetite")
    expect(page.locator(".graph .name")).to_have_text(sorted(raiders.ACTIONS))
    page.locator(".context").first.focus()
    expect(page.locator(".context").first.locator(".arrow text").first).to_be_visible()


@pytest.mark.usefixtures("client")
def test_what_if_follows_the_form(service, visit):
    page = visit(service, route("what-if", game=GAME, player=PLAYER))
    page.get_by_label("health").fill("8")
    page.get_by_label("in_cover").select_option(label="no")
    expect(page.locator(".matching")).to_contain_text("Chooses flee when")
    expect(page.locator(".verdict")).to_contain_text("flee")
    *parts, total = (
        float(text.strip("%").replace("−", "-")) for text in page.locator(".waterfall .number").all_inner_texts()
    )
    assert len(parts) == 4
    assert sum(parts) == pytest.approx(total, abs=0.3)

    page.get_by_label("Add another melee").click()
    expect(page.locator(".bar", has_text="melee #2")).to_be_visible()
    page.get_by_label("health").fill("130")
    expect(page.locator(".alert")).to_contain_text("features.health")
    for option in page.get_by_role("checkbox").all():
        option.uncheck()
    expect(page.get_by_text("Nothing to choose from")).to_be_visible()


@pytest.mark.usefixtures("client")
def test_every_page_fits_a_phone_in_the_dark(service, visit):
    page = visit(service, viewport={"width": 360, "height": 700}, color_scheme="dark")
    titles = {
        "games": "Games",
        "game": GAME,
        "players": "Players",
        "player": PLAYER,
        "what-if": "What if",
        "workers": "Workers",
    }
    for name, title in titles.items():
        page.goto(route(name, game=GAME, player=PLAYER))
        expect(page).to_have_title(f"{title} · Playtell")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
    expect(page.get_by_role("cell", name="worker", exact=True).first).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 17, 24)")
    page.get_by_role("button", name="Light theme").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 245, 248)")


def test_ids_and_names_that_hold_html_stay_text(service, client, visit):
    game, player, action, feature, value, trait = (f"{n}{MARKUP}" for n in range(6))
    spec = {
        "game": game,
        "actions": [action, "__proto__"],
        "features": {feature: [value, "constructor"]},
        "factors": {feature: {"traits": {trait: 1}}},
    }
    client.apply_game(json.dumps(spec))
    pairs = [(action, value), ("__proto__", "constructor"), (action, value)] * 20
    send(client, game, [{"player": player, "action": a, "features": {feature: v, MARKUP: 1}} for a, v in pairs])
    texts = {
        "games": [game],
        "game": [game, action, feature, value, trait],
        "players": [game, player],
        "player": [game, player, action, feature, trait],
        "what-if": [action, feature, value, "__proto__"],
        "workers": [game],
    }
    page = visit(service)
    for name, wanted in texts.items():
        page.goto(route(name, game=game, player=player))
        for text in wanted:
            expect(page.locator("main")).to_contain_text(text)
        expect(page.locator("main img")).to_have_count(0)


def test_a_new_service_says_what_to_do_then_asks_for_its_key_and_outlasts_a_stop(start_server, visit):
    server = start_server()
    page, advice = visit(server), {"Players": "No games yet", "What if": "No games yet", "Workers": "No worker is"}
    expect(page.locator("main")).to_contain_text("playtell game apply")
    for link, text in (advice | {"Playground": "playtell demo --play"}).items():
        page.get_by_role("link", name=link).click()
        expect(page.locator("main")).to_contain_text(text)

    with Client(server.address) as client:
        for game in ("ours", "theirs"):
            client.apply_game(json.dumps(raiders.spec(game)))
        client.observe("ours", "ann", "flee")
        client.drain()
        root = client.admin.CreateKey(CreateKeyRequest(scopes=["admin"])).secret

    def use(secret, asked):
        expect(page.get_by_role("heading", level=1)).to_have_text(asked)
        page.get_by_label("Key").fill(secret)
        page.keyboard.press("Enter")

    with Client(server.address, root) as client:
        ours, reader = (
            client.admin.CreateKey(CreateKeyRequest(scopes=[s], games=["ours"])) for s in ("admin", "profile")
        )
        page.get_by_role("link", name="Games").click()
        use("ptk_wrong", "This service needs a key")
        use(reader.secret, "That key does not work")
        expect(page.get_by_role("heading", level=1)).to_have_text("Your key does not reach this page")
        page.goto(route("player", game="ours", player="ann"))
        expect(page.locator(".tabs")).to_have_text("ours1 decision")
        page.get_by_role("link", name="Games", exact=True).click()
        use(ours.secret, "Your key does not reach this page")
        expect(page.locator(".tile h2")).to_have_text(["ours"])
        client.admin.RevokeKey(RevokeKeyRequest(id=ours.key.id))
        use(root, "That key does not work")

    expect(page.locator(".tile h2")).to_have_text(["ours", "theirs"])
    server.stop()
    expect(page.get_by_role("status")).to_contain_text("The service does not answer.")
    page.get_by_role("button", name="Forget key").click()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    assert root not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_a_key_that_only_reads_profiles_opens_a_player_in_an_id_space(start_server, visit):
    server = start_server()
    with Client(server.address) as client:
        for game in ("first", "second"):
            client.apply_game(json.dumps(raiders.spec(game) | {"id_space": "studio"}))
            client.observe(game, "ann", "flee")
        client.drain()
        client.use_key(client.admin.CreateKey(CreateKeyRequest(scopes=["admin"])).secret)
        reader = client.admin.CreateKey(CreateKeyRequest(scopes=["profile"])).secret

    page = visit(server, route("players"))
    page.get_by_label("Key").fill(reader)
    page.keyboard.press("Enter")
    for label, text in {"Game": "first", "Player": "ann", "Id space": "studio"}.items():
        page.get_by_role("textbox", name=label).fill(text)
    page.keyboard.press("Enter")

    expect(page.locator(".tabs [aria-current]")).to_have_text("first1 decision")
    page.locator(".tabs a", has_text="second").click()
    expect(page.locator(".tabs [aria-current]")).to_have_text("second1 decision")
