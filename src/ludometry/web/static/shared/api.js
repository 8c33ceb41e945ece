// Requests to the server, of which only the newest of each kind may change the page.

import { element } from "./dom.js";

const BUSY = 503;
const TRIES_WHEN_BUSY = 3;

export class Refusal extends Error {
  constructor({ error, source = null, position = null }) {
    super(error);
    Object.assign(this, { source, position });
  }
}

function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

// The answer as JSON or as a Blob, and its notes.
async function post(path, body, signal, tries = TRIES_WHEN_BUSY) {
  let response, content;
  try {
    const headers = { "Content-Type": "application/json", "Ludometry-Status": "1" };
    response = await fetch(`/api/${path}`, { method: "POST", headers, body: JSON.stringify(body), signal });
    const isJson = response.headers.get("Content-Type") === "application/json";
    content = await (isJson ? response.json() : response.blob());
  } catch {
    throw new Refusal({ error: "the server does not answer; is `ludometry serve` still running?" });
  }
  signal.throwIfAborted();
  const status = Number(response.headers.get("Ludometry-Status") ?? response.status);
  if (status === BUSY && tries > 1) return pause(1000).then(() => post(path, body, signal, tries - 1));
  if (status !== 200) throw new Refusal(content);
  return { content, notes: JSON.parse(response.headers.get("Ludometry-Notes") ?? "[]") };
}

// A line of work on which each task cancels the one before it.
// `messages` shows its notes or its refusal. `result` is marked while it is busy or out of date.
export class Channel {
  #current = null;

  constructor(leaving, messages, result = messages) {
    Object.assign(this, { leaving, messages, result });
    leaving.addEventListener("abort", () => this.cancel());
  }

  cancel() {
    this.#current?.abort();
    this.result.ariaBusy = null;
    this.#show([], false);
  }

  // `task` gets a function that posts. Gives the refusal, if the task ends in one.
  async run(task, delay = 0) {
    if (this.leaving.aborted) return null;
    this.#current?.abort();
    const { signal } = (this.#current = new AbortController());
    const notes = new Set();
    this.result.ariaBusy = "true";
    try {
      if (delay) await pause(delay);
      signal.throwIfAborted(); // A task that posts nothing would not find out.
      await task(async (path, body) => {
        const answer = await post(path, body, signal);
        answer.notes.forEach((note) => notes.add(note));
        return answer.content;
      });
      if (!signal.aborted) this.#show([...notes].map((note) => element("p.note", note)), false);
    } catch (error) {
      if (signal.aborted) return null;
      if (!(error instanceof Refusal)) throw error;
      this.#show([element("p.error", error.message)], true);
      return error;
    } finally {
      if (!signal.aborted) this.result.ariaBusy = null;
    }
    return null;
  }

  #show(messages, isStale) {
    this.messages.replaceChildren(...messages);
    if (this.result !== this.messages) this.result.classList.toggle("stale", isStale);
  }
}
