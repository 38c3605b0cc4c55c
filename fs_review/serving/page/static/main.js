// Opens the chosen task, and lays out its two panels.

import { answerPanel } from "./answer.js";
import { getJson } from "./api.js";
import { promptPane, rulesPane } from "./briefing.js";
import { button, byId, el, fill, moveTo } from "./dom.js";
import { Episode, keepAlive } from "./episode.js";
import { memoryOf } from "./memory.js";
import { Picker } from "./picker.js";
import { tabs } from "./tabs.js";
import { toolsPane } from "./tools.js";

let picker;
// A slow task that arrives after a later choice is dropped.
let latest;

async function start() {
  byId("fault").textContent = "";
  try {
    const listing = await getJson("page/private/splits");
    keepAlive(listing.idle_seconds);
    picker = new Picker(listing.environments, open);
    picker.follow();
  } catch (error) {
    fail(error, start);
  }
}

async function open(choice) {
  latest = choice;
  document.title = `${choice.environment} ${choice.split} ${choice.index}`;
  byId("fault").textContent = "";
  byId("status").textContent = "Building the task…";
  fill(byId("desk"));
  try {
    const view = await getJson(`page/private/view?${new URLSearchParams(choice)}`);
    const { layOut } = await import(`./${view.script}.js`);
    if (latest !== choice) return;
    show(view, layOut, () => latest === choice);
    byId("status").textContent = "";
  } catch (error) {
    if (latest === choice) fail(error, () => open(choice));
  }
}

function fail(error, retry) {
  byId("status").textContent = "";
  const lasting = error.status === 400 || error.status === 404;
  const next = lasting ? "Choose another task above." : button("Try again", retry, { class: "link" });
  fill(byId("fault"), error.message, " ", next);
}

function show(view, layOut, isCurrent) {
  const memory = memoryOf(view.spec);
  const episode = new Episode(view.spec, memory, (message) => {
    if (!isCurrent()) return;
    fill(byId("fault"), message, " ", button("Start a new episode", restart, { class: "link" }));
    moveTo(byId("fault"));
  });

  // The draft stays. All else belonged to the old episode.
  function restart() {
    episode.release();
    memory.keep({ grade: null, unanswered: null, toolCalls: null, work: null });
    byId("fault").textContent = "";
    show(view, layOut, isCurrent);
    moveTo(byId("answer-heading"));
  }

  const [submitTool, ...workingTools] = view.tools;
  const call = async (name, input) => {
    if (memory.grade) throw new Error("The episode is over. Choose “Try again” for a new one.");
    const result = await episode.call(name, input);
    if (result.finished) answer.finish(result);
    return result;
  };
  const task = layOut(view, { memory, call, showTab: (name) => views.show(name) });
  const answer = answerPanel(task, {
    memory,
    episode,
    toolName: submitTool.name,
    restart,
    next: () => {
      picker.next();
      moveTo(byId("next"));
    },
  });

  const tools = workingTools.filter((tool) => !task.ownTools?.includes(tool.name));
  const runTool = async (name, input) => {
    const result = await call(name, input);
    if (!result.finished) await task.afterTool?.(name);
    return result.text;
  };
  const views = tabs("View of the task", {
    ...task.panes,
    ...(!task.hasRules && { Rules: rulesPane(view.rules) }),
    ...(tools.length > 0 && { Tools: toolsPane(tools, task.toolStarts ?? {}, memory, runTool) }),
    "Model's text": promptPane(view),
  });
  const skip = button("Answer", answer.resume, { class: "link skip", title: "Go to the answer" });
  const reading = el(
    "section",
    { class: "panel task", "aria-label": "Task" },
    el("h2", { class: "unseen" }, "The task"),
    el("div", { class: "bar" }, views.bar, task.gauge, skip),
    el("div", { class: "panel-body" }, views.panes),
  );
  fill(byId("desk"), reading, answer.node).classList.toggle("wide", Boolean(task.wide));
  if (memory.grade) answer.showGrade();
  episode.check();
}

start();
