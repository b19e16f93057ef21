// What outlasts a reload. Messages that were sent are not here: Tether has them.

export const VISITOR = "visitor";

const OF_A_CONVERSATION = ["session", "outbox", "seen"];

export function load(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(name));
  } catch {
    return null;
  }
}

export function save(storage, name, value) {
  try {
    if (value) window[storage].setItem(name, JSON.stringify(value));
    else window[storage].removeItem(name);
  } catch {
    // Storage is blocked or full. The conversation then lasts as long as the page.
  }
}

export class Memory {
  #key;
  #owner;

  /** If someone else was here last, both conversations are forgotten. */
  constructor(key, owner) {
    this.#key = key;
    this.#owner = owner;
    const last = load("localStorage", `tether:${key}`);
    save("localStorage", `tether:${key}`, owner);
    if (!last || last === owner) return;
    this.forget(last);
    this.forget(owner);
    if (last === VISITOR) {
      this.set("draft", lines(this.get("draft"), this.get("draft", VISITOR)));
      this.set("draft", null, VISITOR);
    }
  }

  get(name, owner = this.#owner) {
    return load("localStorage", `tether:${this.#key}:${name}:${owner}`);
  }

  set(name, value, owner = this.#owner) {
    save("localStorage", `tether:${this.#key}:${name}:${owner}`, value);
  }

  /** What was never sent goes back into its owner's composer. */
  forget(owner = this.#owner) {
    const unsent = (this.get("outbox", owner) ?? []).map((message) => message.text);
    this.set("draft", lines(...unsent, this.get("draft", owner)), owner);
    for (const name of OF_A_CONVERSATION) this.set(name, null, owner);
  }
}

export const lines = (...texts) => texts.filter(Boolean).join("\n");
