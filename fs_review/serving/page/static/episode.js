// One episode, over the same OpenReward routes that a trainer's client uses.

import { request } from "./api.js";
import { everyMemory } from "./memory.js";

const GONE =
  "This episode has expired, or the server was restarted. Your draft is kept. " +
  "Choose “Start a new episode” to go on.";

/** It opens at its first call. `memory` holds its session, so it outlives the page. */
export class Episode {
  #spec;
  #memory;
  #onGone;
  #opening = null;

  constructor(spec, memory, onGone) {
    this.#spec = spec;
    this.#memory = memory;
    this.#onGone = onGone;
  }

  /** `input` is JSON text, which keeps every digit of a number that JavaScript would round. */
  async call(name, input, signal) {
    const sid = this.#memory.sid ?? (await (this.#opening ??= this.#open()));
    const body = `{"name":${JSON.stringify(name)},"input":${input}}`;
    const events = await this.#unlessGone(
      streamed(`${this.#spec.environment}/call`, { sid, body, signal }),
    );
    const result = JSON.parse(events.chunk + events.end);
    if (!result.ok) throw Object.assign(new Error(result.error), { reason: result.reason });
    const { blocks, finished, reward, metadata } = result.output;
    const text = blocks.map((block) => block.text).join("\n");
    return { text, finished, reward, details: metadata };
  }

  /** Tells the person at once if the session is no longer there. */
  check() {
    const { sid } = this.#memory;
    if (sid) this.#unlessGone(request("ping", { method: "POST", sid })).catch(() => {});
  }

  /** The next call belongs to a new episode of the same task. */
  release() {
    const { sid } = this.#memory;
    this.#memory.keep({ sid: null });
    if (sid) request("delete", { method: "POST", sid }).catch(() => {});
  }

  async #unlessGone(reply) {
    try {
      return await reply;
    } catch (error) {
      if (error.status !== 404) throw error;
      this.#onGone(GONE);
      throw new Error(GONE);
    }
  }

  async #open() {
    try {
      const sid = (await streamed("create_session")).task_id;
      const body = JSON.stringify({ env_name: this.#spec.environment, task_spec: this.#spec });
      await request("create", { sid, body });
      // The log tells an episode that was played from one that never saw its prompt.
      await request(`${this.#spec.environment}/prompt`, { sid });
      this.#memory.keep({ sid });
      return sid;
    } finally {
      this.#opening = null;
    }
  }
}

/** People think for longer than the server keeps an idle session. */
export function keepAlive(idleSeconds) {
  const ping = ({ sid }) => sid && request("ping", { method: "POST", sid }).catch(() => {});
  setInterval(() => everyMemory().forEach(ping), (1000 * idleSeconds) / 3);
}

/** The data of a reply's server-sent events, joined by the events' names. */
async function streamed(path, options) {
  const reply = await request(path, { method: "POST", ...options });
  const text = await reply.text().catch(() => "");
  const events = { chunk: "" };
  for (const [, name, data] of text.matchAll(/^event: (\w+)\r?\ndata: ?([^\r\n]*)/gm)) {
    events[name] = (events[name] ?? "") + data;
  }
  if (events.end === undefined) {
    throw new Error(events.error ?? "The reply was cut short. Try again.");
  }
  return events;
}
