// A person's conversations as Tether lists them, each with its last message and unread count.

const POLL_MS = 10_000; // A stream for each would use up the browser's connections.
const LIVELY_MS = 60 * 60_000;

export class List {
  #person;
  #entries = new Map();
  #reading = Promise.resolve();
  #hasFailed = false;
  #polling = setInterval(() => this.#poll(), POLL_MS);

  constructor(person) {
    this.#person = person;
  }

  /** The most recently active first. */
  get entries() {
    const at = ({ updated_at }) => Date.parse(updated_at);
    return [...this.#entries.values()].sort((a, b) => at(b) - at(a));
  }

  /** Reads these sessions again, or all. One reading follows another, so that the latest wins. */
  refresh(sessions) {
    this.#reading = this.#reading.then(async () => {
      if (document.hidden) return;
      try {
        await this.#read(sessions);
        if (!sessions) this.#hasFailed = false;
      } catch (error) {
        this.#hasFailed = !error.problem || error.status === 429;
      }
      this.#person.listed();
    });
  }

  note(entry) {
    this.#entries.set(entry.session_id, entry);
  }

  remove(session) {
    this.#entries.delete(session);
  }

  end() {
    clearInterval(this.#polling);
  }

  async #read(sessions) {
    const { api, memory, isCustomer } = this.#person;
    const readPage = async (query, session) => {
      const { conversations } = await api.json(`conversations${query}`, { session });
      for (const entry of conversations) this.note(entry);
      if (session && !conversations.length) this.#person.erased(session);
    };
    const visitors = memory.sessions.filter((session) => sessions?.includes(session) ?? true);
    await Promise.all([
      isCustomer && readPage(""),
      ...visitors.map((session) => readPage(`?session_id=${encodeURIComponent(session)}`, session)),
    ]);
  }

  /** The conversation that is on show has a stream of its own. */
  #poll() {
    if (this.#hasFailed) return this.refresh();
    const lively = this.entries
      .filter((entry) => entry.handed_off || Date.now() - Date.parse(entry.updated_at) < LIVELY_MS)
      .map(({ session_id }) => session_id)
      .filter((session) => session !== this.#person.conversation.sessionId);
    if (lively.length) this.refresh(lively);
  }
}
