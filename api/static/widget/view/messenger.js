// The launcher, and the panel that it opens.

import { Composer } from "./composer.js";
import { Component, Icon, IconButton, createRef, html } from "./html.js";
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
    const { conversation, summons } = this.props;
    const panel = this.#panel.current;
    const isSummoned = summons !== this.#summons;
    const hadFocus = panel.matches(":focus-within");
    this.#summons = summons;
    if (isSummoned && !hadFocus) this.#opener = document.activeElement;

    // It covers a phone's screen, so there the page behind it is out of reach.
    const isModal = conversation.isOpen && PHONE.matches;
    if (panel.matches(":modal") !== isModal) {
      panel.close();
      if (isModal) panel.showModal();
    }
    panel.toggleAttribute("open", conversation.isOpen); // Unlike `show`, it leaves the focus alone.

    if (isSummoned && conversation.isOpen) this.#takeFocus();
    if (hadFocus && !conversation.isOpen) {
      this.#launcher.current.focus();
      this.#opener?.focus();
    }
  }

  /** On opening, and from a button that goes away. A phone's keyboard waits to be asked for. */
  #takeFocus = () =>
    this.#panel.current.querySelector(PHONE.matches ? ".thread" : "textarea").focus();

  #keyDown = (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    this.props.onClose();
  };

  render({ conversation, options, words, onOpen, onClose, onRestart }) {
    const { isOpen, isHandedOff, unread, news } = conversation;
    const title = options.title || words.title;
    const trouble = troubleOf(conversation);
    const label = isOpen ? words.close : words.open;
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
        aria-label=${unread ? `${label}. ${words.unread}: ${unread}` : label}
        aria-expanded=${isOpen}
        aria-haspopup="dialog"
        onClick=${isOpen ? onClose : onOpen}
      >
        <${Icon} name=${isOpen ? "down" : "chat"} />
        ${unread > 0 && html`<span class="badge">${unread}</span>`}
      </button>
      <${Announcer} news=${news} isOn=${!isOpen} />
      <dialog ref=${this.#panel} aria-label=${title} onKeyDown=${this.#keyDown} onCancel=${onClose}>
        <div class="header">
          <span class="avatar"><${Icon} name=${isHandedOff ? "person" : "chat"} /></span>
          <div class="heading">
            <h2>${title}</h2>
            <p role="status">${isHandedOff ? words.withStaff : words.withAssistant}</p>
          </div>
          ${conversation.sessionId &&
          !isHandedOff &&
          html`<${IconButton} icon="plus" label=${words.restart} onClick=${onRestart} />`}
          <${IconButton} icon="cross" label=${words.close} onClick=${onClose} />
        </div>
        <div role="status">${trouble && html`<p class="trouble">${words[trouble]}</p>`}</div>
        ${isOpen &&
        html`<${Thread}
          conversation=${conversation}
          options=${options}
          words=${words}
          keepFocus=${this.#takeFocus}
        />`}
        <${Composer} conversation=${conversation} words=${words} />
        <${Announcer} news=${progressOf(conversation, words) ?? news} isOn=${isOpen} />
      </dialog>
    </div>`;
  }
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

function progressOf({ turns, isHandedOff }, words) {
  const [turn] = turns.values();
  if (!turn || turn.answer || isHandedOff) return null;
  return { id: `${turn.id}:${turn.status}`, text: words[turn.status] };
}

function troubleOf({ isReachable, problem }) {
  if (!navigator.onLine) return "offline";
  return problem ?? (isReachable ? null : "unreachable");
}
