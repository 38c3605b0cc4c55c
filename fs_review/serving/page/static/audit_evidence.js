// Buying evidence: the price before, the hours after, and the replies laid out as documents.

import { dollars } from "./audit_grade.js";
import { el, field, fill, hint, moveTo, option } from "./dom.js";
import { textOf } from "./entries.js";

// Prices and hours are held in hundredths.
const hours = (hundredths) => `${hundredths / 100} ${hundredths === 100 ? "hour" : "hours"}`;

export function evidenceDesk(view, books, memory, call) {
  const work = () => memory.work ?? { left: view.hours, bought: [] };
  const gauge = el("strong", { id: "hours", role: "status" });
  const inputs = el("div", { class: "controls" });
  const about = hint();
  const price = el("p", { id: "price" });
  const fault = el("p", { class: "notice fault", role: "alert" });
  const buy = el("button", { class: "primary" }, "Request evidence");
  const file = el("div", { class: "stack", role: "log", "aria-label": "Evidence, newest first" });
  const choice = el(
    "select",
    { onchange: () => choose() },
    view.offers.map((offer, at) => {
      const what = isProcess(offer) ? "a process" : offer.fields;
      return option(at, `${offer.procedure}: ${what} (${hours(offer.price)})`);
    }),
  );

  function isProcess(offer) {
    return view.processes.length > 0 && offer === view.offers.at(-1);
  }

  function choose(start = "") {
    const offer = view.offers[choice.value];
    const control = (name) =>
      isProcess(offer)
        ? el("select", { name }, view.processes.map((process) => option(process)))
        : textOf(name, { value: start, placeholder: name.endsWith("_day") && "YYYY-MM-DD" });
    fill(inputs, offer.fields.split(", ").map((name) => field(name, control(name), "grow")));
    fill(about, offer.returns);
    quote();
  }

  function asked() {
    const values = [...inputs.querySelectorAll("[name]")].map((each) => [each.name, each.value.trim()]);
    return { procedure: view.offers[choice.value].procedure, ...Object.fromEntries(values) };
  }

  const same = (one, other) => JSON.stringify(one).toLowerCase() === JSON.stringify(other).toLowerCase();

  function quote() {
    const [request, { left, bought }] = [asked(), work()];
    const ofProcess = view.processes.includes(request.subject?.toLowerCase());
    const cost = (ofProcess ? view.offers.at(-1) : view.offers[choice.value]).price;
    gauge.textContent = `${hours(left)} left`;
    if (bought.some((each) => same(each.request, request))) {
      price.textContent = "You have this already, so asking again is free.";
    } else if (cost > left) {
      price.textContent = `This takes ${hours(cost)}, which is more than you have. Submit what you know.`;
    } else {
      price.textContent = `This takes ${hours(cost)}, and will leave ${hours(left - cost)}.`;
    }
  }

  async function send(requests) {
    const { text } = await call("request_evidence", JSON.stringify({ requests }));
    if (!text.startsWith("{")) throw new Error(text.replace(/^Error: (requests\[0\]: )?/, ""));
    const { replies, hours_left: left } = JSON.parse(text);
    const fresh = requests.map((request, at) => ({ request, reply: replies[at] }));
    const older = work().bought.filter((each) => !requests.some((one) => same(one, each.request)));
    memory.keep({ work: { left: Math.round(100 * left), bought: [...fresh, ...older] } });
    draw();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (buy.ariaDisabled === "true") return;
    const blank = [...inputs.querySelectorAll("input")].find((each) => !each.value.trim());
    fault.textContent = blank ? `Fill in ${blank.name}.` : "";
    if (blank) return moveTo(blank);
    buy.ariaDisabled = "true";
    await send([asked()]).catch((error) => (fault.textContent = error.message));
    buy.ariaDisabled = "false";
  }

  function draw() {
    fill(file, work().bought.map((each) => exhibit(each, books)));
    quote();
  }

  choose();
  draw();
  // A reply that was lost to a reload has still been paid for.
  if (memory.sid) queueMicrotask(() => send([]).catch(() => {}));
  const form = el(
    "form",
    { class: "stack", onsubmit, oninput: quote },
    [field("Procedure", choice), about, inputs, fault],
    el("div", { class: "controls middle" }, buy, price),
  );
  return {
    node: el("div", { class: "stack" }, form, file),
    gauge,
    refresh: () => send([]),
    suggest(entry) {
      choice.value = 0;
      choose(entry);
    },
  };
}

function exhibit({ request, reply }, books) {
  const { documents = [], entry, ...rest } = reply;
  const booked = entry && { ...books.entry(entry), entry: null, document: `In the books: ${entry}` };
  const others = Object.keys(rest).length > 0 && { document: "reply", ...rest };
  const title = Object.values(request).join(" ");
  return el(
    "section",
    { class: "exhibit", "aria-label": title },
    el("h3", {}, title),
    el(
      "div",
      { class: "papers" },
      documents.map((each) => paper(each)),
      others && paper(others),
      booked && paper(booked, "booked"),
    ),
  );
}

function paper({ document: title, ...fields }, style = "") {
  const lines = Object.entries(fields)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [el("dt", {}, label(name)), el("dd", {}, shown(name, value))]);
  return el("article", { class: `paper ${style}` }, el("h4", {}, title), el("dl", {}, lines));
}

const label = (name) => name.replace(/_(minor|bp)$/, "").replaceAll("_", " ");

function shown(name, value) {
  if (Array.isArray(value)) {
    const item = (each) =>
      typeof each === "string" ? each : Object.entries(each).map((pair) => shown(...pair)).join(": ");
    return value.length ? value.map((each) => el("div", {}, item(each))) : "none";
  }
  if (name.endsWith("_minor")) return dollars(value);
  return name.endsWith("_bp") ? `${value / 100}%` : value;
}
