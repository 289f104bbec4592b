// Predator-prey on the screen.

import { svg } from "../dom.js";
import { count } from "../format.js";
import { CELLS, moves, PredatorPrey, SIZE } from "./predator-prey.js";

const CELL = 60;
const square = ([east, south]) => ({
  x: east * CELL + 3,
  y: south * CELL + 3,
  width: CELL - 6,
  height: CELL - 6,
  rx: 9,
});
const centred = ([east, south]) => ({ transform: `translate(${(east + 0.5) * CELL},${(south + 0.5) * CELL})` });

export const field = {
  World: PredatorPrey,
  title: "Predator-prey",
  about:
    "Catch the prey by standing next to it on opposite sides. Your mate heads for the side it thinks you will leave.",
  enough: 15,
  keys: {
    arrowup: "north",
    arrowleft: "west",
    arrowdown: "south",
    arrowright: "east",
    w: "north",
    a: "west",
    s: "south",
    d: "east",
    " ": "stay",
  },
  buttons: {
    west: ["West", "←"],
    north: ["North", "↑"],
    south: ["South", "↓"],
    east: ["East", "→"],
    stay: ["Stay", "space"],
  },
  named: (move) => move,
  pause: ({ caught }) => (caught ? 900 : 120),
  score: ({ catches, steps }) => [
    ["Catches", count(catches)],
    ["Steps", count(steps)],
  ],

  draw(world, play) {
    const { player, mate, prey, caught } = world;
    const { features } = world.situation();
    const where = (name) => `${features[`${name}_east`]} east and ${features[`${name}_south`]} south of you`;
    return svg(
      "svg.board",
      {
        viewBox: `0 0 ${SIZE * CELL} ${SIZE * CELL}`,
        role: "img",
        "aria-label": `The prey is ${where("prey")}; your mate is ${where("mate")}.`,
      },
      CELLS.map((cell) => svg("rect.cell", square(cell))),
      Object.entries(moves(player, prey)).map(([move, cell]) =>
        svg("rect.step", { ...square(cell), onclick: () => play(move) }),
      ),
      svg(
        "g.piece.prey",
        centred(prey),
        svg("circle", { r: caught ? 27 : 20 }),
        svg("text", caught ? "Caught" : "Prey"),
      ),
      svg("g.piece.mate", centred(mate), svg("circle", { r: 23 }), svg("text", "Mate")),
      svg(
        "g.piece.player",
        centred(player),
        svg("circle", { r: String(player) === String(mate) ? 17 : 23 }),
        svg("text", "You"),
      ),
    );
  },
};
