// What was learned about one player.

import { ifAllowed, models } from "../api.js";
import { html } from "../dom.js";
import { plural, sentence } from "../format.js";
import { live } from "../live.js";
import { href } from "../routes.js";
import { getSpec } from "../specs.js";
import { card, empty, heading } from "../views/blocks.js";
import { accuracy } from "../views/quality.js";
import { rules } from "../views/rules.js";
import { traits } from "../views/traits.js";
import { transitions } from "../views/transitions.js";

export async function player(page) {
  const { game = "", player = "" } = page.parameters;
  const spec = await ifAllowed(getSpec(game), null);
  // A key that may only read profiles cannot learn the id space from the spec.
  const id_space = spec?.idSpace ?? page.parameters.id_space;
  let explanation;

  async function load() {
    const profile = await models("GetProfile", { player, id_space });
    const played = new Map(Object.entries(profile.games)).get(game);
    // Explaining costs the service far more than a profile does.
    if (explanation?.observations !== (played?.observations ?? 0))
      explanation = await models("Explain", { game, player });
    return { profile, played, explanation };
  }

  const render = ({ profile, played, explanation }) => [
    tabs({ player, id_space }, game, profile.games),
    played
      ? html(
          ".columns.wide-left",
          html(".stack", rulesCard(explanation), transitionsCard(explanation)),
          html(
            ".stack",
            traitsCard(profile),
            differencesCard(explanation),
            card("Accuracy", "How often their next decision is predicted.", accuracy(played.quality)),
          ),
        )
      : html(
          ".card",
          empty(
            "Not seen in this game",
            html(
              "p",
              `Until they play ${game}, predictions rest on its other players and on any traits from other games.`,
            ),
          ),
        ),
  ];
  return [
    heading(player, null, spec && html("a.button", { href: href("what-if", { game, player }) }, "What if…")),
    await live(page, load, render),
  ];
}

const tabs = (who, chosen, games) =>
  html(
    "nav.tabs",
    { "aria-label": "Their games" },
    Object.keys(games)
      .sort()
      .map((game) =>
        html(
          "a",
          { href: href("player", { game, ...who }), "aria-current": game === chosen && "page" },
          game,
          html("small", plural(games[game].observations, "decision")),
        ),
      ),
  );

const rulesCard = ({ rules: list, otherwise, recent_decisions }) =>
  card(
    "Rules",
    `Counted over their last ${plural(recent_decisions, "decision")}.`,
    list.length
      ? rules(list, otherwise)
      : empty(
          "No clear rule",
          html("p", "A rule appears once the features explain an action better than chance could."),
        ),
  );

const transitionsCard = ({ transitions: list }) =>
  card(
    "Transitions",
    "Which context follows which. Point at one to see its shares.",
    list.length ? transitions(list) : empty("No transitions yet", html("p", "They take two decisions in one session.")),
  );

const traitsCard = (profile) =>
  Object.keys(profile.traits).length
    ? card("Traits", "From all their games. The band is 90% likely.", traits(profile.traits))
    : card(
        "Traits",
        null,
        empty(
          "No traits declared",
          html("p", "Give a spec's factors some traits, and they follow a player from game to game."),
        ),
      );

const differencesCard = ({ differences }) =>
  card(
    "Against the average player",
    null,
    differences.length
      ? html(
          "ul.differences",
          differences.map(({ text, player, average }) => html(player > average ? "li.up" : "li.down", sentence(text))),
        )
      : empty("No clear difference"),
  );
