// One conversation: what Tether has stored of it, and the answers that are being written.

import { Actions } from "./actions.js";
import { Refused, pause } from "./api.js";
import { Turn } from "./turn.js";

const RECENT_MS = 10 * 60_000; // For this long after a message, a closed widget still listens.

export class Conversation {
  facts = {}; // Tether's view of it: `handed_off`, `rating` and the rest.
  messages = [];
  turns = new Map(); // Those that `messages` does not show as answered yet.
  actions = new Actions(this);
  earlier = null; // The cursor of the messages before these.
  problem = null; // Why the conversation cannot be read.
  news = null; // The latest arrival, for a screen reader.
  #ending = new AbortController();
  #watching = null;
  #read = 0; // Ahead of Tether's read mark while the request that moves it is on its way.

  constructor(person, sessionId) {
    this.person = person;
    this.sessionId = sessionId;
    this.isLoading = Boolean(sessionId);
    this.ended = AbortSignal.any([this.#ending.signal, person.api.closed]);
  }

  get lastNumber() {
    return Math.max(0, ...this.messages.map(({ number }) => number));
  }

  /** Out of hours, the assistant goes on answering until staff are back. */
  get isWithStaff() {
    return Boolean(this.facts.handed_off && !this.facts.staff_back_at);
  }

  get unread() {
    const read = Math.max(this.#read, this.facts.read_number);
    return this.messages.filter(({ role, number }) => role !== "user" && number > read).length;
  }

  attend() {
    if (document.hidden) this.#stopWatching();
    else this.#watch();
    this.#settle();
  }

  end() {
    this.#ending.abort();
    this.#stopWatching();
  }

  async loadEarlier() {
    const cursor = this.earlier;
    const page = await this.#request(`?cursor=${cursor}`).catch(() => null);
    if (page && cursor === this.earlier) {
      this.messages = [...page.messages, ...this.messages];
      this.earlier = page.next_cursor;
    }
    this.person.changed();
  }

  async rate(rating) {
    await this.#request("/rating", rating);
    this.facts.rating = rating;
  }

  async leaveEmail(email) {
    await this.#request("/email", { email });
    this.facts.email = email;
  }

  /** When a response is lost, the transcript can have the turn before its repeat is accepted. */
  accepted(turnId, { text, attachments }, events) {
    if (this.turns.has(turnId) || this.messages.some(({ turn_id }) => turn_id === turnId)) events.return();
    else this.#follow(new Turn(turnId, { text, attachments }), events);
    this.#watch();
  }

  get #path() {
    return `conversations/${encodeURIComponent(this.sessionId)}`;
  }

  get #expectsNews() {
    return (
      this.person.isOpen ||
      this.facts.handed_off ||
      this.actions.areUnfinished ||
      Date.now() - Date.parse(this.messages.at(-1)?.created_at) < RECENT_MS
    );
  }

  #request(rest, body) {
    return this.person.api.json(this.#path + rest, { session: this.sessionId, body });
  }

  async #follow(turn, events) {
    this.turns.set(turn.id, turn);
    if (await turn.follow(this, events)) {
      for (const action of turn.answer.actions) {
        if (!this.actions.get(action.id)) this.actions.note(action);
      }
      if (turn.answer.text) this.news = { id: turn.id, text: turn.answer.text };
    } else if (this.turns.get(turn.id) === turn) {
      this.turns.delete(turn.id);
    }
    this.person.reached(true);
  }

  /** Reads the conversation, and goes on listening for as long as news is likely. */
  async #watch() {
    const { person, sessionId: session } = this;
    if (this.#watching || !session || document.hidden) return;
    this.#watching = new AbortController();
    const signal = AbortSignal.any([this.#watching.signal, this.ended]);
    for (let failures = 1; !signal.aborted; failures++) {
      try {
        for await (const { body } of person.api.events(this.#path, { session, signal })) {
          failures = 0;
          this.#take(body);
          if (!this.#expectsNews) return this.#stopWatching();
        }
      } catch (error) {
        if (signal.aborted) return;
        if (error.status === 404) return person.erased(session);
        if (error instanceof Refused && error.status !== 429) {
          Object.assign(this, { problem: error.problem, isLoading: false });
          this.#stopWatching();
          return person.changed();
        }
        person.reached(false);
      }
      await pause(failures);
    }
  }

  #stopWatching() {
    this.#watching?.abort();
    this.#watching = null;
  }

  #take({ messages, actions, next_cursor, ...facts }) {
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
    if (!joins) this.earlier = next_cursor;

    for (const { role, turn_id } of messages) {
      const turn = this.turns.get(turn_id);
      if (!facts.open_turns.includes(turn_id)) {
        if (role === "assistant" || turn?.answer) this.turns.delete(turn_id);
      } else if (!turn) this.#follow(new Turn(turn_id));
    }
    for (const action of actions) this.actions.note(action);
    Object.assign(this, { facts, isLoading: false, problem: null });
    this.#settle();
    this.person.reached(true);
  }

  /** The list gets the news too, so that it is right with no network. */
  #settle() {
    const { person, facts, messages } = this;
    if (person.isReading && this.unread) this.#markRead();
    if (facts.id) person.list.note({ ...facts, last_message: messages.at(-1), unread: this.unread });
  }

  async #markRead() {
    this.#read = this.lastNumber;
    try {
      await this.#request("/read", { number: this.#read });
      this.person.memory.set("read", Date.now()); // The other tabs hear of it.
    } catch {
      this.#read = 0;
    }
  }
}
