// A conversation's staged writes as they stand now, and the person's decisions on them.

const PROBLEMS = { facts_changed: "factsChanged", lookup_failed: "unchecked" };

export class Actions {
  #conversation;
  #known = new Map();

  constructor(conversation) {
    this.#conversation = conversation;
  }

  get areUnfinished() {
    return [...this.#known.values()].some(({ status }) => ["pending", "executing"].includes(status));
  }

  get(id) {
    return this.#known.get(id);
  }

  /** News that crossed a decision must not bring the buttons back. */
  note(action) {
    const before = this.get(action.id);
    if (before && before.status !== "pending" && action.status === "pending") return;
    this.#known.set(action.id, { ...before, ...action });
    if (action.status !== before?.status && !this.#conversation.isLoading) {
      const { id, tool, status } = action;
      const detail = { id, tool, status, arguments: structuredClone(action.arguments) };
      dispatchEvent(new CustomEvent("tether:action", { detail }));
    }
  }

  async decide(action, decision) {
    const { person, sessionId: session } = this.#conversation;
    this.note({ ...action, isDeciding: true, problem: null });
    person.changed();
    // With the words that were on the card, Tether can refuse an action that has changed since.
    const body = { session_id: session, summary: decision === "confirm" ? action.summary : undefined };
    let outcome;
    try {
      await person.api.checkSignIn();
      outcome = await person.api.json(`actions/${action.id}/${decision}`, { session, body });
    } catch (error) {
      const problem = PROBLEMS[error.body?.error] ?? error.problem ?? "undelivered";
      outcome = { ...error.body?.action, problem };
    }
    // The stream may have told of a later status already.
    const current = this.get(action.id);
    if (current.status === "pending") this.note({ ...current, ...outcome, isDeciding: false });
    person.changed();
  }
}
