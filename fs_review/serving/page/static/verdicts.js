// The parts that every grade is made of.

import { el, hint } from "./dom.js";

/** Only a perfect answer shows as 1.00. */
export const shownReward = (reward) =>
  reward < 1 && reward >= 0.995 ? Math.min(reward, 0.9999).toFixed(4) : reward.toFixed(2);

/** A list of what was found, missed or invented. `total` counts those left out of it too. */
export function verdicts(verdict, heading, items, total = items.length) {
  if (!total) return null;
  return el(
    "section",
    { class: `verdicts ${verdict}`, "aria-label": heading },
    el("h3", {}, `${heading} (${total.toLocaleString("en-US")})`),
    el(
      "ul",
      {},
      items.map((item) => el("li", {}, item)),
    ),
    total > items.length && hint(`The grade lists the first ${items.length}.`),
  );
}
