// Opens the chosen task, and lays out its two panels.

import { answerPanel } from "./answer.js";
import { getJson } from "./api.js";
import { promptPane, rulesPane } from "./briefing.js";
import { button, byId, el, fill, moveTo } from "./dom.js";
import { Episode } from "./episode.js";
import { Picker } from "./picker.js";
import { reconcileTask } from "./reconcile.js";
import { reviewTask } from "./review.js";
import { tabs } from "./tabs.js";
import { toolsPane } from "./tools.js";

const TASKS = { "fs-review": reviewTask, "spreadsheet-ops": reconcileTask };

let picker;
let episode;
// A slow task that arrives after a later choice is dropped.
let latest;

async function start() {
  byId("fault").textContent = "";
  try {
    picker = new Picker(await getJson("page/private/splits"), open);
    picker.follow();
  } catch (error) {
    fail(error, start);
  }
}

async function open(choice) {
  latest = choice;
  episode?.close();
  document.title = `${choice.environment} ${choice.split} ${choice.index}`;
  byId("fault").textContent = "";
  byId("status").textContent = "Building the task…";
  fill(byId("desk"));
  try {
    const view = await getJson(`page/private/view?${new URLSearchParams(choice)}`);
    if (latest !== choice) return;
    episode = new Episode(view.spec);
    const briefing = await episode.start();
    if (latest !== choice) return;
    fill(byId("desk"), panels(view, briefing, episode));
    byId("status").textContent = "";
  } catch (error) {
    if (latest === choice) fail(error, () => open(choice));
  }
}

function fail(error, retry) {
  byId("status").textContent = "";
  const lasting = error.status === 400 || error.status === 404;
  fill(
    byId("fault"),
    error.message,
    " ",
    !lasting && button("Try again", retry, { class: "link" }),
  );
}

function panels(view, { prompt, tools }, episode) {
  const task = TASKS[view.spec.environment](view, () => views.show(task.name));
  const answer = answerPanel(task, {
    submit: (input) => episode.call(task.submitTool, input),
    next: () => {
      picker.next();
      moveTo(byId("next"));
    },
  });
  const readingTools = tools.filter((tool) => tool.name !== task.submitTool);
  const read = async (name, input) => {
    const result = await episode.call(name, input);
    if (result.finished) answer.showGrade(result);
    return result.text;
  };
  const views = tabs("View of the task", {
    [task.name]: [readingTools.length > 0 && toolsNotice(() => views.show("Tools")), task.document],
    Rules: rulesPane(view.rules),
    "Model's text": promptPane(prompt, tools, view.spec),
    ...(readingTools.length > 0 && { Tools: toolsPane(readingTools, task.toolStarts, read) }),
  });
  const skip = button("Answer", answer.resume, { class: "link skip", title: "Go to the answer" });
  const reading = el(
    "section",
    { class: "panel task", "aria-label": "Task" },
    el("h2", { class: "unseen" }, "The task"),
    el("div", { class: "bar" }, views.bar, skip),
    el("div", { class: "panel-body" }, views.panes),
  );
  return [reading, answer.node];
}

const toolsNotice = (show) =>
  el(
    "p",
    { class: "notice" },
    "A model gets none of this in its prompt, and has to read it with tools. ",
    button("Use the tools", show, { class: "link" }),
  );

addEventListener("pagehide", () => episode?.release());
start();
