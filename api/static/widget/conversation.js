// One conversation: what Tether has stored of it, and what is still on its way.

import { Refused, pause } from "./api.js";
import { lines } from "./memory.js";
import { Outbox } from "./outbox.js";
import { Turn } from "./turn.js";

const RECENT_MS = 10 * 60_000; // For this long after a message, a closed widget still listens.

export class Conversation {
  messages = [];
  turns = new Map(); // Those that `messages` does not show as answered yet.
  actions = new Map();
  earlier = null; // The cursor of the messages before these.
  isHandedOff = false;
  isAnswering = false; // Whether Tether has a turn open.
  isOpen = false;
  isReachable = true;
  problem = null; // Why the conversation cannot be read.
  news = null; // The latest arrival, for a screen reader.
  #watching = null;

  constructor(api, memory, onChange) {
    this.api = api;
    this.memory = memory;
    this.changed = () => api.isClosed || onChange();
    this.sessionId = memory.get("session");
    this.isLoading = Boolean(this.sessionId);
    this.seen = memory.get("seen") ?? 0;
    this.typed = memory.get("draft") ?? "";
    this.outbox = new Outbox(this);
  }

  get lastNumber() {
    return Math.max(0, ...this.messages.map(({ number }) => number));
  }

  get unread() {
    return this.messages.filter(({ role, number }) => role !== "user" && number > this.seen).length;
  }

  /** At the start, and when there is a new token. */
  resume() {
    for (const message of this.outbox.messages) {
      if (message.problem === "signedOut") this.outbox.retry(message);
    }
    this.outbox.flush();
    this.#watch();
  }

  /** The widget was opened or closed, or the page was shown or hidden. */
  attend(isOpen) {
    this.isOpen = isOpen;
    if (document.hidden) this.#stopWatching();
    else this.#watch();
    this.#markSeen();
    this.changed();
  }

  end() {
    this.api.close();
  }

  type(text) {
    this.typed = text;
    this.memory.set("draft", text);
    this.changed();
  }

  send(text) {
    if (text.trim()) this.outbox.add(text.trim());
  }

  /** Takes a message that was refused back into the composer. */
  edit(message) {
    this.type(lines(message.text, this.typed));
    this.outbox.remove(message);
  }

  async decide(action, decision) {
    const update = (change) => this.#note({ ...this.actions.get(action.id), ...change });
    this.actions.set(action.id, action);
    update({ isDeciding: true, problem: null });
    this.changed();
    let outcome;
    try {
      const proof = { session_id: this.sessionId };
      outcome = await this.api.json(`actions/${action.id}/${decision}`, proof);
    } catch (error) {
      outcome = { ...error.body?.action, problem: error.problem ?? "undelivered" };
    }
    // The stream may have told of a later status already.
    if (this.actions.get(action.id)?.status === "pending") update({ ...outcome, isDeciding: false });
    this.changed();
  }

  async loadEarlier() {
    const cursor = this.earlier;
    const page = await this.api.json(`${this.#path}?cursor=${cursor}`).catch(() => null);
    if (page && cursor === this.earlier) {
      this.messages = [...page.messages, ...this.messages];
      this.earlier = page.next_cursor;
    }
    this.changed();
  }

  accepted({ turn_id, session_id }, prompt, events) {
    this.sessionId = session_id;
    this.memory.set("session", session_id);
    this.isReachable = true;
    this.#follow(new Turn(turn_id, prompt), events);
    this.#watch();
  }

  reached(isReachable) {
    this.isReachable = isReachable;
    this.changed();
  }

  /** Tether no longer has this conversation. The next message begins another. */
  erased() {
    this.#stopWatching();
    Object.assign(this, { sessionId: null, messages: [], earlier: null, news: null, seen: 0 });
    this.isHandedOff = this.isAnswering = this.isLoading = false;
    this.turns.clear();
    this.actions.clear();
    this.memory.set("session", null);
    this.memory.set("seen", null);
    this.changed();
  }

