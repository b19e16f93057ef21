// A panel that fills a phone's screen looks like a page, so it gets an entry in the history.

const isOnOurs = () => Boolean(history.state?.tetherChat);

export class BackButton {
  #isCovered = false;
  #isLeaving = false; // Going back takes a moment, and ends in the same event as the person's Back.

  constructor(onPress) {
    addEventListener("popstate", () => {
      const wasLeaving = this.#isLeaving;
      this.#isLeaving = false;
      if (wasLeaving) this.#enter();
      else if (this.#isCovered && !isOnOurs()) onPress();
    });
    this.leave(); // A reload closes the panel, and keeps its entry.
  }

  /** Whether the panel covers the page now. */
  cover(isCovered) {
    if (isCovered === this.#isCovered) return;
    this.#isCovered = isCovered;
    this.#enter();
  }

  /** Drops the entry, or the next Back would do nothing. */
  leave() {
    if (!isOnOurs() || this.#isLeaving) return;
    this.#isLeaving = true;
    history.back();
  }

  /** The page's own state is kept, for its router. */
  #enter() {
    if (this.#isCovered && !isOnOurs()) history.pushState({ ...history.state, tetherChat: true }, "");
  }
}
