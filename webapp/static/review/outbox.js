// Decisions wait here, in the browser's storage, until the server has acknowledged them.
// Each has its own storage key, so two tabs never overwrite each other's.

import { config, post, Refusal, Unsent } from "./api.js";

const RETRY_MS = 2000;

function storedKeys() {
  return Object.keys(localStorage).filter((key) => key.startsWith(config.storageKey)).sort();
}

export class Outbox {
  #sending = null;
  #lastStamp = 0;

  constructor({ onState, onRefusal }) {
    Object.assign(this, { onState, onRefusal });
  }

  get isEmpty() {
    return storedKeys().length === 0;
  }

  /** `label` names the item for people, should it be refused. */
  add(action, body, label) {
    this.#lastStamp = Math.max(Date.now(), this.#lastStamp + 1);
    const key = `${config.storageKey}${this.#lastStamp}:${newKey()}`;
    localStorage.setItem(key, JSON.stringify({ action, body, label }));
    this.flush();
  }

  /** Resolves once everything has been sent, however long that takes. */
  flush() {
    this.#sending ??= this.#sendAll();
    return this.#sending;
  }

  async #sendAll() {
    this.onState("saving");
    // Lets `flush` store this promise before it is cleared below.
    await null;
    for (let key; (key = storedKeys()[0]); ) {
      const item = JSON.parse(localStorage.getItem(key));
      try {
        if (item) await post(item.action, item.body);
      } catch (error) {
        if (error instanceof Unsent) {
          this.onState(error.message);
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
          continue;
        }
        if (!(error instanceof Refusal)) throw error;
        this.onRefusal(item, error.message);
      }
      localStorage.removeItem(key);
    }
    this.#sending = null;
    this.onState("saved");
  }
}

// crypto.randomUUID is missing on pages served over plain HTTP to other machines.
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
