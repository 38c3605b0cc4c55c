// The choice of environment, split and index. The URL holds it.

import { byId, el, fill, option } from "./dom.js";

export class Picker {
  #splits;
  #onChoice;

  /** `environments` maps each served one to its summary and splits. */
  constructor(environments, onChoice) {
    const served = Object.entries(environments);
    this.#splits = new Map(served.map(([name, { splits }]) => [name, splits]));
    this.#onChoice = onChoice;
    byId("environments").append(...served.map(([name, { summary }]) => this.#card(name, summary)));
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
    const { size, endless } = this.#split(this.#environment(), byId("split").value);
    const index = Math.max(0, Math.floor(Number(byId("index").value)) + 1);
    // A level's split builds a task at any index.
    this.#choose({ index: endless || index < size ? index : 0 });
  }

  #card(name, summary) {
    const onchange = () =>
      this.#choose({ split: this.#split(name, byId("split").value).name, index: 0 });
    return el(
      "label",
      { class: "choice" },
      el("input", { type: "radio", name: "environment", value: name, onchange }),
      el("span", {}, el("strong", {}, name), " ", el("span", { class: "quiet" }, summary)),
    );
  }

  #environment() {
    return byId("picker").querySelector(":checked[name=environment]").value;
  }

  #split(environment, name) {
    const splits = this.#splits.get(environment);
    return splits.find((split) => split.name === name) ?? splits.find((split) => split.endless);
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
          .map((split) => option(split.name, `${split.name}: ${split.about}`)),
      ),
    );
    const split = this.#split(radio.value, choice.split);
    fill(byId("split"), groups).value = split.name;
    byId("index").value = /^\d+$/.test(choice.index) ? choice.index : "";
    byId("range").textContent = split.endless ? "from 0" : `0 to ${split.size - 1}`;
  }
}
