// An answer as it is being written.

import { Refused, pause } from "./api.js";

export class Turn {
  status = "thinking";
  draft = "";
  answer = null;
  #lastEventId = "0";
  #resumable = ""; // The draft as of that event. The last deltas of a turn carry no id.

  constructor(id, asked) {
    this.id = id;
    this.asked = asked;
  }

  /** Reads `events` to the answer, and resumes whenever they break off. False if it is refused. */
  async follow(conversation, events) {
    const { person, sessionId: session, ended } = conversation;
    for (let failures = 1; !ended.aborted; failures++) {
      events ??= person.api.events(`turns/${this.id}?session_id=${encodeURIComponent(session)}`, {
        session,
        headers: { "Last-Event-ID": this.#lastEventId },
      });
      try {
        for await (const event of events) {
          if (ended.aborted) return false;
          this.#apply(event);
          if (this.answer) return true;
          if (event.id) failures = 1;
          person.reached(true);
        }
      } catch (error) {
        if (error instanceof Refused && error.status !== 429) return false;
        person.reached(false);
      }
      events = null;
      await pause(failures);
    }
    return false;
  }

  #apply({ name, id, body }) {
    if (name === "turn") this.draft = this.#resumable;
    if (name === "status") this.status = body.status;
    if (name === "delta") this.draft += body.text;
    if (name === "reset") this.draft = "";
    if (name === "done") this.answer = body;
    if (id) [this.#lastEventId, this.#resumable] = [id, this.draft];
  }
}
