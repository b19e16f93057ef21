// Messages that Tether has not accepted yet. They leave in order, and each arrives once.

import { Refused, pause } from "./api.js";

const STALE_MS = 10 * 60_000; // Older ones are not sent behind the person's back.

export class Outbox {
  #conversation;
  #isSending = false;

  constructor(conversation) {
    this.#conversation = conversation;
    this.messages = conversation.memory.get("outbox") ?? [];
    for (const message of this.messages) {
      if (Date.now() - message.at > STALE_MS) message.problem ??= "unsent";
    }
  }

  add(text) {
    this.messages.push({ key: randomKey(), text: text.toWellFormed(), at: Date.now() });
    this.#changed();
    this.flush();
  }

  retry(message) {
    Object.assign(message, { problem: undefined, at: Date.now() });
    this.#changed();
    this.flush();
  }

  remove(message) {
    this.messages = this.messages.filter((other) => other !== message);
    this.#changed();
  }

  async flush() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let message; (message = this.messages.find(({ problem }) => !problem)); ) {
      await this.#deliver(message);
      if (this.#conversation.api.isClosed) return;
    }
    this.#isSending = false;
  }

  async #deliver(message) {
    const conversation = this.#conversation;
    for (let failures = 1; !conversation.api.isClosed; failures++) {
      // Fixed at the first attempt, since a repeated key must come with the same body.
      message.request ??= { session_id: conversation.sessionId, after: conversation.lastNumber };
      this.#changed();
      try {
        const events = conversation.api.events("chat", {
          body: { prompt: message.text, session_id: message.request.session_id },
          headers: { "Idempotency-Key": message.key },
        });
        const { value: turn } = await events.next();
        conversation.accepted(turn.body, message.text, events);
        return this.remove(message);
      } catch (error) {
        if (error instanceof Refused) return this.#refused(message, error);
        conversation.reached(false);
        await pause(failures);
      }
    }
  }

  #refused(message, refusal) {
    if (refusal.body.error === "session_not_yours") this.#conversation.erased();
    else message.problem = refusal.problem;
    message.request = undefined;
    this.#conversation.reached(true);
    this.#changed();
  }

  #changed() {
    if (this.#conversation.api.isClosed) return;
    this.#conversation.memory.set("outbox", this.messages.length ? this.messages : null);
    this.#conversation.changed();
  }
}

/** `crypto.randomUUID` is missing on pages that are served without TLS. */
function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
