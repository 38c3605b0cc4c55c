// The answer panel: the draft, its submission, then the grade.

import { bringIntoView, button, el, fill, hint, moveTo } from "./dom.js";
import { draftOf } from "./draft.js";
import { shownReward } from "./verdicts.js";

const OUT_OF_CALLS = "The episode ran out of tool calls before an answer was graded.";
const PATIENCE_SECONDS = 5;

/** `task` is what an environment's `layOut` makes of a view. */
export function answerPanel(task, { memory, episode, toolName, restart, next }) {
  const message = el("p", { class: "notice fault", role: "alert" });
  const progress = el("span", { class: "quiet", role: "status" });
  const foot = el("div", { class: "panel-foot stack" });
  const draft = draftOf(task.form, toolName, memory, showProblem);
  // Not a submit button: Enter in a field must not spend the episode's one submission.
  const send = button("Submit answer", () => sending || submit(), { class: "primary" });
  const resend = button("Send it again", submit, { hidden: true });
  const node = el(
    "section",
    { class: "panel answer", "aria-label": "Answer" },
    el("div", { class: "bar" }, el("h2", { id: "answer-heading" }, "Your answer"), draft.bar),
    el("div", { class: "panel-body" }, draft.panes),
    fill(foot, message, el("div", { class: "controls middle" }, send, resend, progress)),
  );
  let sending = null;

  let lastUsed = node;
  node.addEventListener("focusin", ({ target }) => (lastUsed = target));
  node.addEventListener("input", () => showProblem(null));

  function resume() {
    if (lastUsed !== node && lastUsed.checkVisibility()) moveTo(lastUsed, "center");
    else moveTo(node, "start");
  }

  /** Beside its field, where it has one. */
  function showProblem(problem) {
    node.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    message.textContent = problem?.message ?? "";
    const control = problem?.control;
    if (!control) return foot.prepend(message);
    control.setAttribute("aria-invalid", "true");
    (control.closest("td")?.lastChild ?? control.closest(".controls, .field")).after(message);
    moveTo(control, "center");
  }

  async function submit() {
    showProblem(null);
    sending?.abort();
    const attempt = (sending = new AbortController());
    let seconds = 0;
    const tick = () => {
      const slow = seconds >= PATIENCE_SECONDS;
      progress.textContent = slow ? "No reply yet. Only one answer is ever graded." : "Grading…";
      resend.hidden = !slow;
      seconds++;
    };
    const timer = setInterval(tick, 1000);
    send.ariaDisabled = "true";
    tick();
    try {
      await grade(draft.finished(), attempt.signal);
    } catch (problem) {
      if (sending === attempt) showProblem(problem);
    }
    clearInterval(timer);
    if (sending !== attempt) return;
    if (document.activeElement === resend) send.focus();
    [sending, send.ariaDisabled, progress.textContent, resend.hidden] = [null, "false", "", true];
  }

  /** An answer whose reply was lost may be the graded one. Sending it again gets its grade. */
  async function grade(text, signal) {
    const lost = (memory.unanswered ?? []).filter((each) => each !== text);
    memory.keep({ unanswered: [...lost, text] });
    for (const each of [text, ...lost]) {
      const result = await episode.call(toolName, each, signal).catch((error) => {
        if (error.reason !== "episode_finished") throw error;
      });
      if (result?.finished) return finish(result, each, each !== text);
      if (!result) continue;
      memory.keep({ unanswered: lost });
      throw draft.placed(result.text);
    }
    fill(message, "This episode is over. ", button("Start a new one", restart, { class: "link" }));
  }

  function finish({ reward, details }, answer = null, earlier = false) {
    memory.keep({ grade: { reward, details, answer, earlier }, unanswered: null });
    episode.release();
    if (node.isConnected) moveTo(showGrade());
  }

  function showGrade() {
    const { reward, details, answer, earlier } = memory.grade;
    const { summary, body } = details.ended_by
      ? { summary: OUT_OF_CALLS }
      : task.explain(details, JSON.parse(answer));
    const tone = reward === 1 ? "found" : reward > 0 ? "invented" : "missed";
    const score = el(
      "div",
      { class: "score" },
      el("h2", {}, "Reward ", el("strong", { id: "reward", class: tone }, shownReward(reward))),
      earlier && hint("An earlier version of your answer had reached the server. This is its grade."),
      hint(summary),
    );
    const json = el("pre", {}, JSON.stringify(details, null, 2));
    const metadata = el("details", {}, el("summary", {}, "The result's metadata"), json);
    // These appear under the pointer, so the second half of a double click must not count.
    const once = (action) => (event) => event.detail > 1 || action();
    const actions = [
      button("Next task", once(next), { class: "primary" }),
      button("Try again", once(restart)),
    ];
    fill(
      node,
      score,
      el("div", { class: "panel-body stack" }, body, metadata),
      el("div", { class: "panel-foot controls" }, actions),
    );
    // Side by side, the grade stays in view while the task scrolls.
    const mark = task.firstMark?.();
    if (mark && getComputedStyle(node).position === "sticky") bringIntoView(mark, "center");
    return score;
  }

  return { node, finish, showGrade, resume };
}
