// Finds a player by any part of their id.

import { admin, ifAllowed } from "../api.js";
import { fill, html } from "../dom.js";
import { plural } from "../format.js";
import { go, href, remember } from "../routes.js";
import { listSpecs } from "../specs.js";
import { empty, field, gamePicker, heading, noGames } from "../views/blocks.js";

const AT_A_TIME = 60;
const TYPING_MS = 200;
const byId = new Intl.Collator("en", { numeric: true }).compare;

export async function players(page) {
  const specs = await ifAllowed(listSpecs(), null);
  if (!specs) return [heading("Players", "Your key may not list players, but may be able to open one."), byExactId()];
  if (!specs.length) return [heading("Players"), noGames()];

  const game = page.parameters.game ?? specs[0].name;
  const results = html(".card", { "aria-live": "polite" });
  let [timer, searches] = [0, 0];

  async function search(found = [], next = "") {
    const [mine, contains, wanted] = [++searches, box.value.trim(), found.length + AT_A_TIME];
    // A page may be empty and yet not the last.
    do {
      const reply = await admin("ListPlayers", { game, contains, page: next });
      if (mine !== searches || page.left.aborted) return;
      [found, next] = [[...new Set([...found, ...reply.players.sort(byId)])], reply.next_page];
    } while (next && found.length < wanted);
    remember("players", { game, contains });
    fill(
      results,
      found.length
        ? list(game, next ? found : found.sort(byId), next && (() => search(found, next).catch(page.fail)))
        : nobody(contains),
    );
  }

  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => search().catch(page.fail), TYPING_MS);
  };
  const onsubmit = async (event) => {
    event.preventDefault();
    clearTimeout(timer);
    await search().catch(page.fail);
    const links = [...results.querySelectorAll("a")];
    (links.find((link) => link.textContent === box.value.trim()) ?? links[0])?.click();
  };
  const box = html("input", {
    type: "search",
    value: page.parameters.contains,
    placeholder: "Any part of an id",
    oninput,
    "data-first": true,
  });
  await search();
  return [
    heading("Players", "Open a player to read their traits, rules and transitions."),
    html(
      "form.toolbar",
      { role: "search", onsubmit },
      gamePicker(specs, game, (picked) => go("players", { game: picked, contains: box.value })),
      field("Player", box),
    ),
    results,
  ];
}

const list = (game, found, more) => [
  html("p.muted", more ? `The first ${plural(found.length, "player")} found` : plural(found.length, "player")),
  html(
    "ul.people",
    found.map((player) => html("li", html("a", { href: href("player", { game, player }) }, player))),
  ),
  more ? html("button", { onclick: more }, "Show more") : null,
];

const nobody = (contains) =>
  contains
    ? empty("No player found", html("p", `No id in this game holds “${contains}”. Capitals count.`))
    : empty("Nobody has played yet", html("p", "A player appears here with their first decision."));

function byExactId() {
  const onsubmit = (event) => {
    event.preventDefault();
    go("player", Object.fromEntries(new FormData(event.target)));
  };
  return html(
    "form.toolbar",
    { onsubmit },
    field("Game", html("input", { name: "game", required: true, "data-first": true })),
    field("Player", html("input", { name: "player", required: true })),
    field("Id space", html("input", { name: "id_space", placeholder: "If the game's spec has one" })),
    html("button.primary", "Open"),
  );
}