  get #path() {
    return `conversations/${encodeURIComponent(this.sessionId)}`;
  }

  get #expectsNews() {
    return (
      this.isOpen ||
      this.isHandedOff ||
      [...this.actions.values()].some(({ status }) => ["pending", "executing"].includes(status)) ||
      Date.now() - Date.parse(this.messages.at(-1)?.created_at) < RECENT_MS
    );
  }

  async #follow(turn, events) {
    this.turns.set(turn.id, turn);
    if (await turn.follow(this, events)) {
      for (const action of turn.answer.actions) {
        if (!this.actions.has(action.id)) this.#note(action);
      }
      if (turn.answer.text) this.news = { id: turn.id, text: turn.answer.text };
    } else if (this.turns.get(turn.id) === turn) {
      this.turns.delete(turn.id);
    }
    this.reached(true);
  }

  /** Reads the conversation, and goes on listening for as long as news is likely. */
  async #watch() {
    if (this.#watching || !this.sessionId || document.hidden) return;
    const { signal } = (this.#watching = new AbortController());
    for (let failures = 1; !signal.aborted && !this.api.isClosed; failures++) {
      try {
        for await (const { body } of this.api.events(this.#path, { signal })) {
          failures = 0;
          this.#take(body);
          if (!this.#expectsNews) return this.#stopWatching();
        }
      } catch (error) {
        if (signal.aborted || this.api.isClosed) return;
        if (error.status === 404) return this.erased();
        if (error instanceof Refused && error.status !== 429) {
          Object.assign(this, { problem: error.problem, isLoading: false });
          this.#stopWatching();
          return this.changed();
        }
        this.reached(false);
      }
      await pause(failures);
    }
  }

  #stopWatching() {
    this.#watching?.abort();
    this.#watching = null;
  }

  #take(transcript) {
    const { messages, open_turns } = transcript;
    const last = this.lastNumber;
    // A turn that is being followed announces its own answer.
    const isNews = ({ role, turn_id }) => !turn_id || (role === "assistant" && !this.turns.has(turn_id));
    const arrived = messages.findLast((message) => message.number > last && isNews(message));
    if (arrived && !this.isLoading) this.news = arrived;

    // A transcript has the latest messages alone. Earlier ones stay, if no gap lies between.
    const latest = new Set(messages.map(({ id }) => id));
    const kept = this.messages.filter(({ id }) => !latest.has(id));
    const joins = kept.length > 0 && kept.length < this.messages.length;
    this.messages = joins ? [...kept, ...messages] : messages;
    if (!joins) this.earlier = transcript.next_cursor;

    for (const { role, turn_id } of messages) {
      const turn = this.turns.get(turn_id);
      if (!open_turns.includes(turn_id)) {
        if (role === "assistant" || turn?.answer) this.turns.delete(turn_id);
      } else if (!turn) this.#follow(new Turn(turn_id));
    }
    for (const action of transcript.actions) {
      // A transcript that crossed a decision must not bring the buttons back.
      if (action.status !== "pending" || !this.actions.has(action.id)) this.#note(action);
    }
    this.isAnswering = open_turns.length > 0;
    Object.assign(this, { isHandedOff: transcript.handed_off, isLoading: false, problem: null });
    this.#markSeen();
    this.reached(true);
  }

  #note(action) {
    const before = this.actions.get(action.id)?.status;
    this.actions.set(action.id, action);
    if (action.status !== before && !this.isLoading) {
      const { id, tool, status } = action;
      const detail = { id, tool, status, arguments: structuredClone(action.arguments) };
      dispatchEvent(new CustomEvent("tether:action", { detail }));
    }
  }

  #markSeen() {
    if (!this.isOpen || document.hidden || this.lastNumber <= this.seen) return;
    this.seen = this.lastNumber;
    this.memory.set("seen", this.seen);
  }
}
