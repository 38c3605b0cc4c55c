// Requests to this server, with the API key where it wants one.

import { byId } from "./dom.js";
import { stored } from "./memory.js";

const KEY_ITEM = "fs-review-api-key";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

let key = stored((storage) => storage.getItem(KEY_ITEM)) ?? "";
let asking = null;

/** Paths are relative, so that the page works behind a proxy that adds a prefix. */
export async function request(path, { sid, body, method = body ? "POST" : "GET", signal } = {}) {
  for (;;) {
    const tried = key;
    const headers = { "Content-Type": "application/json" };
    if (sid) headers["X-Session-ID"] = sid;
    // A header holds bytes, and the server compares them with the key's UTF-8.
    if (key) headers["X-API-Key"] = String.fromCharCode(...new TextEncoder().encode(key));
    const response = await fetch(path, { method, headers, body, signal }).catch(() => {
      throw new Refusal(
        0,
        "The server cannot be reached. Check that it is running, and try again.",
      );
    });
    if (response.ok) return response;
    if (response.status !== 401) throw new Refusal(response.status, await why(response));
    if (key === tried) await (asking ??= askForKey().finally(() => (asking = null)));
  }
}

export const getJson = async (path, options) => (await request(path, options)).json();

async function why(response) {
  const { detail } = await response.json().catch(() => ({}));
  const text = Array.isArray(detail) ? detail.map((fault) => fault.msg).join("; ") : detail;
  return `The server answered ${response.status}${text ? `: ${text}.` : "."}`;
}

async function askForKey() {
  const dialog = byId("key-dialog");
  byId("key-fault").textContent = key ? "The server refused that key." : "";
  byId("key").value = dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue !== "given") throw new Refusal(401, "This server needs its API key.");
  key = byId("key").value.trim();
  stored((storage) => storage.setItem(KEY_ITEM, key));
}
