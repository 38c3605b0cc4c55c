// The answer panel: the form or raw JSON, then the grade.

import { bringIntoView, button, el, field, fill, hint, moveTo } from "./dom.js";
import { controlNamedIn } from "./entries.js";
import { tabs } from "./tabs.js";

const OUT_OF_CALLS = "The episode ran out of tool calls before an answer was graded.";

/** `task` is what review.js or reconcile.js makes of a view. */
export function answerPanel(task, { submit, next }) {
  const raw = el("textarea", { rows: 16, spellcheck: "false" });
  let copied = null;
  const modes = tabs(
    "Way to answer",
    {
      Form: task.form.node,
      JSON: [
        field(el("span", {}, "Arguments of ", el("code", {}, task.submitTool)), raw),
        hint("This starts as a copy of the form. Edits here do not go back to it."),
      ],
    },
    (mode) => {
      const text = mode === "JSON" ? JSON.stringify(task.form.read(), null, 2) : copied;
      if (text !== copied) raw.value = copied = text;
    },
  );
  const message = el("p", { class: "notice fault", role: "alert" });
  // Not a submit button: Enter in a field must not spend the episode's one submission.
  const send = button("Submit answer", onSend, { class: "primary" });
  const heading = el("h2", { id: "answer-heading" }, "Your answer");
  const editor = [
    el("div", { class: "bar" }, heading, modes.bar),
    el("div", { class: "panel-body" }, modes.panes),
    el("div", { class: "panel-foot stack" }, message, el("div", {}, send)),
  ];
  const node = el("section", { class: "panel answer", "aria-label": "Answer" }, editor);

  let lastUsed = node;
  node.addEventListener("focusin", ({ target }) => (lastUsed = target));
  node.addEventListener("input", ({ target }) => target.removeAttribute("aria-invalid"));

  function resume() {
    if (lastUsed !== node && lastUsed.checkVisibility()) moveTo(lastUsed, "center");
    else moveTo(node, "start");
  }

  async function onSend() {
    if (send.ariaDisabled === "true") return;
    send.ariaDisabled = "true";
    message.textContent = "";
    node.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    try {
      const inForm = modes.current() === "Form";
      const text = inForm ? JSON.stringify(task.form.read()) : raw.value;
      const answer = parsedObject(text);
      const result = await submit(text);
      if (result.finished) showGrade(result, answer);
      else refuse(result.text, inForm ? controlNamedIn(result.text, node) : raw);
    } catch (error) {
      refuse(error.message);
    }
    send.ariaDisabled = "false";
  }

  function refuse(text, control) {
    message.textContent = text;
    control?.setAttribute("aria-invalid", "true");
    if (control) moveTo(control, "center");
  }

  function showGrade({ reward, details }, answer) {
    const graded = !details.ended_by;
    const { summary, body } = graded ? task.explain(details, answer) : { summary: OUT_OF_CALLS };
    const grade = reward === 1 ? "found" : reward > 0 ? "invented" : "missed";
    const score = el(
      "div",
      { class: "score" },
      el("h2", {}, "Reward ", el("strong", { id: "reward", class: grade }, shownReward(reward))),
      hint(summary),
    );
    const json = el("pre", {}, JSON.stringify(details, null, 2));
    const metadata = el("details", {}, el("summary", {}, "The result's metadata"), json);
    const actions = [button("Next task", next, { class: "primary" }), button("Try again", retry)];
    fill(
      node,
      score,
      el("div", { class: "panel-body stack" }, body, metadata),
      el("div", { class: "panel-foot controls" }, actions),
    );
    moveTo(score);
    // Side by side, the grade stays in view while the task scrolls.
    const mark = task.firstMark();
    if (mark && getComputedStyle(node).position === "sticky") bringIntoView(mark, "center");
  }

  function retry() {
    task.unmark();
    fill(node, editor);
    moveTo(heading);
  }

  return { node, showGrade, resume };
}

function parsedObject(text) {
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Error(`This is not JSON, so nothing was sent. ${error.message}`);
  }
  if (value === null || typeof value !== "object" || Array.isArray(value)) {
    throw new Error("The arguments must be a JSON object, so nothing was sent.");
  }
  return value;
}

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
