// The rules of predator-prey, as in playtell_games.teamwork.predator_prey.

export const SIZE = 8;
export const CELLS = Array.from({ length: SIZE * SIZE }, (_, nth) => [nth % SIZE, Math.floor(nth / SIZE)]);
const MOVES = { north: [0, -1], west: [-1, 0], south: [0, 1], east: [1, 0], stay: [0, 0] };
const LONGEST_HUNT = 40;
const CAPTURE_PAYOFF = 5;

const pick = (list) => list[Math.floor(Math.random() * list.length)];
const same = (a, b) => a[0] === b[0] && a[1] === b[1];
const distance = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);
const straight = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

export function moves(start, ...taken) {
  const cells = Object.entries(MOVES).map(([move, [east, south]]) => [move, [start[0] + east, start[1] + south]]);
  const open = (cell) => cell.every((at) => at >= 0 && at < SIZE) && !taken.some((other) => same(cell, other));
  return Object.fromEntries(cells.filter(([, cell]) => open(cell)));
}

export class PredatorPrey {
  static game = "predator-prey";
  catches = 0;

  constructor() {
    this.#scatter();
  }

  situation() {
    const { player, prey, mate } = this;
    return {
      features: {
        prey_east: prey[0] - player[0],
        prey_south: prey[1] - player[1],
        mate_east: mate[0] - player[0],
        mate_south: mate[1] - player[1],
      },
      options: Object.entries(moves(player, prey)).map(([action, cell]) => ({
        action,
        factors: { distance: distance(cell, prey), quadrant: this.#spread(cell, mate) },
      })),
    };
  }

  /** What the mate gains, by its move and the player's. */
  payoff(matesMove, playersMove) {
    const [mate, player] = [moves(this.mate)[matesMove], moves(this.player)[playersMove]];
    const flank = this.prey.map((at, axis) => at + Math.sign(at - player[axis]));
    return CAPTURE_PAYOFF * this.#traps(player, mate) - straight(mate, flank);
  }

  matesMoves() {
    return Object.keys(moves(this.mate, this.prey));
  }

  play(playersMove, matesMove) {
    [this.player, this.mate] = [moves(this.player)[playersMove], moves(this.mate)[matesMove]];
    this.steps += 1;
    this.caught = this.#traps(this.player, this.mate);
    this.catches += this.caught;
  }

  /** Moves on from showing the last turn's result. */
  advance() {
    if (this.caught || this.steps === LONGEST_HUNT) this.#scatter();
    else this.prey = pick(Object.values(moves(this.prey, this.player, this.mate)));
  }

  #scatter() {
    const cells = [...CELLS];
    const take = () => cells.splice(cells.indexOf(pick(cells)), 1)[0];
    [this.player, this.mate, this.prey, this.steps, this.caught] = [take(), take(), take(), 0, false];
  }

  // Clockwise from due east. Each quadrant includes the axis that it starts at.
  #quadrant(cell) {
    const [east, south] = [cell[0] - this.prey[0], cell[1] - this.prey[1]];
    if (east > 0 && south >= 0) return 0;
    return south > 0 ? 1 : east < 0 ? 2 : 3;
  }

  #spread(player, mate) {
    const turns = Math.abs(this.#quadrant(player) - this.#quadrant(mate));
    return Math.min(turns, 4 - turns);
  }

  #traps(player, mate) {
    if (straight(player, this.prey) >= 2 || straight(mate, this.prey) >= 2) return false;
    return this.#spread(player, mate) === 2 || Object.keys(moves(this.prey, player, mate)).length === 1;
  }
}
