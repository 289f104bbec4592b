// Shares from 0 to 1, as labelled bars.

import { html } from "../dom.js";
import { percent } from "../format.js";

/** Each bar is {label, share, strong}. */
export const bars = (entries, digits = 0) =>
  html(
    ".bars",
    entries.map(({ label, share, strong }) =>
      html(
        strong ? ".bar.strong" : ".bar",
        html("span", label),
        meter(share),
        html("span.number", percent(share, digits)),
      ),
    ),
  );

/** A track from 0 to 1, filled between `start` and `share`, in either order. */
export const meter = (share, start = 0) =>
  html(
    "span.track",
    { "aria-hidden": "true" },
    html("span.span", { "--from": Math.min(start, share), "--to": Math.max(start, share) }),
  );
