// The launcher, and the panel that it opens.

import { Composer } from "./composer.js";
import { Badge, Header, withCount } from "./header.js";
import { Component, Icon, createRef, html } from "./html.js";
import { ConversationList } from "./list.js";
import { Offers } from "./offers.js";
import { Thread } from "./thread.js";

export const PHONE = matchMedia("(max-width: 520px), (max-height: 480px)");

export class Messenger extends Component {
  #frame = createRef();
  #panel = createRef();
  #launcher = createRef();
  #opener = null;
  #summons = 0;

  componentDidMount() {
    // In the top layer, no stacking order or transform of the page can displace it.
    this.#frame.current.showPopover();
    this.componentDidUpdate();
  }

  componentDidUpdate() {
    const { person, summons } = this.props;
    const panel = this.#panel.current;
    const isSummoned = summons !== this.#summons;
    const hadFocus = panel.matches(":focus-within");
    this.#summons = summons;
    if (isSummoned && !hadFocus) this.#opener = document.activeElement;

    // It covers a phone's screen, so there the page behind it is out of reach.
    const isModal = person.isOpen && PHONE.matches;
    if (panel.matches(":modal") !== isModal) {
      panel.close();
      if (isModal) panel.showModal();
    }
    panel.toggleAttribute("open", person.isOpen); // Unlike `show`, it leaves the focus alone.

    if (isSummoned && person.isOpen) this.#takeFocus();
    if (hadFocus && !person.isOpen) {
      this.#launcher.current.focus();
      this.#opener?.focus();
    }
  }

  /** On opening, and from a button that goes away. A phone's keyboard waits to be asked for. */
  #takeFocus = () =>
    this.#panel.current.querySelector(PHONE.matches ? ".list, .thread" : ".list, textarea").focus();

  #showList = () => {
    this.props.person.showList();
    this.#takeFocus();
  };

  #select = (session) => {
    this.props.person.select(session);
    this.#takeFocus();
  };

  #keyDown = (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    this.props.onClose();
  };

  render({ person, options, words, onOpen, onClose }) {
    const { conversation, isOpen, isListing, unread } = person;
    const { news } = conversation;
    const title = options.title || words.title;
    const trouble = troubleOf(person);
    const shared = { person, conversation, words, keepFocus: this.#takeFocus };
    const label = isOpen ? words.close : words.open;
    const count = isOpen ? 0 : unread; // The panel has a badge of its own.
    return html`<div
      class="frame"
      popover="manual"
      ref=${this.#frame}
      lang=${words.language}
      data-position=${options.position}
      data-theme=${options.theme}
      style=${CSS.supports("color", options.color) ? { "--accent": options.color } : {}}
    >
      <button
        class="launcher"
        ref=${this.#launcher}
        aria-label=${withCount(label, count, words)}
        aria-expanded=${isOpen}
        aria-haspopup="dialog"
        onClick=${isOpen ? onClose : onOpen}
      >
        <${Icon} name=${isOpen ? "down" : "chat"} />
        <${Badge} count=${count} />
      </button>
      <${Announcer} news=${news} isOn=${!isOpen} />
      <dialog
        ref=${this.#panel}
        aria-label=${title}
        onKeyDown=${this.#keyDown}
        onClickCapture=${ignoreSecondClick}
        onCancel=${onClose}
      >
        <${Header}
          ...${shared}
          title=${title}
          onList=${this.#showList}
          onRestart=${() => this.#select(null)}
          onClose=${onClose}
        />
        <div role="status">${trouble && html`<p class="trouble">${words[trouble]}</p>`}</div>
        ${isListing && html`<${ConversationList} ...${shared} onSelect=${this.#select} />`}
        ${isOpen &&
        !isListing &&
        html`<${Thread} key=${conversation} options=${options} ...${shared} />
          <${Offers} key=${conversation.sessionId} ...${shared} />`}
        ${!isListing && html`<${Composer} options=${options} ...${shared} />`}
        <${Announcer} news=${progressOf(conversation, words) ?? news} isOn=${isOpen} />
      </dialog>
    </div>`;
  }
}

/** By a double click's second half, another button or other words may be under the pointer. */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A screen reader hears each answer once and whole, not a word at a time. */
class Announcer extends Component {
  #heard = new Set();
  #current = null;

  render({ news, isOn }) {
    if (!isOn) this.#current = null;
    else if (news && !this.#heard.has(news.id)) this.#current = news;
    this.#heard.add(news?.id);
    return html`<div class="unseen" aria-live="polite">
      ${this.#current && html`<p key=${this.#current.id}>${this.#current.text}</p>`}
    </div>`;
  }
}

function progressOf({ turns, isWithStaff }, words) {
  const [turn] = turns.values();
  if (!turn || turn.answer || isWithStaff) return null;
  return { id: `${turn.id}:${turn.status}`, text: words[turn.status] };
}

function troubleOf({ conversation, isCustomer, isListing, isReachable, wasSignedOut }) {
  if (!navigator.onLine) return "offline";
  if (conversation.problem) return conversation.problem;
  if (!isReachable) return "unreachable";
  if (wasSignedOut) return "nowSignedOut";
  return isCustomer && !isListing && conversation.facts.owner?.kind === "visitor" && "beforeSignIn";
}
