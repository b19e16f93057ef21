// Messages that Tether has not accepted yet. They leave in order, and each arrives once.
// Any tab may send any of them: with the same key and body, a repeat gets the same turn.

import { Refused, pause } from "./api.js";

const STALE_MS = 10 * 60_000; // Older ones are not sent behind the person's back.

export class Outbox {
  #person;
  #isSending = false;

  constructor(person) {
    this.#person = person;
    for (const message of this.messages) {
      if (message.refusal) this.#drawWhenOver(message.refusal);
      if (!message.problem && Date.now() - message.at > STALE_MS) {
        person.memory.setUnsent(message.key, { ...message, problem: "unsent" });
      }
    }
  }

  get messages() {
    return this.#person.memory.unsent;
  }

  /** A session of null stands for the conversation that has yet to begin. */
  of(session) {
    return this.messages.filter((message) => message.session === session);
  }

  add(text, attachments, session) {
    const key = randomKey();
    this.#store(key, { key, text: text.toWellFormed(), attachments, session, at: this.#now });
    this.flush();
  }

  retry(message) {
    this.#update(message, { problem: null, refusal: null, at: this.#now });
    this.flush();
  }

  remove({ key }) {
    this.#store(key, null);
  }

  move(from, session) {
    for (const message of this.of(from)) this.#update(message, { session });
  }

  async flush() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let failures = 0; this.#next; ) {
      try {
        await this.#deliverNext();
        failures = 0;
      } catch {
        this.#person.reached(false);
        await pause(++failures);
      }
      if (!this.#next) this.#person.reached(true);
    }
    this.#isSending = false;
  }

  get #next() {
    return !this.#person.api.isClosed && this.messages.find(({ problem }) => !problem);
  }

  /** Later than every message here, since it decides their order. */
  get #now() {
    return Math.max(Date.now(), ...this.messages.map(({ at }) => at + 1));
  }

  async #deliverNext() {
    const person = this.#person;
    await person.api.checkSignIn();
    const message = this.#next;
    if (!message) return;
    const { sessionId, lastNumber } = person.conversation;
    // Fixed at the first attempt, since a repeated key must come with the same body.
    const request = message.request ?? {
      session_id: message.session,
      after: sessionId === message.session ? lastNumber : null,
    };
    this.#update(message, { request });
    const session = request.session_id;
    const events = person.api.events("chat", {
      session,
      body: { prompt: message.text, session_id: session, attachments: message.attachments?.map(({ id }) => id) },
      headers: { "Idempotency-Key": message.key, "Accept-Language": person.words().language },
    });
    try {
      const { value: turn } = await events.next();
      person.accepted(message, turn.body, events);
      this.remove(message);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      const isErased = error.body.error === "session_not_yours";
      this.#update(message, { request: null, ...(!isErased && this.#refused(message, error)) });
      if (isErased) person.erased(session);
    }
  }

  /** Why, until when, and what came before it, so that it keeps its place in the thread. */
  #refused({ session }, { problem, notice, body }) {
    const { sessionId, isLoading, lastNumber, turns } = this.#person.conversation;
    const after = sessionId === session && !isLoading ? { number: lastNumber, turns: [...turns.keys()] } : null;
    const until = body.retry_after && Date.now() + body.retry_after * 1000;
    const refusal = { notice, until, after };
    this.#drawWhenOver(refusal);
    return { problem, refusal };
  }

  #drawWhenOver({ until }) {
    if (until > Date.now()) setTimeout(this.#person.changed, until - Date.now() + 50);
  }

  /** Unless another tab has delivered it meanwhile. */
  #update({ key }, change) {
    const stored = this.messages.find((message) => message.key === key);
    if (stored) this.#store(key, { ...stored, ...change });
  }

  #store(key, message) {
    this.#person.memory.setUnsent(key, message);
    this.#person.changed();
  }
}

/** `crypto.randomUUID` is missing on pages that are served without TLS. */
function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
