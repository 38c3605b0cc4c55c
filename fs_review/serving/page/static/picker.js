// The choice of environment, split and index. The URL holds it.

import { byId, el, fill, option } from "./dom.js";

const ABOUT = {
  "fs-review": {
    job: "Read financial statements, and report what does not tie out.",
    starter: "fixed sets",
    levels: [
      "four short statements",
      "two years of full statements",
      "notes, equity and per-share figures",
      "rounded figures and look-alikes",
      "an annual report, read through tools",
    ],
  },
  "spreadsheet-ops": {
    job: "Reconcile a merchant's ledger with its settlement file.",
    starter: "a starter set at level 2",
    levels: [
      "a short ledger in one currency",
      "refunds and compound faults",
      "more rows, in two currencies",
      "a month with fees, FX and payouts",
      "thousands of rows, read through tools",
    ],
  },
};

export class Picker {
  #splits;
  #onChoice;

  /** `splits` maps each served environment to its splits. */
  constructor(splits, onChoice) {
    this.#splits = new Map(Object.entries(splits));
    this.#onChoice = onChoice;
    byId("environments").append(...[...this.#splits.keys()].map((name) => this.#card(name)));
    byId("split").addEventListener("change", () => this.#choose({ index: 0 }));
    byId("next").addEventListener("click", () => this.next());
    byId("picker").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#choose({});
    });
    addEventListener("popstate", () => this.follow());
    byId("picker").hidden = false;
  }

  /** Open what the URL names. The server judges it, so a bad link gets the server's reason. */
  follow() {
    const query = new URLSearchParams(location.search);
    const choice = {
      environment: query.get("environment") ?? [...this.#splits.keys()][0],
      split: query.get("split") ?? "train-1",
      index: query.get("index") ?? "0",
    };
    history.replaceState(null, "", `?${new URLSearchParams(choice)}`);
    this.#show(choice);
    this.#onChoice(choice);
  }

  next() {
    const { size, level } = this.#split(this.#environment(), byId("split").value);
    const index = Math.max(0, Math.floor(Number(byId("index").value)) + 1);
    // A level's split builds a task at any index.
    this.#choose({ index: level || index < size ? index : 0 });
  }

  #card(name) {
    const onchange = () =>
      this.#choose({ split: this.#split(name, byId("split").value).name, index: 0 });
    return el(
      "label",
      { class: "choice" },
      el("input", { type: "radio", name: "environment", value: name, onchange }),
      el("span", {}, el("strong", {}, name), " ", el("span", { class: "quiet" }, ABOUT[name].job)),
    );
  }

  #environment() {
    return byId("picker").querySelector(":checked[name=environment]").value;
  }

  #split(environment, name) {
    const splits = this.#splits.get(environment);
    return splits.find((split) => split.name === name) ?? splits.find((split) => split.level);
  }

  #choose(changes) {
    const query = `?${new URLSearchParams({
      environment: this.#environment(),
      split: byId("split").value,
      index: byId("index").value || "0",
      ...changes,
    })}`;
    if (query !== location.search) history.pushState(null, "", query);
    this.follow();
  }

  #show(choice) {
    const radios = [...byId("environments").elements];
    const radio = radios.find(({ value }) => value === choice.environment) ?? radios[0];
    radio.checked = true;
    const groups = ["train", "test"].map((type) =>
      el(
        "optgroup",
        { label: `${type} splits` },
        this.#splits
          .get(radio.value)
          .filter((split) => split.type === type)
          .map((split) => option(split.name, `${split.name}: ${about(radio.value, split)}`)),
      ),
    );
    const split = this.#split(radio.value, choice.split);
    fill(byId("split"), groups).value = split.name;
    byId("index").value = /^\d+$/.test(choice.index) ? choice.index : "";
    byId("range").textContent = split.level ? "from 0" : `0 to ${split.size - 1}`;
  }
}

function about(environment, split) {
  if (split.level) return ABOUT[environment].levels[split.level - 1];
  return split.name === split.type ? ABOUT[environment].starter : "imported tasks";
}
