// The scrolling list of messages.

import { lastShown, timeline } from "../timeline.js";
import { Component, IconButton, createRef, html } from "./html.js";
import { Message } from "./message.js";
import { when } from "./time.js";

const NEAR_PX = 40;
const MARGIN_PX = 10;
const LULL_MS = 30 * 60_000; // After such a gap, the time is shown again.

export class Thread extends Component {
  state = { isAtTheEnd: true };
  #scroller = createRef();
  #resizes = new ResizeObserver(() => this.#follow());
  #place = 0; // Where the thread last came to rest. Someone who has scrolled away is left there.
  #lastSent = null;

  componentDidMount() {
    this.#resizes.observe(this.#scroller.current);
    this.componentDidUpdate();
  }

  componentDidUpdate() {
    const { person, conversation } = this.props;
    const sent = person.outbox.of(conversation.sessionId).at(-1)?.key;
    if (sent && sent !== this.#lastSent) this.#moveTo(this.#end);
    this.#lastSent = sent;
    this.#follow();
  }

  componentWillUnmount() {
    this.#resizes.disconnect();
  }

  get #end() {
    const { scrollHeight, clientHeight } = this.#scroller.current;
    return scrollHeight - clientHeight;
  }

  /** True as soon as they scroll, though the event that says so has yet to come. */
  get #hasMoved() {
    const distance = this.#scroller.current.scrollTop - Math.min(this.#place, this.#end);
    return this.#place === null || Math.abs(distance) > NEAR_PX;
  }

  /** Keeps up with what arrives, but stops at the start of a reply that does not fit. */
  #follow() {
    const scroller = this.#scroller.current;
    if (!this.#hasMoved) {
      const reply = scroller.querySelector(".message:last-child:not(.user)");
      const start = reply ? reply.offsetTop - MARGIN_PX : Infinity;
      if (this.#place > start + NEAR_PX) this.#moveTo(this.#end); // They went to its end themselves.
      else if (scroller.scrollTop < start) this.#moveTo(start);
    }
    this.#scrolled();
  }

  #moveTo(top) {
    const scroller = this.#scroller.current;
    scroller.scrollTop = Math.min(top, this.#end);
    this.#place = scroller.scrollTop;
  }

  #scrolled = () => {
    const { scrollTop } = this.#scroller.current;
    const isAtTheEnd = this.#end - scrollTop < NEAR_PX;
    if (this.#hasMoved) this.#place = isAtTheEnd ? scrollTop : null;
    if (isAtTheEnd !== this.state.isAtTheEnd) this.setState({ isAtTheEnd });
  };

  #toLatest = () => {
    this.props.keepFocus();
    this.#moveTo(this.#end);
  };

  #ask = (text) => {
    this.props.keepFocus();
    this.props.person.send(text);
  };

  #loadEarlier = async () => {
    const scroller = this.#scroller.current;
    const below = scroller.scrollHeight - scroller.scrollTop;
    scroller.focus();
    await this.props.conversation.loadEarlier();
    scroller.scrollTop = scroller.scrollHeight - below;
  };

  render({ person, conversation, options, words, keepFocus }, { isAtTheEnd }) {
    const entries = timeline(conversation);
    const shown = lastShown(entries);
    const latest = entries.findLast(({ role }) => ["user", "assistant"].includes(role));
    const shared = { person, conversation, words, keepFocus, ask: this.#ask };
    return html`<div class="window">
      <div
        class="thread"
        ref=${this.#scroller}
        role="log"
        aria-live="off"
        aria-label=${words.thread}
        tabindex="0"
        onScroll=${this.#scrolled}
        onToggleCapture=${() => this.#follow()}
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
              isLatestAnswer=${entry === latest}
              time=${timeOf(entry, entries[index - 1], words.language)}
              ...${shared}
            />`,
        )}
      </div>
      ${!isAtTheEnd &&
      html`<${IconButton} class="latest" icon="down" label=${words.latest} onClick=${this.#toLatest} />`}
    </div>`;
  }
}

function Welcome({ options, words, ask }) {
  const suggestions = (options.suggestions ?? "").split("|").filter((text) => text.trim());
  return html`<div class="welcome">
    <p class="greeting">${options.greeting || words.greeting}</p>
    ${suggestions.map((text) => html`<button class="chip" onClick=${() => ask(text)}>${text}</button>`)}
  </div>`;
}

function timeOf(entry, previous, language) {
  const at = entry.created_at ? Date.parse(entry.created_at) : Date.now();
  return (!previous || at - Date.parse(previous.created_at) > LULL_MS) && when(at, language);
}
