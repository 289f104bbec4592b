// How each part of the model moved one option's probability, as a waterfall.

import { html } from "../dom.js";
import { percent, signed } from "../format.js";
import { meter } from "./bars.js";

const NAMES = {
  population: ["Population", "what players do here"],
  traits: ["Traits", "their character, from every game"],
  famtile: ["FAMTILE", "their like situations"],
  habits: ["Habits", "their own routines"],
};

export function parts(list, option) {
  let total = 0;
  const steps = list.map(({ name, shifts }, nth) => {
    const [shift, before] = [shifts[option], total];
    total += shift;
    const kind = nth === 0 ? "" : shift < 0 ? ".down" : ".up";
    return step(kind, NAMES[name], before, total, nth === 0 ? percent(shift, 1) : signed(100 * shift, 1));
  });
  return html(".bars.waterfall", steps, step(".strong", ["Prediction"], 0, total, percent(total, 1)));
}

const step = (kind, [name, about], from, to, figure) =>
  html(
    `.bar${kind}`,
    html("span", name, about && html("small.muted", about)),
    meter(to, from),
    html("span.number", figure),
  );
