// One episode, over the same OpenReward routes that a trainer's client uses.

import { getJson, request } from "./api.js";

export class Episode {
  #sid = null;
  #closed = false;

  constructor(spec) {
    this.spec = spec;
  }

  /** The prompt and the tools, exactly as a model gets them. */
  async start() {
    const read = (route) =>
      this.#inSession((sid) => getJson(`${this.spec.environment}/${route}`, { sid }));
    const prompt = textOf(await read("prompt"));
    return { prompt, tools: (await read("task_tools")).tools };
  }

  /** `input` is JSON text, which keeps every digit of a number that JavaScript would round. */
  async call(name, input) {
    const body = `{"name":${JSON.stringify(name)},"input":${input}}`;
    const result = JSON.parse(
      await this.#inSession((sid) => streamed(`${this.spec.environment}/call`, sid, body)).then(
        (events) => events.chunk + events.end,
      ),
    );
    // The reply that held the grade was lost on the way. The same answer earns the same grade.
    if (result.reason === "episode_finished") {
      this.release();
      return this.call(name, input);
    }
    if (!result.ok) throw new Error(result.error);
    const { blocks, finished, reward, metadata } = result.output;
    // The next call then belongs to a new episode of the same task.
    if (finished) this.release();
    return { text: textOf(blocks), finished, reward, details: metadata };
  }

  /** Give the session back. A later call opens another. */
  release() {
    const sid = this.#sid;
    this.#sid = null;
    if (sid) request("delete", { method: "POST", sid, leaving: true }).catch(() => {});
  }

  close() {
    this.#closed = true;
    this.release();
  }

  async #inSession(use) {
    const reused = this.#sid !== null;
    try {
      return await use(this.#sid ?? (await this.#open()));
    } catch (error) {
      // People think for longer than the server keeps an idle session. The spec rebuilds the task.
      if (!reused || error.status !== 404) throw error;
      this.#sid = null;
      return use(await this.#open());
    }
  }

  async #open() {
    const sid = (await streamed("create_session")).task_id;
    const body = JSON.stringify({ env_name: this.spec.environment, task_spec: this.spec });
    await request("create", { sid, body });
    this.release();
    this.#sid = sid;
    if (this.#closed) {
      this.release();
      throw new Error("The episode was closed.");
    }
    return sid;
  }
}

const textOf = (blocks) => blocks.map((block) => block.text).join("\n");

/** The data of a reply's server-sent events, joined by the events' names. */
async function streamed(path, sid, body) {
  const text = await (await request(path, { method: "POST", sid, body })).text();
  const events = { chunk: "" };
  for (const [, name, data] of text.matchAll(/^event: (\w+)\r?\ndata: ?([^\r\n]*)/gm)) {
    events[name] = (events[name] ?? "") + data;
  }
  if (events.end === undefined) throw new Error(events.error ?? "The reply was cut short.");
  return events;
}
