// The scrolling list of messages.

import { lastShown, timeline } from "../timeline.js";
import { Component, IconButton, createRef, html } from "./html.js";
import { Message } from "./message.js";

const NEAR_PX = 40;
const LULL_MS = 30 * 60_000; // After such a gap, the time is shown again.

export class Thread extends Component {
  state = { isFollowing: true }; // Someone who has scrolled up to read is left there.
  #scroller = createRef();
  #resizes = new ResizeObserver(() => this.#follow());
  #scrollTop = 0;
  #lastSent = null;

  componentDidMount() {
    this.#resizes.observe(this.#scroller.current);
    this.#follow();
  }

  componentDidUpdate() {
    const sent = this.props.conversation.outbox.messages.at(-1);
    if (sent && sent !== this.#lastSent) this.setState({ isFollowing: true });
    this.#lastSent = sent;
    this.#follow();
  }

  componentWillUnmount() {
    this.#resizes.disconnect();
  }

  #follow() {
    const scroller = this.#scroller.current;
    if (!this.state.isFollowing || scroller.scrollTop < this.#highestUnmoved) return;
    scroller.scrollTop = scroller.scrollHeight;
    this.#scrollTop = scroller.scrollTop;
  }

  /** Above this, the person has scrolled up, even if the event that says so has yet to come. */
  get #highestUnmoved() {
    const { scrollHeight, clientHeight } = this.#scroller.current;
    return Math.min(this.#scrollTop, scrollHeight - clientHeight) - NEAR_PX;
  }

  #scrolled = () => {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller.current;
    const isAtTheEnd = scrollHeight - scrollTop - clientHeight < NEAR_PX;
    const stays = this.state.isFollowing && scrollTop >= this.#highestUnmoved;
    const isFollowing = isAtTheEnd || stays;
    if (!isFollowing) this.#scrollTop = 0;
    if (isFollowing !== this.state.isFollowing) this.setState({ isFollowing });
  };

  #toLatest = () => {
    this.props.keepFocus();
    this.setState({ isFollowing: true });
  };

  #loadEarlier = async () => {
    const scroller = this.#scroller.current;
    const below = scroller.scrollHeight - scroller.scrollTop;
    scroller.focus();
    await this.props.conversation.loadEarlier();
    scroller.scrollTop = scroller.scrollHeight - below;
  };

  render({ conversation, options, words, keepFocus }, { isFollowing }) {
    const entries = timeline(conversation);
    const shown = lastShown(entries);
    const shared = { conversation, words, keepFocus };
    return html`<div class="window">
      <div
        class="thread"
        ref=${this.#scroller}
        role="log"
        aria-live="off"
        aria-label=${words.thread}
        tabindex="0"
        onScroll=${this.#scrolled}
      >
        ${conversation.earlier &&
        html`<button class="chip earlier" onClick=${this.#loadEarlier}>${words.earlier}</button>`}
        ${conversation.isLoading
          ? html`<p class="note">${words.loading}</p>`
          : !entries.length && html`<${Welcome} options=${options} ...${shared} />`}
        ${entries.map(
          (entry, index) =>
            html`<${Message}
              key=${entry.key}
              entry=${entry}
              previous=${entries[index - 1]}
              lastShown=${shown}
              isLast=${index === entries.length - 1}
              time=${timeOf(entry, entries[index - 1], words.language)}
              ...${shared}
            />`,
        )}
      </div>
      ${!isFollowing &&
      html`<${IconButton} class="latest" icon="down" label=${words.latest} onClick=${this.#toLatest} />`}
    </div>`;
  }
}

function Welcome({ conversation, options, words, keepFocus }) {
  const suggestions = (options.suggestions ?? "").split("|").filter((text) => text.trim());
  const ask = (text) => {
    keepFocus();
    conversation.send(text);
  };
  return html`<div class="welcome">
    <p class="greeting">${options.greeting || words.greeting}</p>
    ${suggestions.map((text) => html`<button class="chip" onClick=${() => ask(text)}>${text}</button>`)}
  </div>`;
}

function timeOf(entry, previous, language) {
  const at = entry.created_at ? new Date(entry.created_at) : new Date();
  if (previous && !(at - Date.parse(previous.created_at) > LULL_MS)) return null;
  const isToday = at.toDateString() === new Date().toDateString();
  // Some browsers have no Georgian formats, and in digits the Russian ones are the same.
  const locales = [language, "ru"];
  return at.toLocaleString(locales, { timeStyle: "short", dateStyle: isToday ? undefined : "short" });
}
