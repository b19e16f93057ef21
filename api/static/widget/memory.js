// What outlasts a reload, and what a site's tabs share. Sent messages are not here: Tether has them.

export const VISITOR = "visitor";

const MOST_SESSIONS = 20; // Each takes a request to list.
const unsaved = new Map(); // Where storage is blocked or full, these last as long as the page.

export function load(name, storage = "localStorage") {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return JSON.parse(window[storage].getItem(name));
  } catch {
    return null;
  }
}

export function save(name, value, storage = "localStorage") {
  try {
    if (value === null) window[storage].removeItem(name);
    else window[storage].setItem(name, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

function names() {
  try {
    return [...unsaved.keys(), ...Object.keys(localStorage)];
  } catch {
    return [...unsaved.keys()];
  }
}

/** Who was last known to be at this browser, in any tab. */
export const lastOwner = (key) => load(`tether:${key}`);

/** One owner's part of the storage. */
export class Memory {
  #key;
  #owner;

  constructor(key, owner) {
    this.#key = key;
    this.#owner = owner;
    this.#upgrade();
  }

  get(name) {
    return load(`tether:${this.#key}:${name}:${this.#owner}`);
  }

  set(name, value) {
    save(`tether:${this.#key}:${name}:${this.#owner}`, value);
  }

  /** Of the conversations that were begun here as a visitor. Tether can list only a customer's. */
  get sessions() {
    return this.get("sessions") ?? [];
  }

  set sessions(sessions) {
    this.set("sessions", [...new Set(sessions)].slice(-MOST_SESSIONS));
  }

  /** Oldest first. Each is stored by itself, so that no tab writes over another's. */
  get unsent() {
    const entries = new Set(names().flatMap((name) => name.match(/outbox\/[\d-]+/) ?? []));
    return [...entries].flatMap((name) => this.get(name) ?? []).sort((a, b) => a.at - b.at);
  }

  setUnsent(key, message) {
    this.set(`outbox/${key}`, message);
  }

  /** Tells the other tabs that this owner is here, and puts away what the last one left. */
  claim() {
    const last = lastOwner(this.#key);
    if (last && last !== this.#owner) {
      const theirs = new Memory(this.#key, last);
      theirs.#unsend();
      if (last === VISITOR) this.#inherit(theirs);
    }
    save(`tether:${this.#key}`, this.#owner);
  }

  #unsend() {
    const { unsent } = this;
    this.set("draft", lines(...unsent.map(({ text }) => text), this.get("draft")));
    this.set("tray", [...unsent.flatMap(({ attachments = [] }) => attachments), ...(this.get("tray") ?? [])]);
    for (const { key } of unsent) this.setUnsent(key, null);
  }

  /** A visitor who signs in takes it all along, and leaves nothing for the next visitor. */
  #inherit(visitor) {
    this.set("draft", lines(this.get("draft"), visitor.get("draft")));
    this.sessions = [...this.sessions, ...visitor.sessions];
    this.set("tray", [this, visitor].flatMap((memory) => memory.get("tray") ?? []));
    for (const name of ["draft", "tray", "session", "sessions"]) visitor.set(name, null);
  }

  /** 0.1.0 kept one session, its read mark, and its unsent messages in one list. */
  #upgrade() {
    const session = this.get("session");
    if (session && this.#owner === VISITOR && !this.sessions.length) this.sessions = [session];
    for (const message of this.get("outbox") ?? []) {
      this.setUnsent(message.key, { ...message, session });
    }
    for (const name of ["outbox", "seen"]) this.set(name, null);
  }
}

export const lines = (...texts) => texts.filter(Boolean).join("\n");
