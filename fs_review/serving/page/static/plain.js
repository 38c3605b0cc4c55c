// A task of an environment that has no view of its own: its prompt, its tools, and JSON.

import { el } from "./dom.js";

export const layOut = () => ({
  panes: {},
  explain: (details) => ({ body: el("pre", {}, JSON.stringify(details, null, 2)) }),
});
